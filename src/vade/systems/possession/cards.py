"""What is printed for the table: the rules on one page."""

from collections.abc import Sequence

from vade.core.rulesets import Ruleset
from vade.core.views.shapes import Grid
from vade.systems.possession.rules.circumstances import CIRCUMSTANCES

ALWAYS = (
    Grid("An attempt", (), [
        ("Who", "An entity in energy form, or its fragment, beside a living person or animal. "
         "Once a melee round."),
        ("Roll", "Each rolls a d{die}. The target adds their save and all that applies below."),
        ("Result", "With the higher total, the entity takes the body at once. A tie goes to the "
         "target. Here {natural_20}."),
    ]),
    Grid("The target's state", (), [
        ("No sleep", "-1 at 12 hours, -2 at 24, -3 at 48, -4 at 80. Or the GM's penalty for "
         "exhaustion, if worse."),
        ("Wounds", "-3 at half hit points, -4 below a quarter."),
        ("Illness", "-2 to -4, as the GM rates it. Here {wounds_and_illness}."),
        ("Rituals", "-3 after days, -4 after weeks, -5 after months, -6 after years. And -1 "
         "for each of its spells not resisted in 72 hours. Here {softening}."),
        ("Alignment", "The same if both are good, selfish or evil. Opposed if one is good and "
         "one evil."),
    ]),
)  # fmt: skip


def rules_card(ruleset: Ruleset) -> Sequence[Grid]:
    worths = sorted(ruleset.house.worths().items(), key=lambda each: -abs(each[1]))
    helps = [(f"{worth:+}", CIRCUMSTANCES[key][1]) for key, worth in worths if worth > 0]
    hinders = [(f"{worth:+}", CIRCUMSTANCES[key][1]) for key, worth in worths if worth < 0]
    return (
        *ALWAYS,
        Grid("What helps the target", (), helps),
        Grid("What hinders the target", (), hinders),
    )
