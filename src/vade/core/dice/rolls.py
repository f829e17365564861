"""Dice, and where their faces come from: a journal, the table or a generator."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from random import Random, SystemRandom
from typing import NamedTuple, Self

from vade.core.errors import BadInput, Conflict
from vade.core.parts import covers
from vade.core.phrases import Mention
from vade.core.text import quoted


class Die(NamedTuple):
    """One die, or several that are rolled together and added.

    With `keep`, only so many of the highest count or, if it is negative, of the lowest.
    With `digits`, the two dice are read as tens and units.
    """

    sides: int
    number: int = 1
    keep: int = 0
    digits: bool = False

    def __str__(self) -> str:
        if self.digits:
            return "d66"
        number = self.number if self.number > 1 or self.sides == 66 else ""  # 1d66 has 66 sides
        kept = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        return f"{number}d{self.sides}{kept}"

    @classmethod
    def read(cls, notation: str) -> "Die":
        """From `3d6`, `d20` or `d66`."""
        number, _, sides = notation.partition("d")
        return D66 if notation == "d66" else cls(int(sides), int(number or 1))

    @property
    def totals(self) -> Sequence[int]:
        """All that it can come to, from the lowest."""
        if self.digits:
            return [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
        counted = abs(self.keep) or self.number
        return range(counted, counted * self.sides + 1)

    def all_counting(self) -> Self:
        """As a rule's dice must be: neither the odds nor a call for real dice know of `keep`."""
        if self.keep:
            raise ValueError("in a rule, every die of a Die counts. Roll them one by one")
        return self

    def showing(self, faces: Iterable[int]) -> tuple[int, ...]:
        """These faces as they are recorded: tens and units make one number."""
        return (int("".join(map(str, faces))),) if self.digits else tuple(faces)


D66 = Die(6, 2, digits=True)


@cache
def ways(die: Die) -> dict[int, int]:
    """How many ways there are to roll each total."""
    if die.all_counting().digits:
        return dict.fromkeys(die.totals, 1)
    totals = Counter({0: 1})
    for _ in range(die.number):
        before, totals = totals, Counter()
        for total, count in before.items():
            for face in range(1, die.sides + 1):
                totals[total + face] += count
    return dict(totals)


class Rolled(NamedTuple):
    """What a die showed. `faces` is the total alone when that is all that was typed."""

    die: Die
    faces: tuple[int, ...]
    side: str
    typed: bool

    @property
    def kept(self) -> Sequence[int]:
        """The faces that count."""
        keep = self.die.keep
        return sorted(self.faces, reverse=keep > 0)[: abs(keep)] if keep else self.faces

    @property
    def total(self) -> int:
        return sum(self.kept)


class DieWanted(Exception):
    """The move must wait for someone to roll a real die."""

    def __init__(self, die: Die, by: Mention, why: str, misfit: str = "") -> None:
        self.die, self.by, self.why, self.misfit = die, by, why, misfit


class Purpose(NamedTuple):
    """Who rolls what, and what for."""

    by: Mention
    die: Die
    why: str


Kept = list[tuple[Purpose, Rolled]]


def read_faces(text: str, die: Die) -> tuple[int, ...]:
    """A typed total (`17`) or faces (`6+5+6`), if the die can show them."""
    if die == Die(100) and (percent := re.fullmatch(r"([0-9]0)\+([0-9])|00", text)):
        return (int(percent[1] or 0) + int(percent[2] or 0) or 100,)
    if re.fullmatch(r"[0-9]{1,6}(\+[0-9]{1,4}){0,99}", text):
        faces = [int(face) for face in text.split("+")]
        if len(faces) == die.number:
            shown = [face or 10 for face in faces] if die.sides == 10 else faces  # its 0 is 10
            if all(1 <= face <= die.sides for face in shown):
                return die.showing(shown)
        elif len(faces) == 1 and faces[0] in die.totals:
            return (faces[0],)
    right = f"a number from {die.totals[0]} to {die.totals[-1]}"
    if die.digits:
        right = "two digits from 1 to 6, such as 35"
    elif die.number > 1:
        right += f", or {die.number} faces such as {'+'.join([str(die.sides)] * die.number)}"
    raise BadInput(f"{die} cannot show {quoted(text)}. Give {right}.", field="dice")


def how_to_type(notation: str) -> str:
    """What to type for a die that is wanted."""
    sides, number, _, digits = Die.read(notation)
    if digits:
        return "Two d6 as tens and units, such as 35."
    if number == 1:
        return f"A number from 1 to {sides}."
    faces = "+".join(str(sides - at % sides) for at in range(min(number, 8)))
    example = f", such as {faces}" if number <= 8 else " with + between them"
    return f"The total, from {number} to {number * sides}, or the faces{example}."


