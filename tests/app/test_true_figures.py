"""Each figure that vade shows is the true one, for the assumption that it states."""

from datetime import timedelta

import pytest
from helpers import Game, draft, vade, vade_json
from hypothesis import example, given
from hypothesis import strategies as st

from vade.app.planning.tools import Planner
from vade.app.playing import play
from vade.app.screens.seat_view import screen
from vade.campaign import audit
from vade.campaign.campaign import Campaign
from vade.campaign.storage.journal import NO_SCENE
from vade.core.errors import IllegalMove
from vade.core.moves import Advance
from vade.core.schema.changes import as_json, from_json
from vade.core.time.calendar import Calendar
from vade.core.views.shapes import Bars, Remark
from vade.core.views.visibility import GM
from vade.inputs.drafts import checked_calendar
from vade.solver import ranking, sweeps, tuning

# One assumption to a screen


def shown(game):
    seen = screen(game.position, GM)
    panel = next(shape for shape in seen.odds if isinstance(shape, Bars))
    remarks = " ".join(shape.text for shape in seen.odds if isinstance(shape, Remark))
    buttons = {c.verb: c.chances.bars[0].text for c in seen.open_moves if c.chances}
    return panel.bars[0].text, buttons, remarks


def test_the_panel_and_the_buttons_share_one_stated_assumption_which_the_gm_can_switch():
    game = Game("exorcism").play("set possessor.ocv=5")
    panel, buttons, remarks = shown(game)
    assert (panel, buttons) == ("79.4%", {"initiate": "79.4%"})
    assert "Sister Agnes always presses, and The Hollow Man always fights" in remarks
    play.assume_best_play(game.session, True)
    panel, buttons, remarks = shown(game)
    assert (panel, buttons) == ("<0.1%", {"initiate": "<0.1%"})
    assert "both sides play their best" in remarks


def test_a_move_off_the_tactic_has_the_odds_that_follow_it():
    game = Game("exorcism").play("skip", "press 10 11")
    _, buttons, _ = shown(game)
    assert list(buttons) == ["fight", "act", "disengage"]
    assert buttons["act"] == shown(game.play("act"))[0] != buttons["fight"]


@pytest.mark.parametrize(("sets", "warned"), [(["--set", "possessor.ocv=5"], True), ([], False)])
def test_tuning_says_when_the_foes_best_play_changes_the_picture(sets, warned):
    said = vade("tune", "exorcism", "--field", "mind_control", "--chance", "99%", *sets).stdout
    assert "The odds assume that Sister Agnes always presses" in said
    assert ("If The Hollow Man makes the best moves instead: Exorcised" in said) == warned


# A known name brings its record


@pytest.fixture
def party(tmp_path):
    with Campaign(path := tmp_path / "party.vade", create=True) as campaign:
        campaign.edit("possession", "target", "Mira", from_json({"save": 5}))
        campaign.edit(
            "possession", "target", "Kit", from_json({"save": -3, "circumstances": ["child"]})
        )
        Game("possession", campaign).play("set target.name=Reyes")
    return path


@pytest.mark.parametrize("scene", [[], ["possession"]], ids=["under way", "from a file"])
def test_a_known_name_brings_its_record_to_every_question(party, scene):
    swept = vade_json("sweep", *scene, "-c", party, "--vary", "target.name=Reyes,Mira,Kit")
    assert [cell["facts"]["modifier"] for cell in swept] == [4, 5, -6]
    asked = ["odds", *scene, "-c", party, "--set", "target.name=kit"]
    assert vade_json(*asked)["facts"] == {"modifier": -6}
    assert vade_json(*asked, "--set", "target.circumstances+=circle")["facts"] == {"modifier": 0}


def test_a_known_name_brings_its_record_to_play_and_keeps_it(party):
    started = vade_json("play", "possession", "-c", party, "--set", "target.name=Kit")
    assert started["facts"] == {"modifier": -6}
    assert "+5  in all" in vade("play", "-c", party, script="odds target.name=Mira\n").stdout
    assert vade_json("odds", "-c", party, "--set", "target.name=Kit")["facts"] == {"modifier": -6}


