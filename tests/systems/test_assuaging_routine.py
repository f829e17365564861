"""Her routine (A26), and the account that an advance gives of it."""

import pytest
from helpers import Game, draft
from pytest import approx
from systems.tables import PLAYERS, assuaging, exorcism, refuse, refuse_move, refused, victim

from vade.app.reports import advance_report
from vade.campaign import audit
from vade.campaign.campaign import Campaign
from vade.campaign.storage.journal import NO_SCENE
from vade.core.dice.enumeration import spread
from vade.core.moves import Advance
from vade.core.schema.changes import as_changes
from vade.core.time.dates import Span
from vade.core.time.dues import Timed, run
from vade.core.time.routines import Follower, Stage
from vade.core.views.visibility import GM
from vade.solver.forecast import forecast, read_plan
from vade.systems.assuaging import month_view, system


def scene(*victims, her=(), routine=(), **more):
    """From Monday 4 January 2027 at 22:00. She is low, at 5 of her Core of 10, and sheltered."""
    her = {"pool": 5, "sheltered": True, "routine": dict(routine)} | dict(her)
    return assuaging(*victims, her=her, **more)


def game(*victims, campaign=None, **more):
    return Game(scene(*victims, **more), campaign)


def herd(size):
    return [victim(f"V{n}", solar_ka=6 + n, intensity="random") for n in range(size)]


def solar_ka(played):
    return [each["solar_ka"] for each in played.state["victims"]]


def entry(played):
    return played.campaign.log(played.number)[-1]


def account(played, seat=GM):
    return advance_report.account_shapes(entry(played), played.position.sight(seat))


def test_a26_she_has_no_routine_unless_one_is_given():
    assert game(her={"routine": None}).play("advance by=3d").state["pool"] == 5
    assert game().play("advance by=1d 50").state["pool"] == 9


def test_a26_she_takes_her_best_chance_and_the_first_of_equals():
    others = victim("Far", distance=20), victim("Imp", solar_ka=1, kind="selenim")
    played = game(*others, victim("Ann"), victim("Bo"), victim("Unseen", solar_ka=2, visible=False))
    assert solar_ka(played.play("advance by=1d 50")) == [10, 1, 6, 10, 2]


def test_a26_she_stops_at_her_level_or_her_tries_and_tries_nobody_twice():
    three = victim("Ann"), victim("Bo"), victim("Cy")
    played = game(*three, routine={"tries": 3, "feed_below": 9}).play("advance by=1d 60 50")
    assert solar_ka(played) == [10, 6, 10]
    assert solar_ka(game(*three, routine={"tries": 2}).play("advance by=1d 60 60")) == [10] * 3
    refuse_move(game(routine={"tries": 2}), "advance by=1d 60 60", "no roll for")


def test_a26_she_pays_on_saturday_before_she_feeds():
    played = game(routine={"spend": 7, "feed_below": 1}).play("advance to=2027-01-09T21:59")
    assert played.state["pool"] == 5
    assert played.play("advance to=22:00 50").state["pool"] == 4


def test_a26_she_has_no_nights_while_she_hibernates_but_has_them_in_khaiba():
    assert (
        game(her={"hibernating": True}, routine={"spend": 1}).play("advance by=9d").state["pool"]
        == 5
    )
    assert game(her={"in_khaiba": True}).play("advance by=1d 50").state["pool"] == 9


def test_a26_it_is_never_rapacious_and_takes_the_scenes_bonus():
    her, feeding = {"spells": ["rapacious_assuaging"]}, {"rapacious": True, "bonus": 10}
    played = game(victim(solar_ka=3), her=her, feeding=feeding).play("advance by=1d 95")
    assert solar_ka(played) == [1]


def test_a26_a_night_is_played_even_if_khaiba_stops_the_clock_then():
    played = game(her={"pool": 0}, routine={"at": "23:00"}).play("advance by=3d 1 50")
    state = played.state
    assert (state["now"], state["in_khaiba"], state["pool"]) == ("2027-01-04T23:00", True, 4)


@pytest.mark.parametrize(
    ("now", "night"), [("2027-03-27 12:00", "28 Mar 2027 03:00"), ("2027-10-30 12:00", "02:30")]
)
def test_a26_a_clock_change_neither_skips_nor_repeats_a_night(now, night):
    played = game(victim(), victim("Bo"), routine={"at": "2:30"}, now=now).play("advance by=1d 60")
    assert f"{night}: Sel tries to feed on Ann" in played.log()
    assert len(entry(played).rolls) == 1


