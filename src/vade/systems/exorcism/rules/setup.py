"""Checking an exorcism as it starts, and as `set` changes it (X1, X7, X24, X26, T1, T5)."""

from collections.abc import Set

from vade.core.errors import BadInput
from vade.core.phrases import Phrase
from vade.core.schema.fields import field_name
from vade.core.table import Table
from vade.core.text import fold, listed
from vade.core.time.calendar import Calendar
from vade.core.views.visibility import GM_ONLY
from vade.systems.exorcism.fields import (
    ALLIES,
    EXORCIST,
    POSSESSOR,
    Ally,
    Contender,
    Exorcism,
    Exorcist,
    Possessor,
    State,
)
from vade.systems.exorcism.rules import party, standings, warnings
from vade.systems.exorcism.rules.endings import concluded
from vade.systems.exorcism.rules.speed_chart import Phase, chart, first_phase, next_phase, phases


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
    given = scene.state.model_fields_set
    scene = standings.one_for_each_ally(scene, before)
    if before and (before.state.outcome or before.state.awaits_choice):
        _refuse_a_change_of_state(scene, before)
        return scene
    if scene.state.outcome:
        raise BadInput("An outcome comes only from play.", field="state.outcome")
    scene = standings.checked(scene, before)
    _refuse_best_play_in_a_party(scene)
    if "to_act" in given and not (before and before.state.to_act == scene.state.to_act):
        scene = scene.with_state(to_act=_mover_named(scene, scene.state.to_act))
    scene = scene.but(state=_amended(scene, before)) if before else _at_the_start(scene, given)
    if not before or before.possessor.name != scene.possessor.name:
        scene = scene.with_state(cast_out_before=scene.possessor.times_cast_out)
    _give_notice(scene, before, table)
    return concluded(_seated(scene, before), table)


def _seated(scene: Exorcism, before: Exorcism | None) -> Exorcism:
    """Players who run the exorcist run the first allies to join. An empty side is not listed."""
    players = scene.table.players
    if EXORCIST not in players:
        return scene
    if not scene.allies:
        players = tuple(part for part in players if part != ALLIES)
    elif before and not before.allies and players == before.table.players:
        players = tuple(dict.fromkeys((*players, ALLIES)))
    return scene.but(table=scene.table.but(players=players))


def refuse_reserved(name: str, field: str) -> None:
    if fold(name) in (EXORCIST, POSSESSOR):
        raise BadInput(f"No ally may be called {fold(name)} (X22). Give another name.", field=field)


def _refuse_the_impossible(scene: Exorcism) -> None:
    _refuse_no_contact(scene.exorcist, EXORCIST)
    for number, ally in enumerate(scene.allies, 1):
        _check_ally(ally, f"allies.{number}")
    possessor = scene.possessor
    if scene.tactics.possessor == "strike" and possessor.ocv is None:
        raise BadInput("The tactic strike needs an OCV (X19).", field="possessor.ocv")
    if possessor.damage and possessor.ocv is None:
        raise BadInput("A possessor that does damage needs an OCV (X24).", field="possessor.ocv")
    if possessor.damage and possessor.hurts < 100:
        message = "With {}, the dice and the defence say which hits hurt (X24). Leave this at 100."
        raise BadInput(Phrase(message, field_name(Possessor, "damage")), field="possessor.hurts")


def _refuse_no_contact(who: Exorcist, path: str) -> None:
    if who.contact == "none":
        message = "An exorcist needs sight or mental contact (X1). If it breaks in play, disrupt."
        raise BadInput(message, field=f"{path}.contact")


def _check_ally(ally: Ally, path: str) -> None:
    if not ally.name:
        raise BadInput("An ally needs a name (X22).", field=f"{path}.name")
    refuse_reserved(ally.name, f"{path}.name")
    refuse_reserved(ally.alias or "", f"{path}.alias")
    if not ally.bystander:
        _refuse_no_contact(ally, path)


