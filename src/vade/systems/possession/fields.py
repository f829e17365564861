"""The fields of a possession."""

from typing import Literal

from vade.core.scene import Character, Rulings, Scene
from vade.core.schema.fields import LONGEST_NAME, Meaning, Model, field
from vade.systems.possession.rules.circumstances import CIRCUMSTANCES, Circumstance

ENTITY, TARGET = "entity", "target"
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


class Entity(Character):
    side = ENTITY
    alignment: Alignment | None = field(
        None, "Alignment", "With both given, they modify the save (P6)"
    )
    might: int = field(
        0,
        "Might",
        "Added to its roll in every scene. Ours: the source has none",
        low=-100,
        high=100,
        rare=True,
    )
    form: Literal["energy", "fragment", "physical"] = field(
        "energy", "Form", "It cannot possess in physical form (P1)", rare=True, situation=True
    )
    adjacent: bool = field(True, "Next to the target", "It must be (P1)", rare=True, situation=True)
    bonus: int = field(
        0, "Bonus", "The GM's addition to its roll", low=-100, high=100, situation=True, rare=True
    )


class Target(Character):
    side = TARGET
    alignment: Alignment | None = field(
        None, "Alignment", "With both given, they modify the save (P6)"
    )
    save: int = field(0, "Save", "The sheet's bonus to save against possession", low=-100, high=100)
    circumstances: tuple[Circumstance, ...] = field(
        (),
        "Circumstances",
        "Only those that are ticked count (P5)",
        situation=True,
        on_sheet=PERSONAL,
        meanings={key: Meaning(when, worth) for key, (worth, when) in CIRCUMSTANCES.items()},
    )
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
    possessed_by: str | None = field(
        None,
        "Possessed by",
        "Until they throw it off (T7)",
        longest=LONGEST_NAME,
        rare=True,
        lasting=True,
        names=ENTITY,
    )
    threw_off: bool = field(
        False,
        "Has thrown off a possession",
        "vade then suggests fought_off_before (T7)",
        rare=True,
        lasting=True,
    )


class PossessionRulings(Rulings):
    natural_20: Literal["plain", "wins"] = field(
        "plain", "Natural 20", "P3: a number like any other, or a win, the target's first"
    )
    wounds_and_illness: Literal["both", "worse"] = field(
        "both", "Wounds and illness", "P8: they add up, or only the worse counts"
    )
    softening: Literal["worse", "both"] = field(
        "worse", "Rituals and spells", "P9: only the worse counts, or they add up"
    )


class State(Model):
    attempts: int = field(0, "Attempts made", low=0, high=1000)
    outcome: Outcome | None = field(None, "Outcome", hidden=True)


class Possession(Scene):
    attempts: int = field(1, "Attempts", "Melee rounds that it keeps trying (P2)", low=1, high=1000)
    entity: Entity = field(Entity, "Entity")
    target: Target = field(Target, "Target")
    rulings: PossessionRulings = field(PossessionRulings, "Rulings", rare=True)
    state: State = field(State, "A possession under way", rare=True)
