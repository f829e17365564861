"""A released campaign, and its export, open whole and play on."""

from functools import cache
from pathlib import Path

import pytest
from release.command import (
    CAMPAIGN,
    RELEASES,
    differences,
    each_recorded,
    replay,
    scene,
    texts,
    transcript,
    vade,
    vade_json,
)


@cache
def imported(release, source):
    """The campaign that an export gives, made once in the folder of the first test to ask."""
    if source == "exported again":
        Path("export.json").unlink()
        vade(f"campaign export {CAMPAIGN} -o export.json")
    Path(CAMPAIGN).unlink()
    vade(f"campaign import export.json {CAMPAIGN}")
    return Path(CAMPAIGN).read_bytes()


@pytest.fixture(params=["file", "export", pytest.param("exported again", marks=pytest.mark.soak)])
def source(request, release, copies):
    if request.param != "file":
        Path(CAMPAIGN).write_bytes(imported(release, request.param))


def told(then, now):
    """Of a log, the entries that the release showed. A later one may show others between."""
    known = {(entry["entry"], entry["scene"]) for entry in then}
    return [entry for entry in now if (entry["entry"], entry["scene"]) in known]


def test_there_is_a_recording():
    assert "1.0.0" in RELEASES


def test_every_scene_stands_as_it_did(source, expected):
    for title, then in expected["scenes"].items():
        now = scene(then["scene"])
        now |= {"waits": bool(now["waiting"]), "log": told(then["log"], now["log"])}
        assert not differences(then, now, title)


def test_the_characters_are_known(source, expected):
    for name, figures in expected["characters"].items():
        shown = vade(f'campaign show {CAMPAIGN} "{name}"')
        assert not [each for each in [name, *figures] if each not in shown], shown


def test_the_gm_reads_all_that_was_written(source, expected):
    assert not differences(expected["gm"], told(expected["gm"], transcript()))


def test_players_read_what_they_did_and_no_secret(source, expected):
    def in_scenes(log):
        return [entry for entry in log if entry["scene"] in expected["numbers"].values()]

    then, now = expected["players"], transcript("--players")
    assert not differences(in_scenes(then), told(in_scenes(then), now))
    assert set(texts(then)) <= set(texts(now))
    hidden = set(texts(in_scenes(expected["gm"]))) - set(texts(then))
    assert hidden
    assert not hidden & set(texts(now))


@pytest.mark.parametrize("form", ["markdown", "bbcode", "html", "csv", "json"])
def test_each_format_keeps_the_secrets(expected, form):
    def read(options):
        vade(f"campaign transcript {CAMPAIGN} --format {form} {options} -o told")
        text = Path("told").read_text("utf-8")
        return "\n".join(texts(transcript(options))) if form == "json" else text.replace("\\", "")

    gm, players = read(""), read("--players")
    assert [each for each in expected["secrets"] if each in gm] == expected["secrets"]
    assert [each for each in expected["secrets"] if each in players] == []
    assert [each for each in expected["opened"] if each in players] == expected["opened"]


def test_what_was_revealed_for_good_stays_open(source):
    played = vade_json(f"play blank-possession.toml -c {CAMPAIGN}", "attempt 17 3")
    seen = transcript(f"--players --scene {played['scene']}")
    assert [line["total"] for line in seen[-1]["lines"] if line["kind"] == "roll"] == [17, 3]


def test_the_audit_finds_nothing(source, expected):
    audit = vade_json(f"campaign audit {CAMPAIGN}")
    assert audit["findings"] == []
    assert audit["replayed"] >= expected["audit"]["replayed"]


def test_every_die_is_kept(source, expected):
    assert not differences(expected["dice"], vade_json(f"campaign dice {CAMPAIGN}"))


@pytest.mark.parametrize(
    "source", ["file", pytest.param("export", marks=pytest.mark.soak)], indirect=True
)
@pytest.mark.parametrize(("release", "sequel"), each_recorded("expected", "sequels"))
def test_it_plays_on(source, expected, sequel):
    assert not replay(expected["sequels"][sequel])
    assert vade_json(f"campaign audit {CAMPAIGN}")["findings"] == []
