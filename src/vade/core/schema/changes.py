"""A change to a field, such as `exorcist.ego=20`, as `--set` and the move `set` make it (T1)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Self

from vade.core.errors import BadInput
from vade.core.text import clean, fold, quoted


@dataclass(frozen=True)
class FieldPath:
    """The way to a field: through groups by their keys, and through lists by a name or number."""

    steps: tuple[str, ...]

    @classmethod
    def read(cls, text: str) -> Self:
        return cls(tuple(text.split(".")))

    def __str__(self) -> str:
        return ".".join(self.steps)

    @property
    def head(self) -> str:
        """The key of the outermost field."""
        return fold(self.steps[0])

    def means(self, text: str) -> bool:
        return fold(str(self)) == fold(text)

    def beside(self, key: str) -> "FieldPath":
        """Another field of the same group."""
        return FieldPath((*self.steps[:-1], key))


class How(Enum):
    """What a change does, by the sign that stands before its =."""

    SET = ""
    ADD = "+"
    REMOVE = "-"


@dataclass(frozen=True)
class Change:
    """A value, as it was written, to put in a field, or to add to a list or take from it."""

    path: FieldPath
    value: object
    how: How = How.SET

    @classmethod
    def set(cls, path: str, value: object) -> Self:
        return cls(FieldPath.read(path), value)

    @classmethod
    def add(cls, path: str, items: Sequence[object]) -> Self:
        return cls(FieldPath.read(path), list(items), How.ADD)

    @classmethod
    def remove(cls, path: str, items: Sequence[object]) -> Self:
        return cls(FieldPath.read(path), list(items), How.REMOVE)

    def within(self, key: str) -> "Change":
        """The same change, seen from the group that holds this one under `key`."""
        return replace(self, path=FieldPath((key, *self.path.steps)))

    def inside(self, key: str) -> "Change":
        """The same change, seen from inside the group `key`, if its path starts there."""
        if self.path.head != key or len(self.path.steps) == 1:
            return self
        return replace(self, path=FieldPath(self.path.steps[1:]))


Changes = Sequence[Change]


def as_changes(values: Mapping[str, object]) -> list[Change]:
    """The changes that give each path its value."""
    return [Change.set(path, value) for path, value in values.items()]


def read_pair(text: str) -> tuple[str, str]:
    """The two halves of KEY=VALUE."""
    key, equals, value = clean(text).partition("=")
    if not (equals and key.strip()):
        raise BadInput(f"{quoted(text)} should be PATH=VALUE, with no spaces around the =.")
    return key.strip(), value


def read_change(text: str) -> Change:
    """From PATH=VALUE, PATH+=VALUE or PATH-=VALUE."""
    return _change(*read_pair(text))


def _change(written: str, value: object) -> Change:
    for how in (How.ADD, How.REMOVE):
        if written.endswith(how.value):
            return Change(FieldPath.read(written.rstrip("+-")), value, how)
    return Change.set(written, value)


def as_json(changes: Changes) -> dict[str, object]:
    """As the journal stores changes, and `--json` prints them: by what stands before each =.

    One that comes again has spaces after it, so that it does not take the place of the first.
    """
    written, times = {}, Counter[str]()
    for change in changes:
        key = f"{change.path}{change.how.value}"
        written[key + " " * times[key]] = change.value
        times[key] += 1
    return written


def from_json(written: Mapping[str, object]) -> list[Change]:
    return [_change(key.rstrip(" "), value) for key, value in written.items()]
