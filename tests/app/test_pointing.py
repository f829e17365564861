"""What lies behind a page's taps: passing fillers, what was dowsed, and a house rule's actions."""

import re

import pytest
from helpers import ROOT, Game, player
from systems.tables import assuaging, exorcism, possession, victim

from vade import house, systems
from vade.app import links
from vade.app.playing import play
from vade.app.playing.play import How
from vade.app.screens import seat_view
from vade.app.session import Session
from vade.core.views.pieces import Roster, Switchboard
from vade.core.views.visibility import GM, SPECTATOR
from vade.faces.web.paging import Paging
from vade.systems.assuaging import herd_view

ANN, SEL = player("exorcist"), player("selenim")


def passed(game, seat=GM):
    played = play.play_on(Session(game.campaign, seat, shared=True), game.number, How(fillers=True))
    return [entry.verb for entry in played.entries]


def piece(game, kind, seat=GM):
    pieces = seat_view.screen(game.position, seat, with_odds=False).pieces
    return next(each for each in pieces if isinstance(each, kind))


def test_fillers_are_passed_up_to_the_next_choice_and_undone_together():
    game = Game(exorcism())
    start = game.scene
    assert passed(game.play("initiate")) == ["act", "initiate", "act"]
    ready = game.scene
    assert game.turn.obvious.verb() == "press"
    play.undo(game.session, game.number)
    assert game.scene == start
    play.redo(game.session, game.number)
    assert game.scene == ready

    game.play("press 10 10", "disrupt", "act")
    assert passed(game) == ["recover"]
    play.undo(game.session, game.number)  # and the Act, which was a choice
    assert (game.state["to_act"], game.scene.state.disrupted) == ("possessor", True)


def test_a_possessor_that_could_strike_has_a_choice():
    assert passed(Game(exorcism((), {"ocv": 3})).play("initiate")) == []


def test_a_players_move_does_not_tell_that_the_possessor_has_no_choice():
    assert passed(Game(exorcism()).play("initiate", seat=ANN), ANN) == []


@pytest.mark.parametrize(("seated", "to_act"), [(False, "exorcist"), (True, "Pim")])
def test_a_bystanders_player_keeps_their_phase(seated, to_act):
    game = Game(exorcism(allies=[{"name": "Pim", "ego": 5, "bystander": True}])).play("initiate")
    if seated:
        links.hand_out(game.session, "@pim", game.number)
    passed(game)
    assert game.state["to_act"] == to_act


def test_she_knows_what_she_has_dowsed_by_the_name_that_she_knows():
    herd = victim(alias="The Porter"), victim("Bo"), victim("Cy")
    game = Game(assuaging(*herd, her={"casual_magic": 50}))
    game.play("dowse Ann 10", "dowse Ann 90", "dowse Bo 90", "dowse Cy 10", "undo")
    known = {row.title: [x.value for x in row.facts] for row in piece(game, Roster, SEL).rows}
    assert known == {"The Porter": ["fear"], "Bo": [], "Cy": []}
    assert "Ann" not in str(piece(game, Roster, SEL))
    game.play("set table.players=victims")
    assert "sensed" not in str(piece(game, Roster, SPECTATOR))


def test_the_herds_rows_say_how_each_stands():
    herd = victim(willing=True, dreaming=True), victim("Bo", stranger=True, distance=60)
    rows = piece(Game(assuaging(*herd)), Roster).rows
    assert [(row.state, row.marks, row.actions[0].closed) for row in rows] == [
        ("She can feed", ["Dreaming", "Willing"], False),
        ("60 metres away", ["Stranger", "60 m away"], True),
    ]


def test_a_search_of_the_herd_goes_by_the_names_that_the_seat_knows():
    game = Game(assuaging(victim(alias="The Porter"), victim("Bo"), victim("Joanna")))

    def found(wanted, seat):
        return [row.title for row in piece(game, Roster, seat).named_like(wanted)]

    assert (found("ANN", GM), found("ANN", SEL)) == (["Ann", "Joanna"], ["Joanna"])
    assert found("", SEL) == ["The Porter", "Bo", "Joanna"]


def test_a_row_of_the_herd_is_made_only_when_it_is_looked_at(monkeypatch):
    game, made, row = Game(assuaging(*(victim(f"No. {n}") for n in range(50)))), [], herd_view._row
    monkeypatch.setattr(herd_view, "_row", lambda *args: made.append(args[1].name) or row(*args))
    rows = piece(game, Roster).named_like("no. 4")
    assert (len(rows), made) == (11, [])
    assert [each.title for each in (*rows[:2], rows[1])] == ["No. 4", "No. 40", "No. 40"]
    assert made == ["No. 4", "No. 40"]


def test_a_switch_puts_off_what_contradicts_it():
    others = [{"name": "Bo", "circumstances": ["among_friends"]}]
    board = piece(Game(possession({"circumstances": ["not_alone"]}, others=others)), Switchboard)
    alone = [row.label for row in board.rows].index("Alone")
    assert len(board.rows) == 31
    assert board.shared.switches[alone].actions[0].given["changes"] == {
        "target.circumstances-": ["not_alone"],
        "others.Bo.circumstances-": ["among_friends"],
        "surroundings+": ["alone"],
    }


def test_odds_that_have_not_moved_get_no_chart():
    game = Game(exorcism()).play("initiate", "act")
    assert seat_view.trend(Session(game.campaign, GM), game.position) is None
    game.play("skip", "press 3 18")
    assert seat_view.trend(Session(game.campaign, GM), game.position) is not None


def test_the_manuals_house_rule_carries_its_own_actions(monkeypatch):
    import seance

    page = (ROOT / "docs" / "house-rules.md").read_text("utf-8")
    (example,) = re.findall(r"(?s)```python\n(from vade.house import Action.*?)```", page)
    exec(example, names := vars(seance).copy())
    monkeypatch.setattr(type(systems.find("seance")), "view", names["view"])
    position = Game("seance").position

    def offered(seat):
        meter, card = seat_view.screen(position, seat, with_odds=False).pieces
        return [*meter.actions, *card.actions]

    call = house.Action("Call", seance.Call)
    assert offered(GM) == [house.Edit("state.rapport"), call]
    assert (offered(player("medium")), offered(SPECTATOR)) == ([call], [])


@pytest.mark.parametrize(
    ("query", "items", "before", "after"),
    [
        ("", [0, 1], None, "?rows=2"),
        ("rows=2&log=3", [2, 3], "?log=3", "?rows=3&log=3"),
        ("rows=99", [4], "?rows=2", None),
        ("rows=-1&log=x", [0, 1], None, "?rows=2"),
    ],
)
def test_a_list_is_cut_into_pages(query, items, before, after):
    page = Paging.read(query).cut("rows", list(range(5)), 2)
    assert (page.items, page.before, page.after) == (items, before, after)
