"""Stale buttons, hostile text, Discord's limits, and things that go wrong."""

import io
import json
import re
import zipfile

import discord
import pytest
from faces.discord.club import controls, in_a_club, inputs, labels, private, said, words
from helpers import TESTS

from vade import data_folder, systems
from vade.faces.discord import messages
from vade.faces.discord.client import Bot
from vade.faces.discord.transport import dispatch
from vade.faces.discord.views import news
from vade.house_rules import files

NASTY = "@everyone <@123456789012345678> **b** ```x [a](https://e.example) ||s|| discord.gg/x"


@in_a_club
async def test_a_double_click_changes_nothing_and_shows_the_present_card(club):
    await club.start("seance")
    old = club.card
    # The second click of a pair comes before the first has taken the buttons away.
    club.env.inject_error("PATCH", "/channels/*/messages/*", status=404)
    await club.press(club.ann, "Call", old)
    head, posts = club.position.head, len(club.posts)
    shown = private(await club.press(club.ann, "Call", old))
    assert "nothing was changed" in shown.content
    assert shown.embeds[0].description == club.card.embeds[0].description
    assert (club.position.head, len(club.posts)) == (head, posts)
    await club.press(club.ann, "Call", shown)
    assert club.position.head != head


@in_a_club
async def test_a_stale_panel_or_form_changes_nothing(club):
    panel = await club.start("assuaging")
    form = await club.press(club.ann, "Feed")
    await club.restart()  # after which the panel no longer follows the scene
    await club.slash(club.gm, "advance", by="1d")
    head = club.position.head
    assert "moved on" in said(await club.ann.submit_modal(form, {"victims": ["0"]}))
    await club.press(club.gm, "Hibernate", panel)
    assert "moved on" in panel.content
    assert "5 Jan 2027 22:00" in words(panel)
    assert club.position.head == head
    await club.restart()
    await club.start("seance")
    await club.press(club.gm, "Hibernate", panel)
    assert "out of date" in panel.content
    assert "Call" in labels(panel)


@in_a_club
async def test_an_unknown_button_is_answered(club):
    view = discord.ui.View().add_item(discord.ui.Button(label="Old", custom_id="vade:gone:1:1:"))
    view.stop()
    await club.env.bot.get_channel(club.channel.id).send(view=view)
    assert "out of date" in said(await club.press(club.ann, "Old"))


@in_a_club
async def test_no_name_can_ping_or_format(club):
    await club.slash(club.gm, "purification", attacker=NASTY, possessed="# " + NASTY[::-1])
    await club.slash(club.gm, "move", move="exchange", dice="18 2 15")
    await club.slash(club.gm, "move", move="describe", options=f'who=possessed text="{NASTY}"')
    refusal = private(await club.slash(club.gm, "set", changes=f'attacker.modifier="{NASTY}"'))
    texts = [*map(words, club.posts), words(refusal), words(await club.panel())]
    assert all("everyone" in text for text in texts)
    for text in texts:
        live = re.sub(r"\\.", "", text)
        for mark in (
            "@everyone",
            "<@1234",
            "**b**",
            "```",
            "[a]",
            "://",
            "||",
            "discord.gg",
            "\n# ",
        ):
            assert mark not in live


@in_a_club
async def test_no_text_makes_the_bot_read_a_path(club):
    secret = club.folder / "secret.txt"
    secret.write_text("Swordfish\n")
    change = f"possessed.injury_table='{secret}'"
    scene = f'system = "purification"\n{change}'.encode()
    await club.start("purification")
    for command, options in [
        ("load", {"file": ("scene.toml", scene)}),
        ("purification", {"settings": change}),
        ("example", {"game": "purification", "settings": change}),
        ("next", {"changes": change}),
        ("set", {"changes": change}),
        ("move", {"move": "set", "options": change}),
        ("character", {"name": "Korvus", "changes": f"injury_table='{secret}'"}),
    ]:
        assert "Upload it instead" in said(await club.slash(club.gm, command, **options)), command
    await club.slash(club.gm, "close")
    terms = {"opponent": club.bo, "side": "purification.attacker", "settings": change}
    assert "Upload it instead" in said(await club.slash(club.ann, "duel", **terms))


