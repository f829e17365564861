"""A simulated server with the bot in it, a GM and two players."""

import asyncio
import functools
import inspect
import io
import re
import sqlite3
import threading
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import discord
import simcord
from PIL import Image
from simcord.components import walk_components

from vade.app.screens import live_odds
from vade.app.workers.pool import WorkerPool
from vade.campaign.campaign import Campaign
from vade.campaign.storage import database
from vade.faces.discord.client import FOLLOW_SECONDS, Bot
from vade.faces.discord.commands import game_commands
from vade.solver.progress import time_limit

# Every test starts a bot, and each game's command is slow to make and always the same.
game_commands._command = functools.cache(game_commands._command)


def words(message):
    """All that a message shows, but for its controls."""
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, embed.footer.text]
        parts += [f"{field.name}\n{field.value}" for field in embed.fields]
    return "\n".join(filter(None, parts))


def controls(message):
    rows = [row if isinstance(row, dict) else row.to_dict() for row in message.components]
    return [each for each in walk_components(rows) if "custom_id" in each]


def labels(message):
    return [each["label"] for each in controls(message) if "label" in each]


def menus(message, action):
    return [
        each
        for each in controls(message)
        if "options" in each and each["custom_id"].startswith(f"vade:{action}:")
    ]


def inputs(result):
    return {row["component"]["custom_id"]: row["component"] for row in result.modal["components"]}


def private(result):
    """The last thing that the caller alone was shown."""
    assert result.acknowledged
    shown = [each for each in [result.response, *result.followups] if each and each.ephemeral]
    assert shown, "nothing was said in private"
    return shown[-1]


def said(result):
    return words(private(result)).replace("\\", "")


def whispered(result):
    """All that the caller alone was shown."""
    replies = [each for each in [result.response, *result.followups] if each and each.ephemeral]
    return "\n".join(map(words, replies)).replace("\\", "")


async def file_in(result):
    (file,) = private(result).attachments
    return file.filename, await file.read()


def picture(colour):
    drawn = io.BytesIO()
    Image.new("RGB", (40, 40), colour).save(drawn, "PNG")
    return "face.png", drawn.getvalue()


class KeptOpen(sqlite3.Connection):
    def close(self):
        pass


@contextmanager
def connections_kept():
    """One for each thread and file. A new one for each transaction is a quarter of a test."""
    first_connect, kept = database.connect, {}

    def connect(path, create=False):
        if create:
            return first_connect(path, create=True)
        if (key := (threading.get_ident(), path)) not in kept:
            options = {"isolation_level": None, "check_same_thread": False, "factory": KeptOpen}
            kept[key] = sqlite3.connect(path, database.PATIENCE, **options)
            kept[key].execute("PRAGMA synchronous = OFF")
        return kept[key]

    try:
        with patch.object(database, "connect", connect):
            yield
    finally:
        for each in kept.values():
            sqlite3.Connection.close(each)


