"""One page and one link for a person, whichever games they are in (T6)."""

import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote

import helpers
import pytest
from faces.web.driving import Form, Table, alerts, picture

from vade.campaign.campaign import Campaign

SHEET = "character/exorcism/exorcist?_name=Sister+Agnes"
AT_AGNES = {"system": "possession", "entity": {"name": "Mormo"}, "target": {"name": "Sister Agnes"}}


def start(server, scene):
    """With the people whom the campaign knows."""
    with Campaign(server.path) as campaign:
        return helpers.Game(scene, campaign).number


def links_on(server, page):
    return re.findall(r'class="link" href="(.*?)"', server.get(page).text)


def test_their_page_leads_with_how_they_stand_and_has_a_sheet_for_each_game(server):
    start(server, "exorcism")
    server.play(1, "skip", "set state.possessor_tally=9", "press 18 3 7")
    server.play(start(server, AT_AGNES), "attempt 20 1")
    page = server.get(server.person("Sister Agnes")).text
    standing = re.search(r'id="standing">(.*?)<', page)[1]
    assert standing == "Drained of 7: EGO 11 of 18. Possessed by Mormo."
    assert re.findall(r'id="sheet-([\w-]+)"', page) == ["exorcism-exorcist", "possession-target"]
    assert server.get("campaign").text.count(">Sister Agnes</a>") == 1


def test_a_sheet_is_added_for_another_game_and_takes_nothing_away(server):
    start(server, "exorcism exorcist.notes=Afraid")
    server.submit("character/possession/target?_name=Sister+Agnes", {"save": "3"})
    with Campaign(server.path) as campaign:
        agnes = campaign.people().required("Sister Agnes")
        assert (set(agnes.sheets), agnes.notes) == ({"exorcism", "possession"}, "Afraid")


def test_adding_a_character_overwrites_nobody(server):
    start(server, "exorcism")
    refused = server.submit("character/exorcism/exorcist", {"name": "sister agnes", "ego": "3"})
    assert "has a character called Sister Agnes already" in alerts(refused)[0]
    assert server.position().scene.exorcist.ego == 18


def test_pages_from_before_a_rename_still_work_and_do_not_take_it_back(server):
    start(server, "exorcism")
    page, form = server.person("Sister Agnes"), server.get(SHEET)
    assert "already" in alerts(server.post(page, do="rename", name="The Hollow Man"))[0]
    assert server.post(page, do="rename", name="Mother Agnes").status_code == 303
    assert "Mother Agnes" in server.said(path=page) and server.get(SHEET).status_code == 200
    server.submit(form, {"ego": "19"})
    exorcist = server.position().scene.exorcist
    assert (exorcist.name, exorcist.ego) == ("Mother Agnes", 19)


def test_they_are_pictured_copied_retired_and_taken_elsewhere(server, tmp_path):
    start(server, "exorcism")
    page = server.person("Sister Agnes")
    server.submit(SHEET, {"notes": "Afraid of the cellar", "fade": "2"})
    photo = picture("red") + bytes(11_000_000)  # larger than any other kind of upload may be
    for name, data, status in (("a.svg", b"<svg/>", 422), ("a.png", photo, 303)):
        files = {"portrait": (name, data)}
        sent = server.http.post(server.gm + page, data={"do": "portrait"}, files=files)
        assert sent.status_code == status
    assert server.get("scene/1/portrait?of=1", server.players).content[8:12] == b"WEBP"
    assert "Afraid" in server.get().text and "Afraid" not in server.get(link=server.players).text

    assert server.post(page, do="copy", name="Sister Maud").headers["location"].endswith("maud")
    server.post(page, do="retire")
    offered = server.get("new/exorcism").text
    assert "Sister Maud" in offered and "Sister Agnes" not in offered

    saved = server.get(server.person("Sister Agnes", "/file")).content
    with Table(tmp_path / "other.vade") as other:
        for status in (303, 422):
            files = {"character": ("agnes.toml", saved)}
            sent = other.http.post(other.gm + "campaign", files=files, data={"do": "load"})
            assert sent.status_code == status
        shown = Form(other.get(SHEET).text, "editor").values
        assert (shown["fade"], shown["notes"]) == (["2"], ["Afraid of the cellar"])
        assert other.get(other.person("Sister Agnes", "/portrait")).status_code == 200


def test_a_picture_outlasts_refusals_and_one_too_large_is_refused_at_its_field(server):
    def upload(data):
        files = {"portrait": ("a.png", data)}
        return server.http.post(server.gm + page, data={"do": "portrait"}, files=files)

    start(server, "exorcism")
    page, address = server.person("Sister Agnes"), server.person("Sister Agnes", "/portrait")
    upload(picture("red"))
    red = server.get(address).content
    refused = upload(picture("blue").ljust(60_000_001, b"\0"))
    assert refused.status_code == 413
    assert re.search(r'id="picture-error"[^>]*>[^<]*over the limit of 60 MB', refused.text)
    assert server.post(page, do="rename", name="").status_code == 422
    mistyped = server.submit(SHEET, {"ego": "many"})
    assert (mistyped.status_code, server.submit(mistyped, {"ego": "9"}).status_code) == (422, 303)
    assert server.get(address).content == red and red[8:12] == b"WEBP"


