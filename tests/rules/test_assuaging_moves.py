"""The moves besides feeding: A14, A15, A17 and A18, and who comes and goes."""

import pytest
from helpers import Game
from rules.tables import assuaging, moves, refuse_move, rolled, victim

SKILLED = {"persuasion": 40, "casual_magic": 60, "traits": {"joy": 7, "fear": 3}}
GIVING = {"spells": ["create_living_dead", "share_pool"]}


def game_of(her=SKILLED, **theirs):
    return Game(assuaging(victim(**theirs), her=her))


def feeling(game):
    return game.scene.victims[0].emotion, game.scene.victims[0].intensity


def figures(game):
    ann = game.scene.victims[0]
    return game.state["pool"], ann.solar_ka, ann.black_moon


def names(game):
    return [each["name"] for each in game.state["victims"]]


@pytest.mark.parametrize(
    ("aim", "chance", "after"),
    [
        ("emotion=joy", 47, ("joy", 4)),
        ("intensity=5", 43, ("fear", 5)),
        ("emotion=grief intensity=6", 40, ("grief", 6)),
        ("emotion=joy intensity=4", 47, ("joy", 4)),
        ("emotion=joy skill=10", 17, ("joy", 4)),
        ("emotion=joy skill=0", 7, ("joy", 4)),
        ("emotion=joy bonus=5", 52, ("joy", 4)),
    ],
)
def test_a14_persuasion_and_the_trait_aimed_at(aim, chance, after):
    game = game_of().play(f"persuade {aim} {chance + 1}")
    assert (feeling(game), game.log().endswith("Ann is unmoved.")) == (("fear", 4), True)
    assert feeling(game.play(f"persuade {aim} {chance}")) == after
    assert game.log().endswith("Ann now feels {}, at Intensity {}.".format(*after))


def test_a14_is_graded_as_a6_and_its_fumble_is_not_magical():
    game = game_of({"persuasion": 200}).play("persuade emotion=joy 100")
    assert (feeling(game), game.state["khaiba"], "Fumble." in game.log()) == (("fear", 4), 0, True)
    game = game_of({"persuasion": 0}).play("persuade emotion=joy 1")
    assert (feeling(game)[0], "against 0" in game.log()) == ("joy", True)


@pytest.mark.parametrize(
    "aim", ["intensity=4", "intensity=3", "emotion=Fear intensity=4", "emotion=joy intensity=3"]
)
def test_a14_the_intensity_named_must_be_higher(aim):
    refuse_move(game_of(), f"persuade {aim}", "Ann is at 4. Name a higher Intensity", "intensity")


def test_a14_a_victim_who_is_not_rated_yet():
    game = game_of(intensity="random", emotion=None)
    refuse_move(game, "persuade", "Say what she aims at")
    assert game.play("persuade emotion=joy 1").log().endswith("Ann now feels joy.")
    assert feeling(game.play("undo", "persuade intensity=0 1")) == (None, 0)


def test_a14_her_skill_is_asked_for_once():
    game = game_of({})
    refuse_move(game, "persuade emotion=joy", "percent chance with Persuasion", "persuasion")
    game.play("persuade emotion=joy persuasion=30 31", "persuade emotion=joy persuasion=30 31")
    assert feeling(game.play("persuade emotion=joy 30"))[0] == "joy"
    refuse_move(game, "persuade emotion=joy persuasion=90", "Her Persuasion is 30")


@pytest.mark.parametrize(
    ("emotion", "seen"),
    [("fear", "fear in Ann, at Intensity 4, as"), ("grief", "grief in Ann, as")],
)
def test_a15_dowsing_shows_the_emotion_and_a_preferred_ones_intensity(emotion, seen):
    game = game_of(emotion=emotion).play("dowse 61")  # no trait adds
    assert game.log().endswith("Her magic does not reach Ann.")
    assert f"She perceives {seen} colour" in game.play("dowse 60").log()
    assert (game.log().count("does not reach"), game.log().count("to dowse")) == (1, 2)


def test_a15_a_dowsed_intensity_stays_true():
    assert feeling(game_of(intensity="random").play("dowse bonus=10 70 6")) == ("fear", 5)


def test_a15_a_dream_gives_the_emotion_sent():
    game = game_of(dreaming=True)
    assert feeling(game.play("dream emotion=joy 68")) == ("fear", 4)
    assert feeling(game.play("dream emotion=joy 67")) == ("joy", 4)
    assert game.log().endswith("Ann dreams, and now feels joy.")
    assert ("to send a dream" in game.log(), game.state["khaiba"]) == (True, 0)


def test_a15_whom_her_magic_cannot_reach():
    refuse_move(game_of(), "dream emotion=joy", "not dreaming")
    refuse_move(game_of(kind="nephilim"), "dowse", "no mortal")
    for line in ("dowse", "dream emotion=joy"):
        refuse_move(game_of(dreaming=True, distance=51), line, "within 50")
        refuse_move(game_of({}, dreaming=True), line, "Casual Magic", "casual_magic")


def test_a17_a_willing_sacrifice_needs_no_roll():
    game = game_of(willing=True).play("sacrifice points=3")
    assert (figures(game), rolled(game)) == ((13, 7, 0), [])
    assert game.log().endswith(
        "offered to Sel.\nAnn's Solar-Ka falls by 3 to 7.\nSel's Pool is now 13."
    )


def test_a17_the_worshipper_must_overcome_the_unwilling():
    game = game_of()
    refuse_move(game, "sacrifice points=3", "unwilling", "worshipper")
    assert figures(game.play("sacrifice points=3 worshipper=13 66")) == (10, 10, 0)
    assert game.log().endswith("Ann resists, and the sacrifice fails.")
    assert figures(game.play("sacrifice points=3 worshipper=13 bonus=2 67")) == (13, 7, 0)


