"""The party and damage (X22-X26), house figures, and what the table can do to an ally."""

import pytest
from helpers import Game, odds_of
from systems.tables import (
    PLAYERS,
    exorcism,
    movers,
    moves,
    refuse,
    refuse_move,
    rolled,
    shapes,
)
from systems.told import lines, says

from vade.campaign import audit
from vade.campaign.campaign import Campaign
from vade.core.errors import VadeError
from vade.core.views.shapes import Card, Meter, Remark, Timeline, Tug
from vade.core.views.visibility import Sight
from vade.solver.odds import advice

GMS = {"skip", "disrupt", "hurt", "heal", "pass", "abandon", "join"}
BLOWS = {"ocv": 3, "damage": 2}


def ally(name="Tom", **more):
    return {"name": name, "ego": 10} | more


def party(*allies, ann=(), imp=(), **more):
    """All roll 11-, and act in Segments 6 and 12: Ann, the allies, then Imp."""
    return exorcism(ann, imp, allies=list(allies or [ally()]), **more)


def under_way(ann=(), tom=(), **more):
    """Ann and Tom both have an open contest, and Ann is about to act in Segment 12."""
    standing = {"name": "Tom", "open": True, **dict(tom)}
    return Game(party(state={"open": True, "allies": [standing], **dict(ann)}, **more))


def phase(game):
    return game.state["turn"], game.state["segment"], game.state["to_act"]


def tom(game, *keys):
    figures = next(each for each in game.state["allies"] if each["name"] == "Tom")
    return tuple(figures[key] for key in keys or ("tally", "possessor_tally"))


def ann(game):
    return game.state["exorcist_tally"], game.state["possessor_tally"]


def test_x22_equals_go_in_order_with_the_possessor_last():
    game = Game(party(ally(), ally("Eve", ego=11, spd=3), ally("Bob"), start_segment=1))
    seen = [phase(game)] + [phase(game.play("pass")) for _ in range(10)]
    order = " ".join(f"{segment}{who[:3]}" for _, segment, who in seen)
    assert order == "6exo 6Tom 6Bob 6pos 8Eve 12Eve 12exo 12Tom 12Bob 12pos 4Eve"


def test_x22_an_ally_may_act_until_they_begin_and_a_bystander_only_acts():
    game = Game(party(ally(), ally("Kit", bystander=True))).play("initiate")
    assert moves(game) - GMS == {"initiate", "act"}
    assert movers(game)["initiate"] == ("allies/Tom",) == (game.turn.side,)
    assert moves(game.play("initiate")) - GMS == {"act"}
    assert moves(game.play("act", "act", "initiate")) - GMS == {"initiate"}


def test_x22_an_ally_who_has_not_begun_has_full_dcv_and_cannot_be_disrupted():
    game = Game(party(ally(dcv=6), imp=BLOWS)).play("initiate", "act")
    refuse_move(game, "disrupt at=Tom", "has not begun", "at")
    assert tom(game.play("strike at=Tom 9"), "stun_left") == (20,)  # 11 + 3 - 6 is 8
    game.play("undo", "strike at=Tom 8 12", "initiate")
    assert (tom(game, "tally", "stun_left"), "initiate" in moves(game)) == ((0, 14), True)
    game.play("initiate", "strike at=Tom 11 3")  # now at DCV 3
    assert tom(game, "tally", "stun_left") == (-1, 13)


def test_x22_each_contest_has_its_own_tallies_and_goals():
    game = under_way(tom={"possessor_tally": 9}, ann={"possessor_tally": 9})
    game.play("set allies.Tom.tenacity=4", "press 8 11", "press 13 11")
    assert (ann(game), tom(game)) == ((3, 9), (-2, 11))
    assert tom(game.play("fight at=tom 9 11"), "possessor_tally", "out") == (13, None)


def test_x22_the_default_target_is_the_first_exorcist_who_is_not_out():
    game = Game(party(ally("Kit", bystander=True), ally(), ally("Eve")))
    assert game.play("hurt 1", "hurt 2 at=exorcist", "hurt 3 at=Ann").state["stun_left"] == 14
    game.play("abandon", "hurt 5")
    assert [each["stun_left"] for each in game.state["allies"]] == [20, 15, 20]
    refuse_move(game, "hurt 1 at=exorcist", "Ann is out of the scene: abandoned", "at")
    refuse_move(game, "hurt 1 at=Tim", "Did you mean Tom", "at")
    refuse_move(game, "disrupt at=Imp", "not one of the party", "at")


