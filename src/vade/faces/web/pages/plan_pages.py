"""The planning tools, on a scene as it stands, a prepared one, or a game's example."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from urllib.parse import urlencode

from starlette.datastructures import QueryParams
from starlette.responses import JSONResponse, Response

from vade.app.forms.new_scene import NewScene
from vade.app.forms.values import shown, text
from vade.app.named_files import File
from vade.app.planning import subjects, tools
from vade.app.planning.subjects import PREPARED, Subject
from vade.app.planning.tools import EVEN, RUNS, STAKES, Planner
from vade.core.errors import BadFields, BadInput, VadeError
from vade.core.features import HasForecast
from vade.core.schema.changes import Changes, as_changes
from vade.core.schema.coerce import Raw
from vade.core.schema.faults import faults_in
from vade.core.schema.fields import Spec, specs
from vade.faces.web.forms import form_values, tuning
from vade.faces.web.forms.fields import FormBuilder
from vade.faces.web.forms.tuning import Tool
from vade.faces.web.pages import setup_pages
from vade.faces.web.request import PageRequest, download, read_number

AXES = {"x": "xs", "y": "ys"}  # the box of each one's field, and that of its values


def _vary(request: PageRequest, what: Subject) -> list[str]:
    """Until a field is chosen it is the first, and until values are, those around its own."""
    paths = {"xs": request.text("x"), "ys": request.text("y")}
    if not paths["xs"]:
        paths["xs"] = next((path for path, _ in subjects.adjustable(what, with_switches=True)), "")
    return [f"{x}={request.text(xs) or subjects.around(what, x)}" for xs, x in paths.items() if x]


def _sweep(request: PageRequest, what: Subject, planner: Planner) -> Tool:
    return partial(planner.sweep, _vary(request, what), request.text("outcome"))


def _stakes(request: PageRequest, what: Subject) -> tuple[Spec, Raw, Changes]:
    """Their field, their values as they are to be shown, and what was changed of them."""
    spec, held = specs(what.system.scene)[STAKES], what.scene().model_dump()[STAKES]
    typed = {key: request.text(f"{STAKES}.{key}") or text(x) for key, x in held.items()}
    changed = {f"{STAKES}.{key}": x for key, x in typed.items() if x != text(held[key])}
    return spec, {STAKES: typed}, as_changes(changed)


def _best(request: PageRequest, what: Subject, planner: Planner) -> Tool:
    _, _, changes = _stakes(request, what)
    return partial(planner.best_play_for, changes) if changes else planner.best_play


def _tune(request: PageRequest, what: Subject, planner: Planner) -> Tool | None:
    if "chance" not in request.sent:
        return None
    return partial(planner.tune, *map(request.text, ("chance", "outcome", "x", "length")))


def _foes(request: PageRequest, what: Subject, planner: Planner) -> Tool:
    return partial(planner.foes, request.text("chance") or EVEN, request.text("outcome"))


def _forecast(request: PageRequest, what: Subject, planner: Planner) -> Tool | None:
    system = what.system
    if not (isinstance(system, HasForecast) and "risk" in request.sent):  # it is slow, so it waits
        return None
    ahead, risk = form_values.read(system.plan, request.sent), request.text("risk")
    under, faults = request.text("chance"), faults_in(system.plan, ahead)
    try:
        if risk:
            tools.read_chance(under)
    except BadInput as fault:
        faults.append(fault)
    try:
        runs = read_number(request.text("runs").replace(",", "") or str(RUNS), "runs")
    except BadInput as fault:
        faults.append(fault)
    if faults:
        raise BadFields(faults)
    if risk:
        return partial(planner.smallest, ahead, risk, under, runs)
    return partial(planner.forecast, ahead, runs)


class Tab(NamedTuple):
    """`asked` gives the tool with the request's question, if it has one."""

    label: str
    help: str
    asked: Callable[[PageRequest, Subject, Planner], Tool | None]


