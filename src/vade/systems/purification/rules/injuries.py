"""What an injury is: a row of the loser's table, or what the GM says (U5).

A table is one list of texts. For one die it has an injury for each face. Any other starts with a
row such as "Rolled on 2d6", and each row after that starts with its rolls, as in "3-5: Broken
wrist". So a table is never parted from its dice, whether it is copied, replaced or saved.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from vade.core.dice.rolls import Die
from vade.core.errors import IllegalMove
from vade.core.phrases import Phrase
from vade.core.table import Table
from vade.systems.purification.fields import Fighter, Purification
from vade.systems.purification.moves import Describe

UNDESCRIBED = "An injury"
MOST_FACES = 1000
_DICE = re.compile(r"Rolled on ([1-9][0-9]?d[1-9][0-9]{0,2}|d66)")
_ROW = re.compile(r"([0-9]{1,4})(?:-([0-9]{1,4}))?: (.+)")


class InjuryTable(NamedTuple):
    """Dice, and the injury for each total that they can come to."""

    die: Die
    injuries: Mapping[int, str]

    def numbered(self) -> list[str]:
        """Each injury after its rolls."""
        rows = []
        for injury, run in groupby(self.die.totals, self.injuries.get):
            first, *more = run
            rows.append(f"{first}-{more[-1]}: {injury}" if more else f"{first}: {injury}")
        return rows

    def as_rows(self) -> list[str]:
        if self.die.number == 1:
            return [self.injuries[face] for face in self.die.totals]
        return [f"Rolled on {self.die}", *self.numbered()]


def named_dice(rows: Sequence[str]) -> Die | None:
    named = _DICE.fullmatch(rows[0])
    return Die.read(named[1]) if named else None


def from_rows(rows: Sequence[str]) -> InjuryTable:
    """Rows that do not give one injury for each total of the dice they name are a plain list."""
    die, numbered = named_dice(rows), [_ROW.fullmatch(row) for row in rows[1:]]
    if die and len(die.totals) <= MOST_FACES and all(numbered):
        pairs = [
            (total, row[3])
            for row in filter(None, numbered)
            for total in die.totals
            if int(row[1]) <= total <= int(row[2] or row[1])
        ]
        if sorted(total for total, _ in pairs) == list(die.totals):
            return InjuryTable(die, dict(pairs))
    return InjuryTable(Die(len(rows)), dict(enumerate(rows, 1)))


@cache
def our_table() -> tuple[str, ...]:
    """A table of our own making, since the source publishes none (U5)."""
    bestiary = Path(__file__).parent.with_name("bestiary.toml")
    return tuple(tomllib.loads(bestiary.read_text("utf-8"))["injury_table"])


def injured(loser: Fighter, table: Table) -> Fighter:
    """The loser with one more injury, rolled on their table if they have one (U5)."""
    if rows := loser.injury_table:
        die, injuries = from_rows(rows)
        injury = injuries[table.roll(die, loser.roller, "on the injury table", "U5")]
        table.tell("U5", Phrase("{} is injured: {}", loser, injury))
    else:
        injury = UNDESCRIBED
        table.tell("U5", Phrase("{} is injured.", loser))
    return loser.but(injuries=(*loser.injuries, injury))


def describe(scene: Purification, move: Describe, table: Table) -> Purification:
    """The GM's words take the place of a side's latest injury (U5)."""
    who = scene.fighter(move.who)
    if not who.injuries and scene.state.injuries.of(move.who) == 0:
        raise IllegalMove(Phrase("{} has no injury to describe.", who), field="who")
    table.tell("U5", Phrase("{}'s latest injury is now: {}", who, move.text))
    return scene.with_fighter(who.but(injuries=(*who.injuries[:-1], move.text)))