def test_a_known_victim_brings_their_own_figures():
    game = Game("assuaging").play("meet Ann solar_ka=17 emotion=joy", "leave Ann")
    what = game.campaign.what_if(game.number)
    victim = what.scene(from_json({"victims.Porter.name": "ann"})).victims[0]
    assert (victim.name, victim.solar_ka, victim.emotion, victim.distance) == ("Ann", 17, "joy", 0)


def herd(game):
    return [(each.name, each.solar_ka, each.black_moon) for each in game.position.scene.victims]


def test_a_name_that_moves_to_another_row_takes_its_own_figures_along():
    game = Game("assuaging").play("set victims.Porter.black_moon=3")
    porter, odile, *rest = herd(game)
    game.play(f"set victims.2.name=Porter victims.1.name={odile[0]}")
    assert herd(game) == [odile, porter, *rest]


def test_a_figure_typed_with_a_known_victims_name_is_kept():
    game = Game("assuaging").play("meet Ann solar_ka=17 emotion=joy", "leave Ann")
    game.play("set victims.1.name=Ann victims.1.black_moon=2")
    assert herd(game)[0] == ("Ann", 17, 2)


# Planning


def test_planning_aims_at_fed():
    porter = ["assuaging", "--set", "feeding.victims=Porter"]
    tuned = vade_json("tune", *porter, "--field", "core", "--chance", "60%")
    assert (tuned["outcome"], tuned["value"]) == ("fed", 11)  # 50, and her trait of 12
    assert tuned["chance"] == pytest.approx(0.62)
    assert vade_json("matters", *porter)["chance"] == pytest.approx(0.82)
    assert vade_json("matters", *porter, "--outcome", "success")["chance"] == pytest.approx(0.74)


@pytest.mark.parametrize(("points", "more"), [(0, 5), (3, 3), (11, 1), (25, 10)])
def test_matters_buys_the_ego_that_a_drain_leaves_wanting(points, more):
    drains = [{"points": points}] if points else []
    *_, weighed = ranking.matters(draft("exorcism").changed(from_json({"exorcist.drains": drains})))
    (ego,) = [each for each in weighed if "exorcist.ego" in as_json(each.lever.changes)]
    assert (ego.lever.changes[0].value, ego.lever.points) == (18 + more, more)
    assert ego.gain > 0


def test_a_victims_solar_ka_is_tuned_and_swept_in_a_scene_under_way():
    game = Game("assuaging").play("set feeding.victims=Porter")
    what = game.campaign.what_if(game.number)
    tuned = tuning.tune(what, "victims.Porter.solar_ka", 0.6)
    assert (tuned.value, tuned.chance) == (15, pytest.approx(0.62))
    swept = sweeps.sweep(what, [sweeps.Axis("victims.Porter.solar_ka", [8, 11, 20])])
    assert [found.facts["chance"] for _, found in swept] == [97, 82, 37]


def test_tuning_names_the_rule_that_stops_it():
    what = draft("assuaging").changed(from_json({"feeding.victims": "Porter"}))
    said = str(list(Planner(what).tune("10%", path="core")))
    assert "no nearer to 10%" in said
    assert "Her Pool holds at most 10" in said


# The clock and the place

PLACES = {
    "Paris": (48.85, 2.35),
    "Los_Angeles": (34.05, -118.24),
    "Tokyo": (35.68, 139.69),
    "Kiritimati": (1.87, -157.43),
    "Pago_Pago": (-14.28, -170.7),
    "Longyearbyen": (78.22, 15.63),
}


def at(city):
    return dict(zip(("latitude", "longitude", "timezone"), (*PLACES[city], city), strict=True))


def move_to(city):
    return "set " + " ".join(f"calendar.{key}={value}" for key, value in at(city).items())


