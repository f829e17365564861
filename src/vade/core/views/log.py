"""What happens in a move, and the log lines that tell of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from vade.core.dice.rolls import Rolled
from vade.core.phrases import Mention, Phrase, Text
from vade.core.text import sentence
from vade.core.views.visibility import Shown, first_of, public

LineKind = Literal["roll", "effect", "ending", "note", "notice", "said"]
TYPED = " (typed)"  # after what real dice showed


class Term(NamedTuple):
    """One part of a target or a modifier."""

    label: str
    value: int


def total(terms: Sequence[Term]) -> int:
    return sum([term.value for term in terms])


def spelled(terms: Sequence[Term]) -> str:
    """A sum in words, such as "13 for EGO 18, +2 Overall Levels"."""
    first, *rest = terms
    others = (f"{term.value:+} {term.label}" for term in rest if term.value)
    return ", ".join([f"{first.value} {first.label}", *others])


@dataclass(frozen=True)
class Line:
    """A line of the log. `total` is what the dice showed, and `at` is when a post was made."""

    phrase: Text
    rule: str = ""
    kind: LineKind = "effect"
    total: int | None = None
    at: datetime | None = field(default=None, compare=False)

    @property
    def text(self) -> str:
        return str(self.phrase)


Lines = list[Shown[Line]]


@dataclass
class Roll:
    """Who rolled what, for what, and the sums that the rule then did with it."""

    by: Mention
    why: str
    rule: str
    rolled: Rolled
    target: Sequence[Term] = ()
    added: Sequence[Term] = ()
    margin: int | None = None
    verdict: str = ""
    about: tuple[str, ...] = ()  # other sides whose figures are in the sums
    whose: tuple[str, ...] = ()  # the parts whose secret the die is, if not the roller's

    def line(self) -> Shown[Line]:
        """Those who may know the roller but not those other sides get it without the sums."""
        whose = self.whose or (self.by.part,)
        whole = Shown(self._line(self._sums()), (*whose, *self.about))
        if not self.about:
            return whole
        return first_of(whole, Shown(self._line(""), whose))

    def _line(self, sums: str) -> Line:
        rolled, shown = self.rolled, str(self.rolled.total)
        if len(rolled.faces) > 1:
            shown = f"{'+'.join(map(str, rolled.faces))} = {shown}"
        if rolled.typed:
            shown += TYPED
        verdict = f" {sentence(self.verdict)}." if self.verdict else ""
        rest = f" rolls {rolled.die} {self.why}: {shown}{sums}.{verdict}"
        return Line(Phrase.of(self.by, rest).as_sentence(), self.rule, "roll", rolled.total)

    def _sums(self) -> str:
        sums = ""
        if added := [f"{term.value:+} {term.label}" for term in self.added if term.value]:
            sums += f", {', '.join(added)}, makes {self.rolled.total + total(self.added)}"
        if self.target:
            source = spelled(self.target) if len(self.target) > 1 else self.target[0].label
            sums += f" against {total(self.target)} ({source})"
        if self.margin is not None:
            sums += f", margin {self.margin}"
        return sums


class Effect(NamedTuple):
    """Anything else that a rule has to say."""

    rule: str
    text: Text
    about: tuple[str, ...] = ()
    otherwise: Text = ""
    kind: LineKind = "effect"
    total: int | None = None

    def line(self) -> Shown[Line]:
        stand_in = public(self._line(self.otherwise)) if self.otherwise else None
        return Shown(self._line(self.text), self.about, stand_in)

    def _line(self, text: Text) -> Line:
        if self.kind == "note":  # the GM's own words
            return Line(text, self.rule, self.kind)
        return Line(Phrase.of(text).as_sentence(), self.rule, self.kind, self.total)


Event = Roll | Effect
