"""What players call the characters whose true names they have not learned (T15)."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from vade.core.parts import part_of
from vade.core.phrases import FieldName, Mention, Part, Phrase, Text
from vade.core.text import fold, stored_key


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
    def _names(self) -> str:
        return self._any_name(re.escape)

    @cached_property
    def _as_typed(self) -> re.Pattern[str]:
        """The names in any spelling that vade would take for them."""

        def loosely(name: str) -> str:
            words = map(re.escape, fold(name).split("_"))
            return f"{re.escape(name)}|" + r"[\s_-]+".join(words).replace("'", "['\u2019]")

        return re.compile(self._any_name(loosely), re.IGNORECASE)

    def _any_name(self, pattern: Callable[[str], str]) -> str:
        longest_first = sorted(self.in_text, key=len, reverse=True)
        return rf"(?<!\w)(?:{'|'.join(map(pattern, longest_first)) or '(?!)'})(?!\w)"

    def in_line(self, text: Text, *, typed: str = "") -> Phrase:
        """What a player has `typed` comes back as it was, or they could test a guess at a name."""

        def other(found: re.Match[str]) -> str:
            return found[0] if found[0] in typed else self.in_text[found[0]]

        return self._reworded(text, re.compile(self._names), other)

    def in_refusal(self, text: Text) -> Phrase:
        """A refusal quotes what was typed, so that is left alone for the same reason."""
        pattern = re.compile(f'{self._names}|"[^"]*"')
        return self._reworded(text, pattern, lambda found: self.in_text.get(found[0], found[0]))

    def in_prose(self, text: Text) -> Phrase:
        """In the GM's own words, a name may be spelled loosely."""
        folded = {fold(name): alias for name, alias in self.in_text.items() if name != alias}
        return self._reworded(text, self._as_typed, lambda name: folded.get(fold(name[0]), name[0]))

    def _reworded(
        self, text: Text, names: re.Pattern[str], other: Callable[[re.Match[str]], str]
    ) -> Phrase:
        def reworded(part: Part) -> Part:
            if isinstance(part, Mention) and (alias := self.by_name.get(stored_key(part.called))):
                return part._replace(called=alias, named=True)
            if isinstance(part, FieldName):  # the path to a row has its name
                return FieldName(names.sub(other, part.path), names.sub(other, part.label))
            return names.sub(other, part) if isinstance(part, str) else part

        return Phrase.of(*map(reworded, Phrase.of(text).parts()))
