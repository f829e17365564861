"""A campaign's house numbers and rulings (T17)."""

import re

import pytest
from helpers import Game, assert_sound, draft, edit, member, odds_of, vade, vade_json

from vade import systems
from vade.app import house_numbers, prep
from vade.app.forms import new_scene
from vade.app.planning import comparing, subjects
from vade.app.planning.tools import Planner, Proposal
from vade.app.playing import play
from vade.app.reports import handouts, rules_report
from vade.app.screens import seat_view
from vade.app.session import NO_SCENE, Session
from vade.campaign.campaign import Campaign
from vade.core.errors import BadInput, IllegalMove
from vade.core.moves import Advance
from vade.core.rulesets import Ruleset, rule_fields
from vade.core.views.shapes import Fact
from vade.core.views.visibility import SPECTATOR
from vade.inputs.typed_lines import read_changes

GAMES = ("exorcism", "possession", "purification", "assuaging")


@pytest.fixture
def session():
    return Session(Campaign(seed=1))


def keep(session, game, changes, **options):
    return house_numbers.change(session, systems.find(game), read_changes(changes), **options)


def unusual(game):
    return Ruleset.of(game.scene).unusual


def test_a_scene_takes_the_campaigns_and_its_own_win_row_by_row(session, tmp_path):
    keep(session, "possession", "die=12 circumstances.circle=10 circumstances.warned=5")
    keep(session, "possession", "softening=both")
    game = Game("possession house.circumstances.warned=2 die=10", session.campaign)
    assert unusual(game) == {
        "house.die": 10,
        "house.circumstances.circle": 10,
        "rulings.softening": "both",
    }
    assert game.facts["modifier"] == odds_of("possession").facts["modifier"] + 4
    assert_sound(session.campaign, tmp_path)


def test_prepared_and_follow_on_scenes_take_what_the_campaign_has_when_they_start(session):
    keep(session, "exorcism", "goal=12 disruption=2 drain_dice=2")
    prep.keep(session, "Later", draft("exorcism drain_dice=3"))
    first = Game("exorcism disruption=4", session.campaign).play("set order=dex")
    keep(session, "exorcism", "goal=7 disruption=3")
    assert first.scene.house.goal == 12
    assert unusual(first.next().next()) == {
        "house.goal": 7,
        "house.drain_dice": 2,
        "house.disruption": 4,
        "rulings.order": "dex",
    }
    planned = subjects.prepared(session, "Later").scene()
    started = play.start(session, prep.find(session, "Later").draft).number
    assert session.position(started).scene.house == planned.house
    assert Ruleset.of(planned).unusual == {"house.goal": 7, "house.disruption": 3}


def test_running_scenes_change_when_asked_but_keep_their_own(session, tmp_path):
    plain, own, over = (Game(f"exorcism {x}", session.campaign) for x in ("", "goal=10", ""))
    over.play("abandon")
    keep(session, "exorcism", "goal=12 order=dex")
    assert unusual(plain) == {}
    assert house_numbers.behind(session, plain.position.system) == [plain.number, own.number]
    done = keep(session, "exorcism", "", in_running=True)
    assert unusual(plain) == {"house.goal": 12, "rulings.order": "dex"}
    assert (unusual(own), unusual(over)) == ({"rulings.order": "dex"}, {})
    assert list(map(str, done.remarks)) == ["Scene 2 keeps its own Goal."]
    assert "is now 12 (was 10)" in plain.log(SPECTATOR)
    keep(session, "exorcism", "goal=10", in_running=True)  # the 12 never became the scene's own
    assert plain.scene.house.goal == 10
    assert plain.play("undo").scene.house.goal == 12
    assert_sound(session.campaign, tmp_path)


