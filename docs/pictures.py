"""Play the evening of evening.md in a real browser, and take the manual's pictures on the way.

Run it as `python docs/pictures.py`, with chromium on the PATH. The dice are seeded, so only the
links in the picture of the seats differ from run to run. For that picture the table, which holds
nothing but this evening, is open to your network for a moment.
"""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from PIL import Image
from playwright.sync_api import expect, sync_playwright

IMAGES = Path(__file__).with_name("images")
LAPTOP, PHONE = {"width": 1180, "height": 800}, {"width": 360, "height": 740}
# `vade open` takes no seed, since a table's dice must not be foreseeable.
SEEDED_VADE = """
import random, webbrowser
from vade.core.dice import rolls
from vade.faces.cli import vade
dice = random.Random(7)
rolls.SystemRandom = lambda: dice
webbrowser.open = lambda address: True
vade(["open", "--port", "0"])
"""


@contextmanager
def vade_open(home):
    """The GM's link, with `home` in place of the user's own folders."""
    folders = dict.fromkeys(("HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), home)
    command = [sys.executable, "-c", SEEDED_VADE]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | folders) as table:
        try:
            yield next(line[4:].decode().strip() for line in table.stdout if line[:3] == b"GM:")
        finally:
            table.terminate()


class Screen:
    """A laptop or a phone. Controls go by the names that the manual gives them."""

    def __init__(self, browser, link, size):
        context = browser.new_context(viewport=size, color_scheme="dark", reduced_motion="reduce")
        self.page = context.new_page()
        self.page.set_default_timeout(15_000)
        self.page.goto(link)
        self.settle()

    def settle(self):
        self.page.wait_for_timeout(300)
        self.page.wait_for_load_state()
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0, timeout=15_000)
        return self

    def press(self, name, within="body"):
        controls = self.page.locator(within).locator("button, a, summary").filter(visible=True)
        controls.filter(has_text=re.compile(rf"^\s*{re.escape(name)}\b")).first.click()
        return self.settle()

    def fill(self, within, values):
        for label, value in values.items():
            named = self.page.locator(within).get_by_label(re.compile(rf"^{label}( \(needed\))?$"))
            control = named.filter(visible=True).first
            if control.evaluate("control => control.tagName") == "SELECT":
                control.select_option(value)
            else:
                control.fill(str(value))
                control.blur()
            self.settle()
        return self

    def shows(self, text):
        expect(self.page.locator("main")).to_contain_text(text, timeout=15_000)
        return self.settle()

    def type_die(self, total):
        self.page.locator("#die").fill(str(total))
        return self.press("Enter", "#waiting")

    def picture(self, start=None, height=None):
        """What is in view from the top of the page, or from the element `start` down."""
        size = self.page.viewport_size
        self.page.set_viewport_size(size | {"height": height or size["height"]})
        self.page.mouse.move(0, 0)
        self.page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
        if start:
            self.page.evaluate("y => scrollTo(0, y)", self.box(start)["y"] - 48)
        taken = Image.open(io.BytesIO(self.page.screenshot()))
        self.page.set_viewport_size(size)
        return taken

    def box(self, selector):
        return self.page.locator(selector).first.bounding_box()

    def part(self, selector):
        return Image.open(io.BytesIO(self.page.locator(selector).screenshot()))


def save(name, *pictures):
    """Side by side, in few enough colours to be small."""
    gap, left = 16, 0
    width = sum(each.width + gap for each in pictures) - gap
    sheet = Image.new("RGB", (width, max(each.height for each in pictures)), "#777")
    for each in pictures:
        sheet.paste(each, (left, 0))
        left += each.width + gap
    small = sheet.quantize(256, Image.Quantize.MEDIANCUT, kmeans=2, dither=Image.Dither.NONE)
    small.save(IMAGES / f"{name}.png", optimize=True)


def game(name):
    return f'[action="example/{name}"]'


def begin(gm):
    save("start", gm.picture(height=810))
    gm.press("Campaign").press("Switch, begin or restore")
    gm.fill("#begin", {"Its name": "The Tallow Road"}).press("Begin it")
    gm.fill("#beginning", {"Date and time": "1926-10-31 21:30", "City": "London"})
    gm.press("Begin there")


