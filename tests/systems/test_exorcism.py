"""X1-X18. Unless a test says otherwise, both sides roll 11-, so a typed 8 is a margin of 3."""

import pytest
from helpers import Game
from systems.tables import (
    cited,
    conditions,
    exorcism,
    movers,
    moves,
    refuse,
    refuse_move,
    rolled,
    shapes,
)

from vade.core.views.shapes import Card

GMS = {"disrupt", "hurt", "pass", "abandon", "join"}
UNHURT = {"stun_left": 20, "allies": [], "foes": []}
BELIEVER = {"believer": True, "faith_skill": 12}


def contest(exorcist=(), possessor=(), state=(), **more):
    """Already open, at Ann's Phase in Segment 12."""
    return Game(exorcism(exorcist, possessor, state={"open": True, **dict(state)}, **more))


def tallies(game):
    return game.state["exorcist_tally"], game.state["possessor_tally"]


def phase(game):
    return game.state["turn"], game.state["segment"], game.state["to_act"]


def dcvs(game):
    return [fact.value for card in shapes(game, Card) for fact in card.facts if fact.label == "DCV"]


def beaten(exorcist=(), possessor=(), drain=12, **more):
    game = contest(exorcist, possessor, {"possessor_tally": 9}, **more)
    return game.play(f"press 18 10 {drain}")


def test_x1_contact_is_needed():
    refuse(exorcism({"contact": "none"}), "sight or mental contact", "exorcist.contact")
    assert "initiate" in moves(Game(exorcism({"contact": "mental"})))


@pytest.mark.parametrize("key", ["exorcism_levels", "faith_skill"])
def test_x1_only_believers_have_these(key):
    refuse(exorcism({key: 1}), "Only a Believer", f"exorcist.{key}")
    refuse(exorcism((), {key: 1}), "Only a Believer", f"possessor.{key}")


@pytest.mark.parametrize(("ego", "roll"), [(0, 9), (2, 9), (3, 10), (12, 11), (13, 12), (200, 49)])
def test_x2_the_ego_roll(ego, roll):
    facts = Game(exorcism({"ego": ego}, {"ego": ego})).facts
    assert facts == {"exorcist_roll": roll, "possessor_roll": roll, "possessor_defence": roll}


def test_x2_every_level_and_the_bonus_add():
    levels = {"ego_roll_levels": 1, "all_ego_levels": 2, "noncombat_levels": 4, "bonus": -40}
    levels |= {"overall_levels": 8, "exorcism_levels": 16, "believer": True}
    assert Game(exorcism(levels)).facts["exorcist_roll"] == 11 + 31 - 40


@pytest.mark.parametrize(
    ("bonus", "die", "after"),
    [
        (0, 11, (0, 0)),
        (0, 12, (-1, 1)),
        (-10, 3, (0, 0)),
        (-10, 4, (-3, 3)),
        (0, 3, (8, 0)),
        (9, 18, (-1, 1)),
        (9, 17, (3, 0)),
        (0, 18, (-7, 7)),
    ],
)
def test_x3_margins_and_the_ends_of_the_dice(bonus, die, after):
    assert tallies(contest({"bonus": bonus}).play(f"press {die} 11")) == after


def test_x3_holds_for_defence_faith_and_strikes():
    assert tallies(contest((), {"bonus": 20}).play("press 8 18")) == (3, 0)
    assert tallies(contest(BELIEVER | {"faith_skill": 1}).play("press 3 11 11")) == (1, 0)
    assert tallies(contest((), {"ocv": 50}).play("pass", "strike 18")) == (0, 0)
    assert tallies(contest({"dcv": 50}, {"ocv": 0}).play("pass", "strike 3")) == (-1, 0)


@pytest.mark.parametrize(("die", "adds"), [(13, 0), (12, 1), (10, 1), (9, 2), (8, 2), (7, 3)])
def test_x4_faith_adds_half_its_margin(die, adds):
    game = contest(BELIEVER).play(f"press {die} 11 11")
    assert (tallies(game), f"It adds {adds or 'nothing'}." in game.log()) == ((adds, 0), True)


def test_x4_each_side_rolls_faith_just_before_its_ego():
    # 11 + 3 against 6, and 11 + 2 against 12.
    assert tallies(contest(BELIEVER, BELIEVER).play("press 6 6 8 12")) == (8 - 1, 0)


