"""From what a form sends to a model's values. Checking them is the core's work."""

import json
from typing import TypeVar

from vade.app.forms.form import Form
from vade.app.forms.places import PLACE
from vade.app.forms.values import DAMAGED, MOST_ROWS, default, shown, text
from vade.core.errors import BadFields, BadInput
from vade.core.schema.coerce import Raw
from vade.core.schema.faults import faults_in
from vade.core.schema.fields import Model, Spec
from vade.faces.web.request import FormValues

T = TypeVar("T")

GIVEN, WAS, NOTED = "_given", "_was", "_notes"
ROWS, REST, TICKS, ON = "._rows", "._rest", "._ticks", "._on"
LISTS = ("choices", "texts")


def send_back(form: Form, sent: FormValues) -> None:
    noted = (each.partition(" ") for each in sent.getlist(NOTED))
    notes = [(side, note) for side, _, note in noted]
    form.receive(read(form.model, sent), carried(sent, WAS, dict), notes)


def read(model: type[Model], sent: FormValues, prefix: str = "") -> Raw:
    """What a form gives. A field left at its default gives nothing, unless it came filled in.

    That is how a scene's state tells a figure that was given from one that follows from the rest.
    """
    values: Raw = {}
    given = sent.get(GIVEN, "").split()
    for spec in shown(model):
        path = prefix + spec.key
        if spec.kind == "section" and spec.optional:  # a tick box says whether there is one
            if path + ON in sent:
                is_on = sent.getlist(path + ON)[-1] == "true"
                values[spec.key] = read(spec.model, sent, f"{path}.") if is_on else None
        elif spec.kind == "section":
            if inner := read(spec.model, sent, f"{path}."):
                values[spec.key] = inner
        elif spec.kind == "sections":
            if rows := _rows(spec, sent, path):
                values[spec.key] = rows
        elif path in sent or path + TICKS in sent:
            value = _as_written(spec, sent.getlist(path))
            if text(value) not in ("", text(default(spec))):
                values[spec.key] = value
            elif path in given and not spec.required:
                cleared = value if path + TICKS in sent else default(spec)
                if cleared is not None or spec.optional:
                    values[spec.key] = cleared
    if prefix + PLACE in sent and (values or not prefix.rstrip(".")[-1:].isdecimal()):
        values[PLACE] = carried(sent, prefix + PLACE, dict)
    return values


def checked(model: type[Model], values: Raw) -> Raw:
    """The values, unless any is at fault: then this raises all the faults together."""
    if faults := faults_in(model, values):
        raise BadFields(faults)
    return values


def sent_for(spec: Spec, sent: FormValues) -> str | list[str]:
    """What was sent for one control, which its key names."""
    return _as_written(spec, sent.getlist(spec.key) or [""])


def _as_written(spec: Spec, written: list[str]) -> str | list[str]:
    if spec.kind not in LISTS:
        return written[-1].strip().replace("\r\n", "\n")  # a tick box follows a hidden "false"
    return [line.strip() for each in written for line in each.splitlines() if line.strip()]


def _rows(spec: Spec, sent: FormValues, path: str) -> list[Raw]:
    numbers = [n for n in sent.getlist(path + ROWS)[: MOST_ROWS + 1] if n.isdecimal()]
    rows = [read(spec.model, sent, f"{path}.{number}.") for number in numbers]
    rest = carried(sent, path + REST, list)
    return [row for row in (*rows, *rest) if isinstance(row, dict) and row]


def carried(sent: FormValues, name: str, kind: type[T]) -> T:
    """What a form has carried in a hidden field."""
    try:
        value = json.loads(sent[name]) if sent.get(name) else kind()
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, kind):
        raise BadInput(DAMAGED)
    return value
