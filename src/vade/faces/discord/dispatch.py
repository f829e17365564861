"""Running each request off the event loop, in time and in fair turn."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext, suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import TypeVar

import discord

from vade.campaign.campaign import Campaign
from vade.core.errors import CampaignError, Conflict, IllegalMove, TooLarge, VadeError
from vade.core.features import LARGEST_FILE
from vade.faces.discord import queries
from vade.faces.discord.context import Caller, Context
from vade.faces.discord.markup import plain
from vade.faces.discord.replies import File, Post, Reply, Step, whisper
from vade.faces.discord.sending import NOT_SENT, Sender
from vade.solver.progress import time_limit

T = TypeVar("T")
Attached = Mapping[str, discord.Attachment | None]

SOLVER_SECONDS = 15
GLANCE_SECONDS = 2  # of the 3 that Discord waits for a first response
MOST_WAITING = 3  # of one user's requests, in one lane
BUSY = "You have several requests under way. Wait for those, then try again."
SLOW = "The bot is busy just now, so nothing was changed. Try again."
NOT_POSTED = (
    "That is saved, but Discord did not take the post. "
    "It will come with the next one, or when anyone uses `/scene`."
)
FAILED = "Something went wrong, and the bot's log says what. `/scene` shows how things stand."

log = logging.getLogger("discord.vade")  # under the logger that the library prints


class Lane(Enum):
    """Each lane has threads of its own, and a user gets one of them at a time."""

    GLANCE = auto()  # a form or suggestions, which Discord does not let a bot defer
    READ = auto()
    WRITE = auto()
    SOLVE = auto()


class Queues:
    """A lock for each key, kept only while someone holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, asyncio.Lock] = {}
        self.waiting = Counter[Hashable]()

    @asynccontextmanager
    async def turn(self, key: Hashable) -> AsyncIterator[None]:
        self.waiting[key] += 1
        try:
            async with self._locks.setdefault(key, asyncio.Lock()):
                yield
        finally:
            self.waiting[key] -= 1
            if not self.waiting[key]:
                del self.waiting[key], self._locks[key]


def _caller(interaction: discord.Interaction) -> Caller:
    return Caller(
        interaction.user.id,
        frozenset(role.id for role in getattr(interaction.user, "roles", ())),
        interaction.permissions.manage_guild or interaction.permissions.administrator,
        interaction.channel_id or 0,
        interaction.id,
        bool(interaction.message and interaction.message.flags.ephemeral),
    )


def _refusal(error: VadeError) -> Post:
    if isinstance(error, CampaignError):  # it names a path on the host, so only the log gets it all
        log.error("%s", error)
        return Post(f"This server's campaign file has a fault. {plain(error.message)}")
    return Post(plain(str(error), 1900))


def _answer(step: Step, writes: bool, context: Context) -> Reply:
    """A step that writes is all or nothing. One that solves holds no lock meanwhile."""
    try:
        with context.campaign.writing() if writes else nullcontext():
            return step(context)
    except Conflict as error:
        return queries.out_of_date(context, error.message)


async def apologise(sender: Sender, error: BaseException) -> None:
    log.error("A request failed.", exc_info=error)
    with suppress(*NOT_SENT):
        await sender.whisper(Post(FAILED))


async def _download(attached: Attached) -> dict[str, File]:
    return {key: await _fetch(each) for key, each in attached.items() if each}


async def _fetch(attachment: discord.Attachment) -> File:
    """A huge file is not fetched. Blanks stand in, for its reader to refuse by its own limit."""
    if attachment.size > LARGEST_FILE:
        return File(attachment.filename, bytes(LARGEST_FILE + 1))
    return File(attachment.filename, await attachment.read())


