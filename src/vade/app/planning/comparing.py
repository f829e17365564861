"""What a set of house numbers and rulings does to a scene, beside the source's own (T17)."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import inf

from vade.app.reports.odds_report import NEGLIGIBLE, below_certainty
from vade.core.errors import BadInput, IllegalMove
from vade.core.features import Goal, NeverEnds
from vade.core.rulesets import RULINGS, Ruleset, RuleValues, rule_fields
from vade.core.scene import Scene
from vade.core.schema.changes import as_changes
from vade.core.text import listed, percent
from vade.core.views.shapes import Grid, Remark, Shape
from vade.inputs.drafts import Running, system_of
from vade.solver.focus import focus_of, focused
from vade.solver.goals import SAME, goal_named, goals
from vade.solver.odds import Odds, joint_odds

ONE_MOVE = "These are the odds of one move. For what time does, save and see the Forecast in Plan."


@dataclass(frozen=True)
class Comparison:
    headline: str
    shapes: list[Shape]


def played_by(scene: Scene, values: RuleValues) -> Running:
    """The scene with these house numbers and rulings, and the source's for all the rest."""
    return Running(Running(scene).scene(as_changes(Ruleset.checked(type(scene), values).values)))


def compare(scene: Scene, values: RuleValues) -> Comparison:
    system, yours = system_of(scene), _solved(scene, values)
    written = _solved(scene, {}) if values else yours
    goal, mean = goal_named(system), next(iter(system.means))
    rows = [
        (each.label, _chance(each, written), _chance(each, yours))
        for each in goals(system).values()
        if each == goal or max(each.chance(x.outcomes) for x in (written, yours)) > NEGLIGIBLE
    ]
    rows.append((system.means[mean], _mean(mean, written), _mean(mean, yours)))
    shapes: list[Shape] = [Grid("What it does", ("", "As written", "Yours"), rows)]
    if isinstance(system, NeverEnds):
        focus = focus_of(played_by(scene, values).scene())
        shapes.append(Remark(f"{focus.note} {ONE_MOVE}" if focus else ONE_MOVE))
    before, after = (f"{_chance(goal, x)}, {_mean(mean, x)}" for x in (written, yours))
    headline = f"As written: {goal.label.lower()} {before} {mean}. Yours: {after}."
    return Comparison(headline, [*shapes, *_rulings(scene, values, yours)])


def _solved(scene: Scene, values: RuleValues) -> Odds:
    return joint_odds(focused(played_by(scene, values)).scene())


def _chance(goal: Goal, found: Odds) -> str:
    return percent(below_certainty(found.outcomes, *goal.outcomes))


def _mean(key: str, found: Odds) -> str:
    return f"{found.means[key]:,.1f}" if key in found.means else "endless"


def _rulings(scene: Scene, values: RuleValues, yours: Odds) -> Iterator[Shape]:
    """What each other reading would do, the largest first."""
    system = system_of(scene)
    goal, mean = goal_named(system), next(iter(system.means))

    def effect(found: Odds) -> tuple[float, float]:
        lengths = [each.means.get(mean, inf) for each in (found, yours)]
        gain = abs(goal.chance(found.outcomes) - goal.chance(yours.outcomes))
        return round(gain, 10), 0.0 if lengths[0] == lengths[1] else abs(lengths[0] - lengths[1])

    tried = []
    for path, spec in rule_fields(system.scene).items():
        for choice in spec.choices if path.startswith(RULINGS) else ():
            if choice != values.get(path, spec.default):
                with suppress(BadInput, IllegalMove):  # the scene lacks a figure that it needs
                    tried.append((spec, choice, _solved(scene, values | {path: choice})))
    tried.sort(key=lambda each: effect(each[2]), reverse=True)
    matter = [each for each in tried if max(effect(each[2])) > SAME]
    rows = [
        (f"{spec.label}: {spec.readings.get(choice, choice)}", _chance(goal, x), _mean(mean, x))
        for spec, choice, x in matter
    ]
    if rows:
        columns = ("If instead", goal.label, mean.capitalize())
        yield Grid("The rulings that matter, the largest first", columns, rows)
    weighty = {spec.label for spec, _, _ in matter}
    if idle := [x for x in dict.fromkeys(spec.label for spec, _, _ in tried) if x not in weighty]:
        yield Remark(f"No effect in this scene: {listed(idle, most=12)}.")
