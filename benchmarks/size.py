"""How the web table's cost grows with a campaign's scenes, and with a scene's herd.

Each pair is asked turn about, of two running tables, and the best time of each counts.
"""

import subprocess
import sys
from contextlib import contextmanager
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import httpx

from vade.app.playing import play
from vade.app.session import Session
from vade.inputs import scene_files

PASSES = 15
GAMES = ("exorcism", "possession", "purification", "assuaging")


def with_scenes(path, scenes):
    """Each game's example in turn, with the same people."""
    with Session.open(path, create=True, seed=1) as session, session.campaign.writing():
        for game in islice(cycle(GAMES), scenes):
            play.start(session, scene_files.example(game))


def with_herd(path, victims):
    herd = [{"name": f"Victim {n}", "solar_ka": 18, "emotion": "fear"} for n in range(victims)]
    values = {"system": "assuaging", "selenim": {"name": "Ysolde", "core": 100}, "victims": herd}
    with Session.open(path, create=True, seed=1) as session:
        play.start(session, scene_files.draft(values))


@contextmanager
def table(path):
    command = [sys.executable, "-m", "vade", "serve", "--campaign", str(path), "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            link = server.stdout.readline().split()[1]
            with httpx.Client(base_url=link, timeout=60, trust_env=False) as http:
                yield http
        finally:
            server.kill()


def compare(what, ask, small, large, mark):
    def timed(http):
        started = perf_counter()
        ask(http).raise_for_status()
        return 1e3 * (perf_counter() - started)

    few, many = map(min, zip(*((timed(small), timed(large)) for _ in range(PASSES)), strict=True))
    print(f"{what}: {many:.0f} ms against {few:.0f}: {many / few:.1f} times (mark {mark})")


def scenes(folder):
    for size in (20, 200):
        with_scenes(folder / f"{size} scenes.vade", size)
    with table(folder / "20 scenes.vade") as small, table(folder / "200 scenes.vade") as large:
        compare("Campaign, 200 scenes and 20", lambda x: x.get("campaign"), small, large, 1.5)
        compare("Scenes, 200 scenes and 20", lambda x: x.get("scenes"), small, large, 1.5)
        compare("Plan, 200 scenes and 20", lambda x: x.get("plan"), small, large, 1.5)


def herd(folder):
    def feed(http):
        data = {"victims": f"Victim {next(victims)}"}
        return http.post("scene/1/move/feed", data=data, headers={"X-Live": "1"})

    for size in (100, 1000):
        with_herd(folder / f"{size} victims.vade", size)
    victims, path = count(), folder / "1000 victims.vade"
    with table(folder / "100 victims.vade") as small, table(path) as large:
        compare("The page, 1,000 victims and 100", lambda x: x.get("scene/1"), small, large, 2)
        compare("A feeding, 1,000 victims and 100", feed, small, large, 2)
        compare("The page, once they are no group", lambda x: x.get("scene/1"), small, large, 2)
    with Session.open(path) as session:
        before = path.stat().st_size
        for number in range(1, 6):
            play.start(session, play.follow_on(session, number, []))
        print(f"Next scene, with 1,000 victims: {(path.stat().st_size - before) / 5000:.0f} kB")


PARTS = {"scenes": scenes, "herd": herd}

if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or PARTS:
            PARTS[part](Path(scratch))
