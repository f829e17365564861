"""What a character keeps when they are copied, or taken to another campaign (T6, T8)."""

import tomllib
from datetime import timedelta

import pytest
from helpers import Game, assert_sound, draft, member
from systems.tables import MONDAY, assuaging, exorcism, possession, victim

from vade.app import character_files, people, prep
from vade.app.session import Session
from vade.campaign.campaign import Campaign
from vade.systems.assuaging.fields import Routine

THEN = {"now": "1931-05-01 21:00"}


def saved(campaign, name):
    return character_files.as_file(Session(campaign), people.find(Session(campaign), name)).data


def loaded(game, name):
    campaign = Campaign()
    character_files.load(Session(campaign), saved(game.campaign, name))
    return campaign


def test_a_routine_of_default_values_is_copied_and_saved():
    game = Game(assuaging(her={"routine": {}}))
    campaign = game.campaign
    people.copy(Session(campaign), people.find(Session(campaign), "Sel"), "Twin")
    assert member(campaign, "Twin").routine == Routine()
    assert member(loaded(game, "Sel"), "Sel").routine == Routine()
    campaign.prepare("Later", draft(assuaging()))
    written = tomllib.loads(prep.as_file(Session(campaign), campaign.prepared_as("Later")).text)
    assert Game(written).scene.selenim.routine == Routine()


def frightened():
    return Game(possession(calendar={"now": MONDAY})).play("fail horror", "advance by=2h")


def test_t8_failed_saves_move_with_the_first_scenes_date(tmp_path):
    campaign = loaded(frightened(), "Ann")
    scene = Game(possession(calendar=THEN), campaign).scene
    assert scene.calendar.now.year == 1931
    assert scene.calendar.now - scene.target.failed_saves[0].date == timedelta(hours=2)
    assert_sound(campaign, tmp_path)
    campaign.discard(1)
    assert campaign.calendar().now - member(campaign, "Ann").failed_saves[0].date == timedelta(
        hours=2
    )


def test_t8_a_drain_moves_with_the_first_scenes_date():
    drained = Game(exorcism({"drains": [{"points": 4}]})).play("advance by=3d")
    game = Game(exorcism(calendar=THEN | {"city": "Prague"}), loaded(drained, "Ann"))
    calendar = game.scene.calendar
    assert calendar.place.say(calendar.now) == "Fri 1 May 1931 21:00"
    assert calendar.now - game.scene.exorcist.drains[0].date == timedelta(days=3)
    assert "ignored" not in game.log()


def test_t8_a_later_scenes_date_is_ignored_once_a_save_is_dated():
    first = Game(possession()).play("fail horror")
    later = Game(possession(calendar=THEN), first.campaign)
    assert later.scene.calendar.now == later.scene.target.failed_saves[0].date
    assert "date is ignored" in later.log()


@pytest.mark.parametrize(
    ("name", "since"), [("Sel", "hungry_since"), ("Ann", "contaminated_since")]
)
def test_dates_follow_the_clock_that_a_new_campaign_takes_from_their_game(name, since):
    game = Game(assuaging(victim(black_moon=2), her={"pool": 0, "in_khaiba": True}))
    campaign = loaded(game.play("advance by=5h"), name)
    assert campaign.calendar().now - getattr(member(campaign, name), since) == timedelta(hours=5)
