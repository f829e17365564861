"""Campaigns of earlier formats are upgraded in one step, and go on as they were."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from random import Random

import pytest
from helpers import TESTS, Game, assert_sound, edit, environment, member, rename

from vade.app.files.transcripts import sections
from vade.app.screens import seat_view
from vade.campaign import export
from vade.campaign.campaign import Campaign
from vade.campaign.storage import backup
from vade.campaign.storage.journal import FORMAT, NO_SCENE
from vade.core.errors import CampaignError, IllegalMove
from vade.core.views.visibility import GM, SPECTATOR

RELEASE = TESTS / "release" / "1.0.0"
CRASH = """
import os, pathlib, sys
from vade.campaign.campaign import Campaign
from vade.campaign.storage.store import Store

def upgrade(store, whole=Store.upgrade):
    store._db.execute("PRAGMA cache_size = 1")  # so that half of it is in the file
    whole(store)
    store.put_setting("filler", {"text": "x" * 500_000})
    os._exit(9)

Store.upgrade = upgrade
Campaign(pathlib.Path(sys.argv[1])).put_setting("best play", {"on": True})
"""


@pytest.fixture
def path(tmp_path):
    return shutil.copyfile(RELEASE / "campaign.vade", tmp_path / "old.vade")


@pytest.fixture
def old(path):
    with Campaign(path, seed=0) as campaign:
        yield campaign


def format_of(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def upgrade(campaign):
    with campaign.writing():
        pass


def shown(campaign):
    positions = [campaign.position(number) for number in campaign.scenes()]
    screens = [
        seat_view.screen(at, seat, with_odds=False) for at in positions for seat in (GM, SPECTATOR)
    ]
    return screens, [at.scene for at in positions], sections(campaign, None, SPECTATOR)


def test_an_upgrade_keeps_a_copy_and_changes_nothing_that_is_shown(old, path, tmp_path):
    before, members = shown(old), old.members()
    assert format_of(path) == 1
    upgrade(old)
    assert (format_of(path), shown(old), old.members()) == (FORMAT, before, members)
    kept = backup.folder_of(path) / "format 1.vade"
    assert format_of(kept) == 1
    with Campaign(kept) as copy:
        assert shown(copy) == before
    assert_sound(old, tmp_path)


def test_an_old_export_is_upgraded_as_it_is_imported(old, tmp_path):
    export.import_into(new := tmp_path / "new.vade", (RELEASE / "export.json").read_bytes())
    upgrade(old)
    played = old.documents().documents()
    del played["seat/@ines"], played["seat/@odo"]  # Discord's, and an export has no seats
    with Campaign(new) as imported:
        assert imported.documents().documents() == played


def test_a_crash_in_mid_upgrade_leaves_the_old_campaign(old, path):
    before, size = shown(old), path.stat().st_size
    assert subprocess.run([sys.executable, "-c", CRASH, path], env=environment()).returncode == 9
    assert path.stat().st_size > size
    assert (shown(old), format_of(path)) == (before, 1)
    upgrade(old)
    assert (shown(old), format_of(path)) == (before, FORMAT)


KILL = """
import os, pathlib, sqlite3, sys
from vade.campaign.campaign import Campaign

connect, left = sqlite3.connect, int(sys.argv[2])

def count(statement):
    global left
    if (left := left - 1) == 0:
        os._exit(9)

def watched(name, *args, **options):
    db = connect(name, *args, **options)
    db.execute("PRAGMA cache_size = 1")  # so that what is half done is in the file
    if ".vade" in str(name):
        db.set_trace_callback(count)
    return db

