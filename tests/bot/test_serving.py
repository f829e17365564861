"""Requests that overlap, which the simulation cannot make, and a bot that cannot start."""

import asyncio
import threading
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import discord
import pytest
from helpers import vade

from vade.core.errors import BadInput
from vade.faces import discord as face
from vade.faces.cli import servers
from vade.faces.discord import dispatch
from vade.faces.discord.dispatch import BUSY, MOST_WAITING, SLOW, Desk, Lane
from vade.faces.discord.replies import whisper


def interaction(user, guild=1):
    made = AsyncMock(id=1, guild_id=guild, channel_id=1, message=None, client=Mock())
    made.user = SimpleNamespace(id=user)
    made.response.is_done = lambda: made.response.defer.called
    return made


def answer(made):
    return made.edit_original_response.call_args.kwargs["content"]


def held_by(gate):
    def step(visit):
        assert gate.wait(60)
        return whisper("at last")

    return step


def test_one_user_cannot_starve_another(tmp_path):
    async def flood():
        desk, gate = Desk(tmp_path), threading.Event()
        greedy, other, own_move = (
            [interaction(1) for _ in range(30)],
            interaction(2),
            interaction(1),
        )
        waiting = asyncio.gather(*(desk.serve(each, Lane.SOLVE, held_by(gate)) for each in greedy))
        await asyncio.sleep(0)
        await desk.serve(other, Lane.SOLVE, lambda visit: whisper("served"))
        await desk.serve(own_move, Lane.WRITE, lambda visit: whisper("served"))
        assert all(each.response.defer.called for each in greedy)
        gate.set()
        await waiting
        assert answer(other) == answer(own_move) == "served"
        assert [*map(answer, greedy)] == ["at last"] * MOST_WAITING + [BUSY] * (30 - MOST_WAITING)

    asyncio.run(flood())


def test_a_form_that_is_slow_to_make_is_still_answered(tmp_path, monkeypatch):
    monkeypatch.setattr(dispatch, "GLANCE_SECONDS", 0)
    gate, made = threading.Event(), interaction(1)
    asyncio.run(Desk(tmp_path).serve(made, Lane.GLANCE, held_by(gate)))
    gate.set()
    assert answer(made) == SLOW


def test_a_direct_message_makes_no_campaign(tmp_path):
    made = interaction(1, guild=None)
    asyncio.run(Desk(tmp_path).serve(made, Lane.READ, lambda visit: whisper("served")))
    assert "not in direct messages" in answer(made)
    assert not list(tmp_path.iterdir())


def test_no_extra(tmp_path, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(BadInput, match="pip install"):
        servers.discord.callback(tmp_path)


def test_no_token(tmp_path):
    done = vade("discord", "--folder", tmp_path, status=2, VADE_DISCORD_TOKEN="")
    assert "VADE_DISCORD_TOKEN" in done.stderr


@pytest.mark.parametrize(
    ("failure", "says"),
    [(discord.LoginFailure(), "rejected the token.*Reset Token"), (OSError("down"), "network")],
)
def test_a_bot_that_cannot_log_in_says_what_to_do(tmp_path, monkeypatch, failure, says):
    monkeypatch.setenv(face.TOKEN, "not-a-real-token")
    monkeypatch.setattr(face.Bot, "run", Mock(side_effect=failure))
    with pytest.raises(BadInput, match=says):
        face.run(tmp_path)
