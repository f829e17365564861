"""Playing from elsewhere: through a real nginx with HTTPS, and on the computer's own network."""

import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack, closing
from http.client import HTTPSConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import helpers
import httpx
import ifaddr
import pytest
from faces.web.driving import PATIENCE, Server, Table, alerts, text_of

from vade.core.errors import BadInput
from vade.faces.web import routes
from vade.faces.web.server import guard, reach, visitors

SAYS_WHO = "proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;"
KEEPS_HOST = "proxy_set_header Host $http_host;"
MODERN = "proxy_http_version 1.1;"
UNVERIFIED = ssl.create_default_context()
UNVERIFIED.check_hostname, UNVERIFIED.verify_mode = False, ssl.CERT_NONE
MANUAL = Path(__file__).parents[3] / "docs" / "online.md"
# What a proxy passes on, and whether it is pointed at the port that is meant for it.
PROXIES = {
    "usual": (None, True),  # the manual's recipe
    "silent": (MODERN, True),
    "keeps the host, at the table's port": (MODERN + KEEPS_HOST, False),
    "rewrites the host, at the table's port": (MODERN + SAYS_WHO, False),
    "as it comes, at the table's port": ("", False),
}


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


def tunnel_port(server):
    return int(re.search(r'id="tunnel-port">(\d+)', server.get("seats").text)[1])


def visitor(number):
    """A browser with an address of its own."""
    transport = httpx.HTTPTransport(verify=False, local_address=f"127.0.0.{number}")
    return httpx.Client(transport=transport, timeout=PATIENCE, trust_env=False)


def at(origin, link):
    return origin + urlsplit(link).path


