"""The moves of Possession, and their arguments."""

from typing import Any

from vade.core.moves import Diceless, Opposed
from vade.core.parts import ANYONE
from vade.core.schema.fields import LONGEST_NAME, REQUIRED, field
from vade.systems.possession.fields import Save


def _at(label: str, help: str, rare: bool = True) -> Any:
    return field(None, label, help, longest=LONGEST_NAME, rare=rare, names=ANYONE)


class Attempt(Opposed):
    """The entity's try of this melee round."""

    rule, bare = "P3", "at"
    waits_for_players = True
    dice_hint = "The entity's die, then the target's, with a space between"
    own_dice_hint = "Your die"
    at: str | None = _at("On", "Whom it tries; by its tactic if not given (P11)")


class Withdraw(Diceless):
    """The entity gives up, and the target has resisted."""

    rule, ends = "P4", "This ends the struggle."


class OneMoreRound(Diceless):
    """The entity gets another attempt, even if it had used them all."""

    rule = "P4"


class Fail(Diceless):
    """Someone has just failed a save, which counts against them until it wears off."""

    rule, bare, caption = "P12", "save", "Fails a save"
    save: Save = field(REQUIRED, "Against", "A will-controlling spell of the entity's, or horror")
    at: str | None = _at("Who", "The target if not given", rare=False)


class Free(Diceless):
    """An entity in energy form leaves the host that it already held."""

    rule, caption = "P12", "Free its host"


class ThrowOff(Diceless):
    """A host is rid of the entity. The campaign remembers that they threw it off."""

    rule, bare = "T7", "at"
    at: str | None = _at("Who", "Whoever was taken in this scene if not given")
