"""A shape's actions as buttons and small forms, and the moves that those send.

They are posted as any move is, and `_args` has what the action gave. A page holds no small form
until it is asked for: `_tap` has the keys of a sheet's actions, and `_ask` that of the one sent.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeGuard
from zlib import crc32

from vade.app.forms.values import text
from vade.app.screens.seat_view import OpenMove
from vade.core.errors import BadInput, Missing, VadeError
from vade.core.moves import Move, Set
from vade.core.phrases import BY_LABEL
from vade.core.scene import Scene
from vade.core.schema.changes import Change, Changes, FieldPath, How, from_json
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import LONGEST_NAME, Spec
from vade.core.schema.paths import spec_at, value_at
from vade.core.text import sentence
from vade.core.views.actions import Action, Actions, Edit
from vade.core.views.pieces import Piece, actions_in
from vade.faces.web.forms import form_values
from vade.faces.web.forms.fields import Field, FormBuilder
from vade.faces.web.forms.form_values import WAS
from vade.faces.web.request import FormValues

ARGS, TAP, ASK = "_args", "_tap", "_ask"
RATINGS, NAME, NUMBER = "_ratings", "_name", "_number"  # one entry of a field of named numbers
GROUPS = ("section", "sections", "moments")  # too much for a small form


@dataclass(frozen=True)
class Ask:
    """A small form. One with a `question` asks before a move that can end the scene."""

    id: str
    label: str
    verb: str
    hidden: Mapping[str, str]
    fields: Sequence[Field]
    question: str = ""
    error: str = ""  # that is about none of its fields
    is_refused: bool = False


@dataclass(frozen=True)
class Sheet:
    """What a tap opens: the actions that are `buttons`, and a form for each of the others."""

    keys: str
    title: str
    buttons: Sequence[Action]
    asks: Sequence[Ask]


@dataclass(frozen=True)
class Taps:
    """Makes the controls for one drawing of a scene. `sent` and `fault` are of a refused form."""

    scene: Scene
    open_moves: Sequence[OpenMove]
    sent: FormValues
    fault: VadeError | None

    @staticmethod
    def keys(actions: Actions) -> str:
        """What a page calls these actions, from move to move."""
        return ".".join(f"{crc32(repr(action).encode()):x}" for action in actions)

    def is_button(self, action: Action | Edit) -> TypeGuard[Action]:
        """Whether it is made at one tap, or cannot be made at all."""
        if isinstance(action, Edit):
            return False
        return action.closed or not (self._asked(action) or action.move.ends)

    def sheet(self, pieces: Sequence[Piece]) -> Sheet | None:
        """The one that was asked for, with those of its actions that these pieces still offer."""
        if not (keys := self.sent.get(TAP)):
            return None
        offered = {self.keys([action]): (action, titles) for action, titles in actions_in(pieces)}
        found = {key: offered[key] for key in dict.fromkeys(keys.split(".")) if key in offered}
        if not found:
            return None
        buttons, asks = [], []
        for key, (action, _) in found.items():
            if self.is_button(action):
                buttons.append(action)
            elif isinstance(action, Edit):
                asks.append(self._edit(action, f"ask-{key}"))
            else:
                asks.append(self._move(action, f"ask-{key}"))
        _, titles = next(iter(found.values()))
        title = ": ".join(list(dict.fromkeys(filter(None, titles)))[-2:])
        return Sheet(keys, title, buttons, sorted(asks, key=lambda ask: bool(ask.question)))

    def _asked(self, action: Action) -> list[Spec]:
        args = next(each.args for each in self.open_moves if each.move is action.move)
        return [
            spec
            for spec in args
            if spec.key in action.asks
            or ((spec.required or spec.asked) and spec.key not in action.given)
        ]

    def _move(self, action: Action, at: str) -> Ask:
        given = {key: value for key, value in action.given.items() if key not in action.asks}
        fields = self._fields(at, self._asked(action), dict(action.given))
        hidden = {ARGS: json.dumps(given)}
        return self._with_fault(
            Ask(at, action.label, action.move.verb(), hidden, fields, action.move.ends)
        )

    def _edit(self, edit: Edit, at: str) -> Ask:
        known, values, hidden = list[Spec](), dict[str, Any](), dict[str, str]()
        model, held = type(self.scene), self.scene.model_dump()
        for path in edit.paths:
            whole, spec = spec_at(model, FieldPath.read(path))
            value: Any = value_at(model, held, whole)
            if spec.kind == "ratings":
                hidden |= {RATINGS: path} | ({NAME: edit.entry} if edit.entry else {})
                known += _entry(spec, edit.entry)
                values[NUMBER] = (value or {}).get(edit.entry)
            elif not (spec.hidden or spec.kind in GROUPS):
                known.append(replace(spec, key=path, required=False))
                values[path] = value
        zone = self.scene.calendar.place.zone
        was = {path: text(values[path], zone) for path in edit.paths if path in values}
        fields = self._fields(at, known, values)
        return self._with_fault(
            Ask(at, edit.label, Set.verb(), hidden | {WAS: json.dumps(was)}, fields)
        )

    def _fields(self, at: str, known: Sequence[Spec], values: Raw) -> list[Field]:
        if self.sent.get(ASK) == at:
            values = {spec.key: form_values.sent_for(spec, self.sent) for spec in known}
        names: dict[str, list[str]] = {}
        for who in self.scene.cast():
            names.setdefault(who.side, []).append(who.called)
        builder = FormBuilder(at, zone=self.scene.calendar.place.zone, names=names)
        parts = builder.group(known, values).parts
        fields = (part for part in parts if isinstance(part, Field))
        return [replace(each, id=f"{at}-{place}") for place, each in enumerate(fields)]

    def _with_fault(self, ask: Ask) -> Ask:
        if not (self.fault and self.sent.get(ASK) == ask.id):
            return ask
        fault = self.fault.faults[0]
        key, said = (fault.field or "").rpartition(".")[2], fault.worded(BY_LABEL)
        about = next((each for each in ask.fields if each.path.rpartition(".")[2] == key), None)
        fields = [replace(each, error=said) if each is about else each for each in ask.fields]
        return replace(ask, fields=fields, error="" if about else said, is_refused=True)


def _entry(spec: Spec, entry: str) -> list[Spec]:
    """The controls for one of a field's named numbers, or for a new one."""
    label = sentence(entry.replace("_", " ")) or "Worth"
    help = "0 takes it away" if entry and spec.shared else ""
    number = Spec(NUMBER, label, help, None, False, "int", low=spec.low, high=spec.high)
    name = Spec(NAME, "Name", "", None, False, longest=LONGEST_NAME)
    return [number] if entry else [name, number]


def is_tap(sent: FormValues) -> bool:
    return ARGS in sent or TAP in sent


def arguments(move: type[Move], sent: FormValues) -> Raw:
    """What a move's form gives, with what its action gave."""
    return form_values.read(move, sent) | form_values.carried(sent, ARGS, dict)


def changes(model: type[Scene], sent: FormValues) -> Changes:
    """What a tap changes: only the fields that were edited, so that nothing else is logged."""
    given = form_values.carried(sent, ARGS, dict).get("changes")
    found = from_json(given) if isinstance(given, dict) else []
    for path, was in form_values.carried(sent, WAS, dict).items():
        _, spec = spec_at(model, FieldPath.read(path))
        if text(value := form_values.sent_for(replace(spec, key=path), sent)) != was:
            found.append(Change.set(path, value))
    if path := sent.get(RATINGS):
        for key, question in ((NAME, "Give it a name."), (NUMBER, "Give a number, such as 2.")):
            if not sent.get(key, "").strip():
                raise Missing(question, field=key)
        found.append(Change(FieldPath.read(path), {sent[NAME]: sent[NUMBER]}, How.ADD))
    if not found:
        raise BadInput("Nothing is different yet.")
    return found
