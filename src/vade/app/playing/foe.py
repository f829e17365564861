"""What the GM's side does when it plays itself, so that the GM can talk while the players roll."""

from functools import partial

from vade.app.workers.runner import Runner
from vade.campaign.people.seating import run_by_players
from vade.campaign.position import Position
from vade.core.features import NeverEnds
from vade.core.moves import Move
from vade.core.parts import covers
from vade.core.schema.fields import specs
from vade.solver.odds import advice, at_best


def next_move(position: Position, run: Runner) -> Move | None:
    """None if a player is to move, a die is wanted or the GM must decide."""
    scene, system = position.scene, position.system
    if scene.table.foe_plays == "no" or position.waiting or isinstance(system, NeverEnds):
        return None
    turn, players = system.turn(scene), run_by_players(scene)
    if turn.outcome:
        return None
    for who in scene.cast():
        if not covers(players, who.part) and (way_out := system.move_to_give_up(scene, who.part)):
            return way_out
    movers = turn.moves.get(turn.obvious, ()) if turn.obvious else ()
    if not (turn.obvious and movers) or any(covers(players, part) for part in movers):
        return None
    if any(spec.required or spec.asked for spec in specs(turn.obvious).values()):
        return None
    move = _best(position, run) or turn.obvious
    return None if move in turn.by_hand else move()


def _best(position: Position, run: Runner) -> type[Move] | None:
    """The best move, if the foe is to play its best and the scene is one that has such a thing."""
    scene, system = position.scene, position.system
    turn = system.turn(scene)
    side = turn.side or ""
    if not (side in system.sides and (playing_best := at_best(scene, [side]))):
        return None
    if scene.table.foe_plays != "best" and playing_best != scene:  # best may be its very tactic
        return None
    best = [verb for verb, each in run(partial(advice, playing_best)).items() if each.best]
    return next((move for move in turn.moves if move.verb() in best), None)
