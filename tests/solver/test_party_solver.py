"""STUN and a party's contests, against their slow and obvious product."""

from importlib.resources import files
from random import Random

import pytest
from helpers import Game, draft, vade
from solver import slow_party
from systems.tables import exorcism

from vade.app.reports import odds_report
from vade.app.screens import live_odds
from vade.core.errors import BadInput, TooLarge
from vade.core.views.shapes import Bars, Remark
from vade.inputs.drafts import Running
from vade.solver import best_moves, progress, ranking, sweeps, tuning
from vade.solver.cycles import solving
from vade.solver.odds import advice, at_best, lengths, odds
from vade.systems.exorcism.odds import problem

BLOWS = {"ocv": 4, "damage": 3}
STRIKES = {"possessor": "strike"}
TOM = {"name": "Tom", "ego": 13}


def seeded_scene(seed):
    random = Random(seed)

    def chance(p):
        return random.random() < p

    def someone():
        stun = random.randint(2, 7)
        return {
            "ego": random.choice([8, 13, 13, 18, 23]),
            "spd": random.randint(1, 3),
            "rapid": chance(0.5),
            "equilibrium": chance(0.4),
            "immunity": chance(0.3),
            "tenacity": int(chance(0.2)),
            "modifiers": {"bells": random.randint(-1, 1)},
            "dcv": random.randint(2, 7),
            "stun": stun,
            "stun_lost": random.randrange(stun),
            "defence": random.randint(1, 6),
            "rec": random.randint(0, 3),
        }

    size, tactic = seed % 3, random.choice(["strike", "strike", "fight", "act"])
    allies = [someone() | {"name": f"Ally {n}"} for n in range(size)]
    allies.insert(random.randint(0, size), someone() | {"name": "Kit", "bystander": True})
    foe = {"ego": random.choice([13, 18]), "spd": random.randint(1, 3), "ocv": random.randint(0, 4)}
    foe |= {"damage": random.choice([None, 1, 2, 2]), "can_jump": chance(0.8)}
    lead = someone()
    return exorcism(
        lead,
        foe,
        allies=allies,
        start_segment=random.randint(1, 12),
        house={"goal": (6, 3, 2)[size]},
        tactics={"possessor": tactic, "jumps": chance(0.5)},
        rulings={"opening": random.choice(["first_roll", "initiated"])},
        # Near enough to a stalemate, or in one, for a short horizon to show it.
        state={"exorcist_tally": 0 if lead["equilibrium"] else random.choice([0, 0, -19, -21])},
    )


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(45))
def test_the_solver_agrees_with_the_whole_product_of_the_contests(seed):
    values = seeded_scene(seed)
    if seed % 3 == 0 and values["state"]["exorcist_tally"] < -20:
        values["state"] = {}  # alone, that is no problem to solve
    scene = draft(values).scene()
    slow = slow_party.solve(scene, horizon=3)
    for keep in (False, True):
        found = solving.solve(problem(scene, horizon=3), keep)
        figures = {**found.outcomes, **found.means}
        assert set(slow) <= set(figures)
        assert figures == pytest.approx({key: slow[key] for key in figures}, rel=0, abs=1e-12)


@pytest.mark.parametrize("best", ["exorcist", "possessor"])
def test_best_play_with_stun_is_the_same_forwards_and_looked_up(best):
    values = exorcism({"stun": 12, "ego": 18, "escape": True}, BLOWS, house={"goal": 5})
    scene = draft(values | {"tactics": STRIKES | {best: "best"}}).scene()
    assert odds(scene).outcomes == pytest.approx(odds(scene, keep=True).outcomes, abs=1e-10)
    assert odds(scene).means == pytest.approx(odds(scene, keep=True).means, abs=1e-9)


def test_with_stun_the_odds_after_a_move_are_a_look_up():
    game = Game(exorcism({"stun": 12}, BLOWS, house={"goal": 4}))
    advice(at_best(game.scene))
    with progress.watched(lambda done: pytest.fail("it was solved again")):
        for line in ("initiate", "strike 9 8", "recover", "hurt stun=2"):
            scene = at_best(game.play(line).scene)
            assert sum(odds(scene, keep=True).outcomes.values()) == pytest.approx(1)
            assert advice(scene)


