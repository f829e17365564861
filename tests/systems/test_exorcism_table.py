"""An exorcism at the table: corrections, games under way, what lasts, and secrets."""

import pytest
from helpers import Game
from systems.tables import (
    PLAYERS,
    conditions,
    exorcism,
    movers,
    moves,
    refuse,
    refuse_move,
    seat,
    shapes,
)

from vade.core.views.shapes import Card, Fact, Timeline, Tug

OPEN = {"open": True}
LOSING = {"possessor_tally": 9}


def phase(game):
    return game.state["turn"], game.state["segment"], game.state["to_act"]


def test_t1_set_changes_the_roll_and_the_odds():
    game = Game(exorcism(state=OPEN))
    before = game.odds.outcomes["exorcised"]
    assert game.play("set exorcist.bonus=2").facts["exorcist_roll"] == 13
    assert game.odds.outcomes["exorcised"] > before
    refuse_move(game, "set exorcist.contact=none", "disrupt")
    refuse_move(game, "set exorcist.faith_skill=12", "Believer")


def test_t1_spd_and_order_change_with_the_next_turn():
    game = Game(exorcism(state=OPEN, start_segment=1)).play("set possessor.spd=3 possessor.ego=20")
    seen = [phase(game)] + [phase(game.play("pass")) for _ in range(8)]
    order = " ".join(f"{segment}{side[0]}" for _, segment, side in seen)
    assert order == "6e 6p 12e 12p 4p 6e 8p 12p 12e"


def test_t1_setting_the_turn_brings_in_the_new_chart():
    game = Game(exorcism(state=OPEN, start_segment=1)).play("set exorcist.spd=3", "set turn=2")
    assert phase(game) == (2, 8, "exorcist")


def test_t1_the_phase_can_be_corrected():
    game = Game(exorcism({"spd": 3}, state=OPEN))
    assert phase(game.play("set segment=5")) == (1, 6, "possessor")
    assert phase(game.play("set to_act=exorcist")) == (1, 8, "exorcist")
    assert phase(game.play("set segment=12 to_act=possessor")) == (1, 12, "possessor")
    refuse_move(game, "set segment=6 to_act=exorcist", "acts in Segments 4, 8 and 12")


def test_t1_the_start_can_move_only_until_the_rite_begins():
    game = Game(exorcism({"spd": 1})).play("set start_segment=2")
    assert phase(game) == (1, 7, "exorcist")
    refuse_move(game.play("initiate"), "set start_segment=3", "has started", "start_segment")


@pytest.mark.parametrize(
    ("spd", "change", "left"),
    [(4, "rapid=true", 0), (4, "spd=6", 5), (11, "spd=12", 11), (1, "spd=3", 0), (2, "spd=3", 2)],
)
def test_t1_the_initiation_follows_a_new_spd_or_talent(spd, change, left):
    game = Game(exorcism({"spd": spd})).play("initiate", f"set exorcist.{change}")
    assert game.scene.state.initiation_left == left


def test_t1_a_finished_initiation_stays_finished():
    game = Game(exorcism()).play("skip", "set exorcist.spd=6")
    assert ("press" in moves(game), "disengage" in moves(game)) == (True, False)
    assert "disengage" in moves(game.play("set opening=initiated"))


def test_t1_a_corrected_tally_can_end_the_contest_and_then_stands():
    game = Game(exorcism(state=OPEN)).play("set exorcist_tally=10")
    assert game.turn.outcome == "exorcised"
    refuse_move(game, "set exorcist_tally=9", "undo")
    assert game.play("set exorcist.ego=12").log().count("Ann wins") == 1
    assert Game(exorcism(state=OPEN)).play("set possessor_tally=10 7").state["drain"] == 7


def test_t2_bonus_and_against_last_for_one_move():
    game = Game(exorcism((), {"ocv": 0}, state=OPEN)).play("press bonus=4 against=1 10 10")
    assert game.state["exorcist_tally"] == 5 - 2
    assert game.play("fight 10 11").state["possessor_tally"] == 1
    assert game.play("pass", "strike bonus=2 11").state["exorcist_tally"] == 2


