"""What a departure, a death or a new name does elsewhere in the campaign (T6, T7, T9, T15)."""

import shutil

import pytest
from helpers import TESTS, Game, edit, member
from systems.tables import assuaging, victim

from vade.app.planning import subjects
from vade.app.screens.seat_view import screen
from vade.campaign.campaign import Campaign
from vade.campaign.storage.journal import NO_SCENE
from vade.core.errors import BadInput, IllegalMove
from vade.core.moves import Advance, Set
from vade.core.schema.changes import read_change
from vade.core.views.visibility import GM, SPECTATOR
from vade.inputs.drafts import Running
from vade.inputs.typed_lines import read_changes
from vade.solver.odds import advice, odds, playing_best

AGNES, DAEMON = "Sister Agnes", "The Hollow Man"
SHARES = {"name": "Lil", "spells": ["share_pool"], "pool": 10}


def kill(campaign, name):
    campaign.edit("purification", "possessed", name, read_changes("dead=yes"))


@pytest.mark.parametrize(
    "script",
    [
        ["feed Ann 5 30"],
        ["feed Ann 5 100"],
        ["feed Ann,Bob 5 30 2"],
        ["persuade Ann intensity=7 persuasion=90 10"],
        ["dowse Ann casual_magic=90 10 5"],
        ["sacrifice Ann points=2 worshipper=20 10"],
        ["drain Ann points=6", "advance 1w"],
        ["drain Ann points=6", "advance 5w"],
        ["routine feed_below=20", "set victims.Bob.visible=no", "advance 2w"],
    ],
    ids=" ".join,
)
def test_a_secret_victims_lines_stay_secret_once_only_a_players_is_left(campaign, script):
    herd = victim(intensity="random"), victim(name="Bob")
    game = Game(assuaging(*herd, her={"name": "Lil", "traits": {"fear": 3}}), campaign)
    campaign.hand_over(game.number, "victims/Bob")
    before = game.play(*script).log(SPECTATOR)
    assert before != game.log()
    assert game.play("leave Ann").log(SPECTATOR) == f"{before}\nLil leaves Ann."
    assert "Ann" not in game.play("advance 5w").log(SPECTATOR).partition("leaves Ann.")[2]


def test_a_victims_player_reads_their_own_lines_beside_a_secret_victim(campaign):
    game = Game(assuaging(victim(), victim(name="Bob")), campaign)
    campaign.hand_over(game.number, "victims/Bob")
    read = game.play("drain Ann,Bob points=1").log(SPECTATOR)
    assert "Bob's Solar-Ka falls" in read and "Ann's" not in read
    assert "against Solar-Ka" in game.play("undo", "feed Bob 90").log(SPECTATOR)


def test_an_earlier_releases_lines_about_a_herd_stay_secret_too(tmp_path):
    old = shutil.copyfile(TESTS / "release" / "1.0.0" / "campaign.vade", tmp_path / "old.vade")
    with Campaign(old) as campaign:
        games = (Game.at(campaign, number) for number in campaign.scenes())
        game = next(each for each in games if "Solar-Ka falls" in each.log())
        herd = ",".join(who.name for who in game.scene.victims)
        game.play("meet Bob solar_ka=9", f'leave "{herd}"')
        campaign.hand_over(game.number, "victims/Bob")
        assert game.position.players_see.sees("victims")
        assert "Solar-Ka falls" not in game.log(SPECTATOR)


def test_every_change_to_one_path_counts_in_its_order(campaign):
    game = Game("purification", campaign)
    edit(campaign, "Korvus", "injuries+=A injuries+=B injuries-=A injuries+=C")
    assert member(campaign, "Korvus").injuries[-2:] == ("B", "C")
    changes = ["attacker={alias='Red'}", "attacker.injuries+=D", "attacker={notes='x'}"]
    campaign.play(game.number, Set.of([*map(read_change, changes)]))
    assert (game.scene.attacker.alias, game.scene.attacker.notes) == ("Red", "x")


@pytest.mark.parametrize("number", [NO_SCENE, 1])
@pytest.mark.parametrize("her", [{"routine": {"feed_below": 20}}, {"pool": 0}], ids=str)
def test_time_leaves_the_dead_be(campaign, number, her):
    game = Game(assuaging(victim(), her={"name": "Lil"} | her), campaign)
    kill(campaign, "Lil")
    before = game.scene
    assert campaign.warnings(number, Advance(by="10w")) == campaign.upcoming() == []
    campaign.play(number, Advance(by="10w"))
    assert list(game.scene.cast()) == list(before.cast())
    assert (game.scene.calendar.now - before.calendar.now).days == 70


