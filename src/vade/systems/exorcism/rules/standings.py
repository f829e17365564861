"""Checking the tallies, stages and STUN that a scene or `set` gives (T1, T5)."""

from collections.abc import Set

from vade.core.errors import BadInput
from vade.core.phrases import Offer, Phrase, listing
from vade.core.schema.fields import field_name
from vade.core.text import fold, nearest, quoted
from vade.systems.exorcism.fields import (
    ALLIES,
    EXORCIST,
    FOES,
    POSSESSOR,
    AllyStanding,
    Combatant,
    Exorcism,
    Exorcist,
    FoeStanding,
    Standing,
)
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
from vade.systems.exorcism.rules.stun import stun_left

LONGEST_INITIATION = 12


def one_for_each(scene: Exorcism, before: Exorcism | None) -> Exorcism:
    """The scene with a standing for each ally and foe, in order. A newcomer's is a fresh one."""
    for side, fresh in ((ALLIES, AllyStanding), (FOES, FoeStanding)):
        names = [who.called for who in scene.characters(side)]
        earlier = [who.called for who in before.characters(side)] if before else []
        known, given = set(map(fold, names + earlier)), {}
        for number, standing in enumerate(getattr(scene.state, side), 1):
            path, name = f"state.{side}.{number}.name", standing.name
            if fold(name) not in known:
                message = f"{quoted(name)} is not among the {side}. {nearest(name, names)}"
                raise BadInput(message, field=path)
            if fold(name) in given:
                raise BadInput("This name is given twice. Keep one.", field=path)
            given[fold(name)] = standing
        in_order = (given.get(fold(name), fresh(name=name)).but(name=name) for name in names)
        scene = scene.with_state(**{side: tuple(in_order)})
    return scene


def checked(scene: Exorcism, before: Exorcism | None) -> Exorcism:
    """The scene with everyone as play could have left them."""
    scene = _with_stun_left(scene, before)
    if not before:
        _refuse_to_start_knocked_out(scene)
    earlier = {each.key: each for each in party.members(before)} if before else {}
    standings: list[Standing] = [scene.state, *scene.state.allies]
    last_to_go = None
    for theirs, standing in zip(party.members(scene), standings, strict=True):
        was = earlier.get(theirs.key)
        contest = _filled_in(theirs, standing.model_fields_set, was)
        theirs = _consistent(party.rules_of(scene, theirs), theirs._replace(contest=contest), was)
        if was and _has_come_round(theirs, was):
            theirs = theirs._replace(out=None)
        if not theirs.out and (not was or was.out):
            _refuse_if_ended(scene, theirs)
        if theirs.out and was and was.is_exorcising:
            last_to_go = theirs.out
        scene = party.with_member(scene, theirs)
    if party.exorcising(scene):
        return scene
    if not last_to_go:
        raise BadInput("This leaves no exorcist who is not out (X23).", field="state")
    return scene.with_state(outcome=last_to_go)


def _has_come_round(theirs: Member, was: Member) -> bool:
    """One who was knocked out is back once the GM gives them STUN above 0."""
    is_healed = stun_left(was.who) <= 0 < stun_left(theirs.who)
    return is_healed and theirs.out == was.out == "knocked_out"


def _refuse_to_start_knocked_out(scene: Exorcism) -> None:
    if down := [x.who for x in party.members(scene) if stun_left(x.who) <= 0 and not x.out]:
        lost = field_name(Exorcist, "stun_lost")
        recovered = Offer(*field_name(Exorcism, "recovered"))
        message = "{} would start knocked out (X24). {}, or lower their {}."
        raise BadInput(Phrase(message, listing(down), recovered, lost), field="recovered")


def _path(theirs: Member, key: str) -> str:
    """Of one of their figures in the state."""
    if theirs.key == EXORCIST:
        return f"state.{key}"
    return f"state.allies.{theirs.key}.{key.removeprefix('exorcist_')}"


def _with_stun_left(scene: Exorcism, before: Exorcism | None) -> Exorcism:
    """Any STUN left that the state gives is kept as its owner's STUN lost."""
    state, earlier = scene.state, party.everyone(before) if before else {}
    given: list[tuple[str, str, str, int | None]] = [(EXORCIST, "state.", "", state.stun_left)]
    given += [(x.name, f"state.allies.{x.name}.", "", x.stun_left) for x in state.allies]
    given += [(POSSESSOR, "state.", "host_", state.host_stun_left)]
    given += [(x.name, f"state.foes.{x.name}.", "", x.stun_left) for x in state.foes]
    cast = party.everyone(scene)
    for key, at, whose, left in given:
        if left is not None:
            cast[key] = _leaving(cast[key], earlier.get(key), whose, left, f"{at}{whose}stun_left")
    return scene.recast(list(cast.values())).with_state(
        stun_left=None,
        host_stun_left=None,
        allies=tuple(each.but(stun_left=None) for each in state.allies),
        foes=tuple(each.but(stun_left=None) for each in state.foes),
    )


def _leaving(who: Combatant, was: Combatant | None, whose: str, left: int, path: str) -> Combatant:
    """With so much STUN left. `whose` is what the keys of those figures start with."""
    key, name = f"{whose}stun_lost", Phrase("{}'s host", who) if whose else who
    full, lost = getattr(who, f"{whose}stun"), getattr(who, key)
    if full is None:
        raise BadInput("Give the host's full STUN too (X27).", field=path)
    if left > full:
        raise BadInput(Phrase("{} has only {} STUN when unhurt.", name, full), field=path)
    if lost not in (full - left, getattr(was, key, 0)):
        message = "That is not {}'s {} STUN less the {} lost. Give one of the two."
        raise BadInput(Phrase(message, name, full, lost), field=path)
    return who.but(**{key: full - left})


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
    if stun_left(who) <= 0:
        path = EXORCIST if theirs.key == EXORCIST else f"allies.{theirs.key}"
        knocked_out = Phrase("{} would be knocked out (X24). Give less than {}.", who, who.stun)
        raise BadInput(knocked_out, field=f"{path}.stun_lost")
