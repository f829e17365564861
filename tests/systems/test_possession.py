"""P1-P10, and a possession at the table."""

import icepool
import pytest
from helpers import Game, odds_of
from pytest import approx
from systems.tables import (
    PLAYERS,
    conditions,
    levers,
    movers,
    moves,
    possession,
    pulled,
    refuse,
    refuse_move,
    shapes,
)
from systems.told import effects, known_to_players, lines, says, spoken_of

from vade.core.views.shapes import Fact, Grid, Meter

WORTH = {
    6: "circle",
    5: "sanctuary strong_willed",
    4: "fought_off_before proven_ward",
    3: "endangers_loved_ones among_experts",
    2: "endangers_allies warned opposite_alignment among_friends",
    1: "not_alone",
    -1: "alone noncombatant_woman surprised minor_manifestation",
    -2: "frightened same_alignment minor_insanity distracted",
    -3: "tempted awed child evil_act",
    -4: "place_of_power weak_willed phobia handled_relic",
    -5: "willing_servant host_contact",
    -6: "empty_shell",
}


def modifier(entity=(), rulings=(), **target):
    return Game(possession(target, entity, rulings=dict(rulings))).facts["modifier"]


def endings(game):
    """Whom each of the last move's endings speaks of."""
    return [spoken_of(line) for line in lines(game, "P4", "ending")]


def test_p1_form_reach_and_life():
    refuse(possession((), {"form": "physical"}), "physical form", "entity.form")
    refuse(possession((), {"adjacent": False}), "next to", "entity.adjacent")
    refuse(possession({"living": False}), "living", "target.living")
    assert "attempt" in moves(Game(possession((), {"form": "fragment"})))


def test_p2_one_attempt_a_round():
    game = Game(possession(attempts=3))
    for round_ in (1, 2, 3):
        assert game.turn.prompt == f"Round {round_}: Imp reaches for Ann"
        assert game.play("attempt 1 1").state == {"attempts": round_}
    refuse_move(game, "attempt", "not open")


@pytest.mark.parametrize(
    ("dice", "outcome"),
    [("14 10", "possessed"), ("13 10", "resisted"), ("11 10", "resisted"), ("20 18", "resisted")],
)
def test_p3_the_entity_must_beat_the_total(dice, outcome):
    game = Game(possession({"save": 4}, {"bonus": 1})).play(f"attempt {dice}")
    assert (game.turn.outcome, effects(game)) == (outcome, ["P3", "P4"])


def test_p3_everything_adds_up_with_no_cap():
    body = {"hours_awake": 80, "hp": 1, "max_hp": 9, "illness": 4, "rituals": "years"}
    assert modifier(save=-3, circumstances=["empty_shell", "child"], **body) == -30
    assert odds_of(possession({"save": 19})).outcomes == {"resisted": 1}
    assert odds_of(possession({"save": -20})).outcomes == {"possessed": 1}


@pytest.mark.parametrize(
    ("save", "dice", "outcome"),
    [
        (30, "20 19", "possessed"),
        (-30, "20 20", "resisted"),
        (-30, "1 20", "resisted"),
        (30, "19 1", "resisted"),
        (-30, "1 19", "possessed"),
    ],
)
def test_ruling_natural_20_wins(save, dice, outcome):
    game = Game(possession({"save": save}, rulings={"natural_20": "wins"})).play(f"attempt {dice}")
    assert game.turn.outcome == outcome


def test_p4_possession_is_at_once():
    game = Game(possession(attempts=5)).play("attempt 2 2")
    assert (game.turn.outcome, endings(game)) == (None, [])
    assert game.play("attempt 3 2").turn.outcome == "possessed"
    assert (game.scene.target.possessed_by, endings(game)) == ("Imp", [["Imp", "Ann"]])
    assert (game.odds.outcomes, game.odds.means) == ({"possessed": 1}, {"attempts": 0})


def test_p4_resisted_when_the_attempts_run_out_or_the_entity_withdraws():
    game = Game(possession()).play("attempt 2 2")
    assert (game.turn.outcome, endings(game)) == ("resisted", [["Ann"]])
    game = Game(possession(attempts=5))
    assert movers(game) == {"attempt": ("entity",)} | dict.fromkeys(
        ["withdraw", "fail", "one_more_round"], ()
    )
    assert (game.play("withdraw").turn.outcome, moves(game)) == ("resisted", set())
    assert endings(game) == [["Imp", "Ann"]]


@pytest.mark.parametrize(("worth", "keys"), WORTH.items())
def test_p5_what_each_circumstance_is_worth(worth, keys):
    assert {modifier(circumstances=[key]) for key in keys.split()} == {worth}


def test_p5_each_counts_once_and_none_is_inferred():
    assert modifier() == 0
    assert modifier(circumstances=["among_friends", "among_friends"]) == 2
    refuse(possession({"circumstances": ["circel"]}), "Did you mean circle")


