"""Who gets in, and what the server refuses."""

import re
import socket
import sys
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import helpers
import pytest
from faces.web.driving import Server, text_of

from vade.faces.web import routes
from vade.faces.web.server import guard, static_files, visitors


def test_the_players_link_alone_shows_the_latest_scene(table):
    table.game("exorcism")
    table.game("purification")
    page = text_of(table.get(link=table.players).text)
    assert "Purification: Serafa" in page and "You are watching" in page


@pytest.mark.parametrize("path", ["/", "/t/guess/", "/t/é/events", "/static/nothing.css"])
def test_without_a_token_there_is_nothing(table, path):
    answer = table.http.get(urljoin(table.gm, path))
    assert answer.status_code == 404 and "/t/" not in answer.text


@pytest.mark.parametrize(("path", "methods"), [each[:2] for each in routes.FOR_THE_GM])
def test_the_gms_pages_are_shut_to_players(table, path, methods):
    path = re.sub(r"\{.*?\}", "1", path).lstrip("/")
    statuses = {table.http.request(how, table.players + path).status_code for how in methods}
    assert statuses == {403}


def test_pages_forbid_other_hosts_and_keep_the_token_from_referrers(table):
    headers = table.get().headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert (headers["referrer-policy"], headers["cache-control"]) == ("strict-origin", "no-store")


@pytest.mark.parametrize(
    ("host", "status"), [("localhost:1", 200), ("other.invalid", 400), ("192.0.2.1", 400)]
)
def test_the_host_header_is_checked(table, host, status):
    assert table.get("new", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://other.invalid"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_a_post_from_another_site_is_refused(table, headers):
    number = table.game("possession")
    answer = table.http.post(f"{table.gm}scene/{number}/move/attempt", headers=headers)
    assert answer.status_code == 403 and not table.position().can_undo


def test_large_forms_are_refused(table):
    number = table.game("possession")
    answer = table.post(f"scene/{number}/roll", table.players, dice="1" * routes.LARGEST_MOVE)
    assert answer.status_code == 413
    assert table.http.post(table.gm + "new", content=iter([b"a=1"])).status_code == 411
    assert table.http.post(table.gm + "new", files={"scene": b"#" * 10**7}).status_code == 413


def test_a_flood_is_slowed(server, monkeypatch):
    monkeypatch.setattr(visitors, "monotonic", lambda: 0)
    page = urljoin(server.gm, "/")
    flood = (server.http.get(page).status_code for _ in range(guard.BURST + 1))
    assert 429 in flood


@pytest.mark.parametrize(
    ("game", "path"),
    [
        ("exorcism", "exorcist.sheet"),
        ("purification", "attacker.injury_table"),
        ("assuaging", "victims"),
    ],
)
def test_nothing_sent_makes_the_server_read_a_path(table, tmp_path, game, path):
    (file := tmp_path / "private.csv").write_text("name,solar_ka\nMarker,9\n")
    number = table.game(game)
    scene = f"system = '{game}'\n{path} = '{file}'\n"
    uploaded = table.http.post(table.gm + "new", files={"scene": ("scene.toml", scene)})
    assert uploaded.status_code == 422 and "Upload it instead" in uploaded.text
    answers = [
        table.post(f"new/{game}", **{path: str(file), f"_file.{path}": str(file)}),
        table.post(f"scene/{number}/move/set", changes=f"{path}='{file}'"),
        table.get("export"),
    ]
    assert not any("Marker" in answer.text for answer in answers)


def test_a_first_page_is_under_100_kb_as_sent_and_a_players_even_uncompressed(table, browse):
    player = table.seat(table.game("assuaging"), "selenim")
    static = sum(map(len, static_files.served().values()))
    assert table.get().num_bytes_downloaded + static < 100_000
    loaded = browse(player).page.evaluate(
        """() => performance.getEntries().filter(each => !each.name.endsWith("/events"))
            .reduce((sum, each) => sum + (each.decodedBodySize ?? 0), 0)"""
    )
    assert len(table.get(link=player).content) < loaded < 100_000


def test_a_port_in_use_gets_a_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = helpers.vade_process(
            "serve", "--campaign", tmp_path / "c.vade", "--port", port, status=2
        )
    assert f"Port {port} is in use" in done.stderr


def test_tokens_are_printed_once_and_never_logged(tmp_path):
    with Server(tmp_path / "c.vade") as server:
        assert server.get("scene/9").status_code == 404
        assert server.gm.startswith("http://127.0.0.1:")
    assert "/t/" not in server.printed + server.errors.read_text()
    assert f"Started a new campaign: {server.path}" in server.errors.read_text()


def test_a_shared_demo_has_every_game_and_links_for_phones(tmp_path):
    browser = f'"{Path(sys.executable).as_posix()}" -c pass %s'
    with Server(tmp_path / "c.vade", "--share", "--demo", BROWSER=browser) as server:
        page = server.get("seats", headers={"Host": urlsplit(server.players).netloc}).text
        assert server.players in page and "only on this computer" not in page
        assert server.position().system.name == "exorcism" and server.position().number == 6
        assert len(server.position().scene.allies) == 3
        assert server.position(1).scene.selenim.routine