sqlite3.connect = watched
Campaign(pathlib.Path(sys.argv[1])).put_setting("best play", None)
print(-left)
"""


@pytest.mark.parametrize(
    ("release", "kills"),
    [
        ("1.1.0/chronicle", 2),
        *(pytest.param(x, 15, marks=pytest.mark.soak) for x in ("1.0.0", "1.1.0")),
    ],
)
def test_a_kill_at_any_point_of_an_upgrade_loses_nothing(tmp_path, release, kills):
    def upgraded_until(statement):
        (folder := tmp_path / str(statement)).mkdir()
        path = shutil.copyfile(TESTS / "release" / release / "campaign.vade", folder / "c.vade")
        command = [sys.executable, "-c", KILL, path, str(statement)]
        return path, subprocess.run(command, env=environment(), capture_output=True)

    def contents(path):
        with Campaign(path) as campaign:
            upgrade(campaign)
            return list(export.export(campaign)), campaign.store.settings("seats")

    whole, done = upgraded_until(0)
    expected = contents(whole)
    for statement in Random(kills).sample(range(1, int(done.stdout)), kills):
        path, done = upgraded_until(statement)
        assert (done.returncode, contents(path)) == (9, expected)


def test_a_refused_move_upgrades_nothing(old, path):
    with pytest.raises(IllegalMove):
        Game.at(old, 1).play("press")
    assert format_of(path) == 1


def test_there_is_no_upgrade_without_a_copy(old, path):
    backup.folder_of(path).write_text("A file is in the folder's way.")
    with pytest.raises(CampaignError, match="before it upgrades"):
        upgrade(old)
    assert format_of(path) == 1


def test_an_old_file_that_is_swapped_in_is_copied_before_its_upgrade(old, path):
    upgrade(old)
    shutil.rmtree(backup.folder_of(path))
    shutil.copyfile(RELEASE / "campaign.vade", path)
    upgrade(old)
    assert format_of(backup.folder_of(path) / "format 1.vade") == 1


def test_every_old_move_can_be_undone_and_redone(old, tmp_path):
    for number in (12, 15):
        old.undo(number)  # it waits for a die
    before, undone = shown(old)[1], []
    for entry in reversed([each for each in old.log(None) if each.standing == "live"]):
        if entry.scene < 9:
            break
        if entry.kind == "move" and entry.verb != "advance" and old.position(entry.scene).can_undo:
            try:
                old.undo(entry.scene)
                undone.append(entry.scene)
            except IllegalMove:
                assert entry.scene == 9  # later scenes were played by its clock
    assert len(undone) > 10
    for number in reversed(undone):
        old.redo(number)
    assert shown(old)[1] == before
    assert_sound(old, tmp_path)


def test_a_whole_old_campaign_can_be_taken_back(old, tmp_path):
    for number in (12, 15):
        old.undo(number)
    for entry in reversed([each for each in old.log(None) if each.standing == "live"]):
        (old.discard if entry.kind == "start" else old.undo)(entry.scene)
    assert old.documents().documents() == {}
    assert_sound(old, tmp_path)


def test_an_old_scene_keeps_its_situation_and_passes_it_to_no_new_one(old, tmp_path):
    kit = Game.at(old, 11)
    was = kit.scene.target
    assert (was.circumstances, was.hours_awake) == (("circle",), 30)
    new = Game({"system": "possession", "target": {"name": "Kit"}}, old)
    assert (new.scene.target.circumstances, new.scene.target.hours_awake) == ((), 0)
    new.play("set target.circumstances=alone target.hours_awake=50", "undo", "redo")
    assert kit.scene.target == was
    assert kit.play("set hours_awake=12").scene.target.circumstances == ("circle",)
    assert_sound(old, tmp_path)


def test_an_old_finished_scene_keeps_todays_figures(old):
    before = seat_view.screen(old.position(3), GM).shapes
    edit(old, "Joan D’Arcy", "spd=7 ego=30")
    assert seat_view.screen(old.position(3), GM).shapes == before


def test_old_scenes_play_on_with_all_that_is_new(old, tmp_path):
    Game.at(old, 15).play("say Roll it").answer("20")
    fight = Game.at(old, 10).play("mend 14 2")
    assert member(old, "Vexil").injuries == ()
    rename(old, "Vexil", "Vex")
    old.hand_over(10, "possessed")
    fight.play("undo", "undo", "redo", "set possessed.alias=Horns", "exchange 20 1 15")
    old.hand_over(10, "possessed", to_players=False)
    assert "Vex" not in fight.log(SPECTATOR)
    old.undo(NO_SCENE)
    assert len(member(old, "Vexil").injuries) == 2
    assert_sound(old, tmp_path)


def test_an_old_scene_that_is_revealed_or_hidden_is_so_in_the_transcript(old):
    Game.at(old, 10).play("reveal scene hide=yes")
    assert "Vexil" not in str(sections(old, None, SPECTATOR))


def test_the_campaign_of_format_3_opens_whole_and_plays_on(tmp_path):
    fixture = TESTS / "fixtures" / "format-3.vade"
    expected = json.loads(fixture.with_suffix(".json").read_text("utf-8"))
    with Campaign(shutil.copyfile(fixture, tmp_path / "c.vade")) as campaign:
        for number, scene in expected["scenes"].items():
            game = Game.at(campaign, int(number))
            assert scene["state"].items() <= game.state.items()
            assert scene["facts"].items() <= game.facts.items()
            assert (game.log(), game.log(SPECTATOR)) == (scene["log"], scene["players_log"])
        assert campaign.scenes(SPECTATOR) == [1, 2, 3, 5]
        assert campaign.portrait("Mother Agnes")
        assert [each.character.name for each in campaign.members() if each.retired] == ["Lodger"]
        assert Game.at(campaign, 5).answer("1").position.scene.state.exchanges == 2
        crypt = campaign.start(campaign.prepared_as("The crypt").draft).scene
        exorcist = campaign.position(crypt).scene.exorcist
        assert (exorcist.name, exorcist.bonus, len(exorcist.drains)) == ("Mother Agnes", 1, 1)
        assert_sound(campaign, tmp_path)
