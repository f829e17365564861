"""The connection to Discord, and which step each button, select and form leads to."""

from collections.abc import Callable
from pathlib import Path

import discord
from discord import app_commands

from vade.faces.discord.commands import (
    changes,
    clock,
    duels,
    game_commands,
    help,
    house,
    new_scenes,
    people,
    play,
    prep,
    queries,
    seats,
    server,
    undo,
)
from vade.faces.discord.context import Context
from vade.faces.discord.controls import Control
from vade.faces.discord.replies import Reply
from vade.faces.discord.transport.dispatch import Dispatcher, DispatchingClient, Workload, apologise
from vade.faces.discord.transport.sending import Sender
from vade.faces.discord.views import forms, panels

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)

WITH_COMMANDS = (
    changes,
    clock,
    duels,
    help,
    house,
    new_scenes,
    people,
    play,
    prep,
    queries,
    seats,
    server,
    undo,
)
ACTIONS: dict[str, tuple[Workload, Callable[[Context, Control], Reply]]] = {
    "move": (Workload.WRITE, play.make_move),
    "form": (Workload.QUICK, play.open_form),
    "options": (Workload.QUICK, play.open_form),
    "type": (Workload.QUICK, play.open_die),
    "die": (Workload.WRITE, play.answer_die),
    "undo": (Workload.WRITE, undo.pressed),
    "redo": (Workload.WRITE, undo.pressed),
    "fill": (Workload.QUICK, play.open_missing),
    "filled": (Workload.WRITE, play.make_held),
    "pick": (Workload.WRITE, changes.change_list),
    "more": (Workload.READ, changes.more),
    "group": (Workload.READ, changes.open_group),
    "field": (Workload.QUICK, changes.open_field),
    "figure": (Workload.WRITE, changes.change_figure),
    "switch": (Workload.WRITE, seats.press_switch),
    "sequel": (Workload.QUICK, new_scenes.open_sequel),
    "onward": (Workload.WRITE, new_scenes.start_sequel),
    "anyway": (Workload.WRITE, clock.advance_anyway),
    "rest": (Workload.WRITE, clock.advance_the_rest),
    "account": (Workload.READ, clock.every_roll),
    "seat": (Workload.WRITE, seats.claim),
    "gm": (Workload.LIVE_ODDS, queries.gm_panel),
    "assume": (Workload.WRITE, queries.assume),
    "look": (Workload.LIVE_ODDS, queries.panel),
    "players": (Workload.READ, queries.as_players_see),
    "accept": (Workload.WRITE, duels.accept),
    "decline": (Workload.WRITE, duels.decline),
    "fighter": (Workload.QUICK, duels.open_fighter),
    "terms": (Workload.WRITE, duels.change_fighter),
}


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


class Bot(DispatchingClient):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.folder, self.dispatcher = folder, Dispatcher(folder)
        self.tree = Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        for each in (each for module in WITH_COMMANDS for each in vars(module).values()):
            if isinstance(each, app_commands.Command | app_commands.Group) and not each.parent:
                self.tree.add_command(each)
        game_commands.add_to(self.tree)

    async def setup_hook(self) -> None:
        assert self.application
        self.dispatcher.owners = owners_of(self.application)
        await self.tree.sync()
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)
        print(f"Campaigns are kept in {self.folder}")
        print(f"To add the bot to a server, open {invite}")
        print("Then type /gm add there, from the account that made the bot.", flush=True)

    async def close(self) -> None:
        self.dispatcher.workers.close("The bot is stopping.")
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Every control says in its id what it does, so all of them outlive a restart."""
        kinds = (discord.InteractionType.component, discord.InteractionType.modal_submit)
        if interaction.type not in kinds:
            return
        data = dict(interaction.data or {})
        control = Control.read(str(data.get("custom_id")), forms.submitted(data))
        if control and control.action in ACTIONS:
            workload, step = ACTIONS[control.action]
            await self.dispatcher.serve(
                interaction, workload, lambda context: step(context, control)
            )
        else:
            await self.dispatcher.serve(interaction, Workload.READ, panels.out_of_date)
