"""The files in `service/`: the units as systemd reads them, and the table behind a real Caddy."""

import os
import re
import shlex
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager, suppress
from string import Template
from unittest.mock import Mock

import helpers
import httpx
import pytest
from faces.web.driving import PATIENCE

from vade.faces import discord as bot

SERVICE = helpers.ROOT / "service"
INSTALLED = "/opt/vade/bin/vade"
BROWSER = {"Accept": "text/html,application/xhtml+xml"}


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def arguments_of(unit, **settings):
    """What systemd would give vade."""
    written = shlex.split((SERVICE / "settings").read_text(), comments=True)
    settings = dict(each.split("=") for each in written) | settings
    line = re.search(rf"(?m)^ExecStart={INSTALLED} (.*)", (SERVICE / unit).read_text())[1]
    return [Template(word).substitute(settings) for word in line.split()]


def test_systemd_finds_no_fault_in_the_units(tmp_path):
    for unit in SERVICE.glob("*.service"):  # it looks for the program too
        (tmp_path / unit.name).write_text(unit.read_text().replace(INSTALLED, program("true")))
    units = list(tmp_path.glob("*.service"))
    assert len(units) == 2
    command = [program("systemd-analyze"), "verify", *units]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, re.findall(r".*vade.*", done.stdout + done.stderr)) == (0, [])


def test_the_bots_unit_gives_it_the_tables_campaign_and_a_credential(tmp_path, monkeypatch):
    monkeypatch.setattr(bot, "run", run := Mock())
    (tmp_path / "token").write_text("secret")
    arguments = arguments_of("vade-bot.service", CREDENTIALS_DIRECTORY=tmp_path)
    assert "no such campaign" in helpers.vade(*arguments, cwd=tmp_path, status=2).stderr
    helpers.vade("play", "exorcism", "-c", tmp_path / "table.vade")
    helpers.vade(*arguments, cwd=tmp_path)
    token, _, campaign = run.call_args.args
    assert (token, campaign) == ("secret", tmp_path / "table.vade")


def free_pair():
    while True:
        with socket.create_server(("127.0.0.1", 0)) as first, suppress(OSError):
            port = first.getsockname()[1]
            with socket.create_server(("127.0.0.1", port + 1)):
                return port


@contextmanager
def running(command, log, says, env):
    before = log.read_text().count(says) if log.exists() else 0
    with (
        log.open("a") as out,
        subprocess.Popen(command, stdout=out, stderr=out, env=env) as process,
    ):
        try:
            while log.read_text().count(says) == before:
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            yield process
        finally:
            process.terminate()


class Host:
    """The unit's command and the Caddyfile, on free ports and with a certificate of our own."""

    def __init__(self, folder):
        self.folder, self.port, self.address = (
            folder,
            free_pair(),
            f"https://localhost:{free_pair()}",
        )
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
        request += " -addext subjectAltName=DNS:localhost -keyout key.pem -out certificate.pem"
        subprocess.run([program("openssl"), *request.split()], cwd=folder, check=True)
        trusted = ssl.create_default_context(cafile=folder / "certificate.pem")
        self.http = httpx.Client(verify=trusted, timeout=PATIENCE, trust_env=False)

    def table(self):
        given = arguments_of("vade-table.service", ADDRESS=self.address)
        given[given.index("8233")] = str(self.port)
        log = self.folder / "table.log"
        return running([*helpers.VADE, *given], log, "vade links", helpers.environment())

    def caddy(self, name, recipe):
        """It asks nobody for a certificate, and installs none."""
        offline = "admin off\nauto_https off\nocsp_stapling off\nskip_install_trust\n"
        site = f"{self.address} {{\nbind 127.0.0.1\n"
        site += f"tls {self.folder}/certificate.pem {self.folder}/key.pem"
        recipe = recipe.replace("{\n", "{\n" + offline, 1).replace("table.example.org {", site)
        assert "example.org" not in recipe
        (file := self.folder / "Caddyfile").write_text(recipe.replace("8234", str(self.port + 1)))
        env = {"HOME": str(self.folder), "PATH": os.defpath}
        command = [program("caddy"), "run", "--config", file, "--adapter", "caddyfile"]
        return running(command, self.folder / name, "serving initial configuration", env)

    def links(self):
        printed = helpers.vade("links", "--public-url", self.address).stdout
        return re.fullmatch(r"GM: (\S+)\nPlayers: (\S+)\n", printed).groups()


def test_the_table_comes_back_behind_caddy_and_no_link_is_logged(tmp_path):
    host, recipe = Host(tmp_path), (SERVICE / "Caddyfile").read_text()
    with host.http as http, host.caddy("caddy.log", recipe):
        with host.table() as table:
            first = host.links()
            http.post(f"{first[0]}campaigns/1", data={"do": "begin", "name": "Chronicle"})
            gm, players = host.links()
            assert gm not in first and gm.startswith(f"{host.address}/t/")
            assert http.get(gm, headers=BROWSER, follow_redirects=True).status_code == 200
            http.post(f"{gm}example/exorcism")
            seats = http.post(
                f"{gm}scene/1/seats", data={"side": "exorcist"}, follow_redirects=True
            )
            links = {*first, gm, *re.findall(rf"{host.address}/t/[\w-]+/", seats.text)}
            (seat,) = links - {*first, gm, players}
            with http.stream("GET", f"{players}events") as stream:
                http.post(f"{seat}scene/1/move/say", data={"text": "The candles gutter"})
                lines = stream.iter_lines()
                assert any("The candles gutter" in line for line in lines)
                table.terminate()  # in mid-stream
                assert table.wait(PATIENCE) == 143
        assert {http.get(link).status_code for link in links} == {502}
        with host.table():
            assert host.links() == (gm, players)
            assert "The candles gutter" in http.get(seat).text
            assert http.get(f"{gm}seats").status_code == 200
    logged = (tmp_path / "caddy.log").read_text() + (tmp_path / "table.log").read_text()
    assert [link for link in links if link.split("/")[-2] in logged] == []
    assert "Traceback" not in logged


def test_caddy_as_it_comes_would_log_a_link(tmp_path):
    host, recipe = Host(tmp_path), (SERVICE / "Caddyfile").read_text()
    with host.http as http, host.caddy("caddy.log", recipe.replace("exclude http", "")):
        assert http.get(f"{host.address}/t/the-key/").status_code == 502
    assert "the-key" in (tmp_path / "caddy.log").read_text()
