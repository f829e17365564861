"""A released campaign with aliases, renames, prep and hidden scenes opens whole and plays on."""

import asyncio
import shutil
from pathlib import Path

import pytest
from release.chronicle import WHISPER
from release.command import (
    CAMPAIGN,
    HERE,
    RELEASES,
    differences,
    recorded,
    replay,
    scene,
    texts,
    transcript,
    vade,
    vade_json,
)
from release.guild import card, meeting, words
from release.table import serving

RECORDED = [each for each in RELEASES if (HERE / each / "chronicle").exists()]
SEQUELS = [(x, title) for x in RECORDED for title in recorded(x, "chronicle/expected")["sequels"]]
TRUE_NAME = "Mormo"
KEPT_APART = {
    "Ines (Possession)": "Ines",
    "Korvus (Exorcism)": "Korvus",
    "Odile (Assuaging)": "Odile",
    "Reyes (Purification)": "Reyes",
    "Zepar (Possession)": "Zepar",
}


@pytest.fixture(params=RECORDED)
def release(request):
    return request.param


@pytest.fixture(autouse=True)
def expected(release, copies):
    shutil.copytree("chronicle", ".", dirs_exist_ok=True)
    return recorded(release, "chronicle/expected")


@pytest.fixture(params=["file", "export", "changed"])
def source(request, expected):
    if request.param == "export":
        Path(CAMPAIGN).unlink()
        vade(f"campaign import export.json {CAMPAIGN}")
    elif request.param == "changed":
        vade(f"campaign add {CAMPAIGN} exorcist name=Newcomer ego=10")


def test_it_stands_and_reads_as_it_did(release, source, expected):
    for title, then in expected["scenes"].items():
        now = scene(then["scene"])
        for who in (*now["state"].get("allies", ()), *now["state"].get("victims", ())):
            who["name"] = KEPT_APART.get(who["name"], who["name"])
        assert not differences(then, now | {"waits": bool(now["waiting"])}, title)
    assert not differences(expected["gm"], transcript()[: len(expected["gm"])])
    dice = expected["dice"]
    if release == "1.1.0":  # its d66 had 66 sides, and is now called 1d66
        dice = [each | {"die": "1d66"} if each["die"] == "d66" else each for each in dice]
    assert not differences(dice, vade_json(f"campaign dice {CAMPAIGN}"))
    assert vade_json(f"campaign audit {CAMPAIGN}")["findings"] == []


def test_players_read_what_they_did(source, expected):
    """But for a true name that a modifier gave away."""
    then = [text.replace("mormo's", "The Voice's") for text in texts(expected["players"])]
    assert texts(transcript("--players")) == then


@pytest.mark.parametrize(("release", "sequel"), SEQUELS)
def test_it_plays_on(expected, sequel):
    assert not replay(expected["sequels"][sequel])
    assert vade_json(f"campaign audit {CAMPAIGN}")["findings"] == []


@pytest.mark.parametrize("release", ["1.1.0"])
def test_namesakes_are_one_person_unless_they_disagree():
    shown = " ".join(vade(f"campaign show {CAMPAIGN} Agnes").split())
    assert all(each in shown for each in ("Fears bells", "Owes a debt", "exorcist", "target"))
    for second, name in KEPT_APART.items():
        assert f"{second} may be the same" in vade(f"campaign show {CAMPAIGN} {name}")
    vade(f'campaign join {CAMPAIGN} Ines "Ines (Possession)"')
    assert "Ines (Possession)" not in vade(f"campaign show {CAMPAIGN}")
    assert vade_json(f"campaign audit {CAMPAIGN}")["findings"] == []


def test_a_saved_character_is_loaded():
    vade("campaign new other.vade")
    vade("campaign load-character other.vade agnes.toml")
    shown = vade("campaign show other.vade Agnes") + vade("campaign show other.vade")
    assert [each for each in ("Fears bells", TRUE_NAME, "Drained of 9") if each not in shown] == []


def test_each_link_plays_what_it_did_and_no_more(release, expected):
    links, hidden = expected["links"], 3  # which players do not count
    numbers = {title: n - (n > hidden) for title, n in expected["numbers"].items()}
    seats = {"Agnes": "undone", "Reyes haunted": "Reyes haunted", "Wren": "after the gap"}
    with serving() as table:
        for seat, title in seats.items():
            page = table.get(links[seat], f"scene/{numbers[title]}").text
            assert f"You play {seat.split()[0]}" in page
            assert TRUE_NAME not in page.replace(f"Is it {TRUE_NAME}?", "")
        fight = f"scene/{numbers['Reyes fights']}"
        assert table.form(links["Reyes fights"], fight, "roll")
        # In 1.1.0 the two were namesakes, each with a seat. Since then they are one person.
        plays_both = "You play" in table.get(links["Reyes haunted"], fight).text
        assert plays_both == (release != "1.1.0")


@pytest.mark.parametrize("release", RECORDED[1:])
def test_a_post_keeps_its_form_and_a_whisper_its_secret(source, expected):
    with serving() as table:
        gm, players = (
            table.get(link, "transcript?format=html&secrets=yes").text
            for link in (table.gm, table.players)
        )
    assert "She <em>listens</em>." in players
    assert WHISPER in gm
    assert WHISPER not in players


def test_a_discord_seat_is_kept(expected):
    async def visit():
        async with meeting() as guild:
            guild.repost(expected["posts"]["chapel"])
            await guild.ann.slash(guild.chapel, "say", text="Still here.")
            assert "Brother Tom: Still here." in words(card(guild.chapel))

    asyncio.run(visit())
