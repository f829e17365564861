"""A sparse matrix to multiply by. SciPy's takes longer to import than a hundred solves."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from vade.solver.cycles.graph import AT_A_TIME, Floats
from vade.solver.cycles.positions import Ints

FEW = 5  # entries a target, up to which a call to BLAS for each costs more than it saves
THIN = 10  # entries a target, below which `bincount` is quicker than `reduceat`


class Sparse:
    """Each entry gives its share of a source to a target. Those past `size` are left out."""

    def __init__(self, sources: Ints, targets: Ints, shares: Floats, size: int) -> None:
        kept = np.flatnonzero(targets < size)
        is_thin = len(kept) < THIN * size
        self._thin = (sources[kept], targets[kept], shares[kept]) if is_thin else None
        every = np.arange(size)  # each target gets an entry, which `reduceat` needs
        targets = np.concatenate([np.minimum(targets, size), every])
        # A radix sort, for so small a type.
        order = targets.astype(np.min_scalar_type(size)).argsort(kind="stable")
        self._counts = np.bincount(targets)[:size]
        ends = self._counts.cumsum()
        order, self._starts = order[: ends[-1]], ends - self._counts
        self._sources = np.concatenate([sources, np.zeros(size, np.intp)]).take(order)
        self._shares = np.concatenate([shares, np.zeros(size)]).take(order)

    def times(self, chances: Floats) -> Floats:
        """For one column, given flat, or for several."""
        if chances.ndim > 1:
            return self._times_rows(chances)
        if self._thin:
            sources, targets, shares = self._thin
            reached = np.bincount(targets, chances.take(sources) * shares, len(self._starts))
            return reached.astype(float, copy=False)
        moving = chances.take(self._sources, mode="clip")  # in range anyway, and the quickest mode
        moving *= self._shares
        return np.add.reduceat(moving, self._starts)

    def _times_rows(self, rows: Floats) -> Floats:
        """`reduceat` is slow on rows, so targets with about as many entries are summed together."""
        blocks, places = self._blocks
        product, at = np.empty((len(places), 1, rows.shape[1])), 0
        for sources, shares in blocks:
            step = max(1, AT_A_TIME // (sources.shape[1] * rows.shape[1]))
            for first in range(0, len(sources), step):
                moving = rows.take(sources[first : first + step], axis=0, mode="clip")
                some = product[at : at + len(moving)]
                if sources.shape[1] <= FEW:
                    np.einsum("tik,tks->tis", shares[first : first + step], moving, out=some)
                else:
                    np.matmul(shares[first : first + step], moving, out=some)
                at += len(moving)
        return product[:, 0].take(places, axis=0)

    @cached_property
    def _blocks(self) -> tuple[list[tuple[Ints, Floats]], Ints]:
        """The sources and shares of each group of targets, and where each target is among them."""
        counts = np.maximum(self._counts - 1, 1)  # its last entry is the one with no share
        order = counts.argsort(kind="stable")
        groups = np.ceil(np.log(counts[order]) / np.log(1.5))
        edges = [0, *(np.flatnonzero(np.diff(groups)) + 1).tolist(), len(order)]
        blocks = []
        for first, last in pairwise(edges):
            targets = order[first:last, None]
            steps = np.minimum(np.arange(counts[targets].max()), self._counts[targets] - 1)
            entries = self._starts[targets] + steps
            blocks.append((self._sources[entries], self._shares[entries][:, None]))
        return blocks, order.argsort()
