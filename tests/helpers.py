"""What many tests share: a game played line by line, and the real command."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from vade.app.seat_view import log
from vade.campaign.campaign import Campaign
from vade.core.views.visibility import GM
from vade.inputs import command_line, scene_files
from vade.solver.odds import odds

TESTS = Path(__file__).parent
CASES = TESTS / "cases"
ROOT = TESTS.parent
VADE = [sys.executable, "-m", "vade"]


def environment(**more):
    """For a real process, with the toy system installed as an outside one would be."""
    path = os.pathsep.join([str(ROOT / "src"), str(TESTS / "toy"), str(TESTS / "strict")])
    return os.environ | {"PYTHONPATH": path, "PYTHONUTF8": "1"} | more


def vade(*args, script="", cwd=None, status=0, **env):
    done = subprocess.run(
        [*VADE, *map(str, args)],
        input=script,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=environment(**env),
        timeout=120,
    )
    assert "Traceback" not in done.stderr
    assert done.returncode == status, done.stderr
    return done


def vade_json(*args, **options):
    return json.loads(vade(*args, "--json", **options).stdout)


def sample(*parts):
    """Other people's files are read in place, when they are there."""
    path = ROOT.parent.joinpath("shared", "samples", *parts)
    if not path.exists():
        pytest.skip("the samples are not beside this checkout")
    return path


def cases(*names):
    return [
        pytest.param(json.loads(line), id=f"{name}:{number}")
        for name in names
        for number, line in enumerate((CASES / f"{name}.jsonl").read_text().splitlines(), 1)
    ]


def draft(scene):
    """From a game's name, for its example, or from a scene's values."""
    return scene_files.example(scene) if isinstance(scene, str) else scene_files.draft(scene)


def odds_of(scene):
    return odds(draft(scene).scene())


class Game:
    """A scene in a campaign, which is in memory unless one is given."""

    def __init__(self, scene, campaign=None, seed=0):
        self.campaign = campaign or Campaign(seed=seed)
        self.number = self.campaign.start(draft(scene)).scene

    def play(self, *script, seat=GM, ask=()):
        for line in script:
            if line in ("undo", "redo"):
                getattr(self.campaign, line)(self.number)
            else:
                move, args, dice = command_line.parse(self.position.system, line)
                self.campaign.play(
                    self.number, command_line.make_move(move, args), dice, seat=seat, ask=ask
                )
        return self

    @property
    def position(self):
        return self.campaign.position(self.number)

    @property
    def scene(self):
        return self.position.scene

    @property
    def state(self):
        return self.position.system.state(self.scene)

    @property
    def facts(self):
        return self.position.system.facts(self.scene)

    @property
    def turn(self):
        return self.position.system.turn(self.scene)

    @property
    def odds(self):
        return odds(self.scene)

    def log(self, seat=GM):
        moves = log(self.campaign.log(self.number), self.position.sight(seat))
        return "\n".join(line.text for move in moves if not move.struck for line in move.lines)
