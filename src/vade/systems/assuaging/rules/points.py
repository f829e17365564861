"""Where points go: her Pool, a victim's Solar-Ka, and contamination (A8-A11, A24)."""

from collections.abc import Sequence
from datetime import datetime

from vade.core.table import Table
from vade.systems.assuaging.fields import SELENIM, VICTIMS, AssuagingRulings, Selenim, Victim


def most_pool(her: Selenim, rulings: AssuagingRulings) -> int:
    """A9, A24."""
    return 2 * ((her.con or 0) + her.meta_modifier if rulings.pool == "chawe" else her.core)


def with_pool(her: Selenim, pool: int, now: datetime) -> Selenim:
    """Her hunger is counted from the moment that the Pool empties (A23)."""
    return her.but(pool=pool, hungry_since=None if pool else her.hungry_since or now)


def filled(
    her: Selenim, points: int, rulings: AssuagingRulings, now: datetime
) -> tuple[Selenim, int]:
    """Her Pool with these points in it, and the excess."""
    taken = min(points, max(0, most_pool(her, rulings) - her.held))
    return with_pool(her, her.held + taken, now), points - taken


def khaiba_point(her: Selenim, table: Table) -> Selenim:
    text = f"{her.called}'s Khaiba total rises to {her.khaiba + 1}."
    table.tell("A23", text, about=(SELENIM,))
    return her.but(khaiba=her.khaiba + 1)


def deal(points: int, rooms: Sequence[int]) -> list[int]:
    """A11: a point at a time, in order, passing over those with no more room."""
    shares = [0] * len(rooms)
    while points and (open_ := [at for at, room in enumerate(rooms) if shares[at] < room][:points]):
        for at in open_:
            shares[at] += 1
        points -= len(open_)
    return shares


def with_black_moon(victim: Victim, points: int, now: datetime) -> Victim:
    """A10. The anniversaries of A22 run from the moment that they go from none to some."""
    points = min(points, victim.solar_ka)
    since = (victim.contaminated_since or now) if points else None
    return victim.but(black_moon=points, contaminated_since=since)


def contaminated(
    victims: Sequence[Victim], points: int, now: datetime, table: Table
) -> list[Victim]:
    shares = deal(points, [victim.solar_ka - victim.black_moon for victim in victims])
    after = list(victims)
    for at, share in enumerate(shares):
        if share:
            after[at] = victim = with_black_moon(victims[at], victims[at].black_moon + share, now)
            text = f"{victim.name} is contaminated by {share}, and holds {victim.black_moon}."
            if victim.kind == "nephilim":
                text += " A Nephilim gains a Black Moon POT, which vade tracks as these points."
            table.tell("A10", text, about=(VICTIMS,))
    if lost := points - sum(shares):
        table.tell("A10", f"Points that nobody can hold vanish: {lost}.", about=(VICTIMS,))
    return after


def weakened(victim: Victim, points: int, now: datetime, rule: str, table: Table) -> Victim:
    """The victim after a loss of Solar-Ka, which may kill, and may shed contamination (A10)."""
    left = victim.solar_ka - points
    table.tell(rule, f"{victim.name}'s Solar-Ka falls by {points} to {left}.", about=(VICTIMS,))
    if not left:
        table.tell(rule, f"{victim.name} dies.", kind="ending")
    elif victim.black_moon > left:
        text = f"{victim.name} can now hold only {left} black moon points."
        table.tell("A10", text, about=(VICTIMS,))
    return with_black_moon(victim.but(solar_ka=left, dead=not left), victim.black_moon, now)


def chawe_left(victim: Victim) -> int:
    """A10, A25: contamination displaces Ch'awe."""
    return max(0, (victim.chawe or 0) - victim.black_moon - victim.chawe_lost)
