"""The connection to Discord, and the way from each command or control to its step."""

import asyncio
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import discord
from discord import app_commands
from discord.ext import tasks

from vade.faces.discord import commands, slash
from vade.faces.discord.commands import game_commands
from vade.faces.discord.controls import Control
from vade.faces.discord.transport.admission import Servers
from vade.faces.discord.transport.dispatch import Dispatcher, apologise
from vade.faces.discord.transport.sending import Sender
from vade.faces.discord.views import panels

FOLLOW_SECONDS = 2
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)


def owners_of(application: discord.AppInfo) -> set[int]:
    """Of a team, those who may read the bot's token."""
    if not application.team:
        return {application.owner.id}
    trusted = discord.TeamMemberRole.admin, discord.TeamMemberRole.developer
    return {member.id for member in application.team.members if member.role in trusted}


class Tree(app_commands.CommandTree["Bot"]):
    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        await apologise(Sender(interaction), error)


class Bot(discord.Client):
    def __init__(self, folder: Path, shared: Path | None = None) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.dispatcher = Dispatcher(Servers(folder, shared))
        self.tree = Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        for module in iter_modules(commands.__path__, f"{commands.__name__}."):
            for each in vars(import_module(module.name)).values():
                if isinstance(each, app_commands.Command | app_commands.Group) and not each.parent:
                    self.tree.add_command(each)
        game_commands.add_to(self.tree)

    async def setup_hook(self) -> None:
        assert self.application
        servers = self.dispatcher.servers
        servers.owners = owners_of(self.application)
        await self.tree.sync()
        self.follow.start()
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)
        print(f"Play is kept in {servers.shared or servers.folder}")
        print(f"To add the bot to a server, open {invite}")
        print("Then type /gm add there, from the account that made the bot.", flush=True)

    @tasks.loop(seconds=FOLLOW_SECONDS)
    async def follow(self) -> None:
        await asyncio.gather(*(self.dispatcher.follow(self, guild.id) for guild in self.guilds))

    async def close(self) -> None:
        self.follow.cancel()
        self.dispatcher.workers.close("The bot is stopping.")
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Every control says in its id what it does, so all of them outlive a restart."""
        kinds = (discord.InteractionType.component, discord.InteractionType.modal_submit)
        if interaction.type not in kinds:
            return
        control = Control.read(interaction.data or {})
        if control and control.action in slash.ACTIONS:
            workload, step = slash.ACTIONS[control.action]
            await self.dispatcher.serve(
                interaction, workload, lambda context: step(context, control)
            )
        else:
            await self.dispatcher.serve(interaction, slash.READ, panels.out_of_date)
