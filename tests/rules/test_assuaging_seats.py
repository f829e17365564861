"""The GM's own modifiers, and victims whom players run."""

from helpers import Game
from rules.tables import assuaging, victim

from vade.core.views.shapes import Card
from vade.core.views.visibility import Sight
from vade.systems.assuaging import view


def test_t11_each_modifier_is_in_her_chance_by_name():
    game = Game(assuaging(her={"modifiers": {"new moon": 15, "the bells": -5}}))
    assert game.facts["chance"] == 60
    assert "+15 new moon, -5 the bells" in game.play("feed 60").log()
    assert game.state["pool"] == 14


def test_t9_players_see_the_figures_of_a_victim_whom_they_run():
    scene = Game(assuaging(victim(solar_ka=17, notes="a spy"), victim("Bo", solar_ka=19))).scene
    scene = scene.but(table=scene.table.but(players=("selenim", "victims/Ann")))
    seen = Sight(frozenset(scene.table.players)).admit(view.view(scene))
    (card,) = [shape for shape in seen if isinstance(shape, Card)]
    assert (card.title, card.facts[0].value) == ("Ann", "17")
    assert "19" not in str(seen[:-1])
    assert "spy" not in str(seen)
