"""What can be done by pointing at someone in an exorcism."""

from vade.core.moves import Turn
from vade.core.schema.changes import Change, FieldPath
from vade.core.text import as_label
from vade.core.views.actions import Action, Actions, Edit, changing, edit
from vade.systems.exorcism.fields import ALLIES, EXORCIST, Combatant, Contender
from vade.systems.exorcism.rules.party import Member
from vade.systems.exorcism.rules.stun import stun_left

LEVELS = ("ego_roll_levels", "all_ego_levels", "noncombat_levels", "exorcism_levels")


def on(turn: Turn, who: Combatant) -> list[Action]:
    """The open moves that can be made at them."""
    return [
        Action(as_label(move.verb()), move, {"at": who.called})
        for move, names in turn.targets.items()
        if move in turn.moves and who.called in names
    ]


def way_back(theirs: Member) -> Actions:
    """For one who is out. Whoever was beaten stays so, as the possessor's tally is at its goal."""
    if theirs.out in (None, "failed"):
        return ()
    if stun_left(theirs.who) <= 0:
        return [edit(theirs.who, "stun_lost", label="Heal")]
    standing = ("state",) if theirs.key == EXORCIST else ("state", ALLIES, theirs.key)
    return [changing("Bring back", Change(FieldPath((*standing, "out")), None))]


def tallies(theirs: Member) -> Edit:
    if theirs.key == EXORCIST:
        return Edit("state.exorcist_tally", "state.possessor_tally")
    return Edit(f"state.allies.{theirs.key}.tally", f"state.allies.{theirs.key}.possessor_tally")


def roll(who: Contender) -> Actions:
    """The figures in their EGO roll, and each of the GM's modifiers."""
    held = [key for key in LEVELS if getattr(who, key)]
    named = [edit(who, "modifiers", label=name, entry=name) for name in who.modifiers]
    return [edit(who, "bonus", "ego", "overall_levels", *held), *named]
