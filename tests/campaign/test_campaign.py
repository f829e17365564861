"""Characters, the clock, undo and seats across scenes (T4, T6-T10)."""

from datetime import UTC, datetime

import pytest
from helpers import Game, draft
from systems.tables import assuaging, victim

from vade.app.reports import campaign_report
from vade.app.screens.seat_view import screen
from vade.app.session import Session
from vade.campaign.campaign import Campaign
from vade.campaign.storage.journal import NO_SCENE
from vade.core.errors import BadInput, Conflict, IllegalMove
from vade.core.moves import Advance, Note, Set
from vade.core.schema.changes import from_json
from vade.core.views.visibility import GM, SPECTATOR, Seat
from vade.inputs.scene_files import example

LOSE = ("skip", "press 17 12", "fight 4 15 11")
EXORCIST = Seat(frozenset({"exorcist"}))


def exorcism(name="Ada", now="2027-01-04T22:00", possessor=None, **fields):
    return {
        "system": "exorcism",
        "calendar": {"now": now} if now else {},
        "exorcist": {"name": name, **fields},
        "possessor": {"ego": 15, "spd": 3, "mind_control": 60, "name": possessor},
    }


ADA = exorcism(ego=18, spd=3, overall_levels=2)


def feeding(name, **victim):
    return {
        "system": "assuaging",
        "calendar": {"now": "2027-01-04T22:00"},
        "selenim": {"name": name, "core": 15, "sheltered": True},
        "victims": [{"name": "Ann", **victim}],
    }


@pytest.fixture
def campaign(tmp_path):
    with Campaign(tmp_path / "campaign.vade", create=True, seed=0) as opened:
        yield opened


def ego(game):
    return (
        next(
            shape
            for shape in screen(game.position, GM, with_odds=False).shapes
            if hasattr(shape, "marks")
        )
        .facts[0]
        .value
    )


def test_a_drain_lowers_the_next_exorcism_fades_in_a_year_and_is_undone(campaign):
    Game(ADA, campaign).play(*LOSE, "stay")
    again = Game(ADA, campaign)
    assert "EGO 7," in ego(again)
    assert "EGO 12," in ego(again.play("advance by=1y"))
    assert "EGO 7," in ego(again.play("undo"))
    assert [stop.label for stop in campaign_report.due(Session(campaign)).stops] == [
        "Tue 4 Jan 2028 22:00"
    ]


def test_t6_a_scene_takes_what_it_lacks_and_updates_what_it_gives(campaign):
    Game(ADA, campaign)
    second = Game(exorcism("ADA", ego=23), campaign).scene.exorcist
    assert (second.name, second.ego, second.overall_levels) == ("Ada", 23, 2)
    assert Game(exorcism(), campaign).scene.exorcist.ego == 23
    assert [member.character.name for member in campaign.members()] == ["Ada"]


def test_t7_a_scenes_running_figure_counts_only_for_a_newcomer(campaign):
    Game(feeding("Ysolde", solar_ka=11, intensity=4), campaign).play("feed 50")
    again = Game(feeding("Ysolde", solar_ka=11), campaign)
    assert again.state["victims"][0]["solar_ka"] == 7
    assert "Ann keeps the campaign's 7 Solar-Ka" in again.log()
    assert "Solar-Ka" not in again.log(SPECTATOR)


def test_t7_the_dead_cannot_join_a_scene_until_the_gm_says(campaign):
    Game("purification", campaign).play("exchange 20 1 20")
    with pytest.raises(BadInput, match="Korvus is dead"):
        Game("purification", campaign)
    assert campaign.scenes() == [1]
    campaign.edit("purification", "possessed", "korvus", from_json({"dead": "no"}))
    assert Game("purification", campaign).turn.outcome is None


def test_t8_a_later_calendar_is_ignored_with_a_notice(campaign):
    Game(ADA, campaign)
    later = Game(exorcism("Bo", "2030-01-01", ego=10), campaign)
    assert "date is ignored" in later.log()
    assert later.scene.calendar.now == datetime(2027, 1, 4, 21, tzinfo=UTC)
    with pytest.raises(BadInput, match="Only advance"):
        later.play("set calendar.now=2030-01-01")


def test_t8_the_first_calendar_given_sets_a_clock_that_nothing_relies_on(campaign, present):
    assert Game(exorcism(now=None, ego=10), campaign).scene.calendar.now == present
    assert Game(feeding("Ysolde", solar_ka=9), campaign).state["now"] == "2027-01-04T22:00"


