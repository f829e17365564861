"""Four evenings of a new GM, wholly in the browser."""

import re

import helpers
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.soak


def test_import_tune_mistype_lose_and_try_again_a_year_later(server, browse):
    gm = browse(server.gm).press("Set one up", 'form[action="example/exorcism"]')
    gm.upload("_file.exorcist.sheet", helpers.sample("hdc", "6e_darci.hdc"))
    expect(gm['[name="exorcist.name"]']).to_have_value("Darci")
    gm.fill({"possessor.name": "Azar", "possessor.ego": 10, "possessor.spd": 3})
    gm.shows("Exorcised", "#headline")
    gm.fill({"_field": "possessor.mind_control", "_chance": "60%"}).click("[value=tune]")
    gm.shows("Azar: Mind Control = ", "#tuned")
    tuned = re.search(r"([\d.]+)%", gm["#headline"].inner_text())
    assert abs(float(tuned[1]) - 60) < 15
    gm.press("Start the scene").shows(tuned[0], "#odds")

    gm.click("#real-exorcist").click("#real-possessor").move("skip").move("press")
    gm.roll("Darci rolls 3d6", "7").roll("Azar rolls 3d6", "4").click("#undo")
    gm.shows("7 (typed)", "#log del").move("press").roll("Darci", "17").roll("Azar", "4")
    gm.move("fight", dice="3 18")
    while gm["#go-press, #go-fight"].count():
        verb = "press" if gm["#go-press"].count() else "fight"
        gm.move(verb, dice="18 3" if verb == "press" else "3 18")
    gm.roll("Drain", "6").move("stay").shows("Failed.", "h1").shows("Drained of 6")

    gm.advance(by="1 year").press("Next scene").press("Start the scene")
    gm.shows("Scene 2 · Exorcism: Darci and Azar").shows("0 of 10", ".tug > .left")
    assert server.position().scene.possessor.mind_control > 0


def test_a_ward_breaks_between_two_rounds(server, browse):
    gm = browse(server.gm).press("Set one up", 'form[action="example/possession"]')
    gm.fill({"target.name": "Reyes", "attempts": 3, "target.circumstances": ["circle", "alone"]})
    gm.shows("+5", "#f-target .checklist output").shows("+5", "#preview tbody tr:last-child")
    gm.press("Start the scene").move("attempt", dice="14 10").shows("Round 2", "h1")

    gm.reveal(gm.press("Change")["#f-target [value=circle]"]).uncheck()
    gm.shows("-1", "#f-target .checklist output").press("Make the changes").shows(
        "Circle (+6) no longer counts", "#log li:first-child"
    )
    gm.move("attempt", dice="14 10").shows("Possessed.", "h1")
    gm.go("campaign").shows("Possessed by", "#characters")


def test_an_injury_table_from_a_spreadsheet_and_a_forum_post(server, browse, tmp_path):
    table = tmp_path / "injuries.csv"
    table.write_bytes('Roll;Injury\r\n1-3;"Bruised, badly"\r\n4;Écorché\r\n'.encode("utf-8-sig"))
    gm = browse(server.gm).press("Set one up", 'form[action="example/purification"]')
    gm.fill({"attacker.name": "Serafa", "attacker.pact": True, "possessed.name": "Korvus"})
    gm.upload("_file.possessed.injury_table", table).shows("injuries.csv").press("Start the scene")
    gm.move("exchange", dice="20 1 17 2").move("exchange", dice="20 1 17 4")
    gm.shows("Bruised, badly", "#lead").shows("Écorché", "#lead")
    gm.move("note", text="He is bluffing").move("submit")

    post = gm.go("campaign").fill({"format": "bbcode"}).download("Download the transcript")
    assert post.startswith("[b]Scene 1. Purification: Serafa and Korvus[/b]")
    assert "Écorché" in post and "bluffing" not in post and "Korvus rolls" not in post


def test_six_months_of_a_selenim_and_twelve_victims(server, browse, tmp_path):
    herd = tmp_path / "herd.csv"
    rows = [f"Guest {letter},12,fear,6" for letter in "ABCDEFGHIJKL"]
    herd.write_text("\n".join(["Name,Solar-Ka,Emotion,Intensity", *rows]))
    gm = browse(server.gm).press("Set one up", 'form[action="example/assuaging"]')
    gm.fill({"selenim.name": "Ysolde", "selenim.core": 12, "calendar.now": "2027-01-04 22:00"})
    gm.upload("_file.victims", herd).press("Start the scene")
    expect(gm["#roster .person"]).to_have_count(12)

    gm.move("feed", victims=["Guest A"], dice="100").shows("6 of 24", "#lead")
    gm.shows("Khaiba total 1", "#lead")
    for letter in "BCDE":
        gm.move("feed", victims=[f"Guest {letter}"], dice="30")
    gm.shows("24 of 24", "#lead")
    assert server.position().scene.victims[4].black_moon == 6

    gm.move("spend", points=24).shows("every hour risks Khaiba")
    gm.advance(by="1 day", dice="1").shows("is in Khaiba", "h1")
    gm.move("feed", victims=["Guest F"], dice="30").move("leave_khaiba", dice="1+1")
    for letter in "GHIJKL":
        gm.move("feed", victims=[f"Guest {letter}"], dice="30").advance(by="1 month")
    gm.shows("Jul 2027", "h1").shows("Ysolde's move", "h1")
    gm.go("checks").shows("settle every one as it was settled")
