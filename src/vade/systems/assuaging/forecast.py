"""Her coming weeks under a simple plan, lived by the same rules as play."""

from bisect import bisect_right
from datetime import datetime
from functools import partial
from itertools import cycle, islice
from math import ceil
from typing import NamedTuple

from vade.core.errors import BadInput
from vade.core.odds_models import Process
from vade.core.schema.fields import Model, Named, field
from vade.core.table import Table
from vade.core.time.dates import LAST_YEAR, OUT_OF_RANGE, Span
from vade.core.time.dues import Timed, run
from vade.core.views.log import total
from vade.systems.assuaging.fields import Assuaging, Selenim, Victim
from vade.systems.assuaging.moves import Feed
from vade.systems.assuaging.rules import feeding, obstacles, time, transfers, tries
from vade.systems.assuaging.rules.chance import chance


class Plan(Model):
    """Each night that her Pool is low, she tries her best open victims, one at a time."""

    weeks: int = field(13, "Weeks", "How far ahead", low=1, high=104)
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
    tries: int = field(1, "Tries a night", "Victims that she tries in a night", low=1, high=20)
    herd: int | None = field(
        None,
        "Herd size",
        "The scene's victims, cut short or repeated to this many",
        low=0,
        high=100,
    )


class Life(NamedTuple):
    """Where she and her herd have got to, and what has befallen them on the way."""

    selenim: Selenim
    victims: tuple[Victim, ...]
    now: datetime
    tries: int  # left tonight
    hungered: bool = False
    slipped: bool = False
    contaminated: bool = False


def forecast(scene: Assuaging, plan: Plan) -> Process:
    """Her life from this scene on, night by night, for the solver to follow."""
    place, her = scene.calendar.place, scene.selenim
    nights = [place.after(scene.calendar.now, Span(days=day)) for day in range(7 * plan.weeks + 1)]
    if place.local(nights[-1]).year > LAST_YEAR:
        raise BadInput(OUT_OF_RANGE, field="weeks")
    victims = _herd(scene, plan)
    below = her.core if plan.feed_below is None else plan.feed_below
    return Process(
        start=Life(
            her, victims, nights[0], plan.tries, hungered=her.held == 0, slipped=her.in_khaiba
        ),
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


def _herd(scene: Assuaging, plan: Plan) -> tuple[Victim, ...]:
    """The scene's living mortals, cut short or repeated if the plan gives a size."""
    victims = tuple(victim for victim in scene.victims if victim.is_living_mortal)
    if plan.herd is None:
        return victims
    if plan.herd > 0 and not victims:
        raise BadInput("The scene needs a living mortal to model the herd on.", field="herd")
    copies = enumerate(islice(cycle(victims), plan.herd))
    return tuple(victim.but(name=str(number)) for number, victim in copies)


def _step(start: Assuaging, plan: Plan, nights: list[datetime], life: Life, table: Table) -> Life:
    """One feeding, or the time up to the next thing that happens."""
    calendar = start.calendar.but(now=life.now)
    scene = start.but(selenim=life.selenim, victims=life.victims, calendar=calendar)
    wants_to_feed = life.selenim.held < (plan.feed_below or 0) and not life.selenim.hibernating
    if wants_to_feed and life.tries > 0 and (best := _best_open_victim(scene)):
        after = feeding.feed(scene, Feed(victims=(best.name,), rapacious=False), table)
        tries_left = life.tries - 1
    else:
        after, tries_left = _wait(scene, plan, nights, wants_to_feed, table)
    her = after.selenim
    gained = any(
        new.black_moon > old.black_moon
        for new, old in zip(after.victims, life.victims, strict=True)
    )
    return Life(
        her,
        after.victims,
        after.calendar.now,
        tries_left,
        life.hungered or her.held == 0,
        life.slipped or her.in_khaiba,
        life.contaminated or gained,
    )


def _best_open_victim(scene: Assuaging) -> Victim | None:
    """The victim on whom her chance is highest, and the first listed of equals."""
    # `to_feeding` would refuse the recovering too, but only after counting their Sundays.
    whole = [victim for victim in scene.victims if not victim.recovering]
    open_ = [victim for victim in whole if not obstacles.to_feeding(scene, victim)]
    return max(open_, key=lambda victim: total(chance(scene, [victim])), default=None)


def _wait(
    scene: Assuaging, plan: Plan, nights: list[datetime], wants_to_feed: bool, table: Table
) -> tuple[Assuaging, int]:
    """The scene when something next falls due or she next acts, and her tries at that moment."""
    next_night = bisect_right(nights, scene.calendar.now)
    if not wants_to_feed:
        next_night = ceil(next_night / 7) * 7  # she has nothing to do until the week's end
    scene = _without_old_tries(_until_something_is_due(scene, nights[next_night], table))
    night = bisect_right(nights, scene.calendar.now) - 1
    if nights[night] != scene.calendar.now:
        return scene, 0
    if night % 7 == 0 and (points := min(plan.spend, scene.selenim.held)):
        scene = transfers.spend(scene, points, table)
    return scene, plan.tries


def _until_something_is_due(scene: Assuaging, latest: datetime, table: Table) -> Assuaging:
    """The scene after the next thing that time does, or at `latest` if that comes sooner."""
    calendar = scene.calendar
    place, dues = calendar.place, partial(time.dues, scene.rulings)
    cast = [Timed(who, dues) for who in scene.cast()]
    moments = [
        due.when for timed in cast for due in timed.dues(timed.character, place, calendar.now)
    ]
    until = min([latest, *moments])
    scene = scene.but(calendar=calendar.but(now=until))
    if until not in moments:
        return scene
    table.clock_stopped = False
    after, _ = run(cast, calendar, until, table)
    return scene.recast(after)


def _without_old_tries(scene: Assuaging) -> Assuaging:
    """Forget each try whose day is over, so that lives which differ only in that are merged."""
    over = [
        victim.but(tried=Named())
        for victim in scene.victims
        if victim.tried and not tries.tried_until(scene, victim)
    ]
    return scene.with_victims(*over) if over else scene
