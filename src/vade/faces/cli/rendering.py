"""Each shape, drawn for a terminal. Nothing depends on colour, and users' text is never markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from vade.core.views import posts
from vade.core.views.log import Line
from vade.core.views.shapes import (
    REFUSED,
    Bars,
    Card,
    Cell,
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

WIDEST, BAR, HALF_ROPE = 100, 30, 14
STYLES = {
    "roll": "",
    "said": "",
    "effect": "cyan",
    "ending": "bold yellow",
    "note": "italic",
    "notice": "magenta",
}
MARKS = {"em": "italic", "strong": "bold"}
_NUMERIC = re.compile(r"[-+<>]*[\d.,]*%?")


@cache
def console() -> Console:
    found = Console(markup=False, highlight=False, emoji=False)
    found.width = min(found.width, WIDEST)
    return found


def _glyph(fancy: str, plain: str) -> str:
    return plain if console().options.ascii_only else fancy


def say(text: str, style: str = "") -> None:
    console().print(Text(text, style))


def _print(part: RenderableType) -> None:
    """Without the padding that Rich leaves at the ends of lines."""
    for line in console().render_lines(part, pad=False):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        console().print(text, soft_wrap=True)


def draw(shapes: Iterable[Shape], most_rows: int | None = None) -> None:
    """A fact or a remark stays with what is above it, and anything larger starts a paragraph."""
    first = True
    for kind, run in groupby(shapes, type):
        for part in _of_one_kind(list(run), most_rows):
            if not first and kind not in (Fact, Remark):
                say("")
            _print(part)
            first = False


def _of_one_kind(shapes: list[Shape], most_rows: int | None) -> Iterator[RenderableType]:
    if facts := [shape for shape in shapes if isinstance(shape, Fact)]:
        yield _columns([(Text(fact.label, "bold"), fact.value) for fact in facts], labelled=True)
    elif cards := [shape for shape in shapes if isinstance(shape, Card)]:
        yield _columns([(Text(card.title, "bold"), _card(card)) for card in cards], labelled=True)
    else:
        yield from (_shape(shape, most_rows) for shape in shapes)


def _shape(shape: Shape, most_rows: int | None) -> RenderableType:
    match shape:
        case Remark():
            return Text(f"! {shape.text}", "yellow") if shape.warning else Text(shape.text)
        case Meter():
            filled = _bar(shape.value / shape.most) + " " if shape.most else ""
            return Text.assemble((shape.label, "bold"), "  ", (filled, "cyan"), shape.reading)
        case Tug():
            return _tug(shape)
        case Bars():
            rows = [
                (bar.label, Text(_bar(bar.chance), "cyan"), bar.text.rjust(6)) for bar in shape.bars
            ]
            return _titled(shape.title, _columns(rows))
        case Grid():
            return _grid(shape, most_rows)
        case Timeline():
            return _timeline(shape)
        case Curve():
            return _curve(shape)
        case Heat():
            return _heat(shape)
    raise AssertionError(shape)


def _columns(rows: Sequence[Sequence[str | Text]], labelled: bool = False) -> Table:
    """With `labelled`, the first column is kept narrow, to leave room for the second."""
    table = Table.grid(padding=(0, 2))
    for at in range(len(rows[0]) if rows else 0):
        table.add_column(overflow="fold", max_width=44 if at == 0 and labelled else None)
    for row in rows:
        table.add_row(*row)
    return table


def _titled(title: str, *parts: RenderableType) -> Table:
    table = Table.grid()
    table.add_column(overflow="fold")
    for part in (Text(title, "bold"), *parts):
        table.add_row(part)
    return table


def _bar(share: float, width: int = BAR) -> str:
    filled = round(max(0, min(1, share)) * width)
    return _glyph("█", "#") * filled + _glyph("·", ".") * (width - filled)


def _card(card: Card) -> str:
    facts = ", ".join(f"{fact.label} {fact.value}" for fact in card.facts)
    return "\n".join([f"{card.subtitle}. {facts}", *(f"- {mark}" for mark in card.marks)])


def _tug(tug: Tug) -> Table:
    rope = [_glyph("─", "-")] * (2 * HALF_ROPE + 1)
    knot = HALF_ROPE + round(tug.pull * HALF_ROPE)
    for at in range(min(knot, HALF_ROPE), max(knot, HALF_ROPE)):
        rope[at] = _glyph("═", "=")
    rope[HALF_ROPE], rope[knot] = _glyph("┼", "+"), _glyph("◆", "O")
    left = Text.assemble((tug.left.label, "bold"), f"\n{tug.left.reading}", justify="right")
    right = Text.assemble((tug.right.label, "bold"), f"\n{tug.right.reading}")
    table = _columns([(left, Text(f"\n<{''.join(rope)}>", "yellow"), right)])
    table.columns[1].no_wrap = True
    return table


def _grid(grid: Grid, most_rows: int | None = None) -> Table:
    rows = grid.rows[:most_rows]
    if not rows:
        return _titled(grid.title, "None.")
    table = Table(box=None, pad_edge=False, header_style="dim")
    for at, heading in enumerate(grid.columns):
        cells = [row[at] for row in rows]
        # Keep words whole where there is room, and let the prose wrap instead.
        longest = max(len(word) for cell in (heading, *cells) for word in cell.split() or [""])
        numeric = all(map(_NUMERIC.fullmatch, cells))
        table.add_column(
            heading,
            justify="right" if numeric else "left",
            overflow="fold",
            no_wrap=longest == max(map(len, cells)) <= 32,
        )
    for row in rows:
        table.add_row(*row)
    if unseen := len(grid.rows) - len(rows):
        return _titled(grid.title, table, f"and {unseen:,} more: status shows them all")
    return _titled(grid.title, table)


def _timeline(timeline: Timeline) -> Table:
    if not timeline.strip:
        rows = [(stop.label, stop.text) for stop in timeline.stops]
        return _titled(timeline.title, _columns(rows, labelled=True) if rows else "Nothing.")
    labels, texts = Text(), Text()
    for stop in timeline.stops:
        labels.append(
            f"{f'[{stop.label}]' if stop.now else stop.label:^5}",
            "bold yellow" if stop.now else "dim",
        )
        texts.append(f"{stop.text or _glyph('·', '.'):^5}")
    return _titled(timeline.title, labels, texts)


def _curve(curve: Curve) -> Table:
    """On its side: a row for each step of the axis, with a bar for the first series."""
    first = next(iter(curve.series.values()), [0.0] * len(curve.xs))
    most = 1 if curve.chances else max(max(first), 1)
    width = BAR if len(curve.series) < 3 else 12
    rows = [
        [x, REFUSED, *[""] * len(ys)] if at in curve.refused else [x, _bar(y / most, width), *ys]
        for at, (y, (x, *ys)) in enumerate(zip(first, curve.as_grid().rows, strict=True))
    ]
    return _grid(Grid(curve.title, [curve.axis, "", *curve.series], rows))


def _heat(heat: Heat) -> Table:
    """In as many blocks of columns as the width needs. The > of ">99" can stand in the gap."""
    texts = [*heat.xs, *(cell.text.lstrip(">") for row in heat.rows for cell in row if cell)]
    wide, margin = max(map(len, texts)) + 1, max(map(len, heat.ys)) + 1
    if (wide + 1) * len(heat.xs) + margin <= console().width:
        wide += 1
    fit = max(1, (console().width - margin) // wide)
    lines = [Text(f"Down: {heat.y_axis}. Across: {heat.x_axis}.")]
    for start in range(0, len(heat.xs), fit):
        block = slice(start, start + fit)
        lines.append(Text(" " * margin + "".join(x.rjust(wide) for x in heat.xs[block]), "dim"))
        for y, row in zip(heat.ys, heat.rows, strict=True):
            cells = [(c.text.rjust(wide), _shade(c)) if c else " " * wide for c in row[block]]
            lines.append(Text.assemble((f"{y} ".rjust(margin), "dim"), *cells))
    if heat.legend:
        lines.append(Text(heat.legend))
    return _titled(heat.title, *lines)


def _shade(cell: Cell) -> str:
    if cell.refused:
        return "dim"
    return f"white on rgb({round(130 * (1 - cell.heat))},{round(30 + 80 * cell.heat)},70)"


def _post(line: Line) -> Text:
    lead, paragraphs = posts.read(line)
    written = (
        Text.assemble(*((text, " ".join(MARKS[mark] for mark in marks)) for text, marks in runs))
        for runs in paragraphs
    )
    return Text.assemble((lead, "bold"), Text("\n\n").join(written))


def tell(lines: Sequence[Line], struck: bool = False) -> None:
    """Log lines, with each rule's number in the margin."""
    rows = []
    for line in lines:
        if struck:
            text = Text(f"(undone) {line.text}", "dim strike")
        elif line.at and console().is_terminal:  # a file or a pipe gets the stars as typed
            text = _post(line).append(f"  {line.at.astimezone():%d %b %H:%M}", "dim")
        else:
            text = Text(line.text, STYLES[line.kind])
        rows.append((Text(line.rule.ljust(3), "dim"), text))
    if rows:
        _print(_columns(rows))
