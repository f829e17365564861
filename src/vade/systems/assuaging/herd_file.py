"""Reading a herd from a spreadsheet's CSV."""

import re

from vade.core.errors import BadInput, TooLarge, VadeError
from vade.core.model import specs
from vade.core.spelling import Raw, tidy
from vade.core.spreadsheets import Row, read_rows, read_text
from vade.core.system import Imported
from vade.core.text import fold, nearest, quoted
from vade.systems.assuaging.scene import LARGEST_HERD, Victim


def _squeezed(heading: str) -> str:
    """`Solar-Ka`, `solar_ka` and `SolarKa` alike, without a unit such as `(m)`."""
    return re.sub(r"\([^()]*\)|[\W_]", "", fold(heading[:100]))


COLUMNS = {
    _squeezed(heading): key
    for key, spec in specs(Victim).items()
    for heading in (key, spec.label)
    if not spec.hidden
}


def _known(row: Row) -> int:
    return sum(_squeezed(cell) in COLUMNS for cell in row[:100])


def read(data: bytes, file_name: str) -> Imported:
    rows = read_rows(read_text(data), lambda rows: max(map(_known, rows[:50]), default=0))
    top = max(range(len(rows[:50])), key=lambda at: _known(rows[at]), default=0)
    keys = [_key(heading) for heading in rows[top]] if rows and _known(rows[top]) else []
    if "name" not in keys:
        raise BadInput("The herd needs a header row, with the columns name and solar_ka.")
    if twice := next((key for key in COLUMNS.values() if keys.count(key) > 1), None):
        raise BadInput(f"Two columns are headed {twice}. Keep one.")
    filled = [
        (at, row)
        for at, row in enumerate(rows[top + 1 :], top + 2)
        if any(row) and row != rows[top]
    ]
    if len(filled) > LARGEST_HERD:
        raise TooLarge(f"The herd has {len(filled):,} rows, and the limit is {LARGEST_HERD:,}.")
    return Imported({"victims": [_victim(keys, row, at) for at, row in filled]})


def _key(heading: str) -> str:
    if heading and _squeezed(heading) not in COLUMNS:
        raise BadInput(
            f"There is no column {quoted(heading)}. {nearest(heading, COLUMNS.values())}"
        )
    return COLUMNS[_squeezed(heading)] if heading else ""


def _victim(keys: list[str], row: Row, number: int) -> Raw:
    cells = dict(zip(keys, row, strict=False))
    if any(cell for at, cell in enumerate(row) if at >= len(keys) or not keys[at]):
        raise BadInput(f"Row {number} has a value under no heading.")
    given: Raw = {key: cell for key, cell in cells.items() if cell}
    if "name" not in given:
        raise BadInput(f"Row {number} has no name.")
    for key, cell in given.items():
        if specs(Victim)[key].kind == "bool" and cell.casefold() == "x":
            given[key] = True
        elif specs(Victim)[key].kind == "float" and re.fullmatch(r"\d+,\d{1,2}", cell):
            given[key] = cell.replace(",", ".")
    try:
        return tidy(Victim, given)
    except VadeError as error:
        raise BadInput(f"Row {number}, {error}") from None
