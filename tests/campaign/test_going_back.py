"""After a mishap there is a good copy to go back to, and going back lets nobody in."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from faces.web.driving import Server
from helpers import VADE, Game, environment, vade

from vade import whole_files
from vade.app import seats
from vade.app.files import backups, campaign_list, notices
from vade.app.seats import Holder
from vade.app.session import Session
from vade.campaign import export
from vade.campaign.campaign import Campaign
from vade.campaign.storage import backup, database
from vade.campaign.storage.keys import ADMISSION, SEAT_HOLDERS
from vade.campaign.storage.store import Store
from vade.core.errors import CampaignError, FileTooLarge
from vade.core.moves import Note

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such means")


@pytest.fixture
def path(tmp_path):
    with Campaign(made := tmp_path / "c.vade", create=True) as campaign:
        Game("exorcism", campaign).play("note precious")
        backup.keep(campaign.store)
    return made


@pytest.fixture
def wait(monkeypatch):
    """Moves on the clock that dates the copies."""
    now = [datetime.now().astimezone()]
    monkeypatch.setattr(backup, "_now", lambda: now[0])

    def by(**length):
        now[0] += timedelta(**length)

    return by


def notes(path):
    with Campaign(path) as campaign:
        return [entry.args["text"] for entry in campaign.log(None) if entry.verb == "note"]


def newest_copy(path):
    return backup.copies_of(path)[0].path


# An empty file, and shorter histories


@pytest.mark.parametrize("left", [b"", b"\n"])
def test_an_empty_file_that_has_copies_is_damaged(path, left):
    path.write_bytes(left)
    with pytest.raises(CampaignError, match=r"damaged.*restore"):
        Campaign(path, create=True)
    assert path.read_bytes() == left
    backups.restore(path, newest_copy(path))
    assert notes(path) == ["precious"]


def test_an_empty_file_with_no_copies_is_begun(tmp_path):
    (path := tmp_path / "c.vade").touch()
    with Campaign(path, create=True) as campaign:
        assert Game("exorcism", campaign).number == 1


@pytest.mark.parametrize("seconds", [0, 1, 24 * 3600])
@pytest.mark.parametrize("mishap", ["deleted", "swapped for an older file"])
def test_another_history_never_pushes_out_the_last_copy_of_this_one(path, wait, mishap, seconds):
    older = path.read_bytes()
    with Campaign(path) as campaign:
        campaign.play(1, Note(text="later"))
        backup.keep(campaign.store)
    path.unlink() if mishap == "deleted" else path.write_bytes(older)
    with Campaign(path, create=True) as campaign:
        for _ in range(9):
            wait(seconds=seconds)
            Game("possession", campaign)
            backup.keep(campaign.store)
    kept = [notes(copy.path) for copy in backup.copies_of(path)]
    assert kept.count(["precious", "later"]) == 1
    assert len(kept) <= backup.NEWEST_KEPT + backup.DAYS_KEPT


# What a crash or a kill leaves

CRASH = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE journal SET entry = entry || zeroblob(9999)")
os._exit(1)
"""


@pytest.mark.parametrize("how", ["import", "backup", "new"])
def test_a_new_file_is_not_ruined_by_the_journal_of_a_deleted_one(path, tmp_path, how):
    with Campaign(target := tmp_path / "crashed.vade", create=True) as campaign:
        Game("possession", campaign).play(*["note " + "la " * 500] * 9)
    subprocess.run([sys.executable, "-c", CRASH, target], check=False)
    assert database.journal_of(target).stat().st_size > 4096
    target.unlink()
    with Campaign(path) as campaign:
        if how == "import":
            export.import_into(target, "".join(export.export(campaign)).encode())
        elif how == "backup":
            backup.save(campaign.store, target)
        else:
            campaign_list.begin_at(target, {})
    assert notes(target) == ([] if how == "new" else ["precious"])
    with Session.open(target) as session:
        backups.check(session)


@pytest.mark.parametrize("disk_has_links", [True, False])
def test_the_campaign_is_there_at_every_step_of_a_restore(path, monkeypatch, disk_has_links):
    with Campaign(path) as campaign:
        campaign.play(1, Note(text="later"))
    seen, replace = [], Path.replace

    def look_first(self, target):
        seen.append(notes(path))
        return replace(self, target)

    def no_links(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(Path, "replace", look_first)
    if not disk_has_links:
        monkeypatch.setattr(Path, "hardlink_to", no_links)
    replaced = backups.restore(path, newest_copy(path)).replaced
    assert seen and all(each == ["precious", "later"] for each in seen)
    assert (notes(path), notes(replaced)) == (["precious"], ["precious", "later"])
    assert replaced in backup.every_copy(path)


def test_only_abandoned_drafts_are_cleared_away(path):
    def leave(folder, file, age):
        folder.mkdir()
        (folder / file).write_text("half")
        os.utime(folder, (time.time() - age,) * 2)
        return folder

    old = whole_files.ABANDONED_SECONDS + 1
    left = [
        leave(path.parent / ".vade-killed_1", "new", old),
        leave(backup.folder_of(path) / ".vade-killed_2", "new-journal", old),
        leave(path.parent / ".vade-just_now", "new", 0),
        leave(path.parent / ".vade-settings", "mine.txt", old),
    ]
    backups.keep_copy(path)
    assert [folder.exists() for folder in left] == [False, False, True, True]


@posix_only
@pytest.mark.parametrize(
    "begin", [lambda p: campaign_list.begin_at(p, {}), lambda p: Store(p, True)]
)
def test_beginning_on_a_full_disk_leaves_nothing(tmp_path, begin):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, before[1]))
    try:
        with pytest.raises(CampaignError, match="full"):
            begin(tmp_path / "c.vade")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert not list(tmp_path.iterdir())


