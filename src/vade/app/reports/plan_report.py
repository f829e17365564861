"""What the planning tools found, as shapes and as a spreadsheet."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from vade.app.reports.csv_text import as_csv
from vade.app.reports.field_words import FieldWords
from vade.app.reports.odds_report import (
    NEGLIGIBLE,
    assumed,
    below_certainty,
    best_play_warning,
    points,
    tones,
    whole_percent,
)
from vade.core.errors import BadInput
from vade.core.features import Goal
from vade.core.odds_models import UNDECIDED
from vade.core.scene import Scene
from vade.core.system import System
from vade.core.text import counted, listed, percent, sentence
from vade.core.views.shapes import REFUSED, Cell, Curve, Fact, Grid, Heat, Remark, Shape
from vade.inputs.drafts import WhatIf, system_of
from vade.solver.focus import focus_of, whom_field
from vade.solver.forecast import Estimate, Forecast, Smallest
from vade.solver.goals import SAME, goal_named
from vade.solver.odds import Odds
from vade.solver.ranking import Weighed
from vade.solver.sweeps import Axis, Refused, needs_focus, scene_at

Swept = Sequence[tuple[dict[str, object], Odds | Refused]]
MOST_REASONS = 3


def _allowed(swept: Swept) -> list[tuple[dict[str, object], Odds]]:
    return [(at, found) for at, found in swept if isinstance(found, Odds)]


def _possible_outcomes(system: System[Scene], swept: Swept) -> list[str]:
    solved = [found for _, found in _allowed(swept)]
    if any(found.each for found in solved):
        raise BadInput("These are the odds of several characters, each alone. Say whom they mean.")
    floor = {UNDECIDED: NEGLIGIBLE}
    return [
        k for k in system.outcomes if any(o.outcomes.get(k, 0) > floor.get(k, 0) for o in solved)
    ]


def _sweep_chart(
    system: System[Scene], axes: Sequence[Axis], swept: Swept, goal: Goal, words: FieldWords
) -> Curve | Heat | Grid:
    """A curve for one axis, a map of the goal for two, and a table for more."""
    seen = [goal_named(system, key) for key in _possible_outcomes(system, swept)]
    drawn = [goal, *(each for each in seen if each.key not in goal.outcomes)]
    if len(axes) == 1:
        return _sweep_curve(system, axes[0], swept, drawn, words)
    if len(axes) == 2:
        return _sweep_map(axes[0], axes[1], swept, goal, words)
    columns = [
        [REFUSED if chance is None else percent(chance) for chance in _chances(each, swept)]
        for each in drawn
    ]
    table = [
        [*(words.value(*each) for each in at.items()), *chances]
        for (at, _), *chances in zip(swept, *columns, strict=True)
    ]
    headings = [*(words.field(axis.path) for axis in axes), *(each.label for each in drawn)]
    return Grid(system.title, headings, table)


def _sweep_curve(
    system: System[Scene], axis: Axis, swept: Swept, drawn: Sequence[Goal], words: FieldWords
) -> Curve:
    return Curve(
        f"{system.title} by {words.field(axis.path)}",
        words.field(axis.path),
        [words.value(axis.path, value) for value in axis.values],
        {each.label: [chance or 0.0 for chance in _chances(each, swept)] for each in drawn},
        choices=any(type(value) not in (int, float) for value in axis.values),
        refused=frozenset(at for at, (_, found) in enumerate(swept) if isinstance(found, Refused)),
        tones=tones(system),
    )


def _sweep_map(down: Axis, across: Axis, swept: Swept, goal: Goal, words: FieldWords) -> Heat:
    cells = [
        Cell(0, "x", refused=True) if chance is None else Cell(chance, whole_percent(chance))
        for chance in _chances(goal, swept)
    ]
    xs, ys = ([words.value(axis.path, value) for value in axis.values] for axis in (across, down))
    rows = [cells[at : at + len(xs)] for at in range(0, len(cells), len(xs))]
    title = f"{goal.label}, in percent"
    legend = f"x: {REFUSED}" if any(cell.refused for cell in cells) else ""
    x_axis, y_axis = words.field(across.path), words.field(down.path)
    return Heat(title, x_axis, xs, y_axis, ys, rows, legend, scale=("0%", "100%"))


def _chances(goal: Goal, swept: Swept) -> list[float | None]:
    return [
        below_certainty(found.outcomes, *goal.outcomes) if isinstance(found, Odds) else None
        for _, found in swept
    ]


def sweep_shapes(
    what: WhatIf, axes: Sequence[Axis], swept: Swept, goal: Goal, words: FieldWords
) -> Iterator[Shape]:
    """The chart, why any cell is refused, and what the odds assume, unless that was varied."""
    yield _sweep_chart(what.system, axes, swept, goal, words)
    yield from _refusals(swept, words)
    places = [at for at, _ in _allowed(swept)]
    if needs_focus(what, places):
        yield from _whom(what.scene(), words, places[0])
    first, last = (list(assumed(scene_at(what, at))) for at in (places[0], places[-1]))
    if first == last:
        yield from first


def _refusals(swept: Swept, words: FieldWords) -> Iterator[Remark]:
    places: dict[str, list[str]] = {}
    for at, found in swept:
        if isinstance(found, Refused):
            place = ", ".join(words.setting(*each) for each in at.items())
            places.setdefault(words.refusal(found.error), []).append(place)
    for reason, (first, *rest) in list(places.items())[:MOST_REASONS]:
        more = f" and {len(rest):,} more" if rest else ""
        yield Remark(f"Refused at {first}{more}. {reason}", warning=True)
    if others := sum(map(len, list(places.values())[MOST_REASONS:])):
        yield Remark(f"The CSV gives the reason for {counted(others, 'other refusal')}.")


def sweep_csv(system: System[Scene], swept: Swept) -> str:
    keys, allowed = _possible_outcomes(system, swept), _allowed(swept)
    worth = [] if allowed[0][1].value is None else ["value"]
    columns = [*keys, *worth, *(f"mean_{key}" for key in system.means)]
    refused = [REFUSED] if len(allowed) < len(swept) else []

    def figures(found: Odds | Refused) -> list[object]:
        if isinstance(found, Refused):
            return [*[""] * len(columns), found.reason]
        return [
            *(found.outcomes.get(key, 0.0) for key in keys),
            *([found.value] if worth else []),
            *(found.means.get(key, "") for key in system.means),
            *[""] * len(refused),
        ]

    rows = [
        [
            *(str(each).lower() if isinstance(each, bool) else each for each in at.values()),
            *figures(found),
        ]
        for at, found in swept
    ]
    return as_csv([[*swept[0][0], *columns, *refused], *rows])


def _whom(scene: Scene, words: FieldWords, varied: Collection[str] = ()) -> Iterator[Shape]:
    if focus := focus_of(scene, varied):
        field = whom_field(system_of(scene))
        yield Remark(f"{focus.note} {words.for_others(field[0])}" if field else focus.note)


def caveats(scene: Scene, words: FieldWords, varied: Collection[str] = ()) -> Iterator[Shape]:
    """What a planner's figures assume, and whether the foe could do much better than that."""
    yield from _whom(scene, words, varied)
    yield from assumed(scene)
    yield from best_play_warning(scene)


