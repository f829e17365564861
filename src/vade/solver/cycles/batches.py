"""Running a plain rule on thousands of positions at once.

The rule is given arrays where it expects numbers. When it asks a question whose answer is not the
same for them all, the batch is split by that answer and the rule is run again on each part. So a
rule may depend on any figure of a position, and the result is as if it had run on each alone.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
# Each has two axes, and may be of length 1 on either: it is then the same all along that one.
Array = NDArray[Any]


class _Disagreement(Exception):
    def __init__(self, answers: Array) -> None:
        self.answers = answers


def _forward(operation: Callable[[Any, Any], Any]) -> Callable[["Figures", Any], Any]:
    return lambda self, other: Figures(operation(self.values, values_of(other)))


def _reflected(operation: Callable[[Any, Any], Any]) -> Callable[["Figures", Any], Any]:
    return lambda self, other: Figures(operation(other, self.values))


class Figures:
    """One figure of every position in a batch. It does arithmetic as a number does."""

    __slots__ = ("_values", "_wanted", "_whole")
    _whole: "Figures"
    _wanted: Array

    def __init__(self, values: Array) -> None:
        self._values: Array | None = values

    def where(self, wanted: Array) -> "Figures":
        """A part of these. It is picked out only if the rule looks at it."""
        part = Figures.__new__(Figures)
        part._values, part._whole, part._wanted = None, self, wanted
        return part

    @property
    def values(self) -> Array:
        if self._values is None:
            self._values = _part(self._whole.values, self._wanted)
        return self._values

    __add__, __radd__ = _forward(operator.add), _reflected(operator.add)
    __sub__, __rsub__ = _forward(operator.sub), _reflected(operator.sub)
    __mul__, __rmul__ = _forward(operator.mul), _reflected(operator.mul)
    __truediv__, __floordiv__ = _forward(operator.truediv), _forward(operator.floordiv)
    __mod__, __eq__, __ne__ = _forward(operator.mod), _forward(operator.eq), _forward(operator.ne)
    __lt__, __le__ = _forward(operator.lt), _forward(operator.le)
    __gt__, __ge__ = _forward(operator.gt), _forward(operator.ge)

    def __neg__(self) -> "Figures":
        return Figures(-self.values)

    def __abs__(self) -> "Figures":
        return Figures(abs(self.values))

    def __bool__(self) -> bool:
        values = self.values
        count = np.count_nonzero(values)
        if 0 < count < values.size:
            raise _Disagreement(values.astype(bool, copy=False))
        return bool(count)

    def _shared(self) -> Any:
        """The value that all of them have, for whatever needs a real number."""
        first = self.values.item(0)
        bool(self == first)
        return first

    def __index__(self) -> int:
        return int(self._shared())

    def __float__(self) -> float:
        return float(self._shared())

    def __hash__(self) -> int:
        return hash(self._shared())

    def __format__(self, style: str) -> str:
        return format(self._shared(), style)


def values_of(figure: Any) -> Any:
    return figure.values if isinstance(figure, Figures) else figure


def figures_in(rows: Array, axis: int) -> list[Any]:
    """Each row as Figures along an axis or, which is much quicker, the one number that it has."""
    varies = (rows != rows[:, :1]).any(axis=1).tolist()
    arrays = rows[:, None, :] if axis == 1 else rows[:, :, None]
    firsts = rows[:, 0].tolist()
    return [Figures(arrays[at]) if varies[at] else firsts[at] for at in range(len(rows))]


class Batch(NamedTuple):
    """The figures to give a rule, and `labels` that say which positions those are."""

    figures: Sequence[Any]
    labels: Sequence[Array]

    def where(self, wanted: Array) -> "Batch":
        figures = [each.where(wanted) if type(each) is Figures else each for each in self.figures]
        return Batch(figures, [_part(labels, wanted) for labels in self.labels])


def _part(values: Array, wanted: Array) -> Array:
    """Whole rows or columns if the mask allows, and otherwise a single row of what it picks."""
    if wanted.shape[0] == 1:
        return values if values.shape[1] == 1 else values.compress(wanted[0], axis=1)
    if wanted.shape[1] == 1:
        return values if values.shape[0] == 1 else values.compress(wanted[:, 0], axis=0)
    if values.shape != wanted.shape:
        values = np.broadcast_to(values, wanted.shape)
    return values[wanted][None]


def run(rule: Callable[..., T], batch: Batch) -> Iterator[tuple[Batch, T]]:
    """Each part of the batch that the rule treats alike, with the rule's result for that part."""
    pending = [batch]
    while pending:
        batch = pending.pop()
        try:
            result = rule(*batch.figures)
        except _Disagreement as split:
            pending += [batch.where(split.answers), batch.where(~split.answers)]
        else:
            yield batch, result
