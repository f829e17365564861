"""Each shape as Discord text, and several in the room that a message has."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import ceil
from typing import Any, NamedTuple, assert_never

import discord
from discord import ui

from vade.app.named_files import File
from vade.core.phrases import BY_LABEL, Phrase
from vade.core.views.log import Line
from vade.core.views.shapes import (
    Bars,
    Card,
    Curve,
    Fact,
    Grid,
    Heat,
    Meter,
    Remark,
    Shape,
    Timeline,
    Tug,
)
from vade.faces.discord.markup import MESSAGE, clip, code, escape, fitting, in_parts, said, size
from vade.faces.discord.messages import Post, sendable
from vade.faces.discord.stored import Message

COLOUR = discord.Colour(0x7B5EA7)
WIDEST_TABLE = 56  # what an embed shows without wrapping
FENCE = "```"
MARKED = {"roll": "🎲 {}", "ending": "**{}**", "note": "📝 {}", "said": "💬 {}"}
SPARKS, SPARKS_IN_LINE = "▁▂▃▄▅▆▇█", 24


@dataclass(frozen=True)
class Block:
    """A shape as lines. One with no `title` joins its like without a gap."""

    title: str
    lines: Sequence[str]
    fixed: bool = False

    def text(self, most: int | None = None) -> str:
        lines = self.lines[:most]
        rest = len(self.lines) - len(lines)
        body = [FENCE, *lines, FENCE] if self.fixed and lines else lines
        more = f"… and {rest:,} more" if rest else ""
        return "\n".join(filter(None, [self.title, *body, more]))

    def within(self, room: int, most: int) -> str:
        if len(self.lines) <= most and size(whole := self.text()) <= room:
            return whole
        spare = room - size(self.text(0)) - 2 * len(FENCE) - 2
        return self.text(min(most, fitting(self.lines, spare))) if spare > 0 else ""


def block(shape: Shape) -> Block:
    match shape:
        case Fact():
            return Block("", [f"{_bold(shape.label)}: {escape(shape.value)}"])
        case Remark():
            sign = "⚠️ " if shape.warning else ""
            return Block("", [sign + escape(shape.text)])
        case Meter():
            bar = f" {_bar(shape.value / shape.most)}" if shape.most else ""
            return Block("", [f"{_bold(shape.label)}{bar} {shape.reading}"])
        case Tug():
            return _tug(shape)
        case Card():
            facts = [f"{escape(fact.label)} {_figure(fact.value)}".strip() for fact in shape.facts]
            lines = [" · ".join(facts)] if facts else []
            lines += [f"- {escape(mark, 200)}" for mark in shape.marks]
            return Block(f"{_bold(shape.title)} · {escape(shape.subtitle)}", lines)
        case Grid():
            return _grid(shape)
        case Timeline():
            return _timeline(shape)
        case Bars():
            lines = [f"{_bar(b.chance)} {_bold(b.text)} {escape(b.label)}" for b in shape.bars]
            return Block(_bold(shape.title), lines)
        case Curve():
            return _curve(shape)
        case Heat():
            return _heat(shape)
    assert_never(shape)


def _bold(text: str) -> str:
    return f"**{shown}**" if (shown := escape(text, 210)) else ""


def _figure(text: str) -> str:
    """Prose, such as the GM's notes, is shown whole."""
    return _bold(text) if len(text) <= 100 else escape(text, 3000)


def _bar(share: float) -> str:
    full = min(10, max(0, round(10 * share)))
    return "▰" * full + "▱" * (10 - full)


def _tug(tug: Tug) -> Block:
    # The rope is all one colour only when that side has won.
    left = round(6 * (1 - tug.pull))
    left = left if abs(tug.pull) >= 1 else min(11, max(1, left))
    ends = [
        f"{mark} {_bold(meter.label)} {meter.reading}"
        for mark, meter in (("🔵", tug.left), ("🔴", tug.right))
    ]
    return Block("🟦" * left + "🟥" * (12 - left), ends)


def _columns(rows: Sequence[Sequence[str]], gap: str = "  ", right: bool = False) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pad = str.rjust if right else str.ljust
    return [code(gap.join(map(pad, row, widths)).rstrip()) for row in rows]


def _grid(grid: Grid) -> Block:
    if not grid.rows:
        return Block(_bold(grid.title), ["None."])
    table = _columns([grid.columns, *grid.rows])
    if max(map(len, table)) <= WIDEST_TABLE:
        return Block(_bold(grid.title), table, fixed=True)
    lines = [
        " · ".join([_bold(first), *(escape(cell, 600) or "-" for cell in rest)])
        for first, *rest in grid.rows
    ]
    headings = escape(" · ".join(filter(None, grid.columns)))
    return Block(f"{_bold(grid.title)} ({headings})", lines)


def _timeline(timeline: Timeline) -> Block:
    stops = timeline.stops
    if timeline.strip:
        rows = [[s.label for s in stops], [s.text or "." for s in stops]]
        rows.append(["^" if stop.now else "" for stop in stops])
        return Block(_bold(timeline.title), _columns(rows, " ", right=True), fixed=True)
    lines = [f"{'★' if s.now else '-'} {escape(s.label)}: {escape(s.text)}" for s in stops]
    return Block(_bold(timeline.title), lines or ["Nothing."])


