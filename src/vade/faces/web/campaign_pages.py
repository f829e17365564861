"""Between scenes: the clock, who and what there is, transcripts, copies and the rules."""

from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from vade import systems
from vade.app import characters, seat_view, transcripts
from vade.app.reports import campaign_report as reports
from vade.app.reports import rules_report
from vade.campaign import audit
from vade.campaign import backup as backups
from vade.campaign import export as exports
from vade.campaign.journal import NO_SCENE
from vade.core.errors import BadInput, VadeError, located
from vade.core.moves import TABLE_RULES, Advance
from vade.core.time.cities import place_name
from vade.core.views.shapes import Grid
from vade.core.views.visibility import GM, SPECTATOR
from vade.faces.web import clock_forms, forms
from vade.faces.web.fields import FormBuilder
from vade.faces.web.request import PageRequest, download
from vade.inputs import command_line

LOG_ENTRIES = 8


def overview(request: PageRequest) -> Response:
    campaign, fault = request.campaign, None
    if request.posted:
        try:
            _change_campaign(request)
            return request.go("campaign")
        except VadeError as error:
            fault = error
    calendar = campaign.calendar()
    action = request.text("do")
    return request.page(
        "campaign.html",
        fault,
        now=calendar.place.say(calendar.now),
        head=campaign.head(NO_SCENE),
        copies=backups.copies_of(request.site.path),
        where=place_name(calendar.position),
        advance=FormBuilder("advance", None if action else fault).group(
            forms.shown(Advance), dict(request.sent)
        ),
        place=clock_forms.place_form(request, fault),
        date=None if campaign.has_advanced() else clock_forms.date_form(request, fault),
        date_is_given=campaign.date_is_given(),
        file_fault=fault if action == "load" else None,
        due=reports.due(campaign),
        members=[
            (member, reports.marks(member, calendar))
            for member in sorted(campaign.members(), key=lambda each: each.retired)
        ],
        games=[systems.find(name) for name in systems.names()],
        scenes=reports.scenes(campaign).rows[::-1],
        log=seat_view.log(campaign.log(NO_SCENE, LOG_ENTRIES), campaign.gm_sight())[::-1],
        formats=transcripts.FORMATS,
    )


def _change_campaign(request: PageRequest) -> None:
    campaign, follows = request.campaign, request.follows
    match request.text("do"):
        case "undo":
            campaign.undo(NO_SCENE, follows=follows)
        case "redo":
            campaign.redo(NO_SCENE, follows=follows)
        case "place":
            clock_forms.set_place(request)
        case "date":
            clock_forms.set_date(request)
        case "load":
            if not (upload := request.uploads.get("character")):
                raise BadInput("Choose a character's file first.")
            with located(upload.name):
                characters.from_file(campaign, upload.data, request.text("called") or None)
        case _:
            advance = command_line.make_move(
                Advance, forms.checked(Advance, forms.read(Advance, request.sent))
            )
            campaign.play(NO_SCENE, advance, follows=follows)


def scenes(request: PageRequest) -> Response:
    rows = reports.scenes(request.campaign, request.link.audience).rows[::-1]
    return request.page("scenes.html", scenes=rows, formats=transcripts.FORMATS)


def transcript(request: PageRequest) -> Response:
    """The GM gets the secrets only by asking for them."""
    name = request.text("format") or "markdown"
    if not (form := transcripts.FORMATS.get(name)):
        raise BadInput(f"The formats are {', '.join(transcripts.FORMATS)}.")
    seat = GM if request.link.gm and request.text("secrets") else SPECTATOR
    text = transcripts.transcript(request.campaign, request.whole("scene"), seat, name)
    return download(text.encode(form.encoding), f"transcript{form.suffix}", form.media_type)


def rules(request: PageRequest) -> Response:
    system = systems.find(request.params["game"])
    shared = Grid("At any table", ("Rule", "Says"), list(TABLE_RULES.items()))
    shapes = [*rules_report.everything(system), shared]
    return request.page("report.html", title=f"The rules of {system.title}", shapes=shapes)


def checks(request: PageRequest) -> Response:
    audited = reports.audit_shapes(*audit.audit(request.campaign))
    shapes = [*audited, *reports.dice_shapes(audit.dice_report(request.campaign))]
    return request.page("report.html", title="The journal and the dice", shapes=shapes)


def backup(request: PageRequest) -> Response:
    with TemporaryDirectory() as folder:
        backups.save(request.campaign.store, copy := Path(folder, "copy"))
        return download(copy.read_bytes(), "backup.vade", "application/vnd.sqlite3")


def export(request: PageRequest) -> Response:
    return download("".join(exports.export(request.campaign)), "campaign.json", "application/json")
