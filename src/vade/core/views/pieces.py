"""What only a page can draw, because it is there to be pointed at.

A view yields a piece inside an `OnPage`, with the plain shapes that say the same to other faces.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from typing import Any, Literal, TypeVar

from vade.core.text import fold
from vade.core.views.actions import Action, Actions, Edit
from vade.core.views.lazy import Lazy
from vade.core.views.shapes import Fact, Meter, Shape, Stop, Tone, Tug

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    """One character in a list. `actions` are its buttons.

    Opened, it shows their `role`, `more` facts and the `menu`.
    """

    title: str
    state: str = ""
    tone: Tone = ""
    marks: Sequence[str] = ()
    facts: Sequence[Fact] = ()
    rope: Tug | None = None
    bar: Meter | None = None
    part: str = ""
    actions: Actions = ()
    menu: Actions = ()
    more: Sequence[Fact] = ()
    role: str = ""


@dataclass(frozen=True)
class Roster:
    """A list of characters, which may be too long for one page.

    Its `rows` may be `Lazy`, so it has their titles as `names` to search.
    """

    title: str
    names: Sequence[str]
    rows: Sequence[Row]

    def named_like(self, wanted: str) -> Sequence[Row]:
        found = [at for at, name in enumerate(self.names) if fold(wanted) in fold(name)]
        return Lazy(lambda at: self.rows[at], found)


Beat = Literal["", "done", "now", "to come"]


@dataclass(frozen=True)
class Lane:
    """It is drawn in the row that has the same title."""

    title: str
    beats: Sequence[Beat]


@dataclass(frozen=True)
class Schedule:
    """Who acts when: a lane for each, with a beat or none in each of the `steps`."""

    title: str
    steps: Sequence[str]
    now: str
    lanes: Sequence[Lane]
    note: str = ""
    actions: Actions = ()


@dataclass(frozen=True)
class Switch:
    """With no action, it follows from something else."""

    on: bool
    actions: Actions = ()


@dataclass(frozen=True)
class Worth:
    """What a row of switches stands for, and what it adds."""

    label: str
    adds: int
    meaning: str


@dataclass(frozen=True)
class Bank:
    """One character's switches, and the figures that they move."""

    title: str
    facts: Sequence[Fact]
    switches: Sequence[Switch]


@dataclass(frozen=True)
class Switchboard:
    """Each bank has a switch for each of the `rows`. Those of the `shared` one count for all."""

    title: str
    rows: Sequence[Worth]
    banks: Sequence[Bank]
    shared: Bank | None = None


@dataclass(frozen=True)
class Day:
    number: int
    name: str
    when: Literal["past", "today", "to come"]
    moon: Literal["", "new", "full"] = ""
    actions: Actions = ()


@dataclass(frozen=True)
class Month:
    """Whole weeks from a Monday, and the `stops` that are coming in them."""

    title: str
    days: Sequence[Day]
    stops: Sequence[Stop]
    actions: Actions = ()


Piece = Shape | Row | Roster | Schedule | Switchboard | Month


@dataclass(frozen=True)
class OnPage:
    """What a page draws, if anything, where other faces draw the `plain` shapes."""

    piece: Piece | None
    plain: Sequence[Shape] = ()


Viewed = Shape | OnPage


def plain(viewed: Iterable[Viewed]) -> list[Shape]:
    """For a face in which nothing is pointed at."""
    shapes = [
        shape for each in viewed for shape in (each.plain if isinstance(each, OnPage) else [each])
    ]
    return sifted(shapes, lambda _: False)


def for_a_page(viewed: Iterable[Viewed]) -> list[Piece]:
    pieces = (each.piece if isinstance(each, OnPage) else each for each in viewed)
    return [piece for piece in pieces if piece]


def sifted(held: T, keeps: Callable[[Action | Edit], bool]) -> T:
    """Some pieces, or any part of one, with only the actions that it `keeps`, however deep."""
    found: Any = held
    if isinstance(held, Lazy):
        found = Lazy(lambda each: sifted(each, keeps), held)
    elif isinstance(held, list | tuple):
        if not (held and is_dataclass(held[0])):
            return held
        if isinstance(held[0], Action | Edit):
            found = tuple(filter(keeps, held))
        else:
            found = type(held)(sifted(each, keeps) for each in held)
    elif parts := _parts(found.__class__):
        now = {key: sifted(getattr(held, key), keeps) for key in parts}
        if any(part is not getattr(held, key) for key, part in now.items()):
            found = replace(found, **now)
    kept: T = found
    return kept


def actions_in(held: Any, *titles: str) -> Iterator[tuple[Action | Edit, tuple[str, ...]]]:
    """Each action in some pieces, with the titles and labels of all that it is in."""
    if isinstance(held, Action | Edit):
        yield held, titles
    elif isinstance(held, list | tuple | Lazy):
        for each in held:
            yield from actions_in(each, *titles)
    else:
        title = getattr(held, "label", None) or getattr(held, "title", "")
        for key in _parts(held.__class__):
            yield from actions_in(getattr(held, key), *titles, title)


@cache
def _parts(kind: Any) -> tuple[str, ...]:
    """The fields of a piece that may hold actions."""
    if not is_dataclass(kind):
        return ()
    return tuple(each.name for each in fields(kind) if each.type not in (str, int, bool, Tone))
