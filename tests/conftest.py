import gc
import os
import signal
from datetime import UTC, datetime
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import seeded_dice
from hypothesis import HealthCheck, settings

# As the command does.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
gc.set_threshold(50_000)

# Under nohup, a process that a test starts would ignore a hang-up too. A handler is not inherited.
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


DATA_FOLDERS = ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    """No test may touch the games that a user has saved."""
    for name in DATA_FOLDERS:
        monkeypatch.setenv(name, str(tmp_path / "data"))


@pytest.fixture(autouse=True)
def present(monkeypatch):
    """The clock stops for each test, so that two games that it compares begin at one minute."""
    from vade.inputs import drafts

    now = datetime.now(UTC).replace(second=0, microsecond=0)
    monkeypatch.setattr(drafts, "datetime", SimpleNamespace(now=now.astimezone))
    return now


@pytest.fixture(autouse=True, scope="session")
def unsynced():
    """No test cuts the power, and waiting for the disk is much of a move's time."""
    from vade.campaign.storage import database

    @wraps(database.connect)
    def connect(path, **options):
        db = connect.__wrapped__(path, **options)
        db.execute("PRAGMA synchronous = OFF")
        return db

    with patch.object(database, "connect", connect):
        yield


@pytest.fixture
def campaign(tmp_path):
    """A campaign in memory. Whatever a test does in it must then pass the audit, and export."""
    from helpers import assert_sound

    from vade.campaign.campaign import Campaign

    with Campaign(seed=0) as campaign:
        yield campaign
        assert_sound(campaign, tmp_path)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    seed_and_test = f"{item.config.getoption('--dice-seed')} {item.nodeid}"
    Path(os.environ[seeded_dice.SEED_FILE]).write_text(seed_and_test, "utf-8")


def pytest_configure(config):
    shared = TemporaryDirectory()  # for what outlasts a test, lest it find a user's house rules
    config.add_cleanup(shared.cleanup)
    os.environ.update(dict.fromkeys(DATA_FOLDERS, shared.name))
    os.environ[seeded_dice.SEED_FILE] = str(Path(shared.name, "seed"))
    seeded_dice.install()
    for kind in ("DeprecationWarning", "PendingDeprecationWarning"):
        config.addinivalue_line("filterwarnings", rf"error::{kind}:vade(\..*)?")


def pytest_collection_finish():
    """As the command does, so that no collection looks through every module that is loaded."""
    gc.freeze()


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="A skipped test fails the run.")
    parser.addoption("--dice-seed", type=int, default=7, help="Another fall of vade's own dice.")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
