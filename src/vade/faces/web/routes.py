"""The routes, and the way from a request to the function that answers it."""

from collections.abc import Callable

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from vade.campaign.campaign import Campaign
from vade.core.errors import CampaignError, VadeError
from vade.core.features import LARGEST_FILE
from vade.faces.web import campaign_pages, plan_pages, play_pages, seat_pages, setup_pages
from vade.faces.web.guard import Guard
from vade.faces.web.links import Link
from vade.faces.web.live import Hub
from vade.faces.web.rendering import render
from vade.faces.web.request import (
    ODDS_SECONDS,
    PageRequest,
    Sent,
    Site,
    Upload,
    read_number,
    status,
)
from vade.solver import progress

LARGEST_MOVE = 64_000  # bytes in a player's form
LARGEST_FORM = 500_000_000  # in a GM's, so that a file far too large is still refused by its field
MOST_FIELDS = 5000
GET, POST, BOTH = ["GET"], ["POST"], ["GET", "POST"]
SCENE = "/scene/{number}"
UNKNOWN_LINK = "This link opens nothing. Ask the GM for yours, or use one that vade serve printed."

Page = Callable[[PageRequest], Response]

FOR_ANYONE: list[tuple[str, list[str], Page]] = [
    ("/", GET, play_pages.home),
    (SCENE, GET, play_pages.show),
    (SCENE + "/move/{verb}", POST, play_pages.move),
    (SCENE + "/roll", POST, play_pages.roll),
    ("/scenes", GET, campaign_pages.scenes),
    ("/transcript", GET, campaign_pages.transcript),
    ("/rules/{game}", GET, campaign_pages.rules),
]
FOR_THE_GM: list[tuple[str, list[str], Page]] = [
    ("/new", BOTH, setup_pages.games),
    ("/new/{game}", BOTH, setup_pages.new_scene),
    ("/example/{game}", POST, setup_pages.example),
    (SCENE + "/undo", POST, play_pages.undo),
    (SCENE + "/redo", POST, play_pages.redo),
    (SCENE + "/discard", POST, play_pages.discard),
    (SCENE + "/real-dice", POST, play_pages.real_dice),
    (SCENE + "/assume", POST, play_pages.assume),
    (SCENE + "/change", BOTH, setup_pages.change),
    (SCENE + "/next", BOTH, setup_pages.follow_on),
    (SCENE + "/seats", BOTH, seat_pages.seats),
    ("/seats", BOTH, seat_pages.seats),
    ("/plan", GET, plan_pages.plan),
    ("/campaign", BOTH, campaign_pages.overview),
    ("/character/{game}/{side}", BOTH, campaign_pages.character),
    ("/checks", GET, campaign_pages.checks),
    ("/backup", GET, campaign_pages.backup),
    ("/export", GET, campaign_pages.export),
]


def build(site: Site) -> Starlette:
    hub = Hub(site)

    def route(path: str, methods: list[str], page: Page, gm_only: bool) -> Route:
        async def endpoint(request: Request) -> Response:
            key = await run_in_threadpool(_admit, site, request, gm_only)
            if request.method != "POST":
                return await run_in_threadpool(_answer, site, page, key, request, *_query(request))
            site.make_way(key)
            form = await _form(request, key)
            response = await run_in_threadpool(_answer, site, page, key, request, *form)
            site.make_way(key)
            hub.nudge()
            return response

        return Route(path, endpoint, methods=methods)

    async def events(request: Request) -> Response:
        key = await run_in_threadpool(_admit, site, request, False)
        number = request.path_params.get("number")
        return hub.stream(key, read_number(number, "scene") if number else None)

    table = [route(*each, False) for each in FOR_ANYONE]
    table += [route(*each, True) for each in FOR_THE_GM]
    table += [Route("/events", events), Route(SCENE + "/events", events)]
    return Starlette(
        routes=[
            Mount("/t/{token}", routes=table),
            Mount("/static", StaticFiles(packages=[("vade.faces.web", "static")])),
        ],
        middleware=[Middleware(Guard, site.shared), Middleware(GZipMiddleware, compresslevel=4)],
        exception_handlers=dict.fromkeys([HTTPException, VadeError, ClientDisconnect], _refused),
        lifespan=lambda _: hub.watching(),
    )


def _admit(site: Site, request: Request, gm_only: bool) -> Link:
    with Campaign(site.path) as campaign:
        key = site.ring(campaign).find(request.path_params["token"])
    if key is None:
        raise HTTPException(404)
    request.state.key = key
    if gm_only and not key.gm:
        raise HTTPException(403, "Only the GM can do that.")
    return key


def _query(request: Request) -> tuple[Sent, dict[str, Upload]]:
    return Sent(request.query_params.multi_items()), {}


async def _form(request: Request, key: Link) -> tuple[Sent, dict[str, Upload]]:
    """The texts and files of a form. Of a huge file, only enough for its reader to refuse it."""
    _refuse_large(request, key)
    largest = LARGEST_FILE if key.gm else LARGEST_MOVE
    texts, uploads = [], {}
    async with request.form(max_files=8, max_fields=MOST_FIELDS, max_part_size=largest) as form:
        for name, value in form.multi_items():
            if not isinstance(value, UploadFile):
                texts.append((name, value))
            elif value.filename:
                uploads[name] = Upload(value.filename, await value.read(LARGEST_FILE + 1))
    return Sent(texts), uploads


def _refuse_large(request: Request, key: Link) -> None:
    size = int(request.headers.get("content-length", 0))
    if not key.gm and size > LARGEST_MOVE:
        raise HTTPException(413, f"That is over the limit of {LARGEST_MOVE // 1000:,} KB.")
    has_files = request.headers.get("content-type", "").startswith("multipart/")
    if size > (LARGEST_FORM if has_files else LARGEST_FILE):
        raise HTTPException(413, "That is far too large. Each file's limit is beside its field.")


def _answer(
    site: Site, page: Page, key: Link, request: Request, sent: Sent, uploads: dict[str, Upload]
) -> Response:
    path = request.url.path.removeprefix(key.home)
    path += f"?{request.url.query}" * bool(request.url.query)
    posted, scripted = request.method == "POST", "x-live" in request.headers
    with Campaign(site.path) as campaign, progress.time_limit(ODDS_SECONDS):
        params = request.path_params
        return page(PageRequest(site, campaign, key, path, params, sent, uploads, posted, scripted))


def _refused(request: Request, error: Exception) -> Response:
    key: Link | None = getattr(request.state, "key", None)
    code, text = 400, "The form did not arrive whole."
    if isinstance(error, HTTPException):
        code, text = error.status_code, UNKNOWN_LINK if error.status_code == 404 else error.detail
    elif isinstance(error, VadeError):
        # Its message alone: where it arose may be a path on the GM's machine.
        public = (key and key.gm) or not error.about
        text = error.message if public else str(error.otherwise)
        code = (
            status(error) if request.method == "POST" or isinstance(error, CampaignError) else 404
        )
    return HTMLResponse(render("refused.html", key=key, here="", text=text), code)
