"""The odds of a fight, in which each side follows its tactics (U8, U9)."""

from collections.abc import Iterator

from vade.core.moves import Move
from vade.core.odds_models import Chain, Ended, Problem, Step
from vade.core.table import Table
from vade.core.text import counted
from vade.systems.purification.fields import (
    ATTACKER,
    POSSESSED,
    InjuryCounts,
    Outcome,
    Purification,
    Tactics,
)
from vade.systems.purification.moves import Exchange, Flee, Submit
from vade.systems.purification.rules import fight

MEANS = ("exchanges", "attacker_injuries", "possessed_injuries")


def assumption(scene: Purification) -> str:
    """What the odds take the sides to do, as a clause (U8)."""
    tactics, attacker, possessed = scene.tactics, scene.attacker.called, scene.possessed.called
    plans = []
    for plan, injuries in (
        (f"{attacker} flees", tactics.attacker_flees_after),
        (f"{possessed} flees", tactics.possessed_flees_after),
        (f"{possessed} submits", tactics.possessed_submits_after),
    ):
        if injuries:
            plans.append(f"{plan} after {counted(injuries, 'injury', 'injuries')}")
    if not plans:
        return "both fight to the end"
    return ", and ".join(plans)


def idle_fields(scene: Purification) -> Iterator[str]:
    """Injuries so far count only towards a tactic's limit (U8)."""
    if not scene.tactics.attacker_flees_after:
        yield "state.attacker_injuries"
    if not (scene.tactics.possessed_flees_after or scene.tactics.possessed_submits_after):
        yield "state.possessed_injuries"


def problem(scene: Purification) -> Problem:
    """The exchanges that are left. Only the counts of injuries differ between them (U5)."""
    state, tactics = scene.state, scene.tactics
    if state.outcome:
        return Ended(state.outcome, MEANS)
    if scene.attacker.dead or scene.possessed.dead:  # so the other can only leave (T7)
        return Ended("fled", MEANS)
    if outcome := _gives_up(tactics, state.injuries):
        return Ended(outcome, MEANS)
    contest = fight.contest(scene, Exchange())

    def step(before: InjuryCounts, table: Table) -> Step:
        blow = table.settle(fight.exchange, contest)
        after = fight.injuries_after(before, blow)
        outcome = fight.outcome(blow)
        if outcome is None:
            outcome = _gives_up(tactics, after)
        counts = (1, after.attacker - before.attacker, after.possessed - before.possessed)
        return Step(_those_that_matter(tactics, after), outcome, counts)

    return Chain(_those_that_matter(tactics, state.injuries), step, MEANS)


def _gives_up(tactics: Tactics, injuries: InjuryCounts) -> Outcome | None:
    """A side flees or submits on suffering as many injuries as its tactic says (U8)."""
    if tactics.attacker_flees_after and injuries.attacker >= tactics.attacker_flees_after:
        return "fled"
    if tactics.possessed_flees_after and injuries.possessed >= tactics.possessed_flees_after:
        return "fled"
    if tactics.possessed_submits_after and injuries.possessed >= tactics.possessed_submits_after:
        return "submitted"
    return None


def way_out(scene: Purification, part: str) -> Move | None:
    """The move by which this side's tactic ends the fight now, if it does (U8)."""
    tactics = scene.tactics
    own = Tactics(attacker_flees_after=tactics.attacker_flees_after)
    if part != ATTACKER:
        own = tactics.but(attacker_flees_after=None)
    match _gives_up(own, scene.state.injuries):
        case "fled":
            return Flee(who=ATTACKER if part == ATTACKER else POSSESSED)
        case "submitted":
            return Submit()
    return None


def _those_that_matter(tactics: Tactics, injuries: InjuryCounts) -> InjuryCounts:
    """Forget the injuries that no tactic counts, or there would be no end of states."""
    attacker, possessed = injuries
    if not tactics.attacker_flees_after:
        attacker = 0
    if not tactics.possessed_flees_after and not tactics.possessed_submits_after:
        possessed = 0
    return InjuryCounts(attacker, possessed)
