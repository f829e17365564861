"""A real table, in this process or in its own, and what a person does with it in a browser."""

import asyncio
import json
import logging
import re
import ssl
import subprocess
from contextlib import contextmanager
from html import unescape
from io import BytesIO
from logging.handlers import BufferingHandler
from threading import Thread
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

import helpers
import httpx
from PIL import Image
from playwright.sync_api import Error, expect

from vade.app.session import Session
from vade.app.workers.pool import Workers
from vade.campaign.campaign import Campaign
from vade.faces.web import serving
from vade.faces.web.server.link import Link
from vade.faces.web.server.listeners import Listeners
from vade.faces.web.server.reach import Reach
from vade.faces.web.server.site import Site

PATIENCE = 30  # seconds
WORKERS = Workers(live=1, planning=2)  # shared, since each takes seconds to start
NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # loading them is slow
BRIEFLY_KEPT = httpx.Limits(keepalive_expiry=1)  # or one is used just as the table closes it
CONTROLS = re.compile(r"<(form|/?fieldset|input|select|option|textarea)\b([^>]*)>([^<]*)")
ATTRIBUTES = re.compile(r"""([\w-]+)(?:="([^"]*)"|='([^']*)')?""")
# Playwright's own waits look ever more seldom, and so oversleep. Some tests take away setTimeout.
SETTLES = """(patience) => new Promise((resolve) => {
  const busy = "#live:is(:not([data-connected]), [aria-busy], :has([aria-busy]))";
  const look = () => document.querySelector(busy) || (watcher.disconnect(), resolve(true));
  const watcher = new MutationObserver(look);
  watcher.observe(document, { subtree: true, childList: true, attributes: true });
  scheduler.postTask(() => resolve(false), { delay: patience });
  look();
})"""


class Server:
    """`vade serve`, in a process of its own."""

    def __init__(self, path, *options, **env):
        self.path, self.options, self.env, self.port = path, options, env, 0
        self.errors = path.with_suffix(".log")
        self.http = httpx.Client(
            timeout=PATIENCE, trust_env=False, verify=NO_CERTIFICATES, limits=BRIEFLY_KEPT
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *failure):
        self.stop()
        self.http.close()
        assert "Traceback" not in self.errors.read_text()

    def start(self):
        command = ["serve", "--campaign", str(self.path), "--port", str(self.port), *self.options]
        with self.errors.open("a") as errors:
            self.process = subprocess.Popen(
                [*helpers.VADE, *command],
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                env=helpers.environment(**self.env),
            )
        self.gm = self.process.stdout.readline().removeprefix("GM: ").strip()
        self.players = self.process.stdout.readline().removeprefix("Players: ").strip()
        assert self.gm, self.errors.read_text()
        self.port = urlsplit(self.gm).port

    def stop(self):
        self.process.kill()
        self.printed = self.process.communicate()[0]

    def game(self, scene):
        """A scene started by another process than the server."""
        with Campaign(self.path) as campaign:
            return campaign.start(helpers.draft(scene), fresh_names=True).scene

    def example(self, game):
        """Start it as its button does. Gives the path of its page."""
        return "scene/" + self.post(f"example/{game}").headers["location"].rpartition("/")[2]

    def play(self, number, *lines):
        with Campaign(self.path) as campaign:
            helpers.Game.at(campaign, number).play(*lines)

    def person(self, name, page=""):
        """The address of someone's page."""
        with Campaign(self.path) as campaign:
            return f"person{page}?{urlencode({'who': campaign.people().required(name).id})}"

    def said(self, link=None, path=""):
        return text_of(self.get(path, link).text)

    def position(self, number=None):
        with Campaign(self.path) as campaign:
            return campaign.position(number or campaign.latest())

    def get(self, path="", link=None, **options):
        return self.http.get((link or self.gm) + path, **options)

    def post(self, path, link=None, **form):
        return self.http.post((link or self.gm) + path, data=form)

    def submit(self, page, changes=()):
        """Save the form of a path, or of an answer that has come back."""
        form = Form((self.get(page) if isinstance(page, str) else page).text, "editor")
        return self.post(form.action, **form.values | {"do": "save"} | dict(changes))

    def seat(self, number, side):
        """The link for a side, or for one of a list, such as allies/Tom."""
        self.post(f"scene/{number}/seats", side=side)
        page = self.get(f"scene/{number}/seats").text
        return re.search(
            rf'name="side" value="{side}".*?class="link" href="(.*?)"', page, re.DOTALL
        )[1]

    @contextmanager
    def events(self, link, path="", query=""):
        """Each drawing in turn, or why there is none."""

        def each(lines):
            kept = {}
            for data in (line[6:] for line in lines if line.startswith("data:")):
                if data.startswith("{"):
                    drawing = patched(kept, json.loads(data))
                yield "\n".join(drawing) if data.startswith("{") else data

        with self.http.stream("POST", f"{link}{path}events{query}") as stream:
            yield each(stream.iter_lines())


