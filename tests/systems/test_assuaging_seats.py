"""The GM's own modifiers, and victims whom players run."""

from helpers import Game
from systems.tables import PLAYERS, assuaging, shapes, victim

from vade.core.views.shapes import Grid


def test_t11_each_modifier_is_in_her_chance_by_name():
    game = Game(assuaging(her={"modifiers": {"new moon": 15, "the bells": -5}}))
    assert game.facts["chance"] == 60
    assert "+15 new moon, -5 the bells" in game.play("feed 60").log()
    assert game.state["pool"] == 14


def test_t9_players_see_the_figures_of_a_victim_whom_they_run():
    herd = victim(solar_ka=17, notes="a spy"), victim("Bo", solar_ka=19)
    seen = shapes(Game(assuaging(*herd, table={"players": ["selenim", "Ann"]})), seat=PLAYERS)
    (herd,) = [shape for shape in seen if isinstance(shape, Grid)]
    assert [row[2] for row in herd.rows] == ["Solar-Ka 17; Feels fear 4", ""]
    assert "19" not in str(seen[:-1])
    assert "spy" not in str(seen)


def test_t6_a_victim_who_is_met_does_not_bring_another_scenes_situation():
    there = victim("Bo", solar_ka=7, distance=9, visible=False, stranger=True, willing=True)
    here = Game(assuaging(her={"name": "Amy"}), Game(assuaging(there)).campaign)
    bo = here.play("meet Bo").scene.victims[-1]
    assert (bo.solar_ka, bo.distance, bo.visible, bo.stranger, bo.willing) == (
        7,
        0,
        True,
        False,
        False,
    )


def test_a12_her_player_is_not_told_that_the_victim_is_an_immortal():
    game = Game(assuaging(victim(kind="nephilim"))).play("feed 30")
    assert "Immortal" in game.log()
    assert "Immortal" not in game.log(PLAYERS)
