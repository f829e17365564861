"""Keeping every open page up to date, whoever moved and in whichever process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from vade.campaign.campaign import Campaign
from vade.core.errors import CampaignError, Conflict, VadeError
from vade.faces.web import board, links
from vade.faces.web.links import Link
from vade.faces.web.rendering import render
from vade.faces.web.request import ODDS_SECONDS, Site
from vade.solver import progress

POLL_SECONDS = 0.25  # for moves made by other processes
BREATH = 0.1  # between the two drawings of a move, so that everyone has the first
GLANCE = 0.02
MOST_VIEWERS = 200
GONE = ServerSentEvent("gone", event="gone").encode()
AWAY = ServerSentEvent("away", event="away").encode()

View = tuple[bytes, bool]  # an event, and whether it leaves nothing out


class Hub:
    """Each view is drawn once for all who share it, and no event depends on the last."""

    def __init__(self, site: Site) -> None:
        self._site, self._viewers = site, 0
        self._failed = False  # a view could not be drawn, so it is to be tried again
        self._nudged, self._changed = asyncio.Event(), asyncio.Event()
        self._views: dict[tuple[Link, int | None, bool], asyncio.Task[View]] = {}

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
            now = await run_in_threadpool(self._stands)
            if now != seen or (self._failed and now):
                seen, self._views, self._failed = now, {}, False
                self._changed.set()
                self._changed = asyncio.Event()

    def _stands(self) -> object:
        with suppress(VadeError), Campaign(self._site.path) as campaign:
            return campaign.revision(), campaign.setting(links.SETTING)
        return None

    def stream(self, key: Link, number: int | None) -> EventSourceResponse:
        if self._viewers >= MOST_VIEWERS and not key.gm:
            raise HTTPException(503, "The table is full.")
        return EventSourceResponse(self._follow(key, number), send_timeout=30)

    async def _follow(self, key: Link, number: int | None) -> AsyncIterator[bytes]:
        """Each change in a hurry and then, if that left anything out, in full."""
        self._viewers += 1
        sent, hurried = b"", True
        try:
            while sent != GONE:
                changed = self._changed
                drawing = self._view(key, number, hurried)
                # Slow odds are not waited for once play has moved on.
                while not drawing.done() and (hurried or not changed.is_set()):
                    await asyncio.wait([drawing], timeout=None if hurried else GLANCE)
                view, whole = drawing.result() if drawing.done() else (sent, True)
                if view != sent:
                    yield (sent := view)
                if sent != GONE:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(changed.wait(), None if whole else BREATH)
                hurried = changed.is_set()
        finally:
            self._viewers -= 1

    def _view(self, key: Link, number: int | None, hurried: bool) -> asyncio.Task[View]:
        if len(self._views) > 2 * MOST_VIEWERS:
            self._views.clear()
        if (asked := (key, number, hurried)) not in self._views:
            self._views[asked] = asyncio.create_task(run_in_threadpool(self._draw, *asked))
        return self._views[asked]

    def _draw(self, key: Link, number: int | None, hurried: bool) -> View:
        try:
            with Campaign(self._site.path) as campaign, progress.time_limit(ODDS_SECONDS):
                if not self._site.ring(campaign).find(key.token):
                    return GONE, True
                seen = board.board(campaign, key, number, hurried=hurried)
        except (CampaignError, Conflict):  # a sync tool may have the file for a moment
            self._failed = True
            return AWAY, True
        except VadeError:  # its scene has been discarded
            return GONE, True
        html = render("board.html", key=key, board=seen)
        return ServerSentEvent(html, retry=1000).encode(), not (seen and seen.pending)