class Table(Server):
    """The same server in a thread of this process, which starts at once."""

    def __init__(self, path, **reach):
        super().__init__(path)
        self.reach, self.logged = Reach(**reach), BufferingHandler(1000)

    def __exit__(self, *failure):
        self.stop()
        self.http.close()
        for record in self.logged.buffer:
            if record.exc_info:
                raise record.exc_info[1]

    def start(self):
        self.site = Site(self.path, listeners := Listeners(self.port, self.reach))
        self.site.workers = SimpleNamespace(**vars(WORKERS), close=lambda because: None)
        with Session.open(self.path, create=True) as session:
            issued = self.site.links_in(session)
        self.port, self.gm = listeners.port, listeners.own_origin + Link(issued.gm).home
        self.players = listeners.origin + Link(issued.spectator).home
        self.server = serving.Server(self.site)
        thread = Thread(target=asyncio.run, args=[self.server.serve()], daemon=True)
        # The last test's table may still be closing, and it has the same log.
        self.logged.filters = [lambda record: record.thread == thread.ident]
        logging.getLogger("uvicorn.error").addHandler(self.logged)
        thread.start()

    def stop(self):
        logging.getLogger("uvicorn.error").removeHandler(self.logged)
        self.server.should_exit = True


def patched(kept, event):
    known, lines = [line for id in event["of"] for line in kept[id]], []
    for piece in event["pieces"]:
        known += [piece] if isinstance(piece, str) else []
        lines += [piece] if isinstance(piece, str) else known[slice(*piece)]
    kept[event["id"]] = lines
    return lines


def picture(colour):
    Image.new("RGB", (90, 60), colour).save(file := BytesIO(), "PNG")
    return file.getvalue()


class Form:
    """The names of a form's controls, and the values that a browser would send for them."""

    def __init__(self, html, id):
        self.names, self.values, disabled = set(), {}, 0
        form = re.search(rf'<form[^>]* id="{id}".*?</form>', html, re.DOTALL)[0]
        for tag, attributes, content in CONTROLS.findall(
            form
        ):  # HTMLParser takes ten times as long
            if tag == "option" and " selected" not in attributes:
                continue
            given = {key: unescape(x or y) for key, x, y in ATTRIBUTES.findall(attributes)}
            if tag == "form":
                self.action = given["action"]
            elif tag.endswith("fieldset") and (disabled or "disabled" in given):
                disabled += 1 if tag == "fieldset" else -1
            elif tag in ("input", "select", "textarea"):
                self.names.add(name := given["name"])
            if disabled:
                continue
            ticked = given.get("type") not in ("checkbox", "radio") or "checked" in given
            if "value" in given and ((tag == "input" and ticked) or "selected" in given):
                self.values.setdefault(name, []).append(given["value"])
            elif tag == "textarea" and content.strip():
                self.values[name] = [unescape(content)]


