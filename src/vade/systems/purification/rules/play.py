"""Refereeing a purification: injuries, endings and the law (U1, U5-U7)."""

from vade.core.dice.rolls import Die
from vade.core.errors import BadInput, IllegalMove
from vade.core.moves import Move, Turn
from vade.core.table import Table
from vade.core.text import sentence
from vade.systems.purification.fields import (
    ATTACKER,
    POSSESSED,
    Describe,
    Exchange,
    Flee,
    Judge,
    Outcome,
    Purification,
    Side,
    Submit,
)
from vade.systems.purification.rules.fight import exchange, stances

UNDESCRIBED = "An injury"
NO_PACT = "Without an Angelic Pact, only killing the host ends the possession (U1)."
ILLEGAL = "the killing was illegal, though no culling offence"
MURDER = "all involved are punished as for murder: arrest, by lethal force if need be, and jail"


def turn(scene: Purification) -> Turn:
    state = scene.state
    moves: dict[type[Move], tuple[str, ...]] = {}
    if not state.outcome:
        moves |= {
            Exchange: (ATTACKER, POSSESSED),
            Flee: (ATTACKER, POSSESSED),
            Submit: (POSSESSED,),
        }
    elif state.outcome.endswith("culled") and not state.judged:
        moves[Judge] = ()
    if state.attacker_injuries or state.possessed_injuries:
        moves[Describe] = ()
    if state.outcome:
        obvious = Judge if Judge in moves else None
        prompt = "The fight is over" + ("; the law has two questions" if obvious else "")
        return Turn(prompt, moves, obvious=obvious, outcome=state.outcome)
    closed: dict[type[Move], str] = {}
    if not scene.attacker.pact:
        closed[Submit] = NO_PACT
    for who in (scene.attacker, scene.possessed):
        if who.dead:  # by the GM's word, or in another scene
            closed |= dict.fromkeys((Exchange, Submit), f"{who.title} is dead (T7).")
    moves = {move: sides for move, sides in moves.items() if move not in closed}
    prompt = (
        f"Exchange {state.exchanges + 1}: {scene.attacker.called} against {scene.possessed.called}"
    )
    return Turn(prompt, moves, obvious=Exchange if Exchange in moves else None, closed=closed)


def play(scene: Purification, move: Move, table: Table) -> Purification:
    match move:
        case Exchange():
            return _exchange(scene, move, table)
        case Describe():
            return _describe(scene, move, table)
        case Judge():
            verdicts = [ILLEGAL] * move.lawful_bearer + [MURDER] * move.for_its_sake
            for verdict in verdicts or ["the killing broke neither law"]:
                table.tell("U7", f"{sentence(verdict)}.")
            return scene.but(state=scene.state.but(judged=True))
        case Flee():
            who = move.who or table.mover or ATTACKER
            fleeing = [
                f.called for f in (scene.attacker, scene.possessed) if who in (f.side, "both")
            ]
            verb = "flee" if who == "both" else "flees"
            return _end(scene, "fled", f"{' and '.join(fleeing)} {verb}.", table)
    return _end(scene, "submitted", f"{scene.possessed.called} submits, and is purified.", table)


def _exchange(scene: Purification, move: Exchange, table: Table) -> Purification:
    blow = exchange(*stances(scene, move), table)
    scene = scene.but(state=scene.state.but(exchanges=scene.state.exchanges + 1))
    if blow is None:
        table.tell("U2", "Neither is hurt.")
        return scene
    loser = scene.fighter(blow.loser)
    if blow.outcome:
        return _end(scene, blow.outcome, f"{loser.called} is {blow.harm}.", table)
    if blow.harm == "injury":
        return _injure(scene, blow.loser, table)
    table.tell("U4", f"{loser.called} takes no wound.")
    return scene


def _injure(scene: Purification, side: Side, table: Table) -> Purification:
    """U5."""
    loser, injury = scene.fighter(side), UNDESCRIBED
    if rows := loser.injury_table:
        injury = rows[table.roll(Die(len(rows)), loser.roller, "on the injury table", "U5") - 1]
    table.tell("U5", f"{loser.called} is injured{f': {injury}' if rows else '.'}")
    count = {f"{side}_injuries": getattr(scene.state, f"{side}_injuries") + 1}
    hurt = {str(side): loser.but(injuries=(*loser.injuries, injury))}
    return scene.but(state=scene.state.but(**count), **hurt)


def _describe(scene: Purification, move: Describe, table: Table) -> Purification:
    who = scene.fighter(move.who)
    if not (who.injuries or getattr(scene.state, f"{move.who}_injuries")):
        raise IllegalMove(f"{who.title} has no injury to describe.", field="who")
    table.tell("U5", f"{who.called}'s injury: {move.text}")
    return scene.but(**{str(move.who): who.but(injuries=(*who.injuries[:-1], move.text))})


def _end(scene: Purification, outcome: Outcome, news: str, table: Table) -> Purification:
    table.tell("U6", news, kind="ending")
    if outcome.endswith("culled"):
        side = ATTACKER if outcome == "attacker_culled" else POSSESSED
        scene = scene.but(**{str(side): scene.fighter(side).but(dead=True)})
        table.tell(
            "U7", f"If the dead troll bore a ritual or a pact, and used it justly, {ILLEGAL}."
        )
        table.tell("U7", f"If the killing was for the sake of such a ritual or pact, {MURDER}.")
    elif outcome != "fled":
        scene = scene.but(possessed=scene.possessed.but(purified=True))
    return scene.but(state=scene.state.but(outcome=outcome))


def ready(scene: Purification, before: Purification | None, table: Table) -> Purification:
    tactics = scene.tactics
    if scene.attacker.intent == "purify" and not scene.attacker.pact:
        raise BadInput(f"{NO_PACT} Set pact to true, or intent to kill.", field="attacker.intent")
    if tactics.possessed_submits_after:
        at = "tactics.possessed_submits_after"
        if tactics.possessed_flees_after:
            raise BadInput("Give this or possessed_flees_after, not both (U8).", field=at)
        if not scene.attacker.pact:
            raise BadInput(NO_PACT, field=at)
    if scene.state.outcome != (before and before.state.outcome):
        raise BadInput("An outcome comes only from play.", field="state.outcome")
    if before is None and scene.possessed.purified:
        text = f"{scene.possessed.called} had been purified, and is now possessed again."
        table.tell("T7", text, kind="notice")
        return scene.but(possessed=scene.possessed.but(purified=False))
    return scene
