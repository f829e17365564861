"""Checking a possession that starts, or that the GM has changed (P1, P8, P10-P12, T7)."""

from collections import defaultdict
from collections.abc import Collection

from vade.core.errors import BadInput, located
from vade.core.phrases import Phrase, choice, listing
from vade.core.schema.fields import field_name
from vade.core.table import Table
from vade.core.time.calendar import Calendar
from vade.core.views.visibility import GM_ONLY
from vade.systems.possession.fields import (
    ENTITY,
    OTHERS,
    PERSONAL,
    TARGET,
    Candidate,
    Entity,
    Possession,
)
from vade.systems.possession.rules import attempt, failed_saves, hosts, modifier
from vade.systems.possession.rules.circumstances import label

CONTRADICTIONS = (
    ("alone", "not_alone"),
    ("alone", "among_friends"),
    ("alone", "among_experts"),
    ("same_alignment", "opposite_alignment"),
)


def completed(who: Entity | Candidate, ruleset: object, calendar: Calendar) -> Entity | Candidate:
    """Date any failed save that came without a date (P12)."""
    return failed_saves.dated(who, calendar) if isinstance(who, Candidate) else who


def ready(scene: Possession, before: Possession | None, table: Table) -> Possession:
    """Check a scene that starts, or that `set` has changed from `before`, and complete it."""
    _check_it_can_possess(scene.entity)
    _check_contradictions(scene.surroundings, "surroundings")
    for number, who in enumerate(scene.people):
        with located(under=f"{OTHERS}.{number}" if number else TARGET):
            _check_person(scene, who)
    _check_state(scene, before)
    earlier = {who.name: who for who in before.people} if before else {}
    for who in scene.people:
        who = failed_saves.with_casters(who, scene.entity)
        if (was := earlier.get(who.name)) is None:
            _recall_past_possessions(who, table)
        elif was.possessed_by and not who.possessed_by:
            who = hosts.thrown_off(who)
        scene = scene.with_person(who)
    if before:
        _tell_of_circumstances(scene, before, table)
    warning = hosts.one_body_warning(scene)
    if warning and not (before and hosts.one_body_warning(before) == warning):
        table.tell("P12", warning, about=(GM_ONLY,), kind="notice")
    return attempt.recounted(scene, before, table)


def _check_it_can_possess(entity: Entity) -> None:
    """The entity must be energy or a fragment, and next to its target (P1)."""
    if entity.form == "physical":
        message = "It cannot possess in physical form, only as energy or through a fragment (P1)."
        raise BadInput(message, field="entity.form")
    if not entity.adjacent:
        raise BadInput("It must be next to its target (P1).", field="entity.adjacent")


def _check_person(scene: Possession, who: Candidate) -> None:
    if not who.living:
        raise BadInput("The target must be a living person or animal (P1).", field="living")
    _check_hit_points(who)
    _check_contradictions(who.circumstances, "circumstances")
    together = {*who.circumstances, *scene.surroundings}
    _check_contradictions(together, "circumstances", ", and the surroundings count for everyone")
    _check_alignment_rows(scene, who, together)


def _check_hit_points(who: Candidate) -> None:
    """Wounds are a share of full hit points, so they mean nothing without that figure (P8)."""
    if who.hp is not None and who.max_hp is None:
        hp, max_hp = field_name(Candidate, "hp"), field_name(Candidate, "max_hp")
        raise BadInput(Phrase("Give {} as well as {} (P8).", max_hp, hp), field="max_hp")


def _check_contradictions(ticked: Collection[str], at: str, why: str = "") -> None:
    """Refuse circumstances that contradict each other (P10)."""
    for one, other in CONTRADICTIONS:
        if one in ticked and other in ticked:
            message = "Two circumstances, {} and {}, contradict each other{} (P10). Keep one."
            raise BadInput(Phrase(message, choice(one), choice(other), why), field=at)


def _check_alignment_rows(scene: Possession, who: Candidate, ticked: Collection[str]) -> None:
    """Refuse an alignment row that the two alignments rule out (P10)."""
    if not modifier.alignments_decide(scene, who):
        return
    for row in modifier.ALIGNMENT_ROWS:
        if row in ticked and row != modifier.alignment_row(scene, who):
            pair = f"{scene.entity.alignment} against {who.alignment}"
            where = "" if row in who.circumstances else ", in the surroundings,"
            message = "The circumstance {}{} contradicts the alignments, {} (P6, P10)."
            raise BadInput(Phrase(message, choice(row), where, pair), field="circumstances")


def _check_state(scene: Possession, before: Possession | None) -> None:
    """Refuse a position that play could not have reached (T5)."""
    played_outcome = before.state.outcome if before else None
    if scene.state.outcome != played_outcome:
        raise BadInput("An outcome comes only from play.", field="state.outcome")
    if scene.state.host and played_outcome != "possessed":
        raise BadInput("A host is taken only in play.", field="state.host")
    if scene.state.attempts > scene.attempts:
        message = f"This cannot be fewer than the {scene.state.attempts} already made."
        raise BadInput(message, field="attempts")


def _recall_past_possessions(who: Candidate, table: Table) -> None:
    """Remind the GM of a newcomer's record, since no circumstance is inferred (P5, T7).

    Players are not told, as it may have happened in a hidden scene (T15).
    """
    if hosts.may_have_fought_off(who):
        hint = Phrase("{} has thrown off a possession, so you may tick Fought off before.", who)
        table.tell("T7", hint, about=(GM_ONLY,), kind="notice")
    if who.possessed_by:
        news = Phrase("{} is already possessed by {}.", who, hosts.possessor_of(who))
        table.tell("T7", news, about=(GM_ONLY,), kind="notice")


def _tell_of_circumstances(scene: Possession, before: Possession, table: Table) -> None:
    """Say for whom each has come or gone, whether it is their own or everyone's (P5, P11).

    Those whom players run are named apart from the rest, so that players can read the line (T9).
    """
    earlier, players = {who.name: who for who in before.people}, scene.table.players
    changed = defaultdict[tuple[str, bool, bool], list[Candidate]](list)
    for who in (who for who in scene.people if who.name in earlier):
        was, now = earlier[who.name], modifier.applying(scene, who)
        on_record = {*who.circumstances} ^ {*was.circumstances} if who.name else set()
        told_anyway = on_record.intersection(PERSONAL)  # as every change to a record is (T6)
        for key in sorted((now ^ modifier.applying(before, was)) - told_anyway):
            changed[key, key in now, who.side in players or who.name in players].append(who)
    for (key, counts, _), people in changed.items():
        what = f"{label(key)} ({scene.house.worths()[key]:+}) {'now' if counts else 'no longer'}"
        about = [who.part for who in people] + [ENTITY] * (key in modifier.ALIGNMENT_ROWS)
        news = Phrase("{} counts for {}.", what, listing(people, most=len(people)))
        table.tell("P5", news, about=tuple(about))
