"""What a player gets does not change when a secret does, at any point of a game (T9).

Twin games differ in one secret, and are compared for as long as their public facts agree. Those
facts are read from the scene and the dice, and never from what the players are shown.
"""

from dataclasses import replace
from functools import cache
from itertools import islice
from random import Random

import pytest
from contract.playbook import playbook
from contract.playing import (
    GMS_MOVES,
    Playing,
    every_scene,
    every_system,
    lines_for,
    move_of,
    recording,
    recordings,
    scene_draft,
    spaced,
    step_with,
)

from vade import systems
from vade.app.files import transcripts
from vade.app.screens import logs, seat_view
from vade.core.dice.rolls import Dice
from vade.core.errors import VadeError
from vade.core.moves import Set
from vade.core.schema.changes import Change
from vade.core.schema.fields import leaves
from vade.core.views.visibility import SPECTATOR, Seat
from vade.inputs.drafts import Running

# What a player gets


def player(scene):
    return Seat(frozenset(scene.table.players))


def screens(position):
    seats = SPECTATOR, player(position.scene)
    return [replace(seat_view.screen(position, seat), head=0, mark=0) for seat in seats]  # random


def at(position, scene):
    """The position with another scene, which is also the one that its screens are drawn from."""
    return replace(position, scene=scene, shown=scene)


def log_of(game, most=None):
    entries = game.campaign.log(game.number, most)
    return list(logs.log(entries, game.position.sight(player(game.scene))))


def transcript_of(game):
    """Every format is written from these sections."""
    sections = transcripts.sections(game.campaign, None, player(game.scene))
    return [section._replace(moves=list(section.moves)) for section in sections]


def refusals(game, lines):
    """What the player is told, for each of these lines that is refused."""
    told, seat = {}, player(game.scene)
    for line in lines:
        try:
            game.play(line, seat=seat).play("undo")
        except VadeError as error:
            told[line] = type(error), str(error)
    return told


# What is public, and what is secret

WORKED_OUT = {"impressions"}  # on a player's sheet, but they must follow from the public facts


def public_facts(scene):
    """Names, the clock, whose turn it is, the state of play and the players' own sheets."""
    turn = systems.find(scene.system).turn(scene)
    known = {"name", "alias", *playbook(scene.system).public_fields}
    cast = [
        who.model_dump(exclude=WORKED_OUT)
        if who.side in scene.table.players
        else who.model_dump(include=known)
        for who in scene.cast()
    ]
    state = getattr(scene, "state", None), playbook(scene.system).evident(scene)
    return cast, scene.calendar.now, turn.side, turn.outcome, state


def secret_fields(system):
    known = {"name", "alias", *playbook(system.name).public_fields}
    for side in system.gm_sides:
        for key, spec in leaves(system.sides[side].role):
            if key not in known and not spec.hidden:
                yield side, key, spec


def other_values(spec, value):
    """A near value, which seldom changes how a move falls, and far ones, which cross any limit."""
    match spec.kind:
        case "int" | "float":
            near = value if isinstance(value, int | float) else 2
            return [near + 1, near - 1, spec.high]
        case "bool":
            return [not value]
        case "choice":
            return spec.choices
        case "text":
            return ["envy"]
        case "texts":
            return [[*(value or ()), "envy"]]
        case "choices":
            return [[choice] for choice in spec.choices]
        case "ratings":
            return [{"envy": 2}]
        case "moment":
            return ["2026-12-25T12:00"]
    return []


def candidate_changes(scene, line=""):
    """To the secrets of those whom the line names, or of everyone if it names nobody."""
    system = systems.find(scene.system)
    for side, key, spec in secret_fields(system):
        cast = list(enumerate(scene.characters(side), 1))
        for number, who in [each for each in cast if each[1].called in line] or cast:
            path = f"{side}.{number}.{key}" if system.sides[side].is_list else f"{side}.{key}"
            for value in other_values(spec, getattr(who, key)):
                yield Change.set(path, value)
    for path, values in playbook(scene.system).secret_values.items():
        for value in values:
            yield Change.set(path, value)


def secretly(scene, changes):
    """The scene with these changes, if they are legal and alter only its secrets."""
    try:
        changed = Running(scene).scene(changes)
    except VadeError:
        return None
    return changed if changed != scene and public_facts(changed) == public_facts(scene) else None


def shuffled(items, seed):
    items = list(items)
    Random(seed).shuffle(items)
    return items


