"""Sending a reply. Whatever is not meant for the channel goes to the caller alone."""

import io
from contextlib import suppress
from typing import Any, cast

import aiohttp
import discord
from discord import ui

from vade.faces.discord.markup import clip
from vade.faces.discord.messages import Modal, Post
from vade.faces.discord.transport.incoming import caller_of

NOT_SENT = (discord.HTTPException, aiohttp.ClientError, OSError)
Private = discord.InteractionMessage | discord.WebhookMessage  # which only its interaction can edit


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


def as_edit(post: Post) -> dict[str, Any]:
    parts = {"embeds": post.embeds, "attachments": _files(post), "view": _view(post)}
    return {"content": post.text or None} | parts


async def send(client: discord.Client, channel: int, post: Post) -> int:
    parts: dict[str, Any] = _new(post) | {"nonce": post.nonce}
    return (await client.get_partial_messageable(channel).send(**parts)).id


async def redraw(
    client: discord.Client, channel: int, message: int | None, card: Post, text: str = ""
) -> bool:
    """Put a card in a message, with new `text` or its own. False if it is out of reach."""
    parts: dict[str, Any] = as_edit(card) | {"content": text or discord.utils.MISSING}
    with suppress(*NOT_SENT):
        if message:
            await client.get_partial_messageable(channel).get_partial_message(message).edit(**parts)
            return True
    return False


class Sender:
    """Answers one interaction."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction, self.caller = interaction, caller_of(interaction)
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
            self._thinking = not self.interaction.message or (slow and not self.caller.in_private)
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
            return cast(Private, sent.resource)
        if self._thinking:
            return await self.update(post)
        return await self.interaction.followup.send(**_new(post), ephemeral=True, wait=True)

    async def update(self, post: Post) -> Private:
        message = await self.interaction.edit_original_response(**as_edit(post))
        self.has_redrawn |= not self._thinking
        self._thinking = False
        return message

    @property
    def left_a_choice_showing(self) -> bool:
        """Discord sends nothing for an option that is picked again, until its select is redrawn."""
        return "values" in (self.interaction.data or {}) and not self.has_redrawn

    async def redraw_selects(self) -> None:
        """Of the private message that was clicked."""
        if self.interaction.message and self.caller.in_private:
            view = ui.View.from_message(self.interaction.message, timeout=None)
            view.stop()
            with suppress(*NOT_SENT):
                await self.interaction.edit_original_response(view=view)

    async def announce(self, post: Post) -> int:
        """Post in the caller's channel. If that refuses, a follow-up needs no permission."""
        if self.interaction.app_permissions.embed_links:
            with suppress(*NOT_SENT):
                return await send(self.interaction.client, self.caller.channel, post)
        if self._thinking:
            await self.update(Post("Done."))
        return int((await self.interaction.followup.send(**_new(post), wait=True)).id)

    async def finish(self) -> None:
        if self._thinking:
            await self.interaction.delete_original_response()
