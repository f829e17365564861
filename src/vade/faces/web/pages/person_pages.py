"""A person's page, across all their games, and the form for each of their sheets (T6)."""

from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.responses import Response

from vade import systems
from vade.app import character_files, links, people
from vade.app.forms.form import Form
from vade.app.people import Known
from vade.app.reports import handouts
from vade.app.screens import scene_page
from vade.core.errors import BadInput, Missing, VadeError, located
from vade.core.schema.fields import specs
from vade.faces.web.forms.editor import Editor, Save
from vade.faces.web.request import PageRequest, download
from vade.inputs import portraits


def address(known: Known, page: str = "") -> str:
    """By their id, so that it outlasts a new name."""
    return f"person{page}?{urlencode({'who': known.person.id})}"


def asked_for(request: PageRequest) -> Known:
    return people.with_id(request.session, request.query("who"))


def person(request: PageRequest) -> Response:
    session, known, fault = request.session, asked_for(request), None
    if request.posted:
        try:
            return request.go(address(_change(request, known)))
        except VadeError as error:
            fault = error
    return request.page(
        "person.html",
        fault,
        known=known,
        address=lambda page="": address(known, page),
        sheets=[(member, handouts.card_of(session, member)) for member in known.roles],
        games=[systems.find(name) for name in systems.names() if name not in known.person.sheets],
        seat=links.taken_seats(session).get(known.person.id),
        listeners=request.site.listeners,
        has_portrait=bool(people.portrait(session, known.name)),
        portraits=portraits,
        action=request.text("do"),
        sent=request.sent,
    )


def _change(request: PageRequest, known: Known) -> Known:
    """Gives the person whose page comes next."""
    session = request.session
    match request.text("do"):
        case "rename":
            people.rename(session, known, request.text("name"))
        case "copy":
            people.copy(session, known, request.text("name"))
            return people.find(session, request.text("name"))
        case "portrait":
            if not (upload := request.uploads.get("portrait")):
                raise Missing("Choose a picture first.")
            with located(upload.name):
                people.set_portrait(session, known, portraits.read(upload.data))
        case "no portrait":
            people.set_portrait(session, known, None)
        case "retire" | "return" as action:
            people.retire(session, known, action == "retire")
        case "join":
            people.join(session, known, people.with_id(session, request.text("other")))
        case "hand out":
            links.hand_out(session, known.person.id)
        case _:
            links.revoke(session, request.text("revoke"))
    return known


def sheet(request: PageRequest) -> Response:
    """Add a person or, with a name in the query, add or edit one of their sheets."""
    session, side = request.session, request.params["side"]
    if side not in (system := systems.find(request.params["game"])).sides:
        raise BadInput(f"{system.title} has no such side.")
    role = system.sides[side].role
    known = people.find(session, request.query("_name")) if request.query("_name") else None
    member = known.sheet(system.name, side) if known else None
    if member:
        values = member.character.model_dump()
    else:
        personal = [key for key, spec in specs(role).items() if spec.personal or key == "name"]
        values = {key: getattr(known.person, key) for key in personal} if known else {}

    form = Form(session, system, role, values)

    def save() -> Response:
        notes = [note for _, note in form.notes]
        saved = people.save_sheet(session, known, system.name, side, form.changes, notes)
        return request.go(address(saved))

    ours = [each for each in system.file_attachments if each.path.startswith(f"{side}.")]
    return Editor(
        request,
        form,
        f"{known.name if known else 'A new character'}: {system.sides[side].one} in {system.title}",
        Save("Save", save),
        files={each.path.removeprefix(f"{side}."): each for each in ours},
        context={"member": member},
    ).answer()


def as_file(request: PageRequest) -> Response:
    return download(character_files.as_file(request.session, asked_for(request)))


def file_of_scene(request: PageRequest) -> Response:
    return download(character_files.of_scene(request.session, request.position()))


def portrait(request: PageRequest) -> Response:
    return _image(people.portrait(request.session, asked_for(request).name))


def portrait_in_scene(request: PageRequest) -> Response:
    """Of whoever is at a place in the cast, unless the reader knows them only by an alias (T15)."""
    shown = scene_page.portraits(request.session, request.position()).get(request.whole("of") or 0)
    return _image(shown.image if shown else None)


def _image(image: str | None) -> Response:
    if not image:
        raise HTTPException(404)
    return Response(portraits.as_bytes(image), media_type=portraits.MEDIA_TYPE)
