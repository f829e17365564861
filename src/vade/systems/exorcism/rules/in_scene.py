"""The parts of a scene that the rules of a contest work on."""

from vade.systems.exorcism.fields import Exorcism, State
from vade.systems.exorcism.rules.contest import Contest, GroundRules, ground_rules
from vade.systems.exorcism.rules.target_numbers import Matchup


def matchup_of(scene: Exorcism) -> Matchup:
    return Matchup(scene.exorcist, scene.possessor, scene.rulings, scene.calendar)


def rules_of(scene: Exorcism) -> GroundRules:
    return ground_rules(scene.exorcist, scene.possessor, scene.rulings)


def contest_of(state: State) -> Contest:
    return Contest(
        exorcist_tally=state.exorcist_tally,
        possessor_tally=state.possessor_tally,
        initiation_left=state.initiation_left,
        begun=state.begun,
        open=state.open,
        disrupted=state.disrupted,
    )


def with_contest(state: State, contest: Contest) -> State:
    figures = contest._asdict()
    del figures["broken_off"]  # a scene keeps that as its outcome
    return state.but(**figures)
