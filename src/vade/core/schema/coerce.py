"""From values as people write them to a checked model."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from vade.core.errors import BadInput, Missing, TooLarge
from vade.core.schema.fields import LONGEST_LIST, LONGEST_NAME, Model, Spec, leaves, specs
from vade.core.text import clean, fold, nearest, quoted
from vade.core.time.dates import read_date

M = TypeVar("M", bound=Model)
Raw = dict[str, Any]

LONGEST_INLINE = 5000
_GROUPS = ("section", "sections", "choices", "texts", "ratings")
# A whole number, also as a HERO roll (12-), a percentage, or a spreadsheet's 12.0.
_WHOLE = re.compile(r"([+-]?) ?([0-9]{1,12})(?:[.,]0{1,2})? ?[-%]?")
# Three digits after a comma could as well be thousands.
_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]+,(?![0-9]{3}$)[0-9]+")
YES = ("true", "yes", "on", "t", "y", "1")
NO = ("false", "no", "off", "f", "n", "0")


def tidy(model: type[Model], given: object, at: str = "") -> Raw:
    """`given` with its keys and values spelt as the model spells them. Ranges are not checked."""
    if not isinstance(given, Mapping):
        raise BadInput(f"{quoted(given)} should be fields, each with a value.", field=at or None)
    known, tidied = specs(model), {}
    for written, value in given.items():
        key = key_of(model, str(written))
        path = f"{at}.{key}" if at else key
        if key not in known:
            raise unknown_field(model, str(written), at)
        if key in tidied:
            raise BadInput("This is given twice. Keep one.", field=path)
        tidied[key] = tidy_value(known[key], value, path)
    return tidied


def key_of(model: type[Model], written: str) -> str:
    """The key as the model spells it, which in a house rule may be with capitals."""
    key = fold(written)
    return key if key in specs(model) else next((k for k in specs(model) if fold(k) == key), key)


def unknown_field(model: type[Model], written: str, at: str) -> BadInput:
    elsewhere = [path for path, _ in leaves(model) if path.endswith(f".{fold(written)}")]
    offered = elsewhere or [key for key, spec in specs(model).items() if not spec.hidden]
    hint = nearest(written, offered) if offered else "This takes no fields."
    return BadInput(f"There is no such field. {hint}", field=f"{at}.{written[:60]}".lstrip("."))


def tidy_value(spec: Spec, value: Any, path: str) -> Any:
    if isinstance(value, str):
        lines = value.splitlines() if spec.has_lines else [value]
        value = "\n".join(map(clean, lines)).strip()
        if spec.optional and fold(value[:9]) in ("", "none"):
            return None
        if spec.kind in _GROUPS and value[:1] + value[-1:] in ("[]", "{}"):
            value = _bracketed(value, path)
    if value is None and spec.optional:
        return None
    match spec.kind:
        case "section":
            return tidy(spec.model, value, path)
        case "sections":
            items = enumerate(_items(spec, value, path), 1)
            return [tidy(spec.model, item, f"{path}.{place}") for place, item in items]
        case "choices":
            return list(dict.fromkeys(_choice(spec, x, path) for x in _items(spec, value, path)))
        case "texts":
            return [text for x in _items(spec, value, path) if (text := _text(spec, x, path))]
        case "ratings" | "moments":
            return _named(spec, value, path)
        case "choice":
            return _choice(spec, value, path)
        case "int":
            return _whole(spec, value, path)
        case "text":
            return value if isinstance(value, str) else _text(spec, value, path)
        case "moment":
            return _moment(spec, value, path)
        case "bool":
            return _switch(spec, value, path)
        case "float":
            return _number(spec, value, path)


def _bracketed(text: str, path: str) -> Any:
    """A list or a table written as in a scene file, perhaps after a shell has eaten its quotes."""
    if len(text) > LONGEST_INLINE:
        limit = f"{LONGEST_INLINE:,} characters"
        raise TooLarge(f"A value in brackets may have at most {limit}.", field=path)
    with suppress(ValueError, RecursionError):
        return tomllib.loads(f"value = {text}")["value"]
    return text[1:-1]


def _wrong(spec: Spec, value: object, path: str) -> BadInput:
    return BadInput(f"{quoted(value)} will not do. Give {spec.expects}.", field=path)


def _items(spec: Spec, value: Any, path: str) -> list[Any]:
    if isinstance(value, str):
        parts = [] if fold(value[:9]) == "none" else value.split(",")
        value = [part for part in parts if part.strip()]
    if isinstance(value, Mapping):
        value = [value]
    if not isinstance(value, list | tuple):
        raise _wrong(spec, value, path)
    if len(value) > (most := spec.longest or LONGEST_LIST):
        raise BadInput(f"This lists {len(value):,}, and the limit is {most:,}.", field=path)
    return list(value)


def _named(spec: Spec, value: Any, path: str) -> Raw:
    if isinstance(value, str):
        pairs = [
            re.split(r"[:=]| (?=[+-]?\d)", x.strip(), maxsplit=1) for x in _items(spec, value, path)
        ]
    elif isinstance(value, Mapping):
        pairs = _items(spec, list(value.items()), path)
    else:
        raise _wrong(spec, value, path)
    read = _moment if spec.kind == "moments" else _whole
    named: Raw = {}
    for pair in pairs:
        if len(pair) != 2:
            raise _wrong(spec, value, path)
        if len(pair[0]) > LONGEST_NAME:
            raise BadInput(f"A name may have at most {LONGEST_NAME} characters.", field=path)
        # The GM's own modifiers are shown as they were written.
        name = clean(pair[0]) if spec.shared else fold(clean(pair[0]))
        if fold(name) in map(fold, named) if spec.shared else name in named:
            raise BadInput("This is given twice. Keep one.", field=f"{path}.{name}")
        named[name] = read(spec, pair[1], f"{path}.{name}")
    return named


def _choice(spec: Spec, value: object, path: str) -> Any:
    # A switch such as `entropy = "off"` is as likely to be written `false`.
    if isinstance(value, bool):
        value = "on" if value else "off"
    if (choice := _chosen(spec, written := str(value)[:200])) is not None:
        return choice
    hint = nearest(written, map(str, spec.choices))
    raise BadInput(f"{quoted(value)} is not known here. {hint}", field=path)


def _chosen(spec: Spec, written: str) -> Any:
    """The choice that is spelt so, or else nearly so. A house rule's may have capitals."""
    alike = [x for x in spec.choices if fold(str(x)).lstrip("+") == fold(written).lstrip("+")]
    return written if written in alike else next(iter(alike), None)


