"""Refereeing an exorcism, move by move."""

from vade.core.moves import Move, Turn
from vade.core.table import Table
from vade.core.text import fold
from vade.systems.exorcism.fields import (
    EXORCIST,
    MOST_DRAINS,
    POSSESSOR,
    Abandon,
    Act,
    Contesting,
    Disengage,
    Disrupt,
    Drain,
    Exorcism,
    Exorcist,
    Fight,
    Initiate,
    Jump,
    Pass,
    Recover,
    Side,
    Skip,
    Stay,
    Strike,
)
from vade.systems.exorcism.rules.drains import ego
from vade.systems.exorcism.rules.phases import (
    by_tactic,
    next_phase,
    open_moves,
    stage_after,
    stage_of,
)
from vade.systems.exorcism.rules.rolls import DISRUPTION, THREE_D6, Swing, throw
from vade.systems.exorcism.rules.tallies import rope


def turn(scene: Exorcism) -> Turn:
    state = scene.state
    if state.outcome == "failed" and state.jumped is None:
        prompt = f"{scene.possessor.title} has won, and chooses what to do"
        return Turn(prompt, {Stay: (POSSESSOR,), Jump: (POSSESSOR,)}, POSSESSOR)
    if state.outcome:
        return Turn("The contest is over", {}, outcome=state.outcome)
    side = state.to_act
    theirs = open_moves(stage_of(state), side, scene.possessor.ocv is not None)
    moves: dict[type[Move], tuple[str, ...]] = dict.fromkeys(theirs, (side,))
    moves |= dict.fromkeys([Skip] * (not state.open) + [Disrupt, Pass, Abandon], ())
    obvious = by_tactic(getattr(scene.tactics, side), theirs)
    prompt = f"Turn {state.turn}, Segment {state.segment}: {scene.contender(side).called}'s Phase"
    return Turn(prompt, moves, side, obvious)


def play(scene: Exorcism, move: Move, table: Table) -> Exorcism:
    state = scene.state
    match move:
        case Skip():
            return _skip(scene, table)
        case Disrupt():
            return _swung(scene.with_state(disrupted=True), POSSESSOR, DISRUPTION, table)
        case Pass():
            table.tell("X13", f"{scene.contender(state.to_act).called} lets the Phase pass.")
            return next_phase(
                scene.with_state(disrupted=state.disrupted and state.to_act != EXORCIST)
            )
        case Abandon():
            table.tell("X15", f"{scene.exorcist.called} abandons the exorcism.", kind="ending")
            return scene.with_state(outcome="abandoned")
        case Jump():
            return _jump(scene, table)
        case Stay():
            return _stay(scene, table)
    return _phase(scene, move, table)


def _phase(scene: Exorcism, move: Move, table: Table) -> Exorcism:
    before, side = scene.state, scene.state.to_act
    rule, args = throw(scene, side, move, before.begun)
    swing = rule(*args, table)
    stage = stage_after(stage_of(before), type(move), swing.disrupts, scene.rulings.opening)
    scene = scene.with_state(**stage._asdict(), exposed=before.exposed or isinstance(move, Fight))
    table.tell(
        move.rule, f"{scene.contender(side).called} {_deed(move, swing, stage.initiation_left)}."
    )
    if stage.open and not before.open:
        table.tell("X8", "The contest is open.")
    if swing.disengages:
        return scene.with_state(outcome="disengaged")
    if isinstance(move, Contesting) or swing.disrupts:
        scene = _swung(scene, side, swing, table)
    return scene if scene.state.outcome else next_phase(scene)


def _deed(move: Move, swing: Swing, initiation_left: int) -> str:
    match move:
        case Initiate():
            return "goes on initiating" if initiation_left else "completes the initiation"
        case Recover():
            return "spends the Phase recovering"
        case Strike():
            return "strikes, and it hurts" if swing.disrupts else "strikes, to no effect"
        case Disengage():
            return "breaks off the contest" if swing.disengages else "fails to break off"
        case Act() | Fight():
            return f"{move.verb()}s"
    return "presses"


def _skip(scene: Exorcism, table: Table) -> Exorcism:
    while not scene.state.open:
        move = open_moves(stage_of(scene.state), scene.state.to_act, can_strike=False)[0]
        if issubclass(move, Contesting):
            table.tell("X8", f"{scene.exorcist.called} is ready for the opening press.")
            break
        scene = _phase(scene, move(), table)
    return scene


