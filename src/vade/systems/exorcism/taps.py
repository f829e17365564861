"""What can be done by pointing at someone in an exorcism."""

from vade.core.moves import Move
from vade.core.views.actions import Action, Actions, Edit, edit
from vade.systems.exorcism.fields import EXORCIST, POSSESSOR, Contender, Exorcism
from vade.systems.exorcism.moves import Abandon, Disengage, Disrupt, Fight, Hurt, Strike
from vade.systems.exorcism.rules.contest import open_moves, stands_apart
from vade.systems.exorcism.rules.party import Member, rules_of

LEVELS = ("ego_roll_levels", "all_ego_levels", "noncombat_levels", "exorcism_levels")


def on(scene: Exorcism, theirs: Member) -> Actions:
    """What the possessor, in its Phase, or the GM can do to one of the party."""
    if theirs.out:
        return ()
    rules, moves = rules_of(scene, theirs), list[type[Move]]()
    if scene.state.to_act == POSSESSOR:
        its = open_moves(rules, theirs.contest, POSSESSOR)
        moves += [move for move in its if move in (Fight, Strike, Disengage)]
    if not stands_apart(rules, theirs.contest):
        moves.append(Disrupt)
    moves += [Hurt, Abandon]
    at = {"at": theirs.who.name or theirs.key}
    return [Action(move.verb().capitalize(), move, at) for move in moves]


def tallies(theirs: Member) -> Edit:
    if theirs.key == EXORCIST:
        return Edit("state.exorcist_tally", "state.possessor_tally")
    return Edit(f"state.allies.{theirs.key}.tally", f"state.allies.{theirs.key}.possessor_tally")


def roll(who: Contender) -> Actions:
    """The figures in their EGO roll, and each of the GM's modifiers."""
    held = [key for key in LEVELS if getattr(who, key)]
    named = [edit(who, "modifiers", label=name, entry=name) for name in who.modifiers]
    return [edit(who, "bonus", "ego", "overall_levels", *held), *named]
