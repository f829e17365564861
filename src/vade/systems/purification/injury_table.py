"""Reading an injury table: a text file with a row a line, or a spreadsheet's CSV."""

import re
from collections import Counter

from vade.core.errors import BadInput, TooLarge
from vade.core.spreadsheets import Row, read_lines, read_rows, read_text
from vade.core.system import Imported
from vade.core.text import quoted

MOST_ROWS = 1000
TOP = 20  # the rows in which a header is looked for
MOST_TITLES = 3  # rows above the first roll, in a table with no header
HEADINGS = (
    "injury", "injuries", "wound", "wounds", "name", "result", "description", "effect", "text",
)  # fmt: skip
_ROLL_HEADING = re.compile(r"(?:1?d[0-9]+ ?)?(?:rolls?|die|dice|range|number|no\.?|#)?", re.I)
_FACES = re.compile(r"([0-9]{1,4})(?:\.0)?(?: ?(?:[-–—]|to) ?([0-9]{1,4}))?[.):]?")
# A bare number is no roll, as in "2 broken ribs".
_NUMBERED = re.compile(r"([0-9]+ ?[-–—] ?[0-9]+|[0-9]+(?=[.):]| [-–—]))(?:[.):]| [-–—])? (.+)")
_BULLET = re.compile(r"^[-*•] ")


def read(data: bytes, file_name: str) -> Imported:
    text = read_text(data)
    # A spreadsheet saves its tab-separated text as .txt.
    if file_name.lower().endswith((".csv", ".tsv")) or re.search(r"\S\t+\S", text):
        injuries = _from_rows(read_rows(text, _fit))
    else:
        injuries = _from_lines(read_lines(text))
    if not injuries:
        raise BadInput("The table has no injuries in it.")
    _refuse_too_many(len(injuries))
    return Imported({"injury_table": injuries})


def _refuse_too_many(rows: int) -> None:
    if rows > MOST_ROWS:
        raise TooLarge(f"The table has {rows:,} rows, and the limit is {MOST_ROWS:,}.")


def _from_lines(lines: list[str]) -> list[str]:
    rows = [list(match.groups()) if (match := _NUMBERED.fullmatch(x)) else [x] for x in lines]
    if 2 * sum(len(row) > 1 for row in rows) > len(rows):
        return _by_face(_below_titles(rows, 0), 0, 1)
    return [_BULLET.sub("", line) for line in lines]


def _fit(rows: list[Row]) -> float:
    """The share of rows with the commonest width. Splitting wins when nearly all rows agree."""
    widths = Counter(len(row) for row in rows if any(row)) or Counter([1])
    width, count = widths.most_common(1)[0]
    split = [row for row in rows[:TOP] if len(row) > 1]
    clear = any(_injury_column(row) is not None or _FACES.fullmatch(row[0]) for row in split)
    return count / widths.total() + (2 if clear else (width > 1) / 100)


def _filled(row: Row) -> Row:
    return [cell for cell in row if cell]


def _at(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _injury_column(row: Row) -> int | None:
    """The column of injuries, if this could be a header. "3, Wound" could not."""
    if any(_FACES.fullmatch(cell) for cell in row):
        return None
    words = [cell.casefold().rstrip(":") for cell in row]
    return next((words.index(word) for word in HEADINGS if word in words), None)


def _header(rows: list[Row]) -> int | None:
    """Where the header is. Only titles, of one cell each, may stand above it."""
    top = [len(_filled(row)) for row in rows[:TOP]]
    wide = next((at for at, width in enumerate(top) if width > 1), None)
    if wide is not None:
        headed = (at for at in range(wide, len(top)) if _injury_column(rows[at]) is not None)
        at = next(headed, None)
        return at if at is not None and max(top[:at], default=0) < top[at] else None
    for at, row in enumerate(rows[:TOP]):
        if _injury_column(row) is not None:
            if at and top[at - 1]:
                raise BadInput(
                    f"Row {at + 1}, {quoted(_filled(row)[0])}, could be a heading or an injury. "
                    "Put a heading in the first row, or number the rows."
                )
            return at
    return None


def _from_rows(rows: list[Row]) -> list[str]:
    at = _header(rows)
    header, rows = ([], rows) if at is None else (rows[at], rows[at + 1 :])
    rows = [row if header else _filled(row) for row in rows if any(row) and row != header]
    column, rolls = _injury_column(header), _roll_column(header, rows)
    if rolls is not None and not header:
        rows = _below_titles(rows, rolls)
    if column is None:
        column = int(rolls is not None)
        if wide := next((row for row in rows if len(row) > column + 1), None):
            raise _bad_row(wide, "several columns. Head the one to use Injury")
    if rolls is None:
        return [_injury(row, column) for row in rows]
    return _by_face(rows, rolls, column)


def _roll_column(header: Row, rows: list[Row]) -> int | None:
    """The column that is headed as rolls or, failing that, a first column that is mostly rolls."""
    for at, heading in enumerate(header):
        if heading and _ROLL_HEADING.fullmatch(heading):
            return at
    first = min((row.index(_filled(row)[0]) for row in rows), default=0)
    numbered = sum(bool(_FACES.fullmatch(_at(row, first))) for row in rows)
    return first if numbered and 2 * numbered >= len(rows) else None


def _below_titles(rows: list[Row], rolls: int) -> list[Row]:
    first = next((at for at, row in enumerate(rows) if _FACES.fullmatch(row[rolls])), 0)
    return rows[first:] if first <= MOST_TITLES else rows


def _bad_row(row: Row, fault: str) -> BadInput:
    return BadInput(f"The row {quoted(', '.join(_filled(row)))} has {fault}.")


def _injury(row: Row, column: int) -> str:
    if not re.search(r"[^\d\s.,+-]", injury := _at(row, column)):
        raise _bad_row(row, "no injury")
    return injury


def _faces(row: Row, column: int) -> range:
    if not (match := _FACES.fullmatch(_at(row, column))):
        raise _bad_row(row, "no roll such as 4 or 1-3. If it became a date, format it as text")
    low, high = (100 if face == "00" else int(face) for face in (match[1], match[2] or match[1]))
    if high < low:
        raise _bad_row(row, "its rolls backwards")
    return range(low, high + 1)


def _by_face(rows: list[Row], rolls: int, column: int) -> list[str]:
    """A row for each face of the die, so that "1-3" is three times as likely."""
    table: list[str] = []
    spans = [(_faces(row, rolls), _injury(row, column)) for row in rows]
    for faces, injury in sorted(spans, key=lambda span: span[0].start):
        if faces.start != len(table) + 1:
            gap = f"{faces.start} comes where {len(table) + 1} should"
            raise BadInput(f"The rolls must be those of one die, from 1 up, but {gap}.")
        table += [injury] * len(faces)
    return table