def test_x22_fight_and_disengage_need_that_contest_to_be_open():
    game = under_way(ann={"open": False}).play("initiate")
    refuse_move(game, "disengage at=Ann", "only their own", "at")
    game.play("pass")
    assert game.turn.obvious.verb() == "act"
    for line in ("fight", "disengage", "fight at=Ann"):
        refuse_move(game, line, "Ann has no open contest .* Name Tom", "at")
    assert tom(game.play("fight at=Tom 8 11")) == (0, 3)


def test_x22_skip_stops_at_the_first_opening_press():
    game = Game(party(ally(rapid=True), ally("Kit", bystander=True))).play("skip")
    assert (phase(game), moves(game) - GMS) == ((2, 6, "Tom"), {"press"})
    opens = Game(party(ally(rapid=True), rulings={"opening": "initiated"})).play("skip")
    assert (phase(opens), "skip" in moves(opens)) == ((1, 12, "possessor"), False)


@pytest.mark.parametrize(
    ("allies", "why"),
    [
        ([ally("Exorcist")], "No ally or foe may be called exorcist"),
        ([ally("possessor")], "No ally or foe may be called possessor"),
        ([ally(), ally("TOM")], "Two characters are called"),
        ([ally("Ann")], "Two characters are called"),
        ([{"ego": 10}], "needs a name"),
        ([ally(f"No. {n}") for n in range(6)], "at most 5"),
        ([ally(contact="none")], "sight or mental contact"),
        ([ally(faith_skill=12)], "Believer"),
        ([ally(stun_lost=20)], "would start knocked out"),
    ],
)
def test_x22_allies_who_cannot_be(allies, why):
    refuse(party(*allies), why)


def test_x22_an_ally_joins_and_has_phases_from_the_next_turn():
    game = Game(exorcism(start_segment=1)).play("join Tom ego=13 spd=4 stun=30")
    assert says(game, "X22", "from the next Turn")
    assert game.scene.table.players == ("exorcist", "allies")
    assert tom(game.play("hurt 3 at=Tom"), "stun_left") == (27,)
    assert phase(game.play(*["pass"] * 4)) == (2, 3, "Tom")
    refuse_move(game, "join tom ego=9", "already in the scene", "name")
    refuse_move(game, "join Eve", "needed", "ego")
    game.play("set 'allies+={name=\"Eve\", ego=9}'", "join A ego=1", "join B ego=1", "join C ego=1")
    assert [each["name"] for each in game.state["allies"]] == ["Tom", "Eve", "A", "B", "C"]
    refuse_move(game, "join D ego=1", "at most 5")
    assert audit.audit(game.campaign)[1] == []


def test_x22_a_known_character_joins_with_their_sheet_and_their_drains():
    first = Game(exorcism({"ego": 18, "tenacity": 2}, state={"possessor_tally": 11}))
    first.play("press 18 10 5", "stay")
    game = Game(exorcism({"name": "Eve"}), first.campaign).play("join ann spd=4")
    (joined,) = game.scene.allies
    assert (joined.name, joined.ego, joined.tenacity, joined.spd) == ("Ann", 18, 2, 4)
    assert [drain.points for drain in joined.drains] == [5]


def test_x22_an_ally_who_is_taken_off_the_list_loses_their_phase():
    game = Game(party(ally(), ally("Eve"))).play("initiate")
    game.play("set 'allies=[{name=\"Eve\", ego=10}]'")
    assert (phase(game), len(game.state["allies"])) == ((1, 12, "Eve"), 1)
    assert game.odds.outcomes["exorcised"] > 0


def test_x23_anyones_win_ends_the_scene():
    game = under_way(tom={"tally": 9}).play("pass", "press 10 11")
    assert (game.turn.outcome, moves(game)) == ("exorcised", set())
    assert [rope.pull for rope in shapes(game, Tug)] == [0, -1]


def test_x23_a_failure_brings_its_drain_and_the_choice_at_once():
    game = under_way(tom={"possessor_tally": 9}).play("pass", "press 12 11 7")
    assert (moves(game), game.state["to_act"]) == ({"jump", "stay"}, "possessor")
    assert [drain.points for drain in game.scene.allies[0].drains] == [7]
    refuse_move(game, "set exorcist_tally=3", "must first jump or stay")
    assert (game.play("stay").turn.outcome, phase(game)) == (None, (1, 12, "possessor"))
    assert phase(game.play("act", "pass")) == (2, 6, "possessor")  # Tom has no more Phases
    game.play("undo", "undo", "undo", "jump")
    assert (game.turn.outcome, game.state["drain"], game.state["jumped"]) == ("failed", 7, True)
    assert (game.scene.allies[0].possessed_by, game.scene.possessor.host) == ("Imp", "Tom")


