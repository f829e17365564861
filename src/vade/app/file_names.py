"""The names of the files that vade hands to a user."""

import re

from vade.core.text import clean
from vade.core.views.visibility import Seat

UNFIT = re.compile(r'[<>:"/\\|?*]|^\.|\.$')  # in a file's name, on some system
DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\..*)?")
LONGEST_STEM = 50  # letters, of up to four bytes each


def file_name(title: str, suffix: str, otherwise: str = "saved") -> str:
    """The title in its own letters, but for those that some disk would refuse."""
    stem = " ".join(UNFIT.sub(" ", clean(title)).split())[:LONGEST_STEM].strip(". ")
    return (stem if stem and not DEVICE.fullmatch(stem) else otherwise) + suffix


def transcript_name(scene: int | None, seat: Seat, suffix: str, campaign: str = "") -> str:
    """The GM's has a name of its own, so that nobody hands it out for the players'."""
    parts = [file_name(campaign, "", otherwise=""), f"scene-{scene}" if scene else ""]
    of = "-".join(filter(None, parts)) or "campaign"
    return f"{of}-{'gm' if seat.gm else 'players'}{suffix}"
