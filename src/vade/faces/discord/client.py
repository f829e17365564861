"""The connection to Discord, and which step each button, select and form leads to."""

from collections.abc import Callable
from pathlib import Path

import discord
from discord import app_commands

from vade.faces.discord import (
    commands,
    duels,
    forms,
    game_commands,
    play,
    queries,
    seats,
    undo_redo,
)
from vade.faces.discord.context import Context
from vade.faces.discord.dispatch import Desk, Lane, apologise
from vade.faces.discord.replies import Control, Reply
from vade.faces.discord.sending import Sender

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)

ACTIONS: dict[str, tuple[Lane, Callable[[Context, Control], Reply]]] = {
    "move": (Lane.WRITE, play.filled),
    "form": (Lane.GLANCE, play.open_form),
    "options": (Lane.GLANCE, play.open_form),
    "type": (Lane.GLANCE, play.open_die),
    "die": (Lane.WRITE, play.answer),
    "undo": (Lane.WRITE, undo_redo.pressed),
    "redo": (Lane.WRITE, undo_redo.pressed),
    "list": (Lane.READ, queries.picker),
    "pick": (Lane.WRITE, play.picked),
    "seat": (Lane.WRITE, seats.claim),
    "gm": (Lane.SOLVE, queries.gm_panel),
    "assume": (Lane.WRITE, queries.assume),
    "look": (Lane.SOLVE, queries.panel),
    "accept": (Lane.WRITE, duels.accept),
    "decline": (Lane.WRITE, duels.decline),
    "fighter": (Lane.GLANCE, duels.open_fighter),
    "terms": (Lane.WRITE, duels.change_fighter),
}


class Tree(app_commands.CommandTree["Bot"]):
    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        await apologise(Sender(interaction), error)


class Bot(discord.Client):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.folder, self.desk = folder, Desk(folder)
        self.tree = Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        commands.add_to(self.tree)
        game_commands.add_to(self.tree)

    async def setup_hook(self) -> None:
        await self.tree.sync()
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)
        print(f"Campaigns are kept in {self.folder}")
        print(f"To add the bot to a server, open {invite}", flush=True)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Every control says in its id what it does, so all of them outlive a restart."""
        kinds = (discord.InteractionType.component, discord.InteractionType.modal_submit)
        if interaction.type not in kinds:
            return
        data = dict(interaction.data or {})
        control = Control.read(str(data.get("custom_id")), forms.submitted(data))
        if control and control.action in ACTIONS:
            lane, step = ACTIONS[control.action]
            await self.desk.serve(interaction, lane, lambda context: step(context, control))
        else:
            await self.desk.serve(interaction, Lane.READ, queries.out_of_date)
