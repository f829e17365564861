"""Asking a planning tool, as the Plan page and a scene's form both do, and its buttons."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from typing import NamedTuple

from vade.app.planning import subjects
from vade.app.planning.subjects import Subject
from vade.app.planning.tools import Planner, Proposal
from vade.app.workers.runner import gathered
from vade.core.views.shapes import Shape
from vade.faces.web.request import PageRequest
from vade.faces.web.server.site import PLAN_SECONDS
from vade.inputs.drafts import WhatIf

SEARCH_SECONDS = PLAN_SECONDS / 2  # which leaves time to finish the figure in hand

Tool = Callable[[], Iterable[Shape | Proposal]]


class Run(NamedTuple):
    """A part of an answer: shapes, or else proposals, each with what its button carries."""

    shapes: list[Shape]
    offers: list[tuple[Proposal, str]]


def planner(what: WhatIf) -> Planner:
    return Planner(what, on_page=True, seconds=SEARCH_SECONDS)


def asked(request: PageRequest, what: Subject, tool: Tool) -> list[Run]:
    runs = []
    for _, group in groupby(request.solve_plan(partial(gathered, tool)), _is_proposal):
        runs.append(run := Run([], []))
        for each in group:
            if isinstance(each, Proposal):
                run.offers.append((each, subjects.as_offer(what, each.changes)))
            else:
                run.shapes.append(each)
    return runs


def _is_proposal(told: Shape | Proposal) -> bool:
    return isinstance(told, Proposal)
