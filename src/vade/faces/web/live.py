"""Keeping every open page up to date, whoever moved and in whichever process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from vade.campaign.campaign import Campaign
from vade.core.errors import VadeError
from vade.faces.web import board, keys
from vade.faces.web.drawing import render
from vade.faces.web.keys import Key
from vade.faces.web.visit import ODDS_SECONDS, Site
from vade.solver import work

POLL_SECONDS = 0.25  # for moves made by other processes
PATIENCE = 0.05  # how long a move is held back for its odds
MOST_VIEWERS = 200
GONE = ServerSentEvent("gone", event="gone").encode()


class Hub:
    """Each view is drawn once for all who share it, and is always sent whole."""

    def __init__(self, site: Site) -> None:
        self._site, self._viewers = site, 0
        self._nudged, self._changed = asyncio.Event(), asyncio.Event()
        self._views: dict[tuple[Key, int | None, bool], asyncio.Task[bytes]] = {}

    def nudge(self) -> None:
        """Look for a change now."""
        self._nudged.set()

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        watcher = asyncio.create_task(self._watch())
        yield
        watcher.cancel()

    async def _watch(self) -> None:
        seen = None
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._nudged.wait(), POLL_SECONDS)
            self._nudged.clear()
            if (now := await run_in_threadpool(self._stands)) != seen:
                seen, self._views = now, {}
                self._changed.set()
                self._changed = asyncio.Event()

    def _stands(self) -> object:
        with suppress(VadeError), Campaign(self._site.path) as campaign:
            return campaign.revision(), campaign.setting(keys.SETTING)
        return None

    def stream(self, key: Key, number: int | None) -> EventSourceResponse:
        if self._viewers >= MOST_VIEWERS and not key.gm:
            raise HTTPException(503, "The table is full.")
        return EventSourceResponse(
            self._follow(key, number and min(number, 10**9)), send_timeout=30
        )

    async def _follow(self, key: Key, number: int | None) -> AsyncIterator[bytes]:
        self._viewers += 1
        sent = b""
        try:
            while sent != GONE:
                changed = self._changed
                async for view in self._stages(key, number, changed):
                    if view != sent:
                        yield (sent := view)
                if sent != GONE:
                    await changed.wait()
        finally:
            self._viewers -= 1

    async def _stages(
        self, key: Key, number: int | None, changed: asyncio.Event
    ) -> AsyncIterator[bytes]:
        """The view with its odds. If those are slow, the view without them comes first."""
        whole = self._view(key, number, True)
        await asyncio.wait([whole], timeout=PATIENCE)
        if not whole.done():
            quick = self._view(key, number, False)
            await asyncio.wait([whole, quick], return_when=asyncio.FIRST_COMPLETED)
            if not whole.done():
                yield quick.result()
        while not (whole.done() or changed.is_set()):
            await asyncio.wait([whole], timeout=PATIENCE)
        if whole.done():
            yield whole.result()

    def _view(self, key: Key, number: int | None, with_odds: bool) -> asyncio.Task[bytes]:
        if (asked := (key, number, with_odds)) not in self._views:
            self._views[asked] = asyncio.create_task(run_in_threadpool(self._draw, *asked))
        return self._views[asked]

    def _draw(self, key: Key, number: int | None, with_odds: bool) -> bytes:
        with (
            suppress(VadeError),
            Campaign(self._site.path) as campaign,
            work.time_limit(ODDS_SECONDS),
        ):
            if keys.ring(campaign).find(key.token):
                seen = board.board(campaign, key, number, with_odds=with_odds)
                html = render("board.html", key=key, board=seen, fault=None)
                return ServerSentEvent(html, retry=1000).encode()
        return GONE
