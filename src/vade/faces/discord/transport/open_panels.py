"""Each user's one panel in a channel, for as long as Discord lets the bot edit it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from vade.core.errors import VadeError
from vade.faces.discord.messages import Post
from vade.faces.discord.transport.locks import KeyedLocks
from vade.faces.discord.transport.sending import NOT_SENT, Private, Sender, as_edit


@dataclass
class OpenPanel:
    """It is kept fresh if it has its scene's `mark`."""

    sender: Sender
    message: Private
    mark: int | None
    shown: Post

    @property
    def is_editable(self) -> bool:
        return not self.sender.interaction.is_expired()


def _place(sender: Sender) -> tuple[int, int]:
    return sender.caller.channel, sender.caller.user


class OpenPanels:
    """Only an interaction can edit a private message, for 15 minutes, so none of this is stored."""

    def __init__(self, draw: Callable[[OpenPanel], Awaitable[Post | None]]) -> None:
        self._draw, self._drawing = draw, KeyedLocks()
        self._open: dict[tuple[int, int], OpenPanel] = {}

    async def keep(self, panel: OpenPanel) -> None:
        """It takes the place of its owner's last one."""
        key = _place(panel.sender)
        old, self._open[key] = self._open.get(key), panel
        if old and old.message.id != panel.message.id:
            with suppress(*NOT_SENT):
                await old.message.delete()

    async def freshen(self, sender: Sender) -> None:
        """Bring up to date whatever a request has left stale in private."""
        if sender.left_a_choice_showing:
            # A form is this interaction's whole answer, so an earlier one must do the editing.
            own, clicked = self._open.get(_place(sender)), sender.interaction.message
            if own and own.is_editable and clicked and own.message.id == clicked.id:
                await self._redraw(own, own.shown)
            else:
                await sender.redraw_selects()
        if sender.has_written:
            await self.refresh(sender.caller.server, but_for=sender)

    async def refresh(self, server: int, but_for: Sender | None = None) -> None:
        self._open = {key: each for key, each in self._open.items() if each.is_editable}
        ours = (x for x in self._open.values() if x.mark and x.sender.caller.server == server)
        await asyncio.gather(*(self._refresh(x) for x in ours if x.sender is not but_for))

    async def _refresh(self, panel: OpenPanel) -> None:
        if self._drawing.waiting[panel.message.id] > 1:  # the one that waits will show this too
            return
        async with self._drawing.turn(panel.message.id):
            with suppress(VadeError, *NOT_SENT):  # which is not for whoever moved to hear
                post = await self._draw(panel)
                if not post or (post.text, post.looks) != (panel.shown.text, panel.shown.looks):
                    await self._redraw(panel, post)

    async def _redraw(self, panel: OpenPanel, post: Post | None) -> None:
        """With no post, there is nothing left for it to show."""
        key = _place(panel.sender)
        if self._open.get(key) is not panel:  # its owner has pressed something meanwhile
            return
        with suppress(*NOT_SENT):
            if post:
                await panel.message.edit(**as_edit(post))
                panel.shown = post
                return
            await panel.message.delete()
        if self._open.get(key) is panel:
            del self._open[key]
