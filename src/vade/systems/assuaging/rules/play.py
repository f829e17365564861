"""Which moves are open in Assuaging, and which rule settles each."""

from collections.abc import Callable
from typing import Any

from vade.core.dice.rolls import Die
from vade.core.moves import Move, Turn
from vade.core.table import Table
from vade.systems.assuaging import moves
from vade.systems.assuaging.fields import SELENIM, Assuaging
from vade.systems.assuaging.rules import emotions, feeding, setup, transfers
from vade.systems.assuaging.rules.points import khaiba_point

TWO_D10 = Die(10, 2)


def _fumble(scene: Assuaging, move: Move, table: Table) -> Assuaging:
    table.tell("A23", f"{scene.selenim.called}'s magic goes wrong.")
    return scene.but(selenim=khaiba_point(scene.selenim, table))


def _leave_khaiba(scene: Assuaging, move: Move, table: Table) -> Assuaging:
    her = scene.selenim
    khaiba = max(0, her.khaiba - table.roll(TWO_D10, her.roller, "off her Khaiba", "A23"))
    table.explain(verdict=f"her total is now {khaiba}")
    table.tell("A23", f"{her.called} leaves Khaiba.")
    return scene.but(selenim=her.but(khaiba=khaiba, in_khaiba=False))


def _sleep_or_wake(scene: Assuaging, move: Move, table: Table) -> Assuaging:
    sleeps = isinstance(move, moves.Hibernate)
    table.tell(
        "A21", f"{scene.selenim.called} {'sinks into' if sleeps else 'wakes from'} hibernation."
    )
    return scene.but(selenim=scene.selenim.but(hibernating=sleeps))


Rule = Callable[[Assuaging, Any, Table], Assuaging]
HERS: dict[type[Move], Rule] = {
    moves.Feed: feeding.play,
    moves.Persuade: emotions.persuade,
    moves.Dowse: emotions.dowse,
    moves.Dream: emotions.dream,
    moves.Spend: transfers.spend,
    moves.Contaminate: transfers.contaminate,
    moves.Share: transfers.share,
    moves.Hibernate: _sleep_or_wake,
}
RULES: dict[type[Move], Rule] = HERS | {
    moves.Wake: _sleep_or_wake,
    moves.Meet: setup.meet,
    moves.Leave: setup.leave,
    moves.Sacrifice: transfers.sacrifice,
    moves.Drain: transfers.drain,
    moves.Fumble: _fumble,
    moves.LeaveKhaiba: _leave_khaiba,
}


def turn(scene: Assuaging) -> Turn:
    her = scene.selenim
    closed: dict[type[Move], str] = {moves.Wake: f"{her.title} is awake."}
    if her.hibernating:
        asleep = f"{her.title} is hibernating, and must first wake (A2)."
        closed = {move: asleep for move in HERS if move is not moves.Spend}
    if not her.in_khaiba:
        closed[moves.LeaveKhaiba] = f"{her.title} is not in Khaiba (A23)."
    for move, spell in ((moves.Contaminate, "create_living_dead"), (moves.Share, "share_pool")):
        if spell not in her.spells:
            closed[move] = (
                f"{her.title} does not know that spell (A18): set selenim.spells+={spell}"
            )
    offered = {move: (SELENIM,) * (move in HERS) for move in RULES if move not in closed}
    doing = "is in Khaiba" if her.in_khaiba else "sleeps" if her.hibernating else "is abroad"
    prompt = f"{scene.calendar.place.say(scene.calendar.now)}: {her.called} {doing}"
    return Turn(prompt, offered, SELENIM, None if her.hibernating else moves.Feed, closed=closed)


def play(scene: Assuaging, move: Move, table: Table) -> Assuaging:
    return RULES[type(move)](scene, move, table)
