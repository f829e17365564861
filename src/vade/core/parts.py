"""A part is whom a seat, a move or a secret belongs to: a side, or one character in a list.

The `exorcist` is a part, and so is `allies/Brother Tom`. A side that is a list covers all in it.
"""

from collections.abc import Collection

ANYONE = "*"  # for a field that `names` characters of any side


def part_of(side: str, name: str) -> str:
    return f"{side}/{name}"


def side_of(part: str) -> str:
    return part.partition("/")[0]


def covers(held: Collection[str], part: str) -> bool:
    return part in held or side_of(part) in held
