"""Each side's best move at every position of a plane."""

from collections.abc import Iterator
from typing import NamedTuple

from vade.core.errors import BadInput
from vade.core.odds_models import Cycle, Plane
from vade.core.scene import Scene
from vade.inputs.drafts import system_of
from vade.solver.cycles import transitions
from vade.solver.cycles.best import best_moves
from vade.solver.cycles.positions import UNKNOWN
from vade.solver.odds import playing_best


class BestMove(NamedTuple):
    """`worth` runs from 0, the lowest of the stakes, to 1."""

    move: str
    worth: float


class BestPlayMap(NamedTuple):
    """A row for each of the plane's `ys`. None is a position that cannot occur."""

    side: str
    plane: Plane
    rows: list[list[BestMove | None]]


def best_play_maps(scene: Scene) -> Iterator[BestPlayMap]:
    best = playing_best(scene)
    cycle = system_of(scene).problem(best) if best else None
    if not isinstance(cycle, Cycle):
        raise BadInput("There is no map here: nobody has a choice of moves left to weigh.")
    spot, plane = transitions.spot_of(cycle, in_play=True), cycle.plane
    find = spot.graph.positions.find
    states = [[int(find(plane.position(x, y))) for x in plane.xs] for y in plane.ys]
    lowest = min(cycle.stakes.values())
    span = max(cycle.stakes.values()) - lowest or 1
    for side in cycle.aims:
        moves, worth = best_moves(spot, side)
        found = [
            BestMove(move, (value - lowest) / span)
            for move, value in zip(moves, worth, strict=False)
        ]
        rows = [[None if state == UNKNOWN else found[state] for state in row] for row in states]
        yield BestPlayMap(side, plane, rows)
