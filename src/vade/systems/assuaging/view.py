"""What a scene of Assuaging looks like: her Pool, the herd, and the coming Sundays and moons."""

from collections.abc import Iterator

from vade.core.modifiers import modifier_terms
from vade.core.text import counted
from vade.core.time.account import Gauge
from vade.core.time.calendar import Calendar
from vade.core.views.log import total
from vade.core.views.shapes import Card, Fact, Grid, Meter, Remark, Shape, Stop, Timeline
from vade.core.views.visibility import Shown, first_of, public, secret
from vade.systems.assuaging.fields import SELENIM, VICTIMS, Assuaging, Routine, Selenim, Victim
from vade.systems.assuaging.rules import khaiba, obstacles, recovery, routine, tries
from vade.systems.assuaging.rules.chance import chance
from vade.systems.assuaging.rules.points import chawe_left, most_pool

HERD_COLUMNS = ("Name", "Solar-Ka", "Black moon", "Feels", "Chance", "Open")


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


def view(scene: Assuaging) -> Iterator[Shown[Shape]]:
    """The scene on a screen. Of the herd, players know only who is dead and who was tried (T9)."""
    her = scene.selenim
    yield secret(Meter(f"{her.title}'s Pool", her.held, most_pool(her, scene.rulings)), SELENIM)
    if marks := list(_her_marks(her)):
        yield secret(Fact(her.title, "; ".join(marks)), SELENIM)
    if her.routine:
        yield secret(Fact("Her routine", _routine(her, her.routine)), SELENIM)
    if khaiba.starving_since(her):
        warning = Remark("Her Pool is empty: every hour risks Khaiba (A23).", warning=True)
        yield secret(warning, SELENIM)
    rows = [_row(scene, victim) for victim in scene.victims]
    public_rows = [(victim.name, _as_players_know(scene, victim)) for victim in scene.victims]
    yield first_of(
        secret(Grid("The herd", HERD_COLUMNS, rows), SELENIM, VICTIMS),
        public(Grid("The herd", ("Name", "Today"), public_rows)),
    )
    for victim in scene.victims:
        if victim.name in scene.table.players:
            yield secret(_card(scene, victim), victim.part)
    yield public(_coming(scene.calendar))


def _routine(her: Selenim, orders: Routine) -> str:
    nightly = counted(orders.tries, "try", "tries")
    feeds = f"{nightly} at {orders.at} while her Pool is under {routine.feeds_below(her, orders)}"
    return f"{feeds}; spends {orders.spend} each Saturday" if orders.spend else feeds


def _card(scene: Assuaging, victim: Victim) -> Card:
    """The figures of a victim whom a player runs. Her chance on them is hers, and is left out."""
    facts = [
        Fact("Solar-Ka", _solar_ka(scene, victim)),
        Fact("Black moon", str(victim.black_moon)),
        Fact("Feels", _feeling(victim)),
    ]
    return Card(_marked_name(victim), "Victim", facts)


def _feeling(victim: Victim) -> str:
    intensity = "d8" if victim.intensity == "random" else victim.intensity
    return f"{victim.emotion or '-'} {intensity}"


def _row(scene: Assuaging, victim: Victim) -> tuple[str, ...]:
    return (
        _marked_name(victim),
        _solar_ka(scene, victim),
        str(victim.black_moon) if victim.black_moon else "-",
        _feeling(victim),
        _her_chance(scene, victim),
        _when_open(scene, victim),
    )


def _marked_name(victim: Victim) -> str:
    name = victim.name
    if victim.kind != "mortal":
        name += f" ({victim.kind.replace('_', '-')})"
    if victim.flared:
        name += " (flared)"
    return name


def _solar_ka(scene: Assuaging, victim: Victim) -> str:
    figures = str(victim.solar_ka)
    if victim.recovering:
        figures += f" of {victim.full}"
    if scene.rulings.drain == "chawe":
        figures += f", Ch'awe {chawe_left(victim)}"
    return figures


def _her_chance(scene: Assuaging, victim: Victim) -> str:
    if not victim.is_living_mortal:
        return "-"
    return f"{total(chance(scene, [victim], scene.feeding.bonus))}%"


def _when_open(scene: Assuaging, victim: Victim) -> str:
    obstacle = obstacles.to_feeding(scene, victim)
    if obstacle is None:
        return "open"
    if obstacle.until:
        return scene.calendar.place.say(obstacle.until)
    return obstacle.state


def _as_players_know(scene: Assuaging, victim: Victim) -> str:
    if victim.dead:
        return "dead"
    if tries.tried_until(scene, victim):
        return "tried"
    return "not tried"


def _coming(calendar: Calendar) -> Timeline:
    place, now = calendar.place, calendar.now
    coming = [
        (place.next_sunrise(now), "Sunrise"),
        (recovery.next_sunday(place, now), "Sunday"),
        (place.next_moon_night(now, "full"), "Full moon"),
        (place.next_moon_night(now, "new"), "New moon"),
    ]
    return Timeline("Coming", [Stop(what, place.say(when)) for when, what in sorted(coming)])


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
