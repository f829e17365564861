"""What each entry does to the world. Play runs this once, and an audit runs it again."""

from collections.abc import Callable

from vade import systems
from vade.campaign import rulesets
from vade.campaign.people import casting, editing, news, seating
from vade.campaign.people.sheets import Sheets
from vade.campaign.play import set_move, table_moves
from vade.campaign.scenes import finished, prepared, saving, scenes
from vade.campaign.scenes.what_if import starting_values
from vade.campaign.secrets import revealing
from vade.campaign.secrets.secrecy import Secrets
from vade.campaign.storage.journal import NO_SCENE, Entry
from vade.campaign.storage.keys import FOLLOWED, MARKS, scene_key
from vade.campaign.storage.world import World
from vade.campaign.time import advance, clock
from vade.core.dice.rolls import Dice
from vade.core.errors import BadInput
from vade.core.features import NeverEnds
from vade.core.moves import TABLE_MOVES, Advance, Move, Set
from vade.core.phrases import Phrase
from vade.core.rulesets import given_in
from vade.core.scene import Scene
from vade.core.schema.coerce import build, tidy
from vade.core.table import Table
from vade.core.views.log import Effect, Lines
from vade.core.views.visibility import GM_ONLY
from vade.inputs import drafts
from vade.inputs.drafts import system_of, title
from vade.inputs.typed_lines import find_move, make_move

START, SEAT, SWITCH = "start", "seat", "switch"
OUTSIDE_ANY_SCENE: dict[str, Callable[[World, Entry, Table], None]] = {
    editing.EDIT: editing.edit_character,
    editing.RENAME: editing.rename,
    editing.RETIRE: editing.retire,
    editing.PORTRAIT: editing.set_portrait,
    editing.JOIN: editing.join,
    SEAT: editing.hand_over,
    clock.DATE: clock.set_date,
    Set.verb(): clock.move_campaign,
    prepared.PREPARE: prepared.keep,
    prepared.UNPREPARE: prepared.delete,
    rulesets.KEEP: rulesets.keep,
}


def perform(world: World, entry: Entry, dice: Dice, log: Lines) -> dict[int, Lines]:
    """Change the world as the entry says, and give what other scenes are to be told of it.

    `log` gets what was told here, even if a die is wanted.
    """
    number, own = entry.scene, World(world)  # which then holds this entry's changes alone
    scene = scenes.load(own, number) if entry.kind != "start" and number != NO_SCENE else None
    game = scene.system if scene else entry.args.get("system", "")
    table = Table(dice, Sheets(own, game), entry.mover)
    move, told = None, dict[int, Lines]()
    try:
        if entry.kind == "start":
            _start(own, entry, table)
        elif scene and entry.kind == "aside" and entry.verb in (SEAT, SWITCH):
            _control(own, scene, entry, table)
        elif scene and entry.verb == rulesets.KEEP:
            _catch_up(table_moves.Context(own, number, scene, dice, table))
        elif scene:
            move = _stored_move(scene, entry)
            told = _move(table_moves.Context(own, number, scene, dice, table), move)
        elif entry.verb == Advance.verb():
            calendar = clock.calendar_for(own, None, {}, entry.at, table)
            move = build(Advance, entry.args)
            _, told = advance.advance(own, number, None, calendar, move, table)
        else:
            OUTSIDE_ANY_SCENE[entry.verb](own, entry, table)
    finally:
        log += [event.line() for event in table.events] + told.pop(number, [])
    if not isinstance(move, Advance) and entry.verb != clock.DATE:  # time tells its own story
        editing.refuse_names_that_clash(own)
        told = _tell_of_records(own, entry, move, log)
    if isinstance(move, Set) and not log:
        news = "That is set." if own.diff() else "That was so already."
        log.append(Effect(Set.rule, news, (GM_ONLY,), kind="notice").line())
    world.take(own)
    return told


def _stored_move(scene: Scene, entry: Entry) -> Move:
    move = find_move(system_of(scene), entry.verb)
    return build(Set, entry.args) if move is Set else make_move(move, entry.args)