def matters_shapes(
    system: System[Scene],
    outcome: str,
    now: float,
    weighed: Sequence[Weighed],
    words: FieldWords,
) -> Iterator[Shape]:
    name = goal_named(system, outcome).label
    yield Fact(f"{name}, as it stands", percent(now, certain=False))
    alike = _alike([each for each in weighed if each.gain])
    rows = [
        [_either(same, words), percent(same[0].chance, certain=False), points(same[0].gain)]
        for same in alike
    ]
    yield Grid("One change, the largest first", ["Change", name, "Gain"], rows)
    yield from _purchases(alike)
    idle = [each for each in weighed if not each.gain]
    if useless := [each for each in idle if not each.lever.unpriced]:
        yield Remark(f"No effect here: {_either(useless, words, 'and')}.")
    for why in dict.fromkeys(each.lever.unpriced for each in idle if each.lever.unpriced):
        theirs = [each for each in idle if each.lever.unpriced == why]
        yield Remark(f"The odds cannot price {_either(theirs, words)}: {why}.")


def _alike(weighed: Sequence[Weighed]) -> list[list[Weighed]]:
    """The changes in groups that give the same chance, in their order."""
    groups: list[list[Weighed]] = []
    for each in weighed:
        if group := next((x for x in groups if abs(x[0].chance - each.chance) < SAME), None):
            group.append(each)
        else:
            groups.append([each])
    return groups


