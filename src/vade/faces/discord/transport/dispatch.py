"""Running each request off the event loop, in time and in fair turn."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import TypeVar

import discord

from vade.app.workers.pool import Workers
from vade.app.workers.process import Cancelled
from vade.core.errors import CampaignError, Conflict, RuleFault, TooLarge, VadeError
from vade.faces.discord.context import Caller, Context
from vade.faces.discord.markup import escape
from vade.faces.discord.messages import Post, Reply, Step, private_reply
from vade.faces.discord.transport.admission import Servers
from vade.faces.discord.transport.incoming import download
from vade.faces.discord.transport.locks import KeyedLocks
from vade.faces.discord.transport.open_panels import OpenPanel, OpenPanels
from vade.faces.discord.transport.outbox import Delivery, is_gm_now
from vade.faces.discord.transport.sending import NOT_SENT, Sender
from vade.faces.discord.views import panels, wording

T = TypeVar("T")

SOLVER_SECONDS = 15
SOLVERS = 3  # worker processes, at most, for each workload that solves
QUICK_SECONDS = 2  # of the 3 that Discord waits for a first response
MOST_WAITING = 3  # of one user's requests, of one workload
BUSY = "You have several requests under way. Wait for those, then try again."
SLOW = "The bot is busy just now, so nothing was changed. Try again."
REPLACED = "You asked again, so this one was dropped."
THREAD_IS_SHUT = (50083, 160005)  # Discord's codes for archived and for locked
FAILED = "Something went wrong, and the bot's log says what. `/scene` shows how things stand."

log = logging.getLogger("discord.vade")  # under the logger that the library prints


class Workload(Enum):
    """A kind of request. Each has threads of its own, and a user gets one of them at a time."""

    QUICK = auto()  # a form or suggestions, which Discord does not let a bot defer
    READ = auto()
    WRITE = auto()
    LIVE_ODDS = auto()  # a private panel
    PLANNING = auto()  # /odds, which may ask about any scene at all

    @property
    def solves(self) -> bool:
        return self in (Workload.LIVE_ODDS, Workload.PLANNING)


def _refusal(error: VadeError) -> Post:
    if isinstance(error, CampaignError):  # it names a path on the host, so only the log gets it all
        log.error("%s", error)
        return Post(f"This server's campaign file has a fault. {escape(error.message)}")
    if isinstance(error, RuleFault):  # and so does this
        log.error("%s", error)
        return Post("This game's house rule is missing, or has a mistake. The bot's log says more.")
    return Post(escape(wording.refusal(error), 1900))


def _answer(step: Step, writes: bool, context: Context) -> Reply:
    try:
        if writes:
            context.note_caller()
        return step(context)
    except Conflict as error:
        return panels.out_of_date(context, error.message)


async def apologise(sender: Sender, error: BaseException) -> None:
    if isinstance(error, discord.HTTPException) and error.code in THREAD_IS_SHUT:
        log.warning("A request came from a thread that is shut, and cannot be answered.")
        return
    log.error("A request failed.", exc_info=error)
    with suppress(*NOT_SENT):
        await sender.send_private(Post(FAILED))


class Dispatcher:
    """Runs each request's step in a thread, with its server's campaign, and sends the reply."""

    def __init__(self, servers: Servers) -> None:
        self.servers, self.workers = servers, Workers(live=SOLVERS, planning=SOLVERS)
        self._threads = {
            workload: ThreadPoolExecutor(SOLVERS if workload.solves else 8) for workload in Workload
        }
        self._latest_plans: dict[int, int] = {}  # each user's latest request for planning
        self._not_before: dict[tuple[int, int], float] = {}  # see Delivery
        # A server takes one change at a time, so that its news goes out once, and in order.
        self._users, self._writing = KeyedLocks(), KeyedLocks()
        self._panels = OpenPanels(self._draw_panel)

    async def serve(
        self,
        interaction: discord.Interaction,
        workload: Workload,
        step: Callable[..., Reply],
        attached: Mapping[str, discord.Attachment] = {},
    ) -> None:
        """Answer, whatever happens. The step is given each attached file, by its key."""
        sender = Sender(interaction)
        caller = sender.caller
        try:
            try:
                self.servers.check(interaction)  # before a stranger's attachment is fetched
                await sender.reopen_thread()
                await self._serve(sender, workload, step, **attached)
                if not (workload is Workload.QUICK or sender.has_written):
                    async with self._writing.turn(caller.server):
                        sender.has_written = await self._deliver(interaction.client, caller, sender)
            except VadeError as error:
                await sender.send_private(_refusal(error))
            await sender.finish()
            await self._panels.freshen(sender)
        except Exception as error:
            await apologise(sender, error)

    async def follow(self, client: discord.Client, server: int) -> None:
        """Tell a server what has been played at the web table or a terminal."""
        if self._writing.waiting[server] or not self.servers.has(server):
            return
        try:
            async with self._writing.turn(server):
                has_news = await self._deliver(client, Caller(server))
            if has_news:
                await self._panels.refresh(server)
        except VadeError:  # the file is away or damaged, which the next command will report
            pass
        except Exception:
            log.exception("A server's news could not be told.")

    async def _serve(
        self, sender: Sender, workload: Workload, step: Step, /, **attached: discord.Attachment
    ) -> None:
        caller, writes = sender.caller, workload is Workload.WRITE
        if workload is Workload.QUICK:
            work = partial(_answer, step, False)
            reply = await self.run_quickly(caller, work, private_reply(SLOW))
            await (sender.ask(reply.form) if reply.form else sender.defer())
            await self._reply(sender, reply)
        else:
            await sender.defer(slow=workload.solves)
            async with self._turn(caller, workload):
                files = {key: await download(each) for key, each in attached.items()}
                work = partial(_answer, partial(step, **files), writes)
                async with self._writing.turn(caller.server) if writes else nullcontext():
                    reply = await self._in_thread(caller, workload, work)
                    sender.has_written |= writes
                    await self._reply(sender, reply)
                    if writes:
                        await self._deliver(sender.interaction.client, caller, sender)
        if reply.then:
            following = Workload.WRITE if reply.then_writes else Workload.LIVE_ODDS
            await self._serve(sender, following, reply.then)

    async def _reply(self, sender: Sender, reply: Reply) -> None:
        if reply.update:
            await sender.update(reply.update)
        if reply.private:
            await sender.send_private(reply.private)
        for post in reply.public:
            await sender.announce(post)
        if reply.panel:
            show = sender.update if sender.caller.in_private else sender.send_private
            await self._panels.keep(
                OpenPanel(sender, await show(reply.panel), reply.panel_of, reply.panel)
            )

    async def _deliver(
        self, client: discord.Client, caller: Caller, sender: Sender | None = None
    ) -> bool:
        in_thread = partial(self._in_thread, caller, Workload.WRITE)
        return await Delivery(client, caller, in_thread, self._not_before, sender).send_all()

    async def run_quickly(self, caller: Caller, work: Callable[[Context], T], otherwise: T) -> T:
        """The work's result, or `otherwise` if Discord would not wait for it."""

        async def look() -> T:
            async with self._turn(caller, Workload.QUICK):
                return await self._in_thread(caller, Workload.QUICK, work)

        try:
            # Shielded, so that the user's turn lasts as long as their thread does.
            return await asyncio.wait_for(asyncio.shield(look()), QUICK_SECONDS)
        except TimeoutError:
            return otherwise

    def _turn(self, caller: Caller, workload: Workload) -> AbstractAsyncContextManager[None]:
        if self._users.waiting[caller.user, workload] >= MOST_WAITING:
            raise TooLarge(BUSY)
        if workload is Workload.PLANNING:
            self._latest_plans[caller.user] = caller.request
        return self._users.turn((caller.user, workload))

    async def _in_thread(
        self, caller: Caller, workload: Workload, work: Callable[[Context], T]
    ) -> T:
        solve = partial(self._solve, workload, caller)

        def run() -> T:
            with self.servers.open(caller.server, solve) as session:
                return work(Context(session, caller))

        return await asyncio.get_running_loop().run_in_executor(self._threads[workload], run)

    async def _draw_panel(self, panel: OpenPanel) -> Post | None:
        owner, client = (
            replace(panel.sender.caller, mark=panel.mark),
            panel.sender.interaction.client,
        )
        gms = await self._in_thread(owner, Workload.READ, lambda context: context.gms)
        if owner.roles & gms.roles and not await is_gm_now(client, owner.server, owner.user, gms):
            owner = replace(owner, roles=frozenset())
        return await self._in_thread(owner, Workload.LIVE_ODDS, panels.fresh)

    def _solve(self, workload: Workload, caller: Caller, work: Callable[[], T]) -> T:
        if workload is not Workload.PLANNING:
            return self.workers.live.run(work, SOLVER_SECONDS)

        def asked_again() -> bool:
            return self._latest_plans[caller.user] != caller.request

        try:
            return self.workers.planning.run(work, SOLVER_SECONDS, asked_again)
        except Cancelled:
            if asked_again():
                raise Cancelled(REPLACED) from None
            raise
