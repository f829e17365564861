"""Nothing is lost: kills, rival writers, bad disks, foreign files, copies and old files."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from random import Random
from unittest.mock import patch

import pytest
from helpers import TESTS, VADE, Game, environment, rename, vade, vade_json
from hypothesis import given
from hypothesis import strategies as st

from vade.app.reports import campaign_report
from vade.app.session import Session
from vade.campaign import audit, export
from vade.campaign.campaign import Campaign
from vade.campaign.storage import backup
from vade.core.errors import CampaignError, VadeError
from vade.systems.possession.rules import modifier

FIXTURE = TESTS / "fixtures" / "format-1.vade"
WOUND = "exchange 20 1 15\n"  # changes the scene and a character's record together


@pytest.fixture
def fight(tmp_path):
    path = tmp_path / "fight.vade"
    with Campaign(path, create=True) as campaign:
        Game({"system": "purification", "possessed": {"name": "Korvus"}}, campaign)
    return path


@pytest.fixture
def old(tmp_path):
    return shutil.copyfile(FIXTURE, tmp_path / "old.vade")


def test_readers_share_a_loaded_scene_until_a_move_even_one_that_the_file_does_not_show(fight):
    with Campaign(fight) as one, Campaign(fight) as other:
        before, status = one.position(1).scene, fight.stat()
        assert other.position(1).scene is before
        Game.at(other, 1).play(WOUND)
        os.utime(fight, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert fight.stat().st_size == status.st_size
        assert one.position(1).scene != before


def test_a_campaign_in_memory_keeps_a_loaded_scene_until_it_changes(campaign):
    game = Game({"system": "purification", "possessed": {"name": "Korvus"}}, campaign)
    before = game.scene
    assert game.scene is before
    with pytest.raises(ZeroDivisionError), campaign.writing():
        assert game.play(WOUND).scene != before
        raise ZeroDivisionError
    assert game.scene == before != game.play(WOUND).scene


def test_what_was_never_saved_reaches_no_other_reader(fight):
    with Campaign(fight) as campaign:
        with pytest.raises(ZeroDivisionError), campaign.writing():
            rename(campaign, "Korvus", "Mordant")
            assert "Mordant" in campaign.position(1).title
            raise ZeroDivisionError
        campaign.people().add("Nobody")
        assert "Korvus" in campaign.position(1).title
        assert [person.name for person in campaign.people()] == ["Korvus"]


def test_a_next_scene_stores_only_the_names_of_a_herd_that_is_as_recorded():
    victims = [{"name": "Ann", "solar_ka": 9}]
    game = Game({"system": "assuaging", "selenim": {"core": 9}, "victims": victims}).next()
    assert game.campaign.top(2).args["values"]["victims"] == [{"name": "Ann"}]


def test_scenes_that_are_not_wanted_in_full_go_by_their_game(fight):
    with Session.open(fight) as session:
        Game.at(session.campaign, 1).next()
        first, second = campaign_report.scenes(session, lambda numbers: numbers[-1:])
    assert (first.title, first.stands, second.stands) == ("Purification", "", "running")
    assert "Korvus" in second.title


def playing(path, script):
    with script.open() as lines:
        command = [*VADE, "play", "--campaign", path]
        return subprocess.Popen(
            command, stdin=lines, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment()
        )


def wounds(path):
    with Campaign(path) as campaign:
        scene = campaign.position(1).scene
        assert scene.state.exchanges == len(scene.possessed.injuries) == len(campaign.log(1)) - 1
        return scene.state.exchanges


@pytest.mark.parametrize("kills", [3, pytest.param(60, marks=pytest.mark.soak)])
def test_kills_lose_no_move_that_was_shown_and_leave_no_half_move(fight, tmp_path, kills):
    (script := tmp_path / "script").write_text(WOUND * 5000)
    random, saved = Random(kills), 0
    for _ in range(kills):
        with playing(fight, script) as process:
            shown = process.stdout.readline()
            time.sleep(random.uniform(0, 0.03))
            process.kill()
            shown += process.stdout.read()
        before, saved = saved, wounds(fight)
        assert (
            1
            <= shown.count(b"attacker rolls d20 to attack")
            <= saved - before
            <= shown.count(b"is injured") + 1
        )
    with Campaign(fight) as campaign:
        assert audit.audit(campaign) == (saved + 1, [], 0)


@pytest.mark.soak
def test_rival_writers_land_each_move_once_or_get_a_conflict(fight, tmp_path):
    (script := tmp_path / "script").write_text(WOUND * 150)
    landed, conflicts = 0, 0
    for _ in range(3):
        for process in [playing(fight, script) for _ in range(4)]:
            shown, errors = process.communicate()
            landed += shown.count(b"is injured")
            conflicts += process.returncode != 0
            assert process.returncode == 0 or (
                process.returncode == 2 and b"Someone else" in errors
            )
    assert conflicts
    assert wounds(fight) == landed


def refused(path, message, **options):
    before = path.read_bytes()
    for scene in ([], ["possession"]):
        done = vade(
            "play", *scene, "--campaign", path, "--json", script="note hello\n", status=2, **options
        )
        assert message in done.stderr
        assert path.name in done.stderr
        assert done.stdout == ""
    assert path.read_bytes() == before


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def test_another_programs_database(tmp_path):
    sql(path := tmp_path / "other.db", "CREATE TABLE recipes (name)")
    refused(path, "another program")


def test_a_file_that_is_no_database(tmp_path):
    (path := tmp_path / "notes.txt").write_text("Remember the holy water.\n" * 20)
    refused(path, "not a vade campaign")


def test_a_file_from_a_newer_vade(fight):
    sql(fight, "PRAGMA user_version = 99")
    refused(fight, "newer vade")


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda data: data[:4096] + b"\xff" * (len(data) - 4096)],
)
def test_a_damaged_file(old, damage):
    old.write_bytes(damage(old.read_bytes()))
    refused(old, "damaged")


@pytest.mark.parametrize("value", ["{", "[]", '{"now": "never"}'])
def test_a_damaged_document(fight, value):
    sql(fight, f"UPDATE documents SET value = '{value}' WHERE key = 'clock'")
    refused(fight, "damaged")


def test_a_read_only_file_can_be_read_and_says_why_it_cannot_be_played(fight):
    connect, before = sqlite3.connect, fight.read_bytes()
    fight.chmod(0o444)

    def as_a_user(name, *args, **options):  # permissions do not bind root
        return connect(
            name.replace("=rw", "=ro") if os.access(fight, os.W_OK) else name, *args, **options
        )

    with patch.object(sqlite3, "connect", as_a_user), Campaign(fight) as campaign:
        assert campaign_report.everything(Session(campaign))
        with pytest.raises(CampaignError, match="read-only"):
            Game("possession", campaign)
    assert fight.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit a file's size")
def test_a_full_disk_loses_nothing(fight):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (fight.stat().st_size + 8192,) * 2)

    command = [*VADE, "play", "--campaign", fight]
    done = subprocess.run(
        command, input=WOUND * 200, capture_output=True, text=True, preexec_fn=limit
    )
    assert (done.returncode, "full" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
    assert 0 < wounds(fight) == done.stdout.count("is injured") < 200


def test_a_mistyped_path_or_a_bad_scene_starts_no_campaign(tmp_path):
    assert "no such campaign" in vade("play", "--campaign", tmp_path / "typo.vade", status=2).stderr
    vade(
        "play",
        "exorcism",
        "--set",
        "exorcist.ego=999",
        "--campaign",
        tmp_path / "new.vade",
        status=2,
    )
    assert not list(tmp_path.glob("*.vade"))


def test_the_lines_before_a_refused_one_stay_played(fight):
    done = vade("play", "--campaign", fight, script=WOUND * 2 + "exchange 21\n" + WOUND, status=2)
    assert "line 3" in done.stderr
    assert wounds(fight) == 2


def test_the_campaign_of_format_1_opens_whole_and_plays_on(old):
    expected = json.loads(FIXTURE.with_suffix(".json").read_text())
    for number, scene in expected.items():
        got = vade_json("play", "--campaign", old, "--scene", number)
        got["state"] = {key: got["state"][key] for key in scene["state"]}  # it may have gained keys
        assert {key: got[key] for key in scene} == scene
    with Campaign(old) as campaign:
        assert "Drained of 11: EGO 7 of 18" in str(campaign_report.characters(Session(campaign)))
        assert audit.audit(campaign)[1] == []
        assert campaign.answer(4, ["3"]).wanted.die == "d20"


def test_a_backup_while_in_use_is_whole_and_overwrites_nothing(fight, tmp_path):
    (script := tmp_path / "script").write_text(WOUND * 5000)
    with playing(fight, script) as process, Campaign(fight) as campaign:
        process.stdout.readline()
        backup.save(campaign.store, tmp_path / "copy.vade")
        process.kill()
    assert 1 <= wounds(tmp_path / "copy.vade") <= wounds(fight)
    for command in (["backup", fight], ["export", fight, "-o"], ["transcript", fight, "-o"]):
        assert "write over" in vade("campaign", *command, tmp_path / "copy.vade", status=2).stderr


def exported(path):
    with Campaign(path) as campaign:
        return "".join(export.export(campaign))


def test_an_export_imports_to_an_equal_campaign(old, tmp_path):
    vade("campaign", "export", old, "-o", tmp_path / "all.json")
    vade("campaign", "import", tmp_path / "all.json", new := tmp_path / "new.vade")
    with Campaign(old) as first, Campaign(new) as second:
        with first.writing():  # which upgrades it, as the import did
            assert first.store.documents() == second.documents().documents()
        played = [[e for e in each.log(None) if e.kind != "upgrade"] for each in (first, second)]
        assert played[0] == played[1]
        assert [first.position(n).scene for n in first.scenes()] == [
            second.position(n).scene for n in second.scenes()
        ]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=4,
)


@pytest.mark.soak
@given(st.randoms(use_true_random=False), JSON)
def test_a_spoilt_export_imports_to_something_that_opens_or_is_refused(
    tmp_path_factory, random, junk
):
    folder = tmp_path_factory.mktemp("import")
    whole = holder = json.loads(exported(shutil.copyfile(FIXTURE, folder / "old.vade")))
    key = "journal"
    while isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.85:
        holder = holder[key]
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    holder[key] = junk
    try:
        export.import_into(folder / "new.vade", json.dumps(whole).encode())
    except VadeError:
        assert [path.name for path in folder.iterdir()] == ["old.vade"]
        return
    with Campaign(folder / "new.vade") as campaign:
        assert campaign_report.everything(Session(campaign))
        assert audit.audit(campaign)[0]
        assert audit.dice_report(campaign)


def test_an_audit_finds_what_a_changed_rule_would_settle_otherwise(tmp_path):
    with Campaign(path := tmp_path / "audited.vade", create=True) as campaign:
        scene = {"system": "possession", "attempts": 2, "target": {"circumstances": ["circle"]}}
        game, before = (
            Game(scene, campaign).play("attempt 1 10", "attempt 15 10"),
            path.read_bytes(),
        )
        with patch.object(modifier, "_circumstances", return_value=[]):
            replayed, (finding,), _ = audit.audit(campaign)
            assert game.turn.outcome == "resisted"
    assert (replayed, finding.entry) == (3, 3)
    assert 'would be "possessed", not "resisted"' in finding.difference
    assert path.read_bytes() == before


def test_the_dice_report_keeps_typed_dice_apart():
    game = Game("exorcism").play("skip", "press 10 1+2+2", "fight", "undo")
    report = {(tally.die, tally.typed): tally for tally in audit.dice_report(game.campaign)}
    assert set(report) == {("d6", False), ("d6", True), ("3d6", True)}
    assert report["d6", True].seen == {1: 1, 2: 2, 3: 0, 4: 0, 5: 0, 6: 0}
    assert report["d6", True].expected[1] == 0.5
    assert report["3d6", True].expected[10] == 27 / 216
    assert sum(report["d6", False].seen.values()) == 6
