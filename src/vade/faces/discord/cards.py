"""The scene as the channel sees it, and as one seat sees it in private."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import discord
from discord import ui

from vade.app.seat_view import Choice, Screen, lines_of, screen
from vade.core.moves import Rolling
from vade.core.schema.fields import Spec, leaves, specs
from vade.core.text import listed, sentence
from vade.core.views.shapes import Shape, Stop, Timeline
from vade.core.views.visibility import ODDS, Seat
from vade.faces.discord.context import ChannelScene
from vade.faces.discord.markup import clip, mention, plain, size
from vade.faces.discord.rendering import COLOUR, CUT, draw, story
from vade.faces.discord.replies import MOST_OPTIONS, Post, Row, option

ENDED = discord.Colour(0x80848E)
ROW = 5
LINES_ON_CARD = 13
LINES_IN_PRIVATE = 26


def card(here: ChannelScene, news: Post | None = None) -> Post:
    """Only what every player may know, with the moves of every side that players run."""
    seen = screen(here.position, Seat(frozenset(here.player_sides)), with_odds=False)
    moves = _die_buttons(here, seen) or [_move_button(here, each) for each in seen.choices]
    free = [side for side in here.player_sides if side not in here.seats.players]
    claims = [
        here.control("seat", side).button(f"Play {clip(here.called(side), 40)}", "success")
        for side in free[:ROW]
        if not seen.outcome
    ]
    rows = [*_rows(moves, 3), claims, list(_tools(here, seen, stuck=not moves))]
    embed = _embed(here, seen, 3800, LINES_ON_CARD)
    embed.add_field(name="Seats", value=_seats(here))
    return replace(news or Post(), embeds=[embed], rows=rows)


def _embed(here: ChannelScene, seen: Screen, room: int, most_lines: int) -> discord.Embed:
    heading = "\n".join(_heading(here, seen))
    body = draw(seen.shapes, room - size(heading), most_lines)
    embed = discord.Embed(
        title=plain(seen.title, 250),
        description=f"{heading}\n\n{body}",
        colour=ENDED if seen.outcome else COLOUR,
    )
    notes = " · a duel" * here.seats.duel + " · /status has the rest" * (f"\n{CUT}" in body)
    return embed.set_footer(text=f"Scene {seen.number}{notes}")


def _heading(here: ChannelScene, seen: Screen) -> Iterator[str]:
    if seen.outcome:
        yield f"### {plain(seen.outcome, 100)}"
        if not here.seats.duel:  # what is left to do after the end is the GM's
            yield plain(seen.prompt, 450)
    elif seen.waiting:
        side = seen.waiting.wanted.side if seen.waiting.wanted else None
        yield f"🎲 **{plain(seen.waiting.text, 450)}**{_whose(here, side)}"
    else:
        yield f"**{plain(seen.prompt, 450)}**{_whose(here, seen.side)}"
    if (asked := here.seats.asked) and asked[1] == seen.head:
        kind, _, user = asked
        yield f"{mention(user)} asks to {kind}. To agree, press {sentence(kind)}."


def _whose(here: ChannelScene, side: str | None) -> str:
    return f" · {_runner(here, side) or 'a free seat'}" if side else ""


def _runner(here: ChannelScene, side: str) -> str:
    if side not in here.player_sides:
        return "the GM"
    return mention(user) if (user := here.seats.players.get(side)) else ""


def _seats(here: ChannelScene) -> str:
    real = here.position.scene.table.real_dice
    return "\n".join(
        f"{plain(sentence(here.called(side)), 60)}: {_runner(here, side) or 'free'}"
        + ", with real dice" * (side in real)
        for side in list(here.system.sides)[:9]
    )


def _rows(buttons: Sequence[ui.Item[Any]], most: int) -> list[Row]:
    return [buttons[at : at + ROW] for at in range(0, min(len(buttons), most * ROW), ROW)]


def _move_button(here: ChannelScene, choice: Choice, advised: bool = False) -> ui.Button[Any]:
    asks = any(not (spec.rare or spec.hidden) for spec in specs(choice.move).values())
    return here.control("form" if asks else "move", choice.verb).button(
        choice.label + " ★" * choice.best,
        "primary" if (choice.best if advised else choice.obvious) else "secondary",
    )


def _die_buttons(here: ChannelScene, seen: Screen) -> list[ui.Button[Any]]:
    if not seen.waiting:
        return []
    return [
        here.control("type").button("Type the roll", "primary"),
        here.control("die").button("Roll for me"),
    ]


def _tools(here: ChannelScene, seen: Screen, stuck: bool) -> Iterator[ui.Button[Any]]:
    if here.position.players_see.sees(ODDS) and not seen.outcome:
        yield here.control("look").button("Odds")
    if here.seats.duel:
        yield from _undo_buttons(here)
    elif stuck and not seen.outcome:
        yield here.control("gm").button("GM's move", "primary")
    else:
        yield here.control("gm").button("GM")


def _undo_buttons(here: ChannelScene) -> Iterator[ui.Button[Any]]:
    position = here.position
    if position.can_undo or position.waiting:
        yield here.control("undo").button("Undo")
    if position.can_redo and not position.waiting:
        yield here.control("redo").button("Redo")


def panel(here: ChannelScene, notice: str = "") -> Post:
    """All that this seat may see and do, with the odds. It runs the solver."""
    seen = screen(here.position, here.seat)
    embeds = [_embed(here, seen, 3200, LINES_IN_PRIVATE)]
    if odds := draw([*seen.odds, *_advice(seen)], 2400, LINES_IN_PRIVATE):
        embeds.append(discord.Embed(description=odds, colour=COLOUR))
    last = here.position.waiting or here.context.campaign.log(here.number, 1)[-1]
    told = lines_of(last, here.sight)
    if told == lines_of(last, here.position.players_see):
        told = []  # the channel has it
    caption = notice or ("The last move, as only GMs see it" if told else "")
    text = story(caption, told, last.struck).text
    return Post(text, embeds, [*_panel_moves(here, seen), list(_panel_tools(here, seen))])


def _advice(seen: Screen) -> Iterator[Shape]:
    stops = [
        Stop(
            choice.label, ", ".join(f"{b.label} {b.text}" for b in choice.chances.bars), choice.best
        )
        for choice in seen.choices
        if choice.chances
    ]
    if len(stops) > 1:
        yield Timeline("After each move", stops)


def _panel_moves(here: ChannelScene, seen: Screen) -> Iterator[Row]:
    if seen.waiting and seen.waiting.yours:
        yield _die_buttons(here, seen)
    advised = any(choice.best for choice in seen.choices)
    first = [choice for choice in seen.choices if choice.obvious or not choice.of_gm][: 2 * ROW]
    yield from _rows([_move_button(here, choice, advised) for choice in first], 2)
    rest = [choice for choice in seen.choices if choice not in first]
    yield _menu(here, "form", "The GM's moves…" if here.seat.gm else "More moves…", rest)
    if here.seat.gm:
        finer = [choice for choice in seen.choices if issubclass(choice.move, Rolling)]
        yield _menu(here, "options", "A roll with a bonus, or with your own dice…", finer)


def _menu(here: ChannelScene, action: str, placeholder: str, choices: Sequence[Choice]) -> Row:
    options = [option(each.label, each.verb, each.move.help()) for each in choices[:MOST_OPTIONS]]
    menu = ui.Select[Any](
        custom_id=here.control(action).id, placeholder=placeholder, options=options
    )
    return [menu] if options else []


def _panel_tools(here: ChannelScene, seen: Screen) -> Iterator[ui.Button[Any]]:
    yield here.control("look").button("Refresh")
    if here.seat.gm:
        yield from _undo_buttons(here)
        if seen.switch:
            assumption = "best" if seen.switch.to_best_play else "tactics"
            yield here.control("assume", assumption).button(seen.switch.label)
        for at, (_, spec) in enumerate(lists(here)[: 1 if seen.switch else 2]):
            yield here.control("list", str(at)).button(spec.label)


def lists(here: ChannelScene) -> list[tuple[str, Spec]]:
    """The fields that take any of a list of choices, by path."""
    fields = leaves(here.system.scene)
    return [(path, spec) for path, spec in fields if spec.kind == "choices" and not spec.hidden]


def held(here: ChannelScene, path: str) -> Sequence[str]:
    value: Any = here.position.scene
    for key in path.split("."):
        value = getattr(value, key)
    return [str(each) for each in value or ()]


def pages(spec: Spec) -> list[list[str]]:
    """The choices, shared evenly between as few selects as will hold them."""
    words = [str(choice) for choice in spec.choices[: 4 * MOST_OPTIONS]]
    each = -(-len(words) // -(-len(words) // MOST_OPTIONS))
    return [words[at : at + each] for at in range(0, len(words), each)]


def picker(here: ChannelScene, which: int) -> Post:
    path, spec = lists(here)[which]
    ticked, rows = held(here, path), list[Row]()
    for page, words in enumerate(pages(spec)):
        labels = [sentence(word.replace("_", " ")) for word in words]
        menu = ui.Select[Any](
            custom_id=here.control("pick", f"{which}.{page}").id,
            placeholder=clip(f"{labels[0]} … {labels[-1]}", 150),
            required=False,
            min_values=0,
            max_values=len(words),
            options=[
                option(label, word, str(spec.meanings.get(word, "")), word in ticked)
                for label, word in zip(labels, words, strict=True)
            ],
        )
        rows.append([menu])
    now = listed([word.replace("_", " ") for word in ticked], most=40) or "none"
    text = f"**{plain(spec.label, 100)}**: {plain(now)}\n-# Each change is saved as you make it."
    return Post(text, rows=[*rows, [here.control("gm").button("Done", "primary")]])
