"""The built site on a plain file server, and a visitor with a phone."""

import re
import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from pathlib import Path
from threading import Thread

from playwright.sync_api import expect, sync_playwright

SITE = Path(__file__).parents[2] / "site"
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
PATIENCE = 45_000  # ms
SETTLED = "#live[data-connected]:not([aria-busy], :has([aria-busy]))"


class Files(SimpleHTTPRequestHandler):
    def handle(self):
        if not self.server.is_down:
            super().handle()

    def copyfile(self, source, target):
        self.server.sent.append((self.path, source.seek(0, 2) - source.seek(0)))
        super().copyfile(source, target)

    def log_message(self, *said):
        pass


class Server(ThreadingHTTPServer):
    def sent_before(self, name):
        """The bytes of all that was asked for before this file."""
        return sum(size for _, size in takewhile(lambda each: name not in each[0], self.sent))


@contextmanager
def served(folder, site=SITE):
    """From a sub-path. The server has its `address`, and notes each file that it has `sent`."""
    shutil.copytree(site, folder / "some one" / "vade")
    with Server(("127.0.0.1", 0), partial(Files, directory=folder)) as server:
        server.sent, server.folder = [], folder / "some one" / "vade"
        server.origin, server.is_down = f"http://127.0.0.1:{server.server_port}/", False
        server.address = f"{server.origin}some%20one/vade/"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE)
    assert CHROMIUM, "Chromium is not installed"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


class Visitor:
    """One tab. Its selectors are for the table's frame, and `page` is what is around that."""

    def __init__(self, context, address):
        self.page, self.faults, self.taps = context.new_page(), [], 0
        self.page.set_default_timeout(PATIENCE)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._note)
        self.page.goto(address)

    def _note(self, said):
        if "Traceback" in said.text or "Content Security" in said.text:
            self.faults.append(said.text)

    def __getitem__(self, selector):
        return self.page.frame_locator("iframe").locator(selector)

    def choose(self, choice):
        self.tap(self.page.locator(f'#first [value="{choice}"]'))
        return self

    def tap(self, control):
        self.taps += 1
        control.tap()

    def reveal(self, control):
        """Open the folds that a control is in."""
        shut = control.locator("xpath=ancestor::details[not(@open)]/summary")
        while shut.count():
            self.tap(shut.first)
        return control

    def started(self):
        self["main"].wait_for(timeout=4 * PATIENCE)
        return self

    def press(self, name):
        main = self["body"]
        control = main.get_by_role("button", name=name).or_(main.get_by_role("link", name=name))
        self.tap(control.first)
        return self

    def go(self, path):
        """As an address that is typed would."""
        self["body"].evaluate("body => body.dataset.old = ''")
        self["body"].evaluate("(_, path) => location.assign(new URL(path, document.baseURI))", path)
        self["body:not([data-old])"].wait_for()
        self.page.main_frame.child_frames[0].wait_for_load_state()
        return self

    def settled(self):
        self[SETTLED].wait_for()
        return self

    def log(self):
        return self["#log .log"].text_content()

    def play(self):
        """Make the obvious move, and wait until it is shown."""
        moves = self["#log .log > li"]
        before = moves.count()
        feed = self["main"].get_by_role("button", name=re.compile("^Feed ?:"))
        self.tap(self[".obvious .go:visible"].or_(feed).first)
        moves.nth(before).wait_for(state="attached")
        return self.settled()

    def shows(self, text, within="main"):
        expect(self[within]).to_contain_text(text)
        return self

    def strip_says(self, text):
        expect(self.page.locator("#strip")).to_contain_text(text)
        return self

    def python(self, code, **names):
        """The value of the last line, in the tab's own Python."""
        run = "([code, names]) => pyodide.runPython(code, { globals: pyodide.toPy(names) })"
        return self.page.workers[-1].evaluate(run, [code, names])
