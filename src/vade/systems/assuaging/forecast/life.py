"""One life under a plan, a step at a time."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from vade.core.schema.fields import Named
from vade.core.table import Table
from vade.systems.assuaging.fields import Assuaging, Selenim, Victim
from vade.systems.assuaging.forecast.memory import Known, Memory
from vade.systems.assuaging.forecast.plan import Plan, schedule
from vade.systems.assuaging.rules import obstacles
from vade.systems.assuaging.rules.downtime import routine

NOBODY: frozenset[int] = frozenset()


class Met(NamedTuple):
    """The risks that have come true so far."""

    hunger: bool = False
    khaiba: bool = False
    contamination: bool = False

    def seeing(self, her: Selenim) -> "Met":
        if her.held == 0 and not self.hunger:
            return self._replace(hunger=True).seeing(her)
        if her.in_khaiba and not self.khaiba:
            return self._replace(khaiba=True)
        return self


class Life(NamedTuple):
    """Where she and her herd have got to."""

    her: Known[Selenim]
    herd: tuple[Known[Victim], ...]  # in the order that she prefers them
    stop: int  # the next on her schedule
    due: datetime  # time does nothing to anyone before this
    tried: frozenset[int]  # those of the herd whom her next try must pass over (A3)
    met: Met


class Living:
    """How lives go on from one scene under one plan, whatever the size of the herd."""

    def __init__(self, scene: Assuaging, plan: Plan) -> None:
        self.stops = schedule(scene, plan)
        self._scene, self._routine = scene, plan.routine_of(scene.selenim)
        self._memory = Memory(scene, self.stops[-1].when)

    def start(self, victims: Sequence[Victim]) -> Life:
        scene, memory, now = self._scene, self._memory, self._scene.calendar.now
        victims = [victims[at] for at in routine.by_preference(scene, victims)]
        first_try = next((stop.when for stop in self.stops if stop.what == "try"), now)
        barred = [(obstacles.tried_until(scene, victim) or now) > first_try for victim in victims]
        tried = frozenset(at for at, is_barred in enumerate(barred) if is_barred)
        her = memory.known(scene.selenim)
        herd = tuple(memory.known(victim.but(tried=Named())) for victim in victims)
        due = min([memory.next_due(her, now), *(memory.next_due(each, now) for each in herd)])
        return Life(her, herd, 0, due, tried, Met().seeing(her.who))

    def step(self, life: Life, table: Table) -> Life:
        """The next thing that happens. What time does comes before what she does (A26)."""
        stop = self.stops[life.stop]
        if life.due <= stop.when:
            return self._time_passes(life, table)
        if stop.what == "try":
            return self._try(life, table)
        her, herd, at, due, tried, met = life
        if stop.what == "pay" and (points := routine.payment(her.who, self._routine)):
            her = self._memory.paid(her, points, stop.when)
            due, met = min(due, self._memory.next_due(her, stop.when)), met.seeing(her.who)
        return Life(her, herd, at + 1, due, tried, met)

    def _time_passes(self, life: Life, table: Table) -> Life:
        at_due, now = self._memory.at_due, life.due
        her, due = table.settle(at_due, life.her, now)
        herd = []
        for victim in life.herd:
            victim, theirs = table.settle(at_due, victim, now)
            herd.append(victim)
            if theirs < due:
                due = theirs
        return Life(her, tuple(herd), life.stop, due, life.tried, life.met.seeing(her.who))

    def _try(self, life: Life, table: Table) -> Life:
        herd, tried = life.herd, life.tried
        fed = routine.try_once(
            life.her.who,
            self._routine,
            range(len(herd)),
            lambda at: herd[at].is_open and at not in tried,
            partial(self._feed_on, life, table),
        )
        return fed or self._idle(life)

    def _feed_on(self, life: Life, table: Table, at: int) -> Life:
        memory, stop, before = self._memory, self.stops[life.stop], life.herd[at]
        her, victim = memory.fed(life.her, before, stop.when, table)
        due = min(life.due, memory.next_due(her, stop.when), memory.next_due(victim, stop.when))
        met = life.met.seeing(her.who)
        if victim.who.black_moon > before.who.black_moon:
            met = met._replace(contamination=True)
        herd = (*life.herd[:at], victim, *life.herd[at + 1 :])
        tried = life.tried | {at} if stop.shares_day else NOBODY
        return Life(her, herd, life.stop + 1, due, tried, met)

    def _idle(self, life: Life) -> Life:
        """She did not feed, and will not until something changes."""
        her, herd, at, due, tried, met = life
        stops = self.stops
        if tried:
            return Life(her, herd, at + 1, due, tried if stops[at].shares_day else NOBODY, met)
        while stops[at].what == "try" and stops[at].when < due:
            at += 1
        return Life(her, herd, at, due, tried, met)