def test_x4_one_move_may_drop_or_swap_the_movers_skill():
    game = contest(BELIEVER, BELIEVER).play("press faith=off 8 13 11")
    assert (tallies(game), len(rolled(game))) == ((3, 0), 3)
    assert tallies(contest(BELIEVER).play("press faith=16 8 11 11")) == (4, 0)
    refuse_move(contest(), "press faith=16", "Only a Believer", "faith")


@pytest.mark.parametrize(("effect", "adds"), [(9, 0), (10, 1), (29, 1), (30, 2), (60, 3)])
def test_x5_mind_control_is_rounded_to_the_nearest(effect, adds):
    game = contest((), {"mind_control": effect})
    assert (game.facts["possessor_roll"], game.facts["possessor_defence"]) == (11, 11 + adds)
    assert tallies(game.play("press 5 11")) == (6 - adds, 0)


def test_x5_counts_only_against_press():
    strong = {"mind_control": 100}
    assert tallies(contest((), strong).play("pass", "fight 9 11")) == (0, 2)
    assert contest((), strong).play("disengage 5 11").turn.outcome == "disengaged"


@pytest.mark.parametrize(("effect", "adds"), [(19, 0), (20, 1), (39, 1)])
def test_ruling_mind_control_rounding_down(effect, adds):
    game = contest((), {"mind_control": effect}, rulings={"mind_control_rounding": "down"})
    assert game.facts["possessor_defence"] == 11 + adds


@pytest.mark.parametrize(
    ("spd", "segments"),
    [
        (1, [7]),
        (2, [6, 12]),
        (3, [4, 8, 12]),
        (5, [3, 5, 8, 10, 12]),
        (7, [2, 4, 6, 7, 9, 11, 12]),
        (12, list(range(1, 13))),
    ],
)
def test_x6_the_speed_chart(spd, segments):
    game, seen = Game(exorcism({"spd": spd}, {"spd": 1}, start_segment=1)), []
    while (now := phase(game))[0] == 1:
        seen += [now[1]] * (now[2] == "exorcist")
        game.play("pass")
    assert seen == segments


@pytest.mark.parametrize(("ego", "first"), [(9, "exorcist"), (10, "exorcist"), (11, "possessor")])
def test_x6_the_higher_ego_goes_first_and_the_exorcist_on_a_tie(ego, first):
    game = Game(exorcism({"dex": 5}, {"ego": ego})).play("pass")
    assert phase(game) == ((1, 12, "possessor") if first == "exorcist" else (2, 6, "possessor"))


@pytest.mark.parametrize(("ego", "dex", "segment"), [(30, 10, 12), (5, 11, 6)])
def test_ruling_order_by_dex(ego, dex, segment):
    game = Game(exorcism((), {"ego": ego, "dex": dex}, rulings={"order": "dex"})).play("pass")
    assert game.state["segment"] == segment


@pytest.mark.parametrize(
    ("spd", "start", "turn", "segment"), [(3, 4, 1, 4), (3, 5, 1, 8), (1, 7, 1, 7), (1, 8, 2, 7)]
)
def test_x7_starts_at_the_exorcists_first_phase(spd, start, turn, segment):
    game = Game(exorcism({"spd": spd}, {"spd": 12, "ego": 30}, start_segment=start))
    assert phase(game) == (turn, segment, "exorcist")


def test_x8_initiating_takes_a_turn_and_the_first_press_opens():
    game = Game(exorcism({"spd": 3}, {"spd": 3, "ocv": 3}))
    for _ in range(3):
        assert moves(game) - GMS == {"initiate", "skip"}
        assert moves(game.play("initiate")) - GMS == {"act", "strike", "skip"}
        game.play("act")
    assert (phase(game), moves(game) - GMS) == ((2, 12, "exorcist"), {"press", "skip"})
    assert "The contest is open." not in game.log()
    assert moves(game.play("press 11 11")) - GMS == {"fight", "act", "strike", "disengage"}
    assert moves(game.play("act")) - GMS == {"press", "disengage"}
    told = ("goes on initiating", "completes the initiation", "The contest is open.", "Imp acts.")
    assert [game.log().count(text) for text in told] == [1, 1, 1, 4]


def test_x8_rapid_takes_one_phase():
    game = Game(exorcism({"spd": 4, "rapid": True})).play("initiate", "act")
    assert moves(game) - GMS == {"press", "skip"}


