"""Every screen, by keyboard, by screen reader and at 360 px."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from vade import systems

GM_PAGES = (
    "new",
    "new/possession?example=yes",
    "scene/1/change",
    "character/exorcism/exorcist",
    "seats",
    "person?who=@sister_agnes",
    "campaign",
    "campaigns",
    "plan?of=possession&tool=sweep&x=target.save&xs=0..3",
    "plan?of=assuaging&tool=forecast",
    "rules/purification",
    "scene/99",
)


def faults(tab):
    found = Axe().run(tab.page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    wide = tab.page.evaluate("document.documentElement.scrollWidth > innerWidth")
    told = [f"{each['id']}: {each['nodes'][0]['html']}" for each in serious]
    return [f"{tab.page.url}: {fault}" for fault in told + ["scrolls sideways"] * wide]


@pytest.mark.soak
@pytest.mark.parametrize("light", [False, True], ids=["dark phone", "light laptop"])
def test_no_screen_has_a_serious_fault(server, browse, light):
    gm, found = browse(server.gm, phone=not light, throwaway=True), []
    if light:
        gm.click("#theme")
    for game in ("assuaging", "possession", "purification", "exorcism"):
        found += faults(gm.example(game).move("advance", by="soon"))
    expect(gm["html"]).to_have_css("color-scheme", "light" if light else "dark")
    player = browse(gm.move("skip").move("press").click("#undo").seat("exorcist"), phone=True)
    gm.click("#real-exorcist")
    found += faults(player.move("press").shows("rolls 3d6", ".call"))
    for path in GM_PAGES:
        found += faults(gm.go(path))
    assert found == []


def test_the_keyboard_keeps_its_place_from_move_to_move(server, browse):
    gm = browse(server.gm, server.example("exorcism")).move("skip").click("#real-exorcist")
    gm["#go-press"].press("Enter")
    expect(gm["#die"]).to_be_focused()
    gm.settled().page.keyboard.type("11\n")
    expect(gm["#go-fight"]).to_be_focused()
    gm.shows("11 (typed)", "#announcer")


def test_every_game_is_offered_on_a_first_visit(server):
    offered = BeautifulSoup(server.get().text, "html.parser").select(".game h2")
    assert [each.text for each in offered] == [systems.find(x).title for x in systems.names()]
