"""The Speed Chart of the present Turn, as people see it."""

from collections.abc import Mapping

from vade.core.views.actions import Edit
from vade.core.views.pieces import Beat, Lane, OnPage, Schedule
from vade.core.views.shapes import Grid, Stop, Timeline
from vade.core.views.visibility import Sees
from vade.systems.exorcism.fields import EXORCIST, Exorcism
from vade.systems.exorcism.rules import party
from vade.systems.exorcism.rules.speed_chart import SEGMENTS, Phase, phase_number, phases, segments

Beats = Mapping[Phase, Beat]


def speed_chart(scene: Exorcism, sees: Sees) -> OnPage:
    """A secret character's Phases show once they have come, or they would give away a SPD (T9)."""
    present, played = party.present(scene), _played(scene)
    known = [key for key, who in present.items() if sees(who.part)]
    beats = {
        phase: beat
        for phase, beat in _beats(scene).items()
        if phase.key in known or (phase.key in present and phase in played)
    }
    plain = _by_name(scene, beats) if scene.allies or scene.foes else _strip(scene, beats)
    return OnPage(_lanes(scene, beats, known), [plain])


def _beats(scene: Exorcism) -> Beats:
    every, now = phases(scene.state.chart), phase_number(scene.state)
    return {
        phase: "done" if at < now else "now" if at == now else "to come"
        for at, phase in enumerate(every)
    }


def _played(scene: Exorcism) -> tuple[Phase, ...]:
    """This Turn's Phases up to the present one, but for any before the scene started (X7)."""
    state, every = scene.state, phases(scene.state.chart)
    theirs = [at for at, phase in enumerate(every) if phase.key == EXORCIST]
    in_first_turn = [at for at in theirs if every[at].segment >= scene.start_segment]
    first_turn, start = (1, in_first_turn[0]) if in_first_turn else (2, theirs[0])
    now = phase_number(state)
    return every[0 if state.turn > first_turn else min(start, now) : now + 1]


def _lanes(scene: Exorcism, beats: Beats, known: list[str]) -> Schedule:
    """Those who are `known` in the order in which they act within a Segment, then the others."""
    state, present = scene.state, party.present(scene)
    last_first = sorted(phases(state.chart), key=lambda phase: -phase.segment)
    on_chart = list(dict.fromkeys(phase.key for phase in last_first))
    in_order = [key for key in on_chart if key in known]
    in_order += [key for key in present if key in on_chart and key not in known]
    lanes = [
        Lane(present[key].title, [beats.get(Phase(segment, key), "") for segment in SEGMENTS])
        for key in in_order
    ]
    return Schedule(
        f"Turn {state.turn}",
        list(map(str, SEGMENTS)),
        str(state.segment),
        lanes,
        note=f"From the next Turn: {names}" if (names := _newcomers(scene)) else "",
        actions=[Edit("state.turn", "state.segment")],
    )


def _newcomers(scene: Exorcism) -> str:
    on_chart = {phase.key for phase in phases(scene.state.chart)}
    return ", ".join(who.title for key, who in party.present(scene).items() if key not in on_chart)


def _strip(scene: Exorcism, beats: Beats) -> Timeline:
    state, stops = scene.state, []
    for segment in SEGMENTS:
        initials = "".join(phase.key[0].upper() for phase in beats if phase.segment == segment)
        stops.append(Stop(str(segment), initials, now=segment == state.segment))
    return Timeline(f"Turn {state.turn} (E: exorcist, P: possessor)", stops, strip=True)


def _by_name(scene: Exorcism, beats: Beats) -> Timeline:
    """A party is too many for initials, so each Segment lists by name those who act in it."""
    state, present, stops = scene.state, party.present(scene), []
    for segment in SEGMENTS:
        acting = [
            present[phase.key].title + (" (now)" if beat == "now" else "")
            for phase, beat in beats.items()
            if phase.segment == segment
        ]
        if acting:
            stops.append(Stop(f"Segment {segment}", ", ".join(acting), segment == state.segment))
    if newcomers := _newcomers(scene):
        stops.append(Stop("From the next Turn", newcomers))
    return Timeline(f"Speed Chart, Turn {state.turn}", stops)


def for_the_card() -> Grid:
    rows = [(str(spd), ", ".join(map(str, segments(spd)))) for spd in range(1, 9)]
    return Grid("Speed Chart: {order}", ("SPD", "Phases in Segments"), rows)