def test_x23_the_outcome_is_that_of_the_last_exorcist_to_go():
    game = under_way().play("join Kit ego=9 bystander=yes", "disengage 3 11")
    assert game.turn.outcome is None
    assert game.play("hurt 20").turn.outcome == "knocked_out"
    assert game.play("undo", "abandon").turn.outcome == "abandoned"
    game.play("undo", "pass", "disengage 3 11")
    assert (game.turn.outcome, tom(game, "out")) == ("disengaged", ("disengaged",))


def test_x24_only_a_hit_that_costs_stun_hurts():
    game = Game(exorcism({"defence": 5}, BLOWS, state={"open": True, "to_act": "possessor"}))
    assert rolled(game.play("strike 13")) == ["3d6"]
    assert rolled(game.play("undo", "strike 12 5")) == ["3d6", "2d6"]
    assert (ann(game), "press" in moves(game)) == ((0, 0), True)
    game.play("undo", "set rec=0", "strike 12 6")
    assert (ann(game), game.state["stun_left"], "recover" in moves(game)) == ((-1, 0), 19, True)


@pytest.mark.parametrize(
    ("stun", "outcome"), [(19, None), (20, "knocked_out"), (26, "knocked_out")]
)
def test_x24_at_no_stun_they_are_knocked_out_and_still_disrupted(stun, outcome):
    game = Game(exorcism()).play(f"hurt stun={stun}")
    assert (game.turn.outcome, game.state["stun_left"], ann(game)) == (outcome, 20 - stun, (-1, 0))
    assert not game.scene.exorcist.drains


def test_x24_damage_may_be_written_as_dice():
    for written in ("4", "4d6", "4D6", '"4 d6"'):
        game = Game(f"exorcism possessor.ocv=5 possessor.damage={written}")
        assert game.position.scene.possessor.damage == 4
    for written in ("4d8", "4d6+1"):
        with pytest.raises(VadeError, match="will not do"):
            Game(f"exorcism possessor.ocv=5 possessor.damage={written}")


def test_x24_what_damage_needs():
    refuse(exorcism((), {"damage": 2}), "needs an OCV", "possessor.ocv")
    refuse(exorcism((), BLOWS | {"hurts": 50}), "Leave this at 100", "possessor.hurts")
    refuse(exorcism({"stun_lost": 20}), "knocked out .* stun_lost", "recovered")
    refuse_move(Game(exorcism()), "hurt stun=0", "from 1", "stun")


def test_x24_the_odds_of_one_blow():
    # It hits on 12-, and 2d6 less a defence of 2 takes all 6 STUN on 8 or more. Then it only acts.
    state = {"open": True, "to_act": "possessor"}
    game = Game(exorcism({"stun": 6}, BLOWS, state=state, tactics={"possessor": "act"}))
    after = advice(game.scene)["strike"].odds
    assert after.outcomes["knocked_out"] == pytest.approx(160 / 216 * 15 / 36)


def test_x25_a_recovery_after_each_turn_for_all_who_are_not_out():
    allies = ally(stun_lost=3), ally("Eve", stun_lost=9), ally("Kit", stun_lost=9, bystander=True)
    game = Game(party(*allies, ann={"stun_lost": 9, "rec": 2})).play("abandon at=Eve")
    game.play("pass", "pass", "pass")
    assert game.state["stun_left"] == 11
    assert game.play("pass").state["stun_left"] == 13
    assert [each["stun_left"] for each in game.state["allies"]] == [20, 11, 15]


def test_x25_none_for_starting_in_turn_2_or_when_the_scene_ends():
    game = Game(exorcism({"spd": 1, "stun_lost": 9}))
    assert (game.state["turn"], game.state["stun_left"]) == (2, 11)
    game = under_way(ann={"stun_left": 11}, tom={"possessor_tally": 9})
    game.play("pass", "pass", "fight at=Tom 10 11 7")
    assert game.play("jump").state["stun_left"] == 11
    assert game.play("undo", "stay").state["stun_left"] == 15


def test_x26_bystanders_change_nothing():
    watched = odds_of(party(ally(bystander=True, ego=30, spd=5), tactics={"exorcist": "best"}))
    alone = odds_of(exorcism(tactics={"exorcist": "best"}))
    assert (watched.outcomes, watched.means) == (alone.outcomes, alone.means)


