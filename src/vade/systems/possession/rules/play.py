"""Which moves are open in a possession, and what each does (P2, P4, P11, P12, T7)."""

from vade.core.errors import IllegalMove, Missing
from vade.core.moves import Move, Movers, Turn
from vade.core.phrases import Phrase, listing
from vade.core.system import refuse_dead
from vade.core.table import Table
from vade.core.views.visibility import possession_of
from vade.systems.possession.fields import ENTITY, MOST_ATTEMPTS, Candidate, Possession, State
from vade.systems.possession.moves import Attempt, Fail, Free, OneMoreRound, ThrowOff, Withdraw
from vade.systems.possession.rules import attempt, failed_saves, hosts, party


def turn(scene: Possession) -> Turn:
    """The entity has one attempt in each round, until there is an outcome (P2)."""
    state = scene.state
    gms: Movers = {Free: ()} if hosts.held_besides(scene) else {}
    if (scene.has_run_out or not state.outcome) and scene.attempts < MOST_ATTEMPTS:
        gms[OneMoreRound] = ()
    if state.outcome:
        if any(who.possessed_by for who in scene.people):
            gms[ThrowOff] = ()
        if (host := scene.taken) and host.threw_off and host.possessed_by != scene.entity.called:
            prompt = f"{host.title} is rid of {scene.entity.called}"
            return Turn(prompt, gms, outcome=state.outcome, verdict="Thrown off")
        return Turn("The struggle is over", gms, outcome=state.outcome)
    # Whom it will try is its secret, and so is who is weakest (T9).
    sought = "a host" if scene.others else scene.target.called
    prompt = f"Round {state.attempts + 1}: {scene.entity.called} reaches for {sought}"
    moves: Movers = {Attempt: (ENTITY,), Withdraw: (), Fail: (), **gms}
    return Turn(prompt, moves, side=ENTITY, obvious=Attempt)


def play(scene: Possession, move: Move, table: Table) -> Possession:
    """The scene after a move that `turn` offered."""
    match move:
        case Attempt():
            return _attempt(scene, move, table)
        case OneMoreRound():
            return attempt.one_more(scene, table)
        case Withdraw():
            return attempt.withdraw(scene, table)
        case Fail():
            who = party.named(scene, move.at) if move.at else scene.target
            return failed_saves.fail(scene, who, move.save, table)
        case Free():
            return hosts.free(scene, table)
        case ThrowOff():
            return _throw_off(scene, move, table)
    raise TypeError(f"{move.verb()} is no move of Possession")


def _attempt(scene: Possession, move: Attempt, table: Table) -> Possession:
    """Play one round, against one person (P3, P4, P11)."""
    who = party.named(scene, move.at) if move.at else party.aim(scene)
    refuse_dead(scene.entity, who)
    made = scene.state.attempts + 1
    taken = attempt.takes_over(attempt.contest(scene, who, move), table)
    outcome = attempt.outcome(taken, made, scene.attempts)
    scene = scene.but(state=State(attempts=made, outcome=outcome, host=who.name if taken else None))
    if taken:
        return _possess(scene, who, table)
    if outcome is None:
        table.tell("P3", Phrase("{} holds out, for this round.", who))
    elif scene.others:
        table.tell("P4", Phrase("{} holds out, and everyone has resisted.", who), kind="ending")
    else:
        table.tell("P4", Phrase("{} holds out, and has resisted.", who), kind="ending")
    return scene


def _possess(scene: Possession, who: Candidate, table: Table) -> Possession:
    """The entity has the body at once (P4)."""
    news = Phrase("{} possesses {}, and wholly controls the body.", scene.entity, who)
    table.tell("P4", news, kind="ending")
    return scene.with_person(who.but(possessed_by=scene.entity.called))


def _throw_off(scene: Possession, move: ThrowOff, table: Table) -> Possession:
    """Someone is rid of whatever holds them (T7)."""
    who = party.named(scene, move.at) if move.at else _the_possessed(scene)
    if not who.possessed_by:
        raise IllegalMove(Phrase("{} is not possessed.", who), field="at")
    news = Phrase("{} throws off {}.", who, hosts.possessor_of(who))
    table.tell("T7", news, about=(possession_of(who.called),))
    return scene.with_person(hosts.thrown_off(who))


def _the_possessed(scene: Possession) -> Candidate:
    """Whoever was taken here, or else the only one who is possessed."""
    if scene.taken and scene.taken.possessed_by:
        return scene.taken
    possessed = [who for who in scene.people if who.possessed_by]
    if len(possessed) > 1:
        raise Missing(Phrase("Say who: {}.", listing(possessed, "or")), field="at")
    return possessed[0]
