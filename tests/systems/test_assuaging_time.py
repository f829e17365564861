"""A19-A23, and A25's clock. Play starts in Paris, on Monday 4 January 2027 at 22:00.

The almanac's moons, in UTC: new on 7 January at 20:24, full on 22 January at 12:17 and on
20 February at 23:23.
"""

import csv
from datetime import datetime, timedelta

import pytest
from helpers import Game, sample
from systems.tables import PLAYERS, assuaging, movers, moves, refuse_move, rolled, victim
from systems.told import effects, lines, spoken_of

from vade.core.time import sky
from vade.core.time.calendar import Calendar

SHELTERED = {"sheltered": True}
EMPTY = {"pool": 0}
SVALBARD = {"latitude": 78.2, "longitude": 15.6, "timezone": "Europe/Oslo"}


def game_of(her=SHELTERED, now="2027-01-04 22:00", place=(), rulings=(), **theirs):
    scene = assuaging(victim(**theirs), her=her, now=now, place=place, rulings=dict(rulings))
    return Game(scene)


def ann(game):
    return game.scene.victims[0]


def almanac(name):
    with sample("sky", name).open(encoding="utf-8") as file:
        return [row | {"utc": datetime.fromisoformat(row["utc"])} for row in csv.DictReader(file)]


def test_a19_sunrises_match_the_observatory():
    rows = almanac("sunrises.csv")
    assert len(rows) == 40
    for row in rows:
        before, at = row["utc"] - timedelta(hours=3), (float(row["lat"]), float(row["lon"]))
        assert abs(sky.next_sunrise(before, *at) - row["utc"]).total_seconds() <= 60
        # The day starts on the next whole minute.
        place = Calendar(latitude=at[0], longitude=at[1], timezone="UTC").place
        assert -60 <= (place.next_sunrise(before) - row["utc"]).total_seconds() <= 120


def test_a21_moons_match_the_observatory():
    rows, place = almanac("moon_phases.csv"), Calendar(timezone="UTC").place
    assert len(rows) == 62
    for row in rows:
        before = row["utc"] - timedelta(days=5)
        find = sky.next_full_moon if row["phase"] == "full" else sky.next_new_moon
        assert abs(find(before) - row["utc"]).total_seconds() <= 180
        night = place.next_moon_night(before, row["phase"])
        assert (night.hour, abs(night - row["utc"]) <= timedelta(hours=12, minutes=3)) == (0, True)


@pytest.mark.parametrize("sunrise", ["1929-01-27 07:28", "1948-02-29 07:35"])
def test_a20_a_clock_left_on_a_sunrise_by_release_1_does_not_have_that_sunday_again(sunrise):
    """In its almanac, each of these fell under 0.1 s before the minute."""
    game = game_of(now=sunrise, max_solar_ka=12)
    assert ann(game.play("advance 1d")).solar_ka == 10


@pytest.mark.parametrize(
    "moon",
    [
        "1007-10-05T09:00:15Z",
        "1307-10-20T03:03:17Z",
        "2027-10-15T13:46:55Z",
        "2199-10-04T08:03:13Z",
    ],
)
def test_a21_a_moon_of_any_century_is_just_before_that_of_release_1(moon):
    theirs = datetime.fromisoformat(moon)
    assert 0 < (theirs - sky.next_full_moon(theirs - timedelta(days=29))).total_seconds() < 60


def test_a19_midnight_starts_no_new_day():
    game = game_of(now="2027-06-21 05:00").play("feed 90")  # the sun rises at 05:47
    refuse_move(game.play("advance 40min"), "feed", "already tried")
    assert rolled(game.play("advance 10min", "feed 90")) == ["d100"]
    refuse_move(game.play("advance to=midnight"), "feed", "already tried")


@pytest.mark.parametrize("day", ["2027-01-04", "2027-06-21"])
def test_a19_in_polar_night_and_day_the_day_starts_at_six(day):
    game = game_of(now=f"{day} 05:00", place=SVALBARD).play("feed 90", "advance 59min")
    refuse_move(game, "feed", "She can try again from .* 06:00")
    assert rolled(game.play("advance 1min", "feed 90")) == ["d100"]


def test_a20_one_point_returns_at_sunrise_on_sunday():
    game = game_of(max_solar_ka=12)
    assert ann(game.play("advance to=2027-01-10T08:35")).solar_ka == 10
    assert ann(game.play("advance to=2027-01-10T08:45")).solar_ka == 11
    assert [spoken_of(line) for line in lines(game, "A20", "effect")] == [["Ann"]]
    assert ann(game.play("advance 10w")).solar_ka == 12


def test_a20_the_dead_do_not_recover():
    assert ann(game_of().play("drain points=10", "advance 2w")).solar_ka == 0


def test_a20_dates_before_1582_are_gregorian():
    game = game_of(now="1307-10-13 12:00", max_solar_ka=11)  # a Thursday, by our calendar
    assert ann(game.play("advance to=1307-10-16T05:30")).solar_ka == 10
    assert ann(game.play("advance to=1307-10-16T07:00")).solar_ka == 11


