"""Keeping the GM's key off the screen, where the cameras that scan players' codes could read it.

A browser that opens `/t/TOKEN/` as the GM is given the token in a cookie, and is sent on to
`/gm/MARK/`, which opens nothing without it. Programs go on using the token.
"""

from urllib.parse import quote

from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response

from vade.faces.web.server.link import Link

COOKIE_SECONDS = 365 * 24 * 60 * 60  # so that a bookmark works, as the link itself would
DOWNLOADS = ("backup", "export", "transcript")  # for programs, and never in an address bar


class KeyInView(Exception):
    """A browser is about to show the GM's link in its address bar."""

    def __init__(self, link: Link) -> None:
        self.link = link


def token_of(request: HTTPConnection) -> str:
    """What a request offers as its link's token, if anything."""
    match request.scope["path"].split("/"):
        case ["", "t", token, *_]:
            return str(token)
        case ["", "gm", mark, *_]:
            token = request.cookies.get(_cookie_name(mark), "")
            return token if Link(token=token).mark == mark else ""
    return ""


def is_by_cookie(request: Request) -> bool:
    return str(request.scope["path"]).startswith("/gm/")


def as_used(request: Request, link: Link) -> Link:
    """The link, with the `home` that this request came by. Raises KeyInView."""
    if is_by_cookie(request):
        return link.hidden()
    if link.gm and _opens_a_page(request):
        raise KeyInView(link)
    return link


def _opens_a_page(request: Request) -> bool:
    """Browsers accept XHTML when they load a page, and at no other time."""
    navigates = "application/xhtml+xml" in request.headers.get("accept", "")
    return navigates and request.url.path.rpartition("/")[2] not in DOWNLOADS


def hide_key(request: Request, error: Exception) -> Response:
    assert isinstance(error, KeyInView)
    link = error.link
    rest = quote(request.scope["path"].split("/", 3)[3])
    query = f"?{request.url.query}" if request.url.query else ""
    return with_cookie(RedirectResponse(link.hidden().home + rest + query, 307), request, link)


def with_cookie(response: Response, request: Request, link: Link) -> Response:
    """Every port of a host gets its cookies, so this one is kept to a path that none can guess.

    "Strict" would fail a link that is followed from another site. The guard refuses their posts.
    """
    response.set_cookie(
        _cookie_name(link.mark),
        link.token,
        max_age=COOKIE_SECONDS,
        path=link.hidden().home,
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )
    return response


def _cookie_name(mark: str) -> str:
    return f"vade-{mark}"
