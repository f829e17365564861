"""Opening the table: its socket, its links, and the server that runs it."""

import errno
import gc
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr
import uvicorn

from vade import systems
from vade.campaign import backup
from vade.campaign.campaign import Campaign
from vade.core.errors import BadInput, VadeError
from vade.core.features import HasBestPlay
from vade.core.schema.changes import setting
from vade.faces.web import routes
from vade.faces.web.site import Site
from vade.inputs import scene_files

LOOPBACK = "127.0.0.1"
CLOSING = "The table is closing."


def serve(path: Path, port: int, *, share: bool = False, demo: bool = False) -> None:
    """Run until interrupted. Port 0 is any free one."""
    with _listen(port, share) as listener:
        is_new, port = not path.exists(), listener.getsockname()[1]
        site = Site(path, f"http://{_own_address() if share else LOOPBACK}:{port}", share)
        with Campaign(path, create=True) as campaign:
            backup.check(campaign.store)
            issued = site.links_in(campaign)
            if demo and campaign.latest() is None:
                _start_examples(campaign)
            if campaign.latest() is not None:  # the first page will want its odds
                site.workers.live.warm_up()
        gm_link = f"http://{LOOPBACK}:{port}{issued.gm.home}"
        print(f"GM: {gm_link}\nPlayers: {site.origin}{issued.spectator.home}", flush=True)
        reach = "Phones on this network can join." if share else "Add --share to let phones join."
        opened = "Started a new campaign" if is_new else "Opened the campaign"
        print(f"{opened}: {path}\n{reach} Ctrl+C closes the table.", file=sys.stderr)
        if demo:
            threading.Thread(target=webbrowser.open, args=[gm_link], daemon=True).start()
        _run(site, listener)
    with suppress(VadeError), Campaign(path) as campaign:
        backup.keep(campaign.store)


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, site: Site) -> None:
        super().__init__(config)
        self._site = site

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.workers.close(
            CLOSING
        )  # first, so that requests which wait for them are answered
        await super().shutdown(sockets)


def _run(site: Site, listener: socket.socket) -> None:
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
        _Server(config, site).run([listener])


def _listen(port: int, share: bool) -> socket.socket:
    try:
        listener = socket.create_server(("" if share else LOOPBACK, port))
    except OSError as error:
        fault = "is in use" if error.errno == errno.EADDRINUSE else "cannot be used"
        raise BadInput(
            f"Port {port} {fault}. If a table is open already, use or close that one. "
            "Otherwise choose another with --port N, or --port 0 for any free one."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _own_address() -> str:
    """The likeliest of this machine's addresses, read from its adapters."""
    found = [
        IPv4Address(each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if each.is_IPv4
    ]
    usable = [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
    # Home routers hand out 192.168, while VPNs and containers tend to take the other ranges.
    usable.sort(key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))
    return usable[0] if usable else LOOPBACK


def _start_examples(campaign: Campaign) -> None:
    """The game that has choices to weigh shows the table best, so it goes last."""
    for name in sorted(
        systems.names(), key=lambda name: isinstance(systems.find(name), HasBestPlay)
    ):
        draft = scene_files.example(name).changed(setting(systems.find(name).in_demo))
        campaign.start(draft, fresh_names=True)
        if systems.find(name).party_example:
            campaign.start(scene_files.example(name, party=True), fresh_names=True)
