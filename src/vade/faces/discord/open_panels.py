"""Each user's one panel in a channel, for as long as Discord lets the bot edit it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import discord

from vade.faces.discord.context import Caller
from vade.faces.discord.messages import Post
from vade.faces.discord.sending import NOT_SENT, Private


@dataclass
class OpenPanel:
    """It is kept fresh if it has a `scene`: not a player's, nor while a page is in its place."""

    message: Private
    owner: Caller
    interaction: discord.Interaction
    scene: int | None
    shown: Post


class OpenPanels:
    """Only an interaction can edit a private message, for 15 minutes, so none of this is stored."""

    def __init__(self) -> None:
        self._open: dict[tuple[int, int], OpenPanel] = {}

    async def keep(self, panel: OpenPanel) -> None:
        """It takes the place of its owner's last one."""
        key = panel.owner.channel, panel.owner.user
        old, self._open[key] = self._open.get(key), panel
        if old and old.message.id != panel.message.id:
            with suppress(*NOT_SENT):
                await old.message.delete()

    def of(self, channel: int, user: int) -> OpenPanel | None:
        return self._open.get((channel, user))

    def in_server(self, guild: int | None) -> Iterator[OpenPanel]:
        self._open = {k: v for k, v in self._open.items() if not v.interaction.is_expired()}
        return (each for each in list(self._open.values()) if each.interaction.guild_id == guild)

    async def redraw(self, panel: OpenPanel, post: Post | None) -> None:
        """With no post, there is nothing left for it to show."""
        key = panel.owner.channel, panel.owner.user
        if self._open.get(key) is not panel:  # its owner has pressed something meanwhile
            return
        with suppress(*NOT_SENT):
            if post:
                await panel.message.edit(post)
                panel.shown = post
                return
            await panel.message.delete()
        if self._open.get(key) is panel:
            del self._open[key]
