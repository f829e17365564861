"""Telling the log what a move did to a contest. Nothing here changes it."""

from vade.core.moves import Move
from vade.core.phrases import Phrase, joined
from vade.core.table import Table
from vade.systems.exorcism.moves import Act, Contesting, Disengage, Fight, Initiate, Recover, Strike
from vade.systems.exorcism.rules.contest import Contest, Swing
from vade.systems.exorcism.rules.target_numbers import Matchup


def tell_phase(
    matchup: Matchup,
    side: str,
    move: Move,
    swing: Swing,
    before: Contest,
    after: Contest,
    table: Table,
) -> None:
    table.tell(move.rule, Phrase("{} {}.", matchup.contender(side), _deed(move, swing, after)))
    if after.open and not before.open:
        table.tell("X8", "The contest is open.")
    if swing.disrupts or (isinstance(move, Contesting) and not swing.disengages):
        tell_swing(matchup, side, swing, before, after, table)


def _deed(move: Move, swing: Swing, after: Contest) -> str:
    match move:
        case Initiate():
            return "goes on initiating" if after.initiation_left else "completes the initiation"
        case Recover():
            return "spends the Phase recovering"
        case Strike():
            return "strikes, and it hurts" if swing.disrupts else "strikes, to no effect"
        case Disengage():
            return "breaks off the contest" if swing.disengages else "fails to break off"
        case Act():
            return "acts"
        case Fight():
            return "fights"
    return "presses"


def tell_swing(
    matchup: Matchup, mover: str, swing: Swing, before: Contest, after: Contest, table: Table
) -> None:
    if swing.disrupts:
        table.tell("X13", Phrase("{} is disrupted, and loses their next Phase.", matchup.exorcist))
    changes = []
    for who, old, new in (
        (matchup.exorcist, before.exorcist_tally, after.exorcist_tally),
        (matchup.possessor, before.possessor_tally, after.possessor_tally),
    ):
        rolled = swing.mover if who.side == mover else swing.opponent
        if new != old + rolled:
            news = Phrase("{}'s Equilibrium keeps their tally from falling below 0.", who)
            table.tell("X11", news, about=(who.side,))
        if new != old:
            way = "rises" if new > old else "falls"
            changes.append(Phrase("{}'s tally {} by {} to {}", who, way, abs(new - old), new))
    news = Phrase("{}.", joined("; ", changes) or "No tally moves")
    table.tell("X13" if swing.disrupts else "X10", news)