def prepare(gm):
    gm.press("Set one up", game("exorcism"))
    gm.fill("#f-exorcist", {"Name": "Sister Agnes", "EGO": 18, "SPD": 3, "Overall Levels": 2})
    gm.press("Allies").press("Add to the allies").fill(
        "#f-allies", {"Name": "Brother Tom", "EGO": 13}
    )
    gm.fill("#f-possessor", {"From the bestiary": "The Tallow Clerk"})
    gm.press("More", "#f-possessor").fill("#f-possessor", {"Alias": "The Voice"})
    save("prepare", gm.shows("77.3%").picture("#f-possessor", 860))
    gm.fill("#later", {"Title": "The cellar"}).press("Keep it for later")


def phone(gm, seat):
    """The phone is this computer's too, so its link needs no network."""
    link = urlsplit(gm.page.locator(f"{seat} .link").inner_text()).path
    return Screen(gm.page.context.browser, urljoin(gm.page.url, link), PHONE)


def seat_the_party(gm):
    gm.press("Start hidden").press("Seats").press("Let phones join")
    gm.press("Hand out this seat").press("Hand out this seat")
    cards = gm.part(".seats")
    save("seats", cards.crop((0, 0, cards.width, gm.box("#seat-exorcist")["height"])))
    gm.press("Stop letting phones join")
    agnes = phone(gm, "#seat-exorcist").shows("The table is set")
    tom = phone(gm, "[id^=seat-allies]")
    gm.press("Table").press("Reveal the scene")
    return agnes.shows("The Voice"), tom


def exorcise(gm, agnes, tom):
    agnes.press("Initiate")
    tom.press("Initiate")
    gm.shows("The Tallow Clerk's Phase").press("Act").press("Exorcist", "#real-dice")
    agnes.press("Press").type_die(17)
    gm.press("Mend").fill("#move-mend", {"Was typed": 17, "Should be": 7})
    save("mend", gm.press("Mend", "#move-mend").shows("17 should be 7").part("#log"))
    tom.press("Press", "#moves")
    gm.press("Undo").press("Redo").press("Fight", "#moves")
    gm.press("Let vade roll it").press("Exorcist", "#real-dice").press("Follows its tactic")
    for move in range(60):
        if gm.page.locator("h1 .outcome").count():
            return
        if move == 3:
            save("table", gm.picture(), agnes.settle().picture(height=LAPTOP["height"]))
        gm.page.locator("#large .go").first.click()
        gm.settle()
    raise SystemExit("The exorcism did not end.")


def possess(gm):
    gm.press("New").press("Play the example", game("possession"))
    reyes = phone(gm.press("Seats").press("Hand out this seat", "#seat-target"), "#seat-target")
    gm.press("Table").shows("9.0%").press("+6 Circle").shows("26.2%").press("Attempt")
    reyes.shows("Tap to roll")
    save("possession", gm.picture(height=1000), reyes.picture(height=1000))
    reyes.press("Tap to roll")


def purify(gm):
    gm.press("New").press("Play the example", game("purification"))
    gm.page.locator("#say-text").fill("Serafa steps into the hive.")
    gm.press("Say").press("Real dice and options", "#moves")
    gm.fill("#moves", {"Dice rolled at the table": "15 6 14 2"}).press("Exchange with these")
    save("purification", gm.picture(height=1000))


def pass_the_winter(gm):
    gm.press("New").press("Play the example", game("assuaging")).press("Feed", "#row-Porter")
    gm.press("Next night").press("Change").press("More", "#f-selenim")
    gm.page.get_by_label("Use this routine").check()
    gm.fill("#f-selenim", {"Weekly spend": 4}).press("Make the changes")
    gm.press("Advance the clock", "#gm").fill("#move-advance", {"By": "3 months"})
    save(
        "downtime",
        gm.press("Advance the clock", "#move-advance").shows("Feb 1927").picture(height=1320),
    )


def look_back(gm):
    save("campaign", gm.press("Campaign").picture())
    gm.press("Plan").page.get_by_label("The scene to plan").select_option("exorcism")
    gm.press("Choose").press("Sweep")
    gm.fill("#plan", {"Vary": "exorcist.ego", "Over": "8-28:5"})
    gm.fill("#plan", {"For a map, also vary": "possessor.spd", "The second one over": "1-6"})
    gm.press("Work it out")
    save("plan", gm.shows("%").picture())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, vade_open(home) as link, sync_playwright() as play:
        browser = play.chromium.launch(executable_path=shutil.which("chromium"))
        gm = Screen(browser, link, LAPTOP)
        begin(gm)
        prepare(gm)
        exorcise(gm, *seat_the_party(gm))
        possess(gm)
        purify(gm)
        pass_the_winter(gm)
        look_back(gm)
