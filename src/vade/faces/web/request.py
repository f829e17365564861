"""One request, as a page's function sees it: who is asking, what they sent, and the campaign."""

import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from starlette.datastructures import ImmutableMultiDict
from starlette.responses import HTMLResponse, RedirectResponse, Response

from vade.campaign.campaign import Campaign
from vade.campaign.reader import Position
from vade.core.errors import BadInput, CampaignError, Conflict, FileTooLarge, TooLarge, VadeError
from vade.faces.web import links
from vade.faces.web.links import Link, Links
from vade.faces.web.rendering import render
from vade.solver import progress

ODDS_SECONDS, PLAN_SECONDS = 5, 30
RIGHT_OF_WAY = 0.2  # seconds for which planning stands aside after a move
REMEMBERED_FORMS = 100

Sent = ImmutableMultiDict[str, str]


@dataclass
class Site:
    """What all requests share. `origin` starts the links that players are given."""

    path: Path
    origin: str
    shared: bool
    closing: bool = False
    _ring: Links | None = None
    _moved_at: float = 0
    _planner: threading.Lock = field(default_factory=threading.Lock)
    _starter: threading.Lock = field(default_factory=threading.Lock)
    _started: dict[str, int] = field(default_factory=dict)

    def ring(self, campaign: Campaign) -> Links:
        """The table's links. A file that is swapped in with none is given those in use."""
        self._ring = links.ring(campaign, self._ring)
        return self._ring

    @contextmanager
    def planning(self) -> Iterator[None]:
        """Long solver work: one piece at a time, for a limited time, and giving way to play."""
        if not self._planner.acquire(timeout=2):
            raise TooLarge("Another plan is still being worked out. Try again when it is done.")
        try:
            with progress.time_limit(PLAN_SECONDS):
                limited = copy_context()
            with progress.watched(
                lambda done: self._give_way(lambda: limited.run(progress.report, done))
            ):
                yield
        finally:
            self._planner.release()

    def make_way(self, mover: Link) -> None:
        if mover.gm or mover.side:
            self._moved_at = monotonic()

    def _give_way(self, then: Callable[[], None]) -> None:
        if self.closing:
            raise Conflict("The table is closing.")
        if (wait := self._moved_at + RIGHT_OF_WAY - monotonic()) > 0:
            sleep(wait)
        then()

    def once(self, form: str, start: Callable[[], int]) -> int:
        """The scene that this form starts, however many times it is sent."""
        with self._starter:
            if not form or form not in self._started:
                self._started[form] = start()
                self._started = dict(list(self._started.items())[-REMEMBERED_FORMS:])
            return self._started[form]


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes


@dataclass(frozen=True)
class PageRequest:
    """`sent` is a posted form, or else the query. `scripted` says that our script posted it."""

    site: Site
    campaign: Campaign
    key: Link
    path: str
    params: Mapping[str, Any]
    sent: Sent
    uploads: Mapping[str, Upload]
    posted: bool
    scripted: bool

    @property
    def number(self) -> int:
        return read_number(self.params["number"], "scene")

    def position(self) -> Position:
        return self.campaign.position(self.number)

    def text(self, name: str) -> str:
        return self.sent.get(name, "").strip()

    def whole(self, name: str) -> int | None:
        return read_number(self.text(name), name) if self.text(name) else None

    @property
    def follows(self) -> int | None:
        """The head of the scene that the form was drawn from."""
        text = self.text("follows")
        return read_number(text, "follows", digits=18) if text else None

    def page(self, template: str, fault: VadeError | None = None, **context: Any) -> Response:
        shared = {"key": self.key, "here": self.path, "once": secrets.token_hex(8), "fault": fault}
        return HTMLResponse(render(template, **shared | context), status(fault))

    def go(self, path: str) -> Response:
        return RedirectResponse(self.key.home + path, 303)


def read_number(text: str, name: str, digits: int = 9) -> int:
    if not (text.isdecimal() and len(text) <= digits):
        raise BadInput(f"The {name} should be a whole number.", field=name)
    return int(text)


def status(fault: VadeError | None) -> int:
    if fault is None:
        return 200
    return {Conflict: 409, FileTooLarge: 413, CampaignError: 503}.get(type(fault.faults[0]), 422)


def download(content: str | bytes, name: str, media_type: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=media_type)
