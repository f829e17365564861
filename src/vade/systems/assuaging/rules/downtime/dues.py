"""What time does, and when: recovery, entropy, fading contamination and hunger (A20-A23, A25)."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache, partial

from vade.core.dice.rolls import Die
from vade.core.phrases import Phrase
from vade.core.table import Table
from vade.core.time.dates import WEEKDAYS, Span
from vade.core.time.dues import Due
from vade.core.time.place import Place
from vade.systems.assuaging.fields import SELENIM, Assuaging, House, Ruleset, Selenim, Victim
from vade.systems.assuaging.rules import khaiba
from vade.systems.assuaging.rules.points import with_black_moon, with_pool

D4 = Die(4)
HOUR = timedelta(hours=1)
RECOVERY, ENTROPY, ANNIVERSARY, HUNGER = range(4)  # their order at one instant
SUNDAY = WEEKDAYS.index("sunday")


def dues(ruleset: Ruleset, who: Selenim | Victim, place: Place, after: datetime) -> Sequence[Due]:
    """The next thing of each kind that time will do to a character."""
    if isinstance(who, Selenim):
        return _her_dues(ruleset, who, place, after)
    return _victims_dues(ruleset.house, who, place, after)


def _victims_dues(house: House, victim: Victim, place: Place, after: datetime) -> list[Due]:
    """The living regain Solar-Ka and Ch'awe, and lose contamination (A20, A22, A25)."""
    found: list[Due] = []
    if victim.dead:
        return found
    if victim.recovering:
        sunday = next_sunday(place, after)
        what = f"Sunday brings back {house.weekly_recovery} Solar-Ka"
        found.append(Due(sunday, RECOVERY, "A20", what, partial(_recover, house)))
    if victim.short_since:
        hour = _next_full_hour(victim.short_since, after)
        found.append(Due(hour, RECOVERY, "A25", "An hour brings back 1 Ch'awe", _regain_chawe))
    if victim.contaminated_since:
        anniversary = next_anniversary(victim.contaminated_since, place, after)
        found.append(Due(anniversary, ANNIVERSARY, "A22", "Contamination fades by 1d4", _fade))
    return found


def _her_dues(ruleset: Ruleset, her: Selenim, place: Place, after: datetime) -> list[Due]:
    """An empty Pool brings hunger, and any other leaks, unless she is spared (A21, A23, A25)."""
    if since := khaiba.starving_since(her):
        hour = _next_full_hour(since, after)
        return [Due(hour, HUNGER, "A23", "An hour of hunger adds 1 Khaiba", khaiba.hour_of_hunger)]
    if her.sheltered or her.hibernating or her.held == 0 or ruleset.rulings.entropy == "off":
        return []
    if ruleset.rulings.drain == "chawe":
        return [_nightly_entropy(place, after)]
    full_moon, die = place.next_moon_night(after, "full"), Die(ruleset.house.entropy_die)
    what = f"The full moon takes 1{die} from her Pool"
    return [Due(full_moon, ENTROPY, "A21", what, partial(_entropy, die))]


def _nightly_entropy(place: Place, after: datetime) -> Due:
    """She loses 1 point every midnight, or 2 at a full or a new moon (A25)."""
    midnight = place.next_midnight(after)
    moons = (place.next_moon_night(after, "full"), place.next_moon_night(after, "new"))
    loss = 2 if midnight in moons else 1
    what = f"Midnight takes {loss} from her Pool"
    return Due(midnight, ENTROPY, "A25", what, partial(_leak, loss))


def _next_full_hour(since: datetime, after: datetime) -> datetime:
    """The next moment that is a whole number of hours from `since` (A23, A25)."""
    hours_gone = (after - since) // HOUR
    return since + HOUR * (hours_gone + 1)


def next_anniversary(since: datetime, place: Place, after: datetime) -> datetime:
    """The next moment with the same local date and time as `since` (A22)."""
    years = max(1, after.year - since.year - 1)  # one short, as the local year may not be UTC's
    while (anniversary := _years_after(since, years, place)) <= after:
        years += 1
    return anniversary


@lru_cache(maxsize=4096)
def _years_after(since: datetime, years: int, place: Place) -> datetime:
    return place.after(since, Span(months=12 * years))


def _regain_chawe(victim: Victim, due: Due, table: Table) -> Victim:
    """A point of lost Ch'awe comes back for each full hour (A25)."""
    table.tell("A25", Phrase("{} regains 1 Ch'awe.", victim), about=(victim.part,))
    still_lost = victim.chawe_lost - 1
    if still_lost == 0:
        return victim.but(chawe_lost=0, short_since=None)
    return victim.but(chawe_lost=still_lost)


def _fade(victim: Victim, due: Due, table: Table) -> Victim:
    """A contaminated victim loses 1d4 black moon points on each anniversary (A22)."""
    faded = table.roll(D4, victim.roller, "as contamination fades", "A22")
    left = max(0, victim.black_moon - faded)
    table.explain(verdict=f"their contamination is now {left}")
    return with_black_moon(victim, left, due.when)


def _entropy(die: Die, her: Selenim, due: Due, table: Table) -> Selenim:
    """She loses a die of points at each full moon (A21)."""
    loss = table.roll(die, her.roller, "for entropy", "A21")
    return _leak(loss, her, due, table)


def _leak(loss: int, her: Selenim, due: Due, table: Table) -> Selenim:
    """Take points from her Pool, not below 0 (A21, A25)."""
    her = with_pool(her, max(0, her.held - loss), due.when)
    if her.held > 0:
        table.tell(due.rule, Phrase("{}'s Pool falls to {}.", her, her.held), about=(SELENIM,))
    else:
        news = Phrase("{}'s Pool is empty, and the hunger begins.", her)
        table.tell(due.rule, news, about=(SELENIM,), kind="notice")
    return her


def next_sunday(place: Place, after: datetime) -> datetime:
    """When victims next _recover: at the sunrise that starts astrological Sunday (A20)."""
    return place.next_sunrise(after, SUNDAY)


def _recover(house: House, victim: Victim, due: Due, table: Table) -> Victim:
    """A recovering victim regains one Sunday's Solar-Ka, up to their full figure (A20)."""
    solar_ka = min(victim.solar_ka + house.weekly_recovery, victim.full)
    template = "{} regains {} Solar-Ka, and has {} of {}."
    news = Phrase(template, victim, solar_ka - victim.solar_ka, solar_ka, victim.full)
    table.tell("A20", news, about=(victim.part,))
    return victim.but(solar_ka=solar_ka)


def recovered_by(missing: int, house: House, place: Place, after: datetime) -> datetime:
    """The Sunday that will bring back the last of so many points (A20)."""
    for _ in range(0, missing, house.weekly_recovery):
        after = next_sunday(place, after)
    return after


def whole_by(scene: Assuaging, victim: Victim) -> datetime:
    """When a recovering victim will have all their Solar-Ka again (A20)."""
    missing, calendar = victim.full - victim.solar_ka, scene.calendar
    return recovered_by(missing, scene.house, calendar.place, calendar.now)
