"""Slips in a house rule's file that would otherwise show only later, deep inside vade.

Each check says what is wrong. Only the first is wanted, so each can rely on those before it.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from typing import Any, get_origin

from vade.core.errors import VadeError
from vade.core.moves import Move, Turn
from vade.core.parts import ANYONE, side_of
from vade.core.scene import Scene
from vade.core.schema.coerce import tidy
from vade.core.schema.fields import Model, specs
from vade.core.system import System
from vade.core.text import fold, listed
from vade.core.views.shapes import Card, Fact, Grid

NEEDED = ("name", "title", "scene", "moves", "outcomes", "example")
LONGEST_NAME = 32  # as for a command in Discord


def of_model(model: type[Model]) -> str | None:
    model.model_rebuild(force=True)  # it is otherwise built when it is first used
    for key in specs(model) if not issubclass(model, Move) else ():
        annotation = model.model_fields[key].annotation
        if (get_origin(annotation) or annotation) in (list, set, dict):
            return f"a scene is never changed in place, so {key} should be a tuple"
    return None


def of_system(system: System[Scene]) -> Iterator[str]:
    if lacking := [key for key in NEEDED if not hasattr(system, key)]:
        yield f"{type(system).__name__} lacks its {listed(lacking, most=len(NEEDED))}"
    if not (isinstance(system.name, str) and re.fullmatch(r"[^\W_]+(_[^\W_]+)*", system.name)):
        yield "its name should be one word, such as vigil"
    if len(system.name) > LONGEST_NAME:
        yield f"its name may have at most {LONGEST_NAME} letters"
    if system.name != fold(system.name):
        yield f"its name should be written {fold(system.name)}"
    if not _is_kind(system.scene, Scene):
        yield "its scene should be a class that is made from Scene"
    moves = system.moves
    if not (isinstance(moves, tuple | list) and all(_is_kind(each, Move) for each in moves)):
        yield "its moves should be listed with commas, even one alone: (Call,)"
    for key, side in system.sides.items():
        if getattr(side.role, "side", None) != key:
            yield f'{side.role.__name__} should have the line side = "{key}"'
    if not (isinstance(system.outcomes, Mapping) and isinstance(system.rules, Mapping)):
        yield 'its outcomes and its rules should each be written {"key": "Words"}'
    yield from _of_sides(system, system.gm_sides)
    try:
        tidy(system.scene, tomllib.loads(system.example))
    except (VadeError, ValueError, TypeError, AttributeError) as error:
        yield f"its example is no scene of this game: {error}"


def _is_kind(value: object, kind: type) -> bool:
    return isinstance(value, type) and issubclass(value, kind)


def of_result(system: System[Scene], method: str, result: Any) -> Iterator[str]:
    if method == "turn":
        yield from _of_turn(system, result)
    elif method == "view":
        for shown in result:
            yield from _of_shape(shown.item)


def _of_turn(system: System[Scene], turn: Turn) -> Iterator[str]:
    if not (isinstance(turn.moves, Mapping) and all(each in system.moves for each in turn.moves)):
        yield 'a Turn should give moves of this system, with their sides: {Call: ("medium",)}'
    for sides in (*turn.moves.values(), (turn.side,) if turn.side else ()):
        yield from _of_sides(system, sides)
    if turn.obvious and turn.obvious not in system.moves:
        yield "the obvious move should be one of the system's, with no quotes or brackets"
    if turn.outcome:
        if turn.outcome not in system.outcomes:
            yield f"{turn.outcome} is not one of the outcomes: {listed(list(system.outcomes))}"
    elif not turn.moves:
        yield "a Turn should have a move or an outcome"
    else:
        usual = specs(turn.obvious or next(iter(turn.moves)))
        if needed := [key for key, spec in usual.items() if spec.required]:
            yield f"the odds make the obvious move as it comes, so {needed[0]} needs a default"


def _of_sides(system: System[Scene], sides: object) -> Iterator[str]:
    if not isinstance(sides, tuple | list):
        yield 'sides should be listed with commas, even one alone: ("medium",)'
        return
    for side in sides:
        if side != ANYONE and side_of(str(side)) not in system.sides:
            yield f"{side} is not one of the sides: {listed(list(system.sides))}"


def _of_shape(shape: object) -> Iterator[str]:
    if not is_dataclass(shape):
        yield "view should show shapes, such as a Fact, a Meter, a Card or a Grid"
    elif isinstance(shape, Grid) and not all(isinstance(row, tuple | list) for row in shape.rows):
        yield "each row of a Grid should be a list"
    elif isinstance(shape, Card) and not all(isinstance(fact, Fact) for fact in shape.facts):
        yield "a Card should hold a list of Facts"