def test_a_scene_that_cannot_take_them_holds_up_no_other(session):
    odd, waiting, plain = (
        Game(f"purification {x}", session.campaign) for x in ("culled_from=20", "", "")
    )
    waiting.play("exchange", ask=["attacker"])
    done = keep(
        session,
        "purification",
        "effect_die=6 injury_from=2 purified_from=4 culled_from=7",
        in_running=True,
    )
    assert [each.scene.house.effect_die for each in (odd, waiting, plain)] == [20, 20, 6]
    assert "A d6 cannot show 20" in str(done.remarks[0])
    assert "waiting for a die" in str(done.remarks[1])


@pytest.mark.parametrize(
    ("game", "changes", "field"),
    [
        ("exorcism", "goal=31", "house.goal"),
        ("exorcism", "gaol=3", "gaol"),
        ("exorcism", "exorcist.ego=3", "exorcist.ego"),
        ("possession", "circumstances.circle=51", "house.circumstances.circle"),
        ("purification", "effect_die=10", "house.purified_from"),
        ("purification", "injury_from=20", "house.purified_from"),
        ("assuaging", "pool=deep", "rulings.pool"),
    ],
)
def test_what_will_not_do_is_refused_at_its_field(session, game, changes, field):
    with pytest.raises(BadInput) as refusal:
        keep(session, game, changes)
    assert refusal.value.field == field
    assert house_numbers.kept(session, systems.find(game)) == {}


def test_only_the_gm_changes_them_and_undo_takes_them_back(session):
    system = systems.find("exorcism")
    with pytest.raises(IllegalMove):
        keep(session.as_seat(SPECTATOR), "exorcism", "goal=3")
    keep(session, "exorcism", "goal=3")
    assert house_numbers.of_campaign(session.as_seat(SPECTATOR), system).house.goal == 3
    play.undo(session, NO_SCENE)
    assert house_numbers.kept(session, system) == {}


def test_time_follows_them_for_those_who_are_off_stage(session):
    keep(session, "assuaging", "weekly_recovery=3 pool_multiple=4 entropy=off")
    Game("assuaging", session.campaign).play("drain Porter points=4")
    edit(session.campaign, "Ysolde", "pool=60")
    for solar_ka in (10, 11):
        play.move(session, NO_SCENE, Advance(by="7d"), anyway=True)
        assert member(session.campaign, "Porter").solar_ka == solar_ka


def test_a_new_scenes_form_shows_the_campaigns_and_gives_only_what_was_typed(session):
    keep(session, "exorcism", "goal=12 disruption=2")
    form = new_scene.NewScene(session, draft("exorcism"))
    form.open()
    assert form.values["house"] == {"goal": 12, "disruption": 2}
    assert "house" not in form.draft.values
    keep(session, "exorcism", "goal=14")
    later = new_scene.NewScene(session, draft("exorcism"))
    later.receive(form.values | {"house": {"goal": "12", "disruption": "1"}}, form.was, [])
    assert later.values["house"]["goal"] == 14
    assert later.draft.values["house"] == {"disruption": 1}


def other_value(spec):
    if spec.choices:
        return spec.choices[-1]
    return (
        spec.default + 1 if spec.key not in ("injury_from", "purified_from") else spec.default - 1
    )


@pytest.mark.parametrize("game", GAMES)
def test_the_rules_and_the_card_follow_every_number_and_ruling(game):
    system = systems.find(game)
    usual = Ruleset.checked(system.scene)
    texts, card = dict(system.rules), handouts.rules_card(system, usual)
    for path, spec in rule_fields(system.scene).items():
        ruleset = Ruleset.checked(system.scene, {path: other_value(spec)})
        if path != "house.escape_penalty":  # a talent, which the card leaves out
            assert handouts.rules_card(system, ruleset) != card, path
        if ".circumstances." not in path:
            assert any(ruleset.worded(x) != usual.worded(x) for x in texts.values()), path


