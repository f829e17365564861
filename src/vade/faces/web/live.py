"""Keeping every open page up to date, whoever moved and in whichever process."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from hashlib import sha256
from time import monotonic
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.responses import Response, StreamingResponse

from vade import systems
from vade.app import links
from vade.app.session import Session
from vade.app.workers.process import Cancelled
from vade.core.errors import CampaignError, Conflict, VadeError
from vade.core.views.visibility import Seat
from vade.faces.web.pages import board
from vade.faces.web.paging import Paging
from vade.faces.web.patches import patch
from vade.faces.web.rendering import render
from vade.faces.web.server.link import Link
from vade.faces.web.server.site import ODDS_SECONDS, Site

POLL_SECONDS = 0.25  # for moves made by other processes
HURRY_SECONDS = 0.05  # for which a move is held back for its odds
PAUSE_SECONDS = 0.1  # between the two drawings of a move, so that everyone has the first
LINGER_SECONDS = 4  # for which a view is kept up with no viewer, for a page that asks now and then
MOST_VIEWERS = 200
KEPT_DRAWINGS = 4  # that a page keeps to patch from: two moves', since turns often alternate
PING_SECONDS = 2  # a page takes three of these in silence for a dead stream (stream.js)
PING = b": ping\r\n\r\n"
UNBUFFERED = {"X-Accel-Buffering": "no"}  # or nginx holds a stream back


class View(NamedTuple):
    """What the page that a `link` opened is sent: a scene as the `viewer` sees it.

    `scene` is as an address has it, or None for the current one. With no viewer, the page is told
    only that its link has gone.
    """

    link: Link
    viewer: Seat | None
    scene: int | None = None
    paging: Paging = board.FIRST_PAGES


class Drawn(NamedTuple):
    """A drawing, with a digest for its `id`. With no `lines`, the id says why there is none."""

    id: str
    lines: Sequence[str] = ()
    whole: bool = True  # nothing in it is pending
    moment: object = None  # see `Board.moment`


GONE = Drawn("gone")  # the link
OVER = Drawn("over")  # the scene
AWAY = Drawn("away")  # the campaign's file, for now
UNCHANGED = Drawn("unchanged")  # for a view with no viewer


class Feed:
    """A view's drawings, which are made once for all its viewers."""

    def __init__(self) -> None:
        self.latest: Drawn | None = None
        self.news, self.is_current = asyncio.Event(), False
        self.viewers, self._left_at = 0, monotonic()
        self._kept: dict[str, Sequence[str]] = {}
        self._events: dict[tuple[str, ...], bytes] = {}

    @property
    def is_deserted(self) -> bool:
        return not self.viewers and monotonic() > self._left_at + LINGER_SECONDS

    def leave(self) -> None:
        self.viewers, self._left_at = self.viewers - 1, monotonic()

    def wake(self, *_: object) -> None:
        self.news.set()
        self.news = asyncio.Event()

    def offer(self, drawn: Drawn) -> None:
        """A secret must send nothing at all, so only news is shown without its odds."""
        last = self.latest
        if not last or (drawn.id != last.id and (drawn.whole or drawn.moment != last.moment)):
            self.latest, self._events = drawn, {}
            self._kept = dict([(drawn.id, drawn.lines), *self._kept.items()][: 2 * KEPT_DRAWINGS])
        self.is_current = True
        self.wake()

    def event(self, drawn: Drawn, had: Sequence[str]) -> bytes:
        """The latest drawing, for a page that `had` those with these ids."""
        if not drawn.lines:
            return _event(drawn.id, drawn.id)
        if (of := tuple(id for id in had if id in self._kept)) not in self._events:
            pieces = patch([line for id in of for line in self._kept[id]], drawn.lines)
            data = {"id": drawn.id, "of": of, "pieces": pieces}
            written = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
            self._events[of] = _event("patch", written)
        return self._events[of]


def _event(kind: str, line: str) -> bytes:
    return f"event: {kind}\r\ndata: {line}\r\n\r\n".encode()


