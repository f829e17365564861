"""Changes by path, such as `exorcist.ego=20`, as `--set` and the move `set` make them (T1)."""

from collections.abc import Mapping
from typing import Any

from vade.core.errors import BadInput
from vade.core.schema.coerce import Raw, tidy_value, unknown_field
from vade.core.schema.fields import Model, Spec, leaves, specs
from vade.core.text import clean, fold, listed, nearest, quoted

# Values by path. A path that ends in + adds to a list, and one that ends in - takes from it.
Changes = Mapping[str, Any]


def read_change(text: str) -> tuple[str, str]:
    path, equals, value = clean(text).partition("=")
    if not (equals and path.strip()):
        raise BadInput(f"{quoted(text)} should be PATH=VALUE, with no spaces around the =.")
    return path.strip(), value


def full_path(model: type[Model], path: str) -> str:
    """The whole path of a field that is given by its last part alone, if only one fits."""
    key = fold(path)
    if "." in path or key in specs(model):
        return path
    fits = [whole for whole, _ in leaves(model) if whole.endswith(f".{key}")]
    fits = [whole for whole in fits if not whole.startswith("rulings.")] or fits
    if len(fits) > 1:
        raise BadInput(f"Say which: {listed(fits, 'or')}.", field=path)
    return fits[0] if fits else path


def changed(model: type[Model], tidied: Raw, changes: Changes) -> Raw:
    """A copy of the tidied values with the changes made. What is not changed is shared."""
    for written, value in changes.items():
        path = full_path(model, written.rstrip("+-"))
        tidied = _change(model, tidied, path.split("."), written[-1:], value, "")
    return tidied


def spec_at(model: type[Model], path: str) -> tuple[str, Spec]:
    """The whole path of a field, and what is known about it."""
    first, *rest = full_path(model, path).split(".")
    key = fold(first)
    if key not in specs(model):
        raise unknown_field(model, first, "")
    spec = specs(model)[key]
    if spec.kind == "section" and rest:
        inner, spec = spec_at(spec.model, ".".join(rest))
        return f"{key}.{inner}", spec
    if spec.kind == "sections" and len(rest) > 1:
        inner, spec = spec_at(spec.model, rest[-1])
        return ".".join([key, *rest[:-1], inner]), spec
    return ".".join([key, *rest]), spec


def value_at(model: type[Model], tidied: Raw, path: str) -> Any:
    """The value at a whole path, or its default."""
    key, *rest = path.split(".")
    spec = specs(model)[key]
    value = tidied.get(key, spec.default)
    if not rest:
        return value
    if spec.kind == "sections":
        item = value[_place(value or [], ".".join(rest[:-1]), key)]
        return value_at(spec.model, item, rest[-1])
    if spec.kind == "section":
        return value_at(spec.model, value or {}, ".".join(rest))
    return (value or {}).get(fold(rest[0]), 0)


def _change(model: type[Model], held: Raw, steps: list[str], how: str, value: Any, at: str) -> Raw:
    key, rest = fold(steps[0]), steps[1:]
    if key not in specs(model):
        raise unknown_field(model, steps[0], at)
    spec, path, old = specs(model)[key], f"{at}.{key}".lstrip("."), held.get(key)
    new: Any
    if not rest:
        new = _combined(spec, old, how, tidy_value(spec, value, path), path)
    elif spec.kind == "section":
        new = _change(spec.model, old or {}, rest, how, value, path)
    elif spec.kind == "sections" and len(rest) > 1:
        new = list(old or [])
        place = _place(new, ".".join(rest[:-1]), path)  # a name may have dots in it
        new[place] = _change(spec.model, new[place], rest[-1:], how, value, f"{path}.{place + 1}")
    elif spec.kind in ("ratings", "moments"):
        new = (old or {}) | tidy_value(spec, {".".join(rest): value}, path)
    elif spec.kind == "sections":
        raise BadInput(f"Say whose, and which field: {path}.NAME.FIELD=VALUE.", field=path)
    else:
        raise BadInput(f"This has no parts. Write {path}=VALUE.", field=path)
    return held | {key: new}


def _combined(spec: Spec, old: Any, how: str, given: Any, path: str) -> Any:
    if how not in ("+", "-"):
        return (old or {}) | given if spec.kind == "section" else given
    if spec.kind == "sections" and how == "+":
        return [*(old or ()), *given]
    if spec.kind not in ("choices", "texts"):
        raise BadInput(f"This takes no {how}=. Write {path}=VALUE.", field=path)
    kept = list(old or [])
    if how == "+":
        return list(dict.fromkeys(kept + given)) if spec.kind == "choices" else kept + given
    for item in given:
        spellings = [fold(each) for each in kept]
        if fold(item) not in spellings:
            raise BadInput(f"{quoted(item)} is not listed. {nearest(item, kept)}", field=path)
        del kept[spellings.index(fold(item))]
    return kept


def _place(items: list[Raw], which: str, path: str) -> int:
    """Where the item with this name, or this number from 1, is."""
    names = [str(item.get("name", "")) for item in items]
    spellings = [fold(name) for name in names]
    numbers = [str(number + 1) for number in range(len(items))]
    for known in (spellings, numbers):
        if fold(which) in known:
            return known.index(fold(which))
    hint = nearest(which, [name or number for name, number in zip(names, numbers, strict=True)])
    raise BadInput(f"{quoted(which)} is not listed. {hint}", field=path)
