"""Telling the log what a move did to a contest. Nothing here changes it."""

from vade.core.moves import Move
from vade.core.phrases import Phrase, Text, joined
from vade.core.table import Table
from vade.core.views.log import LineKind
from vade.systems.exorcism.fields import EXORCIST, Exorcism
from vade.systems.exorcism.moves import Act, Contesting, Disengage, Fight, Initiate, Recover, Strike
from vade.systems.exorcism.rules.contest import Swing
from vade.systems.exorcism.rules.party import Member
from vade.systems.exorcism.rules.stun import stun_left


def tell_phase(
    scene: Exorcism,
    side: str,
    move: Move,
    swing: Swing,
    before: Member,
    after: Member,
    table: Table,
) -> None:
    mover = after.who if side == EXORCIST else scene.possessor
    # In a duel it goes without saying whom the possessor is up against.
    foe = Phrase(" {}", after.who) if scene.allies and side != EXORCIST else ""
    table.tell(move.rule, Phrase("{} {}.", mover, _deed(move, swing, before, after, foe)))
    if after.contest.open and not before.contest.open:
        whose = Phrase("{}'s", after.who) if scene.allies else "The"
        table.tell("X8", Phrase("{} contest is open.", whose))
    if swing.disrupts or (isinstance(move, Contesting) and not swing.disengages):
        tell_swing(scene, side, swing, before, after, table)


def _deed(move: Move, swing: Swing, before: Member, after: Member, foe: Text) -> Text:
    match move:
        case Initiate():
            if not after.contest.initiation_left:
                return "completes the initiation"
            return "goes on initiating the rite" if before.contest.begun else "begins the rite"
        case Recover():
            return "spends the Phase recovering"
        case Strike():
            return Phrase(
                "strikes{}, {}", foe, "and it hurts" if swing.disrupts else "to no effect"
            )
        case Disengage():
            deed = "breaks off the contest" if swing.disengages else "fails to break off"
            return Phrase("{} with{}", deed, foe) if foe else deed
        case Act():
            return "acts"
        case Fight():
            return Phrase("fights{}", foe)
    return "presses"


def tell_swing(
    scene: Exorcism, mover: str, swing: Swing, before: Member, after: Member, table: Table
) -> None:
    is_in_contest = after.contest.disrupted or not swing.disrupts  # or else yet to begin (X22)
    changes = _tally_changes(scene, mover, swing, before, after, table) if is_in_contest else []
    if swing.disrupts:
        _tell_upset(after, swing.stun, changes, table)
    elif changes:
        table.tell("X10", Phrase("{}.", joined("; ", changes)))
    else:
        aggressor = after.who if mover == EXORCIST else scene.possessor
        table.tell("X10", Phrase("{} gains no ground, so no tally moves.", aggressor))


def _tell_upset(victim: Member, stun: int, changes: list[Phrase], table: Table) -> None:
    """In one line, since a page shows a move's last line as its result."""
    who, left = victim.who, stun_left(victim.who)
    fate = ["is disrupted, losing their next Phase"] if victim.contest.disrupted else []
    if left <= 0:
        fate = ["is knocked out"]
    tally = Phrase(". {}", changes[0].as_sentence()) if changes else ""

    def news(*loss: str) -> Phrase:
        return Phrase("{} {}{}.", who, " and ".join([*loss, *fate]), tally)

    if stun:
        whole, unseen = news(f"loses {stun} STUN ({left} left)"), news("loses STUN")
        kind: LineKind = "effect" if left > 0 else "ending"
        table.tell("X24", whole, about=(who.part,), otherwise=unseen, kind=kind)
    elif fate:
        table.tell("X13", news())


def _tally_changes(
    scene: Exorcism, mover: str, swing: Swing, before: Member, after: Member, table: Table
) -> list[Phrase]:
    ours, theirs = swing.mover, swing.opponent
    if mover != EXORCIST:
        ours, theirs = theirs, ours
    was, now, changes = before.contest, after.contest, []
    for who, rolled, old, new in (
        (after.who, ours, was.exorcist_tally, now.exorcist_tally),
        (scene.possessor, theirs, was.possessor_tally, now.possessor_tally),
    ):
        if new != old + rolled:
            news = Phrase("{}'s Equilibrium keeps their tally from falling below 0.", who)
            table.tell("X11", news, about=(who.part,))
        if new != old:
            way = "rises" if new > old else "falls"
            whose = Phrase("{}'s tally", who)
            if scene.allies and who is scene.possessor:
                whose = Phrase("{} against {}", whose, after.who)
            changes.append(Phrase("{} {} by {} to {}", whose, way, abs(new - old), new))
    return changes
