"""Opening the table: its socket, its links, and the server that runs it."""

import asyncio
import gc
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import uvicorn

from vade import systems
from vade.campaign import backup
from vade.campaign.campaign import Campaign
from vade.core.errors import VadeError
from vade.core.features import HasBestPlay
from vade.core.schema.changes import setting
from vade.faces.web import routes
from vade.faces.web.listeners import Listeners
from vade.faces.web.reach import Reach
from vade.faces.web.site import Site
from vade.inputs import scene_files

CLOSING = "The table is closing."


def serve(path: Path, port: int, reach: Reach, *, demo: bool = False) -> None:
    """Run until interrupted. Port 0 is any free one."""
    with closing(Listeners(port, reach)) as listeners:
        is_new, site = not path.exists(), Site(path, listeners)
        with Campaign(path, create=True) as campaign:
            backup.check(campaign.store)
            issued = site.links_in(campaign)
            if demo and campaign.latest() is None:
                _start_examples(campaign)
            if campaign.latest() is not None:  # the first page will want its odds
                site.workers.live.warm_up()
        gm_link = listeners.own_origin + issued.gm.home
        print(f"GM: {gm_link}\nPlayers: {listeners.origin}{issued.spectator.home}", flush=True)
        opened = "Started a new campaign" if is_new else "Opened the campaign"
        print(f"{opened}: {path}\n{_who_can_join(listeners)}", file=sys.stderr)
        print("Ctrl+C closes the table.", file=sys.stderr, flush=True)
        if demo:
            threading.Thread(target=webbrowser.open, args=[gm_link], daemon=True).start()
        _run(site)
    with suppress(VadeError), Campaign(path) as campaign:
        backup.keep(campaign.store)


def _who_can_join(listeners: Listeners) -> str:
    if listeners.reach.public:
        return f"Point the tunnel or proxy at port {listeners.tunnel_port}."
    if listeners.reach.shared:
        return "Phones on this network can join."
    return "To let phones join, go to Seats."


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, site: Site) -> None:
        super().__init__(config)
        self._site = site

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup([])
        await self._site.listeners.start(self._protocol)

    def _protocol(self) -> asyncio.Protocol:
        make: Callable[..., asyncio.Protocol] = self.config.http_protocol_class
        return make(
            config=self.config, server_state=self.server_state, app_state=self.lifespan.state
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.listeners.close()
        self._site.workers.close(CLOSING)  # first, so that requests which wait are answered
        await super().shutdown(sockets)


def _run(site: Site) -> None:
    gc.freeze()  # what is loaded by now stays, so no collection need pause play to look at it
    config = uvicorn.Config(
        routes.build(site),
        access_log=False,  # every path has a token in it
        log_level="error",
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    with suppress(KeyboardInterrupt):
        _Server(config, site).run()


def _start_examples(campaign: Campaign) -> None:
    """The game that has choices to weigh shows the table best, so it goes last."""
    for name in sorted(
        systems.names(), key=lambda name: isinstance(systems.find(name), HasBestPlay)
    ):
        draft = scene_files.example(name).changed(setting(systems.find(name).in_demo))
        campaign.start(draft, fresh_names=True)
        if systems.find(name).party_example:
            campaign.start(scene_files.example(name, party=True), fresh_names=True)
