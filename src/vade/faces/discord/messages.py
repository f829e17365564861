"""Messages, files and forms, and the reply to a request. News of play goes by the outbox."""

import io
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256

import discord

from vade.app.named_files import File
from vade.core.errors import TooLarge
from vade.faces.discord.context import Context
from vade.faces.discord.controls import Control, Row

LARGEST_UPLOAD = 10 * 2**20


def sendable(file: File) -> File:
    """Zipped, if Discord would not take it as it is."""
    if len(file.data) <= LARGEST_UPLOAD:
        return file
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(file.name, file.data)
    if len(data := packed.getvalue()) > LARGEST_UPLOAD:
        raise TooLarge(
            f"That is too large for Discord, whose limit is {LARGEST_UPLOAD // 2**20} MB. "
            "The bot's host can use the vade command."
        )
    return File(f"{file.name}.zip", data)


@dataclass(frozen=True)
class Post:
    """`pictures` are the files that its embeds show, and `pings` the users that it may ping."""

    text: str = ""
    embeds: Sequence[discord.Embed] = ()
    rows: Sequence[Row] = ()
    file: File | None = None
    pictures: Sequence[File] = ()
    pings: Sequence[int] = ()
    nonce: int | None = None

    @property
    def looks(self) -> str:
        """A digest of all that it shows below its text."""
        controls = [item.to_component_dict() for row in self.rows for item in row]
        shown = [embed.to_dict() for embed in self.embeds], controls, self.pictures
        return sha256(repr(shown).encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Modal:
    title: str
    control: Control
    inputs: Row


Step = Callable[[Context], "Reply"]  # the work that answers a request


@dataclass(frozen=True)
class Reply:
    """`update` replaces the message that was clicked. `panel` does so only if that one is private.

    A panel is kept fresh if `panel_of` has its scene's mark. `then` is more to do once this is
    sent. It may solve, unless `then_writes`.
    """

    private: Post | None = None
    public: Sequence[Post] = ()
    update: Post | None = None
    panel: Post | None = None
    panel_of: int | None = None
    form: Modal | None = None
    then: Step | None = None
    then_writes: bool = False


def private_reply(text: str) -> Reply:
    return Reply(private=Post(text))
