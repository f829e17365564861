"""Playing a scene: its page, its moves and its dice."""

from collections.abc import Callable

from starlette.responses import Response

from vade.app.playing import joined_moves, play
from vade.app.playing.play import How, Played
from vade.app.screens import current_scene, scene_page, seat_view
from vade.app.session import Position
from vade.core.errors import BadInput, VadeError
from vade.core.moves import Move, Say, Set
from vade.faces.web import only_once
from vade.faces.web.forms import form_values, taps
from vade.faces.web.forms.move_forms import ReturnedForm
from vade.faces.web.pages import setup_pages
from vade.faces.web.pages.board import ANSWER, board
from vade.faces.web.request import PageRequest
from vade.inputs import typed_lines


def home(request: PageRequest) -> Response:
    if request.link.gm and current_scene.whereabouts(request.session).number is None:
        return setup_pages.games_page(request)
    return _page(request, None)


def show(request: PageRequest) -> Response:
    """With the sheet of any tap, which is all that a script wants."""
    if not taps.is_tap(request.sent):
        return _page(request, request.number)
    tapped = ReturnedForm(sent=request.sent)
    if not request.scripted:
        return _page(request, request.number, tapped)
    seen = board(request.session, request.number, tapped, odds="none", paging=request.paging)
    return request.page("sheet.html", board=seen)


def _page(
    request: PageRequest, number: int | None, returned: ReturnedForm | None = None
) -> Response:
    seen = board(request.session, number, returned, paging=request.paging)
    here = seen.at if seen and number else ""
    events = f"{here}/events".lstrip("/") + request.paging.query()
    fault = returned.fault if returned else None
    return request.page("scene.html", fault, board=seen, here=here, events=events)


def _carry_out(
    request: PageRequest, verb: str, act: Callable[[], Played | None], then: str | None = None
) -> Response:
    """A refusal or a warning comes back with its form. Success reaches a page by its stream."""
    session, number = request.session, request.number
    before = session.head(number)
    try:
        played = act()
    except VadeError as error:
        return _page(request, number, ReturnedForm(verb, request.sent, error))
    if played and played.warnings:
        return _page(request, number, ReturnedForm(verb, request.sent, warnings=played.warnings))
    if request.scripted:
        return only_once.made(before, session.head(number))
    return request.go(_back(request) if then is None else then)


def _back(request: PageRequest) -> str:
    """A page that follows the current scene goes on doing so."""
    session, query = request.session, request.paging.query()
    if not session.seat.gm and request.number == current_scene.whereabouts(session).number:
        return query
    return f"scene/{scene_page.address(request.position(), session.seat)}{query}"


def _how(request: PageRequest) -> How:
    """A button that says what to `do` plays on to the next choice."""
    return How(real_dice=request.text("do") == "ask", fillers=bool(request.text("do")))


def _with_any_post(request: PageRequest, act: Callable[[How], Played]) -> Played:
    if not (text := request.text("_post")):
        return act(_how(request))
    post = typed_lines.make_move(Say, {"text": text})
    return joined_moves.with_post(request.session, request.number, post, act, _how(request))


def _read_move(request: PageRequest, position: Position) -> Move:
    kind = typed_lines.find_move(position.system, request.params["verb"])
    if kind is Set and taps.is_tap(request.sent):
        return Set.of(taps.changes(position.system.scene, request.sent))
    if kind is Set:
        return typed_lines.make_move(
            Set, {"changes": typed_lines.read_changes(request.text("changes"))}
        )
    return typed_lines.make_move(
        kind, form_values.checked(kind, taps.arguments(kind, request.sent))
    )


def move(request: PageRequest) -> Response:
    position = request.position()
    if request.text("do") == "preview":
        return _preview(request, position)

    def act(how: How) -> Played:
        return joined_moves.move(
            request.session,
            position.number,
            _read_move(request, position),
            typed_lines.read_dice(request.text("dice")),
            how,
            follows=request.follows,
            anyway=request.says_yes("anyway"),
        )

    return _carry_out(request, request.params["verb"], lambda: _with_any_post(request, act))


def _preview(request: PageRequest, position: Position) -> Response:
    verb, seat = request.params["verb"], request.link.seat
    try:
        odds = seat_view.preview(position, _read_move(request, position), seat, request.session.run)
        returned = ReturnedForm(verb, request.sent, odds=odds)
    except VadeError as error:
        returned = ReturnedForm(verb, request.sent, error)
    return _page(request, position.number, returned)


def roll(request: PageRequest) -> Response:
    def act(how: How) -> Played:
        left_to_vade = request.text("do") == "leave"
        dice = [] if left_to_vade else typed_lines.read_dice(request.text("dice"))
        if not (dice or left_to_vade):
            raise BadInput("Type what the dice show, or let vade roll.", field="dice")
        return play.answer(request.session, request.number, dice, how, follows=request.follows)

    return _carry_out(request, ANSWER, lambda: _with_any_post(request, act))


def undo(request: PageRequest) -> Response:
    return _carry_out(
        request, "", lambda: play.undo(request.session, request.number, follows=request.follows)
    )


def redo(request: PageRequest) -> Response:
    return _carry_out(
        request, "", lambda: play.redo(request.session, request.number, follows=request.follows)
    )


def switch(request: PageRequest) -> Response:
    """A button gives a switch's new value or, so that quick taps add up, one side's part in it."""
    key = request.params["key"]
    value = _with_real_dice(request) if key == "real_dice" else request.text("to")
    return _carry_out(request, "", lambda: play.switch(request.session, request.number, key, value))


def _with_real_dice(request: PageRequest) -> list[str]:
    on, off = request.text("on"), request.text("off")
    others = [side for side in request.position().scene.table.real_dice if side not in (on, off)]
    return [*others, on] if on else others


def assume(request: PageRequest) -> Response:
    best = request.says_yes("best")
    return _carry_out(request, "", lambda: play.assume_best_play(request.session, best))


def discard(request: PageRequest) -> Response:
    """A scripted page is led on by its stream, as every other page of the scene is."""
    return _carry_out(request, "", lambda: play.discard(request.session, request.number), then="")
