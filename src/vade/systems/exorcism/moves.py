"""The moves of an exorcism."""

from typing import Annotated, Any, Literal

from pydantic import Field

from vade.core.moves import Diceless, Opposed, Rolling
from vade.core.parts import ANYONE
from vade.core.schema.fields import LONGEST_NAME, REQUIRED, field, like, specs
from vade.systems.exorcism.fields import Ally


def _at(rare: bool = True, default: str = "the first exorcist who is not out (X22)") -> Any:
    help = f"If nobody is named, {default}"
    return field(None, "At", help, longest=LONGEST_NAME, rare=rare, names=ANYONE)


def _figure(key: str, rare: bool = True) -> Any:
    """One of an ally's figures, which their record or its default gives if the move does not."""
    return like(Ally, key, specs(Ally)[key].cited, rare=rare)


class Contesting(Opposed):
    """A move that is an opposed EGO roll."""

    dice_hint = (
        "Each 3d6 in order, any faith roll before its EGO roll, as totals or faces: 11 6+5+1"
    )
    own_dice_hint = "Any 3d6 for faith, then your 3d6 for EGO, as totals or faces: 11 6+5+1"
    faith: Annotated[int, Field(ge=1, le=50)] | Literal["off"] | None = field(
        None, "Faith skill", "Another skill's roll for this move, or off (X4)", rare=True
    )


class Initiate(Diceless):
    """Spend a Phase on beginning the rite."""

    rule, filler = "X8", True


class Press(Contesting):
    """Roll EGO against the possessor, to build up the tally that casts it out."""

    rule = "X10"


class Fight(Contesting):
    """The possessor rolls EGO back, for its own tally. It has half DCV until its next Phase."""

    rule = "X10"
    at: str | None = _at()


class Act(Diceless):
    """Spend the Phase on any ordinary action, which the table resolves."""

    rule, filler, narrated = "X12", True, True


class Strike(Rolling):
    """The possessor attacks. A hit that hurts disrupts the exorcist."""

    rule = "X12"
    dice_hint = "The 3d6 to hit, then any damage, as totals or faces: 6+2+1 14"
    at: str | None = _at()


class Disengage(Contesting):
    """Try to break off the contest."""

    rule, ends = "X14", "If it works, the contest is over."
    at: str | None = _at()


class Recover(Diceless):
    """The exorcist loses this Phase to a disruption."""

    rule, filler = "X13", True


class Jump(Diceless):
    """The possessor leaves its host for the beaten exorcist."""

    rule = "X16"
    mind_control: int | None = field(
        None, "Mind Control", "Its effect on the new host", low=0, high=1000, gm=True, asked=True
    )


class Stay(Diceless):
    """The possessor keeps its host."""

    rule = "X16"


class Skip(Diceless):
    """Play out the initiation, up to the opening roll or a foe's Phase."""

    rule, filler, caption = "X8", True, "Skip the initiation"


class Disrupt(Diceless):
    """Damage or broken contact lowers the exorcist's tally, and costs their next Phase."""

    rule = "X13"
    at: str | None = _at()


class Hurt(Diceless):
    """Take STUN from anyone, for a blow that the table resolved. It disrupts an exorcist too."""

    rule, bare = "X24", "stun"
    stun: int = field(REQUIRED, "STUN to take off", "After defences", low=1, high=1000)
    at: str | None = _at(rare=False)


class Heal(Diceless):
    """Give STUN back to anyone. Above 0, one who was knocked out is back in the scene."""

    rule, bare = "X24", "stun"
    asks_whom = True
    stun: int = field(REQUIRED, "STUN to give back", "Any excess is wasted", low=1, high=2000)
    at: str | None = _at(rare=False, default="the only one who has lost STUN")


class Pass(Diceless):
    """Whoever is to act does nothing, as when they are Stunned. It has no other cost."""

    rule, caption = "X13", "Pass this Phase"


class Abandon(Diceless):
    """An exorcist gives up or is dragged away. There is no Drain."""

    rule, ends = "X15", "This ends their contest."
    at: str | None = _at()


class Join(Diceless):
    """An ally or a foe arrives. One whom the campaign knows needs only a name."""

    rule, bare = "X22", "name"
    name: str = field(REQUIRED, "Name", longest=LONGEST_NAME)
    foe: bool = field(False, "Foe", "Fights the party, and is run by the GM (X27)")
    ego: int | None = _figure("ego", rare=False)
    spd: int | None = _figure("spd", rare=False)
    bystander: bool = field(False, "Bystander", "Can be struck, but never exorcises")
    overall_levels: int | None = _figure("overall_levels")
    dex: int | None = _figure("dex")
    dcv: int | None = _figure("dcv")
    stun: int | None = _figure("stun", rare=False)
    defence: int | None = _figure("defence")
    rec: int | None = _figure("rec")