def secret_changes(scene, seed):
    return (each for each in shuffled(candidate_changes(scene), seed) if secretly(scene, [each]))


def nearest_changes(scene, line=""):
    """The first legal change to each secret field, each with the scene after it."""
    done = set()
    for change in candidate_changes(scene, line):
        key = change.path.steps[-1]
        if key not in done and (changed := secretly(scene, [change])):
            done.add(key)
            yield change, changed


def changes_to_everything(scene, seed):
    """A change to every secret of every character, such that all are legal together."""
    changes = {}
    for change in shuffled(candidate_changes(scene), seed):
        if change.path not in changes and (changed := secretly(scene, [change])):
            changes[change.path], scene = change, changed
    return list(changes.values())


@cache
def opening_secrets(name):
    """For each secret field, a change to it and a scene that can start with that change."""
    found = {}
    for scene in playbook(name).scenes:
        for change, _ in nearest_changes(scene_draft(name, scene).scene()):
            found.setdefault(change.path.steps[-1], []).append((scene, change))
    return {key: Random(key).choice(ways) for key, ways in found.items()}


# Twins


class DiceBySide(Dice):
    """Each side has dice of its own, so that one more hidden roll moves none of the players'."""

    def __init__(self, sources):
        super().__init__()
        self.sources = sources

    def roll(self, die, by, why):
        return self.sources[by.side].roll(die, by, why)


def play_twin(game, line, seed, hidden_seed):
    """Play the line, and return all that the rules make public by it. None if it is refused."""
    scene, system = game.scene, game.position.system
    move, learned, dice = move_of(scene, line), None, []
    seeds = {side: f"{side} {seed}" for side in system.sides}
    seeds |= {side: f"{side} {seed} {hidden_seed}" for side in system.gm_sides}
    try:
        if type(move) in system.turn(scene).moves and move.takes_dice:
            sources = {side: Dice(random=Random(seed)) for side, seed in seeds.items()}
            step = step_with(DiceBySide(sources), scene, move)
            dice = [str(roll.rolled.total) for roll in step.rolls]
            learned = playbook(scene.system).learned(step)
        game.play(" ".join([line, *dice]))
    except VadeError:
        return None
    own_dice = [roll for roll in game.last.rolls if roll.side in scene.table.players]
    return public_facts(game.scene), own_dice, learned


def replayed(position, line, rolls):
    """The public facts after a move with these dice, and what a player gets. None if refused."""
    scene = position.scene
    sources = {
        side: Dice([str(roll.total) for roll in rolls if roll.side == side], random=Random(0))
        for side in position.system.sides
    }
    try:
        step = step_with(DiceBySide(sources), scene, move_of(scene, line))
    except VadeError:
        return None, None
    own_dice = [roll.rolled.total for roll in step.rolls if roll.by.side in scene.table.players]
    facts = public_facts(step.after), own_dice, playbook(scene.system).learned(step)
    lines = position.sight(player(scene)).admit(event.line() for event in step.events)
    return facts, (lines, screens(at(position, step.after)))


def kinds_of_step(name):
    """One move of the games for each verb, outcome and set of rules that its log cites."""
    found = {}
    for games, lines in recordings(name):
        for game, after, line in zip(games, games[1:], lines, strict=False):
            entry = after.last
            if not isinstance(move_of(game.scene, line), GMS_MOVES):
                rules = frozenset(told.rule for told in entry.lines)
                found[entry.verb, after.turn.outcome, rules] = game.position, line, entry.rolls
    return found.values()


def compare_twins(one, other, lines, difference, other_hidden_dice=False):
    """Play both for as long as their public facts agree. Returns how many moves that was."""
    assert screens(one.position) == screens(other.position), difference
    for number, line in enumerate(lines):
        seed = one.last.id
        facts = play_twin(one, line, seed, hidden_seed=0)
        if facts != play_twin(other, line, seed, hidden_seed=int(other_hidden_dice)):
            return number
        where = difference, lines[: number + 1]
        assert screens(one.position) == screens(other.position), where
        assert log_of(one, most=2) == log_of(other, most=2), where
    assert transcript_of(one) == transcript_of(other), difference
    return len(lines)


def with_change(game, change):
    changed = game.copy()
    changed.campaign.play(changed.number, Set.of([change]))
    return Playing(changed.campaign, changed.number)


def numbered_games(name, scene, most):
    return spaced(list(enumerate(recording(name, scene, 0).games)), most)


