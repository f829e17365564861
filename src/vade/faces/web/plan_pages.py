"""The planning tools, on a scene as it stands or on a game's example."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from starlette.responses import Response

from vade import systems
from vade.app.reports import campaign_report, odds_report, plan_report
from vade.core.errors import BadFields, BadInput, VadeError
from vade.core.features import HasBestPlay, HasForecast, NeverEnds
from vade.core.scene import Scene
from vade.core.schema.faults import faults_in
from vade.core.system import System
from vade.core.views.shapes import Shape
from vade.faces.web import forms
from vade.faces.web.fields import Filler
from vade.faces.web.request import PageRequest, download, read_number
from vade.inputs import scene_files
from vade.inputs.drafts import WhatIf
from vade.solver import forecast, goals, ranking, sweeps, tuning

MOST_CELLS = 2500  # more would not be legible on a page


def _swept(request: PageRequest, what: WhatIf) -> tuple[list[sweeps.Axis], plan_report.Swept]:
    axes, cells = [], 1
    for axis in ("x", "y"):
        if path := request.text(axis):
            try:
                axes.append(sweeps.read_axis(what.system, f"{path}={request.text(axis + 's')}"))
                if (cells := cells * len(axes[-1].values)) > MOST_CELLS:
                    raise BadInput(f"A chart has room for {MOST_CELLS:,} points. Ask for fewer.")
            except VadeError as error:
                raise BadInput(error.message, field=axis + "s") from None
    if not axes:
        raise BadInput("Choose a field to vary.", field="xs")
    return axes, sweeps.sweep(what, axes)


def _sweep(request: PageRequest, what: WhatIf) -> Iterable[Shape]:
    if request.text("x"):
        axes, swept = _swept(request, what)
        goal = goals.goal_named(what.system, request.text("outcome"))
        yield plan_report.sweep_shape(what.system, axes, swept, goal)
        yield from plan_report.sweep_caveats(what, swept)


def _tune(request: PageRequest, what: WhatIf) -> Iterable[Shape]:
    if request.text("x"):
        wanted = goals.read_chance(request.text("chance"))
        tuned = tuning.tune(what, request.text("x"), wanted, request.text("outcome"))
        yield from plan_report.tuned_shapes(what, tuned)


def _matters(request: PageRequest, what: WhatIf) -> Iterable[Shape]:
    yield from plan_report.matters_shapes(
        what.system, *ranking.matters(what, request.text("outcome"))
    )
    yield from plan_report.caveats(what.scene())


def _forecast(request: PageRequest, what: WhatIf) -> Iterable[Shape]:
    if "risk" not in request.sent:  # it is slow, so it waits to be asked
        return []
    scene, model = what.scene(), forecast.forecaster(what.system).plan
    values = forms.read(model, request.sent)
    faults = faults_in(model, values)
    try:
        under = goals.read_chance(request.text("chance")) if request.text("risk") else 0
    except BadInput as fault:
        faults.append(fault)
    if faults:
        raise BadFields(faults)
    given = forecast.read_plan(scene, values)
    if not (risk := request.text("risk")):
        return plan_report.forecast_shapes(forecast.forecast(scene, given))
    return plan_report.smallest_shapes(forecast.smallest(scene, given, risk, under), risk, under)


class Tool(NamedTuple):
    label: str
    help: str
    work: Callable[[PageRequest, WhatIf], Iterable[Shape]]
    suits: Callable[[System[Scene]], object] = bool


TOOLS = {
    "odds": Tool(
        "Odds",
        "The exact odds, and the sums behind them.",
        lambda _, what: odds_report.full_odds(what.scene()),
    ),
    "sweep": Tool("Sweep", "The odds as fields vary: a curve for one, a map for two.", _sweep),
    "tune": Tool("Tune", "The value of a field that comes nearest to a chance.", _tune),
    "matters": Tool("What matters", "What each single change would do.", _matters),
    "length": Tool(
        "Length",
        "How soon it will be over.",
        lambda _, what: odds_report.length_shapes(what.scene()),
        lambda system: not isinstance(system, NeverEnds),
    ),
    "best": Tool(
        "Best play",
        "Which move each side should make, wherever the contest stands.",
        lambda _, what: odds_report.best_play_maps(what.scene()),
        lambda system: isinstance(system, HasBestPlay),
    ),
    "forecast": Tool(
        "Forecast",
        "The weeks ahead, under a plan.",
        _forecast,
        lambda system: isinstance(system, HasForecast),
    ),
}


def _subject(request: PageRequest) -> tuple[str, WhatIf]:
    """A scene's number, or a game's name for its example."""
    named = request.text("of") or str(request.campaign.latest() or systems.names()[0])
    if named.isdecimal():
        return named, request.campaign.what_if(read_number(named, "scene"))
    return named, scene_files.example(named)


def plan(request: PageRequest) -> Response:
    (subject, what), shapes, fault = _subject(request), [], None
    system, scene = what.system, what.scene()
    tools = {name: tool for name, tool in TOOLS.items() if tool.suits(system)}
    chosen = request.text("tool") if request.text("tool") in tools else "odds"
    try:
        with request.site.planning():
            if request.text("csv"):
                table = plan_report.sweep_csv(system, _swept(request, what)[1])
                return download(table.encode("utf-8-sig"), "sweep.csv", "text/csv")
            shapes = list(tools[chosen].work(request, what))
    except VadeError as error:
        fault = error
    ahead = forms.shown(system.plan) if isinstance(system, HasForecast) else []
    return request.page(
        "plan.html",
        fault,
        subject=subject,
        system=system,
        tools=tools,
        goals=[(goal.key, goal.label) for goal in goals.goals(system).values()],
        chosen=chosen,
        shapes=shapes,
        sent=request.sent,
        scenes=campaign_report.scenes(request.campaign).rows[::-1],
        games=[systems.find(name) for name in systems.names()],
        numbers=forms.numbers(system.scene, scene.model_dump()),
        variables=forms.variables(system.scene, scene.model_dump()),
        ahead=Filler("plan", fault).group(ahead, dict(request.sent)),
        risks=list(system.forecast(scene, system.plan()).risks)
        if chosen == "forecast" and isinstance(system, HasForecast)
        else [],
    )
