"""How a victim gets their Solar-Ka back, Sunday by Sunday (A20)."""

from datetime import datetime

from vade.core.phrases import Phrase
from vade.core.table import Table
from vade.core.time.dates import WEEKDAYS
from vade.core.time.dues import Due
from vade.core.time.place import Place
from vade.systems.assuaging.fields import Assuaging, House, Victim

SUNDAY = WEEKDAYS.index("sunday")


def next_sunday(place: Place, after: datetime) -> datetime:
    """When victims next recover: at the sunrise that starts astrological Sunday (A20)."""
    return place.next_sunrise(after, SUNDAY)


def recover(house: House, victim: Victim, due: Due, table: Table) -> Victim:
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
