"""The moves of Possession."""

from vade.core.moves import Diceless, Opposed


class Attempt(Opposed):
    """The entity's try of this melee round."""

    rule = "P3"


class Withdraw(Diceless):
    """The entity gives up, and the target has resisted."""

    rule = "P4"


class ThrowOff(Diceless):
    """The target is rid of the entity. The campaign remembers that they threw it off."""

    rule = "T7"
