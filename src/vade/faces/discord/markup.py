"""Text that fits Discord's limits, and in which nothing that a user wrote is markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from vade.core.views import posts
from vade.core.views.log import Line
from vade.core.views.posts import Run

MESSAGE, PIECE = 2000, 1800  # a piece of a post leaves room for a caption
_MARKS = re.compile(r"[\\*_~`|<\[\]]|:(?=//|[a-z]\w*:)")
# A backslash does not stop a mention or an invitation, but a space of no width does.
_LIVE = re.compile(r"@|discord(?:app)?(?=\.)", re.IGNORECASE)
_BEFORE_BLOCK_MARK = re.compile(r"(?m)^ *(?=[-+>#])|^ *\d+(?=\.\s)")
_GAPS = [re.compile(each) for each in (r"(?<=[.!?…])\s+", r"\s+", "")]  # the best to cut at first


def size(text: str) -> int:
    """In UTF-16 units, the stricter of the ways to count."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, most: int) -> str:
    if size(text) <= most:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * most - 2].decode("utf-16-le", "ignore") + "…"


def _as_written(text: str) -> str:
    """With no formatting, link or mention."""
    text = _BEFORE_BLOCK_MARK.sub(r"\g<0>\\", _MARKS.sub(r"\\\g<0>", text))
    return _LIVE.sub("\\g<0>\u200b", text)


def escape(text: str, most: int = 900) -> str:
    """One line that shows as it was written."""
    text = _as_written(" ".join(text.split()))
    return text if size(text) <= most else clip(text, most)[:-1].rstrip("\\") + "…"


def said(line: Line) -> Iterator[str]:
    """A post with its emphasis, in pieces that each fit a message and begin with their gap."""
    lead, (first, *rest) = posts.read(line)
    yield from _pieces("\n", [Run(f"💬 {lead}"), *first])
    for paragraph in rest:
        yield from _pieces("\n\n", paragraph)


def _pieces(gap: str, runs: Sequence[Run]) -> Iterator[str]:
    if size(written := posts.Style(_as_written, posts.STARS).write(runs)) <= PIECE:
        yield gap + written
        return
    text, marks = "".join(run.text for run in runs), [x.marks for x in runs for _ in x.text]
    cut = next(filter(None, (x.search(text, len(text) // 3, 2 * len(text) // 3) for x in _GAPS)))

    def between(start: int, end: int) -> list[Run]:
        alike = groupby(range(start, end), marks.__getitem__)
        return [Run("".join(text[at] for at in places), same) for same, places in alike]

    yield from _pieces(gap, between(0, cut.start()))
    yield from _pieces(cut[0] or "\u200b", between(cut.end(), len(text)))


def in_parts(pieces: Iterable[str]) -> list[str]:
    """As few messages as will hold them."""
    parts: list[str] = []
    for piece in pieces:
        if parts and size(parts[-1] + piece) <= MESSAGE:
            parts[-1] += piece
        else:
            parts.append(piece.lstrip())
    return parts


def code(text: str) -> str:
    """For the inside of a code block, where a backslash escapes nothing."""
    return text.replace("`", "\u02cb").replace("@", "\uff20").replace("\n", " ")


def mention(user: int) -> str:
    """It pings only in a post that lists them. Otherwise it may show as a bare id."""
    return f"<@{user}>"


def fitting(lines: Sequence[str], room: int) -> int:
    """How many of the lines fit."""
    for count, line in enumerate(lines):
        room -= size(line) + 1
        if room < 0:
            return count
    return len(lines)
