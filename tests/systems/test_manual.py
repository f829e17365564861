"""Each game's page of the manual is true: its scene, its moves and its files."""

import re
import tomllib

import pytest
from helpers import ROOT, Game

from vade import systems

AFTER_THE_MOVES = {
    "exorcism": {"exorcist_tally": -2, "possessor_tally": 10, "drain": 10, "jumped": True},
    "possession": {"attempts": 2},
    "purification": {"exchanges": 3, "attacker_injuries": 1, "possessed_injuries": 1},
    "assuaging": {"now": "2027-01-23T00:00", "pool": 10 + 4 + 7 - 3 - 2},
}


def block(name, language):
    page = (ROOT / "docs" / f"{name}.md").read_text("utf-8")
    (only,) = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    return only


@pytest.mark.parametrize("name", AFTER_THE_MOVES)
def test_the_scene_plays_as_the_page_says(name):
    game = Game(tomllib.loads(block(name, "toml"))).play(*block(name, "text").splitlines())
    assert game.state.items() >= AFTER_THE_MOVES[name].items()
    interface = (ROOT / "docs" / "interface.md").read_text("utf-8")
    (listed,) = re.findall(rf"(?m)^\| {name.title()} \|.*", interface)
    assert [key for key in game.state if f"`{key}`" not in listed] == []
    outcomes = {"exorcism": "failed", "possession": "possessed", "purification": "purified"}
    assert game.turn.outcome == outcomes.get(name)


@pytest.mark.parametrize(("name", "rows"), [("purification", 6), ("assuaging", 2)])
def test_the_spreadsheet_is_read(name, rows):
    imported = systems.find(name).file_attachments[0].read(block(name, "csv").encode(), "page.csv")
    assert [len(value) for value in imported.fields.values()] == [rows]
