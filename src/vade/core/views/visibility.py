"""Who may know what (T9). Nothing reaches a player unless it is let in here."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from vade.core.errors import VadeError
from vade.core.parts import covers
from vade.core.views.aliases import Aliases

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")

ODDS, NOTES, NAMES = "odds", "notes", "names"
TOPICS = (ODDS, NOTES, NAMES)  # what a scene's `table.reveal` may hold, besides its sides
SCENE, POSSESSIONS = "scene", "possessions"  # the GM can reveal these too
GM_ONLY = "gm"

# Whether an audience may know about each of some sides or topics.
Sees = Callable[..., bool]


@dataclass(frozen=True)
class Shown(Generic[T_co]):
    """Something to show, the topics that it gives away, and what stands in for it.

    With a way to `draw` it, each audience gets its own, and the `item` is the GM's.
    """

    item: T_co
    about: tuple[str, ...]
    otherwise: "Shown[T_co] | None" = None
    draw: Callable[[Sees], T_co] | None = field(default=None, compare=False)


def possession_of(host: str) -> str:
    """The topic of a line which gives away that the host of this name is, or was, possessed."""
    return f"{POSSESSIONS}/{host}"


def for_seat(id: str) -> str:
    """The topic of a line for the GM and one person's player alone (T18)."""
    return f"to {id}"


def public(item: T) -> Shown[T]:
    return Shown(item, ())


def secret(item: T, topic: str, *more: str) -> Shown[T]:
    """For those who may know about each of these sides or topics."""
    return Shown(item, (topic, *more))


def tailored(draw: Callable[[Sees], T]) -> Shown[T]:
    """For what holds the secrets of several sides: it is drawn from those that each may know."""
    return Shown(draw(lambda *topics: True), (), draw=draw)


def first_of(first: Shown[T], *rest: Shown[T]) -> Shown[T]:
    """Each audience gets the first of these that it may see."""
    return replace(first, otherwise=first_of(*rest)) if rest else first


@dataclass(frozen=True)
class Sight:
    """The topics that an audience may know. None is the GM, who knows all.

    `renames` has the present names, by id, for the log, and `aliases` hides the true ones. Players
    are `blind` to a hidden scene: not even what is public in it is let in.
    """

    topics: frozenset[str] | None
    renames: Mapping[str, str] = field(default_factory=dict)
    aliases: Aliases = field(default_factory=Aliases)
    blind: bool = False

    def sees(self, *topics: str) -> bool:
        if self.blind:
            return False
        return self.topics is None or all(covers(self.topics, topic) for topic in topics)

    def admit(self, offered: Iterable[Shown[T]]) -> list[T]:
        admitted = []
        for first in offered:
            shown: Shown[T] | None = first
            while shown and not self.sees(*shown.about):
                shown = shown.otherwise
            if shown:
                draw = None if self.topics is None else shown.draw  # the item is the GM's already
                admitted.append(draw(self.sees) if draw else shown.item)
        return admitted

    def refusal(self, error: VadeError) -> VadeError:
        """The error as this audience may hear it."""
        if not self.sees(*error.about):
            error = type(error)(error.otherwise)
        if self.aliases:
            error.phrase = self.aliases.in_refusal(error.phrase)
            error.args = (error.message,)
        return error


@dataclass(frozen=True)
class Seat:
    """Who is acting or looking: the GM, the player of some `people` or, with none, a spectator.

    `sides` are parts of the scene at hand, for a seat that is nobody's own, as in a duel. Such a
    seat knows only what every player does.
    """

    sides: frozenset[str] = frozenset()
    gm: bool = False
    people: frozenset[str] = frozenset()  # by their ids


GM = Seat(gm=True)
SPECTATOR = Seat()
