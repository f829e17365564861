"""Prepared scenes (T16)."""

import pytest
from helpers import Game, draft, edit, member, odds_of, rename, vade, vade_json

from vade import systems
from vade.app import prep
from vade.app.session import Session
from vade.campaign.campaign import Campaign
from vade.campaign.storage.journal import NO_SCENE
from vade.core.errors import BadInput
from vade.inputs import scene_files, typed_lines
from vade.solver.odds import odds

AGNES = "Sister Agnes"


def start(campaign, title="Crypt"):
    return Game.at(campaign, campaign.start(campaign.prepared_as(title).draft).scene)


def titles(campaign):
    return [each.title for each in campaign.prepared()]


def test_a_prepared_scene_has_no_number_and_touches_no_record_and_no_clock(campaign):
    Game("exorcism", campaign)
    before = campaign.members(), campaign.calendar(), campaign.scenes()
    campaign.prepare("Crypt", draft("exorcism exorcist.ego=25 possessor.name=Moth"))
    campaign.prepare("Herd", draft("assuaging"))
    assert (campaign.members(), campaign.calendar(), campaign.scenes()) == before
    assert start(campaign).number == 2
    assert (member(campaign, AGNES).ego, titles(campaign)) == (25, ["Herd"])


def test_it_starts_with_what_has_befallen_its_characters_since(campaign):
    first = Game("exorcism", campaign)
    campaign.prepare("Crypt", draft("exorcism possessor.name=Moth"))
    first.play("skip", "press 17 12", "fight 4 15 11", "stay")
    edit(campaign, AGNES, "overall_levels=4")
    planned = odds(campaign.preview(campaign.prepared_as("crypt").draft).scene())
    game = start(campaign)
    assert (len(game.scene.exorcist.drains), game.scene.exorcist.overall_levels) == (1, 4)
    assert planned == game.odds


def test_it_blocks_no_undo_of_an_advance_and_no_advance_blocks_its_own(campaign):
    game = Game("assuaging", campaign).play("advance 1d")
    campaign.prepare("Crypt", draft("possession"))
    prep.delete(Session(campaign), "Crypt")
    game.play("undo", "advance 2d")
    campaign.undo(NO_SCENE)
    assert titles(campaign) == ["Crypt"]


def test_it_can_be_edited_retitled_copied_and_deleted_and_each_undone(campaign):
    campaign.prepare("Crypt", draft("possession"))
    longer = campaign.prepared_as("Crypt").draft.changed(typed_lines.read_changes("attempts=9"))
    campaign.prepare("Vault", longer, replaces="Crypt")
    campaign.prepare("Attic", campaign.prepared_as("Vault").draft)
    prep.delete(Session(campaign), "vault")
    seen = []
    for _ in range(3):
        seen.append(titles(campaign))
        campaign.undo(NO_SCENE)
    assert seen == [["Attic"], ["Attic", "Vault"], ["Vault"]]
    assert start(campaign).scene.attempts == 3


@pytest.mark.parametrize("title", ["crypt", "", " ", "x" * 201])
def test_a_title_is_needed_and_overwrites_nothing(campaign, title):
    campaign.prepare("Crypt", draft("possession"))
    with pytest.raises(BadInput, match="title"):
        campaign.prepare(title, draft("exorcism"))
    assert titles(campaign) == ["Crypt"]


def test_a_bad_scene_is_refused_when_it_is_prepared(campaign):
    with pytest.raises(BadInput, match="alone"):
        campaign.prepare("Crypt", draft("possession target.circumstances+=alone"))


def test_one_that_cannot_start_stays_prepared(campaign):
    campaign.prepare("Crypt", draft("purification"))
    Game("purification", campaign).play("exchange 1 20 20")
    with pytest.raises(BadInput, match="Serafa is dead"):
        start(campaign)
    assert titles(campaign) == ["Crypt"]


def test_it_keeps_a_sheet_whose_record_goes_with_a_discarded_scene(campaign):
    first = Game("assuaging", campaign)
    campaign.prepare("Crypt", draft("assuaging"))
    before = first.scene
    campaign.discard(first.number)
    assert start(campaign).scene == before


def test_it_follows_a_rename_even_of_someone_who_had_no_record_then(campaign):
    campaign.prepare("Crypt", draft("assuaging feeding.victims=Odile"))
    Game("assuaging", campaign)
    rename(campaign, "Odile", "Odette")
    Game("assuaging", campaign)  # with another Odile
    scene = start(campaign).scene
    assert (scene.victims[1].name, scene.feeding.victims) == ("Odette", ("Odette",))


def test_a_freed_name_in_it_is_a_newcomers(campaign):
    Game("exorcism", campaign)
    rename(campaign, AGNES, "Maud")
    campaign.prepare("Crypt", draft("exorcism"))
    rename(campaign, "Maud", "Mother Maud")
    assert start(campaign).scene.exorcist.name == AGNES


def test_a_discarded_scene_is_prepared_again_under_the_present_names(campaign):
    Game("exorcism", campaign)
    campaign.prepare("Crypt", draft("exorcism"))
    game = start(campaign)
    rename(campaign, AGNES, "Maud")
    campaign.discard(game.number)
    assert start(campaign).scene.exorcist.name == "Maud"


def test_a_rename_can_be_undone_after_a_prepared_scene_has_started(campaign):
    Game("exorcism", campaign)
    campaign.prepare("Crypt", draft("exorcism"))
    rename(campaign, AGNES, "Maud")
    game = start(campaign)
    campaign.undo(NO_SCENE)
    assert game.scene.exorcist.name == AGNES


@pytest.mark.parametrize("game", systems.names())
def test_its_scene_file_stands_without_the_campaign(campaign, tmp_path, game):
    Game(game, campaign)
    campaign.prepare("Crypt", draft(game))
    text = prep.as_file(Session(campaign), campaign.prepared_as("Crypt")).text
    (path := tmp_path / "crypt.toml").write_text(text, "utf-8")
    assert odds(scene_files.open_scene(str(path)).scene()) == odds_of(game)


def test_the_commands_prepare_plan_and_start(tmp_path):
    with Campaign(file := tmp_path / "c.vade", create=True):
        pass
    vade("prep", "add", file, "The cellar", "possession", "--set", "attempts=1")
    which = ("--campaign", file, "--prepared", "the cellar")
    swept = vade_json("sweep", *which, "--vary", "save=2..3")
    assert swept[0]["outcomes"] == odds_of("possession attempts=1").outcomes
    assert vade_json("play", *which, script="attempt 1 20\n")["outcome"] == "resisted"
    assert "No scene is prepared as" in vade("play", *which, status=2).stderr
