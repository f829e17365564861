"""Which moves are open in a possession, and what each does (P2, P4, T7)."""

from vade.core.moves import Move, Turn
from vade.core.phrases import Mention, Phrase
from vade.core.table import Table
from vade.systems.possession.fields import ENTITY, Possession, State, Target
from vade.systems.possession.moves import Attempt, ThrowOff, Withdraw
from vade.systems.possession.rules import attempt


def turn(scene: Possession) -> Turn:
    """The entity has one attempt in each round, until there is an outcome (P2)."""
    state = scene.state
    if state.outcome:
        moves: dict[type[Move], tuple[str, ...]] = {}
        if scene.target.possessed_by:
            moves[ThrowOff] = ()
        return Turn("The struggle is over", moves, outcome=state.outcome)
    prompt = f"Round {state.attempts + 1}: {scene.entity.called} reaches for {scene.target.called}"
    return Turn(prompt, {Attempt: (ENTITY,), Withdraw: ()}, side=ENTITY, obvious=Attempt)


def play(scene: Possession, move: Move, table: Table) -> Possession:
    """The scene after a move that `turn` offered."""
    match move:
        case Attempt():
            return _attempt(scene, move, table)
        case Withdraw():
            return _withdraw(scene, table)
        case ThrowOff():
            return _throw_off(scene, table)
    raise TypeError(f"{move.verb()} is no move of Possession")


def _attempt(scene: Possession, move: Attempt, table: Table) -> Possession:
    """Play one round. On a success the entity has the body at once (P3, P4)."""
    entity, target = scene.entity, scene.target
    made = scene.state.attempts + 1
    taken = attempt.takes_over(attempt.contest(scene, move), table)
    outcome = attempt.outcome(taken, made, scene.attempts)
    if outcome == "possessed":
        news = Phrase("{} possesses {}, and wholly controls the body.", entity, target)
        table.tell("P4", news, kind="ending")
        target = target.but(possessed_by=entity.called)
    elif outcome == "resisted":
        table.tell("P4", Phrase("{} holds, and has resisted.", target), kind="ending")
    else:
        table.tell("P3", Phrase("{} holds, for this round.", target))
    return scene.but(target=target, state=State(attempts=made, outcome=outcome))


def _withdraw(scene: Possession, table: Table) -> Possession:
    """The entity gives up early, which counts as resisted (P4)."""
    news = Phrase("{} withdraws: {} has resisted.", scene.entity, scene.target)
    table.tell("P4", news, kind="ending")
    return scene.but(state=scene.state.but(outcome="resisted"))


def _throw_off(scene: Possession, table: Table) -> Possession:
    """The target is rid of whatever holds them (T7)."""
    table.tell("T7", Phrase("{} throws off {}.", scene.target, possessor_of(scene.target)))
    return scene.but(target=freed(scene.target))


def possessor_of(target: Target) -> Mention:
    """The entity that holds a possessed target. It need not be the one in this scene."""
    return Mention(ENTITY, target.possessed_by or "", named=True)


def freed(target: Target) -> Target:
    """The target with no possessor, and remembered as having thrown one off (T7)."""
    return target.but(possessed_by=None, threw_off=True)
