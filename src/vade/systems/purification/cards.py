"""What is printed for the table: the rules on one page, and a fighter's wounds."""

from collections.abc import Iterator, Sequence

from vade.core.text import listed
from vade.core.time.calendar import Calendar
from vade.core.views.shapes import Fact, Grid
from vade.systems.purification import injury_tables
from vade.systems.purification.fields import Fighter

RULES_CARD = (
    Grid("An exchange", (), [
        ("Roll", "Both roll a d{attack_die} and add their modifier, the attacker first."),
        ("Winner", "The higher total lands an attack. Nothing comes of a tie."),
        ("Effect", "A strong win rolls a plain d{effect_die} for the effect. The mark is "
         "{effect_from}, and here {effect_on}."),
    ]),
    Grid("The effect", ("d{effect_die}", "The loser"), [
        ("{band_0}", "Takes no wound."),
        ("{band_1}", "Is injured."),
        ("{band_2}", "Is purified, by an attacker who means to purify. Otherwise, is injured."),
        ("{band_3}", "Is culled, even by a purifier."),
    ]),
    Grid("Purifying and wounds", (), [
        ("Pact", "Purifying takes an Angelic Pact. Without one, only the host's death ends the "
         "possession."),
        ("Injury", "Roll on the loser's injury table. It alters no roll unless the GM says so."),
    ]),
    Grid("The end", (), [
        ("Won", "The possessed is purified, or either is culled."),
        ("Submit", "The possessed may submit to an attacker with a pact, and is purified. It "
         "takes no roll."),
        ("Flee", "Either or both may flee. It takes no roll."),
    ]),
    Grid("The law, after a culling", (), [
        ("Illegal", "If the dead troll bore a ritual or a pact, and had not used it unjustly. It "
         "is no culling offence."),
        ("Murder", "If it was done for the sake of that ritual or pact. Everyone involved is "
         "arrested and jailed."),
    ]),
)  # fmt: skip


def rules_card(ruleset: object) -> Sequence[Grid]:
    return RULES_CARD


def worked_out(who: Fighter, ruleset: object, calendar: Calendar) -> Iterator[Fact]:
    if who.injuries:
        yield Fact("Injuries", listed(who.injuries, most=12))
    if who.injury_table:
        table = injury_tables.from_rows(who.injury_table)
        yield Fact("Injury table", f"Roll {table.die}. {'; '.join(table.numbered())}")