@pytest.mark.parametrize(
    ("names", "against"),
    [
        ("good principled scrupulous", {"good": -2, "selfish": 0, "evil": 2}),
        ("selfish unprincipled anarchist", {"good": 0, "selfish": -2, "evil": 0}),
        ("evil miscreant aberrant diabolic", {"good": 2, "selfish": 0, "evil": -2}),
    ],
)
def test_p6_alignments_decide_their_rows(names, against):
    for name in names.split():
        assert {g: modifier({"alignment": g}, alignment=name) for g in against} == against


def test_p6_one_alignment_decides_nothing_and_ticking_changes_nothing():
    evil = {"alignment": "evil"}
    assert modifier(evil) == modifier(**evil) == 0
    assert modifier(evil, circumstances=["opposite_alignment"]) == 2
    assert modifier(evil, alignment="aberrant", circumstances=["same_alignment"]) == -2


def test_p7_lack_of_sleep():
    bands = {11: 0, 12: -1, 23: -1, 24: -2, 47: -2, 48: -3, 79: -3, 80: -4, 500: -4}
    assert {hours: modifier(hours_awake=hours) for hours in bands} == bands


def test_p7_the_worse_of_sleep_and_exhaustion_counts():
    assert [modifier(hours_awake=24, exhaustion=size) for size in (1, 3)] == [-2, -3]


def test_p8_wounds():
    bands = {20: 0, 11: 0, 10: -3, 5: -3, 4: -4, 0: -4, -3: -4}
    assert {hp: modifier(hp=hp, max_hp=20) for hp in bands} == bands
    assert [modifier(hp=hp, max_hp=21) for hp in (11, 10, 6, 5)] == [0, -3, -3, -4]
    refuse(possession({"hp": 3}), "as well as", "target.max_hp")
    assert modifier(max_hp=3) == 0


def test_p8_illness_adds_to_wounds():
    assert modifier(hp=10, max_hp=20, illness=2) == -5
    refuse(possession({"illness": 1}), "not known", "target.illness")


def test_ruling_wounds_and_illness_only_the_worse():
    worse = {"wounds_and_illness": "worse"}
    assert [modifier((), worse, hp=10, max_hp=20, illness=size) for size in (2, 4)] == [-3, -4]


def test_p9_softening_up():
    spans = {"none": 0, "days": -3, "weeks": -4, "months": -5, "years": -6}
    assert {span: modifier(rituals=span) for span in spans} == spans
    assert [modifier(rituals="days", failed_spells=count) for count in (2, 9)] == [-3, -9]


def test_ruling_softening_adds_up():
    assert modifier((), {"softening": "both"}, rituals="days", failed_spells=2) == -5
    assert modifier((), {"softening": "both"}) == 0


@pytest.mark.parametrize(
    "pair",
    [
        ("alone", "not_alone"),
        ("alone", "among_friends"),
        ("alone", "among_experts"),
        ("same_alignment", "opposite_alignment"),
    ],
)
def test_p10_contradictions_are_refused_by_name(pair):
    refuse(possession({"circumstances": pair}), " and ".join(pair), "target.circumstances")


@pytest.mark.parametrize(
    ("alignment", "row"),
    [("good", "same_alignment"), ("evil", "opposite_alignment"), ("selfish", "same_alignment")],
)
def test_p10_a_row_that_the_alignments_rule_out(alignment, row):
    scene = possession({"alignment": alignment, "circumstances": [row]}, {"alignment": "evil"})
    refuse(scene, f"{row} contradicts the alignments, evil against {alignment}")


def test_a_possession_agrees_with_icepool():
    chance = float((icepool.d20 + 1 > icepool.d20 + 5).probability(True))
    odds = odds_of(possession({"save": 3, "circumstances": ["warned"]}, {"bonus": 1}, attempts=3))
    holds = 1 - chance
    assert odds.outcomes == approx({"possessed": 1 - holds**3, "resisted": holds**3})
    assert odds.means == approx({"attempts": 1 + holds + holds**2})


def test_t1_a_ward_breaks_between_rounds():
    game = Game(possession({"circumstances": ["circle"]}, attempts=2)).play("attempt 11 10")
    assert game.play("set target.circumstances-=circle").odds.outcomes["possessed"] == 190 / 400
    refuse_move(game, "set target.living=false", "living")
    assert game.play("attempt 11 10").turn.outcome == "possessed"


def test_t1_cutting_the_attempts_short_ends_it():
    game = Game(possession(attempts=5)).play("attempt 1 1", "attempt 1 1")
    refuse_move(game, "set attempts=1", "the 2 already made", "attempts")
    assert game.play("set attempts=2").turn.outcome == "resisted"
    assert endings(game) == [["Ann"]]
    assert endings(game.play("set target.save=1")) == []


def test_t2_bonus_and_against_last_for_one_move():
    game = Game(possession(attempts=3)).play("attempt bonus=2 against=5 13 10")
    assert game.turn.outcome is None
    assert game.play("undo", "attempt bonus=2 against=5 14 10").turn.outcome == "possessed"
    game.play("undo", "attempt bonus=2 against=5 13 10")
    assert game.play("attempt 11 10").turn.outcome == "possessed"


