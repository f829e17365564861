"""Curves and maps as SVG, for a page or a file. A page's stylesheet may recolour the classes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape
from itertools import accumulate, cycle, pairwise
from math import isfinite
from textwrap import wrap
from typing import NamedTuple

from vade.core.text import percent
from vade.core.views.shapes import REFUSED, Cell, Curve, Heat

WIDTH = 640
INK, PAPER, GRID = "#2b2733", "#fbf9f4", "#d8d3c8"
COLOURS = ("#0f766e", "#b4232f", "#a16207", "#5b4bc4", "#57534e", "#1d6fb8")
TONES = {"good": 0, "bad": 1, "mixed": 2}  # their places among the colours
DASHES = ("none", "7 4", "2 4", "10 4 2 4", "4 4", "1 6")  # so that colour is not all that differs
ROUND = 'stroke-linecap="round" stroke-linejoin="round"'
BAR = 'stroke-width="12" stroke-linecap="butt"'
COLD, HOT = (0x31, 0x22, 0x4F), (0xF6, 0xDF, 0x9B)
LETTER, LINE = 7, 15  # the room that text takes
TALLEST = 620  # of a map's cells together
SWATCHES = 20  # in a colour key


class Band(NamedTuple):
    """A row or a column of a map."""

    start: float
    size: float

    @property
    def middle(self) -> float:
        return self.start + self.size / 2


def svg(shape: Curve | Heat, *, standalone: bool = False, width: int = WIDTH) -> str:
    """A standalone one has its own title and background."""
    if isinstance(shape, Heat):
        height, parts = _heat(_upright(shape, width), width)
    else:
        height, parts = (_bars if shape.choices else _curve)(shape, width)
    top = 34 if standalone else 0
    frame = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 {-top} {width} {height + top}" '
        f'class="chart" role="img" aria-label="{escape(shape.title)}" '
        f'font-family="system-ui, sans-serif" font-size="13" text-anchor="middle" {ROUND} '
        f'fill="{INK if standalone else "currentColor"}">'
    )
    if standalone:
        paper = f'<rect y="{-top}" width="{width}" height="{height + top}" fill="{PAPER}"/>'
        parts = [
            paper,
            _text(12, -10, shape.title, "start", 'font-size="17" font-weight="600"'),
            *parts,
        ]
    return "\n".join([frame, *parts, "</svg>"]) + "\n"


def _text(x: float, y: float, text: str, anchor: str = "", more: str = "") -> str:
    more = (f' text-anchor="{anchor}"' if anchor else "") + (more and f" {more}")
    return f'<text x="{round(x, 1):g}" y="{round(y, 1):g}"{more}>{escape(text[:80])}</text>'


def _shortened(text: str, room: float) -> str:
    most = int(room // LETTER)
    return text if len(text) <= most else text[: most - 1] + "…"


def _numbers(labels: Sequence[str]) -> list[float] | None:
    try:
        numbers = [float(label) for label in labels]
    except ValueError:
        return None
    return numbers if all(map(isfinite, numbers)) else None


def _thinned(labels: Sequence[str], at: Sequence[float], size: float) -> list[tuple[float, str]]:
    """As many labels of this size as do not overlap, each with its place."""
    kept: list[tuple[float, str]] = []
    for place, label in sorted(zip(at, labels, strict=True)):
        if not kept or place - kept[-1][0] >= size:
            kept.append((place, label))
    return kept


def _cross(x: float, y: float, arm: float) -> str:
    """The mark of what is refused."""
    strokes = f"M{x - arm:.1f} {y - arm:.1f}l{2 * arm:.1f} {2 * arm:.1f}"
    strokes += f"m0 {-2 * arm:.1f}l{-2 * arm:.1f} {2 * arm:.1f}"
    return f'<path class="refused" d="{strokes}" stroke="{INK}" stroke-width="1.5"/>'


def _most(curve: Curve) -> float:
    return 1.0 if curve.chances else 4 * (max(max(v) for v in curve.series.values()) // 4 + 1)


class Pen(NamedTuple):
    colour: int
    dashes: str

    def __str__(self) -> str:
        return f'class="series-{self.colour}" stroke="{COLOURS[self.colour]}" fill="none"'


def _pens(curve: Curve) -> dict[str, Pen]:
    """By series. The first of each tone has its colour, and the others those that mean nothing."""
    meant = dict(TONES)
    spare = cycle(range(len(TONES) if curve.tones else 0, len(COLOURS)))
    pens = {}
    for name, dashes in zip(curve.series, cycle(DASHES)):
        tone = curve.tones.get(name, "")
        pens[name] = Pen(meant.pop(tone) if tone in meant else next(spare), dashes)
    return pens


def _line(pen: Pen, path: str) -> str:
    return f'<path {pen} stroke-width="2.5" stroke-dasharray="{pen.dashes}" d="{path}"/>'


def _curve(curve: Curve, width: int) -> tuple[int, list[str]]:
    left, right, top, bottom = 44, width - 24, 12, 12 + max(150, width // 3)
    values, most = _numbers(curve.xs) or range(len(curve.xs)), _most(curve)
    least, span = min(values), max(values) - min(values)
    xs = [left + (right - left) * ((value - least) / span if span else 0.5) for value in values]

    def y(value: float) -> float:
        return bottom - (bottom - top) * value / most

    levels = [most * quarter / 4 for quarter in range(5)]
    grid = "".join(f"M{left} {y(level):.1f}H{right}" for level in levels)
    parts = [f'<path class="grid" d="{grid}" stroke="{GRID}"/>']
    style = ".0%" if curve.chances else "g"
    parts += [_text(left - 6, y(level) + 4, format(level, style), "end") for level in levels]
    size = LETTER * max(map(len, curve.xs)) + 14
    inside = [min(max(x, size / 2 - 7), width - size / 2 + 7) for x in xs]  # or an end is clipped
    parts += [_text(x, bottom + 20, label) for x, label in _thinned(curve.xs, inside, size)]
    parts.append(_text((left + right) / 2, bottom + 40, curve.axis))
    parts += [_cross(xs[at], bottom, 4) for at in sorted(curve.refused)]
    order = sorted(range(len(xs)), key=xs.__getitem__)
    pens = _pens(curve)
    for name, ys in curve.series.items():
        spots = ["" if at in curve.refused else f"{xs[at]:.1f} {y(ys[at]):.1f}" for at in order]
        parts += _series(pens[name], spots)
    height, legend = _legend(pens, left, right, bottom + 64)
    return height, parts + legend


def _series(pen: Pen, spots: Sequence[str]) -> Iterator[str]:
    """A line that breaks at each empty spot, and its dots if they are few."""
    steps = (("L" if last else "M") + spot for last, spot in pairwise(["", *spots]) if spot)
    yield _line(pen, "".join(steps))
    if len(spots) <= 30:
        dots = "".join(f"M{spot}h0" for spot in spots if spot)
        yield f'<path {pen} stroke-width="7" d="{dots}"/>'


def _legend(pens: Mapping[str, Pen], left: int, right: int, top: int) -> tuple[int, list[str]]:
    across, parts = max(1, (right - left) // 185), []
    for number, (name, pen) in enumerate(pens.items()):
        row, column = divmod(number, across)
        x, y = left + (right - left) // across * column, top + 20 * row
        parts += [_line(pen, f"M{x} {y - 4}h28"), _text(x + 36, y, name, "start")]
    return top + 12 + 20 * ((len(pens) - 1) // across), parts


def _bars(curve: Curve, width: int) -> tuple[int, list[str]]:
    """Under each choice, a named bar for each series."""
    left = min(width // 2, 16 + LETTER * max(map(len, curve.series)))
    room, most, y, parts = width - left - 52, _most(curve), 0, []
    pens = _pens(curve)
    for at, choice in enumerate(curve.xs):
        y += 24
        parts.append(_text(4, y - 4, _shortened(choice, width), "start", 'font-weight="700"'))
        if at in curve.refused:
            parts.append(_text(left, (y := y + 17) - 4, REFUSED, "start"))
            continue
        for name, values in curve.series.items():
            y, long = y + 17, room * values[at] / most
            said = percent(values[at]) if curve.chances else f"{values[at]:.1f}"
            parts += [
                _text(left - 6, y - 4, _shortened(name, left - 6), "end"),
                f'<path {pens[name]} {BAR} d="M{left} {y - 8}h{long:.1f}"/>',
                _text(left + long + 5, y - 4, said, "start"),
            ]
    return y + 8, parts


def _fill(heat: float) -> str:
    channels = (round(a + (b - a) * heat) for a, b in zip(COLD, HOT, strict=True))
    return f'fill="#{"".join(f"{channel:02x}" for channel in channels)}"'


def _cell(cell: Cell, across: Band, down: Band, labelled: bool) -> Iterator[str]:
    if cell.refused:
        yield _cross(across.middle, down.middle, min(4, across.size / 3, down.size / 3))
        return
    wide, high = (band.size - (1 if band.size > 8 else 0) for band in (across, down))
    box = f'x="{across.start:.1f}" y="{down.start:.1f}" width="{wide:.1f}" height="{high:.1f}"'
    yield f"<rect {box} {_fill(cell.heat)}/>"
    if labelled:
        ink = f'fill="{"#000" if cell.heat > 0.45 else "#fff"}" font-size="11"'
        yield _text(across.middle, down.middle + 4, cell.text, more=ink)


def _bands(labels: Sequence[str], start: float, room: float, least: float) -> list[Band]:
    """Equal shares of the room or, for numbers in order, each up to halfway to its neighbours.

    If there is room, each first gets the `least` that its text needs.
    """
    values = _numbers(labels) or []
    steps = [after - before for before, after in pairwise(values)]
    if not steps or not (min(steps) > 0 or max(steps) < 0):
        steps = [1.0] * (len(labels) - 1)
    ends = steps or [1.0]
    shares = [before + after for before, after in pairwise([ends[0], *steps, ends[-1]])]
    least = least if least * len(labels) <= room else 0
    spare, whole = room - least * len(labels), sum(shares)
    edges = accumulate((least + spare * share / whole for share in shares), initial=start)
    return [Band(first, last - first) for first, last in pairwise(edges)]


def _margin(heat: Heat, width: int) -> int:
    return min(width * 2 // 5, 30 + LETTER * max(map(len, heat.ys)))


def _text_room(heat: Heat) -> float:
    return 6.4 * max((len(c.text) for row in heat.rows for c in row if c), default=0) + 2


def _fits(heat: Heat, width: int) -> bool:
    """Whether every cell has room for its text."""
    wide_enough = _text_room(heat) * len(heat.xs) <= width - _margin(heat, width) - 8
    return wide_enough and LINE * len(heat.ys) <= TALLEST


def _upright(heat: Heat, width: int) -> Heat:
    """A map that is too wide for its figures is turned, if they fit that way."""
    turned = replace(
        heat,
        x_axis=heat.y_axis,
        xs=heat.ys,
        y_axis=heat.x_axis,
        ys=heat.xs,
        rows=list(zip(*heat.rows, strict=True)),
    )
    return turned if _fits(turned, width) and not _fits(heat, width) else heat


def _heat(heat: Heat, width: int) -> tuple[int, list[str]]:
    left, top = _margin(heat, width), 8
    wide, high = min(90 * len(heat.xs), width - left - 8), min(26 * len(heat.ys), TALLEST)
    columns, rows = _bands(heat.xs, left, wide, _text_room(heat)), _bands(heat.ys, top, high, LINE)
    labelled = _fits(heat, width)
    parts: list[str] = []
    for down, row in zip(rows, heat.rows, strict=True):
        for across, cell in zip(columns, row, strict=True):
            if cell is not None:
                parts += _cell(cell, across, down, labelled)
    parts += [
        _text(left - 6, y + 4, _shortened(label, left - 24), "end")
        for y, label in _thinned(heat.ys, [band.middle for band in rows], LINE)
    ]
    upright = 'transform="rotate(-90)"'
    parts.append(
        _text(-max(top + high / 2, LETTER * len(heat.y_axis) / 2), 14, heat.y_axis, more=upright)
    )
    bottom, labels = _column_labels(heat.xs, columns, top + high)
    parts += [*labels, _text(left + wide / 2, bottom + 20, heat.x_axis)]
    height, key = _key(heat, width, max(bottom + 36, LETTER * len(heat.y_axis) + 8))
    return height, parts + key


def _column_labels(labels: Sequence[str], bands: list[Band], top: int) -> tuple[int, list[str]]:
    """Numbers can be thinned. Choices cannot be guessed, so they stand on end."""
    middles, size = [band.middle for band in bands], LETTER * min(20, max(map(len, labels))) + 5
    if _numbers(labels) or size <= bands[0].size:
        return top + 18, [_text(x, top + 18, label) for x, label in _thinned(labels, middles, size)]
    return top + size, [
        _text(-top - 6, x + 4, _shortened(label, size), "end", 'transform="rotate(-90)"')
        for x, label in _thinned(labels, middles, LINE - 3)
    ]


def _key(heat: Heat, width: int, top: int) -> tuple[int, list[str]]:
    """What the colours mean, and then the legend."""
    left, (least, greatest) = width // 2 - 4 * SWATCHES, heat.scale
    parts = [
        f'<rect class="key" x="{left + 8 * at}" y="{top}" width="8.5" height="12" '
        f"{_fill(at / (SWATCHES - 1))}/>"
        for at in range(SWATCHES)
    ]
    parts.append(_text(left - 6, top + 10, least, "end"))
    parts.append(_text(left + 8 * SWATCHES + 6, top + 10, greatest, "start"))
    lines = wrap(heat.legend, min(80, width // LETTER))
    parts += [_text(width / 2, top + 32 + LINE * at, line) for at, line in enumerate(lines)]
    return top + 24 + LINE * len(lines), parts
