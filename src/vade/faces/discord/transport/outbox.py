"""Sending what is in a server's outbox, and keeping each channel's log and one live card."""

import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from time import monotonic
from typing import Protocol, TypeVar

import discord

from vade.faces.discord.context import Caller, Context
from vade.faces.discord.markup import MESSAGE, size
from vade.faces.discord.messages import Post
from vade.faces.discord.stored import ChannelRecord, GameMasters, Message, Outbox
from vade.faces.discord.transport.sending import NOT_SENT, Sender, redraw, send
from vade.faces.discord.views import cards, news
from vade.faces.discord.views.rendering import as_post

T = TypeVar("T")
RETRY_SECONDS = 60
NOT_POSTED = "That is saved, but Discord did not take the post. It will come later."
KEPT = "{} takes no direct messages, so will be shown that on next using the bot here."

log = logging.getLogger("discord.vade")


class InThread(Protocol):
    """Reads or writes the server's campaign, off the event loop."""

    def __call__(self, work: Callable[[Context], T], /) -> Awaitable[T]: ...


async def is_gm_now(client: discord.Client, server: int, user: int, gms: GameMasters) -> bool:
    """The bot is told of no change of roles, so it asks before it sends a secret unasked."""
    if user not in gms.users and (guild := client.get_guild(server)):
        with suppress(discord.NotFound):
            return any(map((await guild.fetch_member(user)).get_role, gms.roles))
    return user in gms.users


@dataclass
class Delivery:
    """A message leaves the outbox once Discord has it, so one that fails is only late.

    With a `sender`, the caller and their channel can be reached through their request too.
    `not_before` is when to try again, by the audience and its newest message.
    """

    client: discord.Client
    caller: Caller
    in_thread: InThread
    not_before: dict[tuple[int, int], float]
    sender: Sender | None = None

    async def send_all(self) -> bool:
        """Whether the journal had anything new."""
        has_news, box = await self.in_thread(lambda x: (news.tell(x), x.load(Outbox) or Outbox()))
        for to, queue in box.unsent.items():
            key, is_here = (to, queue[-1].nonce if queue else 0), self._is_here(to)
            if is_here or self.not_before.get(key, 0) < monotonic():
                self.not_before[key] = monotonic() + RETRY_SECONDS
                try:
                    await (self._to_user if queue and queue[0].reader else self._post)(to, queue)
                    del self.not_before[key]
                except NOT_SENT as error:
                    log.warning("A message to %s is kept for later: %s", to, error)
                    if isinstance(error, discord.Forbidden | discord.NotFound):
                        self.not_before[key] = math.inf  # Discord bans a bot that keeps asking
        return has_news

    def _is_here(self, audience: int) -> bool:
        return audience in (self.caller.user, self.caller.channel)

    async def _sent(self, to: int, **card: object) -> None:
        """Take the first message from the outbox, and note any change to a channel's card."""

        def note(context: Context) -> None:
            with context.changing(Outbox) as box:
                if rest := box.unsent.pop(to, [])[1:]:
                    box.unsent[to] = rest
                context.at(to).update_channel(**card)

        await self.in_thread(note)

    async def _warn(self, text: str) -> None:
        if text and self.sender and self.sender.has_written:
            await self.sender.send_private(Post(text))

    # To a user

    async def _to_user(self, user: int, queue: list[Message]) -> None:
        for message in queue:
            if message.reader != "gm" or await self._is_gm(user):
                await self._send_direct(user, as_post(message))
            await self._sent(user)

    async def _is_gm(self, user: int) -> bool:
        gms = await self.in_thread(lambda x: x.gms)
        return await is_gm_now(self.client, self.caller.server, user, gms)

    async def _send_direct(self, user: int, post: Post) -> None:
        try:
            await send(self.client, (await self.client.create_dm(discord.Object(user))).id, post)
        except NOT_SENT:
            if self.sender and self._is_here(user):
                await self.sender.send_private(post)
                return
            # A player must not learn that another was sent anything.
            await self._warn(await self.in_thread(lambda x: KEPT.format(x.name(user)) * x.is_gm))
            raise

    # To a channel

    async def _post(self, channel: int, queue: list[Message]) -> None:
        """The last message takes the card. The old card's text stays, so it all reads as a log."""
        record, card = await self.in_thread(lambda context: _card_of(context.at(channel)))
        *earlier, last = queue or [Message()]
        try:
            for message in earlier:
                await self._announce(channel, as_post(message))
                await self._sent(channel)
            if earlier or not await self._edit_card(channel, record, card, last):
                await self._move_card(channel, record, card, last)
        except NOT_SENT:
            await redraw(self.client, channel, record.card, card)
            await self._warn(NOT_POSTED * self._is_here(channel))
            raise
        if queue:  # only public news pings, so a ping never tells of a move that was secret
            due = await self.in_thread(lambda context: news.pings_for_turn(context.at(channel)))
            for ping in due:
                with suppress(*NOT_SENT):  # it would be stale by the next try
                    await self._announce(channel, ping)

    async def _edit_card(self, channel: int, was: ChannelRecord, card: Post, last: Message) -> bool:
        """Where it is, if there is no news or only a filler's, which joins the text above it."""
        text = f"{was.card_text}\n{last.text}" if last.text else ""
        if text:
            fits = last.is_filler and was.card_text and size(text) <= MESSAGE
            is_done = fits and await redraw(self.client, channel, was.card, card, text)
        else:  # even an edit that changed nothing would tell of a secret move (T18)
            is_same = card.looks == was.card_looks
            is_done = (
                is_same or await redraw(self.client, channel, was.card, card) or not card.embeds
            )
        if is_done:
            await self._sent(channel, card_text=text or was.card_text, card_looks=card.looks)
        return bool(is_done)

    async def _move_card(self, channel: int, was: ChannelRecord, card: Post, last: Message) -> None:
        text = last.text or cards.AS_IT_STANDS
        posted = await self._announce(channel, replace(card, text=text, nonce=last.nonce))
        await self._sent(channel, card=posted, card_text=text, card_looks=card.looks)
        await redraw(self.client, channel, was.card, Post())

    async def _announce(self, channel: int, post: Post) -> int:
        if self.sender and self._is_here(channel):
            return await self.sender.announce(post)
        return await send(self.client, channel, post)


def _card_of(context: Context) -> tuple[ChannelRecord, Post]:
    here = context.players_scene()
    return context.channel, cards.card(here) if here else Post()
