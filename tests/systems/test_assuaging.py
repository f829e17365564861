"""Feeding: A1-A13, A16, A24 and A25. Her chance on a plain victim is 50, for 4 points."""

import icepool
import pytest
from helpers import Game, odds_of
from pytest import approx
from systems.tables import assuaging, cited, refuse, refuse_move, refused, rolled, victim
from systems.told import effects, lines, says

RAPACIOUS = {"spells": ["rapacious_assuaging"]}
GRADES = {"critical": "a critical success", "failure": "and fails", "fumble": "and fumbles"}
BY_CHAWE = {"drain": "chawe"}


def game_of(*victims, **more):
    return Game(assuaging(*victims, **more))


def figures(game):
    """Her Pool, then each victim's Solar-Ka and contamination."""
    state = game.state
    return state["pool"], *((v["solar_ka"], v["black_moon"]) for v in state["victims"])


def chance(*victims, **more):
    return game_of(*victims, **more).facts["chance"]


def grade(game):
    """The grade of the last feeding. The scene does not keep it, so the log must name it."""
    (named,) = [grade for grade, words in GRADES.items() if says(game, "A6", words)] or ["success"]
    assert says(game, "A6", "feeds") == (named in ("success", "critical"))
    return named


@pytest.mark.parametrize(("face", "amount"), [(1, 0), (4, 3), (8, 7)])
def test_a1_a_random_intensity_is_a_d8_less_one(face, amount):
    game = game_of(victim(intensity="random")).play(f"feed {face} 50")
    assert (figures(game), rolled(game)) == ((10 + amount, (10 - amount, 0)), ["d8", "d100"])
    assert [line.total for line in lines(game, "A1")] == [face]


def test_a1_the_gm_rates_from_0_to_7():
    refuse(assuaging(victim(intensity=8)), "0 to 7", "victims.1.intensity")


def test_a2_she_must_see_the_victim_within_five_metres_a_point_of_core():
    assert chance(victim(distance=50)) == 0
    refuse_move(game_of(victim(distance=50.1)), "feed", "51 metres away, and must be within 50")
    refuse_move(game_of(victim(visible=False)), "feed", "out of sight")


def test_a2_she_cannot_feed_while_hibernating():
    refuse_move(game_of(her={"hibernating": True}), "feed", "hibernating")
    with refused("hibernating"):
        odds_of(assuaging(her={"hibernating": True}))


def test_a3_one_try_between_sunrises_whatever_its_result():
    game = game_of().play("feed 90", "advance to=2027-01-05T08:30")
    refuse_move(
        game,
        "feed",
        r"Ann is already tried today \(A3\). She can try again from Tue 5 Jan 2027 08:4",
    )
    assert figures(game.play("advance to=sunrise", "feed 50")) == (14, (6, 0))


@pytest.mark.parametrize(("full", "sunday"), [(11, "10 Jan"), (12, "17 Jan"), (30, "23 May")])
def test_a3_a_recovering_victim_is_barred_until_the_last_sunday(full, sunday):
    game = game_of(victim(max_solar_ka=full))
    refuse_move(game, "feed", f"recovering .A3.. She can try again from Sun {sunday} 2027")


def test_a3_a_refused_feeding_does_not_use_up_the_day():
    game = game_of(victim(), victim("Bo", visible=False))
    refuse_move(game, "feed Ann,Bo", "Bo is out of sight")
    assert grade(game.play("feed Ann 50")) == "success"


@pytest.mark.parametrize(
    ("theirs", "expected"),
    [
        ({"solar_ka": 7, "emotion": "joy"}, 65),
        ({"solar_ka": 25, "emotion": None}, -25),
        ({"emotion": "Fear"}, 62),
        ({"stranger": True}, 42),
        ({"distance": 5}, 62),
        ({"distance": 5.1}, 56),
    ],
)
def test_a4_her_chance(theirs, expected):
    assert chance(victim(**theirs), her={"traits": {"fear": 12}}) == expected


@pytest.mark.parametrize(("distance", "expected"), [(3, 50), (5, 50), (6, 49), (20, 35)])
def test_ruling_distance_counts_only_beyond_five(distance, expected):
    assert chance(victim(distance=distance), rulings={"distance": "beyond_five"}) == expected


def test_a5_the_willing_give_core_times_five_and_the_other_terms_stay():
    willing = victim(solar_ka=30, willing=True, stranger=True, distance=7)
    assert chance(willing, her={"core": 14, "traits": {"fear": 3}}) == 70 + 3 - 20 - 7
    assert grade(game_of(victim(willing=True)).play("feed 51")) == "failure"


