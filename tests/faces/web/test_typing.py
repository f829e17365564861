"""What is typed, pasted or uploaded into a form is used as it was meant, or named as a fault."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from faces.web.driving import Form, text_of
from playwright.sync_api import expect

HERD = "Name\tSolar-Ka\tStranger\nOdile\t13\tyes\nPorter\t7\t\n"


def faulty(tab):
    return tab["[aria-invalid]"].evaluate_all("all => all.map(control => control.name)")


def upload(server, page, control, name, data, **changes):
    form = Form(server.get(page).text, "editor")
    files = {control: (name, data)}
    return server.http.post(server.gm + form.action, data=form.values | changes, files=files)


def test_a_form_reads_a_number_as_a_scene_file_does(table):
    page = table.get("new/exorcism?example=yes")
    assert re.search(r'name="exorcist.ego"[^>]* inputmode="numeric"', page.text)
    assert not re.search(r'name="exorcist.bonus"[^>]* inputmode', page.text)  # it may be negative
    typed = {"exorcist.believer": "true", "exorcist.faith_skill": "12-", "exorcist.bonus": "+2"}
    table.submit(page, typed)
    exorcist = table.position().scene.exorcist
    assert (exorcist.faith_skill, exorcist.bonus) == (12, 2)


def test_every_fault_is_named_at_once_and_the_odds_wait(server, browse):
    gm = browse(server.gm, "new/exorcism?example=yes").shows("%", "#headline")
    gm.fill({"exorcist.bonus": "2+3"}).shows('"2+3" will not do', "#preview")
    assert "%" not in gm["#preview"].inner_text() + gm["#headline"].inner_text()
    bad = {"possessor.name": "", "possessor.ego": "", "possessor.spd": "13", "calendar.now": "soon"}
    gm.fill(bad).press("Start the scene").shows("4 fields need mending")
    assert faulty(gm) == ["calendar.now", "exorcist.bonus", "possessor.ego", "possessor.spd"]
    expect(gm['[name="exorcist.bonus"]']).to_have_value("2+3")


def test_the_faults_of_a_move(table, browse):
    table.game("assuaging")
    gm = browse(table.gm).move("meet", victims="Zed", solar_ka="2+3", count="0", distance="far")
    assert faulty(gm) == ["solar_ka", "count", "distance"]
    gm.move("meet", solar_ka="9", count="1", distance="2,5").shows("meets Zed")
    assert table.position().scene.victims[-1].distance == 2.5
    gm.move("feed", bonus="2+3").shows('"2+3" will not do', "#move-feed")
    expect(gm["#go-feed .chances"]).to_have_count(0)


@pytest.mark.parametrize("page", ["scene/{}/change", "scene/{}/next"])
def test_the_faults_of_a_change_and_of_a_next_scene(table, page):
    bad = {"attacker.modifier": "2+3", "possessed.modifier": "101"}
    answer = table.submit(page.format(table.game("purification")), bad)
    assert [f'id="f-{path}-error"' in answer.text for path in bad] == [True, True]


def test_the_faults_of_a_character_the_place_and_a_forecast(table):
    character = table.submit("character/assuaging/victims", {"solar_ka": "2+3", "distance": "far"})
    place = table.post("campaign", do="place", latitude="51N", longitude="200", timezone="Lundon")
    forecast = table.get("plan?of=assuaging&tool=forecast&weeks=2x&herd=-1&risk=khaiba&chance=low")
    assert [each.text.count("aria-invalid") for each in (character, place, forecast)] == [3, 3, 3]


def test_a_known_characters_gaps_are_no_faults(table):
    table.submit("character/exorcism/exorcist", {"name": "Odo", "ego": "14"})
    table.submit(table.submit("new/exorcism", {"exorcist.name": "Odo", "possessor.ego": "9"}))
    assert table.position().scene.exorcist.ego == 14


def test_a_yes_in_a_scene_file_is_a_tick_in_its_form(table):
    scene = json.dumps({"system": "purification", "attacker": {"pact": "yes"}})
    table.submit(table.http.post(table.gm + "new", files={"scene": ("s.json", scene)}))
    assert table.position().scene.attacker.pact


@pytest.mark.parametrize("box", ["_paste.attacker.injury_table", "attacker.injury_table"])
def test_a_pasted_table_is_shown_before_it_is_used(table, box):
    def selected(page, selector):
        return BeautifulSoup(page.text, "html.parser").select(selector)

    refused = table.submit("new/purification", {box: "1-3 Bruise\n5 Gash"})
    assert "no row has the roll 4" in text_of(refused.text)
    for page in (refused, again := table.submit(refused)):
        assert [control["name"] for control in selected(page, "[aria-invalid]")] == [box]
    shown = table.submit(again, {box: "1-3 Bruise\n4 Gash"})
    assert "1-3: Bruise" in selected(shown, ".read")[0].text
    assert "read as a d4" in table.http.get(table.submit(shown).next_request.url).text
    assert table.position().scene.attacker.injury_table == ("Bruise", "Bruise", "Bruise", "Gash")


def test_what_was_read_is_not_told_of_a_table_that_has_been_edited_since(table):
    pasted = table.submit("new/purification", {"_paste.attacker.injury_table": "1-2 Bruise"})
    started = table.submit(pasted, {"attacker.injury_table": "Bruise\nBruise\nGash"})
    assert table.position().scene.attacker.injury_table == ("Bruise", "Bruise", "Gash")
    assert "read as" not in table.http.get(started.next_request.url).text


def test_a_list_that_was_not_touched_is_not_read_again(table):
    odd = ["Internal injuries", "1 Lost Fang", "3 Broken Ribs"]
    number = table.game({"system": "purification", "attacker": {"injury_table": odd}})
    assert table.submit(f"scene/{number}/change", {"attacker.modifier": "1"}).status_code == 303
    assert list(table.position().scene.attacker.injury_table) == odd


def test_a_pasted_herd_joins_those_who_were_typed(server, browse):
    gm = browse(server.gm, "new/assuaging")
    gm.fill({"selenim.core": 15, "victims.1.name": "Nurse", "victims.1.solar_ka": 8})
    gm.fill({"_paste.victims": HERD}).press("Read it")
    gm.shows("Odile: Solar-Ka 13, stranger", ".read").shows("as well: Nurse", ".read")
    gm.press("Start the scene")
    herd = [(victim.name, victim.stranger) for victim in server.position().scene.victims]
    assert herd == [("Nurse", False), ("Odile", True), ("Porter", False)]


def test_an_uploaded_herd_says_whom_it_replaces(server):
    table = server  # with no characters yet, so that the example's keep their names
    file = ("new/assuaging?example=yes", "_file.victims", "herd.tsv", HERD)
    assert "the form had for Porter and Odile is replaced" in text_of(upload(table, *file).text)
    replaced = upload(table, *file, **{"_replace.victims": "yes"})
    assert "leaves out Cabbie and Lodger" in text_of(replaced.text)
    assert Form(replaced.text, "editor").values["victims._rows"] == ["1", "2"]


def test_a_next_scene_takes_a_herds_rows_that_are_out_of_sight(table):
    crowd = [{"name": f"Fan {n}", "solar_ka": 9} for n in range(40)]
    number = table.game({"system": "assuaging", "selenim": {"core": 15}, "victims": crowd})
    herd = "name,solar_ka,distance\n" + "".join(f"Fan {n},9,3\n" for n in range(40))
    table.submit(upload(table, f"scene/{number}/next", "_file.victims", "herd.csv", herd))
    assert {victim.distance for victim in table.position().scene.victims} == {3}


def test_a_huge_file_is_refused_by_the_limit_of_its_kind(table):
    huge = b"#" * 11_000_000
    scene = table.http.post(table.gm + "new", files={"scene": ("s.toml", huge)})
    herd = upload(table, "new/assuaging?example=yes", "_file.victims", "h.csv", huge)
    sheet = upload(table, "new/exorcism", "_file.exorcist.sheet", "s.hdc", huge)
    for answer, limit in [(scene, 2), (herd, 2), (sheet, 10)]:
        assert answer.status_code == 413 and f"over the limit of {limit} MB" in answer.text
    assert Form(herd.text, "editor").values["selenim.core"] == ["15"]