@pytest.mark.parametrize(
    ("game", "changes", "gone"),
    [
        ("possession", "die=12", r"d20|[Nn]atural 20"),
        ("purification", "attack_die=12 effect_die=30", "d20"),
        ("exorcism", "disengage_penalty=3 escape_penalty=2", r"at -[15]\b|not -5|penalty of 5"),
        (
            "assuaging",
            "critical_die=4 group_die=4 entropy_die=2 stranger_penalty=9",
            r"d[36]\b|-20",
        ),
    ],
)
def test_no_label_keeps_the_sources_figure(game, changes, gone):
    system, scene = systems.find(game), draft(f"{game} {changes}").scene()
    ruleset = Ruleset.of(scene)
    shapes = list(rules_report.in_words(system, ruleset))[:-1]  # the last is about any dice
    labels = [(move.dice_hint, move.own_dice_hint) for move in system.moves]
    assert not re.findall(gone, str([shapes, handouts.rules_card(system, ruleset), labels]))


def test_players_see_what_differs_from_the_source():
    game = Game("exorcism goal=12 order=dex")
    shapes = seat_view.screen(game.position, SPECTATOR).shapes
    assert Fact("House numbers", "Goal 12 (as written 10)") in shapes
    assert Fact("Rulings", "Order in a Segment: the higher DEX goes first") in shapes


def test_the_comparison_has_the_odds_of_both_and_the_largest_ruling_first():
    scene = draft("exorcism possessor.ego=15").scene()  # the source's own example
    found = comparing.compare(scene, {})
    assert found.headline.startswith("As written: exorcised 95.5%")
    ruling, chance, _ = found.shapes[1].rows[0]
    assert ruling.startswith("Lost exchange") and chance == "79.9%"
    shorter = comparing.compare(scene, {"house.goal": 4}).shapes[0].rows[0]
    exact = odds_of("exorcism possessor.ego=15 goal=4").outcomes["exorcised"]
    assert shorter == ("Exorcised", "95.5%", f"{exact:.1%}")


def test_what_is_offered_for_a_length_gives_that_length():
    what = draft("purification culled_from=21 injury_from=5")
    offers = [each for each in Planner(what).tune(length="5") if isinstance(each, Proposal)]
    assert abs(offers[0].chance - 5) < 0.3
    for offer in offers:
        typed = f"purification culled_from=21 injury_from=5 {offer.typed}"
        assert odds_of(typed).means["exchanges"] == pytest.approx(offer.chance)


def test_a_shorter_fight_does_not_bring_back_a_death_that_was_ruled_out():
    found = Planner(draft("purification culled_from=21")).tune(length="5")
    assert [x.typed for x in found if isinstance(x, Proposal)] == ["house.purified_from=11"]


def test_a_fight_that_never_ends_can_be_tuned_into_one_that_does():
    endless = "purified_from=21", "culled_from=21"
    sets = [word for each in endless for word in ("--set", each)]
    found = vade_json("tune", "purification", *sets, "--field", "purified_from", "--length", "9")
    assert abs(found["length"] - 9) < 1


def test_the_command_sets_shows_saves_and_loads(tmp_path):
    first, second, file = (tmp_path / name for name in ("a.vade", "b.vade", "set.toml"))
    vade("campaign", "house", first, "possession", "die=1", status=2)
    assert not first.exists()
    changes = "Die=12", "circumstances.circle=10", "natural-20=wins"
    vade("campaign", "house", first, "possession", *changes, "--save", file)
    assert (
        "for Possession"
        in vade("campaign", "house", second, "exorcism", "--load", file, status=2).stderr
    )
    vade("play", "possession", "-c", second)
    assert "--running" in vade("campaign", "house", second, "possession", "--load", file).stdout
    before = vade_json("odds", "-c", second)
    shown = vade("campaign", "house", second, "possession", "--running").stdout
    assert re.search(r"circumstances.circle +10 +6", shown)
    assert vade_json("odds", "-c", second)["facts"]["modifier"] == before["facts"]["modifier"] + 4
    assert "as written" in vade("campaign", "house", second, "possession", "--reset").stdout


def test_a_short_path_keeps_its_meaning():
    assert draft("possession circumstances=warned").scene().target.circumstances == ("warned",)