@pytest.mark.parametrize(
    ("zone", "eve", "night"),
    [("Europe/Paris", "01-22", "01-23"), ("America/New_York", "01-21", "01-22")],
)
def test_a21_entropy_falls_at_the_midnight_nearest_the_full_moon(zone, eve, night):
    game = game_of({}, place={"timezone": zone})
    assert game.play(f"advance to=2027-{eve}T23:59").state["pool"] == 10
    assert (game.play(f"advance to=2027-{night} 3").state["pool"], rolled(game)) == (7, ["d3"])
    assert [spoken_of(line) for line in lines(game, "A21", "effect")] == [["Sel"]]
    assert game.play("advance to=2027-02-21 2").state["pool"] == 5


def test_a21_the_pool_stops_at_zero_and_the_hunger_begins():
    game = game_of({"pool": 2}).play("advance to=2027-01-23T01:59 3 50")
    assert (game.state["pool"], game.state["khaiba"]) == (0, 1)
    assert [line.kind for line in lines(game, "A21")] == ["roll", "notice"]


@pytest.mark.parametrize("drain", ["solar_ka", "chawe"])
@pytest.mark.parametrize("her", [SHELTERED, {"hibernating": True}, {"pool": 0, "in_khaiba": True}])
def test_a21_exemptions_roll_no_die(her, drain):
    game = game_of(her, rulings={"drain": drain}, chawe=5).play("advance 2mo")
    assert (game.state["pool"], rolled(game)) == (her.get("pool", 10), [])


def test_a21_she_sleeps_and_wakes():
    game = game_of({})
    refuse_move(game, "wake", "Sel is awake")
    assert (game.turn.prompt.endswith("Sel's move"), game.turn.obvious.verb()) == (True, "feed")
    assert game.play("hibernate", "advance 1mo").state["pool"] == 10
    assert (game.turn.prompt.endswith("Sel is hibernating"), game.turn.obvious) == (True, None)
    assert game.play("wake", "advance 1mo 1").state["pool"] == 9
    for line in ("hibernate", "wake"):
        assert effects(game.play(line), PLAYERS) == ["A21"]


@pytest.mark.parametrize("drain", ["solar_ka", "chawe"])
def test_ruling_entropy_off(drain):
    game = game_of({}, rulings={"entropy": "off", "drain": drain}, chawe=5)
    assert game.play("advance 1y").state["pool"] == 10


def test_a22_contamination_fades_on_its_anniversary_and_later_points_do_not_move_it():
    game = game_of(SHELTERED | {"spells": ["create_living_dead"]})
    game.play("advance 1d", "contaminate points=2", "advance 6mo", "contaminate points=4")
    assert ann(game.play("advance to=2028-01-05T21:59")).black_moon == 6
    assert (ann(game.play("advance 1min 4")).black_moon, rolled(game)) == (2, ["d4"])
    assert [line.total for line in lines(game, "A22", "roll")] == [4]
    assert ann(game.play("advance 1y 3")).black_moon == 0
    game.play("advance 1mo", "contaminate points=3")
    assert rolled(game.play("advance to=2030-02-05T21:59")) == []
    assert ann(game.play("advance 1min 1")).black_moon == 2


def test_a22_the_29th_of_february_becomes_the_28th():
    game = game_of(now="2028-02-29 12:00", black_moon=9)
    assert rolled(game.play("advance to=2029-02-28T11:59")) == []
    assert ann(game.play("advance 1min 1")).black_moon == 8
    assert ann(game.play("advance to=2032-02-28T23:00 1 1")).black_moon == 6
    assert ann(game.play("advance to=2032-02-29T12:00 1")).black_moon == 5


def test_a22_victims_due_together_roll_in_the_order_listed():
    scene = assuaging(victim("Zed", black_moon=5), victim("Abe", black_moon=5), her=SHELTERED)
    game = Game(scene).play("advance 1y 1 4")
    assert [each.black_moon for each in game.scene.victims] == [4, 1]


def test_a22_a_new_year_in_local_time_is_no_trap():
    game = game_of(now="2027-01-01 00:30", black_moon=9)  # still 2026 in UTC
    assert rolled(game.play("advance to=2030-01-01T00:29 1 1")) == ["d4", "d4"]
    assert ann(game.play("advance 1min 1")).black_moon == 6


def test_events_of_one_instant_go_in_the_order_of_their_rules():
    night = {"now": "2027-01-22 23:00", "black_moon": 5, "contaminated_since": "2026-01-23"}
    assert rolled(game_of({}, **night).play("advance 1h")) == ["d3", "d4"]
    assert rolled(game_of(EMPTY, **night).play("advance 1h")) == ["d4", "d100"]


@pytest.mark.parametrize("line", ["feed 99", "dowse 100", "dream emotion=joy 100", "fumble"])
def test_a23_a_magical_fumble_adds_one(line):
    game = game_of({"casual_magic": 50, "khaiba": 2}, dreaming=True).play(line)
    assert (game.state["khaiba"], effects(game)[-1]) == (3, "A23")


