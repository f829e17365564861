"""Tallies and goals (X11, X15). The arithmetic works on numbers and on whole arrays alike."""

from typing import Any, NamedTuple, TypeVar

from vade.systems.exorcism.fields import EXORCIST, Exorcism, Side

N = TypeVar("N", int, Any)
BASE_GOAL = 10


class Rope(NamedTuple):
    """Each side's goal, and whether it has Equilibrium."""

    exorcist_goal: int
    possessor_goal: int
    exorcist_steady: bool
    possessor_steady: bool

    def pulled(self, exorcist: N, possessor: N, side: Side, mover: N, opponent: N) -> tuple[N, N]:
        """The two tallies after `side` has swung its own by `mover` and the other by `opponent`."""
        ours, theirs = (mover, opponent) if side == EXORCIST else (opponent, mover)
        return (
            _held(exorcist + ours, self.exorcist_steady),
            _held(possessor + theirs, self.possessor_steady),
        )

    def exorcised(self, exorcist: Any) -> Any:
        return exorcist >= self.exorcist_goal

    def failed(self, possessor: Any) -> Any:
        return possessor >= self.possessor_goal


def _held(tally: N, steady: bool) -> N:
    return tally * (tally > 0) if steady else tally


def rope(scene: Exorcism) -> Rope:
    exorcist, possessor = scene.exorcist, scene.possessor
    return Rope(
        BASE_GOAL + possessor.tenacity,
        BASE_GOAL + exorcist.tenacity,
        exorcist.equilibrium,
        possessor.equilibrium,
    )
