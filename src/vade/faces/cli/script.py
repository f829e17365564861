"""Playing lines from standard input. The first that is refused ends the run."""

import io
from itertools import count
from typing import BinaryIO

from vade.core.errors import BadInput, TooLarge, located
from vade.core.shapes import Remark
from vade.faces.cli.sitting import Sitting
from vade.scenes.lines import LONGEST_LINE

ROWS_SHOWN = 15


def run(sitting: Sitting, source: BinaryIO) -> None:
    text = io.TextIOWrapper(source, "utf-8-sig", errors="replace")
    for number in count(1):
        with located(f"line {number}"):
            line = text.readline(LONGEST_LINE + 1)
            if len(line) > LONGEST_LINE:
                raise TooLarge(f"A line may have at most {LONGEST_LINE:,} characters.")
            if "\0" in line or "\ufffd" in line:
                raise BadInput("This is not UTF-8 text. Save the script as UTF-8.")
            if not line:
                break
            if line.strip() and not line.lstrip().startswith("#"):
                sitting.run(line.strip())
                if sitting.over:
                    break
                if waiting := sitting.position.waiting:
                    sitting.show([Remark(f"{waiting.wanted}:")])
    sitting.status(ROWS_SHOWN)