def one_roll(typed: Sequence[str], die: Die) -> list[str]:
    """An answer to a call for one roll, in which `4 5 6` for 3d6 is that roll's three faces."""
    words = [word for text in typed for word in text.split(",") if word]
    faces = [str(face) for face in range(0 if die.sides == 10 else 1, die.sides + 1)]
    first = words[: die.number]
    if die.number == 1 or len(first) < die.number or not all(word in faces for word in first):
        return list(typed)
    if len(words) > die.number:
        raise BadInput(
            f"{quoted(' '.join(first))} could be the faces of one roll, or {die.number} rolls. "
            f"Give this roll alone, or join its faces as {'+'.join(first)}.",
            field="dice",
        )
    return ["+".join(first)]


class Dice:
    """The dice of one move: first those replayed, then those `kept`, those typed, and new ones.

    A kept die falls again for the same roller and purpose (T13). Typed dice go to the rolls of the
    parts in `typist` (None is every part), and an empty one leaves that roll to vade. A new roll
    raises DieWanted for a part in `ask`, and so does the first roll of one in `ask_once`.
    """

    def __init__(
        self,
        typed: Iterable[str] = (),
        *,
        replay: Iterable[Rolled] = (),
        ask: Collection[str] = (),
        ask_once: Collection[str] = (),
        typist: Collection[str] | None = None,
        random: Random | None = None,
    ) -> None:
        self._typed, self._replay = deque(typed), deque(replay)
        self.ask, self.ask_once, self._typist = ask, set(ask_once), typist
        self._held: dict[str, deque[str]] = {}
        self._random = random or SystemRandom()
        self._kept: defaultdict[Purpose, deque[Rolled]] = defaultdict(deque)
        self.rolled: list[Rolled] = []
        self.purposes: list[Purpose] = []

    def go_on_waiting(
        self, ask: Collection[str], ask_once: Collection[str], held: Mapping[str, Sequence[str]]
    ) -> None:
        """Take up a move that waited. `held` is what each part had typed for rolls to come."""
        self.ask, self.ask_once = ask, set(ask_once)
        self._held = {part: deque(theirs) for part, theirs in held.items()}

    def keep(self, kept: Kept) -> None:
        for purpose, rolled in kept:
            self._kept[purpose].append(rolled)

    def join_faces(self, die: Die) -> None:
        """Where this is all that is rolled, its faces may be typed with spaces between."""
        self._typed = deque(one_roll(list(self._typed), die))

    @property
    def still_kept(self) -> Kept:
        return [(purpose, rolled) for purpose, left in self._kept.items() for rolled in left]

    def roll(self, die: Die, by: Mention, why: str) -> Rolled:
        purpose = Purpose(by, die, why)
        self.rolled.append(self._next(purpose))
        self.purposes.append(purpose)
        if self.ask_once:
            self.ask_once.discard(by.part)
        return self.rolled[-1]

    def _next(self, purpose: Purpose) -> Rolled:
        by, die, why = purpose
        kept = self._kept[purpose].popleft() if self._kept.get(purpose) else None
        if self._replay:
            if self._replay[0].die != die:
                raise Conflict("The dice already rolled no longer fit this move. Cancel it.")
            return self._replay.popleft()
        if kept:
            return kept
        if theirs := self._typed_by(by):
            if text := theirs.popleft():
                if die.digits and len(text) == 1 and theirs:  # its tens, and then its units
                    text += f"+{theirs.popleft()}"
                return Rolled(die, self._read(text, purpose, theirs), by.side, typed=True)
        elif (self.ask or self.ask_once) and self._is_asked(by.part):
            raise DieWanted(die, by, why)
        faces = die.showing(self._random.randint(1, die.sides) for _ in range(die.number))
        return Rolled(die, faces, by.side, typed=False)

    def _is_asked(self, part: str) -> bool:
        return covers(self.ask, part) or part in self.ask_once

    def _typed_by(self, by: Mention) -> deque[str] | None:
        if self._typed and (self._typist is None or covers(self._typist, by.part)):
            return self._typed
        return (self._held.get(by.part) or self._held.get(by.side)) if self._held else None

    def _read(self, text: str, purpose: Purpose, rest: deque[str]) -> tuple[int, ...]:
        """To refuse a player's die would let them have the move's other dice rolled again (T13)."""
        try:
            return read_faces(text, purpose.die)
        except BadInput as error:
            if self._typist is None and rest is self._typed:
                raise
            rest.clear()
            raise DieWanted(purpose.die, purpose.by, purpose.why, error.message) from None

    @property
    def unused(self) -> dict[str, tuple[str, ...]]:
        """What each player has typed that no roll has come to yet."""
        held = self._held | dict.fromkeys(self._typist or (), self._typed)
        return {part: tuple(theirs) for part, theirs in held.items() if theirs}

    @contextmanager
    def never_asking(self) -> Iterator[None]:
        asked = self.ask, self.ask_once
        self.ask, self.ask_once = (), set()
        try:
            yield
        finally:
            self.ask, self.ask_once = asked

    def refuse_leftovers(self) -> None:
        if left := [text for text in self._typed if text]:
            raise BadInput(
                f"There is no roll for {quoted(' '.join(left))}. Give only the dice that this "
                "move rolls; several rolled together are one total, or faces such as 6+5+6.",
                field="dice",
            )
