"""The browser edition's weight, start and moves, beside a bare Pyodide and the installed vade.

Run: make site, then python benchmarks/no_install.py
"""

import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from web import serving

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))
from browser.visiting import PHONE, SETTLED, Visitor, chromium, served  # noqa: E402

from vade.faces.browser.build import fetched  # noqa: E402

STARTS, MOVES = 3, 9
BARE = "(await (await import('./pyodide.mjs')).loadPyodide()).runPython('1'); postMessage(1);"
RUN_BARE = (
    "new Promise((go) => (new Worker('bare/w.js', { type: 'module' }).onmessage = () => go()))"
)
# From a press until the page has the move and its odds.
TIMED = """async (body, [button, settled]) => {
    const head = () => body.querySelector("#live [name=follows]").value;
    const before = head(), began = performance.now();
    body.querySelector(button).click();
    await new Promise((go) => new MutationObserver(() => {
        if (head() !== before && body.querySelector(settled)) go();
    }).observe(body, { subtree: true, attributes: true, childList: true }));
    return performance.now() - began;
}"""


def bare_start(browser, server):
    with browser.new_context(**PHONE) as context:
        page, began = context.new_page(), perf_counter()
        page.goto(server.origin)
        page.evaluate(RUN_BARE)
        return perf_counter() - began


def first_odds(browser, server):
    """Seconds on a first visit, the bytes that have arrived by then, and seconds on a reload."""
    with browser.new_context(**PHONE) as context:
        server.sent.clear()
        began = perf_counter()
        phone = Visitor(context, server.address).choose("example/possession")
        phone["#odds"].filter(has_text="%").wait_for(state="attached", timeout=300_000)
        first, size = perf_counter() - began, server.sent_before("later.pack")
        phone.settled().page.wait_for_timeout(3000)
        began = perf_counter()
        phone.page.reload()
        phone["#odds"].filter(has_text="%").wait_for(state="attached", timeout=300_000)
        return first, size, perf_counter() - began


def moves(browser, server, gm):
    """The two editions take turns, so that a busy machine slows both alike."""
    phone = Visitor(browser.new_context(**PHONE), server.address).choose("").started()
    installed = browser.new_context(**PHONE).new_page()
    for game in ("possession", "exorcism", "purification"):
        phone.go("new")
        installed.goto(gm + "new")
        took = {phone.page.frame_locator("iframe"): [], installed: []}
        for page in took:
            page.locator(f'form[action="example/{game}"] .primary').click()
            page.locator(SETTLED).wait_for()
        for _ in range(MOVES):
            for page, times in took.items():
                times.append(page.locator("body").evaluate(TIMED, [".obvious .go", SETTLED]))
                installed.wait_for_timeout(500)
                page.locator("body").evaluate(TIMED, ["#undo", SETTLED])
                installed.wait_for_timeout(500)
        here, there = map(median, took.values())
        print(f"A move of {game}: {here:.0f} ms, and {there:.0f} ms installed: {here / there:.1f}x")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, served(Path(folder)) as server, chromium() as browser:
        bare = shutil.copytree(
            fetched(ROOT / "build/site") / "node_modules/pyodide", f"{folder}/bare"
        )
        Path(bare, "w.js").write_text(BARE)
        runs = [(bare_start(browser, server), *first_odds(browser, server)) for _ in range(STARTS)]
        alone, first, size, again = map(median, zip(*runs, strict=True))
        print(f"Chromium {browser.version}. Before a possession's first odds: {size / 1e6:.2f} MB")
        print(f"They take {first:.1f} s, and a bare Pyodide {alone:.1f} s: {first / alone:.1f}x")
        print(f"After a reload: {again:.1f} s")
        with serving(sys.executable) as (gm, _):
            moves(browser, server, gm)
