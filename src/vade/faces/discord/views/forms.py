"""Pop-up forms made from a model's fields, and the values that come back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import discord
from discord import ui

from vade.app.forms.values import text
from vade.app.playing import targets
from vade.app.screens import scene_page
from vade.app.screens.seat_view import OpenMove
from vade.core.errors import BadInput
from vade.core.moves import Move, Reveal, Set, Whisper
from vade.core.parts import ANYONE, side_of
from vade.core.scene import Character
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import Spec
from vade.core.text import fold, nearest, quoted, sentence
from vade.core.views.visibility import POSSESSIONS, SCENE, TOPICS
from vade.faces.discord.context import ChannelScene
from vade.faces.discord.controls import MOST_OPTIONS, Given, abridged, can_be_choices, select
from vade.faces.discord.markup import clip
from vade.faces.discord.messages import Modal
from vade.inputs import typed_lines

MOST_INPUTS = 5
MORE, DICE = "+more", "+dice"  # no field can have these keys


def _labelled(label: str, help: str, item: ui.Item[Any]) -> ui.Label[Any]:
    return ui.Label(text=clip(label, 45), description=clip(help, 100) or None, component=item)


def text_input(
    key: str, label: str, help: str, hint: str = "", *, long: bool = False, **more: Any
) -> ui.Label[Any]:
    item = ui.TextInput[Any](
        custom_id=abridged(key),
        placeholder=clip(hint, 100) or None,
        style=discord.TextStyle.paragraph if long else discord.TextStyle.short,
        required=more.pop("required", False),
        **more,
    )
    return _labelled(label, help, item)


def _select(spec: Spec, labels: Mapping[str, str], value: object = None) -> ui.Label[Any]:
    most = len(labels) if spec.kind in ("texts", "choices") else 1
    limits = {"required": spec.required, "min_values": int(spec.required), "max_values": most}
    item = select(abridged(spec.key), labels, {}, text(value).splitlines(), **limits)
    return _labelled(spec.label, spec.help, item)


def input_for(spec: Spec, value: object = None) -> ui.Label[Any]:
    """`value` is what it shows at first."""
    if spec.kind == "bool":
        return _select(spec, {"true": "Yes", "false": "No"}, value)
    if spec.kind in ("choice", "choices") and can_be_choices(spec.choices):
        labels = {str(each): spec.label_of(each) for each in spec.choices}
        labels |= {key: each.text for key, each in spec.meanings.items() if key.isdigit()}
        return _select(spec, labels, value)
    hint = {"text": "", "texts": "If several, with commas between"}.get(spec.kind, spec.expects)
    return text_input(
        spec.key,
        spec.label,
        spec.help,
        sentence(hint),
        long=spec.has_lines,
        required=spec.required,
        default=text(value).replace("\n", "\n" if spec.has_lines else ", ") or None,
        max_length=min(spec.longest or 2000, 4000) if spec.kind == "text" else None,
    )


def _cast(here: ChannelScene, side: str) -> Sequence[Character]:
    """Under the names that the caller knows (T15)."""
    return here.position.seen_by(here.seat).characters(side)


def _choice(here: ChannelScene, move: type[Move], spec: Spec) -> dict[str, str]:
    """Whom an argument can name, by place, as a name may be longer than a value can be."""
    meant = targets.offered(here.position.seen_by(here.seat), move)
    cast = enumerate(_cast(here, spec.names))
    return {str(at): who.title for at, who in cast if spec.names != ANYONE or who.called in meant}


def _is_main(here: ChannelScene, move: type[Move], spec: Spec) -> bool:
    """Whom a move is aimed at is asked where there is a choice, unless it is the party's own."""
    if not (spec.rare and spec.names):
        return spec.asked or not spec.rare
    movers = set(map(side_of, here.turn.moves.get(move, ())))
    return len(_choice(here, move, spec)) > 1 and movers <= set(here.system.gm_sides)


def asks(here: ChannelScene, move: type[Move], args: Iterable[Spec]) -> bool:
    return any(not spec.hidden and _is_main(here, move, spec) for spec in args)


def addressees(here: ChannelScene) -> list[str]:
    return scene_page.addressees(here.session, here.position)


