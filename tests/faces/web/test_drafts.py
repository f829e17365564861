"""Nothing that is typed into a scene's form or a character's page is lost on the way to Save."""

import pytest
from faces.web.driving import Form, alerts, text_of
from playwright.sync_api import expect

from vade.app import character_files, people
from vade.app.session import Session
from vade.campaign import export
from vade.campaign.campaign import Campaign
from vade.core.schema.changes import as_changes

BESTIARY = "Nib the Fidget"
NOTES = "Afraid of the cellar.\n\n  Owes Kit a favour."
KEPT_NOTES = "Afraid of the cellar.\n\nOwes Kit a favour."


@pytest.fixture(scope="module")
def known(table):
    with Campaign(table.path) as campaign:
        campaign.set_date({"now": "2027-01-04 22:00"})
        for game, side, name, figures in [
            ("possession", "target", "Mira", {"save": 5, "circumstances": ["strong_willed"]}),
            ("possession", "target", "Kit", {"save": -3, "circumstances": ["child"]}),
            ("exorcism", "exorcist", "Anselm", {"ego": 14, "spd": 3}),
            ("exorcism", "exorcist", "Berthe", {"ego": 21, "spd": 4, "modifiers": "relic:2"}),
            ("purification", "attacker", "Late", {"dead": True}),
            ("purification", "attacker", "Tavi", {"modifier": 4}),
            ("assuaging", "victims", "Ann", {"solar_ka": 9}),
        ]:
            campaign.edit(game, side, name, as_changes(figures))
    return table


def shown(page):
    return Form(page.text, "editor").values


def filled(server, page, *steps):
    """Each step is sent as the script sends a pick or a name."""
    for step in steps:
        page = server.submit(page, {"do": "fill"} | step)
    return page


def test_what_is_typed_outlasts_picks_a_refusal_and_a_corrected_name(known, browse):
    gm = browse(known.gm, "new/possession")
    gm.fill({"target.circumstances": ["circle"], "target.modifiers": "the bells:1"})
    gm['[name="_bestiary.entity"]'].select_option(index=2)
    gm.shows("from the bestiary", "#f-entity")
    gm['[name="_pick.target"]'].select_option("Kit")
    gm.shows("record of Kit", "#f-target").fill({"entity.bonus": "lots"})
    gm.press("Start the scene").shows('"lots" will not do')
    gm.fill({"entity.bonus": 2, "target.name": "Mria"}).fill({"target.name": "Mira"})
    gm.press("Start the scene")
    scene = known.position().scene
    assert (scene.target.name, scene.target.save, scene.entity.bonus) == ("Mira", 5, 2)
    assert set(scene.target.circumstances) == {"circle", "strong_willed"}
    assert scene.target.modifiers == {"the bells": 1}


def test_a_typed_figure_stays_typed_past_someone_who_has_the_same(known):
    steps = {"exorcist.spd": "3"}, {"_pick.exorcist": "Anselm"}, {"_pick.exorcist": "Berthe"}
    page = filled(known, "new/exorcism", *steps)
    assert (shown(page)["exorcist.ego"], shown(page)["exorcist.spd"]) == (["21"], ["3"])
    assert "Kept as you typed: SPD (in place of 4)." in text_of(page.text)


def test_a_figure_that_is_put_back_is_no_longer_typed(known):
    steps = {"_pick.exorcist": "Anselm"}, {"exorcist.ego": "19"}, {"exorcist.ego": "14"}
    page = filled(known, "new/exorcism", *steps, {"_pick.exorcist": "Berthe"})
    assert shown(page)["exorcist.ego"] == ["21"]


def test_what_is_emptied_stays_empty(known):
    page = filled(known, "new/exorcism", {"_pick.exorcist": "Berthe"}, {"exorcist.modifiers": ""})
    known.submit(page, {"possessor.ego": "9"})
    assert known.position().scene.exorcist.modifiers == {}