TABS = {
    "odds": Tab("Odds", "The exact odds, and the sums behind them.", lambda _, __, plan: plan.odds),
    "sweep": Tab("Sweep", "The odds as fields vary: a curve for one, a map for two.", _sweep),
    "tune": Tab("Tune", "Make it a fair fight, or give it any other chance or length.", _tune),
    "foes": Tab("Foes", "Which foe of the bestiary is a fair fight.", _foes),
    "matters": Tab(
        "What matters",
        "What each single change would do.",
        lambda request, _, plan: partial(plan.matters, request.text("outcome")),
    ),
    "length": Tab("Length", "How soon it will be over.", lambda _, __, plan: plan.length),
    "best": Tab(
        "Best play",
        "Which move each side should make, wherever the contest stands.",
        _best,
    ),
    "forecast": Tab("Forecast", "The weeks ahead, under a plan.", _forecast),
}


def plan(request: PageRequest, refusal: VadeError | None = None) -> Response:
    offered = subjects.offered(request.session)
    named = request.text("of") or next(each for each in offered if not each.startswith(PREPARED))
    page = partial(request.page, "plan.html", subject=named, offered=offered, prefix=PREPARED)
    try:
        what = subjects.find(request.session, named)
        what.scene()
    except VadeError as error:
        return page(error, tabs={}, chosen=request.text("tool"))
    tabs = {name: tab for name, tab in TABS.items() if tools.suits(name, what.system)}
    chosen = request.text("tool") if request.text("tool") in tabs else "odds"
    planner, found, fault = tuning.planner(what), list[tuning.Run](), refusal
    try:
        if chosen != "forecast":
            planner = planner.for_whom(request.sent.getlist("whom"))
        if request.says_yes("csv"):
            table = request.solve_plan(partial(planner.sweep_csv, _vary(request, what)))
            return download(File("sweep.csv", table.encode("utf-8-sig"), "text/csv"))
        if tool := tabs[chosen].asked(request, what, planner):
            found = tuning.asked(request, what, tool)
    except VadeError as error:
        fault = error
        if chosen == "sweep":
            error.field = {request.text(x): xs for x, xs in AXES.items()}.get(error.field or "?")
    return page(fault, tabs=tabs, chosen=chosen, found=found, **_choices(request, what, fault))


def _choices(request: PageRequest, what: Subject, fault: VadeError | None) -> dict[str, object]:
    """What the tools' forms offer, and what was asked in them."""
    system, scene = what.system, what.scene()
    ahead = shown(system.plan) if isinstance(system, HasForecast) else []
    stakes: Sequence[object] = ()
    if request.text("tool") == "best" and tools.suits("best", system):
        spec, typed, _ = _stakes(request, what)
        stakes = FormBuilder("plan", fault).group([spec], typed).parts
    return {
        "stakes": stakes,
        "system": system,
        "is_over": bool(system.turn(scene).outcome),
        "goals": [(goal.key, goal.label) for goal in tools.goals(system).values()],
        "length": tools.length_goal(system).mean if tools.suits("length", system) else "",
        "crowd": tools.crowd(scene),
        "numbers": subjects.adjustable(what),
        "variables": subjects.adjustable(what, with_switches=True),
        "ahead": FormBuilder("plan", fault).group(ahead, dict(request.sent)),
        "risks": tools.risks(scene) if request.text("tool") == "forecast" and ahead else [],
        "usual_runs": RUNS,
        "sent": request.sent,
    }


def progress(request: PageRequest) -> Response:
    return JSONResponse(request.site.plan_done)


def apply(request: PageRequest) -> Response:
    """Make a proposal's change. If it is refused, the question in the address is asked again."""
    try:
        return _applied(request, request.query("of"), request.text("offer"))
    except VadeError as error:
        query = request.path.partition("?")[2]
        return plan(replace(request, path=f"plan?{query}", sent=QueryParams(query)), error)


def _applied(request: PageRequest, named: str, offer: str) -> Response:
    session = request.session
    if named.isdecimal():
        return request.go_to(subjects.apply_to_scene(session, read_number(named, "scene"), offer))
    if named.startswith(PREPARED):
        subjects.apply_to_prepared(session, title := named.removeprefix(PREPARED), offer)
        return request.go("prepared?" + urlencode({"title": title}))
    what = subjects.example(session, named)
    draft = what.changed(subjects.accepted(what, offer)).draft
    return setup_pages.opened_with(request, NewScene(session, draft))
