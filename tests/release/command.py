"""The `vade` command, the recordings, and how an answer is compared with a recorded one."""

import json
import math
import os
import shlex
import shutil
import subprocess
import sys
from functools import cache, reduce
from importlib.metadata import entry_points
from operator import getitem
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner

HERE = Path(__file__).parent
INPUTS, HOUSE = HERE / "inputs", HERE / "house"
RELEASES = sorted(path.parent.name for path in HERE.glob("*/campaign.vade"))
VADE = [sys.executable, "-m", "vade"]
CAMPAIGN = "campaign.vade"
ANY = "<any>"  # stands in a recording for wording, or for a figure that is not promised


@cache
def recorded(release, name):
    return json.loads((HERE / release / f"{name}.json").read_text("utf-8"))


def lay_out(release, folder):
    """Copies to work on: opening a campaign may write to it, or beside it."""
    for source in (INPUTS, HERE / release):
        shutil.copytree(source, folder, dirs_exist_ok=True)


@cache
def _main():
    return entry_points(group="console_scripts")["vade"].load()


def attempt(line, script=""):
    """The status, output and errors of a command, run in this process to save its start-up."""
    runner, status = CliRunner(env={"COLUMNS": "500"}), 0
    with runner.isolation(script) as (out, errors, _):
        with patch("sys.argv", ["vade", *shlex.split(line)]):
            try:
                _main()()
            except SystemExit as stop:
                status = stop.code or 0
        sys.stdout.flush()
        sys.stderr.flush()
        return status, out.getvalue().decode(), errors.getvalue().decode()


def vade(line, script=""):
    status, out, errors = attempt(line, script)
    assert status == 0, f"vade {line}\n{script}\n{errors}"
    return out


def vade_json(line, script=""):
    return json.loads(vade(f"{line} --json", script))


def scene(number):
    return vade_json(f"play -c {CAMPAIGN} --scene {number}")


def transcript(options="", campaign=CAMPAIGN):
    return json.loads(vade(f"campaign transcript {campaign} --format json {options}"))


def texts(log):
    return [line["text"] for entry in log for line in entry["lines"]]


def environment(house=HOUSE):
    return os.environ | {"PYTHONPATH": str(house), "PYTHONUTF8": "1"}


def with_house(line, script="", house=HOUSE):
    """Like `attempt`, in a process that has the house rules installed."""
    done = subprocess.run(
        [*VADE, *shlex.split(line)],
        input=script,
        capture_output=True,
        encoding="utf-8",
        env=environment(house),
        timeout=120,
    )
    return done.returncode, done.stdout, done.stderr


def differences(then, now, at=""):
    """What `now` has lost or changed. It may have more keys."""
    if then == ANY:
        return []
    if isinstance(then, dict) and isinstance(now, dict):
        found = [f"{at}.{key} is gone" for key in then if key not in now]
        for key in then.keys() & now.keys():
            found += differences(then[key], now[key], f"{at}.{key}")
        return found
    if isinstance(then, list) and isinstance(now, list):
        if at.endswith(".changes"):  # a later release may weigh more of them
            lost = [old for old in then if all(differences(old, new) for new in now)]
            return [f"{at} has lost {old}" for old in lost]
        if len(then) != len(now):
            return [f"{at} has {len(now)} items, not {len(then)}"]
        pairs = enumerate(zip(then, now, strict=True))
        return [each for n, pair in pairs for each in differences(*pair, f"{at}[{n}]")]
    if {type(then), type(now)} <= {int, float}:
        same = math.isclose(then, now, rel_tol=1e-9, abs_tol=1e-9)
    else:
        same = type(then) is type(now) and then == now
    return [] if same else [f"{at} is {now!r}, not {then!r}"]


def answer(step):
    """What a program sees of one command: its status, and its JSON if it asked for that."""
    status, out, errors = attempt(step["run"], "\n".join(step.get("script", ())))
    if "--json" not in step["run"]:
        return {"status": status}, errors
    printed = json.loads(out) if status == 0 else out
    if isinstance(printed, dict) and printed.get("waiting"):
        printed["waiting"] = True  # the question's wording is free to change
    return {"status": status, "printed": printed}, errors


def replay(steps):
    """How the first command that answers otherwise than it did differs."""
    for step in steps:
        now, errors = answer(step)
        if found := differences(step["gives"], now):
            return [f"vade {step['run']} < {step.get('script')}", errors, *found]
    return []


def each_recorded(name, part):
    """Parameters for a test of each item in one part of every release's recording."""
    return [(release, key) for release in RELEASES for key in recorded(release, name)[part]]


def last_recorded_by(release, *keys):
    """A part of a release's surface, but for the items that a later one records just the same."""
    ours, *later = (
        reduce(getitem, keys, recorded(each, "surface"))
        for each in RELEASES[RELEASES.index(release) :]
    )
    return {key: item for key, item in ours.items() if all(x.get(key) != item for x in later)}
