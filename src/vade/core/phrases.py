"""Sentences that refer to characters and fields, which each audience words in its own way."""

import re
from collections.abc import Iterator, Sequence
from string import Formatter
from typing import NamedTuple

from vade.core.parts import part_of
from vade.core.text import listed, sentence

_RULE_NUMBERS = re.compile(r" \((?:[A-CE-Z]\d+(?:, )?)+\)")  # (X4) or (P6, P10), but not (D6)


class Mention(NamedTuple):
    """Someone who is spoken of. If they are not `named`, they are `called` by their side."""

    side: str
    called: str
    named: bool = False
    in_list: bool = False  # their side holds several

    @property
    def part(self) -> str:
        return part_of(self.side, self.called) if self.in_list else self.side


class FieldName(NamedTuple):
    """A field that is spoken of: by its path at a terminal, and by its label on a page."""

    path: str
    label: str


class SwitchOn(FieldName):
    """The advice to make a yes-or-no field yes, which each face has its own way to do."""


class Offer(SwitchOn):
    """Such advice, of one of a scene's own fields, for which its form has a button."""


def typed_or(typed: str, otherwise: str) -> FieldName:
    """Words for someone who types commands, and what a page or a chat says in their place."""
    return FieldName(typed, otherwise)


def choice(key: str) -> FieldName:
    """One of a field's choices, to speak of."""
    return typed_or(key, key.replace("_", " "))


Fragment = str | Mention | FieldName


class Wording:
    """How references are put into words. This one is the terminal's, and the journal's."""

    def character(self, mention: Mention) -> str:
        return mention.called

    def field(self, name: FieldName) -> str:
        return f"Set {name.path} to true" if isinstance(name, SwitchOn) else name.path

    def refusal(self, text: str) -> str:
        return text


class ByLabel(Wording):
    """A page's, whose reader has no manual open to look a rule's number up in."""

    def field(self, name: FieldName) -> str:
        verb = "Press" if isinstance(name, Offer) else "Tick"
        return f'{verb} "{name.label}"' if isinstance(name, SwitchOn) else name.label

    def refusal(self, text: str) -> str:
        return uncited(text)


def uncited(text: str) -> str:
    """Without the numbers of the rules that it cites."""
    return _RULE_NUMBERS.sub("", text)


PLAIN, BY_LABEL = Wording(), ByLabel()


class Phrase:
    """Text with gaps, as for `str.format`: `Phrase("{} frees {}.", exorcist, host)`.

    A gap takes a character, a FieldName, another Phrase or any plain value. Whatever a user wrote
    goes in a gap, and never in the template.
    """

    __slots__ = ("_named", "_template", "_values")

    def __init__(self, template: str, /, *values: object, **named: object) -> None:
        self._template, self._values, self._named = template, values, named

    @classmethod
    def of(cls, *parts: object) -> "Phrase":
        """These, one after another."""
        return cls("{}" * len(parts), *parts)

    def parts(self) -> Iterator[Fragment]:
        unused = iter(self._values)
        for text, key, style, _ in Formatter().parse(self._template):
            if text:
                yield text
            if key is not None:
                yield from _parts_of(self._named[key] if key else next(unused), style or "")

    def as_sentence(self) -> "Phrase":
        """With a capital first letter, unless it starts with a name, which stays as written."""
        first, *rest = list(self.parts()) or [""]
        if isinstance(first, str):
            first = sentence(first)
        elif isinstance(first, Mention) and not first.named:
            first = first._replace(called=sentence(first.called))
        return Phrase.of(first, *rest)

    def worded(self, wording: Wording) -> str:
        return "".join(word(part, wording) for part in self.parts())

    def __str__(self) -> str:
        return self.worded(PLAIN)

    def __repr__(self) -> str:
        return f"Phrase({str(self)!r})"

    def __bool__(self) -> bool:
        return any(self.parts())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


Text = str | Phrase


def word(part: Fragment, wording: Wording) -> str:
    if isinstance(part, Mention):
        return wording.character(part)
    if isinstance(part, FieldName):
        return wording.field(part)
    return part


def _parts_of(value: object, style: str) -> Iterator[Fragment]:
    if isinstance(value, Phrase):
        yield from value.parts()
    elif isinstance(value, Mention | FieldName):
        yield value
    elif isinstance(mention := getattr(value, "mention", None), Mention):  # a character
        yield mention
    elif text := format(value, style):
        yield text


def listing(items: Sequence[object], joint: str = "and", most: int = 6) -> Phrase:
    """Like `listed`, for characters and other things that fill gaps."""
    return Phrase(listed(["{}"] * len(items), joint, most), *items)


def joined(separator: str, items: Sequence[object]) -> Phrase:
    return Phrase(separator.join(["{}"] * len(items)), *items)
