"""Balance tools: sweep a field, tune one to a chance, and rank single changes."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product
from math import prod
from typing import Any, NamedTuple

from vade.core.errors import BadInput, IllegalMove, TooLarge, located
from vade.core.features import Goal, NeverEnds
from vade.core.odds_models import Lever
from vade.core.scene import Scene
from vade.core.schema.changes import Change, Changes, FieldPath, read_pair, setting
from vade.core.schema.coerce import tidy_value
from vade.core.schema.fields import specs
from vade.core.schema.paths import spec_at, value_at
from vade.core.system import System
from vade.core.text import fold, nearest, quoted
from vade.inputs.drafts import WhatIf
from vade.solver import progress
from vade.solver.odds import Odds, joint_odds, odds

MOST_CELLS = 10_000
PROBES = 16
SAME = 1e-10  # odds that differ by less are equal, but for rounding
_RANGE = re.compile(r"([+-]?\d{1,9}) *\.\. *([+-]?\d{1,9})(?: *(?:\.\.|:) *(\d{1,9}))?")


def goals(system: System[Scene]) -> dict[str, Goal]:
    """What a planner can follow, its default first."""
    single = {key: Goal(key, label, (key,)) for key, label in system.outcomes.items()}
    return {system.goal.key: system.goal, **single} if isinstance(system, NeverEnds) else single


def goal_named(system: System[Scene], name: str | None = None) -> Goal:
    known = goals(system)
    key = fold(name) if name else next(iter(known))
    if key not in known:
        raise BadInput(f"{quoted(name)} is no outcome. {nearest(key, known)}", field="outcome")
    return known[key]


def varied(scene: Scene, changes: Changes) -> list[Change]:
    """The changes, after those that their fields' `along` marks ask for."""
    model, along = type(scene), []
    for change in changes:
        path, spec = spec_at(model, change.path)
        if spec.along:
            beside, values = path.beside(spec.along), scene.model_dump()
            if value_at(model, values, beside) == value_at(model, values, path):
                along.append(Change(beside, change.value))
    return [*along, *changes]


class Axis(NamedTuple):
    path: str
    values: Sequence[Any]


def read_axis(system: System[Scene], text: str) -> Axis:
    """`PATH=A..B`, `PATH=A..B:STEP`, `PATH=X,Y,Z`, or a bare PATH for each of its choices."""
    written, values = read_pair(text) if "=" in text else (text, "")
    whole, spec = spec_at(system.scene, FieldPath.read(written.strip()))
    path = str(whole)
    if span := _RANGE.fullmatch(values.strip()):
        first, last, step = int(span[1]), int(span[2]), max(1, int(span[3] or 1))
        return Axis(
            path, range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
        )
    if not values and spec.kind in ("bool", "choice"):
        return Axis(path, spec.choices or (False, True))
    if not values.strip(", ") or ".." in values:
        raise BadInput("Give its values as A..B in whole numbers, A..B:STEP or X,Y,Z.", field=path)
    words = [word.strip() for word in values.split(",") if word.strip()]
    return Axis(path, [_plain(spec, word, path) for word in words])


def _plain(spec: Any, word: str, path: str) -> Any:
    """A value as JSON should show it."""
    if spec.kind == "bool":
        return {"true": True, "yes": True, "false": False, "no": False}.get(word.casefold(), word)
    if spec.kind in ("float", "ratings") and re.fullmatch(r"[+-]?\d{1,9}(\.\d+)?", word):
        return float(word) if "." in word else int(word)
    return tidy_value(spec, word, path) if spec.kind in ("int", "choice") else word


def sweep(what: WhatIf, axes: Sequence[Axis]) -> list[tuple[dict[str, Any], Odds]]:
    """The odds at each combination, with the last axis changing fastest."""
    paths, cells = [axis.path for axis in axes], prod(len(axis.values) for axis in axes)
    if len(set(paths)) < len(paths):
        raise BadInput("A field is varied twice. Keep one.")
    if cells > MOST_CELLS:
        raise TooLarge(
            f"That is {cells:,} combinations, and the limit is {MOST_CELLS:,}. "
            "Narrow a range, or step through it as A..B:STEP."
        )
    places = [
        dict(zip(paths, values, strict=True)) for values in product(*(a.values for a in axes))
    ]
    scene_at(what, places[-1])  # a range that runs too far fails now, not at the end
    swept = []
    for number, place in enumerate(places):
        with progress.part(number, cells):
            swept.append((place, odds(scene_at(what, place))))
    return swept


def scene_at(what: WhatIf, place: dict[str, Any]) -> Scene:
    with located("at " + ", ".join(f"{path}={value}" for path, value in place.items())):
        changes = setting(place)
        if any(spec_at(what.system.scene, change.path)[1].along for change in changes):
            changes = varied(what.scene(), changes)
        return what.scene(changes)


