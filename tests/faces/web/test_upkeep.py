"""Between scenes: the first date, the clock, and prepared scenes (T8, T16)."""

import re

from faces.web.driving import Form, alerts, text_of

from vade.app.playing import play
from vade.app.session import Session
from vade.campaign.campaign import Campaign
from vade.inputs import scene_files


def test_a_new_campaign_asks_for_its_date_and_city(server):
    assert "When and where does the campaign begin?" in server.get().text
    refused = server.post("new", do="date", now="1926-10-31 21:30", city="Prauge")
    assert "not among the large cities" in alerts(refused)[0]
    assert Form(refused.text, "beginning").values["now"] == ["1926-10-31 21:30"]
    server.post("new", do="date", now="1926-10-31 21:30", city="Prague, Czech Republic")
    assert "When and where" not in server.get().text + server.get("new/assuaging").text
    server.submit("new/assuaging?example=yes")
    assert "Sun 31 Oct 1926 21:30" in server.get().text
    assert server.position().scene.calendar.timezone == "Europe/Prague"

    server.post("campaign", do="date", now="1890-05-01")
    server.post("campaign", by="1d")
    assert "Fri 2 May 1890" in server.get().text
    assert "its date is fixed" in alerts(server.post("campaign", do="date", now="1926-10-31"))[0]


def test_the_first_scenes_form_has_the_date_that_it_will_start_at(server):
    page = server.get("new/exorcism?example=yes")
    server.submit(page, {"calendar.now": "1999-12-31 23:00", "calendar.city": "Tokyo"})
    calendar = server.position().scene.calendar
    assert (calendar.place.say(calendar.now), calendar.timezone) == (
        "Fri 31 Dec 1999 23:00",
        "Asia/Tokyo",
    )


def test_a_scene_is_prepared_edited_planned_copied_saved_and_started(server):
    page = server.get("new/exorcism?example=yes")
    assert "Give one" in alerts(server.submit(page, {"do": "prepare"}))[0]
    server.submit(page, {"do": "prepare", "_title": "The cellar"})
    with Campaign(server.path) as campaign:
        assert (campaign.latest(), campaign.members(), play.date_is_given(Session(campaign))) == (
            None,
            [],
            False,
        )
    server.submit("prepared?title=The+cellar", {"do": "prepare", "possessor.ego": "31"})
    assert "Exorcised" in text_of(server.get("plan?of=prepared:The+cellar").text)
    saved = scene_files.read_scene(server.get("prepared/file?title=the+cellar").content, "x.toml")
    assert saved.scene().possessor.ego == 31

    server.post("prepared/act", title="The cellar", do="copy")
    for _ in range(2):
        started = server.post("prepared/act", title="The cellar", do="hidden", once="click")
        assert started.headers["location"].endswith("scene/1")
    assert server.position().scene.possessor.ego == 31
    assert "The table is set" in server.get(link=server.players).text
    assert "The cellar 2" in server.get("new").text
    server.post("prepared/act", title="The cellar 2", do="delete")
    assert "Prepared scenes" not in server.get("new").text


def test_a_routine_is_ticked_in_the_form_and_its_advance_has_an_account(server):
    number = server.game("assuaging")
    at = f"scene/{number}"
    warned = server.post(f"{at}/move/advance", by="1 year")
    assert "Advance anyway" in warned.text and not server.position().can_undo

    server.submit(f"{at}/change", {"selenim.routine._on": "true", "selenim.routine.tries": "3"})
    assert server.position().scene.selenim.routine.tries == 3
    server.submit(f"{at}/next")
    assert server.position().scene.selenim.routine.tries == 3
    assert server.post(f"{at}/move/advance", by="2 months").status_code == 303
    address = re.search(r'class="account" href="(.*?)"', server.get(at).text)[1]
    gm, players = (text_of(server.get(address, link).text) for link in (None, server.players))
    assert "Every roll" in gm and "Solar-Ka" in gm
    assert "Pool" in players and "Solar-Ka" not in players

    server.submit(f"{at}/change", {"selenim.routine._on": "false"})
    assert server.position().scene.selenim.routine is None


def test_the_rest_of_a_span_is_offered_when_khaiba_stops_the_clock(server):
    number = server.game("assuaging")
    server.post(f"scene/{number}/move/set", changes="pool=0 khaiba=200")
    server.post("campaign", by="2 days", anyway="yes")
    assert "Mon 4 Jan 2027 23:00" in server.get("campaign").text
    rest = Form(server.get("campaign").text, "go-on")
    server.post(rest.action, **rest.values, anyway="yes")
    page = server.get("campaign").text
    assert "Wed 6 Jan 2027 22:00" in page and 'id="go-on"' not in page
    assert "Khaiba" in text_of(server.get("transcript", server.players).text)
