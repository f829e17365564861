"""A list whose items are made only when they are looked at, as few of a crowd's are."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, overload

S = TypeVar("S")
T = TypeVar("T")


class Lazy(Sequence[T]):
    """Like `[make(each) for each in sources]`. Each item is made at most once."""

    def __init__(self, make: Callable[[S], T], sources: Sequence[S]) -> None:
        self._make: Callable[[Any], T] = make
        self._sources = sources
        self._made: dict[int, T] = {}

    def __len__(self) -> int:
        return len(self._sources)

    @overload
    def __getitem__(self, at: int) -> T: ...

    @overload
    def __getitem__(self, at: slice) -> list[T]: ...

    def __getitem__(self, at: int | slice) -> T | list[T]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        if at not in self._made:
            self._made[at] = self._make(self._sources[at])
        return self._made[at]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lazy | list) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))
