"""Autocomplete. It offers only what the one who is typing may know."""

import re
from collections.abc import Callable, Coroutine, Iterable
from typing import Any

import discord
from discord import app_commands

from vade import systems
from vade.app.seat_view import screen
from vade.core.errors import VadeError
from vade.core.features import attachments_of
from vade.core.schema.fields import leaves
from vade.core.text import fold
from vade.core.time.cities import cities
from vade.faces.discord.context import Context
from vade.faces.discord.controls import MOST_OPTIONS
from vade.faces.discord.dispatch import dispatcher_of
from vade.faces.discord.markup import clip, size
from vade.inputs import bestiary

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
                if fold(typed) in fold(f"{value} {hint}" if source is sides else value)
                and size(value) <= 100
            ][:MOST_OPTIONS]

        try:
            return await dispatcher_of(interaction).run_quickly(interaction, matches, [])
        except VadeError:
            return []

    return suggest


def characters(game: str = "", side: str = "") -> Suggester:
    """Everyone or, for one side of a game, those who have played it and still can."""

    def source(context: Context, typed: str) -> Iterable[tuple[str, str]]:
        context.require_gm()
        for member in context.campaign.members():
            who = member.character
            can_play = not (who.is_dead or member.retired)
            if not game or ((member.system.name, who.side) == (game, side) and can_play):
                yield who.called, ""

    return source


def moves(context: Context, typed: str) -> Iterable[tuple[str, str]]:
    here = context.scene()
    seen = screen(here.position, here.seat, with_odds=False)
    for open_move in (*seen.open_moves, *seen.talk):
        yield open_move.verb, " ".join(f"{spec.key}=" for spec in open_move.args)


def sides(context: Context, typed: str) -> Iterable[tuple[str, str]]:
    here = context.scene()
    return [(chair.path, here.called(chair.part, here.seat)) for chair in here.chairs]


def prepared(context: Context, typed: str) -> Iterable[tuple[str, str]]:
    context.require_gm()
    return [(each.title, "") for each in context.campaign.prepared()]


def beasts(game: str = "") -> Suggester:
    """The entries of one game's bestiary, or of them all."""

    def source(context: Context, typed: str) -> Iterable[tuple[str, str]]:
        context.require_gm()
        games = map(systems.find, [game] if game else systems.names())
        return [(entry.name, "") for system in games for entry in bestiary.entries(system)]

    return source


def city_names(context: Context, typed: str) -> Iterable[tuple[str, str]]:
    return [(str(city), "") for city in cities()]


def attachments(context: Context, typed: str) -> Iterable[tuple[str, str]]:
    return [(each.path, each.label) for each in attachments_of(context.scene().system)]


def topics(context: Context, typed: str) -> Iterable[tuple[str, str]]:
    system = context.scene().system
    yield from ((move.verb(), move.help()) for move in system.moves)
    yield from system.rules.items()
    yield from ((path, spec.label) for path, spec in leaves(system.scene) if not spec.hidden)
