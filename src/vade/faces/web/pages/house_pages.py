"""A game's house numbers and rulings, and what they do as they are typed (T17)."""

import json
from functools import partial
from urllib.parse import urlencode

from starlette.responses import Response

from vade import systems
from vade.app import house_numbers
from vade.app.forms.house_form import HouseForm
from vade.app.planning import comparing, subjects, tools
from vade.app.planning.tools import Proposal, as_shapes
from vade.app.workers.runner import gathered
from vade.core.errors import BadFields, BadInput, VadeError
from vade.core.rulesets import groups, rule_fields
from vade.core.scene import Scene
from vade.core.schema.changes import read_change
from vade.faces.web.forms import form_values, tuning
from vade.faces.web.forms.fields import FormBuilder
from vade.faces.web.request import PageRequest, download

UPLOAD, SCENE, AIM, WANTED = "_file.set", "of", "_aim", "_wanted"
LENGTH = "length"


def house(request: PageRequest) -> Response:
    form = HouseForm(request.session, systems.find(request.params["game"]))
    if not request.posted:
        form.open()
        return _page(request, form)
    form_values.send_back(form, request.sent)
    try:
        return _act(request, form)
    except VadeError as error:
        return _page(request, form, error)


def _act(request: PageRequest, form: HouseForm) -> Response:
    action, _, argument = request.text("do").partition(" ")
    if upload := request.uploads.get(UPLOAD):
        form.show(house_numbers.from_file(form.system, upload))
        return _page(request, form, news=["Read from the file. Look it over, then save."])
    match action:
        case "save":
            return _saved(request, form)
        case "download":
            return download(house_numbers.as_file(form.system, form.checked()))
        case "tune":
            return _page(request, form, tuned=_tuned(request, form))
        case "reset":
            form.show({})
            return _page(request, form, news=["These are the source's. Save, to play by them."])
        case "never":
            form.empty_band(argument)
        case "apply":
            changes = [read_change(argument)]
            form.show(house_numbers.with_changes(form.system, form.checked(), changes))
    return _page(request, form)


def _saved(request: PageRequest, form: HouseForm) -> Response:
    done = form.save(in_running=request.says_yes("_running"))
    news: list[object] = [f"Saved. Every new scene of {form.system.title} takes these."]
    news += [f"Scene {each.number} goes on by them too." for each in done.in_scenes]
    fresh = HouseForm(request.session, form.system)
    fresh.open()
    return _page(request, fresh, news=[*news, *done.remarks])


def _scene(request: PageRequest, form: HouseForm) -> Scene:
    return subjects.to_try_rules_on(request.session, form.system, request.text(SCENE))


def _tuned(request: PageRequest, form: HouseForm) -> list[tuning.Run]:
    what = comparing.played_by(_scene(request, form), form.checked())
    aim, wanted = request.text(AIM), request.text(WANTED)
    if not wanted:
        raise BadInput("Say what to aim for, such as 5 or 60%.")
    asked = {"length": wanted} if aim == LENGTH else {"chance": wanted, "outcome": aim}
    found = request.solve_plan(partial(gathered, tuning.planner(what).house_offers, **asked))
    offers = [(each, each.typed) for each in found if isinstance(each, Proposal)]
    shapes = as_shapes(each for each in found if not isinstance(each, Proposal))
    return [run for run in (tuning.Run(list(shapes), []), tuning.Run([], offers)) if any(run)]


def _page(
    request: PageRequest, form: HouseForm, fault: VadeError | None = None, **context: object
) -> Response:
    session, system, comparison, no_odds = request.session, form.system, None, None
    try:
        compare = partial(comparing.compare, _scene(request, form), form.checked())
        comparison = request.solve_form(compare)
    except BadFields as faults:
        fault = fault or faults
    except VadeError as error:
        no_odds = error
    builder, of = FormBuilder("f", fault), request.text(SCENE)
    shown = {
        key: builder.group([spec], form.values).parts[0]
        for key, spec in groups(system.scene).items()
    }
    aims = [(goal.key, f"% {goal.label.lower()}") for goal in tools.goals(system).values()]
    if tools.suits(LENGTH, system):
        aims.insert(0, (LENGTH, tools.length_goal(system).mean))
    usual = {
        "system": system,
        "groups": shown,
        "bands": form.bands(),
        "sentences": form.sentences([spec.key for spec in rule_fields(system.scene).values()]),
        "unplaced": builder.unplaced,
        "given": " ".join(builder.given),
        "was": json.dumps(form.was),
        "comparison": comparison,
        "no_odds": no_odds,
        "scenes": subjects.offered(session, system),
        "sweep": "plan?" + urlencode({"of": of or system.name, "tool": "sweep"}),
        "aims": aims,
        "running": house_numbers.running(session, system),
        "sent": request.sent,
        "tuned": [],
        "news": [],
    }
    return request.page("house.html", fault, **usual | context)
