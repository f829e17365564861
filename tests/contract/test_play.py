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
    to_land,
    wander,
)
from helpers import Game
from hypothesis import given, settings
from hypothesis import strategies as st

from vade import systems
from vade.app import seat_view
from vade.app.reports import rules_report
from vade.campaign import audit
from vade.core.errors import IllegalMove
from vade.core.moves import SHARED_MOVES
from vade.core.schema.fields import leaves
from vade.core.views.visibility import GM, SPECTATOR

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
        last = asked.campaign.play(asked.number, move, ask=system.sides)
        for die in dice:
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
def test_a_spectator_can_make_no_move(name):
    game = Game(name)
    assert seat_view.screen(game.position, SPECTATOR).open_moves == []
    for move in (*game.position.system.moves, *SHARED_MOVES):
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
        assert rules_report.look_up(system, topic)
