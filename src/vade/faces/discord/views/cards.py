"""The card: the scene as the whole channel sees it, with its seats and portraits."""

from collections.abc import Iterator, Sequence
from typing import Any

import discord
from discord import ui

from vade.app.named_files import File
from vade.app.screens.scene_page import Portrait, portraits
from vade.app.screens.seat_view import OpenMove, Screen, screen
from vade.app.seats import Offered
from vade.core.parts import covers
from vade.core.schema.fields import specs
from vade.core.text import sentence
from vade.core.views.visibility import ODDS, Seat
from vade.faces.discord.context import ChannelScene
from vade.faces.discord.controls import Control, Row
from vade.faces.discord.markup import clip, escape, fitting, size
from vade.faces.discord.messages import Post
from vade.faces.discord.views import forms
from vade.faces.discord.views.rendering import COLOUR, draw
from vade.inputs.portraits import as_bytes

ENDED = discord.Colour(0x80848E)
BUTTONS_IN_ROW = 5
LINES_ON_CARD = 13
FIELD = 1024
AS_IT_STANDS = "-# The scene, as it stands"


def card(here: ChannelScene, text: str = "") -> Post:
    """Only what every player may know, with the moves of every side that players run."""
    waiting = here.position.waiting
    # While a die is wanted, only those who have yet to roll may do anything else (T14).
    movers = frozenset(waiting.wanted.ask_once) if waiting and waiting.wanted else here.player_parts
    seen = screen(here.position, Seat(movers), with_odds=False)
    moves = [*die_buttons(here, seen), *(move_button(here, seen, each) for each in seen.open_moves)]
    claims = [] if seen.outcome else _claims(here, seen)
    rows = [*in_rows(moves, 3), claims, list(_tools(here, seen, stuck=not moves))]
    embed = scene_embed(here, seen, 3800, LINES_ON_CARD)
    embed.add_field(name="Seats", value=_seats(here))
    return Post(text, [embed], rows, pictures=_portraits(embed, here))


def _claims(here: ChannelScene, seen: Screen) -> Row:
    """A button for each free seat or, if they would not fit in a row, a select."""
    free = {
        seat.path: f"Play {clip(here.called(seat.part), 40)}"
        for seat in _worth_showing(here)
        if not _player_of(here, seat.part)
    }
    if len(free) > BUTTONS_IN_ROW:
        return _control(seen, "seat").menu("Play…", free)
    return [_control(seen, "seat", path).button(text, "success") for path, text in free.items()]


def scene_embed(here: ChannelScene, seen: Screen, room: int, most_lines: int) -> discord.Embed:
    heading = "\n".join(_heading(here, seen))
    body = draw(seen.shapes, room - size(heading), most_lines)
    embed = discord.Embed(
        title=escape(seen.title, 250),
        description=f"{heading}\n\n{body.text}",
        colour=ENDED if seen.outcome else COLOUR,
    )
    footer = f"Scene {seen.number}"
    if here.record.duel:
        footer += " · a duel"
    if here.position.hidden:
        footer += " · hidden"
    if body.is_cut:
        footer += " · /status has the rest"
    return embed.set_footer(text=footer)


def _heading(here: ChannelScene, seen: Screen) -> Iterator[str]:
    if seen.outcome:
        yield f"### {escape(seen.outcome, 100)}"
        if not here.record.duel:  # what is left to do after the end is the GM's
            yield escape(seen.prompt, 450)
    elif seen.waiting:
        wanted = seen.waiting.wanted and here.position.waiting and here.position.waiting.wanted
        side = wanted.side if wanted else None  # seats go by true parts
        yield f"🎲 **{escape(seen.waiting.text, 450)}**{_whose(here, side)}"
    else:
        yield f"**{escape(seen.prompt, 450)}**{_whose(here, here.turn.side)}"
    if (asked := here.record.asked) and asked[1] == seen.head:
        kind, _, user = asked
        yield f"{here.context.name(user)} asks to {kind}. To agree, press {sentence(kind)}."


