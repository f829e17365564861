"""Characters' portraits, on the card and on a sheet."""

from collections.abc import Iterator
from itertools import islice

import discord

from vade.core.views.visibility import SPECTATOR
from vade.faces.discord.context import ChannelScene
from vade.faces.discord.markup import clip
from vade.faces.discord.messages import File
from vade.inputs.portraits import as_bytes


def thumbnail(embed: discord.Embed, portrait: str) -> File:
    """Put a portrait in an embed, and give the file that must be sent with it."""
    file = File("portrait.webp", as_bytes(portrait))
    embed.set_thumbnail(url=f"attachment://{file.name}")
    return file


def on_card(embed: discord.Embed, here: ChannelScene) -> list[File]:
    """An embed has room for two: a large one, and a small one with a name."""
    found = list(islice(_in_view(here), 2))
    files = [thumbnail(embed, portrait) for _, portrait in found[:1]]
    for name, portrait in found[1:]:
        files.append(File("portrait-2.webp", as_bytes(portrait)))
        embed.set_author(name=clip(name, 100), icon_url=f"attachment://{files[-1].name}")
    return files


def _in_view(here: ChannelScene) -> Iterator[tuple[str, str]]:
    """Whoever is to move comes first. A face would give away someone with an alias (T15)."""
    position = here.position
    mover = here.system.turn(position.scene).side
    cast = [who for who in position.scene.cast() if who.part == mover or not who.in_list]
    for who in sorted(cast, key=lambda who: who.part != mover):
        is_known = who.name and position.as_seen_by(SPECTATOR, who).name == who.name
        if is_known and (portrait := here.context.campaign.portrait(here.system.name, who.name)):
            yield who.called, portrait
