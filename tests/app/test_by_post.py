"""Players who are not at one table: a post with a move, two taps at once, and who is awaited."""

import pytest
from helpers import Game

from vade.app import links, seats
from vade.app.playing import joined_moves, play
from vade.app.playing.play import USUAL
from vade.app.screens.scene_page import scene_page
from vade.app.session import Session
from vade.core.errors import Conflict
from vade.core.moves import Say
from vade.core.views.visibility import SPECTATOR
from vade.systems.purification.moves import Exchange, Flee

FIGHT = {"system": "purification", "attacker": {"name": "Ann"}, "possessed": {"name": "Bo"}}


def seated(scene, *parts):
    """The game, and the sessions of its GM and of each of these players."""
    game = Game(scene)
    gm = Session(game.campaign, shared=True)
    ids = {each.part: each.id for each in seats.offered(gm, game.position)}
    return game, gm, *(gm.as_seat(links.hand_out(gm, ids[part], 1).seat) for part in parts)


def tap(session, follows, *dice, move=None):
    return joined_moves.move(session, 1, move or Exchange(), dice, USUAL, follows=follows)


def verbs(game):
    return [entry.verb for entry in game.campaign.log(1) if entry.mover]


@pytest.mark.parametrize("order", ["ann bo", "bo ann", "ann gm bo", "gm ann bo", "gm bo ann bo"])
def test_taps_at_once_make_one_exchange(order):
    game, gm, ann, bo = seated(FIGHT, "attacker", "possessed")
    head, sessions = game.position.head, {"gm": gm, "ann": ann, "bo": bo}
    for name in order.split():
        tap(sessions[name], head)
    assert (game.scene.state.exchanges, game.position.waiting) == (1, None)


def test_a_second_tap_keeps_its_dice_and_makes_no_second_exchange():
    game, gm, ann, bo = seated(FIGHT, "attacker", "possessed")
    head = game.position.head
    tap(ann, head, "9")
    tap(bo, head, "17", "3")
    assert [rolled.total for rolled in game.campaign.last(1).rolls] == [9, 17, 3]
    play.switch(gm, 1, "players_roll", False)
    head = game.position.head
    tap(ann, head, "10", "1")
    tap(bo, head)
    assert game.scene.state.exchanges == 2
    for refused in ((ann, head), (gm, head), (bo, head, "20"), (bo, 1)):
        with pytest.raises(Conflict):
            tap(*refused)
    with pytest.raises(Conflict):
        tap(bo, head, move=Flee())


def test_a_post_and_its_move_are_made_together_or_not_at_all():
    game, _, ann = seated(FIGHT, "attacker")

    def send(follows):
        def act(how):
            return joined_moves.move(ann, 1, Exchange(), (), how, follows=follows)

        joined_moves.with_post(ann, 1, Say(text="I ring the bell."), act, USUAL)

    with pytest.raises(Conflict):
        send(1)
    assert verbs(game) == []
    send(game.position.head)
    assert verbs(game) == ["say", "exchange"]


def awaited(gm, *players):
    held = scene_page(gm, 1, 25).holdup
    return held.names if held else [], [scene_page(each, 1, 25).is_wanted for each in players]


def test_a_fight_waits_for_whoever_has_not_written_and_then_for_their_dice():
    game, gm, ann, bo = seated(FIGHT, "attacker", "possessed")
    assert awaited(gm, ann, bo) == (["Ann", "Bo"], [True, True])
    play.move(ann, 1, Say(text="I ring the bell."))
    assert awaited(gm, ann, bo) == (["Bo"], [False, True])
    play.move(bo, 1, Say(text="I laugh."))
    assert awaited(gm, ann, bo) == (["Ann", "Bo"], [True, True])
    tap(bo, None)
    assert awaited(gm, ann, bo) == (["Ann"], [True, False])
    assert scene_page(gm, 1, 25).holdup.since == game.position.waiting.at
    assert scene_page(ann, 1, 25).holdup.names == []
    assert scene_page(gm.as_seat(SPECTATOR), 1, 25).holdup is None


def test_a_player_who_has_written_is_not_wanted_until_the_gm_has_for_the_foe():
    _, gm, ann = seated(FIGHT, "attacker")
    play.move(ann, 1, Say(text="I ring the bell."))
    assert awaited(gm, ann) == ([], [False])
    play.move(gm, 1, Say(text="He laughs."))
    assert awaited(gm, ann) == (["Ann"], [True])


def test_a_fighter_is_wanted_in_their_fight_from_any_other_scene():
    game, _, ann = seated(FIGHT, "attacker")
    Game({"system": "possession", "target": {"name": "Ann"}}, game.campaign)
    assert scene_page(ann, 2, 25).is_wanted
    play.move(ann, 1, Say(text="I ring the bell."))
    assert not scene_page(ann, 2, 25).is_wanted


def test_a_link_that_is_handed_out_in_no_scene_starts_a_waiting_foe():
    game, gm = seated("possession table.foe_plays=tactic target.name=Kit")
    links.hand_out(gm, game.campaign.people().required("Kit").id)
    assert game.position.waiting.verb == "attempt"


def test_a_player_is_wanted_on_their_turn_but_not_in_a_game_that_never_ends():
    game, gm, agnes = seated("exorcism", "exorcist")
    assert awaited(gm, agnes) == (["Sister Agnes"], [True])
    game.play("initiate")
    assert awaited(gm, agnes) == ([], [False])
    assert awaited(*seated("assuaging", "selenim")[1:]) == ([], [False])
