"""Numbering the positions of a region, and finding the number of whatever a move leads to."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from vade.core.moves import Move
from vade.core.odds_models import Box, Flow, Position, Region
from vade.solver.cycles.batches import Array, Batch, Figures, figures_in, run, values_of

UNKNOWN = -1


class Unforeseen(Exception):
    """The rules lead to a position that has not ended and is not in the region."""


class _Axis(NamedTuple):
    """One figure's range, and how far a step along it goes in the index of numbers."""

    low: int
    span: int
    stride: int


class MoveAt(NamedTuple):
    """A side's move, where it is open, and whether the side's tactic may choose it there."""

    side: str
    move: type[Move]
    chosen: bool
    where: Batch


class Positions:
    """The running positions of a region, numbered from 0. The outcomes are numbered on after."""

    def __init__(
        self, flow: Flow, region: Region, kind: type[Position], outcomes: tuple[str, ...]
    ) -> None:
        self.flow, self.kind, self.outcomes = flow, kind, outcomes
        self.columns = self._running(region)
        self.size: int = self.columns.shape[1]
        self._axes, room = [], 1
        for ranges in zip(*region.boxes, strict=True):
            low, high = min(each.start for each in ranges), max(each.stop for each in ranges)
            self._axes.append(_Axis(low, high - low, stride=room))
            room *= high - low
        # One more than each number, so that 0 is none. The last place is for all that is outside.
        self._numbers = np.zeros(room + 1, np.int32)
        lows, _, strides = np.array(self._axes).T
        self._numbers[strides @ (self.columns - lows[:, None])] = np.arange(1, self.size + 1)
        self._all = _batch(self.columns, np.arange(self.size))
        self._moves: dict[tuple[str, bool], list[MoveAt]] = {}

    def _running(self, region: Region) -> Array:
        """A row for each figure, and a column for each position."""
        every = np.concatenate([_positions_in(box) for box in region.boxes], axis=1)

        def is_running(*figures: Any) -> bool:
            position = self.kind(*figures)
            return bool(region.holds(position)) and self.flow.ending(position) is None

        batch = _batch(every, np.arange(every.shape[1]))
        kept = [part.labels[0][0] for part, running in run(is_running, batch) if running]
        return every.take(np.concatenate(kept), axis=1)

    def batch(self, numbers: Array) -> Batch:
        return _batch(self.columns.take(numbers, axis=1), numbers)

    def moves(self, side: str, all_open: bool) -> list[MoveAt]:
        """The moves that the side's tactic may choose, or all that are open."""
        if (side, all_open) not in self._moves:
            self._moves[side, all_open] = self._find_moves(side, all_open)
        return self._moves[side, all_open]

    def _find_moves(self, side: str, all_open: bool) -> list[MoveAt]:
        def options(*figures: Any) -> list[tuple[type[Move], bool]]:
            position = self.kind(*figures)
            chosen = self.flow.chosen_moves(position, side)
            moves = self.flow.open_moves(position, side) if all_open else chosen
            return [(move, move in chosen) for move in moves]

        found = defaultdict(list)
        for part, offered in run(options, self._all):
            for option in offered:
                found[option].append(part)
        return [
            MoveAt(side, move, chosen, self._joined(parts))
            for (move, chosen), parts in found.items()
        ]

    def _joined(self, parts: list[Batch]) -> Batch:
        if len(parts) == 1:
            return parts[0]
        return self.batch(np.concatenate([part.labels[0][0] for part in parts]))

    def _running_numbers(self, figures: Sequence[Any]) -> Any:
        """The number of a running position, or UNKNOWN; or an array of them, from arrays."""
        place, outside = 0, False
        # Last first: a rule changes the first figures most, so theirs are the largest arrays.
        for figure, axis in zip(reversed(figures), reversed(self._axes), strict=True):
            offset = figure - axis.low if axis.low else figure
            place = place + offset * axis.stride
            outside = outside | (offset < 0) | (offset >= axis.span)
        if outside is False:
            return self._numbers[place] - 1
        return self._numbers.take(np.where(outside, -1, place)) - 1

    def find(self, position: Position) -> int:
        """The number of one running position, or UNKNOWN."""
        return int(self._running_numbers(position))

    def number(self, position: Position) -> int:
        """The number of one position, or of its outcome. Raises Unforeseen."""
        if (number := self.find(position)) != UNKNOWN:
            return number
        return self._outcome_number(self.flow.ending(position), position)

    def _outcome_number(self, outcome: str | None, figures: Sequence[Any]) -> int:
        if outcome is None:
            raise Unforeseen(self.kind(*map(_first, figures)))
        return self.size + self.outcomes.index(outcome)

    def numbers(self, positions: Position) -> Array:
        """The number of each of a batch of positions, or of its outcome. Raises Unforeseen."""
        numbers = np.atleast_2d(self._running_numbers([values_of(each) for each in positions]))
        unknown = numbers == UNKNOWN
        if count := np.count_nonzero(unknown):
            rest = Batch(positions, [np.arange(numbers.size).reshape(numbers.shape)])
            for part, outcome in run(
                self._ending, rest.where(unknown) if count < unknown.size else rest
            ):
                numbers.put(part.labels[0], self._outcome_number(outcome, part.figures))
        return numbers

    def _ending(self, *figures: Any) -> str | None:
        return self.flow.ending(self.kind(*figures))


def _positions_in(box: Box) -> Array:
    lows = np.array([[figure.start] for figure in box])
    grid: Array = np.indices([len(figure) for figure in box]).reshape(len(box), -1) + lows
    return grid


def _batch(columns: Array, numbers: Array) -> Batch:
    return Batch(figures_in(columns, axis=1), [numbers[None]])


def _first(figure: Any) -> Any:
    return figure.values.item(0) if isinstance(figure, Figures) else figure
