"""The odds at every combination of some fields' values."""

import re
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from vade.core.errors import BadInput, TooLarge, located
from vade.core.features import NeverEnds
from vade.core.scene import Scene
from vade.core.schema.changes import FieldPath, read_pair, setting
from vade.core.schema.coerce import tidy_value
from vade.core.schema.fields import Spec
from vade.core.schema.paths import spec_at
from vade.core.system import System
from vade.inputs.drafts import WhatIf
from vade.solver.focus import focus_of, focused
from vade.solver.goals import varied
from vade.solver.odds import InBulk, Odds

MOST_CELLS = 10_000
_RANGE = re.compile(r"([+-]?\d{1,9}) *\.\. *([+-]?\d{1,9})(?: *(?:\.\.|:) *(\d{1,9}))?")


class Axis(NamedTuple):
    path: str
    values: Sequence[object]


def read_axis(system: System[Scene], text: str) -> Axis:
    """`PATH=A..B`, `PATH=A..B:STEP`, `PATH=X,Y,Z`, or a bare PATH for each of its choices."""
    written, values = read_pair(text) if "=" in text else (text, "")
    whole, spec = spec_at(system.scene, FieldPath.read(written.strip()))
    path = str(whole)
    if span := _RANGE.fullmatch(values.strip()):
        first, last, step = int(span[1]), int(span[2]), max(1, int(span[3] or 1))
        return Axis(
            path, range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
        )
    if not values and spec.kind in ("bool", "choice"):
        return Axis(path, spec.choices or (False, True))
    if not values.strip(", ") or ".." in values:
        raise BadInput("Give its values as A..B in whole numbers, A..B:STEP or X,Y,Z.", field=path)
    words = [word.strip() for word in values.split(",") if word.strip()]
    return Axis(path, [_plain(spec, word, path) for word in words])


def _plain(spec: Spec, word: str, path: str) -> object:
    """A value as JSON should show it."""
    if spec.kind == "bool":
        return {"true": True, "yes": True, "false": False, "no": False}.get(word.casefold(), word)
    if spec.kind in ("float", "ratings") and re.fullmatch(r"[+-]?\d{1,9}(\.\d+)?", word):
        return float(word) if "." in word else int(word)
    return tidy_value(spec, word, path) if spec.kind in ("int", "choice") else word


def sweep(
    what: WhatIf, axes: Sequence[Axis], *, each: bool = False
) -> list[tuple[dict[str, object], Odds]]:
    """The odds at each combination, with the last axis changing fastest.

    Unless `each` character's own odds will do, it follows the one whom the game picks.
    """
    paths, cells = [axis.path for axis in axes], prod(len(axis.values) for axis in axes)
    if len(set(paths)) < len(paths):
        raise BadInput("A field is varied twice. Keep one.")
    if cells > MOST_CELLS:
        raise TooLarge(
            f"That is {cells:,} combinations, and the limit is {MOST_CELLS:,}. "
            "Narrow a range, or step through it as A..B:STEP."
        )
    places = [
        dict(zip(paths, values, strict=True)) for values in product(*(a.values for a in axes))
    ]
    scene_at(what, places[-1])  # a range that runs too far fails now, not at the end
    if not each and needs_focus(what, places):
        what = focused(what, paths)
    bulk = InBulk()
    for number, place in enumerate(places):
        bulk.add(number, scene_at(what, place))
    found = bulk.solved()
    return [(place, found[number]) for number, place in enumerate(places)]


def needs_focus(what: WhatIf, places: Sequence[dict[str, object]]) -> bool:
    """Whether any combination has odds for each of several characters."""
    return isinstance(what.system, NeverEnds) and any(
        focus_of(scene_at(what, place), place) for place in places
    )


def scene_at(what: WhatIf, place: dict[str, object]) -> Scene:
    with located("at " + ", ".join(f"{path}={value}" for path, value in place.items())):
        changes = setting(place)
        if any(spec_at(what.system.scene, change.path)[1].along for change in changes):
            changes = varied(what.scene(), changes)
        return what.scene(changes)
