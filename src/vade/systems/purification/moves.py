"""The moves of Purification, and their arguments."""

from typing import Literal

from vade.core.moves import Diceless, Opposed
from vade.core.schema.fields import REQUIRED, field
from vade.systems.purification.fields import LONGEST_INJURY, Side


class Exchange(Opposed):
    """Both roll, and the higher total lands an attack. The bonus is the attacker's."""

    rule, waits_for_players = "U2", True
    dice_hint = "The attacker's die, the possessed's, then any for the effect, with spaces between"
    own_dice_hint = "Your die to attack, then after a space the one for the effect, if you land it"


class Submit(Diceless):
    """The possessed yields, and is purified."""

    rule, ends = "U6", "This ends the fight."


class Flee(Diceless):
    """One side runs, or both."""

    rule, bare = "U6", "who"
    ends = "This ends the fight."
    who: Literal["attacker", "possessed", "both"] | None = field(
        None, "Who", "The attacker, unless a player flees", gm=True
    )


class Describe(Diceless):
    """Say what a side's latest injury is."""

    rule, bare = "U5", "text"
    who: Side = field(REQUIRED, "Whose")
    text: str = field(REQUIRED, "Injury", longest=LONGEST_INJURY)


class Judge(Diceless):
    """Answer the law's two questions about a culling."""

    rule = "U7"
    lawful_bearer: bool = field(
        REQUIRED, "Lawful bearer", "Did the dead troll bear a ritual or a pact, and use it justly?"
    )
    for_its_sake: bool = field(
        REQUIRED, "Killed for its sake", "Was the killing for the sake of such a ritual or pact?"
    )