@pytest.mark.parametrize(
    ("scene", "name", "before", "refused", "way_out"),
    [
        ("exorcism", AGNES, [], "initiate", "abandon"),
        ("exorcism", DAEMON, ["skip"], "press 10 10", "abandon"),
        ("possession target.name=Mira", "Mira", [], "attempt", "withdraw"),
        ("assuaging selenim.name=Lil", "Lil", [], "spend 1", "meet Bo solar_ka=9"),
    ],
)
def test_someone_who_died_elsewhere_neither_moves_nor_rolls(
    campaign, scene, name, before, refused, way_out
):
    game = Game(scene, campaign).play(*before)
    kill(campaign, name)
    with pytest.raises(IllegalMove, match=f"{name} is dead"):
        game.play(refused)
    game.play(way_out)


@pytest.mark.parametrize(
    ("scene", "name", "outcome"),
    [
        ("exorcism", AGNES, "abandoned"),
        ("exorcism", DAEMON, "abandoned"),
        ("possession target.name=Mira", "Mira", "resisted"),
        ("possession entity.name=Damp", "Damp", "resisted"),
        ("purification", "Korvus", "fled"),
    ],
)
def test_a_death_elsewhere_leaves_the_odds_only_the_way_out(campaign, scene, name, outcome):
    game = Game(scene, campaign)
    before = game.odds.outcomes
    game.play("set table.players_roll=no")
    kill(campaign, name)
    assert game.odds.outcomes[outcome] == 1
    assert odds(campaign.history(game.number, 5)[0]).outcomes == before


def test_the_odds_of_a_party_leave_out_the_dead(campaign):
    game = Game("exorcism", campaign).play("join Tom ego=20", "join Kit ego=14")
    kill(campaign, "Tom")
    without_him = game.odds.outcomes
    assert "Tom is dead" in str(screen(game.position, GM).odds)
    assert "Tom is dead" not in str(screen(game.play("reveal all").position, SPECTATOR).odds)
    assert game.play("abandon at=Tom").odds.outcomes == pytest.approx(without_him)


@pytest.mark.parametrize(
    ("joins", "way_out"),
    [("join Tom ego=20", "abandon at=Tom"), ("join Tom foe=yes stun=20", "hurt stun=20 at=Tom")],
)
def test_the_gm_alone_is_told_how_to_take_the_dead_out_of_a_fight(campaign, joins, way_out):
    game = Game("exorcism", campaign).play(joins, "reveal all")

    def is_told(seat):
        return "take the dead out" in str(screen(game.position, seat).odds)

    assert not is_told(GM)
    kill(campaign, "Tom")
    assert is_told(GM) and not is_told(SPECTATOR)
    game.play(way_out)
    assert not is_told(GM)


def test_the_trend_counts_a_death_from_when_it_came(campaign):
    game = Game("exorcism", campaign).play("join Tom ego=20", "set exorcist.ego=17")
    with_him = [odds(each).outcomes for each in campaign.history(game.number, 9)]
    kill(campaign, "Tom")
    without_him = game.odds.outcomes
    game.play("set exorcist.ego=16")
    trend = [odds(each).outcomes for each in campaign.history(game.number, 9)]
    assert trend[-3:] == [with_him[-2], without_him, game.odds.outcomes]


def test_the_last_living_exorcist_has_best_play(campaign):
    game = Game("exorcism house.goal=3", campaign).play("join Tom ego=20")
    kill(campaign, "Tom")
    assert odds(playing_best(game.scene)).outcomes["exorcised"]
    assert "allies.1.ego" not in dict(subjects.adjustable(Running(game.scene)))
    game.play("set tactics.possessor=best")
    campaign.edit("purification", "possessed", "Tom", read_changes("dead=no"))
    with pytest.raises(BadInput, match="only for one exorcist"):
        odds(game.scene)


@pytest.mark.parametrize("name", ["Mira", "Damp"])
def test_an_attempt_by_or_on_the_dead_has_no_odds(campaign, name):
    game = Game("possession target.name=Mira entity.name=Damp", campaign)
    kill(campaign, name)
    assert "attempt" not in advice(game.scene)


