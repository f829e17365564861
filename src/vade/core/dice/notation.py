"""Any dice as players write them, such as 2d6+1d4-1, 4d6k3 or d20+2 horror check (T12)."""

import re
from typing import NamedTuple

from vade.core.dice.rolls import D66, Die
from vade.core.errors import BadInput, TooLarge
from vade.core.phrases import Phrase, typed_or
from vade.core.text import quoted

MOST_DICE, MOST_SIDES = 100, 1000
DIE_LETTER = "[dwкд]"  # as English, German and Russian players write it
_HALF = r"½|(?<![0-9])1/2|[.,]5"
_TERM = re.compile(
    rf"""[ ]*(?P<sign>[-+−–]|^)[ ]*
    (?: (?P<number>[0-9]{{0,9}}) (?:[ ]?(?P<half>{_HALF}))? [ ]?{DIE_LETTER}[ ]?
        (?P<sides>[0-9]{{1,9}}|%)
        (?:[ ]?k(?P<end>[hl]|(?=[0-9]))(?P<keep>[0-9]{{0,3}}))?
        (?:[ ]?[x*×\u0445][ ]?(?P<times>[0-9]{{1,6}}))?
      | (?P<plus>[0-9]{{1,6}})
    ) (?=[-+−– ]|[,:][ ]|$)""",
    re.IGNORECASE | re.VERBOSE,
)
# Words that say how to roll, which must not pass for what the roll is for.
_NO_PURPOSE = re.compile(
    rf"[-+−–*×/0-9]|(?:{DIE_LETTER}|[dk][hl]?|x)[0-9%]"
    r"|(?:with )?(?:x|plus|minus|times|keep|drop|reroll|(?:dis)?adv(?:antage)?)\b",
    re.IGNORECASE,
)
_IN_SECRET = re.compile(r"\b(?:secretly|in secret)\b|^secret$", re.IGNORECASE)
_HOW_TO_HIDE = typed_or("To hide it, the GM adds secret=yes.", "The GM can choose In secret.")


class DiceTerm(NamedTuple):
    """Dice in a sum. Their total is multiplied by `times`, and is taken away if `sign` is -1."""

    die: Die
    sign: int = 1
    times: int = 1


class Handful(NamedTuple):
    """Dice and a number to add, as vade writes them, and what they are for."""

    parts: list[DiceTerm]
    plus: int
    notation: str
    why: str


def end_of_dice(text: str) -> int:
    """How much of the text, from its start, is dice and numbers that are added to them."""
    return max((term.end() for term in _terms(text)), default=0)


def _terms(text: str) -> list[re.Match[str]]:
    terms: list[re.Match[str]] = []
    while term := _TERM.match(text, terms[-1].end() if terms else 0):
        terms.append(term)
    return terms


def read_handful(written: str, field: str) -> Handful:
    text = " ".join(written.split())
    parts, plus, notation = [], 0, ""
    for term in _terms(text):
        sign = 1 if term["sign"] in ("", "+") else -1
        if term["plus"]:
            plus += sign * int(term["plus"])
            continue
        dice, name = _dice(term, field)
        times = int(term["times"] or 1)
        parts += [DiceTerm(die, sign, times) for die in dice]
        notation += f"{'+' if sign > 0 else '-'}{name}{f'×{times}' if times != 1 else ''}"
    why = text[end_of_dice(text) :].lstrip(",: ")
    if not parts or _NO_PURPOSE.match(why):
        raise BadInput(
            f"{quoted(written)} is no dice. Write 8d6, d20+3, 2½d6, 2d20kh1 or 1d10x10, "
            'and then any reason after the word "for".',
            field=field,
        )
    if _IN_SECRET.search(why):
        raise BadInput(Phrase.of("Everyone would see that. ", _HOW_TO_HIDE), field=field)
    _refuse_too_many(sum(part.die.number for part in parts), field)
    notation = notation.removeprefix("+") + (f"{plus:+}" if plus else "")
    return Handful(parts, plus, notation, re.sub(r"(?i)^for ", "", why))


def _dice(term: re.Match[str], field: str) -> tuple[list[Die], str]:
    """The dice of one term, and its name."""
    sides = 100 if term["sides"] == "%" else int(term["sides"])
    number = int(term["number"] or (0 if term["half"] else 1))
    keeps, written = term["end"] is not None, quoted(term[0].strip())
    _refuse_too_many(number, field)
    if sides > MOST_SIDES:
        raise TooLarge(f"A die may have at most {MOST_SIDES:,} sides.", field=field)
    if term["half"]:
        if sides != 6 or keeps:
            raise BadInput(f"{written} is no dice. A half die goes only with d6.", field=field)
        return [Die(6, number), Die(3)] if number else [Die(3)], f"{number or ''}½d6"
    keep = int(term["keep"] or 1) if keeps else 0
    if not (sides and number):
        raise BadInput(f"{written} is no dice. Write 8d6 or d20+3.", field=field)
    if keeps and (sides == 66 or not 1 <= keep <= number):
        raise BadInput(f"{written} is no dice. Keep some, as in 4d6k3 or 2d20kl1.", field=field)
    if sides == 66:
        return [D66] * number, f"{number if number > 1 else ''}d66"
    die = Die(sides, number, -keep if term["end"] in ("l", "L") else keep)
    return [die], str(die)


def _refuse_too_many(number: int, field: str) -> None:
    if number > MOST_DICE:
        raise TooLarge(f"That is {number:,} dice, and the limit is {MOST_DICE}.", field=field)
