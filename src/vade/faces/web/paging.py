"""Long lists, a page at a time. Which page of each is in the address, so it needs no script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Generic, TypeVar
from urllib.parse import parse_qsl, urlencode

T = TypeVar("T")

LISTS = ("rows", "cards", "banks", "table", "log", "scenes", "characters")
FIND, LONGEST_FIND, MOST_DIGITS = "find", 200, 4


@dataclass(frozen=True)
class Page(Generic[T]):
    """`before` and `after` are the queries of its neighbours, or None where it has none.

    The list has `of` items, which is 0 if they were not counted.
    """

    items: Sequence[T]
    first: int
    of: int
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Paging:
    """The lists that are past their first page, and the name to `find` in a roster."""

    pages: tuple[tuple[str, int], ...] = ()
    find: str = ""

    @classmethod
    def read(cls, query: str) -> "Paging":
        given = dict(parse_qsl(query))
        pages = tuple(
            (key, int(text))
            for key in LISTS
            if (text := given.get(key, "")).isdecimal() and len(text) <= MOST_DIGITS
        )
        return cls(pages, given.get(FIND, "").strip()[:LONGEST_FIND])

    def number(self, key: str) -> int:
        return max(1, dict(self.pages).get(key, 1))

    def query(self, turned: Mapping[str, int] | None = None) -> str:
        """For the end of an address that keeps these pages, but for those `turned`."""
        pages = {key: n for key, n in (dict(self.pages) | dict(turned or {})).items() if n > 1}
        written = urlencode({**pages, FIND: self.find} if self.find else pages)
        return f"?{written}" if written else ""

    def cut(self, key: str, items: Sequence[T], size: int) -> Page[T]:
        """The page of this list or, if it has since grown shorter, its last."""
        last = max(1, ceil(len(items) / size))
        number = min(self.number(key), last)
        start = (number - 1) * size
        return Page(
            items[start : start + size],
            start + 1,
            len(items),
            self.query({key: number - 1}) if number > 1 else None,
            self.query({key: number + 1}) if number < last else None,
        )
