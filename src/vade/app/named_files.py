"""A file that vade hands to a user, or is handed, and what one may be called."""

import re
from typing import NamedTuple

from vade.core.text import clean

UNFIT = re.compile(r'[<>:"/\\|?*]|^\.|\.$')  # in a file's name, on some system
DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\..*)?")
LONGEST_STEM = 50  # letters, of up to four bytes each


class File(NamedTuple):
    name: str
    data: bytes
    media_type: str = "application/octet-stream"

    @property
    def text(self) -> str:
        """Of one that vade wrote."""
        return self.data.decode()


def file_name(title: str, suffix: str, otherwise: str = "saved") -> str:
    """The title in its own letters, but for those that some disk would refuse."""
    stem = " ".join(UNFIT.sub(" ", clean(title)).split())[:LONGEST_STEM].strip(". ")
    return (stem if stem and not DEVICE.fullmatch(stem) else otherwise) + suffix


def toml_file(title: str, text: str) -> File:
    return File(file_name(title, ".toml"), text.encode(), "application/toml")
