"""The campaign's one calendar, which the first scene to give one sets (T8)."""

from contextlib import suppress
from datetime import datetime, timedelta

from vade.campaign.people.persons import People
from vade.campaign.people.sheets import Sheets, members
from vade.campaign.scenes import scenes
from vade.campaign.storage.journal import Entry
from vade.campaign.storage.keys import CLOCK, FINALS, SHEETS, game_of_sheet, scene_key
from vade.campaign.storage.models import stored_system
from vade.campaign.storage.world import World
from vade.campaign.time import advance
from vade.core.errors import BadInput, RuleFault, located
from vade.core.rewriting import shifted
from vade.core.scene import Character, Scene
from vade.core.schema.changes import from_json
from vade.core.schema.coerce import Raw, tidy
from vade.core.schema.paths import changed
from vade.core.system import System
from vade.core.table import Table
from vade.core.time.calendar import Calendar
from vade.core.time.cities import place_name
from vade.inputs.drafts import checked_calendar, first_calendar

DATE = "date"


def calendar_for(
    world: World, system: System[Scene] | None, given: Raw, now: datetime, table: Table
) -> Calendar:
    """The campaign's calendar, with what a scene has `given` of it, if that is still open."""
    gives_date, gives_place = "now" in given, bool(given.keys() - {"now"})
    held = scenes.calendar(world)
    if held is None:
        calendar = first_calendar(system, given, now)
        scenes.put_calendar(world, calendar, now_given=gives_date, place_given=gives_place)
        return calendar
    if not given:
        return held
    wanted, marks = checked_calendar(held.model_dump() | given), world.document(CLOCK) or {}
    calendar = _taken_from(
        world,
        held,
        wanted,
        date=gives_date and not marks.get("now_given"),
        place=wanted.coordinates != held.coordinates and not marks.get("place_given"),
    )
    scenes.put_calendar(
        world,
        calendar,
        now_given=gives_date or bool(marks.get("now_given")),
        place_given=gives_place or bool(marks.get("place_given")),
    )
    if wanted.now != calendar.now:
        stands = calendar.place.say(calendar.now)
        text = f"The scene's date is ignored: the campaign's clock stands at {stands}."
        table.tell("T8", text, kind="notice")
    if wanted.coordinates != calendar.coordinates:
        text = "The scene's place is ignored: the campaign has its own, which the GM can change."
        table.tell("T8", text, kind="notice")
    return calendar


def _taken_from(
    world: World, held: Calendar, wanted: Calendar, date: bool, place: bool
) -> Calendar:
    """The held calendar with the wanted date and place, as far as nothing has relied on them."""
    if not (date or place):
        return held
    if _is_relied_on(world, held):
        return held.moved_to(wanted) if place else held
    if place:
        held = held.but(**wanted.coordinates)
    if not date:
        return held
    _shift_characters(world, wanted.now - held.now)
    return held.but(now=wanted.now, stays=())


def _is_relied_on(world: World, calendar: Calendar) -> bool:
    """Whether anything is dated or due. Before the first scene, nothing has been played by it."""
    if not (numbers := scenes.numbers(world)):
        return False
    played = [scenes.load(world, n) for n in numbers if not scenes.why_closed(world, n)]
    cast = [each.character for each in members(world)]
    cast += [who for scene in played for who in scene.cast()]
    return (
        any(map(advance.has_dues, played))
        or bool(advance.upcoming(world, calendar))
        or any(map(_has_dates, cast))
    )


def _has_dates(who: Character) -> bool:
    values = who.model_dump(mode="json")
    return shifted(type(who), values, timedelta(seconds=1)) != values


def move_campaign(world: World, entry: Entry, table: Table) -> None:
    """Outside any scene, the only field to set is the place."""
    before = calendar_for(world, None, {}, entry.at, table)
    changes = [change.inside("calendar") for change in from_json(entry.args["changes"])]
    after = checked_calendar(changed(Calendar, before.model_dump(), changes))
    if after.now != before.now:
        raise BadInput("Only advance moves the clock (T8).", field="now")
    scenes.put_calendar(world, before.moved_to(after), place_given=True)
    table.tell("T8", f"The campaign is now at {place_name(after.coordinates)}.")


def set_date(world: World, entry: Entry, table: Table) -> None:
    """Put the clock to any date, and perhaps the place too. What is dated moves with it (T8)."""
    given = tidy(Calendar, entry.args)
    before = scenes.calendar(world) or first_calendar(None, {}, entry.at)
    local = {"now": before.place.local(before.now), "stays": ()}
    after = checked_calendar(before.model_dump() | local | given)
    marks = {"now_given": True} if "now" in given else {}
    if given.keys() - {"now"}:
        marks["place_given"] = True
    scenes.put_calendar(world, after, **marks)
    _shift_characters(world, by := after.now - before.now)
    for number in scenes.numbers(world):
        with located(f"The characters of scene {number}"):
            _shift_scene(world, number, by, after)
    place = place_name(after.coordinates)
    table.tell("T8", f"The campaign stands at {after.place.say(after.now)}, in {place}.")


def _shift_characters(world: World, by: timedelta) -> None:
    """A house rule has no dates of its own, so one that is missing loses nothing by this."""
    for key, doc in world.documents(SHEETS).items():
        game, moved = game_of_sheet(key), dict(doc)
        with suppress(RuleFault), located(People.of(world).filed_as(game, doc["name"]).name):
            for role in Sheets(world, game).roles(doc):
                later = shifted(role, doc, by)
                moved |= {field: value for field, value in later.items() if value != doc[field]}
        world.put(key, moved)


def _shift_scene(world: World, number: int, by: timedelta, calendar: Calendar) -> None:
    doc = scenes.scene_doc(world, number)
    if scenes.why_closed(world, number):
        if kept := world.document(key := scene_key(number, FINALS)):
            world.put(key, kept | {"calendar": calendar.model_dump(mode="json")})
        return
    system = stored_system(doc["system"])
    world.put(scene_key(number), shifted(system.scene, doc, by))
    if kept := world.document(key := scene_key(number, FINALS)):
        cast = {
            path: shifted(system.sides[path.partition(".")[0]].role, who, by)
            for path, who in kept["cast"].items()
        }
        world.put(key, kept | {"calendar": calendar.model_dump(mode="json"), "cast": cast})
