"""The House numbers page."""

import pytest
from faces.web.driving import Form, alerts
from playwright.sync_api import expect

PAGE = "house/purification"


@pytest.mark.soak
def test_a_purification_is_shortened_with_nobody_dying(server, browse):
    number = server.game("purification")
    gm = browse(server.gm, "campaign").press("Purification", "#house")
    gm.fill({"house.injury_from": 25}).shows("A d20 cannot show 25", "#bands")
    gm.fill({"house.injury_from": 5}).shows("5-18", "#bands")
    gm.press("Never: Culled").shows("Yours: 100%", "#headline")
    gm["#wanted"].fill("5")
    gm.page.get_by_role("button", name="Find how").click()
    expect(gm["#tuned li"].first).to_contain_text("Purified from")
    gm.press("Apply", "#tuned").shows("Yours: 100%, 4.8.", "#headline")
    gm.fill({"_running": True}).press("Save", ".finish").shows(f"Scene {number} goes on by them")
    house = server.position(number).scene.house
    assert (house.injury_from, house.culled_from) == (5, 21) and house.purified_from < 19
    assert "a culling (a death) on no roll" in server.said(server.players, "rules/purification")


def test_only_what_was_typed_is_saved_and_a_fault_saves_nothing(server):
    older = server.get(PAGE)
    server.submit(PAGE, {"house.attack_die": "12"})
    refused = server.submit(older, {"house.effect_from": "0", "house.injury_from": "20"})
    assert refused.status_code == 422 and len(alerts(refused)) == 3
    saved = Form(server.submit(older, {"house.effect_from": "7"}).text, "editor").values
    assert (saved["house.attack_die"], saved["house.effect_from"]) == (["12"], ["7"])
    server.submit(server.submit(PAGE, {"do": "reset"}))
    assert "d12" not in server.said(path="rules/purification/card")


def test_a_set_goes_by_file_to_another_form(server):
    file = server.submit("house/possession", {"house.circumstances.circle": "10", "do": "download"})
    sent = Form(server.get("house/possession").text, "editor").values | {"do": "load"}

    def load(page):
        return server.http.post(server.gm + page, data=sent, files={"_file.set": file.content})

    assert "for Possession" in alerts(load(PAGE))[0]
    server.submit(load("house/possession"))
    assert "+10 Circle" in server.said(path="new/possession")


def test_they_are_tried_on_a_finished_scene_from_its_start(server):
    server.play(number := server.game("purification attacker.modifier=9"), "exchange 20 1 20")
    page = server.submit(PAGE, {"of": str(number), "do": "load", "house.culled_from": "21"})
    assert "Yours: 100%" in page.text and "As written: purified 0%" not in page.text
    assert server.get(PAGE, server.players).status_code == 403
