"""Numbering the positions of a region, and finding the number of whatever a move leads to."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vade.core.moves import Move
from vade.core.odds_models import Box, Flow, Position, Region
from vade.solver.cycles.batches import Column, Mask, columns_in, run

Ints = NDArray[np.intp]
UNKNOWN = -1


class Unforeseen(Exception):
    """The rules lead to a position that has not ended and is not in the region."""


class _Axis(NamedTuple):
    """One figure's range, and how far a step along it goes in the index of numbers."""

    low: int
    span: int
    stride: int


class OpenMove(NamedTuple):
    """A move, whether the side's tactic may choose it, and the positions in which that is so."""

    move: type[Move]
    chosen: bool
    mask: Mask


class Positions:
    """The running positions of a region, numbered from 0. The outcomes are numbered on after."""

    def __init__(
        self, flow: Flow, region: Region, kind: type[Position], outcomes: tuple[str, ...]
    ) -> None:
        self.flow, self.kind, self.outcomes = flow, kind, outcomes
        self.figures = self._running(
            region
        )  # a row for each figure, and a column for each position
        self.size: int = self.figures.shape[1]
        self.columns = columns_in(self.figures)
        self._axes, room = [], 1
        for ranges in zip(*region.boxes, strict=True):
            low, high = min(each.start for each in ranges), max(each.stop for each in ranges)
            self._axes.append(_Axis(low, high - low, stride=room))
            room *= high - low
        # One more than each number, so that 0 is none. The last place is for all that is outside.
        self._index = np.zeros(room + 1, np.int32)
        lows, _, strides = np.array(self._axes).T
        self._index[strides @ (self.figures - lows[:, None])] = np.arange(1, self.size + 1)
        self._moves: dict[tuple[str, bool], list[OpenMove]] = {}

    def _running(self, region: Region) -> Ints:
        def is_running(*figures: Any) -> bool:
            position = self.kind(*figures)
            return bool(region.holds(position)) and self.flow.ending(position) is None

        every = np.concatenate([_positions_in(box) for box in region.boxes], axis=1)
        kept = np.zeros(every.shape[1], bool)
        for mask, running in run(is_running, list(every), ~kept):
            if running:
                kept |= mask
        return every.compress(kept, axis=1)

    def moves(self, side: str, in_play: bool) -> list[OpenMove]:
        """The moves that the side's tactic may choose, or all that are open."""
        if (side, in_play) not in self._moves:
            self._moves[side, in_play] = self._find_moves(side, in_play)
        return self._moves[side, in_play]

    def _find_moves(self, side: str, in_play: bool) -> list[OpenMove]:
        def offered(*figures: Any) -> list[tuple[type[Move], bool]]:
            position = self.kind(*figures)
            chosen = self.flow.chosen_moves(position, side)
            moves = self.flow.open_moves(position, side) if in_play else chosen
            return [(move, move in chosen) for move in moves]

        masks: dict[tuple[type[Move], bool], Mask] = {}
        for mask, offers in run(offered, self.columns, np.ones(self.size, bool)):
            for offer in offers:
                masks[offer] = masks[offer] | mask if offer in masks else mask
        return [OpenMove(move, chosen, mask) for (move, chosen), mask in masks.items()]

    def find(self, columns: Sequence[Column]) -> Column:
        """The number of each running position, and UNKNOWN for any other."""
        place: Column = 0
        outside: Column = False
        # Last first: a rule changes the first figures most, so theirs are the largest arrays.
        for column, axis in zip(reversed(columns), reversed(self._axes), strict=True):
            offset = column - axis.low  # which also makes a switch a whole number
            place = place + offset * axis.stride
            if isinstance(offset, np.ndarray):
                outside = outside | (offset.view(np.uintp) >= axis.span)  # below 0 is huge
            elif not 0 <= offset < axis.span:
                return UNKNOWN
        return self._index.take(np.where(outside, -1, place)) - 1

    def put_numbers(self, numbers: Ints, reached: Sequence[Column], mask: Mask) -> None:
        """Write the number of each masked position, or of its outcome. Raises Unforeseen."""
        found = self.find(reached)
        np.copyto(numbers, found, where=mask)
        not_running = mask & (found == UNKNOWN)
        if not np.count_nonzero(not_running):
            return
        for ended, outcome in run(self._ending, reached, not_running):
            if outcome is None:
                first = [np.broadcast_to(column, mask.shape)[ended][0].item() for column in reached]
                raise Unforeseen(self.kind(*first))
            numbers[ended] = self.size + self.outcomes.index(outcome)

    def _ending(self, *figures: Any) -> str | None:
        return self.flow.ending(self.kind(*figures))


def _positions_in(box: Box) -> Ints:
    lows = np.array([[figure.start] for figure in box])
    grid: Ints = np.indices([len(figure) for figure in box]).reshape(len(box), -1) + lows
    return grid
