"""Autocomplete. It offers only what the one who is typing may know."""

import re
from collections.abc import Callable, Coroutine, Iterable
from typing import Any

import discord
from discord import app_commands

from vade.app.seat_view import screen
from vade.core.errors import VadeError
from vade.core.features import attachments_of
from vade.core.schema.fields import leaves
from vade.core.text import fold
from vade.faces.discord.context import Context
from vade.faces.discord.controls import MOST_OPTIONS
from vade.faces.discord.dispatch import dispatcher_of
from vade.faces.discord.markup import clip, size

# Gives values, each with a hint, for what has been typed so far.
Suggester = Callable[[Context, str], Iterable[tuple[str, str]]]
Choices = list[app_commands.Choice[str]]


def without_hint(text: str) -> str:
    """A suggestion that was edited after it was picked arrives with its hint."""
    return re.sub(r"^([\w.]+) · .*", r"\1", text)


def suggesting(
    source: Suggester,
) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, Choices]]:
    async def suggest(interaction: discord.Interaction, typed: str) -> Choices:
        def matches(context: Context) -> Choices:
            found = dict(source(context, typed))
            return [
                app_commands.Choice(
                    name=clip(f"{value} · {hint}" if hint else value, 100), value=value
                )
                for value, hint in found.items()
                if fold(typed) in fold(value) and size(value) <= 100
            ][:MOST_OPTIONS]

        try:
            return await dispatcher_of(interaction).run_quickly(interaction, matches, [])
        except VadeError:
            return []

    return suggest


def characters(game: str = "", side: str = "") -> Suggester:
    """Everyone or, for one side of a game, the living who have played it."""

    def source(context: Context, typed: str) -> Iterable[tuple[str, str]]:
        context.require_gm()
        for member in context.campaign.members():
            who = member.character
            if not game or ((member.system.name, who.side) == (game, side) and not who.is_dead):
                yield who.called, ""

    return source


def moves(context: Context, typed: str) -> Iterable[tuple[str, str]]:
    here = context.scene()
    for open_move in screen(here.position, here.seat, with_odds=False).open_moves:
        yield open_move.verb, " ".join(f"{spec.key}=" for spec in open_move.args)


def sides(context: Context, typed: str) -> Iterable[tuple[str, str]]:
    here = context.scene()
    return [(side, here.called(side)) for side in here.system.sides]


def attachments(context: Context, typed: str) -> Iterable[tuple[str, str]]:
    return [(each.path, each.label) for each in attachments_of(context.scene().system)]


def topics(context: Context, typed: str) -> Iterable[tuple[str, str]]:
    system = context.scene().system
    yield from ((move.verb(), move.help()) for move in system.moves)
    yield from system.rules.items()
    yield from ((path, spec.label) for path, spec in leaves(system.scene) if not spec.hidden)
