"""What each entry does to the world. Play runs this once, and an audit runs it again."""

from vade import systems
from vade.campaign import access, advance, characters, clock, editing, records
from vade.campaign.journal import NO_SCENE, Entry
from vade.campaign.records import Roster
from vade.campaign.world import World
from vade.core.dice.rolls import Dice
from vade.core.errors import BadInput, IllegalMove
from vade.core.moves import Advance, Move, Note, Reveal, Set, Turn
from vade.core.phrases import FieldName, Phrase
from vade.core.scene import Scene, sides
from vade.core.schema.changes import Change, Changes, How
from vade.core.schema.coerce import build, tidy
from vade.core.schema.paths import label_at, spec_at
from vade.core.table import Table
from vade.core.text import clean, listed, quoted
from vade.core.views.log import Effect, Line
from vade.core.views.visibility import GM_ONLY, NOTES, Shown
from vade.inputs import drafts
from vade.inputs.command_line import find_move, make_move
from vade.inputs.drafts import system_of, title

START, EDIT = "start", "edit"


def perform(world: World, entry: Entry, dice: Dice, log: list[Shown[Line]]) -> None:
    """Change the world as the entry says. `log` gets what was told, even if a die is wanted."""
    number, args = entry.scene, entry.args
    scene = records.load(world, number) if entry.verb != START and number != NO_SCENE else None
    game = scene.system if scene else args.get("system", "")
    table = Table(dice, Roster(world, game), entry.mover)
    after, story = scene, list[Shown[Line]]()
    try:
        if entry.verb == START:
            after = _start(world, entry, table)
        elif entry.verb == EDIT:
            editing.edit_character(world, entry, table)
        elif entry.verb == Advance.verb():
            calendar = clock.calendar_for(world, None, {}, entry.at, table)
            after, story = advance.advance(world, scene, calendar, build(Advance, args), table)
        elif scene:
            after = _move(world, scene, _stored_move(scene, entry), table)
        else:
            editing.move_campaign(world, entry, table)
    finally:
        log += [event.line() for event in table.events] + story
    if after:
        records.save(world, number, after, scene)


def _stored_move(scene: Scene, entry: Entry) -> Move:
    move = find_move(system_of(scene), entry.verb)
    return build(Set, entry.args) if move is Set else make_move(move, entry.args)


def _start(world: World, entry: Entry, table: Table) -> Scene:
    system = systems.find(entry.args["system"])
    values = tidy(system.scene, entry.args["values"])
    calendar = clock.calendar_for(world, system, values.get("calendar", {}), entry.at, table)
    values = characters.with_records(world, system, values, calendar, table)
    scene = drafts.make(system, values, calendar, table)
    for character in scene.cast():
        if character.is_dead and not system.sides[character.side].is_list:
            raise BadInput(
                Phrase("{} is dead, and cannot be in a scene (T7).", character),
                field=character.side,
            )
    for side, note in entry.args.get("notes", ()):
        table.tell("", note, about=(side,), kind="notice")
    table.events.insert(0, Effect("", Phrase("{}.", title(scene))))
    return scene


def _move(world: World, scene: Scene, move: Move, table: Table) -> Scene:
    match move:
        case Set():
            return _set(world, scene, move.parsed, table)
        case Note():
            table.tell("T3", move.text, about=(NOTES,), kind="note")
            return scene
        case Reveal():
            return access.reveal(world, scene, move, table)
    system = system_of(scene)
    _refuse_if_closed(system.turn(scene), type(move))
    after: Scene = system.play(scene, move, table)
    return after


def _refuse_if_closed(turn: Turn, move: type[Move]) -> None:
    if move not in turn.moves:
        open_ = listed([each.verb() for each in turn.moves], "or", most=20)
        others = f"Open now: {open_}." if open_ else "No move is open."
        why = turn.closed.get(move) or f"{turn.prompt}. {others}"
        raise IllegalMove(
            Phrase("The move {} is not open now. {}", move.verb(), why),
            about=(turn.side or GM_ONLY,),
            otherwise=f"That move is not open to you now. {turn.prompt}.",
        )


def _set(world: World, scene: Scene, changes: Changes, table: Table) -> Scene:
    values = characters.changed(world, system_of(scene), scene.model_dump(), changes)
    for change in changes:
        path, _ = spec_at(type(scene), change.path)
        topic = path.head if path.head in sides(type(scene)) else GM_ONLY
        table.tell(
            "T1", _told(change, FieldName(str(path), label_at(type(scene), path))), about=(topic,)
        )
    after = drafts.remake(scene, values, table)
    if after.calendar != scene.calendar:
        records.put_calendar(world, after.calendar, place_given=True)
    return after


def _told(change: Change, field: FieldName) -> Phrase:
    value = change.value
    if isinstance(value, list | tuple):
        value = listed(
            [str(item.get("name", "…") if isinstance(item, dict) else item) for item in value]
        )
    verb = {How.SET: "is now", How.ADD: "gains", How.REMOVE: "loses"}[change.how]
    return Phrase("{} {} {}.", field, verb, clean(quoted("none" if value in (None, "") else value)))
