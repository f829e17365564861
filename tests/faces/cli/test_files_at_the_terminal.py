"""The command shows what it read from a file, and names the limit that a file is over."""

import json

import pytest
from helpers import member, sample, vade, vade_json

from vade import systems
from vade.campaign.campaign import Campaign
from vade.inputs import bestiary

SHOWN = ("read as a d4:", "1-3: Bruise", "4: Gash")
SET = "possessed.injury_table=hurts.txt"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "hurts.txt").write_text("1-3 Bruise\n4 Gash\n")
    return tmp_path


def shows_the_table(text):
    return all(line in text for line in SHOWN)


@pytest.mark.parametrize(
    ("args", "script"),
    [
        (["odds", "purification", "--set", SET], ""),
        (["play", "purification", "--set", SET], ""),
        (["play", "purification"], f"set {SET}"),
        (["play", "purification"], f"odds {SET}"),
        (["play", "purification"], f"next {SET}"),
    ],
)
def test_the_table_is_shown(folder, args, script):
    assert shows_the_table(vade(*args, script=script, cwd=folder).stdout)


def test_under_json_it_goes_to_standard_error_or_into_the_log(folder):
    for command in ("odds", "length"):
        done = vade(command, "purification", "--set", SET, "--json", cwd=folder)
        assert json.loads(done.stdout) and shows_the_table(done.stderr)
    done = vade("play", "purification", "--json", script=f"set {SET}", cwd=folder)
    assert json.loads(done.stdout) and shows_the_table(done.stderr)
    done = vade("play", "purification", "--set", SET, "--json", cwd=folder)
    assert shows_the_table(str(json.loads(done.stdout)["log"]))


def test_in_a_campaign(folder):
    vade("play", "purification", "-c", "c.vade", cwd=folder)
    assert shows_the_table(vade("odds", "-c", "c.vade", "--set", SET, cwd=folder).stdout)
    who = ["possessed", "name=Kor", "injury_table=hurts.txt"]
    assert shows_the_table(vade("campaign", "add", "c.vade", *who, cwd=folder).stdout)


@pytest.mark.parametrize(
    ("args", "limit"),
    [
        (["odds", "huge.toml"], 2),
        (["odds", "assuaging", "--set", "victims=huge.xlsx"], 2),
        (["odds", "purification", "--set", "attacker.injury_table=huge.txt"], 2),
        (["odds", "exorcism", "--set", "exorcist.sheet=huge.hdc"], 10),
        (["sheet", "huge.hdc"], 10),
    ],
)
def test_a_huge_file_is_refused_by_the_limit_of_its_kind(tmp_path, args, limit):
    with (tmp_path / args[-1].rpartition("=")[2]).open("wb") as file:
        file.truncate(100_000_000)
    assert f"over the limit of {limit} MB" in vade(*args, cwd=tmp_path, status=2).stderr


def test_one_of_a_list_is_added_from_a_sheet_or_the_bestiary(tmp_path):
    file, sheet = tmp_path / "c.vade", sample("hdc", "6e_darci.hdc")
    vade("campaign", "new", file)
    vade("campaign", "add", file, "allies", f"sheet={sheet}", "ego=21")
    vade("campaign", "edit", file, "Darci", f"sheet={sheet}")
    entry = bestiary.entries(systems.find("assuaging"))[0]
    vade("campaign", "add", file, "victim", f"bestiary={entry.name}", "name=Vi")
    with Campaign(file) as campaign:
        assert member(campaign, "Darci").ego == vade_json("sheet", sheet)["ego"] != 21
        assert member(campaign, "Vi").solar_ka == entry.fields["solar_ka"]
