"""A post's paragraphs and emphasis, for any face to draw. Nothing else in it is markup (T12)."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from vade.core.phrases import Mention, Phrase
from vade.core.views.log import Line

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_IN_WORD = r"[^\W_\u2e80-\U0010ffff]"  # Chinese and Japanese put no space around emphasis
_AS_TYPED = rf"_|(?:(?<={_IN_WORD})|(?<=\)))\*+(?={_IN_WORD}|\()"  # slow to compile
# A post has no control characters, so they are free to stand in for such marks.
_HIDE, _SHOW = str.maketrans("*_", "\1\2"), str.maketrans("\1\2", "*_")


class Run(NamedTuple):
    """Plain text, which may have line breaks. Its `marks` are "em" and "strong", outer first."""

    text: str
    marks: tuple[str, ...] = ()


class Post(NamedTuple):
    """`lead` goes before the first paragraph, such as "Ann whispers to the GM: "."""

    lead: str
    paragraphs: Sequence[Sequence[Run]]


class Style(NamedTuple):
    """How a kind of markup writes plain text, and the two tags around each mark."""

    escape: Callable[[str], str]
    tags: Mapping[str, tuple[str, str]]

    def write(self, paragraph: Sequence[Run]) -> str:
        written, are_open = "", tuple[str, ...]()
        for text, marks in (*paragraph, Run("")):
            kept = sum(old == new for old, new in zip(are_open, marks, strict=False))
            written += "".join(self.tags[mark][1] for mark in reversed(are_open[kept:]))
            written += "".join(self.tags[mark][0] for mark in marks[kept:]) + self.escape(text)
            are_open = marks
        return written

    def paragraphs(self, line: Line) -> list[str]:
        lead, (first, *rest) = read(line)
        return [self.escape(lead) + self.write(first), *map(self.write, rest)]


STARS = {"em": ("*", "*"), "strong": ("**", "**")}
HTML_TAGS = {"em": ("<em>", "</em>"), "strong": ("<strong>", "</strong>")}


def read(line: Line) -> Post:
    """From a line as its reader may know it. One that nobody said is a single plain run."""
    if line.kind != "said":
        return Post("", [[Run(line.text)]])
    parts = list(Phrase.of(line.phrase).parts())
    named = max((at for at, part in enumerate(parts, 1) if isinstance(part, Mention)), default=0)
    names, words = str(Phrase.of(*parts[:named])), str(Phrase.of(*parts[named:]))
    if words.startswith(": "):
        names, words = f"{names}: ", words[2:]
    return Post(names, _paragraphs(words) or [[]])


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import

    return MarkdownIt("zero").enable("emphasis")


@lru_cache(maxsize=256)  # a page is drawn again at each move
def _paragraphs(words: str) -> list[list[Run]]:
    hidden = re.sub(_AS_TYPED, lambda found: found[0].translate(_HIDE), words)
    return [list(_runs(each)) for each in re.split(r"\n{2,}", hidden) if each]


def _runs(paragraph: str) -> Iterator[Run]:
    depth = Counter[str]()
    for token in _parser().parseInline(paragraph)[0].children or ():
        if token.nesting:
            depth += Counter({token.tag: token.nesting})  # which drops a mark that has closed
        elif token.content:
            yield Run(token.content.translate(_SHOW), tuple(depth))
