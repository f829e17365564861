"""What a forecast takes her to do, and when."""

from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise
from typing import Literal, NamedTuple

from vade.core.errors import BadInput
from vade.core.schema.fields import Model, field, like
from vade.core.time.dates import LAST_YEAR, OUT_OF_RANGE, Span
from vade.systems.assuaging.fields import Assuaging, Routine, Selenim
from vade.systems.assuaging.rules import obstacles
from vade.systems.assuaging.rules.downtime import routine


class Plan(Model):
    """Her routine, with whatever the GM would try instead."""

    weeks: int = field(13, "Weeks", "How far ahead", low=1, high=104)
    spend: int | None = like(
        Routine, "spend", "Points paid each week, or all she has; her routine's, or 0"
    )
    feed_below: int | None = like(
        Routine, "feed_below", "She feeds when her Pool is under this; her routine's, or her Core"
    )
    tries: int | None = like(
        Routine, "tries", "Victims that she tries in a night; her routine's, or 1"
    )
    herd: int | None = field(
        None,
        "Herd size",
        "The scene's victims, cut short or repeated to this many",
        low=0,
        high=100,
    )

    def routine_of(self, her: Selenim) -> Routine:
        given = self.model_dump(include={"spend", "feed_below", "tries"}, exclude_none=True)
        return (her.routine or Routine()).but(**given)


class Appointment(NamedTuple):
    """One thing on her schedule. `week` counts the whole weeks before it."""

    when: datetime
    what: Literal["pay", "try", "week's end"]
    week: int
    shares_day: bool = False  # a victim tried now is still barred at her next try (A3)


def schedule(scene: Assuaging, plan: Plan) -> list[Appointment]:
    """All that she will do, in order, and a last stop that is never made."""
    place, her = scene.calendar.place, scene.selenim
    ends = [place.after(scene.calendar.now, Span(days=7 * week)) for week in range(plan.weeks + 1)]
    if place.local(ends[-1]).year > LAST_YEAR:
        raise BadInput(OUT_OF_RANGE, field="weeks")
    stops: list[Appointment] = []
    for week, (start, end) in enumerate(pairwise(ends)):
        if her.routine is None:
            stops += _week_from_now(scene, plan.routine_of(her), week, end)
        elif not her.hibernating:
            stops += _week_of_routine(scene, plan.routine_of(her), week, start, end)
        stops.append(Appointment(end, "week's end", week))
    return [*_with_days_marked(scene, stops), Appointment(ends[-1], "week's end", plan.weeks)]


def _week_of_routine(
    scene: Assuaging, orders: Routine, week: int, after: datetime, end: datetime
) -> Iterator[Appointment]:
    """The nights that an advance would reach (A26)."""
    while (night := routine.next_night(orders, scene.calendar.place, after)).when <= end:
        if night.is_payday:
            yield Appointment(night.when, "pay", week)
        yield from [Appointment(night.when, "try", week)] * orders.tries
        after = night.when


def _week_from_now(
    scene: Assuaging, orders: Routine, week: int, end: datetime
) -> Iterator[Appointment]:
    """With no routine, she tries now and at this time each day, and pays at each week's end."""
    for day in range(7 * week, 7 * week + 7):
        when = scene.calendar.place.after(scene.calendar.now, Span(days=day))
        yield from [Appointment(when, "try", week)] * orders.tries
    yield Appointment(end, "pay", week)


def _with_days_marked(scene: Assuaging, stops: list[Appointment]) -> list[Appointment]:
    marked, her_tries = list(stops), [at for at, stop in enumerate(stops) if stop.what == "try"]
    for at, next_ in pairwise(her_tries):
        if stops[next_].when < obstacles.barred_until(stops[at].when, scene.calendar.place):
            marked[at] = stops[at]._replace(shares_day=True)
    return marked
