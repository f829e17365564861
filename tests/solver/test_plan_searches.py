"""Planning's searches, against slow and obvious ones that try everything."""

from collections import Counter
from contextlib import suppress
from types import SimpleNamespace

import pytest
from helpers import draft

from vade.app.planning.tools import Planner
from vade.core.errors import BadInput, IllegalMove
from vade.core.schema.changes import FieldPath, as_changes
from vade.core.schema.paths import spec_at
from vade.core.views.shapes import Grid
from vade.solver import forecast, goals, offers, ranking, tuning
from vade.solver.focus import focused
from vade.solver.goals import goal_named
from vade.solver.lives import Reading
from vade.solver.odds import joint_odds


def every_value(what, path):
    spec, found = spec_at(what.system.scene, FieldPath.read(path))[1], {}
    for value in range(int(spec.low), int(spec.high) + 1):
        with suppress(BadInput, IllegalMove):
            changes = goals.varied(what.scene(), as_changes({path: value}))
            found[value] = joint_odds(what.scene(changes)).outcomes
    return found


@pytest.mark.parametrize(
    ("name", "path", "outcome", "wanted"),
    [
        ("assuaging", "selenim.core", "success", 0.9),  # criticals eat into it, step by step
        ("assuaging", "feeding.bonus", "success", 0.9),
        ("assuaging", "victims.1.solar_ka", "success", 0.9),
        ("exorcism", "exorcist.ego", "exorcised", 0.3),
        ("possession", "target.save", "possessed", 0.5),
    ],
)
def test_tuning_misses_no_value(name, path, outcome, wanted):
    what = focused(draft(name))
    chances = {value: odds.get(outcome, 0) for value, odds in every_value(what, path).items()}
    tuned = tuning.tune(what, path, wanted, goal_named(what.system, outcome))
    assert abs(tuned.chance - wanted) == pytest.approx(
        min(abs(chance - wanted) for chance in chances.values())
    )
    assert tuned.first <= tuned.value <= tuned.last
    for value in range(tuned.first, tuned.last + 1):
        assert chances[value] == pytest.approx(tuned.chance)


def with_odds(monkeypatch, chance_at):
    """A possession whose odds are any curve of the entity's Might, as a house rule's may be."""

    def odds(scene):
        return SimpleNamespace(outcomes={"possessed": chance_at(scene.entity.might)})

    monkeypatch.setattr(tuning, "joint_odds", odds)
    monkeypatch.setattr(offers, "joint_odds", odds)
    return draft("possession")


def test_one_lucky_value_is_found(monkeypatch):
    what = with_odds(monkeypatch, lambda might: 0.5 if might == 37 else 0.1)
    tuned = tuning.tune(what, "entity.might", 0.5)
    assert (tuned.first, tuned.value, tuned.last, tuned.untried) == (37, 37, 37, 0)
    assert [(each.path, each.value) for each in offers.offers(what, 0.5).offers] == [
        ("entity.might", 37)
    ]


def test_with_no_time_to_try_every_value_a_peak_is_still_found_and_the_rest_counted(monkeypatch):
    monkeypatch.setattr(tuning, "PATIENCE", 0)
    what = with_odds(monkeypatch, lambda might: 0.5 - abs(might - 31) / 300)
    tuned = tuning.tune(what, "entity.might", 0.6)
    assert tuned.value == 31
    assert 150 < tuned.untried < 200
    assert f"{tuned.untried} values" in str(list(Planner(what).tune("60%", path="entity.might")))


def test_the_smallest_herd_is_found_where_a_larger_one_starves_her():
    # She prefers the easy victims, and enough of those fill her week for a point each.
    easy = {"solar_ka": 5, "intensity": 1}
    rich = {"solar_ka": 20, "intensity": 7, "stranger": True}
    herd = [*[easy] * 4, rich, *[easy] * 3]
    victims = [{"name": f"V{at}", "willing": True, **each} for at, each in enumerate(herd)]
    her = {"core": 20, "pool": 1, "sheltered": True}
    values = {"selenim": her, "victims": victims, "rulings": {"willing": "automatic"}}
    scene = draft({"system": "assuaging", **values}).scene()
    plan = forecast.read_plan(scene, {"weeks": 1, "spend": 9})
    hunger = [
        forecast.forecast(scene, plan.but(herd=size), 20).periods[-1].risks["hunger"].value
        for size in range(10)
    ]
    assert hunger == [1, 1, 1, 1, 1, 0, 1, 1, 1, 1]
    assert forecast.smallest(scene, plan, "hunger", 0.05).size == 5


def test_a_few_unlucky_runs_rule_no_herd_out():
    def is_lost(unlucky):
        runs = Counter({Reading(0, (True,)): unlucky})
        return forecast._Aim(0, under=0.02).is_lost(runs, 400, may_be_exact=True)

    assert [is_lost(unlucky) for unlucky in (1, 5, 6)] == [False, False, True]  # 0.02**6 < 1e-9


def tables(what):
    return {each.title: each.rows for each in Planner(what).matters() if isinstance(each, Grid)}


def test_each_result_has_one_row_and_the_cheapest_way_to_it_is_named():
    found = tables(draft("exorcism"))
    gains = [gain for _, _, gain in found["One change, the largest first"]]
    assert len(gains) == len(set(gains)) == 13
    assert [row[:2] for row in found["What the exorcist should buy next"]] == [
        ["Sister Agnes: EGO Roll Levels +1", "2"],
        ["Sister Agnes: Exorcist Tenacity +1", "1"],
        ["Sister Agnes: Exorcism Equilibrium", "2"],
    ]


def test_an_ally_is_offered_every_buy():
    what = draft("exorcism").changed(
        as_changes({"allies": [{"name": "Odo", "ego": 15, "believer": True}]})
    )
    _, _, weighed = ranking.matters(what)

    def buys(side):
        return {
            each.lever.changes[0].path.steps[-1]
            for each in weighed
            if each.lever.side == side and each.lever.points
        }

    assert buys("allies") == buys("exorcist") | {"exorcism_levels"}
    rows = tables(what)["What the allies should buy next"]
    levels = [row[:2] for row in rows if "Levels" in row[0]]
    assert levels == [["Odo: Exorcism Levels +1", "1"]]