def test_a23_each_full_hour_of_hunger_adds_one_and_then_rolls():
    game = game_of(SHELTERED | {"khaiba": 4}).play("advance 20min", "spend 10", "advance 59min")
    assert game.state["khaiba"] == 4
    assert game.play("advance 1min 6").state["khaiba"] == 5
    assert ([line.total for line in lines(game, "A23", "roll")], game.state["in_khaiba"]) == (
        [6],
        False,
    )
    state = game.play("advance 3d 7 7").state
    assert (state["khaiba"], state["in_khaiba"], state["now"]) == (7, True, "2027-01-05T01:20")
    assert (len(lines(game, "A23", "ending")), "is in Khaiba" in game.turn.prompt) == (1, True)


def test_a23_feeding_or_sleep_stops_the_hunger():
    game = game_of(EMPTY).play("advance 50min", "feed 50", "advance 5min", "spend 4")
    assert game.play("advance 59min").state["khaiba"] == 0
    assert game.play("hibernate", "advance 9h").state["khaiba"] == 0


def test_a23_a_fumble_on_an_empty_pool_does_not_restart_the_hour():
    game = game_of(EMPTY).play("advance 50min", "feed 99", "advance 10min 90")
    assert game.state["khaiba"] == 2


def test_a23_in_khaiba():
    game = game_of(EMPTY | {"in_khaiba": True, "khaiba": 5}, dreaming=True)
    for line in ("dowse", "dream emotion=joy"):
        assert (rolled(game.play(line)), effects(game)) == ([], ["A23", "A15"])
    assert rolled(game.play("advance 1d")) == []
    assert (ann(game).emotion, game.state["now"]) == ("joy", "2027-01-05T22:00")
    state = game.play("feed 50", "fumble", "advance to=2027-02-01 3").state
    assert (state["pool"], state["khaiba"], state["in_khaiba"]) == (1, 6, True)


@pytest.mark.parametrize(("dice", "left"), [("1+2", 9), ("10+10", 0)])
def test_a23_leaving_khaiba_takes_2d10_off(dice, left):
    game = game_of({"in_khaiba": True, "khaiba": 12}).play(f"leave_khaiba {dice}")
    assert (game.state["khaiba"], game.state["in_khaiba"], rolled(game)) == (left, False, ["2d10"])
    assert effects(game) == ["A23"]
    assert "leave_khaiba" not in moves(game)


@pytest.mark.parametrize(("eve", "hours"), [("2027-03-27", 23), ("2027-10-30", 25)])
def test_a23_hours_are_elapsed_time_across_a_clock_change(eve, hours):
    game = game_of(EMPTY, now=f"{eve} 12:00").play("advance 1d" + " 100" * hours)
    assert (game.state["khaiba"], game.state["now"][-5:]) == (hours, "12:00")


def test_a_local_time_that_occurs_twice_means_the_first():
    game = game_of(EMPTY, now="2027-10-31 01:30").play("advance to=2027-10-31T02:30 100")
    assert game.state["khaiba"] == 1
    assert game.play("advance 1h 100").state["now"] == "2027-10-31T02:30"


def test_a25_a_point_each_midnight_and_two_at_the_moons():
    game = game_of({"core": 20, "pool": 30}, rulings={"drain": "chawe"}, chawe=5)
    for day, pool in [("05", 29), ("07", 27), ("08", 25), ("22", 11), ("23", 9)]:
        assert (game.play(f"advance to=2027-01-{day}").state["pool"], rolled(game)) == (pool, [])


def test_a25_chawe_returns_a_point_an_hour_from_when_they_first_went_short():
    short = {"chawe": 9, "chawe_lost": 1, "short_since": "2027-01-04 21:30"}
    game = game_of(rulings={"drain": "chawe"}, **short).play("feed 50")
    for span, lost in [("29min", 5), ("1min", 4), ("3h", 1), ("1d", 0)]:
        assert ann(game.play(f"advance {span}")).chawe_lost == lost
    assert [spoken_of(line) for line in lines(game, "A25")] == [["Ann"]]
    assert ann(game.play("advance 10min", "feed 50", "advance 59min")).chawe_lost == 4
    assert ann(game.play("advance 1min")).chawe_lost == 3


def test_a21_asleep_she_can_only_spend():
    her = {"hibernating": True, "spells": ["create_living_dead", "share_pool"]}
    assert [verb for verb, sides in movers(game_of(her)).items() if sides] == ["spend", "routine"]


def test_a21_routine_moons_are_folded_and_the_last_point_is_not():
    game = game_of({"pool": 5}).play("advance 1y 1 1 1 1 1 1")
    # One line for the first four moons, and then the fifth in full.
    assert [line.kind for line in lines(game, "A21", seat=PLAYERS)] == ["effect", "roll", "notice"]
    assert [line.kind for line in lines(game, "A23", seat=PLAYERS)] == ["roll", "ending"]


def test_a25_a_loss_that_comes_with_the_scene_is_timed_from_its_start():
    game = game_of(rulings={"drain": "chawe"}, chawe=9, chawe_lost=3).play("advance 119min")
    assert ann(game).chawe_lost == 2