def test_x8_skip_stops_at_the_opening_press():
    game = Game(exorcism({"spd": 3}, {"ocv": 9})).play("skip")
    assert (phase(game), tallies(game), rolled(game)) == ((2, 12, "exorcist"), (0, 0), [])
    assert game.log().endswith("Ann is ready for the opening press.")
    assert phase(Game(exorcism({"spd": 3})).play("disrupt", "skip")) == (3, 4, "exorcist")


def test_ruling_opening_with_the_last_initiate():
    scene = exorcism(rulings={"opening": "initiated"})
    assert "fight" not in moves(Game(scene).play("initiate"))
    game = Game(scene).play("skip")
    assert (phase(game), "fight" in moves(game)) == ((2, 6, "possessor"), True)
    assert "disengage" in moves(game.play("act"))


@pytest.mark.parametrize(
    ("tactical", "first", "hit"),
    [(False, "initiate", 10), (True, "initiate", 8), (False, "pass", 8)],
)
def test_x9_the_exorcist_has_half_dcv_from_the_first_initiate(tactical, first, hit):
    game = Game(exorcism({"dcv": 5, "tactical": tactical}, {"ocv": 2})).play(first)
    assert tallies(game.play(f"strike {hit + 1}")) == (0, 0)
    assert tallies(game.play("undo", f"strike {hit}")) == (-1, 0)


def test_x9_a_possessor_that_fights_has_half_dcv_until_its_next_phase():
    game = contest({"dcv": 5, "spd": 4}, {"dcv": 7, "tactical": True}).play("press 11 11")
    assert dcvs(game) == ["3 (halved)", "7"]
    assert dcvs(game.play("fight 11 11"))[1] == "4 (halved)"
    assert dcvs(game.play("press 11 11"))[1] == "4 (halved)"
    assert dcvs(game.play("press 11 11"))[1] == "7"
    assert dcvs(game.play("act", "abandon")) == ["5", "7"]


@pytest.mark.parametrize(
    ("dice", "mover", "other"),
    [
        ("14 3", -3, 3),
        ("14 18", -3, 3),
        ("6 9", 3, 0),
        ("6 10", 4, 0),
        ("6 11", 5, 0),
        ("6 15", 5, 0),
        ("9 9", 0, 0),
        ("9 5", 0, 0),
        ("11 10", 0, 0),
    ],
)
def test_x10_opposed_rolls(dice, mover, other):
    game = contest().play(f"press {dice}")
    assert (tallies(game), set(cited(game))) == ((mover, other), {"X10"})
    assert tallies(contest().play("pass", f"fight {dice}")) == (other, mover)


@pytest.mark.parametrize(
    ("dice", "after"), [("9 15", (6, 0)), ("9 10", (1, 0)), ("12 18", (-1, 1))]
)
def test_ruling_defender_failure_adds(dice, after):
    assert tallies(contest(rulings={"defender_failure": "adds"}).play(f"press {dice}")) == after


@pytest.mark.parametrize(
    ("dice", "after"), [("9 5", (-4, 4)), ("11 9", (-2, 2)), ("9 9", (0, 0)), ("12 3", (-1, 1))]
)
def test_ruling_lost_exchange_is_a_failure(dice, after):
    assert tallies(contest(rulings={"lost_exchange": "failure"}).play(f"press {dice}")) == after


def test_x11_equilibrium_holds_a_tally_at_zero_and_the_opponent_gains_in_full():
    steady = {"equilibrium": True}
    game = contest(steady, (), {"exorcist_tally": 2}).play("press 12 11")
    assert (tallies(game), "Equilibrium" in game.log()) == ((1, 1), False)
    assert tallies(game.play("act", "press 16 11")) == (0, 6)
    assert "Ann's Equilibrium keeps" in game.log()
    assert tallies(game.play("disrupt")) == (0, 6)
    assert tallies(contest((), steady).play("pass", "fight 15 11")) == (4, 0)


def test_x11_equilibrium_holds_against_the_gm_too():
    scene = exorcism({"equilibrium": True}, state={"exorcist_tally": -1})
    refuse(scene, "never falls below 0", "state.exorcist_tally")
    refuse_move(contest((), {"equilibrium": True}), "set possessor_tally=-1", "never falls")
    assert tallies(contest().play("press 14 11", "set exorcist.equilibrium=true")) == (0, 3)


def test_x12_act_changes_nothing_and_strike_needs_an_ocv():
    game = contest().play("pass")
    refuse_move(game, "strike", "not open")
    assert (tallies(game.play("act")), rolled(game)) == ((0, 0), [])


