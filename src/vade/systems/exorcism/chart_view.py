"""The Speed Chart of the present Turn, as people see it."""

from vade.core.views.actions import Edit
from vade.core.views.pieces import Beat, Lane, OnPage, Schedule
from vade.core.views.shapes import Stop, Timeline
from vade.systems.exorcism.fields import EXORCIST, POSSESSOR, Exorcism, State
from vade.systems.exorcism.rules import party
from vade.systems.exorcism.rules.speed_chart import SEGMENTS, Phase, phase_number, phases


def speed_chart(scene: Exorcism) -> OnPage:
    return OnPage(_lanes(scene), [_by_name(scene) if scene.allies else _strip(scene)])


def _lanes(scene: Exorcism) -> Schedule:
    """A lane for each who is not out, in the order in which they act within a Segment."""
    state, present = scene.state, party.present(scene)
    last_first = sorted(phases(state.chart), key=lambda phase: -phase.segment)
    lanes = [
        Lane(
            present[key].title,
            [_beat(state, Phase(segment, key)) for segment in SEGMENTS],
            "bad" if key == POSSESSOR else "good",
        )
        for key in dict.fromkeys(phase.key for phase in last_first)
        if key in present
    ]
    return Schedule(
        f"Speed Chart, Turn {state.turn}",
        list(map(str, SEGMENTS)),
        str(state.segment),
        lanes,
        note=f"From the next Turn: {names}" if (names := _newcomers(scene)) else "",
        actions=[Edit("state.turn", "state.segment")],
    )


def _beat(state: State, phase: Phase) -> Beat:
    every = phases(state.chart)
    if phase not in every:
        return ""
    ahead = every.index(phase) - phase_number(state)
    if ahead == 0:
        return "now"
    return "to come" if ahead > 0 else "done"


def _newcomers(scene: Exorcism) -> str:
    on_chart = {phase.key for phase in phases(scene.state.chart)}
    return ", ".join(who.title for key, who in party.present(scene).items() if key not in on_chart)


def _strip(scene: Exorcism) -> Timeline:
    state, stops = scene.state, []
    for segment in SEGMENTS:
        acting = [phase.key for phase in phases(state.chart) if phase.segment == segment]
        initials = "".join(key[0].upper() for key in acting if key in (EXORCIST, POSSESSOR))
        stops.append(Stop(str(segment), initials, now=segment == state.segment))
    return Timeline(f"Turn {state.turn} (E: exorcist, P: possessor)", stops, strip=True)


def _by_name(scene: Exorcism) -> Timeline:
    """A party is too many for initials, so each Segment lists by name those who act in it."""
    state, present, stops = scene.state, party.present(scene), []
    for segment in SEGMENTS:
        is_now = segment == state.segment
        acting = [
            present[key].title + (" (now)" if is_now and key == state.to_act else "")
            for at, key in phases(state.chart)
            if at == segment and key in present
        ]
        if acting:
            stops.append(Stop(f"Segment {segment}", ", ".join(acting), now=is_now))
    if newcomers := _newcomers(scene):
        stops.append(Stop("From the next Turn", newcomers))
    return Timeline(f"Speed Chart, Turn {state.turn}", stops)
