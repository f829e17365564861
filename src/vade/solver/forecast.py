"""Following a life under a plan: exactly while the states are few, and by simulation beyond."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import asdict, dataclass
from math import sqrt
from random import Random
from typing import Any, NamedTuple

from vade.core.dice.enumeration import spread
from vade.core.dice.rolls import Dice
from vade.core.errors import BadInput, TooLarge
from vade.core.features import HasForecast
from vade.core.odds_models import Process
from vade.core.scene import Scene
from vade.core.schema.coerce import build, tidy
from vade.core.schema.fields import Model, Spec, specs
from vade.core.system import System
from vade.core.table import Table, Unlogged
from vade.core.text import fold, nearest, quoted
from vade.inputs.drafts import system_of
from vade.solver import progress

EXACT_BUDGET = 20_000  # runs of a step
RUNS, MOST_RUNS = 400, 10_000
MOST_SIMULATED = 2_000_000  # runs x periods x characters
Z = 1.96  # for 95% intervals

# For each period, the chance of each state at its end.
Ends = list[dict[Any, float]]


@dataclass(frozen=True)
class Figure:
    """A figure and its 95% interval. An exact one is its own interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Period:
    """The level's mean and its 10th and 90th percentiles, and each risk so far."""

    number: int
    mean: Figure
    tenth: float
    ninetieth: float
    risks: Mapping[str, Figure]


@dataclass(frozen=True)
class Forecast:
    """`runs` and `seed` are None when it is exact."""

    unit: str
    level: str
    periods: list[Period]
    runs: int | None
    seed: int | None

    def as_json(self) -> dict[str, Any]:
        return {"exact": self.runs is None, **asdict(self)}


def forecaster(system: System[Scene]) -> HasForecast[Scene]:
    if not isinstance(system, HasForecast):
        raise BadInput(f"{system.title} has no forecast. Its odds cover the whole contest.")
    return system


def read_plan(scene: Scene, values: Mapping[str, object]) -> Model:
    plan = forecaster(system_of(scene)).plan
    return build(plan, tidy(plan, values))


def forecast(scene: Scene, plan: Model, runs: int = RUNS, seed: int = 0) -> Forecast:
    process = forecaster(system_of(scene)).forecast(scene, plan)
    if not 2 <= runs <= MOST_RUNS:
        raise BadInput(f"Give a whole number from 2 to {MOST_RUNS:,}.", field="runs")
    if runs * process.periods * process.breadth > MOST_SIMULATED:
        raise TooLarge(
            f"Runs x {process.unit}s x characters may be at most {MOST_SIMULATED:,}. "
            f"Ask for fewer runs or {process.unit}s, or fewer characters."
        )
    exact = _exactly(process)
    sampled = None if exact else runs
    ends = enumerate(exact or _simulated(process, runs, seed), 1)
    periods = [_period(process, number, states, sampled) for number, states in ends]
    return Forecast(process.unit, process.level_name, periods, sampled, None if exact else seed)


class _OverBudget(Exception):
    pass


def _exactly(process: Process) -> Ends | None:
    spent = 0

    def step(state: Hashable, table: Table) -> Hashable:
        nonlocal spent
        if (spent := spent + 1) > EXACT_BUDGET:
            raise _OverBudget
        return process.step(state, table)

    ends: Ends = [{process.start: 1.0}]
    try:
        for period in range(1, process.periods + 1):
            before, running = spent, ends[-1]
            ends.append(defaultdict(float))
            while running:
                progress.report(0)
                states, running = running, defaultdict(float)
                for state, share in states.items():
                    for after, chance in spread(step, state).chances():
                        (ends[-1] if process.period(after) >= period else running)[after] += (
                            share * chance
                        )
            if spent + (spent - before) * (process.periods - period) > EXACT_BUDGET:
                return None  # it would not fit even if it grew no more
    except (_OverBudget, TooLarge):
        progress.report(0)  # a time limit that has run out says so again
        return None
    return ends[1:]


