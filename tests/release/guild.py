"""A simulated Discord server whose ids never change, with the bot in it."""

import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import patch

import discord
import simcord
from release.command import CAMPAIGN
from release.private import Bot
from simcord.components import walk_components

SERVER = 900_000_000_000_000_000
MEMBERS = ("manager", "gm", "keeper", "ann", "bo")
CHANNELS = ("chapel", "cellar", "attic", "arena", "yard")


@asynccontextmanager
async def meeting():
    """The bot plays in the working folder's campaign, under the name that it gives a server's."""
    kept = Path("discord", f"{SERVER}.vade").absolute()
    kept.parent.mkdir(exist_ok=True)
    shutil.copy(CAMPAIGN, kept)
    async with simcord.run(Bot(kept.parent), settle_timeout=120) as env:
        guild = Guild(env)
        await env.settle()
        yield guild
    shutil.copy(kept, CAMPAIGN)


class Guild:
    def __init__(self, env):
        self.env, server = env, env.create_guild(id=SERVER)
        with self._next_id(SERVER + 1):
            managers = server.create_role(
                "Managers", permissions=discord.Permissions(manage_guild=True)
            )
        with self._next_id(SERVER + 2):
            self.keepers = server.create_role("Keepers")
        roles = {"manager": [managers], "keeper": [self.keepers]}
        for number, name in enumerate(MEMBERS, SERVER + 10):
            with self._next_id(number):
                user = env.create_user(name)
            setattr(self, name, server.add_member(user, roles=roles.get(name, ())))
        for number, name in enumerate(CHANNELS, SERVER + 20):
            with self._next_id(number):
                setattr(self, name, server.create_text_channel(name))

    def _next_id(self, number):
        # simcord counts its ids, so they would shift with the number of slash commands.
        return patch.object(self.env.backend, "snowflake", return_value=number)

    def repost(self, post):
        """Put back a message that an earlier release posted."""
        backend, channel = self.env.backend, getattr(self, post["channel"])
        with self._next_id(post["id"]):
            backend.create_message(
                channel.id, backend.bot_user.id, "An old post", components=post["components"]
            )
        backend.advance_clock(1)  # so that what is posted next has a later id
        return next(each for each in channel.history() if each.id == post["id"])

    async def commands(self):
        return [each.to_dict() for each in await self.env.bot.tree.fetch_commands()]


def rows(message):
    return [row if isinstance(row, dict) else row.to_dict() for row in message.components]


def controls(message):
    return [each for each in walk_components(rows(message)) if "custom_id" in each]


def card(channel):
    return [each for each in channel.history() if not each.flags.ephemeral][-1]


def private(result):
    return [each for each in [result.response, *result.followups] if each and each.ephemeral][-1]


def words(message):
    embeds = [str(embed.to_dict()) for embed in message.embeds]
    return "\n".join([message.content or "", *embeds]).replace("\\", "")
