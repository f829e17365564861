"""Finding any figure of a scene by pointing at it, and the form that changes it."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from math import ceil
from typing import Any, NamedTuple

from discord import ui

from vade.core.errors import BadInput
from vade.core.rulesets import Ruleset
from vade.core.scene import cast_by_path
from vade.core.schema.changes import Change, FieldPath, How
from vade.core.schema.fields import Model, Spec, specs
from vade.core.schema.paths import label_at, spec_at
from vade.core.text import as_label, listed
from vade.faces.discord.context import ChannelScene
from vade.faces.discord.controls import MOST_OPTIONS, Control, Given, Row
from vade.faces.discord.markup import escape
from vade.faces.discord.messages import Modal, Post
from vade.faces.discord.views import forms
from vade.faces.discord.views.wording import in_words, value_of

SCENE = "*"  # the group of the scene's own fields
IN_USE, NAME, AMOUNT = "+use", "+name", "+amount"  # no field can have these keys


class Figure(NamedTuple):
    """A field of the scene. Its `path` gives a row of a list by name, as the log should."""

    path: FieldPath
    spec: Spec
    label: str
    value: Any


def at(here: ChannelScene, place: str) -> Figure:
    """`place` is a path that gives a row by its number, and so fits in a control's id."""
    scene = here.position.scene
    value: Any = scene
    steps = []
    for step in place.split("."):
        if step.isdigit() and int(step) > len(value):
            raise BadInput("That character is no longer in this scene.")
        value = value[int(step) - 1] if step.isdigit() else getattr(value, step)
        steps.append(value.name or step if step.isdigit() else step)
    path = FieldPath(tuple(steps))
    return Figure(path, spec_at(type(scene), path)[1], label_at(type(scene), path), value)


def _changeable(group: Model) -> Iterator[Spec]:
    """The rest are lists of text or of groups, which are typed."""
    for spec in specs(type(group)).values():
        is_list = spec.kind in ("texts", "moments", "sections", "moment")
        if not (spec.hidden or is_list or (spec.kind == "section" and not spec.optional)):
            yield spec


def _groups(here: ChannelScene) -> dict[str, tuple[str, Model]]:
    """Each character, then each other group of fields, with its label, by its place."""
    scene = here.position.scene
    found: dict[str, tuple[str, Model]] = {
        place: (who.title, who) for place, who in cast_by_path(scene).items()
    }
    found[SCENE] = "The scene itself", scene
    found |= _sections(scene, but=found)
    return {place: each for place, each in found.items() if any(_changeable(each[1]))}


def _sections(group: Model, but: Container[str], prefix: str = "") -> dict[str, tuple[str, Model]]:
    """The groups of fields within a group, however deep."""
    found: dict[str, tuple[str, Model]] = {}
    for key, spec in specs(type(group)).items():
        place, inner = prefix + key, getattr(group, key)
        if spec.kind == "section" and place not in but and not (spec.hidden or spec.optional):
            found |= {place: (spec.label, inner), **_sections(inner, but, f"{place}.")}
    return found


def menus(here: ChannelScene) -> list[Row]:
    """A select of the characters, and one of the scene's other groups."""
    cast, labels = cast_by_path(here.position.scene), {k: v[0] for k, v in _groups(here).items()}
    people = {place: label for place, label in labels.items() if place in cast}
    others = {place: label for place, label in labels.items() if place not in cast}
    return [
        here.control("group", "cast").menu("Change a character…", people),
        here.control("group", "scene").menu("Change the scene or a ruling…", others),
    ]


def page(here: ChannelScene, place: str) -> Post:
    """One group's figures, each with its present value."""
    if not (found := _groups(here).get(place)):
        raise BadInput("That character is no longer in this scene.")
    (title, group), prefix = found, "" if place == SCENE else f"{place}."
    fields = sorted(_changeable(group), key=lambda spec: (spec.rare, spec.key == "name"))
    values = {prefix + spec.key: (spec, getattr(group, spec.key)) for spec in fields}
    rows = field_menus(here.control("field"), values)
    return Post(f"**{escape(title)}**", rows=[*rows, [here.control("gm").button("Back")]])


