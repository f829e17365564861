"""Words as people type and read them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

# Controls, line separators, bidirectional overrides, lone surrogates and non-characters.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]+"
)
_GAPS = re.compile(r"[\s_-]+")
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u02bc\u2032\u00b4`\u201c\u201d", "''''''\"\"")
_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters that Unicode does not take apart into a plain one and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)


def clean(text: str) -> str:
    """One line that no terminal or page can take for an instruction."""
    return _UNSAFE.sub(" ", text).strip()


def is_clean(text: str) -> bool:
    return not _UNSAFE.search(text)


@lru_cache(maxsize=8192)
def fold(word: str) -> str:
    """The spelling under which keys, values and names are compared. A phone's ’ is a '."""
    return stored_key(word.translate(_STRAIGHT_QUOTES))


@lru_cache(maxsize=8192)
def stored_key(word: str) -> str:
    """The spelling under which a campaign files a name. Old files rely on it, so it is fixed."""
    return _GAPS.sub("_", unicodedata.normalize("NFKC", word).strip().casefold())


def unaccented(word: str) -> str:
    """The word in lower case, as it is typed on a keyboard that has no accents."""
    letters = unicodedata.normalize("NFD", word.casefold())
    return _ACCENTS.sub("", letters).translate(_PLAIN_LETTERS)


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return f'"{text[:60]}…"' if len(text) > 60 else f'"{text}"'


def closest(word: str, valid: Iterable[str]) -> str:
    """The valid word that is most like `word`. There must be one."""
    from difflib import get_close_matches  # only on the way to an error

    spellings = {fold(each): each for each in valid}
    return spellings[get_close_matches(fold(word[:200]), spellings, n=1, cutoff=0)[0]]


def nearest(word: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid word most like `word`."""
    spellings = {fold(each): each for each in valid}
    if not spellings:
        return "There are none to choose from."
    hint = f"Did you mean {closest(word, spellings.values())}?"
    if 1 < len(spellings) <= 8:
        return f"{hint} The choices are {listed(list(spellings.values()), most=8)}."
    return hint


def listed(words: Sequence[str], joint: str = "and", most: int = 6) -> str:
    """`Ann, Bo and Cy`, or `Ann, Bo and 98 more`."""
    if len(words) > most:
        return f"{', '.join(words[: most - 1])} {joint} {len(words) - most + 1:,} more"
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def sentence(text: str) -> str:
    """The text with a capital first letter, and the rest as it was."""
    return text[:1].upper() + text[1:]


def as_label(key: object) -> str:
    """A key or a choice in words: `throw_off` is "Throw off"."""
    return sentence(str(key).replace("_", " "))


def percent(chance: float, *, certain: bool = True) -> str:
    """A chance that never shows the possible as 0% or 100%.

    A float can be 1.0 while something else is still possible: then pass `certain=False`.
    """
    if chance <= 0:
        return "0%"
    if chance < 0.001:
        return "<0.1%"
    if chance > 0.999:
        return "100%" if certain and chance >= 1 else ">99.9%"
    return f"{chance:.1%}"
