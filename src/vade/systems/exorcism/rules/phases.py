"""The Speed Chart, and which moves each Phase offers (X6-X9, X13)."""

from functools import cache
from math import ceil
from typing import NamedTuple

from vade.core.moves import Move
from vade.systems.exorcism.fields import (
    EXORCIST,
    POSSESSOR,
    Act,
    Chart,
    Disengage,
    Exorcism,
    Exorcist,
    Fight,
    Initiate,
    Press,
    Recover,
    Side,
    State,
    Strike,
    other,
)
from vade.systems.exorcism.rules.drains import ego


class Phase(NamedTuple):
    segment: int
    side: Side


def segments(spd: int) -> list[int]:
    return [7] if spd == 1 else [ceil(12 * k / spd) for k in range(1, spd + 1)]


def chart(scene: Exorcism) -> Chart:
    """The chart of a Turn that began now."""
    ours, theirs = (
        who.dex if scene.rulings.order == "dex" else ego(who, scene.calendar)
        for who in (scene.exorcist, scene.possessor)
    )
    return Chart(
        exorcist_spd=scene.exorcist.spd,
        possessor_spd=scene.possessor.spd,
        first=EXORCIST if ours >= theirs else POSSESSOR,
    )


@cache
def phases(chart: Chart) -> tuple[Phase, ...]:
    speeds = {EXORCIST: chart.exorcist_spd, POSSESSOR: chart.possessor_spd}
    return tuple(
        Phase(segment, side)
        for segment in range(1, 13)
        for side in (chart.first, other(chart.first))
        if segment in segments(speeds[side])
    )


def phase_number(state: State) -> int:
    return phases(state.chart).index(Phase(state.segment, state.to_act))


def next_phase(scene: Exorcism) -> Exorcism:
    state = scene.state
    later = phases(state.chart)[phase_number(state) + 1 :]
    if not later:
        state = state.but(turn=state.turn + 1, chart=chart(scene))
    segment, side = (later or phases(state.chart))[0]
    exposed = state.exposed and side != POSSESSOR
    return scene.but(state=state.but(segment=segment, to_act=side, exposed=exposed))


def first_phase(state: State, segment: int, side: Side | None) -> State:
    """The first Phase at or after a Segment, of this side or either, in this Turn or the next."""
    theirs = [phase for phase in phases(state.chart) if side in (None, phase.side)]
    later = [phase for phase in theirs if phase.segment >= segment]
    segment, to_act = (later or theirs)[0]
    return state.but(turn=state.turn + (not later), segment=segment, to_act=to_act)


def initiation(exorcist: Exorcist) -> int:
    return 1 if exorcist.rapid else exorcist.spd


class Stage(NamedTuple):
    """The part of the state that decides which moves are open."""

    initiation_left: int
    begun: bool
    open: bool
    disrupted: bool


def stage_of(state: State) -> Stage:
    return Stage(state.initiation_left, state.begun, state.open, state.disrupted)


def open_moves(stage: Stage, side: Side, can_strike: bool) -> tuple[type[Move], ...]:
    """In the order that settles a tie between them (X20)."""
    if side == POSSESSOR:
        ordinary = (Act, Strike) if can_strike else (Act,)
        return (Fight, *ordinary, Disengage) if stage.open else ordinary
    if stage.disrupted:
        return (Recover,)
    if stage.initiation_left:
        return (Initiate,)
    return (Press, Disengage) if stage.open else (Press,)


def by_tactic(tactic: str, moves: tuple[type[Move], ...]) -> type[Move]:
    """X19: the move that the tactic names if it is open, or else the first."""
    return next((move for move in moves if move.verb() == tactic), moves[0])


def stage_after(stage: Stage, move: type[Move], disrupts: bool, opening: str) -> Stage:
    left, begun, is_open, disrupted = stage
    if move is Initiate:
        left, begun = left - 1, True
        is_open = not left and opening == "initiated"
    return Stage(
        left, begun, is_open or move is Press, disrupts or (disrupted and move is not Recover)
    )
