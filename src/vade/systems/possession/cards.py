"""What is printed for the table: the rules on one page."""

from vade.core.views.shapes import Grid
from vade.systems.possession.rules.circumstances import CIRCUMSTANCES

_ROWS = [(f"{worth:+}", when) for worth, when in CIRCUMSTANCES.values()]

RULES_CARD = (
    Grid("An attempt", (), [
        ("Who", "An entity in energy form, or its fragment, beside a living person or animal."),
        ("When", "Once in each melee round."),
        ("Roll", "Each rolls a d20. The target adds their save and all that applies below."),
        ("Result", "With the higher total, the entity takes the body at once. A tie goes to the "
         "target."),
    ]),
    Grid("The target's state", (), [
        ("No sleep", "-1 at 12 hours, -2 at 24, -3 at 48, -4 at 80. Or the GM's penalty for "
         "exhaustion, if worse."),
        ("Wounds", "-3 at half hit points, -4 below a quarter."),
        ("Illness", "-2 to -4, as the GM rates it."),
        ("Rituals", "-3 after days, -4 after weeks, -5 after months, -6 after years. Or, if "
         "worse, -1 for each of its spells not resisted in 72 hours."),
        ("Alignment", "The same if both are good, selfish or evil. Opposed if one is good and "
         "one evil."),
    ]),
    Grid("What helps the target", (), [row for row in _ROWS if row[0].startswith("+")]),
    Grid("What hinders the target", (), [row for row in _ROWS if row[0].startswith("-")]),
)  # fmt: skip
