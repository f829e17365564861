"""Refereeing a possession, round by round (P1-P4)."""

from typing import NamedTuple

from vade.core.dice.rolls import Die
from vade.core.errors import BadInput
from vade.core.moves import Move, Turn, this_move
from vade.core.odds_models import Chain, Ended, Problem, Step
from vade.core.phrases import Mention
from vade.core.table import Table
from vade.core.views.log import Term, total
from vade.systems.possession.fields import (
    ENTITY,
    TARGET,
    Attempt,
    Outcome,
    Possession,
    State,
    Target,
    ThrowOff,
    Withdraw,
)
from vade.systems.possession.rules import modifier

D20 = Die(20)


class Contest(NamedTuple):
    entity: Mention
    attack: tuple[Term, ...]
    target: Mention
    defence: tuple[Term, ...]
    twenty_wins: bool
    about: tuple[str, ...]  # other sides whose figures are in the defence


def contest(scene: Possession, move: Attempt) -> Contest:
    return Contest(
        scene.entity.roller,
        (Term("bonus", scene.entity.bonus), this_move(move.bonus)),
        scene.target.roller,
        (*modifier.terms(scene), this_move(move.against)),
        scene.rulings.natural_20 == "wins",
        modifier.gives_away(scene),
    )


def takes_over(contest: Contest, table: Table) -> bool:
    """P3."""
    attack = table.roll(D20, contest.entity, "to possess", "P3")
    table.explain(added=contest.attack)
    defence = table.roll(D20, contest.target, "to resist", "P3")
    table.explain(added=contest.defence, about=contest.about)
    lead = attack + total(contest.attack) - defence - total(contest.defence)
    if contest.twenty_wins and 20 in (attack, defence):
        table.tell("P3", "A natural 20 decides it.", about=(ENTITY, TARGET))
        return defence != 20
    verdict = f"The {ENTITY if lead > 0 else TARGET} is ahead by {abs(lead)}."
    table.tell("P3", verdict if lead else "A tie holds.", about=(ENTITY, TARGET))
    return lead > 0


def _outcome(taken: bool, made: int, allowed: int) -> Outcome | None:
    """P4."""
    return "possessed" if taken else "resisted" if made >= allowed else None


def turn(scene: Possession) -> Turn:
    state = scene.state
    if state.outcome:
        moves: dict[type[Move], tuple[str, ...]] = (
            {ThrowOff: ()} if scene.target.possessed_by else {}
        )
        return Turn("The struggle is over", moves, outcome=state.outcome)
    prompt = f"Round {state.attempts + 1}: {scene.entity.called} reaches for {scene.target.called}"
    return Turn(prompt, {Attempt: (ENTITY,), Withdraw: ()}, ENTITY, Attempt)


def play(scene: Possession, move: Move, table: Table) -> Possession:
    entity, target = scene.entity.called, scene.target.called
    if isinstance(move, ThrowOff):
        table.tell("T7", f"{target} throws off {scene.target.possessed_by}.")
        return scene.but(target=_freed(scene.target))
    if not isinstance(move, Attempt):
        table.tell("P4", f"{entity} withdraws: {target} has resisted.", kind="ending")
        return scene.but(state=scene.state.but(outcome="resisted"))
    made = scene.state.attempts + 1
    outcome = _outcome(takes_over(contest(scene, move), table), made, scene.attempts)
    if outcome == "possessed":
        table.tell(
            "P4", f"{entity} possesses {target}, and wholly controls the body.", kind="ending"
        )
        scene = scene.but(target=scene.target.but(possessed_by=entity))
    elif outcome:
        table.tell("P4", f"{target} holds, and has resisted.", kind="ending")
    else:
        table.tell("P3", f"{target} holds, for this round.")
    return scene.but(state=State(attempts=made, outcome=outcome))


def _freed(target: Target) -> Target:
    return target.but(possessed_by=None, threw_off=True)


def ready(scene: Possession, before: Possession | None, table: Table) -> Possession:
    _refuse_the_impossible(scene)
    modifier.refuse_contradictions(scene)
    target, state = scene.target, scene.state
    if state.outcome != (before and before.state.outcome):
        raise BadInput("An outcome comes only from play.", field="state.outcome")
    if state.attempts > scene.attempts:
        message = f"This cannot be fewer than the {state.attempts} already made."
        raise BadInput(message, field="attempts")
    if before is None:
        if target.threw_off and "fought_off_before" not in target.circumstances:
            hint = (
                "has thrown off a possession: consider set target.circumstances+=fought_off_before"
            )
            table.tell("T7", f"{target.called} {hint}", about=(TARGET,), kind="notice")
        if target.possessed_by:
            text = f"{target.called} is already possessed by {target.possessed_by}."
            table.tell("T7", text, about=(TARGET,), kind="notice")
    elif (
        before.target.possessed_by and not target.possessed_by and target.name == before.target.name
    ):
        scene = scene.but(target=_freed(target))
    if not state.outcome and _outcome(False, state.attempts, scene.attempts):
        table.tell("P4", f"No attempt is left: {target.called} has resisted.", kind="ending")
        return scene.but(state=state.but(outcome="resisted"))
    return scene


def _refuse_the_impossible(scene: Possession) -> None:
    """P1, and the pair of P8."""
    if scene.entity.form == "physical":
        message = "It cannot possess in physical form, only as energy or through a fragment (P1)."
        raise BadInput(message, field="entity.form")
    if not scene.entity.adjacent:
        raise BadInput("It must be next to its target (P1).", field="entity.adjacent")
    if not scene.target.living:
        raise BadInput("The target must be a living person or animal (P1).", field="target.living")
    if (scene.target.hp is None) != (scene.target.max_hp is None):
        missing = "hp" if scene.target.hp is None else "max_hp"
        raise BadInput("Give both hp and max_hp, or neither (P8).", field=f"target.{missing}")


def problem(scene: Possession) -> Problem:
    if scene.state.outcome:
        return Ended(scene.state.outcome, ("attempts",))
    each_round = contest(scene, Attempt())

    def step(made: int, table: Table) -> Step:
        outcome = _outcome(table.settle(takes_over, each_round), made + 1, scene.attempts)
        return Step(made + 1, outcome, (1,))

    return Chain(scene.state.attempts, step, ("attempts",))
