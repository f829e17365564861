"""One Phase, forwards: where it takes the chances of the running states, and what it ends.

Chances have a row for each state and a column for each level of the reserve, or are flat if they
are all at one level. An Ended row has each outcome's chance, then what is added to the mean.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from vade.solver.cycles.best import Policy
from vade.solver.cycles.graph import Floats, Graph, Transitions
from vade.solver.cycles.positions import Ints
from vade.solver.cycles.sparse import Sparse

LARGEST_DENSE = 90_000  # cells, up to which a dense product is the quicker


class _Matrix:
    """Some moves as one matrix.

    It takes the chances of all states or, if `stacked`, those of each move's own states, and after
    each move's those that survive each of its wounds.
    """

    def __init__(self, graph: Graph, moves: Sequence[Transitions], stacked: bool) -> None:
        parts: list[tuple[Ints, Ints, Floats]] = []
        counted, width = [], 0 if stacked else graph.size
        for move in moves:
            ways = [(move.following, move.chances)]
            ways += [(wound.following[None], np.ones(1)) for wound in move.wounds]
            for number, (following, chances) in enumerate(ways):
                rows = move.states
                if stacked:
                    rows, width = np.arange(width, width + len(rows)), width + len(rows)
                sources = rows[None].repeat(len(chances), axis=0).ravel()
                parts.append((sources, following.ravel(), chances.repeat(len(rows))))
                if number == 0:
                    counted.append((rows, move.adds_to_mean))
        sources, targets, shares = map(np.concatenate, zip(*parts, strict=True))
        self._size, height = graph.size, graph.size + len(graph.outcomes) + 1
        self._sparse: Sparse | None = None
        first = 0  # of the rows that are kept dense
        if graph.reserve or height * width > LARGEST_DENSE:
            self._sparse, first = Sparse(sources, targets, shares, graph.size), graph.size
            ends = np.flatnonzero(targets >= first)
            sources, targets, shares = sources[ends], targets[ends] - first, shares[ends]
        dense = np.bincount(targets * width + sources, shares, (height - first) * width)
        self._dense = dense.astype(float, copy=False).reshape(-1, width)
        for states, adds_to_mean in counted:
            self._dense[-1, states] = adds_to_mean

    def applied(self, chances: Floats) -> tuple[Floats, Floats]:
        dense = self._dense.dot(chances)
        if not self._sparse:
            return dense[: self._size], dense[self._size :]
        return self._sparse.times(chances), dense if chances.ndim == 1 else dense.sum(axis=1)


class Phase:
    """A side's Phase."""

    def __init__(self, graph: Graph, side: str) -> None:
        self._graph, self._moves = graph, graph.chosen[side]
        self._matrices: dict[tuple[int, ...], _Matrix] = {}  # by the moves that are made at all
        is_plain = not graph.has_choice(side) and not any(move.wounds for move in self._moves)
        self._plain = _Matrix(graph, self._moves, stacked=False) if is_plain else None
        self._expected: dict[bytes, _Matrix] = {}  # by policy

    def expect(self, policy: Policy) -> None:
        """Get ready for a policy that will be followed in many Turns."""
        if policy is None or self._graph.reserve or policy.tobytes() in self._expected:
            return
        made = [
            move.only(np.flatnonzero(policy[move.states, 0] == number))
            for number, move in enumerate(self._moves)
        ]
        self._expected[policy.tobytes()] = _Matrix(self._graph, made, stacked=False)

    def after(self, chances: Floats, policy: Policy = None) -> tuple[Floats, Floats]:
        """The chances that are still running, and an Ended row."""
        if self._plain:
            return self._plain.applied(chances)
        if self._expected and policy is not None and policy.tobytes() in self._expected:
            return self._expected[policy.tobytes()].applied(chances)
        stack, made, outcomes = [], [], self._graph.outcomes
        fatal = np.zeros(len(outcomes) + 1)
        choices = None if policy is None else policy.reshape(chances.shape)
        for number, move in enumerate(self._moves):
            taken = chances if choices is None else np.where(choices == number, chances, 0.0)
            if choices is not None and not np.count_nonzero(taken):
                continue
            here = taken.take(move.states, axis=0, mode="clip")
            made.append(number)
            stack.append(here)
            for _, harm in move.wounds:
                stack.append(here @ harm.survived)
                fatal[outcomes.index(harm.ending)] += (here @ harm.fatal).sum()
        if not made:  # nothing is running
            return chances, fatal
        running, ended = self._matrix(tuple(made)).applied(np.concatenate(stack))
        return running, ended + fatal

    def _matrix(self, made: tuple[int, ...]) -> _Matrix:
        if made not in self._matrices:
            moves = [self._moves[number] for number in made]
            self._matrices[made] = _Matrix(self._graph, moves, stacked=True)
        return self._matrices[made]


phase_of = lru_cache(maxsize=16)(Phase)


def shaped(graph: Graph, chances: Floats) -> Floats:
    """Chances by state and level, flat if the graph has no reserve."""
    return chances if graph.reserve else chances[:, 0]


def rested(graph: Graph, chances: Floats) -> Floats:
    """The chances once a Turn has ended."""
    return chances @ np.eye(graph.levels)[graph.rested] if graph.reserve else chances