@dataclass(frozen=True)
class Tuned:
    """Values from `first` to `last` do equally well, and `value` is the least change of them.

    `changes` put it into the scene. `barred` is why the rules allow no value just beyond those.
    """

    path: str
    value: int
    first: int
    last: int
    outcome: str
    chance: float
    wanted: float
    changes: Changes
    barred: str


def read_chance(text: str) -> float:
    """`60%`, `60` or `0.6`."""
    if match := re.fullmatch(r"(\d{1,3}(?:[.,]\d{1,9})?|[.,]\d{1,9}) ?(%?)", text.strip()):
        number = float(match[1].replace(",", "."))
        if number == 1 and not match[2]:
            raise BadInput('"1" could be 1% or 100%. Write it with its sign.', field="chance")
        if number <= 100:
            return number / 100 if match[2] or number > 1 else number
    raise BadInput(f"{quoted(text)} is no chance. Give one from 0% to 100%.", field="chance")


def tune(what: WhatIf, written: str, wanted: float, outcome: str | None = None) -> Tuned:
    """Probe the field's range, then close in wherever the chance crosses the wanted one."""
    system = what.system
    goal, (path, spec) = goal_named(system, outcome), spec_at(system.scene, FieldPath.read(written))
    if spec.kind not in ("int", "float", "ratings") or spec.low is None or spec.high is None:
        raise BadInput("Only a number can be tuned. Sweep this one instead.", field=str(path))
    scene = what.scene()
    joint_odds(scene)
    now = value_at(system.scene, scene.model_dump(), path)
    now = int(now) if isinstance(now, int | float) else int(spec.low)
    tried: dict[int, float] = {}
    refusals: dict[int, str] = {}

    @cache
    def chance(value: int) -> float | None:
        try:
            with progress.part(len(tried), 3 * PROBES):
                changed = what.scene(varied(scene, [Change(path, value)]))
                tried[value] = goal.chance(joint_odds(changed).outcomes)
        except (BadInput, IllegalMove) as refusal:
            refusals[value] = refusal.message
            return None
        return tried[value]

    def crosses(low: float | None, high: float | None) -> bool:
        if low is None or high is None:
            return (low is None) != (high is None)
        return (low - wanted) * (high - wanted) < 0

    low, high = int(spec.low), int(spec.high)
    probes = {now, *(low + (high - low) * step // PROBES for step in range(PROBES + 1))}
    for first, last in pairwise(sorted(probes)):
        _close_in(first, last, lambda a, b: crosses(chance(a), chance(b)))
    if not tried:
        what.scene([Change(path, now)])  # raises the reason
    best = min(tried, key=lambda value: (round(abs(tried[value] - wanted), 10), abs(value - now)))

    def equal(value: int) -> bool:
        return (found := chance(value)) is not None and abs(found - tried[best]) < SAME

    first, last = (_edge(best, end, equal) for end in (low, high))
    value, barred = min(max(now, first), last), refusals.get(first - 1) or refusals.get(last + 1)
    changes = varied(scene, [Change(path, value)])
    return Tuned(
        str(path), value, first, last, goal.key, tried[best], wanted, changes, barred or ""
    )


def _close_in(first: int, last: int, differs: Callable[[int, int], bool]) -> None:
    if differs(first, last) and last - first > 1:
        middle = (first + last) // 2
        _close_in(first, middle, differs)
        _close_in(middle, last, differs)


def _edge(inside: int, end: int, equal: Callable[[int], bool]) -> int:
    """The last value towards `end` that does as well as `inside`."""
    if equal(end):
        return end
    while abs(end - inside) > 1:
        middle = (inside + end) // 2
        inside, end = (middle, end) if equal(middle) else (inside, middle)
    return inside


@dataclass(frozen=True)
class Weighed:
    """One change, the chance of the outcome after it, and how much of that is its doing."""

    lever: Lever
    chance: float
    gain: float

    @property
    def per_point(self) -> float | None:
        return self.gain / self.lever.points if self.lever.points else None


def _flips(scene: Scene) -> Iterator[Lever]:
    for key, spec in specs(type(scene.rulings)).items():
        for choice in spec.choices:
            if choice != getattr(scene.rulings, key):
                yield Lever(f"Ruling {key} = {choice}", [Change.set(f"rulings.{key}", choice)])


def matters(what: WhatIf, outcome: str | None = None) -> tuple[str, float, list[Weighed]]:
    """The outcome, its chance now, and each change that the rules allow, the largest first."""
    goal, scene = goal_named(what.system, outcome), what.scene()
    now = goal.chance(joint_odds(scene).outcomes)
    levers, weighed = [*what.system.levers(scene), *_flips(scene)], []
    for number, lever in enumerate(levers):
        try:
            with progress.part(number, len(levers)):
                chance = goal.chance(joint_odds(what.scene(lever.changes)).outcomes)
        except (BadInput, IllegalMove):
            continue
        weighed.append(Weighed(lever, chance, chance - now if abs(chance - now) > SAME else 0.0))
    return goal.key, now, sorted(weighed, key=lambda each: -round(abs(each.gain), 9))
