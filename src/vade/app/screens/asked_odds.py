"""The odds that a seat asks for, as far as it may know them (T9)."""

from functools import partial

from vade.app.planning import subjects
from vade.app.planning.tools import Planner, as_shapes
from vade.app.screens.seat_view import odds_of
from vade.app.session import Position, Session
from vade.app.workers.runner import gathered
from vade.core.errors import IllegalMove, VadeError
from vade.core.schema.changes import Changes
from vade.core.views.shapes import Shape
from vade.core.views.visibility import ODDS
from vade.inputs.drafts import Running, WhatIf


def in_full(session: Session, what: WhatIf, best_moves: bool) -> list[Shape]:
    """With `best_moves`, a map of each side's best move instead."""
    planner = Planner(what)
    found = session.run(partial(gathered, planner.best_play if best_moves else planner.odds))
    return list(as_shapes(found))


def of_scene(
    session: Session, position: Position, changes: Changes, best_moves: bool
) -> list[Shape]:
    """As they would be with these changes."""
    seat, sight = session.seat, position.sight(session.seat)
    if seat.gm:
        what = subjects.underway(session, position.number)
        return in_full(session, what.changed(changes), best_moves)
    if not sight.sees(ODDS):
        raise IllegalMove("The odds would give away the GM's figures. The GM can reveal them.")
    if (changes or best_moves) and not sight.sees(*(x.part for x in position.scene.cast())):
        raise IllegalMove("That would give away the GM's figures. Ask for the odds alone.")
    now = position.seen_by(seat)
    try:
        scene = Running(now).scene(changes)
        if [who.name for who in scene.cast()] != [who.name for who in now.cast()]:
            raise IllegalMove("Only a GM can ask about another, whose figures may be secret.")
        if best_moves:
            return in_full(session, Running(scene), best_moves)
        return odds_of(position, scene, seat, session.run)
    except VadeError as error:
        raise sight.refusal(error) from None