class Broadcaster:
    """Sends each open page what has changed in its scene."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._failed = False  # a view could not be drawn, so it is to be tried again
        self._pings, self._is_closed = 0, False
        self._check_now, self._changed = asyncio.Event(), asyncio.Event()
        self._feeds: dict[View, tuple[Feed, asyncio.Task[None]]] = {}

    def check_now(self) -> None:
        self._check_now.set()

    def close(self) -> None:
        """End every stream, since a server waits for them before it stops."""
        self._is_closed = True
        self._wake_all()

    def _wake_all(self) -> None:
        for feed, _ in self._feeds.values():
            feed.wake()

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        watcher, pinger = asyncio.create_task(self._watch()), asyncio.create_task(self._ping())
        yield
        watcher.cancel()
        pinger.cancel()

    async def _ping(self) -> None:
        """One timer for all, since one for each page costs as much as sending them the moves."""
        while True:
            await asyncio.sleep(PING_SECONDS)
            self._pings += 1
            self._wake_all()

    async def _watch(self) -> None:
        seen = None
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._check_now.wait(), POLL_SECONDS)
            self._check_now.clear()
            now = await run_in_threadpool(self._revision)
            for view in [view for view, (feed, _) in self._feeds.items() if feed.is_deserted]:
                self._feeds.pop(view)[1].cancel()
            if now != seen or (self._failed and now):
                seen, self._failed = now, False
                for feed, _ in self._feeds.values():
                    feed.is_current = False
                self._changed.set()
                self._changed = asyncio.Event()

    def _revision(self) -> object:
        with suppress(VadeError), Session.open(self._site.path) as session:
            return session.revision(), links.kept(session), systems.sources()
        return None

    def stream(self, view: View, headers: Mapping[str, str]) -> Response:
        """A page behind a proxy that holds streams back asks for one event at a time."""
        viewers = sum(feed.viewers for feed, _ in self._feeds.values())
        if viewers >= MOST_VIEWERS and not view.link.gm:
            raise HTTPException(503, f"The table is full: it has room for {MOST_VIEWERS} pages.")
        had = headers.get("last-event-id", "").split()[:KEPT_DRAWINGS]
        events = self._follow(view, had, "x-once" in headers)
        return StreamingResponse(events, headers=UNBUFFERED, media_type="text/event-stream")

    async def _follow(self, view: View, had: list[str], once: bool) -> AsyncIterator[bytes]:
        if view not in self._feeds or self._feeds[view][1].done():
            feed = Feed()
            self._feeds[view] = feed, asyncio.create_task(self._keep_up(view, feed))
            self._feeds[view][1].add_done_callback(feed.wake)
        feed, drawing = self._feeds[view]
        feed.viewers += 1
        sent, pings = None, self._pings
        try:
            while not self._is_closed:
                if drawing.done():
                    drawing.result()  # which raises any fault that has stopped it
                if feed.latest and feed.latest is not sent and (sent or feed.is_current):
                    yield feed.event(sent := feed.latest, had)
                    if once or sent in (GONE, OVER):
                        return
                    if sent.lines:
                        had = list(dict.fromkeys([sent.id, *had]))[:KEPT_DRAWINGS]
                elif pings != self._pings:
                    pings = self._pings
                    yield PING
                else:
                    await feed.news.wait()
        finally:
            feed.leave()

    async def _keep_up(self, view: View, feed: Feed) -> None:
        """Draw each change in a hurry and then, if that left anything out, in full."""
        while feed.latest not in (GONE, OVER):
            changed = self._changed
            feed.offer(drawn := await run_in_threadpool(self._draw, view))
            if not drawn.whole:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), PAUSE_SECONDS)
                await self._draw_in_full(view, feed, changed)
            if feed.latest not in (GONE, OVER):
                await changed.wait()

    async def _draw_in_full(self, view: View, feed: Feed, changed: asyncio.Event) -> None:
        def is_stale() -> bool:
            return changed.is_set() or feed.is_deserted

        if not is_stale():
            drawn = await run_in_threadpool(self._draw, view, is_stale)
            if not is_stale():
                feed.offer(drawn)

    def _draw(self, view: View, is_stale: Callable[[], bool] | None = None) -> Drawn:
        """In a hurry, unless it may wait for its odds until it `is_stale`."""
        deadline = monotonic() + HURRY_SECONDS
        gone = is_stale or (lambda: monotonic() > deadline)
        run = partial(self._site.workers.live.run, seconds=ODDS_SECONDS, gone=gone)
        try:
            with Session.open(self._site.path, run=run, shared=True) as session:
                if not self._site.links_in(session).seat_of(view.link.token):
                    return GONE
                if not view.viewer:
                    return UNCHANGED
                seated = session.as_seat(view.viewer)
                number = None if view.scene is None else seated.scene_meant(view.scene)
                odds: board.Odds = "whole" if is_stale else "hurried"
                seen = board.board(seated, number, odds=odds, paging=view.paging)
        except Cancelled:
            return AWAY
        except (CampaignError, Conflict):  # a sync tool may have the file for a moment
            self._failed = True
            return AWAY
        except VadeError:  # its scene has been discarded or hidden
            return OVER
        html = render("board.html", board=seen)
        drawn = Drawn(sha256(html.encode()).hexdigest()[:16], html.split("\n"))
        return drawn._replace(whole=not seen.pending, moment=seen.moment) if seen else drawn
