"""From a file's bytes to its text."""

import re
from codecs import BOM_UTF8
from math import inf

from vade.core.errors import BadInput, FileTooLarge

LARGEST_TEXT = 2_000_000
ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]  # the first two only after a BOM
_AS_UTF8 = 'as UTF-8 text ("CSV UTF-8" in Excel)'
_DOUBT = (
    "The file is not UTF-8, and is read as Windows-1252. "
    f"If letters come out wrong, save it {_AS_UTF8}."
)


def read_text(data: bytes) -> str:
    return decode(data)[0]


def decode(data: bytes) -> tuple[str, list[str]]:
    """A file's text with newlines for line ends, and a note if its letters may be wrong."""
    from charset_normalizer import from_bytes  # slow to import, and examples need none

    if len(data) > LARGEST_TEXT:
        raise FileTooLarge(LARGEST_TEXT)
    data = data.removeprefix(BOM_UTF8)  # which an editor may have left before Windows-1252
    # The first that fits is taken, however odd the text looks: names of demons do look odd.
    fitting = from_bytes(data, cp_isolation=ENCODINGS, threshold=inf, preemptive_behaviour=False)
    found = min(fitting, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if found is None or "\0" in (text := str(found)):
        raise BadInput(f"This is not a text file, or is not UTF-8. Save it {_AS_UTF8}.")
    if not text.strip():
        raise BadInput("The file is empty.")
    return re.sub(r"\r\n?", "\n", text), [_DOUBT] if found.encoding == "cp1252" else []
