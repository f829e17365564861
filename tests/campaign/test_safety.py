"""Locks, damage, copies and swapped files: nothing holds up play, and nothing false is said."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path, PureWindowsPath

import pytest
from helpers import TESTS, Game, vade, vade_json, vade_process
from hypothesis import given
from hypothesis import strategies as st

from vade.app.files import transcripts
from vade.app.reports import campaign_report
from vade.app.session import Session
from vade.campaign import audit, export
from vade.campaign.campaign import Campaign
from vade.campaign.play import referee
from vade.campaign.scenes import scenes
from vade.campaign.storage import backup, database, differences
from vade.campaign.storage.journal import NO_SCENE
from vade.core.errors import CampaignError, Conflict, IllegalMove
from vade.core.moves import Note
from vade.core.schema.changes import from_json
from vade.core.views.visibility import GM

WOUND = "exchange 20 1 15"


@pytest.fixture
def path(tmp_path):
    with Campaign(made := tmp_path / "chronicle.vade", create=True) as campaign:
        Game("exorcism", campaign).play("skip", "press 10 1+5+5", *["note " + "la " * 500] * 20)
    return made


def assert_unlocked(path):
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as db:
        db.execute("BEGIN EXCLUSIVE")


def notes(path):
    with Campaign(path) as campaign:
        return [entry.args["text"] for entry in campaign.log(1) if entry.verb == "note"][20:]


# Locks


def test_a_refused_undo_leaves_no_lock_even_while_its_error_is_kept(path):
    with Campaign(path) as campaign:
        game = Game("assuaging", campaign).play("advance by=3mo 1 1 1")
        for name in ("Ann", "Bo"):
            campaign.edit("assuaging", "victims", name, from_json({"solar_ka": 9}))
        with pytest.raises(IllegalMove, match="Cannot undo") as kept:
            game.play("undo")
        assert_unlocked(path)
        assert kept.value
        assert game.play("spend 1").state["pool"] == 8


@pytest.mark.parametrize(
    ("read", "during"),
    [
        (audit.audit, (referee, "perform")),
        (audit.dice_report, (audit, "Die")),
        (
            lambda c: transcripts.transcript(Session(c, GM), None, "html"),
            (transcripts, "paragraphs"),
        ),
        (lambda c: list(export.export(c)), (export.json, "dumps")),
        (lambda c: campaign_report.everything(Session(c)), (scenes, "restored")),
    ],
)
def test_no_long_read_holds_the_file(path, monkeypatch, read, during):
    owner, name = during
    original, calls = getattr(owner, name), []

    def spy(*args, **options):
        if args[:1] != (scenes.Calendar,):  # the clock alone is a short read
            assert_unlocked(path)
            calls.append(args)
        return original(*args, **options)

    monkeypatch.setattr(owner, name, spy)
    with Campaign(path) as campaign:
        assert read(campaign)
    assert calls


def test_a_commit_reaches_the_disk_itself(path):
    with closing(database.connect.__wrapped__(path)) as db:  # as it is outside the tests
        assert db.execute("PRAGMA synchronous").fetchall() == [(3,)]  # EXTRA
        assert db.execute("PRAGMA fullfsync").fetchall() == [(1,)]


# Damage

DAMAGE = {
    "100 bytes cut off": lambda data: data[:-100],
    "1 byte cut off": lambda data: data[:-1],
    "a page cut off": lambda data: data[:-4096],
    "a page of zeros": lambda data: data[:-8192] + bytes(4096) + data[-4096:],
    "an old entry spoilt": lambda data: data.replace(b'"verb":"skip"', b'"verb":\0skip"'),
}


@pytest.mark.parametrize("how", DAMAGE)
def test_damage_is_neither_copied_nor_written_to(path, tmp_path, how):
    path.write_bytes(spoilt := DAMAGE[how](path.read_bytes()))
    copies = backup.copies_of(path)
    for command in (
        ["campaign", "backup", path, tmp_path / "copy.vade"],
        ["campaign", "advance", path, "by=1d"],
        ["campaign", "export", path],
        ["play", "--campaign", path],
    ):
        assert "damaged" in vade(*command, script="note hello\n", status=2).stderr
    assert path.read_bytes() == spoilt
    assert not (tmp_path / "copy.vade").exists()
    assert backup.copies_of(path) == copies


@pytest.mark.parametrize(
    ("name", "uri"),
    [
        (r"\\nas\games\c.vade", "file:////nas/games/c.vade"),
        (r"C:\My games\50% #1?.vade", "file:///C:/My%20games/50%25%20%231%3F.vade"),
    ],
)
def test_a_windows_path_names_no_host(name, uri):
    assert database.file_uri(PureWindowsPath(name)) == uri


@pytest.mark.skipif(sys.platform == "win32", reason="there it would name another computer")
def test_a_path_that_starts_with_two_slashes_opens(path):
    with Campaign(Path(f"/{path}")) as campaign:
        assert campaign.scenes() == [1]


def test_a_fault_that_is_not_damage_is_not_called_that(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TRIGGER t BEFORE INSERT ON journal BEGIN SELECT raise(ABORT, 'no'); END")
    said = vade("campaign", "advance", path, "by=1d", status=2).stderr
    assert "cannot be used: no" in said
    assert "damaged" not in said


# A sync tool


@pytest.mark.parametrize("swap", [Path.replace, shutil.copyfile])
def test_a_swapped_file_takes_no_stale_move_and_then_plays_on(path, tmp_path, swap):
    with Campaign(shutil.copyfile(path, tmp_path / "laptop.vade")) as elsewhere:
        elsewhere.play(1, Note(text="there"))
    with Campaign(path) as campaign:
        campaign.play(1, Note(text="here!"))
        head, revision = campaign.position(1).head, Session(campaign).revision()
        swap(tmp_path / "laptop.vade", path)
        assert Session(campaign).revision() != revision
        with pytest.raises(Conflict):
            campaign.play(1, Note(text="stale"), follows=head)
        campaign.play(1, Note(text="fresh"), follows=campaign.position(1).head)
    assert notes(path) == ["there", "fresh"]


@pytest.mark.skipif(sys.platform == "win32", reason="there an open file cannot be replaced")
def test_a_file_that_is_swapped_in_mid_move_is_not_called_read_only(path, tmp_path):
    twin = shutil.copyfile(path, tmp_path / "twin.vade")
    with Campaign(path) as campaign, pytest.raises(Conflict, match="replaced"), campaign.writing():
        twin.replace(path)
        campaign.play(1, Note(text="lost"))
    assert notes(path) == []


def test_a_file_that_is_away_for_a_moment_is_not_begun_again(path, tmp_path):
    with Campaign(path) as campaign:
        away = path.rename(tmp_path / "away")
        with pytest.raises(CampaignError, match="sync tool"):
            campaign.play(1, Note(text="lost"))
        assert not path.exists()
        away.rename(path)
        campaign.play(1, Note(text="kept"))
    assert notes(path) == ["kept"]


# Automatic copies, and going back


def test_a_few_dated_copies_are_kept_as_play_goes_on(path, monkeypatch):
    shutil.rmtree(backup.folder_of(path))
    first = datetime(2027, 3, 1, 20).astimezone()
    for day in range(8):
        for minutes in range(0, 70, 5):
            now = first + timedelta(days=7 * day, minutes=minutes)
            monkeypatch.setattr(backup, "_now", lambda now=now: now)
            with Campaign(path) as campaign:
                campaign.play(1, Note(text=f"{day} {minutes}"))
    kept = backup.copies_of(path)
    assert [f"{copy.made:%d %b %H:%M}" for copy in kept] == [
        *("19 Apr 21:00", "19 Apr 20:45", "19 Apr 20:30"),
        *("12 Apr 21:00", "05 Apr 21:00", "29 Mar 21:00", "22 Mar 21:00"),
    ]
    assert notes(kept[0].path)[-1] == "7 55"


def test_copies_that_a_wrong_clock_dated_ahead_push_out_no_others(path, monkeypatch):
    shutil.rmtree(backup.folder_of(path))
    today = datetime(2027, 3, 1, 20).astimezone()
    ahead = [today + timedelta(days=1000 + day) for day in range(5)]
    for now in (*ahead, today, today + timedelta(minutes=1)):
        monkeypatch.setattr(backup, "_now", lambda now=now: now)
        with Campaign(path) as campaign:
            campaign.play(1, Note(text="on"))
    assert [copy.made for copy in backup.copies_of(path)] == [today, *reversed(ahead)]


def test_play_goes_on_when_no_copy_can_be_kept_and_says_so(path):
    shutil.rmtree(backup.folder_of(path))
    backup.folder_of(path).write_text("in the way")
    said = vade_process("play", "--campaign", path, script="note on\nnote on\n").stderr
    assert said.count("No automatic copy") == 1
    assert notes(path) == ["on", "on"]


def test_restore_goes_back_to_the_latest_copy_and_keeps_what_it_replaces(path):
    vade("play", "--campaign", path, script="note the last\n")
    path.write_bytes(spoilt := path.read_bytes()[:-100])
    assert str(backup.copies_of(path)[0].path) in vade("campaign", "restore", path, "--list").stdout
    vade("campaign", "restore", path)
    assert notes(path) == ["the last"]
    assert [each.read_bytes() for each in backup.folder_of(path).glob("replaced*")] == [spoilt]


CRASH = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE journal SET entry = entry || zeroblob(9999)")
os._exit(1)
"""