class Club:
    def __init__(self, env, folder):
        self.env, self.folder = env, folder
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        role = self.guild.create_role(
            "Managers", permissions=discord.Permissions(manage_guild=True)
        )
        self.asked_for_pings, env.panels_have_odds = set(), False
        self.manager = self.join("manager", role)
        self.gm, self.ann, self.bo = map(self.join, ("gm", "ann", "bo"))

    def join(self, name, *roles):
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    async def open(self):
        await self.env.settle()
        self.env.bot.dispatcher.servers.owners.add(self.manager.id)  # simcord's bot owns itself
        await self.slash(self.manager, "gm add", who=self.gm)
        return self

    async def restart(self):
        await self.env.restart_bot(Bot(self.folder))

    async def wait(self):
        """Until the bot has looked at the journal."""
        await self.env.advance_time(FOLLOW_SECONDS)

    async def idle(self, seconds):
        self.env.bot.follow.cancel()  # or it would look at the journal all that while
        await self.env.advance_time(seconds)

    async def slash(self, who, command, /, deferred=True, **options):
        result = await who.slash(self.channel, command, **options)
        assert self.deferred == deferred, "a command answers before it does any work"
        return result

    async def press(self, who, label, message=None):
        result = await who.click(message or self.card, label=label)
        assert result.acknowledged
        return result

    async def choose(self, who, message, action, *values, page=0):
        return await who.select(
            message, values, custom_id=menus(message, action)[page]["custom_id"]
        )

    async def start(self, game, settings="", seat=True):
        """The game's example, with Ann in its first free seat. Gives the GM's panel."""
        panel = private(await self.slash(self.gm, "example", game=game, settings=settings or " "))
        if seat:
            await self.press(self.ann, next(x for x in labels(self.card) if x.startswith("Play")))
        return panel

    async def load(self, scene, **options):
        return await self.slash(self.gm, "load", file=("scene.toml", scene.encode()), **options)

    async def move(self, line, **options):
        return await self.slash(self.gm, "move", move=line, **options)

    async def panel(self):
        label = next(each for each in labels(self.card) if each.startswith("GM"))
        result = await self.press(self.gm, label)
        assert self.deferred
        return private(result)

    async def duel(self, **options):
        options = {"side": "purification.attacker", "name": "Serafa"} | options
        await self.slash(self.ann, "duel", opponent=self.bo, **options)
        await self.press(self.bo, "Accept")

    @property
    def deferred(self):
        """Whether the last first response was a defer. A result forgets, once it is completed."""
        first = [each for each in self.env.http_requests if each.path.endswith("/callback")]
        return first[-1].json["type"] in (5, 6)

    @property
    def pinged(self):
        """Everyone whom the bot has pinged, in order."""
        sent = [each.json for each in self.env.http_requests if isinstance(each.json, dict)]
        allowed = [(body.get("data") or body).get("allowed_mentions", {}) for body in sent]
        return [int(user) for each in allowed for user in each.get("users", ())]

    def requests_to(self, channel):
        return [x for x in self.env.http_requests if x.path.startswith(f"/channels/{channel.id}")]

    def direct(self, who):
        """The direct messages that a member has been sent."""
        backend = self.env.backend
        sent = backend.messages.get(backend.dm_channels.get(who.id), {}).values()
        return [each.content.replace("\\", "") for each in sent]

    @property
    def posts(self):
        return [each for each in self.channel.history() if not each.flags.ephemeral]

    @property
    def card(self):
        return next(x for x in reversed(self.posts) if not x.content.startswith("<@"))

    @property
    def seats(self):
        """Each character's player, as the card has it."""
        (field,) = self.card.embeds[0].fields
        return dict(line.split(": ") for line in field.value.splitlines())

    @property
    def log(self):
        return re.sub(r"\\(.)", r"\1", "\n".join(map(words, self.posts)))

    def loose_file(self):
        """The campaign's, to damage or move. From now on the bot opens it as it really does."""
        self.env.connections.close()
        return self.folder / f"{self.guild.id}.vade"

    def campaign(self):
        return Campaign(self.folder / f"{self.guild.id}.vade")

    @property
    def position(self):
        with self.campaign() as campaign:
            return campaign.position(campaign.latest())

    @property
    def turn(self):
        position = self.position
        return position.system.turn(position.scene)


def solve_here(club, work, seconds, gone=None):
    """With no process to start. Most tests open panels for other things than their odds."""
    if work.func is live_odds.with_advice and not club.env.panels_have_odds:
        return live_odds.LiveOdds()
    with time_limit(seconds):
        return work()


def in_a_club(test):
    """Runs an async test, whose first argument is a Club. Nothing may go wrong on the quiet."""

    @functools.wraps(test)
    def run(tmp_path, caplog, **fixtures):
        async def session():
            async with simcord.run(Bot(tmp_path), settle_timeout=120) as env:
                club = await Club(env, tmp_path).open()
                club.caplog = caplog
                env.connections = ExitStack()
                solving = patch.object(WorkerPool, "run", functools.partial(solve_here, club))
                with solving, env.connections:
                    env.connections.enter_context(connections_kept())
                    await test(club, **fixtures)
                for request in env.http_requests:
                    body = request.json if isinstance(request.json, dict) else {}
                    body = body.get("data") or body
                    if body.get("content"):
                        assert body["allowed_mentions"]["parse"] == []
                assert set(club.pinged) <= club.asked_for_pings

        asyncio.run(session())
        assert not [each for each in caplog.records if each.levelname == "ERROR"], caplog.text

    names = ["tmp_path", "caplog", *list(inspect.signature(test).parameters)[1:]]
    run.__signature__ = inspect.Signature(
        [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in names]
    )
    return run
