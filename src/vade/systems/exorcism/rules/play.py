"""Refereeing an exorcism: which moves are open, and playing one."""

from vade.core.errors import IllegalMove, Missing
from vade.core.moves import Move, Movers, Turn
from vade.core.phrases import Phrase, listing, typed_or
from vade.core.table import Table
from vade.core.text import fold
from vade.systems.exorcism.fields import EXORCIST, POSSESSOR, Combatant, Exorcism, Foe, Possessor
from vade.systems.exorcism.moves import (
    Abandon,
    Act,
    Contesting,
    Disengage,
    Disrupt,
    Fight,
    Heal,
    Hurt,
    Join,
    Jump,
    Pass,
    Skip,
    Stay,
    Strike,
)
from vade.systems.exorcism.rules import endings, fight, narration, party, setup
from vade.systems.exorcism.rules.contest import (
    Contest,
    Swing,
    after,
    by_tactic,
    disruption,
    open_moves,
    stands_apart,
    swung,
)
from vade.systems.exorcism.rules.party import Member, matchup_of, rules_of
from vade.systems.exorcism.rules.rolls import throw
from vade.systems.exorcism.rules.speed_chart import moved_on

GM = ()  # no side may make these


def turn(scene: Exorcism) -> Turn:
    state = scene.state
    if state.awaits_choice:
        deed = "won" if state.outcome else f"beaten {party.member(scene, state.beaten).who.called}"
        prompt = f"{scene.possessor.title} has {deed}, and chooses what to do"
        return Turn(prompt, {Stay: (POSSESSOR,), Jump: (POSSESSOR,)}, POSSESSOR)
    if state.outcome:
        return Turn("The contest is over", {}, outcome=state.outcome)
    who, (theirs, obvious) = party.everyone(scene)[state.to_act], _of_the_phase(scene)
    moves: Movers = dict.fromkeys(theirs, (who.part,))
    if not _any_is_open(scene):
        moves[Skip] = GM
    moves |= {Disrupt: GM, Hurt: GM}
    if fight.wounded(scene):
        moves[Heal] = GM
    moves |= {Pass: GM, Abandon: GM, Join: GM}
    prompt = f"Turn {state.turn}, Segment {state.segment}: {who.called}'s Phase"
    by_hand = (Act,) if party.foes_standing(scene) else ()  # X27
    return Turn(prompt, moves, who.part, obvious, targets=_targets(scene), by_hand=by_hand)


def _of_the_phase(scene: Exorcism) -> tuple[tuple[type[Move], ...], type[Move]]:
    """The moves on which the present Phase can be spent, and the obvious one."""
    if _foe_to_act(scene):
        return (Act,), Act
    theirs = usual = _open_moves(scene, _concerned(scene))
    if scene.state.to_act == POSSESSOR:  # it may turn on any contest that is open
        theirs = max((_open_moves(scene, each) for each in party.exorcising(scene)), key=len)
    return theirs, by_tactic(scene.tactics.of(_side_to_act(scene)), usual)


def _targets(scene: Exorcism) -> dict[type[Move], list[str]]:
    """Whom each move can name. Exorcists come before bystanders, as they do by default (X22)."""
    members = [each for each in party.members(scene) if not each.out]
    members.sort(key=lambda each: not each.is_exorcising)
    names = [each.who.called for each in members]
    opened = [each.who.called for each in members if each.contest.open]
    mover = [each.who.called for each in members if each.key == scene.state.to_act]
    host = [scene.possessor.called] if scene.possessor.host_stun else []
    return {
        Fight: opened,
        Strike: names,
        Disengage: mover or opened,
        Disrupt: [x.who.called for x in members if not stands_apart(rules_of(scene, x), x.contest)],
        Hurt: [*names, *host, *(foe.called for foe in party.foes_standing(scene))],
        Heal: [who.called for who in fight.wounded(scene)],
        Abandon: names,
    }


def _foe_to_act(scene: Exorcism) -> Foe | None:
    return next((foe for foe in scene.foes if foe.name == scene.state.to_act), None)


def _side_to_act(scene: Exorcism) -> str:
    """Within their own contest, an ally is the exorcist."""
    return POSSESSOR if scene.state.to_act == POSSESSOR else EXORCIST


def _open_moves(scene: Exorcism, theirs: Member) -> tuple[type[Move], ...]:
    return open_moves(rules_of(scene, theirs), theirs.contest, _side_to_act(scene))


def _any_is_open(scene: Exorcism) -> bool:
    return any(each.contest.open for each in party.exorcising(scene))


def _target(scene: Exorcism, at: str | None) -> Member:
    """Whom a move names or, by default, the first exorcist in order who is not out (X22)."""
    if at is None:
        return party.exorcising(scene)[0]
    target = party.named(scene, at, "at")
    if target.out:
        message = Phrase("{} is out of the scene: {} (X23).", target.who, party.how_out(target))
        raise IllegalMove(message, field="at")
    return target


def _concerned(scene: Exorcism, at: str | None = None) -> Member:
    """The member in whose contest the present Phase is spent."""
    if scene.state.to_act == POSSESSOR:
        return _target(scene, at)
    mover = party.member(scene, scene.state.to_act)
    if at is not None and party.named(scene, at, "at") != mover:
        raise IllegalMove("An exorcist can break off only their own contest (X22).", field="at")
    return mover


