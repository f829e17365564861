"""Who may know what (T9). Nothing reaches a player unless it is let in here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from vade.core.errors import VadeError
from vade.core.parts import covers

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")

# The topics that are not a side. The GM can reveal the first two.
ODDS = "odds"
NOTES = "notes"
GM_ONLY = "gm"


@dataclass(frozen=True)
class Shown(Generic[T_co]):
    """Something to show, the topics that it gives away, and what stands in for it."""

    item: T_co
    about: tuple[str, ...]
    otherwise: "Shown[T_co] | None" = None


def public(item: T) -> Shown[T]:
    return Shown(item, ())


def secret(item: T, topic: str, *more: str) -> Shown[T]:
    """For those who may know about each of these sides or topics."""
    return Shown(item, (topic, *more))


def first_of(first: Shown[T], *rest: Shown[T]) -> Shown[T]:
    """Each audience gets the first of these that it may see."""
    return replace(first, otherwise=first_of(*rest)) if rest else first


@dataclass(frozen=True)
class Sight:
    """The topics that an audience may know. None is the GM, who knows all."""

    topics: frozenset[str] | None

    def sees(self, *topics: str) -> bool:
        return self.topics is None or all(covers(self.topics, topic) for topic in topics)

    def admit(self, offered: Iterable[Shown[T]]) -> list[T]:
        admitted = []
        for first in offered:
            shown: Shown[T] | None = first
            while shown and not self.sees(*shown.about):
                shown = shown.otherwise
            if shown:
                admitted.append(shown.item)
        return admitted

    def refusal(self, error: VadeError) -> VadeError:
        """The error as this audience may hear it."""
        return error if self.sees(*error.about) else type(error)(error.otherwise)


@dataclass(frozen=True)
class Seat:
    """Who is acting: the GM, a player of some parts or, with none, a spectator."""

    sides: frozenset[str] = frozenset()
    gm: bool = False


GM = Seat(gm=True)
SPECTATOR = Seat()
