"""What a game must supply. Only `turn` and `play` have no default."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from vade.core.errors import BadInput
from vade.core.moves import Move, Turn
from vade.core.odds_models import Chain, Ended, Lever, Problem, Process, Step
from vade.core.scene import Character, Scene, sides
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import Model, Spec, specs
from vade.core.schema.paths import Changes
from vade.core.table import Table
from vade.core.text import sentence
from vade.core.time.calendar import Calendar
from vade.core.time.clock import Due
from vade.core.time.place import Place
from vade.core.views.shapes import Card, Fact, Shape
from vade.core.views.visibility import Shown, public, secret

S = TypeVar("S", bound=Scene)
LARGEST_FILE = 10_000_000  # of any kind that a scene takes


@dataclass(frozen=True)
class Imported:
    """The fields that a file gave, and what the GM should check."""

    fields: Raw
    notes: Sequence[str] = ()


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


class Goal(NamedTuple):
    """What a planner follows: one outcome, or several together."""

    key: str
    label: str
    outcomes: tuple[str, ...]

    def chance(self, chances: Mapping[str, float]) -> float:
        return min(1.0, sum(chances.get(outcome, 0.0) for outcome in self.outcomes))


class System(ABC, Generic[S]):
    """One game's rules. Scenes are immutable, and rules roll and log through the table."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str] = ""
    source: ClassVar[str] = ""
    scene: type[S]
    moves: ClassVar[tuple[type[Move], ...]]
    outcomes: ClassVar[Mapping[str, str]]  # labels by key
    goals: ClassVar[Mapping[str, Goal]] = {}  # outcomes that planners take together, and first
    example: ClassVar[str]  # a working scene, as TOML

    gm_sides: ClassVar[tuple[str, ...]] = ()  # those that the GM runs by default (T9)
    duel: ClassVar[bool] = False  # two players can play it with no GM
    rules: ClassVar[Mapping[str, str]] = {}  # a sentence or two by rule number
    means: ClassVar[Mapping[str, str]] = {"moves": "Moves to come"}
    unit: ClassVar[str] = "move"  # what a contest's length is counted in; "" if it never ends
    by_round: ClassVar[bool] = False  # the odds come with the chance after each of those
    attachments: ClassVar[tuple[Attachment, ...]] = ()
    default_now: ClassVar[datetime | None] = None  # local; None is the present
    best_play: ClassVar[Mapping[str, Changes]] = {}  # by side, what makes it play its best
    plan: ClassVar[type[Model] | None] = None  # the arguments of `forecast`

    @property
    def sides(self) -> Mapping[str, Spec]:
        """The scene's fields that hold a character, or a list of them."""
        model: type[Scene] = self.scene
        return sides(model)

    @property
    def rulings(self) -> type[Model]:
        model: type[Scene] = self.scene
        return specs(model)["rulings"].model

    # Play

    @abstractmethod
    def turn(self, scene: S) -> Turn:
        """Who is to move and what is open, or the outcome."""

    @abstractmethod
    def play(self, scene: S, move: Move, table: Table) -> S:
        """The scene after a move that `turn` offered."""

    def ready(self, scene: S, before: S | None, table: Table) -> S:
        """Check a scene that starts, or that `set` has changed from `before`, and complete it."""
        return scene

    def state(self, scene: S) -> dict[str, Any]:
        """The figures of `vade play --json`."""
        state: Model | None = getattr(scene, "state", None)
        return state.model_dump(mode="json") if state else {}

    def facts(self, scene: S) -> dict[str, int]:
        return {}

    def view(self, scene: S) -> Iterable[Shown[Shape]]:
        """What the scene looks like, each shape with the secrets that it gives away."""
        for key, value in self.state(scene).items():
            yield public(Fact(sentence(key.replace("_", " ")), str(value)))
        for character in scene.cast():
            figures = [
                Fact(spec.label, str(getattr(character, key)))
                for key, spec in specs(type(character)).items()
                if key != "name"
            ]
            yield secret(Card(character.title, sentence(character.side), figures), character.side)

    # Characters

    def settle(self, character: Any, rulings: Any, calendar: Calendar, /) -> Character:
        """Check a character who is new or edited, and complete them."""
        settled: Character = character
        return settled

    def edited(self, character: Any, calendar: Calendar, /) -> Character:
        """Complete a character whom the GM has added or changed outside any scene."""
        edited: Character = character
        return edited

    def dues(self, rulings: Any, character: Any, place: Place, after: datetime, /) -> Sequence[Due]:
        """The next thing of each kind that time will do to a character."""
        return ()

    def conditions(self, character: Any, calendar: Calendar, /) -> Iterable[str]:
        """What has lasted (T7), for the GM's view of the campaign."""
        return ()

    # Odds

    def problem(self, scene: S) -> Problem:
        """The game from here, for the solvers. By default everyone makes the obvious move."""
        if outcome := self.turn(scene).outcome:
            return Ended(outcome, ("moves",))
        return Chain(scene, self._obvious_step, ("moves",))

    def _obvious_step(self, scene: S, table: Table) -> Step:
        turn = self.turn(scene)
        after = self.play(scene, (turn.obvious or next(iter(turn.moves)))(), table)
        outcome = self.turn(after).outcome
        return Step(None if outcome else after, outcome, (1,))

    def assumption(self, scene: S) -> str:
        """In a game with tactics: what the odds take the sides to do, as a clause."""
        return ""

    def stakes(self, scene: S) -> Mapping[str, float] | None:
        """What each outcome is worth to the first side, in a game that has stakes."""
        return None

    def aim(self, scene: S, move: Move) -> S | None:
        """In a game whose odds are those of one move: the scene whose odds are this move's."""
        return None

    def workings(self, scene: S) -> Iterable[Shown[Shape]]:
        """The sums and caveats that belong beside the odds."""
        return ()

    def levers(self, scene: S) -> Iterator[Lever]:
        """The changes that `vade matters` weighs, besides the rulings."""
        for side, held in self.sides.items():
            for key, spec in specs(held.model).items() if held.kind == "section" else ():
                character = getattr(scene, side)
                value, label = getattr(character, key), f"{character.title}: {spec.label}"
                if spec.lasting or spec.hidden or value is None:
                    continue
                if spec.kind == "bool":
                    switch = f"{label} {'off' if value else 'on'}"
                    yield Lever(switch, {f"{side}.{key}": not value}, side)
                elif spec.kind == "int":
                    yield Lever(f"{label} +1", {f"{side}.{key}": value + 1}, side)

    def forecast(self, scene: S, plan: Any) -> Process:
        """The months ahead under a `plan`. Its field `herd` is the size that `smallest` varies."""
        raise BadInput(f"{self.title} has no forecast. Its odds cover the whole contest.")
