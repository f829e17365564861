"""What is played at the web table or a terminal reaches Discord, once, and only its readers."""

import asyncio
import re

import pytest
from faces.discord.club import Club, in_a_club, inputs, labels, private, said, words
from faces.web.driving import Table
from helpers import Game, draft

from vade.app.playing import play
from vade.app.session import NO_SCENE, Session
from vade.core.moves import LONGEST_POST, Advance, Say, Whisper
from vade.core.views.visibility import Seat
from vade.faces.discord import stored
from vade.faces.discord.client import Bot
from vade.faces.discord.transport import outbox

RITE = """
system = "exorcism"
exorcist = { name = "Agnes", ego = 18, rapid = true }
possessor = { name = "Legion", alias = "The Voice", ego = 9 }
allies = [{ name = "Tom", ego = 14, rapid = true }]
"""


async def rite(club):
    await club.load(RITE)
    await club.press(club.ann, "Play Agnes")
    await club.press(club.bo, "Play Tom")


def elsewhere(club, *lines, number=1):
    with club.campaign() as campaign:
        Game.at(campaign, number).play(*lines)


def as_player(club, name, move):
    with club.campaign() as campaign:
        seat = Seat(people=frozenset([campaign.people().required(name).id]))
        play.move(Session(campaign, seat), 1, move)


def begin(club, scene):
    with club.campaign() as campaign:
        campaign.start(draft(scene), fresh_names=True)


@in_a_club
async def test_the_table_and_the_bot_share_a_campaign_that_has_a_history(club):
    with Table(path := club.folder / "chronicle.db") as table:
        table.play(table.game("seance"), "say Long ago.")
        await club.env.restart_bot(Bot(club.folder, path))
        club.env.bot.dispatcher.servers.owners.add(club.manager.id)
        assert "/admit" in said(await club.slash(club.gm, "campaign", deferred=False))
        await club.slash(club.manager, "gm add", who=club.gm)
        await club.slash(club.gm, "scene", number=1)
        await club.slash(club.gm, "say", text="From Discord.")
        assert "From Discord." in table.said(table.players)
        table.post("scene/1/move/say", text="From the table.")
        await club.wait()
        assert "From the table." in club.card.content and "Long ago" not in club.log
        other = Club(club.env, club.folder)
        owner = other.guild.add_member(club.manager.user)
        await club.env.settle()
        assert "another server" in said(await other.slash(owner, "admit", deferred=False))


@in_a_club
async def test_moves_come_once_and_in_order_however_the_bot_restarts(club):
    await rite(club)
    await club.move("skip")
    panel = await club.panel()
    await club.slash(club.bo, "ping")
    club.asked_for_pings.add(club.bo.id)
    elsewhere(club, "press 9 11")
    await club.wait()
    assert "Agnes rolls 3d6" in club.card.content and "Legion rolls" in panel.content
    assert club.pinged == [club.bo.id]
    elsewhere(club, "say One.", "undo", "say Two.")
    await club.restart()
    await club.slash(club.ann, "say", text="Three.")
    await club.restart()
    await club.wait()
    told = re.findall(r"One\.|Two\.|Three\.|(?:~~)?🎲 Agnes rolls", club.log)
    assert told == ["🎲 Agnes rolls", "One.", "~~🎲 Agnes rolls", "Two.", "Three."]
    assert "Legion" not in club.log and [x for x in club.posts if x.components] == [club.card]


@in_a_club
async def test_a_secret_goes_to_its_readers_alone_even_with_no_channel(club):
    await rite(club)
    before = club.requests_to(club.channel)
    elsewhere(club, "whisper to=Tom Run.", "note He lies.", "reveal possessor to=Tom")
    as_player(club, "Agnes", Whisper(text="Help me."))
    await club.wait()
    await club.restart()
    await club.wait()
    (whispered, revealed), (asked,) = club.direct(club.bo), club.direct(club.gm)
    assert "to Tom: Run." in whispered and "Help me." in asked and "lies" not in revealed
    assert club.direct(club.ann) == [] and club.requests_to(club.channel) == before
    begin(club, "seance table.hidden=yes")
    begin(club, "possession")
    elsewhere(club, "say Nobody hears.", "call", number=2)
    elsewhere(club, "whisper to=Agnes Wake up.", number=3)
    await club.wait()
    assert ["Wake up." in each for each in club.direct(club.ann)] == [True]
    assert len(club.direct(club.bo)) == 2 and club.requests_to(club.channel) == before


@in_a_club
async def test_a_scene_that_is_hidden_before_its_move_is_told_tells_nothing(club):
    await rite(club)
    elsewhere(club, "reveal scene hide=yes", "say Nobody hears.")
    await club.wait()
    assert "Nobody hears" not in club.log and not any(each.components for each in club.posts)
    elsewhere(club, "reveal scene", "say All hear.")
    await club.wait()
    assert (club.log.count("Nobody hears"), club.log.count("All hear")) == (1, 1)


