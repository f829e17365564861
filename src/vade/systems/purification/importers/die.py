"""Finding the dice that a table is written for, and the injury for each of their totals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from vade.core.dice.rolls import D66, Die
from vade.core.errors import BadInput, TooLarge
from vade.core.spreadsheets.rows import FileRow, refuse_formula_error, refuse_total
from vade.systems.purification.fields import LONGEST_INJURY
from vade.systems.purification.importers import rolls
from vade.systems.purification.rules.injuries import MOST_FACES, InjuryTable

USUAL_DICE = (Die(6, 2), Die(6, 3), D66)  # their rolls alone say which they are
_WEIGHT = re.compile(r"[x×]? ?([0-9]{1,6})(?:[.,]0{1,2})? ?[%x×]?")
_WEIGHT_IN_INJURY = re.compile(r"\{[0-9]+\}|\^[0-9]+$")


@dataclass(frozen=True)
class InjuryRow:
    """An injury with its roll or its weight, as written. In a plain list it has neither."""

    row: FileRow
    roll: str | None
    injury: str
    weight: str = "1"


@dataclass(frozen=True)
class WrittenTable:
    """A table's entries. `headings` are what stands above them, and may name the dice."""

    entries: Sequence[InjuryRow]
    headings: Sequence[FileRow]
    notes: Sequence[str]


def on_dice(table: WrittenTable) -> InjuryTable:
    """The table on the dice that its heading names or, with none, that its rows make."""
    entries = table.entries
    refuse_too_many(len(entries))
    heading, named = _named_dice(table.headings)
    for entry in entries:
        _check_injury(entry)
    made = _by_weight(entries, named) if entries[0].roll is None else _by_roll(entries, named)
    # Over the rolls 1 to 66, a heading of d66 means one die.
    if heading and made.die not in (named, Die(66) if named == D66 else None):
        raise heading.fault(f"names {named}, but the rows make {made.die}.")
    return made


def refuse_too_many(faces: int) -> None:
    if faces > MOST_FACES:
        raise TooLarge(f"The table has {faces:,} rows, and the limit is {MOST_FACES:,}.")


def _named_dice(headings: Sequence[FileRow]) -> tuple[FileRow | None, Die | None]:
    """The nearest heading that names dice, and those dice."""
    for heading in reversed(headings):
        if named := rolls.DIE.search(heading.text):
            sides = 100 if named["sides"] in ("%", "00") else int(named["sides"] or 6)
            die = Die(sides, int(named["count"] or 1))
            if named["added"] or not (die.sides and die.number):
                raise heading.fault(f"is for {named[0]}. {rolls.OUR_DICE}")
            refuse_too_many(len(die.totals))
            return heading, D66 if die == Die(66) else die
    return None, None


def _check_injury(entry: InjuryRow) -> None:
    refuse_formula_error(entry.row, entry.injury)
    if not entry.roll:
        refuse_total(entry.row, entry.injury)
    if not re.search(r'[^\d\s.,+%"–—-]', entry.injury):
        raise entry.row.fault("has no injury.")
    if len(entry.injury) > LONGEST_INJURY:
        raise entry.row.fault(f"has an injury of over {LONGEST_INJURY} characters.")
    if _WEIGHT_IN_INJURY.search(entry.injury):
        raise entry.row.fault("has a weight in its text. Make two columns, Injury and Weight.")


def _by_weight(entries: Sequence[InjuryRow], named: Die | None) -> InjuryTable:
    """Weights make one die. A plain list takes the totals of the named dice, if it fits them."""
    weights = [_weight(entry) for entry in entries]
    sides = sum(weights)
    if not 0 < sides <= MOST_FACES:
        raise BadInput(f"The weights add up to {sides:,}. Make that 1 to {MOST_FACES:,}.")
    if any("%" in entry.weight for entry in entries) and sides != 100:
        raise BadInput(f"The chances add up to {sides}%. Make that 100%, or give plain weights.")
    is_named = named and len(named.totals) == sides and set(weights) == {1}
    die = named if named and is_named else Die(sides)
    injuries = [each.injury for each, n in zip(entries, weights, strict=True) for _ in range(n)]
    return InjuryTable(die, dict(zip(die.totals, injuries, strict=True)))


def _weight(entry: InjuryRow) -> int:
    if not (weight := _WEIGHT.fullmatch(entry.weight)):
        raise entry.row.fault("has no weight that is a whole number, such as 3. Give it one.")
    return int(weight[1])


def _by_roll(entries: Sequence[InjuryRow], named: Die | None) -> InjuryTable:
    spans = [(s, each) for each in entries for s in rolls.spans(each.row, each.roll or "", named)]
    spans.sort(key=lambda pair: pair[0].start)
    ends = sorted(end for span, _ in spans for end in (span[0], span[-1]))
    refuse_too_many(ends[-1])
    die = _dice_for(ends, named, spans[0][1].row)
    totals, taken = die.totals, dict[int, InjuryRow]()
    for span, entry in spans:
        shown = [roll for roll in span if roll in totals]  # a d66 has nothing from 17 to 20
        if not shown or span[0] < totals[0] or span[-1] > totals[-1]:
            raise entry.row.fault(f"has a roll that {die} cannot show.")
        if (first := shown[0]) in taken:
            other = taken[first].row.number
            raise entry.row.fault(f"has the roll {first}, which row {other} has too.")
        if first != (due := totals[len(taken)]):
            raise entry.row.fault(f"starts at {first}, but no row has the roll {due}.")
        taken |= dict.fromkeys(shown, entry)
    if len(taken) < len(totals):
        last = spans[-1][1].row
        raise last.fault(f"is the last, but no row has {die}'s roll of {totals[len(taken)]}.")
    if die != named:
        _refuse_hidden_roll(entries, totals[-1] + 1)
    return InjuryTable(die, {roll: entry.injury for roll, entry in taken.items()})


def _dice_for(ends: Sequence[int], named: Die | None, first_row: FileRow) -> Die:
    """The dice for rolls with these `ends`, from the lowest."""
    if ends[0] == 0:
        raise first_row.fault("has a roll of 0. Rolls go from 1 up, so write a d10's 0 as 10.")
    if named and named.number > 1 and not (named.digits and ends[0] == 1):
        return named
    if named or ends[0] == 1:
        return Die(ends[-1])
    for die in USUAL_DICE:
        if (ends[0], ends[-1]) == (die.totals[0], die.totals[-1]) and set(ends) <= set(die.totals):
            return die
    raise first_row.fault(
        f"has the lowest roll, {ends[0]}. Start at 1, or name the dice in a heading, such as 2d8."
    )


def _refuse_hidden_roll(entries: Sequence[InjuryRow], next_roll: int) -> None:
    """Tables side by side, once copied as text, read "1 Bruise 3 Torn ear"."""
    hidden = re.compile(rf"(?<!\S)0?{next_roll}(?:[-–][0-9]+)?[.):]? (?:[-–] )?[A-Z][a-z]")
    if hidden.search(entries[0].injury):
        raise entries[0].row.fault(
            f"seems to hold the roll {next_roll} too. Give each its own row."
        )
    if hidden.match(entries[-1].injury):
        raise entries[-1].row.fault(f"seems to hold the roll {next_roll} too. Write it as a range.")
