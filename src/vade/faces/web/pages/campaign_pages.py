"""Between scenes: the clock, who and what there is, transcripts, copies and the rules."""

from collections.abc import Sequence
from functools import partial

from starlette.responses import Response

from vade import systems
from vade.app import character_files, house_numbers, people
from vade.app.files import backups, notices, transcripts
from vade.app.forms.values import shown
from vade.app.named_files import File, file_name
from vade.app.playing import play
from vade.app.reports import campaign_report as reports
from vade.app.reports import rules_report
from vade.app.screens import scene_page
from vade.app.session import NO_SCENE
from vade.core.errors import BadInput, VadeError, located
from vade.core.moves import Advance
from vade.core.phrases import Phrase
from vade.core.rulesets import Ruleset, rule_fields
from vade.core.scene import Scene
from vade.core.system import System
from vade.core.time.cities import place_name
from vade.faces.web.forms import clock_forms, form_values
from vade.faces.web.forms.fields import FormBuilder
from vade.faces.web.pages import seat_pages
from vade.faces.web.paging import Page, T
from vade.faces.web.request import PageRequest, download, read_number
from vade.inputs import typed_lines

LOG_ENTRIES, SCENES_A_PAGE = 8, 25


def overview(request: PageRequest) -> Response:
    session, fault = request.session, None
    warnings: Sequence[Phrase] = ()
    if request.posted:
        try:
            if not (warnings := _change_campaign(request)):
                return request.go("campaign")
        except VadeError as error:
            fault = error
    calendar, path, action = session.calendar(), session.path, request.text("do")
    assert path
    games = [systems.find(name) for name in systems.names()]
    return request.page(
        "campaign.html",
        fault,
        now=calendar.place.say(calendar.now),
        head=session.head(NO_SCENE),
        name=path.stem,
        notices=notices.for_a_page(session),
        copies=backups.copies_of(path),
        where=place_name(calendar.coordinates),
        advance=FormBuilder("advance", None if action else fault).group(
            shown(Advance), dict(request.sent)
        ),
        place=clock_forms.place_form(request, fault),
        date=None if play.date_is_fixed(session) else clock_forms.date_form(request, fault),
        date_is_given=play.date_is_given(session),
        file_fault=fault if action == "load" else None,
        due=reports.due(session),
        everyone=[known for known in people.everyone(session) if known.roles],
        games=games,
        bent={x: len(house_numbers.kept(session, x)) for x in games if rule_fields(x.scene)},
        scenes=_scenes(request),
        log=scene_page.between_scenes(session, LOG_ENTRIES),
        warnings=warnings,
        formats=transcripts.FORMATS,
    )


def _change_campaign(request: PageRequest) -> Sequence[Phrase]:
    """Gives any warnings that have held the change back."""
    session, follows = request.session, request.follows
    match request.text("do"):
        case "undo":
            play.undo(session, NO_SCENE, follows=follows)
        case "redo":
            play.redo(session, NO_SCENE, follows=follows)
        case "place":
            clock_forms.set_place(request)
        case "date":
            clock_forms.set_date(request)
        case "load":
            if not (upload := request.uploads.get("character")):
                raise BadInput("Choose a character's file first.")
            with located(upload.name):
                character_files.load(session, upload.data, request.text("called") or None)
        case _:
            advance = typed_lines.make_move(
                Advance, form_values.checked(Advance, form_values.read(Advance, request.sent))
            )
            anyway = request.says_yes("anyway")
            return play.move(session, NO_SCENE, advance, follows=follows, anyway=anyway).warnings
    return ()


def account(request: PageRequest) -> Response:
    """The curves of one advance, and every roll of it."""
    number = NO_SCENE if request.params["number"] == str(NO_SCENE) else request.number
    stamp = read_number(request.params["entry"], "entry")
    shapes = scene_page.account(request.session, number, stamp)
    return request.page("report.html", title="As time passed", shapes=shapes)


def scenes(request: PageRequest) -> Response:
    return request.page("scenes.html", scenes=_scenes(request), formats=transcripts.FORMATS)


def _scenes(request: PageRequest) -> dict[str, object]:
    """`every` one, newest first, and the `page` of them that is told in full."""

    def cut(items: Sequence[T]) -> Page[T]:
        return request.paging.cut("scenes", items[::-1], SCENES_A_PAGE)

    every = reports.scenes(request.session, lambda numbers: cut(numbers).items)
    return {"every": every[::-1], "page": cut(every)}


def transcript(request: PageRequest) -> Response:
    """The GM gets the secrets only by asking for them, and may ask for one player's view."""
    form, session = request.text("format") or "markdown", request.session
    if form not in transcripts.FORMATS:
        raise BadInput(f"The formats are {', '.join(transcripts.FORMATS)}.")
    given, reader = request.whole("scene"), session.seat
    scene = None if given is None else session.scene_meant(given)
    if reader.gm and not request.says_yes("secrets"):
        reader = seat_pages.seat_of(request.text("who"))
    campaign = request.site.path.stem if request.link.gm else ""  # its name may give much away
    return download(transcripts.as_file(session, scene, form, reader, campaign))


def rules(request: PageRequest) -> Response:
    system = systems.find(request.params["game"])
    return _rules(request, system, house_numbers.of_campaign(request.session, system))


def rules_of_scene(request: PageRequest) -> Response:
    position = request.position()
    return _rules(request, position.system, Ruleset.of(position.scene))


def _rules(request: PageRequest, system: System[Scene], ruleset: Ruleset) -> Response:
    page = partial(request.page, "report.html")
    if request.says_yes("keys"):
        shapes = list(rules_report.by_keys(system, ruleset))
        return page(title=f"{system.title} in scene files", shapes=shapes)
    shapes = list(rules_report.in_words(system, ruleset))
    further = (
        request.path.partition("?")[0] + "?keys=yes",
        "The names for scene files and typed lines",
    )
    return page(title=f"The rules of {system.title}", shapes=shapes, further=further)


def checks(request: PageRequest) -> Response:
    audited, dice = reports.audit(request.session), reports.dice(request.session)
    shapes = [*reports.audit_shapes(audited), *reports.dice_shapes(dice)]
    return request.page("report.html", title="The journal and the dice", shapes=shapes)


def backup(request: PageRequest) -> Response:
    data = backups.as_backup(request.session)
    return download(File(_named_for_campaign(request, ".vade"), data, "application/vnd.sqlite3"))


def export(request: PageRequest) -> Response:
    data = "".join(backups.as_export(request.session)).encode()
    return download(File(_named_for_campaign(request, ".json"), data, "application/json"))


def _named_for_campaign(request: PageRequest, suffix: str) -> str:
    assert request.session.path
    return file_name(request.session.path.stem, suffix, otherwise="campaign")