def text_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def alerts(answer):
    """What a page has refused, or warns of."""
    return [
        text_of(each) for each in re.findall(r'role="alert"[^>]*>(.*?)</p>', answer.text, re.DOTALL)
    ]


class Tab:
    def __init__(self, page, link, scripted):
        self.page, self.link, self.scripted = page, link, scripted

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def go(self, path=""):
        self.page.goto(self.link + path)
        return self.settled()

    def settled(self):
        """A move is drawn twice, the second time with its odds. This waits for both."""
        self.page.wait_for_load_state()
        try:
            assert not self.scripted or self.page.evaluate(SETTLES, 1000 * PATIENCE)
        except Error as error:
            if "context was destroyed" not in error.message:
                raise
            return self.settled()  # on the page that it has gone on to
        return self

    def click(self, selector):
        self[selector].click()
        return self.settled()

    def press(self, name, within="body"):
        """A button or link that leads to another page."""
        part = self[within]
        control = part.get_by_role("button", name=name).or_(part.get_by_role("link", name=name))
        with self.page.expect_navigation():
            control.first.click()
        return self.settled()

    def reveal(self, control):
        """Open the folds that a control is in."""
        shut = control.locator("xpath=ancestor::details[not(@open)]/summary")
        while shut.count():
            shut.first.click()
        return control

    def fill(self, values, within="main"):
        for name, value in values.items():
            controls = self[f'{within} [name="{name}"]:not([type=hidden])']
            control = self.reveal(controls.first)
            kind = control.evaluate("control => control.type") if self.scripted else "text"
            if isinstance(value, bool):
                control.set_checked(value)
            elif isinstance(value, list):
                for each in value:
                    controls.and_(self[f'[value="{each}"]']).check()
            elif kind == "select-one":
                control.select_option(value)
            else:
                control.fill(str(value))
            if self.scripted and control.get_attribute("data-casts") is not None:
                control.blur()
                self["#editor:not([aria-busy])"].wait_for()
        return self

    def upload(self, name, path):
        with self.page.expect_navigation():
            self[f'[name="{name}"]'].set_input_files(path)
        return self.settled()

    def move(self, verb, **values):
        self.fill(values, f"#move-{verb}")
        self.reveal(self[f"#go-{verb}"]).click()
        return self.settled()

    def set(self, changes):
        """Put the scene in some position, as the terminal's `set` would. A page has no such box."""
        scene = self["#history"].get_attribute("action").partition("/undo")[0]
        head = self['#history [name="follows"]']
        was = head.get_attribute("value")
        answer = self.page.request.post(f"{self.link}{scene}/move/set", form={"changes": changes})
        assert answer.ok
        expect(head).not_to_have_attribute("value", was)
        return self

    def tap(self, name, within="main"):
        """The one button, name or figure that is in view and reads so."""
        part = self[within]
        shown = part.get_by_role("button", name=name, exact=True).or_(
            part.locator("summary").filter(has_text=re.compile(rf"^\s*{re.escape(name)}\s*$"))
        )
        shown.filter(visible=True).click()
        return self.settled()

    def advance(self, **values):
        """Past any warning."""
        self.move("advance", **values)
        return self.click("#anyway") if self["#anyway"].count() else self

    def roll(self, call, dice=None):
        """Answer the call for a die. With no dice, leave it to vade."""
        expect(self["label.call"]).to_contain_text(call)
        if dice is None:
            return self.click("#waiting [value=leave]")
        self["#die"].fill(dice)
        return self.click("#die + button")

    def shows(self, text, within="main"):
        expect(self[within]).to_contain_text(text)
        return self

    def example(self, game):
        return self.go("new").press("Play the example", f'form[action="example/{game}"]')

    def seat(self, side):
        """Hand out a seat in the latest scene, and come back to it."""
        self.go("seats").press("Hand out this seat", f"#seat-{side}")
        link = self[f"#seat-{side} .link"].inner_text()
        self.go()
        return link

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name).click()
        return download.value.path().read_text("utf-8")
