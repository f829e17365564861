"""An exorcism as a tug of war for each exorcist, over the Segments of a Turn."""

from collections.abc import Iterator

from vade.core.text import listed, sentence
from vade.core.time.calendar import Calendar
from vade.core.views.log import Term, spelled, total
from vade.core.views.shapes import Card, Fact, Meter, Remark, Shape, Stop, Timeline, Tug
from vade.core.views.visibility import GM_ONLY, Shown, first_of, public, secret
from vade.systems.exorcism.fields import (
    EXORCIST,
    POSSESSOR,
    Contender,
    Exorcism,
    Exorcist,
    Possessor,
)
from vade.systems.exorcism.rules import party, target_numbers, warnings
from vade.systems.exorcism.rules.contest import ending, is_bystander, stands_apart
from vade.systems.exorcism.rules.drains import ego, outstanding
from vade.systems.exorcism.rules.party import Member, matchup_of, rules_of
from vade.systems.exorcism.rules.speed_chart import SEGMENTS, phases
from vade.systems.exorcism.rules.stun import stun_left

TACTICS = {
    "press": "always presses",
    "fight": "always fights",
    "act": "only acts",
    "strike": "always strikes",
    "best": "makes the best moves",
}


def view(scene: Exorcism) -> Iterator[Shown[Shape]]:
    members, is_running = party.members(scene), not scene.state.outcome
    if is_running:
        for warning in (*warnings.cast_out_elsewhere(scene), *warnings.possessed_by_the_foe(scene)):
            yield secret(Remark(str(warning.as_sentence()), warning=True), GM_ONLY)
    yield from (_rope(scene, each) for each in members if not is_bystander(each.who))
    if is_running:
        yield public(_speed_chart(scene) if scene.allies else _strip(scene))
    if scene.allies and (gone := [each for each in members if each.out]):
        yield public(Fact("Out", ", ".join(f"{x.who.title} ({party.how_out(x)})" for x in gone)))
    for who in (each.who for each in members):
        meter = Meter(f"{who.title}'s STUN", stun_left(who), who.stun)
        if scene.allies or who.stun_lost:
            yield secret(meter, who.part)
        elif scene.possessor.damage:  # that there is a meter at all would tell of its blows
            yield secret(meter, who.part, POSSESSOR)
    yield from (secret(_member_card(scene, each), each.who.part) for each in members)
    yield secret(_possessor_card(scene, members[0]), POSSESSOR)


def _rope(scene: Exorcism, theirs: Member) -> Shown[Tug]:
    """Each goal gives away the other side's Tenacity."""
    rules, part = rules_of(scene, theirs), theirs.who.part
    ours, its = rules.exorcist_goal, rules.possessor_goal
    return first_of(
        secret(_tug(scene, theirs, ours, its), part, POSSESSOR),
        secret(_tug(scene, theirs, None, its), part),
        secret(_tug(scene, theirs, ours, None), POSSESSOR),
        public(_tug(scene, theirs, None, None)),
    )


def _tug(scene: Exorcism, theirs: Member, ours: int | None, its: int | None) -> Tug:
    contest, outcome = theirs.contest, scene.state.outcome
    left = Meter(theirs.who.title, contest.exorcist_tally, ours)
    right = Meter(scene.possessor.title, contest.possessor_tally, its)
    if outcome == "exorcised" and _has_won(scene, theirs):
        return Tug(left, right, -1.0)
    if theirs.out == "failed" or (outcome == "failed" and not scene.allies):
        return Tug(left, right, 1.0)
    lead = _way_to_goal(right, scene.house.goal) - _way_to_goal(left, scene.house.goal)
    return Tug(left, right, max(-0.95, min(0.95, lead)))  # only a win reaches the end


def _has_won(scene: Exorcism, theirs: Member) -> bool:
    return not scene.allies or ending(rules_of(scene, theirs), theirs.contest) == "exorcised"


def _way_to_goal(tally: Meter, usual_goal: int) -> float:
    return max(0, tally.value) / (tally.most or usual_goal)


def _strip(scene: Exorcism) -> Timeline:
    state, stops = scene.state, []
    for segment in SEGMENTS:
        acting = [phase.key for phase in phases(state.chart) if phase.segment == segment]
        initials = "".join(key[0].upper() for key in acting if key in (EXORCIST, POSSESSOR))
        stops.append(Stop(str(segment), initials, now=segment == state.segment))
    return Timeline(f"Turn {state.turn} (E: exorcist, P: possessor)", stops, strip=True)