def test_a26_moving_west_does_not_repeat_a_night():
    played = game(victim(), victim("Bo")).play("advance by=1d 60")
    played.play("set calendar.timezone=America/New_York", "advance by=12h")
    assert entry(played).rolls == ()


def test_a26_a_routine_never_asks_for_real_dice():
    played = game(table={"real_dice": ["selenim"]}).play("advance by=1d")
    assert (played.position.waiting, len(entry(played).rolls)) == (None, 1)
    assert played.play("set selenim.sheltered=no", "advance by=30d").position.waiting


def test_a_routine_is_set_in_parts_and_taken_away():
    played = game(her={"routine": None}).play("set selenim.routine.tries=2", "set spend=3")
    assert played.scene.selenim.routine.model_dump() == {
        "at": "22:00", "feed_below": None, "tries": 2, "spend": 3,
    }  # fmt: skip
    played.campaign.edit("assuaging", "selenim", "Sel", as_changes({"routine.at": "9:05"}))
    assert (played.scene.selenim.routine.at, played.scene.selenim.routine.tries) == ("09:05", 2)
    played.campaign.edit("assuaging", "selenim", "Sel", as_changes({"routine": "none"}))
    assert played.scene.selenim.routine is None
    assert played.play("set selenim.routine={}").scene.selenim.routine.tries == 1
    assert played.play("set selenim.routine=none").scene.selenim.routine is None
    refuse(scene(routine={"at": "24:00"}), "no time of day", "selenim.routine.at")


def test_a26_it_is_followed_in_the_scene_that_last_gave_it_from_any_other():
    first = game(victim("Ann"), victim("Bo", distance=7))
    campaign = first.campaign
    latest = game(victim("Ann", visible=False), victim("Bo", willing=True), campaign=campaign)
    latest.play("set rulings.willing=automatic")
    first.play("advance by=1d")
    assert (solar_ka(first), entry(first).rolls) == ([10, 6], ())
    assert [(each.distance, each.willing) for each in first.scene.victims] == [
        (0, False),
        (7, False),
    ]
    assert "Sel feeds on Bo" in latest.log(PLAYERS)
    assert "Sel feeds on Bo" not in first.log(PLAYERS)
    assert solar_ka(first.play("set selenim.pool=1", "advance by=1d")) == [10, 6]


def test_a26_one_who_has_been_in_no_scene_still_pays():
    campaign = Game(exorcism()).campaign
    figures = {"core": 9, "routine.spend": 2}
    campaign.edit("assuaging", "selenim", "Sel", as_changes(figures), new=True)
    campaign.play(NO_SCENE, Advance(by="7d"))
    assert [m.character.pool for m in campaign.members() if m.character.name == "Sel"] == [7]


def test_a26_selenim_go_in_the_order_in_which_they_joined():
    campaign = Game(exorcism()).campaign
    campaign.edit("assuaging", "selenim", "Zoe", as_changes({"core": 10, "pool": 5}), new=True)
    amy = game(her={"name": "Amy"}, campaign=campaign)
    zoe = game(her={"name": "Zoe"}, campaign=campaign)
    amy.play("advance by=1d 50")
    assert (zoe.state["pool"], amy.state["pool"]) == (9, 5)


