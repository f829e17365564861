"""Between scenes: the clock, the characters, transcripts, copies and the rules."""

from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from vade import systems
from vade.campaign import backup as backups
from vade.campaign import export as exports
from vade.campaign import trust
from vade.campaign.entries import NO_SCENE
from vade.core.calendar import Calendar
from vade.core.errors import BadInput, Missing, VadeError
from vade.core.model import specs
from vade.core.moves import TABLE_RULES, Advance, Set
from vade.core.scene import role
from vade.core.secrets import GM, SPECTATOR, Sight
from vade.core.shapes import Grid
from vade.core.text import fold
from vade.faces import overview as reports
from vade.faces import reference, screen, transcripts
from vade.faces.web import forms
from vade.faces.web.editor import Editor
from vade.faces.web.fields import Filler
from vade.faces.web.visit import Visit, download
from vade.scenes import lines

LOG_ENTRIES = 8
PLACE = ("latitude", "longitude", "timezone")


def overview(visit: Visit) -> Response:
    campaign, fault = visit.campaign, None
    if visit.posted:
        try:
            _act(visit)
            return visit.go("campaign")
        except VadeError as error:
            fault = error
            fault.field = (fault.field or "").removeprefix("calendar.")
    calendar = campaign.calendar()
    place = {key: visit.sent.get(key, getattr(calendar, key)) for key in PLACE}
    return visit.page(
        "campaign.html",
        fault,
        now=calendar.place.say(calendar.now),
        head=campaign.head(NO_SCENE),
        copies=backups.copies_of(visit.site.path),
        advance=Filler("advance", fault).group(forms.shown(Advance), dict(visit.sent)),
        place=Filler("place", fault).group([specs(Calendar)[key] for key in PLACE], place),
        due=reports.due(campaign),
        members=[
            (member, list(member.system.conditions(member.character, calendar)))
            for member in campaign.members()
        ],
        games=[systems.find(name) for name in systems.names()],
        scenes=reports.scenes(campaign).rows[::-1],
        log=screen.log(campaign.log(NO_SCENE, LOG_ENTRIES), Sight(None))[::-1],
        formats=transcripts.FORMATS,
    )


def _act(visit: Visit) -> None:
    campaign, follows = visit.campaign, visit.follows
    match visit.text("do"):
        case "undo":
            campaign.undo(NO_SCENE, follows=follows)
        case "redo":
            campaign.redo(NO_SCENE, follows=follows)
        case "place":
            place = Set(changes=forms.checked(Calendar, {key: visit.text(key) for key in PLACE}))
            campaign.play(NO_SCENE, place, follows=follows)
        case _:
            advance = lines.make_move(
                Advance, forms.checked(Advance, forms.read(Advance, visit.sent))
            )
            campaign.play(NO_SCENE, advance, follows=follows)


def character(visit: Visit) -> Response:
    """Add a character or, with a name in the query, edit one."""
    system, side = systems.find(visit.params["game"]), visit.params["side"]
    if side not in system.sides:
        raise BadInput(f"{system.title} has no such side.")
    name = visit.text("_name")
    cast = [m.character for m in visit.campaign.members() if m.system is system]
    found = [who for who in cast if who.side == side and fold(who.called) == fold(name)]

    def save(editor: Editor) -> str:
        if not (called := name or editor.values.get("name")):
            raise Missing("The campaign remembers a character by name. Give one.", field="name")
        notes = [note for _, note in editor.notes]
        if changes := editor.changes:
            visit.campaign.edit(system.name, side, called, changes, notes)
        return "campaign"

    ours = [each for each in system.attachments if each.path.startswith(f"{side}.")]
    return Editor(
        visit,
        system,
        role(system.scene, side),
        found[0].model_dump() if found else {},
        name or f"A new character: {system.title}, {side}",
        "Save",
        save,
        files={each.path.removeprefix(f"{side}."): each for each in ours},
    ).answer()


def scenes(visit: Visit) -> Response:
    rows = reports.scenes(visit.campaign).rows[::-1]
    return visit.page("scenes.html", scenes=rows, formats=transcripts.FORMATS)


def transcript(visit: Visit) -> Response:
    """The GM gets the secrets only by asking for them."""
    name = visit.text("format") or "markdown"
    if not (form := transcripts.FORMATS.get(name)):
        raise BadInput(f"The formats are {', '.join(transcripts.FORMATS)}.")
    seat = GM if visit.key.gm and visit.text("secrets") else SPECTATOR
    text = transcripts.transcript(visit.campaign, visit.whole("scene"), seat, name)
    return download(text.encode(form.encoding), f"transcript{form.suffix}", form.media_type)


def rules(visit: Visit) -> Response:
    system = systems.find(visit.params["game"])
    shared = Grid("At any table", ("Rule", "Says"), list(TABLE_RULES.items()))
    shapes = [*reference.everything(system), shared]
    return visit.page("report.html", title=f"The rules of {system.title}", shapes=shapes)


def checks(visit: Visit) -> Response:
    audited = reports.audit_shapes(*trust.audit(visit.campaign))
    shapes = [*audited, *reports.dice_shapes(trust.dice_report(visit.campaign))]
    return visit.page("report.html", title="The journal and the dice", shapes=shapes)


def backup(visit: Visit) -> Response:
    with TemporaryDirectory() as folder:
        backups.save(visit.campaign.store, copy := Path(folder, "copy"))
        return download(copy.read_bytes(), "backup.vade", "application/vnd.sqlite3")


def export(visit: Visit) -> Response:
    return download("".join(exports.export(visit.campaign)), "campaign.json", "application/json")