def test_a17_a_sacrifice_may_kill_and_the_excess_is_lost():
    game = game_of({"pool": 13}, willing=True).play("sacrifice points=30")
    assert (figures(game), game.scene.victims[0].dead) == ((20, 0, 0), True)
    assert "no room for the other 3." in game.log()
    refuse_move(game, "sacrifice points=1", "Ann is dead")
    refuse_move(game_of(kind="ghost"), "sacrifice points=1", "no mortal")


def test_a17_a_sacrifice_may_wake_her():
    game = game_of({"hibernating": True}, willing=True).play("sacrifice points=1")
    assert ("feed" in moves(game), "It may wake her" in game.log()) == (False, True)
    assert "feed" in moves(game.play("sacrifice points=1 wakes=true"))
    assert game.log().endswith("The blood wakes her.")


@pytest.mark.parametrize(("move", "pool"), [("drain", 10), ("sacrifice", 13)])
@pytest.mark.parametrize(("restores", "later"), [("", 10), ("restores=false", 7)])
def test_a17_the_gm_says_whether_sundays_restore_the_loss(move, pool, restores, later):
    game = game_of({"sheltered": True}, willing=True).play(f"{move} points=3 {restores}")
    assert figures(game.play("advance 5w")) == (pool, later, 0)


def test_a18_spending_takes_no_more_than_she_has():
    game = game_of().play("spend 4")
    assert game.log().endswith("Sel spends 4, and her Pool is 6.")
    refuse_move(game, "spend 7", "holds 6", "points")
    assert figures(game.play("hibernate", "spend 6"))[0] == 0


def test_a18_giving_points_away_takes_a_spell():
    refuse_move(game_of(), "contaminate points=1", "create_living_dead")
    refuse_move(game_of(kind="selenim"), "share points=1", "share_pool")


def test_a18_contaminating_a_mortal_is_capped_by_a10():
    game = game_of(GIVING, solar_ka=5).play("contaminate points=2")
    assert (figures(game), "casts Create Living Dead on Ann" in game.log()) == ((8, 5, 2), True)
    assert figures(game.play("contaminate points=6")) == (2, 5, 5)
    refuse_move(game, "contaminate points=3", "holds 2")
    refuse_move(game_of(GIVING, kind="nephilim"), "contaminate points=1", "no mortal")


def test_a18_sharing_fills_another_selenims_pool():
    other = Game(assuaging(her={"name": "Lil", "core": 4, "pool": 3}))
    game = Game(assuaging(her=GIVING), other.campaign).play("share lil points=2")
    assert (game.state["pool"], other.state["pool"]) == (8, 5)
    assert "Sel shares her Pool with Lil." in game.log()
    game.play("share Lil points=7")
    assert (game.state["pool"], other.state["pool"]) == (1, 8)
    refuse_move(game, "share Sel points=1", "another Selenim")
    refuse_move(game, "share Ann points=1", "no Selenim")


def test_a18_a_selenim_among_the_victims_can_be_shared_with():
    game = game_of(GIVING, kind="selenim").play("share points=2")
    assert (figures(game), "shares her Pool with Ann" in game.log()) == ((8, 10, 0), True)


def test_a_move_for_one_victim_asks_whom():
    game = Game(assuaging(victim(), victim("Smith, Jo"), victim("A, B, C"), her=SKILLED))
    refuse_move(game, "dowse", "Say whom")
    refuse_move(game, "dowse Ann,Smith,Jo", "one victim at a time")
    refuse_move(game, "dowse Anne", "Did you mean Ann")
    game.play('drain victims="Smith, Jo, A, B, C" points=2')
    assert [each.solar_ka for each in game.scene.victims] == [10, 8, 8]


def test_meeting_someone_or_a_crowd():
    game = game_of().play("meet Bo solar_ka=8 emotion=joy", "meet Fan solar_ka=5 count=2")
    assert game.log().endswith("Sel meets Fan 1 and Fan 2.")
    game.play('leave "Fan 1"', "meet Fan solar_ka=5 count=2")
    assert names(game) == ["Ann", "Bo", "Fan 2", "Fan 3", "Fan 4"]
    for line in ("meet bo solar_ka=8", "meet Sel solar_ka=8", "meet Cy,Cy solar_ka=8"):
        refuse_move(game, line, "here already")
    refuse_move(game, "meet Cy", "This is needed", "solar_ka")
    refuse_move(game, "meet victims=none", "Say whom")
    refuse_move(game, "meet Cy solar_ka=3 black_moon=4", "no more than")


def test_a_scene_holds_a_thousand_victims():
    game = game_of()
    refuse_move(game, "meet A,B solar_ka=5 count=500", "at most 1,000")
    assert len(names(game.play("meet A solar_ka=5 count=999"))) == 1000


def test_one_who_has_left_goes_on_recovering():
    scene = assuaging(victim(), victim("Bo"), victim("Cy"), feeding={"victims": ["ann", "bo"]})
    game = Game(scene).play("feed Ann 50")
    refuse_move(game, "leave", "Say whom")
    assert (names(game.play("leave Ann")), game.scene.feeding.victims) == (["Bo", "Cy"], ("Bo",))
    assert game.log().endswith("Sel leaves Ann.")
    game.play("advance 2w", "meet Ann solar_ka=10 black_moon=0 emotion=joy")
    assert (game.scene.victims[2].solar_ka, game.scene.victims[2].emotion) == (8, "joy")
    assert game.log().count("Ann keeps the campaign's") == game.log().count("'s 8 Solar-Ka") == 1
    refuse_move(game.play("drain Ann points=8", "leave Ann"), "meet Ann", "Ann is dead")
