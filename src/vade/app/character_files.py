"""A person as a file, to take to another campaign.

One game's sheets stand at the top, each under its side, and other games' under `also.GAME`.
"""

from datetime import datetime

import tomli_w
from pydantic_core import to_jsonable_python

from vade import systems
from vade.app import people
from vade.app.named_files import File, toml_file
from vade.app.people import Known, SheetValues, figures
from vade.app.playing.play import Played
from vade.app.session import Position, Session
from vade.campaign.people.persons import Person, joined_notes
from vade.campaign.scenes import scenes
from vade.campaign.storage.keys import sheet_key
from vade.core.errors import BadInput, TooLarge, located
from vade.core.features import HasRoutines
from vade.core.rewriting import shifted
from vade.core.scene import Character, Scene
from vade.core.schema.coerce import Raw, build, tidy
from vade.core.schema.fields import specs
from vade.core.spreadsheets.text import read_text
from vade.core.text import fold, nearest
from vade.core.time.calendar import Calendar
from vade.core.time.dates import FIRST_YEAR, LAST_YEAR
from vade.core.time.routines import ELSEWHERE
from vade.core.views.visibility import Seat
from vade.inputs import portraits, to_toml
from vade.inputs.drafts import first_calendar, present
from vade.inputs.scene_files import read_toml

KIND = "vade character"
LARGEST_FILE = 2_000_000


def as_file(session: Session, known: Known) -> File:
    """Their sheets, what has befallen them and their portrait, with the date that those are of."""
    if not known.roles:
        raise BadInput(f"{known.name}'s game is a house rule that is not installed.")
    sheets = [(member.system.name, member.character) for member in known.roles]
    portrait = people.portrait(session, known.name)
    return toml_file(known.name, _written(sheets, session.calendar(), portrait))


def _written(sheets: list[tuple[str, Character]], calendar: Calendar, portrait: str | None) -> str:
    first, _ = sheets[0]
    written: Raw = {"kind": KIND, "system": first, "now": calendar.place.local(calendar.now)}
    if portrait:
        written["portrait"] = portrait
    for game, who in sheets:
        under = written if game == first else written.setdefault("also", {}).setdefault(game, {})
        under[who.side] = to_toml.plain(type(who), figures(who), calendar.place.zone)
    return tomli_w.dumps(written)


def offered(position: Position, seat: Seat) -> str:
    """What a seat can save from a scene, if it has one character who is kept for months."""
    if not isinstance(system := position.system, HasRoutines):
        return ""
    (who,) = position.seen_by(seat).characters(system.routine_side)
    if seat.gm:
        return f"Save {who.called} with the herd"
    return f"Save {who.called}'s sheet" if who.part in position.parts_of(seat) else ""


def of_scene(session: Session, position: Position) -> File:
    """What is `offered`. A player's has only that sheet, as they see it."""
    seat, system = session.seat, position.system
    if not (isinstance(system, HasRoutines) and offered(position, seat)):
        raise BadInput("This scene has no sheet for you to save.")
    scene = position.seen_by(seat)
    (who,), (truly,) = (each.characters(system.routine_side) for each in (scene, position.scene))
    if seat.gm:
        home = session.position(getattr(scene, ELSEWHERE) or position.number)
        return toml_file(f"{who.called} and herd", _as_scene_file(home.scene))
    portrait = session.campaign.portrait(who.name) if who.name == truly.name else None
    own = who.but(**{key: x.default for key, x in specs(type(who)).items() if x.shared})
    return toml_file(who.called, _written([(system.name, own)], scene.calendar, portrait))


def with_herd(session: Session, known: Known) -> File:
    """A scene file of the scene whose herd is theirs, with everyone as they are now (A26)."""
    world = session.as_gm().documents()
    for system, who in ((each.system, each.character) for each in known.roles):
        if isinstance(system, HasRoutines) and who.side == system.routine_side:
            key = sheet_key(system.name, known.person.sheets[system.name])
            if theirs := scenes.scenes_of(world, key, who.side):
                return of_scene(session, session.position(theirs[-1]))
    raise BadInput(f"{known.name} has had no scene with a herd.")


def _as_scene_file(scene: Scene) -> str:
    values = scene.model_dump(exclude_defaults=True, exclude={"table"})
    return to_toml.as_toml(type(scene), values, scene.calendar.place.zone, {"system": scene.system})


def load(session: Session, data: bytes, name: str | None = None) -> Played:
    """Add the person of such a file. Their dates move to this campaign's clock."""
    if len(data) > LARGEST_FILE:
        raise TooLarge(f"A character's file may have at most {LARGEST_FILE // 10**6} MB.")
    written = {fold(key): value for key, value in read_toml(read_text(data)).items()}
    if written.pop("kind", None) != KIND:
        raise BadInput("This is not a file that vade saved of a character.")
    system = systems.find(str(written.pop("system", ""))[:100])
    now, portrait, also = (written.pop(key, None) for key in ("now", "portrait", "also"))
    if not (isinstance(now, datetime) and FIRST_YEAR <= now.year <= LAST_YEAR):
        message = "Give the date that the figures are of, as 2027-03-01T21:30:00."
        raise BadInput(message, field="now")
    if also and not (isinstance(also, dict) and all(isinstance(x, dict) for x in also.values())):
        raise BadInput("This should have a table for each other game.", field="also")
    with session.as_gm().reading() as world:
        calendar = scenes.calendar(world) or first_calendar(system, {}, present())
    sheets = SheetValues()
    for game, given in [(system.name, written), *(also or {}).items()]:
        sheets |= _sheets(game[:100], given, now, calendar)
    own = next((x["name"] for x in sheets.values() if x.get("name")), None)
    if name and session.campaign.people().named(own):  # whose hosts and holders stay their own
        sheets = {at: _without_holds(*at, values) for at, values in sheets.items()}
    name = name or own
    if not (name and sheets):
        raise BadInput("The file has no named character.")
    image = portraits.read(portraits.as_bytes(str(portrait))) if portrait else None
    if person := session.campaign.people().named(name):
        sheets = {at: _beside(person, *at, values) for at, values in sheets.items()}
        image = people.portrait(session, name) or image
    return people.add(session, name, sheets, image)


def _sheets(game: str, written: Raw, then: datetime, calendar: Calendar) -> SheetValues:
    system, sheets = systems.find(game), SheetValues()
    for key, given in written.items():
        if (side := fold(key)) not in system.sides:
            raise BadInput(f"There is no such side. {nearest(side, system.sides)}", field=side[:60])
        role = system.sides[side].role
        who = build(role, tidy(role, given, side), calendar.place.zone, side)
        by = calendar.now - calendar.place.instant(then)
        with located(under=side):
            sheets[system.name, side] = shifted(role, to_jsonable_python(figures(who)), by)
    return sheets


def _without_holds(game: str, side: str, values: Raw) -> Raw:
    known = specs(systems.find(game).sides[side].role)
    return {key: value for key, value in values.items() if not known[key].holds}


def _beside(person: Person, game: str, side: str, values: Raw) -> Raw:
    """For someone who is known from another game. Their alias, holds and life stand (T6)."""
    known = specs(systems.find(game).sides[side].role)
    standing = {key for key, x in known.items() if x.personal and x.lasting}
    if person.alias:
        standing.add("alias")
    values = _without_holds(game, side, values)
    kept = {key: value for key, value in values.items() if key not in standing}
    if "notes" in kept:
        kept["notes"] = joined_notes([person.notes, kept["notes"]])
    return kept