def _swung(scene: Exorcism, side: Side, swing: Swing, table: Table) -> Exorcism:
    before = scene.state.exorcist_tally, scene.state.possessor_tally
    after = rope(scene).pulled(*before, side, swing.mover, swing.opponent)
    if swing.disrupts:
        table.tell("X13", f"{scene.exorcist.called} is disrupted, and loses their next Phase.")
    changes = []
    for who, old, new in zip((scene.exorcist, scene.possessor), before, after, strict=True):
        if new != old + (swing.mover if who.side == side else swing.opponent):
            text = f"{who.called}'s Equilibrium keeps their tally from falling below 0."
            table.tell("X11", text, about=(who.side,))
        if new != old:
            way = "rises" if new > old else "falls"
            changes.append(f"{who.called}'s tally {way} by {abs(new - old)} to {new}")
    table.tell("X13" if swing.disrupts else "X10", f"{'; '.join(changes) or 'No tally moves'}.")
    return decided(scene.with_state(exorcist_tally=after[0], possessor_tally=after[1]), table)


def decided(scene: Exorcism, table: Table) -> Exorcism:
    """X15: the scene with its ending, if a tally has reached its goal."""
    if rope(scene).exorcised(scene.state.exorcist_tally):
        text = f"{scene.exorcist.called} wins: {scene.possessor.called} is cast out."
        table.tell("X15", text, kind="ending")
        return _unhosted(scene, table).with_state(outcome="exorcised")
    return _fail(scene, table) if rope(scene).failed(scene.state.possessor_tally) else scene


def _fail(scene: Exorcism, table: Table) -> Exorcism:
    """X16."""
    exorcist, possessor = scene.exorcist, scene.possessor
    table.tell("X15", f"{possessor.called} wins: the exorcism has failed.", kind="ending")
    points = table.roll(THREE_D6, exorcist.roller, "for the Drain", "X16")
    drains = (*exorcist.drains, Drain(points=points, date=scene.calendar.now))
    drained = exorcist.but(drains=drains[-MOST_DRAINS:])  # or the record could not be read back
    was, now = (ego(who, scene.calendar) for who in (exorcist, drained))
    table.tell(
        "X17",
        f"{exorcist.called} is drained of {points} points: EGO falls from {was} to {now}.",
        about=(EXORCIST,),
        otherwise=f"{exorcist.called} is drained of EGO.",
    )
    scene = scene.but(exorcist=drained).with_state(outcome="failed", drain=points)
    if not possessor.can_jump:
        table.tell("X16", f"{possessor.called} has no power to change host.", about=(POSSESSOR,))
    elif exorcist.immunity and possessor.power == "possession":
        text = f"{exorcist.called}'s Possession Immunity bars a jump."
        table.tell("X16", text, about=(EXORCIST, POSSESSOR))
    else:
        return scene
    return _stay(scene, table)


def _stay(scene: Exorcism, table: Table) -> Exorcism:
    table.tell("X16", f"{scene.possessor.called} stays in its host.", kind="ending")
    return scene.with_state(jumped=False)


def _jump(scene: Exorcism, table: Table) -> Exorcism:
    scene = _unhosted(scene, table)
    exorcist, possessor = scene.exorcist, scene.possessor
    text = f"{possessor.called} leaves its host and possesses {exorcist.called}."
    table.tell("X16", text, kind="ending")
    return scene.but(
        exorcist=exorcist.but(possessed_by=possessor.called),
        possessor=possessor.but(host=exorcist.called),
    ).with_state(jumped=True)


def _unhosted(scene: Exorcism, table: Table) -> Exorcism:
    """The possessor leaves its host, who may be an earlier exorcist (T7)."""
    if name := scene.possessor.host:
        table.tell("T7", f"{name} is free.")
        if fold(name) == fold(scene.exorcist.name or ""):
            scene = scene.but(exorcist=scene.exorcist.but(possessed_by=None))
        elif host := table.recall(Exorcist, name):
            table.keep(host.but(possessed_by=None))
    return scene.but(possessor=scene.possessor.but(host=None))
