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
from vade.core.system import LARGEST_FILE
from vade.faces.web import keeping, planning, play, seats, starting
from vade.faces.web.drawing import render
from vade.faces.web.guard import Guard
from vade.faces.web.keys import Key
from vade.faces.web.live import Hub
from vade.faces.web.visit import ODDS_SECONDS, Sent, Site, Upload, Visit, read_number, status
from vade.solver import work

LARGEST_MOVE = 64_000  # bytes in a player's form
LARGEST_FORM = 500_000_000  # in a GM's, so that a file far too large is still refused by its field
MOST_FIELDS = 5000
GET, POST, BOTH = ["GET"], ["POST"], ["GET", "POST"]
SCENE = "/scene/{number}"
UNKNOWN_LINK = "This link opens nothing. Ask the GM for yours, or use one that vade serve printed."

Page = Callable[[Visit], Response]

FOR_ANYONE: list[tuple[str, list[str], Page]] = [
    ("/", GET, play.home),
    (SCENE, GET, play.show),
    (SCENE + "/move/{verb}", POST, play.move),
    (SCENE + "/roll", POST, play.roll),
    ("/scenes", GET, keeping.scenes),
    ("/transcript", GET, keeping.transcript),
    ("/rules/{game}", GET, keeping.rules),
]
FOR_THE_GM: list[tuple[str, list[str], Page]] = [
    ("/new", BOTH, starting.games),
    ("/new/{game}", BOTH, starting.new_scene),
    ("/example/{game}", POST, starting.example),
    (SCENE + "/undo", POST, play.undo),
    (SCENE + "/redo", POST, play.redo),
    (SCENE + "/discard", POST, play.discard),
    (SCENE + "/real-dice", POST, play.real_dice),
    (SCENE + "/assume", POST, play.assume),
    (SCENE + "/change", BOTH, starting.change),
    (SCENE + "/next", BOTH, starting.follow_on),
    (SCENE + "/seats", BOTH, seats.seats),
    ("/seats", BOTH, seats.seats),
    ("/plan", GET, planning.plan),
    ("/campaign", BOTH, keeping.overview),
    ("/character/{game}/{side}", BOTH, keeping.character),
    ("/checks", GET, keeping.checks),
    ("/backup", GET, keeping.backup),
    ("/export", GET, keeping.export),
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


def _admit(site: Site, request: Request, gm_only: bool) -> Key:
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


async def _form(request: Request, key: Key) -> tuple[Sent, dict[str, Upload]]:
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


def _refuse_large(request: Request, key: Key) -> None:
    size = int(request.headers.get("content-length", 0))
    if not key.gm and size > LARGEST_MOVE:
        raise HTTPException(413, f"That is over the limit of {LARGEST_MOVE // 1000:,} KB.")
    has_files = request.headers.get("content-type", "").startswith("multipart/")
    if size > (LARGEST_FORM if has_files else LARGEST_FILE):
        raise HTTPException(413, "That is far too large. Each file's limit is beside its field.")


def _answer(
    site: Site, page: Page, key: Key, request: Request, sent: Sent, uploads: dict[str, Upload]
) -> Response:
    path = request.url.path.removeprefix(key.home)
    path += f"?{request.url.query}" * bool(request.url.query)
    posted, scripted = request.method == "POST", "x-live" in request.headers
    with Campaign(site.path) as campaign, work.time_limit(ODDS_SECONDS):
        params = request.path_params
        return page(Visit(site, campaign, key, path, params, sent, uploads, posted, scripted))


def _refused(request: Request, error: Exception) -> Response:
    key: Key | None = getattr(request.state, "key", None)
    code, text = 400, "The form did not arrive whole."
    if isinstance(error, HTTPException):
        code, text = error.status_code, UNKNOWN_LINK if error.status_code == 404 else error.detail
    elif isinstance(error, VadeError):
        # Its message alone: where it arose may be a path on the GM's machine.
        public = (key and key.gm) or not error.about
        text = error.message if public else error.otherwise
        code = (
            status(error) if request.method == "POST" or isinstance(error, CampaignError) else 404
        )
    return HTMLResponse(render("refused.html", key=key, here="", text=text), code)
