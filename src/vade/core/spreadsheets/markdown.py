"""Markdown's tables and lists, without their markup."""

import re
from collections.abc import Callable

from vade.core.errors import TooLarge
from vade.core.spreadsheets.rows import Cells, FileRow, make_row, unread_rows

MOST_MARKS = 30_000
_MARK = re.compile(r"[*_`\[<\\&]")
_TIMES = re.compile(r"(?<=[\w)])\*(?=[\w(])")  # the star of 1d4*10, which is no emphasis
_ALIGNMENT = re.compile(r"^(?=[^|\n]*\|)(?=[^-\n]*-)[-|:+ ]+$", re.MULTILINE)
_BAR = re.compile(r"(?<!\\)\|")
_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
_UNDERLINED_TITLE = re.compile(r"\A(\n*)(.+)\n(?:={3,}|-{3,})$", re.MULTILINE)


def has_table(text: str) -> bool:
    return bool(_ALIGNMENT.search(text))


def has_markup(text: str) -> bool:
    return "**" in text or bool(_HEADING.search(text) or _UNDERLINED_TITLE.match(text))


def as_plain_text(text: str) -> str:
    """The same lines without emphasis or links. Each heading starts with one #."""
    plain = _markup_remover(text)
    text = _HEADING.sub("# ", _UNDERLINED_TITLE.sub(r"\1# \2\n", text))
    return "\n".join(map(plain, text.split("\n")))


def read_table(text: str) -> Cells:
    """The one table in the text, with the lines above it as its titles."""
    plain, lines = _markup_remover(text), text.split("\n")
    alignment = next(at for at, line in enumerate(lines) if _ALIGNMENT.match(line))
    end = next((at for at in range(alignment, len(lines)) if "|" not in lines[at]), len(lines))
    rows: list[FileRow] = []
    after: list[FileRow] = []
    for at, line in enumerate(lines):
        if _ALIGNMENT.match(line) or line.startswith("```"):
            continue
        cells = _BAR.split(line.strip().removeprefix("|").removesuffix("|"))
        if at + 1 == alignment and len(cells) == 1:
            cells = [f"# {cells[0].strip()}"]  # nothing else would mark it as a heading
        row = make_row(at + 1, [plain(cell) for cell in cells])
        if at >= end and "|" in line:
            raise row.fault("is apart from the table above it. Keep one table, with no gaps.")
        if row.filled:
            (rows if at < end else after).append(row)
    return Cells(rows, unread_rows(after))


def _markup_remover(whole: str) -> Callable[[str], str]:
    from markdown_it import MarkdownIt  # slow to import

    if len(_MARK.findall(whole)) > MOST_MARKS:
        raise TooLarge(f"Markdown may have {MOST_MARKS:,} marks such as * and [. Save it as CSV.")
    parser = MarkdownIt("commonmark", {"html": False})

    def plain(text: str) -> str:
        if not _MARK.search(text) or text.startswith("```"):
            return text
        (inline,) = parser.parseInline(_TIMES.sub("\1", re.sub(r"<br ?/?>", " ", text)))
        return "".join(token.content for token in inline.children or ()).replace("\1", "*")

    return plain
