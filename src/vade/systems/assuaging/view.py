"""What a scene of Assuaging looks like: her Pool, the herd, and the coming Sundays and moons."""

from collections.abc import Iterator

from vade.core.modifiers import modifier_facts, modifier_terms, new_modifier
from vade.core.text import counted, sentence
from vade.core.time.account import Gauge
from vade.core.time.calendar import Calendar
from vade.core.views.actions import Action, edit
from vade.core.views.pieces import OnPage, Viewed
from vade.core.views.shapes import Card, Fact, Meter, Remark
from vade.core.views.visibility import GM_ONLY, Shown, first_of, public, secret
from vade.systems.assuaging import herd_view, month_view
from vade.systems.assuaging.fields import SELENIM, Assuaging, House, Routine, Selenim, Victim
from vade.systems.assuaging.moves import UseHerd
from vade.systems.assuaging.rules import khaiba, tries
from vade.systems.assuaging.rules.downtime import routine
from vade.systems.assuaging.rules.points import most_pool

ORDERS = ("routine.at", "routine.tries", "routine.feed_below", "routine.spend")


def state(scene: Assuaging) -> dict[str, object]:
    """The figures of `vade play --json`."""
    shown = {"name", "solar_ka", "black_moon"}
    return {
        "now": scene.calendar.place.local(scene.calendar.now).isoformat(timespec="minutes"),
        **scene.selenim.model_dump(include={"pool", "khaiba", "in_khaiba"}),
        "victims": [victim.model_dump(include=shown) for victim in scene.victims],
    }


def gauge(who: Selenim | Victim) -> Gauge | None:
    """An advance's account follows her Pool."""
    return Gauge("Pool", who.held) if isinstance(who, Selenim) else None


def view(scene: Assuaging) -> Iterator[Shown[Viewed]]:
    """The scene on a screen. Of the herd, players know only who is dead and who was tried (T9)."""
    her = scene.selenim
    most = most_pool(her, scene)
    yield secret(Meter(f"{her.title}'s Pool", her.held, most, [edit(her, "pool")]), SELENIM)
    if marks := list(_her_marks(her)):
        edits = [edit(her, "khaiba", "stolen_memories", "sheltered")]
        yield secret(Fact(her.title, "; ".join(marks), edits), SELENIM)
    if her.routine:
        yield secret(Fact("Her routine", _routine(her, her.routine), [edit(her, *ORDERS)]), SELENIM)
    if khaiba.starving_since(her):
        warning = Remark("Her Pool is empty: every hour risks Khaiba (A23).", warning=True)
        yield secret(warning, SELENIM)
    if scene.followed_in:
        yield secret(_herd_elsewhere(scene.followed_in), GM_ONLY)
    yield herd_view.herd(scene)
    yield secret(OnPage(_her_sheet(her, scene.house)), SELENIM)
    for victim in scene.victims:
        if victim.name in scene.table.players:
            yield secret(herd_view.card(scene, victim), victim.part)
    yield first_of(
        secret(month_view.month(scene.calendar, her.routine), SELENIM),
        public(month_view.month(scene.calendar, None)),
    )


def _herd_elsewhere(number: int) -> OnPage:
    use = Action("Use this scene's herd", UseHerd)
    card = Card(f"The herd of scene {number}", "Her routine feeds on", actions=[use])
    return OnPage(card, [Fact("Her herd", f"That of scene {number}, and not this one's")])


def _her_sheet(her: Selenim, house: House) -> Card:
    def skill(key: str, label: str, chance: int | None) -> Fact:
        return Fact(label, "not given" if chance is None else f"{chance}%", [edit(her, key)])

    spells = ", ".join(sentence(spell.replace("_", " ")) for spell in her.spells)
    facts = [
        Fact("Core", str(her.core), [edit(her, "core")]),
        Fact("Reach", f"{her.reach(house)} metres"),
        *(
            Fact(
                f"Trait in {name.replace('_', ' ')}", str(rating), [edit(her, "traits", entry=name)]
            )
            for name, rating in her.traits.items()
        ),
        skill("persuasion", "Persuasion", her.persuasion),
        skill("casual_magic", "Casual Magic", her.casual_magic),
        Fact("Spells", spells or "none", [edit(her, "spells")]),
        Fact("Khaiba", str(her.khaiba), [edit(her, "khaiba")]),
        *modifier_facts(her, her.modifiers),
    ]
    actions = [new_modifier(her), edit(her, "traits", label="Add a trait")]
    return Card(her.title, "Selenim", facts, actions=actions)


def _routine(her: Selenim, orders: Routine) -> str:
    nightly = counted(orders.tries, "try", "tries")
    feeds = f"{nightly} at {orders.at} while her Pool is under {routine.feeds_below(her, orders)}"
    return f"{feeds}; spends {orders.spend} each Saturday" if orders.spend else feeds


def conditions(who: Selenim | Victim, calendar: Calendar) -> Iterator[str]:
    """What has lasted, for the GM's view of the campaign (T7)."""
    if isinstance(who, Selenim):
        yield f"Pool {who.held}"
        yield from _her_marks(who)
    elif who.dead:
        yield "Dead"
    else:
        yield from _victims_marks(who, calendar)


def _her_marks(her: Selenim) -> Iterator[str]:
    if her.in_khaiba:
        yield f"In Khaiba, with a total of {her.khaiba}"
    elif her.khaiba:
        yield f"Khaiba {her.khaiba}"
    for term in modifier_terms(her.modifiers):
        yield f"{term.label} {term.value:+}"
    if her.sheltered:
        yield "Sheltered"
    if her.hibernating:
        yield "Hibernating"
    if her.stolen_memories:
        yield counted(her.stolen_memories, "stolen memory", "stolen memories")


def _victims_marks(victim: Victim, calendar: Calendar) -> Iterator[str]:
    if victim.recovering:
        yield f"Recovering: Solar-Ka {victim.solar_ka} of {victim.full}"
    if victim.black_moon:
        yield f"Contaminated by {victim.black_moon}"
    if victim.chawe_lost:
        yield f"Short of {victim.chawe_lost} Ch'awe"
    if victim.flared:
        yield "Flared"
    if tries.tried_today_by_anyone(victim, calendar):
        yield "Tried today"
