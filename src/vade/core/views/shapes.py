"""The few shapes that views are made of. Each face draws each one once.

On a page, a shape's `actions` are offered at a tap, to the seats that may make them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from vade.core.text import percent
from vade.core.views.actions import Actions

# How something stands for the players' usual side. It is shown by colour, and never by that alone.
Tone = Literal["", "good", "bad", "mixed"]

REFUSED = "refused"  # in place of a figure


@dataclass(frozen=True)
class Fact:
    """A `large` one is what the others come to."""

    label: str
    value: str
    actions: Actions = ()
    large: bool = False


@dataclass(frozen=True)
class Remark:
    text: str
    warning: bool = False


@dataclass(frozen=True)
class Meter:
    """A figure on its way to `most`, which is None when that is a secret.

    Its `actions` open from the figure, and its `menu` from the label.
    """

    label: str
    value: int
    most: int | None
    actions: Actions = ()
    menu: Actions = ()

    @property
    def reading(self) -> str:
        return str(self.value) if self.most is None else f"{self.value} of {self.most}"


@dataclass(frozen=True)
class Tug:
    """A tug of war. `pull` runs from -1, the left has won, to 1."""

    left: Meter
    right: Meter
    pull: float


@dataclass(frozen=True)
class Card:
    """One character: what they are, and what has befallen them.

    Its `actions` are buttons, and its `menu` opens from the title. With their `part`, it says when
    play waits for them.
    """

    title: str
    subtitle: str
    facts: Sequence[Fact] = ()
    marks: Sequence[str] = ()
    actions: Actions = ()
    menu: Actions = ()
    tone: Tone = ""
    part: str = ""


@dataclass(frozen=True)
class Grid:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Stop:
    label: str
    text: str = ""
    now: bool = False
    actions: Actions = ()


@dataclass(frozen=True)
class Timeline:
    """Things in order. In text, a `strip` is a row of short cells, such as a Turn's Segments."""

    title: str
    stops: Sequence[Stop]
    strip: bool = False


@dataclass(frozen=True)
class Bar:
    label: str
    chance: float
    text: str
    tone: Tone = ""


@dataclass(frozen=True)
class Bars:
    title: str
    bars: Sequence[Bar]


@dataclass(frozen=True)
class Curve:
    """Series over one axis: chances from 0 to 1, unless `chances` is false.

    `choices` have no order and nothing between them. `refused` are the places in `xs` that the
    rules do not allow, where the series mean nothing. `tones` are by series.
    """

    title: str
    axis: str
    xs: Sequence[str]
    series: Mapping[str, Sequence[float]]
    chances: bool = True
    choices: bool = False
    refused: frozenset[int] = frozenset()
    tones: Mapping[str, Tone] = field(default_factory=dict)

    def as_grid(self) -> Grid:
        said = percent if self.chances else "{:.1f}".format
        points = enumerate(zip(self.xs, *self.series.values(), strict=True))
        rows = [
            [x, *(REFUSED if at in self.refused else said(y) for y in ys)]
            for at, (x, *ys) in points
        ]
        return Grid(self.title, [self.axis, *self.series], rows)


@dataclass(frozen=True)
class Cell:
    """`heat` runs from 0 to 1, and means nothing in a cell that the rules have `refused`."""

    heat: float
    text: str
    refused: bool = False


@dataclass(frozen=True)
class Heat:
    """A map over two axes, a row for each of `ys`. None is a cell that cannot occur.

    `scale` is what the least and the greatest heat stand for.
    """

    title: str
    x_axis: str
    xs: Sequence[str]
    y_axis: str
    ys: Sequence[str]
    rows: Sequence[Sequence[Cell | None]]
    legend: str = ""
    scale: tuple[str, str] = ("worse", "better")

    def as_grid(self) -> Grid:
        cells = [[cell.text if cell else "" for cell in row] for row in self.rows]
        rows = [[y, *row] for y, row in zip(self.ys, cells, strict=True)]
        return Grid(self.title, [f"{self.y_axis} \\ {self.x_axis}", *self.xs], rows)


Shape = Fact | Remark | Meter | Tug | Card | Grid | Timeline | Bars | Curve | Heat