class Desk:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._threads = {lane: ThreadPoolExecutor(3 if lane is Lane.SOLVE else 8) for lane in Lane}
        self._opened: set[Path] = set()
        self._users, self._channels = Queues(), Queues()

    async def serve(
        self,
        interaction: discord.Interaction,
        lane: Lane,
        step: Step,
        attached: Attached | None = None,
    ) -> None:
        """Answer, whatever happens."""
        sender = Sender(interaction)
        try:
            try:
                await self._serve(sender, lane, step, attached or {})
            except VadeError as error:
                await sender.whisper(_refusal(error))
            await sender.finish()
        except Exception as error:
            await apologise(sender, error)

    async def _serve(self, sender: Sender, lane: Lane, step: Step, attached: Attached) -> None:
        interaction = sender.interaction
        if lane is Lane.GLANCE:
            reply = await self.glance(interaction, partial(_answer, step, False), whisper(SLOW))
            if reply.form:
                return await sender.ask(reply.form)
            await sender.defer()
            await self._send(sender, reply)
        else:
            await sender.defer(slow=lane is Lane.SOLVE)
            async with self._turn(interaction, lane):
                uploads, writes = await _download(attached), lane is Lane.WRITE
                # So that a channel's moves are posted in the order in which they were made.
                async with self._channels.turn(interaction.channel_id) if writes else nullcontext():
                    work = partial(_answer, step, writes)
                    reply = await self._visit(interaction, lane, work, uploads)
                    await self._send(sender, reply)
        if reply.then:
            await self._serve(
                sender, Lane.SOLVE if reply.then_solves else Lane.WRITE, reply.then, {}
            )
        return None

    async def glance(
        self, interaction: discord.Interaction, work: Callable[[Context], T], otherwise: T
    ) -> T:
        """The work's result, or `otherwise` if Discord would not wait for it."""

        async def look() -> T:
            async with self._turn(interaction, Lane.GLANCE):
                return await self._visit(interaction, Lane.GLANCE, work)

        try:
            # Shielded, so that the user's turn lasts as long as their thread does.
            return await asyncio.wait_for(asyncio.shield(look()), GLANCE_SECONDS)
        except TimeoutError:
            return otherwise

    @asynccontextmanager
    async def _turn(self, interaction: discord.Interaction, lane: Lane) -> AsyncIterator[None]:
        key = interaction.user.id, lane
        if self._users.waiting[key] >= MOST_WAITING:
            raise TooLarge(BUSY)
        async with self._users.turn(key):
            yield

    async def _visit(
        self,
        interaction: discord.Interaction,
        lane: Lane,
        work: Callable[[Context], T],
        uploads: Mapping[str, File] | None = None,
    ) -> T:
        if interaction.guild_id is None:
            raise IllegalMove("vade is played in a server's channels, not in direct messages.")
        # Discord names the server, so nothing that a user sends can lead to another's file.
        path, caller = self._folder / f"{interaction.guild_id}.vade", _caller(interaction)

        def context() -> T:
            # A file that was there a moment ago may be with a sync tool, so no new one is begun.
            create = path not in self._opened
            with Campaign(path, create=create) as campaign, time_limit(SOLVER_SECONDS):
                self._opened.add(path)
                return work(Context(campaign, caller, uploads or {}))

        return await asyncio.get_running_loop().run_in_executor(self._threads[lane], context)

    async def _send(self, sender: Sender, reply: Reply) -> None:
        """Each part is tried, whatever becomes of the others: its move is saved already."""
        async with AsyncExitStack() as parts:  # which runs them last to first
            if reply.panel:
                show = sender.update if sender.in_private else sender.whisper
                parts.push_async_callback(show, reply.panel)
            if reply.card:
                parts.push_async_callback(self._replace_card, sender, reply.card)
            if reply.public:
                parts.push_async_callback(self._announce, sender, reply.public)
            if reply.private:
                parts.push_async_callback(sender.whisper, reply.private)
            if reply.update:
                parts.push_async_callback(sender.update, reply.update)

    async def _announce(self, sender: Sender, post: Post) -> int | None:
        """Post after any earlier news that Discord did not take. What it refuses now is kept."""
        context = partial(self._visit, sender.interaction, Lane.WRITE)
        earlier = await context(lambda here: here.swap_unposted([]))
        try:
            while earlier:
                await sender.announce(Post(earlier[0]))
                del earlier[0]
            return await sender.announce(post)
        except NOT_SENT as error:
            log.warning("A post failed: %s", error)
            unposted = [text for text in (*earlier, post.text) if text]
            await context(lambda here: here.swap_unposted(unposted))
        await sender.whisper(Post(NOT_POSTED))
        return None

    async def _replace_card(self, sender: Sender, card: Post) -> None:
        """The old card goes and its text stays, so the channel reads as a log."""
        context = partial(self._visit, sender.interaction, Lane.WRITE)
        live = await context(lambda here: here.channel.card)
        if not card.text:
            if live and await sender.redraw(live, card):
                return
            card = replace(card, text="-# The scene, as it stands")
        if message := await self._announce(sender, card):
            if old := await context(lambda here: here.swap_card(message)):
                await sender.redraw(old, Post())
        elif live:
            await sender.redraw(live, card)