def test_t8_the_gm_can_move_the_campaign(campaign):
    game = Game(feeding("Ysolde", solar_ka=9), campaign)
    campaign.play(NO_SCENE, Set(changes={"timezone": "tokyo", "longitude": 139.7}))
    assert game.state["now"] == "2027-01-05T06:00"
    campaign.undo(NO_SCENE)
    assert game.state["now"] == "2027-01-04T22:00"


def test_t8_t10_a_shared_victim_recovers_once_and_from_any_scene(campaign):
    ended = Game(ADA, campaign).play("abandon")
    first = Game(feeding("Ysolde", solar_ka=11, intensity=4), campaign).play("feed 50")
    second = Game(feeding("Morgane"), campaign)
    with pytest.raises(IllegalMove, match="recovering"):
        second.play("feed")
    ended.play("advance by=1w")
    assert (
        first.state["victims"]
        == second.state["victims"]
        == [{"name": "Ann", "solar_ka": 8, "black_moon": 0}]
    )
    assert "Ann" in ended.log()
    assert "Ann" not in ended.play("reveal all").log(SPECTATOR)


def test_t10_a_follow_on_changes_only_what_differs_and_frees_the_last_exorcist(campaign):
    first = Game(exorcism(possessor="Legion", ego=18, spd=3, overall_levels=2), campaign).play(
        *LOSE, "jump"
    )
    second = Game("possession")
    second.campaign = campaign
    second.number = campaign.start(
        campaign.follow_on(first.number, from_json({"exorcist.name": "Bo", "exorcist.ego": 40}))
    ).scene
    assert (second.scene.exorcist.spd, second.scene.exorcist.drains) == (3, ())
    assert (second.scene.possessor.host, second.state["possessor_tally"]) == ("Ada", 0)
    assert "Possessed by Legion" in str(campaign_report.characters(Session(campaign)))
    second.play("skip", "press 3 18")
    assert "Possessed by" not in str(campaign_report.characters(Session(campaign)))
    third = campaign.follow_on(second.number, from_json({"exorcist.name": "ada"}))
    assert campaign.position(campaign.start(third).scene).scene.exorcist.ego == 18


def test_t4_undo_is_blocked_by_a_scene_that_used_the_character(campaign):
    first = Game(ADA, campaign).play("skip")
    second = Game(ADA, campaign).play("skip")
    with pytest.raises(IllegalMove, match="scene 2 has since used Ada"):
        first.play("undo")
    with pytest.raises(IllegalMove, match="has moves"):
        campaign.discard(second.number)
    second.play("undo")
    campaign.discard(second.number)
    assert first.play("undo").state["turn"] == 1
    assert campaign.latest() == 1


def test_t4_undo_is_blocked_by_the_clock_but_not_by_strangers(campaign):
    first = Game(ADA, campaign).play("skip", "press 10 10")
    second = Game("possession", campaign).play("attempt 1 1")
    first.play("undo")
    second.play("advance by=1d")
    for line in ("undo", "redo"):
        with pytest.raises(IllegalMove, match="scene 2 has since moved the clock"):
            first.play(line)
    second.play("undo")
    assert first.play("redo").state["exorcist_tally"] == 0


def test_t4_redo_needs_what_it_was_built_on(campaign):
    first, second = (
        Game(feeding("Ysolde", solar_ka=11), campaign),
        Game(feeding("Morgane"), campaign),
    )
    first.play("drain Ann points=2")
    second.play("drain Ann points=3", "undo")
    first.play("undo")
    with pytest.raises(IllegalMove, match="changed Ann"):
        second.play("redo")
    first.play("redo")
    assert second.play("redo").state["victims"][0]["solar_ka"] == 6


def test_t4_undone_moves_stay_struck_through_and_a_new_move_ends_redo(campaign):
    game = Game("possession", campaign).play("attempt 1 1", "undo", "attempt 2 2")
    assert [entry.struck for entry in campaign.log(game.number)] == [False, True, False]
    with pytest.raises(IllegalMove, match="no move to redo"):
        game.play("redo")
    with pytest.raises(IllegalMove, match="no move to undo"):
        game.play("undo", "undo")


def test_a_stale_move_conflicts_but_only_within_its_scene(campaign):
    game = Game("possession", campaign)
    head = game.position.head
    Game(ADA, campaign).play("skip")
    campaign.play(game.number, Note(text="first"), follows=head)
    with pytest.raises(Conflict):
        campaign.play(game.number, Note(text="second"), follows=head)
    assert "second" not in game.log()


def test_a_move_that_waits_keeps_its_dice_across_a_restart(campaign):
    game = Game(ADA, campaign).play("skip").play("press", ask=["possessor"])
    (rolled,) = game.position.waiting.rolls
    with pytest.raises(IllegalMove, match="waiting"):
        game.play("note too soon")
    with Campaign(campaign.store.path, seed=99) as reopened:
        with pytest.raises(BadInput, match="3 to 18"):
            reopened.answer(game.number, ["19"])
        done = reopened.answer(game.number, ["4+4+4"])
    assert done.rolls[0] == rolled
    assert [roll.typed for roll in done.rolls] == [False, True]
    assert game.position.waiting is None


