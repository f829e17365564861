"""The fields of a purification, and its moves."""

from typing import Annotated, Any, Literal

from pydantic import Field

from vade.core.moves import Diceless, Opposed
from vade.core.scene import Character, Rulings, Scene
from vade.core.schema.fields import REQUIRED, Model, field

Side = Literal["attacker", "possessed"]
Outcome = Literal["purified", "possessed_culled", "attacker_culled", "submitted", "fled"]
ATTACKER: Side = "attacker"
POSSESSED: Side = "possessed"
LONGEST_INJURY = 500
Injury = Annotated[str, Field(max_length=LONGEST_INJURY)]


class Fighter(Character):
    modifier: int = field(0, "Modifier", "All combat modifiers, summed", low=-100, high=100)
    injury_table: Annotated[tuple[Injury, ...], Field(min_length=1, max_length=1000)] | None = (
        field(None, "Injury table", "The injuries that this side can suffer (U5)", rare=True)
    )
    injuries: tuple[Injury, ...] = field(
        (), "Injuries", "All that they carry (T7)", longest=10_000, rare=True, lasting=True
    )
    dead: bool = field(False, "Dead", "The dead cannot join a scene (T7)", rare=True, lasting=True)

    @property
    def is_dead(self) -> bool:
        return self.dead


class Attacker(Fighter):
    side = ATTACKER
    pact: bool = field(False, "Angelic Pact", "Of a kind that can purify (U1)")
    intent: Literal["purify", "kill"] | None = field(
        None, "Intent", "If not given: purify with a pact, else kill"
    )

    @property
    def purifies(self) -> bool:
        return self.pact and self.intent != "kill"


class Possessed(Fighter):
    side = POSSESSED
    purified: bool = field(
        False, "Purified", "Free of the Horrorterror (T7)", rare=True, lasting=True
    )


class PurificationRulings(Rulings):
    effect_on: Literal["total", "natural", "any"] = field(
        "total", "Effect on", "U3: the winner's total must be 11 or more, or their die, or neither"
    )


def _after(label: str) -> Any:
    return field(None, label, "Injuries, for the odds (U8)", low=1, high=50)


class Tactics(Model):
    attacker_flees_after: int | None = _after("Attacker flees after")
    possessed_flees_after: int | None = _after("Possessed flees after")
    possessed_submits_after: int | None = _after("Possessed submits after")


class State(Model):
    exchanges: int = field(0, "Exchanges", low=0, high=10**6)
    attacker_injuries: int = field(0, "Attacker's injuries", "In this fight", low=0, high=10**6)
    possessed_injuries: int = field(0, "Possessed's injuries", "In this fight", low=0, high=10**6)
    outcome: Outcome | None = field(None, "Outcome", hidden=True)
    judged: bool = field(False, "Judged", hidden=True)


class Purification(Scene):
    attacker: Attacker = field(Attacker, "Attacker")
    possessed: Possessed = field(Possessed, "Possessed")
    rulings: PurificationRulings = field(PurificationRulings, "Rulings", rare=True)
    tactics: Tactics = field(Tactics, "Tactics", rare=True)
    state: State = field(State, "A fight under way", rare=True)

    def fighter(self, side: Side) -> Fighter:
        return self.attacker if side == ATTACKER else self.possessed


class Exchange(Opposed):
    """Both roll d20, and the higher total lands an attack. The bonus is the attacker's."""

    rule = "U2"


class Submit(Diceless):
    """The possessed yields, and is purified."""

    rule = "U6"


class Flee(Diceless):
    """One side runs, or both."""

    rule, bare = "U6", "who"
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
