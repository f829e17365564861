"""Who is in a scene: the party, each with a contest of their own (X22), and its foes (X27)."""

from typing import NamedTuple

from vade.core.errors import BadInput
from vade.core.phrases import Phrase
from vade.core.text import fold, nearest, quoted
from vade.systems.exorcism.fields import (
    EXORCIST,
    POSSESSOR,
    AllyStanding,
    Combatant,
    Exorcism,
    Exorcist,
    Foe,
    Out,
    Standing,
)
from vade.systems.exorcism.rules.contest import Contest, GroundRules, ground_rules, is_bystander
from vade.systems.exorcism.rules.stun import stun_left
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


def in_the_odds(scene: Exorcism) -> list[Member]:
    """The exorcists who can go on. All that is left to the dead is to be taken out (T7)."""
    return [each for each in exorcising(scene) if not (each.who.dead or scene.possessor.dead)]


def member(scene: Exorcism, key: str) -> Member:
    return next(each for each in members(scene) if each.key == key)


def everyone(scene: Exorcism) -> dict[str, Combatant]:
    """By key, and in the order of equals: the party, the possessor, then the foes (X22, X27)."""
    cast = scene.exorcist, *scene.allies, scene.possessor, *scene.foes
    return {who.called if who.in_list else who.side: who for who in cast}


def foes_standing(scene: Exorcism) -> list[Foe]:
    """A foe is out at 0 STUN or less (X27)."""
    return [foe for foe in scene.foes if stun_left(foe) > 0]


def present(scene: Exorcism) -> dict[str, Combatant]:
    """By key, all who still have Phases."""
    party = {each.key: each.who for each in members(scene) if not each.out}
    return {**party, POSSESSOR: scene.possessor, **{x.called: x for x in foes_standing(scene)}}


def key_named(scene: Exorcism, written: str, field: str) -> str:
    """Whom the GM or a player means. `exorcist` and `possessor` always mean those two."""
    cast = everyone(scene)
    for key, who in cast.items():
        if fold(written) in (fold(key), fold(who.called)):
            return key
    hint = nearest(written, [who.name or key for key, who in cast.items()])
    raise BadInput(f"{quoted(written)} is not in the scene. {hint}", field=field)


def named(scene: Exorcism, written: str, field: str) -> Member:
    key = key_named(scene, written, field)
    if not isinstance(who := everyone(scene)[key], Exorcist):
        raise BadInput(Phrase("{} is not one of the party.", who), field=field)
    return member(scene, key)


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
