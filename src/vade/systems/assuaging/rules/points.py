"""Where points go: her Pool, a victim's Solar-Ka and Ch'awe, and contamination (A8-A11)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import islice

from vade.core.phrases import Phrase
from vade.core.table import Table
from vade.core.text import counted
from vade.systems.assuaging.fields import Ruleset, Selenim, Victim

BLACK_MOON_POT = "A Nephilim gains a Black Moon POT, which vade tracks as these points."


def most_pool(her: Selenim, ruleset: Ruleset) -> int:
    """Her Pool holds a multiple of her Core or, by a ruling, of her Ch'awe (A9, A24)."""
    if ruleset.rulings.pool == "chawe":
        return ruleset.house.pool_multiple * ((her.con or 0) + her.meta_modifier)
    return ruleset.house.pool_multiple * her.core


def with_pool(her: Selenim, pool: int, now: datetime) -> Selenim:
    """Set her Pool. Her hunger is counted from the moment that it empties (A23)."""
    if pool > 0:
        return her.but(pool=pool, hungry_since=None)
    if her.hungry_since is None:
        return her.but(pool=0, hungry_since=now)
    return her.but(pool=0)


def filled(her: Selenim, points: int, ruleset: Ruleset, now: datetime) -> tuple[Selenim, int]:
    """Add points to her Pool, and give back the excess that it cannot hold (A9)."""
    room = max(0, most_pool(her, ruleset) - her.held)
    taken = min(points, room)
    return with_pool(her, her.held + taken, now), points - taken


def deal(points: int, limits: Iterable[int]) -> Counter[int]:
    """Share out points one at a time, round and round, passing over anyone at their limit (A11).

    The shares are by place. A crowd's limits are read only as far as the points can go.
    """
    with_room = list(islice(((at, limit) for at, limit in enumerate(limits) if limit > 0), points))
    in_turn = (at for held in range(points) for at, limit in with_room if held < limit)
    return Counter(islice(in_turn, points))


def with_black_moon(victim: Victim, points: int, now: datetime) -> Victim:
    """Set a victim's contamination, which is never more than their Solar-Ka (A10).

    Its anniversaries run from the moment that they go from none to some (A22).
    """
    points = min(points, victim.solar_ka)
    if points == 0:
        return victim.but(black_moon=0, contaminated_since=None)
    if victim.contaminated_since is None:
        return victim.but(black_moon=points, contaminated_since=now)
    return victim.but(black_moon=points)


def contaminated(
    victims: Sequence[Victim], points: int, now: datetime, table: Table
) -> list[Victim]:
    """Deal black moon points to the victims. Those that nobody can hold vanish (A10, A11)."""
    shares = deal(points, (victim.solar_ka - victim.black_moon for victim in victims))
    after = list(victims)
    for at, share in shares.items():
        after[at] = victim = with_black_moon(victims[at], victims[at].black_moon + share, now)
        template = "{} is contaminated with {}, and now holds {}."
        news = Phrase(template, victim, counted(share, "black moon point"), victim.black_moon)
        if victim.kind == "nephilim":
            news = Phrase("{} {}", news, BLACK_MOON_POT)
        table.tell("A10", news, about=(victim.part,))
    if vanished := points - shares.total():
        news = Phrase("Nobody can hold the other {}, which are lost.", vanished)
        table.tell("A10", news, about=tuple(victim.part for victim in victims))
    return after


def less_solar_ka(victim: Victim, points: int, now: datetime, rule: str, table: Table) -> Victim:
    """Take Solar-Ka from a victim, who dies at 0, and sheds what they cannot now hold (A10)."""
    left = victim.solar_ka - points
    news = Phrase("{}'s Solar-Ka falls by {} to {}.", victim, points, left)
    table.tell(rule, news, about=(victim.part,))
    after = with_black_moon(victim.but(solar_ka=left, dead=left == 0), victim.black_moon, now)
    if after.dead:
        table.tell(rule, Phrase("{} dies.", victim), kind="ending")
    elif after.black_moon < victim.black_moon:
        news = Phrase("{} can now hold only {} black moon points.", victim, after.black_moon)
        table.tell("A10", news, about=(victim.part,))
    return after


def chawe_left(victim: Victim) -> int:
    """The Ch'awe that neither contamination nor feeding has taken from a victim (A10, A25)."""
    return max(0, (victim.chawe or 0) - victim.black_moon - victim.chawe_lost)


def less_chawe(victim: Victim, points: int, now: datetime, table: Table) -> Victim:
    """Take Ch'awe from a victim. Its return is timed from when they first went short (A25)."""
    short_since = now if victim.short_since is None else victim.short_since
    victim = victim.but(chawe_lost=victim.chawe_lost + points, short_since=short_since)
    left = chawe_left(victim)
    if left > 0:
        news = Phrase("{}'s Ch'awe falls by {} to {}.", victim, points, left)
    else:
        news = Phrase(
            "{}'s Ch'awe falls by {} to 0: they are fatigued or unconscious.", victim, points
        )
    table.tell("A25", news, about=(victim.part,))
    return victim
