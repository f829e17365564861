"""What the bot has to say, before it is sent."""

import io
import re
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import discord
from discord import ui

from vade.core.errors import TooLarge
from vade.faces.discord.markup import clip

if TYPE_CHECKING:
    from vade.faces.discord.context import Context

Step = Callable[["Context"], "Reply"]
Row = Sequence[ui.Item[Any]]
MOST_OPTIONS = 25
LARGEST_UPLOAD = 10 * 2**20
_ID = re.compile(r"vade:(\w+):([0-9]{1,20}):([0-9]{1,20}):(.*)")


@dataclass(frozen=True)
class Control:
    """A button, select or form. Its id holds no secret, and gives no right.

    `head` is the entry that it was drawn after. `given` is what was typed or picked, by input.
    """

    action: str
    scene: int
    head: int
    arg: str = ""
    given: Mapping[str, str | list[str]] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return f"vade:{self.action}:{self.scene}:{self.head}:{self.arg}"

    @classmethod
    def read(cls, custom_id: str, given: Mapping[str, str | list[str]]) -> Self | None:
        match = _ID.fullmatch(custom_id)
        return cls(match[1], int(match[2]), int(match[3]), match[4], given) if match else None

    @property
    def picked(self) -> list[str]:
        """The values of a select in a message."""
        return list(self.given.get(self.id, ()))

    def to(self, action: str, arg: str = "") -> Self:
        return replace(self, action=action, arg=arg, given={})

    def button(self, label: str, style: str = "secondary") -> ui.Button[Any]:
        return ui.Button(label=clip(label, 80), custom_id=self.id, style=discord.ButtonStyle[style])


def option(label: str, value: str, help: str = "", default: bool = False) -> discord.SelectOption:
    return discord.SelectOption(
        label=clip(label, 100), value=value, description=clip(help, 100) or None, default=default
    )


class File(NamedTuple):
    name: str
    data: bytes

    def sendable(self) -> "File":
        """Zipped, if Discord would not take it as it is."""
        if len(self.data) <= LARGEST_UPLOAD:
            return self
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(self.name, self.data)
        if len(data := packed.getvalue()) > LARGEST_UPLOAD:
            raise TooLarge(
                "That is too large for Discord. The bot's host can use the vade command."
            )
        return File(f"{self.name}.zip", data)


@dataclass(frozen=True)
class Post:
    text: str = ""
    embeds: Sequence[discord.Embed] = ()
    rows: Sequence[Row] = ()
    file: File | None = None


@dataclass(frozen=True)
class Form:
    title: str
    control: Control
    inputs: Row


@dataclass(frozen=True)
class Reply:
    """`card` becomes the channel's one live card: in place if it has no text, else as a new post.

    `update` replaces the message that was clicked. `panel` does so only if that one is private.
    `then` is more to do once this is sent, and `then_solves` says that it may be slow.
    """

    card: Post | None = None
    public: Post | None = None
    private: Post | None = None
    panel: Post | None = None
    update: Post | None = None
    form: Form | None = None
    then: Step | None = None
    then_solves: bool = False


def whisper(text: str) -> Reply:
    return Reply(private=Post(text))
