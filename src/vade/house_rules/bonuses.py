"""`bonus=` and `against=` (T2) for a house rule, which need not know of them."""

import inspect
from collections.abc import Sequence

from vade.core import moves
from vade.core.dice.rolls import Die
from vade.core.errors import IllegalMove
from vade.core.moves import this_move
from vade.core.parts import covers
from vade.core.phrases import Mention
from vade.core.scene import Scene
from vade.core.system import System
from vade.core.table import Table
from vade.core.views.log import Term

BONUS, AGAINST = "bonus", "against"


class Move(moves.Opposed):
    """A move is named by its class and explained by its docstring. Its fields are its arguments.

    vade gives its `bonus` to the mover's first roll, and its `against` to the first of anyone else.
    A move that declares a field of either name deals with that one itself.
    """


def give(system: System[Scene]) -> None:
    """Have the system's `play` roll at a table that adds a move's bonuses."""
    play = system.play

    def play_with_bonuses(scene: Scene, move: moves.Move, table: Table) -> Scene:
        if not (unspent := _bonuses_of(move)):
            return play(scene, move, table)
        movers = _movers(system.turn(scene), move, table)
        after = play(scene, move, _TableWithBonuses(table, unspent, movers, system.rolls_under))
        for key in unspent:
            who = "The mover rolls" if key == BONUS else "The other side rolls"
            raise IllegalMove(f"{who} nothing in this move, so leave this out (T2).", field=key)
        return after

    if any(issubclass(each, Move) for each in system.moves):
        vars(system)["play"] = play_with_bonuses


def _bonuses_of(move: moves.Move) -> dict[str, int]:
    if not (isinstance(move, Move) and (move.bonus or move.against)):
        return {}
    kinds = (kind for kind in type(move).__mro__ if kind not in Move.__mro__)
    own = {key for kind in kinds for key in inspect.get_annotations(kind)}
    given = {BONUS: move.bonus, AGAINST: move.against}
    return {key: value for key, value in given.items() if value and key not in own}


def _movers(turn: moves.Turn, move: moves.Move, table: Table) -> tuple[str, ...]:
    """None, if nothing says whose move it is."""
    able = turn.moves.get(type(move), ())
    if table.mover:
        return (table.mover,)
    return (turn.side,) if turn.side in able else able


class _TableWithBonuses(Table):
    """It takes each bonus out of `unspent` as it is used."""

    def __init__(
        self, table: Table, unspent: dict[str, int], movers: tuple[str, ...], rolls_under: bool
    ) -> None:
        vars(self).update(vars(table))  # the same dice, log and records
        self._table, self._unspent, self._movers = table, unspent, movers
        self._rolls_under = rolls_under
        self._last = 0  # the bonus of the last roll

    def roll(self, die: Die, by: Mention, why: str, rule: str) -> int:
        total = self._table.roll(die, by, why, rule)
        self._movers = self._movers or (by.part,)
        self._last = self._unspent.pop(BONUS if covers(self._movers, by.part) else AGAINST, 0)
        self.explain()
        return total - self._last if self._rolls_under else total + self._last

    def explain(
        self,
        *,
        target: Sequence[Term] = (),
        added: Sequence[Term] = (),
        margin: int | None = None,
        verdict: str = "",
        about: tuple[str, ...] = (),
    ) -> None:
        if self._rolls_under and target:
            target = [*target, this_move(self._last)]
        else:
            added = [*added, this_move(-self._last if self._rolls_under else self._last)]
        self._table.explain(target=target, added=added, margin=margin, verdict=verdict, about=about)
