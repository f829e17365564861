"""Each planning tool from its question to its shapes, as one call that a worker can make."""

from collections.abc import Sequence

from vade.app.reports import odds_report, plan_report
from vade.core.features import Goal
from vade.core.scene import Scene
from vade.core.schema.fields import Model
from vade.core.views.shapes import Shape
from vade.inputs.drafts import WhatIf, system_of
from vade.solver import forecast as forecasts
from vade.solver import ranking, sweeps, tuning
from vade.solver.odds import odds
from vade.solver.sweeps import Axis
from vade.solver.tuning import Tuned


def balance(scene: Scene) -> list[Shape]:
    """For a scene that is being written: its odds, any warning, and the sums behind them."""
    return [
        *odds_report.odds_shapes(scene, odds(scene)),
        *odds_report.best_play_warning(scene),
        *(shown.item for shown in system_of(scene).workings(scene)),
    ]


def sweep(what: WhatIf, axes: Sequence[Axis], goal: Goal) -> list[Shape]:
    swept = sweeps.sweep(what, axes)
    chart = plan_report.sweep_shape(what.system, axes, swept, goal)
    return [chart, *plan_report.sweep_caveats(what, swept)]


def sweep_csv(what: WhatIf, axes: Sequence[Axis]) -> str:
    return plan_report.sweep_csv(what.system, sweeps.sweep(what, axes))


def tune(
    what: WhatIf, path: str, wanted: float, outcome: str | None = None
) -> tuple[Tuned, list[Shape]]:
    tuned = tuning.tune(what, path, wanted, outcome)
    return tuned, list(plan_report.tuned_shapes(what, tuned))


def matters(what: WhatIf, outcome: str | None) -> list[Shape]:
    ranked = plan_report.matters_shapes(what.system, *ranking.matters(what, outcome))
    return [*ranked, *plan_report.caveats(what.scene())]


def forecast(scene: Scene, plan: Model) -> list[Shape]:
    return list(plan_report.forecast_shapes(forecasts.forecast(scene, plan)))


def smallest(scene: Scene, plan: Model, risk: str, under: float) -> list[Shape]:
    found = forecasts.smallest(scene, plan, risk, under)
    return list(plan_report.smallest_shapes(found, risk, under))


def risks(scene: Scene) -> list[str]:
    """The names of the risks that a forecast of this scene follows."""
    system = forecasts.forecaster(system_of(scene))
    return list(system.forecast(scene, system.plan()).risks)
