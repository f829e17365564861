"""What only some games have. A game's System also inherits from each of these that it has."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, NamedTuple
from zlib import crc32

from vade.core.moves import Move
from vade.core.odds_models import Process
from vade.core.phrases import Phrase
from vade.core.rulesets import Ruleset
from vade.core.scene import Character, Scene
from vade.core.schema.changes import Changes, FieldPath
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import Model
from vade.core.system import S, System
from vade.core.text import percent
from vade.core.time.account import Gauge
from vade.core.time.calendar import Calendar
from vade.core.time.dues import Due
from vade.core.time.place import Place
from vade.core.time.routines import ROUTINE, Routine
from vade.core.views.log import Effect

LARGEST_FILE = 10_000_000  # of any kind that a scene takes
# A hidden field of one of a crowd: the `digest` of each figure that their file gave. By it a
# campaign tells a figure that was changed in the file from an older copy of their record (T6).
AS_READ = "as_read"

# In the hooks below, a character, ruleset or plan is of the game's own subclass: hence Any.


class HasConditions(System[S]):
    """Things befall its characters that outlast a scene (T7)."""

    @abstractmethod
    def conditions(self, character: Any, calendar: Calendar, /) -> Iterable[str]:
        """What has lasted, for the GM's view of the campaign."""

    def completed(self, character: Any, ruleset: Any, calendar: Calendar, /) -> Character:
        """Check a character who is new or changed, and fill in what follows from their figures."""
        unchanged: Character = character
        return unchanged

    def edited(self, character: Any, calendar: Calendar, /) -> Character:
        """Finish a character whom the GM has added or changed outside any scene."""
        unchanged: Character = character
        return unchanged


class KeepsTime(System[S]):
    """The campaign's clock does things to its characters (T8)."""

    first_date: ClassVar[datetime | None] = None  # local; with none, a campaign starts today

    @abstractmethod
    def dues(self, ruleset: Any, character: Any, place: Place, after: datetime, /) -> Sequence[Due]:
        """The next thing of each kind that time will do to a character."""


class HasReminders(System[S]):
    """Some of its figures are about time, and yet only the GM changes them."""

    @abstractmethod
    def reminders(self, scene: S) -> Iterable[Effect]:
        """What to log after an advance in this scene."""


class HasRoutines(KeepsTime[S]):
    """Some of its characters have a gauge that time drains, and standing orders to keep it up."""

    routine_side: ClassVar[str]  # the one character of a scene who can have them

    @abstractmethod
    def routine(self, scene: S, /) -> Routine:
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


@dataclass(frozen=True)
class Imported:
    """The fields that a file gave, and what the GM should check."""

    fields: Raw
    notes: Sequence[str] = ()


def digest(value: object) -> int:
    """Of a figure that a crowd's file gives, for the field AS_READ."""
    return crc32(str(value).encode())


@dataclass(frozen=True)
class BuiltIn:
    """What vade ships for an attachment. A scene gives its `name` in place of a file's."""

    name: str
    label: str
    read: Callable[[], Imported] = field(repr=False)


@dataclass(frozen=True)
class Attachment:
    """A file that a scene may name at `path`. Its fields go beside that key.

    `read(data, file_name)` gets bytes, so that no rule ever opens a path.
    """

    path: str
    label: str
    suffixes: tuple[str, ...]
    read: Callable[[bytes, str], Imported] = field(repr=False)
    largest: int = LARGEST_FILE
    is_sheet: bool = False  # it holds a whole character
    built_in: tuple[BuiltIn, ...] = ()


class ReadsFiles(System[S]):
    """Its scenes can take character sheets, tables or herds from files."""

    attachments: ClassVar[tuple[Attachment, ...]]


class HasTactics(System[S]):
    """Its odds depend on what the sides mean to do."""

    @abstractmethod
    def assumption(self, scene: S) -> str:
        """What the odds take the sides to do, as a clause: "both fight to the end"."""

    def gives_up(self, scene: S, part: str) -> Move | None:
        """The move by which this part's tactic now ends the scene, out of turn, if it does."""
        return None


class HasBestPlay(HasTactics[S]):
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


class HasRounds(System[S]):
    """It lasts a set number of rounds at most, so its odds come with the chance after each."""


class HasHosts(System[S]):
    """A scene may offer several people to try, so its odds come with a row for each."""

    @abstractmethod
    def hosts(self, scene: S) -> Sequence[Mapping[str, Any]] | None:
        """The rows, as JSON, or None if there is only one person."""


class Sequel(NamedTuple):
    """A scene of another `game` that can follow, about a `holder` and their `host` (T10)."""

    game: str
    label: str
    holder: Character
    host: Character


class HasSequel(System[S]):
    """One who is possessed in its scenes can be freed in another game."""

    @abstractmethod
    def sequel(self, scene: S) -> Sequel | None: ...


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


# What every game can be asked, whether or not it has the feature.


def attachments_of(system: System[Scene]) -> tuple[Attachment, ...]:
    return system.attachments if isinstance(system, ReadsFiles) else ()


def conditions_of(system: System[Scene], character: Character, calendar: Calendar) -> list[str]:
    return list(system.conditions(character, calendar)) if isinstance(system, HasConditions) else []


def dues_of(
    system: System[Scene], ruleset: Ruleset, character: Character, place: Place, after: datetime
) -> Sequence[Due]:
    return system.dues(ruleset, character, place, after) if isinstance(system, KeepsTime) else ()


def has_routine(system: System[Scene], character: Character) -> bool:
    can_have = isinstance(system, HasRoutines) and character.side == system.routine_side
    return can_have and getattr(character, ROUTINE) is not None


def reminders_of(system: System[Scene], scene: Scene) -> list[Effect]:
    return list(system.reminders(scene)) if isinstance(system, HasReminders) else []


def first_date_of(system: System[Scene] | None) -> datetime | None:
    return system.first_date if isinstance(system, KeepsTime) else None