def test_a_figure_that_a_record_overrules_comes_back_when_the_name_is_corrected(known):
    page = filled(known, "new/assuaging", {"victims.1.solar_ka": "13", "victims.1.name": "Ann"})
    page = filled(known, page, {}, {"victims.1.name": "Anna"})
    assert shown(page)["victims.1.solar_ka"] == ["13"]


def test_a_dead_name_loses_nothing_and_passes_nothing_on(known):
    steps = {"_pick.attacker": "Tavi"}, {"attacker.intent": "kill", "attacker.name": "Late"}
    refused = filled(known, "new/purification", *steps)
    assert "Late is dead" in alerts(refused)[0]
    form = shown(filled(known, refused, {"attacker.name": "Tavi"}))
    assert (form["attacker.intent"], form["attacker.modifier"]) == (["kill"], ["4"])


def test_the_bestiary_goes_under_a_typed_name_and_alias(known):
    typed = {"possessor.name": "Soot", "possessor.alias": "The Voice"}
    form = shown(filled(known, "new/exorcism", typed, {"_bestiary.possessor": BESTIARY}))
    assert (form["possessor.name"], form["possessor.alias"]) == (["Soot"], ["The Voice"])
    assert form["possessor.ego"] != [""]


@pytest.mark.parametrize("way", ["change", "next"])
def test_someone_who_is_named_again_has_their_situation_back(known, way):
    cast = {"exorcist": {"name": f"Odo {way}", "ego": 12, "bonus": 2}, "possessor": {"ego": 9}}
    number = known.game({"system": "exorcism"} | cast)
    away = filled(known, f"scene/{number}/{way}", {"exorcist.name": "Anselm"})
    assert shown(away)["exorcist.bonus"] == ["0"]
    known.submit(filled(known, away, {"exorcist.name": f"Odo {way}"}))
    exorcist = known.position().scene.exorcist
    assert (exorcist.name, exorcist.ego, exorcist.bonus) == (f"Odo {way}", 12, 2)


def test_a_file_replaces_what_was_typed_only_in_its_own_fields(known):
    typed = {"attacker.modifier": "1", "attacker.injury_table": "Gash"}
    pasted = {"_paste.attacker.injury_table": "1-2 Bruise"}
    form = shown(filled(known, "new/purification", typed, pasted, {"_pick.attacker": "Tavi"}))
    assert (form["attacker.modifier"], form["attacker.injury_table"]) == (["1"], ["Bruise\nBruise"])


def test_what_was_prepared_counts_as_typed(known):
    typed = {"target.name": "Mria", "target.circumstances": ["circle"], "_title": "Attic"}
    known.submit("new/possession", typed | {"do": "prepare"})
    form = shown(filled(known, "prepared?title=Attic", {"target.name": "Mira"}))
    assert set(form["target.circumstances"]) == {"circle", "strong_willed"}


def test_what_is_typed_while_a_name_is_looked_up_is_kept(known, browse):
    gm, held = browse(known.gm, "new/assuaging"), []
    gm.page.route("**/new/assuaging", lambda route: held.append(route))
    gm['[name="victims.1.name"]'].fill("Ann")
    gm.fill({"victims.1.distance": 7, "selenim.routine.tries": 3})
    gm.page.unroute("**/new/assuaging")  # which lets those that were held go on
    gm.shows("record of Ann", "#f-victims")
    expect(gm['[name="victims.1.distance"]']).to_have_value("7")
    gm.fill({"selenim.core": 15}).press("Start the scene")
    scene = known.position().scene
    assert (scene.victims[0].distance, scene.selenim.routine.tries) == (7, 3)


def test_notes_keep_their_lines(known, tmp_path):
    page = "character/exorcism/exorcist"
    known.submit(page, {"name": "Maud", "ego": "10", "notes": NOTES.replace("\n", "\r\n")})
    with Session.open(known.path) as session:
        maud, revision = people.find(session, "Maud"), session.revision()
        assert maud.person.notes == KEPT_NOTES
        known.submit(f"{page}?_name=Maud", {"notes": KEPT_NOTES.replace("\n", "\r\n")})
        assert session.revision() == revision
        character_files.load(session, character_files.as_file(session, maud).data, "Maud 2")
        assert people.find(session, "Maud 2").person.notes == KEPT_NOTES
    export.import_into(tmp_path / "copy.vade", known.get("export").content)


