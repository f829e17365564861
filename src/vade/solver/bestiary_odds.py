"""The odds of a scene against each foe in its game's bestiary."""

from collections.abc import Sequence
from dataclasses import dataclass

from vade.core.errors import BadInput, IllegalMove, TooLarge
from vade.core.scene import Scene
from vade.core.schema.changes import Change, Changes
from vade.core.schema.fields import leaves
from vade.core.system import System
from vade.inputs import bestiary
from vade.inputs.bestiary import BestiaryEntry
from vade.inputs.drafts import WhatIf
from vade.solver import progress
from vade.solver.goals import goal_named
from vade.solver.odds import joint_odds


@dataclass(frozen=True)
class Foe:
    """`changes` bring the foe in, as `--set` takes them. With no `chance`, `refused` says why."""

    name: str
    rank: str
    chance: float | None
    changes: Changes
    refused: str = ""


def entries(system: System[Scene]) -> list[BestiaryEntry]:
    """Those who stand alone against the players. One of a crowd is no foe."""
    lone = [side for side in system.gm_sides if not system.sides[side].is_list]
    return [entry for entry in bestiary.entries(system) if entry.side in lone]


def foes(what: WhatIf, outcome: str | None = None) -> list[Foe]:
    """Each in the place of the scene's own foe, the least dangerous first."""
    if not (known := entries(what.system)):
        raise BadInput(f"{what.system.title} has no bestiary of foes.")
    goal, found = goal_named(what.system, outcome), []
    what.scene()  # a fault of the scene's own is no foe's
    for number, entry in enumerate(known):
        changes = _bringing(what, entry)
        try:
            with progress.part(number, len(known)):
                chance = goal.chance(joint_odds(what.scene(changes)).outcomes)
        except (BadInput, IllegalMove, TooLarge) as refusal:
            found.append(Foe(entry.name, entry.rank, None, changes, refusal.message))
        else:
            found.append(Foe(entry.name, entry.rank, chance, changes))
    return found


def _bringing(what: WhatIf, entry: BestiaryEntry) -> Changes:
    """A foe that cannot follow the scene's tactic is given the usual one."""
    changes = [Change.set(f"{entry.side}.{bestiary.KEY}", entry.name)]
    tactic = f"tactics.{entry.side}"
    try:
        what.scene(changes)
    except (BadInput, IllegalMove):
        if spec := dict(leaves(what.system.scene)).get(tactic):
            changes.append(Change.set(tactic, spec.default))
    return changes


def nearest(found: Sequence[Foe], wanted: float) -> Foe | None:
    solved = [foe for foe in found if foe.chance is not None]
    return min(solved, key=lambda foe: abs((foe.chance or 0) - wanted), default=None)
