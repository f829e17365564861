"""Requests that overlap, which the simulation cannot make, and a bot that cannot start."""

import asyncio
import threading
from functools import partial
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import aiohttp
import discord
import pytest
from app import jobs
from helpers import vade

from vade.campaign.campaign import Campaign
from vade.core.errors import BadInput
from vade.faces import discord as face
from vade.faces.discord.messages import private_reply
from vade.faces.discord.transport import dispatch
from vade.faces.discord.transport.admission import Servers
from vade.faces.discord.transport.dispatch import (
    BUSY,
    MOST_WAITING,
    REPLACED,
    SLOW,
    Dispatcher,
    Workload,
)


@pytest.fixture
def served(tmp_path):
    """A dispatcher with a campaign for the server that the requests come from."""
    with Campaign(tmp_path / "1.vade", create=True):
        return Dispatcher(Servers(tmp_path))


def interaction(user, guild=1):
    made = AsyncMock(
        id=1, guild_id=guild, channel_id=1, message=None, data={}, namespace=[], client=Mock()
    )
    made.user = SimpleNamespace(id=user, display_name="Ann")
    made.response.is_done = lambda: made.response.defer.called
    return made


def answer(made):
    return made.edit_original_response.call_args.kwargs["content"]


def held_by(gate):
    def step(context):
        assert gate.wait(60)
        return private_reply("at last")

    return step


def test_one_user_cannot_starve_another(served):
    async def flood():
        dispatcher, gate = served, threading.Event()
        greedy, other, own_move = (
            [interaction(1) for _ in range(30)],
            interaction(2),
            interaction(1),
        )
        waiting = asyncio.gather(
            *(dispatcher.serve(each, Workload.LIVE_ODDS, held_by(gate)) for each in greedy)
        )
        await asyncio.sleep(0)
        await dispatcher.serve(other, Workload.LIVE_ODDS, lambda context: private_reply("served"))
        await dispatcher.serve(own_move, Workload.WRITE, lambda context: private_reply("served"))
        assert all(each.response.defer.called for each in greedy)
        gate.set()
        await waiting
        assert answer(other) == answer(own_move) == "served"
        assert [*map(answer, greedy)] == ["at last"] * MOST_WAITING + [BUSY] * (30 - MOST_WAITING)

    asyncio.run(flood())


def test_asking_for_odds_again_drops_the_first_and_holds_up_no_panel(tmp_path, served):
    def solving(work):
        return lambda context: private_reply(context.session.run(work))

    async def ask():
        dispatcher, first, panel, second = served, *map(interaction, (1, 1, 1))
        second.id = 2
        endless = solving(partial(jobs.report_until, tmp_path / "never"))
        quick = solving(partial(str, "served"))
        asked = asyncio.create_task(dispatcher.serve(first, Workload.PLANNING, endless))
        await dispatcher.serve(panel, Workload.LIVE_ODDS, quick)
        assert not asked.done()
        await dispatcher.serve(second, Workload.PLANNING, quick)
        await asked
        dispatcher.workers.close("Done.")
        assert [*map(answer, (first, panel, second))] == [REPLACED, "served", "served"]

    asyncio.run(ask())


def test_a_form_that_is_slow_to_make_is_still_answered(served, monkeypatch):
    monkeypatch.setattr(dispatch, "QUICK_SECONDS", 0)
    gate, made = threading.Event(), interaction(1)
    asyncio.run(served.serve(made, Workload.QUICK, held_by(gate)))
    gate.set()
    assert answer(made) == SLOW


def test_a_direct_message_makes_no_campaign(tmp_path):
    made = interaction(1, guild=None)
    asyncio.run(
        Dispatcher(Servers(tmp_path)).serve(
            made, Workload.READ, lambda context: private_reply("served")
        )
    )
    assert "not in direct messages" in made.response.send_message.call_args.kwargs["content"]
    assert not list(tmp_path.iterdir())


def test_no_extra(tmp_path, monkeypatch):
    monkeypatch.setattr("vade.faces.cli.servers.find_spec", lambda name: None)
    assert "pip install" in vade("discord", status=2).stderr


def test_no_token(monkeypatch):
    monkeypatch.setenv("VADE_DISCORD_TOKEN", "")
    assert "VADE_DISCORD_TOKEN" in vade("discord", status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_token_file_comes_before_the_environment(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(face.Bot, "run", run := Mock())
    monkeypatch.setenv("VADE_DISCORD_TOKEN", "from-the-environment")
    (tmp_path / "token").write_text("from-the-file\r\n", encoding)
    vade("discord")
    vade("discord", "--token-file", tmp_path / "token")
    assert [each.args for each in run.mock_calls] == [("from-the-environment",), ("from-the-file",)]
    assert "no such file" in vade("discord", "--token-file", tmp_path / "gone", status=2).stderr


@pytest.mark.parametrize(
    ("failure", "says"),
    [
        (discord.LoginFailure(), "rejected the token.*Reset Token"),
        (OSError("down"), "network"),
        (aiohttp.ClientConnectorCertificateError(Mock(), OSError()), "Install Certificates"),
    ],
)
def test_a_bot_that_cannot_log_in_says_what_to_do(tmp_path, monkeypatch, failure, says):
    monkeypatch.setattr(face.Bot, "run", Mock(side_effect=failure))
    with pytest.raises(BadInput, match=says):
        face.run("not-a-real-token", tmp_path, None)