def _whole(spec: Spec, value: object, path: str) -> object:
    if isinstance(value, str):
        if (choice := _chosen(spec, value[:200])) is not None:
            return choice
        text = value.strip().lower().removesuffix(spec.unit)
        if match := _WHOLE.fullmatch(text.replace("−", "-").replace("–", "-")):
            return int(match[1] + match[2])
    elif isinstance(value, int | float) and not isinstance(value, bool):
        return value
    raise _wrong(spec, value, path)


def _number(spec: Spec, value: object, path: str) -> object:
    """Text is left for the model to read, once it has a plain minus sign and a decimal point."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise _wrong(spec, value, path)
    if not isinstance(value, str):
        return value
    text = value.replace("−", "-").replace("–", "-")
    return text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text


def _switch(spec: Spec, value: object, path: str) -> bool:
    if isinstance(value, int | float) and value in (0, 1):
        return bool(value)
    if isinstance(value, str) and value.lower() in (*YES, *NO):
        return value.lower() in YES
    raise _wrong(spec, value, path)


def _text(spec: Spec, value: object, path: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise _wrong(spec, value, path)
    return clean(str(value))


def _moment(spec: Spec, value: object, path: str) -> datetime:
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime.combine(value, time())
    if isinstance(value, str):
        return read_date(value, path)
    raise _wrong(spec, value, path)


def build(model: type[M], tidied: Raw, zone: tzinfo | None = None, at: str = "") -> M:
    """Check tidied values, reading dates as local to `zone`. Raises the first fault."""
    try:
        return model.model_validate(tidied, context=zone)
    except ValidationError as failure:
        raise explained(model, failure.errors()[0], at) from None


def explained(model: type[Model], fault: ErrorDetails, at: str = "") -> BadInput:
    """One of pydantic's errors in our own words, with the path of its field."""
    steps, spec = [at] if at else [], None
    for step in fault["loc"]:
        if isinstance(step, int):
            steps.append(str(step + 1))
        elif step in specs(model):
            spec = specs(model)[step]
            steps.append(step)
            model = spec.model
    path = ".".join(steps)
    if fault["type"] == "value_error":
        return BadInput(str(fault["ctx"]["error"]), field=path)
    if spec is None:
        return BadInput(fault["msg"], field=path)
    if fault["type"] == "string_too_long" and spec.kind != "text":
        limit = f"{fault['ctx']['max_length']:,} characters"
        return BadInput(f"{quoted(fault['input'])} is over the limit of {limit}.", field=path)
    if fault["type"] != "missing":
        return _wrong(spec, fault["input"], path)
    # In a list, the path has only a number to say whose field it is.
    name = fault["input"].get("name") if any(step.isdecimal() for step in steps) else None
    needed = f"This is needed for {quoted(name)}" if name else "This is needed"
    return Missing(f"{needed}. Give {spec.expects}.", field=path)
