"""The routes, and the way from a request to the function that answers it."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from functools import partial

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Mount, Route

from vade.app.files.campaign_list import LARGEST_BACKUP
from vade.app.named_files import File
from vade.app.session import Session
from vade.app.workers.process import Cancelled
from vade.core.attachments import LARGEST_FILE
from vade.core.errors import BadInput, CampaignError, VadeError
from vade.core.moves import LONGEST_POST
from vade.core.phrases import BY_LABEL, Phrase
from vade.faces.web.live import Broadcaster, View
from vade.faces.web.only_once import Clicks, Deliveries, Handler
from vade.faces.web.pages import (
    campaign_list_pages,
    campaign_pages,
    handout_pages,
    house_pages,
    person_pages,
    plan_pages,
    play_pages,
    seat_pages,
    setup_pages,
)
from vade.faces.web.paging import Paging
from vade.faces.web.rendering import render
from vade.faces.web.request import FormValues, PageRequest, read_number, status
from vade.faces.web.server import gm_key, static_files
from vade.faces.web.server.admission import Admitted, admit, admit_gm
from vade.faces.web.server.guard import Guard
from vade.faces.web.server.link import Link
from vade.faces.web.server.site import Site
from vade.house_rules import mistakes
from vade.inputs import portraits

LARGEST_MOVE = 15 * LONGEST_POST  # bytes in a player's form, where a character can take 12
LARGEST_FORM = 500_000_000  # in a GM's, so that a file far too large is still refused by its field
MOST_FIELDS = 5000
GET, POST, BOTH = ["GET"], ["POST"], ["GET", "POST"]
SCENE, SHEET = "/scene/{number}", "/character/{game}/{side}"
UNKNOWN_LINK = (
    "This link opens nothing, or its campaign is not open now. "
    "Ask the GM for yours, or use one that vade printed."
)
NO_COOKIE = (
    "This address works only in a browser that has opened the GM's link, and keeps its cookie. "
    "Double-click vade, or use the link that it printed."
)

Gate = Callable[[Request], Admitted]
Page = tuple[str, list[str], Handler]
FOR_ANYONE: list[Page] = [
    ("/", GET, play_pages.home),
    (SCENE, GET, play_pages.show),
    (SCENE + "/move/{verb}", POST, play_pages.move),
    (SCENE + "/roll", POST, play_pages.roll),
    (SCENE + "/portrait", GET, person_pages.portrait_in_scene),
    (SCENE + "/file", GET, person_pages.file_of_scene),
    (SCENE + "/account/{entry}", GET, campaign_pages.account),
    ("/scenes", GET, campaign_pages.scenes),
    ("/transcript", GET, campaign_pages.transcript),
    ("/rules/{game}", GET, campaign_pages.rules),
    ("/rules/{game}/card", GET, handout_pages.rules),
    (SCENE + "/rules", GET, campaign_pages.rules_of_scene),
    (SCENE + "/handouts", GET, handout_pages.of_scene),
]
FOR_THE_GM: list[Page] = [
    ("/new", BOTH, setup_pages.games),
    ("/new/{game}", BOTH, setup_pages.new_scene),
    ("/example/{game}", POST, setup_pages.example),
    (SCENE + "/undo", POST, play_pages.undo),
    (SCENE + "/redo", POST, play_pages.redo),
    (SCENE + "/discard", POST, play_pages.discard),
    (SCENE + "/switch/{key}", POST, play_pages.switch),
    (SCENE + "/assume", POST, play_pages.assume),
    (SCENE + "/change", BOTH, setup_pages.change),
    (SCENE + "/next", BOTH, setup_pages.follow_on),
    (SCENE + "/seats", BOTH, seat_pages.overview),
    ("/seats", BOTH, seat_pages.overview),
    ("/own-link", POST, seat_pages.own_link),
    ("/replace/{once}", POST, seat_pages.replace_gm_link),
    ("/reach", POST, seat_pages.change_reach),
    ("/as", GET, seat_pages.as_player),
    ("/prepared", BOTH, setup_pages.prepared),
    ("/prepared/act", POST, setup_pages.act_on_prepared),
    ("/prepared/file", GET, setup_pages.prepared_as_file),
    ("/plan", GET, plan_pages.plan),
    ("/plan/apply", POST, plan_pages.apply),
    ("/plan/progress", GET, plan_pages.progress),
    ("/campaign", BOTH, campaign_pages.overview),
    ("/house/{game}", BOTH, house_pages.house),
    ("/person", BOTH, person_pages.person),
    ("/person/file", GET, person_pages.as_file),
    ("/person/portrait", GET, person_pages.portrait),
    (SHEET, BOTH, person_pages.sheet),
    (SHEET + "/card", GET, handout_pages.of_sheet),
    ("/checks", GET, campaign_pages.checks),
    ("/backup", GET, campaign_pages.backup),
    ("/export", GET, campaign_pages.export),
]
WITHOUT_A_CAMPAIGN: list[Page] = [  # for the GM, even while the open one cannot be read
    ("/campaigns", GET, campaign_list_pages.campaigns),
    ("/campaigns/{once}", BOTH, campaign_list_pages.change),
]


def build(site: Site, broadcaster: Broadcaster, more: Sequence[Page] = ()) -> Starlette:
    """`more` are pages for the GM, which take the place of any at the same address."""
    deliveries, clicks = Deliveries(), Clicks()
    anyone, gm = partial(admit, site, gm_only=False), partial(admit, site, gm_only=True)

    def route(let_in: Gate, path: str, methods: list[str], page: Handler) -> Route:
        page = deliveries.once(clicks.once(page))

        async def endpoint(request: Request) -> Response:
            try:
                admitted = await run_in_threadpool(let_in, request)
            except HTTPException as refusal:
                return await _second_click(clicks, request, refusal)
            response = await _answer(site, page, admitted, request)
            if request.method == "POST":
                broadcaster.check_now()
            return response

        return Route(path, endpoint, methods=methods)

    def stream(let_in: Gate, path: str, view: Callable[[Link, Request], View]) -> Route:
        async def endpoint(request: Request) -> Response:
            link, _ = await run_in_threadpool(let_in, request)
            return broadcaster.stream(view(link, request), request.headers)

        return Route(path, endpoint, methods=BOTH)

    async def nowhere(request: Request) -> Response:
        await run_in_threadpool(anyone, request)
        raise BadInput("There is no such page.")

    table = [
        *(route(gm, *page) for page in (*more, *FOR_THE_GM)),
        *(route(anyone, *page) for page in FOR_ANYONE),
        *(route(partial(admit_gm, site), *page) for page in WITHOUT_A_CAMPAIGN),
        stream(anyone, "/events", _own_view),
        stream(anyone, SCENE + "/events", _own_view),
        stream(gm, "/as/events", _players_view),
        stream(anyone, "/watch", lambda link, _: View(link, None)),
        Route("/{anything:path}", nowhere),  # so that not even a mistyped address shows the key
    ]
    refusals = dict.fromkeys([HTTPException, VadeError, ClientDisconnect], _refused)
    return Starlette(
        routes=[
            Mount("/t/{token}", routes=table),
            Mount("/gm/{mark}", routes=table),
            Route(static_files.ROOT + "{name:path}", static_files.serve),
        ],
        middleware=[Middleware(Guard, site.listeners), Middleware(GZipMiddleware, compresslevel=4)],
        exception_handlers={**refusals, gm_key.KeyInView: gm_key.hide_key},
        lifespan=lambda _: broadcaster.watching(),
    )


def _own_view(link: Link, request: Request) -> View:
    typed = request.path_params.get("number")
    number = read_number(typed, "scene") if typed else None
    return View(link, link.seat, number, Paging.read(request.url.query))


def _players_view(link: Link, request: Request) -> View:
    return View(link, seat_pages.seat_of(request.query_params.get("who")))


async def _second_click(clicks: Clicks, request: Request, refusal: HTTPException) -> Response:
    """The second of two clicks comes with the link that the first has just replaced."""
    sent = gm_key.token_of(request), request.path_params.get("once", "")
    is_repeat = request.method == "POST" and refusal.status_code != 403
    if not (is_repeat and (led_to := await run_in_threadpool(clicks.just_led_to, *sent))):
        raise refusal
    return RedirectResponse(led_to, 303)


async def _sent(request: Request, admitted: Admitted) -> tuple[FormValues, dict[str, File]]:
    """The texts and files of a form. Of a huge file, only enough for its reader to refuse it."""
    if request.method != "POST":
        return FormValues(request.query_params.multi_items()), {}
    _refuse_large(request, admitted.link)
    largest = LARGEST_FILE if admitted.link.gm else LARGEST_MOVE
    # A portrait is the largest file that a campaign's own pages take.
    largest_file = portraits.LARGEST_FILE if admitted.path else LARGEST_BACKUP
    texts, uploads = [], {}
    async with request.form(max_files=8, max_fields=MOST_FIELDS, max_part_size=largest) as form:
        for name, value in form.multi_items():
            if not isinstance(value, UploadFile):
                texts.append((name, value))
            elif value.filename:
                uploads[name] = File(value.filename, await value.read(largest_file + 1))
    return FormValues(texts), uploads


def _refuse_large(request: Request, link: Link) -> None:
    size = int(request.headers.get("content-length", 0))
    if not link.gm and size > LARGEST_MOVE:
        raise HTTPException(413, f"That is over the limit of {LARGEST_MOVE // 1000:,} KB.")
    has_files = request.headers.get("content-type", "").startswith("multipart/")
    if size > (largest := LARGEST_FORM if has_files else LARGEST_FILE):
        limit = f"A form may have {largest // 10**6} MB in all."
        raise HTTPException(413, f"{limit} Each file's own limit is beside its field.")


async def _answer(site: Site, page: Handler, admitted: Admitted, request: Request) -> Response:
    """Call the page's function in a thread, and meanwhile watch for the browser to leave."""
    posted, scripted = request.method == "POST", "x-live" in request.headers
    link = admitted.link
    sent, uploads = await _sent(request, admitted)
    path, gone = request.url.path.removeprefix(link.home), threading.Event()
    if request.url.query:
        path += f"?{request.url.query}"

    def call_page() -> Response:
        with mistakes.blaming(), Session.open(admitted.path, link.seat, shared=True) as session:
            asked = (link, path, request.path_params, sent, uploads, posted, scripted)
            return page(PageRequest(site, session, *asked, gone))

    watching = asyncio.create_task(_set_on_disconnect(request, gone))
    try:
        return await run_in_threadpool(call_page)
    finally:
        watching.cancel()


