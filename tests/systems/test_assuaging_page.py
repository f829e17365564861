"""A Selenim's own page: her routine, what she knows, her log and her files."""

import tomllib

import pytest
from helpers import Game, assert_sound, member, rename, vade
from systems.tables import PLAYERS, assuaging, possession, refuse_move, refused, seat, victim
from systems.told import known_to_players

from vade.app import character_files
from vade.app.screens import scene_page
from vade.app.screens.seat_view import screen
from vade.app.session import Session
from vade.campaign.campaign import Campaign
from vade.core.views.pieces import Roster, Row
from vade.core.views.visibility import GM
from vade.inputs import scene_files

HER = seat("selenim")
SPELLS = {"spells": ["rapacious_assuaging", "share_pool"]}


def rows(game, of=HER):
    """Her own row, and each victim's, by name."""
    pieces = screen(game.position, of, with_odds=False).pieces
    herd = [row for piece in pieces if isinstance(piece, Roster) for row in piece.rows]
    return {row.title: row for row in (*pieces, *herd) if isinstance(row, Row)}


def buttons(row):
    return {action.label: action for action in row.actions if not action.closed}


def whom(game, verb, of=GM):
    (move,) = [x for x in screen(game.position, of, with_odds=False).open_moves if x.verb == verb]
    return next(spec for spec in move.args if spec.key == "victims")


# Her routine


def test_her_player_sets_her_routine_and_the_gm_is_told_and_can_undo_it(tmp_path):
    game = Game(assuaging()).play("routine spend=3 at=11pm", seat=HER)
    game.play("routine tries=2 feed_below=10", seat=HER)
    orders = {"at": "23:00", "feed_below": None, "tries": 2, "spend": 3}
    assert game.scene.selenim.routine.model_dump() == orders
    assert game.log().lower().count("sel's routine") == 2  # a line for each move
    assert buttons(rows(game)["Sel"])["Set routine"].given == orders | {"feed_below": 10}
    assert game.play("undo").scene.selenim.routine.tries == 1
    assert game.play("hibernate", "routine stop=yes", seat=HER).scene.selenim.routine is None
    assert_sound(game.campaign, tmp_path)


def test_the_gm_hears_of_her_routine_in_a_later_scene_that_she_is_not_in(tmp_path):
    hers = Game(assuaging(her={"routine": {}}))
    latest = Game(possession(), hers.campaign).play("attempt 1 20")
    for_players = known_to_players(latest)
    hers.play("routine tries=2", seat=HER)
    assert "Sel's Routine: Tries a night is now 2 (was 1)." in latest.log()
    assert "A player did this in scene 1" in latest.log()
    assert known_to_players(latest) == for_players
    assert hers.play("undo").scene.selenim.routine.tries == 1
    assert not latest.play("undo").turn.outcome
    assert_sound(hers.campaign, tmp_path)


def test_a26_her_player_takes_her_to_her_latest_herd_and_the_gm_to_the_scenes():
    first = Game(assuaging(her={"routine": {}}))
    latest = Game(assuaging(victim("Bo")), first.campaign)
    Game(assuaging(victim("Spy"), table={"hidden": True}), first.campaign)
    assert first.play("routine tries=1", seat=HER).scene.followed_in is None  # nothing differs
    assert first.play("routine tries=2", seat=HER).scene.followed_in == latest.number
    assert "herd of scene 2" in first.log() and "herd" not in first.log(HER)
    assert first.play("routine tries=3").scene.followed_in is None
    assert latest.play("routine tries=4", seat=HER).scene.followed_in is None


# What she knows


def test_her_page_remembers_whom_she_drained_until_they_should_be_whole():
    game = Game(assuaging(victim(intensity=2))).play("feed 30", "advance by=1d").next()
    ann = rows(game)["Ann"]
    assert "until about Sun 17 Jan 2027" in ann.state and "Feed" not in buttons(ann)
    refuse_move(game, "feed", "until about Sun 17 Jan 2027", seat=HER)
    rename(game.campaign, "Ann", "Anna")
    assert "Feed" not in buttons(rows(game.play("advance to=2027-01-17T08:00"))["Anna"])
    assert "Feed" in buttons(rows(game.play("advance by=1h"))["Anna"])
    assert not game.scene.victims[0].recovering


