"""The dice of an exorcism: margins, faith, opposed rolls and strikes (X3, X4, X10, X12, X14)."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from math import ceil
from typing import NamedTuple

from vade.core.dice.rolls import Die
from vade.core.errors import IllegalMove
from vade.core.moves import Move, this_move
from vade.core.odds_models import Throw
from vade.core.phrases import Mention, Phrase
from vade.core.table import Table
from vade.core.views.log import Term, total
from vade.systems.exorcism.fields import Contender, ExorcismRulings, other
from vade.systems.exorcism.moves import Contesting, Disengage, Press, Strike
from vade.systems.exorcism.rules import target_numbers
from vade.systems.exorcism.rules.contest import NOTHING, Contest, Swing, disruption
from vade.systems.exorcism.rules.target_numbers import Matchup

THREE_D6, D100 = Die(6, 3), Die(100)
Judge = Callable[[int, int], Swing]  # of the aggressor's margin and the defender's


@dataclass(frozen=True)
class SuccessRoll:
    """A roll of 3d6 that is about to be made. The odds compare only its numbers."""

    target: int
    faith_skill: int | None
    terms: tuple[Term, ...] = field(compare=False)
    by: Mention = field(compare=False)
    why: str = field(compare=False)
    rule: str = field(compare=False)
    about: tuple[str, ...] = field(default=(), compare=False)  # who else has a figure in it


def margin(target: int, roll: int) -> int:
    """By how much 3d6 succeed or fail. A 3 always succeeds, and an 18 always fails (X3)."""
    if roll == 3:
        return max(target - roll, 0)
    if roll == 18:
        return min(target - roll, -1)
    return target - roll


def faith_bonus(skill: int, by: Mention, table: Table) -> int:
    """What a Believer's faith adds to their next EGO roll: half its margin, at least 1 (X4)."""
    made = margin(skill, table.roll(THREE_D6, by, "for faith", "X4"))
    bonus = max(1, ceil(made / 2)) if made >= 0 else 0
    verdict = f"it adds {bonus}" if bonus else "it adds nothing"
    table.explain(target=[Term("faith skill", skill)], margin=made, verdict=verdict)
    return bonus


def ego_roll(roll: SuccessRoll, table: Table) -> int:
    """The margin of one side's EGO roll, after any faith roll."""
    faith = table.settle(faith_bonus, roll.faith_skill, roll.by) if roll.faith_skill else 0
    made = margin(roll.target + faith, table.roll(THREE_D6, roll.by, roll.why, roll.rule))
    verdict = "success" if made >= 0 else "failure"
    table.explain(target=(*roll.terms, Term("faith", faith)), margin=made, verdict=verdict)
    return made


@cache  # the odds ask for each of these hundreds of times
def failure(by: int) -> Swing:
    """The aggressor's tally falls, and the defender's rises by as much."""
    return Swing(mover=-by, opponent=by)


@cache
def gain(points: int) -> Swing:
    return Swing(mover=points)


def exchange(rulings: ExorcismRulings, attack_margin: int, defence_margin: int) -> Swing:
    """What `press` or `fight` does to the tallies, given the two margins (X10)."""
    if attack_margin < 0:
        return failure(-attack_margin)
    if attack_margin < defence_margin:
        return (
            failure(defence_margin - attack_margin)
            if rulings.lost_exchange == "failure"
            else NOTHING
        )
    if defence_margin < 0 and rulings.defender_failure == "ignored":
        return gain(attack_margin)
    return gain(attack_margin - defence_margin)


def break_off(rulings: ExorcismRulings, attack_margin: int, defence_margin: int) -> Swing:
    """Whether `disengage` ends the contest, given the two margins (X14)."""
    if attack_margin < 0:
        return NOTHING if rulings.failed_disengage == "free" else failure(-attack_margin)
    return Swing(disengages=True) if attack_margin > defence_margin else NOTHING


@cache  # the odds know a judge that they have met before
def _under(rulings: ExorcismRulings, rule: Callable[..., Swing]) -> Judge:
    return partial(rule, rulings)


def opposed_roll(
    aggressor: SuccessRoll, defender: SuccessRoll, judge: Judge, table: Table
) -> Swing:
    """Both sides always roll, the aggressor first."""
    return table.pair(ego_roll, aggressor, defender, judge)