def _whose(label: str) -> str:
    """Of "Sister Agnes: EGO +5", the part up to "EGO"."""
    return "".join(label.rpartition(": ")[:2])


def _either(same: Sequence[Weighed], words: FieldWords, last: str = "or") -> str:
    """Several changes as one phrase, which names each character once."""
    phrases = []
    for whose, labels in groupby((words.lever(each.lever) for each in same), _whose):
        theirs = [label.removeprefix(whose) for label in labels]
        phrases.append(whose + listed(theirs, last, most=len(theirs)))
    return "; ".join(phrases)


def _purchases(alike: Sequence[Sequence[Weighed]]) -> Iterator[Grid]:
    """For each side, each one's cheapest way to each result, the best value first."""
    cheapest: dict[tuple[object, ...], Weighed] = {}
    for result, same in enumerate(alike):
        for each in sorted(filter(lambda x: x.per_point, same), key=lambda x: x.lever.points or 0):
            buyer = each.lever.changes[0].path.steps[:-1]
            cheapest.setdefault((result, each.lever.side, buyer), each)
    helpful_first = sorted(cheapest.values(), key=lambda each: each.gain < 0)
    for side in dict.fromkeys(each.lever.side for each in helpful_first):
        theirs = [each for each in cheapest.values() if each.lever.side == side]
        # What most of a side's purchases do is what it wants, so one that backfires comes last.
        wants_more = sum(each.gain for each in theirs) > 0
        theirs.sort(key=lambda each: each.per_point or 0, reverse=wants_more)
        rows = [
            [e.lever.label, str(e.lever.points), points(e.gain), points(e.per_point or 0)]
            for e in theirs
        ]
        columns = ["Purchase", "Points", "Gain", "Per point"]
        yield Grid(f"What the {side} should buy next", columns, rows)


def _estimate(figure: Estimate, exact: bool) -> str:
    if exact:
        return percent(figure.value)
    if not 1e-9 < figure.value < 1 - 1e-9:  # a sample cannot show that anything is certain
        return (
            f"under {percent(figure.high)}" if figure.value < 0.5 else f"over {percent(figure.low)}"
        )
    return f"{percent(figure.value)} ({max(0.1, 100 * figure.low):.1f}-{100 * figure.high:.1f})"


def _mean(figure: Estimate, exact: bool) -> str:
    if exact:
        return f"{figure.value:.1f}"
    return f"{figure.value:.1f} ±{figure.high - figure.value:.1f}"


def _level_curve(found: Forecast) -> Curve:
    series = {
        "Mean": [period.mean.value for period in found.periods],
        "10th percentile": [period.tenth for period in found.periods],
        "90th percentile": [period.ninetieth for period in found.periods],
    }
    title, xs = f"{found.level} at each {found.unit}'s end", [str(p.number) for p in found.periods]
    return Curve(title, sentence(found.unit), xs, series, chances=False)


def forecast_shapes(found: Forecast) -> Iterator[Shape]:
    exact, periods, unit = found.runs is None, found.periods, sentence(found.unit)
    if exact:
        yield Remark("These figures are exact.")
    else:
        runs = counted(found.runs or 0, "run")
        yield Remark(
            f"Too many states to be exact: estimated from {runs} with seed {found.seed}, "
            "with 95% intervals."
        )
    yield _level_curve(found)
    rows = [
        [
            str(period.number),
            _mean(period.mean, exact),
            *(_estimate(figure, exact) for figure in period.risks.values()),
        ]
        for period in periods
    ]
    yield Grid("Risks so far", [unit, found.level, *map(sentence, periods[0].risks)], rows)


def smallest_shapes(found: Smallest, risk: str, under: float) -> Iterator[Shape]:
    what, aim = found.field.key.replace("_", " "), f"keeps {risk} under {100 * under:g}%"
    if found.forecast is None:
        text = f"No {what} of up to {found.field.high:g} {aim}. Change the rest of the plan."
        yield Remark(text, warning=True)
        return
    yield Remark(f"The smallest {what} that {aim} is {found.size}.")
    for warning in found.warnings:
        yield Remark(warning, warning=True)
    yield from forecast_shapes(found.forecast)
