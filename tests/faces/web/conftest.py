import shutil
from collections import defaultdict
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from faces.web.driving import PATIENCE, Tab, Table
from playwright.sync_api import expect, sync_playwright

from vade.faces.web import live
from vade.faces.web.server import site

# The first has no windows of its own to draw, and takes half the time.
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
# These spare a new process for each page that is opened, and a graphics card's emulation.
SWITCHES = [
    "--disable-features=PaintHolding,ProactivelySwapBrowsingInstance,RenderDocument",
    "--disable-site-isolation-trials",
    "--disable-gpu",
    "--in-process-gpu",
]
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}


@pytest.fixture(autouse=True)
def prompt_table(monkeypatch):
    """Shorter waits than suit a real table."""
    monkeypatch.setattr(live, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(live, "POLL_SECONDS", 0.1)
    monkeypatch.setattr(site, "TURN_SECONDS", 0.5)


@pytest.fixture
def server(tmp_path):
    with Table(tmp_path / "table.vade") as running:
        yield running


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """For tests that each start a scene of their own."""
    with Table(tmp_path_factory.mktemp("web") / "table.vade") as running:
        yield running


_browser = ExitStack()
_idle = defaultdict(list)  # pages by their options, since a new one takes a second
_faults = []


@cache
def _launch():
    if not (program := next(filter(None, map(shutil.which, CHROMIUMS)), None)):
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=PATIENCE * 1000)
    playwright = _browser.enter_context(sync_playwright())
    return playwright.chromium.launch(executable_path=program, args=SWITCHES)


@pytest.fixture
def chromium():
    """One for all of this folder."""
    return _launch()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    """Playwright keeps an event loop running, which would stop other folders' own."""
    try:
        return (yield)
    finally:
        if not (nextitem and nextitem.path.parent == Path(__file__).parent):
            _launch.cache_clear()
            _idle.clear()
            _browser.close()


def _new_page(chromium, phone=False, own_clock=False, **options):
    options = {"viewport": PHONE if phone else LAPTOP, "color_scheme": "dark", **options}
    page = chromium.new_context(reduced_motion="reduce", **options).new_page()
    if own_clock:
        page.clock.install()
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda error: _faults.append(str(error)))
    page.on("dialog", lambda dialog: (_faults.append(dialog.message), dialog.accept()))
    page.on("console", lambda said: "Content Security" in said.text and _faults.append(said.text))
    page.on("response", lambda answer: answer.status == 500 and _faults.append(answer.url))
    return page


@pytest.fixture
def browse(chromium):
    """Opens a link in its own browser. A script's error or a barred resource fails the test.

    Ask for a `throwaway` one to change its clock, its theme or its tabs.
    """
    opened = []
    _faults.clear()

    def open_(link, path="", *, throwaway=False, **options):
        idle = [] if throwaway else _idle[repr(sorted(options.items()))]
        page = idle.pop() if idle else _new_page(chromium, **options)
        opened.append((page, None if throwaway else idle))
        return Tab(page, link, scripted=options.get("java_script_enabled", True)).go(path)

    yield open_
    faults = list(_faults)
    for page, idle in opened:
        if idle is None:
            page.context.close()
        else:
            page.unroute_all()
            page.evaluate("try { localStorage.clear() } catch {}")
            page.goto("about:blank")
            page.context.clear_cookies()
            idle.append(page)
    assert not faults
