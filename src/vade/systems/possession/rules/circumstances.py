"""The circumstances of P5: what the source has each add to the save, and when it applies.

Play takes their worth from the scene's house numbers. Sleep and the rest are in `modifier`.
"""

from typing import TYPE_CHECKING, Literal

CIRCUMSTANCES = {
    "circle": (6, "Inside a protective circle, or otherwise supernaturally immune"),
    "sanctuary": (5, "On holy or protected ground, or somewhere hostile to the entity"),
    "strong_willed": (5, "Exceptional strength of will"),
    "fought_off_before": (4, "Has thrown off a possession in the past"),
    "proven_ward": (4, "They or an ally hold something known to stop possession"),
    "endangers_loved_ones": (3, "Knows that loved ones would be in danger"),
    "among_experts": (3, "Ringed by steadfast companions who know possession or can beat it"),
    "endangers_allies": (2, "Knows that allies would be in danger"),
    "warned": (2, "Has been told to expect an attempt"),
    "opposite_alignment": (2, "Alignment opposed to the entity's"),
    "among_friends": (2, "Ringed by friends or allies"),
    "not_alone": (1, "Someone else is there"),
    "empty_shell": (-6, "In a coma, catatonic or brain-dead"),
    "willing_servant": (-5, "A sincere worshipper, servant or ally of the entity"),
    "host_contact": (
        -5,
        "Touching its last host and meeting its gaze, or dosed with a magical agent",
    ),
    "place_of_power": (-4, "At the centre of its stronghold, or in its old prison"),
    "weak_willed": (
        -4,
        "Feeble will or self-worth, depressed, suicidal, or four or more insanities",
    ),
    "phobia": (-4, "Terrified of possession or of possessing beings, and facing one"),
    "handled_relic": (
        -4,
        "A day or more of handling or studying its sacred, channelling relic or lore",
    ),
    "tempted": (-3, "Drawn by what the entity has offered, accepted or not"),
    "awed": (-3, "Has just failed a save against its majesty or horror"),
    "child": (-3, "A child"),
    "evil_act": (-3, "Doing evil, or attracting notice on desecrated ground"),
    "frightened": (-2, "Failed a horror save within a day, or shaken by recent events"),
    "same_alignment": (-2, "Broadly the entity's alignment"),
    "minor_insanity": (-2, "One minor insanity"),
    "distracted": (-2, "Asleep, dazed, hypnotised or otherwise inattentive"),
    "alone": (-1, "Nobody else is there"),
    "noncombatant_woman": (-1, "A woman who is not a fighter"),
    "surprised": (-1, "Caught unawares, or ignorant of possession or of the entity"),
    "minor_manifestation": (-1, "Has just noticed a slight sign of it, without failing a save"),
}

if TYPE_CHECKING:
    Circumstance = str
else:
    Circumstance = Literal[tuple(CIRCUMSTANCES)]


def label(key: str) -> str:
    """A circumstance as it is shown among the sums."""
    return key.replace("_", " ")