def test_ruling_willing_is_an_automatic_success():
    game = game_of(victim(willing=True), victim("Bo"), rulings={"willing": "automatic"})
    assert rolled(game.play("feed Ann,Bo 90")) == ["d100"]
    game.play("undo", "feed Ann")
    assert (rolled(game), grade(game), figures(game)[0]) == ([], "success", 14)


def percents(chance, **rulings):
    outcomes = odds_of(assuaging(feeding={"bonus": chance - 50}, rulings=rulings)).outcomes
    return [round(100 * outcomes.get(key, 0)) for key in ("critical", "success", "fumble")]


@pytest.mark.parametrize(
    ("chance", "critical", "success", "fumble"),
    [
        (-30, 1, 0, 5),
        (2, 1, 1, 5),
        (19, 1, 18, 5),
        (20, 2, 18, 5),
        (21, 2, 19, 4),
        (59, 5, 54, 3),
        (80, 8, 72, 2),
        (81, 8, 73, 1),
        (150, 15, 84, 1),
    ],
)
def test_a6_how_many_rolls_have_each_grade(chance, critical, success, fumble):
    assert percents(chance) == [critical, success, fumble]


def test_a6_where_the_grades_fall():
    grades = {"5": "critical", "6": "success", "50": "success", "51": "failure", "97": "failure"}
    grades |= {"98": "fumble", "00": "fumble"}
    game = game_of()
    for die, expected in grades.items():
        assert grade(game.play(f"feed {die}")) == expected
        game.play("undo")


@pytest.mark.parametrize(("chance", "critical"), [(-5, 1), (20, 1), (21, 2), (100, 5)])
def test_ruling_criticals_on_a_twentieth(chance, critical):
    assert percents(chance, criticals="twentieth")[0] == critical


@pytest.mark.parametrize(
    ("pool", "dice", "after", "khaiba", "rules"),
    [
        (10, "50", (14, (6, 0)), 0, ["A6", "A8", "A7"]),
        (10, "5 3", (17, (3, 0)), 0, ["A6", "A8", "A7"]),
        (10, "51", (10, (10, 0)), 0, ["A6"]),
        (10, "99", (6, (10, 4)), 1, ["A6", "A7", "A10", "A23"]),
        (3, "99", (0, (10, 3)), 1, ["A6", "A7", "A10", "A23"]),
    ],
)
def test_a7_the_amount_is_drained_or_lost(pool, dice, after, khaiba, rules):
    game = game_of(her={"pool": pool}).play(f"feed {dice}")
    assert (figures(game), game.state["khaiba"], effects(game)) == (after, khaiba, rules)


def test_a7_fumbled_points_that_nobody_can_take_vanish():
    game = game_of(victim(solar_ka=3, black_moon=2)).play("feed 100")
    assert (figures(game), len(lines(game, "A10"))) == ((6, (3, 3)), 2)  # 1 is held, and 3 vanish


@pytest.mark.parametrize(("solar_ka", "gain"), [(5, 4), (3, 2), (1, 0)])
def test_a8_solar_ka_stops_at_one_and_she_gains_only_that(solar_ka, gain):
    assert figures(game_of(victim(solar_ka=solar_ka)).play("feed 50")) == (10 + gain, (1, 0))


@pytest.mark.parametrize(("pool", "excess"), [(16, 0), (17, 1), (20, 4)])
def test_a9_the_excess_over_twice_her_core_goes_into_the_victim(pool, excess):
    game = game_of(her={"pool": pool}).play("feed 50")
    assert figures(game) == (20, (6, excess))
    assert cited(game)[3] == ("A9" if excess else "A7")


def test_a9_her_pool_starts_at_her_core_and_never_above_the_maximum():
    assert game_of(her={"pool": None, "core": 13}).state["pool"] == 13
    refuse(assuaging(her={"pool": 21}), "at most 20", "selenim.pool")


def test_a10_contamination_is_capped_by_solar_ka_after_the_drain():
    assert figures(game_of(victim(intensity=7), her={"pool": 20}).play("feed 50")) == (20, (3, 3))
    game = game_of(victim(black_moon=7)).play("feed 50")
    assert (figures(game), "A10" in cited(game)) == ((14, (6, 6)), True)
    assert "A10" not in cited(game_of(victim(black_moon=6)).play("feed 50"))
    refuse(assuaging(victim(black_moon=11)), "no more than their Solar-Ka", "victims.1.black_moon")


def test_a11_a_group_is_as_hard_as_its_hardest_parts():
    ann, bo = victim(distance=8, willing=True), victim("Bo", solar_ka=13, emotion="FEAR")
    assert chance(ann, bo, victim("Cy", stranger=True)) == 35 - 8 - 20
    assert chance(ann, bo | {"willing": True}) == 50 - 8


