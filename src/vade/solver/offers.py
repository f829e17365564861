"""The few single changes that bring an outcome near to a chance, the foe's figures first."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import NamedTuple

from vade.core.scene import Character, Scene, places
from vade.core.schema.changes import Changes, FieldPath
from vade.core.schema.fields import Model, Spec, specs
from vade.core.schema.paths import value_at
from vade.core.text import fold
from vade.inputs.drafts import WhatIf, system_of
from vade.solver import progress
from vade.solver.focus import focused, whom_field
from vade.solver.goals import SAME, goal_named
from vade.solver.odds import joint_odds
from vade.solver.tuning import Trials

FEW = 3
NEAR = 0.05  # a change that comes this close gets there
SLACK = 0.01  # of chance, which is not worth a larger change
MOST_OF_A_LIST = 6  # characters whose figures are tried
TRIALS = 12  # that a figure usually takes, to report progress by


class Figure(NamedTuple):
    path: str
    label: str
    spec: Spec
    now: float
    is_players: bool


@dataclass(frozen=True)
class Offer:
    """One figure moved from what it `was` to a `value`. `changes` put that into the scene."""

    path: str
    label: str
    was: float
    value: int
    chance: float
    changes: Changes


@dataclass(frozen=True)
class Offers:
    """`chance` is as it stands. If no change gets there, the `offers` are those that come nearest.

    `cut_short` says that time ran out with figures left to try.
    """

    outcome: str
    chance: float
    wanted: float
    offers: list[Offer]
    gets_there: bool
    cut_short: bool


def offers(what: WhatIf, wanted: float, outcome: str | None = None, seconds: float = inf) -> Offers:
    """Try figures in turn until a few get there. None is begun after so many `seconds`.

    The players' characters are not the GM's to change, so theirs are a last resort.
    """
    deadline, what = monotonic() + seconds, focused(what)
    goal, scene = goal_named(what.system, outcome), what.scene()
    now, figures = goal.chance(joint_odds(scene).outcomes), list(_figures(scene))
    near: list[Offer] = []
    far: list[Offer] = []
    while figures and len(near) < FEW and monotonic() < deadline:
        figure = figures.pop(0)
        trials = Trials(what, FieldPath.read(figure.path), goal, TRIALS)
        tried = len(near) + len(far)
        with progress.part(tried, tried + FEW - len(near)):
            offer = _offer(figure, trials, now, wanted)
        if offer:
            (near if abs(offer.chance - wanted) <= NEAR else far).append(offer)
        if near and not figure.is_players:
            figures = [each for each in figures if not each.is_players]
    nearest = sorted(far, key=lambda each: round(abs(each.chance - wanted), 3))[:FEW]
    cut_short = bool(figures) and len(near) < FEW
    return Offers(goal.key, now, wanted, near or nearest, bool(near), cut_short)


def _figures(scene: Scene) -> Iterator[Figure]:
    """The foe's, then the scene's own, then those of the players' characters."""
    foes, cast = system_of(scene).gm_sides, dict(_concerned(scene))
    groups: list[tuple[str, str, Model]] = [
        *((f"{at}.", f"{who.called}: ", who) for at, who in cast.items() if who.side in foes),
        ("", "", scene),
        *((f"{at}.", f"{who.called}: ", who) for at, who in cast.items() if who.side not in foes),
    ]
    for at, whose, group in groups:
        is_players = isinstance(group, Character) and group.side not in foes
        for spec in _main_numbers(group):
            now = getattr(group, spec.key)
            yield Figure(at + spec.key, whose + spec.label, spec, now, is_players)


def _concerned(scene: Scene) -> Iterator[tuple[str, Character]]:
    """The characters by their paths. Of a crowd, only a few of those whom the odds mean."""
    field, left = whom_field(system_of(scene)), MOST_OF_A_LIST
    named = value_at(type(scene), scene.model_dump(), FieldPath.read(field[0])) if field else None
    meant = set(map(fold, named)) if isinstance(named, list | tuple) else None
    for path, who in places(scene).items():
        if not who.in_list:
            yield path, who
        elif left and (not meant or fold(who.called) in meant):
            left -= 1
            yield path, who


def _main_numbers(group: Model) -> list[Spec]:
    """Those that a form shows at once or, for a character with none, those on their sheet.

    A blank is no figure: to give a possessor an OCV is to make it another kind of foe.
    """
    numbers = [
        spec
        for spec in specs(type(group)).values()
        if spec.kind in ("int", "float") and not spec.hidden
        if None not in (spec.low, spec.high) and isinstance(getattr(group, spec.key), int | float)
    ]
    main = [spec for spec in numbers if not spec.rare]
    if main or not isinstance(group, Character):
        return sorted(main, key=lambda spec: spec.situation)
    return [spec for spec in numbers if not (spec.situation or spec.lasting)]


def _offer(figure: Figure, trials: Trials, now: float, wanted: float) -> Offer | None:
    """The least change of a figure that does best, unless no change of it helps."""
    start, low, high = round(figure.now), int(figure.spec.low or 0), int(figure.spec.high or 0)
    stride = min(5, max(1, (high - low) // 40))
    for end in (high, low):
        if _walk(trials, start, end, stride, now, wanted):
            break
    misses = {value: round(abs(chance - wanted), 10) for value, chance in trials.chances.items()}
    best = min(misses, key=lambda value: (misses[value], abs(value - start)), default=start)
    if best not in misses or misses[best] > abs(now - wanted) - SLACK:
        return None
    value = trials.last_as_good(best, start, SLACK)
    chance, changes = trials.chances[value], trials.changes(value)
    return Offer(figure.path, figure.label, figure.now, value, chance, changes)


def _walk(trials: Trials, start: int, end: int, stride: int, now: float, wanted: float) -> bool:
    """Go towards `end` in doubling strides, and say whether that way leads to the wanted chance.

    Far values are slow to solve and seldom wanted, so it starts from where the figure stands.
    """
    last, leads_there = start, False
    while last != end:
        value = min(end, start + stride) if end > start else max(end, start - stride)
        chance = trials.chance(value)
        if chance is None or (chance - wanted) * (now - wanted) <= 0:
            trials.close_in(min(last, value), max(last, value), wanted)
            return chance is not None
        if abs(chance - wanted) > abs(now - wanted) + SAME:
            break
        leads_there = abs(chance - now) > SAME
        last, stride = value, 2 * stride
    return leads_there
