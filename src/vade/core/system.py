"""What every game can be asked. `features` has the larger things that only some have."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from vade.core.attachments import Attachment
from vade.core.dice.rolls import Rolled
from vade.core.moves import Move, Turn
from vade.core.odds_models import Chain, Ended, Lever, Problem, Step
from vade.core.scene import Character, Scene, Side, sides
from vade.core.schema.changes import Change
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import Model, specs
from vade.core.table import Table, dead_refusal
from vade.core.text import sentence
from vade.core.time.calendar import Calendar
from vade.core.time.dues import Due
from vade.core.time.place import Place
from vade.core.views.actions import Edit, edit
from vade.core.views.log import Effect
from vade.core.views.pieces import Viewed
from vade.core.views.shapes import Card, Fact, Grid, Remark, Shape, Tone
from vade.core.views.visibility import GM_ONLY, Shown, public, secret

S = TypeVar("S", bound=Scene)


class Sequel(NamedTuple):
    """A scene of another `game` that can follow, about a `holder` and their `host` (T10)."""

    game: str
    label: str
    holder: Character
    host: Character


class System(ABC, Generic[S]):
    """One game's rules. Scenes are immutable, and rules roll and log through the table.

    A house rule's own helpers share this namespace, so a new hook needs a name that they would not
    have. A character or ruleset in a hook is of the game's own subclass: hence Any.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    base_game: ClassVar[str] = ""  # the role-playing game that these are house rules for
    summary: ClassVar[str] = ""
    source: ClassVar[str] = ""
    scene: type[S]
    moves: ClassVar[tuple[type[Move], ...]]
    outcomes: ClassVar[Mapping[str, str]]  # labels by key
    example: ClassVar[str]  # a working scene, as TOML

    party_example: ClassVar[str] = ""  # another, for a whole table of players
    in_demo: ClassVar[Mapping[str, object]] = {}  # changes to the example, to share a campaign
    gm_sides: ClassVar[tuple[str, ...]] = ()  # those that the GM runs by default (T9)
    duel: ClassVar[bool] = False  # two players can play it with no GM
    rolls_under: ClassVar[bool] = False  # in a house rule, a bonus lowers a roll (T2)
    rules: ClassVar[Mapping[str, str]] = {}  # a sentence or two by rule number, to be `worded`
    unit: ClassVar[str] = "move"  # what a contest's length is counted in
    means: ClassVar[Mapping[str, str]] = {"moves": "Moves to come"}  # labels, by key
    tones: ClassVar[Mapping[str, Tone]] = {}  # of the outcomes, by key
    no_odds: ClassVar[tuple[str, ...]] = ()  # globs of the fields that cannot change the odds
    minor_rolls: ClassVar[tuple[str, ...]] = ()  # the rules whose dice do not decide a move
    in_prose: ClassVar[bool] = False  # its players write between the rolls
    has_rounds: ClassVar[bool] = False  # so many at most, and its odds give the chance after each
    first_date: ClassVar[datetime | None] = None  # local; with none, a campaign starts today
    file_attachments: ClassVar[tuple[Attachment, ...]] = ()

    @property
    def sides(self) -> Mapping[str, Side]:
        """The scene's fields that hold a character, or a list of them."""
        model: type[Scene] = self.scene
        return sides(model)

    def rules_card(self, ruleset: Any, /) -> Sequence[Grid]:
        """The rules on one page, to be `worded`, if `rules` would not fit."""
        return ()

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

    def following_on(self, values: Raw, table: Table, /) -> Raw:
        """A follow-on scene's values, without what its new cast cannot take over (T10)."""
        return values

    def sequel_of(self, scene: S, /) -> Sequel | None:
        """Another game in which one who was possessed in this scene can be freed."""
        return None

    def move_to_give_up(self, scene: S, part: str, /) -> Move | None:
        """The move by which this part's tactic now ends the scene, out of turn, if it does."""
        return None

    def also_counts(self, rolled: Sequence[Rolled], /) -> str:
        """What the dice of a plain `roll` come to in this game, besides their total."""
        return ""

    def state(self, scene: S) -> dict[str, Any]:
        """The figures of `vade play --json`."""
        state: Model | None = getattr(scene, "state", None)
        return state.model_dump(mode="json") if state else {}

    def facts(self, scene: S) -> dict[str, int]:
        return {}

    def view(self, scene: S) -> Iterable[Shown[Viewed]]:
        """What the scene looks like, each shape with the secrets that it gives away."""
        held: Model | None = getattr(scene, "state", None)
        for key, value in self.state(scene).items():
            edits = [Edit(f"state.{key}")] if held and key in specs(type(held)) else []
            yield public(Fact(sentence(key.replace("_", " ")), str(value), edits))
        for character in scene.cast():
            figures = [
                Fact(spec.label, str(getattr(character, key)), [edit(character, key)])
                for key, spec in specs(type(character)).items()
                if key != "name" and not spec.shared
            ]
            yield secret(Card(character.title, sentence(character.side), figures), character.side)

    # Characters, and what time does to them

    def completed_character(self, who: Any, ruleset: Any, calendar: Calendar, /) -> Any:
        """Check someone who is new or changed, and fill in what follows from their figures."""
        return who

    def edited_character(self, who: Any, calendar: Calendar, /) -> Any:
        """Finish someone whom the GM has added or changed outside any scene."""
        return who

    def lasting_conditions(self, who: Any, calendar: Calendar, /) -> Iterable[str]:
        """What has outlasted their scenes, for the GM's view of the campaign (T7)."""
        return ()

    def next_dues(self, ruleset: Any, who: Any, place: Place, after: datetime, /) -> Sequence[Due]:
        """The next thing of each kind that time will do to them (T8)."""
        return ()

    def clock_reminders(self, scene: S, /) -> Iterable[Effect]:
        """What to log after an advance, of figures about time that only the GM changes."""
        return ()

    def worked_out(self, who: Any, ruleset: Any, calendar: Calendar, /) -> Iterable[Fact]:
        """For a character's card: what follows from their own figures, and from no one else's."""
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

    def no_odds_in(self, scene: S, /) -> Iterable[str]:
        """More globs like `no_odds`, for the fields that change nothing in this one scene."""
        return ()

    def odds_assumption(self, scene: S, /) -> str:
        """What the odds take the sides to do, if they have tactics: "both fight to the end"."""
        return ""

    def workings(self, scene: S) -> Iterable[Shown[Shape]]:
        """The sums and caveats that belong beside the odds."""
        return ()

    def levers(self, scene: S) -> Iterator[Lever]:
        """The changes that `vade matters` weighs, besides the rulings."""
        for character in scene.cast():
            if not self.sides[character.side].is_list:
                yield from _small_changes(character)


def refuse_dead(*cast: Character) -> None:
    """For what the odds work out too, where no die is rolled that would be refused (T7)."""
    if dead := next((who for who in cast if who.is_dead), None):
        raise dead_refusal(dead.mention)


def left_out(cast: Iterable[Character]) -> Iterator[Shown[Shape]]:
    """For `workings`. Only the GM is told, since they may have died in a hidden scene (T15)."""
    for who in (who for who in cast if who.is_dead):
        text = f"{who.title} is dead, so the odds leave them out."
        yield secret(Remark(text, warning=True), GM_ONLY)


def _small_changes(character: Character) -> Iterator[Lever]:
    """Each of a character's switches flipped, and each number raised by 1."""
    side = character.side
    for key, spec in specs(type(character)).items():
        value, label = getattr(character, key), f"{character.title}: {spec.label}"
        if spec.lasting or spec.hidden or value is None:
            continue
        if spec.kind == "bool":
            switch = f"{label} {'off' if value else 'on'}"
            yield Lever(switch, [Change.set(f"{side}.{key}", not value)], side)
        elif spec.kind == "int":
            yield Lever(f"{label} +1", [Change.set(f"{side}.{key}", value + 1)], side)
