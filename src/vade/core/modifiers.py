"""The GM's own named modifiers for a character in one scene (T11)."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator

from vade.core.moves import Bonus
from vade.core.scene import Character
from vade.core.schema.fields import Named, field
from vade.core.text import sentence
from vade.core.views.actions import Edit, edit
from vade.core.views.log import Term
from vade.core.views.shapes import Fact

MOST_MODIFIERS = 20


def _in_force(given: Mapping[str, int]) -> Named[int]:
    """Setting one to 0 takes it away."""
    if "" in given:
        raise ValueError("Each modifier needs a name, as in holy water:2.")
    return Named({name: value for name, value in given.items() if value})


Modifiers = Annotated[dict[str, Bonus], AfterValidator(_in_force)]


def modifiers_field() -> Any:
    help = "Your own, by name, such as holy water:2, the bells:-1 (T11)"
    return field(Named(), "Modifiers", help, longest=MOST_MODIFIERS, situation=True, shared=True)


def modifier_terms(modifiers: Mapping[str, int]) -> list[Term]:
    return [Term(name.replace("_", " "), value) for name, value in modifiers.items()]


def modifier_facts(who: Character, modifiers: Mapping[str, int]) -> list[Fact]:
    """Each by its name, to be changed where it is shown."""
    return [
        Fact(sentence(term.label), f"{term.value:+}", [edit(who, "modifiers", entry=name)])
        for name, term in zip(modifiers, modifier_terms(modifiers), strict=True)
    ]


def new_modifier(who: Character) -> Edit:
    return edit(who, "modifiers", label="Add a modifier")
