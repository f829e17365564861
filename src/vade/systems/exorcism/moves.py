"""The moves of an exorcism."""

from typing import Annotated, Literal

from pydantic import Field

from vade.core.moves import Diceless, Opposed, Rolling
from vade.core.schema.fields import field


class Contesting(Opposed):
    """A move that is an opposed EGO roll."""

    faith: Annotated[int, Field(ge=1, le=50)] | Literal["off"] | None = field(
        None, "Faith skill", "Another skill's roll for this move, or off (X4)", rare=True
    )


class Initiate(Diceless):
    """Spend a Phase on beginning the rite."""

    rule = "X8"


class Press(Contesting):
    """The exorcist's opposed EGO roll."""

    rule = "X10"


class Fight(Contesting):
    """The possessor's opposed EGO roll. It has half DCV until its next Phase."""

    rule = "X10"


class Act(Diceless):
    """The possessor does something else, which the table resolves."""

    rule = "X12"


class Strike(Rolling):
    """The possessor attacks. A hit that hurts disrupts the exorcist."""

    rule = "X12"


class Disengage(Contesting):
    """Try to break off the contest."""

    rule = "X14"


class Recover(Diceless):
    """The exorcist loses this Phase to a disruption."""

    rule = "X13"


class Jump(Diceless):
    """The possessor leaves its host for the beaten exorcist."""

    rule = "X16"


class Stay(Diceless):
    """The possessor keeps its host."""

    rule = "X16"


class Skip(Diceless):
    """Play out the initiation, up to the opening roll."""

    rule = "X8"


class Disrupt(Diceless):
    """Damage or broken contact costs the exorcist 1 and their next Phase."""

    rule = "X13"


class Pass(Diceless):
    """Skip the present Phase, at no other cost."""

    rule = "X13"


class Abandon(Diceless):
    """End it: the exorcist is knocked out or gives up. There is no Drain."""

    rule = "X15"
