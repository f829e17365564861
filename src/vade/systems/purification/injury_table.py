"""Reading an injury table: a text file with a row a line, or a spreadsheet's CSV."""

import re
from collections import Counter
from itertools import pairwise

from vade.core.errors import BadInput, TooLarge
from vade.core.spreadsheets import Row, read_rows, read_text
from vade.core.system import Imported
from vade.core.text import clean, fold, quoted

MOST_ROWS = 1000
HEADINGS = (
    "injury",
    "injuries",
    "wound",
    "wounds",
    "result",
    "name",
    "description",
    "effect",
    "text",
)
_FACES = re.compile(r"([0-9]{1,4})(?:\.0)?(?: ?[-–] ?([0-9]{1,4}))?\.?")


def read(data: bytes, file_name: str) -> Imported:
    text = read_text(data)
    if file_name.lower().endswith((".csv", ".tsv")):
        injuries = _from_rows([row for row in read_rows(text, _fit) if any(row)])
    else:
        injuries = [line for line in map(clean, text.split("\n")) if line]
    if not injuries:
        raise BadInput("The table has no injuries in it.")
    if len(injuries) > MOST_ROWS:
        raise TooLarge(f"The table has {len(injuries):,} rows, and the limit is {MOST_ROWS:,}.")
    return Imported({"injury_table": injuries})


def _fit(rows: list[Row]) -> float:
    """The share of rows with the commonest width. Splitting wins when nearly all rows agree."""
    widths = Counter(len(row) for row in rows if any(row))
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    headed = any(len(row) > 1 and _heading(row) is not None for row in rows[:20])
    numbered = any(len(row) > 1 and _FACES.fullmatch(row[0]) for row in rows[:20])
    if headed or numbered:
        return 2 + count / widths.total()
    return count / max(widths.total(), 1) + (width > 1) / 100


def _heading(row: Row) -> int | None:
    """The column of injuries, if this is a header row."""
    folded = [fold(cell[:50]) for cell in row]
    return next((folded.index(word) for word in HEADINGS if word in folded), None)


def _from_rows(rows: list[Row]) -> list[str]:
    headers = [(at, _heading(row)) for at, row in enumerate(rows[:20]) if _heading(row) is not None]
    start, column = (headers[-1][0] + 1, headers[-1][1]) if headers else (0, None)
    rows = rows[start:]
    faces = [_FACES.fullmatch(next(cell for cell in row if cell)) for row in rows]
    first = next((at for at, match in enumerate(faces) if match), len(rows))
    if numbered := first < len(rows) and all(faces[first:]) and first <= 3:
        rows, faces = rows[first:], faces[first:]  # what stands above the numbers is a title
    injuries = [_injury(row, column, numbered) for row in rows]
    if not numbered:
        return injuries
    spans = [(int(match[1]), int(match[2] or match[1])) for match in faces if match]
    return _by_face(sorted(zip(spans, injuries, strict=True)))


def _injury(row: Row, column: int | None, numbered: bool) -> str:
    cells = [cell for cell in row if cell][numbered:]
    if column is not None:
        cells = [cell for cell in row[column : column + 1] if cell]
    if len(cells) == 1:
        return cells[0]
    fault = "no injury" if not cells else "several columns. Head the one to use Injury"
    raise BadInput(f"The row {quoted(', '.join(row))} has {fault}.")


def _by_face(rows: list[tuple[tuple[int, int], str]]) -> list[str]:
    """A row for each face of the die, so that "1-3" is three times as likely."""
    spans = [(0, 0), *(span for span, _ in rows)]
    for (_, last), (low, high) in pairwise(spans):
        if low != last + 1 or high < low:
            raise BadInput(
                f"The rolls must run on from 1, but {low} comes where {last + 1} should."
            )
    return [injury for (low, high), injury in rows for _ in range(low, high + 1)]
