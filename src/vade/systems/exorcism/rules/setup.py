"""Checking an exorcism as it starts, and as `set` changes it (X1, X7, T1, T5)."""

from vade.core.errors import BadInput
from vade.core.table import Table
from vade.core.text import listed
from vade.core.time.calendar import Calendar
from vade.systems.exorcism.fields import EXORCIST, Contender, Exorcism, State
from vade.systems.exorcism.rules.phases import Phase, chart, first_phase, initiation, phases
from vade.systems.exorcism.rules.play import decided
from vade.systems.exorcism.rules.tallies import rope


def settle(who: Contender, calendar: Calendar) -> Contender:
    for key in ("exorcism_levels", "faith_skill"):
        if getattr(who, key) and not who.believer:
            raise BadInput("Only a Believer has this (X1). Set believer to true.", field=key)
    if any(drain.date and drain.date > calendar.now for drain in who.drains):
        now = calendar.place.say(calendar.now)
        raise BadInput(f"A Drain cannot be dated after now, {now}.", field="drains")
    return who.but(drains=tuple(drain.but(date=drain.date or calendar.now) for drain in who.drains))


def ready(scene: Exorcism, before: Exorcism | None, table: Table) -> Exorcism:
    if scene.exorcist.contact == "none":
        message = "An exorcist needs sight or mental contact (X1). If it breaks in play, disrupt."
        raise BadInput(message, field="exorcist.contact")
    if scene.tactics.possessor == "strike" and scene.possessor.ocv is None:
        raise BadInput("The tactic strike needs an OCV (X19).", field="possessor.ocv")
    if before and before.state.outcome:
        if scene.state != before.state:
            raise BadInput("The contest is over. To correct it, undo the move that ended it.")
        return scene
    if scene.state.outcome:
        raise BadInput("An outcome comes only from play.", field="state.outcome")
    state = _amended(scene, before) if before else _begun(scene)
    state = _staged(_steadied(scene, state, before), scene.rulings.opening)
    tug = rope(scene)
    if not before and (tug.exorcised(state.exorcist_tally) or tug.failed(state.possessor_tally)):
        raise BadInput(
            "A tally has reached its goal, so this contest is over (X15).", field="state"
        )
    return decided(scene.but(state=state), table)


def _begun(scene: Exorcism) -> State:
    state, given = scene.state.but(chart=chart(scene)), scene.state.model_fields_set
    if "open" not in given:
        state = state.but(open=bool(state.exorcist_tally > 0 or state.possessor_tally))
    if "initiation_left" not in given:
        state = state.but(initiation_left=initiation(scene.exorcist))
    if "begun" not in given:
        state = state.but(begun=state.initiation_left < initiation(scene.exorcist))
    if "segment" in given:
        return _placed(state, exactly="to_act" in given)
    return first_phase(state, scene.start_segment, state.to_act)


def _amended(scene: Exorcism, before: Exorcism) -> State:
    state, was = scene.state, before.state
    if state.initiation_left == was.initiation_left > 0:
        left = was.initiation_left + initiation(scene.exorcist) - initiation(before.exorcist)
        state = state.but(initiation_left=min(max(left, 0), 12))
    if state.turn != was.turn:
        state = state.but(chart=chart(scene))
    if scene.start_segment != before.start_segment:
        if state.begun:
            raise BadInput("The scene has started. Set segment instead.", field="start_segment")
        return first_phase(state.but(turn=1), scene.start_segment, EXORCIST)
    if state.segment == was.segment:
        return first_phase(state, state.segment, state.to_act)
    return _placed(state, exactly=state.to_act != was.to_act)


def _placed(state: State, exactly: bool) -> State:
    """At the Phase that the GM named or, if they named only a Segment, the first from there."""
    if Phase(state.segment, state.to_act) in phases(state.chart):
        return state
    if exactly:
        theirs = [str(phase.segment) for phase in phases(state.chart) if phase.side == state.to_act]
        message = f"This Turn, the {state.to_act} acts in Segments {listed(theirs, most=12)} (X6)."
        raise BadInput(message, field="state.segment")
    return first_phase(state, state.segment, None)


def _steadied(scene: Exorcism, state: State, before: Exorcism | None) -> State:
    """X11: Equilibrium lifts a tally that was below 0, and refuses one that is put there."""
    tallies = rope(scene).pulled(state.exorcist_tally, state.possessor_tally, EXORCIST, 0, 0)
    held = dict(zip(("exorcist_tally", "possessor_tally"), tallies, strict=True))
    for key, tally in held.items():
        if getattr(state, key) not in (tally, before and getattr(before.state, key)):
            message = "With Equilibrium a tally never falls below 0 (X11)."
            raise BadInput(message, field=f"state.{key}")
    return state.but(**held)


def _staged(state: State, opening: str) -> State:
    if state.open or (not state.initiation_left and opening == "initiated"):
        state = state.but(open=True, initiation_left=0)
    return state.but(begun=state.begun or not state.initiation_left)
