"""The web table with no server: requests come as messages, and all work is done in place."""

import asyncio
import json
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

import anyio.to_thread
from jinja2 import ChoiceLoader, FileSystemBytecodeCache, PackageLoader
from starlette.types import Message

from vade.app.files import backups, campaign_list
from vade.app.session import Session
from vade.app.workers.pool import WorkerPool
from vade.app.workers.process import Cancelled
from vade.app.workers.runner import too_slow, watched
from vade.core.errors import BadInput, CampaignError
from vade.faces.browser import pages
from vade.faces.web import routes
from vade.faces.web.live import Broadcaster
from vade.faces.web.rendering import templates
from vade.faces.web.server.link import Link
from vade.faces.web.server.listeners import Listeners
from vade.faces.web.server.reach import LOOPBACK, Reach
from vade.faces.web.server.site import Site
from vade.inputs import portraits

T = TypeVar("T")

SLOWER = 4  # a browser is allowed so many times as long as a server
PULSE_SECONDS = 0.15  # between reports of progress
COMPILED = Path(__file__).with_name("compiled")  # the templates, as the build leaves them


class InPlace(WorkerPool):
    """Nothing else runs meanwhile, so the work itself asks by its `pulse` whether to stop."""

    def __init__(self, pulse: Callable[[float], bool] = lambda done: False) -> None:
        self._pulse = pulse

    def run(
        self,
        work: Callable[[], T],
        seconds: float,
        gone: Callable[[], bool] = lambda: False,
        watcher: Callable[[float], None] | None = None,
    ) -> T:
        due, deadline = monotonic() + PULSE_SECONDS, monotonic() + SLOWER * seconds

        def check(done: float) -> None:
            nonlocal due
            if monotonic() > deadline:
                raise too_slow(SLOWER * seconds)
            if is_due := monotonic() > due:
                due = monotonic() + PULSE_SECONDS
            if gone() or (is_due and self._pulse(done)):
                raise Cancelled("This is no longer wanted.")

        with watched(check):
            return work()


class NoListeners(Listeners):
    def __init__(self) -> None:
        self.reach, self.port = Reach(), 80


async def _without_thread(work: Callable[..., T], *args: object, **options: object) -> T:
    return work(*args)


class Table:
    """The `tab` is in worker.js. The site is at `root`, with this version's files in `assets`."""

    def __init__(self, tab: Any, root: str, assets: str) -> None:
        self._tab, self._assets, self._prefix = tab, assets, f"{urlsplit(root).path}table"
        self._left: dict[int, asyncio.Event] = {}
        anyio.to_thread.run_sync = _without_thread  # type: ignore[assignment]
        portraits.redrawn = self._redrawn
        assert templates.loader
        templates.loader = ChoiceLoader([templates.loader, PackageLoader("vade.faces.browser")])
        templates.bytecode_cache = FileSystemBytecodeCache(str(COMPILED))
        static = f"{assets}static/{{}}".format
        templates.globals |= {"installed": False, "root": root, "static": static}
        self._site = Site(campaign_list.last_opened(), NoListeners())
        self._site.workers.live, self._site.workers.planning = InPlace(), InPlace(tab.pulse)
        self._app = routes.build(self._site, Broadcaster(self._site), pages.PAGES)

    async def open(self) -> str:
        """Gives the address of the GM's first page."""
        try:
            with Session.open(self._site.path, shared=True, create=True) as session:
                backups.check(session)
                self._site.links_in(session)
                backups.not_downloaded(session)  # so that a new one is counted from its start
        except CampaignError as fault:
            self._site.fault = fault
        self._lifespan = self._app.router.lifespan_context(self._app)
        await self._lifespan.__aenter__()  # it ends with the tab
        return self._home()

    def _home(self) -> str:
        links = self._site.rescue if self._site.fault else self._site.last_links[self._site.path]
        return self._prefix + Link(links.gm).home

    def _redrawn(self, data: bytes) -> bytes:
        if not (small := bytes(self._tab.shrink(data, portraits.SIDE))):
            raise BadInput(portraits.NO_PICTURE)
        return small

    def hang_up(self, id: int) -> None:
        if left := self._left.get(id):
            left.set()

    async def answer(self, id: int, asked: str, body: memoryview) -> None:
        unread, head = [bytes(body)], dict[str, Any]()
        self._left[id] = left = asyncio.Event()

        async def receive() -> Message:
            if unread:
                return {"type": "http.request", "body": unread.pop()}
            await left.wait()
            return {"type": "http.disconnect"}

        async def send(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = {name.decode(): x.decode("latin-1") for name, x in message["headers"]}
                head.update(status=message["status"], headers=headers, home=self._home())
                if "event-stream" not in headers.get("content-type", ""):
                    return
            part, more = message.get("body", b""), message.get("more_body", "status" in message)
            if head:
                part = self._framed(head["headers"], part)
            self._tab.send(id, json.dumps(head) if head else None, part, more)
            head.clear()

        try:
            await self._app(self._scope(len(body), **json.loads(asked)), receive, send)
        finally:
            del self._left[id]

    def _scope(self, size: int, method: str, url: str, headers: dict[str, str]) -> dict[str, Any]:
        """As from a program on a server's own computer, which needs no cookie."""
        own = {k: x for k, x in headers.items() if k.startswith(("content-type", "last-", "x-"))}
        own |= {"host": "localhost", "content-length": str(size)}
        return {
            "type": "http",
            "http_version": "1.1",
            "method": method,
            "path": unquote(urlsplit(url).path.removeprefix(self._prefix)),
            "query_string": urlsplit(url).query.encode(),
            "headers": [(name.encode(), x.encode("latin-1")) for name, x in own.items()],
            "client": (LOOPBACK, 0),
            "server": (LOOPBACK, self._site.listeners.port),
            "state": {},
        }

    def _framed(self, headers: dict[str, str], body: bytes) -> bytes:
        """Fit an answer to the frame that shows it, and to the site's own path."""
        policy = "content-security-policy"
        headers[policy] = headers.get(policy, "").replace("ancestors 'none'", "ancestors 'self'")
        headers.pop("content-length", None)
        if location := headers.get("location"):
            headers["location"] = self._prefix + location.removeprefix("http://localhost")
        if "content-disposition" in headers or "text/html" not in headers.get("content-type", ""):
            return body
        script = f'<head><script src="{self._assets}frame.js"></script>'
        body = body.replace(b' href="/t/', f' href="{self._prefix}/t/'.encode())
        return body.replace(b"<head>", script.encode(), 1)