def nginx_settings(folder, server, ports):
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    command = [*request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    lines = [f"{kind}_temp_path {folder / kind};" for kind in kinds]
    lines += [f"access_log {folder / 'access'}; error_log {folder / 'errors'} info;"]
    lines += [f"ssl_certificate {certificate}; ssl_certificate_key {key};"]
    recipe = re.search(r"```nginx(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    for port, (passes, is_right) in zip(ports, PROXIES.values(), strict=True):
        target = f"http://127.0.0.1:{tunnel_port(server) if is_right else server.port}"
        location = f"location / {{ proxy_pass {target}; {passes} }}"
        if passes is None:
            location = recipe.replace("http://127.0.0.1:8234", target)
        lines.append(f"server {{ listen 127.0.0.1:{port} ssl; {location} }}")
    main = f"daemon off; master_process off; pid {folder / 'pid'}; events {{}}"
    (folder / "nginx.conf").write_text(f"{main} http {{ {' '.join(lines)} }}")
    return folder / "nginx.conf"


@pytest.fixture(scope="module")
def behind(tmp_path_factory):
    """A table, and the address of each kind of proxy in front of it."""
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("nginx is not installed")
    folder, ports = tmp_path_factory.mktemp("proxy"), free_ports(len(PROXIES))
    origins = {kind: f"https://localhost:{port}" for kind, port in zip(PROXIES, ports, strict=True)}
    with Table(
        folder / "table.vade", public=reach.PublicUrl.read(origins["usual"] + "/")
    ) as server:
        command = [nginx, "-e", folder / "errors", "-c", nginx_settings(folder, server, ports)]
        with subprocess.Popen(command) as proxy:
            try:
                while not (folder / "pid").exists():  # which it writes once it listens
                    assert proxy.poll() is None, (folder / "errors").read_text()
                    time.sleep(0.02)
                yield SimpleNamespace(server=server, origins=origins, folder=folder)
            finally:
                proxy.kill()


@pytest.fixture
def frozen(monkeypatch):
    """No allowance grows again, so a flood need not outrun this computer."""
    now = time.monotonic()
    monkeypatch.setattr(visitors, "monotonic", lambda: now)


def publish(behind, kind, **more):
    origin = behind.origins[kind]
    form = {"do": "publish", "public-url": origin}
    assert behind.server.post("reach", **form | more).status_code == 303
    return origin


def test_the_players_links_start_with_the_public_address_and_the_gms_stays_here(behind):
    server, origin = behind.server, publish(behind, "usual")
    assert server.players.startswith(f"{origin}/t/") and server.gm.startswith("http://127.0.0.1:")
    assert server.seat(server.game("exorcism"), "exorcist").startswith(f"{origin}/t/")


@pytest.mark.parametrize("kind", PROXIES)
def test_a_player_plays_through_a_proxy_and_the_gms_link_does_not(behind, kind):
    server, origin = behind.server, publish(behind, kind)
    seat = server.seat(number := server.game("exorcism"), "exorcist")
    move = f"scene/{number}/move/initiate"
    with visitor(2) as far:
        assert far.get(seat.rstrip("/")).headers["location"] == seat
        assert far.post(seat + move, headers={"Origin": "https://other.invalid"}).status_code == 403
        for path in ("", "events", "backup", "seats"):
            answer = far.get(at(origin, server.gm) + path)
            assert answer.status_code == 403 and "does not work from outside" in answer.text
            assert urlsplit(server.gm).path not in answer.text
        assert far.post(at(origin, server.gm) + move).status_code == 403
        assert not server.position().can_undo
        assert far.post(seat + move, headers={"Origin": origin}).status_code == 303
    assert server.position().can_undo and server.get("backup").status_code == 200


def test_a_phone_far_away_follows_the_scene_and_moves(behind, browse):
    server = behind.server
    publish(behind, "usual")
    seat = server.seat(number := server.game("exorcism"), "exorcist")
    phone = browse(seat, phone=True, ignore_https_errors=True)
    server.post(f"scene/{number}/move/say", text="The candles gutter")
    phone.shows("The candles gutter").move("initiate")
    assert server.position().can_undo


def test_the_manuals_recipe_passes_the_largest_upload_and_logs_no_key(behind):
    def logged():
        return "".join((behind.folder / log).read_text() for log in ("access", "errors"))

    server, origin = behind.server, publish(behind, "usual", **{"gm-outside": "yes"})
    gm = at(origin, server.gm)
    for log in ("access", "errors"):
        (behind.folder / log).write_text("")
    with visitor(11) as far:
        huge = {"Content-Length": str(routes.LARGEST_FORM + 1), "Content-Type": "multipart/mixed"}
        with closing(HTTPSConnection(urlsplit(origin).netloc, context=UNVERIFIED)) as connection:
            connection.request("POST", urlsplit(gm).path + "new", b"--", huge)
            assert connection.getresponse().headers["X-Vade"]  # so nginx would pass all that we do
        answer = far.post(gm + "new", files={"scene": ("a.toml", b"#" * 2_000_000)})
        assert answer.headers["X-Vade"]
        assert far.get(gm + "a" * 10_000).status_code == 414
        server.post("reach", do="unpublish")
        assert far.get(gm).status_code == 502
        assert urlsplit(gm).path not in logged()
        far.get(at(behind.origins["silent"], gm))  # with nginx's usual logs, for contrast
        assert urlsplit(gm).path in logged()


def test_the_gm_can_allow_their_link_from_outside_and_take_that_back(behind):
    server, origin = behind.server, publish(behind, "silent", **{"gm-outside": "yes"})
    number = server.game("exorcism")
    with visitor(3) as far, far.stream("GET", at(origin, server.gm) + "events") as stream:
        assert stream.status_code == 200
        publish(behind, "silent")
        server.post(f"scene/{number}/move/note", text="The verger has the key")
        assert "verger" not in stream.read().decode()  # which ends


@pytest.mark.parametrize(("kind", "address"), [("usual", 4), ("silent", 5)])
def test_one_visitors_flood_holds_up_nobody_else(behind, frozen, kind, address):
    server, origin = behind.server, publish(behind, kind)
    seat = server.seat(server.game("possession"), "target")
    page = at(origin, server.players) + "campaign"
    with visitor(address) as noisy, visitor(address + 10) as quiet:
        flood = (
            noisy.get(
                page, headers={"X-Forwarded-For": f"192.0.2.{n % 250}"} if kind == "usual" else {}
            )
            for n in range(guard.BURST + 1)
        )
        assert any(answer.status_code == 429 for answer in flood)
        assert {quiet.get(seat + "scenes").status_code for _ in range(10)} == {200}
    assert server.get("scenes").status_code == 200


def test_one_visitor_cannot_take_every_live_page(behind):
    events = at(publish(behind, "usual"), behind.server.players) + "events"
    with visitor(6) as greedy, visitor(7) as other, ExitStack() as streams:
        opened = [
            streams.enter_context(greedy.stream("GET", events)).status_code
            for _ in range(guard.MOST_OPEN + 1)
        ]
        assert opened == [200] * guard.MOST_OPEN + [429]
        assert streams.enter_context(other.stream("GET", events)).status_code == 200


def test_only_the_proxy_is_believed(behind, frozen):
    publish(behind, "usual")
    page = f"http://127.0.0.1:{tunnel_port(behind.server)}/"
    with visitor(8) as direct:
        flood = (
            direct.get(page, headers={"X-Forwarded-For": f"192.0.2.{n % 250}"}).status_code
            for n in range(guard.BURST + 1)
        )
        assert 429 in flood


def test_wrong_links_queue_and_a_link_that_has_worked_does_not(behind):
    origin = publish(behind, "usual")
    right, port = at(origin, behind.server.players), urlsplit(origin).port
    with visitor(9) as guesser, visitor(10) as other, ExitStack() as queue:
        assert guesser.get(right).status_code == 200
        tries = [guesser.get(f"{origin}/t/{n}/").status_code for n in range(visitors.WRONG_LINKS)]
        assert set(tries) == {404}
        waiting = []
        for n in range(20):
            plain = socket.create_connection(("127.0.0.1", port), PATIENCE, ("127.0.0.9", 0))
            waiting.append(queue.enter_context(UNVERIFIED.wrap_socket(plain)))
            waiting[-1].sendall(f"GET /t/x{n}/ HTTP/1.1\r\nHost: localhost:{port}\r\n\r\n".encode())
        assert b" 429 " in waiting[-1].recv(100)
        assert guesser.get(right).status_code == other.get(right).status_code == 200
        assert b" 404 " in waiting[0].recv(100)


def test_a_proxy_that_vade_was_not_told_of_does_not_pass_for_the_gm(table):
    assert table.get(headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 403


@pytest.mark.parametrize(
    ("peer", "forwarded", "seen"),
    [
        ("127.0.0.1", None, ("computer", "127.0.0.1")),
        ("192.168.1.7", None, ("network", "192.168.1.7")),
        ("9.9.9.9", None, ("outside", "9.9.9.9")),
        ("192.168.1.7", "127.0.0.1", ("outside", "192.168.1.7")),
        ("127.0.0.1", "192.0.2.1, 2001:db8::5", ("outside", "2001:db8::/64")),
        ("127.0.0.1", "::ffff:192.0.2.1", ("outside", "192.0.2.1")),
        ("127.0.0.1", "192.0.2.1, unknown", ("outside", "")),
    ],
)
def test_who_a_visitor_is(peer, forwarded, seen):
    headers = [(b"host", b"127.0.0.1:80")]
    headers += [(b"x-forwarded-for", forwarded.encode())] if forwarded else []
    scope = {"client": (peer, 1), "server": ("", 80), "headers": headers, "http_version": "1.1"}
    allowed = reach.Reach(shared=True, public=reach.PublicUrl.read("table.invalid"))
    assert visitors.visitor_of(scope, SimpleNamespace(reach=allowed, port=80)) == seen


def test_a_proxy_on_another_computer_is_outside(tmp_path):
    options = ("--public-url", "table.invalid", "--proxy", "127.0.0.2")
    with Server(tmp_path / "c.vade", *options) as server, visitor(2) as proxy:
        assert server.players.startswith("https://table.invalid/t/")
        assert server.gm.startswith("http://127.0.0.1:")
        assert f"at port {tunnel_port(server)}." in server.errors.read_text()
        assert proxy.get(server.gm).status_code == 403 and server.get().status_code == 200
        players = at(f"http://127.0.0.1:{server.port}", server.players)
        assert proxy.get(players, headers={"Host": "table.invalid"}).status_code == 200
        assert proxy.get(players, headers={"Host": "other.invalid"}).status_code == 400


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" HTTPS://Example.org:443/ ", "https://example.org"),
        ("example.org:8443", "https://example.org:8443"),
        ("http://stół.example", "http://xn--st-6ja03a.example"),
    ],
)
def test_a_public_address_is_written_as_a_browser_would(typed, origin):
    assert str(reach.PublicUrl.read(typed)) == origin


