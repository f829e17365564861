"""Between scenes: the clock, the characters, transcripts, copies and the rules."""

from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from vade import systems
from vade.app import seat_view, transcripts
from vade.app.reports import campaign_report as reports
from vade.app.reports import rules_report
from vade.campaign import audit
from vade.campaign import backup as backups
from vade.campaign import export as exports
from vade.campaign.journal import NO_SCENE
from vade.core.errors import BadInput, Missing, VadeError
from vade.core.features import attachments_of, conditions_of
from vade.core.moves import TABLE_RULES, Advance, Set
from vade.core.schema.changes import setting
from vade.core.schema.fields import specs
from vade.core.text import fold
from vade.core.time.calendar import Calendar
from vade.core.views.shapes import Grid
from vade.core.views.visibility import GM, SPECTATOR, Sight
from vade.faces.web import forms
from vade.faces.web.editor import Editor
from vade.faces.web.fields import FormBuilder
from vade.faces.web.request import PageRequest, download
from vade.inputs import command_line

LOG_ENTRIES = 8
PLACE = ("latitude", "longitude", "timezone")


def overview(request: PageRequest) -> Response:
    campaign, fault = request.campaign, None
    if request.posted:
        try:
            _change_campaign(request)
            return request.go("campaign")
        except VadeError as error:
            fault = error
            fault.field = (fault.field or "").removeprefix("calendar.")
    calendar = campaign.calendar()
    place = {key: request.sent.get(key, getattr(calendar, key)) for key in PLACE}
    return request.page(
        "campaign.html",
        fault,
        now=calendar.place.say(calendar.now),
        head=campaign.head(NO_SCENE),
        copies=backups.copies_of(request.site.path),
        advance=FormBuilder("advance", fault).group(forms.shown(Advance), dict(request.sent)),
        place=FormBuilder("place", fault).group([specs(Calendar)[key] for key in PLACE], place),
        due=reports.due(campaign),
        members=[
            (member, conditions_of(member.system, member.character, calendar))
            for member in campaign.members()
        ],
        games=[systems.find(name) for name in systems.names()],
        scenes=reports.scenes(campaign).rows[::-1],
        log=seat_view.log(campaign.log(NO_SCENE, LOG_ENTRIES), Sight(None))[::-1],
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
            place = Set.of(
                setting(forms.checked(Calendar, {key: request.text(key) for key in PLACE}))
            )
            campaign.play(NO_SCENE, place, follows=follows)
        case _:
            advance = command_line.make_move(
                Advance, forms.checked(Advance, forms.read(Advance, request.sent))
            )
            campaign.play(NO_SCENE, advance, follows=follows)


def character(request: PageRequest) -> Response:
    """Add a character or, with a name in the query, edit one."""
    system, side = systems.find(request.params["game"]), request.params["side"]
    if side not in system.sides:
        raise BadInput(f"{system.title} has no such side.")
    name = request.text("_name")
    cast = [m.character for m in request.campaign.members() if m.system is system]
    found = [who for who in cast if who.side == side and fold(who.called) == fold(name)]

    def save(editor: Editor) -> str:
        if not (called := name or editor.values.get("name")):
            raise Missing("The campaign remembers a character by name. Give one.", field="name")
        notes = [note for _, note in editor.notes]
        if changes := editor.changes:
            request.campaign.edit(system.name, side, called, changes, notes)
        return "campaign"

    ours = [each for each in attachments_of(system) if each.path.startswith(f"{side}.")]
    return Editor(
        request,
        system,
        system.sides[side].role,
        found[0].model_dump() if found else {},
        name or f"A new character: {system.title}, {side}",
        "Save",
        save,
        files={each.path.removeprefix(f"{side}."): each for each in ours},
    ).answer()


def scenes(request: PageRequest) -> Response:
    rows = reports.scenes(request.campaign).rows[::-1]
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
