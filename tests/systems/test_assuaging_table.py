"""Assuaging at the table: corrections, games under way, what lasts, secrets and the view."""

import pytest
from helpers import Game
from systems.tables import (
    PLAYERS,
    assuaging,
    conditions,
    levers,
    movers,
    pulled,
    refuse,
    refuse_move,
    refused,
    seat,
    shapes,
    victim,
)
from systems.told import effects, known_to_players, lines

from vade.core.schema.changes import from_json
from vade.core.views.shapes import Fact, Grid, Meter, Remark, Timeline
from vade.inputs.typed_lines import make_move
from vade.systems.assuaging.moves import Feed, Spend

SPELLS = ["rapacious_assuaging", "create_living_dead", "share_pool"]
ADEPT = {"persuasion": 50, "casual_magic": 50, "spells": SPELLS}


def test_t1_set_changes_a_victim_and_the_odds_follow():
    game = Game(assuaging()).play("set victims.Ann.stranger=true")
    assert game.odds.facts == {"chance": 30}
    refuse_move(game, "set selenim.core=4", "at most 8")
    refuse_move(game, "set victims.Ann.solar_ka=11", "Raise that too")
    assert game.play("set selenim.pool=0", "advance 1h 99").state["khaiba"] == 1
    assert game.play("set selenim.pool=1", "advance 2h").state["khaiba"] == 1


def test_t2_a_bonus_is_for_one_feeding_and_adds_to_the_scenes():
    game = Game(assuaging(victim(), victim("Bo"), feeding={"bonus": 5}))
    assert game.play("feed Ann bonus=10 65", "feed Bo 56").state["pool"] == 14


def test_t5_who_was_tried_today():
    game = Game(assuaging(victim(tried_today=True)))
    refuse_move(game, "feed", "already tried")
    assert game.play("advance 1d", "set selenim.pool=9", "feed 50").state["pool"] == 13
    game.play("undo", "feed 90", "set victims.Ann.tried_today=false")
    refuse_move(game.play("feed 90", "set selenim.pool=9"), "feed", "already tried")


def test_t5_who_was_tried_today_can_be_said_outside_the_scene():
    game = Game(assuaging())
    game.campaign.edit("assuaging", "victims", "Ann", from_json({"tried_today": True}))
    game.campaign.edit("assuaging", "victims", "Ann", from_json({"stranger": False}))
    refuse_move(game, "feed", "already tried")
    game.campaign.edit("assuaging", "victims", "Ann", from_json({"tried_today": False}))
    assert game.play("feed 50").state["pool"] == 14


def test_a15_a_skill_that_is_given_once_is_remembered():
    game = Game(assuaging()).play("dowse Ann casual_magic=45 40")
    assert game.scene.selenim.casual_magic == 45


def test_a5_a_feeding_is_on_the_usual_victims_unless_others_are_named():
    game = Game(assuaging(victim(), victim("Bo"), feeding={"victims": ["Bo"]})).play("feed 50")
    assert [each.solar_ka for each in game.scene.victims] == [10, 6]


def test_t7_a_known_name_with_a_comma_is_one_victim():
    game = Game(assuaging(victim(), victim("Roe, Jo"))).play('leave "Roe, Jo"', 'meet "Roe, Jo"')
    assert [each.name for each in game.scene.victims] == ["Ann", "Roe, Jo"]


def test_t5_when_things_began():
    her = {"pool": 0, "hungry_since": "2027-01-04 21:10", "khaiba": 7}
    scene = assuaging(victim(black_moon=3, contaminated_since="2020-01-04 22:05"), her=her)
    state = Game(scene).play("advance 10min 2 50").state
    assert (state["victims"][0]["black_moon"], state["khaiba"]) == (1, 8)
    refuse(assuaging(victim(black_moon=1, contaminated_since="2027-01-05")), "after now")


def test_t5_what_play_cannot_reach_is_refused():
    refuse(assuaging(victim(solar_ka=0)), "while alive", "victims.1.solar_ka")
    refuse(assuaging(victim(name=" ")), "needs a name")
    refuse(assuaging(feeding={"victims": ["Anne"]}), "Did you mean Ann", "feeding.victims")


def test_t7_her_figures_and_the_victims_losses_last():
    first = Game(assuaging(her=ADEPT | {"pool": 19})).play("fumble", "feed rapacious=true 50")
    game = Game(assuaging(her={"sheltered": True}), first.campaign)
    marks = ["Pool 20", "Khaiba total 1", "Sheltered", "1 stolen memory"]
    assert conditions(game, game.scene.selenim) == marks
    marks = ["Recovering: Solar-Ka 6 of 10", "Contamination 3", "Flared", "Tried today"]
    assert conditions(game, game.scene.victims[0]) == marks
    assert conditions(game, game.play("drain points=6").scene.victims[0]) == ["Dead"]
    with refused("Ann is dead"):
        Game(assuaging(), first.campaign)


