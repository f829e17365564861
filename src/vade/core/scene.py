"""A scene: a whole position of a game, with its characters, rulings and clock."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, ClassVar, Literal, Self

from vade.core.parts import ANYONE, part_of
from vade.core.phrases import Mention
from vade.core.schema.fields import LONGEST_NAME, LONGEST_NOTES, HoldEnd, Model, Spec, field, specs
from vade.core.text import sentence
from vade.core.time.calendar import Calendar


class Character(Model):
    """Someone on a side. With a name they have a record in the campaign (T6)."""

    side: ClassVar[str]  # the scene's field that holds them
    unnamed: ClassVar[str] = ""  # what to call one with no name, if not "the" and the side
    in_list: ClassVar[bool] = False  # their side holds several

    name: str | None = field(None, "Name", "A named character is remembered", longest=LONGEST_NAME)
    alias: str | None = field(
        None,
        "Alias",
        "All that players know them by, until you reveal names (T15)",
        longest=LONGEST_NAME,
        rare=True,
        shared=True,
        personal=True,
    )
    notes: str | None = field(
        None,
        "Notes",
        "For the GM alone",
        longest=LONGEST_NOTES,
        has_lines=True,
        rare=True,
        shared=True,
        personal=True,
    )
    # Its figures are for someone new. A person whom the campaign knows comes as they are (T6).
    from_bestiary: str | None = field(
        None, "Bestiary entry", hidden=True, shared=True, stored=False
    )

    @classmethod
    def if_unnamed(cls) -> str:
        return cls.unnamed or f"the {cls.side}"

    @property
    def called(self) -> str:
        return self.name or self.if_unnamed()

    @property
    def goes_by(self) -> str | None:
        """Their alias (T15). A house rule's own field of that name means something else."""
        return self.alias if self.alias and specs(type(self))["alias"].shared else None

    @property
    def title(self) -> str:
        """What they are called, at the start of a sentence."""
        return self.name or sentence(self.called)

    @property
    def mention(self) -> Mention:
        return Mention(self.side, self.called, bool(self.name), self.in_list)

    @property
    def part(self) -> str:
        """What a seat, a move or a secret of theirs goes by."""
        return part_of(self.side, self.called) if self.in_list else self.side

    @property
    def roller(self) -> Mention:
        """Who rolls, when they do."""
        return self.mention

    @property
    def is_dead(self) -> bool:
        """The dead cannot join a scene (T7). A game in which people die says who has."""
        return False


# Declares a running figure of a character's, which forms fold away since play keeps it (T7).
lasting_field = partial(field, rare=True, lasting=True)


class Mortal(Character):
    """Someone whom their own game cannot kill. They may die in another, which counts here (T6)."""

    dead: bool = lasting_field(False, "Dead", hidden=True, personal=True)

    @property
    def is_dead(self) -> bool:
        return self.dead


def hold_field(end: HoldEnd, label: str, help: str) -> Any:
    """Declare the field that names a character's holder, or their one host."""
    return lasting_field(None, label, help, longest=LONGEST_NAME, holds=end, names=ANYONE)


class Rulings(Model):
    """Where a source is silent. Each ruling is a choice, with its default first."""


class Seating(Model):
    players: tuple[str, ...] = field(
        (),
        "Run by players",
        "Sides or names. The GM runs the others, in secret; each game has its default (T9)",
        longest=50,
        names=ANYONE,
    )
    reveal: tuple[str, ...] = field(
        (), "Secrets opened", "Sides, odds, notes or names that players may see", longest=20
    )
    real_dice: tuple[str, ...] = field(
        (), "Sides that roll real dice", "vade asks for their dice", longest=20
    )
    hidden: bool = field(
        False, "Hidden", "Players learn nothing of it until you reveal it (T15)", shared=True
    )
    players_roll: bool = field(
        True,
        "Wait for players' dice",
        "A possession or an exchange waits for those who have seats (T14)",
        shared=True,
    )
    foe_plays: Literal["no", "tactic", "best"] = field(
        "no",
        "The foe plays itself",
        "The GM's side follows its tactic, or its best play",
        shared=True,
        readings={
            "no": "the GM moves the foe",
            "tactic": "the foe follows its tactic",
            "best": "the foe plays its best",
        },
    )


class Scene(Model):
    """Subclasses add a field for each side, their own `rulings`, and a `state` if they need one."""

    system: str = field("", "Game", hidden=True)
    calendar: Calendar = field(Calendar, "Calendar", rare=True)
    table: Seating = field(Seating, "Seats and secrets", rare=True)
    rulings: Rulings = field(Rulings, "Rulings", rare=True)

    def characters(self, side: str) -> tuple[Character, ...]:
        if side == ANYONE:
            return tuple(self.cast())
        held: Character | tuple[Character, ...] = getattr(self, side)
        return held if isinstance(held, tuple) else (held,)

    def cast(self) -> Iterator[Character]:
        for side in sides(type(self)):
            yield from self.characters(side)

    def recast(self, cast: list[Character]) -> Self:
        """The scene with these in place of `cast()`."""
        changes = {}
        for side in sides(type(self)).values():
            theirs = tuple(character for character in cast if character.side == side.key)
            changes[side.key] = theirs if side.is_list else theirs[0]
        return self.but(**changes)


@dataclass(frozen=True)
class Side:
    """A field of a scene that holds one character or, like a herd, a list of them."""

    key: str
    label: str
    role: type[Character]
    is_list: bool

    @property
    def one(self) -> str:
        """What one character on it is, such as "Exorcist" or "Victim"."""
        return self.role.__name__ if self.is_list else self.label


@cache
def sides(model: type[Scene]) -> Mapping[str, Side]:
    return {
        key: Side(key, spec.label, spec.model, is_list=spec.kind == "sections")
        for key, spec in specs(model).items()
        if issubclass(spec.model, Character)
    }


def cast_by_path(scene: Scene) -> dict[str, Character]:
    """The cast by their paths, such as `exorcist` and `victims.3`."""
    return {
        f"{key}.{number}" if side.is_list else key: character
        for key, side in sides(type(scene)).items()
        for number, character in enumerate(scene.characters(key), 1)
    }


@cache
def hold_fields(role: type[Character]) -> tuple[Spec, ...]:
    """The fields that say whom a character possesses, or who possesses them."""
    return tuple(spec for spec in specs(role).values() if spec.holds)
