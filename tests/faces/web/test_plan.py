"""The Plan page and a form's tuning: from a question to a change in the scene."""

import re
from html import unescape

import helpers
import pytest
from faces.web.driving import Form, alerts, text_of
from playwright.sync_api import expect

from vade.campaign.campaign import Campaign

LONG = {"x": "exorcist.tenacity", "xs": "0-49", "y": "possessor.ego", "ys": "1-50"}


def test_whom_to_plan_for(table):
    name = helpers.draft("assuaging").scene().victims[-1].name
    asked = {"of": "assuaging", "tool": "matters"}
    usual, chosen = (table.get("plan", params=asked | more) for more in ({}, {"whom": name}))
    assert "whom her routine would pick" in usual.text
    assert "whom her routine would pick" not in chosen.text
    assert f'value="{name}" checked' in chosen.text
    assert "as it stands" in chosen.text
    assert "Nobody" in alerts(table.get("plan", params=asked | {"whom": "Nobody"}))[-1]


def test_a_forecast_takes_its_runs(table):
    asked = "plan?of=assuaging&tool=forecast&weeks=8&risk=&runs="
    assert "from 50 runs" in text_of(table.get(asked + "50").text)
    assert 'id="runs-error"' in table.get(asked + "many").text


@pytest.mark.parametrize(
    ("game", "chart", "kept", "left_out"),
    [
        ("exorcism", "Sister Agnes: EGO", "house.goal", "house.escape_penalty"),
        ("possession", "Corporal Reyes: Save", "house.die", "house.circumstances.child"),
        ("purification", "Serafa: Modifier", "house.culled_from", "table.hidden"),
        ("assuaging", "Ysolde: Core", "house.free_distance", "selenim.persuasion"),
    ],
)
def test_sweep_opens_with_a_chart_of_what_can_change_the_odds(table, game, chart, kept, left_out):
    page = table.get(f"plan?of={game}&tool=sweep").text
    assert f"{game.title()} by {chart}" in text_of(page) and "Refused" not in page
    assert f'value="{kept}"' in page and f'value="{left_out}"' not in page


def test_stakes_are_tried_and_kept_in_plan_and_a_form_carries_them(table):
    number = table.game("exorcism")
    asked = {"of": number, "tool": "best"}
    refused = table.get("plan", params=asked | {"stakes.failed": "much"})
    assert 'id="plan-stakes.failed-error"' in refused.text
    usual = table.get("plan", params=asked).text
    tried = table.get("plan", params=asked | {"stakes.disengaged": "0.9"}).text
    assert "offer-1" not in usual and table.position().scene.stakes.disengaged == 0
    assert text_of(usual)[-1500:] != text_of(tried)[-1500:]
    action, offer = re.search(
        r'(?s)action="(plan/apply.*?)".*?"offer" value="(.*?)"', tried
    ).groups()
    table.post(unescape(action), offer=unescape(offer))
    table.submit(f"scene/{number}/next")
    assert (table.position().number, table.position().scene.stakes.disengaged) == (number + 1, 0.9)


def first_offer(server, subject, tool="tune"):
    """What the first proposal gives, and the address and the fields of its button."""
    page = server.get("plan", params={"of": subject, "tool": tool, "chance": "50%"}).text
    found = re.search(r'(?s)"offer-1">.*?<b>(.*?)<.*?action="(.*?)".*?"offer" value="(.*?)"', page)
    gives, action, offer = map(unescape, found.groups())
    return gives, action, {"offer": offer}


def test_an_offer_is_applied_to_a_scene_and_a_stale_one_is_worked_out_again(table):
    number = table.game("possession")
    _, action, fields = first_offer(table, number)
    table.play(number, "set target.save=3")
    stale = table.post(action, **fields)
    assert stale.status_code == 409 and "Might from 0 to 5" in stale.text
    assert table.post(action, offer="[").status_code == 422
    _, action, fields = first_offer(table, number)
    assert table.post(action, table.players, **fields).status_code == 403
    assert table.position(number).scene.entity.might == 0
    assert table.post(action, **fields).status_code == 303
    assert table.position(number).scene.entity.might == 5


def test_an_offer_is_applied_to_a_prepared_scene_or_opens_an_examples_form(server):
    _, action, fields = first_offer(server, "possession")
    form = Form(server.post(action, **fields).text, "editor")
    assert (form.action, form.values["entity.might"]) == ("new/possession", ["4"])
    with Campaign(server.path) as campaign:
        campaign.prepare("The crypt", helpers.draft("possession"))
    _, action, fields = first_offer(server, "prepared:The crypt")
    server.post(action, **fields)
    with Campaign(server.path) as campaign:
        (kept,) = campaign.prepared()
        assert campaign.preview(kept.draft).scene().entity.might == 4
        assert campaign.latest() is None


def test_a_prepared_scene_that_cannot_start_leads_to_its_form(server):
    with Campaign(server.path) as campaign:
        campaign.prepare("Duel", helpers.draft("purification"))
        helpers.Game("purification", campaign).play("exchange 1 20 20")
    page = server.get("plan?of=prepared:Duel")
    assert "Serafa is dead" in alerts(page)[0] and 'href="prepared?title=Duel"' in page.text
    assert 'id="f-attacker.name-error"' in server.get("prepared?title=Duel").text


def test_a_form_offers_changes_and_forgets_them_after_an_edit(table, browse):
    gm = browse(table.gm, "new/possession?example=yes")
    gm.reveal(gm["[value=tune]"]).click()
    gm.shows("Might from 0 to 4", "#tuned").fill({"target.save": 3})
    expect(gm["#tuned"]).to_be_empty()
    gm.click("[value=tune]").shows("Might from 0 to 5", "#tuned").press("Apply")
    expect(gm['[name="entity.might"]']).to_have_value("5")
    gm.shows("47.8%", "#headline")


def test_long_work_is_watched_and_cancelled_and_answers_come_into_view(table, browse):
    gm = browse(table.gm, "plan?of=exorcism&tool=sweep", phone=True)
    gm.fill(LONG).click("#plan .primary")
    expect(gm["#working progress[value]"]).to_be_in_viewport()
    gm.click("#working button")
    expect(gm["#working"]).to_be_hidden()
    gm.fill({"xs": "many"}).click("#plan .primary")
    expect(gm["#found [role=alert]"]).to_be_in_viewport()
    gm.fill({"xs": "0-1", "ys": "20"}).click("#plan .primary")  # so the first has stopped
    expect(gm["#found .cramped .chart"]).to_be_in_viewport()


def test_a_foe_is_brought_in_with_the_chance_that_was_offered(table):
    number = table.game("possession entity.bonus=3")
    chance, action, fields = first_offer(table, number, "foes")
    table.post(action, **fields)
    assert table.position(number).scene.entity.might == -4
    assert chance in text_of(table.get(f"plan?of={number}").text)


def test_a_tab_keeps_a_scene_that_was_chosen_and_has_yet_to_load(table, browse):
    gm = browse(table.gm, "plan?of=exorcism&tool=sweep")
    gm.page.route("**/plan?tool=sweep&of=possession", lambda _: None)  # it is never answered
    gm['header [name="of"]'].select_option("possession")
    gm.tap("Choose").click('.tabs a[href*="tool=tune"]').shows("To a chance of")
    expect(gm['header [name="of"]']).to_have_value("possession")