@pytest.mark.parametrize(
    "typed", ["", "ftp://a.org", "a.org/vade", "a.org:port", "me@a.org", "a b", "a.org?x", "[::"]
)
def test_anything_else_is_refused(typed):
    with pytest.raises(BadInput, match="should look like"):
        reach.PublicUrl.read(typed)


def test_a_bad_address_starts_nothing_and_changes_nothing(table, tmp_path):
    for option, said in (("--public-url", "should look like"), ("--address", "not this computer")):
        done = helpers.vade("serve", "-c", tmp_path / "c.vade", option, "a/b", status=2)
        assert said in done.stderr and not (tmp_path / "c.vade").exists()
    answer = table.post("reach", do="publish", **{"public-url": "a/b"})
    assert "should look like" in alerts(answer)[0] and table.players in answer.text


@pytest.mark.parametrize(
    "other",
    [
        ("192.168.56.1", "VirtualBox Host-Only Ethernet Adapter"),
        ("192.168.56.1", "Ethernet 2"),
        ("192.168.122.7", "virbr0"),
        ("10.8.0.6", "utun3"),
        ("169.254.3.4", "Ethernet"),
    ],
)
def test_the_wifi_comes_first_and_the_gm_can_choose(monkeypatch, other):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)])
        for ip, name in (("127.0.0.1", "lo"), other, ("10.0.0.23", "Wi-Fi"), ("172.20.1.9", "eth1"))
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert reach.Reach(shared=True).origin(1) == "http://10.0.0.23:1"
    assert reach.Reach(True, reach.read_address("172.20.1.9")).origin(1) == "http://172.20.1.9:1"
    assert reach.Reach(True, "192.168.0.99").origin(1) == "http://10.0.0.23:1"  # since lost


