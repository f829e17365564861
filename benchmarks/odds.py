"""vade beside Storm and icepool. Prints the figures, and fails if any answers disagree."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does

import argparse
import compileall
import subprocess
import sys
from functools import _lru_cache_wrapper
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from time import perf_counter

from peers import Contest, by_icepool, prism, storm

from vade import systems
from vade.app.screens.seat_view import screen
from vade.campaign.campaign import Campaign
from vade.core.views.visibility import GM
from vade.inputs import scene_files, typed_lines
from vade.solver import sweeps
from vade.solver.cycles import forward, transitions
from vade.solver.odds import odds
from vade.systems.exorcism import odds as exorcism

CONTESTS = [
    Contest((18, 15), (3, 3), 60, bonus=(2, 0)),
    Contest((13, 13), (2, 2)),
    Contest((20, 23), (4, 2), 20),
    Contest((23, 18), (5, 6), 40),
    Contest((15, 11), (6, 4), 30),
    Contest((28, 25), (8, 7), 50),
    Contest((18, 20), (12, 9)),
    Contest((11, 16), (10, 12), 10),
    Contest((18, 18), (2, 3), 20, (3, 0)),
    Contest((23, 20), (3, 4), 40, (5, 2)),
    Contest((16, 13), (4, 5), 60, (0, 4)),
    Contest((25, 28), (7, 5), 0, (5, 5)),
    Contest((20, 15), (9, 11), 80, (2, 1)),
    Contest((18, 13), (12, 12), 30, (10, 10)),
    Contest((23, 13), (3, 2), 20, ocv=2, dcv=8),
    Contest((25, 15), (4, 3), 40, ocv=1, dcv=9),
    Contest((20, 10), (6, 2), 0, ocv=5),
    Contest((28, 18), (8, 4), 60, ocv=3, dcv=7),
    Contest((18, 13), (12, 5), 20, ocv=4, dcv=6),
    Contest((23, 11), (5, 2), 30, (2, 3), ocv=4, dcv=5),
    Contest((26, 16), (10, 6), 40, (5, 0), ocv=2, dcv=10),
    Contest((24, 12), (2, 2), 10, (0, 2), ocv=0, dcv=10),
]
WITH_BLOWS = [
    Contest((18, 15), (3, 3), 60, ocv=5, bonus=(2, 0), damage=4),
    Contest((23, 15), (4, 3), 40, ocv=3, dcv=5, damage=4),
    Contest((20, 18), (3, 2), 20, ocv=4, dcv=4, damage=4, defence=8, rec=4),
    Contest((18, 20), (3, 3), 60, ocv=2, dcv=6, bonus=(2, 0), damage=4, defence=8),
]
BLOWS = ("possessor.damage=4", "exorcist.stun=30", "exorcist.defence=6", "exorcist.rec=6")
BEST = ("tactics.exorcist=best", "tactics.possessor=best")
PYTHONS = [sys.executable]
START_UP = ("odds", "exorcism", "--json")  # all that is imported, and a few milliseconds' work
FOR_ICEPOOL = Contest((13, 13), (2, 2))
AGREE = 1e-4
PASSES = 9  # the best of them counts, for both tools, since noise only ever adds time


def forget():
    """Empty every cache of vade's that holds a result, so that each solve starts cold."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("vade.solver", "vade.systems.", "vade.core.dice.enumeration")):
            for value in vars(module).values():
                if isinstance(value, _lru_cache_wrapper) and value.__name__ not in (
                    "specs",
                    "sides",
                ):
                    value.cache_clear()


def timed(work, *args):
    started = perf_counter()
    return work(*args), perf_counter() - started


def cold(work, *args):
    forget()
    return timed(work, *args)


def by_vade(contest):
    """From the scene's values: checking them, building the transitions and solving."""
    return odds(scene_files.draft(contest.values()).scene()).outcomes["exorcised"]


def by_storm(contest):
    with TemporaryDirectory() as folder:
        model = Path(folder, "model.pm")
        model.write_text(prism(contest))
        return timed(storm, model)


def check(ours, theirs, within, what):
    if abs(ours - theirs) > within:
        sys.exit(f"Disagreement on {what}: {ours} against {theirs}")


def check_horizon(contest, chance):
    """The peers have no horizon, so the scene must be one in which ours changes nothing."""
    cycle = exorcism.problem(scene_files.draft(contest.values()).scene(), 5 * exorcism.HORIZON)
    further = forward.solve(transitions.spot_of(cycle, in_play=False))
    check(chance, further.outcomes["exorcised"], 1e-6, f"the horizon of {contest}")


