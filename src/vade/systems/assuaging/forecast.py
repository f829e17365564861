"""Her coming weeks under a simple plan, lived by the same rules as play."""

from bisect import bisect_right
from datetime import datetime
from functools import partial
from itertools import cycle, islice
from typing import NamedTuple

from vade.core.errors import BadInput
from vade.core.odds_models import Process
from vade.core.schema.fields import Model, Named, field
from vade.core.table import Table
from vade.core.time import clock
from vade.core.time.dates import LAST_YEAR, OUT_OF_RANGE, Span
from vade.core.views.log import total
from vade.systems.assuaging.fields import Assuaging, Selenim, Victim
from vade.systems.assuaging.moves import Feed, Spend
from vade.systems.assuaging.rules import feeding, herd, time, transfers


class Plan(Model):
    """Each night that her Pool is low, she tries her best open victims, one at a time."""

    weeks: int = field(13, "Weeks", low=1, high=104)
    spend: int = field(
        0, "Weekly spend", "Points paid at each week's end, or all she has", low=0, high=800
    )
    feed_below: int | None = field(
        None,
        "Feeds below",
        "She feeds when her Pool is under this; her Core if not given",
        low=0,
        high=801,
    )
    tries: int = field(1, "Tries a night", low=1, high=20)
    herd: int | None = field(
        None,
        "Herd size",
        "The scene's victims, cut short or repeated to this many",
        low=0,
        high=100,
    )


class Life(NamedTuple):
    selenim: Selenim
    victims: tuple[Victim, ...]
    now: datetime
    tries: int  # left tonight
    hungered: bool = False
    slipped: bool = False
    contaminated: bool = False


def forecast(scene: Assuaging, plan: Plan) -> Process:
    place, her = scene.calendar.place, scene.selenim
    nights = [place.after(scene.calendar.now, Span(days=day)) for day in range(7 * plan.weeks + 1)]
    if place.local(nights[-1]).year > LAST_YEAR:
        raise BadInput(OUT_OF_RANGE, field="weeks")
    victims = tuple(
        victim for victim in scene.victims if victim.kind == "mortal" and not victim.dead
    )
    if plan.herd is not None:
        if plan.herd and not victims:
            raise BadInput("The scene needs a living mortal to model the herd on.", field="herd")
        copies = enumerate(islice(cycle(victims), plan.herd))
        victims = tuple(victim.but(name=str(number)) for number, victim in copies)
    below = her.core if plan.feed_below is None else plan.feed_below
    return Process(
        start=Life(her, victims, nights[0], plan.tries, not her.held, her.in_khaiba),
        step=partial(_step, scene, plan.but(feed_below=below), nights),
        period=lambda life: (bisect_right(nights, life.now) - 1) // 7,
        periods=plan.weeks,
        breadth=1 + len(victims),
        unit="week",
        level_name="Pool",
        level=lambda life: life.selenim.held,
        risks={
            "hunger": lambda life: life.hungered,
            "khaiba": lambda life: life.slipped,
            "contamination": lambda life: life.contaminated,
        },
    )


def _step(start: Assuaging, plan: Plan, nights: list[datetime], life: Life, table: Table) -> Life:
    """One feeding, or the time up to the next thing that happens."""
    calendar = start.calendar.but(now=life.now)
    scene = start.but(selenim=life.selenim, victims=life.victims, calendar=calendar)
    low = life.selenim.held < (plan.feed_below or 0) and not life.selenim.hibernating
    open_ = (
        [v for v in life.victims if not (v.recovering or herd.bar(scene, v))]
        if low and life.tries
        else []
    )
    if open_:
        best = max(open_, key=lambda victim: total(feeding.chance(scene, [victim])))
        after = feeding.play(scene, Feed(victims=(best.name,), rapacious=False), table)
        tries = life.tries - 1
    else:
        after, tries = _wait(scene, plan, nights, low, table)
    her = after.selenim
    gained = any(
        new.black_moon > old.black_moon
        for new, old in zip(after.victims, life.victims, strict=True)
    )
    return Life(
        her,
        after.victims,
        after.calendar.now,
        tries,
        life.hungered or not her.held,
        life.slipped or her.in_khaiba,
        life.contaminated or gained,
    )


def _wait(
    scene: Assuaging, plan: Plan, nights: list[datetime], low: bool, table: Table
) -> tuple[Assuaging, int]:
    place, now = scene.calendar.place, scene.calendar.now
    night = bisect_right(nights, now)
    dues = partial(time.dues, scene.rulings)
    cast = [clock.Timed(who, dues) for who in scene.cast()]
    first = [due.when for timed in cast for due in timed.dues(timed.character, place, now)]
    until = min([nights[night if low else -(-night // 7) * 7], *first])
    scene = scene.but(calendar=scene.calendar.but(now=until))
    if until in first:
        table.clock_stopped = False
        after, _ = clock.run(cast, scene.calendar.but(now=now), until, table)
        scene = scene.recast(after)
    # A try whose day is over is forgotten, so that lives which differ only in that are merged.
    over = [
        v.but(tried=Named()) for v in scene.victims if v.tried and not herd.tried_until(scene, v)
    ]
    scene = scene.with_victims(*over) if over else scene
    night = bisect_right(nights, until) - 1
    if nights[night] != until:
        return scene, 0
    if night % 7 == 0 and (points := min(plan.spend, scene.selenim.held)):
        scene = transfers.spend(scene, Spend(points=points), table)
    return scene, plan.tries
