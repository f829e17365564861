"""Odds and scripted games whose results come from a separate implementation."""

import pytest
from helpers import CASES as FOLDER
from helpers import Game, beside_checkout, cases, odds_of

from vade.campaign.campaign import Campaign

FILES = sorted(path.relative_to(FOLDER).with_suffix("") for path in FOLDER.rglob("*.jsonl"))
CASES = cases(*(path.as_posix() for path in FILES))


def test_these_are_all_of_the_shared_cases():
    folders = [beside_checkout("cases"), beside_checkout("cases").with_name("next-cases")]
    theirs = {
        path.relative_to(folder): path.read_bytes()
        for folder in folders
        for path in folder.rglob("*.jsonl")
    }
    assert theirs == {
        path.relative_to(FOLDER): path.read_bytes() for path in FOLDER.rglob("*.jsonl")
    }


def by_name(hosts):
    return {(host["name"], key): host[key] for host in hosts for key in ("modifier", "chance")}


@pytest.mark.parametrize("case", [case for case in CASES if "odds" in case.values[0]])
def test_odds(case):
    found = odds_of(case["scene"])
    for key, wanted in case["odds"].items():
        got = getattr(found, key)
        if key == "outcomes":
            wanted, got = dict.fromkeys(got, 0) | wanted, dict.fromkeys(wanted, 0) | got
        elif key == "facts":
            got = {fact: got[fact] for fact in wanted}
        elif key == "hosts":
            got, wanted = by_name(got), by_name(wanted)
            assert list(got) == list(wanted)
        assert got == pytest.approx(wanted, rel=1e-9, abs=1e-9)
    assert sum(found.outcomes.values()) == pytest.approx(1, abs=1e-11)


@pytest.mark.parametrize("case", [case for case in CASES if "script" in case.values[0]])
def test_script_with_the_campaign_closed_between_moves(case, tmp_path):
    path = tmp_path / "campaign.vade"
    with Campaign(path, create=True) as campaign:
        game = Game(case["scene"], campaign)
    for line in case["script"]:
        with Campaign(path) as game.campaign:
            game.play(line)
    with Campaign(path) as game.campaign:
        assert game.turn.outcome == case["outcome"]
        assert {key: game.state[key] for key in case["state"]} == case["state"]
        assert all(rolled.typed for entry in game.campaign.log(None) for rolled in entry.rolls)