@in_a_club
async def test_a_large_herd_with_long_names_fits(club):
    names = [f"{number:04}" + "*🦇" * 98 for number in range(100)]
    herd = "name,solar_ka\n" + "".join(f"{name},10\n" for name in names)
    options = {"selenim": "*🦇" * 100, "selenim_core": 15, "victims": ("herd.csv", herd.encode())}
    panel = private(await club.slash(club.gm, "assuaging", **options))
    await club.press(club.ann, labels(club.card)[-2])
    assert "/status has the rest" in words(club.card)
    form = await club.press(club.ann, "Feed")
    assert "options" not in inputs(form)["victims"]
    await club.ann.submit_modal(form, {"victims": names[99]})
    assert "rolls d100" in club.card.content
    crowd = ",".join(names[:25])
    drained = await club.slash(club.gm, "move", move="drain points=1", options=f"victims={crowd}")
    status = private(await club.slash(club.gm, "status"))
    assert (await status.attachments[0].read()).decode().count("\n**0") == 100
    overview = private(await club.slash(club.gm, "campaign"))
    for message in [*club.posts, panel, status, overview, private(drained)]:
        assert len(message.content.encode("utf-16-le")) <= 2 * 2000
        assert len(words(message).encode("utf-16-le")) <= 2 * (6000 + len(message.content) * 2)
        assert all(len(each["custom_id"]) <= 100 for each in controls(message))


@pytest.mark.parametrize("game", ["exorcism", "possession", "purification"])
@in_a_club
async def test_the_longest_names_fit(club, game):
    sides = club.env.bot.tree.get_command(game).parameters
    names = [each.display_name for each in sides if each.display_name in systems.find(game).sides]
    panel = await club.start(game, " ".join(f"{s}.name={s[:3]}{'*' * 197}" for s in names))
    await club.press(club.gm, labels(panel)[0], panel)
    assert club.position.can_undo or club.position.waiting
    assert await club.gm.autocomplete(club.channel, "character", "name", "") == []


@in_a_club
async def test_a_large_transcript_is_zipped_or_refused(club, monkeypatch):
    await club.start("seance")
    await club.slash(club.gm, "move", move="note " + "knock " * 300)
    monkeypatch.setattr(messages, "LARGEST_UPLOAD", 1000)
    (file,) = private(await club.slash(club.gm, "transcript", campaign=True)).attachments
    assert file.size <= 1000
    assert b"knock" in zipfile.ZipFile(io.BytesIO(await file.read())).read("campaign-gm.md")
    monkeypatch.setattr(messages, "LARGEST_UPLOAD", 100)
    assert "too large" in said(await club.slash(club.gm, "transcript"))


@in_a_club
async def test_bad_files_are_refused(club):
    assert "not TOML" in said(await club.slash(club.gm, "load", file=("a.toml", b"= =")))
    sheet = ("a.png", b"\x89PNG")
    assert "attach a .hdc" in said(await club.slash(club.gm, "exorcism", exorcist_sheet=sheet))


def test_the_commands_fit_discords_limits(tmp_path):
    bot = Bot(tmp_path)
    assert bot.intents == discord.Intents(guilds=True)

    def length(node):
        assert re.fullmatch(r"[a-z0-9_-]{1,32}", node["name"])
        assert 1 < len(node["description"]) <= 100
        options, choices = node.get("options", []), node.get("choices", [])
        assert len(options) <= 25 and len(choices) <= 25
        assert all(len(each["name"]) <= 100 and len(each["value"]) <= 100 for each in choices)
        own = len(node["name"] + node["description"] + json.dumps(choices))
        return own + sum(map(length, options))

    commands = [each.to_dict(bot.tree) for each in bot.tree.get_commands()]
    assert all(length(each) <= 4000 and each["contexts"] == [0] for each in commands)


