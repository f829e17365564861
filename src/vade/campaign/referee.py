"""What each entry does to the world. Play runs this once, and an audit runs it again."""

from collections.abc import Callable

from vade import systems
from vade.campaign import (
    advance,
    characters,
    clock,
    editing,
    finished,
    prepared,
    records,
    seating,
    secrecy,
    talk,
)
from vade.campaign.journal import NO_SCENE, Entry
from vade.campaign.roster import Roster
from vade.campaign.stories import Lines
from vade.campaign.world import World
from vade.core.dice.rolls import Dice
from vade.core.errors import BadInput, IllegalMove
from vade.core.features import reminders_of
from vade.core.moves import SHARED_MOVES, Advance, Move, Note, Reveal, RollDice, Say, Set, Turn
from vade.core.phrases import FieldName, Phrase
from vade.core.scene import Scene, places, sides
from vade.core.schema.changes import Change, Changes, FieldPath, How
from vade.core.schema.coerce import build, tidy
from vade.core.schema.paths import label_at, spec_at
from vade.core.table import Table
from vade.core.text import clean, fold, listed, quoted
from vade.core.views.log import Effect
from vade.core.views.visibility import GM_ONLY, NOTES
from vade.inputs import drafts
from vade.inputs.command_line import find_move, make_move
from vade.inputs.drafts import system_of, title

START, SEAT = "start", "seat"
OUTSIDE_ANY_SCENE: dict[str, Callable[[World, Entry, Table], None]] = {
    editing.EDIT: editing.edit_character,
    editing.RENAME: editing.rename,
    editing.RETIRE: editing.retire,
    editing.PORTRAIT: editing.set_portrait,
    clock.DATE: clock.set_date,
    Set.verb(): clock.move_campaign,
    prepared.PREPARE: prepared.keep,
    prepared.UNPREPARE: prepared.delete,
}


def perform(world: World, entry: Entry, dice: Dice, log: Lines) -> dict[int, Lines]:
    """Change the world as the entry says, and give what other scenes are to be told of it.

    `log` gets what was told here, even if a die is wanted.
    """
    number, args = entry.scene, entry.args
    scene = records.load(world, number) if entry.kind != "start" and number != NO_SCENE else None
    game = scene.system if scene else args.get("system", "")
    table = Table(dice, Roster(world, game), entry.mover)
    after, stories = scene, dict[int, Lines]()
    try:
        if entry.kind == "start":
            after = _start(world, entry, table)
        elif entry.verb == Advance.verb() and (not scene or _stored_kind(scene, entry) is Advance):
            calendar = clock.calendar_for(world, None, {}, entry.at, table)
            move = build(Advance, args)
            after, stories = advance.advance(world, number, scene, calendar, move, table)
            if after:
                stories[number] += [each.line() for each in reminders_of(system_of(after), after)]
        elif scene and entry.kind == "aside" and entry.verb == SEAT:
            after = seating.hand_over(world, scene, args["part"], args["to_players"], table)
            _tell_if_odds_opened(world, scene, after, table)
        elif scene:
            after = _move(world, scene, _stored_move(scene, entry), dice, table)
        else:
            OUTSIDE_ANY_SCENE[entry.verb](world, entry, table)
    finally:
        log += [event.line() for event in table.events] + stories.pop(number, [])
    if after and (after is not scene or entry.kind != "aside"):
        records.save(world, number, after, scene)
        finished.keep(world, number, after, scene)
    return stories


def _tell_if_odds_opened(world: World, before: Scene, after: Scene, table: Table) -> None:
    was, now = (secrecy.known_topics(world, scene) for scene in (before, after))
    secrecy.tell_if_odds_opened(was, now, table)


def _stored_kind(scene: Scene, entry: Entry) -> type[Move]:
    """A game's own move wins over a shared one of its name, but did not in an old entry."""
    shared = {move.verb(): move for move in SHARED_MOVES if entry.is_old or entry.kind == "aside"}
    return shared.get(entry.verb) or find_move(system_of(scene), entry.verb)


def _stored_move(scene: Scene, entry: Entry) -> Move:
    move = _stored_kind(scene, entry)
    return build(Set, entry.args) if move is Set else make_move(move, entry.args)


def _start(world: World, entry: Entry, table: Table) -> Scene:
    system = systems.find(entry.args["system"])
    values = tidy(system.scene, entry.args["values"])
    calendar = clock.calendar_for(world, system, values.get("calendar", {}), entry.at, table)
    values = characters.with_records(world, system, values, calendar, table)
    scene = drafts.make(system, seating.with_usual_players(world, system, values), calendar, table)
    if title_kept := entry.args.get("prepared"):
        prepared.remove(world, title_kept)
    for character in scene.cast():
        if character.is_dead and not system.sides[character.side].is_list:
            raise BadInput(
                Phrase("{} is dead, and cannot be in a scene (T7).", character),
                field=character.side,
            )
    for _, note in entry.args.get("notes", ()):  # they name files, and may hold true names
        table.tell("", note, about=(GM_ONLY,), kind="notice")
    table.events.insert(0, Effect("", Phrase("{}.", title(scene))))
    return scene


def _move(world: World, scene: Scene, move: Move, dice: Dice, table: Table) -> Scene:
    match move:
        case Set():
            return _set(world, scene, move.parsed, table)
        case Note():
            table.tell("T3", move.text, about=(NOTES,), kind="note")
            return scene
        case Say():
            talk.say(scene, move, table)
            return scene
        case RollDice():
            talk.roll(scene, move, dice, table)
            return scene
        case Reveal():
            return secrecy.reveal(world, scene, move, table)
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
    values = seating.after_recasting(world, scene, values, changes, follows_on=False)
    for change in changes:
        _tell_change(scene, change, table)
    after = drafts.remake(scene, values, table)
    _tell_newcomers(scene, after, table)
    _tell_if_odds_opened(world, scene, after, table)
    if after.calendar != scene.calendar:
        records.put_calendar(world, after.calendar, place_given=True)
    return after


def _tell_change(scene: Scene, change: Change, table: Table) -> None:
    path, spec = spec_at(type(scene), change.path)
    is_theirs = path.head in sides(type(scene)) and spec.key not in ("name", "alias", "notes")
    is_whole = spec.kind in ("section", "sections")  # it may hold any of those
    topic = _part_at(scene, path) if is_theirs and not is_whole else GM_ONLY
    field = FieldName(str(path), label_at(type(scene), path))
    table.tell("T1", _told(change, field), about=(topic,))


def _part_at(scene: Scene, path: FieldPath) -> str:
    """The part whose field this is."""
    side, row = path.head, fold(".".join(path.steps[1:-1]))
    for number, who in enumerate(scene.characters(side), 1):
        if who.in_list and row in (fold(who.called), str(number)):
            return who.part
    return side


def _tell_newcomers(before: Scene, after: Scene, table: Table) -> None:
    was = places(before)
    for path, who in places(after).items():
        if path in sides(type(after)) and (old := was[path]).name and old.name != who.name:
            table.tell("T6", Phrase("{} takes the place of {}.", who, old))


def _told(change: Change, field: FieldName) -> Phrase:
    value = change.value
    if isinstance(value, list | tuple):
        value = listed(
            [str(item.get("name", "…") if isinstance(item, dict) else item) for item in value]
        )
    verb = {How.SET: "is now", How.ADD: "gains", How.REMOVE: "loses"}[change.how]
    return Phrase("{} {} {}.", field, verb, clean(quoted("none" if value in (None, "") else value)))