@pytest.mark.parametrize(
    ("hurts", "dice", "hurt"),
    [(100, "12", 1), (100, "13", 0), (40, "12 40", 1), (40, "12 41", 0), (99, "12 100", 0)],
)
def test_x12_a_hit_that_hurts_disrupts(hurts, dice, hurt):
    game = contest((), {"ocv": 3, "hurts": hurts}).play("pass", f"strike {dice}")  # 11 + 3 - 2
    assert (tallies(game), "recover" in moves(game)) == ((-hurt, 0), hurt)
    assert rolled(game) == ["3d6", "d100"][: len(dice.split())]
    assert cited(game)[-1] == ("X13" if hurt else "X12")
    assert ("strikes, and it hurts" in game.log()) == hurt


def test_x12_a_miss_rolls_no_d100():
    assert rolled(contest((), {"ocv": 3, "hurts": 40}).play("pass", "strike 13")) == ["3d6"]


def test_x12_the_odds_say_that_they_ignore_knock_outs():
    assert "knock-outs" in shapes(contest((), {"ocv": 0}), of="workings")[0].text
    assert shapes(contest(), of="workings") == []


def test_x13_several_disruptions_cost_one_each_and_one_phase():
    game = contest().play("disrupt", "disrupt")
    assert (tallies(game), phase(game)) == ((-2, 0), (1, 12, "exorcist"))
    assert moves(game) - GMS == {"recover"}
    assert moves(game.play("recover", "act")) - GMS == {"press", "disengage"}


def test_x13_a_lost_phase_does_not_count_toward_initiating():
    game = Game(exorcism()).play("initiate", "disrupt", "act", "recover", "act")
    assert (tallies(game), "initiate" in moves(game)) == ((-1, 0), True)


def test_x13_a_disrupted_exorcist_defends_as_usual():
    game = contest().play("pass", "disrupt", "fight 6 8")
    assert (tallies(game), "recover" in moves(game)) == ((-1, 2), True)


def test_x13_pass_skips_a_phase_at_no_cost():
    game = Game(exorcism({"rapid": True})).play("pass", "pass")
    assert (tallies(game), "initiate" in moves(game)) == ((0, 0), True)
    assert "Ann lets the Phase pass.\nImp lets the Phase pass." in game.log()
    assert "press" in moves(contest().play("disrupt", "pass", "pass"))
    assert "recover" in moves(contest().play("pass", "disrupt", "pass"))


@pytest.mark.parametrize(
    ("dice", "outcome", "after"),
    [
        ("6 12", "disengaged", (0, 0)),
        ("4 10", "disengaged", (0, 0)),
        ("6 11", None, (0, 0)),
        ("5 4", None, (0, 0)),
        ("7 18", None, (-1, 1)),
        ("9 3", None, (-3, 3)),
    ],
)
def test_x14_disengaging_is_at_minus_five(dice, outcome, after):
    game = contest().play(f"disengage {dice}")
    assert (game.turn.outcome, tallies(game)) == (outcome, after)
    assert ("Ann breaks off" if outcome else "Ann fails to break off") in game.log()


def test_x14_escape_helps_only_an_exorcist():
    talent = {"escape": True}
    assert tallies(contest(talent).play("disengage 12 11")) == (-2, 2)
    assert tallies(contest((), talent).play("pass", "disengage 12 11")) == (6, -6)


def test_ruling_failed_disengage_is_free():
    game = contest(rulings={"failed_disengage": "free"}).play("disengage 9 18")
    assert (game.turn.outcome, tallies(game)) == (None, (0, 0))


@pytest.mark.parametrize("tenacity", [0, 3])
def test_x15_the_goal_is_ten_and_the_opponents_tenacity(tenacity):
    game = contest({"tenacity": 7}, {"tenacity": tenacity}, {"exorcist_tally": 8 + tenacity})
    assert game.play("press 10 11").turn.outcome is None
    assert game.play("fight 12 11").turn.outcome == "exorcised"  # through its own failure
    assert game.state == UNHURT | {"exorcist_tally": 10 + tenacity, "possessor_tally": -1}
    assert (moves(game), game.log().endswith("Ann wins: Imp is cast out.")) == (set(), True)


def test_x15_abandoning_brings_no_drain():
    game = Game(exorcism()).play("abandon")
    assert (game.turn.outcome, game.scene.exorcist.drains) == ("abandoned", ())
    assert game.log().endswith("Ann abandons the exorcism.")


