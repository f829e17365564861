"""Which moves are open in Assuaging, and which rule plays each."""

from vade.core.moves import Move, Turn
from vade.core.phrases import Phrase
from vade.core.table import Table
from vade.systems.assuaging import moves
from vade.systems.assuaging.fields import SELENIM, Assuaging, Selenim
from vade.systems.assuaging.rules import (
    emotions,
    feeding,
    herd,
    khaiba,
    meeting,
    obstacles,
    transfers,
)
from vade.systems.assuaging.rules.downtime import routine


def turn(scene: Assuaging) -> Turn:
    """It is always her turn, since a scene of Assuaging never ends."""
    her, calendar = scene.selenim, scene.calendar
    closed = _closed_moves(her)
    if not scene.followed_in:
        why = "{} feeds on this herd already." if her.routine else "{} has no routine (A26)."
        closed[moves.UseHerd] = Phrase(why, her).as_sentence()
    hers = {move: (SELENIM,) for move in moves.HER_MOVES if move not in closed}
    gms = {move: () for move in moves.GMS_MOVES if move not in closed}
    prompt = f"{calendar.place.say(calendar.now)}: {her.called}{_doing(her)}"
    obvious = moves.Feed if moves.Feed in hers else None
    return Turn(prompt, {**hers, **gms}, side=SELENIM, obvious=obvious, closed=closed)


def _closed_moves(her: Selenim) -> dict[type[Move], Phrase]:
    """Why each move that is not open is not. Asleep, all that she can do is spend (A2, A18)."""
    closed: dict[type[Move], Phrase] = {}
    if asleep := obstacles.why_she_cannot_act(her):
        for move in moves.HER_MOVES:
            if move not in (moves.Spend, moves.KeepRoutine):
                closed[move] = asleep
    else:
        closed[moves.Wake] = Phrase("{} is awake.", her).as_sentence()
    if not her.in_khaiba:
        closed[moves.LeaveKhaiba] = Phrase("{} is not in Khaiba (A23).", her).as_sentence()
    if unknown := obstacles.why_she_cannot_cast(her, "create_living_dead"):
        closed[moves.Contaminate] = unknown
    if unknown := obstacles.why_she_cannot_cast(her, "share_pool"):
        closed[moves.Share] = unknown
    return closed


def _doing(her: Selenim) -> str:
    if her.in_khaiba:
        return " is in Khaiba"
    if her.hibernating:
        return " is hibernating"
    return "'s move"


def play(scene: Assuaging, move: Move, table: Table) -> Assuaging:
    """The scene after a move that `turn` offered."""
    match move:
        case moves.Feed():
            return feeding.feed(scene, move, table)
        case moves.Persuade():
            return emotions.persuade(scene, move, table)
        case moves.Dowse():
            return emotions.dowse(scene, move, table)
        case moves.Dream():
            return emotions.dream(scene, move, table)
        case moves.Spend():
            return transfers.spend(scene, move.points, table)
        case moves.Contaminate():
            return transfers.contaminate(scene, move, table)
        case moves.Share():
            return transfers.share(scene, move, table)
        case moves.KeepRoutine():
            return routine.keep(scene, move, table)
        case moves.Hibernate():
            return _hibernate(scene, table)
        case moves.Wake():
            return _wake(scene, table)
        case moves.Meet():
            return meeting.meet(scene, move, table)
        case moves.Leave():
            return meeting.leave(scene, move, table)
        case moves.UseHerd():
            return herd.use(scene, table)
        case moves.Sacrifice():
            return transfers.sacrifice(scene, move, table)
        case moves.LoseSolarKa():
            return transfers.lose_solar_ka(scene, move, table)
        case moves.Fumble():
            return khaiba.declare_fumble(scene, table)
        case moves.LeaveKhaiba():
            return khaiba.leave(scene, table)
    raise TypeError(f"{move.verb()} is no move of Assuaging")


def _hibernate(scene: Assuaging, table: Table) -> Assuaging:
    """She goes to sleep, which spares her entropy and hunger (A21, A23)."""
    table.tell("A21", Phrase("{} sinks into hibernation.", scene.selenim))
    return scene.but(selenim=scene.selenim.but(hibernating=True))


def _wake(scene: Assuaging, table: Table) -> Assuaging:
    """She wakes, and entropy and hunger apply again (A21, A23)."""
    table.tell("A21", Phrase("{} wakes from hibernation.", scene.selenim))
    return scene.but(selenim=scene.selenim.but(hibernating=False))