@pytest.mark.parametrize(
    ("state", "move", "dcv"),
    [
        ({"exorcist_tally": 1}, "disengage", 2),
        ({"possessor_tally": -1}, "disengage", 2),
        ({"exorcist_tally": -1}, "initiate", 3),
        ({"exorcist_tally": 1, "open": False}, "initiate", 3),
        ({"initiation_left": 1}, "initiate", 2),
        ({"initiation_left": 1, "begun": False}, "initiate", 3),
        ({"initiation_left": 0}, "press", 2),
        ({"open": True, "disrupted": True}, "recover", 2),
    ],
)
def test_t5_a_scene_starts_wherever_play_could_be(state, move, dcv):
    game = Game(exorcism(state=state))
    assert move in moves(game)
    assert next(x.value[0] for x in shapes(game, Card)[0].facts if x.label == "DCV") == str(dcv)


def test_t5_a_scene_may_give_its_phase():
    state = {"turn": 4, "segment": 6, "to_act": "possessor"}
    assert phase(Game(exorcism(state=state))) == (4, 6, "possessor")
    assert phase(Game(exorcism((), {"spd": 3}, state={"segment": 7}))) == (1, 8, "possessor")
    refuse(exorcism(state=state | {"segment": 5}), "Segments 6 and 12", "state.segment")


def test_t5_what_play_cannot_reach_is_refused():
    refuse(exorcism(state={"exorcist_tally": 10}), "contest is over", "state")
    refuse(exorcism(state={"possessor_tally": 10}), "contest is over", "state")
    refuse(exorcism(state={"outcome": "failed"}), "only from play")
    refuse(exorcism({"drains": [{"points": 3, "date": "2027-01-05"}]}), "after now")


@pytest.mark.parametrize("ending", [["press 3 11"], ["press 18 11 3", "jump"]])
def test_t7_a_host_stays_possessed_until_the_possessor_leaves(ending):
    first = Game(exorcism(state=LOSING)).play("press 18 11 3", "jump")
    assert conditions(first, first.scene.exorcist)[1:] == ["Possessed by Imp"]
    state = LOSING | {"exorcist_tally": 9}
    second = Game(exorcism({"name": "Bo"}, state=state), first.campaign)
    assert conditions(second, second.scene.possessor) == ["Possessing Ann"]
    assert "Ann is free of Imp." in second.play(*ending).log()
    assert first.scene.exorcist.possessed_by is None
    assert second.scene.possessor.host == ("Bo" if "jump" in ending else None)


def test_t7_a_host_can_cast_out_their_own_possessor():
    game = Game(exorcism({"possessed_by": "Imp"}, {"host": "ann"}, state={"exorcist_tally": 9}))
    assert game.play("press 3 11").scene.exorcist.possessed_by is None


def test_t9_players_see_their_own_rolls_and_the_tallies_but_nothing_of_the_possessor():
    daemon = {"ego": 23, "mind_control": 77, "ocv": 9, "hurts": 61, "can_jump": False}
    daemon |= {"believer": True, "faith_skill": 14, "equilibrium": True}
    game = Game(exorcism({"immunity": True}, daemon, state=OPEN))
    game.play("press 9 15 18", "strike 10 5", "recover", "fight 15 16 11", "pass")
    game.play("fight bonus=9 15 9 11 6")
    assert game.log(PLAYERS).splitlines()[1:] == [
        "Ann rolls 3d6 to press: 9 (typed) against 11 (9 base, +2 for EGO 10), margin 2. Success.",
        "Ann presses.",
        "Ann's tally rises by 2 to 2.",
        "Imp strikes, and it hurts.",
        "Ann is disrupted, losing their next Phase. Ann's tally falls by 1 to 1.",
        "Ann spends the Phase recovering.",
        "Ann rolls 3d6 to defend: 11 (typed) against 11 (9 base, +2 for EGO "
        "10), margin 0. Success.",
        "Imp fights.",
        "Ann's tally rises by 2 to 3.",
        "Ann lets the Phase pass.",
        "Ann rolls 3d6 to defend: 11 (typed) against 11 (9 base, +2 for EGO "
        "10), margin 0. Success.",
        "Imp fights.",
        "Imp's tally rises by 14 to 14.",
        "Imp wins: the exorcism has failed.",
        "Ann rolls 3d6 for the Drain: 6 (typed).",
        "Ann is drained of 6 points: EGO falls from 10 to 4.",
        "Imp stays in its host.",
    ]