def test_x26_best_is_refused_while_there_is_more_than_one_exorcist():
    refuse(party(tactics={"possessor": "best"}), "only for one exorcist", "tactics.possessor")
    game = Game(party()).play("abandon", "set tactics.exorcist=best")
    refuse_move(game, "join Eve ego=9", "only for one exorcist")


def test_x26_the_odds_assume_a_jump_unless_the_tactics_say_not():
    game = under_way(ann={"possessor_tally": 9}).play("press 12 11 7")
    assert game.odds.outcomes == {"failed": 1}
    waiting = game.play("set jumps=no").odds
    assert 0 < waiting.outcomes["exorcised"] < 1
    assert waiting.outcomes == game.play("stay").odds.outcomes


def test_x26_a_stalemate_keeps_the_possessors_attention():
    tactics = {"possessor": "fight", "jumps": False}
    stuck = under_way(ann={"exorcist_tally": -21}, tactics=tactics).odds.outcomes
    unopposed = odds_of(exorcism(state={"open": True}, tactics={"possessor": "act"})).outcomes
    assert stuck == pytest.approx(
        {"exorcised": unopposed["exorcised"], "undecided": unopposed["failed"]}, abs=1e-9
    )


def test_x15_x16_a_groups_own_goal_and_drain():
    game = Game(exorcism({"tenacity": 1}, house={"goal": 4, "drain_dice": 8}, state={"open": True}))
    assert game.play("press 7 11").turn.outcome == "exorcised"
    assert moves(game.play("undo", "press 15 11")) >= {"fight"}
    assert rolled(game.play("undo", "press 16 11 48")) == ["3d6", "3d6", "8d6"]


def test_x16_a_jump_takes_a_new_mind_control_or_says_that_it_has_none():
    game = Game(exorcism((), {"mind_control": 40}, state={"possessor_tally": 9}))
    game.play("press 12 11 7", "jump")
    assert (game.scene.possessor.mind_control, says(game, "X16", "stays at 40")) == (40, True)
    assert "40" not in game.log(PLAYERS)
    assert game.play("undo", "jump mind_control=0").scene.possessor.mind_control == 0


def test_t11_modifiers_show_by_name_in_the_sums():
    game = under_way().play("set 'allies.Tom.modifiers=holy water:2, the bells:-1'")
    game.play("set possessor.modifiers.dawn=-3", "pass", "press 10 8")
    assert says(game, "X10", "against 12 (9 base, +2 for EGO 10, +2 holy water, -1 the bells)")
    assert (tom(game), game.facts["possessor_roll"]) == ((2, 0), 8)


def test_t1_set_reaches_an_allys_state():
    game = under_way().play("set state.allies.Tom.tally=4 state.allies.1.possessor_tally=-2")
    game.play("set state.allies.Tom.stun_left=7 stun_left=12 to_act=tom")
    assert (tom(game), tom(game, "stun_left"), game.state["stun_left"]) == ((4, -2), (7,), 12)
    assert (game.scene.allies[0].stun_lost, phase(game)) == (13, (1, 12, "Tom"))
    refuse_move(game, "set state.allies.Tom.stun_left=21", "only 20 STUN")
    game.play("set state.allies.Tom.stun_left=0")
    assert (tom(game, "out"), phase(game)) == (("knocked_out",), (1, 12, "possessor"))
    refuse_move(game, "set to_act=Tom", "is out")
    refuse_move(game, "set state.allies.Tom.out=none", "would be knocked out")
    game.play("set state.allies.Tom.out=none allies.Tom.stun_lost=0", "set out=abandoned")
    assert game.play("set state.allies.Tom.tally=10").turn.outcome == "exorcised"
    assert game.play("undo", "set state.allies.Tom.out=disengaged").turn.outcome == "disengaged"
    refuse_move(game.play("undo"), "set allies.Tom.bystander=yes", "leaves no exorcist")


def test_t1_an_ally_who_turns_bystander_lets_their_contest_go():
    game = under_way(tom={"tally": 5}).play("set allies.Tom.bystander=yes")
    assert tom(game) == (0, 0)
    refuse_move(game, "set state.allies.Tom.tally=2", "has no contest")
    assert "initiate" in moves(game.play("set allies.Tom.bystander=no", "pass"))


