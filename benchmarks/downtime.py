"""How long a forecast and a long routine take. Give another vade's Python to compare with it.

Each figure is the least CPU time of three fresh processes, start-up aside.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

REPEATS = 3


def forecasting(herd=None, smallest=False):
    import vade
    from vade.solver import forecast

    scene = vade.load("assuaging")
    plan = forecast.read_plan(scene, {"spend": 4, "herd": herd})
    started = process_time()
    if smallest:
        answer = f"a herd of {forecast.smallest(scene, plan, 'hunger', 0.05).size}"
    else:
        found = forecast.forecast(scene, plan)
        answer = f"hunger {found.periods[-1].risks['hunger'].value:.0%} in {found.runs} runs"
    return process_time() - started, answer


def routine(years):
    """She spends 6 a week and feeds on 12 victims, in a campaign file."""
    from vade.campaign.campaign import Campaign
    from vade.core.moves import Advance
    from vade.inputs import scene_files

    victims = [
        {"name": f"Victim {number}", "solar_ka": 8 + number % 7, "emotion": "fear"}
        for number in range(12)
    ]
    her = {"name": "Ysolde", "core": 15, "routine": {"spend": 6, "tries": 2, "feed_below": 20}}
    draft = scene_files.draft({"system": "assuaging", "selenim": her, "victims": victims})
    with TemporaryDirectory() as folder, Campaign(Path(folder, "c"), create=True, seed=1) as game:
        number, started = game.start(draft).scene, process_time()
        entry = game.play(number, Advance(by=f"{years} years"))
        seconds = process_time() - started
    assert not entry.account.rest, "Khaiba stopped the clock"
    size = len(entry.model_dump_json(exclude_defaults=True)) / 1000
    return seconds, f"{len(entry.rolls):,} rolls, {len(entry.lines)} lines, {size:,.0f} kB"


PARTS = {
    "forecast, 13 weeks, the example's herd of 4": forecasting,
    "the same with a herd of 12": lambda: forecasting(herd=12),
    "the smallest herd for hunger under 5%": lambda: forecasting(smallest=True),
    **{f"a routine, {years} years": partial(routine, years) for years in (1, 10, 20)},
}


def timed(name, python, repeats=REPEATS):
    results = []
    for _ in range(repeats):
        command = [python, __file__, "--one", name]
        printed = subprocess.run(command, capture_output=True, text=True, check=True)
        seconds, answer = printed.stdout.strip().split(" ", 1)
        results.append((float(seconds), answer))
    return min(results)


def main(other=None):
    for name in PARTS:
        seconds, answer = timed(name, sys.executable)
        line = f"{name}: {seconds:.2f} s ({answer})"
        if other:
            theirs, answer = timed(name, other)
            line += f"; the other {theirs:.2f} s ({answer}): {theirs / seconds:.2f} times"
        print(line, flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        print(*PARTS[sys.argv[2]]())
    else:
        main(*sys.argv[1:])
