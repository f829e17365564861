"""What a laptop and a phone show of a scene without scrolling."""

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

FIGHT = {
    "system": "exorcism",
    "exorcist": {"name": "Mother Hildegard", "ego": 18, "spd": 3, "rapid": True},
    "allies": [
        {"name": name, "ego": 14, "spd": 3, "rapid": True}
        for name in ("Brother Odo", "Doctor Henrietta Quill", "Pim the Sexton")
    ],
    "possessor": {"name": "The Tallow King", "ego": 20, "spd": 3, "ocv": 3, "host_stun": 24},
    "foes": [{"name": f"Cultist of the Wick {n}", "spd": 1} for n in range(1, 7)],
    "house": {"goal": 12},
}
# To the possessor's Phase with every contest open, which has the most buttons.
OPENING = [*["initiate"] * 4, "act", *["press 10 10"] * 4, *["act"] * 6]
PLAYED = {
    "exorcism": (FIGHT, "exorcist", [*OPENING, "act"], "#go-press"),
    "possession": ("possession", "target", ["attempt 1 20"], "#go-attempt"),
    "purification": ("purification", "attacker", ["exchange 20 1 17 3"], "#go-exchange"),
    "assuaging": ("assuaging", "selenim", ["feed Porter 50"], "#open-feed"),
}
# Those that are missing, or whose middle is covered, or that are not wholly in the window.
OUT_OF_SIGHT = """selectors => selectors.filter(selector => {
  const all = [...document.querySelectorAll(selector)];
  return !all.length || all.some(each => {
    const { top, bottom, left, right } = each.getBoundingClientRect();
    const there = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return top < 0 || bottom > innerHeight || right > innerWidth || !each.contains(there);
  });
})"""
CUT_SHORT = """() => [...document.querySelectorAll("html, main :not(svg, svg *, input, .scroll)")]
  .filter(each => each.clientWidth > 1 && each.scrollWidth > each.clientWidth)
  .filter(each => each.matches("html") || getComputedStyle(each).overflowX !== "visible")
  .map(each => each.textContent.slice(0, 50))"""


def test_a_laptop_shows_the_whole_fight(table, browse):
    table.play(number := table.game(FIGHT), *OPENING)
    gm = browse(table.gm, f"scene/{number}", viewport={"width": 1366, "height": 768})
    expect(gm[".person"]).to_have_count(11)
    expect(gm["#large .go"]).to_have_count(3)
    gm.shows("The Tallow King", ".person:has(.due)")
    wanted = ["#prompt", ".person", "#large button.go", ".targets button", "#latest", ".bars li"]
    assert gm.page.evaluate(OUT_OF_SIGHT, [*wanted, ".house"]) == []
    assert gm.page.evaluate(CUT_SHORT) == []
    gm.page.set_viewport_size({"width": 1366, "height": 650})  # under a browser's own bars
    assert gm.page.evaluate(OUT_OF_SIGHT, [".person", "#large button.go", ".bars li"]) == []
    for width in (1180, 1280):  # where a row is still one line
        gm.page.set_viewport_size({"width": width, "height": 768})
        name, stun = (gm[f'[id^="row-Pim"] {part}'].bounding_box() for part in (".name", ".slim"))
        assert stun["x"] > name["x"] + name["width"]


@pytest.mark.parametrize("game", PLAYED)
def test_a_phone_keeps_the_move_and_the_result_in_reach(table, browse, game):
    scene, side, lines, move = PLAYED[game]
    table.play(number := table.game(scene), *lines)
    player = browse(table.seat(number, side), phone=True)
    for tab in (browse(table.gm, phone=True), player):
        waits = game == "possession" and tab is player
        for part in (0, 0.5, 1):
            tab.page.evaluate("part => scrollTo(0, part * document.body.scrollHeight)", part)
            assert tab.page.evaluate(OUT_OF_SIGHT, ["#latest", "#idle" if waits else move]) == []
        assert tab["#now"].bounding_box()["height"] < 200
        assert tab.page.evaluate(CUT_SHORT) == []


def test_a_whisper_outlasts_others_moves_until_it_is_closed(table, browse):
    table.play(number := table.game(FIGHT), "initiate")
    phone = browse(table.seat(number, "exorcist"), phone=True)
    name = table.position().scene.exorcist.name
    table.post(f"scene/{number}/move/whisper", to=name, text="It knows you")
    table.play(number, "initiate")
    phone.shows("Brother Odo", "#latest").shows("It knows you", "#whisper")
    assert phone.page.evaluate(OUT_OF_SIGHT, ["#whisper"]) == []
    phone.page.get_by_label("Close this notice").click()
    table.play(number, "initiate")
    expect(phone.shows("Quill", "#latest")["#whisper"]).to_be_hidden()


def test_a_tap_beside_a_sheet_closes_it_and_makes_no_move(table, browse):
    table.game("possession")
    gm, head = browse(table.gm, phone=True).click("#date button"), table.position().head
    expect(gm["#sheet"]).to_be_visible()
    move = gm["#go-attempt"].bounding_box()
    gm.page.mouse.click(move["x"] + 20, move["y"] + 20)
    expect(gm.settled()["#sheet"]).to_be_hidden()
    assert table.position().head == head


def test_a_whisper_goes_when_its_reader_moves(table):
    link = table.seat(number := table.game("purification"), "attacker")
    name = table.position().scene.attacker.name
    table.post(f"scene/{number}/move/whisper", to=name, text="Run")
    assert 'id="whisper"' in table.get(link=link).text
    assert 'id="whisper"' not in table.get().text + table.get(link=table.players).text
    table.post(f"scene/{number}/move/flee", link)
    assert 'id="whisper"' not in table.get(link=link).text


def test_a_secret_goal_is_left_out_and_a_finished_scene_says_so(table):
    number = table.game("exorcism")
    page = BeautifulSoup(table.get(link=table.players).text, "html.parser")
    assert [each.text for each in page.select(".tug .reading")] == ["0", "0 of 10"]
    assert not page.select("#ended")
    table.play(number, "skip", "abandon")
    assert "those that it ended with" in table.said(table.players)