async def _set_on_disconnect(request: Request, gone: threading.Event) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    gone.set()


def _refused(request: Request, error: Exception) -> Response:
    link: Link | None = getattr(request.state, "link", None)
    code, text = 400, "The form did not arrive whole."
    if isinstance(error, HTTPException):
        code = error.status_code
        lacks_cookie = gm_key.is_by_cookie(request) and not gm_key.token_of(request)
        text = error.detail if code != 404 else NO_COOKIE if lacks_cookie else UNKNOWN_LINK
    elif isinstance(error, VadeError):
        is_missing = request.method != "POST" and not isinstance(error, CampaignError | Cancelled)
        code = 404 if is_missing else status(error)
        # Its message alone: where it arose may be a path on the GM's machine.
        text = error.worded(BY_LABEL)
        if error.about and not (link and link.gm):
            text = Phrase.of(error.otherwise).worded(BY_LABEL)
    onward: Link | None = getattr(request.state, "onward", None)
    page = render(
        "refused.html",
        link=link,
        here="",
        text=text,
        unreadable=isinstance(error, CampaignError),
        onward=onward,
    )
    response = HTMLResponse(page, code, error.headers if isinstance(error, HTTPException) else None)
    return (
        gm_key.with_cookie(response, request, onward) if onward and onward.by_cookie else response
    )
