"""What an injury is: a row of the loser's table, or what the GM says (U5)."""

import tomllib
from functools import cache
from pathlib import Path

from vade.core.errors import IllegalMove
from vade.core.phrases import Phrase
from vade.core.table import Table
from vade.systems.purification import injury_tables
from vade.systems.purification.fields import Fighter, Purification
from vade.systems.purification.moves import Describe

UNDESCRIBED = "An injury"


@cache
def our_table() -> tuple[str, ...]:
    """A table of our own making, since the source publishes none (U5)."""
    bestiary = Path(__file__).parent.with_name("bestiary.toml")
    return tuple(tomllib.loads(bestiary.read_text("utf-8"))["injury_table"])


def injured(loser: Fighter, table: Table) -> Fighter:
    """The loser with one more injury, rolled on their table if they have one (U5)."""
    if rows := loser.injury_table:
        die, injuries = injury_tables.from_rows(rows)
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