def play(scene: Exorcism, move: Move, table: Table) -> Exorcism:
    match move:
        case Skip():
            return _skip(scene, table)
        case Disrupt():
            return _disrupt(scene, _target(scene, move.at), table)
        case Hurt():
            return _hurt(scene, move, table)
        case Heal():
            who = _hurt_one(scene, move.at) if move.at else _only_one_wounded(scene)
            return setup.ready(fight.healed(scene, who, move.stun, table), scene, table)
        case Pass():
            return _pass(scene, table)
        case Abandon():
            return endings.abandon(scene, _target(scene, move.at), table)
        case Join():
            return setup.join(scene, move, table)
        case Jump():
            return endings.jump(scene, move.mind_control, table)
        case Stay():
            return endings.concluded(endings.stay(scene, table), table)
    return _spend_phase(scene, move, table)


def _only_one_wounded(scene: Exorcism) -> Combatant:
    if len(wounded := fight.wounded(scene)) > 1:
        say = typed_or("Say whom, as at=NAME", "Say whom")
        raise Missing(Phrase("{}: {}.", say, listing(wounded, "or")), field="at")
    return wounded[0]


def _spend_phase(scene: Exorcism, move: Move, table: Table) -> Exorcism:
    """`throw`, `after` and `ending` are the whole of a move's rules, and the odds run them too."""
    if foe := _foe_to_act(scene):  # whose deed the table resolves (X27)
        table.tell("X27", Phrase("{} acts.", foe))
        return endings.concluded(scene.with_state(phase_spent=True), table)
    before = _concerned(scene, move.at if isinstance(move, Fight | Strike | Disengage) else None)
    side, rules = _side_to_act(scene), rules_of(scene, before)
    if side == POSSESSOR and isinstance(move, Contesting) and not before.contest.open:
        opened = listing([each.who for each in party.exorcising(scene) if each.contest.open], "or")
        message = Phrase("{} has no open contest (X22). Name {}.", before.who, opened)
        raise IllegalMove(message, field="at")
    swing = throw(matchup_of(scene, before), before.contest, side, move).roll(table)
    changed = _changed(before, after(rules, before.contest, side, type(move), swing), swing)
    narration.tell_phase(scene, side, move, swing, before, changed, table)
    if isinstance(move, Fight):  # it has half DCV until its next Phase (X9)
        scene = scene.with_state(exposed=True)
    return endings.concluded(scene.with_state(phase_spent=True), table, changed)


def _changed(before: Member, contest: Contest, swing: Swing) -> Member:
    who = before.who.but(stun_lost=before.who.stun_lost + swing.stun) if swing.stun else before.who
    return before._replace(who=who, contest=contest)


def _disrupt(scene: Exorcism, target: Member, table: Table) -> Exorcism:
    if stands_apart(rules_of(scene, target), target.contest):
        message = Phrase("{} has not begun, and so cannot be disrupted (X22).", target.who)
        raise IllegalMove(message, field="at")
    return _upset(scene, target, 0, table)


def _hurt(scene: Exorcism, move: Hurt, table: Table) -> Exorcism:
    who = _hurt_one(scene, move.at) if move.at else None
    if isinstance(who, Foe):
        return moved_on(fight.hurt_foe(scene, who, move.stun, table), table)
    if isinstance(who, Possessor):
        return fight.hurt_host(scene, move.stun, table)
    return _upset(scene, _target(scene, move.at), move.stun, table)


def _hurt_one(scene: Exorcism, name: str) -> Combatant:
    """The host's name will do for the possessor, unless the host is in the cast too."""
    names = [fold(who.called) for who in scene.cast()]
    if fold(name) == fold(scene.possessor.host or "") and fold(name) not in names:
        return scene.possessor
    return party.everyone(scene)[party.key_named(scene, name, "at")]


def _upset(scene: Exorcism, target: Member, stun: int, table: Table) -> Exorcism:
    """The GM's disruption or damage, which uses no Phase (X13, X24)."""
    swing = disruption(scene.house.disruption, stun)
    contest = swung(rules_of(scene, target), target.contest, POSSESSOR, swing)
    changed = _changed(target, contest, swing)
    narration.tell_swing(scene, POSSESSOR, swing, target, changed, table)
    return endings.concluded(scene, table, changed)


def _pass(scene: Exorcism, table: Table) -> Exorcism:
    """Give up the present Phase. For a disrupted exorcist, it is the one that they owed (X13)."""
    key = scene.state.to_act
    table.tell("X13", Phrase("{} lets the Phase pass.", party.everyone(scene)[key]))
    if key != POSSESSOR and not _foe_to_act(scene):
        mover = party.member(scene, key)
        recovered = mover.contest._replace(disrupted=False)
        scene = party.with_member(scene, mover._replace(contest=recovered))
    return moved_on(scene.with_state(phase_spent=True), table)


def _skip(scene: Exorcism, table: Table) -> Exorcism:
    """Everyone initiates who can, and the possessor only acts, up to an opening roll (X8, X22)."""
    while not (_any_is_open(scene) or scene.state.outcome or scene.state.awaits_choice):
        if foe := _foe_to_act(scene):
            table.tell("X27", Phrase("Play waits for {} to act.", foe))
            break
        mover = _concerned(scene)
        move = _open_moves(scene, mover)[0]
        if issubclass(move, Contesting):
            table.tell("X8", Phrase("{} is ready for the opening press.", mover.who))
            break
        scene = _spend_phase(scene, move(), table)
    return scene