def _start(world: World, entry: Entry, table: Table) -> None:
    system = systems.find(entry.args["system"])
    given, follows = tidy(system.scene, entry.args["values"]), entry.args.get("follows", 0)
    draft = drafts.Draft(system, given, follows=follows)
    values, calendar = starting_values(world, draft, entry.at, table)
    players = seating.players(world, system, seating.cast_of(system, values))
    values["table"] = {"players": players} | values.get("table", {})
    scene = drafts.make(system, values, calendar, table)
    if title_kept := entry.args.get("prepared"):
        prepared.remove(world, title_kept)
    if follows and isinstance(system, NeverEnds):
        world.put(scene_key(follows, FOLLOWED), {"by": entry.scene})
    for character in scene.cast():
        if character.is_dead and not character.in_list:
            message = Phrase("{} is dead, and cannot be in a scene (T7).", character)
            raise BadInput(message, field=character.side)
    for _, note in entry.args.get("notes", ()):  # they name files, and may hold true names
        table.tell("", note, about=(GM_ONLY,), kind="notice")
    table.events.insert(0, Effect("", Phrase("{}.", title(scene))))
    saving.save(world, entry.scene, scene, None, by_play=False)
    rulesets.note_own(world, entry.scene, scene, given_in(system.scene, given))
    finished.keep(world, entry.scene, scene)
    world.put(scene_key(entry.scene, MARKS), scenes.mark_for(str(entry.stamp)))


def _control(world: World, scene: Scene, entry: Entry, table: Table) -> None:
    """A control changes only who is seated, or how dice are rolled (T4)."""
    number, args = entry.scene, entry.args
    if entry.verb == SEAT:
        after = set_move.hand_over(world, number, scene, args["part"], args["to_players"], table)
    else:
        after = set_move.switch(scene, build(Set, args).parsed, table)
    saving.save_seating(world, number, after, scene)


def _catch_up(at: table_moves.Context) -> None:
    """Give a running scene the campaign's house numbers, which do not become its own (T17)."""
    world, number = at.world, at.number
    own = rulesets.own(world, number, at.scene)
    _move(at, Set.of(rulesets.catching_up(world, number, at.scene)))
    rulesets.note_own(world, number, scenes.load(world, number), own)


def _move(at: table_moves.Context, move: Move) -> dict[int, Lines]:
    world, number, before = at.world, at.number, at.scene
    after = table_moves.make(move, at)
    if after is before:
        return at.told
    given = set_move.paths_given(before, move.parsed) if isinstance(move, Set) else set()
    was_known = Secrets.of(world, number, before).topics() if given else None
    if not given:
        after = casting.with_joiners_known(world, before, after)
    after = _with_seats_following(world, number, before, after, given)
    saving.save(world, number, after, before, by_play=type(move) not in TABLE_MOVES)
    rulesets.note_changes(world, number, before, after)
    finished.keep(world, number, after, before)
    if was_known is not None:
        known = Secrets.of(world, number, after).topics()
        revealing.tell_if_odds_opened(was_known, known, at.table)
    return at.told


def _with_seats_following(
    world: World, number: int, before: Scene, after: Scene, given: set[str]
) -> Scene:
    """Whoever comes, goes or changes places takes their seat and their secrecy along (T6, T9)."""
    cast = [(who.side, who.name) for who in after.cast()]
    if cast == [(who.side, who.name) for who in before.cast()]:
        return after
    if given.isdisjoint({"table", "table.players"}):
        players = seating.players(world, system_of(after), cast, before)
        after = after.but(table=after.table.but(players=tuple(players)))
    reveal = revealing.follow_people(world, number, before, after)
    if given.isdisjoint({"table", "table.reveal"}):
        after = after.but(table=after.table.but(reveal=reveal))
    return after


def _tell_of_records(world: World, entry: Entry, move: Move | None, log: Lines) -> dict[int, Lines]:
    """Tell here what the rules have not, and give what other scenes are to be told (T6)."""
    if not (changes := news.of(world)):
        return {}
    number = entry.scene
    elsewhere = news.elsewhere(world, number, changes)
    if isinstance(move, Set):
        log[:0] = news.as_lines(changes, Set.rule)
    elif number == NO_SCENE:
        log += news.as_lines(changes, "T6", secretly=True)
    else:
        cast = scenes.among_cast(world, number, {id for each in changes for id in each.whose})
        untold = [x for x in changes if not (move and x.told and x.is_of(cast))]
        here = [x for x in untold if not (move and x.orders)]
        log += news.as_notices(news.as_lines(here, "T6", secretly=not move))
        if entry.mover and untold:
            return news.at_the_gms_table(world, number, untold) | elsewhere
    return elsewhere
