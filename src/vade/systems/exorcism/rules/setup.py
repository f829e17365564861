"""Checking an exorcism as it starts, or as `set` or `join` changes it (X1, X7, T1, T5, T10)."""

from collections.abc import Set

from vade.core.errors import BadInput
from vade.core.phrases import Phrase, SwitchOn
from vade.core.schema.coerce import Raw, build
from vade.core.schema.fields import field_name, specs
from vade.core.table import Table
from vade.core.text import fold, listed
from vade.core.time.calendar import Calendar
from vade.core.views.visibility import GM_ONLY
from vade.systems.exorcism.fields import (
    EXORCIST,
    POSSESSOR,
    Ally,
    Combatant,
    Contender,
    Exorcism,
    Foe,
    Possessor,
    State,
)
from vade.systems.exorcism.moves import Join
from vade.systems.exorcism.rules import fight, limits, party, standings, warnings
from vade.systems.exorcism.rules.endings import concluded
from vade.systems.exorcism.rules.speed_chart import Phase, chart, first_phase, next_phase, phases


def completed(who: Combatant, ruleset: object, calendar: Calendar) -> Combatant:
    """Check a character, and date any Drain that came without a date."""
    for key in ("exorcism_levels", "faith_skill"):
        if isinstance(who, Contender) and getattr(who, key) and not who.believer:
            believer = SwitchOn(*field_name(Contender, "believer"))
            raise BadInput(
                Phrase("Only a Believer has this (X1). {}, or leave this out.", believer), field=key
            )
    drains = tuple(
        drain.but(date=calendar.dated(drain.date, "drains", "A Drain cannot be dated"))
        for drain in who.drains
    )
    return who.but(drains=drains) if drains else who


def following_on(values: Raw, table: Table) -> Raw:
    """The last scene's tactic of striking does not pass to a possessor that cannot strike."""
    tactics = values.get("tactics", {})
    if tactics.get(POSSESSOR) != "strike" or values.get(POSSESSOR, {}).get("ocv") is not None:
        return values
    news = "This possessor has no OCV, so its tactic is to fight, and not to strike."
    table.tell("X19", news, about=(GM_ONLY,), kind="notice")
    return values | {"tactics": tactics | {POSSESSOR: "fight"}}


def ready(scene: Exorcism, before: Exorcism | None, table: Table) -> Exorcism:
    if scene.recovered:
        scene = fight.all_recovered(scene)
    limits.refuse_the_impossible(scene)
    given = scene.state.model_fields_set
    scene = standings.one_for_each(scene, before)
    if before and (before.state.outcome or before.state.awaits_choice):
        _refuse_a_change_of_state(scene, before)
        return scene
    if scene.state.outcome:
        raise BadInput("An outcome comes only from play.", field="state.outcome")
    scene = standings.checked(scene, before)
    limits.refuse_best_play_in_a_party(scene)
    if "to_act" in given and not (before and before.state.to_act == scene.state.to_act):
        scene = scene.with_state(to_act=_mover_named(scene, scene.state.to_act))
    scene = scene.but(state=_amended(scene, before)) if before else _at_the_start(scene, given)
    if not before or before.possessor.name != scene.possessor.name:
        scene = scene.with_state(cast_out_before=scene.possessor.times_cast_out)
    _give_notice(scene, before, table)
    return concluded(scene, table)


def _refuse_a_change_of_state(scene: Exorcism, before: Exorcism) -> None:
    if scene.state == before.state:
        return
    if before.state.outcome:
        raise BadInput("The contest is over. To correct it, undo the move that ended it.")
    raise BadInput("The possessor must first jump or stay (X16).")


def _mover_named(scene: Exorcism, written: str) -> str:
    """Whom `state.to_act` means, however it is spelt."""
    key = party.key_named(scene, written, "state.to_act")
    if key not in party.present(scene):
        message = Phrase("{} is out, and has no more Phases (X23).", party.everyone(scene)[key])
        raise BadInput(message, field="state.to_act")
    return key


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
        too_soon = "Someone who has just joined has Phases from the next Turn (T1)."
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
        who = f"the {state.to_act}" if state.to_act in (EXORCIST, POSSESSOR) else state.to_act
        message = f"This Turn, {who} acts in Segments {theirs} (X6)."
        raise BadInput(message, field="state.segment")
    return first_phase(state, state.segment, {each.key for each in every})


def _give_notice(scene: Exorcism, before: Exorcism | None, table: Table) -> None:
    """Tell who has come or gone, and warn the GM of what is newly odd (T7)."""
    if before:
        _tell_comings_and_goings(scene, before, table)
    old = list(warnings.possessed_by_the_foe(before)) if before else []
    for warning in warnings.possessed_by_the_foe(scene):
        if warning not in old:
            table.tell("T7", warning, about=(GM_ONLY,), kind="notice")


def _tell_comings_and_goings(scene: Exorcism, before: Exorcism, table: Table) -> None:
    on_chart = {phase.key for phase in phases(scene.state.chart)}
    known, was_in, is_in = party.everyone(before), party.present(before), party.present(scene)
    for key, who in party.everyone(scene).items():
        rule = "X27" if isinstance(who, Foe) else "X22"
        if key not in known:
            when = "" if key in on_chart else ", and has Phases from the next Turn"
            how = " as a foe" if isinstance(who, Foe) else ""
            table.tell(rule, Phrase("{} joins the scene{}{}.", who, how, when))
        elif key in is_in and key not in was_in:
            table.tell(rule, Phrase("{} is back in the scene.", who))
        elif key in was_in and key not in is_in and isinstance(who, Foe):
            table.tell(rule, Phrase("{} is knocked out.", who))


def join(scene: Exorcism, move: Join, table: Table) -> Exorcism:
    """The move's figures go over those of the campaign's record, if it has one."""
    for who in scene.cast():
        if who.name and fold(who.name) == fold(move.name):
            message = Phrase("{} is already in the scene. A name is one character (T6).", who)
            raise BadInput(message, field="name")
    limits.refuse_reserved(move.name, "name")
    role: type[Combatant] = Foe if move.foe else Ally
    given = move.model_dump(exclude_defaults=True, exclude={"foe"})
    if unused := sorted(given.keys() - specs(role).keys()):
        raise BadInput("This is for an ally, and not for a foe (X27).", field=unused[0])
    if known := _recalled(role, move.name, table):
        given = known | given | {"name": known["name"]}
    newcomer = completed(build(role, given), scene, scene.calendar)
    joined = scene.but(**{role.side: (*scene.characters(role.side), newcomer)})
    return ready(joined, scene, table)


def _recalled(role: type[Combatant], name: str, table: Table) -> dict[str, object]:
    """What they bring of their record, from all the roles that they have played."""
    known: dict[str, object] = {}
    for played in (Foe, Possessor, Ally):
        if record := table.recall(played, name):
            known |= record.model_dump(include=set(specs(role)) - {"bystander"})
    return known
