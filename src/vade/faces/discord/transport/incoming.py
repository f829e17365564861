"""What Discord sends with a request: who asks, and the files that they attached."""

from collections.abc import Iterator

import discord

from vade.app.named_files import File
from vade.faces.discord.context import Caller
from vade.faces.discord.controls import Control
from vade.inputs.portraits import LARGEST_FILE  # the largest of any kind


def caller_of(interaction: discord.Interaction) -> Caller:
    control = Control.read(interaction.data or {})
    return Caller(
        server=interaction.guild_id or 0,
        channel=interaction.channel_id or 0,
        user=interaction.user.id,
        roles=frozenset(role.id for role in getattr(interaction.user, "roles", ())),
        manager=interaction.permissions.manage_guild or interaction.permissions.administrator,
        request=interaction.id,
        in_private=interaction.message is not None and interaction.message.flags.ephemeral,
        mark=control.scene if control else None,
        names=dict(_names(interaction)),
        filled=dict(iter(interaction.namespace)),
    )


def _names(interaction: discord.Interaction) -> Iterator[tuple[int, str]]:
    yield interaction.user.id, interaction.user.display_name
    for _, picked in interaction.namespace:
        if isinstance(picked, discord.Role):
            yield picked.id, picked.name
        elif isinstance(picked, discord.Member | discord.User):
            yield picked.id, picked.display_name


async def download(attachment: discord.Attachment) -> File:
    """A huge file is not fetched. Blanks stand in, for its reader to refuse by its own limit."""
    if attachment.size > LARGEST_FILE:
        return File(attachment.filename, bytes(LARGEST_FILE + 1))
    return File(attachment.filename, await attachment.read())
