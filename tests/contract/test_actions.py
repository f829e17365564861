"""In every game, a seat is offered only the taps that it may make, and each of those works."""

from contract.playing import every_system, recordings
from helpers import player
from starlette.datastructures import ImmutableMultiDict

from vade.app.screens.seat_view import screen
from vade.core.moves import Set
from vade.core.schema.changes import from_json
from vade.core.views import pieces as drawn
from vade.core.views.actions import Action, Edit
from vade.core.views.visibility import GM, SPECTATOR
from vade.faces.web.forms.taps import Taps
from vade.inputs.typed_lines import make_move


def actions_in(pieces):
    return [action for action, _ in drawn.actions_in(pieces)]


def some_games(name):
    return [game for recording in recordings(name)[:3] for game in recording.games[::7]]


@every_system
def test_only_the_gm_changes_figures_and_a_player_gets_only_their_own_moves(name):
    for game in some_games(name):
        assert actions_in(screen(game.position, SPECTATOR, with_odds=False).pieces) == []
        for who in game.scene.cast():
            seen = screen(game.position, player(who.part), with_odds=False)
            assert actions_in(seen.shapes) == []
            for action in actions_in(seen.pieces):
                assert isinstance(action, Action)
                assert who.part in game.turn.moves[action.move]


@every_system
def test_each_of_the_gms_taps_has_its_control_and_is_accepted(name):
    edits, tried = 0, set()
    for game in some_games(name):
        seen = screen(game.position, GM, with_odds=False)
        actions = actions_in(seen.pieces)
        tapped = ImmutableMultiDict({"_tap": Taps.keys(actions)})
        sheet = Taps(game.scene, seen.open_moves, tapped, None).sheet(seen.pieces)
        if not actions:
            continue
        assert len(sheet.buttons) + len(sheet.asks) == len(set(map(repr, actions)))
        assert [ask.label for ask in sheet.asks if not (ask.fields or ask.question)] == []
        for action in actions:
            edits += isinstance(action, Edit)
            kind = action in sheet.buttons and (action.label, action.closed)
            if kind and not action.closed and kind not in tried:
                tried.add(kind)
                given = dict(action.given)
                if action.move is Set:
                    given["changes"] = from_json(given["changes"])
                game.copy().campaign.play(game.number, make_move(action.move, given))
    assert edits
