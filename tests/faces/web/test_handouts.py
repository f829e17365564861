"""Rules cards and character cards: each one page, and none with a secret."""

import re

import helpers
import pytest
from faces.web.driving import text_of

from vade.campaign.campaign import Campaign
from vade.core.schema.changes import from_json

GAMES = ("exorcism", "possession", "purification", "assuaging")
TALENTS = ("believer", "escape", "equilibrium", "rapid", "tactical", "immunity")
LEVELS = ("ego_roll_levels", "all_ego_levels", "noncombat_levels", "exorcism_levels", "tenacity")


def start(server, game, changes):
    with Campaign(server.path) as campaign:
        draft = helpers.draft(game).changed(from_json(changes))
        return campaign.start(draft, fresh_names=True).scene


def pages(tab):
    printed = (tab.page.pdf(format=paper) for paper in ("A4", "Letter"))
    return [len(re.findall(rb"/Type\s*/Page\b", pdf)) for pdf in printed]


def test_each_rules_card_prints_on_one_page(table, browse):
    player = browse(table.players)
    for game in GAMES:
        assert pages(player.go(f"rules/{game}/card").shows(game.title(), "h1")) == [1, 1], game


@pytest.mark.parametrize(
    ("game", "changes", "said"),
    [
        (
            "exorcism",
            {f"exorcist.{key}": True for key in TALENTS}
            | {f"exorcist.{key}": 1 for key in LEVELS}
            | {"exorcist.drains": [{"points": 5}]},
            "EGO Roll18 or less (9 base, +3 for EGO 13",
        ),
        ("purification", {"attacker.injuries": ["A very long wound " * 25] * 200}, "Injuries"),
        ("assuaging", {"selenim.routine": {}}, "Her Pool holds30"),
    ],
)
def test_a_crowded_character_card_prints_on_one_page(table, browse, game, changes, said):
    start(table, game, changes)
    player = browse(table.players, phone=True).press("Handouts")
    player.click("nav a:nth-of-type(3)").shows(said)
    assert pages(player) == [1, 1]
    assert player.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_players_get_only_the_cards_that_they_may_know(table):
    wounded = {"attacker.injuries": ["Bitten by Belial"], "attacker.notes": "a traitor"}
    secret = {"possessed.name": "Belial", "possessed.alias": "The Voice"}
    at = f"scene/{start(table, 'purification', wounded | secret)}"

    def card(place, link):
        return table.get(f"{at}/handouts?of={place}", link)

    assert card(2, table.players).status_code == 404
    assert "Belial Purification For the GM alone" in text_of(card(2, table.gm).text)
    table.post(f"{at}/move/reveal", what="possessed")
    for link in (table.players, table.gm):  # the GM's is to be handed over
        both = card(1, link).text + card(2, link).text
        assert "Bitten by The Voice" in both
        assert not re.search("Belial|traitor", both)
    table.post(f"{at}/move/reveal", what="scene", hide="true")
    assert table.get(f"{at}/handouts", table.players).status_code == 404


def test_a_character_has_a_card_before_any_scene(table):
    table.submit("character/exorcism/exorcist", {"name": "Odo", "ego": "14", "spd": "3"})
    address = "character/exorcism/exorcist/card?_name=Odo"
    assert f'href="{address}"' in table.get(table.person("Odo")).text
    said = "EGO Roll 12 or less (9 base, +3 for EGO 14) Phases in Segments 4, 8, 12"
    assert said in text_of(table.get(address).text)
    assert table.get(address, table.players).status_code == 403


def test_a_card_from_a_record_is_marked_unless_players_may_know_all_of_it(server):
    def is_marked(side, name):
        card = server.get(f"character/purification/{side}/card?_name={name}")
        return "For the GM alone" in card.raise_for_status().text

    with Campaign(server.path) as campaign:
        for side, name, figures in [
            ("possessed", "Korvus", {}),
            ("attacker", "Tavi", {}),
            ("attacker", "Belial", {"alias": "The Voice"}),
            ("attacker", "Orla", {"injuries": ["Bitten by Belial"]}),
        ]:
            campaign.edit("purification", side, name, from_json(figures))
    assert is_marked("possessed", "Korvus") and not is_marked("attacker", "Tavi")
    assert is_marked("attacker", "Belial") and is_marked("attacker", "Orla")
    cast = {"attacker": {"name": "Tavi"}, "possessed": {"name": "Korvus"}}
    with Campaign(server.path) as campaign:
        swapped = {"system": "purification", "table": {"players": ["possessed"]}} | cast
        campaign.start(helpers.draft(swapped))
    assert is_marked("attacker", "Tavi") and not is_marked("possessed", "Korvus")


def test_the_gms_transcript_has_a_name_of_its_own(table):
    number = table.game("exorcism")
    asked = {
        ("secrets=yes", table.gm): "table-gm.md",
        ("", table.gm): "table-players.md",
        ("secrets=yes", table.players): "campaign-players.md",
        (f"secrets=yes&scene={number}&format=csv", table.gm): f"table-scene-{number}-gm.csv",
    }
    for (query, link), name in asked.items():
        assert f'"{name}"' in table.get(f"transcript?{query}", link).headers["content-disposition"]


@pytest.mark.parametrize("path", ["new", "new/exorcism", "new/assuaging", "campaign"])
def test_no_file_input_goes_by_extensions_which_ios_may_not_know(table, path):
    inputs = re.findall(r'<input type="file"[^>]*>', table.get(path).text)
    assert inputs and not any("accept" in each for each in inputs)
