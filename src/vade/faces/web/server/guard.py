"""What a request must pass before it is read, and the headers on every answer."""

import socket
from collections import Counter
from collections.abc import Hashable
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vade.faces.web.server import gm_key
from vade.faces.web.server.listeners import Listeners
from vade.faces.web.server.reach import Reach
from vade.faces.web.server.visitors import Allowance, Guesses, Visitor, visitor_of

BURST, PER_SECOND = 200, 40  # requests from one visitor
MOST_OPEN = 30  # requests and live pages of one visitor from outside
STATIC = "/static/"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'self'; "
    "frame-ancestors 'none'",
    # No path, so no token, is ever a referrer. "no-referrer" would blank a form's Origin too.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Vade": "1",  # by which a page tells our answers from a tunnel's
}
NOT_SHARED = "The GM has closed the table to other devices."


class Guard:
    """Refuses requests for other hosts, from other sites, or that come too fast.

    It leaves the `visitor` in a request's state, and looks there for the `link` that let them in.
    """

    def __init__(self, app: ASGIApp, listeners: Listeners) -> None:
        self._app, self._listeners = app, listeners
        self._machine = socket.gethostname().lower()
        self._requests, self._guesses = Allowance(BURST, PER_SECOND), Guesses()
        self._open = Counter[Hashable]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        if not (scope["client"] and scope["server"]):  # the connection has been lost already
            return
        visitor = scope["state"]["visitor"] = visitor_of(scope, self._listeners)
        who = _counted_as(scope, visitor)
        app: ASGIApp = self._refusal(scope, visitor, who) or self._app
        self._open[who] += 1
        try:
            if app is self._app and not await self._takes_turn(scope, visitor):
                app = _too_many()
            await app(self._as_asked(scope, visitor), receive, self._sender(scope, visitor, send))
        finally:
            self._open[who] -= 1
            if not self._open[who]:
                del self._open[who]

    async def _takes_turn(self, scope: Scope, visitor: Visitor) -> bool:
        return not _token(scope) or await self._guesses.take_turn(visitor, _token(scope))

    def _refusal(self, scope: Scope, visitor: Visitor, who: Hashable) -> PlainTextResponse | None:
        headers = Headers(scope=scope)
        if not self._is_ours(headers.get("host", "")):
            return PlainTextResponse("Open the table by the link that vade serve printed.", 400)
        if self._is_shut_out(scope):
            return PlainTextResponse(NOT_SHARED, 403)
        if who is not None:
            if self._requests.wait(who):
                return _too_many()
            self._requests.spend(who)
            if visitor.place == "outside" and self._open[who] >= MOST_OPEN:
                return _too_many()
        if scope["method"] == "POST" and self._is_cross_site(headers, visitor):
            return PlainTextResponse("Only the table's own pages may post to it.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("A form must say how long it is.", 411)
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this machine, but not a bare address."""
        name, reach = host.partition(":")[0].lower(), self._listeners.reach
        if name == "localhost" or (reach.public and name == reach.public.name):
            return True
        try:
            return ip_address(name).is_loopback or reach.shared
        except ValueError:
            return reach.shared and name in (self._machine, f"{self._machine}.local")

    def _is_shut_out(self, scope: Scope) -> bool:
        """A connection outlasts the socket that it came in by."""
        reach = self._listeners.reach
        if scope["server"][1] != self._listeners.port:
            return not reach.public
        return not (reach.shared or ip_address(scope["client"][0]).is_loopback)

    def _is_cross_site(self, headers: Headers, visitor: Visitor) -> bool:
        """Browsers always give a post's Origin, so one without it comes from a script."""
        origin, public = headers.get("origin"), self._listeners.reach.public
        if origin is None or (public and visitor.place == "outside" and origin == str(public)):
            is_ours = True
        else:
            is_ours = origin.partition("://")[2] == headers["host"]
        return not is_ours or headers.get("sec-fetch-site", "none") not in ("same-origin", "none")

    def _as_asked(self, scope: Scope, visitor: Visitor) -> Scope:
        """With the address that the browser used, so that a redirect does not lead past a proxy."""
        if visitor.place == "outside" and (public := self._listeners.reach.public):
            scope["scheme"] = public.scheme
            MutableHeaders(scope=scope)["host"] = public.host
        return scope

    def _sender(self, scope: Scope, visitor: Visitor, send: Send) -> Send:
        """Adds our headers, and ends a live page once its visitor is no longer let in."""
        token, is_stream, has_ended = _token(scope), False, False
        checked: Reach | None = None  # under which it was last let in

        async def send_guarded(message: Message) -> None:
            nonlocal is_stream, has_ended, checked
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("Cache-Control", "no-store")
                is_stream = headers.get("content-type", "").startswith("text/event-stream")
                if "link" in scope["state"]:
                    self._guesses.was_right(visitor, token)
                elif token and message["status"] == 404:
                    self._guesses.was_wrong(visitor)
            elif has_ended:
                return
            elif is_stream and checked is not self._listeners.reach:
                checked = self._listeners.reach
                has_ended = self._is_no_longer_let_in(scope, visitor)
                message = {"type": "http.response.body"} if has_ended else message
            await send(message)

        return send_guarded

    def _is_no_longer_let_in(self, scope: Scope, visitor: Visitor) -> bool:
        is_gm, reach = scope["state"]["link"].gm, self._listeners.reach
        return (
            self._is_shut_out(scope)
            or not self._is_ours(Headers(scope=scope)["host"])
            or (is_gm and not visitor.may_be_gm(reach))
        )


def _too_many() -> PlainTextResponse:
    return PlainTextResponse("Too many requests. Wait a moment.", 429, {"Retry-After": "1"})


def _counted_as(scope: Scope, visitor: Visitor) -> Hashable:
    """If a proxy does not tell its visitors apart, their links do. Styles and scripts are free."""
    if scope["path"].startswith(STATIC):
        return None
    return visitor if visitor.address else _token(scope)


def _token(scope: Scope) -> str:
    return gm_key.token_of(HTTPConnection(scope))[:64]
