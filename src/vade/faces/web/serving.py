"""Opening the table: its socket, its links, and the server that runs it."""

import asyncio
import gc
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

import uvicorn

from vade import data_folder, systems
from vade.app import links
from vade.app.files import backups, campaign_list
from vade.app.playing import play
from vade.app.screens.current_scene import whereabouts
from vade.app.session import Session
from vade.app.shutdown import ending_with
from vade.core.errors import CampaignError, VadeError
from vade.core.features import HasBestPlay
from vade.core.schema.changes import as_changes
from vade.faces.web import routes
from vade.faces.web.live import Broadcaster
from vade.faces.web.server import static_files
from vade.faces.web.server.link import Link
from vade.faces.web.server.listeners import BACKLOG, Listeners, PortInUse
from vade.faces.web.server.reach import LOOPBACK, Reach
from vade.faces.web.server.site import Site
from vade.house_rules import files as house_files
from vade.inputs import scene_files

KEEP_OPEN = "Keep this window open while you play. Ctrl+C closes the table."
CLOSING = "The table is closing."
WSAECONNRESET, WSAENOTCONN = 10054, 10057
MOST_ON_WINDOWS = 500 - 2 * BACKLOG  # connections; its select() fails beyond 512 sockets
PATIENCE = 10  # seconds, for a table that is open already


def serve(
    path: Path, port: int, reach: Reach, *, demo: bool = False, as_service: bool = False
) -> None:
    """Run until interrupted. Port 0 is any free one."""
    with closing(Listeners(port, reach)) as listeners:
        gm = _open_first(site := Site(path, listeners, as_service), demo)
        _run(site, gm.home if demo else None)


def open_in_browser(named: Path | None, port: int) -> None:
    """As `serve`, for a GM with no terminal: a campaign that will not open is dealt with there."""
    try:
        listeners = Listeners(port, Reach())
    except PortInUse:
        if not _show_open_table(port, named):
            raise
        return
    with closing(listeners):
        site = Site(path := named or campaign_list.last_opened(), listeners)
        try:
            if backups.every_copy(path) and not path.exists():
                raise CampaignError("The file of your last campaign is gone.")
            page = _open_first(site).home
            campaign_list.remember(path)
        except CampaignError as fault:
            site.fault, page = fault, f"{Link(site.rescue.gm).home}campaigns"
            print(f"GM: {listeners.own_origin}{page}", flush=True)
        _run(site, page)


def _open_first(site: Site, demo: bool = False) -> Link:
    opened = "Opened the campaign" if site.path.exists() else "Started a new campaign"
    with Session.open(site.path, shared=True, create=True) as session:
        backups.check(session)
        issued = site.links_in(session)
        if demo and whereabouts(session).number is None:
            _start_examples(session)
        if whereabouts(session).number is not None:  # the first page will want its odds
            site.workers.live.warm_up()
    with suppress(CampaignError):
        data_folder.folder(house_files.FOLDER)  # so that the GM finds it there
    site.announce(issued)
    print(f"{opened}: {site.path}\n{_who_can_join(site.listeners)}", file=sys.stderr)
    return Link(issued.gm)


def _who_can_join(listeners: Listeners) -> str:
    if listeners.reach.public:
        return f"Point the tunnel or proxy at port {listeners.tunnel_port}."
    if listeners.reach.shared:
        return "Phones on this network can join."
    return "To let phones join, go to Seats."


def _unless_reset(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Windows reports a connection that was lost before it was accepted. That is no news."""
    if getattr(context.get("exception"), "winerror", None) not in (WSAECONNRESET, WSAENOTCONN):
        loop.default_exception_handler(context)


class _TurnedAway(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


class Server(uvicorn.Server):
    """Answers at the site's own sockets."""

    def __init__(self, site: Site) -> None:
        self._site, self._broadcaster = site, Broadcaster(site)
        config = uvicorn.Config(
            routes.build(site, self._broadcaster),
            access_log=False,  # every path has a token in it
            log_level="error",
            proxy_headers=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().set_exception_handler(_unless_reset)
        await super().startup([])
        await self._site.listeners.start(self._protocol)

    def _protocol(self) -> asyncio.Protocol:
        if sys.platform == "win32" and len(self.server_state.connections) >= MOST_ON_WINDOWS:
            return _TurnedAway()
        make: Callable[..., asyncio.Protocol] = self.config.http_protocol_class
        return make(
            config=self.config, server_state=self.server_state, app_state=self.lifespan.state
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.listeners.close()
        self._broadcaster.close()
        self._site.workers.close(CLOSING)  # first, so that requests which wait are answered
        await super().shutdown(sockets)


def _run(site: Site, page_to_open: str | None) -> None:
    print("For the links, run: vade links" if site.is_service else KEEP_OPEN, file=sys.stderr)
    if page_to_open:
        link = site.listeners.own_origin + page_to_open
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    gc.freeze()  # what is loaded by now stays, so no collection need pause play to look at it
    gc.set_threshold(20_000)  # or reading one large herd sets off many collections
    # Windows' usual loop stops listening for good when one connection is reset (cpython#93821).
    with (
        ending_with(lambda: backups.keep_copy(site.path)),
        suppress(KeyboardInterrupt),
        asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as loop,
    ):
        loop.run(Server(site).serve())


def _start_examples(session: Session) -> None:
    """The game that has choices to weigh shows the table best, so it goes last."""
    for name in sorted(
        systems.names(), key=lambda name: isinstance(systems.find(name), HasBestPlay)
    ):
        draft = scene_files.example(name).changed(as_changes(systems.find(name).in_demo))
        play.start(session, draft, fresh_names=True)
        if systems.find(name).party_example:
            play.start(session, scene_files.example(name, party=True), fresh_names=True)


def _show_open_table(port: int, wanted: Path | None) -> bool:
    """Send the browser to the table on this port, if it is one and has the last campaign open.

    If another campaign is `wanted`, the GM is offered it, since switching would shut players out.
    """
    with suppress(OSError, HTTPException, VadeError):
        last, icon = campaign_list.last_opened().resolve(), static_files.FOLDER / "icon.svg"
        if _get(port, f"/static/{icon.name}") != icon.read_bytes():
            return False  # another program, which must not be shown the GM's link
        with Session.open(last) as session:
            page = Link(links.issued(session).gm).home
        if not _get(port, f"{page}campaigns"):
            return False
        if wanted and wanted.resolve() != last:
            campaign_list.remember(last, wanted)
            page += "campaigns"
        link = f"http://{LOOPBACK}:{port}{page}"
        print(f"GM: {link}", flush=True)
        webbrowser.open(link)
        return True
    return False


def _get(port: int, path: str) -> bytes | None:
    with closing(HTTPConnection(LOOPBACK, port, timeout=PATIENCE)) as connection:
        connection.request("GET", path)
        answer = connection.getresponse()
        return answer.read(100_000) if answer.status == 200 else None
