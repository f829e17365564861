"""Finding everything that is wrong with some values, where `build` stops at the first thing."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from vade.core.errors import BadInput
from vade.core.schema.coerce import Raw, explained, tidy_value
from vade.core.schema.fields import Model, Spec, specs


def faults_in(model: type[Model], given: Raw) -> list[BadInput]:
    """A fault for each field that cannot be read, is out of its range, or is needed and absent.

    `given` has the model's own keys, with values as people write them.
    """
    unread: list[BadInput] = []
    readable = _readable(model, given, "", unread)
    try:
        model.model_validate(readable)
    except ValidationError as failure:
        refused = [explained(model, fault) for fault in failure.errors()]
    else:
        refused = []
    by_field: dict[str | None, BadInput] = {}
    for fault in [*unread, *refused]:
        by_field.setdefault(fault.field, fault)
    return list(by_field.values())


def _readable(model: type[Model], given: Raw, prefix: str, unread: list[BadInput]) -> Raw:
    """The values that can be read, tidied. The faults of the others are added to `unread`."""
    tidied: Raw = {}
    for key, spec in specs(model).items():
        if key in given:
            try:
                tidied[key] = _value(spec, given[key], prefix + key, unread)
            except BadInput as fault:
                unread.append(fault)
        elif spec.kind == "section" and spec.required:
            tidied[key] = {}  # so that the fault is with its fields, and not the whole group
    return tidied


def _value(spec: Spec, value: Any, path: str, unread: list[BadInput]) -> object:
    if spec.kind == "section" and isinstance(value, Mapping):
        return _readable(spec.model, dict(value), f"{path}.", unread)
    is_rows = isinstance(value, list | tuple) and all(isinstance(row, dict) for row in value)
    if spec.kind == "sections" and is_rows:
        rows = enumerate(value, 1)
        return [_readable(spec.model, row, f"{path}.{number}.", unread) for number, row in rows]
    return tidy_value(spec, value, path)