@pytest.mark.parametrize(("hour", "city"), [("10:00", "Los_Angeles"), ("06:00", "Tokyo")])
def test_moving_the_place_gives_one_sunday_one_recovery(hour, city):
    game = Game("assuaging").play("drain Porter points=5", f"advance to=2027-01-10T{hour}")
    game.play(move_to(city), "advance by=3d")
    assert game.state["victims"][0]["solar_ka"] == 7
    assert game.play("advance by=5d").state["victims"][0]["solar_ka"] == 8
    assert audit.audit(game.campaign)[1] == []


SERIES = {
    "sunrise": lambda place, after: place.next_sunrise(after),
    "Sunday": lambda place, after: place.next_sunrise(after, 6),
    "midnight": lambda place, after: place.next_midnight(after),
    "full moon": lambda place, after: place.next_moon_night(after, "full"),
}


@pytest.mark.parametrize("series", SERIES)
@given(st.lists(st.tuples(st.integers(0, 60), st.sampled_from(list(PLACES))), max_size=5))
@example([(0, "Pago_Pago"), (47, "Kiritimati"), (1, "Pago_Pago")])
def test_a_journey_and_back_has_as_many_of_each_event_as_staying_home(series, journey):
    def events(legs):
        calendar, seen = checked_calendar({"now": "2027-01-20T12:00"}), 0
        end = calendar.now + timedelta(days=20)
        for hours, city in [*legs, (1, "Paris"), (1000, "Paris")]:
            until = min(end, calendar.now + timedelta(hours=hours))
            while (when := SERIES[series](calendar.place, calendar.now)) <= until:
                calendar, seen = calendar.but(now=when), seen + 1
            calendar = calendar.but(now=until).moved_to(Calendar(**at(city)))
        return seen

    assert events(journey) == events([])


def test_moving_the_place_does_not_bring_back_a_drain_that_has_faded():
    scene = {"calendar.now": "2027-01-31T23:30", "exorcist.fade": 2}
    made = draft("exorcism").changed(from_json(scene | {"exorcist.drains": [{"points": 12}]}))
    game = Game(made.values).play("advance to=2027-02-28T23:45")
    assert game.facts["exorcist_roll"] == 13  # EGO 11
    assert game.play(move_to("Los_Angeles")).facts["exorcist_roll"] == 13
    assert game.play("advance by=20d", move_to("Tokyo")).facts["exorcist_roll"] == 13


def test_tried_today_outside_a_scene_bars_today_and_only_today():
    game = Game("assuaging")
    game.campaign.edit("assuaging", "victims", "Porter", from_json({"tried_today": True}))
    with pytest.raises(IllegalMove, match="already tried today"):
        game.play("feed Porter")
    game.play("advance by=3d", "set selenim.core=16", "feed Porter 50")
    game.campaign.edit("assuaging", "victims", "Odile", from_json({"tried_today": True}))
    game.campaign.edit("assuaging", "victims", "Odile", from_json({"tried_today": False}))
    assert game.play("feed Odile 50").state["pool"] == 19


@pytest.mark.parametrize("line", ["advance by=30d", "feed Porter"])
def test_the_clock_waits_for_a_die_that_time_matters_to(line):
    game = Game("assuaging").play(line, ask=["selenim"])
    other = Game("possession", game.campaign)
    for elsewhere in (NO_SCENE, other.number):
        with pytest.raises(IllegalMove, match="waits for a die in scene 1"):
            game.campaign.play(elsewhere, Advance(by="30d"))
    with pytest.raises(IllegalMove, match="waits for a die"):
        other.play(move_to("Tokyo"))
    game.play("undo").campaign.play(NO_SCENE, Advance(by="1d"))
    assert game.state["now"] == "2027-01-05T22:00"


def test_a_fight_that_waits_for_a_die_holds_up_no_clock():
    game = Game("assuaging")
    Game("purification", game.campaign).play("exchange", ask=["attacker"])
    assert game.play("advance by=1d").state["now"] == "2027-01-05T22:00"
