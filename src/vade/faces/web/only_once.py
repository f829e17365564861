"""A move or a form is acted on once, however often a bad connection or a double click sends it.

A page gives each move a random `_id`, and says how long it has `_waited` for an answer. When it
gives up, it asks to `_withdraw` the move, and so learns for certain whether it was made.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import NamedTuple

from starlette.responses import RedirectResponse, Response

from vade.core.errors import Conflict
from vade.faces.web.request import FormValues, PageRequest

Handler = Callable[[PageRequest], Response]

FIELDS = ("_id", "_waited", "_withdraw")
UNDER_WAY, MADE, WITHDRAWN = 202, 204, 205
HEADS = "X-Heads"
LONGEST_ID = 64
REMEMBERED = 100  # moves for each link, so that no player can crowd out another's
REMEMBERED_FORMS, SECOND_CLICK_SECONDS = 500, 30
RESTARTED = (
    "The table was restarted while your move was on its way. "
    "If the log does not show the move, make it again."
)


class Fate(NamedTuple):
    """What a page is told of a move."""

    status: int
    heads: str = ""

    def response(self) -> Response:
        return Response(status_code=self.status, headers={HEADS: self.heads})


def made(before: int, after: int) -> Response:
    """With the scene's head before and after, so that a move queued behind this one can follow."""
    return Fate(MADE, f"{before} {after}").response()


class Deliveries:
    """What has become of each link's latest moves. A refusal changed nothing, and is forgotten."""

    def __init__(self) -> None:
        self._fates: dict[str, dict[str, Fate]] = {}
        self._lock, self._since = threading.Lock(), monotonic()

    def once(self, page: Handler) -> Handler:
        def answer(request: PageRequest) -> Response:
            move = request.text("_id")[:LONGEST_ID]
            return self._deliver(page, request, move) if move and request.posted else page(request)

        return answer

    def _deliver(self, page: Handler, request: PageRequest, move: str) -> Response:
        if fate := self._claim(request, move):
            return fate.response()
        sent = FormValues([each for each in request.sent.multi_items() if each[0] not in FIELDS])
        try:
            # Its page will hang up and ask again, which must not stop what follows from the move.
            response = page(replace(request, sent=sent, gone=threading.Event()))
            if response.status_code == MADE:
                fate = Fate(MADE, response.headers[HEADS])
            return response
        finally:
            with self._lock:
                fates = self._fates[request.link.token]
                fates.pop(move, None)
                if fate:
                    fates[move] = fate

    def _claim(self, request: PageRequest, move: str) -> Fate | None:
        """None if the move is new, and this request is to make it."""
        waited = request.whole("_waited") or 0
        with self._lock:
            fates = self._fates.setdefault(request.link.token, {})
            if move in fates:
                return fates[move]
            if waited > 1000 * (monotonic() - self._since):
                raise Conflict(RESTARTED)
            if len(fates) >= REMEMBERED:
                del fates[next(iter(fates))]
            fates[move] = Fate(WITHDRAWN if request.text("_withdraw") else UNDER_WAY)
            return fates[move] if request.text("_withdraw") else None


@dataclass
class _Click:
    lock: threading.Lock = field(default_factory=threading.Lock)  # held while it is acted on
    led_to: str = ""
    at: float = 0


class Clicks:
    """Where each of the GM's latest forms has led, so that a second click only leads there too.

    Such a form has a random `once`. If it may replace the GM's link, that is in its address, since
    its second click is then refused before any field is read.
    """

    def __init__(self) -> None:
        self._clicks: dict[tuple[str, str], _Click] = {}
        self._lock = threading.Lock()

    def once(self, page: Handler) -> Handler:
        def answer(request: PageRequest) -> Response:
            button = request.text("once") and f"{request.text('once')} {request.text('do')}"
            form = request.params.get("once", button)
            if not (form and request.posted and request.link.gm):
                return page(request)
            with self._lock:
                click = self._clicks.setdefault((request.link.token, form), _Click())
                if len(self._clicks) > REMEMBERED_FORMS:
                    del self._clicks[next(iter(self._clicks))]
            with click.lock:
                if click.led_to:
                    return RedirectResponse(click.led_to, 303)
                response = page(request)
                click.led_to, click.at = response.headers.get("location", ""), monotonic()
                return response

        return answer

    def just_led_to(self, token: str, form: str) -> str:
        """For a link that opens nothing now, if this very form has only just replaced it."""
        if not (click := self._clicks.get((token, form))):
            return ""
        with click.lock:
            return click.led_to if monotonic() < click.at + SECOND_CLICK_SECONDS else ""