def test_a_pasted_herd_shows_what_differs_and_a_button_uses_it(known):
    pasted = {"_paste.victims": "Name,Solar-Ka,Emotion\nAnn,12,fear", "selenim.core": "15"}
    page = known.submit("new/assuaging", pasted)
    assert "Emotion is nothing, and was given as fear" in text_of(page.text)
    assert shown(page)["victims.1.emotion"] == [""]
    known.submit(known.submit(page, {"do": "use victims.1"}))
    (ann,) = known.position().scene.victims
    assert (ann.emotion, ann.solar_ka) == ("fear", 9)


def test_a_prepared_scene_that_was_deleted_elsewhere_is_saved_from_its_form(known):
    known.submit("new/possession", {"target.save": "4", "_title": "Loft", "do": "prepare"})
    page = known.get("prepared?title=Loft")
    known.post("prepared/act", title="Loft", do="delete")
    assert "No scene is prepared" in alerts(known.get("prepared?title=Loft"))[0]
    assert known.submit(page, {"attempts": "5", "do": "prepare"}).status_code == 303
    form = shown(known.get("prepared?title=Loft"))
    assert (form["target.save"], form["attempts"]) == (["4"], ["5"])


def test_two_tabs_on_one_prepared_scene_lose_neither_save(known):
    def saves():
        kept = [x for x in ("Yard", "Yard too") if f"<b>{x}</b>" in known.get("new").text]
        return [shown(known.get(f"prepared?title={x}"))["target.save"][0] for x in kept]

    known.submit("new/possession", {"_title": "Yard", "do": "prepare"})
    first, second, third, fourth = (known.get("prepared?title=Yard") for _ in range(4))
    known.submit(first, {"target.save": "1", "do": "prepare"})
    refused = known.submit(second, {"target.save": "2", "do": "prepare"})
    assert "saved elsewhere" in alerts(refused)[0] and saves() == ["1"]
    known.submit(refused, {"do": "prepare"})
    known.submit(third, {"target.save": "3", "_title": "Yard too", "do": "prepare"})
    assert known.submit(fourth).status_code == 303  # which starts it as it was
    assert saves() == ["2", "3"]


def test_next_scene_offers_at_one_press_to_bring_the_knocked_out_round(known):
    number = known.game("exorcism")
    known.play(number, "set exorcist.stun_lost=25")
    page = known.get(f"scene/{number}/next")
    assert 'value="accept recovered"' in page.text.partition('<div class="column">')[0]
    page = known.submit(page, {"do": "accept recovered"})
    assert not alerts(page)
    assert known.submit(page).status_code == 303
    assert known.position().scene.exorcist.stun_lost == 0


def test_exorcise_it_opens_the_form_or_asks_for_a_name(known):
    number = known.game({"system": "possession", "target": {"name": "Wat"}})
    known.play(number, "attempt 20 1")
    address = f"scene/{number}/next?game=exorcism"
    assert address in known.get(f"scene/{number}").text
    asking = known.get(address)
    assert 'id="f-entity.name-error"' in asking.text
    known.submit(asking, {"entity.name": "Mormo"})
    form = known.get(address).text
    assert "<h1>Exorcism: Mormo, who holds Wat</h1>" in form
    assert form.index('id="f-possessor"') < form.index('id="f-exorcist"')
    known.submit(filled(known, address, {"_pick.exorcist": "Anselm"}), {"possessor.ego": "9"})
    scene = known.position().scene
    assert (scene.exorcist.ego, scene.possessor.name, scene.possessor.host) == (14, "Mormo", "Wat")


def test_a_second_click_on_start_leads_to_the_same_scene(known):
    typed = {"target.name": "Twice", "do": "fill"}
    page = known.submit("new/possession", typed)
    first, second = (known.submit(page).headers["location"] for _ in range(2))
    assert first == second