def test_an_export_has_a_limit_of_its_own(path, monkeypatch):
    monkeypatch.setattr(export, "LARGEST_EXPORT", 1000)
    with Campaign(path) as campaign, pytest.raises(FileTooLarge):
        campaign_list.bring_in("".join(export.export(campaign)).encode(), "c.json")
    assert notes(campaign_list.bring_in(path.read_bytes(), "c.vade")) == ["precious"]


# Copies that fail, and the closing copy


def test_a_failing_copy_is_told_once_and_tried_again_only_later(path, wait, monkeypatch, caplog):
    shutil.rmtree(folder := backup.folder_of(path))
    folder.write_text("in the way")
    tries, copy = [], Store.copy
    monkeypatch.setattr(Store, "copy", lambda store, **how: tries.append(1) or copy(store, **how))
    with Campaign(path) as campaign:
        for _ in range(7):
            campaign.play(1, Note(text="on"))
            wait(seconds=10)
        assert len(tries) == 2
        assert (
            notices.for_a_page(Session(campaign)) == caplog.messages and str(folder) in caplog.text
        )
        folder.unlink()
        wait(minutes=1)
        campaign.play(1, Note(text="mended"))
        assert (notices.for_a_page(Session(campaign)), len(backup.copies_of(path))) == ([], 1)


@posix_only
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_closing_the_terminal_makes_the_closing_copy(path, name):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*VADE, "play", "-c", path], env=environment(), **pipes) as process:
        print("note last", file=process.stdin, flush=True)
        process.stdout.readline()
        while process.poll() is None:  # a terminal and its shell each send one
            process.send_signal(getattr(signal, name))
            time.sleep(0.001)
    assert notes(newest_copy(path)) == ["precious", "last"]


@posix_only
def test_closing_the_tables_window_makes_the_closing_copy(path):
    with Server(path) as server:
        server.post("scene/1/move/note", text="last")
        server.process.send_signal(signal.SIGHUP)
        server.process.wait(30)
    assert notes(newest_copy(path)) == ["precious", "last"]


def test_the_bot_copies_the_campaigns_that_have_changed(path, wait):
    with Campaign(path) as campaign:
        campaign.play(1, Note(text="last"))
    for _ in range(2):
        wait(minutes=1)
        backups.keep_copies(path.parent)
    kept = [notes(copy.path) for copy in backup.copies_of(path)]
    assert kept[0] == ["precious", "last"] and kept.count(kept[0]) == 1


# Who may come in

_, STAFF = ADMISSION


@pytest.fixture
def revoked(path):
    """The links in the newest copy, none of which the campaign has now."""
    with Campaign(path) as campaign:
        with seats.changing(campaign) as old:
            old.holders += [Holder(who="@sister_agnes", token="hers"), Holder(who="@ann", user=3)]
        campaign.put_setting(STAFF, {"users": [1, 2]})
        backup.keep(campaign.store)
        campaign.put_setting(SEAT_HOLDERS, seats.Holders().model_dump())
        campaign.put_setting(STAFF, {"users": [1]})
    return old


def lets_in_any(campaign, old):
    now = seats.holders(campaign)
    return any(map(now.seat_of, [old.gm, old.spectator, "hers"])) or now.seat_of_user(3).people


def test_going_back_lets_in_only_those_who_may_come_in_today(path, revoked):
    with Campaign(path) as campaign:
        today = seats.holders(campaign)
        assert not backups.restore(path, newest_copy(path)).links_lost
        assert seats.holders(campaign) == today and not lets_in_any(campaign, revoked)
        assert campaign.setting(STAFF) == {"users": [1]}


@pytest.mark.parametrize("mishap", [Path.unlink, lambda path: path.write_text("coffee" * 999)])
def test_if_todays_links_are_lost_the_copys_do_not_return(path, revoked, mishap):
    mishap(path)
    assert backups.restore(path, newest_copy(path)).links_lost
    with Campaign(path) as campaign:
        assert not lets_in_any(campaign, revoked)


def test_the_command_goes_back_and_lists_what_it_replaced(path, revoked):
    vade("campaign", "restore", path)
    with Campaign(path) as campaign:
        assert not lets_in_any(campaign, revoked)
    listed = vade("campaign", "restore", path, "--list").stdout.splitlines()
    assert listed[-1] == str(backup.replaced_files(path)[0].path)
