"""What many tests share: a game played line by line, and the real command."""

import json
import os
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner

from vade.app.files.transcripts import sections
from vade.app.screens.logs import log
from vade.app.session import Session
from vade.campaign import audit, export
from vade.campaign.campaign import Campaign
from vade.campaign.people import editing
from vade.core.views.visibility import GM, SPECTATOR, Seat
from vade.faces import cli
from vade.faces.cli import rendering
from vade.inputs import scene_files, typed_lines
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
    """The command. It runs in this process, unless it needs an environment of its own."""
    if env:
        return vade_process(*args, script=script, cwd=cwd, status=status, **env)
    arguments = list(map(str, args))
    rendering.console.cache_clear()
    with CliRunner().isolation(script) as (out, err, _), chdir(cwd or "."):
        with pytest.raises(SystemExit) as ended:
            cli.run(arguments)
        sys.stdout.flush(), sys.stderr.flush()
        printed = out.getvalue().decode(), err.getvalue().decode()
    done = subprocess.CompletedProcess(arguments, ended.value.code, *printed)
    assert done.returncode == status, done.stderr
    return done


def vade_process(*args, script="", cwd=None, status=0, **env):
    """The command, in a process of its own."""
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


def beside_checkout(*parts):
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        pytest.skip("the shared files are not beside this checkout")
    return path


def sample(*parts):
    """Other people's files are read in place, when they are there."""
    return beside_checkout("samples", *parts)


def cases(*names):
    return [
        pytest.param(json.loads(line), id=f"{name}:{number}")
        for name in names
        for number, line in enumerate((CASES / f"{name}.jsonl").read_text().splitlines(), 1)
    ]


def draft(scene):
    """From a scene's values, or a game's name for its example, with any PATH=VALUE after it."""
    if not isinstance(scene, str):
        return scene_files.draft(scene)
    name, _, changes = scene.partition(" ")
    example = scene_files.example(name)
    return example.changed(typed_lines.read_changes(changes)) if changes else example


def player(*parts):
    return Seat(frozenset(parts))


def member(campaign, name):
    """A character as the campaign's record has them."""
    return next(each.character for each in campaign.members() if each.character.name == name)


def edit(campaign, name, changes):
    known = next(each for each in campaign.members() if each.character.name == name)
    changes = typed_lines.read_changes(changes)
    return campaign.edit(known.system.name, known.character.side, name, changes)


def assert_sound(campaign, folder):
    """Its journal passes the audit, and its export imports to an equal campaign."""
    assert audit.audit(campaign)[1] == []
    export.import_into(path := folder / "imported.vade", "".join(export.export(campaign)).encode())
    with Campaign(path) as imported:
        assert imported.members() == campaign.members()
        for seat in (GM, SPECTATOR):
            assert sections(imported, None, seat) == sections(campaign, None, seat)


def odds_of(scene):
    return odds(draft(scene).scene())


class Game:
    """A scene in a campaign, which is in memory unless one is given."""

    def __init__(self, scene, campaign=None, seed=0):
        self.campaign = campaign or Campaign(seed=seed)
        self.number = self.campaign.start(draft(scene)).scene

    @staticmethod
    def at(campaign, number):
        """A scene that has started already."""
        game = Game.__new__(Game)
        game.campaign, game.number = campaign, number
        return game

    def play(self, *script, seat=GM, ask=(), seated=()):
        for line in script:
            if line in ("undo", "redo"):
                getattr(self.campaign, line)(self.number)
            else:
                at = self.position
                cast = at.scene.cast() if at.hidden else at.seen_by(seat).cast()
                move, args, dice = typed_lines.parse(at.system, line, cast=cast)
                made = typed_lines.make_move(move, args)
                self.campaign.play(self.number, made, dice, seat=seat, ask=ask, seated=seated)
        return self

    def answer(self, *dice, seat=GM):
        self.campaign.answer(self.number, dice, seat=seat)
        return self

    def next(self, changes=""):
        """The follow-on scene."""
        following = self.campaign.follow_on(self.number, typed_lines.read_changes(changes))
        return Game.at(self.campaign, self.campaign.start(following).scene)

    @property
    def session(self):
        return Session(self.campaign)

    @property
    def position(self):
        return self.campaign.position(self.number)

    @property
    def scene(self):
        return self.position.scene

    @property
    def state(self):
        at = self.position
        return at.system.state(at.scene)

    @property
    def facts(self):
        at = self.position
        return at.system.facts(at.scene)

    @property
    def turn(self):
        at = self.position
        return at.system.turn(at.scene)

    @property
    def odds(self):
        return odds(self.scene)

    def log(self, seat=GM):
        moves = log(self.campaign.log(self.number), self.position.sight(seat))
        return "\n".join(line.text for move in moves if not move.struck for line in move.lines)


_JARGON = re.compile(
    r"\w[+-]?=\S"  # victims=NAME
    r"|[a-z]_[a-z]"  # max_solar_ka
    r"|\b[a-z]{3,}\.(?!(?:csv|xlsx|xls|ods|hdc|toml|json|vade|txt|py)\b)[a-z]{2,}"  # exorcist.ego
    r"|(?<!\S)--[a-z]"
    r"|\bvade (?:campaign|prep|play|odds|serve|new|sheet) \S"
    r"|\b(?:PATH|VALUE|NAME|TEXT|FILE)\b"
    r"|groups? of fields"
)


def jargon_in(text):
    """The paths, keys and terminal syntax in a text."""
    return _JARGON.findall(text)


def rename(campaign, name, to):
    return campaign.outside(editing.RENAME, {"name": name, "to": to})


def set_portrait(campaign, name, image):
    return campaign.outside(editing.PORTRAIT, {"name": name, "image": image})