@in_a_club
async def test_a_crash_is_answered_in_private_and_the_scene_can_be_shown(club, monkeypatch):
    await club.start("seance")
    monkeypatch.setattr(news, "_of_move", lambda *_: 1 / 0)
    assert "went wrong" in said(await club.press(club.ann, "Call"))
    assert "went wrong" in said(await club.slash(club.ann, "move", move="call"))
    await club.slash(club.ann, "scene")
    assert f":{club.position.head}:" in controls(club.card)[0]["custom_id"]
    assert "ZeroDivisionError" in club.caplog.text
    club.caplog.clear()


@in_a_club
async def test_a_damaged_campaign_is_reported_without_its_path(club):
    club.loose_file().write_bytes(b"not a database" * 100)
    text = said(await club.slash(club.gm, "campaign"))
    assert "damaged" in text
    assert ".vade" not in text
    assert await club.gm.autocomplete(club.channel, "move", "move", "") == []
    club.caplog.clear()


@in_a_club
async def test_play_goes_on_where_the_bot_may_not_post(club):
    club.env.inject_error("*", "/channels/*", status=403, times=None)
    await club.start("seance")
    await club.press(club.ann, "Call")
    await club.slash(club.gm, "move", move="note hush")
    await club.slash(club.ann, "move", move="call")
    assert club.log.count("The rapport is") == 2
    assert "hush" not in club.log


@in_a_club
async def test_a_solver_that_runs_out_of_time_leaves_the_panel_usable(club, monkeypatch):
    club.env.panels_have_odds = True
    monkeypatch.setattr(dispatch, "SOLVER_SECONDS", -1)
    panel = await club.start("exorcism", "exorcist.ego=31 exorcist.tenacity=3")
    assert "seconds allowed" in words(panel)
    assert "Initiate" in labels(panel)
    assert "seconds allowed" in said(await club.slash(club.gm, "odds"))


@in_a_club
async def test_a_move_whose_post_fails_goes_out_as_a_follow_up(club):
    await club.start("seance")
    club.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    await club.press(club.ann, "Call")
    assert club.log.count("The rapport is") == 1


@in_a_club
async def test_a_move_that_cannot_be_posted_at_all_comes_with_the_next(club):
    await club.start("seance")
    for path in ("/channels/*/messages", "/webhooks/*"):
        club.env.inject_error("POST", path, status=503)
    assert "That is saved" in said(await club.press(club.ann, "Call"))
    assert "The rapport is" not in club.log
    await club.press(club.ann, "Call")  # the card was brought up to date where it stood
    assert club.log.count("The rapport is") == 2
    await club.slash(club.ann, "scene")
    assert club.log.count("The rapport is") == 2


@in_a_club
async def test_a_file_that_is_away_for_a_moment_is_not_begun_again(club):
    await club.start("seance")
    path = club.loose_file()
    away = path.rename(club.folder / "away")
    assert "sync tool" in said(await club.press(club.ann, "Call"))
    assert not path.exists()
    away.rename(path)
    await club.press(club.ann, "Call")
    assert "The rapport is" in club.log
    club.caplog.clear()


@in_a_club
async def test_the_gm_switches_what_the_odds_assume(club):
    club.env.panels_have_odds = True
    panel = await club.start("exorcism", "possessor.ocv=5")
    assert "always fights" in words(panel)
    panel = private(await club.press(club.gm, "Assume best play", panel))
    assert "both sides play their best" in words(panel)
    assert "79.4" not in words(panel)


@in_a_club
async def test_a_channel_goes_on_when_its_scenes_house_rule_is_gone(club):
    rule = data_folder.folder(files.FOLDER) / "ouija.py"
    rule.write_text((TESTS / "toy" / "seance.py").read_text().replace("seance", "ouija"))
    try:
        systems.look_again()
        await club.load('system = "ouija"')
        assert club.position.system.name == "ouija"
        rule.unlink()
        systems.look_again()
        refusal = said(await club.press(club.ann, labels(club.card)[0]))
        assert str(rule.parent) not in refusal
        await club.start("exorcism")
        assert "Initiate" in labels(club.card)
    finally:
        systems.use(None)