def test_after_a_group_feeding_she_has_the_latest_date_whoever_gave_what():
    def after(ann, bo):
        herd = victim(solar_ka=ann, intensity=4), victim("Bo", solar_ka=bo, intensity=4)
        return Game(assuaging(*herd)).play("feed Ann,Bo 30 2", "advance by=1d")

    game = after(2, 10)
    assert [who.solar_ka for who in game.scene.victims] == [1, 5]
    assert rows(game) == rows(after(10, 10))
    assert "a group feeding, until Sun 14 Feb" in rows(game)["Bo"].state
    assert "Feed" not in buttons(rows(game)["Ann"])
    assert "Feed" in buttons(rows(game.play("advance by=7d"))["Ann"])
    refuse_move(game, "feed Bo", "may still be recovering", seat=HER)
    assert "until about Sun 17 Jan" in rows(game.play("feed Ann 30"))["Ann"].state
    assert rows(game.play("advance to=2027-02-14T09:00"))["Bo"].state == "Not tried today"


def test_she_remembers_her_routines_feedings_and_adds_a_rapacious_one():
    game = Game(assuaging(victim(intensity=1), her={"pool": 9, "routine": {}, **SPELLS}))
    ann = rows(game.play("advance by=1d 30", "advance by=1d"))["Ann"]
    assert "Sun 10 Jan" in ann.state and "Feed rapaciously" in buttons(ann)
    assert "Sun 17 Jan" in rows(game.play("feed rapacious=yes 30"))["Ann"].state


def test_what_she_knows_does_not_follow_what_the_gm_does_in_secret():
    game = Game(assuaging(her={"casual_magic": 90, "traits": {"fear": 5}}))
    before = rows(game.play("dowse 30", "feed 30", "advance by=1d"))["Ann"]
    assert [fact.value for fact in before.facts] == ["fear, at Intensity 4"]
    game.play("set victims.Ann.solar_ka=10 victims.Ann.emotion=joy")
    assert rows(game)["Ann"] == before
    assert before.menu[0].label == "Try to feed anyway"
    assert game.play("feed 30", seat=HER).state["pool"] == 18


@pytest.mark.parametrize("table", [{"hidden": True}, {"players": []}])
def test_players_get_nothing_of_a_hidden_scene_or_of_the_gms_selenim(table):
    game = Game(assuaging(her={"casual_magic": 90}, table=table))
    game.play("dowse 30", "feed 30", "advance by=1d")
    ann = rows(game.next("table.hidden=no"), PLAYERS)["Ann"]
    assert (ann.state, list(ann.facts)) == ("Not tried today", [])


def test_her_log_has_a_rapacious_feeding_and_her_stolen_memories():
    told = Game(assuaging(her=SPELLS)).play("feed rapacious=yes 30").log(HER)
    assert "Sel feeds rapaciously on Ann." in told and "1 stolen memory" in told
    assert "Solar-Ka" not in told and "flares" not in told


# Her files


def test_her_player_saves_her_sheet_without_the_gms_secrets():
    her = {"alias": "The Widow", "notes": "doomed", "routine": {"spend": 2}}
    game = Game(assuaging(her=her)).play("feed 30")
    file = character_files.of_scene(game.session.as_seat(HER), game.position)
    name, text = file.name, file.text
    assert name == "The Widow.toml"
    own = {"name": "The Widow", "core": 10, "pool": 14, "routine": {"spend": 2}}
    assert tomllib.loads(text)["selenim"] == own
    character_files.load(elsewhere := Session(Campaign()), text.encode())
    assert member(elsewhere.campaign, "The Widow").pool == 14
    with refused("no sheet for you"):
        character_files.of_scene(game.session.as_seat(PLAYERS), game.position)


