"""What one player alone may know leaves no trace on another's page (T15, T18)."""

import re

import pytest
from faces.web.driving import Form, alerts
from playwright.sync_api import expect

from vade.app.files.transcripts import FORMATS

PARTY = {
    "system": "exorcism",
    "exorcist": {"name": "Agnes", "ego": 18},
    "allies": [{"name": "Tom", "ego": 12}],
    "possessor": {"name": "Mormo", "ego": 15},
}


@pytest.fixture
def seats(server):
    server.game(PARTY)
    return server.seat(1, "exorcist"), server.seat(1, "allies/Tom")


def all_that_is_sent(server, link):
    paths = ("", "scene/1", "scene/2", "scenes", *(f"transcript?format={x}" for x in FORMATS))
    return [server.get(path, link).text for path in paths]


def test_no_secret_of_one_seat_changes_anything_that_another_is_sent(server, seats):
    agnes, tom = seats
    server.play(1, "reveal odds", "skip", "press 9 12")
    before = [all_that_is_sent(server, link) for link in (agnes, server.players)]
    secrets = [
        (None, "whisper", {"to": "Tom", "text": "It knows you"}),
        (tom, "whisper", {"text": "I let it in"}),
        (tom, "roll", {"what": "d20", "why": "nerve", "secret": "true"}),
        (None, "set", {"changes": "allies.Tom.possessed_by=Legion"}),
        (None, "reveal", {"what": ["possessions", "possessor"], "to": "Tom"}),
        *[(None, "whisper", {"to": "Tom", "text": "Listen"})] * 20,
    ]
    with server.events(agnes) as events:
        assert any("aria-busy" not in event for event in events)
        for link, verb, form in secrets:
            assert server.post(f"scene/1/move/{verb}", link, **form).status_code == 303
        assert [all_that_is_sent(server, link) for link in (agnes, server.players)] == before
        server.post("scene/1/move/say", text="The candles gutter")
        assert "The candles gutter" in next(events)
    his = server.said(tom) + server.said(tom, "transcript")
    for told in ("It knows you", "I let it in", "for nerve in secret", "possessed by Legion"):
        assert told in his
    assert "It knows you" in server.said(path="transcript?who=@tom")
    assert "It knows you" not in server.said(path="transcript")


def test_a_transcript_has_secrets_only_at_a_yes_and_its_name_says_whose(server, seats):
    server.play(1, "note He lies", "whisper to=Tom Run")

    def asked(query, link=None):
        answer = server.get(f"transcript?{query}", link)
        name = answer.headers["content-disposition"].split('"')[1]
        return name, "He lies" in answer.text, "Run" in answer.text

    for no in ("no", "false", "0", "Off", ""):
        assert asked(f"secrets={no}") == ("table-players.md", False, False)
    for yes in ("yes", "true", "1", "On"):
        assert asked(f"secrets={yes}") == ("table-gm.md", True, True)
    assert server.get("transcript?secrets=never").status_code == 404
    assert asked("who=@tom") == ("table-Tom.md", False, True)
    assert asked("secrets=yes", seats[1]) == ("campaign-mine.md", False, True)
    assert asked("who=@tom", seats[0]) == ("campaign-mine.md", False, False)


def test_the_gm_picks_whom_to_whisper_to_and_a_player_whispers_to_the_gm(server, seats):
    page = server.get().text
    for verb in ("whisper", "reveal"):
        choices = re.search(rf'<select id="{verb}-to".*?</select>', page, re.DOTALL)[0]
        assert re.findall(r'value="(.*?)"', choices) == ["", "Agnes", "Tom"]
    assert 'name="what" value="possessions"' in page
    assert Form(server.get(link=seats[0]).text, "move-whisper").names == {"follows", "text"}
    assert alerts(server.post("scene/1/move/whisper", text="To nobody"))
    assert server.post("scene/1/move/whisper", seats[0], to="Tom", text="Psst").status_code == 422


def test_a_hidden_scene_leaves_no_gap_in_what_a_player_is_sent(server):
    server.game(PARTY | {"table": {"hidden": True}})
    kit = server.seat(server.game({"system": "possession", "target": {"name": "Kit"}}), "target")
    mark = str(server.position(2).mark)
    pages = "".join(server.get(path, kit).text for path in ("", "scenes", f"scene/{mark}/handouts"))
    assert "Scene 1 · Possession" in pages and "Scene 2" not in pages
    assert set(re.findall(r"(?:scene[/=-]|<option value=\")(\d+)", pages)) == {mark}
    assert all(len(id) > 12 for id in re.findall(r'id="entry-(\d+)', pages))
    saved = server.get(f"transcript?scene={mark}", kit).headers["content-disposition"]
    assert saved == 'attachment; filename="scene-1-mine.md"'
    assert "Kit" in server.said(kit, "scene/1")  # as a bookmark has it
    assert server.get(f"scene/{server.position(1).mark}", kit).status_code == 404


def test_the_gm_sees_it_as_any_seat_does_even_one_with_no_link(server):
    server.game(PARTY)
    server.post("scene/1/move/whisper", to="Tom", text="It knows you")
    views = re.findall(r'<a href="(as\?who=[^"]*)"[^>]*>(\w+)<', server.get("as").text)
    seen = {label: "It knows you" in server.said(path=view) for view, label in views}
    assert seen == {"Spectators": False, "Agnes": False, "Tom": True}


def test_a_whisper_goes_both_ways_in_a_browser(server, seats, browse):
    gm, tom = browse(server.gm), browse(seats[1], phone=True)
    gm.move("whisper", to="Tom", text="It knows you")
    tom.shows("The GM whispers to Tom: It knows you", "#whisper").move(
        "whisper", text="I let it in"
    )
    gm.shows("Tom whispers to the GM: I let it in", "#whisper")
    expect(tom["#whisper"]).to_have_count(0)
    expect(tom["#log .private"]).to_have_count(2)