def test_a11_a_group_shares_an_emotion_and_each_is_open():
    game = game_of(victim(), victim("Bo", emotion="joy"), victim("Cy", max_solar_ka=11))
    refuse_move(game, "feed Ann,Bo", "Ann feels fear and Bo feels joy")
    refuse_move(game, "feed Ann,Cy", "Cy is recovering")
    refuse_move(game, "feed Ann,ann", "named twice")
    refuse_move(game, "feed", "Say whom, as victims=NAME: Ann, Bo or Cy")


@pytest.mark.parametrize(("face", "amount"), [(8, 4), (2, 1)])
def test_a11_the_lowest_intensity_and_one_d8(face, amount):
    random = {"intensity": "random"}
    game = game_of(
        victim(intensity=6), victim("Bo"), victim("Cy", **random), victim("Di", **random)
    )
    game.play(f"feed {face} 5 2 1")
    assert (rolled(game), figures(game)[0]) == (["d8", "d100", "d6", "d6"], 10 + amount + 2 + 1)
    assert [(line.rule, line.total) for line in lines(game, kind="roll")[2:]] == [
        ("A11", 2),
        ("A7", 1),
    ]


def test_a11_points_are_dealt_in_the_feedings_order_passing_over_the_spent():
    game = game_of(victim(), victim("Bo", solar_ka=2), victim("Cy"), her={"pool": 16})
    # 8 drained: Cy 4, Bo 1, Ann 3. Then 4 overflow: Cy 2, Bo 1, Ann 1.
    assert figures(game.play("feed Cy,Bo,Ann 50 4")) == (20, (7, 1), (1, 1), (6, 2))
    assert figures(game.play("undo", "feed Bo,Cy,Ann 99 5")) == (7, (10, 3), (2, 2), (10, 4))
    assert rolled(game.play("undo", "feed 60")) == ["d100"]
    refuse_move(game, "feed Cy", "already tried")


@pytest.mark.parametrize("kind", ["nephilim", "selenim", "ar_kaim"])
def test_a12_immortals_yield_nothing(kind):
    game = game_of(victim(kind=kind), victim("Bo"))
    refuse_move(game, "feed Bo,Ann", "Ann is an Immortal")
    for die in (1, 50):
        assert (grade(game.play(f"feed Ann {die}")), rolled(game)) == ("failure", ["d100"])
        assert (figures(game)[:2], says(game, "A12", "Shouit")) == ((10, (10, 0)), True)
        game.play("undo")
    game.play("feed Ann 100")
    after = (figures(game)[:2], game.state["khaiba"], says(game, "A10", "POT"))
    assert after == (((6, (10, 4)), 1, True) if kind == "nephilim" else ((10, (10, 0)), 0, False))


@pytest.mark.parametrize("kind", ["ghost", "summoning"])
def test_a13_ghosts_and_summonings_cannot_be_fed_on(kind):
    refuse_move(game_of(victim(kind=kind)), "feed", f"Ann is a {kind}.*A13")


def test_a16_she_must_know_the_spell():
    refuse_move(game_of(), "feed rapacious=true", "does not know")
    refuse(assuaging(feeding={"rapacious": True}), "does not know")


def test_a16_it_lifts_the_floor_and_may_kill():
    game = game_of(victim(solar_ka=3, black_moon=1), her=RAPACIOUS, feeding={"rapacious": True})
    assert figures(game.play("feed rapacious=false 50")) == (12, (1, 1))
    assert (game.scene.victims[0].flared, game.scene.selenim.stolen_memories) == (False, 0)
    assert figures(game.play("undo", "feed 50")) == (13, (0, 0))
    assert (game.scene.victims[0].dead, game.scene.selenim.stolen_memories) == (True, 1)
    assert (game.scene.victims[0].flared, len(lines(game, "A16", "ending"))) == (True, 1)
    assert says(game, "A16", "dementia")
    refuse_move(game.play("advance 1w"), "feed", "Ann is dead")


@pytest.mark.parametrize(("intensity", "dice"), [(0, "50"), (7, "1 6")])
def test_a16_the_recovering_give_exactly_one_and_only_once_a_day(intensity, dice):
    game = game_of(victim(max_solar_ka=12, intensity=intensity), her=RAPACIOUS)
    assert figures(game.play(f"feed rapacious=true {dice}")) == (11, (9, 0))
    refuse_move(game, "feed rapacious=true", "already tried")


