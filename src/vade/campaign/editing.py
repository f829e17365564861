"""What the GM changes outside any scene: the place, and the characters."""

from vade import systems
from vade.campaign import clock, records
from vade.campaign.journal import NO_SCENE, Entry
from vade.campaign.records import Roster
from vade.campaign.world import World
from vade.core.errors import BadInput
from vade.core.features import HasConditions
from vade.core.phrases import FieldName, Phrase, listing
from vade.core.schema.changes import from_json
from vade.core.schema.coerce import build, tidy
from vade.core.schema.paths import changed, spec_at
from vade.core.table import Table
from vade.core.text import clean, fold, nearest, quoted
from vade.core.time.calendar import Calendar
from vade.core.views.visibility import GM_ONLY
from vade.inputs import drafts


def move_campaign(world: World, entry: Entry, table: Table) -> None:
    """Outside any scene, the only field to set is the place."""
    before = clock.calendar_for(world, None, {}, entry.at, table)
    changes = [change.inside("calendar") for change in from_json(entry.args["changes"])]
    after = drafts.checked_calendar(changed(Calendar, before.model_dump(), changes))
    if after.now != before.now:
        raise BadInput("Only advance moves the clock (T8).", field="now")
    records.put_calendar(world, before.moved_to(after), place_given=True)
    table.tell(
        "T8", f"The campaign is now at {after.latitude:g}, {after.longitude:g}, {after.timezone}."
    )


def edit_character(world: World, entry: Entry, table: Table) -> None:
    """Add a character, or change one, outside any scene."""
    system, name, side = systems.find(entry.args["system"]), entry.args["name"], entry.args["side"]
    if side not in system.sides:
        raise BadInput(f"{quoted(side)} is no side. {nearest(side, system.sides)}", field="side")
    model, roster = system.sides[side].role, Roster(world, system.name)
    changes = from_json(entry.args["changes"])
    calendar = clock.calendar_for(world, system, {}, entry.at, table)
    doc = roster.doc(name) or {}
    values = changed(model, tidy(model, {"name": name}) | records.own_fields(model, doc), changes)
    character = build(model, values, calendar.place.zone)
    if not character.name or fold(character.name) != fold(clean(name)):
        raise BadInput(
            "A name is the character (T6). For another name, add a character.", field="name"
        )
    rulings = records.rulings_of(world, system, doc.get(records.LAST_SCENE, NO_SCENE))
    if isinstance(system, HasConditions):
        character = system.edited(system.completed(character, rulings, calendar), calendar)
    roster.keep(character)
    edited = [spec_at(model, change.path) for change in changes]
    fields = listing([FieldName(str(path), spec.label) for path, spec in edited]) or "nothing"
    news = Phrase("is edited: {}", fields) if doc else "joins the campaign"
    table.tell("T6", Phrase("{} {}.", character, news), about=(GM_ONLY,))
    for note in entry.args.get("notes", ()):
        table.tell("", note, about=(GM_ONLY,), kind="notice")
