"""A fight that is told in paragraphs, over days."""

import re
from datetime import timedelta

from faces.web.driving import alerts
from faces.web.test_bad_wifi import HIDE
from playwright.sync_api import expect

from vade.campaign.campaign import Campaign
from vade.core.moves import LONGEST_POST

FIGHT = {"system": "purification", "attacker": {"name": "Ann"}, "possessed": {"name": "Bo"}}
NEPAL = {"timezone_id": "Asia/Kathmandu", "locale": "en-GB"}
POST = "She *will* not.\n<b>Never</b>\n\n" + "The bell rings on. " * 20


def test_the_longest_post_of_the_longest_letters_fits_in_a_players_form(server):
    ann, text = server.seat(server.game(FIGHT), "attacker"), "🜏" * LONGEST_POST
    assert server.post("scene/1/move/exchange", ann, _post=text).status_code == 303
    assert text in server.get(link=server.players).text
    refused = server.post("scene/1/move/say", ann, text=text + "!")
    assert "20,000" in alerts(refused)[0] and text + "!</textarea>" in refused.text


def test_a_draft_outlasts_a_reload_and_goes_with_the_move_to_one_who_is_away(server, browse):
    server.game(FIGHT)
    ann = browse(server.seat(1, "attacker"), phone=True)
    bo = browse(server.seat(1, "possessed"), throwaway=True, own_clock=True, **NEPAL)
    bo.move("say", text="I wait.")
    expect(bo.page).to_have_title(re.compile("^Purification"))
    bo.page.evaluate(HIDE, True)

    small = ann["#say-text"].bounding_box()["height"]
    ann["#say-text"].fill(POST)
    ann.go()
    expect(ann["#say-text"]).to_have_value(POST)
    assert ann["#say-text"].bounding_box()["height"] > 2 * small
    ann.click("#go-exchange").shows("Ann: She will not.<b>Never</b>", "#log")
    expect(ann.go()["#say-text"]).to_have_value("")

    bo.page.clock.fast_forward(15000)
    expect(bo.page).to_have_title(re.compile("Your move"))
    expect(bo["link[rel=icon]"]).to_have_attribute("href", re.compile("icon-wanted"))
    bo.page.evaluate(HIDE, False)
    expect(bo[".new em"]).to_have_text("will")
    expect(bo[".new p"]).to_have_count(2)
    expect(bo[".new p"].first).to_be_in_viewport()
    with Campaign(server.path) as campaign:
        at = campaign.log(1)[-1].at + timedelta(hours=5, minutes=45)
    expect(bo[".new time"]).to_contain_text(f"{at.hour}:{at:%M}")
    assert "Waiting for Bo since" in server.said()
