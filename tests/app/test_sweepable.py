"""What Sweep and Tune leave out of their lists cannot change the odds."""

from contextlib import suppress
from fnmatch import fnmatchcase

import pytest
from helpers import Game, draft
from systems.tables import exorcism

from vade.app.planning import subjects
from vade.core.errors import VadeError
from vade.core.schema.changes import Change
from vade.core.schema.fields import leaves
from vade.inputs.drafts import Running
from vade.solver.odds import odds


@pytest.mark.parametrize(
    "scene",
    [
        "exorcism possessor.ocv=6 tactics.possessor=strike house.goal=3",
        "exorcism house.goal=3",
        "exorcism house.goal=3 tactics.exorcist=best tactics.possessor=act",
        "possession",
        "purification",
        "assuaging feeding.victims=Porter",
    ],
)
def test_a_field_that_is_left_out_changes_nothing(scene):
    what = Running(draft(scene).scene())
    usual, tried = odds(what.scene()), 0
    idle = [*what.system.no_odds, *what.system.no_odds_in(what.scene())]
    for path, spec in leaves(what.system.scene):
        if any(fnmatchcase(path, each) for each in idle):
            value = not spec.default if spec.kind == "bool" else (spec.choices or [5])[-1]
            with suppress(VadeError):  # some can only forbid the scene
                found, tried = odds(what.scene([Change.set(path, value)])), tried + 1
                assert (found.outcomes, found.means) == (usual.outcomes, usual.means), path
    assert tried


def test_what_is_offered_depends_on_the_scene_and_has_plain_labels():
    game = Game(exorcism({"drains": [{"points": 7}]}, allies=[{"name": "Tom", "ego": 10}]))

    def offered():
        return dict(subjects.adjustable(subjects.underway(game.session, game.number)))

    of_best_play = {"stakes.failed", "house.disengage_penalty"}
    labels = offered()
    assert labels["exorcist.fade"] == "Ann: Exorcism Fade"
    assert labels["exorcist.drains.1.points"] == "Ann: Points (Drain 1)"
    assert labels["state.allies.1.tally"] == "Tom: Ally's tally"
    assert not labels.keys() & {"possessor.fade", *of_best_play}
    game.play("set allies.Tom.bystander=yes tactics.exorcist=best")
    assert of_best_play <= offered().keys() and "allies.1.ego" not in offered()


@pytest.mark.parametrize(
    ("game", "path", "change"),
    [
        ("exorcism", "exorcist.faith_skill", "exorcist.believer=true"),
        ("possession", "target.hp", "target.max_hp=20"),
        ("purification", "state.attacker_injuries", "tactics.attacker_flees_after=2"),
        ("assuaging", "selenim.meta_modifier", "rulings.pool=chawe selenim.con=14"),
    ],
)
def test_a_field_is_offered_only_once_it_can_count(game, path, change):
    without, with_ = (Running(draft(each).scene()) for each in (game, f"{game} {change}"))
    assert path not in dict(subjects.adjustable(without))
    assert path in dict(subjects.adjustable(with_))


def test_a_victim_who_is_not_fed_on_is_not_offered():
    what = Running(draft("assuaging feeding.victims=Odile").scene())
    victims = {path.split(".")[1] for path, _ in subjects.adjustable(what) if "victims" in path}
    assert victims == {"2"}
