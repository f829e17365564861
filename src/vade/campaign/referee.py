"""What each entry does to the world. Play runs this once, and an audit runs it again."""

from vade import systems
from vade.campaign import advance, characters, records
from vade.campaign.journal import NO_SCENE, Entry
from vade.campaign.records import REVEALED, Roster
from vade.campaign.world import World
from vade.core.dice.rolls import Dice
from vade.core.errors import BadInput, IllegalMove
from vade.core.features import HasConditions
from vade.core.moves import SHARED_MOVES, Advance, Move, Note, Reveal, Set, Turn
from vade.core.phrases import FieldName, Phrase, listing
from vade.core.scene import Scene, sides
from vade.core.schema.changes import Change, Changes, How, from_json
from vade.core.schema.coerce import build, tidy
from vade.core.schema.fields import specs
from vade.core.schema.paths import changed, spec_at
from vade.core.table import Table
from vade.core.text import clean, fold, listed, nearest, quoted
from vade.core.time.calendar import Calendar
from vade.core.views.log import Line
from vade.core.views.visibility import GM_ONLY, NOTES, ODDS, Seat, Shown, Sight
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
            _edit(world, entry, table)
        elif entry.verb == Advance.verb():
            calendar = characters.clock_for(world, None, {}, entry.at, table)
            after, story = advance.advance(world, scene, calendar, build(Advance, args), table)
        elif scene:
            after = _move(world, scene, _stored_move(scene, entry), table)
        else:
            _move_the_campaign(world, entry, table)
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
    calendar = characters.clock_for(world, system, values.get("calendar", {}), entry.at, table)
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
    table.tell("", Phrase("{}.", title(scene)))
    table.events.insert(0, table.events.pop())
    return scene


def _move(world: World, scene: Scene, move: Move, table: Table) -> Scene:
    match move:
        case Set():
            return _set(world, scene, move.parsed, table)
        case Note():
            table.tell("T3", move.text, about=(NOTES,), kind="note")
            return scene
        case Reveal():
            return _reveal(world, scene, move, table)
    system = system_of(scene)
    _refuse_if_closed(system.turn(scene), type(move))
    after: Scene = system.play(scene, move, table)
    return after


def _refuse_if_closed(turn: Turn, move: type[Move]) -> None:
    if move not in turn.moves:
        open_ = listed([each.verb() for each in turn.moves], "or", most=20)
        why = turn.closed.get(move) or f"{turn.prompt}. " + (
            f"Open now: {open_}." if open_ else "No move is open."
        )
        raise IllegalMove(
            f"{move.verb()} is not open now. {why}",
            about=(turn.side or GM_ONLY,),
            otherwise=f"That move is not open to you now. {turn.prompt}.",
        )


def mover(scene: Scene, move: Move, seat: Seat) -> str | None:
    """The side for which this seat makes the move, or None for the GM. Raises IllegalMove."""
    if seat.gm:
        return None
    if isinstance(move, SHARED_MOVES):
        raise IllegalMove(f"Only the GM can {move.verb()}.")
    turn = system_of(scene).turn(scene)
    # Whether another side's move is open may be a secret, so every refusal reads the same.
    theirs = [side for side in turn.moves.get(type(move), ()) if side in seated(scene, seat)]
    if not theirs:
        raise IllegalMove(f"That move is not open to you now. {turn.prompt}.")
    for key, spec in specs(type(move)).items():
        if spec.gm and getattr(move, key) != spec.default:
            raise IllegalMove("Only the GM can give this.", field=key)
    return theirs[0]


def seated(scene: Scene, seat: Seat) -> frozenset[str]:
    """A seat counts only for a side that players run."""
    return seat.sides.intersection(scene.table.players)


def sight(world: World, scene: Scene | None, seat: Seat) -> Sight:
    """T9. Every player knows the same."""
    if seat.gm:
        return Sight(None)
    if scene is None:
        return Sight(frozenset())
    known = {*scene.table.players, *scene.table.reveal, *_revealed(world, scene)}
    return Sight(frozenset(known | ({ODDS} if known >= sides(type(scene)).keys() else set())))


def _revealed(world: World, scene: Scene) -> list[str]:
    """What the GM has opened for good, in this scene's game."""
    return list((world.document(REVEALED) or {}).get(scene.system, ()))


def _reveal(world: World, scene: Scene, move: Reveal, table: Table) -> Scene:
    what = set(drafts.topics(move.what, [*sides(type(scene)), ODDS, NOTES], "what"))
    if not what:
        raise BadInput("Say what: a side, odds, notes or all.", field="what")
    here, always = set(scene.table.reveal), set(_revealed(world, scene))
    if move.hide:
        here, always = here - what, always - what
    else:
        (always if move.for_good else here).update(what)
    if always != set(_revealed(world, scene)):
        world.put(REVEALED, (world.document(REVEALED) or {}) | {scene.system: sorted(always)})
    verb = "hides again" if move.hide else "opens for good" if move.for_good else "opens"
    table.tell("T9", f"The GM {verb}: {listed(sorted(what))}.")
    return scene.but(table=scene.table.but(reveal=tuple(sorted(here))))


def _set(world: World, scene: Scene, changes: Changes, table: Table) -> Scene:
    values = characters.changed(world, system_of(scene), scene.model_dump(), changes)
    for change in changes:
        path, spec = spec_at(type(scene), change.path)
        topic = path.head if path.head in sides(type(scene)) else GM_ONLY
        table.tell("T1", _told(change, FieldName(str(path), spec.label)), about=(topic,))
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


def _move_the_campaign(world: World, entry: Entry, table: Table) -> None:
    """Outside any scene, the only field to set is the place."""
    before = characters.clock_for(world, None, {}, entry.at, table)
    changes = [change.inside("calendar") for change in from_json(entry.args["changes"])]
    after = drafts.checked_calendar(changed(Calendar, before.model_dump(), changes))
    if after.now != before.now:
        raise BadInput("Only advance moves the clock (T8).", field="now")
    records.put_calendar(world, before.moved_to(after), place_given=True)
    table.tell(
        "T8", f"The campaign is now at {after.latitude:g}, {after.longitude:g}, {after.timezone}."
    )


def _edit(world: World, entry: Entry, table: Table) -> None:
    """Add a character, or change one, outside any scene."""
    system, name, side = systems.find(entry.args["system"]), entry.args["name"], entry.args["side"]
    if side not in system.sides:
        raise BadInput(f"{quoted(side)} is no side. {nearest(side, system.sides)}", field="side")
    model, roster = system.sides[side].role, Roster(world, system.name)
    changes = from_json(entry.args["changes"])
    calendar = characters.clock_for(world, system, {}, entry.at, table)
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