def single():
    ratios = []
    print(f"{'SPD':8}{'Tenacity':10}{'Strikes':9}{'vade ms':>8}{'Storm ms':>10}{'Times':>7}")
    # Each runs all the contests in a row, so that neither evicts the other from the CPU's caches.
    passes = [
        ([cold(by_vade, contest) for contest in CONTESTS], [*map(by_storm, CONTESTS)])
        for _ in range(PASSES)
    ]
    for at, contest in enumerate(CONTESTS):
        (ours, time), (theirs, their_time) = (
            min((each[tool][at] for each in passes), key=lambda run: run[1]) for tool in (0, 1)
        )
        check(ours, theirs, AGREE, contest)
        check_horizon(contest, ours)
        ratios.append(their_time / time)
        spd, tenacity = ("/".join(map(str, pair)) for pair in (contest.spd, contest.tenacity))
        strikes = "no" if contest.ocv is None else "yes"
        print(
            f"{spd:8}{tenacity:10}{strikes:9}"
            f"{1e3 * time:8.2f}{1e3 * their_time:10.1f}{ratios[-1]:7.1f}"
        )
    print(f"One exorcism: {geometric_mean(ratios):.1f} times Storm; least {min(ratios):.1f}")


def swept_by_both(axes, contest_at):
    """The milliseconds that a cell takes vade, and Storm."""
    draft = scene_files.draft(contest_at(10, 10).values())
    forget()
    swept, time = timed(sweeps.sweep, draft, [sweeps.Axis(*axis) for axis in axes.items()])
    their_time = 0
    for at, found in swept:
        check(found.outcomes.get("undecided", 0), 0, 1e-6, f"the horizon at {at}")
        theirs, seconds = by_storm(contest_at(*at.values()))
        check(found.outcomes.get("exorcised", 0), theirs, AGREE, at)
        their_time += seconds
    return [1e3 * seconds / len(swept) for seconds in (time, their_time)]


def sweep(name, axes, contest_at):
    runs = [swept_by_both(axes, contest_at) for _ in range(5)]
    ours, theirs = map(min, zip(*runs, strict=True))
    print(f"20 x 20, {name}: {ours:.2f} ms a cell, Storm {theirs:.0f}: {theirs / ours:.0f} times")


def both_sweeps():
    sweep(
        "EGO against EGO (16 different contests)",
        {"exorcist.ego": range(8, 28), "possessor.ego": range(8, 28)},
        lambda ours, theirs: Contest((ours, theirs), (4, 4), 40),
    )
    sweep(
        "bonus against Mind Control (400 different contests)",
        {"exorcist.bonus": range(-9, 11), "possessor.mind_control": range(0, 400, 20)},
        lambda bonus, effect: Contest((18, 13), (4, 4), effect, bonus=(bonus, 0)),
    )


def unlike_cells():
    """Cells that differ in Tenacity share no positions, and those that differ in SPD no Turn."""
    draft = scene_files.example("exorcism")
    for key, values in (("tenacity", range(0, 51, 5)), ("spd", range(1, 13))):
        axes = [sweeps.Axis(f"{side}.{key}", values) for side in ("exorcist", "possessor")]
        time = min(cold(sweeps.sweep, draft, axes)[1] for _ in range(2))
        print(f"Both sides' {key}, over its range: {1e3 * time / len(values) ** 2:.1f} ms a cell")


def against_icepool():
    forget()
    (ours, time), (theirs, their_time) = timed(by_vade, FOR_ICEPOOL), timed(by_icepool, FOR_ICEPOOL)
    check(ours, theirs, 1e-6, "icepool")
    print(
        f"icepool: {their_time:.0f} s against {1e3 * time:.2f} ms: {their_time / time:,.0f} times"
    )


def process():
    compileall.compile_dir(Path(systems.__file__).parents[1], quiet=1)  # as an install does
    games = Path(systems.__file__).parent
    commands = [[sys.executable, "-c", "import numpy"]] + [
        [sys.executable, "-m", "vade", "odds", str(games / game / "example.toml")]
        for game in ("exorcism", "possession")
    ]
    plain = {key: value for key, value in os.environ.items() if key != "OPENBLAS_NUM_THREADS"}

    def run(line):
        subprocess.run(line, check=True, capture_output=True, env=plain)

    rounds = [[timed(run, line)[1] for line in commands] for _ in range(15)]
    numpy, *ours = map(median, zip(*rounds, strict=True))
    print(
        f"import numpy {1e3 * numpy:.0f} ms; vade odds FILE {ours[0] / numpy:.1f} times that "
        f"for an exorcism (mark 3), and {ours[1] / numpy:.1f} for a possession (mark 2)"
    )


