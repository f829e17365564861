"""The fields of a purification."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import ConfigDict, Field, ValidationInfo, field_validator

from vade.core.modifiers import Modifiers, modifiers_field
from vade.core.moves import Bonus
from vade.core.rulesets import Band, HouseNumbers, ruling
from vade.core.scene import Character, Rulings, Scene, lasting_field
from vade.core.schema.fields import Model, field

Side = Literal["attacker", "possessed"]
Outcome = Literal["purified", "possessed_culled", "attacker_culled", "submitted", "fled"]
ATTACKER: Side = "attacker"
POSSESSED: Side = "possessed"
LONGEST_INJURY = 500
TACTIC_HELP = "Injuries, for the odds (U8)"
Injury = Annotated[str, Field(max_length=LONGEST_INJURY)]


class Fighter(Character):
    modifier: Bonus = field(0, "Modifier", "All combat modifiers, summed")
    modifiers: Modifiers = modifiers_field()
    injury_table: Annotated[tuple[Injury, ...], Field(min_length=1, max_length=1000)] | None = (
        field(None, "Injury table", "The injuries that this side can suffer (U5)", rare=True)
    )
    injuries: tuple[Injury, ...] = lasting_field(
        (), "Injuries", "All that they carry (T7)", longest=10_000
    )
    dead: bool = lasting_field(False, "Dead", "The dead cannot join a scene (T7)", personal=True)

    @property
    def is_dead(self) -> bool:
        return self.dead


class Attacker(Fighter):
    side = ATTACKER
    pact: bool = field(False, "Angelic Pact", "Of a kind that can purify (U1)")
    intent: Literal["purify", "kill"] | None = field(
        None, "Intent", "If not given: purify with a pact, else kill", situation=True
    )

    @property
    def purifies(self) -> bool:
        """An attacker with a pact means to purify, unless their intent is to kill (U1)."""
        return self.pact and self.intent != "kill"


class Possessed(Fighter):
    side = POSSESSED
    purified: bool = lasting_field(
        False,
        "Purified",
        "Free of the Horrorterror (T7)",
        says=("is possessed again", "is purified"),
    )


BAND_STARTS = ("injury_from", "purified_from", "culled_from")


def _band_start(default: int, label: str) -> Any:
    help = "On the effect die. A band lasts until the next starts (U4)"
    return field(default, f"{label} from", help, low=1, high=101)


class House(HouseNumbers):
    model_config = ConfigDict(validate_default=True)  # the source's bands may not fit another die

    attack_die: int = field(20, "Attack die", "The sides of both dice (U2)", low=2, high=100)
    effect_from: int = field(
        11, "Effect from", "What a winner needs to roll for the effect (U3)", low=1, high=200
    )
    effect_die: int = field(20, "Effect die", "The sides of the second die (U4)", low=2, high=100)
    injury_from: int = _band_start(11, "Injury")
    purified_from: int = _band_start(19, "Purified")
    culled_from: int = _band_start(20, "Culled")

    @field_validator(*BAND_STARTS)
    @classmethod
    def _in_order(cls, start: int, info: ValidationInfo) -> int:
        if start > (sides := info.data.get("effect_die", 100)) + 1:
            raise ValueError(
                f"A d{sides} cannot show {start}. Give {sides + 1} for never, or less."
            )
        for key in reversed(BAND_STARTS):  # only those before this one have been read
            if start < info.data.get(key, 0):
                raise ValueError(
                    f"The bands go in order, and an earlier one starts at {info.data[key]}. "
                    "This cannot start before it."
                )
        return start

    def bands(self) -> Sequence[Band]:
        """What the effect die does (U4)."""
        return (
            Band("No wound", "", range(1, self.injury_from)),
            Band("Injury", "injury_from", range(self.injury_from, self.purified_from)),
            Band("Purified", "purified_from", range(self.purified_from, self.culled_from)),
            Band("Culled", "culled_from", range(self.culled_from, self.effect_die + 1)),
        )


class PurificationRulings(Rulings):
    effect_on: Literal["total", "natural", "any"] = ruling(
        "Effect on",
        "U3",
        total="the winner's total must reach the mark",
        natural="the winner's die alone must reach the mark",
        any="every win rolls for the effect",
    )


class Tactics(Model):
    attacker_flees_after: int | None = field(
        None, "Attacker flees after", TACTIC_HELP, low=1, high=50
    )
    possessed_flees_after: int | None = field(
        None, "Possessed flees after", TACTIC_HELP, low=1, high=50
    )
    possessed_submits_after: int | None = field(
        None, "Possessed submits after", TACTIC_HELP, low=1, high=50
    )


class InjuryCounts(NamedTuple):
    """How many injuries each side has suffered in this fight."""

    attacker: int
    possessed: int

    def of(self, side: Side) -> int:
        return self.attacker if side == ATTACKER else self.possessed


class State(Model):
    exchanges: int = field(0, "Exchanges", low=0, high=10**6)
    attacker_injuries: int = field(0, "Attacker's injuries", "In this fight", low=0, high=10**6)
    possessed_injuries: int = field(0, "Possessed's injuries", "In this fight", low=0, high=10**6)
    outcome: Outcome | None = field(None, "Outcome", hidden=True)
    judged: bool = field(False, "Judged", hidden=True)

    @property
    def injuries(self) -> InjuryCounts:
        return InjuryCounts(self.attacker_injuries, self.possessed_injuries)


class Purification(Scene):
    attacker: Attacker = field(Attacker, "Attacker")
    possessed: Possessed = field(Possessed, "Possessed")
    house: House = field(House, "House numbers", rare=True)
    rulings: PurificationRulings = field(PurificationRulings, "Rulings", rare=True)
    tactics: Tactics = field(Tactics, "Tactics", rare=True)
    state: State = field(State, "A fight under way", rare=True)

    def fighter(self, side: Side) -> Fighter:
        return self.attacker if side == ATTACKER else self.possessed

    def with_fighter(self, changed: Fighter) -> "Purification":
        """The scene with this fighter in place of the one on their side."""
        if isinstance(changed, Attacker):
            return self.but(attacker=changed)
        return self.but(possessed=changed)
