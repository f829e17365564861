"""What happens in a move, and the log lines that tell of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from vade.core.dice.rolls import Rolled, Roller
from vade.core.text import capital, sentence
from vade.core.views.visibility import Shown, first_of, public

Kind = Literal["roll", "effect", "ending", "note", "notice"]


class Term(NamedTuple):
    """One part of a target or a modifier."""

    label: str
    value: int


def total(terms: Sequence[Term]) -> int:
    return sum(term.value for term in terms)


def spelled(terms: Sequence[Term]) -> str:
    """`13 for EGO 18, +2 Overall Levels`."""
    first, *rest = terms
    others = (f"{term.value:+} {term.label}" for term in rest if term.value)
    return ", ".join([f"{first.value} {first.label}", *others])


@dataclass(frozen=True)
class Line:
    """A line of the log. `total` is what the dice showed, on a roll."""

    text: str
    rule: str = ""
    kind: Kind = "effect"
    total: int | None = None


@dataclass
class Roll:
    """Who rolled what, for what, and the sums that the rule then did with it."""

    by: Roller
    why: str
    rule: str
    rolled: Rolled
    target: Sequence[Term] = ()
    added: Sequence[Term] = ()
    margin: int | None = None
    verdict: str = ""
    about: tuple[str, ...] = ()  # other sides whose figures are in the sums

    def line(self) -> Shown[Line]:
        rolled = self.rolled
        faces = "+".join(map(str, rolled.faces)) + " = " if len(rolled.faces) > 1 else ""
        dice = f"{capital(self.by.name)} rolls {rolled.die} {self.why}: {faces}{rolled.total}"
        dice += " (typed)" if rolled.typed else ""
        verdict = f" {sentence(self.verdict)}." if self.verdict else ""
        whole = Line(f"{dice}{self._sums()}.{verdict}", self.rule, "roll", rolled.total)
        if not self.about:
            return Shown(whole, (self.by.side,))
        bare = Line(f"{dice}.{verdict}", self.rule, "roll", rolled.total)
        return first_of(Shown(whole, (self.by.side, *self.about)), Shown(bare, (self.by.side,)))

    def _sums(self) -> str:
        sums = ""
        if added := [f"{term.value:+} {term.label}" for term in self.added if term.value]:
            sums += f", {', '.join(added)}, makes {self.rolled.total + total(self.added)}"
        if self.target:
            sums += f" against {total(self.target)} ({spelled(self.target)})"
        return sums if self.margin is None else f"{sums}, margin {self.margin}"


class Effect(NamedTuple):
    """Anything else that a rule has to say."""

    rule: str
    text: str
    about: tuple[str, ...] = ()
    otherwise: str = ""
    kind: Kind = "effect"

    def line(self) -> Shown[Line]:
        plain = public(Line(capital(self.otherwise), self.rule, self.kind))
        told = Line(capital(self.text), self.rule, self.kind)
        return Shown(told, self.about, plain if self.otherwise else None)


Event = Roll | Effect
