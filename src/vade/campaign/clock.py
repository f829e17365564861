"""The campaign's one calendar, which the first scene to give one sets (T8)."""

from datetime import datetime

from vade.campaign import advance, records
from vade.campaign.records import CLOCK
from vade.campaign.world import World
from vade.core.scene import Scene
from vade.core.schema.coerce import Raw
from vade.core.system import System
from vade.core.table import Table
from vade.core.time.calendar import Calendar
from vade.inputs.drafts import checked_calendar, first_calendar


def calendar_for(
    world: World, system: System[Scene] | None, given: Raw, now: datetime, table: Table
) -> Calendar:
    """The campaign's calendar, with what a scene has `given` of it, if that is still open."""
    gives_date, gives_place = "now" in given, bool(given.keys() - {"now"})
    held = records.calendar(world)
    if held is None:
        calendar = first_calendar(system, given, now)
        records.put_calendar(world, calendar, now_given=gives_date, place_given=gives_place)
        return calendar
    if not given:
        return held
    wanted, marks = checked_calendar(held.model_dump() | given), world.document(CLOCK) or {}
    calendar = _taken_from(
        world,
        held,
        wanted,
        date=gives_date and not marks.get("now_given"),
        place=wanted.position != held.position and not marks.get("place_given"),
    )
    records.put_calendar(
        world,
        calendar,
        now_given=gives_date or bool(marks.get("now_given")),
        place_given=gives_place or bool(marks.get("place_given")),
    )
    if wanted.now != calendar.now:
        stands = calendar.place.say(calendar.now)
        text = f"The scene's now is ignored: the campaign's clock stands at {stands}."
        table.tell("T8", text, kind="notice")
    if wanted.position != calendar.position:
        text = "The scene's place is ignored: the campaign has its own. To move it, use set."
        table.tell("T8", text, kind="notice")
    return calendar


def _taken_from(
    world: World, held: Calendar, wanted: Calendar, date: bool, place: bool
) -> Calendar:
    """The held calendar with the wanted date and place, as far as nothing has relied on them."""
    if not (date or place):
        return held
    if _anything_due(world, held):
        return held.moved_to(wanted) if place else held
    if place:
        held = held.but(**wanted.position)
    return held.but(now=wanted.now, stays=()) if date else held


def _anything_due(world: World, calendar: Calendar) -> bool:
    """Whether the clock has been relied on, so that it can no longer be set."""
    numbers = (int(key.removeprefix(records.SCENES)) for key in world.documents(records.SCENES))
    in_scenes = any(advance.has_dues(records.load(world, number)) for number in numbers)
    return in_scenes or bool(advance.upcoming(world, calendar))
