"""What players call the characters whose true names they have not learned (T15)."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from vade.core.parts import part_of
from vade.core.phrases import FieldName, Fragment, Mention, Phrase, Text
from vade.core.text import fold, stored_key

# A name must not run on into one of these. Chinese and Japanese put no space after a name.
_LETTER = r"(?-i:(?=[\0-\u2e7f])[^\W\d_])"
_EDGE = rf"(?!(?<={_LETTER}){_LETTER}|(?<=\d)\d)"


def _any_whole(patterns: Iterable[str]) -> str:
    """The pattern for any of these names, where it is no part of a longer word or number."""
    return rf"{_EDGE}(?:{'|'.join(patterns) or '(?!)'}){_EDGE}(?!(?<=[\u0300-\u036f]){_LETTER})"


def _loosely(name: str) -> str:
    """The pattern for a name with any gaps between its words, apostrophe, accents and emphasis."""

    def letter(char: str) -> str:
        plain = unicodedata.normalize("NFD", char)[0]
        return f"(?:{re.escape(char)}|{re.escape(plain)}[\u0300-\u036f]*)"

    words = (r"\**".join(map(letter, word)) for word in fold(name).split("_"))
    return f"(?:{re.escape(name)}|" + r"[\s_*-]+".join(words).replace("'", "['\u2019]") + ")"


def _with_stars_of(typed: str, alias: str) -> str:
    """Emphasis that begins or ends inside a name takes in the whole of its alias."""
    opening = "".join(re.findall(r"(?<=\s)\*+", typed))
    return opening + alias + "*" * (typed.count("*") - len(opening))


@dataclass(frozen=True)
class Aliases:
    """`by_name` has each alias under the `stored_key` of what its owner is truly called.

    Text that has no references, such as a note or a house rule's line, is searched for the names
    in `in_text`. Those include former names, and the names of others, which stand for themselves:
    Ann's alias must not turn up in Ann Marie.
    """

    by_name: Mapping[str, str] = field(default_factory=dict)
    in_text: Mapping[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.by_name)

    def hides(self, name: str) -> bool:
        """Whether this is, or once was, the true name of someone who has an alias."""
        return self.in_text.get(name, name) != name

    def part(self, part: str) -> str:
        """A part, as it is in the scene that players see."""
        side, _, name = part.partition("/")
        return part_of(side, self.by_name.get(stored_key(name), name)) if name else part

    @cached_property
    def _longest_first(self) -> list[str]:
        return sorted(self.in_text, key=len, reverse=True)

    @cached_property
    def _names(self) -> str:
        return _any_whole(map(re.escape, self._longest_first))

    @cached_property
    def _as_typed(self) -> re.Pattern[str]:
        """The names in any spelling that vade would take for them, each as a group of its own."""
        groups = (f"({_loosely(name)})" for name in self._longest_first)
        return re.compile(_any_whole(groups), re.IGNORECASE)

    def in_line(self, text: Text, *, typed: str = "", loosely: bool = False) -> Phrase:
        """What a player has `typed` comes back as it was, or they could test a guess at a name.

        In the GM's own words a name may be spelled `loosely`. In vade's, that would hit "drain".
        """

        def other(found: re.Match[str]) -> str:
            name = self._longest_first[(found.lastindex or 1) - 1] if loosely else found[0]
            if not self.hides(name) or found[0] in typed:
                return found[0]
            return _with_stars_of("" if "*" in name else found[0], self.in_text[name])

        return self._reworded(text, self._as_typed if loosely else re.compile(self._names), other)

    def in_refusal(self, text: Text) -> Phrase:
        """A refusal quotes what was typed, so that is left alone for the same reason."""
        pattern = re.compile(f'{self._names}|"[^"]*"')
        text = Phrase.of(*map(self._masked, Phrase.of(text).parts()))
        return self._reworded(text, pattern, lambda found: self.in_text.get(found[0], found[0]))

    def _masked(self, part: Fragment) -> Fragment:
        if isinstance(part, Mention) and (alias := self.by_name.get(stored_key(part.called))):
            return part._replace(called=alias, named=True)
        return part

    def in_prose(self, text: Text) -> Phrase:
        return self.in_line(text, loosely=True)

    def _reworded(
        self, text: Text, names: re.Pattern[str], other: Callable[[re.Match[str]], str]
    ) -> Phrase:
        def reworded(part: Fragment) -> Fragment:
            if isinstance(part, FieldName):  # the path to a row has its name
                return FieldName(names.sub(other, part.path), names.sub(other, part.label))
            return names.sub(other, part) if isinstance(part, str) else part

        return Phrase.of(*map(reworded, Phrase.of(text).parts()))
