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


# Any other strange heading is refused, since it may be a misspelt field.
IGNORED = ("", "id", "no", "note", "notes", "comment", "comments", "remarks", "description")
TOP = 50  # the rows in which the header is looked for


def _known(row: Row) -> int:
    return sum(_squeezed(cell) in COLUMNS for cell in row[:100])


def read(data: bytes, file_name: str) -> Imported:
    rows = read_rows(read_text(data), lambda rows: max(map(_known, rows[:TOP]), default=0))
    top = max(range(len(rows[:TOP])), key=lambda at: _known(rows[at]), default=0)
    header = rows[top] if rows and _known(rows[top]) else []
    keys = [_key(heading) for heading in header]
    if "name" not in keys:
        raise BadInput("The herd needs a header row, with the columns name and solar_ka.")
    if twice := next((key for key in COLUMNS.values() if keys.count(key) > 1), None):
        raise BadInput(f"Two columns are headed {twice}. Keep one.")
    filled = [
        (at, row) for at, row in enumerate(rows[top + 1 :], top + 2) if any(row) and row != header
    ]
    if len(filled) > LARGEST_HERD:
        raise TooLarge(f"The herd has {len(filled):,} rows, and the limit is {LARGEST_HERD:,}.")
    if not filled:
        raise BadInput("The herd has a header row, and nobody under it.")
    unread = [heading for heading, key in zip(header, keys, strict=True) if heading and not key]
    return Imported(
        {"victims": [_victim(header, keys, row, at) for at, row in filled]},
        [f"The herd's column {quoted(heading)} is not read." for heading in dict.fromkeys(unread)],
    )


def _key(heading: str) -> str:
    if _squeezed(heading) in IGNORED:
        return ""
    if _squeezed(heading) not in COLUMNS:
        hint = f"{nearest(heading, COLUMNS.values())} To keep it unread, head it Notes."
        raise BadInput(f"There is no column {quoted(heading)}. {hint}")
    key = COLUMNS[_squeezed(heading)]
    if key == "distance" and re.search(r"\((?!m\)|met(?:re|er)s\))", heading, re.IGNORECASE):
        raise BadInput(f"The column {quoted(heading)} must be in metres.")
    return key


def _victim(header: Row, keys: list[str], row: Row, number: int) -> Raw:
    cells = dict(zip(keys, row, strict=False))
    if any(cell for at, cell in enumerate(row) if at >= len(header) or not header[at]):
        raise BadInput(f"Row {number} has a value under no heading.")
    given: Raw = {key: cell for key, cell in cells.items() if key and cell}
    if "name" not in given:
        raise BadInput(f"Row {number} has no name.")
    if fold(given["name"]).rstrip(":") in ("total", "totals", "sum", "average"):
        raise BadInput(
            f"Row {number} is the spreadsheet's {given['name']}, not a victim. Delete it."
        )
    for key, cell in given.items():
        if specs(Victim)[key].kind == "bool" and cell.casefold() == "x":
            given[key] = True
        elif specs(Victim)[key].kind == "float":
            given[key] = _decimal(cell, f"Row {number}, {key}")
    try:
        return tidy(Victim, given)
    except VadeError as error:
        raise BadInput(f"Row {number}, {error}") from None


def _decimal(cell: str, where: str) -> str:
    """A number with a decimal point or comma, unless that could as well part its thousands."""
    if match := re.fullmatch(r"([1-9][0-9]{0,2})[.,]([0-9]{3})", cell):
        either = f"{match[1]}{match[2]} or about {match[1]}"
        raise BadInput(f"{where}: {quoted(cell)} could be {either}. Write it as a whole number.")
    return cell.replace(",", ".") if re.fullmatch(r"[0-9]+,[0-9]+", cell) else cell
