"""Characters' portraits, on the card and on a sheet."""

import discord

from vade.app.named_files import File
from vade.app.screens.scene_page import Portrait, portraits
from vade.faces.discord.context import ChannelScene
from vade.faces.discord.markup import clip
from vade.inputs.portraits import as_bytes


def thumbnail(embed: discord.Embed, portrait: str) -> File:
    """Put a portrait in an embed, and give the file that must be sent with it."""
    file = File("portrait.webp", as_bytes(portrait))
    embed.set_thumbnail(url=f"attachment://{file.name}")
    return file


def on_card(embed: discord.Embed, here: ChannelScene) -> list[File]:
    """An embed has room for two: a large one, and a small one with a name."""
    found = _in_view(here)[:2]
    files = [thumbnail(embed, portrait) for _, portrait in found[:1]]
    for name, portrait in found[1:]:
        files.append(File("portrait-2.webp", as_bytes(portrait)))
        embed.set_author(name=clip(name, 100), icon_url=f"attachment://{files[-1].name}")
    return files


def _in_view(here: ChannelScene) -> list[Portrait]:
    """Whoever is to move comes first, and then those who are no part of a list."""
    cast, mover = list(here.position.scene.cast()), here.turn.side
    found = [(cast[at - 1], x) for at, x in portraits(here.context.public, here.position).items()]
    found.sort(key=lambda each: each[0].part != mover)
    return [portrait for who, portrait in found if who.part == mover or not who.in_list]
