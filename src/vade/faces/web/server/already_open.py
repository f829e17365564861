"""A second double click, while the table is open already."""

import webbrowser
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from vade.app import links
from vade.app.files import campaign_list
from vade.app.session import Session
from vade.core.errors import VadeError
from vade.faces.web.server import static_files
from vade.faces.web.server.link import Link
from vade.faces.web.server.reach import LOOPBACK

PATIENCE = 10  # seconds


def show(port: int, wanted: Path | None) -> bool:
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
