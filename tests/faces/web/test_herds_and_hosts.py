"""Whose herd a scene from the form has, and whose odds the Attempt button has."""

from helpers import Game
from systems.tables import assuaging, possession, victim

from vade.campaign.campaign import Campaign


def test_the_attempt_button_has_the_odds_of_whoever_is_chosen(table, browse):
    number = table.game(possession(others=[{"name": "Ida", "save": -5}]))
    gm = browse(table.gm, f"scene/{number}").shows("Possessed 47.5%", "#go-attempt")
    gm.fill({"at": "Ida"}, "#move-attempt").shows("Possessed 70.0%", "#go-attempt")
    table.play(number, "set others.Ida.save=-6")
    gm.shows("Possessed 73.8%", "#go-attempt")


def test_a_follow_on_from_the_form_takes_the_herd_only_from_the_scene_that_has_it(server):
    with Campaign(server.path) as campaign:
        home = Game(assuaging(her={"routine": {}}), campaign).number
        side = Game(assuaging(victim("Spy")), campaign).number
    server.submit(f"scene/{side}/next", {})
    assert server.position().scene.followed_in == home
    server.submit(f"scene/{home}/next", {})
    assert server.position().scene.followed_in is None
