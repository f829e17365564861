"""Ranking single changes by what each does to the odds."""

from collections.abc import Iterator
from dataclasses import dataclass

from vade.core.errors import BadInput, IllegalMove
from vade.core.odds_models import Lever
from vade.core.scene import Scene
from vade.core.schema.changes import Change
from vade.core.schema.fields import specs
from vade.inputs.drafts import WhatIf
from vade.solver import progress
from vade.solver.focus import focused
from vade.solver.goals import SAME, goal_named
from vade.solver.odds import joint_odds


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
    what = focused(what)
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
