"""The larger things that only some games have. A game's System inherits from each that it has."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, NamedTuple

from vade.core.moves import Move
from vade.core.odds_models import Process
from vade.core.phrases import Phrase
from vade.core.scene import Character, Scene
from vade.core.schema.changes import Changes, FieldPath
from vade.core.schema.fields import Model
from vade.core.system import S, System
from vade.core.text import percent
from vade.core.time.account import Gauge
from vade.core.time.calendar import Calendar
from vade.core.time.routines import ROUTINE, RoutineRun

# In the hooks below, a character, ruleset or plan is of the game's own subclass: hence Any.


class HasRoutines(System[S]):
    """Some of its characters have a gauge that time drains, and standing orders to keep it up."""

    routine_side: ClassVar[str]  # the one character of a scene who can have them

    @abstractmethod
    def routine(self, scene: S, /) -> RoutineRun:
        """The orders of the scene's one character who has any, ready for an advance."""

    @abstractmethod
    def alone(self, character: Any, calendar: Calendar, /) -> S:
        """Where someone who has been in no scene follows their routine."""

    @abstractmethod
    def gauge(self, character: Any, /) -> Gauge | None: ...

    @abstractmethod
    def neglect(
        self, character: Any, ruleset: Any, calendar: Calendar, until: datetime, /
    ) -> Phrase | None:
        """A warning, if time up to `until` may ruin a character for want of a routine."""


class HasBestPlay(System[S]):
    """Its sides choose between moves, and play for stakes."""

    @abstractmethod
    def stakes(self, scene: S) -> Mapping[str, float]:
        """What each outcome is worth to the first side."""

    @abstractmethod
    def best_play(self, side: str) -> Changes:
        """The changes that make this side play its best."""

    def one_on_one(self, scene: S) -> "Focus | None":
        """The part of a scene that has a best play, if the whole has none."""
        return None


class HasHosts(System[S]):
    """A scene may offer several people to try, so its odds come with a row for each."""

    @abstractmethod
    def hosts(self, scene: S) -> Sequence[Mapping[str, Any]] | None:
        """The rows, as JSON, or None if there is only one person."""


class Goal(NamedTuple):
    """What a planner follows: one outcome, several together, or else the `mean` length."""

    key: str
    label: str
    outcomes: tuple[str, ...]
    mean: str = ""

    def chance(self, chances: Mapping[str, float]) -> float:
        return min(1.0, sum(chances.get(outcome, 0.0) for outcome in self.outcomes))

    def said(self, figure: float) -> str:
        """Such as "Purified 41.0%", or "7.2 exchanges"."""
        if self.mean:
            return f"{figure:,.1f} {self.mean}"
        return f"{self.label} {percent(figure, certain=False)}"


class Focus(NamedTuple):
    """The changes that leave a scene one set of odds, and a sentence that says whose they are."""

    changes: Changes
    note: str


class NeverEnds(System[S]):
    """Its scenes go on for ever, so its odds and outcomes are those of one move."""

    goal: ClassVar[Goal]  # what planners follow, unless they are told otherwise
    whom: ClassVar[str] = ""  # the path of a list of names that says whom the odds mean

    @abstractmethod
    def aimed(self, scene: S, move: Move) -> S | None:
        """The scene whose odds are this move's, if the move has any."""

    def focus(self, scene: S, varied: Sequence[FieldPath], /) -> Focus | None:
        """Whom planners follow, if the scene has odds for each of several characters."""
        return None


class HasForecast(System[S]):
    """The weeks ahead can be followed under a plan."""

    plan: ClassVar[type[Model]]
    sized_by: ClassVar[str]  # the plan's number of which the smallest safe value can be sought

    @abstractmethod
    def forecast(self, scene: S, plan: Any, /) -> Process: ...


def has_routine(system: System[Scene], character: Character) -> bool:
    can_have = isinstance(system, HasRoutines) and character.side == system.routine_side
    return can_have and getattr(character, ROUTINE) is not None