def two_selenim(seed, sheltered=False):
    campaign, routine = Campaign(seed=seed), {"spend": 3, "tries": 2}
    her = {"sheltered": sheltered, "in_khaiba": True}  # so that nothing stops the clock
    far = [each | {"distance": 3 * at} for at, each in enumerate(herd(6))]
    return [
        game(*herd(6), her=her | {"name": "Zoe"}, routine=routine, campaign=campaign),
        game(*far[1:], her=her | {"name": "Amy"}, routine=routine, campaign=campaign),
        Game(exorcism(), campaign),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_one_long_advance_equals_many_short_ones_with_two_selenim_and_one_herd(seed):
    long, short = two_selenim(seed), two_selenim(seed)
    before = [each.scene for each in long]
    long[seed].play("advance by=1480h")
    for _ in range(40):
        short[seed].play("advance by=37h")
    assert [each.scene for each in long] == [each.scene for each in short] != before
    assert all(f"{name} kept her routine" in long[seed].log() for name in ("Zoe", "Amy"))
    assert audit.audit(long[0].campaign)[1] == []
    long[seed].play("undo")
    assert [each.scene for each in long] == before


def test_a26_the_nights_are_the_same_from_whichever_scene_the_clock_is_moved():
    """They are sheltered, since the scene that advances rolls its own Selenim's entropy first."""
    long, short = two_selenim(5, sheltered=True), two_selenim(5, sheltered=True)
    long[2].play("advance by=777h")
    for step in range(21):
        short[step % 3].play("advance by=37h")
    assert [each.scene for each in long] == [each.scene for each in short]


@pytest.mark.parametrize(
    ("pool", "intensity", "at", "drain"),
    [(17, "random", "22:00", "solar_ka"), (3, 2, "08:00", "chawe")],
)
def test_a_forecast_is_every_way_that_an_advance_can_fall(pool, intensity, at, drain):
    """In this week sunrise passes 08:00, so that two of those nights are in one day (A3)."""
    written = scene(
        victim(willing=True, intensity=intensity, chawe=3, solar_ka=9),
        her={"pool": pool, "sheltered": drain == "solar_ka"},
        routine={"at": at, "feed_below": 18, "spend": 1},
        rulings={"willing": "automatic", "drain": drain},
        now="2027-10-06 12:00",
    )
    start = draft(written).scene()
    end, cast = start.calendar.place.after(start.calendar.now, Span(days=7)), list(start.cast())

    def advance(table):
        timed = [Timed(who, lambda *args: system.next_dues(start, *args)) for who in cast]
        follower = Follower(0, system.routine(start), Stage(cast, [0, 1]))
        (her, ann), _ = run(timed, start.calendar, end, table, followers=[follower])
        return her.pool, ann.black_moon > 0

    ways = list(spread(advance).chances())
    (week,) = forecast(start, read_plan(start, {"weeks": 1})).periods
    assert week.mean.value == approx(sum(pool * chance for (pool, _), chance in ways))
    assert week.risks["contamination"].value == approx(sum(c for (_, is_so), c in ways if is_so))


def eventful(solar_ka=10):
    """A fumble that empties her, a failure, and then three successes."""
    victims = [victim(name, intensity=7, solar_ka=solar_ka) for name in ("Ann", "Bo", "Cy")]
    played = game(*victims, routine={"feed_below": 20, "at": "23:00"}, her={"in_khaiba": True})
    return played.play("advance by=5d 100 90 40 40 40")


def test_a_long_advance_tells_each_mishap_in_order_and_then_whom_she_fed_on():
    assert eventful().log().splitlines()[1:12] == [
        "Mon 4 Jan 2027 23:00: Sel fumbles on Ann and loses 5. Her Pool is now 0, and her "
        "Khaiba total 1.",
        "Mon 4 Jan 2027 23:00: Ann is contaminated, and now holds 5.",
        "Mon 4 Jan 2027 23:00: Sel's Pool is empty, and the hunger begins.",
        "Wed 6 Jan 2027 23:00: Sel feeds on Ann, and her hunger ends with a Khaiba total of 1.",
        "Fri 8 Jan 2027 23:00: Sel's Pool overflows by 1 into Cy.",
        "Fri 8 Jan 2027 23:00: Cy is contaminated, and now holds 1.",
        "Sel kept her routine for 5 nights: she made 5 tries, drained 21 and spent 0.",
        "Her tries at Ann: 1 success, 1 failure and 1 fumble. She drained 7.",
        "Her tries at Bo: 1 success. She drained 7.",
        "Her tries at Cy: 1 success. She drained 7.",
        "Sel's Pool went from 5 to 20. Its lowest was 0, on Mon 4 Jan 2027 23:00, and its highest "
        "20, on Fri 8 Jan 2027 23:00.",
    ]


def test_the_account_has_her_curve_and_every_roll():
    curve, rolls = account(eventful())
    assert (curve.title, curve.series["On the day"]) == ("Sel's Pool", [5, 0, 0, 7, 14, 20])
    assert curve.series["Lowest in between"] == [5, 0, 0, 0, 7, 14]
    faces = [text.split(": ")[1].split()[0] for _, text in rolls.rows]
    assert faces == ["100", "90", "40", "40", "40"]


@pytest.mark.parametrize(
    ("routine", "dice", "lowest"),
    [({"spend": 4, "feed_below": 5}, "50", 1), ({"tries": 2, "feed_below": 6}, "100 50", 1)],
)
def test_the_lowest_pool_may_be_in_the_middle_of_a_night(routine, dice, lowest):
    played = game(victim(), victim("Bo"), routine=routine, now="2027-01-09 12:00")
    curve, _ = account(played.play(f"advance by=1d {dice}"))
    assert curve.series == {"On the day": [5, 5], "Lowest in between": [5, lowest]}


def test_a21_the_month_marks_a_moon_on_the_evening_before_its_midnight():
    """The moon is new on 7 January 2027 at 21:24 in Paris, and full on the 22nd at 13:17."""
    days = month_view.month(game().scene.calendar, None).piece.days
    marks = {day.name: day.moon for day in days if day.moon}
    assert marks == {
        "Thursday 7 January": "new", "Friday 22 January": "full", "Saturday 6 February": "new",
    }  # fmt: skip


def test_no_name_and_no_roll_is_dropped_from_a_year(tmp_path):
    with Campaign(tmp_path / "c.vade", create=True, seed=1) as campaign:
        her, routine = (
            {"sheltered": False, "in_khaiba": True, "core": 20},
            {"spend": 30, "tries": 3},
        )
        played = game(*herd(12), her=her, routine=routine, campaign=campaign)
        log = played.play('advance by="1 year"').log()
        assert " more" not in log.split("\n", 1)[1]
        assert all(f"Her tries at V{n}:" in log and f"V{n}, " in log for n in range(12))
        told = " ".join(text for _, text in account(played)[1].rows)
        assert told.count(" rolls d") == len(entry(played).rolls) > 200


def test_t9_the_account_tells_players_nothing_of_the_victims_figures():
    one, other = eventful(10), eventful(9)
    assert account(one) != account(other)
    assert account(one, PLAYERS) == account(other, PLAYERS) != []
    assert one.log(PLAYERS) == other.log(PLAYERS)
    assert "contaminated" not in one.log(PLAYERS) + str(account(one, PLAYERS))


def test_t15_players_get_aliases_and_nothing_of_a_hidden_scenes_nights():
    played = game(victim(alias="The porter")).play("advance by=1d 60")
    assert "to feed on The porter" in str(account(played, PLAYERS))
    game(victim("Spy"), table={"hidden": True}, campaign=played.campaign)
    played.play("advance by=9d")
    assert "Spy" in played.log()
    assert "Spy" not in played.log(PLAYERS) + str(account(played, PLAYERS))


@pytest.mark.parametrize(
    ("now", "by", "left"),
    [("2027-01-04 22:00", "90d", "89 days and 23 hours"), ("2027-10-30 22:30", "5h", "4 hours")],
)
def test_when_khaiba_stops_the_clock_the_rest_is_offered(now, by, left):
    whole = game(her={"routine": None}, now=now).play(f"advance by={by}")
    played = game(her={"pool": 0, "routine": None}, now=now).play(f"advance by={by} 1")
    rest = advance_report.rest_of(entry(played))
    assert f"stopped {left} short" in played.log()
    assert f"To go on: advance to={rest.to}" in played.log()
    assert played.play(f"advance to={rest.to}").scene.calendar == whole.scene.calendar
    assert advance_report.rest_of(entry(played)) is None


def warnings(by, **her):
    played = game(her={"routine": None, "sheltered": False, "pool": 3} | her)
    elsewhere = Game(exorcism(), played.campaign)
    found = played.campaign.warnings(elsewhere.number, Advance(by=by))
    return " ".join(str(each) for each in found)


def test_the_gm_is_warned_before_an_advance_starves_her():
    assert warnings("18d") == ""
    assert "Sel has no routine (A26), and may starve, from Sat 23 Jan 2027 01:00" in warnings("19d")
    assert "will starve, starting between Sat 23 Jan 2027 01:00 and " in warnings("1 year")
    assert "will starve from Mon 4 Jan 2027 23:00" in warnings("1h", pool=0)
    for spared in ({"sheltered": True}, {"hibernating": True}, {"routine": {}}):
        assert warnings("1 year", **spared) == ""
    with refused("to"):
        warnings("999 years")


def test_the_gm_is_warned_of_a_routine_with_no_herd():
    def warned(by):
        found = played.campaign.warnings(NO_SCENE, Advance(by=by))
        return [str(each) for each in found]

    played = game()
    assert warned("1w") == []
    played.play("leave Ann")
    assert warned("1w") == ["Sel has a routine (A26), but no herd to feed on."]
    assert warned("1h") == []
    played.play("hibernate")
    assert warned("1w") == []


def test_a26_the_account_says_what_a_fumble_cost_her():
    played = game().play("advance by=4w 100")
    assert "Sel fumbles on Ann and loses 4. Her Pool is now 1," in played.log()


def test_a26_the_gm_is_told_of_the_nights_on_which_nobody_was_open_to_her():
    unseen = victim(visible=False)
    played = game(unseen).play("advance by=4d")
    assert "On 4 nights Sel would have fed" in played.log()
    assert "would have fed" not in played.log(PLAYERS)

    elsewhere = Game(exorcism(calendar={}), played.campaign).play("advance by=1d")
    assert "On 1 night Sel would have fed" in played.log()
    assert "Sel" not in elsewhere.log(PLAYERS)
    assert "would have fed" not in game(unseen, her={"pool": 15}).play("advance by=4d").log()
