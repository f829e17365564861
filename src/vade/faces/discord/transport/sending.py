"""Sending a reply. Whatever is not meant for the channel goes to the caller alone."""

import io
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import aiohttp
import discord
from discord import ui

from vade.faces.discord.markup import clip
from vade.faces.discord.messages import Modal, Post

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
    parts: dict[str, Any] = {
        "content": post.text,
        "embeds": list(post.embeds),
        "files": _files(post),
    }
    if post.pings:
        users = [discord.Object(user) for user in post.pings]
        parts["allowed_mentions"] = discord.AllowedMentions(
            everyone=False, users=users, roles=False, replied_user=False
        )
    return {key: part for key, part in parts.items() if part} | {"view": _view(post)}


def _edited(post: Post) -> dict[str, Any]:
    parts = {"embeds": post.embeds, "attachments": _files(post), "view": _view(post)}
    return {"content": post.text or None} | parts


async def send(place: discord.abc.Messageable, post: Post) -> int:
    parts: dict[str, Any] = _new(post) | {"nonce": post.nonce}
    return (await place.send(**parts)).id


async def redraw(
    client: discord.Client, channel: int, message: int | None, card: Post, text: str = ""
) -> bool:
    """Put a card in a message, with new `text` or its own. False if it is out of reach."""
    parts: dict[str, Any] = _edited(card) | {"content": text or discord.utils.MISSING}
    with suppress(*NOT_SENT):
        if message:
            await client.get_partial_messageable(channel).get_partial_message(message).edit(**parts)
            return True
    return False


@dataclass(frozen=True)
class Private:
    """A private message, with the interaction that can edit it: its original, or a follow-up."""

    id: int
    interaction: discord.Interaction
    is_original: bool

    async def edit(self, post: Post) -> None:
        if self.is_original:
            await self.interaction.edit_original_response(**_edited(post))
        else:
            await self.interaction.followup.edit_message(self.id, **_edited(post))

    async def delete(self) -> None:
        if self.is_original:
            await self.interaction.delete_original_response()
        else:
            await self.interaction.followup.delete_message(self.id)


def is_on_private_message(interaction: discord.Interaction) -> bool:
    return interaction.message is not None and interaction.message.flags.ephemeral


class Sender:
    """Answers one interaction."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction = interaction
        self.in_private = is_on_private_message(interaction)
        self._thinking = False  # a private "thinking…" waits to be replaced
        self.has_redrawn = False  # the message that was clicked
        self.has_written = False  # to the campaign, perhaps

    async def reopen_thread(self) -> None:
        """Some of Discord's apps send a press from an archived thread, where no answer is taken."""
        thread = self.interaction.channel
        if isinstance(thread, discord.Thread) and thread.archived and not thread.locked:
            with suppress(*NOT_SENT):
                await thread.edit(archived=False)

    async def defer(self, slow: bool = False) -> None:
        """Always privately, as a failure is private and the first follow-up cannot choose."""
        if not self.interaction.response.is_done():
            self._thinking = not self.interaction.message or (slow and not self.in_private)
            await self.interaction.response.defer(ephemeral=True, thinking=self._thinking)

    async def ask(self, form: Modal) -> None:
        modal = ui.Modal(title=clip(form.title, 45), custom_id=form.control.id)
        for item in form.inputs:
            modal.add_item(item)
        modal.stop()
        await self.interaction.response.send_modal(modal)

    async def send_private(self, post: Post) -> Private:
        if not self.interaction.response.is_done():
            sent = await self.interaction.response.send_message(**_new(post), ephemeral=True)
            return Private(sent.message_id or 0, self.interaction, is_original=True)
        if self._thinking:
            return await self.update(post)
        message = await self.interaction.followup.send(**_new(post), ephemeral=True, wait=True)
        return Private(message.id, self.interaction, is_original=False)

    async def update(self, post: Post) -> Private:
        message = await self.interaction.edit_original_response(**_edited(post))
        self.has_redrawn |= not self._thinking
        self._thinking = False
        return Private(message.id, self.interaction, is_original=True)

    @property
    def left_a_choice_showing(self) -> bool:
        """Discord sends nothing for an option that is picked again, until its select is redrawn."""
        return "values" in (self.interaction.data or {}) and not self.has_redrawn

    async def redraw_selects(self) -> None:
        """Of the private message that was clicked."""
        if self.interaction.message and self.in_private:
            view = ui.View.from_message(self.interaction.message, timeout=None)
            view.stop()
            with suppress(*NOT_SENT):
                await self.interaction.edit_original_response(view=view)

    async def announce(self, post: Post) -> int:
        """Post in the caller's channel. If that refuses, a follow-up needs no permission."""
        client, channel = self.interaction.client, self.interaction.channel_id or 0
        if self.interaction.app_permissions.embed_links:
            with suppress(*NOT_SENT):
                return await send(client.get_partial_messageable(channel), post)
        if self._thinking:
            await self.update(Post("Done."))
        return int((await self.interaction.followup.send(**_new(post), wait=True)).id)

    async def finish(self) -> None:
        if self._thinking:
            await self.interaction.delete_original_response()
