"""A move is made once, however often a bad connection makes its page send it.

A page gives each move a random `_id`, and says how long it has `_waited` for an answer. When it
gives up, it asks to `_withdraw` the move, and so learns for certain whether it was made.
"""

import threading
from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import NamedTuple

from starlette.responses import Response

from vade.core.errors import Conflict
from vade.faces.web.request import FormValues, PageRequest

Handler = Callable[[PageRequest], Response]

FIELDS = ("_id", "_waited", "_withdraw")
UNDER_WAY, MADE, WITHDRAWN = 202, 204, 205
HEADS = "X-Heads"
LONGEST_ID = 64
REMEMBERED = 100  # moves for each link, so that no player can crowd out another's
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
