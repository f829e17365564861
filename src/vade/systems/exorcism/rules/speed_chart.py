"""The Speed Chart: whose Phase comes when (X6, X7, X22, X27)."""

from collections.abc import Collection
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from vade.core.table import Table
from vade.systems.exorcism.fields import (
    EXORCIST,
    POSSESSOR,
    Chart,
    Combatant,
    Exorcism,
    OnChart,
    State,
    other,
)
from vade.systems.exorcism.rules import fight, party
from vade.systems.exorcism.rules.drains import ego

SEGMENTS = range(1, 13)


class Phase(NamedTuple):
    segment: int
    key: str


def segments(spd: int) -> list[int]:
    """The Segments in which someone of this SPD has a Phase (X6)."""
    if spd == 1:
        return [7]
    return [ceil(12 * phase / spd) for phase in range(1, spd + 1)]


def _precedence(scene: Exorcism, who: Combatant) -> int:
    return who.dex if scene.rulings.order == "dex" else ego(who, scene.calendar)


def chart(scene: Exorcism) -> Chart:
    """The chart of a Turn that began now."""
    cast = party.everyone(scene)
    order = sorted(cast, key=lambda key: -_precedence(scene, cast[key]))
    return Chart(
        exorcist_spd=scene.exorcist.spd,
        possessor_spd=scene.possessor.spd,
        first=EXORCIST if order.index(EXORCIST) < order.index(POSSESSOR) else POSSESSOR,
        allies=tuple(
            OnChart(name=key, spd=cast[key].spd, ahead=ahead)
            for ahead, key in enumerate(order)
            if key not in (EXORCIST, POSSESSOR)
        ),
    )


@lru_cache(maxsize=1024)
def phases(chart: Chart) -> tuple[Phase, ...]:
    """Every Phase of a Turn, in order, those of anyone who is out too."""
    spd = {EXORCIST: chart.exorcist_spd, POSSESSOR: chart.possessor_spd}
    order: list[tuple[str, int]] = [(side, spd[side]) for side in (chart.first, other(chart.first))]
    for ally in chart.allies:
        order.insert(ally.ahead, (ally.name, ally.spd))
    theirs = [Phase(segment, key) for key, spd in order for segment in segments(spd)]
    return tuple(sorted(theirs, key=lambda phase: phase.segment))


def phase_number(state: State) -> int:
    return phases(state.chart).index(Phase(state.segment, state.to_act))


def next_phase(scene: Exorcism) -> Exorcism:
    """The scene at the following Phase of anyone who is not out. A new Turn has a new chart."""
    state, present = scene.state, party.present(scene)
    later = [each for each in phases(state.chart)[phase_number(state) + 1 :] if each.key in present]
    if not later:
        state = state.but(turn=state.turn + 1, chart=chart(scene))
        later = [each for each in phases(state.chart) if each.key in present]
    segment, key = later[0]
    if key == POSSESSOR:  # its half DCV lasts until its next Phase (X9)
        state = state.but(exposed=False)
    return scene.but(state=state.but(segment=segment, to_act=key, phase_spent=False))


def moved_on(scene: Exorcism, table: Table) -> Exorcism:
    """At the next Phase, if the scene goes on and this one is used or its owner is out."""
    state = scene.state
    if state.outcome or state.awaits_choice:
        return scene
    if not state.phase_spent and state.to_act in party.present(scene):
        return scene
    scene = next_phase(scene)
    return fight.after_turn(scene, table) if scene.state.turn > state.turn else scene


def first_phase(state: State, segment: int, keys: Collection[str]) -> State:
    """The first Phase of any of these, at or after a Segment, in this Turn or the next."""
    theirs = [phase for phase in phases(state.chart) if phase.key in keys]
    if later := [phase for phase in theirs if phase.segment >= segment]:
        return state.but(segment=later[0].segment, to_act=later[0].key)
    return state.but(turn=state.turn + 1, segment=theirs[0].segment, to_act=theirs[0].key)