@pytest.mark.parametrize("file_is", ["there", "deleted", "spoilt"])
def test_restore_copes_with_the_journal_that_a_crash_leaves(path, tmp_path, file_is):
    vade("campaign", "backup", path, copy := tmp_path / "copy.vade")
    vade("play", "--campaign", path, script=f"note {'later ' * 300}\n" * 9)
    subprocess.run([sys.executable, "-c", CRASH, path], check=False)
    assert (journal := Path(f"{path}-journal")).stat().st_size > 4096
    if file_is == "deleted":
        path.unlink()
    elif file_is == "spoilt":
        path.write_bytes(b"not a database" * 100)
    vade("campaign", "restore", path, copy)
    assert not journal.exists()
    assert notes(path) == []
    assert vade_json("campaign", "audit", path) == {"replayed": 23, "findings": [], "changed": 0}


def test_restore_refuses_a_damaged_copy_and_changes_nothing(path, tmp_path):
    before = path.read_bytes()
    (copy := tmp_path / "copy.vade").write_bytes(DAMAGE["a page of zeros"](before))
    assert (
        "copy.vade: This campaign is damaged"
        in vade("campaign", "restore", path, copy, status=2).stderr
    )
    assert "itself" in vade("campaign", "restore", path, path, status=2).stderr
    assert path.read_bytes() == before