class _Reading(NamedTuple):
    level: float
    risks: tuple[bool, ...]


def _read(process: Process, state: Hashable) -> _Reading:
    if isinstance(state, _Reading):
        return state
    return _Reading(process.level(state), tuple(risk(state) for risk in process.risks.values()))


def _simulated(process: Process, runs: int, seed: int) -> Ends:
    random = Random(seed)
    ends: Ends = [defaultdict(float) for _ in range(process.periods)]
    for run in range(runs):
        progress.report(run / runs)
        state, table = process.start, Unlogged(Dice(random=random))
        for period, states in enumerate(ends, 1):
            while process.period(state) < period:
                state = process.step(state, table)
            states[_read(process, state)] += 1 / runs
    return ends


def _period(process: Process, number: int, states: dict[Any, float], runs: int | None) -> Period:
    readings = sorted((_read(process, state), share) for state, share in states.items())
    mean = sum(reading.level * share for reading, share in readings)
    variance = sum((reading.level - mean) ** 2 * share for reading, share in readings)
    error = Z * sqrt(variance / (runs - 1)) if runs else 0.0
    risks = {}
    for at, name in enumerate(process.risks):
        shares = [share for reading, share in readings if reading.risks[at]]
        risks[name] = _chance(1.0 if len(shares) == len(readings) else sum(shares), runs)
    tenth, ninetieth = (next(_levels_past(readings, cut)) for cut in (0.1, 0.9))
    return Period(number, Figure(mean, mean - error, mean + error), tenth, ninetieth, risks)


def _levels_past(readings: list[tuple[_Reading, float]], cut: float) -> Iterator[float]:
    below = 0.0
    for reading, share in readings:
        if (below := below + share) >= cut - 1e-12:
            yield reading.level


def _chance(share: float, runs: int | None) -> Figure:
    """With Wilson's interval, which stays honest when no run or every run met the risk."""
    if not runs:
        return Figure(share, share, share)
    spreading = Z * Z / runs
    middle = (share + spreading / 2) / (1 + spreading)
    half = Z * sqrt(share * (1 - share) / runs + spreading / (4 * runs)) / (1 + spreading)
    return Figure(share, max(0.0, middle - half), min(1.0, middle + half))


class Smallest(NamedTuple):
    """The least safe value of the plan's `field`, with its forecast. None if there is none."""

    field: Spec
    size: int | None
    forecast: Forecast | None


def smallest(
    scene: Scene, plan: Model, risk: str, under: float, runs: int = RUNS, seed: int = 0
) -> Smallest:
    """The smallest size of the plan whose risk, at the top of its interval, is under the level.

    It doubles the size and then halves the gap, which assumes that more is never riskier.
    """
    system = forecaster(system_of(scene))
    field = specs(system.plan)[system.sized_by]
    largest = int(field.high or 0)
    risks = system.forecast(scene, plan.but(**{field.key: 0})).risks
    if fold(risk) not in risks:
        raise BadInput(f"{quoted(risk)} is no risk. {nearest(risk, risks)}", field="risk")
    tried: dict[int, Forecast] = {}

    def safe(size: int) -> bool:
        with progress.part(len(tried), 8):
            tried[size] = found = forecast(scene, plan.but(**{field.key: size}), runs, seed)
        if found.runs and under <= _chance(0, runs).high:
            needed = int(Z * Z / max(under, 1e-9))
            raise BadInput(f"To show a risk so small takes over {needed:,} runs.", field="runs")
        return found.periods[-1].risks[fold(risk)].high < under

    unsafe, size = -1, 0
    while not safe(size):
        if size == largest:
            return Smallest(field, None, None)
        unsafe, size = size, min(largest, 2 * size or 2)
    while size - unsafe > 1:
        middle = (size + unsafe) // 2
        unsafe, size = (unsafe, middle) if safe(middle) else (middle, size)
    return Smallest(field, size, tried[size])
