"""Checking the tallies, stages and STUN that a scene or `set` gives for the party (T1, T5)."""

from collections.abc import Set

from vade.core.errors import BadInput
from vade.core.phrases import Phrase
from vade.core.text import fold, nearest, quoted
from vade.systems.exorcism.fields import EXORCIST, AllyStanding, Exorcism, Exorcist, Standing
from vade.systems.exorcism.rules import party
from vade.systems.exorcism.rules.contest import (
    Contest,
    GroundRules,
    ending,
    initiation,
    is_bystander,
    stands_apart,
    with_equilibrium,
)
from vade.systems.exorcism.rules.party import Member
from vade.systems.exorcism.rules.stun import stun_of

LONGEST_INITIATION = 12


def one_for_each_ally(scene: Exorcism, before: Exorcism | None) -> Exorcism:
    """The scene with a standing for each ally, in their order. A newcomer's is a fresh one."""
    if not scene.allies and not scene.state.allies:
        return scene
    names = [ally.called for ally in scene.allies]
    known = {fold(ally.called) for ally in (*scene.allies, *(before.allies if before else ()))}
    given: dict[str, AllyStanding] = {}
    for number, standing in enumerate(scene.state.allies, 1):
        path = f"state.allies.{number}.name"
        if fold(standing.name) not in known:
            hint = nearest(standing.name, names)
            raise BadInput(f"{quoted(standing.name)} is no ally in this scene. {hint}", field=path)
        if fold(standing.name) in given:
            raise BadInput("This ally is given twice. Keep one.", field=path)
        given[fold(standing.name)] = standing
    in_order = (given.get(fold(name), AllyStanding(name=name)).but(name=name) for name in names)
    return scene.with_state(allies=tuple(in_order))


def checked(scene: Exorcism, before: Exorcism | None) -> Exorcism:
    """The scene with each member as play could have left them."""
    earlier = {each.key: each for each in party.members(before)} if before else {}
    standings: list[Standing] = [scene.state, *scene.state.allies]
    last_to_go = None
    for theirs, standing in zip(party.members(scene), standings, strict=True):
        was = earlier.get(theirs.key)
        theirs = theirs._replace(who=_with_stun_left(theirs, standing.stun_left, was))
        contest = _filled_in(theirs, standing.model_fields_set, was)
        theirs = _consistent(party.rules_of(scene, theirs), theirs._replace(contest=contest), was)
        if not theirs.out and (not was or was.out):
            _refuse_if_ended(scene, theirs)
        if theirs.out and was and was.is_exorcising:
            last_to_go = theirs.out
        scene = party.with_member(scene, theirs)
    allies = tuple(each.but(stun_left=None) for each in scene.state.allies)
    scene = scene.with_state(stun_left=None, allies=allies)
    if party.exorcising(scene):
        return scene
    if not last_to_go:
        raise BadInput("This leaves no exorcist who is not out (X23).", field="state")
    return scene.with_state(outcome=last_to_go)


def _path(theirs: Member, key: str) -> str:
    """Of one of their figures in the state."""
    if theirs.key == EXORCIST:
        return f"state.{key}"
    return f"state.allies.{theirs.key}.{key.removeprefix('exorcist_')}"


def _with_stun_left(theirs: Member, left: int | None, was: Member | None) -> Exorcist:
    who, path = theirs.who, _path(theirs, "stun_left")
    if left is None:
        return who
    if left > who.stun:
        raise BadInput(Phrase("{} has only {} STUN when unhurt.", who, who.stun), field=path)
    if who.stun_lost not in (who.stun - left, was.who.stun_lost if was else 0):
        message = Phrase("That is not {}'s {} STUN less the {} lost.", who, who.stun, who.stun_lost)
        raise BadInput(Phrase("{} Give one of the two.", message), field=path)
    return who.but(stun_lost=who.stun - left)


def _filled_in(theirs: Member, given: Set[str], was: Member | None) -> Contest:
    """Their contest, with whatever follows from the tallies given or from a new SPD."""
    contest, length = theirs.contest, initiation(theirs.who)
    if was and is_bystander(theirs.who) and contest == was.contest:
        return _not_begun(theirs.who)  # one who now stands by has let their contest go
    if "open" not in given:
        contest = contest._replace(open=contest.exorcist_tally > 0 or contest.possessor_tally != 0)
    if "initiation_left" not in given:
        contest = contest._replace(initiation_left=length)
    elif was and contest.initiation_left == was.contest.initiation_left > 0:
        left = contest.initiation_left + length - initiation(was.who)
        contest = contest._replace(initiation_left=min(max(left, 0), LONGEST_INITIATION))
    if "begun" not in given:
        contest = contest._replace(begun=contest.initiation_left < length)
    return contest


def _not_begun(who: Exorcist) -> Contest:
    return Contest(0, 0, initiation(who), begun=False, open=False, disrupted=False)


def _consistent(rules: GroundRules, theirs: Member, was: Member | None) -> Member:
    given, contest = theirs.contest, with_equilibrium(rules, theirs.contest)
    # New Equilibrium lifts a tally that was below 0 already, but none may be put there (X11).
    for key in ("exorcist_tally", "possessor_tally"):
        was_put_there = not was or getattr(was.contest, key) != getattr(given, key)
        if was_put_there and getattr(contest, key) != getattr(given, key):
            message = "With Equilibrium a tally never falls below 0 (X11)."
            raise BadInput(message, field=_path(theirs, key))
    if rules.is_bystander and contest != _not_begun(theirs.who):
        bystander = Phrase("{} is a bystander, and has no contest (X22).", theirs.who)
        raise BadInput(bystander, field="state.allies")
    if contest.open or (contest.initiation_left == 0 and rules.opens_when_initiated):
        contest = contest._replace(open=True, initiation_left=0)
    # An ally has no tallies, and nothing to disrupt, until they have begun (X22).
    in_contest = contest.exorcist_tally or contest.possessor_tally or contest.disrupted
    if contest.initiation_left == 0 or (stands_apart(rules, contest) and in_contest):
        contest = contest._replace(begun=True)
    return theirs._replace(contest=contest)


def _refuse_if_ended(scene: Exorcism, theirs: Member) -> None:
    """Nobody starts, or comes back, with their part already over."""
    who = theirs.who
    if ending(party.rules_of(scene, theirs), theirs.contest):
        message = "A tally has reached its goal, so this contest is over (X15)."
        raise BadInput(message, field="state" if theirs.key == EXORCIST else "state.allies")
    if stun_of(who).ending(who.stun_lost):
        path = EXORCIST if theirs.key == EXORCIST else f"allies.{theirs.key}"
        knocked_out = Phrase("{} would be knocked out (X24). Give less than {}.", who, who.stun)
        raise BadInput(knocked_out, field=f"{path}.stun_lost")
