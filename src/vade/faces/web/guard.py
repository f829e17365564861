"""What a request must pass before it is read, and the headers on every answer."""

import socket
from ipaddress import ip_address
from time import monotonic

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

BURST, PER_SECOND = 200, 40  # requests from one address
MOST_ADDRESSES = 4096
STATIC = "/static/"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'self'; "
    "frame-ancestors 'none'",
    # No path, so no token, is ever a referrer. "no-referrer" would blank a form's Origin too.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    """Refuses requests for other hosts, from other sites, or that come too fast."""

    def __init__(self, app: ASGIApp, shared: bool) -> None:
        self._app, self._shared = app, shared
        machine = socket.gethostname().lower()
        self._names = {"localhost", *([machine, f"{machine}.local"] if shared else [])}
        self._allowance: dict[str, tuple[float, float]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                static = scope["path"].startswith(STATIC)
                headers["Cache-Control"] = "no-cache" if static else "no-store"
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers = Headers(scope=scope)
        if not self._is_ours(headers.get("host", "")):
            return PlainTextResponse("Open the table by the link that vade serve printed.", 400)
        if not (scope["path"].startswith(STATIC) or self._spend((scope["client"] or [""])[0])):
            return PlainTextResponse("Too many requests. Wait a moment.", 429, {"Retry-After": "1"})
        if scope["method"] == "POST" and _is_cross_site(headers):
            return PlainTextResponse("Only the table's own pages may post to it.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("A form must say how long it is.", 411)
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this machine, but not a bare address."""
        name = host.partition(":")[0].lower()
        try:
            return ip_address(name).is_loopback or self._shared
        except ValueError:
            return name in self._names

    def _spend(self, address: str) -> bool:
        if len(self._allowance) > MOST_ADDRESSES:
            self._allowance.clear()
        now = monotonic()
        left, then = self._allowance.get(address, (BURST, now))
        left = min(BURST, left + (now - then) * PER_SECOND)
        allowed = left >= 1
        self._allowance[address] = (left - 1 if allowed else left, now)
        return allowed


def _is_cross_site(headers: Headers) -> bool:
    """Browsers always give a post's Origin, so one without it comes from a script."""
    origin = headers.get("origin")
    elsewhere = origin is not None and origin.partition("://")[2] != headers["host"]
    return elsewhere or headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
