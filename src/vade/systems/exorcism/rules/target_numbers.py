"""What each side must roll under, term by term (X2, X5, X9, X12, X14)."""

from math import ceil
from typing import NamedTuple

from vade.core.modifiers import modifier_terms
from vade.core.time.calendar import Calendar
from vade.core.views.log import Term
from vade.systems.exorcism.fields import (
    EXORCIST,
    POSSESSOR,
    Contender,
    ExorcismRulings,
    Exorcist,
    House,
    Possessor,
)
from vade.systems.exorcism.rules.contest import Contest
from vade.systems.exorcism.rules.drains import ego

BASE = 9  # of every characteristic roll


class Matchup(NamedTuple):
    """One exorcist against the possessor. With their Contest, it is all that a roll can know."""

    exorcist: Exorcist
    possessor: Possessor
    house: House
    rulings: ExorcismRulings
    calendar: Calendar

    def contender(self, side: str) -> Contender:
        return self.exorcist if side == EXORCIST else self.possessor


def nearest(number: int, divided_by: int) -> int:
    """HERO's division: to the nearest whole number, with a half going up."""
    return (2 * number + divided_by) // (2 * divided_by)


def characteristic_roll(characteristic: int) -> int:
    """HERO's roll for a characteristic: 9, and a fifth of it (X2)."""
    return BASE + nearest(characteristic, divided_by=5)


def sheet_terms(who: Contender, calendar: Calendar) -> list[Term]:
    """Someone's EGO roll, with their skill levels (X2)."""
    ego_now = ego(who, calendar)
    return [
        Term("base", BASE),
        Term(f"for EGO {ego_now}", characteristic_roll(ego_now) - BASE),
        Term("EGO Roll Levels", who.ego_roll_levels),
        Term("All-EGO Levels", who.all_ego_levels),
        Term("Non-Combat Levels", who.noncombat_levels),
        Term("Overall Levels", who.overall_levels),
        Term("Exorcism Levels", who.exorcism_levels),
    ]


def roll_terms(matchup: Matchup, side: str) -> list[Term]:
    """A side's EGO roll, with the GM's bonus and modifiers too (X2)."""
    who = matchup.contender(side)
    bonus = Term("bonus", who.bonus)
    return [*sheet_terms(who, matchup.calendar), bonus, *modifier_terms(who.modifiers)]


def defence_terms(matchup: Matchup) -> list[Term]:
    """The possessor's roll against `press`, to which each step of its Mind Control adds (X5)."""
    effect, step = matchup.possessor.mind_control, matchup.house.mind_control_step
    if matchup.rulings.mind_control_rounding == "nearest":
        hold = nearest(effect, divided_by=step)
    else:
        hold = effect // step
    return [*roll_terms(matchup, POSSESSOR), Term(f"for Mind Control {effect}", hold)]


def disengage_penalty(matchup: Matchup, side: str) -> Term:
    """Breaking off has a penalty, and another for an exorcist with Exorcism Escape (X14)."""
    house, escapes = matchup.house, side == EXORCIST and matchup.exorcist.escape
    return Term("to disengage", -(house.escape_penalty if escapes else house.disengage_penalty))


def halved(dcv: int) -> int:
    return ceil(dcv / 2)


def exorcist_dcv(exorcist: Exorcist, contest: Contest) -> int:
    """Half from their first `initiate` on, unless they have Tactical Exorcism (X9)."""
    if contest.begun and not exorcist.tactical:
        return halved(exorcist.dcv)
    return exorcist.dcv


def strike_terms(matchup: Matchup, contest: Contest) -> list[Term]:
    """HERO's attack roll, for the possessor against the exorcist (X12)."""
    return [
        Term("base", 11),
        Term("OCV", matchup.possessor.ocv or 0),
        Term("DCV", -exorcist_dcv(matchup.exorcist, contest)),
    ]
