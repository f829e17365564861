"""The GM's key stays off the screen, and a link that is taken back ends its pages."""

import re
from urllib.parse import urljoin, urlsplit

import httpx
import pytest
from faces.web.driving import Tab
from playwright.sync_api import expect

OPENS_A_PAGE = {"Accept": "text/html,application/xhtml+xml"}  # as a browser says when it does


def key_of(link):
    return link.split("/")[-2]


def another_tab(tab, address):
    page = tab.page.context.new_page()
    page.goto(address)
    return Tab(page, address, tab.scripted).settled()


def assert_hidden(tab, link):
    assert key_of(link) not in tab.page.url + tab.page.content()


@pytest.fixture
def client():
    with httpx.Client(trust_env=False) as fresh:
        yield fresh


def test_no_page_shows_the_gms_key(table, browse):
    at = f"scene/{table.game('exorcism')}"
    gm = browse(table.gm)
    for path in ("", "campaigns", "scene/999", "no/such/page", f"{at}/handouts", "seats?x=1"):
        assert_hidden(gm.go(path), table.gm)
    assert gm.page.url.endswith("/seats?x=1")
    gm.press("Hand out this seat", "#seat-exorcist").press("See it as they do", "#seat-exorcist")
    assert_hidden(gm, table.gm)
    for step in (gm.page.go_back, gm.page.reload):
        step()
        assert_hidden(gm.shows("Revoke the link"), table.gm)


def test_one_browser_can_hold_a_player_and_the_gms_of_two_tables(table, server, browse):
    seat = table.seat(table.game("exorcism"), "exorcist")
    gm = browse(table.gm, throwaway=True)
    player, other = another_tab(gm, seat), another_tab(gm, server.gm)
    assert player.shows("You play").page.url == seat
    assert player.page.goto(seat + "seats").status == 403
    other.shows("What comes to the table tonight?")
    another_tab(gm, gm.page.url).move("initiate")
    assert table.position().can_undo
    assert gm.page.context.cookies(urljoin(table.gm, "/")) == []  # which other ports would get


def test_what_is_on_screen_opens_nothing_elsewhere(table, client):
    shown = client.get(table.gm, headers=OPENS_A_PAGE, follow_redirects=True)
    address, cookie = str(shown.url), shown.history[0].headers["set-cookie"].lower()
    assert "httponly" in cookie and "samesite=lax" in cookie
    say = f"{address}scene/{table.game('exorcism')}/move/say"
    for origin, status in (("http://127.0.0.1:1", 403), (f"http://127.0.0.1:{table.port}", 303)):
        answer = client.post(say, data={"text": "Hello"}, headers={"Origin": origin})
        assert answer.status_code == status
    assert key_of(table.gm) not in answer.headers["location"]
    assert client.get(address, headers={"Via": "1.1 proxy"}).status_code == 403
    client.cookies.clear()
    for path in ("", "backup", "events"):
        assert client.get(address + path).status_code == 404


@pytest.mark.parametrize("headers", [{}, {"Accept": "text/html"}, OPENS_A_PAGE])
def test_a_program_needs_no_cookie(table, client, headers):
    answer = client.get(table.gm + "backup", headers=headers)
    assert answer.content.startswith(b"SQLite format 3") and not client.cookies


def test_a_closed_campaigns_pages_show_neither_key(server, browse):
    gm = browse(server.gm)
    fresh = server.post("campaigns/abc", do="begin", name="Other").headers["location"]
    for link in (server.gm, fresh):
        assert_hidden(gm.go().shows("you have closed"), link)
    gm.press("Go to the campaign that is open").shows("What comes to the table tonight?")
    assert_hidden(gm, fresh)


def test_the_gm_can_ask_to_see_their_link_for_a_moment(table, browse):
    gm = browse(table.gm, "seats")
    with gm.page.expect_response(re.compile("own-link")) as shown:
        gm.press("Show the GM's link")
    assert urlsplit(gm["#own-link"].inner_text()).path == urlsplit(table.gm).path
    assert re.fullmatch(r"20; url=/gm/\w+/seats", shown.value.headers["refresh"])


def test_revoking_a_seat_ends_its_pages(table, browse):
    seat = table.seat(table.game("exorcism"), "exorcist")
    tabs = browse(seat + "scenes"), browse(seat)
    table.post("seats", revoke=key_of(seat))
    for tab in tabs:
        assert "Agnes" not in tab.shows("This link opens nothing").page.content()


def test_replacing_the_gms_link_ends_every_page_that_it_opened(server, browse):
    server.game("exorcism")
    paths = ("", "seats", "as", "scene/1/handouts")  # one for each way in which a page listens
    stolen = [browse(server.gm + path) for path in paths]
    gm = browse(server.gm, "seats").press("Replace the GM's link").shows("Hand out this seat")
    for tab in stolen:
        expect(tab["[role=alert]:visible"]).to_contain_text("opens nothing")
        assert "Agnes" not in tab.page.content() and "/t/" not in tab.page.content()
    gm.press("Table", "nav").move("initiate")
    assert server.position().can_undo