def test_phones_are_let_in_and_shut_out_with_no_restart(server):
    def listens_on_the_network():
        with closing(socket.socket()) as probe:  # a socket for 127.0.0.1 alone refuses this
            return probe.connect_ex(("127.0.0.2", server.port)) == 0

    number = server.game("exorcism")
    with server.events(server.players) as watching:
        assert not listens_on_the_network() and "only on this computer" in server.said(path="seats")
        server.post("reach", do="share")
        assert listens_on_the_network()
        assert f"{reach.Reach(True).origin(server.port)}/t/" in server.said(path="seats")
        server.post("reach", do="unshare")
        assert not listens_on_the_network() and "only on this computer" in server.said(path="seats")
        server.post(f"scene/{number}/move/say", text="Still here")
        assert any("Still here" in event for event in watching)


def test_a_tunnel_is_cut_off_when_the_gm_stops_using_it(server):
    number = server.game("exorcism")
    server.post("reach", do="publish", **{"public-url": "table.invalid"})
    link = at(f"http://127.0.0.1:{tunnel_port(server)}", server.players)
    with server.http.stream("GET", link + "events") as stream:
        server.post("reach", do="unpublish")
        server.post(f"scene/{number}/move/say", text="Just us now")
        assert "Just us" not in stream.read().decode()
    assert "table.invalid" not in text_of(server.get("seats").text)
    with visitor(1) as late, pytest.raises(httpx.ConnectError):
        late.get(link)