@in_a_club
async def test_a_scene_begun_elsewhere_follows_on_or_takes_the_place_of_one_that_ended(club):
    await club.start("purification")
    begin(club, "seance")
    await club.wait()
    assert "Seance" not in club.log
    with club.campaign() as campaign:
        campaign.start(campaign.follow_on(1, []))
    elsewhere(club, "flee attacker", number=3)
    await club.wait()
    assert "Fled" in words(club.card) and club.card.embeds[0].footer.text == "Scene 3"
    begin(club, "exorcism")
    await club.wait()
    assert "moved on from scene 3" in club.card.content and "Initiate" in labels(club.card)
    with club.campaign() as campaign:
        campaign.discard(4)
    await club.wait()
    assert not any(each.components for each in club.posts)


@in_a_club
async def test_news_waits_while_discord_is_down_and_a_refusal_is_not_pressed(club, monkeypatch):
    monkeypatch.setattr(outbox, "RETRY_SECONDS", 0)
    await rite(club)
    club.env.inject_error("POST", f"/channels/{club.channel.id}/messages", status=503)
    club.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    elsewhere(club, "say One.", "say Two.", "whisper to=Tom Run.")
    await club.wait()
    assert "One." not in club.log
    await club.wait()
    await club.wait()
    assert re.findall(r"One\.|Two\.", club.log) == ["One.", "Two."]
    assert [x.path for x in club.env.http_requests].count("/users/@me/channels") == 1
    assert "Run." in said(await club.slash(club.bo, "help"))


@in_a_club
async def test_a_message_that_a_stop_cut_off_is_sent_again_under_its_nonce(club, monkeypatch):
    async def stopped(*args, **card):
        raise asyncio.CancelledError

    await rite(club)
    elsewhere(club, "say Once.")
    with monkeypatch.context() as patched:
        patched.setattr(outbox.Delivery, "_sent", stopped)
        await club.wait()
    await club.restart()
    await club.wait()
    first, again = (x.json for x in club.requests_to(club.channel) if "Once." in str(x.json))
    assert first["nonce"] == again["nonce"] and again["enforce_nonce"]


@in_a_club
async def test_a_long_absence_does_not_flood_the_channel(club, monkeypatch):
    monkeypatch.setattr(stored, "MOST_UNSENT", 2)
    await rite(club)
    posts = len(club.posts)
    elsewhere(club, *(f"say Line {number}." for number in range(5)))
    await club.wait()
    gap, *rest = (each.content for each in club.posts[posts:])
    assert "/transcript" in gap and [each[-2] for each in rest] == ["3", "4"]


@pytest.mark.parametrize("move", [Say, Whisper])
@in_a_club
async def test_the_longest_post_comes_whole_in_parts(club, move):
    await rite(club)
    paragraphs = [f"Candle {number} *gutters* and goes **out**." for number in range(400)]
    text = "\n\n".join(paragraphs).ljust(LONGEST_POST, "!")
    as_player(club, "Agnes", move(text=text))
    await club.wait()
    parts = [each.content for each in club.posts] if move is Say else club.direct(club.gm)
    assert re.findall(r"Candle.*?\.", "\n".join(parts)) == paragraphs
    assert "".join(parts).count("!") == text.count("!")
    assert "**out**.\n\nCandle 200" in "\n\n".join(parts)


@in_a_club
async def test_a_player_writes_paragraphs_in_a_form(club):
    await rite(club)
    for command in ("say", "whisper"):
        form = await club.slash(club.ann, command, deferred=False)
        assert inputs(form)["text"]["style"] == 2
        sent = await club.ann.submit_modal(form, {"text": f"I *{command}*.\n\n# 2d6*5"})
    assert club.card.content.endswith("Agnes: I *say*.\n\n\\# 2d6\\*5")
    assert private(sent).content.endswith("GM: I *whisper*.\n\n\\# 2d6\\*5")


@in_a_club
async def test_time_that_passes_outside_any_scene_is_told_and_taken_back(club):
    await club.start("assuaging", "selenim.routine.spend=4")
    with club.campaign() as campaign:
        campaign.play(NO_SCENE, Advance(by="2 weeks"))
        await club.wait()
        assert "18 Jan 2027" in words(club.card) and labels(club.posts[-2]) == ["Every roll"]
        campaign.undo(NO_SCENE)
    await club.wait()
    assert re.findall(r"(~*)Ysolde kept her routine", club.log) == ["", "~~"]
    assert re.findall(r"(~*)It is now", club.log) == ["", "~~"]


@in_a_club
async def test_time_that_does_nothing_to_the_scene_still_tells_its_date(club):
    await club.start("purification")
    with club.campaign() as campaign:
        campaign.play(NO_SCENE, Advance(by="2 weeks"))
    await club.wait()
    assert club.log.count("It is now") == 1
