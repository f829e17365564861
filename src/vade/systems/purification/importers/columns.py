"""An injury table in several columns: one of injuries, and perhaps one of rolls or weights."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from vade.core.spreadsheets.headers import Headed, find_header
from vade.core.spreadsheets.rows import FileRow, unread_rows
from vade.core.text import quoted
from vade.systems.purification.importers import headings, rolls
from vade.systems.purification.importers.die import InjuryRow, WrittenTable
from vade.systems.purification.importers.lines import MOST_TITLES

WIDEST = 100  # cells in a header
_FRACTION = re.compile(r"[0-9]+(?:[.,/][0-9]+)? ?[%x×]?|[x×] ?[0-9]+")


def is_start(row: FileRow) -> bool:
    """Whether a table could start here: with a header, or with a roll and its injury."""
    if _is_header(row):
        return True
    first, second, *_ = [*row.filled, "", ""]
    return rolls.is_roll(first) and second != "" and not second[0].isdigit()


def read(rows: Sequence[FileRow]) -> WrittenTable:
    if table := find_header(rows, _is_header):
        return _with_header(table)
    return _without_header(rows)


def _is_header(row: FileRow) -> bool:
    cells = row.filled
    if len(row.cells) < 2 or len(cells) > WIDEST or any(map(_is_figure, cells)):
        return False
    if len(cells) == 1 and row.cell(0):  # a title, in a sheet with more columns
        return False
    known = [cell for cell in cells if headings.is_roll(cell) or headings.is_injury(cell)]
    if len(known) == 1 and re.search(r"[,;] \w", row.written):  # as in the injury "Wound, deep"
        return headings.injury_rank(known[0]) == 0 or any(map(headings.is_measure, cells))
    return bool(known)


def _is_figure(cell: str) -> bool:
    """Whether a cell could be a roll or a weight."""
    return rolls.is_roll(cell) or bool(_FRACTION.fullmatch(cell) or rolls.DATE.match(cell))


def _without_header(rows: Sequence[FileRow]) -> WrittenTable:
    """Each row must be a roll and an injury, since nothing says what another cell would be."""
    titles = list(takewhile(lambda row: not _is_figure(row.filled[0]), rows))
    body = rows[len(titles) :]
    if body and len(titles) > MOST_TITLES:
        raise rolls.no_roll(titles[0], titles[0].filled[0])
    if body:
        _refuse_wider_than(2, body)
    else:
        _refuse_wider_than(1, titles)
    entries = [InjuryRow(row, row.filled[0], "".join(row.filled[1:])) for row in body]
    return WrittenTable(entries, titles, unread_rows(titles))


def _refuse_wider_than(cells: int, rows: Sequence[FileRow]) -> None:
    for row in rows:
        if len(row.filled) > cells:
            raise row.fault("has several columns. Add a header row, such as Roll, Injury, Notes.")


def _with_header(table: Headed) -> WrittenTable:
    figures = [at for at in range(len(table.header.cells[:WIDEST])) if _has_figures(table, at)]
    weight = _weight_column(table, figures)
    roll = _roll_column(table, figures) if weight is None else None
    injury = _injury_column(table, {roll, weight, *figures})
    used = {at for at in (injury, roll, weight) if at is not None}
    table.refuse_strays(used)
    entries = []
    for row in table.body:
        _refuse_parted_injury(table.header, row, injury)
        entry = InjuryRow(row, None if roll is None else row.cell(roll), row.cell(injury))
        entries.append(entry if weight is None else replace(entry, weight=row.cell(weight)))
    # Another column may name dice of its own, as "Days (2d6)" does.
    header = FileRow(table.header.number, [table.header.cell(at) for at in sorted(used)])
    return WrittenTable(entries, [*table.titles, header], table.unread(used))


def _weight_column(table: Headed, figures: list[int]) -> int | None:
    """The column headed as weights, unless another may hold rolls and not just count the rows."""
    header = table.header
    weights = [at for at, heading in enumerate(header.cells) if headings.is_weight(heading)]
    weights = [at for at in weights if table.column(at)]
    counting = [str(number) for number in range(1, len(table.body) + 1)]
    others = [
        at for at in figures if at not in weights and not headings.is_measure(header.cell(at))
    ]
    if len(weights) != 1 or any(table.column(at) != counting for at in others):
        return None
    if not any(map(headings.is_roll, header.cells)):
        return weights[0]
    if others and len(set(table.column(weights[0]))) > 1:
        raise header.fault("has rolls and weights that disagree. Delete one of those columns.")
    return None


def _has_figures(table: Headed, at: int) -> bool:
    """Whether at least half of a column's cells are figures."""
    cells = table.column(at)
    figures = [cell for cell in cells if _is_figure(cell)]
    return len(cells) > 0 and len(figures) >= len(cells) / 2


def _roll_column(table: Headed, figures: list[int]) -> int | None:
    """The column headed as rolls or, with none, figures that can be nothing else."""
    header = table.header
    headed = [at for at, heading in enumerate(header.cells) if headings.is_roll(heading)]
    if len(headed) > 1:
        raise header.fault("has two columns of rolls. Keep one table, with one row under another.")
    if headed:
        return headed[0]
    unknown = [at for at in figures if not headings.is_measure(header.cell(at))]
    for at in unknown:
        if headings.may_be_weight(header.cell(at)):
            raise header.fault(
                f"may give weights in {quoted(header.cell(at))}. "
                "Head one column Weight or Roll, and any other numbers Notes."
            )
    if not unknown:
        return None
    last = unknown[-1]
    is_first = not any(header.cells[:last])
    if len(unknown) == 1 and (is_first or headings.may_be_roll(header.cell(last))):
        return last
    raise header.fault(
        f"has numbers under {quoted(header.cell(last))}, which could be rolls or weights. "
        "Head it Roll, Weight or Notes, and keep all rolls in one column."
    )


def _injury_column(table: Headed, taken: set[int | None]) -> int:
    """The column best headed as injuries or, with none, the only one that is left."""
    header = table.header
    left = [at for at, heading in enumerate(header.cells) if heading and at not in taken]
    ranks = {at: rank for at in left if (rank := headings.injury_rank(header.cell(at))) is not None}
    if ranks:
        best_rank = min(ranks.values())
        best = [at for at in ranks if ranks[at] == best_rank]
    else:
        best = left
    if not best:
        raise header.fault("has no injury column, only numbers.")
    if len(best) > 1:
        raise header.fault("has several columns that could be the injuries. Head just one Injury.")
    return best[0]


def _refuse_parted_injury(header: FileRow, row: FileRow, injury: int) -> None:
    """In a file with no spaces after its commas, "Gashed arm, deep" was meant as one cell."""
    rest = row.cell(injury + 1)
    is_spaced = rest[:1].isalpha() and f"{row.cell(injury)}, {rest}" in row.written
    if is_spaced and ", " not in header.written:
        raise row.fault("has a comma that may be part of its injury. Put that in quotes.")
