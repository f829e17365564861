"""A model's values as the text that a form shows, and what has been changed in that text."""

import json
from collections.abc import Container, Iterator, Mapping
from datetime import datetime, tzinfo
from fnmatch import fnmatchcase
from typing import Any
from zlib import crc32

from vade.core.errors import BadInput
from vade.core.rulesets import groups
from vade.core.scene import Scene, cast_by_path
from vade.core.schema.changes import Change, FieldPath, How
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import Model, Spec, specs
from vade.core.schema.paths import spec_at
from vade.core.system import System

MOST_ROWS = 30  # of a list; those after them are carried along unseen
DAMAGED = "This form is damaged. Open it again."


def shown(model: type[Model]) -> list[Spec]:
    return [spec for spec in specs(model).values() if not spec.hidden]


def default(spec: Spec) -> object:
    return None if spec.kind == "moment" else spec.default


def text(value: object, zone: tzinfo | None = None) -> str:
    """A value as a form holds it. A list has an item on each line."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.12g}"
        case datetime():
            local = value.astimezone(zone) if value.tzinfo else value
            return local.replace(tzinfo=None).isoformat(" ", "minutes")
        case Mapping():
            return ", ".join(f"{name}:{text(each, zone)}" for name, each in value.items())
        case list() | tuple():
            return "\n".join(text(each, zone) for each in value)
    return str(value)


def to_carry(values: object, zone: tzinfo | None) -> str:
    """As JSON, for a hidden field."""
    return json.dumps(values, default=lambda value: text(value, zone))


def texts(model: type[Model], values: Raw, zone: tzinfo) -> dict[str, str]:
    """A group's fields that are not at their defaults, to compare. A tick is `field.choice`."""
    found: dict[str, str] = {}
    for spec in shown(model):
        value = values.get(spec.key, default(spec))
        if spec.kind == "choices":
            found |= {f"{spec.key}.{choice}": "true" for choice in value or ()}
        elif spec.kind in ("section", "sections"):
            rows = [value or {}] if spec.kind == "section" else value or ()
            inner = [texts(spec.model, row, zone) for row in rows]
            if any(inner) or (spec.optional and value is not None):
                found[spec.key] = json.dumps(inner, sort_keys=True)
        elif (written := text(value, zone)) != text(default(spec)):
            found[spec.key] = written
    return found


def _walk(model: type[Model], values: Raw, prefix: str = "") -> Iterator[tuple[str, Spec, Any]]:
    """Each field by its path. A list, or a group that may be left out, comes before its parts."""
    for spec in shown(model):
        path, value = prefix + spec.key, values.get(spec.key, default(spec))
        if spec.kind != "section" or spec.optional:
            yield path, spec, value
        if spec.kind == "section" and (value is not None or not spec.optional):
            yield from _walk(spec.model, value or {}, f"{path}.")
        if spec.kind == "sections":
            for number, row in enumerate(value[:MOST_ROWS], 1):
                yield from _walk(spec.model, row, f"{path}.{number}.")


def _state(spec: Spec, value: Any, zone: tzinfo) -> str:
    """A field as text to compare. For a list of groups: its length, and its rows out of sight."""
    if spec.kind == "section":
        return "" if value is None else "on"
    if spec.kind != "sections":
        return text(value, zone)
    return f"{len(value)} {crc32(to_carry(value[MOST_ROWS:], zone).encode())}"


def snapshot(model: type[Model], values: Raw, zone: tzinfo) -> dict[str, str]:
    return {path: _state(spec, value, zone) for path, spec, value in _walk(model, values)}


def changes(model: type[Model], values: Raw, was: Mapping[str, str], zone: tzinfo) -> list[Change]:
    """Only what was edited since the snapshot, so that play meanwhile is not written over."""
    found: list[Change] = []
    for path, spec, value in _walk(model, values):
        now, before = _state(spec, value, zone), was.get(path, "")
        if now == before or any(path.startswith(f"{whole.path}.") for whole in found):
            continue
        if spec.kind == "choices":
            new, old = now.splitlines(), before.splitlines()
            found.append(Change.add(path, [each for each in new if each not in old]))
            found.append(Change.remove(path, [each for each in old if each not in new]))
        else:
            found.append(Change.set(path, "" if value is None else value))
    return [change for change in found if change.how is How.SET or change.value]


def adjustable(
    system: System[Scene],
    values: Raw,
    fixed: Container[str],
    scene: Scene | None,
    with_switches: bool = False,
) -> list[str]:
    """The paths of the numbers that can change the odds, the characters' main ones first.

    `scene` is what the values make, if they are whole.
    """
    kinds = ["int", "float", *(("bool", "choice") if with_switches else ())]
    idle = ["calendar.*", "table.*", *system.no_odds]
    if scene:
        idle += system.no_odds_in(scene)
        idle += [f"{path}.*" for path, who in cast_by_path(scene).items() if who.is_dead]
    fields = {
        path: (spec.rare or path.partition(".")[0] not in system.sides, spec.kind not in kinds[:2])
        for path, spec, _ in _walk(system.scene, values)
        if spec.kind in kinds and path not in fixed and not any(fnmatchcase(path, x) for x in idle)
    }
    return sorted(fields, key=fields.__getitem__)


def stand_ins(model: type[Scene], path: str) -> list[object]:
    """Values to try for a field that is at fault, so that the others can be checked.

    A house number or a ruling has none, since what is right for the others depends on it.
    """
    if not path or path.partition(".")[0] in groups(model):
        return []
    _, spec = spec_at(model, FieldPath.read(path))
    by_kind: dict[str, list[object]] = {"bool": [not spec.default], "text": [path]}
    others = by_kind.get(spec.kind, [spec.high, spec.low])
    usual = [] if spec.required or spec.kind == "section" else [default(spec)]
    return [*usual, *(each for each in others if each is not None)]


def holder(values: Raw, path: str) -> tuple[Raw, str]:
    """The group that holds the field at this path, made if need be, and the field's key."""
    *steps, key = path.split(".")
    held: Any = values
    try:
        for step in steps:
            held = held[int(step) - 1] if isinstance(held, list) else held.setdefault(step, {})
    except (ValueError, IndexError, AttributeError):
        held = None
    if not isinstance(held, dict):
        raise BadInput(DAMAGED)
    return held, key
