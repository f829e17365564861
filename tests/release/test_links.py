"""The links that a release handed out open with the same rights."""

import json
from pathlib import Path

import pytest
from release.command import CAMPAIGN, scene, texts, transcript, vade
from release.table import serving

PLAYERS = ("spectators", "named", "unnamed")


@pytest.fixture
def table(copies):
    with serving() as running:
        yield running


def test_each_link_shows_what_it_did(table, expected):
    links, numbers = expected["links"], expected["numbers"]
    assert (table.gm, table.players) == (links["gm"], links["spectators"])
    assert table.get(links["revoked"]).status_code == 404
    assert "Gloam" in table.get(links["named"]).text
    assert "Brisa" in table.get(links["spectators"]).text

    drained, asked = f"scene/{numbers['drained']}", "transcript?format=json&secrets=yes"
    assert "The verger has the key" in table.get(table.gm, drained).text
    assert table.get(table.gm, asked).json() == transcript()
    assert table.get(table.gm, "transcript?format=json").json() == transcript("--players")
    for link in map(links.get, PLAYERS):
        page = table.get(link, drained).text
        assert "Máire" in page
        assert not [secret for secret in expected["secrets"] if secret in page]
        assert table.get(link, asked).json() == transcript("--players")
        assert table.get(link, "backup").is_client_error
        assert table.get(link, "export").is_client_error
    for form in ("markdown", "bbcode", "html", "csv"):
        text = table.get(table.players, f"transcript?format={form}&scene={numbers['culled']}").text
        assert "Serafa" in text
        assert "Ysolde" not in text

    Path("backup.vade").write_bytes(table.get(table.gm, "backup").content)
    Path("served.json").write_text(json.dumps(table.get(table.gm, "export").json()))
    vade("campaign import served.json served.vade")
    assert transcript(campaign="backup.vade") == transcript(campaign="served.vade") == transcript()


def test_each_link_plays_only_its_own_part(table, expected):
    links, numbers = expected["links"], expected["numbers"]

    def only(seat, title, verb, **typed):
        number = numbers[title]
        form, before = table.form(links[seat], f"scene/{number}", verb), scene(number)
        for other in {*PLAYERS, "revoked"} - {seat}:
            assert table.send(links[other], form, **typed).is_client_error, other
        assert scene(number) == before
        assert not table.send(links[seat], form, **typed).is_error
        assert len(texts(scene(number)["log"])) > len(texts(before["log"]))
        return scene(number)

    answered = only("named", "waiting", "roll", dice="16")
    then = expected["sequels"]["the waiting dice are answered"][0]["gives"]["printed"]
    assert answered["waiting"] is None
    assert answered["state"].items() >= then["state"].items()
    assert only("unnamed", "unnamed", "initiate")["state"]["to_act"] == "possessor"
    assert only("gm", "unnamed", "act")["state"]["to_act"] == "exorcist"

    # A named seat follows its character, and an unnamed one stays behind.
    for title, seat, follows in (("waiting", "named", True), ("unnamed", "unnamed", False)):
        vade(f"play -c {CAMPAIGN} --scene {numbers[title]}", "next possessor.name=Soot")
        address = f"scene/{transcript()[-1]['scene']}"
        assert table.form(table.gm, address, "initiate")
        assert bool(table.form(links[seat], address, "initiate")) == follows
