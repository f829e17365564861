"""Curves and maps as SVG, for a page or a file. A page's stylesheet may recolour the classes."""

from collections.abc import Iterator, Sequence
from html import escape

from vade.core.views.shapes import Cell, Curve, Heat

WIDTH = 640
INK, PAPER, GRID = "#2b2733", "#fbf9f4", "#d8d3c8"
COLOURS = ("#0f766e", "#b4232f", "#a16207", "#5b4bc4", "#57534e", "#1d6fb8")
DASHES = ("none", "7 4", "2 4", "10 4 2 4", "4 4", "1 6")  # so that colour is not all that differs
ROUND = 'stroke-linecap="round" stroke-linejoin="round"'
COLD, HOT = (0x31, 0x22, 0x4F), (0xF6, 0xDF, 0x9B)


def svg(shape: Curve | Heat, *, standalone: bool = False, width: int = WIDTH) -> str:
    """A standalone one has its own title and background."""
    height, parts = _curve(shape, width) if isinstance(shape, Curve) else _heat(shape, width)
    top = 34 if standalone else 0
    frame = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 {-top} {width} {height + top}" '
        f'class="chart" role="img" aria-label="{escape(shape.title)}" '
        'font-family="system-ui, sans-serif" font-size="13" '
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


def _text(x: float, y: float, text: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {more}>{escape(text[:80])}</text>'


def _thinned(labels: Sequence[str], room: float, size: float) -> Iterator[tuple[int, str]]:
    """As many labels of this size as fit in the room."""
    every = int(len(labels) * size // room) + 1
    return ((at, label) for at, label in enumerate(labels) if at % every == 0)


def _curve(curve: Curve, width: int) -> tuple[int, list[str]]:
    left, right, top, bottom = 52, width - 24, 12, 12 + width // 3
    keys = (right - left) // 185  # in a row of the legend
    most = 1.0 if curve.chances else 4 * (max(max(v) for v in curve.series.values()) // 4 + 1)

    def x(at: int) -> float:
        return left + (right - left) * (at / (len(curve.xs) - 1) if len(curve.xs) > 1 else 0.5)

    def y(value: float) -> float:
        return bottom - (bottom - top) * value / most

    parts = []
    for level in (most * quarter / 4 for quarter in range(5)):
        parts.append(f'<path class="grid" d="M{left} {y(level):.1f}H{right}" stroke="{GRID}"/>')
        parts.append(
            _text(left - 8, y(level) + 4, f"{level:.0%}" if curve.chances else f"{level:g}", "end")
        )
    size = 8 * max(map(len, curve.xs)) + 14
    parts += [
        _text(x(at), bottom + 20, label) for at, label in _thinned(curve.xs, right - left, size)
    ]
    parts.append(_text((left + right) / 2, bottom + 40, curve.axis))
    for number, (name, values) in enumerate(curve.series.items()):
        row, column = divmod(number, keys)
        key_at = (left + (right - left) // keys * column, bottom + 64 + 20 * row)
        spots = [f"{x(at):.1f} {y(value):.1f}" for at, value in enumerate(values)]
        parts += _series(number, name, spots, key_at)
    return bottom + 76 + 20 * ((len(curve.series) - 1) // keys), parts


def _series(number: int, name: str, spots: Sequence[str], key_at: tuple[int, int]) -> Iterator[str]:
    """A line, its dots if they are few, and its entry in the legend."""
    pen = f'class="series-{number % 6}" stroke="{COLOURS[number % 6]}" fill="none" {ROUND}'
    line = f'{pen} stroke-width="2.5" stroke-dasharray="{DASHES[number % 6]}"'
    yield f'<path {line} d="M{"L".join(spots)}"/>'
    if len(spots) <= 30:
        yield f'<path {pen} stroke-width="7" d="{"".join(f"M{spot}h0" for spot in spots)}"/>'
    x, y = key_at
    yield f'<path {line} d="M{x} {y - 4}h28"/>'
    yield _text(x + 36, y, name, "start")


def _cell(cell: Cell, x: float, y: float, wide: float, high: float) -> Iterator[str]:
    """A square of a map, with its text if there is room."""
    fill = "".join(f"{round(a + (b - a) * cell.heat):02x}" for a, b in zip(COLD, HOT, strict=True))
    box = f'x="{x:.1f}" y="{y:.1f}" width="{wide * 0.97:.1f}" height="{high * 0.96:.1f}"'
    yield f'<rect {box} fill="#{fill}"/>'
    if wide >= 7 * len(cell.text) + 3 and high >= 13:
        ink = "#000" if cell.heat > 0.45 else "#fff"
        yield _text(x + wide / 2, y + high / 2 + 4, cell.text, more=f'fill="{ink}" font-size="11"')


def _heat(heat: Heat, width: int) -> tuple[int, list[str]]:
    left, top = 34 + 8 * min(20, max(map(len, heat.ys))), 8
    wide, high = min(90, (width - left - 12) / len(heat.xs)), min(26, 560 / len(heat.ys))
    right, bottom = left + wide * len(heat.xs), top + high * len(heat.ys)
    parts: list[str] = []
    for down, row in enumerate(heat.rows):
        for across, cell in enumerate(row):
            if cell is not None:
                parts += _cell(cell, left + wide * across, top + high * down, wide, high)
    size = 7 * max(map(len, heat.xs)) + 5
    parts += [
        _text(left + wide * (at + 0.5), bottom + 18, x)
        for at, x in _thinned(heat.xs, right - left + 1, size)
    ]
    parts += [
        _text(left - 6, top + high * (at + 0.5) + 4, y, "end")
        for at, y in _thinned(heat.ys, bottom - top + 1, 15)
    ]
    parts.append(_text((left + right) / 2, bottom + 38, heat.x_axis))
    parts.append(
        _text(-max((top + bottom) / 2, 70), 16, heat.y_axis, more='transform="rotate(-90)"')
    )
    parts.append(_text(left, bottom + 60, heat.legend, "start"))
    return max(round(bottom) + 70, 150), parts
