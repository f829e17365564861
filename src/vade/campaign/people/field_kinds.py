"""Telling apart a character's sheet, what has befallen them, and their situation (T6)."""

from functools import cache

from pydantic_core import to_jsonable_python

from vade.core.schema.coerce import Raw
from vade.core.schema.fields import Model, specs


@cache
def situation_defaults(model: type[Model]) -> Raw:
    ours = (spec for spec in specs(model).values() if spec.situation)
    return {spec.key: to_jsonable_python(spec.default) for spec in ours}


@cache
def unrecorded_defaults(model: type[Model]) -> Raw:
    """What a known person has in a new scene, where their record says nothing."""
    ours = (spec for spec in specs(model).values() if spec.situation or not spec.stored)
    return {spec.key: to_jsonable_python(spec.default) for spec in ours}


@cache
def _recorded(model: type[Model]) -> tuple[str, ...]:
    return tuple(key for key in specs(model) if key not in unrecorded_defaults(model))


def situation(model: type[Model], stored: Raw) -> Raw:
    """How things stand with a character, as far as that is out of the ordinary."""
    defaults = situation_defaults(model)
    return {key: stored[key] for key in defaults if stored.get(key, defaults[key]) != defaults[key]}


def lasting(model: type[Model], values: Raw) -> Raw:
    return {key: value for key, value in values.items() if specs(model)[key].lasting}


def in_situation(model: type[Model], record: Raw, given: Raw) -> Raw:
    """The character of a record, in a situation."""
    values, known = {key: record[key] for key in _recorded(model) if key in record}, specs(model)
    for key in situation_defaults(model):
        if on_sheet := known[key].on_sheet:
            values[key] = _with_personal(given.get(key, []), record.get(key, []), on_sheet)
        elif key in given:
            values[key] = given[key]
    return values


def for_record(model: type[Model], values: Raw) -> Raw:
    """What a record takes of a character's values: all but their situation."""
    keys = situation_defaults(model)
    taken = {key: value for key, value in values.items() if key not in keys}
    for key in keys:
        if on_sheet := specs(model)[key].on_sheet:
            taken[key] = [each for each in values.get(key, ()) if each in on_sheet]
    return taken


def _with_personal(choices: list[str], sheet: list[str], on_sheet: tuple[str, ...]) -> list[str]:
    """The choices, but with the sheet's word on those that describe a person."""
    kept = [each for each in choices if each not in on_sheet or each in sheet]
    return kept + [each for each in sheet if each in on_sheet and each not in kept]


def unscathed(model: type[Model], values: Raw) -> Raw:
    """The values without what has befallen their owner."""
    fresh = {key: value for key, value in values.items() if not specs(model)[key].lasting}
    for key, value in lasting(model, values).items():
        if (spec := specs(model)[key]).required:  # such as Solar-Ka, which is then at its full
            fresh[key] = values.get(spec.along) or value
    return fresh


def likeness(model: type[Model], values: Raw) -> Raw:
    """The sheet of a character, for someone else who is like them."""
    sheet = in_situation(model, unscathed(model, values), {})
    return {key: value for key, value in sheet.items() if not specs(model)[key].shared}