def in_play(what="strikes", strike="strike 10", *changes):
    forget()
    with Campaign(seed=1) as campaign:
        changes = typed_lines.read_changes(" ".join(["possessor.ocv=4", *changes]))
        draft = scene_files.example("exorcism").changed(changes)
        number, times = campaign.start(draft).scene, []
        for line in ("skip", "press 10 10", "fight 10 10", "press 9 12", strike, "recover"):
            times.append(timed(screen, campaign.position(number), GM)[1])
            move, args, dice = typed_lines.parse(draft.system, line)
            campaign.play(number, typed_lines.make_move(move, args), dice)
    print(
        f"Odds and advice, with {what}: {1e3 * times[0]:.0f} ms, "
        f"then {1e3 * median(times[1:]):.1f} ms a move"
    )


def command(*words, python=sys.executable):
    """The time of a whole command: of this vade, or of the one that another Python has."""
    line = [python, "-m", "vade", *words]
    return timed(lambda: subprocess.run(line, check=True, capture_output=True))[1]


def compared(words, passes, less=()):
    """A command's best time, in words, and the other vade's if there is one. They take turns.

    From each is taken the best time of the command `less`, if one is given.
    """

    def best(words, passes):
        runs = [[command(*words, python=python) for python in PYTHONS] for _ in range(passes)]
        return [*map(min, zip(*runs, strict=True))]

    taken = best(less, 5) if less else [0] * len(PYTHONS)
    ours, *other = (time - off for time, off in zip(best(words, passes), taken, strict=True))
    beside = (f"; the other vade {time:.2f} s: {time / ours:.1f} times" for time in other)
    return f"{ours:.2f} s{''.join(beside)}"


def sets(*changes):
    return [f"--set={change}" for change in changes]


def largest():
    import resource  # Storm, too, is not for Windows

    changes = ("spd=12", "tenacity=50", "believer=true", "faith_skill=14", "ego=13")
    both = (f"{side}.{change}" for side in ("exorcist", "possessor") for change in changes)
    words = ["odds", "exorcism", "--json", *sets(*both, "possessor.ocv=3", *BEST)]
    command(*words)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )
    time = compared(words, passes=2, less=START_UP)
    print(f"Best play in the largest scene: at most {peak:.0f} MB, and {time}")


def matters():
    words = ["matters", "exorcism", *sets("possessor.ocv=5", *BEST)]
    print(f"What matters under best play, with strikes: {compared(words, 5, less=START_UP)}")


def party():
    def solve(values):
        return odds(scene_files.draft(values).scene())

    allies = [
        {"name": f"Ally {n}", "ego": 12 + 2 * n, "spd": 2 + n % 3, "tenacity": n % 2}
        for n in range(5)
    ]
    for jumps in (True, False):
        alone = Contest((18, 20), (3, 3), 60, bonus=(2, 0)).values() | {"tactics": {"jumps": jumps}}
        runs = [
            (cold(solve, alone), cold(solve, alone | {"allies": allies})) for _ in range(PASSES)
        ]
        one, six = (min(time for _, time in each) for each in zip(*runs, strict=True))
        print(
            f"Six exorcists, if it {'jumps' if jumps else 'stays'}: {1e3 * six:.0f} ms, "
            f"{six / one:.1f} times one"
        )


def blows():
    ratios = []
    for contest in WITH_BLOWS:
        ours, time = min((cold(by_vade, contest) for _ in range(PASSES)), key=lambda run: run[1])
        theirs, their_time = min((by_storm(contest) for _ in range(3)), key=lambda run: run[1])
        check(ours, theirs, AGREE, contest)
        check_horizon(contest, ours)
        ratios.append(their_time / time)
        print(
            f"30 STUN against 4d6: {1e3 * time:.0f} ms, Storm {their_time:.2f} s: {ratios[-1]:.1f}"
        )
    print(f"With blows: {geometric_mean(ratios):.1f} times Storm; least {min(ratios):.1f}")


def best_with_blows():
    words = ["odds", "exorcism", "--json", *sets("possessor.ocv=5", *BEST, *BLOWS)]
    print(f"Best play with blows: {compared(words, passes=5)}")
    in_play("best play and blows", "strike 10 14", *BEST, *BLOWS)


PARTS = {
    "largest": largest,  # first, since a child's peak counts what this process held when it forked
    "single": single,
    "party": party,
    "blows": blows,
    "best": best_with_blows,
    "matters": matters,
    "sweep": both_sweeps,
    "unlike": unlike_cells,
    "process": process,
    "play": in_play,
    "icepool": against_icepool,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(PARTS)}")
    parser.add_argument("--beside", nargs=1, default=[], help="the Python of another vade")
    asked = parser.parse_args()
    PYTHONS += asked.beside
    warm_up = Contest((10, 10), (3, 2))  # imports, for both
    by_vade(warm_up), by_storm(warm_up)
    for part in asked.parts or PARTS:
        PARTS[part]()
