"""The forms in which a system hands its rules to the solvers."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from vade.core.moves import Move
from vade.core.schema.changes import Changes
from vade.core.table import Table

T = TypeVar("T")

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


# A position of a Cycle, and what a move's dice came to: NamedTuples of whole numbers and switches.
Position = tuple[int, ...]
Result = tuple[int, ...]
# A range for each figure of a position.
Box = tuple[range, ...]


class Throw(NamedTuple, Generic[T]):
    """The dice of a move: `rule(*args, table)`, where the rule depends on nothing else."""

    rule: Callable[..., T]
    args: tuple[Hashable, ...]

    def roll(self, table: Table) -> T:
        return self.rule(*self.args, table)


class Flow(Hashable, Protocol):
    """How the positions of a Cycle follow one another. Each method gets the game's own tuples."""

    def open_moves(self, position: Any, side: str, /) -> tuple[type[Move], ...]: ...

    def chosen_moves(self, position: Any, side: str, /) -> tuple[type[Move], ...]:
        """The open moves that the side's tactic lets it choose from."""

    def after(self, position: Any, side: str, move: type[Move], result: Any, /) -> Position: ...

    def ending(self, position: Any, /) -> str | None: ...

    def parted(self, result: Any, /) -> tuple[Result, int]:
        """What a result does to the position, and how much it takes from the Reserve."""


class Reserve(Hashable, Protocol):
    """A figure beside the position, such as STUN, that moves wear down and no roll depends on.

    It is counted by how much is lost, from 0. Its ending comes before any of the position's.
    """

    @property
    def full(self) -> int:
        """The least loss that has an ending."""

    def ending(self, lost: int, /) -> str | None: ...

    def after_turn(self, lost: int, /) -> int: ...


class Region(Hashable, Protocol):
    """Some positions: those in any of its boxes that it also `holds`. Boxes do not overlap."""

    @property
    def boxes(self) -> tuple[Box, ...]: ...

    def holds(self, position: Any, /) -> bool: ...


@dataclass(frozen=True)
class Plane:
    """Positions laid out on two axes, for a map of best play."""

    x_axis: str
    xs: Sequence[int]
    y_axis: str
    ys: Sequence[int]
    position: Callable[[int, int], Position]
    titles: Mapping[str, str]  # of whoever plays each side
    caveat: str = ""  # what else holds at every position


@dataclass(frozen=True)
class Cycle:
    """A game in which sides move in a fixed order, Turn after Turn, and may choose their moves.

    `regions` gives ever wider guesses at the positions that the tactics can reach or, if it is
    passed True, that any moves can. The solver takes the first that no move leads out of.
    """

    flow: Flow
    throw: Callable[[Any, str, type[Move]], Throw[Any]]  # from a position, a side and its move
    start: Position
    reserve: Reserve
    lost: int  # of the reserve, so far
    regions: Callable[[bool], Iterator[Region]]
    moves: Mapping[type[Move], int]  # in order of preference, with what each adds to the mean
    stakes: Mapping[str, float]  # what each outcome is worth; UNDECIDED is one
    aims: Mapping[str, int]  # 1 for a side that wants the most worth, and -1 for the least
    present: tuple[str, ...]  # whose each Phase of this Turn is
    phase: int  # how many of those are over
    mover: str | None  # whose Phase it is, or None while someone who changes nothing has theirs
    order: tuple[str, ...]  # whose each Phase of a later Turn is
    horizon: int  # in Turns after this one
    mean: str
    plane: Plane


@dataclass(frozen=True)
class Party:
    """Several Cycles without choices, whose second side is one foe that they share.

    It faces the first contest that is not out. An outcome that is `leaving` takes a contest out,
    and is the game's if it was the last; UNDECIDED makes it stand still; any other ends the game.
    Only the foe wears a Reserve down. A Phase is a contest's number, or None for the foe's.
    """

    contests: tuple[Cycle | None, ...]  # None stands still already
    leaving: tuple[frozenset[str], ...]
    sides: tuple[str, str]
    stakes: Mapping[str, float]
    present: tuple[int | None, ...]  # the Phases left in this Turn
    order: tuple[int | None, ...]
    horizon: int
    mean: str


Problem = Chain | Ended | Each | Cycle | Party


@dataclass(frozen=True)
class Process:
    """A life under a plan, to be forecast period by period.

    `step(state, table)` takes one small step, and `period(state)` counts the whole periods gone.
    `level` is the figure to follow, and each of `risks` says whether it has happened by then.
    A step is fast to simulate if all its dice are rolled through `table.settle`.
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
    ruin: str  # the risk that makes a plan unsafe, whichever other is asked about
    resized: Callable[[int], "Process"]  # at another size, sharing what has been worked out


class Lever(NamedTuple):
    """One change worth weighing, and what it costs which side, in the game's points."""

    label: str
    changes: Changes
    side: str | None = None
    points: int | None = None
    unpriced: str = ""  # what it does that the odds cannot show
