"""An exorcism as a tug of war over the Segments of a Turn."""

from collections.abc import Iterator

from vade.core.time.calendar import Calendar
from vade.core.views.log import spelled, total
from vade.core.views.shapes import Card, Fact, Meter, Remark, Shape, Stop, Timeline, Tug
from vade.core.views.visibility import Shown, first_of, public, secret
from vade.systems.exorcism.fields import (
    EXORCIST,
    POSSESSOR,
    Contender,
    Exorcism,
    Exorcist,
    Possessor,
)
from vade.systems.exorcism.rules import target_numbers
from vade.systems.exorcism.rules.contest import BASE_GOAL
from vade.systems.exorcism.rules.drains import ego, outstanding
from vade.systems.exorcism.rules.in_scene import contest_of, matchup_of, rules_of
from vade.systems.exorcism.rules.speed_chart import SEGMENTS, phases

TACTICS = {
    "press": "always presses",
    "fight": "always fights",
    "act": "only acts",
    "strike": "always strikes",
    "best": "makes the best moves",
}


def view(scene: Exorcism) -> Iterator[Shown[Shape]]:
    # Each goal gives away the other side's Tenacity.
    ours, theirs = rules_of(scene).exorcist_goal, rules_of(scene).possessor_goal
    yield first_of(
        secret(_tug(scene, ours, theirs), EXORCIST, POSSESSOR),
        secret(_tug(scene, None, theirs), EXORCIST),
        secret(_tug(scene, ours, None), POSSESSOR),
        public(_tug(scene, None, None)),
    )
    if not scene.state.outcome:
        yield public(_strip(scene))
    for side in (EXORCIST, POSSESSOR):
        yield secret(_card(scene, side), side)


def _tug(scene: Exorcism, ours: int | None, theirs: int | None) -> Tug:
    left = Meter(scene.exorcist.title, scene.state.exorcist_tally, ours)
    right = Meter(scene.possessor.title, scene.state.possessor_tally, theirs)
    if scene.state.outcome == "exorcised":
        return Tug(left, right, -1.0)
    if scene.state.outcome == "failed":
        return Tug(left, right, 1.0)
    lead = _way_to_goal(right) - _way_to_goal(left)
    return Tug(left, right, max(-0.95, min(0.95, lead)))  # only a win reaches the end


def _way_to_goal(tally: Meter) -> float:
    return max(0, tally.value) / (tally.most or BASE_GOAL)


def _strip(scene: Exorcism) -> Timeline:
    state, stops = scene.state, []
    for segment in SEGMENTS:
        acting = [phase.side for phase in phases(state.chart) if phase.segment == segment]
        initials = "".join(side[0].upper() for side in acting)
        stops.append(Stop(str(segment), initials, now=segment == state.segment))
    return Timeline(f"Turn {state.turn} (E: exorcist, P: possessor)", stops, strip=True)


def _card(scene: Exorcism, side: str) -> Card:
    who, matchup, contest = scene.contender(side), matchup_of(scene), contest_of(scene.state)
    terms = target_numbers.roll_terms(matchup, contest, side)
    facts = [Fact("Roll", f"{total(terms)}- ({spelled(terms)})")]
    if side == POSSESSOR:
        facts.append(Fact("Defence", f"{total(target_numbers.defence_terms(matchup, contest))}-"))
    if who.faith_skill:
        facts.append(Fact("Faith", f"{who.faith_skill}-"))
    dcv = _dcv(scene, side)
    facts.append(Fact("SPD", str(who.spd)))
    facts.append(Fact("DCV", str(dcv) if dcv == who.dcv else f"{dcv} (halved)"))
    marks = list(conditions(who, scene.calendar))
    if side == EXORCIST and not scene.state.outcome:
        if contest.initiation_left:
            marks.append(f"Initiating: {contest.initiation_left} to go")
        if contest.disrupted:
            marks.append("Disrupted: loses the next Phase")
    return Card(who.title, side.capitalize(), facts, marks)


def _dcv(scene: Exorcism, side: str) -> int:
    if scene.state.outcome:
        return scene.contender(side).dcv
    if side == EXORCIST:
        return target_numbers.exorcist_dcv(scene.exorcist, contest_of(scene.state))
    return (
        target_numbers.halved(scene.possessor.dcv) if scene.state.exposed else scene.possessor.dcv
    )


def conditions(who: Contender, calendar: Calendar) -> Iterator[str]:
    if points := outstanding(who, calendar.place, calendar.now):
        yield f"Drained of {points}: EGO {ego(who, calendar)} of {who.ego}"
    if isinstance(who, Exorcist) and who.possessed_by:
        yield f"Possessed by {who.possessed_by}"
    if isinstance(who, Possessor) and who.host:
        yield f"Possessing {who.host}"


def assumption(scene: Exorcism) -> str:
    exorcist, possessor = scene.tactics.exorcist, scene.tactics.possessor
    if exorcist == possessor == "best":
        return "both sides play their best"
    return (
        f"{scene.exorcist.called} {TACTICS[exorcist]}, "
        f"and {scene.possessor.called} {TACTICS[possessor]}"
    )


def workings(scene: Exorcism) -> Iterator[Shown[Shape]]:
    if scene.possessor.ocv is not None:
        text = "Strikes count as disruptions only: the odds know nothing of knock-outs (X12)."
        yield secret(Remark(text), POSSESSOR)
