"""What a scene of Assuaging looks like: her Pool, the herd, and the coming Sundays and moons."""

from collections import defaultdict
from collections.abc import Iterator

from vade.core.modifiers import modifier_facts, modifier_terms, new_modifier
from vade.core.text import counted, fold, sentence
from vade.core.time.account import Gauge
from vade.core.time.calendar import Calendar
from vade.core.views.actions import Action, edit
from vade.core.views.pieces import OnPage, Row, Viewed
from vade.core.views.shapes import Card, Fact, Meter, Remark
from vade.core.views.visibility import GM_ONLY, Shown, first_of, public, secret
from vade.systems.assuaging import herd_view, month_view
from vade.systems.assuaging.fields import (
    SELENIM,
    VICTIMS,
    Assuaging,
    House,
    Routine,
    Ruleset,
    Selenim,
    Victim,
)
from vade.systems.assuaging.moves import Feed, KeepRoutine, Share, UseHerd
from vade.systems.assuaging.rules import khaiba, obstacles
from vade.systems.assuaging.rules.downtime import routine
from vade.systems.assuaging.rules.points import most_pool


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
    her = scene.selenim
    most = most_pool(her, scene)
    yield secret(Meter(f"{her.title}'s Pool", her.held, most, [edit(her, "pool")]), SELENIM)
    if khaiba.starving_since(her):
        warning = Remark("Her Pool is empty: every hour risks Khaiba.", warning=True)
        yield secret(warning, SELENIM)
    yield first_of(
        secret(_herself(scene, _largest_group(scene)), SELENIM, VICTIMS),
        secret(_herself(scene, []), SELENIM),
    )
    if scene.followed_in:
        yield secret(_herd_elsewhere(scene.followed_in), GM_ONLY)
    yield herd_view.herd(scene)
    yield first_of(
        secret(month_view.month(scene.calendar, her.routine), SELENIM),
        public(month_view.month(scene.calendar, None)),
    )


def _herself(scene: Assuaging, group: list[str]) -> OnPage:
    """Her sheet, and the moves that are at no one victim. It suggests a `group` to feed on."""
    her = scene.selenim
    marks, orders = list(_her_marks(her)), Fact("Her routine", sentence(routine.in_words(her)))
    row = Row(
        her.title,
        role="Selenim",
        tone="good",
        marks=marks,
        facts=[Fact("Routine", her.routine.at if her.routine else "none")],
        more=[*_her_sheet(her, scene.house), orders],
        actions=list(_her_moves(scene, group)),
        menu=[
            new_modifier(her),
            edit(her, "traits", label="Add a trait"),
            edit(her, "stolen_memories", "sheltered"),
        ],
    )
    plain = [Fact(her.title, "; ".join(marks))] if marks else []
    return OnPage(row, [*plain, orders] if her.routine else plain)


def _her_moves(scene: Assuaging, group: list[str]) -> Iterator[Action]:
    her, orders = scene.selenim, scene.selenim.routine or Routine()
    if len(scene.victims) > 1:
        yield Action("Feed on a group", Feed, {"victims": group}, ["victims"])
    if scene.victims and "rapacious_assuaging" in her.spells:
        yield Action("Feed rapaciously", Feed, {"rapacious": True}, ["victims"])
    yield Action("Share", Share, asks=["victims"])
    now = orders.model_dump() | {"feed_below": routine.feeds_below(her, orders)}
    yield Action("Set routine", KeepRoutine, now, [*now, "stop"] if her.routine else [*now])


def _largest_group(scene: Assuaging) -> list[str]:
    """Of those whom she could feed on together (A11)."""
    groups = defaultdict[str, list[str]](list)
    for victim in scene.victims:
        if victim.kind == "mortal" and routine.is_open(scene, victim):
            groups[fold(victim.emotion or "")].append(victim.name)
    return max((names for names in groups.values() if len(names) > 1), key=len, default=[])


def _herd_elsewhere(number: int) -> OnPage:
    use = Action("Use this scene's herd", UseHerd)
    card = Card(f"The herd of scene {number}", "Her routine feeds on", actions=[use])
    return OnPage(card, [Fact("Her herd", f"That of scene {number}, and not this one's")])


def _her_sheet(her: Selenim, house: House) -> list[Fact]:
    def skill(key: str, label: str, chance: int | None) -> Fact:
        return Fact(label, "not given" if chance is None else f"{chance}%", [edit(her, key)])

    spells = ", ".join(sentence(spell.replace("_", " ")) for spell in her.spells)
    return [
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
        Fact("Khaiba total", str(her.khaiba), [edit(her, "khaiba")]),
        *modifier_facts(her, her.modifiers),
    ]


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
        yield f"Khaiba total {her.khaiba}"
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
        yield f"Contamination {victim.black_moon}"
    if victim.chawe_lost:
        yield f"Short of {victim.chawe_lost} Ch'awe"
    if victim.flared:
        yield "Flared"
    if obstacles.tried_today_by_anyone(victim, calendar):
        yield "Tried today"


def worked_out(who: Selenim | Victim, ruleset: Ruleset, calendar: Calendar) -> Iterator[Fact]:
    """For a character's printed card."""
    if isinstance(who, Selenim):
        yield Fact("Her Pool holds", str(most_pool(who, ruleset)))
        yield Fact("Her reach", f"{who.reach(ruleset.house)} metres")
        yield Fact("Khaiba total", f"{who.khaiba}, in Khaiba" if who.in_khaiba else str(who.khaiba))
