"""The percentile roll and its four grades (A6)."""

from math import ceil
from typing import Literal, NamedTuple

from vade.core.dice.rolls import Die
from vade.core.phrases import Mention
from vade.core.table import Table
from vade.core.views.log import Term, total

Grade = Literal["critical", "success", "failure", "fumble"]
D100 = Die(100)
SUCCESSES = ("critical", "success")


class Ranges(NamedTuple):
    """Where the grades start and end on the d100."""

    critical_to: int
    success_to: int
    fumble_from: int

    def grade(self, roll: int) -> Grade:
        """The first grade that fits the roll (A6)."""
        if roll >= self.fumble_from:
            return "fumble"
        if roll <= self.critical_to:
            return "critical"
        if roll <= self.success_to:
            return "success"
        return "failure"


def ranges(chance: int, criticals: str) -> Ranges:
    """The ranges for a percent chance, which counts as 1 if it is less (A6)."""
    chance = max(chance, 1)
    return Ranges(
        critical_to=max(1, chance // 10) if criticals == "tenth" else ceil(chance / 20),
        success_to=chance,
        fumble_from=min(100, 95 + ceil(chance / 20)),
    )


def resistance(active: int, passive: int) -> int:
    """The Resistance Table's percent chance that one figure overcomes another (A4, A17)."""
    return 50 + 5 * (active - passive)


class Check(NamedTuple):
    """A percentile roll about to be made. `about` names other sides whose figures are in it."""

    by: Mention
    why: str
    rule: str
    terms: tuple[Term, ...]
    criticals: str
    about: tuple[str, ...] = ()


def check(test: Check, table: Table) -> Grade:
    """Roll d100 against the sum of the terms, and grade it (A6)."""
    roll = table.roll(D100, test.by, test.why, test.rule)
    grade = ranges(total(test.terms), test.criticals).grade(roll)
    # Beside the die, a grade would give away a hidden chance or an Immortal: the rule tells it.
    table.explain(target=test.terms, verdict="" if test.about else grade, about=test.about)
    return grade
