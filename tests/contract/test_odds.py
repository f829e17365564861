"""A position's odds are the average of the odds after each way that `play` can fall."""

from collections import Counter
from functools import cache

import pytest
from contract.playbook import playbook
from contract.playing import SCENES, Step, lines_for, move_of, recording, spaced, step_with
from helpers import draft

from vade import systems
from vade.core.dice.enumeration import spread
from vade.core.dice.rolls import Dice, Rolled
from vade.core.features import HasBestPlay, NeverEnds
from vade.inputs.typed_lines import read_changes
from vade.solver.odds import advice, odds

GAMES = 2
TOLERANCE = 1e-9


def scenes(never_ending):
    found = [
        each
        for each in SCENES
        if isinstance(systems.find(each.values[0]), NeverEnds) == never_ending
    ]
    return pytest.mark.parametrize(("name", "scene"), found)


def running_positions(name, scene):
    games = [game for seed in range(GAMES) for game in recording(name, scene, seed).games]
    running = dict.fromkeys(game.scene for game in games if not game.turn.outcome)
    return spaced(list(running), playbook(name).positions)


def assert_same(found, expected, where):
    """A key that is left out counts as 0."""
    zeros = dict.fromkeys([*found, *expected], 0)
    assert zeros | dict(found) == pytest.approx(zeros | expected, rel=0, abs=TOLERANCE), where


@cache
def average_after(scene, verb):
    """The outcomes and the means, from every result of playing this move."""
    system, move = systems.find(scene.system), move_of(scene, verb)
    outcomes, means = Counter(), Counter()
    for after, chance in spread(system.play, scene, move).chances():
        then = odds(after, keep=True)
        if outcome := system.turn(after).outcome:
            assert then.outcomes == {outcome: 1}
            assert not any(then.means.values())
        this_move = playbook(scene.system).counted(Step(scene, move, after))
        for key, share in then.outcomes.items():
            outcomes[key] += chance * share
        for key in system.means:
            means[key] += chance * (this_move[key] + then.means[key])
    return dict(outcomes), dict(means)


@scenes(never_ending=False)
def test_odds_are_the_average_of_the_odds_after_the_next_move(name, scene):
    system, positions = systems.find(name), running_positions(name, scene)
    assert positions
    for position in positions:
        verb = playbook(name).intended(system, position)
        outcomes, means = average_after(position, verb)
        where = f"{verb} at {system.state(position)}"
        assert sum(outcomes.values()) == pytest.approx(1, rel=0, abs=TOLERANCE), where
        for found in (odds(position), odds(position, keep=True)):
            assert_same(found.outcomes, outcomes, where)
            assert_same(found.means, means, where)


@scenes(never_ending=False)
def test_advice_is_the_average_of_the_odds_after_each_move(name, scene):
    system, compared = systems.find(name), 0
    for position in running_positions(name, scene)[::-3]:
        advised = advice(position)
        for verb, after in advised.items():
            outcomes, _ = average_after(position, verb)
            assert_same(after.odds.outcomes, outcomes, f"{verb} at {system.state(position)}")
            compared += 1
        if advised and isinstance(system, HasBestPlay):
            # The stakes are the players', and the GM's sides play against them.
            choose = min if system.turn(position).side in system.gm_sides else max
            (best,) = [after.odds.value for after in advised.values() if after.best]
            wanted = choose(after.odds.value for after in advised.values())
            assert best == pytest.approx(wanted, rel=0, abs=TOLERANCE)
    assert compared


class Relayed(Dice):
    """Takes each die from the table of `spread`, so that the rule can play at one that logs."""

    def __init__(self, table):
        super().__init__()
        self.table = table

    def roll(self, die, by, why):
        return Rolled(die, (self.table.roll(die, by, why, ""),), by.side, typed=False)


def results_of(scene, move):
    """The outcomes and the means of this one move."""
    book = playbook(scene.system)

    def play(table):
        step = step_with(Relayed(table), scene, move)
        return book.outcome(step), tuple(book.counted(step).items())

    outcomes, means = Counter(), Counter()
    for (outcome, figures), chance in spread(play).chances():
        outcomes[outcome] += chance
        for key, figure in figures:
            means[key] += chance * figure
    return dict(outcomes), dict(means)


@scenes(never_ending=True)
def test_the_odds_of_one_move_are_those_of_playing_it(name, scene):
    system, seen = systems.find(name), set()
    for number, position in enumerate(running_positions(name, scene)):
        obvious = system.turn(position).obvious
        ways = lines_for(position, obvious) if obvious else []
        if allowed := [line for line, is_allowed in ways if is_allowed]:
            # In turn, and the last first, since a group costs most and is listed last.
            line = allowed[-1 - number % len(allowed)]
            move = move_of(position, f"{line} bonus={number}")
            outcomes, means = results_of(position, move)
            found = odds(system.aimed(position, move))
            assert_same(found.outcomes, outcomes, line)
            assert_same(found.means, means, line)
            seen.update(outcomes)
    assert seen == set(system.outcomes)


def test_advice_on_one_more_exchange_counts_its_risk_when_the_tactic_is_to_flee():
    changes = read_changes("tactics.attacker_flees_after=1 state.attacker_injuries=1")
    position = draft("purification").scene(changes)
    outcomes, _ = average_after(position, "exchange")
    assert_same(advice(position)["exchange"].odds.outcomes, outcomes, "exchange")