@every_system
def test_every_secret_field_can_be_varied(name):
    keys = {key for _, key, _ in secret_fields(systems.find(name))}
    assert keys
    assert keys - opening_secrets(name).keys() == set(playbook(name).fixed)


@every_system
def test_games_that_start_with_different_secrets_look_the_same(name):
    compared = 0
    for scene, change in opening_secrets(name).values():
        games, lines = recording(name, scene, 0)
        one, other = games[0].copy(), Playing.start(scene_draft(name, scene).changed([change]))
        if public_facts(one.scene) == public_facts(other.scene):  # EGO decides who is first
            compared += compare_twins(one, other, lines[:6], change)
    assert compared


@every_scene
def test_no_screen_of_a_game_changes_when_all_its_secrets_do(name, scene):
    changes = []
    for number, game in enumerate(recording(name, scene, 0).games):
        position = game.position
        if not secretly(game.scene, changes):  # play has made one of them illegal
            changes = changes_to_everything(game.scene, f"{scene} {number}")
        changed = secretly(game.scene, changes)
        assert screens(at(position, changed)) == screens(at(position, game.scene)), number


@pytest.mark.soak
@every_system
def test_no_kind_of_move_tells_any_secret(name):
    compared = 0
    for position, line, rolls in kinds_of_step(name):
        facts, seen = replayed(position, line, rolls)
        assert facts, line
        for change, changed in nearest_changes(position.scene, line):
            other_facts, other_seen = replayed(at(position, changed), line, rolls)
            if other_facts == facts:
                assert other_seen == seen, (change, line)
                compared += 1
    assert compared


@every_scene
def test_a_secret_that_changes_in_mid_game_does_not_show(name, scene):
    lines, compared = recording(name, scene, 0).lines, 0
    for number, game in numbered_games(name, scene, 6):
        change = next(secret_changes(game.scene, f"{scene} {number}"))
        # The note gives both journals the same number of entries.
        one, other = with_change(game, change), game.copy().play("note Nothing has changed.")
        compared += compare_twins(one, other, lines[number : number + 6], change)
    assert compared


@every_system
def test_hidden_dice_do_not_show(name):
    compared = 0
    for scene in playbook(name).scenes:
        games, lines = recording(name, scene, 0)
        with_hidden_rolls = [
            (game, line)
            for game, after, line in zip(games, games[1:], lines, strict=False)
            if any(roll.side not in game.scene.table.players for roll in after.last.rolls)
        ]
        for game, line in spaced(with_hidden_rolls, 6):
            one, other = game.copy(), game.copy()
            compared += compare_twins(one, other, [line], "dice", other_hidden_dice=True)
    assert compared


@every_scene
def test_players_see_their_own_dice_and_no_others(name, scene):
    game = recording(name, scene, 0).games[-1]
    rolls = [roll for entry in game.campaign.log(game.number) for roll in entry.rolls]
    shown = [line.total for move in log_of(game) for line in move.lines if line.kind == "roll"]
    assert shown == [roll.total for roll in rolls if roll.side in game.scene.table.players]


@every_scene
def test_a_players_refusals_do_not_depend_on_a_secret(name, scene):
    system, compared = systems.find(name), 0
    for number, game in numbered_games(name, scene, 3):
        moves = (*system.moves, *GMS_MOVES)
        lines = [line for move in moves for line, _ in lines_for(game.scene, move)]
        told = refusals(game.copy(), lines)
        for change in islice(secret_changes(game.scene, f"{scene} {number}"), 2):
            changed = with_change(game, change)
            # Whether a move is made is public. Why it is refused may not be.
            for line, refusal in refusals(changed, told).items():
                assert refusal == told[line], (change, line)
                compared += 1
    assert compared


@pytest.mark.parametrize(
    ("before", "line", "secret"),
    [
        ("feed Porter 90", "feed Porter", "victims.Porter.visible=no"),
        ("feed Porter 90", "feed Porter", "victims.Porter.max_solar_ka=12"),
        ("note They feel differently.", "feed Odile,Lodger", "victims.Lodger.visible=no"),
        ("spend 28", "contaminate Porter points=1", "victims.Porter.kind=nephilim"),
        ("spend 28", "share Odile points=1", "victims.Odile.kind=mortal"),
    ],
)
def test_a_move_that_is_refused_anyway_tells_no_secret_of_a_victim(before, line, secret):
    game = Playing.start(scene_draft("assuaging", "spells")).play(before)
    told = refusals(game, [line])
    assert told
    assert refusals(game.play(f"set {secret}"), [line]) == told
