"""What must hold for every system that is found, the toy one too."""

import pytest
from contract.playbook import playbook
from contract.playing import (
    Playing,
    every_system,
    landed,
    lines_for,
    move_of,
    recordings,
    scene_draft,
    spaced,
    to_land,
    wander,
)
from helpers import Game
from hypothesis import given, settings
from hypothesis import strategies as st

from vade import systems
from vade.app.reports import rules_report
from vade.app.screens import seat_view
from vade.campaign import audit
from vade.core.errors import IllegalMove
from vade.core.features import has_routine
from vade.core.moves import TABLE_MOVES, Advance, Mend
from vade.core.rulesets import Ruleset
from vade.core.schema.fields import leaves
from vade.core.views.visibility import GM, SPECTATOR, Seat

seeds = st.integers(0, 10**6)
few = settings(max_examples=5)


def start(name, seed, dice=0):
    """One of the playbook's scenes, by the seed."""
    scenes = list(playbook(name).scenes)
    return Playing.start(scene_draft(name, scenes[seed % len(scenes)]), seed + dice)


def latest(game):
    return game.campaign.position(game.number).scene


def test_the_toy_system_is_found_as_an_outside_one():
    assert systems.names() == ["assuaging", "exorcism", "possession", "purification", "seance"]


@every_system
def test_every_kind_of_move_lands_and_every_outcome_is_reached(name):
    assert playbook(name).lines.keys() <= to_land(name)
    missing = to_land(name) - landed(recordings(name))
    assert not missing, f"Give playbook.py a scene or a line that leads to {sorted(missing)}"


@every_system
@few
@given(seed=seeds)
def test_every_position_survives_json_and_can_be_shown(name, seed):
    game = start(name, seed)
    for _ in wander(game, seed, 12):
        scene = game.scene
        assert type(scene).model_validate_json(scene.model_dump_json()) == scene
        assert seat_view.screen(game.position, GM).prompt


@every_system
@few
@given(seed=seeds)
def test_random_typed_asked_and_replayed_dice_agree(name, seed):
    rolled, typed, asked = (start(name, seed, dice) for dice in range(3))
    system = rolled.position.system
    for line in wander(rolled, seed, 15):
        move, entry = move_of(rolled.scene, line), rolled.last
        dice = ["+".join(map(str, roll.faces)) for roll in entry.rolls]
        typed.campaign.play(typed.number, move, dice)
        has_orders = any(has_routine(system, who) for who in rolled.scene.cast())
        given = dice if has_orders and isinstance(move, Advance) else []  # a routine never asks
        last = asked.campaign.play(asked.number, move, given, ask=system.sides)
        for die in dice[len(given) :]:
            assert last.wanted
            last = asked.campaign.answer(asked.number, [die])
        assert rolled.scene == latest(typed) == latest(asked)
    assert (
        rolled.log() == typed.log().replace(" (typed)", "") == asked.log().replace(" (typed)", "")
    )
    assert audit.audit(rolled.campaign)[1] == []


@every_system
@few
@given(seed=seeds)
def test_undo_and_redo_restore_every_position(name, seed):
    game = start(name, seed).play("advance by=40d")

    def everything():
        with game.campaign.reading() as world:
            return world.documents()

    past = [everything(), *(everything() for _ in wander(game, seed, 15))]
    for before in past[-2::-1]:
        game.play("undo")
        assert everything() == before
    for after in past[1:]:
        game.play("redo")
        assert everything() == after


@every_system
@few
@given(seed=seeds)
def test_talk_changes_nothing_and_undo_passes_over_it(name, seed):
    game = start(name, seed)
    players = Seat(frozenset(game.scene.table.players))
    for _ in wander(game, seed, 4):
        scene, head = game.scene, game.position.head
        game.play("say Who is there?", "roll 2d6+1 3+4", seat=players).play("roll d20 secret=yes")
        assert (game.scene, game.position.head) == (scene, head)
        assert game.play("undo", "say Wait.", "redo").scene == scene
    told = game.log(SPECTATOR)
    assert told.count("Who is there?") == told.count("(3+4) + 1 = 8") == told.count("Wait.") > 0
    assert "in secret" not in told
    assert audit.audit(game.campaign)[1] == []


def other_total(roll):
    lowest, highest = roll.die.number, roll.die.number * roll.die.sides
    return highest if roll.total - lowest < highest - roll.total else lowest


@every_system
def test_a_mended_move_is_as_if_its_dice_had_been_typed_rightly(name):
    steps = [
        (before, line, after.last.rolls[0])
        for games, lines in recordings(name)
        for before, after, line in zip(games, games[1:], lines, strict=False)
        if after.last.rolls
    ]
    assert steps
    for before, line, roll in spaced(steps, 10):
        mended = before.copy().play(f"{line} {roll.total}")
        first, rolls = mended.scene, mended.last.rolls
        mended.play(f"mend {roll.total} {other_total(roll)}")
        dice = " ".join(str(each.total) for each in mended.last.rolls)
        assert mended.last.rolls[0].total == other_total(roll)
        assert mended.scene == before.copy().play(f"{line} {dice}").scene
        mended.play(f"mend {other_total(roll)} {roll.total}")
        assert (mended.scene, mended.last.rolls) == (first, rolls)
        assert mended.play("undo", "undo", "undo").scene == before.scene
        assert audit.audit(mended.campaign)[1] == []


@every_system
def test_a_spectator_can_make_no_move(name):
    game = Game(name)
    assert seat_view.screen(game.position, SPECTATOR).open_moves == []
    for move in {*game.position.system.moves, *TABLE_MOVES} - {Mend}:
        for line, _ in lines_for(game.scene, move):
            with pytest.raises(IllegalMove):
                game.play(line, seat=SPECTATOR)


@every_system
def test_every_number_and_list_has_a_limit_and_everything_can_be_looked_up(name):
    system = systems.find(name)
    models = [system.scene, *system.moves, *(spec.model for _, spec in leaves(system.scene))]
    for model in models:
        for path, spec in leaves(model):
            if spec.kind in ("int", "float", "ratings"):
                assert None not in (spec.low, spec.high), path
    assert system.rules
    for topic in (*system.rules, *(move.verb() for move in system.moves), *system.sides):
        assert rules_report.look_up(system, Ruleset.checked(system.scene), topic)
