"""The party of a scene: the exorcist and the allies, each with a contest of their own (X22)."""

from typing import NamedTuple

from vade.core.errors import BadInput
from vade.core.text import fold, nearest, quoted
from vade.systems.exorcism.fields import (
    EXORCIST,
    POSSESSOR,
    AllyStanding,
    Contender,
    Exorcism,
    Exorcist,
    Out,
    Standing,
)
from vade.systems.exorcism.rules.contest import Contest, GroundRules, ground_rules, is_bystander
from vade.systems.exorcism.rules.target_numbers import Matchup


class Member(NamedTuple):
    """One of the party. `key` is `exorcist`, or an ally's name."""

    key: str
    who: Exorcist
    contest: Contest
    out: Out | None

    @property
    def is_exorcising(self) -> bool:
        return not self.out and not is_bystander(self.who)


def _member(key: str, who: Exorcist, tally: int, against: int, standing: Standing) -> Member:
    stage = standing.initiation_left, standing.begun, standing.open, standing.disrupted
    return Member(key, who, Contest(tally, against, *stage), standing.out)


def members(scene: Exorcism) -> list[Member]:
    """Everyone in order, those who are out too."""
    state = scene.state
    party = [_member(EXORCIST, scene.exorcist, state.exorcist_tally, state.possessor_tally, state)]
    for ally, theirs in zip(scene.allies, state.allies, strict=True):
        party.append(_member(ally.called, ally, theirs.tally, theirs.possessor_tally, theirs))
    return party


def exorcising(scene: Exorcism) -> list[Member]:
    """The exorcists who are not out, in order. The possessor faces the first by default."""
    return [each for each in members(scene) if each.is_exorcising]


def member(scene: Exorcism, key: str) -> Member:
    return next(each for each in members(scene) if each.key == key)


def named(scene: Exorcism, written: str, field: str) -> Member:
    """The member whom the GM or a player means. `exorcist` always means the exorcist."""
    party = members(scene)
    for each in party:
        if fold(written) in (fold(each.key), fold(each.who.called)):
            return each
    hint = nearest(written, [each.who.name or each.key for each in party])
    raise BadInput(f"{quoted(written)} is not one of the party. {hint}", field=field)


def present(scene: Exorcism) -> dict[str, Contender]:
    """By key, all who still have Phases: in order, and the possessor last."""
    party = {each.key: each.who for each in members(scene) if not each.out}
    return {**party, POSSESSOR: scene.possessor}


def with_member(scene: Exorcism, changed: Member) -> Exorcism:
    """The scene with this member's sheet, contest and standing in it."""
    figures = changed.contest._asdict() | {"out": changed.out}
    del figures["broken_off"]  # a scene keeps that as how they went out
    if changed.key == EXORCIST:
        return scene.but(exorcist=changed.who).with_state(**figures)
    figures["tally"] = figures.pop("exorcist_tally")
    at = [ally.called for ally in scene.allies].index(changed.key)
    allies: list[Exorcist] = list(scene.allies)
    standings: list[AllyStanding] = list(scene.state.allies)
    allies[at], standings[at] = changed.who, standings[at].but(**figures)
    return scene.but(allies=tuple(allies)).with_state(allies=tuple(standings))


def matchup_of(scene: Exorcism, theirs: Member) -> Matchup:
    return Matchup(theirs.who, scene.possessor, scene.house, scene.rulings, scene.calendar)


def rules_of(scene: Exorcism, theirs: Member) -> GroundRules:
    return ground_rules(scene, theirs.who)


def how_out(theirs: Member) -> str:
    return (theirs.out or "").replace("_", " ")
