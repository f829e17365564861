"""Delivering a reply's parts, and keeping the channel's log and its one live card in order."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar

from vade.faces.discord.cards import AS_IT_STANDS
from vade.faces.discord.context import Context
from vade.faces.discord.markup import MESSAGE, size
from vade.faces.discord.messages import Post
from vade.faces.discord.replies import Reply
from vade.faces.discord.sending import NOT_SENT, Private, Sender

T = TypeVar("T")
NOT_POSTED = (
    "That is saved, but Discord did not take the post. "
    "It will come with the next one, or when anyone uses `/scene`."
)

log = logging.getLogger("discord.vade")


class InThread(Protocol):
    """Reads or writes the server's campaign, off the event loop."""

    def __call__(self, work: Callable[[Context], T], /) -> Awaitable[T]: ...


class Delivery:
    def __init__(self, sender: Sender, channel: int, in_thread: InThread) -> None:
        self.panel: Private | None = None  # where the reply's panel or page is now
        self._sender, self._channel, self._in_thread = sender, channel, in_thread

    async def send(self, reply: Reply) -> None:
        """Each part is tried, whatever becomes of the others: its move is saved already."""
        async with AsyncExitStack() as parts:  # which runs them last to first
            if panel := reply.panel or reply.page:
                parts.push_async_callback(self._show_panel, panel)
            if reply.ping:
                parts.push_async_callback(self._ping, reply.ping)
            if reply.card:
                show = self._extend_card if reply.is_filler else self._replace_card
                parts.push_async_callback(show, reply.card)
            if reply.public:
                parts.push_async_callback(self._announce, reply.public)
            if reply.private:
                parts.push_async_callback(self._sender.send_private, reply.private)
            if reply.update:
                parts.push_async_callback(self._sender.update, reply.update)

    async def _show_panel(self, panel: Post) -> None:
        show = self._sender.update if self._sender.in_private else self._sender.send_private
        self.panel = await show(panel)

    async def _ping(self, post: Post) -> None:
        """A post of its own, as an edit pings nobody. One that fails would be stale by the next."""
        with suppress(*NOT_SENT):
            await self._sender.announce(self._channel, post)

    async def _extend_card(self, card: Post) -> None:
        """Add its text to the post that has the card, if that has room."""
        channel = await self._in_thread(lambda context: context.channel)
        live, text = channel.card, f"{channel.card_text}\n{card.text}"
        has_room = (
            channel.card_text and size(text) <= MESSAGE and not (channel.unposted or card.file)
        )
        redraw = partial(self._sender.redraw, self._channel)
        if live and card.text and has_room and await redraw(live, card, text):
            await self._in_thread(lambda context: context.swap_card(live, text))
        else:
            await self._replace_card(card)

    async def _announce(self, post: Post) -> int | None:
        """Post after any earlier news that Discord did not take. What it refuses now is kept."""
        earlier = await self._in_thread(lambda context: context.swap_unposted([]))
        try:
            while earlier:
                await self._sender.announce(self._channel, Post(earlier[0]))
                del earlier[0]
            return await self._sender.announce(self._channel, post)
        except NOT_SENT as error:
            log.warning("A post failed: %s", error)
            unposted = [text for text in (*earlier, post.text) if text]
            await self._in_thread(lambda context: context.swap_unposted(unposted))
        await self._sender.send_private(Post(NOT_POSTED))
        return None

    async def _replace_card(self, card: Post) -> None:
        """The old card goes and its text stays, so the channel reads as a log."""
        live = await self._in_thread(lambda context: context.channel.card)
        redraw = partial(self._sender.redraw, self._channel)
        if card.file:  # which a redrawing would take away, along with the portraits
            await self._announce(Post(card.text, file=card.file))
            card = replace(card, text=AS_IT_STANDS, file=None)
        if not card.text:
            if (live and await redraw(live, card)) or not card.embeds:
                return
            card = replace(card, text=AS_IT_STANDS)
        if message := await self._announce(card):
            if old := await self._in_thread(lambda context: context.swap_card(message, card.text)):
                await redraw(old, Post())
        elif live:
            await redraw(live, card)
