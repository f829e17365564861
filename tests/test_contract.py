"""What must hold for every system that is found, the toy one too."""

from dataclasses import replace
from random import Random

import pytest
from helpers import Game, draft
from hypothesis import given, settings
from hypothesis import strategies as st

from vade import systems
from vade.app.reports import rules_report, transcripts
from vade.app.seat_view import log, screen
from vade.campaign import audit
from vade.campaign.campaign import Campaign
from vade.core.errors import IllegalMove, VadeError
from vade.core.features import NeverEnds
from vade.core.schema.changes import from_json
from vade.core.schema.fields import leaves, specs
from vade.core.views.visibility import GM, SPECTATOR, Seat
from vade.inputs.command_line import make_move
from vade.solver.odds import odds

every_system = pytest.mark.parametrize("name", systems.names())
seeds = st.integers(0, 10**6)
few = settings(max_examples=8)


def arguments(move, scene, random):
    args = {}
    for key, spec in specs(move).items():
        if spec.names:
            args[key] = [random.choice(scene.characters(spec.names)).name]
        elif spec.required:
            texts = {"int": 2, "bool": True, "choice": (*spec.choices, "")[0]}
            args[key] = texts.get(spec.kind, "fear")
    return args


def wander(game, seed, moves=25):
    """Make open moves at random, mostly those of the sides, and yield each entry."""
    random = Random(seed)
    for _ in range(moves):
        turn, scene = game.turn, game.scene
        if not (
            offered := [move for move, by in turn.moves.items() for _ in range(1 + 9 * bool(by))]
        ):
            return
        move = random.choice(offered)
        try:
            yield game.campaign.play(game.number, make_move(move, arguments(move, scene, random)))
        except VadeError:
            # Only its arguments can make an offered move illegal.
            assert any(spec.names or spec.required for spec in specs(move).values())
            assert game.scene == scene


def test_the_toy_system_is_found_as_an_outside_one():
    assert systems.names() == ["assuaging", "exorcism", "possession", "purification", "seance"]


@every_system
@few
@given(seed=seeds)
def test_offered_moves_play_and_their_scenes_survive_json_and_have_whole_odds(name, seed):
    game = Game(name, seed=seed)
    for _ in wander(game, seed, 12):
        scene = game.scene
        assert type(scene).model_validate_json(scene.model_dump_json()) == scene
        assert screen(game.position, GM).prompt
        if not isinstance(game.position.system, NeverEnds):
            assert sum(odds(scene, keep=True).outcomes.values()) == pytest.approx(1, abs=1e-9)


@every_system
@few
@given(seed=seeds)
def test_random_typed_asked_and_replayed_dice_agree(name, seed):
    rolled, typed, asked = (Game(name, seed=seed + n) for n in range(3))
    system = rolled.position.system
    for entry in wander(rolled, seed, 15):
        move = make_move(
            next(move for move in system.moves if move.verb() == entry.verb), entry.args
        )
        dice = ["+".join(map(str, roll.faces)) for roll in entry.rolls]
        typed.campaign.play(typed.number, move, dice)
        last = asked.campaign.play(asked.number, move, ask=system.sides)
        for die in dice:
            assert last.wanted
            last = asked.campaign.answer(asked.number, [die])
        assert rolled.state == typed.state == asked.state
    assert (
        rolled.log() == typed.log().replace(" (typed)", "") == asked.log().replace(" (typed)", "")
    )
    assert audit.audit(rolled.campaign)[1] == []


@every_system
@few
@given(seed=seeds)
def test_undo_and_redo_restore_every_position(name, seed):
    game = Game(name, seed=seed).play("advance by=40d")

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


def secret_changes(made):
    """A change to each figure and switch of the sides that the GM runs."""
    scene = made.scene()
    for side in made.system.gm_sides:
        who, held = scene.characters(side)[0], made.system.sides[side]
        prefix = f"{side}.1." if held.is_list else f"{side}."
        for key, spec in leaves(held.role):
            value = getattr(who, key)
            # Deaths, cures and who was tried are public facts, and so is the order of play.
            if key in ("dead", "purified", "tried_today", "spd") or spec.hidden:
                continue
            if spec.kind in ("int", "float"):
                yield {prefix + key: value + 1 if isinstance(value, int | float) else 3}
            elif spec.kind == "bool":
                yield {prefix + key: not value}
            elif spec.kind == "choice":
                yield from ({prefix + key: choice} for choice in spec.choices if choice != value)


@every_system
def test_what_a_player_sees_does_not_depend_on_a_secret(name):
    def seen(changes):
        with Campaign() as campaign:
            position = campaign.position(
                campaign.start(draft(name).changed(from_json(changes))).scene
            )
            seats = [SPECTATOR, Seat(frozenset(position.scene.table.players))]
            texts = [
                transcripts.transcript(campaign, None, SPECTATOR, form)
                for form in transcripts.FORMATS
            ]
            return [replace(screen(position, seat), head=0) for seat in seats], texts

    plain, compared = seen({}), 0
    for changes in secret_changes(draft(name)):
        try:
            other = seen(changes)
        except VadeError:
            continue
        assert other == plain, changes
        compared += 1
    assert compared


@every_system
@few
@given(seed=seeds)
def test_players_never_see_the_dice_of_the_gms_sides(name, seed):
    game = Game(name, seed=seed)
    hidden = game.position.system.gm_sides
    for entry in wander(game, seed, 10):
        lines = [
            line for move in log([entry], game.position.sight(SPECTATOR)) for line in move.lines
        ]
        shown = [line.total for line in lines if line.kind == "roll"]
        assert shown == [roll.total for roll in entry.rolls if roll.side not in hidden]


@every_system
def test_a_spectator_can_make_no_move(name):
    game = Game(name)
    assert screen(game.position, SPECTATOR).choices == []
    for line in (
        game.turn.obvious.verb(),
        "note hello",
        "advance by=1d",
        "reveal all",
        "set table.players=all",
    ):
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
