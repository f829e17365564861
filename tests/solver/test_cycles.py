"""The solver of Turns follows whatever the rules say, and checks all that it guesses."""

from dataclasses import replace
from math import ceil

import numpy as np
import pytest
from helpers import draft

from vade.core.odds_models import Throw
from vade.core.schema.changes import as_changes
from vade.solver.cycles import batches, columns, forward, solving, transitions
from vade.solver.cycles.positions import Unforeseen
from vade.systems.exorcism import odds as exorcism
from vade.systems.exorcism.moves import Act, Press
from vade.systems.exorcism.rules.contest import Swing

RULES = [
    lambda a, b: a + b if a < b else 2 * a - b,
    lambda a, b: max(0, a) + min(b, 1) - abs(-a),
    lambda a, b: ceil(a / 2) + [5, 6, 7][b % 3],
    lambda a, b: {-1: 10, 2: 20}.get(a, b // 2),
    lambda a, b: len(f"{a}{b:+}") if a and not b >= 2 else 0,
    lambda a, b: (a > 0) + (a > 2) - (b > 0) + -(b > 1) + (True - (a > b)),
    lambda a, b: 10 // a + 7 % a + round(9 / a) if a else b**2,
    lambda a, b: 2 ** abs(b) if (a > 0) & (b > 0) | (a < -2) else round(a / 2),
]


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_gives_a_batch_what_it_gives_each_alone(rule):
    down, across = np.arange(-3, 4)[:, None], np.arange(-2, 5)[None]
    found = np.full((7, 7), -99)
    for mask, result in batches.run(rule, [down, across], np.ones((7, 7), bool)):
        assert (found[mask] == -99).all()
        np.copyto(found, batches.column_of(result), where=mask)
    assert found.tolist() == [[rule(a, b) for b in range(-2, 5)] for a in range(-3, 4)]


def fixed(swing, table):
    return swing


def solved(**changed):
    cycle = replace(exorcism.problem(draft("exorcism").scene()), **changed)
    return forward.solve(transitions.spot_of(cycle, in_play=False))


def test_dice_that_depend_on_the_position_are_worked_out_for_each():
    def throw(contest, side, move):
        slows = contest.exorcist_tally >= 6
        return Throw(fixed, (Swing(mover=1 if slows else 3) if move is Press else Swing(),))

    # Presses lead to 3, 6, 7, 8, 9 and 10, with a fight between each and the next.
    assert solved(throw=throw).means == {"rolls": 11}


def test_a_rule_that_leads_out_of_the_likely_positions_is_solved_all_the_same():
    def throw(contest, side, move):
        return Throw(fixed, (Swing(opponent=-4) if move is Act else Swing(mover=1),))

    # Acting before the opening costs the exorcist 4, and initiating gains 1: none of that is usual.
    found = solved(throw=throw)
    assert found.outcomes["failed"] == 1


def test_a_position_that_nothing_foresaw_is_an_error_and_never_a_near_one():
    class Endless(exorcism.Flow):
        def after(self, contest, side, move, swing):
            return contest._replace(initiation_left=contest.initiation_left + 1)

    flow = exorcism.problem(draft("exorcism").scene()).flow
    with pytest.raises(Unforeseen, match="initiation_left=13"):
        solved(flow=Endless(flow.ground_rules, flow.tactics))


ALIKE = {
    "plain": {},
    "with Equilibrium": {"exorcist.equilibrium": True, "possessor.equilibrium": True},
    "with faith": {"exorcist.believer": True, "exorcist.faith_skill": 13},
    "under way": {"state.exorcist_tally": 4, "state.possessor_tally": -2, "state.segment": 8},
    "never ending": {"possessor.ocv": 9, "tactics.possessor": "strike"},
}


@pytest.mark.parametrize("changes", ALIKE.values(), ids=ALIKE)
def test_cycles_solved_as_columns_have_the_odds_that_each_has_alone(changes):
    what = draft("exorcism")
    cycles = [
        exorcism.problem(
            what.scene(as_changes(changes | {"exorcist.bonus": bonus, "possessor.ego": ego}))
        )
        for bonus in (-9, -3, 0, 0, 8)
        for ego in (5, 6, 15)
    ]
    together = columns.solve_alike(cycles)
    assert len(together) == len(cycles)
    for number, cycle in enumerate(cycles):
        alone = solving.solve(cycle, keep=False)
        assert together[number].outcomes == pytest.approx(alone.outcomes, abs=1e-10)
        assert together[number].means == pytest.approx(alone.means, rel=1e-9)


def test_cycles_with_choices_or_blows_are_solved_one_by_one():
    what = draft("exorcism")
    for changes in (
        {"tactics.possessor": "best"},
        {"tactics.possessor": "strike", "possessor.damage": 3},
    ):
        changes |= {"possessor.ocv": 5}
        scenes = [what.scene(as_changes(changes | {"exorcist.bonus": bonus})) for bonus in range(4)]
        cycles = [exorcism.problem(scene) for scene in scenes]
        assert solving.solve_each(cycles) == [solving.solve(each, keep=False) for each in cycles]