def _speed_chart(scene: Exorcism) -> Timeline:
    """A party is too many for initials, so each Segment lists by name those who act in it."""
    state, present, stops = scene.state, party.present(scene), []
    for segment in SEGMENTS:
        is_now = segment == state.segment
        acting = [
            present[key].title + (" (now)" if is_now and key == state.to_act else "")
            for at, key in phases(state.chart)
            if at == segment and key in present
        ]
        if acting:
            stops.append(Stop(f"Segment {segment}", ", ".join(acting), now=is_now))
    on_chart = {phase.key for phase in phases(state.chart)}
    if newcomers := [who.title for key, who in present.items() if key not in on_chart]:
        stops.append(Stop("From the next Turn", ", ".join(newcomers)))
    return Timeline(f"Speed Chart, Turn {state.turn}", stops)


def _facts(who: Contender, roll: list[Term], dcv: int, *more: Fact) -> list[Fact]:
    facts = [Fact("Roll", f"{total(roll)}- ({spelled(roll)})")]
    if who.faith_skill:
        facts.append(Fact("Faith", f"{who.faith_skill}-"))
    facts += [*more, Fact("SPD", str(who.spd))]
    facts.append(Fact("DCV", str(dcv) if dcv == who.dcv else f"{dcv} (halved)"))
    return facts


def _member_card(scene: Exorcism, theirs: Member) -> Card:
    who, contest = theirs.who, theirs.contest
    is_in = not (scene.state.outcome or theirs.out)
    roll = target_numbers.roll_terms(matchup_of(scene, theirs), contest, EXORCIST)
    stun = Fact("STUN", f"{stun_left(who)} of {who.stun} (REC {who.rec}, defence {who.defence})")
    facts = _facts(who, roll, target_numbers.exorcist_dcv(who, contest) if is_in else who.dcv, stun)
    marks = list(conditions(who, scene.calendar))
    if theirs.out and scene.allies:
        marks.append(sentence(party.how_out(theirs)))
    if is_in and not is_bystander(who):
        if stands_apart(rules_of(scene, theirs), contest):
            marks.append("Has not begun")
        elif contest.initiation_left:
            marks.append(f"Initiating: {contest.initiation_left} to go")
        if contest.disrupted:
            marks.append("Disrupted: loses the next Phase")
    role = "Bystander" if is_bystander(who) else "Exorcist" if theirs.key == EXORCIST else "Ally"
    return Card(who.title, role, facts, marks)


def _possessor_card(scene: Exorcism, faced: Member) -> Card:
    who, matchup, state = scene.possessor, matchup_of(scene, faced), scene.state
    roll = target_numbers.roll_terms(matchup, faced.contest, POSSESSOR)
    defence = Fact("Defence", f"{total(target_numbers.defence_terms(matchup, faced.contest))}-")
    dcv = target_numbers.halved(who.dcv) if state.exposed and not state.outcome else who.dcv
    facts = _facts(who, roll, dcv, defence)
    if who.damage:
        facts.append(Fact("Blow", f"{who.damage}d6 at OCV {who.ocv}"))
    return Card(who.title, "Possessor", facts, list(conditions(who, scene.calendar)))


def conditions(who: Contender, calendar: Calendar) -> Iterator[str]:
    if points := outstanding(who, calendar.place, calendar.now):
        yield f"Drained of {points}: EGO {ego(who, calendar)} of {who.ego}"
    if isinstance(who, Exorcist) and who.possessed_by:
        yield f"Possessed by {who.possessed_by}"
    if isinstance(who, Possessor) and who.host:
        yield f"Possessing {who.host}"


def assumption(scene: Exorcism) -> str:
    tactics, foe = scene.tactics, scene.possessor.called
    names = [each.who.called for each in party.exorcising(scene)] or [scene.exorcist.called]
    if len(names) > 1:
        target = "" if tactics.possessor == "act" else " the first of them who is not out"
        jumps = "jumps at its first chance" if tactics.jumps else "never jumps"
        return (
            f"{listed(names)} all initiate and then press, "
            f"and {foe} {TACTICS[tactics.possessor]}{target} and {jumps}"
        )
    if tactics.exorcist == tactics.possessor == "best":
        return "both sides play their best"
    return f"{names[0]} {TACTICS[tactics.exorcist]}, and {foe} {TACTICS[tactics.possessor]}"


def workings(scene: Exorcism) -> Iterator[Shown[Shape]]:
    if scene.possessor.ocv is not None and not scene.possessor.damage:
        text = (
            "Strikes count as disruptions only: without damage, "
            "the odds know nothing of knock-outs (X12)."
        )
        yield secret(Remark(text), POSSESSOR)
