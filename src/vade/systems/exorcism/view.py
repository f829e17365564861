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
    Side,
)
from vade.systems.exorcism.rules.drains import ego, outstanding
from vade.systems.exorcism.rules.phases import phases
from vade.systems.exorcism.rules.rolls import dcv, mind_control, roll_terms
from vade.systems.exorcism.rules.tallies import BASE_GOAL, rope

TACTICS = {
    "press": "always presses",
    "fight": "always fights",
    "act": "only acts",
    "strike": "always strikes",
    "best": "makes the best moves",
}


def view(scene: Exorcism) -> Iterator[Shown[Shape]]:
    # Each goal gives away the other side's Tenacity.
    ours, theirs = rope(scene).exorcist_goal, rope(scene).possessor_goal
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
    shares = [max(0, meter.value) / (meter.most or BASE_GOAL) for meter in (left, right)]
    won = {"exorcised": -1.0, "failed": 1.0}.get(scene.state.outcome or "")
    return Tug(left, right, won or max(-0.95, min(0.95, shares[1] - shares[0])))


def _strip(scene: Exorcism) -> Timeline:
    state = scene.state
    acting = [
        "".join(phase.side[0].upper() for phase in phases(state.chart) if phase.segment == segment)
        for segment in range(1, 13)
    ]
    stops = [Stop(str(n), who, n == state.segment) for n, who in enumerate(acting, 1)]
    return Timeline(f"Turn {state.turn} (E: exorcist, P: possessor)", stops, strip=True)


def _card(scene: Exorcism, side: Side) -> Card:
    who, state = scene.contender(side), scene.state
    terms = roll_terms(scene, side)
    halved = not state.outcome and (state.begun if side == EXORCIST else state.exposed)
    facts = [Fact("Roll", f"{total(terms)}- ({spelled(terms)})")]
    if side == POSSESSOR:
        facts.append(Fact("Defence", f"{total(terms) + mind_control(scene).value}-"))
    if who.faith_skill:
        facts.append(Fact("Faith", f"{who.faith_skill}-"))
    now = dcv(scene, side, halved)
    facts += [Fact("SPD", str(who.spd)), Fact("DCV", f"{now}{' (halved)' * (now != who.dcv)}")]
    marks = list(conditions(who, scene.calendar))
    if side == EXORCIST and not state.outcome:
        marks += [f"Initiating: {state.initiation_left} to go"] * bool(state.initiation_left)
        marks += ["Disrupted: loses the next Phase"] * state.disrupted
    return Card(who.title, side.capitalize(), facts, marks)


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