def test_the_gm_saves_her_with_her_herd_as_a_scene_that_plays_the_same(tmp_path):
    herd = victim(distance=7, black_moon=2), victim("Bo", stranger=True, notes="a spy")
    scene = assuaging(*herd, her={"routine": {}}, place={"city": "Oslo"}, house={"group_die": 8})
    with Campaign(path := tmp_path / "c.vade", create=True) as campaign:
        home = Game(scene, campaign).play("feed Ann 30")
        Game({"system": "assuaging", "selenim": {"name": "Sel"}}, campaign)
        kept = home.scene
    vade("campaign", "save-character", path, "Sel", "--herd", "-o", tmp_path / "sel.toml")
    again = scene_files.open_scene(tmp_path / "sel.toml").scene()
    assert again.victims == tuple(each.but(tried={}) for each in kept.victims)
    assert again.selenim == kept.selenim.but(impressions=())
    assert (again.calendar, again.house) == (kept.calendar, kept.house)


# Dead ends


def test_a_group_a_rapacious_feeding_and_share_are_buttons_of_hers():
    herd = victim(), victim("Bo", emotion="joy"), victim("Cy", emotion="Fear")
    game = Game(assuaging(*herd, her=SPELLS))
    for of, group in ((GM, ["Ann", "Cy"]), (HER, [])):
        hers = buttons(rows(game, of)["Sel"])
        assert list(hers) == ["Feed on a group", "Feed rapaciously", "Share", "Set routine"]
        assert hers["Feed on a group"].given == {"victims": group}
    assert (whom(game, "feed").kind, whom(game, "persuade").kind) == ("texts", "text")


def test_share_lists_the_other_selenim_as_each_seat_knows_them():
    game = Game(assuaging(her=SPELLS))
    Game(assuaging(her={"name": "Mael", "alias": "The Monk"}), game.campaign)
    Game(assuaging(her={"name": "Zed"}, table={"hidden": True}), game.campaign)
    game.play("meet Zed solar_ka=9")
    assert whom(game, "share").choices == ("Mael", "Zed")
    assert whom(game, "share", HER).choices == ("The Monk",)
    game.play('share "The Monk" points=2', seat=HER)
    assert member(game.campaign, "Mael").pool == 12


def test_no_row_says_that_she_can_feed_while_she_hibernates():
    game = Game(assuaging())
    assert rows(game, GM)["Ann"].state == "She can feed"
    assert rows(game.play("hibernate"), GM)["Ann"].state == "She is hibernating"
    assert rows(game)["Ann"].tone == ""


def test_the_rest_of_an_advance_is_offered_until_the_clock_moves():
    game = Game(assuaging(her={"pool": 0}))
    other = Game("purification", game.campaign).play("advance to=2027-01-09T12:00 1")

    def offered():
        return {scene_page.scene_page(game.session, x.number, 1).log.rest for x in (game, other)}

    game.play("leave_khaiba", "set pool=5", "note She is herself again.")
    assert offered() == {"2027-01-09T12:00"}
    game.play("advance by=1h")
    assert offered() == {""}
    game.play("undo")
    assert offered() == {"2027-01-09T12:00"}


def test_two_selenims_dice_are_told_apart():
    campaign = Game(assuaging(her={"pool": 20})).campaign
    Game(assuaging(her={"name": "Mael", "pool": 20}), campaign)
    told = Game("purification", campaign).play("advance by=16w 1 3 1 3 2 3 1 2").log()
    assert "(Sel, 4 times, rolling" in told and "(Mael, 4 times, rolling" in told


def test_a_refused_undo_says_how_to_come_by_the_discard():
    game = Game(assuaging()).play("spend 1")
    later = game.next()
    refuse_move(game, "undo", "First go to scene 2 and discard it")
    later.play("spend 1")
    refuse_move(game, "undo", "First go to scene 2, undo all its moves, and discard it")


def test_a_victim_whose_figures_she_sees_has_their_true_date():
    game = Game(assuaging(victim(intensity=1), victim("Bo", intensity=1)))
    game.campaign.hand_over(game.number, "victims/Bo")
    game.play("feed Ann 30", "feed Bo 30", "drain Ann,Bo points=2")
    assert "until about Sun 10 Jan" in rows(game)["Ann"].state
    assert "Recovering, until Sun 24 Jan" in rows(game)["Bo"].state
