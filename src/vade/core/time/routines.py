"""Standing orders, which a character follows in one scene of theirs while time passes."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple, Protocol

from vade.core.phrases import Phrase
from vade.core.scene import Character
from vade.core.schema.fields import specs
from vade.core.table import Table
from vade.core.views.log import Effect

# A game with routines has these fields: a character's orders, and a scene's note of the other
# scene in which they are followed. The campaign fills that in, and heeds it if a move clears it.
ROUTINE, ELSEWHERE = "routine", "followed_in"


class Stage:
    """A scene's cast as the clock has brought them, but in that scene's situation (T6).

    `indexes` say where each of the cast is among all the characters who are on the clock.
    """

    def __init__(self, cast: Sequence[Character], indexes: Sequence[int]) -> None:
        self.indexes, self._cast = indexes, cast
        self._everyone: list[Character] = []
        self._seen: dict[int, tuple[Character, Character]] = {}
        self.steps: list[tuple[int, Character]] = []

    def open(self, everyone: list[Character]) -> None:
        """Start a night, in which changes are made to `everyone` and noted in `steps`."""
        self._everyone, self.steps = everyone, []

    @property
    def changed(self) -> set[int]:
        return {index for index, _ in self.steps}

    def __getitem__(self, at: int) -> Any:
        who = self._everyone[self.indexes[at]]
        if (seen := self._seen.get(at)) is None or seen[0] is not who:
            seen = self._seen[at] = who, _in_situation(who, self._cast[at])
        return seen[1]

    def __setitem__(self, at: int, who: Character) -> None:
        index = self.indexes[at]
        self._everyone[index] = _in_situation(who, self._everyone[index])
        self.steps.append((index, who))


def _in_situation(who: Character, of: Character) -> Character:
    theirs = {key: getattr(of, key) for key in _situation_keys(type(who))}
    return who if theirs.items() <= vars(who).items() else who.but(**theirs)


@cache
def _situation_keys(role: type[Character]) -> list[str]:
    return [key for key, spec in specs(role).items() if spec.situation]


class Headline(NamedTuple):
    """Something of a night that is told however long the advance is."""

    when: datetime
    effect: Effect


class RoutineRun(Protocol):
    """One character's standing orders, for the length of one advance."""

    @property
    def headlines(self) -> Sequence[Headline]: ...

    def next_night(self, after: datetime, /) -> datetime: ...

    def play(self, stage: Stage, table: Table, /) -> None:
        """Play the night that `next_night` last gave."""

    def summary(self) -> Sequence[Effect]:
        """The nights so far, in a few lines."""

    def warning(self, until: datetime, /) -> Phrase | None:
        """What to tell the GM first, if nights up to `until` cannot do what they are for."""

    def missed(self) -> Sequence[Effect]:
        """What could not be done. No night tells that itself."""


class Follower(NamedTuple):
    """A routine on the clock. `at` is where the one who follows it is among the characters."""

    at: int
    routine: RoutineRun
    stage: Stage