def test_undo_cancels_a_waiting_move_and_nothing_more(campaign):
    game = Game(ADA, campaign).play("skip")
    before = game.scene
    assert game.play("press 9", ask=["possessor"]).play("undo").scene == before
    assert game.position.waiting is None


def test_t9_a_player_moves_and_rolls_only_for_their_own_side(campaign):
    game = Game(ADA, campaign).play("skip", "set table.real_dice=all")
    for line in ("press bonus=5", "disrupt", "fight"):
        with pytest.raises(IllegalMove):
            game.play(line, seat=EXORCIST)
    game.play("press 9 18", seat=EXORCIST)  # the 18 is not the daemon's die
    assert screen(game.position, EXORCIST).waiting.text == "Waiting for the GM's dice"
    with pytest.raises(IllegalMove, match="not your roll"):
        campaign.answer(game.number, ["18"], seat=EXORCIST)
    campaign.answer(game.number, ["9"])
    game.play("fight 9")
    assert screen(game.position, EXORCIST).waiting.text == "Ada rolls 3d6 to defend"
    assert campaign.answer(game.number, ["9"], seat=EXORCIST).wanted is None
    with pytest.raises(IllegalMove):
        game.play("set table.players=none").play("press 9", seat=EXORCIST)
    with pytest.raises(IllegalMove):
        campaign.play(NO_SCENE, Advance(by="1d"), seat=EXORCIST)


def test_t9_a_refusal_tells_a_player_no_secret(campaign):
    game = Game(feeding("Ysolde", solar_ka=7, max_solar_ka=11), campaign)
    with pytest.raises(IllegalMove) as refusal:
        game.play("feed Ann", seat=Seat(frozenset({"selenim"})))
    assert str(refusal.value) == "Ann is not open to her now. The GM can see why."


def test_t9_the_gm_opens_secrets_for_a_scene_or_for_good(campaign):
    game = Game(ADA, campaign).play("note the host is her brother", "skip", "press 9 9")
    assert "brother" not in game.log(SPECTATOR)
    assert not screen(game.position, SPECTATOR).odds
    assert "brother" in game.play("reveal notes").log(SPECTATOR)
    assert "Mind Control" not in game.play("reveal odds for_good=yes").log(SPECTATOR)
    later = Game(ADA, campaign).play("note her brother again")
    assert screen(later.position, SPECTATOR).odds
    assert "brother" not in later.log(SPECTATOR)
    assert not screen(later.play("reveal odds hide=yes").position, SPECTATOR).odds


def test_characters_are_added_and_edited_under_a_scenes_checks(campaign):
    campaign.edit("exorcism", "exorcist", "Ada", from_json({"ego": 18}))
    with pytest.raises(BadInput, match="Believer"):
        campaign.edit("exorcism", "exorcist", "Ada", from_json({"faith_skill": "12-"}))
    game = Game(exorcism(), campaign)
    campaign.edit("exorcism", "exorcist", "Ada", from_json({"overall_levels": 3}))
    assert game.facts["exorcist_roll"] == 16
    campaign.undo(NO_SCENE)
    assert game.facts["exorcist_roll"] == 13


def test_an_example_can_be_played_again_with_fresh_names(campaign):
    Game("purification", campaign).play("exchange 20 1 20")
    again = campaign.start(example("purification"), fresh_names=True)
    assert campaign.position(again.scene).title == "Purification: Serafa 2 and Korvus 2"


def test_a_move_in_a_large_herd_journals_only_those_it_touches(campaign):
    victims = [{"name": f"V{number}", "solar_ka": 9, "intensity": 2} for number in range(1000)]
    game = Game(
        {"system": "assuaging", "selenim": {"name": "Y", "core": 15}, "victims": victims}, campaign
    )
    game.play("feed V500 50", "advance by=1w")
    assert all(len(entry.model_dump_json()) < 2000 for entry in campaign.log(game.number, 2))


def test_fresh_names_differ_from_each_other_and_reach_whatever_names_them(campaign):
    Game(assuaging(victim()), campaign)
    scene = assuaging(victim(), victim("Ann 2")) | {"feeding": {"victims": ["Ann"]}}
    game = Game.at(campaign, campaign.start(draft(scene), fresh_names=True).scene)
    assert [who.name for who in game.scene.victims] == ["Ann 3", "Ann 2"]
    assert game.scene.feeding.victims == ("Ann 3",)
