"""The dice of an exorcism: targets, margins, opposed rolls and strikes (X2-X5, X9-X14)."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from vade.core.dice.rolls import Die
from vade.core.errors import IllegalMove
from vade.core.moves import Move, this_move
from vade.core.phrases import Mention
from vade.core.table import Table
from vade.core.views.log import Term, total
from vade.systems.exorcism.fields import (
    EXORCIST,
    POSSESSOR,
    Contesting,
    Disengage,
    Exorcism,
    Press,
    Side,
    Strike,
    other,
)
from vade.systems.exorcism.rules.drains import ego

THREE_D6, D100 = Die(6, 3), Die(100)


class Swing(NamedTuple):
    """What a move does to the tallies of its mover and their opponent, and what else."""

    mover: int = 0
    opponent: int = 0
    disengages: bool = False
    disrupts: bool = False


NOTHING = Swing()
DISRUPTION = Swing(opponent=-1, disrupts=True)


@dataclass(frozen=True)
class Try:
    """A 3d6 roll about to be made. Two with the same numbers are the same to the odds."""

    target: int
    faith: int | None
    terms: tuple[Term, ...] = field(compare=False)
    by: Mention = field(compare=False)
    why: str = field(compare=False)
    rule: str = field(compare=False)


def characteristic_roll(characteristic: int) -> int:
    """HERO's roll for a characteristic: 9, and a fifth of it to the nearest."""
    return 9 + (characteristic + 2) // 5


def roll_terms(scene: Exorcism, side: Side) -> list[Term]:
    """X2."""
    who = scene.contender(side)
    now = ego(who, scene.calendar)
    return [
        Term(f"for EGO {now}", characteristic_roll(now)),
        Term("EGO Roll Levels", who.ego_roll_levels),
        Term("All-EGO Levels", who.all_ego_levels),
        Term("Non-Combat Levels", who.noncombat_levels),
        Term("Overall Levels", who.overall_levels),
        Term("Exorcism Levels", who.exorcism_levels),
        Term("bonus", who.bonus),
    ]


def mind_control(scene: Exorcism) -> Term:
    """X5."""
    effect = scene.possessor.mind_control
    half = 10 if scene.rulings.mind_control_rounding == "nearest" else 0
    return Term(f"for Mind Control {effect}", (effect + half) // 20)


def dcv(scene: Exorcism, side: Side, halved: bool) -> int:
    """X9."""
    who = scene.contender(side)
    return ceil(who.dcv / 2) if halved and not (side == EXORCIST and who.tactical) else who.dcv


def margin(target: int, roll: int) -> int:
    """X3."""
    if roll == 3:
        return max(target - roll, 0)
    return min(target - roll, -1) if roll == 18 else target - roll


def faith_bonus(skill: int, by: Mention, table: Table) -> int:
    """X4."""
    made = margin(skill, table.roll(THREE_D6, by, "for faith", "X4"))
    bonus = max(1, ceil(made / 2)) if made >= 0 else 0
    verdict = f"it adds {bonus}" if bonus else "it adds nothing"
    table.explain(target=[Term("faith skill", skill)], margin=made, verdict=verdict)
    return bonus


def ego_roll(attempt: Try, table: Table) -> int:
    """The margin of one side's EGO roll, after its faith roll."""
    faith = table.settle(faith_bonus, attempt.faith, attempt.by) if attempt.faith else 0
    made = margin(
        attempt.target + faith, table.roll(THREE_D6, attempt.by, attempt.why, attempt.rule)
    )
    verdict = "success" if made >= 0 else "failure"
    table.explain(target=(*attempt.terms, Term("faith", faith)), margin=made, verdict=verdict)
    return made


def exchange(aggressor: Try, defender: Try, adds: bool, loses: bool, table: Table) -> Swing:
    """X10, under the rulings that a defender's failure `adds` and an outdone aggressor `loses`."""

    def judge(a: int, d: int) -> tuple[int, int]:
        if a < 0:
            return a, -a
        if a < d:
            return (a - d, d - a) if loses else (0, 0)
        return a - d if d > 0 or adds else a, 0

    return Swing(*table.pair(ego_roll, aggressor, defender, judge))


def break_off(mover: Try, defender: Try, free: bool, table: Table) -> Swing:
    """X14."""

    def judge(a: int, d: int) -> Swing:
        if a < 0:
            return NOTHING if free else Swing(a, -a)
        return Swing(disengages=a > d)

    return table.pair(ego_roll, mover, defender, judge)


def blow(attack: Try, hurts: int, table: Table) -> Swing:
    """X12."""
    made = margin(attack.target, table.roll(THREE_D6, attack.by, attack.why, attack.rule))
    verdict = "a hit" if made >= 0 else "a miss"
    table.explain(target=attack.terms, margin=made, verdict=verdict, about=(EXORCIST,))
    if made < 0:
        return NOTHING
    return DISRUPTION if hurts == 100 or table.settle(_hurts, hurts, attack.by) else NOTHING


def _hurts(chance: int, by: Mention, table: Table) -> bool:
    hurts = table.roll(D100, by, "to see if it hurts", "X12") <= chance
    verdict = "it hurts" if hurts else "it does not get through"
    table.explain(target=[Term("percent", chance)], verdict=verdict)
    return hurts


def _no_roll(table: Table) -> Swing:
    return NOTHING


Throw = tuple[Callable[..., Swing], tuple[Hashable, ...]]


def throw(scene: Exorcism, side: Side, move: Move, begun: bool) -> Throw:
    """The rule that settles a Phase's move, and its arguments. Play rolls it; odds enumerate it."""
    rulings = scene.rulings
    if isinstance(move, Strike):
        terms = (
            Term("to hit", 11),
            Term("OCV", scene.possessor.ocv or 0),
            Term("DCV", -dcv(scene, EXORCIST, halved=begun)),
            this_move(move.bonus),
        )
        attack = Try(total(terms), None, terms, scene.possessor.roller, "to strike", "X12")
        return blow, (attack, scene.possessor.hurts)
    if not isinstance(move, Contesting):
        return _no_roll, ()
    tries = _aggressor(scene, side, move), _defender(scene, other(side), move)
    if isinstance(move, Disengage):
        return break_off, (*tries, rulings.failed_disengage == "free")
    return exchange, (
        *tries,
        rulings.defender_failure == "adds",
        rulings.lost_exchange == "failure",
    )


def _aggressor(scene: Exorcism, side: Side, move: Contesting) -> Try:
    who = scene.contender(side)
    terms = [*roll_terms(scene, side), this_move(move.bonus)]
    if isinstance(move, Disengage):
        terms.append(Term("to disengage", -1 if side == EXORCIST and who.escape else -5))
    if isinstance(move.faith, int) and not who.believer:
        message = f"Only a Believer rolls for faith (X1), and {who.called} is none."
        raise IllegalMove(message, field="faith", about=(side,))
    faith = None if move.faith == "off" else move.faith or who.faith_skill
    return Try(total(terms), faith, tuple(terms), who.roller, f"to {move.verb()}", move.rule)


def _defender(scene: Exorcism, side: Side, move: Contesting) -> Try:
    who = scene.contender(side)
    terms = [*roll_terms(scene, side), this_move(move.against)]
    if side == POSSESSOR and isinstance(move, Press):
        terms.append(mind_control(scene))
    return Try(total(terms), who.faith_skill, tuple(terms), who.roller, "to defend", move.rule)