def test_a16_in_a_group_the_recovering_give_at_most_one():
    weak = {"max_solar_ka": 12, "intensity": 0}
    game = game_of(victim(**weak), victim("Bo"), victim("Cy", **weak), her=RAPACIOUS)
    assert figures(game.play("feed rapacious=true 50 6")) == (16, (9, 0), (6, 0), (9, 0))
    game.play("undo", "feed rapacious=true 50 2")
    assert [each.flared for each in game.scene.victims] == [True, True, False]
    assert game.scene.selenim.stolen_memories == 2


def test_a16_nothing_drained_steals_nothing():
    game = game_of(victim(intensity=0), her=RAPACIOUS).play("feed rapacious=true 50")
    assert (game.scene.victims[0].flared, game.scene.selenim.stolen_memories) == (False, 0)
    assert "A16" not in cited(game)


def test_a24_a_chawe_pool_holds_twice_con_and_modifier():
    her, chawe = {"con": 9, "meta_modifier": -3}, {"pool": "chawe"}
    assert figures(game_of(her=her, rulings=chawe).play("feed 50")) == (12, (6, 2))
    assert game_of(her=her | {"con": 4, "pool": None}, rulings=chawe).state["pool"] == 2
    refuse(assuaging(rulings=chawe), "needs her CON", "selenim.con")
    refuse(assuaging(her=her | {"con": 3}, rulings=chawe), "at least 1", "selenim.con")


def test_ruling_pool_ignores_con_by_default():
    assert figures(game_of(her={"con": 3}).play("feed 50")) == (14, (6, 0))


def test_ruling_drain_takes_chawe_and_every_victim_needs_some():
    refuse(assuaging(rulings=BY_CHAWE), "Ann needs this", "victims.1.chawe")
    game = game_of(victim(chawe=30), rulings=BY_CHAWE)
    assert (game.facts["chance"], figures(game.play("feed 50"))) == (50, (14, (10, 0)))
    assert (game.scene.victims[0].chawe_lost, effects(game)) == (4, ["A6", "A25", "A7"])
    assert figures(game.play("advance to=sunrise", "feed 50"))[0] == 14 - 1 + 4  # not recovering


def test_a25_a_victim_gives_what_contamination_and_losses_leave():
    game = game_of(victim(chawe=6, black_moon=2, chawe_lost=1), rulings=BY_CHAWE).play("feed 50")
    assert (figures(game), game.scene.victims[0].chawe_lost) == ((13, (10, 2)), 4)
    assert says(game, "A25", "fatigued")
    spent = game_of(victim(chawe=1, black_moon=2), rulings=BY_CHAWE)
    assert figures(spent.play("feed 50")) == (10, (10, 2))


def test_a25_rapacious_feeding_and_sacrifice_still_take_solar_ka():
    game = game_of(victim(chawe=9, willing=True), her=RAPACIOUS, rulings=BY_CHAWE)
    game.play("feed rapacious=true 50", "sacrifice points=2")
    assert (figures(game), game.scene.victims[0].chawe_lost) == ((16, (4, 0)), 0)


def test_a_feeding_agrees_with_icepool():
    def result(intensity, roll, extra):
        """Drained, Pool and contamination, at a chance of 65 with 16 points of 20."""
        if roll >= 99:
            return icepool.Vector((0, 16 - intensity, min(intensity, 7)))
        drained = min(6, intensity + extra * (roll <= 6)) * (roll <= 65)
        excess = max(0, 16 + drained - 20)
        return icepool.Vector((drained, 16 + drained - excess, min(excess, 7 - drained)))

    die = icepool.map(result, icepool.d8 - 1, icepool.d100, icepool.d6)
    means = [float(die.marginals[at].mean()) for at in range(3)]
    odds = odds_of(assuaging(victim(solar_ka=7, intensity="random"), her={"pool": 16}))
    assert [odds.means[key] for key in ("drained", "pool", "black_moon")] == approx(means)
    assert odds.outcomes == approx(
        {"critical": 0.06, "success": 0.59, "failure": 0.33, "fumble": 0.02}
    )


def test_with_no_legal_group_the_odds_are_each_victims_own():
    odds = odds_of(
        assuaging(victim(), victim("Bo", solar_ka=8, emotion="joy"), victim("Cy", kind="ghost"))
    )
    ann, bo, cy = odds.each["victims"]
    assert (odds.outcomes, ann["facts"], bo["facts"]) == ({}, {"chance": 50}, {"chance": 60})
    assert "ghost" in str(cy)
    with refused("Nobody is here"):
        odds_of(assuaging() | {"victims": []})


def test_a11_two_are_a_group():
    assert figures(game_of(victim(), victim("Bo")).play("feed 50 1")) == (15, (7, 0), (8, 0))
