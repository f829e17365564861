"""Telling which characters a list of names means, when names may have commas in them."""

from collections.abc import Sequence

from vade.core.errors import BadInput
from vade.core.text import fold, nearest, quoted


def pick_names(written: Sequence[str], known: Sequence[str], field: str) -> list[str]:
    """The known names that were written, in that order.

    Commas both part names and occur in them, so an item may be a name, several, or part of one.
    """
    by_spelling = {fold(name): name for name in known}
    if all(fold(name) in by_spelling for name in written):
        return [name if name in known else by_spelling[fold(name)] for name in written]
    parts = [part.strip() for item in written for part in item.split(",") if part.strip()]
    by_parts = {_parts(name): name for name in known}
    lengths = sorted({len(key) for key in by_parts}, reverse=True)
    readings: dict[int, list[str]] = {0: []}  # the names that account for the first so many parts
    for start in range(len(parts)):
        if start not in readings:
            continue
        for length in lengths:
            if name := by_parts.get(tuple(map(fold, parts[start : start + length]))):
                readings.setdefault(start + len(_parts(name)), [*readings[start], name])
    if (reached := max(readings)) < len(parts):
        stranger = parts[reached]
        hint = nearest(stranger, known)
        raise BadInput(f"{quoted(stranger)} is not in the scene. {hint}", field=field)
    return readings[reached]


def _parts(name: str) -> tuple[str, ...]:
    return tuple(fold(part) for part in name.split(",") if part.strip())
