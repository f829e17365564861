"""A possession's live page: one more round, the ranking, the switches, and throwing off."""

import pytest
from helpers import Game, assert_sound
from systems.tables import PLAYERS, moves, possession, refuse_move
from systems.told import lines

from vade.app.reports import campaign_report
from vade.app.screens.seat_view import screen
from vade.app.session import Session
from vade.core.moves import Set
from vade.core.views.pieces import Row, Switchboard
from vade.core.views.visibility import GM
from vade.systems.possession.rules import modifier


def party(**more):
    others = [{"name": "Bo", "save": 3}, {"name": "Cy", "save": -2}]
    return Game(possession({"circumstances": ["circle"]}, others=others, attempts=2, **more))


def seen(game, seat=GM):
    return screen(game.position, seat, with_odds=False)


def rows(game, seat=GM):
    return [piece for piece in seen(game, seat).pieces if isinstance(piece, Row)]


def switch(game, whose, label):
    (board,) = [piece for piece in seen(game).pieces if isinstance(piece, Switchboard)]
    bank = next(each for each in (board.shared, *board.banks) if each.title == whose)
    return bank.switches[[row.label for row in board.rows].index(label)]


def tap(game, whose, label):
    game.campaign.play(game.number, Set(**switch(game, whose, label).actions[0].given))
    return [line.text for line in lines(game, seat=PLAYERS)]


def having(game, key):
    return [who.name for who in game.scene.people if key in modifier.counting(game.scene, who)]


@pytest.mark.parametrize("line", ["one_more_round", "set attempts=2"])
def test_p4_an_entity_that_ran_out_can_be_given_one_more_round(line, tmp_path):
    game = Game(possession()).play("attempt 1 20")
    assert game.play(line).turn.outcome is None
    assert game.odds.outcomes["possessed"] == 190 / 400
    assert "goes on" in game.log(PLAYERS)
    assert game.play("undo").turn.outcome == "resisted"
    assert game.play("redo", "attempt 20 1").turn.outcome == "possessed"
    assert "one_more_round" not in moves(game)
    assert_sound(game.campaign, tmp_path)


def test_p4_one_more_round_in_mid_struggle_is_a_secret_and_a_withdrawal_is_final():
    game = Game(possession()).play("one_more_round")
    assert (game.scene.attempts, lines(game, seat=PLAYERS)) == (2, [])
    refuse_move(game.play("attempt 1 20", "withdraw"), "one_more_round", "not open")
    assert game.play("set attempts=9").turn.outcome == "resisted"
    assert "one_more_round" not in moves(Game(possession(attempts=1000)))


def test_hosts_are_ranked_only_for_those_who_may_know():
    game = party()
    assert [row.title for row in rows(game)] == ["Cy", "Bo", "Ann", "Imp"]
    assert [row.facts[1].value for row in rows(game)[:3]] == ["57.2%", "34.0%", "22.8%"]
    assert [row.title for row in rows(game, PLAYERS)] == ["Ann", "Bo", "Cy"]
    assert not any(row.marks for row in rows(game, PLAYERS))
    assert rows(game)[0].marks == ["Easiest to possess"]
    assert not any(row.marks for row in rows(game.play("set others.Bo.save=-2")))


def test_one_steps_out_of_a_circumstance_for_all_and_players_are_told():
    game = party()
    assert tap(game, "All", "Circle") == ["Circle (+6) now counts for Bo and Cy."]
    assert tap(game, "Bo", "Circle") == ["Circle (+6) no longer counts for Bo."]
    assert having(game, "circle") == ["Ann", "Cy"]
    assert not switch(game, "All", "Circle").on
    tap(game, "Bo", "Circle")
    assert switch(game, "All", "Circle").on


def test_switching_all_off_leaves_nobody_with_it():
    game = party(surroundings=["circle"])
    assert tap(game, "All", "Circle") == ["Circle (+6) no longer counts for Ann, Bo and Cy."]
    assert having(game, "circle") == []


def test_one_can_be_alone_while_the_rest_are_not():
    game = party(surroundings=["not_alone"])
    tap(game, "Cy", "Alone")
    assert (having(game, "alone"), having(game, "not_alone")) == (["Cy"], ["Ann", "Bo"])


def test_no_switch_for_all_writes_on_a_record():
    assert not switch(party(), "All", "Child").actions


def test_players_hear_of_circumstances_only_for_those_whom_they_run():
    game = party(table={"players": ["Bo"]})
    assert tap(game, "All", "Sanctuary") == ["Sanctuary (+5) now counts for Bo."]
    assert "for Ann and Cy." in game.log()


@pytest.mark.parametrize("line", ["throw_off", "set target.possessed_by=none"])
def test_after_a_throwing_off_nothing_reads_possessed(line):
    game = Game(possession()).play("attempt 20 1", line)
    for seat in (GM, PLAYERS):
        assert seen(game, seat).outcome == "Thrown off"
        assert "Possessed" not in str(seen(game, seat))
    assert campaign_report.scenes(Session(game.campaign))[0].stands == "Thrown off"
    assert game.turn.outcome == "possessed"
    assert "switched" not in game.log()
    assert seen(game.play("undo")).outcome == "Possessed"


def test_fought_off_before_is_offered_at_a_tap():
    game = party().play("attempt at=Bo 20 1", "throw_off").next()
    (bo,) = [row for row in rows(game) if row.title == "Bo"]
    game.campaign.play(game.number, Set(**bo.actions[0].given))
    assert having(game, "fought_off_before") == ["Bo"]
