"""What a player gets does not change when a secret does, at any point of a game (T9).

Twin games differ in one secret, and are compared for as long as their public facts agree. Those
facts are read from the scene and the dice, and never from what the players are shown.
"""

from dataclasses import replace
from functools import cache
from itertools import islice
from random import Random

from contract.playbook import playbook
from contract.playing import (
    Playing,
    every_scene,
    every_system,
    lines_for,
    move_of,
    recording,
    scene_draft,
    spaced,
    step_with,
)

from vade import systems
from vade.app import seat_view
from vade.app.reports import transcripts
from vade.core.dice.rolls import Dice
from vade.core.errors import VadeError
from vade.core.moves import SHARED_MOVES, Set
from vade.core.schema.changes import Change
from vade.core.schema.fields import leaves
from vade.core.views.visibility import SPECTATOR, Seat
from vade.inputs.drafts import Running

# What a player gets


def player(scene):
    return Seat(frozenset(scene.table.players))


def screens(position):
    seats = SPECTATOR, player(position.scene)
    return [replace(seat_view.screen(position, seat), head=0) for seat in seats]  # it is random


def log_of(game, most=None):
    entries = game.campaign.log(game.number, most)
    return seat_view.log(entries, game.position.sight(player(game.scene)))


def transcript_of(game):
    """Every format is written from these sections."""
    return transcripts.sections(game.campaign, None, player(game.scene))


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


def public_facts(scene):
    """Names, the clock, whose turn it is, the state of play and the players' own sheets."""
    turn = systems.find(scene.system).turn(scene)
    known = {"name", *playbook(scene.system).public_fields}
    cast = [
        who if who.side in scene.table.players else who.model_dump(include=known)
        for who in scene.cast()
    ]
    return cast, scene.calendar.now, turn.side, turn.outcome, getattr(scene, "state", None)


def secret_fields(system):
    known = {"name", *playbook(system.name).public_fields}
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


def candidate_changes(scene):
    system = systems.find(scene.system)
    for side, key, spec in secret_fields(system):
        for number, who in enumerate(scene.characters(side), 1):
            path = f"{side}.{number}.{key}" if system.sides[side].is_list else f"{side}.{key}"
            for value in other_values(spec, getattr(who, key)):
                yield Change.set(path, value)
    for path, values in playbook(scene.system).secret_values.items():
        for value in values:
            yield Change.set(path, value)


def secret_changes(scene, seed):
    """Each legal change that leaves the public facts alone, with its scene, in a seeded order."""
    changes, facts = list(candidate_changes(scene)), public_facts(scene)
    Random(seed).shuffle(changes)
    for change in changes:
        try:
            changed = Running(scene).scene([change])
        except VadeError:
            continue  # no scene can have this value, as the first test keeps in check
        if changed != scene and public_facts(changed) == facts:
            yield change, changed


@cache
def opening_secrets(name):
    """For each secret field, a change to it and a scene that can start with that change."""
    found = {}
    for scene in playbook(name).scenes:
        for change, _ in secret_changes(scene_draft(name, scene).scene(), scene):
            found.setdefault(change.path.steps[-1], []).append((scene, change))
    return {key: Random(key).choice(ways) for key, ways in found.items()}


# Twins


class DiceBySide(Dice):
    """Each side has dice of its own, so that one more hidden roll moves none of the players'."""

    def __init__(self, seeds):
        super().__init__()
        self.sources = {side: Dice(random=Random(seed)) for side, seed in seeds.items()}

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
            step = step_with(DiceBySide(seeds), scene, move)
            dice = [str(roll.rolled.total) for roll in step.rolls]
            learned = playbook(scene.system).learned(step)
        game.play(" ".join([line, *dice]))
    except VadeError:
        return None
    own_dice = [roll for roll in game.last.rolls if roll.side in scene.table.players]
    return public_facts(game.scene), own_dice, learned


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
    return spaced(list(enumerate(recording(name, scene).games)), most)


@every_system
def test_every_secret_field_can_be_varied(name):
    keys = {key for _, key, _ in secret_fields(systems.find(name))}
    assert keys
    assert keys - opening_secrets(name).keys() == set(playbook(name).fixed)


@every_system
def test_games_that_start_with_different_secrets_look_the_same(name):
    compared = 0
    for scene, change in opening_secrets(name).values():
        games, lines = recording(name, scene)
        one, other = games[0].copy(), Playing.start(scene_draft(name, scene).changed([change]))
        if public_facts(one.scene) == public_facts(other.scene):  # EGO decides who is first
            compared += compare_twins(one, other, lines[:12], change)
    assert compared


@every_scene
def test_no_screen_of_a_game_depends_on_a_secret(name, scene):
    compared = 0
    for number, game in enumerate(recording(name, scene).games):
        position = game.position
        seen = screens(position)
        for change, changed in islice(secret_changes(position.scene, f"{scene} {number}"), 15):
            assert screens(replace(position, scene=changed)) == seen, (change, number)
            compared += 1
    assert compared


@every_scene
def test_a_secret_that_changes_in_mid_game_does_not_show(name, scene):
    lines, compared = recording(name, scene).lines, 0
    for number, game in numbered_games(name, scene, 6):
        change, _ = next(secret_changes(game.scene, f"{scene} {number}"))
        # The note gives both journals the same number of entries.
        one, other = with_change(game, change), game.copy().play("note Nothing has changed.")
        compared += compare_twins(one, other, lines[number : number + 6], change)
    assert compared


@every_system
def test_hidden_dice_do_not_show(name):
    compared = 0
    for scene in playbook(name).scenes:
        games, lines = recording(name, scene)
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
    game = recording(name, scene).games[-1]
    rolls = [roll for entry in game.campaign.log(game.number) for roll in entry.rolls]
    shown = [line.total for move in log_of(game) for line in move.lines if line.kind == "roll"]
    assert shown == [roll.total for roll in rolls if roll.side in game.scene.table.players]


@every_scene
def test_a_players_refusals_do_not_depend_on_a_secret(name, scene):
    system, compared = systems.find(name), 0
    for number, game in numbered_games(name, scene, 3):
        moves = (*system.moves, *SHARED_MOVES)
        lines = [line for move in moves for line, _ in lines_for(game.scene, move)]
        lines = [line for line in lines if not line.startswith("feed")]
        told = refusals(game.copy(), lines)
        for change, _ in islice(secret_changes(game.scene, f"{scene} {number}"), 2):
            changed = with_change(game, change)
            # Whether a move is made is public. Why it is refused may not be.
            for line, refusal in refusals(changed, told).items():
                assert refusal == told[line], (change, line)
                compared += 1
    assert compared
