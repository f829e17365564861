"""Her Pool, the herd, and the coming Sundays and moons."""

from collections.abc import Iterator

from vade.core.text import counted, sentence
from vade.core.time.calendar import Calendar
from vade.core.views.log import total
from vade.core.views.shapes import Fact, Grid, Meter, Remark, Shape, Stop, Timeline
from vade.core.views.visibility import Shown, first_of, public, secret
from vade.systems.assuaging.fields import SELENIM, VICTIMS, Assuaging, Selenim, Victim
from vade.systems.assuaging.rules import herd
from vade.systems.assuaging.rules.feeding import chance
from vade.systems.assuaging.rules.points import chawe_left, most_pool


def view(scene: Assuaging) -> Iterator[Shown[Shape]]:
    her = scene.selenim
    yield secret(Meter(f"{her.title}'s Pool", her.held, most_pool(her, scene.rulings)), SELENIM)
    if marks := list(_her_marks(her)):
        yield secret(Fact(her.title, "; ".join(marks)), SELENIM)
    if her.hungry_since and not (her.hibernating or her.in_khaiba):
        yield secret(
            Remark("Her Pool is empty: every hour risks Khaiba (A23).", warning=True), SELENIM
        )
    columns = ("Name", "Solar-Ka", "Black moon", "Feels", "Chance", "Open")
    names = [(victim.name, _as_players_know(scene, victim)) for victim in scene.victims]
    yield first_of(
        secret(
            Grid("The herd", columns, [_row(scene, v) for v in scene.victims]), SELENIM, VICTIMS
        ),
        public(Grid("The herd", ("Name", "Today"), names)),
    )
    yield public(_coming(scene.calendar))


def _row(scene: Assuaging, victim: Victim) -> tuple[str, ...]:
    barred = herd.bar(scene, victim)
    when = "open"
    if barred:
        when = scene.calendar.place.say(barred.until) if barred.until else barred.why.split(",")[0]
    solar_ka = f"{victim.solar_ka} of {victim.full}" if victim.recovering else str(victim.solar_ka)
    if scene.rulings.drain == "chawe":
        solar_ka += f", Ch'awe {chawe_left(victim)}"
    odds = f"{total(chance(scene, [victim], scene.feeding.bonus))}%"
    marks = [victim.kind.replace("_", "-")] * (victim.kind != "mortal") + ["flared"] * victim.flared
    return (
        victim.name + "".join(f" ({mark})" for mark in marks),
        solar_ka,
        str(victim.black_moon or "-"),
        f"{victim.emotion or '-'} {'d8' if victim.intensity == 'random' else victim.intensity}",
        odds if victim.kind == "mortal" and not victim.dead else "-",
        when,
    )


def _as_players_know(scene: Assuaging, victim: Victim) -> str:
    return "dead" if victim.dead else "tried" if herd.tried_until(scene, victim) else "not tried"


def _coming(calendar: Calendar) -> Timeline:
    place, now = calendar.place, calendar.now
    coming = [
        (place.next_sunrise(now), "Sunrise"),
        (place.next_sunrise(now, herd.SUNDAY), "Sunday"),
        (place.next_moon_night(now, "full"), "Full moon"),
        (place.next_moon_night(now, "new"), "New moon"),
    ]
    return Timeline("Coming", [Stop(what, place.say(when)) for when, what in sorted(coming)])


def _her_marks(her: Selenim) -> Iterator[str]:
    if her.khaiba or her.in_khaiba:
        yield f"{'In Khaiba, with a total of' if her.in_khaiba else 'Khaiba'} {her.khaiba}"
    yield from (sentence(key) for key in ("sheltered", "hibernating") if getattr(her, key))
    if her.stolen_memories:
        yield counted(her.stolen_memories, "stolen memory", "stolen memories")


def conditions(who: Selenim | Victim, calendar: Calendar) -> Iterator[str]:
    if isinstance(who, Selenim):
        yield f"Pool {who.held}"
        yield from _her_marks(who)
    elif who.dead:
        yield "Dead"
    else:
        yield from [f"Recovering: Solar-Ka {who.solar_ka} of {who.full}"] * who.recovering
        yield from [f"Contaminated by {who.black_moon}"] * bool(who.black_moon)
        yield from [f"Short of {who.chawe_lost} Ch'awe"] * bool(who.chawe_lost)
        yield from ["Flared"] * who.flared
        if any(calendar.place.next_sunrise(when) > calendar.now for when in who.tried.values()):
            yield "Tried today"