def test_t10_each_selenim_has_her_own_try_at_a_shared_victim():
    first = Game(assuaging()).play("feed 90")
    second = Game(assuaging(victim(tried_today=False), her={"name": "Lil"}), first.campaign)
    refuse_move(first, "feed", "already tried")
    second.play("feed 90")
    refuse_move(first, "feed", "already tried")


def assert_only_the_gm_can_tell_apart(first, second):
    assert first.log() != second.log()
    assert known_to_players(first) == known_to_players(second)


def test_t9_the_log_hides_her_chance_and_the_victims_figures():
    def played(kind, intensity, worshipper, **anns):
        ann = victim(intensity="random", **anns)
        game = Game(assuaging(ann, victim("Bo", kind=kind), her=ADEPT | {"pool": 19}))
        game.play("feed Ann rapacious=true 5 40")
        assert [line.total for line in lines(game, seat=PLAYERS)] == [40, None, None, None]
        game.play("feed Bo 3", f"persuade Ann intensity={intensity} 20")
        assert effects(game, PLAYERS) == ["A14"]
        return game.play(f"sacrifice Ann points=1 worshipper={worshipper} 20", "advance to=sunday")

    assert_only_the_gm_can_tell_apart(
        played("nephilim", 6, 9, black_moon=9),
        played("ar_kaim", 7, 12, solar_ka=11, emotion="joy"),
    )


def test_t9_chawe_contamination_and_another_pool_are_the_gms():
    def played(lils_pool=10, met_with=10, **anns):
        other = Game(assuaging(victim("Bo", chawe=1), her={"name": "Lil", "pool": lils_pool}))
        scene = assuaging(victim(**{"chawe": 9} | anns), her=ADEPT, rulings={"drain": "chawe"})
        game = Game(scene, other.campaign)
        game.play("feed 50", "advance 1h", "contaminate points=2", "share Lil points=1")
        return game.play("leave Ann", f"meet Ann solar_ka={met_with}")

    for secret in (
        {"chawe": 4},
        {"black_moon": 3},
        {"lils_pool": 20},
        {"met_with": 3},
        {"chawe_lost": 2},
    ):
        assert_only_the_gm_can_tell_apart(played(), played(**secret))


def test_t9_a_selenim_whom_the_gm_runs_keeps_her_figures():
    def played(hers, die):
        ann = victim(willing=True, dreaming=True)
        game = Game(assuaging(ann, her=ADEPT | hers, table={"players": ["victims"]}))
        game.play("feed 100", f"advance 1mo {die}", f"dowse 1{die}", f"dream emotion=joy 1{die}")
        game.play(f"feed 1{die}", f"spend {die}", "hibernate")
        return game.play("sacrifice points=1 wakes=true")

    game = played({}, 1)
    other = played({"core": 11, "pool": 12, "khaiba": 3, "traits": {"fear": 2}}, 2)
    assert_only_the_gm_can_tell_apart(game, other)
    assert [type(shape) for shape in shapes(game, seat=PLAYERS)] == [Grid, Timeline]
    assert (effects(game).count("A17"), effects(game, PLAYERS).count("A17")) == (4, 2)
    for line in ("dowse 9", "dream emotion=fear 9"):
        assert lines(game.play(line), seat=PLAYERS) == []


@pytest.mark.parametrize(
    ("theirs", "line", "told"),
    [
        ({"max_solar_ka": 12}, "feed Ann", "^Ann is not open to her now. The GM can see why.$"),
        ({"kind": "ghost"}, "feed Ann", "^Ann is not open to her now"),
        ({"emotion": "joy"}, "feed Ann,Bo", "^She cannot feed on those together"),
        ({"tried_today": True}, "feed Ann", "already tried today"),
        ({"dead": True}, "feed Ann", "Ann is dead"),
    ],
)
def test_t9_a_refusal_tells_a_player_only_what_they_know(theirs, line, told):
    game = Game(assuaging(victim(**theirs), victim("Bo")))
    refuse_move(game, line, told, seat=seat("selenim"))


def test_t9_players_see_her_pool_and_only_the_names_of_the_herd():
    game = Game(assuaging(victim(), victim("Bo", tried_today=True), victim("Cy", dead=True)))
    meter, herd, _ = shapes(game, seat=PLAYERS)
    assert meter == Meter("Sel's Pool", 10, 20)
    assert herd.rows == [("Ann", "Not tried today"), ("Bo", "Tried today"), ("Cy", "Dead")]
    assert shapes(Game(assuaging()), seat=PLAYERS, of="workings") == []


def test_t9_which_moves_are_hers():
    open_ = movers(Game(assuaging(her=ADEPT | {"in_khaiba": True})))
    hers = "feed persuade dowse dream spend contaminate share routine hibernate"
    gms = "meet leave sacrifice drain fumble leave_khaiba"
    assert open_ == dict.fromkeys(hers.split(), ("selenim",)) | dict.fromkeys(gms.split(), ())