class Blow(NamedTuple):
    """What stands between a hit and harm: a percentage, or dice of damage and a defence."""

    hurts: int
    damage: int | None
    defence: int
    cost: int  # of a disruption


def strike(attack: SuccessRoll, blow: Blow, table: Table) -> Swing:
    """A strike that hits and hurts is a disruption (X12)."""
    made = margin(attack.target, table.roll(THREE_D6, attack.by, attack.why, attack.rule))
    verdict = "a hit" if made >= 0 else "a miss"
    table.explain(target=attack.terms, margin=made, verdict=verdict, about=attack.about)
    if made < 0:
        return NOTHING
    if blow.damage:
        return table.settle(_damage, Die(6, blow.damage), blow, attack.by, attack.about)
    if blow.hurts < 100 and not table.settle(_gets_through, blow.hurts, attack.by):
        return NOTHING
    return disruption(blow.cost)


def _damage(dice: Die, blow: Blow, by: Mention, about: tuple[str, ...], table: Table) -> Swing:
    """The victim loses the total less their defence, if that is 1 or more (X24)."""
    stun = table.roll(dice, by, "for damage", "X24") - blow.defence
    table.explain(added=[Term("defence", -blow.defence)], about=about)
    return disruption(blow.cost, stun) if stun >= 1 else NOTHING


def _gets_through(chance: int, by: Mention, table: Table) -> bool:
    hurts = table.roll(D100, by, "to see if it hurts", "X12") <= chance
    verdict = "it hurts" if hurts else "it does not get through"
    table.explain(target=[Term("percent", chance)], verdict=verdict)
    return hurts


def _no_roll(table: Table) -> Swing:
    return NOTHING


def throw(matchup: Matchup, contest: Contest, side: str, move: Move) -> Throw[Swing]:
    """The dice of a Phase's move. Play rolls them, and the odds try every way they can fall."""
    if isinstance(move, Strike):
        terms = [*target_numbers.strike_terms(matchup, contest), this_move(move.bonus)]
        victim, possessor = matchup.exorcist, matchup.possessor
        attack = replace(_roll(possessor, terms, None, "to strike", move), about=(victim.part,))
        blow = Blow(possessor.hurts, possessor.damage, victim.defence, matchup.house.disruption)
        return Throw(strike, (attack, blow))
    if isinstance(move, Contesting):
        aggressor = _aggressor(matchup, side, move)
        defender = _defender(matchup, other(side), move)
        judge = _under(matchup.rulings, break_off if isinstance(move, Disengage) else exchange)
        return Throw(opposed_roll, (aggressor, defender, judge))
    return Throw(_no_roll, ())


def _roll(
    who: Contender, terms: list[Term], faith: int | None, why: str, move: Move
) -> SuccessRoll:
    return SuccessRoll(total(terms), faith, tuple(terms), who.roller, why, move.rule)


def _aggressor(matchup: Matchup, side: str, move: Contesting) -> SuccessRoll:
    who = matchup.contender(side)
    terms = [*target_numbers.roll_terms(matchup, side), this_move(move.bonus)]
    if isinstance(move, Disengage):
        terms.append(target_numbers.disengage_penalty(matchup, side))
    return _roll(who, terms, _faith_skill(who, move), f"to {move.verb()}", move)


def _faith_skill(who: Contender, move: Contesting) -> int | None:
    """The mover's own, unless this move leaves it out or names another (X4)."""
    if move.faith is None:
        return who.faith_skill
    if move.faith == "off":
        return None
    if not who.believer:
        message = Phrase("Only a Believer rolls for faith (X1), and {} is none.", who)
        raise IllegalMove(message, field="faith", about=(who.part,))
    return move.faith


def _defender(matchup: Matchup, side: str, move: Contesting) -> SuccessRoll:
    who = matchup.contender(side)
    if isinstance(move, Press):
        terms = target_numbers.defence_terms(matchup)
    else:
        terms = target_numbers.roll_terms(matchup, side)
    return _roll(who, [*terms, this_move(move.against)], who.faith_skill, "to defend", move)
