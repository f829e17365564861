"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def inert(cell: object) -> object:
        # Also after a semicolon or a line break, where some locales would split the row.
        return (
            re.sub(r"(^|[;\n])([^\S\n]*[=+@-])", r"\1'\2", cell) if isinstance(cell, str) else cell
        )

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return text.getvalue()