def test_the_gm_sees_the_herd_and_what_is_coming():
    game = Game(
        assuaging(
            victim(black_moon=2, flared=True),
            victim("Bo", max_solar_ka=11, intensity="random", emotion=None),
            victim("Cy", kind="ar_kaim", visible=False),
            victim("Di", dead=True),
            feeding={"bonus": 3},
        )
    )
    rows = shapes(game, Grid)[0].rows
    assert rows[0] == ["Ann (flared)", "10", "2", "fear 4", "53%", "She can feed"]
    assert rows[1][:5] == ["Bo", "10 of 11", "-", "nothing clear", "53%"]
    assert rows[1][5].startswith("Recovering, until Sun 10 Jan 2027 08:4")
    assert rows[2] == ["Cy (ar-kaim)", "10", "-", "fear 4", "-", "Out of sight"]
    assert rows[3][4:] == ["-", "Dead"]
    assert [(stop.label, stop.text[:10]) for stop in shapes(game, Timeline)[0].stops] == [
        ("Sunrise", "Tue 5 Jan "),
        ("New moon", "Fri 8 Jan "),
        ("Sunday", "Sun 10 Jan"),
        ("Full moon", "Sat 23 Jan"),
    ]


def test_chawe_is_shown_when_feeding_takes_it():
    game = Game(assuaging(victim(chawe=9), rulings={"drain": "chawe"})).play("feed 50")
    assert shapes(game, Grid)[0].rows[0][1] == "10, Ch'awe 5"
    assert conditions(game, game.scene.victims[0]) == ["Short of 4 Ch'awe", "Tried today"]


@pytest.mark.parametrize(
    ("her", "warned", "marks"),
    [
        ({"pool": 0}, True, []),
        ({"pool": 1}, False, []),
        ({"pool": 0, "hibernating": True}, False, ["Hibernating"]),
        ({"pool": 0, "in_khaiba": True}, False, ["In Khaiba, with a total of 0"]),
    ],
)
def test_hunger_brings_a_warning(her, warned, marks):
    game = Game(assuaging(her=her))
    assert [remark.warning for remark in shapes(game, Remark)] == [True] * warned
    assert [fact.value for fact in shapes(game, Fact)] == marks


def test_before_a_feeding_the_gm_sees_its_sums_and_the_risk_of_overflow():
    game = Game(assuaging(victim(solar_ka=6, stranger=True), her={"pool": 16}))
    grid, *rest = shapes(game, of="workings")
    assert [row[0] for row in grid.rows] == ["+70", "-20", "50%"]
    assert rest == [
        Fact("The d100", "critical on 1-5, fumble on 98-100"),
        Fact("Expected gain", "+1.88"),  # 4 half the time, and -4 on 3 rolls in 100
        Remark("Her Pool may overflow and contaminate them: 5.0%.", warning=True),
    ]
    assert len(shapes(game.play("spend 9"), of="workings")) == 3
    assert (shapes(game.play("feed 90"), of="workings"), game.facts) == ([], {})


@pytest.mark.parametrize(
    ("her", "theirs", "rulings", "dice"),
    [
        ({}, {"solar_ka": 30}, {}, "critical on 1, fumble on 96-100"),
        ({"core": 200, "traits": {"fear": 99}}, {}, {}, "critical on 1-99, fumble on 100"),
        ({}, {"willing": True}, {"willing": "automatic"}, "none: the willing need no roll"),
    ],
)
def test_the_ranges_at_their_ends(her, theirs, rulings, dice):
    game = Game(assuaging(victim(**theirs), her=her, rulings=rulings))
    assert Fact("The d100", dice) in shapes(game, of="workings")


def test_a_feeding_can_be_previewed():
    game = Game(assuaging(victim(), victim("Bo", solar_ka=8, emotion="joy")))
    system = game.position.system
    aimed = system.aimed(game.scene, make_move(Feed, {"victims": "Bo", "bonus": 1}))
    assert (system.facts(aimed), system.aimed(game.scene, Spend(points=1))) == (
        {"chance": 61},
        None,
    )


def test_the_levers_are_those_that_could_help():
    easy = Game(assuaging(victim(distance=5, willing=True, emotion=None)))
    assert list(levers(easy)) == ["Core +1"]
    game = Game(assuaging(victim(solar_ka=14, distance=6, stranger=True), her={"traits": "fear:2"}))
    facts = game.position.system.facts
    assert {label: facts(pulled(game, label))["chance"] - 6 for label in levers(game)} == {
        "Core +1": 5,
        "Trait in fear +5": 5,
        "Within 5 metres": 6,
        "No strangers": 20,
        "All willing": 20,
    }


def test_the_levers_of_a_group_are_those_that_help_with_any_of_them():
    game = Game(assuaging(victim(distance=6, stranger=True), victim("Bo", willing=True)))
    assert levers(game).keys() >= {"Within 5 metres", "No strangers", "All willing"}


def test_a_certain_overflow_is_shown_as_certain():
    scene = assuaging(victim(willing=True), her={"pool": 20}, rulings={"willing": "automatic"})
    assert shapes(Game(scene), Remark, of="workings")[0].text.endswith(": 100%.")


def test_t9_a_declared_fumble_is_public():
    assert effects(Game(assuaging(table={"players": ["victims"]})).play("fumble"), PLAYERS) == [
        "A23"
    ]
