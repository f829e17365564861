"""From a file's bytes to its text."""

import logging
import re

from vade.core.errors import BadInput, FileTooLarge

LARGEST_TEXT = 2_000_000

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # we word its warnings ourselves


def read_text(data: bytes) -> str:
    """Text in UTF-8, UTF-16 with a BOM, or Windows-1252, with every line ending in a newline."""
    from bs4 import UnicodeDammit  # slow to import, and examples need none

    if len(data) > LARGEST_TEXT:
        raise FileTooLarge(LARGEST_TEXT)
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if not text.strip():
        raise BadInput("The file is empty.")
    if decoded.contains_replacement_characters or "\0" in text:
        raise BadInput("This is not a text file. Save it as plain text or CSV, in UTF-8.")
    return re.sub(r"\r\n?", "\n", text)
