"""House rules that were written for a release still play. Their figures are worked out here."""

import json
import shutil
from pathlib import Path

import pytest
from release.command import HOUSE, RELEASES, differences, texts, with_house
from release.table import serving

# For a test that reads no recording, and so is the same for every release.
once = pytest.mark.parametrize("release", RELEASES[-1:])


def ask(line, script="", **more):
    status, out, errors = with_house(f"{line} --json", script, **more)
    assert status == 0, errors
    return json.loads(out)


@once
def test_the_manuals_seance():
    # A walk from 0 to 3 or -3, which goes up when d6 + 1 beats d6.
    answered = 1 / (1 + (15 / 21) ** 3)
    assert ask("odds seance")["outcomes"]["answered"] == pytest.approx(answered, abs=1e-9)
    played = ask("play seance --set gift=2", "call 4 2\ncall 1 3\ncall 2 3\ncall 6 1\ncall 6 6")
    assert not differences({"outcome": "answered", "state": {"rapport": 3}}, played)


@once
def test_the_vigil_has_odds():
    # Two hours, each kept on 2d6 + 1 of at least 7, or of 8 if the haunt wins ties.
    then = [
        {"outcomes": {"dawn": kept**2, "broken": 1 - kept**2}, "facts": {"needs": 6}}
        for kept in (26 / 36, 21 / 36)
    ]
    assert not differences(then, ask("sweep vigil --vary rulings.ties"))


@once
def test_the_vigil_plays():
    sets = "set motto=Hold charms=salt,iron keepsakes+=locket oil=0.25 dread=8 ties=haunt"
    script = f"{sets}\ndoze\nundo\nset mood=raging\nkeep_watch help_given=2 6\nkeep_watch 3+4"
    played = ask("play vigil", script)
    then = {"outcome": "broken", "state": {"hours": 1, "scars": 1}, "facts": {"needs": 7}}
    assert not differences(then, played)
    assert {"The air changes.", "Wren outlasts a raging haunt."} <= {*texts(played["log"])}
    sums = texts(played["log"][-1:])[0].lower()
    assert all(word in sums for word in ("to stay calm", "nerve", "shaken")), sums


@once
@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("set lit=false", "A vigil needs a lit lamp."),
        ("set mood=raging\ndoze", "Nobody could sleep through that."),
        ("set nerve=6", "nerve"),
    ],
)
def test_the_vigil_refuses(script, message):
    status, out, errors = with_house("play vigil --json", script)
    assert (status, out) == (2, "")
    assert message in errors


def test_a_stored_vigil_plays_on():
    # The scar lasts into the next scene, where the record outweighs what the scene gives.
    assert ask("play -c house.vade", "keep_watch 2")["state"] == {"hours": 1, "scars": 3}
    assert ask("play vigil -c house.vade --set scars=0")["state"] == {"hours": 0, "scars": 3}


def test_the_table_draws_the_vigil_and_keeps_its_secrets():
    with serving("house.vade") as table:
        gm, players = (table.get(link, "scene/1").text for link in (table.gm, table.players))
    for shown in ("Hours kept", "burning low", "Carried"):
        assert shown in gm
        assert shown in players
    assert "quite raging" in gm
    assert "An hour passes." in players
    assert "raging" not in players


def test_the_audit_reports_a_changed_rule():
    rule = Path(shutil.copytree(HOUSE, "changed"), "vigil.py").absolute()
    rule.write_text(rule.read_text().replace("margin > 0", "margin > 9"))
    (finding,) = ask("campaign audit house.vade", house=rule.parent)["findings"]
    assert not differences({"entry": 2, "scene": 1, "move": "keep_watch"}, finding)
    assert finding["difference"]
