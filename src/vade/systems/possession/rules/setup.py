"""Checking a possession that starts, or that the GM has changed (P1, P8, P10, T7)."""

from vade.core.errors import BadInput
from vade.core.phrases import Phrase
from vade.core.schema.fields import field_name
from vade.core.table import Table
from vade.core.views.visibility import GM_ONLY
from vade.systems.possession.fields import Possession, Target
from vade.systems.possession.rules import attempt, modifier
from vade.systems.possession.rules.play import freed, possessor_of

CONTRADICTIONS = (
    ("alone", "not_alone"),
    ("alone", "among_friends"),
    ("alone", "among_experts"),
    ("same_alignment", "opposite_alignment"),
)


def ready(scene: Possession, before: Possession | None, table: Table) -> Possession:
    """Check a scene that starts, or that `set` has changed from `before`, and complete it."""
    _check_it_can_possess(scene)
    _check_hit_points(scene.target)
    _check_circumstances(scene)
    _check_state(scene, before)
    if before is None:
        _recall_past_possessions(scene.target, table)
    elif _was_freed(before.target, scene.target):
        scene = scene.but(target=freed(scene.target))
    return _ended_if_out_of_attempts(scene, table)


def _check_it_can_possess(scene: Possession) -> None:
    """The entity must be energy or a fragment, and next to a living target (P1)."""
    if scene.entity.form == "physical":
        message = "It cannot possess in physical form, only as energy or through a fragment (P1)."
        raise BadInput(message, field="entity.form")
    if not scene.entity.adjacent:
        raise BadInput("It must be next to its target (P1).", field="entity.adjacent")
    if not scene.target.living:
        raise BadInput("The target must be a living person or animal (P1).", field="target.living")


def _check_hit_points(target: Target) -> None:
    """Wounds are a share of full hit points, so they mean nothing without that figure (P8)."""
    if target.hp is not None and target.max_hp is None:
        hp, max_hp = field_name(Target, "hp"), field_name(Target, "max_hp")
        raise BadInput(Phrase("Give {} as well as {} (P8).", max_hp, hp), field="target.max_hp")


def _check_circumstances(scene: Possession) -> None:
    """Refuse circumstances that contradict each other, or the alignments (P10)."""
    ticked, at = scene.target.circumstances, "target.circumstances"
    for one, other in CONTRADICTIONS:
        if one in ticked and other in ticked:
            raise BadInput(f"{one} and {other} contradict each other (P10). Keep one.", field=at)
    if not modifier.alignments_decide(scene):
        return
    for row in modifier.ALIGNMENT_ROWS:
        if row in ticked and row != modifier.alignment_row(scene):
            pair = f"{scene.entity.alignment} against {scene.target.alignment}"
            raise BadInput(f"{row} contradicts the alignments, {pair} (P6, P10).", field=at)


def _check_state(scene: Possession, before: Possession | None) -> None:
    """Refuse a position that play could not have reached (T5)."""
    played_outcome = before.state.outcome if before else None
    if scene.state.outcome != played_outcome:
        raise BadInput("An outcome comes only from play.", field="state.outcome")
    if scene.state.attempts > scene.attempts:
        message = f"This cannot be fewer than the {scene.state.attempts} already made."
        raise BadInput(message, field="attempts")


def _recall_past_possessions(target: Target, table: Table) -> None:
    """Remind the GM of the target's record, since no circumstance is inferred (P5, T7)."""
    if target.threw_off and "fought_off_before" not in target.circumstances:
        command = "set target.circumstances+=fought_off_before"
        hint = Phrase("{} has thrown off a possession: consider {}", target, command)
        table.tell("T7", hint, about=(GM_ONLY,), kind="notice")
    if target.possessed_by:
        news = Phrase("{} is already possessed by {}.", target, possessor_of(target))
        table.tell("T7", news, about=(GM_ONLY,), kind="notice")


def _was_freed(before: Target, after: Target) -> bool:
    """Whether the GM has taken away a possessor, and not just brought in another target."""
    if before.name != after.name:
        return False
    return bool(before.possessed_by) and not after.possessed_by


def _ended_if_out_of_attempts(scene: Possession, table: Table) -> Possession:
    """The target has resisted if the GM cuts the attempts down to those already made (P4)."""
    if scene.state.outcome:
        return scene
    outcome = attempt.outcome(taken=False, made=scene.state.attempts, allowed=scene.attempts)
    if outcome is None:
        return scene
    table.tell("P4", Phrase("No attempt is left: {} has resisted.", scene.target), kind="ending")
    return scene.but(state=scene.state.but(outcome=outcome))
