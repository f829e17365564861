"""A cycle's rules as arrays: for each move, where each way that its dice can fall leads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vade.core.odds_models import UNDECIDED, Reserve
from vade.solver.cycles.positions import Ints, Positions

Floats = NDArray[np.float64]
AT_A_TIME = 2**15  # numbers gathered in one go, so that they are still in the CPU's cache when used


@dataclass(frozen=True, eq=False)
class Harm:
    """What some results of a move do to the reserve."""

    losses: Mapping[int, float]  # the chance of each
    reserve: Reserve

    @cached_property
    def _chances(self) -> Floats:
        """From each level to each level, and in the last column to the reserve's ending."""
        levels = np.arange(self.reserve.full)
        chances = np.zeros((len(levels), len(levels) + 1))
        for loss, chance in self.losses.items():
            chances[levels, np.minimum(levels + loss, len(levels))] += chance
        return chances

    @cached_property
    def survived(self) -> Floats:
        return np.ascontiguousarray(self._chances[:, :-1])

    @property
    def fatal(self) -> Floats:
        return self._chances[:, -1]

    @property
    def ending(self) -> str:
        return self.reserve.ending(self.reserve.full) or UNDECIDED


class Wound(NamedTuple):
    """Those results of a move that do harm, and lead from each state to the same `following`."""

    following: Ints
    harm: Harm


@dataclass(frozen=True, eq=False)
class Transitions:
    """One move. From `states[j]` it leads to `following[i, j]` with `chances[i]`, or it wounds."""

    move: str
    states: Ints
    following: Ints
    chances: Floats
    adds_to_mean: float
    wounds: tuple[Wound, ...]

    @cached_property
    def _pieces(self) -> dict[int, list[Ints]]:
        return {}

    def pieces(self, width: int) -> list[Ints]:
        """`following`, a few columns at a time, for gathering rows of this width."""
        if width not in self._pieces:
            step = max(1, AT_A_TIME // max(1, len(self.chances) * width))
            starts = range(0, len(self.states), step)
            self._pieces[width] = [self.following[:, at : at + step].copy() for at in starts]
        return self._pieces[width]

    def only(self, columns: Ints) -> "Transitions":
        """The move from some of its states."""
        wounds = tuple(Wound(following.take(columns), harm) for following, harm in self.wounds)
        states, following = self.states.take(columns), self.following.take(columns, axis=1)
        return Transitions(self.move, states, following, self.chances, self.adds_to_mean, wounds)


@dataclass(frozen=True, eq=False)
class Graph:
    """All the moves of a cycle, by side: those that tactics may choose, and the other open ones.

    The moves are the same at every level of the reserve, so it is a second axis beside the states.
    `reserve` is None, and there is one level, when no move that tactics may choose wears it down.
    """

    positions: Positions
    chosen: Mapping[str, Sequence[Transitions]]
    unchosen: Mapping[str, Sequence[Transitions]]
    stakes: tuple[float, ...]
    aims: Mapping[str, int]
    reserve: Reserve | None

    @property
    def size(self) -> int:
        return self.positions.size

    @property
    def outcomes(self) -> tuple[str, ...]:
        return self.positions.outcomes

    @property
    def levels(self) -> int:
        return self.reserve.full if self.reserve else 1

    def level(self, lost: int) -> int:
        return lost if self.reserve else 0

    @cached_property
    def rested(self) -> Ints:
        """What the end of a Turn makes of each level."""
        reserve = self.reserve
        return np.array([reserve.after_turn(lost) if reserve else 0 for lost in range(self.levels)])

    def at_a_turns_end(self, next_turn: Floats) -> Floats:
        """Figures by state, column and level, from those as the next Turn starts."""
        return next_turn.take(self.rested, axis=2) if self.reserve else next_turn

    def average_after(self, move: Transitions, after: Floats, out: Floats) -> None:
        """Of figures by state, column and level, from each state where the move is open."""
        width, flat, at = after.size // len(after), out.reshape(-1), 0
        for following in move.pieces(width):
            some = flat[at : (at := at + following.shape[1] * width)]
            reached = after.take(following, axis=0, mode="clip")  # in range, and the quickest mode
            move.chances.dot(reached.reshape(len(following), len(some)), out=some)
        for following, harm in move.wounds:
            reached = after.take(following, axis=0).reshape(-1, self.levels)
            out += (reached @ harm.survived.T).reshape(out.shape)
            out += after[self.size + self.outcomes.index(harm.ending)] * harm.fatal

    def has_choice(self, side: str) -> bool:
        return sum(len(each.states) for each in self.chosen[side]) > self.size

    @cached_property
    def has_choices(self) -> bool:
        return any(map(self.has_choice, self.chosen))


class Spot(NamedTuple):
    """A place in a graph: the state, the present Turn's order and how far it is, and the next's."""

    graph: Graph
    state: int
    lost: int
    present: tuple[str, ...]
    phase: int
    order: tuple[str, ...]
    horizon: int
    mean: str

    @property
    def level(self) -> int:
        return self.graph.level(self.lost)

    @property
    def bulk(self) -> int:
        return self.graph.size * self.graph.levels * len(self.order)

    def open_moves(self, side: str) -> list[Transitions]:
        """Each of the side's moves that is open here, from this state alone."""
        every = (*self.graph.chosen[side], *self.graph.unchosen[side])
        here = ((move, np.flatnonzero(move.states == self.state)) for move in every)
        return [move.only(columns) for move, columns in here if len(columns)]

    def after(self, move: Transitions | None) -> Floats:
        """The chance of each state and outcome at each level, now or after an open move."""
        graph = self.graph
        chances = np.zeros((graph.size + len(graph.outcomes), graph.levels))
        if move is None:
            chances[self.state, self.level] = 1
            return chances
        np.add.at(chances[:, self.level], move.following[:, 0], move.chances)
        for following, harm in move.wounds:
            for loss, chance in harm.losses.items():
                if ending := harm.reserve.ending(self.lost + loss):
                    chances[graph.size + graph.outcomes.index(ending), 0] += chance
                else:
                    chances[following[0], graph.level(self.lost + loss)] += chance
        return chances