def _curve(curve: Curve) -> Block:
    """Chances as a table of a dozen points at most, with the last among them."""
    if not curve.chances:
        return _sparkline(curve)
    grid, stride = curve.as_grid(), max(1, ceil(len(curve.xs) / 12))
    return _grid(replace(grid, rows=grid.rows[::-stride][::-1]))


def _sparkline(curve: Curve) -> Block:
    """The first series, short enough for a phone. Its range is that of them all."""
    values, every = next(iter(curve.series.values())), [*chain(*curve.series.values())]
    low, high = min(every), max(every)
    points = values[:: -ceil(len(values) / SPARKS_IN_LINE)][::-1]
    steps = (round((len(SPARKS) - 1) * (value - low) / (high - low or 1)) for value in points)
    ends = f"{values[0]:g} on {curve.xs[0]}, and {values[-1]:g} on {curve.xs[-1]}."
    lines = ["".join(SPARKS[step] for step in steps), escape(f"{ends} From {low:g} to {high:g}.")]
    return Block(_bold(curve.title), lines)


def _heat(heat: Heat) -> Block:
    key = escape(f"Across: {heat.x_axis}. Down: {heat.y_axis}. {heat.legend}")
    table = _columns([["", *heat.xs], *heat.as_grid().rows], " ", right=True)
    return Block(f"{_bold(heat.title)}\n{key}", table, fixed=True)


def _joined(blocks: Sequence[Block], texts: Sequence[str]) -> str:
    joined, before = "", None
    for each, text in zip(blocks, texts, strict=True):
        if text:
            tight = before is not None and (before.fixed or not (before.title or each.title))
            joined += ("\n" if tight else "\n\n") + text
            before = each
    return joined.strip()


class Drawn(NamedTuple):
    text: str
    is_cut: bool  # some of the shapes' lines found no room


def draw(shapes: Iterable[Shape], room: int, most_lines: int = 100) -> Drawn:
    """The small shapes whole, and the large ones cut to share the room that is left."""
    blocks = list(map(block, shapes))
    texts = [""] * len(blocks)
    order = sorted(range(len(blocks)), key=lambda at: size(blocks[at].text(most_lines)))
    for done, at in enumerate(order):
        texts[at] = blocks[at].within(room // (len(order) - done) - 2, most_lines)
        room -= size(texts[at]) + 2 if texts[at] else 0
    return Drawn(_joined(blocks, texts), texts != [each.text() for each in blocks])


def shapes_post(title: str, shapes: Iterable[Shape]) -> Post:
    """Shapes in a message of their own. If they do not fit, a file has them all."""
    shapes = list(shapes)
    blocks = list(map(block, shapes))
    whole, file = _joined(blocks, [each.text() for each in blocks]), None
    if size(whole) > 4000:
        whole, file = draw(shapes, 4000).text, sendable(File("in-full.md", whole.encode()))
    embed = discord.Embed(title=escape(title, 250), description=whole, colour=COLOUR)
    return Post(embeds=[embed], file=file)


def in_embed(text: str) -> list[discord.Embed]:
    return [discord.Embed(description=text, colour=COLOUR)] if text else []


def _worded(line: Line) -> str:
    return Phrase.of(line.phrase).worded(BY_LABEL)


def _log(caption: str, lines: Sequence[Line], struck: bool) -> Iterator[str]:
    """Log lines under a caption, which is markup already. Each piece begins with its gap."""
    if caption:
        yield f"-# {caption}"
    for line in lines:
        if line.kind == "said" and not struck:
            yield from said(line)
            continue
        text = MARKED.get(line.kind, "{}").format(escape(_worded(line), 1200))
        text += f" `{code(clip(line.rule, 20))}`" if line.rule else ""
        yield f"\n~~{text}~~" if struck else f"\n{text}"


def _in_one(caption: str, lines: Sequence[Line], struck: bool) -> Message:
    """If the lines do not fit, a file has them."""
    pieces = list(_log(caption, lines, struck))
    if size(text := "".join(pieces).lstrip()) <= MESSAGE:
        return Message(text=text)
    text = "".join(pieces[: fitting(pieces, MESSAGE - 40)]) + "\n… and the rest is in the file."
    return Message(text=text.lstrip(), whole="\n".join(map(_worded, lines)))


def log_messages(caption: str, lines: Sequence[Line], struck: bool = False) -> list[Message]:
    """What someone said is never cut short, and takes as many messages as it needs."""
    if any(line.kind == "said" for line in lines):
        return [Message(text=part) for part in in_parts(_log(caption, lines, struck))]
    return [_in_one(caption, lines, struck)]


def log_post(caption: str, lines: Sequence[Line], struck: bool = False) -> Post:
    return as_post(_in_one(caption, lines, struck))


def as_post(message: Message) -> Post:
    file = sendable(File("move.txt", message.whole.encode())) if message.whole else None
    rows = [[ui.Button[Any](label="Every roll", custom_id=message.account)]] * bool(message.account)
    return Post(message.text, in_embed(message.curves), rows, file, nonce=message.nonce)
