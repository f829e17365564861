"""Buttons, selects and forms, and the ids by which the bot knows them again."""

import re
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self
from zlib import crc32

import discord
from discord import ui

from vade.faces.discord.games import every_key
from vade.faces.discord.markup import clip, size

Row = Sequence[ui.Item[Any]]
Given = Mapping[str, str | list[str]]  # what was typed or picked, by the id of its input
MOST_OPTIONS, LONGEST_ID = 25, 100
_ID = re.compile(r"vade:(\w+):([0-9]{1,20}):([0-9]{1,30}):(.*)")


@dataclass(frozen=True)
class Control:
    """A button, select or form. Its id holds no secret, and gives no right.

    `scene` is the mark of the scene that it is for, and `head` the entry that it was drawn after.
    """

    action: str
    scene: int
    head: int
    arg: str = ""
    given: Given = field(default_factory=dict)
    picked: Sequence[str] = ()  # the values of a select in a message

    @property
    def id(self) -> str:
        start = f"vade:{self.action}:{self.scene}:{self.head}:"
        return start + abridged(self.arg, LONGEST_ID - len(start))

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> Self | None:
        """From what Discord sends when one is used."""
        if not (found := _ID.fullmatch(data.get("custom_id", ""))):
            return None
        action, scene, head, arg = found.groups()
        picked = [*map(_in_full, data.get("values", ()))]
        return cls(action, int(scene), int(head), _in_full(arg), _submitted(data), picked)

    def to(self, action: str, arg: str = "") -> Self:
        return replace(self, action=action, arg=arg, given={}, picked=())

    def button(self, label: str, style: str = "secondary") -> ui.Button[Any]:
        return ui.Button(label=clip(label, 80), custom_id=self.id, style=discord.ButtonStyle[style])

    def menu(self, placeholder: str, labels: Mapping[str, str], **more: Any) -> Row:
        """A row with a `select` in it or, with no values, an empty one."""
        return (
            [select(self.id, labels, placeholder=clip(placeholder, 150), **more)] if labels else []
        )


def select(
    id: str,
    labels: Mapping[str, str],
    helps: Mapping[str, object] = {},
    chosen: Container[str] = (),
    **more: Any,
) -> ui.Select[Any]:
    """Of as many of these values as fit, each by its label."""
    options = [
        discord.SelectOption(
            label=clip(label, 100),
            value=abridged(value),
            description=clip(str(helps.get(value, "")), 100) or None,
            default=value in chosen,
        )
        for value, label in list(labels.items())[:MOST_OPTIONS]
    ]
    return ui.Select(custom_id=id, options=options, **more)


def _submitted(node: Mapping[str, Any]) -> Given:
    """However deep Discord nests a form's inputs."""
    found: dict[str, str | list[str]] = {}
    for child in filter(None, [*node.get("components", ()), node.get("component")]):
        if "value" in child or "values" in child:
            picked = [*map(_in_full, child.get("values") or ())]
            found[_in_full(child["custom_id"])] = child.get("value") or picked or ""
        found |= _submitted(child)
    return found


def abridged(path: str, room: int = LONGEST_ID) -> str:
    """If it does not fit, a digest stands for each long key in it."""
    return path if size(path) <= room else re.sub(r"\w{10,}", lambda key: _digest(key[0]), path)


def _digest(key: str) -> str:
    return f"~{crc32(key.encode()):08x}"


def _in_full(path: str) -> str:
    keys = {_digest(key): key for key in every_key()} if "~" in path else {}
    return re.sub(r"~\w{8}", lambda digest: keys.get(digest[0], digest[0]), path)


def is_value(text: str) -> bool:
    """Whether Discord takes it as the value of a choice."""
    return bool(text.strip()) and size(text) <= LONGEST_ID


def can_be_choices(values: Collection[object]) -> bool:
    """Whether Discord can offer these to be picked from. If not, they have to be typed."""
    words = set(map(str, values))
    return 0 < len(words) == len(values) <= MOST_OPTIONS and all(map(is_value, words))