def test_t5_a_scene_may_have_rounds_behind_it():
    odds = odds_of(possession(attempts=4, state={"attempts": 3}))
    assert (odds.outcomes["possessed"], odds.means["attempts"]) == approx((190 / 400, 1))
    refuse(possession(state={"outcome": "possessed"}), "only from play")


@pytest.mark.parametrize("freeing", ["throw_off", "set target.possessed_by=none"])
def test_t7_possession_lasts_and_throwing_it_off_is_remembered(freeing):
    first = Game(possession()).play("attempt 20 1")
    assert Fact("Ann", "Possessed by Imp") in shapes(first, seat=PLAYERS)
    second = Game(possession(), first.campaign)
    assert [spoken_of(line) for line in lines(second, "T7", "notice")] == [["Ann", "Imp"]]
    assert (conditions(second, second.scene.target), shapes(second, Fact)) == (
        ["Possessed by Imp"],
        [],
    )
    told = [spoken_of(line) for line in lines(first.play(freeing), "T7")]
    assert told == ([["Ann", "Imp"]] if freeing == "throw_off" else [])
    third = Game(possession(), first.campaign)
    assert conditions(third, third.scene.target) == ["Has thrown off a possession"]
    assert (says(third, "T7", "Fought off before"), third.facts["modifier"]) == (True, 0)
    ticked = Game(possession({"circumstances": ["fought_off_before"]}), first.campaign)
    assert lines(ticked, "T7") == []


def test_t7_another_target_has_thrown_nothing_off():
    first = Game(possession({"name": "Bo"})).play("withdraw")
    game = Game(possession({"possessed_by": "Imp"}), first.campaign).play("set target.save=1")
    assert game.scene.target.possessed_by == "Imp"
    assert not game.play("set target.name=Bo", "set target.save=2").scene.target.threw_off


def test_t9_players_see_only_the_targets_side():
    def played(bonus, attempts, die):
        rulings = {"natural_20": "wins"}
        game = Game(possession({"save": 2}, {"bonus": bonus}, attempts=attempts, rulings=rulings))
        return game.play(f"attempt {die} 13", f"attempt {die} 20")

    game, other = played(7, 9, 3), played(1, 5, 14)
    assert game.log() != other.log()
    assert known_to_players(game) == known_to_players(other)
    assert [line.total for line in lines(game, seat=PLAYERS)] == [20, None]
    assert lines(game, kind="roll", seat=PLAYERS) == lines(game, kind="roll")[1:]
    meter, grid = shapes(game, seat=PLAYERS)
    assert meter == Meter("Attempts made", 2, None)
    assert shapes(game) == [Meter("Attempts made", 2, 9), grid, Fact("Imp's bonus", "+7")]


@pytest.mark.parametrize(("alignment", "adds"), [("evil", 4), ("selfish", 2), ("good", 0)])
def test_t9_the_modifier_does_not_give_away_the_entitys_alignment(alignment, adds):
    game = Game(possession({"alignment": "good", "save": 2}, {"alignment": alignment}))
    other = Game(possession({"alignment": "good", "save": 2}, {"alignment": "anarchist"}))
    assert game.facts["modifier"] == adds
    assert known_to_players(game.play("attempt 1 13")) == known_to_players(
        other.play("attempt 1 13")
    )
    assert shapes(game, Grid, PLAYERS)[0].rows == [
        ("+2", "save", "P3"),
        ("?", "alignment, which the GM adds", "P6"),
    ]
    assert shapes(game.play("reveal entity"), Grid, PLAYERS)[0].rows[-1][0] == f"+{adds}"


def test_t9_an_entitys_player_learns_nothing_of_the_target():
    target = {"save": 2, "threw_off": True, "possessed_by": "Ghoul"}
    game = Game(possession(target, table={"players": ["entity"]}))
    other = Game(possession(table={"players": ["entity"]}))
    assert known_to_players(game) == known_to_players(other)
    assert shapes(game, Grid, PLAYERS) == []


def test_the_modifier_is_shown_line_by_line():
    target = {"save": 2, "circumstances": ["not_alone"], "hours_awake": 30, "illness": 3}
    (grid,) = shapes(Game(possession(target | {"rituals": "weeks"})), of="workings")
    assert grid.rows == [
        ("+2", "save", "P3"),
        ("+1", "not alone", "P5"),
        ("-2", "lack of sleep (30 hours)", "P7"),
        ("-3", "illness", "P8"),
        ("-4", "weeks of rituals", "P9"),
        ("-6", "in all", ""),
    ]


def test_each_circumstance_is_a_lever():
    game = Game(possession({"circumstances": ["circle"]}))
    assert pulled(game, "Without circle (+6)").target.circumstances == ()
    assert pulled(game, "With child (-3)").target.circumstances == ("circle", "child")
    assert (pulled(game, "One more attempt").attempts, "Ann: Save +1" in levers(game)) == (2, True)
