"""A scene: a whole position of a game, with its characters, rulings and clock."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import ClassVar, Self

from vade.core.dice.rolls import Roller
from vade.core.schema.fields import LONGEST_NAME, Model, Spec, field, specs
from vade.core.text import capital
from vade.core.time.calendar import Calendar


class Character(Model):
    """Someone on a side. With a name they have a record in the campaign (T6)."""

    side: ClassVar[str]  # the scene's field that holds them
    unnamed: ClassVar[str] = ""  # what to call one with no name, if not "the" and the side

    name: str | None = field(None, "Name", "A named character is remembered", longest=LONGEST_NAME)

    @property
    def called(self) -> str:
        return self.name or self.unnamed or f"the {self.side}"

    @property
    def title(self) -> str:
        return capital(self.called)

    @property
    def roller(self) -> Roller:
        return Roller(self.side, self.called)

    @property
    def is_dead(self) -> bool:
        return bool(getattr(self, "dead", False))


class Rulings(Model):
    """Where a source is silent. Each ruling is a choice, with its default first."""


class Seating(Model):
    players: tuple[str, ...] = field(
        (),
        "Sides that players run",
        "The GM runs the others, in secret; each game has its default (T9)",
        longest=20,
    )
    reveal: tuple[str, ...] = field(
        (), "Secrets opened", "Sides, odds or notes that players may see", longest=20
    )
    real_dice: tuple[str, ...] = field(
        (), "Sides that roll real dice", "vade asks for their dice", longest=20
    )


class Scene(Model):
    """Subclasses add a field for each side, their own `rulings`, and a `state` if they need one."""

    system: str = field("", "Game", hidden=True)
    calendar: Calendar = field(Calendar, "Calendar", rare=True)
    table: Seating = field(Seating, "Seats and secrets", rare=True)
    rulings: Rulings = field(Rulings, "Rulings", rare=True)

    def characters(self, side: str) -> tuple[Character, ...]:
        held: Character | tuple[Character, ...] = getattr(self, side)
        return held if isinstance(held, tuple) else (held,)

    def cast(self) -> Iterator[Character]:
        for side in sides(type(self)):
            yield from self.characters(side)

    def recast(self, cast: list[Character]) -> Self:
        """The scene with these in place of `cast()`."""
        changes = {}
        for side, spec in sides(type(self)).items():
            theirs = tuple(character for character in cast if character.side == side)
            changes[side] = theirs if spec.kind == "sections" else theirs[0]
        return self.but(**changes)


@cache
def sides(model: type[Scene]) -> Mapping[str, Spec]:
    """The fields that hold a character, or a list of them."""
    return {key: spec for key, spec in specs(model).items() if issubclass(spec.model, Character)}


def role(model: type[Scene], side: str) -> type[Character]:
    held = sides(model)[side].model
    assert issubclass(held, Character)
    return held
