"""The Speed Chart: whose Phase comes when (X6, X7)."""

from functools import cache
from math import ceil
from typing import NamedTuple

from vade.systems.exorcism.fields import (
    EXORCIST,
    POSSESSOR,
    Chart,
    Contender,
    Exorcism,
    SideName,
    State,
    other,
)
from vade.systems.exorcism.rules.drains import ego

SEGMENTS = range(1, 13)


class Phase(NamedTuple):
    segment: int
    side: SideName


def segments(spd: int) -> list[int]:
    """The Segments in which someone of this SPD has a Phase (X6)."""
    if spd == 1:
        return [7]
    return [ceil(12 * phase / spd) for phase in range(1, spd + 1)]


def _precedence(scene: Exorcism, who: Contender) -> int:
    return who.dex if scene.rulings.order == "dex" else ego(who, scene.calendar)


def chart(scene: Exorcism) -> Chart:
    """The chart of a Turn that began now. In a shared Segment, the exorcist wins a tie (X6)."""
    exorcist_first = _precedence(scene, scene.exorcist) >= _precedence(scene, scene.possessor)
    return Chart(
        exorcist_spd=scene.exorcist.spd,
        possessor_spd=scene.possessor.spd,
        first=EXORCIST if exorcist_first else POSSESSOR,
    )


@cache
def phases(chart: Chart) -> tuple[Phase, ...]:
    """Every Phase of a Turn, in order."""
    acts_in = {EXORCIST: segments(chart.exorcist_spd), POSSESSOR: segments(chart.possessor_spd)}
    return tuple(
        Phase(segment, side)
        for segment in SEGMENTS
        for side in (chart.first, other(chart.first))
        if segment in acts_in[side]
    )


def phase_number(state: State) -> int:
    return phases(state.chart).index(Phase(state.segment, state.to_act))


def next_phase(scene: Exorcism) -> Exorcism:
    """The scene at the following Phase. A new Turn gets a new chart (T1)."""
    state = scene.state
    if later := phases(state.chart)[phase_number(state) + 1 :]:
        phase = later[0]
    else:
        state = state.but(turn=state.turn + 1, chart=chart(scene))
        phase = phases(state.chart)[0]
    if phase.side == POSSESSOR:  # its half DCV lasts until its next Phase (X9)
        state = state.but(exposed=False)
    return scene.but(state=state.but(segment=phase.segment, to_act=phase.side))


def first_phase(state: State, segment: int, side: SideName | None) -> State:
    """The first Phase at or after a Segment, of this side or either, in this Turn or the next."""
    theirs = [phase for phase in phases(state.chart) if side in (None, phase.side)]
    if later := [phase for phase in theirs if phase.segment >= segment]:
        return state.but(segment=later[0].segment, to_act=later[0].side)
    return state.but(turn=state.turn + 1, segment=theirs[0].segment, to_act=theirs[0].side)
