"""What the planning tools share: the outcome that they follow, and changing a field for them."""

import re

from vade.core.errors import BadInput
from vade.core.features import Goal, NeverEnds
from vade.core.scene import Scene
from vade.core.schema.changes import Change, Changes
from vade.core.schema.paths import spec_at, value_at
from vade.core.system import System
from vade.core.text import fold, nearest, quoted

SAME = 1e-10  # odds that differ by less are equal, but for rounding


def goals(system: System[Scene]) -> dict[str, Goal]:
    """What a planner can follow, its default first."""
    single = {key: Goal(key, label, (key,)) for key, label in system.outcomes.items()}
    return {system.goal.key: system.goal, **single} if isinstance(system, NeverEnds) else single


def goal_named(system: System[Scene], name: str | None = None) -> Goal:
    known = goals(system)
    key = fold(name) if name else next(iter(known))
    if key not in known:
        raise BadInput(f"{quoted(name)} is no outcome. {nearest(key, known)}", field="outcome")
    return known[key]


def length_goal(system: System[Scene]) -> Goal:
    if isinstance(system, NeverEnds):
        raise BadInput(f"A scene of {system.title} never ends, so it has no length.")
    return Goal("length", "Length", (), mean=next(iter(system.means)))


def read_length(text: str) -> float:
    """`5`, `4,5` or `5 exchanges`."""
    match = re.fullmatch(r"(\d{1,4}(?:[.,]\d{1,2})?)(?: ?[^\W\d]+)?", text.strip())
    if not (match and (length := float(match[1].replace(",", ".")))):
        raise BadInput(f"{quoted(text)} is no length. Give a number, such as 5.", field="length")
    return length


def varied(scene: Scene, changes: Changes) -> list[Change]:
    """The changes, after those that their fields' `along` marks ask for."""
    model, along = type(scene), []
    for change in changes:
        path, spec = spec_at(model, change.path)
        if spec.along:
            beside, values = path.beside(spec.along), scene.model_dump()
            if value_at(model, values, beside) == value_at(model, values, path):
                along.append(Change(beside, change.value))
    return [*along, *changes]


def read_chance(text: str) -> float:
    """`60%`, `60` or `0.6`."""
    if match := re.fullmatch(r"(\d{1,3}(?:[.,]\d{1,9})?|[.,]\d{1,9}) ?(%?)", text.strip()):
        number = float(match[1].replace(",", "."))
        if number == 1 and not match[2]:
            raise BadInput('"1" could be 1% or 100%. Write it with its sign.', field="chance")
        if number <= 100:
            return number / 100 if match[2] or number > 1 else number
    raise BadInput(f"{quoted(text)} is no chance. Give one from 0% to 100%.", field="chance")
