"""One request, as a page's function sees it: who is asking, what they sent, and the campaign."""

import secrets
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar
from urllib.parse import parse_qs, quote

from starlette.datastructures import ImmutableMultiDict
from starlette.responses import HTMLResponse, RedirectResponse, Response

from vade.app.named_files import File
from vade.app.playing.play import Played
from vade.app.session import Position, Session
from vade.app.workers.process import Cancelled
from vade.core.errors import BadInput, CampaignError, Conflict, FileTooLarge, VadeError
from vade.core.schema.coerce import NO, YES
from vade.faces.web.paging import Paging
from vade.faces.web.rendering import render
from vade.faces.web.server.link import Link
from vade.faces.web.server.site import ODDS_SECONDS, PLAN_SECONDS, Site

T = TypeVar("T")
FormValues = ImmutableMultiDict[str, str]

MOST_DIGITS = 18  # which SQLite can hold


@dataclass(frozen=True)
class PageRequest:
    """What a page's function is given.

    `sent` is a posted form, or else the query. `scripted` says that our script posted it. `gone` is
    set when the browser stops waiting, which cancels whatever is being solved for it.
    """

    site: Site
    opened: Session
    link: Link
    path: str
    params: Mapping[str, str]
    sent: FormValues
    uploads: Mapping[str, File]
    posted: bool
    scripted: bool
    gone: threading.Event

    @cached_property
    def session(self) -> Session:
        """The link's way into the campaign, for every call on `app`."""
        run = partial(self.site.workers.live.run, seconds=ODDS_SECONDS, gone=self.gone.is_set)
        return replace(self.opened, run=run)

    @cached_property
    def number(self) -> int:
        """The true number of the scene in the address."""
        return self.session.scene_meant(read_number(self.params["number"], "scene"))

    def position(self) -> Position:
        return self.session.position(self.number)

    def query(self, name: str) -> str:
        """From the address, even of a form that was posted."""
        return parse_qs(self.path.partition("?")[2]).get(name, [""])[0].strip()

    @property
    def paging(self) -> Paging:
        return Paging.read(self.path.partition("?")[2])

    def text(self, name: str) -> str:
        return self.sent.get(name, "").strip()

    def says_yes(self, name: str) -> bool:
        """Of a tick, or of a switch in an address. One that is left out says no."""
        if (said := self.text(name).lower()) not in ("", *YES, *NO):
            raise BadInput("Say yes or no.", field=name)
        return said in YES

    def whole(self, name: str) -> int | None:
        return read_number(self.text(name), name) if self.text(name) else None

    @property
    def follows(self) -> int | None:
        """The head of the scene that the form was drawn from."""
        return self.whole("follows")

    def solve_form(self, work: Callable[[], T]) -> T:
        """Run the solver for the odds beside a form."""
        return self.site.workers.planning.run(work, ODDS_SECONDS, self.gone.is_set)

    def solve_plan(self, work: Callable[[], T]) -> T:
        """Run a planning tool, which may take much longer."""
        site = self.site
        with site.only_plan():
            return site.workers.planning.run(
                work, PLAN_SECONDS, self.gone.is_set, site.note_progress
            )

    def page(self, template: str, fault: VadeError | None = None, **context: object) -> Response:
        shared = {
            "link": self.link,
            "here": self.path,
            "once": secrets.token_hex(8),
            "fault": fault,
            "paging": self.paging,
        }
        return HTMLResponse(render(template, **shared | context), status(fault))

    def go(self, path: str) -> Response:
        return RedirectResponse(self.link.home + path, 303)

    def go_to(self, played: Played) -> Response:
        return self.go(f"scene/{played.number}")


def read_number(text: str, name: str) -> int:
    if not (text.isdecimal() and len(text) <= MOST_DIGITS):
        raise BadInput(f"The {name} should be a whole number.", field=name)
    return int(text)


def status(fault: VadeError | None) -> int:
    if fault is None:
        return 200
    codes = {Conflict: 409, Cancelled: 409, FileTooLarge: 413, CampaignError: 503}
    return codes.get(type(fault.faults[0]), 422)


def download(file: File) -> Response:
    """A name that is not plain ASCII is sent as RFC 6266 says."""
    encoded = quote(file.name, safe="")
    named = f'filename="{encoded}"' if encoded == file.name else f"filename*=UTF-8''{encoded}"
    headers = {"Content-Disposition": f"attachment; {named}"}
    return Response(file.data, headers=headers, media_type=file.media_type)