@pytest.mark.parametrize("choice", ["jump", "stay"])
def test_x16_a_drain_and_then_the_possessors_choice(choice):
    game = beaten(drain=7)
    assert (game.turn.outcome, game.state["to_act"], game.state["drain"]) == (None, "possessor", 7)
    assert movers(game) == {"jump": ("possessor",), "stay": ("possessor",)}
    assert game.play(choice).turn.outcome == "failed"
    jumped = choice == "jump"
    assert game.state == UNHURT | {
        "exorcist_tally": -7,
        "possessor_tally": 16,
        "drain": 7,
        "jumped": jumped,
    }
    assert game.scene.exorcist.possessed_by == ("Imp" if jumped else None)
    assert ("possesses Ann." if jumped else "stays in its host.") in game.log()


@pytest.mark.parametrize(
    ("exorcist", "possessor", "why"),
    [
        ({}, {"can_jump": False}, "no power to change host"),
        ({"immunity": True}, {}, "Immunity bars a jump"),
    ],
)
def test_x16_sometimes_it_must_stay(exorcist, possessor, why):
    game = beaten(exorcist, possessor)
    assert (game.turn.outcome, game.state["jumped"], why in game.log()) == ("failed", False, True)


def test_x16_immunity_is_no_help_against_mind_control():
    assert "jump" in moves(beaten({"immunity": True}, {"power": "mind_control"}))


@pytest.mark.parametrize(
    ("edition", "drains", "ego"),
    [("6e", [7], 13), ("5e", [7], 17), ("5e", [7, 5], 14), ("6e", [18, 18], 0)],
)
def test_x17_ego_lost(edition, drains, ego):
    drained = {"ego": 20, "edition": edition, "drains": [{"points": each} for each in drains]}
    game = Game(exorcism(drained))
    assert game.facts["exorcist_roll"] == {0: 9, 13: 12, 14: 12, 17: 12}[ego]
    assert conditions(game, game.scene.exorcist) == [f"Drained of {sum(drains)}: EGO {ego} of 20"]


def test_x17_later_scenes_use_the_lowered_ego_and_points_count_as_they_return():
    first = beaten({"ego": 20, "fade": 4}).play("stay")
    assert "EGO falls from 20 to 8" in first.log()
    game = Game(exorcism({"ego": 20}, {"name": "Other"}), first.campaign)
    assert game.facts["exorcist_roll"] == 11
    assert phase(game.play("pass")) == (2, 6, "possessor")  # EGO 8 now goes after EGO 10
    assert game.play("advance 1d").facts["exorcist_roll"] == 12
    assert "Ann's Drain fades: 7 points still out, and EGO is 13." in game.log()


def test_x17_a_new_drain_joins_the_old():
    game = beaten({"ego": 20, "drains": [{"points": 4}]}, drain=5)
    assert "EGO falls from 16 to 11" in game.log()


def test_x17_a_character_keeps_their_last_hundred_drains():
    drains = [{"points": 50}] * 100
    kept = beaten({"drains": drains}, drain=5).scene.exorcist.drains
    assert (len(kept), kept[-1].points) == (100, 5)
    refuse(exorcism({"drains": drains + drains[:1]}), "limit is 100")
    refuse(exorcism({"drains": [{"points": 51}]}), "1 to 50")


def out(game):
    """The points of Drain that are outstanding."""
    marks = conditions(game, game.scene.exorcist)
    return int(marks[0].split()[2].rstrip(":")) if marks else 0


@pytest.mark.parametrize(
    ("fade", "back"),
    list(
        enumerate(
            [
                "2028-01-04T22:00",
                "2027-04-04T22:00",
                "2027-02-04T22:00",
                "2027-01-11T22:00",
                "2027-01-05T22:00",
                "2027-01-05T04:00",
                "2027-01-04T23:00",
                "2027-01-04T22:20",
            ]
        )
    ),
)
def test_x18_five_points_return_each_interval(fade, back):
    game = Game(exorcism({"fade": fade, "drains": [{"points": 11}]}))
    assert out(game.play(f"advance to={back}")) == 6
    assert out(game.play("undo", f"advance to={back[:-5]}{_minute_before(back)}")) == 11


def _minute_before(moment):
    minutes = int(moment[-5:-3]) * 60 + int(moment[-2:]) - 1
    return f"{minutes // 60:02}:{minutes % 60:02}"