def field_menus(control: Control, fields: Mapping[str, tuple[Spec, object]]) -> list[Row]:
    """Selects of these fields, by their paths, each with its present value."""
    labels = [(path, spec.label) for path, (spec, _) in fields.items()]
    now = {path: value_of(spec, value) for path, (spec, value) in fields.items()}
    return [
        control.to(control.action, f"{control.arg}#{start}").menu(
            "The rest…" if start else "Which figure?", dict(labels[start:]), helps=now
        )
        for start in range(0, len(labels), MOST_OPTIONS)[:4]
    ]


def extras(here: ChannelScene) -> Iterator[ui.Button[Any]]:
    """A button for each group of fields that a character may do without, such as a routine."""
    for place, who in cast_by_path(here.position.scene).items():
        for spec in () if who.in_list else _changeable(who):
            if spec.kind == "section":
                yield here.control("field", f"{place}.{spec.key}").button(spec.label)


def _parts(spec: Spec) -> list[Spec]:
    return [each for each in specs(spec.model).values() if not each.hidden][: forms.MOST_INPUTS - 1]


def form(here: ChannelScene, place: str) -> Modal:
    _, spec, label, value = at(here, place)
    if spec.kind == "ratings":
        inputs = [
            forms.text_input(NAME, "Name", f"So far: {value_of(spec, value)}", required=True),
            forms.text_input(AMOUNT, "Amount", "A whole number. 0 is none", required=True),
        ]
    elif spec.kind == "section":
        switch = Spec(IN_USE, "In use", spec.help, True, required=True, kind="bool")
        inputs = [forms.input_for(switch, True)]
        inputs += [forms.input_for(x, getattr(value, x.key, x.default)) for x in _parts(spec)]
    else:
        help = "Another character takes this place" if spec.key == "name" else spec.help
        inputs = [forms.input_for(replace(spec, help=help), value)]
    return Modal(label, here.control("figure", place), inputs)


def changes(here: ChannelScene, place: str, given: Given) -> list[Change]:
    """What a form asks for. A field that was left empty goes back to its default."""
    path, spec, _, _ = at(here, place)
    if spec.kind == "ratings":
        return [rating(path, str(given.get(NAME, "")), given.get(AMOUNT))]
    if spec.kind != "section":
        return [Change(path, forms.values([spec], given).get(spec.key, spec.default))]
    if given.get(IN_USE) == ["false"]:
        return [Change(path, None)]
    typed = forms.values(_parts(spec), given)
    return [Change(path, {each.key: typed.get(each.key, each.default) for each in _parts(spec)})]


def rating(path: FieldPath, name: str, amount: object) -> Change:
    """One named figure of several, such as a modifier (T11). The others stay."""
    return Change(path, {name: amount}, How.ADD)


def shared_out(spec: Spec) -> list[list[str]]:
    """The choices, shared evenly between as few selects as will hold them."""
    words = [str(choice) for choice in spec.choices[: 4 * MOST_OPTIONS]]
    each = ceil(len(words) / ceil(len(words) / MOST_OPTIONS))
    return [words[start : start + each] for start in range(0, len(words), each)]


def tick_list(here: ChannelScene, place: str) -> Post:
    """The selects in which any of a field's choices are ticked."""
    _, spec, title, value = at(here, place)
    spec = Ruleset.of(here.position.scene).applied_to(spec)
    ticked, rows = list(map(str, value or ())), list[Row]()
    for number, words in enumerate(shared_out(spec)):
        control, labels = here.control("pick", f"{place}.{number}"), {x: as_label(x) for x in words}
        limits = {"required": False, "min_values": 0, "max_values": len(words)}
        span = f"{labels[words[0]]} … {labels[words[-1]]}"
        rows.append(control.menu(span, labels, helps=spec.meanings, chosen=ticked, **limits))
    now = listed([in_words(word) for word in ticked], most=40) or "none"
    text = f"**{escape(title, 300)}**: {escape(now)}\n-# Each change is saved as you make it."
    return Post(text, rows=[*rows, [here.control("gm").button("Done", "primary")]])
