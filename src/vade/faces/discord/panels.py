"""The scene as one seat sees it in private, with its odds and its moves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import discord
from discord import ui

from vade.app.reports.odds_report import in_words
from vade.app.seat_view import OpenMove, Screen, lines_of, screen
from vade.core.moves import Rolling
from vade.core.views.shapes import Shape, Stop, Timeline
from vade.faces.discord.cards import (
    BUTTONS_IN_ROW,
    die_buttons,
    in_rows,
    move_button,
    scene_embed,
    undo_buttons,
)
from vade.faces.discord.context import ChannelScene
from vade.faces.discord.controls import MOST_OPTIONS, Row, select_option
from vade.faces.discord.markup import escape, size
from vade.faces.discord.messages import Post
from vade.faces.discord.pickers import list_fields
from vade.faces.discord.rendering import COLOUR, draw, log_post

LINES_IN_PRIVATE = 26
MOST_ROWS = 5


def panel(here: ChannelScene, notice: str = "") -> Post:
    """All that this seat may see and do, with the odds. It runs the solver."""
    seen = screen(here.position, here.seat, run=here.context.solve)
    sign = escape(seen.secrecy, 600)
    embeds = [scene_embed(here, seen, 3200 - size(sign), LINES_IN_PRIVATE)]
    if sign:
        embeds[0].add_field(name="Secrets", value=sign)
    if odds := draw([*seen.odds, *_advice(seen)], 2400, LINES_IN_PRIVATE).text:
        embeds.append(discord.Embed(description=odds, colour=COLOUR))
    last = here.position.waiting or here.context.campaign.log(here.number, 1)[-1]
    told = lines_of(last, here.sight)
    if told == lines_of(last, here.position.players_see):
        told = []  # the channel has it
    caption = notice or ("The last move, as only GMs see it" if told else "")
    rows = [row for row in _panel_moves(here, seen) if row]
    rows += in_rows(list(_panel_tools(here, seen)), MOST_ROWS - len(rows))
    return replace(log_post(caption, told, last.struck), embeds=embeds, rows=rows)


def _advice(seen: Screen) -> Iterator[Shape]:
    stops = [
        Stop(
            open_move.label,
            in_words(open_move.chances),
            open_move.best,
        )
        for open_move in seen.open_moves
        if open_move.chances
    ]
    if len(stops) > 1:
        yield Timeline("After each move", stops)


def _panel_moves(here: ChannelScene, seen: Screen) -> Iterator[Row]:
    if seen.waiting and seen.waiting.yours:
        yield die_buttons(here, seen)
    advised = any(open_move.best for open_move in seen.open_moves)
    first = [
        open_move for open_move in seen.open_moves if open_move.obvious or not open_move.of_gm
    ][: 2 * BUTTONS_IN_ROW]
    yield from in_rows([move_button(here, open_move, advised) for open_move in first], 2)
    rest = [open_move for open_move in (*seen.open_moves, *seen.talk) if open_move not in first]
    yield _menu(here, "form", "The GM's moves…" if here.seat.gm else "More moves…", rest)
    if here.seat.gm:
        finer = [open_move for open_move in seen.open_moves if issubclass(open_move.move, Rolling)]
        yield _menu(here, "options", "A roll with a bonus, or with your own dice…", finer)


def _menu(here: ChannelScene, action: str, placeholder: str, choices: Sequence[OpenMove]) -> Row:
    options = [
        select_option(each.label, each.verb, each.move.help()) for each in choices[:MOST_OPTIONS]
    ]
    menu = ui.Select[Any](
        custom_id=here.control(action).id, placeholder=placeholder, options=options
    )
    return [menu] if options else []


def _panel_tools(here: ChannelScene, seen: Screen) -> Iterator[ui.Button[Any]]:
    yield here.control("look").button("Refresh")
    if here.seat.gm:
        yield from undo_buttons(here)
        if seen.switch:
            assumption = "best" if seen.switch.to_best_play else "tactics"
            yield here.control("assume", assumption).button(seen.switch.label)
        for at, (_, spec) in enumerate(list_fields(here)[: 1 if seen.switch else 2]):
            yield here.control("list", str(at)).button(spec.label)
        yield here.control("players").button("As players see it")
