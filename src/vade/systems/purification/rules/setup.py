"""Checking a purification that starts, or that the GM has changed (U1, U8, T7)."""

from vade.core.errors import BadInput
from vade.core.phrases import Phrase, SwitchOn
from vade.core.schema.fields import field_name
from vade.core.table import Table
from vade.systems.purification.fields import (
    ATTACKER,
    POSSESSED,
    Attacker,
    Fighter,
    Purification,
    Tactics,
)
from vade.systems.purification.rules import injuries
from vade.systems.purification.rules.injuries import our_table

NO_PACT = "Without an Angelic Pact, only killing the host ends the possession (U1)."


def ready(scene: Purification, before: Purification | None, table: Table) -> Purification:
    """Check a scene that starts, or that `set` has changed from `before`, and complete it."""
    _check_intent(scene.attacker)
    _check_tactics(scene)
    played_outcome = before.state.outcome if before else None
    if scene.state.outcome != played_outcome:
        raise BadInput("An outcome comes only from play.", field="state.outcome")
    for side in (ATTACKER, POSSESSED):
        who = scene.fighter(side)
        if who.injury_table != (before.fighter(side).injury_table if before else None):
            _check_new_table(who, table)
    if before is None and scene.possessed.purified:
        news = Phrase("{} had been purified, and is now possessed again.", scene.possessed)
        table.tell("T7", news, kind="notice")
        return scene.with_fighter(scene.possessed.but(purified=False))
    return scene


def _check_new_table(who: Fighter, table: Table) -> None:
    """A table must fit the dice that it names, and ours must not pass for the source's (U5)."""
    if not (rows := who.injury_table):
        return
    if (die := injuries.named_dice(rows)) and die != injuries.from_rows(rows).die:
        raise BadInput(
            f"A table that is rolled on {die} needs one injury for each roll from {die.totals[0]} "
            f"to {die.totals[-1]}, in rows such as {die.totals[0]}: Bruise.",
            field=f"{who.side}.injury_table",
        )
    if rows == our_table():
        news = Phrase("{}'s injury table is vade's own: the source publishes none.", who)
        table.tell("U5", news, about=(who.side,), kind="notice")


def _check_intent(attacker: Attacker) -> None:
    """Only an attacker with a pact can mean to purify (U1)."""
    if attacker.intent == "purify" and not attacker.pact:
        pact, intent = SwitchOn(*field_name(Attacker, "pact")), field_name(Attacker, "intent")
        message = Phrase("{} {}, or change {} to kill.", NO_PACT, pact, intent)
        raise BadInput(message, field="attacker.intent")


def _check_tactics(scene: Purification) -> None:
    """A plan to submit needs the attacker's pact, and rules out a plan to flee (U8)."""
    if not scene.tactics.possessed_submits_after:
        return
    at = "tactics.possessed_submits_after"
    if scene.tactics.possessed_flees_after:
        other = field_name(Tactics, "possessed_flees_after")
        raise BadInput(Phrase("Give this or {}, not both (U8).", other), field=at)
    if not scene.attacker.pact:
        raise BadInput(NO_PACT, field=at)