def test_t9_a_possessors_player_learns_nothing_of_the_exorcist():
    hers = {"dcv": 8, "immunity": True, "fade": 7}
    game = Game(exorcism(hers, {"ocv": 3}, state=LOSING, table={"players": ["possessor"]}))
    log = game.play("pass", "strike 17", "press 18 11 6", "advance 1h").log(PLAYERS)
    assert "Imp rolls 3d6 to strike: 17 (typed). A miss." in log
    assert "Ann is drained of EGO." in log
    assert not [word for word in ("DCV", "Ann rolls", "Immunity", "fades") if word in log]


@pytest.mark.parametrize(
    ("players", "goals"),
    [
        (["exorcist"], (None, 12)),
        (["possessor"], (15, None)),
        ([], (None, None)),
        (["all"], (15, 12)),
    ],
)
def test_t9_a_goal_is_shown_only_to_those_who_know_the_tenacity(players, goals):
    game = Game(exorcism({"tenacity": 2}, {"tenacity": 5, "ocv": 1}, table={"players": players}))
    (tug,) = shapes(game, Tug, PLAYERS)
    assert (tug.left.most, tug.right.most) == goals
    assert len(shapes(game, Card, PLAYERS)) == 2 - goals.count(None)
    assert len(shapes(game, seat=PLAYERS, of="workings")) == (goals[0] is not None)


def test_t9_the_rope_does_not_give_away_a_hidden_goal():
    def pull(tenacity):
        game = Game(exorcism((), {"tenacity": tenacity}, state={"exorcist_tally": 6}))
        return shapes(game, Tug, PLAYERS)[0].pull

    assert pull(0) == pull(20) == -0.6


def test_t9_each_side_has_its_own_moves_and_the_gm_the_rest():
    game = Game(exorcism())
    gms = dict.fromkeys(("skip", "disrupt", "hurt", "pass", "abandon", "join"), ())
    assert movers(game) == {"initiate": ("exorcist",)} | gms
    game.play("initiate", seat=seat("exorcist"))
    refuse_move(game, "act", "not open to you", seat=seat("exorcist"))


@pytest.mark.parametrize(
    ("state", "script", "pull"),
    [
        ({"exorcist_tally": -3, "possessor_tally": 4}, [], 0.2),
        ({"exorcist_tally": 2, "possessor_tally": 10}, [], 0.3),
        ({"possessor_tally": 19, "exorcist_tally": 9}, ["press 3 11"], -1),
        ({"possessor_tally": 19}, ["press 18 11"], 1),
        ({"exorcist_tally": 1}, ["set possessor.tenacity=20 exorcist_tally=29"], -0.95),
        ({"possessor_tally": 19}, ["set exorcist.tenacity=11 possessor_tally=20"], 0.95),
    ],
)
def test_the_rope_leans_to_whoever_is_nearer_their_goal(state, script, pull):
    game = Game(exorcism({"tenacity": 10}, state=state)).play(*script)
    assert shapes(game, Tug)[0].pull == pytest.approx(pull)


def test_the_view_shows_the_turn_and_each_sides_figures():
    hers = {"spd": 3, "believer": True, "faith_skill": 12, "bonus": 1}
    game = Game(exorcism(hers, {"mind_control": 40}, start_segment=5)).play("disrupt")
    (strip,) = shapes(game, Timeline, PLAYERS)
    acting = {stop.label: stop.text for stop in strip.stops if stop.text}
    assert (strip.strip, len(strip.stops), acting) == (
        True,
        12,
        {"4": "E", "8": "E", "12": "E"},
    )
    assert [stop.label for stop in strip.stops if stop.now] == ["8"]
    ann, imp = shapes(game, Card)
    assert ann.facts[:2] == [
        Fact("EGO Roll", "12 or less (9 base, +2 for EGO 10, +1 bonus)"),
        Fact("Faith", "12 or less"),
    ]
    assert ann.marks == ["Disrupted"]
    assert (imp.facts[1], imp.marks) == (Fact("Defends on", "13 or less"), [])
    game.play("abandon")
    assert (shapes(game, Timeline), shapes(game, Card)[0].marks) == ([], [])