def test_x18_months_count_from_the_drains_own_date():
    drained = {"fade": 2, "drains": [{"points": 11}]}
    game = Game(exorcism(drained, calendar={"now": "2027-01-31"}))
    for day, left in [("02-27", 11), ("02-28", 6), ("03-30", 6), ("03-31", 1), ("04-30", 0)]:
        assert out(game.play(f"advance to=2027-{day}")) == left
    assert "1 point still out" in game.log()
    assert "nothing is left of it, and EGO is 10." in game.log()
    assert game.scene.exorcist.drains == ()


def test_x18_each_drain_has_its_own_clock():
    drains = [{"points": 5, "date": "2026-03-01"}, {"points": 12, "date": "2025-06-01"}]
    game = Game(exorcism({"drains": drains}))
    assert out(game) == 5 + 7
    assert out(game.play("advance to=2027-03-01")) == 7
    assert len(game.scene.exorcist.drains) == 1
    assert out(game.play("advance to=2027-06-01")) == 2


def test_the_sources_first_example():
    game = contest({"ego": 18, "overall_levels": 2}, {"ego": 15, "mind_control": 60})
    assert game.facts == {"exorcist_roll": 15, "possessor_roll": 12, "possessor_defence": 15}
    assert tallies(game.play("press 17 12")) == (-2, 2)
    assert tallies(game.play("fight 4 15 10", "stay")) == (-2, 10)
    assert game.log().splitlines()[1:] == [
        "Ann rolls 3d6 to press: 17 (typed) against 15 (9 base, +4 for EGO 18, +2 Overall Levels), "
        "margin -2. Failure.",
        "Imp rolls 3d6 to defend: 12 (typed) against 15 (9 base, +3 for EGO 15, "
        "+3 for Mind Control 60), "
        "margin 3. Success.",
        "Ann presses.",
        "Ann's tally falls by 2 to -2; Imp's tally rises by 2 to 2.",
        "Imp rolls 3d6 to fight: 4 (typed) against 12 (9 base, +3 for EGO 15), margin 8. Success.",
        "Ann rolls 3d6 to defend: 15 (typed) against 15 (9 base, +4 for EGO 18, "
        "+2 Overall Levels), "
        "margin 0. Success.",
        "Imp fights.",
        "Imp's tally rises by 8 to 10.",
        "Imp wins: the exorcism has failed.",
        "Ann rolls 3d6 for the Drain: 10 (typed).",
        "Ann is drained of 10 points: EGO falls from 18 to 8.",
        "Imp stays in its host.",
    ]


def test_the_sources_second_example():
    game = contest(state={"exorcist_tally": 3}).play("pass", "disrupt", "act")
    assert (tallies(game), moves(game) - GMS) == ((2, 0), {"recover"})
    assert "Ann is disrupted, losing their next Phase." in game.log()


def test_the_sources_third_example():
    game = contest({"tenacity": 5}, (), {"possessor_tally": 13}).play("pass", "fight 10 11")
    assert "jump" not in moves(game)
    assert "jump" in moves(game.play("pass", "fight 10 11"))


def test_the_log_shows_the_sums_of_faith_and_strikes():
    game = contest(BELIEVER, {"ocv": 3, "hurts": 40})
    game.play("press 12 12 8", "strike 12 40", "recover", "strike 13", "pass", "strike 5 41")
    for line in [
        "for faith: 12 (typed) against 12 (faith skill), margin 0. It adds 1.",
        "to press: 12 (typed) against 12 (9 base, +2 for EGO 10, +1 faith), margin 0. Success.",
        "Ann gains no ground, so no tally moves.",
        "to strike: 12 (typed) against 12 (11 base, +3 OCV, -2 DCV), margin 0. A hit.",
        "40 (typed) against 40 (percent). It hurts.",
        "Ann spends the Phase recovering.",
        "margin -1. A miss.\nImp strikes, to no effect.\nAnn lets",
        "It does not get through.",
    ]:
        assert line in game.log()


def test_x12_an_ocv_of_zero_can_strike():
    assert tallies(contest((), {"ocv": 0}).play("pass", "strike 10")) == (0, 0)


def test_x16_the_choice_comes_in_the_phase_that_ended_it():
    assert phase(beaten({"spd": 3}, start_segment=4)) == (1, 4, "possessor")


def test_x18_routine_fading_is_folded_and_the_end_of_it_is_not():
    log = Game(exorcism({"drains": [{"points": 25}]})).play("advance 9y").log()
    assert ("A Drain fades (Ann, 4 times)." in log, "nothing is left of it" in log) == (True, True)