def test_the_weakest_host_is_a_living_one(campaign):
    others = [{"name": "Weak", "save": -9}]
    scene = {"system": "possession", "others": others, "tactics": {"entity": "weakest"}}
    game = Game(scene, campaign)
    kill(campaign, "Weak")
    assert game.odds.outcomes == Game({"system": "possession"}).odds.outcomes
    assert game.odds.hosts[1]["chance"] == 0


def test_a_dead_selenim_has_no_odds(campaign):
    game = Game(assuaging(victim(), her={"name": "Lil"}), campaign)
    kill(campaign, "Lil")
    with pytest.raises(IllegalMove, match="Lil is dead"):
        odds(game.scene)


def test_an_unnamed_entitys_spells_are_its_own(campaign):
    scene = {"system": "possession", "target": {"name": "Mira"}}
    first = Game(scene, campaign)
    plain, bewitched = first.facts, first.play("fail spell").facts
    second, following = Game(scene, campaign), first.next()
    assert second.facts == following.facts == plain
    assert "keeps the campaign's" not in following.log()
    assert second.play("fail spell").facts == first.facts == bewitched != plain


def test_an_unnamed_selenims_tries_are_her_own(campaign):
    scene = assuaging(victim(), her={"name": None})
    first = Game(scene, campaign).play("feed 90")
    second = Game(scene, campaign).play("feed 90", "leave Ann", "meet Ann")
    for game in (first, second):
        with pytest.raises(IllegalMove, match="already tried today"):
            game.play("feed 90")
    assert "keeps the campaign's" not in second.next().play("feed 90").log()


def test_no_pool_is_shared_with_the_dead(campaign):
    Game(assuaging(her={"name": "Sam"}), campaign)
    game = Game(assuaging(her=SHARES), campaign)
    kill(campaign, "Sam")
    assert game.position.peers == []
    with pytest.raises(IllegalMove, match="Sam is dead"):
        game.play("share Sam points=1")


@pytest.mark.parametrize(
    ("givers", "hers", "pool"),
    [
        ({"rulings": {"pool": "chawe"}}, {}, 10),
        ({"house": {"pool_multiple": 4}}, {}, 10),
        ({}, {"house": {"pool_multiple": 3}}, 14),
    ],
)
def test_a_shared_pool_fills_by_the_receivers_own_rules(campaign, givers, hers, pool):
    Game(assuaging(her={"name": "Sam", "core": 5, "pool": 5}) | hers, campaign)
    Game(assuaging(her=SHARES | {"con": 10}) | givers, campaign).play("share Sam points=9")
    assert member(campaign, "Sam").pool == pool


@pytest.mark.parametrize("target", [{}, {"name": "Mira"}], ids=str)
def test_an_entity_that_is_given_a_name_keeps_its_spells(campaign, target):
    game = Game({"system": "possession", "target": target}, campaign)
    plain, bewitched = game.facts, game.play("fail spell").facts
    assert game.play("set entity.name=Damp").facts == bewitched != plain
    assert game.play("set entity.name=Moth").facts == plain


def test_a_selenim_who_is_given_a_name_gets_no_second_try(campaign):
    game = Game(assuaging(victim(), her={"name": None}), campaign)
    with pytest.raises(IllegalMove, match="already tried today"):
        game.play("feed 90", "set selenim.name=Lil", "feed 90")


@pytest.mark.parametrize(
    ("scene", "line"),
    [
        ("assuaging victims.1.alias=Voice", "meet Voice solar_ka=9"),
        ("assuaging selenim.name=Voice", "meet Masked solar_ka=9"),
        ("exorcism possessor.alias=Voice", "join Voice ego=10"),
        ("exorcism possessor.alias=Voice", "join Masked ego=10"),
    ],
)
def test_nobody_comes_in_under_a_name_that_another_goes_by(campaign, scene, line):
    campaign.edit("possession", "target", "Masked", read_changes("alias=Voice"))
    with pytest.raises(BadInput, match="both go by Voice"):
        Game(scene, campaign).play(line)


def test_an_alias_that_is_given_in_one_scene_must_do_in_their_others(campaign):
    Game("exorcism", campaign)
    game = Game({"system": "possession", "entity": {"name": DAEMON}}, campaign)
    with pytest.raises(BadInput, match=r"In scene 1.*both go by"):
        game.play(f'set entity.alias="{AGNES}"')
