"""The planning tools, on a scene as it stands or on a game's example."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from starlette.responses import Response

from vade import systems
from vade.core.errors import BadFields, BadInput, VadeError
from vade.core.faults import faults_in
from vade.core.shapes import Shape
from vade.core.system import System
from vade.faces import figures, overview, plans
from vade.faces.web import forms
from vade.faces.web.fields import Filler
from vade.faces.web.visit import Visit, download, read_number
from vade.scenes import files
from vade.scenes.making import WhatIf
from vade.solver import forecast, planning

MOST_CELLS = 2500  # more would not be legible on a page


def _swept(visit: Visit, what: WhatIf) -> tuple[list[planning.Axis], plans.Swept]:
    axes, cells = [], 1
    for axis in ("x", "y"):
        if path := visit.text(axis):
            try:
                axes.append(planning.read_axis(what.system, f"{path}={visit.text(axis + 's')}"))
                if (cells := cells * len(axes[-1].values)) > MOST_CELLS:
                    raise BadInput(f"A chart has room for {MOST_CELLS:,} points. Ask for fewer.")
            except VadeError as error:
                raise BadInput(error.message, field=axis + "s") from None
    if not axes:
        raise BadInput("Choose a field to vary.", field="xs")
    return axes, planning.sweep(what, axes)


def _sweep(visit: Visit, what: WhatIf) -> Iterable[Shape]:
    if visit.text("x"):
        axes, swept = _swept(visit, what)
        goal = planning.goal_named(what.system, visit.text("outcome"))
        yield plans.sweep_shape(what.system, axes, swept, goal)
        yield from plans.sweep_caveats(what, swept)


def _tune(visit: Visit, what: WhatIf) -> Iterable[Shape]:
    if visit.text("x"):
        wanted = planning.read_chance(visit.text("chance"))
        tuned = planning.tune(what, visit.text("x"), wanted, visit.text("outcome"))
        yield from plans.tuned_shapes(what, tuned)


def _matters(visit: Visit, what: WhatIf) -> Iterable[Shape]:
    yield from plans.matters_shapes(what.system, *planning.matters(what, visit.text("outcome")))
    yield from plans.caveats(what.scene())


def _forecast(visit: Visit, what: WhatIf) -> Iterable[Shape]:
    assert what.system.plan
    if "risk" not in visit.sent:  # it is slow, so it waits to be asked
        return []
    scene = what.scene()
    values = forms.read(what.system.plan, visit.sent)
    faults = faults_in(what.system.plan, values)
    try:
        under = planning.read_chance(visit.text("chance")) if visit.text("risk") else 0
    except BadInput as fault:
        faults.append(fault)
    if faults:
        raise BadFields(faults)
    given = forecast.read_plan(scene, values)
    if not (risk := visit.text("risk")):
        return plans.forecast_shapes(forecast.forecast(scene, given))
    return plans.smallest_shapes(forecast.smallest_herd(scene, given, risk, under), risk, under)


class Tool(NamedTuple):
    label: str
    help: str
    work: Callable[[Visit, WhatIf], Iterable[Shape]]
    suits: Callable[[System[Any]], object] = bool


TOOLS = {
    "odds": Tool(
        "Odds",
        "The exact odds, and the sums behind them.",
        lambda _, what: figures.full_odds(what.scene()),
    ),
    "sweep": Tool("Sweep", "The odds as fields vary: a curve for one, a map for two.", _sweep),
    "tune": Tool("Tune", "The value of a field that comes nearest to a chance.", _tune),
    "matters": Tool("What matters", "What each single change would do.", _matters),
    "length": Tool(
        "Length",
        "How soon it will be over.",
        lambda _, what: figures.length_shapes(what.scene()),
        lambda system: system.unit,
    ),
    "best": Tool(
        "Best play",
        "Which move each side should make, wherever the contest stands.",
        lambda _, what: figures.best_play_maps(what.scene()),
        lambda system: system.best_play,
    ),
    "forecast": Tool(
        "Forecast", "The weeks ahead, under a plan.", _forecast, lambda system: system.plan
    ),
}


def _subject(visit: Visit) -> tuple[str, WhatIf]:
    """A scene's number, or a game's name for its example."""
    named = visit.text("of") or str(visit.campaign.latest() or systems.names()[0])
    if named.isdecimal():
        return named, visit.campaign.what_if(read_number(named, "scene"))
    return named, files.example(named)


def plan(visit: Visit) -> Response:
    (subject, what), shapes, fault = _subject(visit), [], None
    system, scene = what.system, what.scene()
    tools = {name: tool for name, tool in TOOLS.items() if tool.suits(system)}
    chosen = visit.text("tool") if visit.text("tool") in tools else "odds"
    try:
        with visit.site.planning():
            if visit.text("csv"):
                table = plans.sweep_csv(system, _swept(visit, what)[1])
                return download(table.encode("utf-8-sig"), "sweep.csv", "text/csv")
            shapes = list(tools[chosen].work(visit, what))
    except VadeError as error:
        fault = error
    ahead = forms.shown(system.plan) if system.plan else []
    return visit.page(
        "plan.html",
        fault,
        subject=subject,
        system=system,
        tools=tools,
        goals=[(goal.key, goal.label) for goal in planning.goals(system).values()],
        chosen=chosen,
        shapes=shapes,
        sent=visit.sent,
        scenes=overview.scenes(visit.campaign).rows[::-1],
        games=[systems.find(name) for name in systems.names()],
        numbers=forms.numbers(system.scene, scene.model_dump()),
        variables=forms.variables(system.scene, scene.model_dump()),
        ahead=Filler("plan", fault).group(ahead, dict(visit.sent)),
        risks=list(system.forecast(scene, system.plan()).risks)
        if chosen == "forecast" and system.plan
        else [],
    )
