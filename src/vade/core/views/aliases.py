"""What players call the characters whose true names they have not learned (T15)."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from vade.core.phrases import Mention, Part, Phrase, Text
from vade.core.text import stored_key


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

    @cached_property
    def _names(self) -> str:
        longest_first = sorted(self.in_text, key=len, reverse=True)
        return rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)"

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
        """In the GM's own words, a name may be in any letter case."""
        folded = {name.casefold(): alias for name, alias in self.in_text.items() if name != alias}
        pattern = re.compile(self._names, re.IGNORECASE)
        return self._reworded(text, pattern, lambda name: folded.get(name[0].casefold(), name[0]))

    def _reworded(
        self, text: Text, names: re.Pattern[str], other: Callable[[re.Match[str]], str]
    ) -> Phrase:
        def reworded(part: Part) -> Part:
            if isinstance(part, Mention) and (alias := self.by_name.get(stored_key(part.called))):
                return part._replace(called=alias, named=True)
            return names.sub(other, part) if isinstance(part, str) else part

        return Phrase.of(*map(reworded, Phrase.of(text).parts()))
