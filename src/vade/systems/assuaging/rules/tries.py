"""Who has been tried today. Each Selenim has one try a day at each victim (A3, A19)."""

from collections.abc import Collection
from datetime import datetime

from vade.core.schema.fields import Named
from vade.core.text import stored_key
from vade.core.time.calendar import Calendar
from vade.core.time.place import Place
from vade.systems.assuaging.fields import Assuaging, Selenim, Victim

EVERY_SELENIM = ""  # in a victim's `tried`, for a try that counts against them all


def tried_until(scene: Assuaging, victim: Victim) -> datetime | None:
    """If she has tried this victim today, the sunrise at which she may try again (A3)."""
    if not victim.tried:
        return None
    hers = _her_keys(scene.selenim)
    her_tries = [when for selenim, when in victim.tried.items() if selenim in hers]
    return _end_of_day(her_tries, scene.calendar)


def tried_today_by_anyone(victim: Victim, calendar: Calendar) -> bool:
    """Whether any Selenim has used today's try on this victim (A3)."""
    return _end_of_day(victim.tried.values(), calendar) is not None


def _end_of_day(tries: Collection[datetime], calendar: Calendar) -> datetime | None:
    """When the latest of these tries stops counting, unless it has already."""
    if not tries:
        return None
    sunrise = barred_until(max(tries), calendar.place)
    return sunrise if sunrise > calendar.now else None


def barred_until(tried: datetime, place: Place) -> datetime:
    """A try counts until the sunrise that ends its astrological day (A3, A19)."""
    return place.next_sunrise(tried)


def marked_tried(scene: Assuaging, victim: Victim) -> Victim:
    """The victim, with a try of hers recorded at this moment (A3)."""
    tried = Named(victim.tried | {stored_key(scene.selenim.called): scene.calendar.now})
    return victim.but(tried=tried)


def marked_untried(scene: Assuaging, victim: Victim) -> Victim:
    """The victim, with no try recorded that counts against her."""
    hers = _her_keys(scene.selenim)
    others = {selenim: when for selenim, when in victim.tried.items() if selenim not in hers}
    return victim.but(tried=Named(others))


def _her_keys(her: Selenim) -> tuple[str, str]:
    return stored_key(her.called), EVERY_SELENIM
