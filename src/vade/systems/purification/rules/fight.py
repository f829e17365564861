"""One exchange of blows (U2-U4), and the fight as the odds see it (U8, U9)."""

from typing import Literal, NamedTuple

from vade.core.dice.rolls import Die
from vade.core.moves import this_move
from vade.core.odds_models import Chain, Ended, Problem, Step
from vade.core.phrases import Mention
from vade.core.table import Table
from vade.core.text import counted
from vade.core.views.log import Term, total
from vade.systems.purification.fields import (
    ATTACKER,
    POSSESSED,
    Exchange,
    Outcome,
    Purification,
    Side,
    Tactics,
)

D20 = Die(20)
BOTH = (ATTACKER, POSSESSED)
MEANS = ("exchanges", "attacker_injuries", "possessed_injuries")
Harm = Literal["no wound", "injury", "purified", "culled"]


class Stance(NamedTuple):
    by: Mention
    terms: tuple[Term, ...]
    purifies: bool


class Blow(NamedTuple):
    loser: Side
    harm: Harm

    @property
    def outcome(self) -> Outcome | None:
        if self.harm == "culled":
            return "attacker_culled" if self.loser == ATTACKER else "possessed_culled"
        return "purified" if self.harm == "purified" else None


def stances(scene: Purification, move: Exchange) -> tuple[Stance, Stance, str]:
    attacker, possessed = scene.attacker, scene.possessed
    return (
        Stance(
            attacker.roller,
            (Term("modifier", attacker.modifier), this_move(move.bonus)),
            attacker.purifies,
        ),
        Stance(
            possessed.roller, (Term("modifier", possessed.modifier), this_move(move.against)), False
        ),
        scene.rulings.effect_on,
    )


def exchange(attacker: Stance, possessed: Stance, effect_on: str, table: Table) -> Blow | None:
    """U2 and U3."""
    ours, theirs = _attack(attacker, table), _attack(possessed, table)
    if ours["total"] == theirs["total"]:
        table.tell("U2", "A tie: nothing happens.", about=BOTH)  # it gives away a hidden total
        return None
    won = ours["total"] > theirs["total"]
    winner, roll, loser = (attacker, ours, POSSESSED) if won else (possessed, theirs, ATTACKER)
    if effect_on != "any" and roll[effect_on] < 11:
        text = f"{winner.by.called} lands an attack, too weak to have an effect."
        table.tell("U3", text, about=BOTH)
        return None
    table.tell("U2", f"{winner.by.called} lands an attack.")
    return Blow(loser, table.settle(effect, winner.by, winner.purifies))


def _attack(stance: Stance, table: Table) -> dict[str, int]:
    natural = table.roll(D20, stance.by, "to attack", "U2")
    table.explain(added=stance.terms)
    return {"natural": natural, "total": natural + total(stance.terms)}


def effect(winner: Mention, purifies: bool, table: Table) -> Harm:
    """U4."""
    roll = table.roll(D20, winner, "for the effect", "U4")
    harm: Harm = "no wound" if roll <= 10 else "injury"
    if roll == 20:
        harm = "culled"
    elif roll == 19 and purifies:
        harm = "purified"
    table.explain(verdict=harm)
    return harm


def _gives_up(tactics: Tactics, attacker: int, possessed: int) -> Outcome | None:
    """U8."""
    limits: list[tuple[int | None, int, Outcome]] = [
        (tactics.attacker_flees_after, attacker, "fled"),
        (tactics.possessed_flees_after, possessed, "fled"),
        (tactics.possessed_submits_after, possessed, "submitted"),
    ]
    return next((outcome for limit, hurt, outcome in limits if limit and hurt >= limit), None)


def assumption(scene: Purification) -> str:
    tactics, attacker, possessed = scene.tactics, scene.attacker.called, scene.possessed.called
    plans = [
        f"{plan} after {counted(injuries, 'injury', 'injuries')}"
        for plan, injuries in (
            (f"{attacker} flees", tactics.attacker_flees_after),
            (f"{possessed} flees", tactics.possessed_flees_after),
            (f"{possessed} submits", tactics.possessed_submits_after),
        )
        if injuries
    ]
    return ", and ".join(plans) or "both fight to the end"


def problem(scene: Purification) -> Problem:
    state, tactics = scene.state, scene.tactics
    start = state.attacker_injuries, state.possessed_injuries
    if outcome := state.outcome or _gives_up(tactics, *start):
        return Ended(outcome, MEANS)
    args = stances(scene, Exchange())
    # Injuries that no tactic counts stay out of the state, which would otherwise have no end.
    counts_ours = bool(tactics.attacker_flees_after)
    counts_theirs = bool(tactics.possessed_flees_after or tactics.possessed_submits_after)

    def step(hurt: tuple[int, int], table: Table) -> Step:
        blow = table.settle(exchange, *args)
        ours, theirs = (blow == Blow(side, "injury") for side in (ATTACKER, POSSESSED))
        hurt = hurt[0] + ours * counts_ours, hurt[1] + theirs * counts_theirs
        return Step(hurt, (blow and blow.outcome) or _gives_up(tactics, *hurt), (1, ours, theirs))

    return Chain(start, step, MEANS)
