"""Fields, their values and refusals in a GM's words, with no path or key."""

from collections.abc import Iterator
from datetime import UTC, tzinfo
from typing import Any

from vade.app.forms.values import shown, text
from vade.app.reports.field_words import in_full
from vade.core.errors import VadeError
from vade.core.phrases import ByLabel, FieldName, SwitchOn
from vade.core.schema.fields import Model, Spec, specs
from vade.faces.discord.games import every_model


class InChat(ByLabel):
    """A command has no box to tick."""

    def field(self, name: FieldName) -> str:
        return f"Type {name.path}=yes in the command" if isinstance(name, SwitchOn) else name.label


def in_words(key: object) -> str:
    return str(key).replace("_", " ")


def value_of(spec: Spec, value: object, zone: tzinfo = UTC) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Model):
        return ", ".join(f"{part.label} {value_of(part, held)}" for part, held in figures(value))
    written = text(value, zone).replace("\n", "; ") or "none"
    return written if spec.kind in ("text", "texts") else in_words(written)


def figures(group: Model) -> Iterator[tuple[Spec, Any]]:
    """The main ones, and any other that is not at its default."""
    for spec in shown(type(group)):
        value = getattr(group, spec.key)
        is_usual = value in (None, (), {}) or (spec.rare and value == spec.default)
        if not (is_usual or spec.key == "name"):
            yield spec, value


def refusal(error: VadeError) -> str:
    """An error does not say which game or move its field is of, so each is asked."""
    first, dot, _ = (error.field or "").partition(".")
    having = (x for x in every_model() if first in specs(x))
    said = {
        in_full(error, x, InChat()) for x in having if not dot or specs(x)[first].model is not Model
    }
    return said.pop() if len(said) == 1 else in_full(error, None, InChat())
