"""Checking an exorcism as it starts, and as `set` changes it (X1, X7, T1, T5)."""

from vade.core.errors import BadInput
from vade.core.phrases import Phrase
from vade.core.schema.fields import field_name
from vade.core.table import Table
from vade.core.text import listed
from vade.core.time.calendar import Calendar
from vade.systems.exorcism.fields import EXORCIST, Contender, Exorcism, State
from vade.systems.exorcism.rules.contest import Contest, ending, initiation, with_equilibrium
from vade.systems.exorcism.rules.endings import concluded
from vade.systems.exorcism.rules.in_scene import contest_of, rules_of
from vade.systems.exorcism.rules.speed_chart import Phase, chart, first_phase, phases

LONGEST_INITIATION = 12


def completed(who: Contender, calendar: Calendar) -> Contender:
    """Check a character, and date any Drain that came without a date."""
    for key, value in (("exorcism_levels", who.exorcism_levels), ("faith_skill", who.faith_skill)):
        if value and not who.believer:
            believer = field_name(Contender, "believer")
            raise BadInput(
                Phrase("Only a Believer has this (X1). Set {} to true.", believer), field=key
            )
    if not who.drains:
        return who
    if any(drain.date and drain.date > calendar.now for drain in who.drains):
        now = calendar.place.say(calendar.now)
        raise BadInput(f"A Drain cannot be dated after now, {now}.", field="drains")
    return who.but(drains=tuple(drain.but(date=drain.date or calendar.now) for drain in who.drains))


def ready(scene: Exorcism, before: Exorcism | None, table: Table) -> Exorcism:
    _refuse_the_impossible(scene)
    if before and before.state.outcome:
        if scene.state != before.state:
            raise BadInput("The contest is over. To correct it, undo the move that ended it.")
        return scene
    if scene.state.outcome:
        raise BadInput("An outcome comes only from play.", field="state.outcome")
    scene = scene.but(state=_amended(scene, before) if before else _at_the_start(scene))
    contest = _consistent(scene, before)
    if not before and ending(rules_of(scene), contest):
        message = "A tally has reached its goal, so this contest is over (X15)."
        raise BadInput(message, field="state")
    return concluded(scene, contest, table)


def _refuse_the_impossible(scene: Exorcism) -> None:
    if scene.exorcist.contact == "none":
        message = "An exorcist needs sight or mental contact (X1). If it breaks in play, disrupt."
        raise BadInput(message, field="exorcist.contact")
    if scene.tactics.possessor == "strike" and scene.possessor.ocv is None:
        raise BadInput("The tactic strike needs an OCV (X19).", field="possessor.ocv")


def _at_the_start(scene: Exorcism) -> State:
    """The state of a new scene: what it gives of a contest under way (T5), and the rest by X7."""
    state, given = scene.state.but(chart=chart(scene)), scene.state.model_fields_set
    if "open" not in given:
        state = state.but(open=state.exorcist_tally > 0 or state.possessor_tally != 0)
    if "initiation_left" not in given:
        state = state.but(initiation_left=initiation(scene.exorcist))
    if "begun" not in given:
        state = state.but(begun=state.initiation_left < initiation(scene.exorcist))
    if "segment" in given:
        return _at_a_phase(state, side_named="to_act" in given)
    return first_phase(state, scene.start_segment, state.to_act)


def _amended(scene: Exorcism, before: Exorcism) -> State:
    """The state after `set`, with whatever follows from a new SPD, Turn or Segment (T1)."""
    state, was = scene.state, before.state
    if state.initiation_left == was.initiation_left and was.initiation_left > 0:
        left = was.initiation_left + initiation(scene.exorcist) - initiation(before.exorcist)
        state = state.but(initiation_left=min(max(left, 0), LONGEST_INITIATION))
    if state.turn != was.turn:
        state = state.but(chart=chart(scene))
    if scene.start_segment != before.start_segment:
        if state.begun:
            message = Phrase("The scene has started. Set {} instead.", field_name(State, "segment"))
            raise BadInput(message, field="start_segment")
        return first_phase(state.but(turn=1), scene.start_segment, EXORCIST)
    if state.segment == was.segment:
        return first_phase(state, state.segment, state.to_act)
    return _at_a_phase(state, side_named=state.to_act != was.to_act)


def _at_a_phase(state: State, side_named: bool) -> State:
    """At the Phase that the GM named or, if they named only a Segment, the first from there."""
    if Phase(state.segment, state.to_act) in phases(state.chart):
        return state
    if side_named:
        theirs = [str(phase.segment) for phase in phases(state.chart) if phase.side == state.to_act]
        message = f"This Turn, the {state.to_act} acts in Segments {listed(theirs, most=12)} (X6)."
        raise BadInput(message, field="state.segment")
    return first_phase(state, state.segment, None)


def _consistent(scene: Exorcism, before: Exorcism | None) -> Contest:
    """The contest that the GM's figures describe, as play could have reached it."""
    rules, given = rules_of(scene), contest_of(scene.state)
    contest = with_equilibrium(rules, given)
    # New Equilibrium lifts a tally that was below 0 already, but none may be put there (X11).
    for key in ("exorcist_tally", "possessor_tally"):
        was_put_there = not before or getattr(before.state, key) != getattr(given, key)
        if was_put_there and getattr(contest, key) != getattr(given, key):
            message = "With Equilibrium a tally never falls below 0 (X11)."
            raise BadInput(message, field=f"state.{key}")
    if contest.open or (contest.initiation_left == 0 and rules.opens_when_initiated):
        contest = contest._replace(open=True, initiation_left=0)
    if contest.initiation_left == 0:
        contest = contest._replace(begun=True)
    return contest
