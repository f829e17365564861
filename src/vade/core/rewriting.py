"""Changing every name, text or date that a scene's or a character's values hold."""

from collections import Counter
from collections.abc import Callable, Container, Mapping
from datetime import datetime, timedelta
from typing import Any

from vade.core.errors import BadInput
from vade.core.scene import Character
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import Model, Spec, specs
from vade.core.text import stored_key
from vade.core.time.calendar import Calendar
from vade.core.time.dates import FIRST_YEAR, LAST_YEAR, OUT_OF_RANGE


def _rewritten(
    model: type[Model], values: Raw, rewrite: Callable[[type[Model], Spec, Any], Any]
) -> Raw:
    """The values, with `rewrite(model, spec, value)` in place of each that is no group."""
    known, result = specs(model), dict(values)
    for key, value in values.items():
        if not (value and (spec := known.get(key))):
            continue
        if spec.kind == "section" and isinstance(value, dict):
            result[key] = _rewritten(spec.model, value, rewrite)
        elif spec.kind == "sections":
            rows = (_rewritten(spec.model, x, rewrite) if isinstance(x, dict) else x for x in value)
            result[key] = list(rows)
        else:
            result[key] = rewrite(model, spec, value)
    return result


def renamed(
    model: type[Model],
    values: Raw,
    names: Mapping[str, str],
    keep: Container[str] = (),
    side: str = "",
) -> Raw:
    """The values with other names. `names` goes by `stored_key`; words to `keep` stay.

    With a `side`, only the fields that name someone of that very side are changed.
    """
    if not names:
        return values

    def other(name: str) -> str:
        return name if name in keep else names.get(stored_key(name), name)

    def rewrite(holder: type[Model], spec: Spec, value: Any) -> Any:
        if side and spec.names != side:
            return value
        if spec.key == "name" and issubclass(holder, Character):
            return names.get(stored_key(value), value)
        if not spec.names:
            return value
        if isinstance(value, Mapping):
            return {stored_key(other(name)): each for name, each in value.items()}
        return other(value) if isinstance(value, str) else [other(name) for name in value]

    return _rewritten(model, values, rewrite)


def reworded(model: type[Model], values: Raw, words: Callable[[str], str]) -> Raw:
    """The values with other `words` for all that is free text, such as a modifier's name."""

    def rewrite(holder: type[Model], spec: Spec, value: Any) -> Any:
        if spec.names or spec.key in ("name", "alias", "system") or holder is Calendar:
            return value
        if spec.kind == "ratings":
            ratings = Counter[str]()
            for name, rating in value.items():
                ratings[words(name)] += rating
            return dict(ratings)
        if spec.kind == "texts":
            return [words(text) if isinstance(text, str) else text for text in value]
        return words(value) if spec.kind == "text" and isinstance(value, str) else value

    return _rewritten(model, values, rewrite)


def shifted(model: type[Model], stored: Raw, by: timedelta) -> Raw:
    """Values as they are stored, with every date moved."""

    def later(moment: str) -> str:
        try:
            moved = datetime.fromisoformat(moment) + by
        except OverflowError:
            moved = datetime.max
        if not FIRST_YEAR <= moved.year <= LAST_YEAR:
            raise BadInput(f"One of their dates would move too far. {OUT_OF_RANGE}")
        return moved.isoformat().replace("+00:00", "Z")

    def rewrite(holder: type[Model], spec: Spec, value: Any) -> Any:
        if spec.kind == "moments":
            return {name: later(moment) for name, moment in value.items()}
        return later(value) if spec.kind == "moment" else value

    return _rewritten(model, stored, rewrite)