@pytest.mark.parametrize("name", ["Пётр", "Zoë Berg"])
def test_they_are_saved_under_their_own_name(table, name):
    table.submit("character/possession/target", {"name": name})
    header = table.get(table.person(name, "/file")).headers["content-disposition"]
    assert header.isascii() and unquote(header) == f"attachment; filename*=UTF-8''{name}.toml"


def test_a_namesake_is_offered_and_joined(server):
    start(server, "exorcism")
    server.submit("character/possession/target", {"name": "Agnes of old"})
    with Campaign(server.path) as campaign, campaign.writing():  # as an upgrade leaves two
        key = "person/@agnes_of_old"
        campaign.store.put_document(
            key, campaign.store.document(key) | {"namesake": "@sister_agnes"}
        )
    page, old = server.person("Sister Agnes"), server.person("Agnes of old")
    server.post(page, do="join", **Form(server.get(page).text, "namesake").values)
    for joined in (server.get(page).text, server.get(old).text):
        assert joined.count('id="sheet-') == 2 and 'id="namesake"' not in joined


def test_one_link_is_handed_out_before_any_scene_and_plays_in_every_game(server):
    server.submit("character/exorcism/exorcist", {"name": "Sister Agnes", "ego": "18"})
    page = server.person("Sister Agnes")
    for _ in range(2):
        server.post(page, do="hand out")
    [agnes] = links_on(server, page)
    assert agnes in links_on(server, "seats") and "The table is set" in server.said(agnes)

    start(server, "exorcism")
    assert "You play Sister Agnes" in server.said(agnes)
    number = start(server, AT_AGNES)
    server.post(f"scene/{number}/move/attempt", dice="20")
    assert "You play Sister Agnes" in server.said(agnes) and "Tap to roll" in server.said(agnes)

    server.post(page, revoke=agnes.split("/")[-2])
    assert server.get(link=agnes).status_code == 404 and links_on(server, page) == []


def test_seats_hands_out_someone_who_is_not_in_the_scene(server):
    server.submit("character/possession/target", {"name": "Kit"})
    start(server, "exorcism")
    assert '<option value="@kit">' in server.get("seats").text
    server.post("seats", who="@kit")
    [kit] = links_on(server, server.person("Kit"))
    assert "You are watching" in server.said(kit)


def test_a_one_off_who_is_named_keeps_their_link_in_the_next_scene(server):
    link = server.seat(start(server, "exorcism exorcist.name="), "exorcist")
    server.play(1, "set exorcist.name=Odo")
    start(server, {"system": "possession", "target": {"name": "Odo"}})
    assert "Scene 2" in server.said(link) and "You play Odo" in server.said(link)
    assert links_on(server, server.person("Odo")) == [link]


def test_a_foe_that_plays_itself_waits_until_its_target_is_seated(server):
    scene = AT_AGNES | {"attempts": 3, "table": {"foe_plays": "tactic"}}
    with Campaign(server.path) as campaign:
        campaign.prepare("Tonight", helpers.draft(scene))
    server.post("prepared/act", title="Tonight", do="start")
    assert not (server.position().waiting or server.position().can_undo)
    assert "Tap to roll" in server.said(server.seat(1, "target"))


def test_a_phone_stays_where_it_is_wanted_and_is_shown_the_way_back(server):
    old = start(server, "exorcism")
    agnes = server.seat(old, "exorcist")
    server.play(old, "skip")
    live = start(server, "exorcism possessor.name=Soot")
    assert "Scene 2 ·" in server.said(agnes)
    assert "You are wanted in scene 1, Exorcism" in server.said(agnes)
    server.play(old, "abandon")
    assert "Scene 2 ·" in server.said(agnes) and "wanted in" not in server.said(agnes)

    looking_back = server.get(f"scene/{server.position(old).mark}", agnes).text
    assert "You are wanted in scene 2, Exorcism: Sister Agnes and Soot." in looking_back
    assert '<a href="./">Go there</a>' in looking_back
    server.play(live, "initiate")
    assert "Play goes on in scene 2" in server.said(agnes, "scene/1")


def test_a_double_click_on_save_adds_one_character(server):
    page = server.get("character/exorcism/exorcist")
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(server.submit, [page] * 2, [{"name": "Odo", "ego": "14"}] * 2)
    assert first.headers["location"] == second.headers["location"]
    assert first.headers["location"].endswith(server.person("Odo"))
