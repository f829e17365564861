"""The scene as the channel sees it, and as one seat sees it in private."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import discord
from discord import ui

from vade.core.model import Spec, leaves, specs
from vade.core.moves import Rolling
from vade.core.secrets import ODDS, Seat
from vade.core.shapes import Shape, Stop, Timeline
from vade.core.text import capital, listed, sentence
from vade.faces.discord.drawing import COLOUR, CUT, draw, story
from vade.faces.discord.markup import clip, mention, plain, size
from vade.faces.discord.replies import MOST_OPTIONS, Post, Row, option
from vade.faces.discord.visit import Sitting
from vade.faces.screen import Choice, Screen, lines_of, screen

ENDED = discord.Colour(0x80848E)
ROW = 5
LINES_ON_CARD = 13
LINES_IN_PRIVATE = 26


def card(sitting: Sitting, news: Post | None = None) -> Post:
    """Only what every player may know, with the moves of every side that players run."""
    seen = screen(sitting.position, Seat(frozenset(sitting.player_sides)), with_odds=False)
    moves = _die_buttons(sitting, seen) or [_move_button(sitting, each) for each in seen.choices]
    free = [side for side in sitting.player_sides if side not in sitting.seats.players]
    claims = [
        sitting.control("seat", side).button(f"Play {clip(sitting.called(side), 40)}", "success")
        for side in free[:ROW]
        if not seen.outcome
    ]
    rows = [*_rows(moves, 3), claims, list(_tools(sitting, seen, stuck=not moves))]
    embed = _embed(sitting, seen, 3800, LINES_ON_CARD)
    embed.add_field(name="Seats", value=_seats(sitting))
    return replace(news or Post(), embeds=[embed], rows=rows)


def _embed(sitting: Sitting, seen: Screen, room: int, most_lines: int) -> discord.Embed:
    heading = "\n".join(_heading(sitting, seen))
    body = draw(seen.shapes, room - size(heading), most_lines)
    embed = discord.Embed(
        title=plain(seen.title, 250),
        description=f"{heading}\n\n{body}",
        colour=ENDED if seen.outcome else COLOUR,
    )
    notes = " · a duel" * sitting.seats.duel + " · /status has the rest" * (f"\n{CUT}" in body)
    return embed.set_footer(text=f"Scene {seen.number}{notes}")


def _heading(sitting: Sitting, seen: Screen) -> Iterator[str]:
    if seen.outcome:
        yield f"### {plain(seen.outcome, 100)}"
        if not sitting.seats.duel:  # what is left to do after the end is the GM's
            yield plain(seen.prompt, 450)
    elif seen.waiting:
        side = seen.waiting.wanted.side if seen.waiting.wanted else None
        yield f"🎲 **{plain(seen.waiting.text, 450)}**{_whose(sitting, side)}"
    else:
        yield f"**{plain(seen.prompt, 450)}**{_whose(sitting, seen.side)}"
    if (asked := sitting.seats.asked) and asked[1] == seen.head:
        kind, _, user = asked
        yield f"{mention(user)} asks to {kind}. To agree, press {sentence(kind)}."


def _whose(sitting: Sitting, side: str | None) -> str:
    return f" · {_runner(sitting, side) or 'a free seat'}" if side else ""


def _runner(sitting: Sitting, side: str) -> str:
    if side not in sitting.player_sides:
        return "the GM"
    return mention(user) if (user := sitting.seats.players.get(side)) else ""


def _seats(sitting: Sitting) -> str:
    real = sitting.position.scene.table.real_dice
    return "\n".join(
        f"{plain(capital(sitting.called(side)), 60)}: {_runner(sitting, side) or 'free'}"
        + ", with real dice" * (side in real)
        for side in list(sitting.system.sides)[:9]
    )


def _rows(buttons: Sequence[ui.Item[Any]], most: int) -> list[Row]:
    return [buttons[at : at + ROW] for at in range(0, min(len(buttons), most * ROW), ROW)]


def _move_button(sitting: Sitting, choice: Choice, advised: bool = False) -> ui.Button[Any]:
    asks = any(not (spec.rare or spec.hidden) for spec in specs(choice.move).values())
    return sitting.control("form" if asks else "move", choice.verb).button(
        choice.label + " ★" * choice.best,
        "primary" if (choice.best if advised else choice.obvious) else "secondary",
    )


def _die_buttons(sitting: Sitting, seen: Screen) -> list[ui.Button[Any]]:
    if not seen.waiting:
        return []
    return [
        sitting.control("type").button("Type the roll", "primary"),
        sitting.control("die").button("Roll for me"),
    ]


def _tools(sitting: Sitting, seen: Screen, stuck: bool) -> Iterator[ui.Button[Any]]:
    if sitting.position.players_see.sees(ODDS) and not seen.outcome:
        yield sitting.control("look").button("Odds")
    if sitting.seats.duel:
        yield from _undo_buttons(sitting)
    elif stuck and not seen.outcome:
        yield sitting.control("gm").button("GM's move", "primary")
    else:
        yield sitting.control("gm").button("GM")


def _undo_buttons(sitting: Sitting) -> Iterator[ui.Button[Any]]:
    position = sitting.position
    if position.can_undo or position.waiting:
        yield sitting.control("undo").button("Undo")
    if position.can_redo and not position.waiting:
        yield sitting.control("redo").button("Redo")


def panel(sitting: Sitting, notice: str = "") -> Post:
    """All that this seat may see and do, with the odds. It runs the solver."""
    seen = screen(sitting.position, sitting.seat)
    embeds = [_embed(sitting, seen, 3200, LINES_IN_PRIVATE)]
    if odds := draw([*seen.odds, *_advice(seen)], 2400, LINES_IN_PRIVATE):
        embeds.append(discord.Embed(description=odds, colour=COLOUR))
    last = sitting.position.waiting or sitting.visit.campaign.log(sitting.number, 1)[-1]
    told = lines_of(last, sitting.sight)
    if told == lines_of(last, sitting.position.players_see):
        told = []  # the channel has it
    caption = notice or ("The last move, as only GMs see it" if told else "")
    text = story(caption, told, last.struck).text
    return Post(text, embeds, [*_panel_moves(sitting, seen), list(_panel_tools(sitting, seen))])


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


def _panel_moves(sitting: Sitting, seen: Screen) -> Iterator[Row]:
    if seen.waiting and seen.waiting.yours:
        yield _die_buttons(sitting, seen)
    advised = any(choice.best for choice in seen.choices)
    first = [choice for choice in seen.choices if choice.obvious or not choice.of_gm][: 2 * ROW]
    yield from _rows([_move_button(sitting, choice, advised) for choice in first], 2)
    rest = [choice for choice in seen.choices if choice not in first]
    yield _menu(sitting, "form", "The GM's moves…" if sitting.seat.gm else "More moves…", rest)
    if sitting.seat.gm:
        finer = [choice for choice in seen.choices if issubclass(choice.move, Rolling)]
        yield _menu(sitting, "options", "A roll with a bonus, or with your own dice…", finer)


def _menu(sitting: Sitting, action: str, placeholder: str, choices: Sequence[Choice]) -> Row:
    options = [option(each.label, each.verb, each.move.help()) for each in choices[:MOST_OPTIONS]]
    menu = ui.Select[Any](
        custom_id=sitting.control(action).id, placeholder=placeholder, options=options
    )
    return [menu] if options else []


def _panel_tools(sitting: Sitting, seen: Screen) -> Iterator[ui.Button[Any]]:
    yield sitting.control("look").button("Refresh")
    if sitting.seat.gm:
        yield from _undo_buttons(sitting)
        if seen.switch:
            assumption = "best" if seen.switch.to_best_play else "tactics"
            yield sitting.control("assume", assumption).button(seen.switch.label)
        for at, (_, spec) in enumerate(lists(sitting)[: 1 if seen.switch else 2]):
            yield sitting.control("list", str(at)).button(spec.label)


def lists(sitting: Sitting) -> list[tuple[str, Spec]]:
    """The fields that take any of a list of choices, by path."""
    fields = leaves(sitting.system.scene)
    return [(path, spec) for path, spec in fields if spec.kind == "choices" and not spec.hidden]


def held(sitting: Sitting, path: str) -> Sequence[str]:
    value: Any = sitting.position.scene
    for key in path.split("."):
        value = getattr(value, key)
    return [str(each) for each in value or ()]


def pages(spec: Spec) -> list[list[str]]:
    """The choices, shared evenly between as few selects as will hold them."""
    words = [str(choice) for choice in spec.choices[: 4 * MOST_OPTIONS]]
    each = -(-len(words) // -(-len(words) // MOST_OPTIONS))
    return [words[at : at + each] for at in range(0, len(words), each)]


def picker(sitting: Sitting, which: int) -> Post:
    path, spec = lists(sitting)[which]
    ticked, rows = held(sitting, path), list[Row]()
    for page, words in enumerate(pages(spec)):
        labels = [sentence(word.replace("_", " ")) for word in words]
        menu = ui.Select[Any](
            custom_id=sitting.control("pick", f"{which}.{page}").id,
            placeholder=clip(f"{labels[0]} … {labels[-1]}", 150),
            required=False,
            min_values=0,
            max_values=len(words),
            options=[
                option(label, word, spec.meanings.get(word, ""), word in ticked)
                for label, word in zip(labels, words, strict=True)
            ],
        )
        rows.append([menu])
    now = listed([word.replace("_", " ") for word in ticked], most=40) or "none"
    text = f"**{plain(spec.label, 100)}**: {plain(now)}\n-# Each change is saved as you make it."
    return Post(text, rows=[*rows, [sitting.control("gm").button("Done", "primary")]])