def test_a_scene_too_large_to_keep_gets_the_same_advice_forwards(monkeypatch):
    game = Game(exorcism({"stun": 9}, BLOWS, house={"goal": 4}, state={"open": True}))
    scene = at_best(game.play("pass").scene)
    kept = advice(scene)
    monkeypatch.setattr(solving, "LARGEST_KEPT", 0)
    assert list(kept) == ["fight", "act", "strike", "disengage"]
    for move, after in advice(scene).items():
        assert after.best == kept[move].best
        assert after.odds.outcomes == pytest.approx(kept[move].odds.outcomes, abs=1e-10)


def party(**more):
    values = exorcism({"stun": 8}, BLOWS, allies=[TOM | {"stun": 8}], tactics=STRIKES)
    return draft(values | {"house": {"goal": 4}} | more)


def test_how_long_a_party_lasts_ends_at_its_odds():
    scene = party().scene()
    rows = lengths(scene, until=2)
    assert [row.over for row in rows] == sorted(row.over for row in rows)
    for key in ("exorcised", "failed", "knocked_out"):
        assert rows[-1].outcomes[key] == pytest.approx(odds(scene).outcomes[key], abs=1e-9)


def test_what_an_ally_and_armour_are_worth():
    _, now, weighed = ranking.matters(Running(party().scene()))
    chances = {each.lever.label: each.chance for each in weighed}
    alone = odds(party(allies=[]).scene()).outcomes["exorcised"]
    assert chances["Tom only stands by"] == pytest.approx(alone, abs=1e-10)
    assert alone < now < chances["Tom: Defence +1"] < chances["Tom: Defence +4, as from armour"]
    assert chances["Imp: Damage +1d6"] < now


def test_a_sweep_and_tuning_reach_an_allys_fields():
    draft = party()
    axis = sweeps.read_axis(draft.system, "allies.Tom.defence=0..12:4")
    chances = [found.outcomes["exorcised"] for _, found in sweeps.sweep(draft, [axis])]
    assert chances == sorted(set(chances))
    assert tuning.tune(draft, "allies.Tom.defence", chances[2]).value == 8


def test_the_map_is_of_the_one_exorcist_who_is_left():
    game = Game(party().values)
    with pytest.raises(BadInput, match="only for one exorcist"):
        next(best_moves.best_play_maps(game.scene))
    assert at_best(game.scene) is None
    drawn, _ = odds_report.best_play_maps(game.play("abandon", "hurt stun=3").scene)
    assert (drawn.title, drawn.legend.endswith("With 5 STUN left")) == ("Tom's best move", True)


def huge(**tactics):
    side = {"spd": 12, "tenacity": 50}
    return exorcism(side | {"stun": 200}, side | BLOWS, tactics=tactics)


def test_odds_that_are_too_large_are_refused_before_any_solving_and_play_goes_on():
    game = Game(huge(possessor="strike"))
    with progress.watched(lambda done: pytest.fail("it began to solve")):
        with pytest.raises(TooLarge, match="the limit is 12,000,000"):
            odds(game.scene)
        assert live_odds.with_advice(game.play("skip").scene, best_play=False).too_large
    assert game.play("press 10 10").state["exorcist_tally"] == 0


def test_plain_odds_are_given_when_only_best_play_is_too_large():
    shapes = list(odds_report.full_odds(draft(huge() | {"state": {"exorcist_tally": 58}}).scene()))
    assert any(isinstance(shape, Bars) for shape in shapes)
    assert isinstance(shapes[-1], Remark)
    assert "Best play is too large" in shapes[-1].text


def test_the_party_scene_that_is_shipped_has_odds():
    printed = vade("odds", files("vade.systems.exorcism") / "party.toml").stdout
    assert "Knocked out" in printed
    assert "Mother Ysolde, Brother Odo and Doctor Quill all initiate" in " ".join(printed.split())
