"""Sending a reply. Whatever is not meant for the channel goes to the caller alone."""

import io
from contextlib import suppress
from typing import Any

import aiohttp
import discord
from discord import ui

from vade.faces.discord.markup import clip
from vade.faces.discord.messages import Form, Post

NOT_SENT = (discord.HTTPException, aiohttp.ClientError, OSError)


def _view(post: Post) -> ui.View:
    view = ui.View(timeout=None)
    for number, row in enumerate(filter(None, post.rows)):
        for item in row:
            item.row = number
            view.add_item(item)
    view.stop()  # so that the library keeps nothing: controls are known by their ids alone
    return view


def _files(post: Post) -> list[discord.File]:
    files = filter(None, [post.file, *post.pictures])
    return [discord.File(io.BytesIO(file.data), file.name) for file in files]


def _new(post: Post) -> dict[str, Any]:
    parts = {"content": post.text, "embeds": list(post.embeds), "files": _files(post)}
    return {key: part for key, part in parts.items() if part} | {"view": _view(post)}


def is_on_private_message(interaction: discord.Interaction) -> bool:
    return interaction.message is not None and interaction.message.flags.ephemeral


class Sender:
    """Answers one interaction."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction = interaction
        self.in_private = is_on_private_message(interaction)
        self._thinking = False  # a private "thinking…" waits to be replaced

    async def defer(self, slow: bool = False) -> None:
        """Always privately, as a failure is private and the first follow-up cannot choose."""
        if not self.interaction.response.is_done():
            self._thinking = not self.interaction.message or (slow and not self.in_private)
            await self.interaction.response.defer(ephemeral=True, thinking=self._thinking)

    async def ask(self, form: Form) -> None:
        modal = ui.Modal(title=clip(form.title, 45), custom_id=form.control.id)
        for item in form.inputs:
            modal.add_item(item)
        modal.stop()
        await self.interaction.response.send_modal(modal)

    async def send_private(self, post: Post) -> None:
        if not self.interaction.response.is_done():
            await self.interaction.response.send_message(**_new(post), ephemeral=True)
        elif self._thinking:
            await self.update(post)
        else:
            await self.interaction.followup.send(**_new(post), ephemeral=True)

    async def update(self, post: Post) -> None:
        await self.interaction.edit_original_response(
            content=post.text or None,
            embeds=post.embeds,
            attachments=_files(post),
            view=_view(post),
        )
        self._thinking = False

    async def announce(self, channel: int, post: Post) -> int:
        """Post in a channel. If the caller's own refuses, a follow-up needs no permission."""
        place = self.interaction.client.get_partial_messageable(channel)
        if channel != self.interaction.channel_id:
            return (await place.send(**_new(post))).id
        if self.interaction.app_permissions.embed_links:
            with suppress(*NOT_SENT):
                return (await place.send(**_new(post))).id
        if self._thinking:
            await self.update(Post("Done."))
        message: discord.WebhookMessage = await self.interaction.followup.send(
            **_new(post), wait=True
        )
        return message.id

    async def redraw(self, channel: int, message: int, card: Post) -> bool:
        """Put a card in a message and keep its text. False if it is gone, or out of reach."""
        place = self.interaction.client.get_partial_messageable(channel)
        try:
            await place.get_partial_message(message).edit(
                embeds=card.embeds, attachments=_files(card), view=_view(card)
            )
        except NOT_SENT:
            return False
        return True

    async def finish(self) -> None:
        if self._thinking:
            await self.interaction.delete_original_response()
