"""The forms in which a system hands its rules to the solvers."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from vade.core.schema.changes import Changes
from vade.core.table import Table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Ints: TypeAlias = "NDArray[np.intp]"
Floats: TypeAlias = "NDArray[np.float64]"

UNDECIDED = "undecided"


class Step(NamedTuple):
    """Where one step of a Chain leads: a state or an outcome, and what it adds to each mean."""

    state: Any = None
    outcome: str | None = None
    counts: tuple[float, ...] = ()


@dataclass(frozen=True)
class Chain:
    """A game without choices: `step(state, table)`, again and again. States are hashable."""

    start: Hashable
    step: Callable[[Any, Table], Step]
    means: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ended:
    outcome: str
    means: tuple[str, ...] = ()


@dataclass(frozen=True)
class Each:
    """A separate problem for each character of a side, or the reason that there is none."""

    side: str
    problems: Sequence[tuple[str, "tuple[Chain, Mapping[str, int]] | str"]]


@dataclass(frozen=True, eq=False)
class Option:
    """A move in a Cycle. From `states[j]` it leads to `following[i, j]` with `chances[i]`."""

    move: str
    states: Ints
    following: Ints
    chances: Floats
    count: float


@dataclass(frozen=True, eq=False)
class Cycle:
    """A game in which sides move in a fixed order, Turn after Turn, over numbered states.

    The outcomes, one of which is UNDECIDED, are numbered on from `size`. Where a side has several
    options in a state, it maximises `aims[side]` times the stakes, and takes the first on a tie.
    """

    size: int
    outcomes: tuple[str, ...]
    stakes: tuple[float, ...]
    options: Mapping[str, Sequence[Option]]
    departures: Mapping[str, Sequence[Option]]  # moves that are open, but that no tactic takes
    aims: Mapping[str, int]
    horizon: int
    mean: str


@dataclass(frozen=True)
class Plane:
    """States laid out on two axes, for a map of best play. Those past `size` cannot occur."""

    x_axis: str
    xs: Sequence[int]
    y_axis: str
    ys: Sequence[int]
    states: Ints


@dataclass(frozen=True)
class Spot:
    """A place in a Cycle: the state, the present Turn's order and how far it is, and the next's.

    `widest` gives the same place in a Cycle that also has the states which the GM's moves, or a
    side that leaves its tactic, can lead to.
    """

    cycle: Cycle
    state: int
    present: tuple[str, ...]
    phase: int
    order: tuple[str, ...]
    plane: Callable[[], Plane] = field(compare=False)
    widest: Callable[[], "Spot"] = field(compare=False)


Problem = Chain | Ended | Each | Spot


@dataclass(frozen=True)
class Process:
    """A life under a plan, to be forecast period by period.

    `step(state, table)` takes one small step, and `period(state)` counts the whole periods gone.
    `level` is the figure to follow, and each of `risks` says whether it has happened by then.
    """

    start: Hashable
    step: Callable[[Any, Table], Hashable]
    period: Callable[[Any], int]
    periods: int
    breadth: int  # how many characters a step looks at, which is what it costs
    unit: str
    level_name: str
    level: Callable[[Any], float]
    risks: Mapping[str, Callable[[Any], bool]]


class Lever(NamedTuple):
    """One change worth weighing, and what it costs which side, in the game's points."""

    label: str
    changes: Changes
    side: str | None = None
    points: int | None = None
    unpriced: str = ""  # what it does that the odds cannot show