def _refuse_a_change_of_state(scene: Exorcism, before: Exorcism) -> None:
    if scene.state == before.state:
        return
    if before.state.outcome:
        raise BadInput("The contest is over. To correct it, undo the move that ended it.")
    raise BadInput("The possessor must first jump or stay (X16).")


def _refuse_best_play_in_a_party(scene: Exorcism) -> None:
    for side in (EXORCIST, POSSESSOR):
        if scene.tactics.of(side) == "best" and len(party.exorcising(scene)) > 1:
            raise BadInput(
                "Best play is worked out only for one exorcist, and here there are more (X26). "
                "Give another tactic, or make the allies bystanders.",
                field=f"tactics.{side}",
            )


def _mover_named(scene: Exorcism, written: str) -> str:
    """Whom `state.to_act` means, however it is spelt."""
    if fold(written) in (POSSESSOR, fold(scene.possessor.called)):
        return POSSESSOR
    mover = party.named(scene, written, "state.to_act")
    if mover.out:
        message = Phrase("{} is out, and has no more Phases (X23).", mover.who)
        raise BadInput(message, field="state.to_act")
    return mover.key


def _at_the_start(scene: Exorcism, given: Set[str]) -> Exorcism:
    """A new scene at the Phase that it gives (T5), or else at that of X7."""
    state = scene.state.but(chart=chart(scene))
    if "segment" in given:
        state = _at_a_phase(state, mover_named="to_act" in given)
    else:
        state = first_phase(state, scene.start_segment, [state.to_act])
    scene = scene.but(state=state)
    return scene if state.to_act in party.present(scene) else next_phase(scene)


def _amended(scene: Exorcism, before: Exorcism) -> State:
    """The state after `set`, at the Phase that follows from a new Turn or Segment (T1)."""
    state, was = scene.state, before.state
    if state.turn != was.turn:
        state = state.but(chart=chart(scene))
    on_chart = {phase.key for phase in phases(state.chart)}
    if scene.start_segment != before.start_segment:
        if state.begun:
            message = Phrase("The scene has started. Set {} instead.", field_name(State, "segment"))
            raise BadInput(message, field="start_segment")
        return first_phase(state.but(turn=1), scene.start_segment, [EXORCIST])
    if state.to_act not in on_chart:
        if state.to_act == was.to_act:  # they have left the scene
            return first_phase(state, state.segment, on_chart)
        too_soon = "An ally who has just joined has Phases from the next Turn (T1)."
        raise BadInput(too_soon, field="state.to_act")
    if state.segment == was.segment:
        return first_phase(state, state.segment, [state.to_act])
    return _at_a_phase(state, mover_named=state.to_act != was.to_act)


def _at_a_phase(state: State, mover_named: bool) -> State:
    """At the Phase that the GM named or, if they named only a Segment, the first from there."""
    every = phases(state.chart)
    if Phase(state.segment, state.to_act) in every:
        return state
    if mover_named:
        theirs = listed([str(each.segment) for each in every if each.key == state.to_act], most=12)
        who = state.to_act if state.to_act in (EXORCIST, POSSESSOR) else "ally"
        message = f"This Turn, the {who} acts in Segments {theirs} (X6)."
        raise BadInput(message, field="state.segment")
    return first_phase(state, state.segment, {each.key for each in every})


def _give_notice(scene: Exorcism, before: Exorcism | None, table: Table) -> None:
    """Tell of any ally who has just arrived, and warn the GM of what is newly odd (T7)."""
    if before:
        on_chart = {ally.name for ally in scene.state.chart.allies}
        known = {ally.name for ally in before.allies}
        for ally in scene.allies:
            if ally.name not in known:
                when = "" if ally.name in on_chart else ", and has Phases from the next Turn"
                table.tell("X22", Phrase("{} joins the scene{}.", ally, when))
    old = list(warnings.possessed_by_the_foe(before)) if before else []
    for warning in warnings.possessed_by_the_foe(scene):
        if warning not in old:
            table.tell("T7", warning, about=(GM_ONLY,), kind="notice")
