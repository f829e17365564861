"""Try what has gone wrong on Windows. Run it there, or with `.ci/wine`, where vade is installed."""

import os
import socket
import struct
import subprocess
import sys
import winreg
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

VADE = [sys.executable, "-m", "vade"]
browser = build_opener(ProxyHandler({}))


def vade(*args, status=0, **options):
    options = options or {"input": b""}
    done = subprocess.run([*VADE, *map(str, args)], capture_output=True, timeout=300, **options)
    assert done.returncode == status, done.stderr
    return (done.stdout + done.stderr).decode("utf-8")


def pipes_and_files(folder):
    script = "set exorcist.name=Łucja\nskip\npress\n".encode()
    assert "Łucja" in vade("play", "exorcism", "-c", folder / "c.vade", input=script)
    with Path(os.devnull).open() as nul:
        assert "Sister Agnes" in vade("play", "exorcism", "--json", stdin=nul)
    assert not (folder / "vade" / "games").exists(), "NUL was taken for a terminal"

    (out := folder / "out").mkdir()
    command = ["campaign", "transcript", folder / "c.vade", "--format", "csv", "-o", out / "t.csv"]
    vade(*command)
    with (out / "t.csv").open("rb") as held:
        assert "open in another program" in vade(*command, status=2)
        assert b"\r\r" not in held.read()
    assert [each.name for each in out.iterdir()] == ["t.csv"]


def call_scripts_plain_text():
    """Only in Wine, whose registry is a scratch one."""
    if "WINEPREFIX" in os.environ:
        with winreg.CreateKey(winreg.HKEY_CLASSES_ROOT, ".js") as key:
            winreg.SetValueEx(key, "Content Type", 0, winreg.REG_SZ, "text/plain")


def the_table(folder):
    command = [*VADE, "serve", "--campaign", folder / "c.vade", "--port", "0"]
    with (
        (log := folder / "errors.txt").open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as server,
    ):
        try:
            use(server.stdout.readline().split()[1])
        finally:
            server.kill()
    assert "Traceback" not in (said := log.read_text("utf-8")), said[:2000]


def the_shortcut(folder):
    vade("shortcut", folder)
    assert b"vade open" in subprocess.check_output(["cmd", "/c", folder / "vade.cmd", "--help"])


def use(link):
    def get(path, **form):
        return browser.open(urljoin(link, path), urlencode(form).encode() or None, timeout=120)

    assert "%" in (page := get("").read().decode()) and "Łucja" in page
    assert get("/static/scripts/table.js").headers.get_content_type() == "text/javascript"
    address = ("127.0.0.1", urlsplit(link).port)
    for _ in range(300):
        with socket.create_connection(address) as reset:
            reset.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("HH", 1, 0))
    with ExitStack() as crowd:
        for _ in range(600):  # more than select() can watch
            crowd.enter_context(socket.create_connection(address))
    assert b"Stop letting" in get("reach", do="share").read()
    assert "is in use" in vade("serve", "--port", address[1], status=2)
    assert b"only on this computer" in get("reach", do="unshare").read()
    assert b"Play the example" in get("campaigns/abc", do="begin", name="Złota Praga").read()


with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
    os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = scratch
    pipes_and_files(Path(scratch))
    call_scripts_plain_text()
    the_table(Path(scratch))
    the_shortcut(Path(scratch))
print("vade works on Windows.")