def argument(
    here: ChannelScene, move: type[Move], spec: Spec, required: bool = False
) -> ui.Label[Any]:
    spec = replace(spec, required=required or spec.required or spec.asked)
    if move in (Reveal, Whisper) and spec.key == "to" and can_be_choices(names := addressees(here)):
        return _select(spec, {name: sentence(name) for name in names})
    if move is Set:
        side = next(iter(here.system.sides))
        help = "PATH=VALUE, with spaces between changes. /rules paths:True lists them."
        return text_input(spec.key, spec.label, help, f'{side}.name="…"', required=True, long=True)
    if move is Reveal and spec.key == move.bare:
        topics = [*here.system.sides, *TOPICS, POSSESSIONS, SCENE]
        return _select(spec, {topic: sentence(topic) for topic in topics})
    if spec.names and 0 < len(labels := _choice(here, move, spec)) <= MOST_OPTIONS:
        return _select(spec, labels, min(labels) if len(labels) == 1 else None)
    return input_for(spec)


def move_form(here: ChannelScene, open_move: OpenMove, *, full: bool) -> Modal | None:
    """None if there is nothing to ask. Arguments that find no room share the last input."""
    move, args = open_move.move, [spec for spec in open_move.args if not spec.hidden]
    args.sort(key=lambda spec: (not spec.required, not _is_main(here, move, spec)))
    if not (full or asks(here, move, args)):
        return None
    room = MOST_INPUTS - 1 if full else MOST_INPUTS  # the dice take one
    asked = args if len(args) <= room else args[: room - 1]
    inputs = [argument(here, move, spec) for spec in asked]
    if rest := [spec.label for spec in args[len(asked) :]]:
        blanks = "\n".join(f"{label}: " for label in rest)
        help = "Fill in only the lines that you need"
        inputs.append(text_input(MORE, "Anything else", help, long=True, default=blanks))
    if full:
        help = "In the order that they are rolled. vade rolls any that you leave out."
        inputs.append(text_input(DICE, "Dice rolled at the table", help, "11 6+5+1"))
    return Modal(open_move.label, here.control("move", open_move.verb), inputs)


def values(fields: Sequence[Spec], given: Given) -> Raw:
    """The fields that were filled in."""
    found: Raw = {}
    for spec in fields:
        value = given.get(spec.key)
        if isinstance(value, list):
            found[spec.key] = value if spec.kind in ("texts", "choices") else value[0]
        elif value and value.strip():
            found[spec.key] = value
    return found


def _more(fields: Sequence[Spec], typed: str) -> list[str]:
    """Lines such as `Overall Levels: 2` as a command's words, which a line may also be."""
    keys, words = {fold(spec.label): spec.key for spec in fields}, []
    for line in filter(str.strip, typed.splitlines()):
        label, _, value = line.partition(":")
        if key := keys.get(fold(label)):
            words += [f"{key}={value.strip()}"] if value.strip() else []
        elif "=" in line:
            words += typed_lines.words(line)
        else:
            hint = nearest(label, [spec.label for spec in fields])
            raise BadInput(f"{quoted(line)} should be a figure, a colon and its value. {hint}")
    return words


def read_move(here: ChannelScene, open_move: OpenMove, given: Given) -> typed_lines.Parsed:
    move, fields = open_move.move, open_move.args
    more, dice = (str(given.get(key, "")) for key in (MORE, DICE))
    args = values(fields, given)
    if move is Set:
        return typed_lines.Parsed(
            move, {"changes": typed_lines.read_changes(args.get("changes", ""))}, []
        )
    for spec in fields:
        if spec.names and (places := given.get(spec.key)) and isinstance(places, list):
            cast = _cast(here, spec.names)
            names = [cast[int(at)].called for at in places]
            args[spec.key] = names if spec.kind == "texts" else names[0]
    typed = typed_lines.arguments(move, _more(fields, more))
    if twice := args.keys() & typed.args.keys():
        raise BadInput("This is given twice. Keep one.", field=min(twice))
    return typed_lines.Parsed(move, args | typed.args, typed.dice + typed_lines.read_dice(dice))
