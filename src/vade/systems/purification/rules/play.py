"""Which moves are open in a purification, and which rule plays each."""

from vade.core.moves import Move, Movers, Turn
from vade.core.phrases import Phrase, Text
from vade.core.table import Table
from vade.systems.purification.fields import ATTACKER, POSSESSED, Purification, State
from vade.systems.purification.moves import Describe, Exchange, Flee, Judge, Submit
from vade.systems.purification.rules import endings, fight, injuries
from vade.systems.purification.rules.setup import NO_PACT

FIGHTERS_MOVES: Movers = {
    Exchange: (ATTACKER, POSSESSED),
    Flee: (ATTACKER, POSSESSED),
    Submit: (POSSESSED,),
}


def turn(scene: Purification) -> Turn:
    """The fighters have their moves until there is an outcome, and then only the GM has any."""
    state, gms = scene.state, _gms_moves(scene.state)
    if Judge in gms:
        prompt = "The fight is over; the law has two questions"
        return Turn(prompt, gms, obvious=Judge, outcome=state.outcome)
    if state.outcome:
        return Turn("The fight is over", gms, outcome=state.outcome)
    closed = _closed_moves(scene)
    theirs = {move: sides for move, sides in FIGHTERS_MOVES.items() if move not in closed}
    obvious = Exchange if Exchange in theirs else None
    fighters = f"{scene.attacker.called} against {scene.possessed.called}"
    prompt = f"Exchange {state.exchanges + 1}: {fighters}"
    return Turn(prompt, theirs | gms, obvious=obvious, closed=closed)


def _gms_moves(state: State) -> Movers:
    """The GM may judge a culling once, and describe an injury at any time (U5, U7)."""
    moves: Movers = {}
    if state.outcome in endings.CULLINGS and not state.judged:
        moves[Judge] = ()
    if state.attacker_injuries > 0 or state.possessed_injuries > 0:
        moves[Describe] = ()
    return moves


def _closed_moves(scene: Purification) -> dict[type[Move], Text]:
    """Nobody can submit to an attacker with no pact, and the dead do not fight (U1, T7)."""
    closed: dict[type[Move], Text] = {}
    if not scene.attacker.pact:
        closed[Submit] = NO_PACT
    for who in (scene.attacker, scene.possessed):
        if who.dead:  # by the GM's word, or in another scene
            closed[Exchange] = closed[Submit] = Phrase("{} is dead (T7).", who).as_sentence()
    return closed


def play(scene: Purification, move: Move, table: Table) -> Purification:
    """The scene after a move that `turn` offered."""
    match move:
        case Exchange():
            return _exchange(scene, move, table)
        case Flee():
            return endings.flee(scene, move, table)
        case Submit():
            return endings.submit(scene, table)
        case Describe():
            return injuries.describe(scene, move, table)
        case Judge():
            return endings.judge(scene, move, table)
    raise TypeError(f"{move.verb()} is no move of Purification")


def _exchange(scene: Purification, move: Exchange, table: Table) -> Purification:
    """Play one exchange, count it, and do to the loser what its effect says (U2-U6)."""
    blow = fight.exchange(fight.contest(scene, move), table)
    counts = fight.injuries_after(scene.state.injuries, blow)
    state = scene.state.but(
        exchanges=scene.state.exchanges + 1,
        attacker_injuries=counts.attacker,
        possessed_injuries=counts.possessed,
    )
    scene = scene.but(state=state)
    if blow is None:
        table.tell("U2", "Neither is hurt.")
        return scene
    loser, outcome = scene.fighter(blow.loser), fight.outcome(blow)
    if outcome == "purified":
        return endings.purify(scene, table)
    if outcome in endings.CULLINGS:
        return endings.cull(scene, loser, outcome, table)
    if blow.harm == "injury":
        return scene.with_fighter(injuries.injured(loser, table))
    table.tell("U4", Phrase("{} takes no wound.", loser))
    return scene
