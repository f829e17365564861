"""The odds of a scene, and the advice that follows from them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from vade.core.dice.enumeration import spread
from vade.core.errors import BadInput, VadeError
from vade.core.features import HasBestPlay, HasHosts, NeverEnds
from vade.core.moves import Move
from vade.core.odds_models import Chain, Cycle, Each, Ended, Party, Problem
from vade.core.scene import Scene
from vade.core.schema.fields import leaves, specs
from vade.inputs.drafts import Running, system_of
from vade.solver import chain, progress
from vade.solver.chain import Solved

MOST_BRANCHES = 64
ALMOST = 1 - 1e-15  # stands for a chance that rounds to 1 and is not certain


@dataclass(frozen=True)
class Odds:
    """Exact odds from a position. An outcome that is left out has chance 0.

    `value` is None in a game without stakes. When the odds are those of several characters, each
    alone, `outcomes` is empty and `each` has an entry for every one. `hosts` is None unless a
    scene offers several people to try.
    """

    system: str
    outcomes: Mapping[str, float]
    value: float | None
    means: Mapping[str, float]
    facts: Mapping[str, int]
    rulings: Mapping[str, str]
    each: Mapping[str, Sequence[Mapping[str, Any]]] = field(default_factory=dict)
    hosts: Sequence[Mapping[str, Any]] | None = None

    def as_json(self) -> dict[str, Any]:
        figures = {key: value for key, value in vars(self).items() if value is not None}
        del figures["each"]
        return figures | dict(self.each)


def _solve(problem: Chain | Ended | Cycle | Party, keep: bool = False) -> Solved:
    if isinstance(problem, Ended):
        return Solved({problem.outcome: 1.0}, dict.fromkeys(problem.means, 0.0))
    if isinstance(problem, Chain):
        return chain.solve(problem)
    from vade.solver.cycles import solving  # NumPy is slow to import

    return solving.solve(problem, keep)


def _odds(scene: Scene, solved: Solved, each: Each | None = None) -> Odds:
    system = system_of(scene)
    chances = solved.outcomes
    outcomes = {
        key: min(1.0, chances[key]) for key in {**system.outcomes, **chances} if chances.get(key)
    }
    stakes = system.stakes(scene) if isinstance(system, HasBestPlay) else None
    return Odds(
        scene.system,
        outcomes,
        None if stakes is None else sum(stakes.get(key, 0) * p for key, p in outcomes.items()),
        dict(solved.means),
        system.facts(scene),
        scene.rulings.model_dump(),
        {each.side: list(_each(each))} if each else {},
        system.hosts(scene) if isinstance(system, HasHosts) else None,
    )


def _each(each: Each) -> Iterator[dict[str, Any]]:
    for number, (name, problem) in enumerate(each.problems):
        if isinstance(problem, str):
            yield {"name": name, "outcomes": {}, "means": {}, "facts": {}, "refused": problem}
            continue
        with progress.part(number, len(each.problems)):
            solved = chain.solve(problem[0])
        yield {"name": name, **solved._asdict(), "facts": problem[1]}


def odds(scene: Scene, *, keep: bool = False) -> Odds:
    """With `keep`, solve for every position at once, so that later moves are look-ups."""
    return _odds_of(scene, system_of(scene).problem(scene), keep)


def _odds_of(scene: Scene, problem: Problem, keep: bool = False) -> Odds:
    if isinstance(problem, Each):
        return _odds(scene, Solved({}, {}), problem)
    return _odds(scene, _solve(problem, keep))


class InBulk:
    """The odds of many scenes that are much alike, which are quicker to solve together."""

    def __init__(self) -> None:
        self._found: dict[int, Odds] = {}
        self._waiting: dict[int, tuple[Scene, Cycle]] = {}

    def add(self, number: int, scene: Scene) -> None:
        problem: Problem = system_of(scene).problem(scene)
        if isinstance(problem, Cycle):
            self._waiting[number] = scene, problem
        else:
            self._found[number] = _odds_of(scene, problem)

    def solved(self) -> dict[int, Odds]:
        """By the numbers under which they were added."""
        if not self._waiting:
            return self._found
        from vade.solver.cycles import solving

        each = solving.solve_each([cycle for _, cycle in self._waiting.values()])
        waiting = zip(self._waiting.items(), each, strict=True)
        return self._found | {
            number: _odds(scene, found) for (number, (scene, _)), found in waiting
        }


def joint_odds(scene: Scene, *, keep: bool = False) -> Odds:
    """For a tool that needs one set of odds, and can do nothing with one for each character."""
    problem: Problem = system_of(scene).problem(scene)
    if isinstance(problem, Each):
        field = next(path for path, spec in leaves(type(scene)) if spec.names == problem.side)
        raise BadInput(f"These {problem.side} make no single group. Say whom.", field=field)
    return _odds(scene, _solve(problem, keep))


def at_best(scene: Scene, sides: Iterable[str] | None = None) -> Scene | None:
    """The scene with these sides, or all, playing their best, if that can be worked out."""
    try:
        return playing_best(scene, sides)
    except BadInput:
        return None


def playing_best(scene: Scene, sides: Iterable[str] | None = None) -> Scene | None:
    """Like `at_best`, but raises BadInput where the rules refuse best play in this scene."""
    system = system_of(scene)
    if not isinstance(system, HasBestPlay):
        return None
    chosen = system.sides if sides is None else sides
    return Running(scene).scene([change for side in chosen for change in system.best_play(side)])


class Advice(NamedTuple):
    """The odds after a move. `best` is None in a game without stakes to judge by."""

    odds: Odds
    best: bool | None = None


def advice(scene: Scene, now: Odds | None = None) -> dict[str, Advice]:
    """For each open move that needs no argument, the odds if it is made and tactics then hold.

    `now` are the scene's own odds, if they are known.
    """
    system = system_of(scene)
    turn = system.turn(scene)
    if isinstance(system, HasBestPlay):
        return _weighed(scene)
    advised = {}
    for move, movers in turn.moves.items():
        if movers and not any(spec.required for spec in specs(move).values()):
            try:
                # A scene's odds assume this very move, unless a tactic has ended it.
                if move is turn.obvious and not isinstance(system.problem(scene), Ended):
                    advised[move.verb()] = Advice(now or joint_odds(scene))
                elif after := odds_after(scene, move()):
                    advised[move.verb()] = Advice(after)
            except VadeError:
                continue  # it cannot be made as it stands, so it has no odds
    return advised


def _weighed(scene: Scene) -> dict[str, Advice]:
    from vade.solver.cycles import solving

    system = system_of(scene)
    problem = system.problem(scene)
    if not isinstance(problem, Cycle | Party):
        return {}
    # The problem looks past a choice that the tactics make for a side, to the moves after it.
    offered = {move.verb() for move in system.turn(scene).moves}
    weighed = [each for each in solving.weigh(problem) if each.move in offered]
    return {each.move: Advice(_odds(scene, each.then), each.is_best) for each in weighed}


def odds_after(scene: Scene, move: Move) -> Odds | None:
    """If this move is made and tactics then hold, unless it can fall too many ways."""
    system = system_of(scene)
    if isinstance(system, NeverEnds):
        aimed = system.aimed(scene, move)
        return joint_odds(aimed) if aimed else None
    branches = spread(system.play, scene, move)
    if len(branches.results) > MOST_BRANCHES:
        return None
    outcomes: dict[str, float] = {}
    for after, chance in branches.chances():
        for key, then in joint_odds(after).outcomes.items():
            outcomes[key] = outcomes.get(key, 0) + chance * then
    return _odds(scene, Solved(outcomes, {}))


class SoFar(NamedTuple):
    """The chance that it is over by some time, and of each outcome by then."""

    over: float
    outcomes: dict[str, float]


def lengths(scene: Scene, most: int = 101, until: float = 0.999) -> list[SoFar]:
    """The chance of each outcome by the end of each Turn, round or exchange, from this one."""
    system = system_of(scene)
    if isinstance(system, NeverEnds):
        raise BadInput(f"A scene of {system.title} never ends. Ask for a forecast instead.")
    problem = system.problem(scene)
    if isinstance(problem, Cycle | Party):
        from vade.solver.cycles import solving

        steps = solving.endings(problem)
    elif isinstance(problem, Chain):
        steps = chain.endings(problem)
    else:
        return []
    rows = []
    for _, (ended, certain) in zip(range(most), steps, strict=False):
        outcomes = {key: min(1.0, ended[key]) for key in system.outcomes if ended.get(key)}
        rows.append(SoFar(1.0 if certain else min(ALMOST, sum(ended.values())), outcomes))
        if rows[-1].over > until:
            break
    return rows