def test_a_file_of_format_1_is_kept_as_it_was_before_it_is_first_written_to(tmp_path):
    old = shutil.copyfile(TESTS / "fixtures" / "format-1.vade", tmp_path / "old.vade")
    before, exported = old.read_bytes(), vade("campaign", "export", old).stdout
    assert old.read_bytes() == before
    vade("play", "--campaign", old, "--scene", "1", script="note new\n")
    with Campaign(old) as campaign, Campaign(backup.folder_of(old) / "format 1.vade") as kept:
        assert (campaign.store.format, kept.store.format) == (4, 1)
        assert "".join(export.export(kept)) == exported


# Growth


def sizes(tmp_path, scene, lines):
    """The file's, after each fifth of the lines."""
    path, fifth = tmp_path / "growing.vade", len(lines) // 5
    with Campaign(path, create=True) as campaign:
        game = Game(scene, campaign)
        for start in range(0, len(lines), fifth):
            with campaign.writing():
                for line in lines[start : start + fifth]:
                    game = game.next() if line == "next" else game.play(line)
            yield path.stat().st_size


@pytest.mark.soak
@pytest.mark.parametrize(
    ("scene", "lines"),
    [
        ({"system": "purification", "possessed": {"name": "Korvus"}}, [WOUND] * 500),
        ({"system": "purification"}, [WOUND] * 500),
        ({"system": "purification", "possessed": {"name": "K"}}, [*[WOUND] * 4, "next"] * 100),
        ("assuaging", [f"meet {'Passer-by' * 4}{n} solar_ka=9" for n in range(150)]),
    ],
    ids=["named", "unnamed", "scene after scene", "a herd"],
)
def test_the_file_grows_in_line_with_play(tmp_path, scene, lines):
    first, second, _, fourth, fifth = sizes(tmp_path, scene, lines)
    assert fifth - fourth < 1.15 * (second - first)


KEYS = st.sampled_from(["a", "b", "0", "~1", "x/y", ""])
VALUES = st.recursive(
    st.none() | st.integers(0, 2),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(KEYS, inner, max_size=4),
)
DOCS = st.dictionaries(st.sampled_from("abc"), VALUES)


@given(DOCS, DOCS)
def test_a_difference_leads_there_and_back(before, after):
    untouched = repr(before)
    removed, added = differences.difference(before, after)
    assert differences.fits(before, removed, added)
    assert differences.applied(before, removed, added) == after
    assert differences.fits(after, added, removed)
    assert differences.applied(after, added, removed) == before
    assert repr(before) == untouched


def test_an_edit_cannot_be_redone_onto_a_list_that_has_since_shrunk():
    game = Game("purification").play(f"{WOUND} 1")
    game.campaign.edit("purification", "possessed", "Korvus", from_json({"injuries+": ["A scar"]}))
    game.campaign.undo(NO_SCENE)
    game.play("undo")
    with pytest.raises(IllegalMove, match="Korvus"):
        game.campaign.redo(NO_SCENE)
