"""Try an installed vade as a GM would: an example of each game, then the table."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener


def vade(*args, script=""):
    command = [sys.argv[1], *map(str, args)]
    return subprocess.run(
        command, input=script, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


with TemporaryDirectory() as folder:
    os.environ["XDG_DATA_HOME"] = folder
    for game in ("exorcism", "possession", "purification", "assuaging"):
        scene = Path(folder, f"{game}.toml")
        scene.write_text(vade("new", game))
        assert json.loads(vade("odds", scene, "--json"))["system"] == game
        assert "Rulings" in vade("rules", game)
    campaign, script = Path(folder, "try.vade"), "skip\npress 17 12\nfight 4 15 11\nstay\n"
    played = vade("play", "exorcism", "--campaign", campaign, "--json", script=script)
    assert json.loads(played)["outcome"] == "failed"

    command = [sys.argv[1], "serve", "--campaign", campaign, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(line.split()[1] for line in server.stdout if line.startswith("Players:"))
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            page = browser.open(link, timeout=30).read().decode()
            assert "Sister Agnes" in page
            style = re.search(r'href="([^"]+\.css[^"]*)"', page)[1]
            assert browser.open(urljoin(link, style), timeout=30).read()
        finally:
            server.terminate()
print("The installed vade works.")
