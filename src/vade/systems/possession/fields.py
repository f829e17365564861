"""The fields of a possession."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import create_model

from vade.core.modifiers import Modifiers, modifiers_field
from vade.core.moves import Bonus
from vade.core.parts import ANYONE
from vade.core.rulesets import HouseNumbers, ruling
from vade.core.scene import Mortal, Rulings, Scene, hold_field, lasting_field
from vade.core.schema.fields import LONGEST_LIST, LONGEST_NAME, REQUIRED, Meaning, Model, field
from vade.core.text import as_label
from vade.core.time.calendar import Moment
from vade.systems.possession.rules.circumstances import CIRCUMSTANCES, Circumstance

ENTITY, TARGET, OTHERS = "entity", "target", "others"
MOST_OTHERS, MOST_ATTEMPTS = 20, 1000
MEANINGS = {key: Meaning(when, worth) for key, (worth, when) in CIRCUMSTANCES.items()}
Alignment = Literal[
    "principled", "scrupulous", "unprincipled", "anarchist", "miscreant", "aberrant", "diabolic",
    "good", "selfish", "evil",
]  # fmt: skip
# The circumstances that describe a person, and so go with them from scene to scene (T6).
PERSONAL = (
    "strong_willed", "fought_off_before", "willing_servant", "weak_willed", "phobia", "child",
    "minor_insanity", "noncombatant_woman",
)  # fmt: skip
Outcome = Literal["possessed", "resisted"]
Save = Literal["spell", "horror"]


class Entity(Mortal):
    side = ENTITY
    alignment: Alignment | None = field(
        None, "Alignment", "With both given, they modify the save (P6)"
    )
    might: Bonus = field(
        0, "Might", "Added to its roll in every scene. Ours: the source has none", rare=True
    )
    form: Literal["energy", "fragment", "physical"] = field(
        "energy", "Form", "It cannot possess in physical form (P1)", rare=True, situation=True
    )
    adjacent: bool = field(True, "Next to the target", "It must be (P1)", rare=True, situation=True)
    bonus: Bonus = field(0, "Bonus", "The GM's addition to its roll", situation=True, rare=True)
    modifiers: Modifiers = modifiers_field()
    hosts: tuple[str, ...] = lasting_field(
        (), "Hosts", "Whom it holds (P12)", longest=LONGEST_LIST, holds="host", names=ANYONE
    )


class FailedSave(Model):
    save: Save = field(REQUIRED, "Against", "A will-controlling spell, or horror")
    date: Moment | None = field(None, "Date", "The scene's start if not given")
    caster: str | None = field(
        None, "Whose spell", "The scene's entity if not given", longest=LONGEST_NAME, names=ENTITY
    )


class Candidate(Mortal):
    """Someone whom the entity could take. One record serves them on either side (P11)."""

    alignment: Alignment | None = field(
        None, "Alignment", "With both given, they modify the save (P6)"
    )
    save: Bonus = field(0, "Save", "The sheet's bonus to save against possession")
    circumstances: tuple[Circumstance, ...] = field(
        (),
        "Circumstances",
        "Only those that are ticked count (P5)",
        situation=True,
        on_sheet=PERSONAL,
        told=True,
        meanings=MEANINGS,
    )
    modifiers: Modifiers = modifiers_field()
    living: bool = field(True, "Living", "A living person or animal (P1)", rare=True)
    hours_awake: int = field(
        0, "Hours awake", "A penalty from 12 hours (P7)", low=0, high=10_000, situation=True
    )
    exhaustion: int = field(
        0,
        "Exhaustion",
        "The size of the penalty, from another cause (P7)",
        low=0,
        high=4,
        situation=True,
        rare=True,
    )
    hp: int | None = field(
        None,
        "Hit points",
        "A penalty at half or less (P8)",
        low=-100_000,
        high=100_000,
        rare=True,
        situation=True,
    )
    max_hp: int | None = field(
        None, "Full hit points", "Needed with hit points (P8)", low=1, high=100_000, rare=True
    )
    illness: Literal[0, 2, 3, 4] = field(
        0, "Illness", "The size of the penalty (P8)", rare=True, situation=True
    )
    rituals: Literal["none", "days", "weeks", "months", "years"] = field(
        "none", "Softened up for", "By rituals, drugs or spells (P9)", rare=True
    )
    failed_spells: int = field(
        0,
        "Failed spells",
        "Its will-controlling spells, in 72 hours (P9)",
        low=0,
        high=1000,
        situation=True,
        rare=True,
    )
    failed_saves: tuple[FailedSave, ...] = lasting_field(
        (), "Failed saves", "Dated, so they wear off (P12)", longest=LONGEST_LIST
    )
    possessed_by: str | None = hold_field("holder", "Possessed by", "Until they throw it off (T7)")
    threw_off: bool = lasting_field(
        False,
        "Has thrown off a possession",
        "vade then suggests that they have fought one off before (T7)",
        says=("has never thrown off a possession", "has thrown off a possession"),
    )


class Target(Candidate):
    side = TARGET


class Other(Target):
    """A kind of Target, so that the campaign takes both for one role."""

    side, in_list = OTHERS, True
    name: str = field(REQUIRED, "Name", "Unique", longest=LONGEST_NAME)


_WORTHS: dict[str, Any] = {
    key: (int, field(worth, as_label(key), when, low=-50, high=50))
    for key, (worth, when) in CIRCUMSTANCES.items()
}
Worths: Any = create_model("Worths", __base__=Model, __module__=__name__, **_WORTHS)


class House(HouseNumbers):
    die: int = field(20, "Die", "The sides of both dice of an attempt (P3)", low=2, high=100)
    circumstances: Worths = field(Worths, "Circumstances", "What each adds to the save (P5)")

    def worths(self) -> Mapping[str, int]:
        return dict(self.circumstances)


class PossessionRulings(Rulings):
    natural_20: Literal["plain", "wins"] = ruling(
        "Highest face",
        "P3",
        plain="the die's highest face is a number like any other",
        wins="the die's highest face always wins, the target's first",
    )
    wounds_and_illness: Literal["both", "worse"] = ruling(
        "Wounds and illness",
        "P8",
        both="wounds and illness add up",
        worse="only the worse of wounds and illness counts",
    )
    softening: Literal["worse", "both"] = ruling(
        "Rituals and spells",
        "P9",
        worse="only the worse of rituals and spells counts",
        both="rituals and spells add up",
    )


class Tactics(Model):
    entity: Literal["target", "weakest"] = field(
        "target", "Entity's tactic", "Whom it tries, unless an attempt says otherwise (P11)"
    )


class State(Model):
    attempts: int = field(0, "Attempts made", low=0, high=MOST_ATTEMPTS)
    outcome: Outcome | None = field(None, "Outcome", hidden=True)
    host: str | None = field(None, "Host", longest=LONGEST_NAME, hidden=True, names=ANYONE)


class Possession(Scene):
    attempts: int = field(
        1, "Attempts", "Melee rounds that it keeps trying (P2)", low=1, high=MOST_ATTEMPTS
    )
    entity: Entity = field(Entity, "Entity")
    target: Target = field(Target, "Target")
    others: tuple[Other, ...] = field(
        (), "Others", "More whom the entity could take (P11)", longest=MOST_OTHERS
    )
    surroundings: tuple[Circumstance, ...] = field(
        (),
        "Surroundings",
        "Circumstances that count for everyone (P11)",
        meanings=MEANINGS,
        told=True,
    )
    house: House = field(House, "House numbers", rare=True)
    rulings: PossessionRulings = field(PossessionRulings, "Rulings", rare=True)
    tactics: Tactics = field(Tactics, "Tactics", rare=True)
    state: State = field(State, "A possession under way", rare=True)

    @property
    def people(self) -> tuple[Candidate, ...]:
        return (self.target, *self.others)

    @property
    def taken(self) -> Candidate | None:
        """Whoever the entity took in this scene, if they are still in it."""
        if self.state.outcome != "possessed":
            return None
        if self.state.host is None:  # they had no name, or the scene is from before P11
            return self.target
        return next((who for who in self.people if who.name == self.state.host), None)

    @property
    def has_run_out(self) -> bool:
        """Whether every attempt has failed. An entity that withdraws has some left (P4)."""
        return self.state.outcome == "resisted" and self.state.attempts == self.attempts

    def with_person(self, changed: Candidate) -> "Possession":
        """The scene with this person in place of the one of the same side and name."""
        if not changed.in_list:
            return self.but(target=changed)
        others = (changed if who.name == changed.name else who for who in self.others)
        return self.but(others=tuple(others))
