"""An Excel workbook (.xlsx)."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import openpyxl
from defusedxml import ElementTree
from openpyxl.worksheet.cell_range import CellRange

from vade.core.errors import BadInput, TooLarge, VadeError
from vade.core.spreadsheets.rows import TOP, Cells, FileRow, IsStart, make_row
from vade.core.text import listed, quoted

LARGEST_UNPACKED = 5_000_000
MOST_CELLS = 500_000  # in all its sheets, with the empty ones that come before a filled one
# What a number's format only shows beside it. The % of 0"%" does not multiply by 100.
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_TAG = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


def read(data: bytes, is_start: IsStart) -> Cells:
    """The only sheet with anything on it, or else the only one that holds such a table."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            sheets = _sheets(data)
    except VadeError:
        raise
    except Exception:  # openpyxl lets out whatever a damaged part happens to raise
        raise BadInput(
            "This is not an .xlsx workbook, or it is damaged or has a password. "
            "Save it again as .xlsx or .csv."
        ) from None
    if not sheets:
        raise BadInput("The workbook is empty.")
    wanted = [name for name, rows in sheets.items() if any(map(is_start, rows[:TOP]))]
    if len(sheets) > 1 and len(wanted) != 1:
        names = listed([quoted(name) for name in wanted or sheets])
        raise BadInput(f"The workbook has the sheets {names}. Keep one, or paste its cells.")
    chosen = next(iter(wanted or sheets))
    others = [f"The sheet {quoted(name)} is not read." for name in sheets if name != chosen]
    return Cells(sheets[chosen], others[:TOP])


def _sheets(data: bytes) -> dict[str, list[FileRow]]:
    """The rows of each sheet that is in view and not empty, by its name."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
            raise TooLarge(
                f"The workbook unpacks to over {LARGEST_UNPACKED // 10**6} MB. "
                "Save the table alone, as .xlsx or .csv."
            )
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheets, allowance = {}, _Allowance()
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible" and (rows := _rows(sheet, allowance)):
            sheets[sheet.title] = rows
    return sheets


class _Allowance:
    """Counts cells as they are read, since a few bytes can stand for millions of them."""

    left = MOST_CELLS

    def spend(self, cells: int) -> None:
        self.left -= cells
        if self.left < 0:
            raise TooLarge(f"A workbook may have {MOST_CELLS:,} cells, empty ones too.")


def _rows(sheet: Any, allowance: _Allowance) -> list[FileRow]:
    sheet.reset_dimensions()  # some programs state them wrongly
    grid: list[list[str]] = []
    for cells in sheet.iter_rows():
        allowance.spend(max(1, len(cells)))
        grid.append([_text(cell) for cell in cells])
    for merged in _merged_ranges(sheet):
        covered = grid[merged.min_row - 1 : merged.max_row]
        allowance.spend(len(covered) * merged.min_col)
        _fill_down(covered, merged.min_col - 1)
    return [make_row(n, cells) for n, cells in enumerate(grid, 1) if "".join(cells).strip()]


def _fill_down(rows: list[list[str]], column: int) -> None:
    """A cell that is merged over several rows belongs to each of them."""
    for cells in rows:
        cells.extend([""] * (column + 1 - len(cells)))
        cells[column] = rows[0][column]


def _merged_ranges(sheet: Any) -> Iterator[CellRange]:
    """The sheet's merged cells. A formula with no result, which would read as blank, is refused.

    openpyxl's streaming view shows neither, and its full view makes an object for every cell of a
    range, however large. So this looks at the sheet's own XML.
    """
    with sheet._get_source() as source:
        root = ElementTree.parse(source)
    for cell in root.iter(f"{_TAG}c"):
        has_result = cell.findtext(f"{_TAG}v") or cell.get("t") == "str"
        if cell.find(f"{_TAG}f") is not None and not has_result:
            raise BadInput(
                f"Cell {cell.get('r')} of the sheet {quoted(sheet.title)} has a formula with no "
                "result. Open the workbook in a spreadsheet, and save it again."
            )
    for merged in root.iter(f"{_TAG}mergeCell"):
        yield CellRange(merged.attrib["ref"])


def _text(cell: Any) -> str:
    """A cell's value as it would be typed."""
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case datetime():
            return value.isoformat(" ", "minutes")
        case int() | float() if "%" in _LITERAL.sub("", cell.number_format):
            return f"{value * 100:.12g}%"
        case float():
            return f"{value:.12g}"
    return str(value)
