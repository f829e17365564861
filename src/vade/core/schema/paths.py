"""Finding a field by its path, and making changes to a model's values."""

from collections.abc import Sequence
from typing import Any

from vade.core.errors import BadInput
from vade.core.schema.changes import Change, Changes, FieldPath, How
from vade.core.schema.coerce import Raw, key_of, tidy_value, unknown_field
from vade.core.schema.fields import Model, Spec, leaves, specs
from vade.core.text import fold, listed, nearest, quoted


def full_path(model: type[Model], path: FieldPath) -> FieldPath:
    """The whole path of a field that is given by its last part alone, if only one fits."""
    if len(path.steps) > 1 or key_of(model, path.head) in specs(model):
        return path
    found = {whole: spec for whole, spec in leaves(model) if fold(whole).endswith(f".{path.head}")}
    fits = [whole for whole, spec in found.items() if not spec.shared] or list(found)
    fits = [whole for whole in fits if not whole.startswith(("rulings.", "house."))] or fits
    if len(fits) > 1:
        raise BadInput(f"Say which: {listed(fits, 'or')}.", field=str(path))
    return FieldPath.read(fits[0]) if fits else path


def spec_at(model: type[Model], path: FieldPath) -> tuple[FieldPath, Spec]:
    """The whole path of a field, and what is known about it."""
    first, *rest = full_path(model, path).steps
    key = key_of(model, first)
    if key not in specs(model):
        raise unknown_field(model, first, "")
    spec = specs(model)[key]
    if spec.kind == "section" and rest:
        inner, spec = spec_at(spec.model, FieldPath(tuple(rest)))
        rest = list(inner.steps)
    elif spec.kind == "sections" and len(rest) > 1:
        row, within = _row_and_field(spec.model, rest)
        inner, spec = spec_at(spec.model, FieldPath(within))
        rest = [*row.split("."), *inner.steps]
    return FieldPath((key, *rest)), spec


def _row_and_field(model: type[Model], steps: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """Which row of a list a path means, and the rest of it. A row's name may have dots in it."""
    for at in range(1, len(steps) - 1):
        is_in_name = steps[at].startswith(" ")  # as in "Dr. Drains"
        spec = None if is_in_name else specs(model).get(key_of(model, steps[at]))
        if spec and spec.kind in ("section", "sections", "ratings", "moments"):
            return ".".join(steps[:at]), tuple(steps[at:])
    return ".".join(steps[:-1]), (steps[-1],)


def label_at(model: type[Model], path: FieldPath, values: Raw | None = None) -> str:
    """What a page calls the field at a whole path, such as "Exorcist: Points (Drain 1)".

    Whoever has a name, in the path or among the model's `values`, goes by that alone.
    """
    labels: list[str] = []
    held: Any = values or {}
    steps = list(path.steps)
    while steps:
        spec = specs(model).get(step := steps.pop(0))
        label, name = spec.label if spec else step, None  # a rating goes by its own name
        model, held = spec.model if spec else model, held.get(step) if held else None
        if spec and spec.kind == "sections" and steps and steps[0] not in specs(model):
            row = steps.pop(0)
            label, name = f"{model.__name__} {row}", None if row.isdecimal() else row
            held = held[int(row) - 1] if held and not name else None
        if isinstance(held, dict):
            name = held.get("name")
        labels = [name] if name else [*labels, label]
    first, *rest = labels
    within = f" ({', '.join(rest[:-1])})" if rest[1:] else ""
    return f"{first}: {rest[-1]}{within}" if rest else first


def value_at(model: type[Model], tidied: Raw, path: FieldPath) -> object:
    """The value at a whole path, or its default."""
    key, *rest = path.steps
    spec = specs(model)[key]
    value = tidied.get(key, spec.default)
    if not rest:
        return value
    if spec.kind == "sections":
        which, within = _row_and_field(spec.model, rest)
        return value_at(spec.model, value[_row_number(value or [], which, key)], FieldPath(within))
    if spec.kind == "section":
        return value_at(spec.model, value or {}, FieldPath(tuple(rest)))
    return {fold(name): each for name, each in (value or {}).items()}.get(fold(rest[0]), 0)


def changed(model: type[Model], tidied: Raw, changes: Changes) -> Raw:
    """A copy of the tidied values with the changes made. What is not changed is shared."""
    for change in changes:
        tidied = _changed(model, tidied, full_path(model, change.path).steps, change, "")
    return tidied


def _changed(
    model: type[Model], group: Raw, steps: tuple[str, ...], change: Change, at: str
) -> Raw:
    key, rest = key_of(model, steps[0]), steps[1:]
    if key not in specs(model):
        raise unknown_field(model, steps[0], at)
    spec, path, old = specs(model)[key], f"{at}.{key}".lstrip("."), group.get(key)
    new: Any
    if not rest:
        new = _combined(spec, old, change.how, tidy_value(spec, change.value, path), path)
    elif spec.kind == "section":
        new = _changed(spec.model, old or {}, rest, change, path)
    elif spec.kind == "sections" and len(rest) > 1:
        new, (which, within) = list(old or []), _row_and_field(spec.model, rest)
        row = _row_number(new, which, path)
        new[row] = _changed(spec.model, new[row], within, change, f"{path}.{row + 1}")
    elif spec.kind in ("ratings", "moments"):
        typed = ".".join(rest)
        if change.how is not How.SET:
            raise _only_set(change.how, f"{path}.{typed}")
        name = next((each for each in old or () if fold(each) == fold(typed)), typed)
        new = (old or {}) | tidy_value(spec, {name: change.value}, path)
    elif spec.kind == "sections":
        raise BadInput(f"Say whose, and which field: {path}.NAME.FIELD=VALUE.", field=path)
    else:
        raise BadInput(f"This has no parts. Write {path}=VALUE.", field=path)
    return group | {key: new}


def _combined(spec: Spec, old: Any, how: How, given: Any, path: str) -> object:
    """A field's new value, from its old one and what a change gives."""
    if how is How.SET:
        return (old or {}) | given if spec.kind == "section" and given is not None else given
    if how is How.ADD and spec.kind in ("sections", "texts"):
        return [*(old or ()), *given]
    if how is How.ADD and spec.kind == "ratings":
        replaced = set(map(fold, given))
        return {name: n for name, n in (old or {}).items() if fold(name) not in replaced} | given
    if how is How.ADD and spec.kind == "choices":
        return list(dict.fromkeys([*(old or ()), *given]))
    if how is How.REMOVE and spec.kind in ("choices", "texts"):
        return _without(list(old or ()), given, path)
    raise _only_set(how, path)


def _only_set(how: How, path: str) -> BadInput:
    return BadInput(f"This takes no {how.value}=. Write {path}=VALUE.", field=path)


def _without(items: list[str], unwanted: list[str], path: str) -> list[str]:
    for item in unwanted:
        spellings = [fold(each) for each in items]
        if fold(item) not in spellings:
            raise BadInput(f"{quoted(item)} is not listed. {nearest(item, items)}", field=path)
        del items[spellings.index(fold(item))]
    return items


def _row_number(rows: list[Raw], which: str, path: str) -> int:
    """Where the row with this name, or this number from 1, is."""
    names = [str(row.get("name", "")) for row in rows]
    spellings = [fold(name) for name in names]
    numbers = [str(number + 1) for number in range(len(rows))]
    for known in (spellings, numbers):
        if fold(which) in known:
            return known.index(fold(which))
    hint = nearest(which, [name or number for name, number in zip(names, numbers, strict=True)])
    raise BadInput(f"{quoted(which)} is not listed. {hint}", field=path)
