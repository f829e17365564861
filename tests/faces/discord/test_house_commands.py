"""Whatever a house rule calls things, Discord takes the bot's commands."""

import re

import pytest
from discord import app_commands
from faces.discord.club import controls, in_a_club, inputs, labels, said
from helpers import TESTS

from vade import data_folder, systems
from vade.core.errors import RuleFault
from vade.faces.discord import slash
from vade.faces.discord.client import Bot
from vade.house_rules import files

RULE = (TESTS / "toy" / "seance.py").read_text().replace("import ClassVar", "import *")
GIFT = "    gift: int"
SCENE = "    state: State"
WORDS = "Literal[tuple(f'{n}' + 'x' * 90 for n in range(25))]"
FIELDS = {
    "capitals": (GIFT, ['EGO: int = field(1, "EGO", low=0, high=9)']),
    "other scripts": (GIFT, ['İman: int = field(1, "İ")', 'शक्ति: int = field(1, "शक्ति")']),
    "a long name": (GIFT, [f'{"x" * 40}: int = field(1, "{"Long " * 40}")']),
    "no words": (GIFT, ['blank: int = field(1, " ")']),
    "vast": (GIFT, ['vast: int = field(1, "Vast", low=-10**20, high=10**20)']),
    "odd choices": (GIFT, [f'odd: Literal["", "{"y" * 101}"] = field("", "Odd")']),
    "twin choices": (GIFT, ['twin: Literal[1, "1"] = field(1, "Twin")']),
    "many choices": (GIFT, [f'c{n}: {WORDS} = field("0" + "x" * 90, "C")' for n in range(4)]),
    "many fields": (GIFT, [f'f{n}: int = field(1, "F", "{"h" * 200}")' for n in range(40)]),
    "the bot's words": (
        SCENE,
        [f'{key}: int = field(1, "K")' for key in ("interaction", "Settings", "medium_gift")],
    ),
}


@pytest.fixture
def drop():
    def write(text, name="ouija"):
        (data_folder.folder(files.FOLDER) / f"{name}.py").write_text(
            text.replace("seance", name), "utf-8"
        )

    yield write
    systems.use(None)


def with_fields(before, lines):
    return RULE.replace(before, "".join(f"    {line}\n" for line in lines) + before)


def size_if_allowed(node):
    """By the limits in Discord's page on application commands."""
    assert re.fullmatch(r"[-\w\u0900-\u097f]{1,32}", node["name"])
    assert node["name"] == node["name"].lower()
    assert node["description"].strip() and len(node["description"]) <= 100
    assert all(abs(node.get(key, 0)) < 2**53 for key in ("min_value", "max_value"))
    options, choices = node.get("options", []), node.get("choices", [])
    assert len({each["name"] for each in options}) == len(options) <= 25
    assert len({each["value"] for each in choices}) == len(choices) <= 25
    texts = [each[key] for each in choices for key in ("name", "value")]
    assert all(text.strip() and len(text) <= 100 for text in texts)
    own = len("".join([node["name"], node["description"], *texts]))
    return own + sum(map(size_if_allowed, options))


def commands(folder):
    systems.look_again()
    assert not systems.broken_files()
    tree = Bot(folder).tree
    made = {each.name: each.to_dict(tree) for each in tree.get_commands()}
    assert len(made) <= 100
    assert all(size_if_allowed(each) <= 8000 for each in made.values())
    return made


@pytest.mark.parametrize("fields", FIELDS)
def test_any_fields_make_a_command_that_discord_allows(tmp_path, drop, fields):
    drop(with_fields(*FIELDS[fields]))
    names = {each["name"] for each in commands(tmp_path)["ouija"]["options"]}
    assert names >= {"medium", "prepare", "hidden", "settings"}


@in_a_club
async def test_a_field_in_capitals_is_an_option_that_works(club, drop):
    drop(with_fields(*FIELDS["capitals"]))
    systems.look_again()
    await club.restart()
    await club.slash(club.gm, "ouija", medium_ego=7)
    assert club.position.scene.medium.EGO == 7
    await club.slash(club.gm, "set", changes="ego=3")
    assert club.position.scene.medium.EGO == 3


@in_a_club
async def test_more_games_than_discord_has_room_for_can_all_be_played(club, drop):
    for number in range(70):
        drop(RULE, f"a_game_with_a_very_long_name_{number}")
    assert len(commands(club.folder)) == 100
    assert "/example" in said(await club.slash(club.ann, "help"))
    await club.load('system = "a_game_with_a_very_long_name_9"')
    assert "Call" in labels(club.card)


@in_a_club
async def test_a_move_in_another_script_with_a_very_long_choice_is_played(club, drop):
    how = f'    how: Literal["a", "{"y" * 101}"] = field("a", "How")'
    drop(RULE.replace('winner."""', f'winner."""\n{how}').replace("Call", "Позвать"))
    systems.look_again()
    await club.restart()
    await club.load('system = "ouija"')
    await club.press(club.ann, next(x for x in labels(club.card) if x.startswith("Play")))
    form = await club.press(club.ann, labels(club.card)[0])
    await club.ann.submit_modal(form, {})
    assert "The rapport is" in club.log


@pytest.mark.parametrize("letters", [60, 120])
@in_a_club
async def test_a_move_and_a_field_of_any_length_fit_their_controls(club, drop, letters):
    move, key = "C" + "a" * letters, "g" * letters
    rule = with_fields(GIFT, [f'{key}: int = field(1, "Long", low=0, high=9)']).replace(
        "Call", move
    )
    drop(rule.replace('winner."""', f'winner."""\n    {key}: int = field(1, "How")'))
    systems.look_again()
    await club.load('system = "ouija"')
    form = await club.press(club.gm, labels(club.card)[0])
    await club.gm.submit_modal(form, dict.fromkeys(inputs(form), "7"))
    with club.campaign() as campaign:
        assert (campaign.last(1).verb, campaign.last(1).args[key]) == (move.lower(), 7)
    await club.press(club.gm, "Change…", panel := await club.panel())
    await club.choose(club.gm, panel, "group", "medium")
    (option,) = (x for x in controls(panel)[0]["options"] if x["label"] == "Long")
    form = await club.choose(club.gm, panel, "field", option["value"])
    await club.gm.submit_modal(form, dict.fromkeys(inputs(form), "4"))
    assert getattr(club.position.scene.medium, key) == 4
    sent = str([each.json for each in club.env.http_requests if "/commands" not in each.path])
    assert max(map(len, re.findall(r"'custom_id': '(.*?)'", sent))) <= 100


def test_games_and_sides_are_suggested_where_choices_cannot_hold_them():
    def option(labels):
        @app_commands.command()
        @slash.one_of(game=labels)
        async def pick(interaction, game: str): ...

        return pick.get_parameter("game")

    (long,) = option({"ouija": "Ouija " * 30}).choices
    assert len(long.name) == 100
    assert option({"ouija": ""}).choices[0].name == "ouija"
    assert option({f"game{n}": "Game" for n in range(26)}).autocomplete
    assert option({"x" * 101: "Game"}).autocomplete


@in_a_club
async def test_an_installed_game_that_will_not_load_stops_no_other(club, monkeypatch):
    def find(name, find=systems.find):
        if name == "seance":
            raise RuleFault("It has a mistake.")
        return find(name)

    monkeypatch.setattr(systems, "find", find)
    await club.restart()
    await club.start("exorcism")
    assert "Initiate" in labels(club.card)
    assert "EGO" in said(await club.slash(club.gm, "set", changes="exorcist.ego=lots"))
    club.caplog.clear()
