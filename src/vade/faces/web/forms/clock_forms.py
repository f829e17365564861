"""The forms for the campaign's date and place (T8)."""

from vade.app.playing import play
from vade.app.session import NO_SCENE
from vade.core.errors import Missing, VadeError
from vade.core.moves import Set
from vade.core.schema.changes import as_changes
from vade.core.schema.fields import specs
from vade.core.time.calendar import Calendar
from vade.faces.web.forms import form_values
from vade.faces.web.forms.fields import FormBuilder, Group
from vade.faces.web.request import PageRequest

POSITION = ("latitude", "longitude", "timezone")


def _own(fault: VadeError | None, request: PageRequest, action: str) -> VadeError | None:
    if not fault or request.text("do") != action:
        return None
    fault.field = (fault.field or "").removeprefix("calendar.")
    return fault


def date_form(request: PageRequest, fault: VadeError | None) -> Group:
    fault = _own(fault, request, "date")
    shown = [specs(Calendar)[key] for key in ("now", "city")]
    return FormBuilder("date", fault).group(shown, dict(request.sent) if fault else {})


def set_date(request: PageRequest) -> None:
    if not request.text("now"):
        raise Missing("Give a date, such as 1926-10-31 21:30.", field="now")
    given = {key: request.text(key) for key in ("now", "city") if request.text(key)}
    play.set_date(request.session, form_values.checked(Calendar, given))


def place_form(request: PageRequest, fault: VadeError | None) -> Group:
    fault = _own(fault, request, "place")
    values = request.session.calendar().coordinates | (dict(request.sent) if fault else {})
    return FormBuilder("place", fault).group(
        [specs(Calendar)[k] for k in ("city", *POSITION)], values
    )


def set_place(request: PageRequest) -> None:
    given = {key: request.text(key) for key in (("city",) if request.text("city") else POSITION)}
    place = Set.of(as_changes(form_values.checked(Calendar, given)))
    play.move(request.session, NO_SCENE, place, follows=request.follows)
