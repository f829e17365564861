"""Finding the value of a field that brings a goal nearest to a chance, or to a length."""

from contextlib import suppress
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from math import inf, isinf
from time import process_time

from vade.core.errors import BadInput, IllegalMove
from vade.core.features import Goal
from vade.core.rulesets import HOUSE, rule_fields
from vade.core.scene import Scene
from vade.core.schema.changes import Change, Changes, FieldPath
from vade.core.schema.paths import spec_at, value_at
from vade.inputs.drafts import WhatIf
from vade.solver import progress
from vade.solver.focus import focused
from vade.solver.goals import SAME, goal_named, varied
from vade.solver.odds import joint_odds

PROBES = 8
USUAL_TRIALS = 200  # to report progress by
UNSEEN = 1e-4  # of chance, which is less than a percentage shows
# Seconds of work, after which a search leaves the gaps that show no sign of a better value.
PATIENCE, PATIENCE_IF_FLAT = 5.0, 2.0
FLAT = 1.0  # flat gaps are ranked from here, after all others, and the widest first


@dataclass(frozen=True)
class Tuned:
    """Values from `first` to `last` do equally well, and `value` is the least change of them.

    For a goal that is a length, `chance` and `wanted` are lengths.
    `changes` put it into the scene. `barred` is why the rules allow no value just beyond those.
    A blank field that no value betters stays blank: its `value` is None, and it has no `changes`.
    `untried` counts the values for which there was no time.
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
    untried: int


def measured(goal: Goal, scene: Scene) -> float:
    """The goal's chance, or the length: infinite, if the scene may never end."""
    found = joint_odds(scene)
    return found.means.get(goal.mean, inf) if goal.mean else goal.chance(found.outcomes)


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
                    if isinf(found := measured(self._goal, self._what.scene(self.changes(value)))):
                        raise BadInput("It might never end.")
                    self.chances[value] = found
                except (BadInput, IllegalMove) as refusal:
                    self.refusals[value] = refusal.message
        return self.chances.get(value)

    @property
    def tried(self) -> set[int]:
        return {*self.chances, *self.refusals}

    def search(self, low: int, high: int, wanted: float, patience: float) -> None:
        """Try every value, by halving the most promising gap between those tried so far.

        A gap that could better the best value is always closed. The others may hide a spike, so
        they are closed too, for as long as `patience` lasts.
        """
        began, gaps = process_time(), list[tuple[float, int, int]]()
        probes = {low + (high - low) * step // PROBES for step in range(PROBES + 1)}
        probes |= {value for value in self.tried if low < value < high}
        for first, last in pairwise(sorted(probes)):
            heappush(gaps, (self._rank(first, last, wanted), first, last))
        best = min(self._miss(value, wanted) for value in probes)
        while gaps:
            rank, first, last = heappop(gaps)
            seconds = min(patience, PATIENCE_IF_FLAT) if rank >= FLAT else patience
            if rank > best - UNSEEN and process_time() - began >= seconds:
                return
            if (middle := (first + last) // 2) > first:
                best = min(best, self._miss(middle, wanted))
                is_flat = self._are_alike(first, middle) and self._are_alike(middle, last)
                for start, end in ((first, middle), (middle, last)):
                    rank = FLAT + 1 / (end - start) if is_flat else self._rank(start, end, wanted)
                    heappush(gaps, (rank, start, end))

    def _are_alike(self, one: int, other: int) -> bool:
        """Whether they have the same chance, or are both refused."""
        first, second = self.chance(one), self.chance(other)
        return first == second if first is None or second is None else abs(first - second) < SAME

    def _miss(self, value: int, wanted: float) -> float:
        chance = self.chance(value)
        return inf if chance is None else abs(chance - wanted)

    def _rank(self, first: int, last: int, wanted: float) -> float:
        """The least miss in a gap, if the odds stray from its ends no more than those differ.

        Equal ends may have a peak between them, until a third value shows that the gap is flat.
        """
        at_first, at_last = self.chance(first), self.chance(last)
        if at_first is None or at_last is None:
            return FLAT if at_first == at_last else -inf  # the edge of the rules lies in it
        stray = 2 * UNSEEN if self._are_alike(first, last) else abs(at_first - at_last)
        return min(abs(at_first - wanted), abs(at_last - wanted)) - stray

    def last_as_good(self, best: int, end: int, slack: float = SAME) -> int:
        """The last value on the way to `end` whose chance is that of `best`, but for the slack."""

        def is_as_good(value: int) -> bool:
            chance = self.chance(value)
            return chance is not None and abs(chance - self.chances[best]) < slack

        inside = best
        on_the_way = [value for value in self.tried if min(best, end) < value < max(best, end)]
        for value in sorted({end, *on_the_way}, reverse=end < best):
            if not is_as_good(value):
                end = value
                break
            inside = value
        while abs(end - inside) > 1:
            middle = (inside + end) // 2
            if is_as_good(middle):
                inside = middle
            else:
                end = middle
        return inside


def tune(
    what: WhatIf, written: str, wanted: float, goal: Goal | None = None, *, hasty: bool = False
) -> Tuned:
    """The field's best value. Of equals, the one nearest to what it holds now.

    A `hasty` search tries only the gaps that show a sign of a better one.
    """
    goal, scene = goal or goal_named(what.system), what.scene()
    path, spec = spec_at(type(scene), FieldPath.read(written))
    if spec.kind not in ("int", "float", "ratings") or spec.low is None or spec.high is None:
        raise BadInput("Only a number can be tuned. Sweep this one instead.", field=str(path))
    what = focused(what, [str(path)])
    as_it_stands = measured(goal, what.scene())  # or refused for its own reason
    low, high, held = int(spec.low), int(spec.high), value_at(type(scene), scene.model_dump(), path)
    now = int(held) if isinstance(held, int | float) else low
    trials = Trials(what, path, goal, min(high - low + 1, USUAL_TRIALS))
    trials.chance(now)
    trials.search(low, high, wanted, 0 if hasty else PATIENCE)
    chances = trials.chances
    if not chances:
        raise BadInput(trials.refusals[now], field=str(path))
    best = min(chances, key=lambda v: (round(abs(chances[v] - wanted), 10), abs(v - now)))
    first, last = trials.last_as_good(best, low), trials.last_as_good(best, high)
    untried = high - low + 1 - len(trials.tried)
    if held is None and abs(chances[best] - wanted) > abs(as_it_stands - wanted) - SAME:
        return Tuned(str(path), None, first, last, goal.key, as_it_stands, wanted, [], "", untried)
    value = min(max(now, first), last)
    barred = trials.refusals.get(first - 1) or trials.refusals.get(last + 1) or ""
    chance, changes = chances[best], trials.changes(value)
    return Tuned(str(path), value, first, last, goal.key, chance, wanted, changes, barred, untried)


def tune_house_numbers(what: WhatIf, wanted: float, goal: Goal) -> list[Tuned]:
    """Each of the main house numbers that can bring the goal nearer, the nearest first."""
    paths = [path for path in rule_fields(what.system.scene) if path.split(".")[:-1] == [HOUSE]]
    miss, found = abs(measured(goal, focused(what).scene()) - wanted), []
    for number, path in enumerate(paths):
        with progress.part(number, len(paths)), suppress(BadInput):  # no value of it is allowed
            found.append(tune(what, path, wanted, goal, hasty=True))
    nearer = [each for each in found if abs(each.chance - wanted) < miss - UNSEEN]
    if goal.mean:  # a group that has ruled death out does not want it back for a shorter fight
        nearer = [each for each in nearer if not _brings_a_new_end(what, each.changes)]
    return sorted(nearer, key=lambda each: abs(each.chance - wanted))


def _brings_a_new_end(what: WhatIf, changes: Changes) -> bool:
    """Whether the scene could then end in a way that it now cannot, if it now can end at all."""
    before, after = (joint_odds(what.scene(each)) for each in ([], changes))
    is_new = (chance > 0 and not before.outcomes.get(end) for end, chance in after.outcomes.items())
    return bool(before.means) and any(is_new)
