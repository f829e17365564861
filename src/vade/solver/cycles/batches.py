"""Running a plain rule on thousands of positions at once.

The rule is given arrays where it expects numbers. When it asks a question whose answer is not the
same for them all, it goes on with those that say yes, and is run again for the rest. So a rule may
depend on any figure of a position, and the result is as if it had been run on each alone.
What `Figures` cannot do raises TypeError, and never gives another answer.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
# One figure of every position: an array, or the plain number that they share. Arrays broadcast.
Column = Any
Mask = NDArray[np.bool_]


class _Path:
    """One way through a rule: the answers that it has had, and the positions that gave them."""

    def __init__(self, answers: list[bool], mask: Mask, others: list["_Path"]) -> None:
        self._answers, self.mask, self._others, self._asked = answers, mask, others, 0

    def answer(self, values: Column) -> bool:
        self._asked += 1
        if self._asked > len(self._answers):
            yes = np.logical_and(self.mask, values)
            count = np.count_nonzero(yes)
            if 0 < count < np.count_nonzero(self.mask):
                self._others.append(_Path([*self._answers, False], self.mask ^ yes, self._others))
                self.mask = yes
            self._answers.append(bool(count))
        return self._answers[self._asked - 1]

    def value(self, values: Column) -> Any:
        """One real number. The path narrows to the positions that have it."""
        for value in np.unique(values).tolist():
            if self.answer(values == value):
                return value
        raise AssertionError("a path always has a position")


Operation = Callable[[Any, Any], Any]


def _number(column: Column) -> Column:
    """Yes and no as 1 and 0, as Python adds them. NumPy would take their sum for an `or`."""
    is_switch = isinstance(column, np.ndarray) and column.dtype == bool
    return column.astype(np.intp) if is_switch else column


def _direct(operation: Operation) -> Callable[["Figures", Any], Any]:
    return lambda self, other: Figures(operation(_number(self.values), column_of(other)), self.path)


def _reflected(operation: Operation) -> Callable[["Figures", Any], Any]:
    return lambda self, other: Figures(operation(other, _number(self.values)), self.path)


def _one_by_one(operation: Operation) -> Callable[["Figures", Any], Any]:
    """For an operation that might fail on a position which has left the path, as 1 // 0 does."""
    return lambda self, other: operation(other, self.path.value(self.values))


class Figures:
    """What a rule is given for a column. It does arithmetic as a number does."""

    __slots__ = ("path", "values")

    def __init__(self, values: Column, path: _Path) -> None:
        self.values, self.path = values, path

    __add__, __radd__ = _direct(operator.add), _reflected(operator.add)
    __sub__, __rsub__ = _direct(operator.sub), _reflected(operator.sub)
    __mul__, __rmul__ = _direct(operator.mul), _reflected(operator.mul)
    __truediv__, __rtruediv__ = _direct(operator.truediv), _one_by_one(operator.truediv)
    __floordiv__, __rfloordiv__ = _direct(operator.floordiv), _one_by_one(operator.floordiv)
    __mod__, __rmod__ = _direct(operator.mod), _one_by_one(operator.mod)
    __pow__, __rpow__ = _direct(operator.pow), _one_by_one(operator.pow)
    __and__, __rand__ = _direct(operator.and_), _reflected(operator.and_)
    __or__, __ror__ = _direct(operator.or_), _reflected(operator.or_)
    __eq__, __ne__ = _direct(operator.eq), _direct(operator.ne)
    __lt__, __le__ = _direct(operator.lt), _direct(operator.le)
    __gt__, __ge__ = _direct(operator.gt), _direct(operator.ge)

    def __neg__(self) -> "Figures":
        return Figures(-_number(self.values), self.path)

    def __abs__(self) -> "Figures":
        return Figures(abs(self.values), self.path)

    def __bool__(self) -> bool:
        return self.path.answer(self.values)

    def __index__(self) -> int:
        return int(self.path.value(self.values))

    def __float__(self) -> float:
        return float(self.path.value(self.values))

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.path.value(self.values), digits)

    def __hash__(self) -> int:
        return hash(self.path.value(self.values))

    def __format__(self, style: str) -> str:
        return format(self.path.value(self.values), style)


def column_of(figure: Any) -> Column:
    """The column in what a rule gives back."""
    return figure.values if type(figure) is Figures else figure


def columns_in(rows: NDArray[np.intp]) -> list[Column]:
    """Each row as a column or, which is much quicker, as the one number that it has."""
    flat = rows.reshape(len(rows), -1)
    varies, firsts = (flat != flat[:, :1]).any(axis=1).tolist(), flat[:, 0].tolist()
    return [rows[at] if varies[at] else firsts[at] for at in range(len(rows))]


def run(rule: Callable[..., T], columns: Sequence[Column], mask: Mask) -> Iterator[tuple[Mask, T]]:
    """Each group of the masked positions that the rule treats alike, with its result for them."""
    paths: list[_Path] = []
    paths.append(_Path([], mask, paths))
    while paths:
        path = paths.pop()
        figures = [
            Figures(each, path) if isinstance(each, np.ndarray) else each for each in columns
        ]
        result = rule(*figures)
        yield path.mask, result
