"""Playing a scene: its page, its moves and its dice."""

from collections.abc import Callable

from starlette.responses import Response

from vade.campaign.campaign import Position
from vade.core.errors import BadInput, VadeError
from vade.core.moves import Move, Set
from vade.faces import screen
from vade.faces.web import forms, starting
from vade.faces.web.board import Attempt, board, current
from vade.faces.web.visit import Visit
from vade.scenes import lines


def home(visit: Visit) -> Response:
    if visit.key.gm and visit.campaign.latest() is None:
        return starting.games(visit)
    return _page(visit, None)


def show(visit: Visit) -> Response:
    return _page(visit, visit.number)


def _page(visit: Visit, number: int | None, attempt: Attempt | None = None) -> Response:
    seen = board(visit.campaign, visit.key, number, attempt)
    here = "" if number is None else f"scene/{number}"
    return visit.page("scene.html", attempt.fault if attempt else None, board=seen, here=here)


def _attempt(
    visit: Visit, verb: str, act: Callable[[], object], then: str | None = None
) -> Response:
    """A refusal comes back with its form. Success reaches a scripted page by its stream."""
    try:
        act()
    except VadeError as error:
        return _page(visit, visit.number, Attempt(verb, visit.sent, error))
    if visit.scripted:
        return Response(status_code=204)
    return visit.go(_back(visit) if then is None else then)


def _back(visit: Visit) -> str:
    """A page that follows the current scene goes on doing so."""
    stays = visit.key.gm or visit.number != current(visit.campaign, visit.key)
    return f"scene/{visit.number}" if stays else ""


def _read_move(visit: Visit, position: Position) -> Move:
    kind = lines.find_move(position.system, visit.params["verb"])
    if kind is Set:
        return lines.make_move(Set, {"changes": lines.read_changes(visit.text("changes"))})
    return lines.make_move(kind, forms.checked(kind, forms.read(kind, visit.sent)))


def move(visit: Visit) -> Response:
    position, verb = visit.position(), visit.params["verb"]
    seat = visit.key.seat(position)
    if visit.text("do") == "preview":
        return _preview(visit, position)

    def act() -> None:
        visit.campaign.play(
            position.number,
            _read_move(visit, position),
            lines.read_dice(visit.text("dice")),
            ask=position.system.sides if visit.text("do") == "ask" else (),
            seat=seat,
            follows=visit.follows,
        )

    return _attempt(visit, verb, act)


def _preview(visit: Visit, position: Position) -> Response:
    verb, seat = visit.params["verb"], visit.key.seat(position)
    try:
        offered = screen.screen(position, seat, with_odds=False).choices
        args = next(({s.key for s in each.args} for each in offered if each.verb == verb), None)
        aimed = _read_move(visit, position)
        if args is None or not aimed.model_fields_set <= args:
            raise BadInput("That move is not open to you now.")
        attempt = Attempt(verb, visit.sent, odds=screen.preview(position, aimed, seat))
    except VadeError as error:
        attempt = Attempt(verb, visit.sent, error)
    return _page(visit, position.number, attempt)


def roll(visit: Visit) -> Response:
    seat = visit.key.seat(visit.position())

    def act() -> None:
        dice = [] if visit.text("do") == "leave" else lines.read_dice(visit.text("dice"))
        if not (dice or visit.text("do") == "leave"):
            raise BadInput("Type what the dice show, or let vade roll.", field="dice")
        visit.campaign.answer(visit.number, dice, seat=seat, follows=visit.follows)

    return _attempt(visit, "roll", act)


def undo(visit: Visit) -> Response:
    follows = visit.follows
    return _attempt(visit, "undo", lambda: visit.campaign.undo(visit.number, follows=follows))


def redo(visit: Visit) -> Response:
    follows = visit.follows
    return _attempt(visit, "redo", lambda: visit.campaign.redo(visit.number, follows=follows))


def real_dice(visit: Visit) -> Response:
    """Say which sides roll real dice: each button of the form carries the whole new list."""
    change = Set(changes={"table.real_dice": visit.text("sides").split()})
    follows = visit.follows
    return _attempt(visit, "", lambda: visit.campaign.play(visit.number, change, follows=follows))


def assume(visit: Visit) -> Response:
    best = bool(visit.text("best"))
    return _attempt(visit, "", lambda: visit.campaign.assume_best_play(best))


def discard(visit: Visit) -> Response:
    """A scripted page is led on by its stream, as every other page of the scene is."""
    return _attempt(visit, "", lambda: visit.campaign.discard(visit.number), then="")
