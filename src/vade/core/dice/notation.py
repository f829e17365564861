"""Any dice as people write them, such as 2d6+1d4-1 (T12)."""

import re
from typing import NamedTuple

from vade.core.dice.rolls import Die
from vade.core.errors import BadInput, TooLarge
from vade.core.text import quoted

MOST_DICE, MOST_SIDES = 100, 1000
_TERM = re.compile(r"([+-])(?:([0-9]{0,9})d([0-9]{1,9}|%)|([0-9]{1,6}))(?=[+-]|$)")


class Handful(NamedTuple):
    """Dice, each with 1 if it is added and -1 if it is taken away, and a number to add."""

    dice: list[tuple[int, Die]]
    plus: int

    def __str__(self) -> str:
        terms = [f"{'+' if sign > 0 else '-'}{die}" for sign, die in self.dice]
        return "".join([*terms, f"{self.plus:+}" if self.plus else ""]).removeprefix("+")


def read_handful(written: str, field: str) -> Handful:
    text = re.sub(r"\s*([+-])\s*", r"\1", written.strip().lower().replace("−", "-"))
    text = text if text.startswith(("+", "-")) else f"+{text}"
    terms = list(_TERM.finditer(text))
    dice, plus = [], 0
    for term in terms:
        sign = -1 if term[1] == "-" else 1
        if term[4]:
            plus += sign * int(term[4])
        else:
            dice.append((sign, Die(100 if term[3] == "%" else int(term[3]), int(term[2] or 1))))
    is_whole = "".join(term[0] for term in terms) == text
    if not (is_whole and dice and all(die.sides and die.number for _, die in dice)):
        raise BadInput(f"{quoted(written)} is no dice. Write 8d6, d20+3 or 2d6+1d4-1.", field=field)
    if (number := sum(die.number for _, die in dice)) > MOST_DICE:
        raise TooLarge(f"That is {number:,} dice, and the limit is {MOST_DICE}.", field=field)
    if any(die.sides > MOST_SIDES for _, die in dice):
        raise TooLarge(f"A die may have at most {MOST_SIDES:,} sides.", field=field)
    return Handful(dice, plus)
