"""What the GM does to people outside any scene (T6)."""

from dataclasses import replace

from vade import systems
from vade.campaign.people import seating
from vade.campaign.people.persons import People, Person, joined_notes
from vade.campaign.people.sheets import Sheets
from vade.campaign.scenes import scenes
from vade.campaign.storage.journal import Entry
from vade.campaign.storage.keys import PEOPLE, PORTRAITS, SEATS
from vade.campaign.storage.world import World
from vade.campaign.time import clock
from vade.core.errors import BadInput, Missing, located
from vade.core.phrases import Phrase
from vade.core.scene import Character
from vade.core.schema.changes import from_json
from vade.core.schema.coerce import build, tidy
from vade.core.schema.fields import LONGEST_NOTES
from vade.core.schema.paths import changed
from vade.core.table import Table
from vade.core.text import clean, fold, listed, nearest, quoted
from vade.core.views.visibility import GM_ONLY
from vade.inputs import drafts

EDIT, RENAME, RETIRE, PORTRAIT, JOIN = "edit", "rename", "retire", "portrait", "join"


def edit_character(world: World, entry: Entry, table: Table) -> None:
    """Add a sheet, or change one. Someone who is `new` must not have one in this game already."""
    system, name, side = systems.find(entry.args["system"]), entry.args["name"], entry.args["side"]
    if side not in system.sides:
        raise BadInput(f"{quoted(side)} is no side. {nearest(side, system.sides)}", field="side")
    role, sheets = system.sides[side].role, Sheets(world, system.name)
    known, doc = sheets.people.named(name), sheets.doc(name) or {}
    if known and doc and entry.args.get("new"):
        raise name_taken(known)
    calendar = clock.calendar_for(world, system, {}, entry.at, table)
    values = sheets.record(role, name) or tidy(role, {"name": name})
    values = changed(role, values, from_json(entry.args["changes"]))
    character = build(role, values, calendar.place.zone)
    if not character.name or fold(character.name) != fold(clean(name)):
        raise BadInput("To give a character another name, rename them (T6).", field="name")
    ruleset = sheets.ruleset_of(name)
    character = system.completed_character(character, ruleset, calendar)
    character = system.edited_character(character, calendar)
    sheets.keep_edited(character)
    person = sheets.people.add(character.called)
    if image := entry.args.get("portrait"):
        world.put(PORTRAITS + person.id, {"image": image})
    if not doc:
        news = f"now has a sheet for {system.title}" if known else "joins the campaign"
        _tell(table, Phrase("{} {}.", character, news))
    for note in entry.args.get("notes", ()):
        table.tell("", note, about=(GM_ONLY,), kind="notice")


def _tell(table: Table, news: Phrase) -> None:
    table.tell("T6", news, about=(GM_ONLY,))


def name_taken(person: Person) -> BadInput:
    message = f"The campaign has a character called {person.name} already. Choose another name."
    return BadInput(message, field="name")


def rename(world: World, entry: Entry, table: Table) -> None:
    people = People.of(world)
    person = people.required(entry.args["name"])
    new = build(Character, tidy(Character, {"name": entry.args["to"]})).name
    if not (new and fold(new).strip("_")):
        raise Missing("Give the new name.", field="name")
    if (other := people.named(new)) and other.id != person.id:
        raise name_taken(other)
    former = list(dict.fromkeys([*person.former, person.name]))
    people.put(replace(person, name=new, former=former))
    _tell(table, Phrase("{} is now called {}.", person.name, new))


def refuse_names_that_clash(world: World) -> None:
    """Refuse a name or alias, given in this world, that another goes by in a scene of theirs."""
    given = set()
    for key, doc in world.written.items():
        if doc and key.startswith(PEOPLE) and (old := world.original(key)):
            is_joined = doc.get("was") != old.get("was")
            if is_joined or {doc["name"], doc.get("alias")} - {old["name"], old.get("alias"), None}:
                given.add(key.removeprefix(PEOPLE))
    for number in scenes.numbers(world) if given else ():
        if given & scenes.cast_ids(world, number) and not scenes.why_closed(world, number):
            with located(f"In scene {number}"):
                drafts.refuse_namesakes(scenes.load(world, number))


def retire(world: World, entry: Entry, table: Table) -> None:
    """The retired keep their records, but are offered to no scene, and time leaves them be."""
    people = People.of(world)
    people.put(replace(people.required(entry.args["name"]), retired=entry.args["retired"]))


def set_portrait(world: World, entry: Entry, table: Table) -> None:
    person, image = People.of(world).required(entry.args["name"]), entry.args["image"]
    world.put(PORTRAITS + person.id, {"image": image} if image else None)
    news = "{} has a new portrait." if image else "{} has no portrait now."
    _tell(table, Phrase(news, person.mention))


def hand_over(world: World, entry: Entry, table: Table) -> None:
    """Say who runs a person in their scenes to come."""
    person, to_players = People.of(world).required(entry.args["name"]), entry.args["to_players"]
    seating.give(world, person.id, to_players)
    news = "A player now runs {}." if to_players else "The GM runs {}, in secret."
    table.tell("T9", Phrase(news, person.mention), about=(GM_ONLY,))


def join(world: World, entry: Entry, table: Table) -> None:
    """Make one person of two. Where both have something, the one who is kept has the say."""
    people = People.of(world)
    kept, other = people.required(entry.args["name"]), people.required(entry.args["other"])
    if kept.id == other.id:
        raise BadInput("Name two different people.")
    if shared := sorted(kept.sheets.keys() & other.sheets.keys()):
        raise BadInput(f"Both have a sheet for {listed(shared)}, so they cannot be one person.")
    if len(notes := joined_notes([kept.notes, other.notes]) or "") > LONGEST_NOTES:
        raise BadInput(f"Their notes together are over {LONGEST_NOTES:,} characters. Cut some.")
    people.remove(other)
    joined = replace(
        kept,
        sheets=kept.sheets | other.sheets,
        alias=kept.alias or other.alias,
        notes=notes or None,
        former=list(dict.fromkeys([*kept.former, *other.former, other.name])),
        was=[*kept.was, *other.ids],
        namesake="",
    )
    people.put(joined)
    for kind in (PORTRAITS, SEATS):
        world.put(kind + kept.id, world.document(kind + kept.id) or world.document(kind + other.id))
        world.put(kind + other.id, None)
    _tell(table, Phrase("{} and {} are now one person.", kept.name, other.name))
    if kept.dead != other.dead:
        fate = "They are dead, though {} lived." if kept.dead else "They live, though {} had died."
        _tell(table, Phrase(fate, other.name))
