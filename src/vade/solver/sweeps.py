"""The odds at every combination of some fields' values."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from math import prod
from typing import NamedTuple

from vade.core.errors import BadInput, IllegalMove, TooLarge, VadeError, located
from vade.core.features import NeverEnds
from vade.core.scene import Scene
from vade.core.schema.changes import FieldPath, as_changes, read_pair
from vade.core.schema.coerce import tidy_value
from vade.core.schema.fields import Spec
from vade.core.schema.paths import spec_at
from vade.core.system import System
from vade.inputs.drafts import WhatIf
from vade.solver import progress
from vade.solver.focus import focus_of, focused
from vade.solver.goals import varied
from vade.solver.odds import InBulk, Odds

MOST_CELLS = 10_000
_RANGE = re.compile(r"([+-]?\d{1,9}) *\.\. *([+-]?\d{1,9})(?: *(?:\.\.|:) *(\d{1,9}))?")
# 8-28, -5-5 or -9--3. Not 12--14, whose first dash may be that of a HERO roll such as 12-.
_DASHED = re.compile(r"(?!\d+ *- *-)([+-]?\d{1,9}) *[-\u2013] *([+-]?\d{1,9})(?: *: *(\d{1,9}))?")


class Refused(NamedTuple):
    """In place of the odds of a combination that the rules do not allow."""

    error: VadeError

    @property
    def reason(self) -> str:
        return ": ".join(filter(None, [self.error.field, self.error.message]))

    def as_json(self) -> dict[str, object]:
        return {"refused": self.reason}


class Axis(NamedTuple):
    path: str
    values: Sequence[object]


def read_axis(system: System[Scene], text: str) -> Axis:
    """`PATH=A..B` or `A-B`, with any `:STEP`; `PATH=X,Y,Z`; or a bare PATH for each choice."""
    written, values = read_pair(text) if "=" in text else (text, "")
    whole, spec = spec_at(system.scene, FieldPath.read(written.strip()))
    path = str(whole)
    dashed = _DASHED.fullmatch(values.strip()) if spec.kind in ("int", "float", "ratings") else None
    if span := dashed or _RANGE.fullmatch(values.strip()):
        first, last, step = int(span[1]), int(span[2]), max(1, int(span[3] or 1))
        return Axis(
            path, range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
        )
    if not values and spec.kind in ("bool", "choice"):
        return Axis(path, spec.choices or (False, True))
    if not values.strip(", ") or ".." in values:
        raise BadInput("Give its values as a range, 8-28 or 8-28:4, or a list, 2,3,4.", field=path)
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
) -> list[tuple[dict[str, object], Odds | Refused]]:
    """The odds at each combination, with the last axis changing fastest.

    Unless `each` character's own odds will do, it follows the one whom the game picks.
    If every combination is refused, it raises the first refusal.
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
    if not each and needs_focus(what, places):
        what = focused(what, paths)
    bulk, refused = InBulk(), dict[int, Refused]()
    for number, place in enumerate(places):
        try:
            with progress.part(number, 2 * cells):  # some are solved now, and the rest in bulk
                bulk.add(number, scene_at(what, place))
        except (BadInput, IllegalMove) as refusal:
            refused[number] = Refused(refusal.with_traceback(None))
    if len(refused) == cells:
        raise refused[0].error
    with progress.part(1, 2):
        found = bulk.solved()
    return [(place, refused.get(number) or found[number]) for number, place in enumerate(places)]


def needs_focus(what: WhatIf, places: Sequence[dict[str, object]]) -> bool:
    """Whether any combination has odds for each of several characters."""
    for place in places if isinstance(what.system, NeverEnds) else ():
        with suppress(BadInput, IllegalMove):
            if focus_of(scene_at(what, place), place):
                return True
    return False


def scene_at(what: WhatIf, place: dict[str, object]) -> Scene:
    with located("at " + ", ".join(f"{path}={value}" for path, value in place.items())):
        changes = as_changes(place)
        if any(spec_at(what.system.scene, change.path)[1].along for change in changes):
            changes = varied(what.scene(), changes)
        return what.scene(changes)