def _whose(here: ChannelScene, part: str | None) -> str:
    return f" · {_player_of(here, part) or 'a free seat'}" if part else ""


def _player_of(here: ChannelScene, part: str) -> str:
    if not covers(here.player_parts, part):
        return "the GM"
    if user := here.player_of(part):
        return here.context.name(user)
    has_link = any(each.holders and covers([each.part], part) for each in here.seats)
    return "at the web table" if has_link else ""


def _seats(here: ChannelScene) -> str:
    lines = []
    for seat in _worth_showing(here):
        name = escape(sentence(here.called(seat.part)), 60)
        dice = ", with real dice" if seat.side in here.position.scene.table.real_dice else ""
        lines.append(f"{name}: {_player_of(here, seat.part) or 'free'}{dice}")
    shown = fitting(lines, FIELD - 30)
    more = [f"… and {len(lines) - shown} more"] if shown < len(lines) else []
    return "\n".join([*lines[:shown], *more]) or "None"


def _worth_showing(here: ChannelScene) -> Iterator[Offered]:
    """A party's seats one by one, and a crowd's as a whole."""
    for key, side in here.system.sides.items():
        *members, whole = (each for each in here.seats if each.side == key)
        is_crowd = key in here.system.gm_sides or not members
        if whole.user or not side.is_list or (is_crowd and here.position.scene.characters(key)):
            yield whole
            yield from (each for each in members if each.user or (each.open and not whole.open))
        else:
            yield from members


def _control(seen: Screen, action: str, arg: str = "") -> Control:
    """The card's follow the players' head, which a secret move leaves as it is (T18)."""
    return Control(action, seen.mark, seen.head, arg)


def in_rows(buttons: Sequence[ui.Item[Any]], most: int) -> list[Row]:
    return [
        buttons[at : at + BUTTONS_IN_ROW]
        for at in range(0, min(len(buttons), most * BUTTONS_IN_ROW), BUTTONS_IN_ROW)
    ]


def move_button(
    here: ChannelScene, seen: Screen, open_move: OpenMove, advised: bool = False
) -> ui.Button[Any]:
    asks = forms.asks(here, open_move.move, specs(open_move.move).values())
    stands_out = open_move.best if advised else open_move.obvious
    return _control(seen, "form" if asks else "move", open_move.verb).button(
        f"{open_move.label} ★" if open_move.best else open_move.label,
        "primary" if stands_out else "secondary",
    )


def die_buttons(here: ChannelScene, seen: Screen) -> list[ui.Button[Any]]:
    if not seen.waiting:
        return []
    if not here.may_type_dice:
        return [_control(seen, "die").button("Roll for me", "primary")]
    return [
        _control(seen, "type").button("Type the roll", "primary"),
        _control(seen, "die").button("Roll for me"),
    ]


def _tools(here: ChannelScene, seen: Screen, stuck: bool) -> Iterator[ui.Button[Any]]:
    if here.position.players_see.sees(ODDS) and not seen.outcome:
        yield _control(seen, "look").button("Odds")
    if here.record.duel:
        yield from undo_buttons(here, seen)
    elif stuck and not seen.outcome:
        yield _control(seen, "gm").button("GM's move", "primary")
    else:
        yield _control(seen, "gm").button("GM")


def undo_buttons(here: ChannelScene, seen: Screen) -> Iterator[ui.Button[Any]]:
    position = here.position
    if position.can_undo or position.waiting:
        yield _control(seen, "undo").button("Undo")
    if position.can_redo and not position.waiting:
        yield _control(seen, "redo").button("Redo")


def thumbnail(embed: discord.Embed, portrait: str) -> File:
    """Put a portrait in an embed, and give the file that must be sent with it."""
    file = File("portrait.webp", as_bytes(portrait))
    embed.set_thumbnail(url=f"attachment://{file.name}")
    return file


def _portraits(embed: discord.Embed, here: ChannelScene) -> list[File]:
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
