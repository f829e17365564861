"""Finding the value of a field that brings an outcome nearest to a chance."""

from dataclasses import dataclass
from itertools import pairwise

from vade.core.errors import BadInput, IllegalMove
from vade.core.features import Goal
from vade.core.schema.changes import Change, Changes, FieldPath
from vade.core.schema.paths import spec_at, value_at
from vade.inputs.drafts import WhatIf
from vade.solver import progress
from vade.solver.focus import focused
from vade.solver.goals import SAME, goal_named, varied
from vade.solver.odds import joint_odds

PROBES = 16


@dataclass(frozen=True)
class Tuned:
    """Values from `first` to `last` do equally well, and `value` is the least change of them.

    `changes` put it into the scene. `barred` is why the rules allow no value just beyond those.
    A blank field that no value betters stays blank: its `value` is None, and it has no `changes`.
    """

    path: str
    value: int | None
    first: int
    last: int
    outcome: str
    chance: float
    wanted: float
    changes: Changes
    barred: str


class Trials:
    """The chance of a goal at each value of a field that has been tried."""

    def __init__(self, what: WhatIf, path: FieldPath, goal: Goal, expected: int) -> None:
        self._expected = expected  # trials, to report progress by
        self._what, self._path, self._goal, self._scene = what, path, goal, what.scene()
        self.chances: dict[int, float] = {}
        self.refusals: dict[int, str] = {}

    def changes(self, value: int) -> Changes:
        return varied(self._scene, [Change(self._path, value)])

    def chance(self, value: int) -> float | None:
        """None where the rules do not allow the value."""
        if value not in self.chances and value not in self.refusals:
            with progress.part(len(self.chances), self._expected):
                try:
                    found = joint_odds(self._what.scene(self.changes(value)))
                    self.chances[value] = self._goal.chance(found.outcomes)
                except (BadInput, IllegalMove) as refusal:
                    self.refusals[value] = refusal.message
        return self.chances.get(value)

    def close_in(self, first: int, last: int, wanted: float) -> None:
        """Halve a gap for as long as the wanted chance, or the edge of the rules, lies in it."""
        at_first, at_last = self.chance(first), self.chance(last)
        if at_first is None or at_last is None:
            lies_between = at_first != at_last
        else:
            lies_between = min(at_first, at_last) < wanted < max(at_first, at_last)
        if lies_between and last - first > 1:
            middle = (first + last) // 2
            self.close_in(first, middle, wanted)
            self.close_in(middle, last, wanted)

    def last_as_good(self, best: int, end: int, slack: float = SAME) -> int:
        """The last value on the way to `end` whose chance is that of `best`, but for the slack."""

        def is_as_good(value: int) -> bool:
            chance = self.chance(value)
            return chance is not None and abs(chance - self.chances[best]) < slack

        if is_as_good(end):
            return end
        inside = best
        while abs(end - inside) > 1:
            middle = (inside + end) // 2
            if is_as_good(middle):
                inside = middle
            else:
                end = middle
        return inside


def tune(what: WhatIf, written: str, wanted: float, outcome: str | None = None) -> Tuned:
    """Probe the field's range, then close in wherever the chance crosses the wanted one."""
    goal, scene = goal_named(what.system, outcome), what.scene()
    path, spec = spec_at(type(scene), FieldPath.read(written))
    if spec.kind not in ("int", "float", "ratings") or spec.low is None or spec.high is None:
        raise BadInput("Only a number can be tuned. Sweep this one instead.", field=str(path))
    what = focused(what, [str(path)])
    as_it_stands = goal.chance(joint_odds(what.scene()).outcomes)  # or refused for its own reason
    low, high, held = int(spec.low), int(spec.high), value_at(type(scene), scene.model_dump(), path)
    now = int(held) if isinstance(held, int | float) else low
    trials = Trials(what, path, goal, 3 * PROBES)
    probes = {now, *(low + (high - low) * step // PROBES for step in range(PROBES + 1))}
    for first, last in pairwise(sorted(probes)):
        trials.close_in(first, last, wanted)
    chances = trials.chances
    if not chances:
        raise BadInput(trials.refusals[now], field=str(path))
    best = min(chances, key=lambda v: (round(abs(chances[v] - wanted), 10), abs(v - now)))
    first, last = trials.last_as_good(best, low), trials.last_as_good(best, high)
    if held is None and abs(chances[best] - wanted) > abs(as_it_stands - wanted) - SAME:
        return Tuned(str(path), None, first, last, goal.key, as_it_stands, wanted, [], "")
    value = min(max(now, first), last)
    barred = trials.refusals.get(first - 1) or trials.refusals.get(last + 1) or ""
    changes = trials.changes(value)
    return Tuned(str(path), value, first, last, goal.key, chances[best], wanted, changes, barred)
