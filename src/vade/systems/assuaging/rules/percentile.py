"""The percentile roll and its four grades (A6)."""

from math import ceil
from typing import Literal, NamedTuple

from vade.core.dice.rolls import Die
from vade.core.phrases import Mention
from vade.core.table import Table
from vade.core.views.log import Term, total

Grade = Literal["critical", "success", "failure", "fumble"]
D100 = Die(100)
GOOD = ("critical", "success")


class Ranges(NamedTuple):
    critical_to: int
    success_to: int
    fumble_from: int

    def grade(self, roll: int) -> Grade:
        if roll >= self.fumble_from:
            return "fumble"
        if roll <= self.critical_to:
            return "critical"
        return "success" if roll <= self.success_to else "failure"


def ranges(chance: int, criticals: str) -> Ranges:
    chance = max(chance, 1)
    critical = max(1, chance // 10) if criticals == "tenth" else ceil(chance / 20)
    return Ranges(critical, chance, min(100, 95 + ceil(chance / 20)))


def resistance(active: int, passive: int) -> int:
    """The Resistance Table."""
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
    roll = table.roll(D100, test.by, test.why, test.rule)
    grade = ranges(total(test.terms), test.criticals).grade(roll)
    # Beside the die, a grade would give away a hidden chance or an Immortal: the rule tells it.
    table.explain(target=test.terms, verdict="" if test.about else grade, about=test.about)
    return grade
