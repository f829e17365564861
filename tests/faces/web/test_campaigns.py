"""Beginning, opening, restoring and bringing in campaigns, with no terminal."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import urljoin, urlsplit

import helpers
import httpx
import pytest
from faces.web.driving import alerts, text_of

from vade import data_folder, systems
from vade.app.files import campaign_list
from vade.campaign import audit
from vade.campaign.campaign import Campaign
from vade.campaign.storage import backup
from vade.core.errors import BadInput, CampaignError


def send(server, files=None, **form):
    """A form of the page. If the GM is sent on to a campaign, so are our links."""
    once = re.search(r'action="(campaigns/\w+)-begin', server.get("campaigns").text)[1]
    answer = server.http.post(server.gm + once, data=form, files=files)
    if answer.status_code == 303:
        server.gm = urljoin(server.gm, answer.headers["location"])
    return answer


def key_of(server, name):
    return re.search(rf'id="name-(\w+)">{name}(?: <small|</h2)', server.get("campaigns").text)[1]


def copies(server):
    return re.findall(r'<option value="(.*?\.vade)"', server.get("campaigns").text)


def test_players_never_see_the_other_campaign(server, browse):
    seat = server.seat(server.game("exorcism"), "exorcist")
    phone, gm, stale = browse(seat, phone=True), browse(server.gm), browse(server.gm, "new")
    gm.go("campaign").press("Switch, begin or restore").fill({"name": "Złota Praga"}, "#begin")
    gm.press("Begin it").shows("What comes to the table tonight?")
    phone.shows("This campaign is closed for now")
    gm.press("Play the example", 'form[action="example/purification"]').shows("Serafa")
    for link in (seat, server.players):
        for path in ("", "scene/1", "events", "scene/1/events", "transcript", "campaigns"):
            answer = server.get(path, link)
            assert answer.status_code == 410 and "Serafa" not in answer.text
            assert "/t/" not in answer.text and "Praga" not in answer.text
        assert server.post("scene/1/move/say", link, text="Hello").status_code == 410

    stale.press("Play the example", 'form[action="example/possession"]').shows("you have closed")
    stale.press("Go to the campaign that is open").shows("Serafa")
    for path in (server.path, data_folder.location("Złota Praga.vade")):
        with Campaign(path) as campaign:
            assert campaign.scenes() == [1] and "say" not in [e.verb for e in campaign.log(1)]

    gm.press("Campaign", "nav").shows("Złota Praga").press("Switch, begin or restore")
    gm.press("Open it").shows("Sister Agnes")
    assert gm.page.url == browse(server.gm).page.url
    phone.shows("You play Sister Agnes")  # by itself


def test_a_closed_campaigns_gm_link_leads_on_only_at_this_computer(server):
    old = server.gm
    send(server, do="begin", name="Other")
    assert "/t/" in server.get(link=old).text
    assert "/t/" not in server.get(link=old, headers={"Via": "1.1 proxy"}).text


def test_two_clicks_begin_one_campaign(server):
    first, second = (server.post("campaigns/abc", do="begin", name="Twice") for _ in range(2))
    assert first.headers["location"] == second.headers["location"]
    assert server.post("campaigns/abd", do="begin", name="Thrice").status_code == 410
    assert [path.name for path in data_folder.location().glob("*.vade")] == ["Twice.vade"]


def test_every_kind_of_copy_gets_links_of_its_own(server):
    server.game("exorcism")
    gm, players, original = server.gm, server.players, key_of(server, "table")
    files = {"b.vade": server.get("backup").content, "e.json": server.get("export").content}
    shutil.copy(server.path, data_folder.folder() / "by hand.vade")
    forms = [{"do": "bring", "files": {"file": each}} for each in (*files.items(), *files.items())]
    for form in (*forms, {"do": "open", "campaign": key_of(server, "by hand")}):
        assert send(server, **form).status_code == 303
        assert "Sister Agnes" in server.get("scenes").text and server.gm != gm
        assert server.get(link=players).status_code == 410
    names = {path.stem for path in data_folder.location().glob("*.vade")}
    assert names == {"b", "b 2", "e", "e 2", "by hand"}
    send(server, do="open", campaign=original)
    assert server.gm == gm and server.get("scenes", players).status_code == 200


def test_going_back_keeps_todays_links_and_can_be_undone(server):
    revoked = server.seat(server.game("exorcism"), "exorcist")
    with Campaign(server.path) as campaign:
        backup.keep(campaign.store)
    server.post("seats", revoke=revoked.split("/")[-2])
    later = server.seat(server.game("exorcism exorcist.name="), "exorcist")
    gm, key = server.gm, key_of(server, "table")
    send(server, do="restore", campaign=key, copy=copies(server)[0])
    assert server.gm == gm and server.position().number == 1
    assert [server.get("scenes", link).status_code for link in (revoked, later)] == [404, 404]
    assert server.get("scenes", server.players).status_code == 200
    send(server, do="restore", campaign=key, copy=copies(server)[-1])
    assert server.position().number == 2


def test_a_campaign_that_is_damaged_in_play_is_restored_from_the_page(server):
    server.game("exorcism")
    with Campaign(server.path) as campaign:
        backup.keep(campaign.store)
    server.path.write_bytes(b"spilt coffee" * 1000)
    assert server.get("campaigns", server.players).status_code == 403
    assert "damaged" in server.said() and "Go back to a copy" in server.said()
    send(server, do="restore", campaign=key_of(server, "table"), copy=copies(server)[0])
    assert "Sister Agnes" in server.said()
    assert server.get("scenes", server.players).status_code == 200


def test_a_renamed_campaign_keeps_its_links_and_its_copies(server):
    seat = server.seat(server.game("exorcism"), "exorcist")
    kept, key = copies(server), key_of(server, "table")
    (server.path.parent / "Taken.vade").touch()
    for name in ("taken", "a/b", ""):
        assert alerts(server.post(f"campaigns/{len(name)}", do="rename", campaign=key, name=name))
    for name in ("Table", "Złota Praga"):
        server.post(f"campaigns/{key}", do="rename", campaign=key, name=name)
        key = key_of(server, name)
    assert "You play Sister Agnes" in server.said(seat) and copies(server) == kept != []
    files = {path.name for path in server.path.parent.glob("*.vade*")}
    assert files == {"Taken.vade", "Złota Praga.vade", "Złota Praga.vade.backups"}


def test_the_default_campaign_is_still_so_under_a_new_name():
    assert campaign_list.begin("table") == campaign_list.usual()
    renamed = campaign_list.rename(
        campaign_list.rename(campaign_list.usual().resolve(), "Prague"), "Złota Praga"
    )
    campaign_list.rename(campaign_list.begin("table"), "Another")
    assert campaign_list.usual() == campaign_list.last_opened() == renamed
    campaign_list.remove(campaign_list.campaigns(renamed)[0])
    assert campaign_list.usual().name == "table.vade"


def test_a_rename_that_fails_halfway_changes_nothing(monkeypatch):
    backup.folder_of(path := campaign_list.begin("Old")).mkdir()
    rename = Path.rename
    monkeypatch.setattr(Path, "rename", lambda x, to: rename(x, to / "no" if x == path else to))
    with pytest.raises(CampaignError):
        campaign_list.rename(path, "New")
    assert {each.name for each in path.parent.iterdir()} == {"Old.vade", "Old.vade.backups"}


def test_a_removed_campaign_is_put_back_whole_beside_a_namesake(server):
    def act(do, key):
        return server.post(f"campaigns/{do[0]}{key}", do=do, campaign=key)

    first = key_of(server, "table")
    send(server, do="begin", name="Praga")
    server.post("example/exorcism")
    server.post("scene/1/move/skip")
    gm, key, kept = server.gm, key_of(server, "Praga"), copies(server)
    assert "is open" in alerts(act("remove", key))[0]
    act("remove", first)
    assert server.path.exists() and ">table</h2>" not in server.get("campaigns").text

    send(server, do="begin", name="Other")
    act("remove", key)
    assert [each.name for each in campaign_list.campaigns(server.site.path)] == ["Other"]
    send(server, do="begin", name="Praga")
    assert server.gm != gm and server.get(link=gm).status_code == 404
    act("put back", campaign_list.removed()[0].key)
    send(server, do="open", campaign=key_of(server, "Praga 2"))
    assert server.gm == gm and "Sister Agnes" in server.said() and campaign_list.removed() == []
    assert set(kept) <= set(copies(server))


def test_copies_of_one_minute_are_told_apart(server):
    number = server.game("exorcism")
    for line in ("skip", "note Hush"):
        server.play(number, line)
        with Campaign(server.path) as campaign:
            backup.keep(campaign.store)
        send(server, do="restore", campaign=key_of(server, "table"), copy=copies(server)[0])
    labels = re.findall(r'\.vade">(.*?)</option>', server.get("campaigns").text)
    assert len(labels) == len(set(labels)) > 2 and labels[0].endswith(", at move 3")


def test_a_page_names_no_file(server, tmp_path):
    with Campaign(private := tmp_path / "private.vade", create=True):
        before = private.read_bytes()
    key, gm = key_of(server, "table"), server.gm
    for named in (str(private), str(tmp_path / "new"), "../../private.vade", "../../new"):
        for form in (
            {"do": "open", "campaign": named},
            {"do": "begin", "name": named},
            {"do": "restore", "campaign": key, "copy": named},
            {"do": "bring", "name": named, "files": {"file": ("a.vade", before)}},
        ):
            assert alerts(send(server, **form)) and server.gm == gm
    send(server, do="bring", files={"file": ("../../new.vade", before)})
    assert private.read_bytes() == before
    assert list(tmp_path.rglob("new*.vade")) == [data_folder.location("new.vade")]
    for path in ("campaigns", "campaigns/abc"):
        assert server.get(path, server.players).is_client_error


@pytest.mark.parametrize(
    "name", ["", " ", "a:b", "a\\b", ".x", "x.", "NUL", "com1.x", "x" * 61, "OLD"]
)
def test_a_name_must_do_on_any_computer(name):
    campaign_list.begin("Old")
    with pytest.raises(BadInput):
        campaign_list.begin(name)
    assert [path.name for path in data_folder.location().iterdir()] == ["Old.vade"]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "neither"),
        (b"system = 'exorcism'", "neither"),
        (b'{"system": "exorcism"}', "not a campaign export"),
        (b"SQLite format 3\0" + b"x" * 5000, "damaged"),
    ],
)
def test_a_wrong_file_leaves_nothing_behind(data, said):
    with pytest.raises(BadInput, match=said):
        campaign_list.bring_in(data, "file.vade")
    assert not list(data_folder.location().iterdir())


def test_a_campaign_that_will_not_open_leaves_the_open_one(server):
    (data_folder.folder() / "bad.vade").write_text("not a campaign, by any means" * 10)
    answer = send(server, do="open", campaign=key_of(server, "bad"))
    assert "not a vade campaign" in alerts(answer)[0] and server.get("scenes").status_code == 200


@contextmanager
def opened(tmp_path, *args, port=0):
    """`vade open`, and the link that it gives the browser."""
    (script := tmp_path / "browser.py").write_text("import sys; print('Browser:', sys.argv[1])")
    browser = f'"{Path(sys.executable).as_posix()}" "{script.as_posix()}" %s'
    command, env = (
        [*helpers.VADE, "open", *args, "--port", str(port)],
        helpers.environment(BROWSER=browser),
    )
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            yield next(line.split()[1] for line in process.stdout if line.startswith("Browser:"))
        finally:
            process.kill()


def has_rolled(server):
    with Campaign(server.site.path) as campaign:
        return bool(audit.dice_report(campaign))


@pytest.mark.soak
def test_the_first_visit_has_a_roll_of_any_game_within_three_clicks(server, browse):
    gm = browse(server.gm)
    for game in filter(systems.is_shipped, systems.names()):
        button = gm[f'form[action="example/{game}"] .primary']
        box = button.bounding_box()
        assert box["y"] + box["height"] < gm.page.viewport_size["height"]  # with no scrolling
        gm.press("Play the example", f'form[action="example/{game}"]')
        feed = gm.page.get_by_role("button", name=re.compile("^Feed : "))
        for _ in range(2):
            if not has_rolled(server):
                gm[".obvious .go:visible"].or_(feed).first.click()
                gm.settled()
        assert has_rolled(server), game
        gm.press("Campaign", "nav").press("Switch").fill({"name": game}, "#begin")
        gm.press("Begin it")


def test_a_second_double_click_shows_the_table_that_is_open(tmp_path):
    with Campaign(other := tmp_path / "other.vade", create=True), opened(tmp_path) as link:
        with opened(tmp_path, port=urlsplit(link).port) as again:
            assert again == link
        with opened(tmp_path, other, port=urlsplit(link).port) as again:
            assert again == f"{link}campaigns"
            assert ">other</h2>" in httpx.get(again, trust_env=False, timeout=30).text


def test_another_program_on_the_port_is_not_shown_the_gms_link():
    asked = []

    class Other(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()

    with Campaign(campaign_list.usual(), create=True), HTTPServer(("127.0.0.1", 0), Other) as other:
        Thread(target=other.serve_forever, daemon=True).start()
        said = helpers.vade_process("open", "--port", other.server_port, status=2).stderr
        other.shutdown()
    assert "is in use" in said and asked == ["/static/icon.svg"]


@pytest.mark.parametrize("mishap", [Path.unlink, lambda path: path.write_text("")])
def test_the_last_campaign_is_rescued_in_the_browser(tmp_path, mishap):
    with Campaign(path := tmp_path / "mine.vade", create=True) as campaign:
        helpers.Game("exorcism", campaign)
        backup.keep(campaign.store)
    campaign_list.remember(path)
    mishap(path)
    with opened(tmp_path) as link, httpx.Client(trust_env=False, timeout=30) as http:
        page = http.get(link)
        assert re.search("is gone|damaged", alerts(page)[0])
        values = dict.fromkeys(re.findall(r'value="(\w{16}|[^"]+\.vade)"', page.text))
        form = dict(zip(("campaign", "copy"), values, strict=True)) | {"do": "restore"}
        answer = http.post(f"{link}/abc", data=form, follow_redirects=True)
        assert "Sister Agnes" in text_of(answer.text)


def test_only_the_gm_is_told_that_copies_fail(server, caplog):
    backup.folder_of(server.path).write_text("in the way")
    server.post("example/exorcism")
    server.post("scene/1/move/skip")
    for page in ("scene/1", "campaign", "campaigns", "new"):
        assert "No automatic copy" in server.get(page).text
    assert "automatic copy" not in server.get("scene/1", server.players).text
    assert caplog.text.count("No automatic copy") == 1


def test_a_backup_and_an_export_are_named_after_the_campaign(server):
    send(server, do="begin", name="Złota Praga")
    names = [server.get(page).headers["content-disposition"] for page in ("backup", "export")]
    assert names == [
        f"attachment; filename*=UTF-8''Z%C5%82ota%20Praga.{x}" for x in ("vade", "json")
    ]
