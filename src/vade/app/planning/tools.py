"""The planning tools. Each goes from a question, as it was typed, to an answer for any face."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from math import inf, prod

from vade.app.reports import odds_report, offers_report, plan_report
from vade.app.reports.field_words import BY_PATH, FieldWords, PageWords
from vade.app.reports.offers_report import Proposal, as_shapes
from vade.core.errors import BadInput
from vade.core.features import Goal, HasBestPlay, HasForecast, NeverEnds
from vade.core.scene import Scene
from vade.core.schema.changes import Changes, as_json
from vade.core.schema.coerce import Raw
from vade.core.system import System
from vade.core.views.shapes import Shape
from vade.inputs.drafts import Running, WhatIf, system_of
from vade.solver import bestiary_odds, focus, offers, ranking, sweeps, tuning
from vade.solver import forecast as forecasts
from vade.solver.forecast import RUNS
from vade.solver.goals import goal_named, goals, length_goal, read_chance, read_length
from vade.solver.odds import lengths, odds

__all__ = ["RUNS", "Proposal", "as_shapes", "goals", "length_goal", "read_chance"]

EVEN = "50%"
STAKES = "stakes"  # the group of a scene that its best play goes by
MOST_CHARTED = 2500  # points: more would not be legible on a page


@dataclass(frozen=True)
class Answer:
    """What a tool found: loop over it once for its shapes and proposals, or take it `as_json`.

    Either may take further solving, so a server has its worker do it: `gathered(planner.tune)`.
    """

    told: Iterable[Shape | Proposal]
    as_json: Callable[[], object]

    def __iter__(self) -> Iterator[Shape | Proposal]:
        return iter(self.told)


@dataclass(frozen=True)
class SweepAnswer(Answer):
    """Its chart comes first."""

    as_csv: Callable[[], str]


@dataclass(frozen=True)
class Planner:
    """The tools, for one scene. `on_page`, fields go by their labels and not by their paths.

    The search for offers begins on no further figure after so many `seconds`.
    """

    what: WhatIf
    on_page: bool = False
    seconds: float = inf

    @property
    def _words(self) -> FieldWords:
        return PageWords(self.what.scene()) if self.on_page else BY_PATH

    def for_whom(self, names: Sequence[str]) -> "Planner":
        """With its odds about these of the `crowd`, if any are named."""
        return replace(self, what=focus.planned_for(self.what, names))

    def odds(self) -> Answer:
        scene = self.what.scene()
        return Answer(odds_report.full_odds(scene), lambda: odds(scene).as_json())

    def balance(self) -> Iterator[Shape]:
        """For a scene that is being written: its odds, any warning, and the sums behind them."""
        scene = self.what.scene()
        yield from odds_report.odds_shapes(scene, odds(scene))
        yield from odds_report.best_play_warning(scene)
        yield from (shown.item for shown in self.what.system.workings(scene))

    def best_play(self) -> Iterator[Shape]:
        return odds_report.best_play_maps(self.what.scene())

    def best_play_for(self, stakes: Changes) -> Iterator[Shape | Proposal]:
        """With other stakes, and a proposal to keep them."""
        scene, goal = self.what.scene(stakes), goal_named(self.what.system)
        yield Proposal("Play for these stakes", goal, goal.chance(odds(scene).outcomes), stakes)
        yield from Planner(Running(scene), self.on_page).best_play()

    def length(self) -> Answer:
        scene, unit = self.what.scene(), self.what.system.unit
        return Answer(
            odds_report.length_shapes(scene),
            lambda: {"unit": unit, "by": [row._asdict() for row in lengths(scene)]},
        )

    def sweep(self, vary: Sequence[str], outcome: str = "", *, each: bool = False) -> SweepAnswer:
        """`vary` has a PATH=VALUES for each axis. `each` character's own odds will do for JSON."""
        what, system = self.what, self.what.system
        axes, goal = [sweeps.read_axis(system, text) for text in vary], goal_named(system, outcome)
        if not axes:
            raise BadInput("Choose a field to vary.")
        if self.on_page and prod(len(axis.values) for axis in axes) > MOST_CHARTED:
            message = f"A chart has room for {MOST_CHARTED:,} points. Ask for fewer."
            raise BadInput(message, field=axes[-1].path)
        swept = sweeps.sweep(what, axes, each=each)
        return SweepAnswer(
            plan_report.sweep_shapes(what, axes, swept, goal, self._words),
            lambda: [found.as_json() | {"at": at} for at, found in swept],
            partial(plan_report.sweep_csv, system, swept),
        )

    def sweep_csv(self, vary: Sequence[str]) -> str:
        return self.sweep(vary).as_csv()

    def tune(
        self, chance: str = EVEN, outcome: str = "", path: str = "", length: str = ""
    ) -> Answer:
        """The best value of the field at `path` or, with none, a few changes that get there.

        With a `length`, it aims for that and not for the chance.
        """
        if not path:
            return self.house_offers(length=length) if length else self._offers(chance, outcome)
        goal, wanted = self._aim(chance, outcome, length)
        tuned = tuning.tune(self.what, path, wanted, goal)
        shapes = offers_report.tuned_shapes(self.what, tuned, goal, self._words)
        return Answer(shapes, partial(_tuned_json, tuned, goal))

    def house_offers(self, chance: str = EVEN, outcome: str = "", length: str = "") -> Answer:
        """As `tune` with no field, but of the house numbers alone."""
        goal, wanted = self._aim(chance, outcome, length)
        found = tuning.tune_house_numbers(self.what, wanted, goal)
        shapes = offers_report.house_offers_shapes(self.what, found, goal, wanted, self._words)
        return Answer(shapes, lambda: {"offers": [_tuned_json(each, goal) for each in found]})

    def _aim(self, chance: str, outcome: str, length: str) -> tuple[Goal, float]:
        if length:
            return length_goal(self.what.system), read_length(length)
        return goal_named(self.what.system, outcome), read_chance(chance)

    def _offers(self, chance: str, outcome: str) -> Answer:
        found = offers.offers(self.what, read_chance(chance), outcome, self.seconds)
        figures = vars(found) | {"offers": [_as_json(vars(each)) for each in found.offers]}
        shapes = offers_report.offers_shapes(self.what, found, self._words)
        return Answer(shapes, partial(_as_json, figures, without="cut_short"))

    def foes(self, chance: str = EVEN, outcome: str = "") -> Answer:
        wanted, goal = read_chance(chance), goal_named(self.what.system, outcome)
        found = bestiary_odds.foes(self.what, outcome)
        return Answer(
            offers_report.foes_shapes(self.what, found, goal, wanted),
            lambda: {"outcome": goal.key, "foes": [_as_json(vars(each)) for each in found]},
        )

    def matters(self, outcome: str = "") -> Answer:
        key, now, weighed = ranking.matters(self.what, outcome)
        changes = [
            _as_json(each.lever._asdict())
            | {"chance": each.chance, "gain": each.gain, "per_point": each.per_point}
            for each in weighed
        ]
        ranked = plan_report.matters_shapes(self.what.system, key, now, weighed, self._words)
        return Answer(
            chain(ranked, plan_report.caveats(self.what.scene(), self._words)),
            lambda: {"outcome": key, "chance": now, "changes": changes},
        )

    def forecast(self, plan: Mapping[str, object], runs: int = RUNS, seed: int = 0) -> Answer:
        scene = self.what.scene()
        found = forecasts.forecast(scene, forecasts.read_plan(scene, plan), runs, seed)
        return Answer(plan_report.forecast_shapes(found), found.as_json)

    def smallest(
        self, plan: Mapping[str, object], risk: str, under: str, runs: int = RUNS, seed: int = 0
    ) -> Answer:
        """The smallest size of the plan that keeps a risk `under` a chance."""
        scene, level = self.what.scene(), read_chance(under)
        least = forecasts.smallest(scene, forecasts.read_plan(scene, plan), risk, level, runs, seed)
        figures = least.forecast.as_json() if least.forecast else {}
        return Answer(
            plan_report.smallest_shapes(least, risk, level),
            lambda: {least.field.key: least.size, **figures, "warnings": least.warnings},
        )


def _as_json(fields: Raw, without: str = "") -> Raw:
    figures = {key: value for key, value in fields.items() if key != without}
    if "changes" in figures:
        figures["changes"] = as_json(figures["changes"])
    return figures


def _tuned_json(tuned: tuning.Tuned, goal: Goal) -> Raw:
    figures = _as_json(vars(tuned), without="barred")
    if goal.mean:
        figures["length"] = figures.pop("chance")
    return figures


# What a face may offer to choose from


def suits(tool: str, system: System[Scene]) -> bool:
    """Whether a game has anything for the tool of this name to work on."""
    return {
        "foes": bool(bestiary_odds.entries(system)),
        "length": not isinstance(system, NeverEnds),
        "best": isinstance(system, HasBestPlay),
        "forecast": isinstance(system, HasForecast),
    }.get(tool, True)


def crowd(scene: Scene) -> list[str]:
    """Those among whom the GM may say whom to plan for."""
    field = focus.whom_field(system_of(scene))
    return [who.called for who in scene.characters(field[1])] if field else []


def risks(scene: Scene) -> list[str]:
    """The names of the risks that a forecast of this scene follows."""
    system = forecasts.forecaster(system_of(scene))
    return list(system.forecast(scene, system.plan()).risks)