def test_t5_a_party_can_start_wherever_play_could_be():
    standings = [
        {"name": "eve", "out": "knocked_out", "stun_left": -3},
        {"name": "Tom", "tally": 3, "stun_left": 5},
    ]
    game = Game(party(ally(), ally("Eve"), state={"out": "failed", "allies": standings}))
    assert game.state["allies"] == [
        {"name": "Tom", "tally": 3, "possessor_tally": 0, "stun_left": 5, "out": None},
        {"name": "Eve", "tally": 0, "possessor_tally": 0, "stun_left": -3, "out": "knocked_out"},
    ]
    assert (phase(game), moves(game) - GMS) == ((1, 12, "Tom"), {"press", "disengage"})
    refuse(party(state={"allies": [{"name": "Tim"}]}), "Did you mean Tom")
    refuse(party(state={"allies": [{"name": "Tom"}] * 2}), "given twice")
    refuse(party(state={"allies": [{"name": "Tom", "tally": 10}]}), "reached its goal")
    refuse(exorcism({"stun_lost": 2}, state={"stun_left": 5}), "Give one of the two")
    refuse(exorcism(state={"out": "failed"}), "leaves no exorcist")


def test_t7_a_host_who_was_an_ally_is_freed_and_the_gm_is_warned_until_then():
    first = under_way(tom={"possessor_tally": 9}).play("pass", "press 12 11 7", "jump")
    again = Game(party(), first.campaign)
    (notice,) = lines(again, "T7", "notice")
    assert notice.text == "Tom is possessed by Imp, the very foe that they face."
    assert [remark.text for remark in shapes(again, Remark)] == [notice.text]
    assert not shapes(again, Remark, PLAYERS)
    assert "very foe" not in again.log(PLAYERS)
    Game(exorcism(state={"exorcist_tally": 9}), first.campaign).play("press 10 11")
    assert again.scene.allies[0].possessed_by is None


def test_t7_a_running_scene_warns_that_its_possessor_has_since_been_cast_out():
    campaign = Campaign()
    waiting = Game(exorcism({"name": "Eve"}), campaign)
    winning = Game(exorcism(state={"exorcist_tally": 9}), campaign).play("press 10 11")
    assert "cast out in another scene" in shapes(waiting, Remark)[0].text
    assert not shapes(waiting, Remark, PLAYERS)
    assert not shapes(winning, Remark)
    winning.play("undo")
    assert not shapes(waiting, Remark)
    winning.play("redo")
    assert not shapes(Game(exorcism(), campaign), Remark)  # it has come back, as the GM knows


def test_t9_players_run_the_allies_and_see_their_ropes_wounds_and_places_on_the_chart():
    game = Game(party(ally(spd=3), ally("Kit", bystander=True, stun_lost=4), imp=BLOWS))
    assert [rope.left.label for rope in shapes(game, Tug, PLAYERS)] == ["Ann", "Tom"]
    assert [meter.reading for meter in shapes(game, Meter, PLAYERS)] == ["16 of 20"]
    assert [card.title for card in shapes(game, Card, PLAYERS)] == ["Ann", "Tom", "Kit"]
    (chart,) = shapes(game, Timeline, PLAYERS)
    assert [stop.text for stop in chart.stops] == [
        "Tom", "Ann, Kit", "Tom", "Ann (now), Tom, Kit",
    ]  # fmt: skip


def test_t9_an_allys_secrets_are_their_own():
    game = Game(party(ally(stun=37), ally("Eve"), imp=BLOWS)).play("pass", "pass", "pass")
    game.play("strike at=Tom 9 10")
    sight = Sight(frozenset({"exorcist", "allies/Eve", "possessor", "@ann", "@eve", "@imp"}))
    told = game.campaign.last(game.number).seen(sight)
    assert [line.text for line in told] == [
        "Imp rolls 3d6 to strike: 9 (typed). A hit.",
        "Imp rolls 2d6 for damage: 10 (typed).",
        "Imp strikes Tom, and it hurts.",
        "Tom loses STUN.",
    ]
    assert "37" not in str(sight.admit(game.position.system.view(game.scene)))


def test_x22_an_alias_may_not_be_the_name_of_a_side():
    refuse(party(ally(alias="Possessor")), "No ally or foe may be called", "allies.1.alias")


def test_x24_the_stun_that_is_left_may_be_given_beside_the_stun_lost_if_they_agree():
    hurt = {"stun": 20, "stun_lost": 5}
    assert Game(exorcism(hurt, state={"stun_left": 15})).scene.exorcist.stun_lost == 5
    refuse(exorcism(hurt, state={"stun_left": 14}), "Give one of the two", "state.stun_left")


def test_t7_the_warning_of_an_exorcist_whom_the_foe_holds_is_given_once():
    game = Game(exorcism({"possessed_by": "Imp"}))
    assert lines(game, "T7", "notice")
    assert not lines(game.play("set exorcist.bonus=1"), "T7", "notice")
