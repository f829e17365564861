"""The fight around the contest: foes' and the host's STUN, Recoveries and BODY (X25, X27)."""

from collections.abc import Sequence
from typing import TypeVar

from vade.core.dice.rolls import Die, Rolled
from vade.core.errors import IllegalMove
from vade.core.phrases import Phrase
from vade.core.scene import Character
from vade.core.schema.fields import field_name
from vade.core.table import Table
from vade.core.views.visibility import GM_ONLY
from vade.systems.exorcism.fields import POSSESSOR, Combatant, Exorcism, Exorcist, Foe, Possessor
from vade.systems.exorcism.rules import party
from vade.systems.exorcism.rules.stun import Stun, host_stun_left, stun_left, stun_of

Hurtable = TypeVar("Hurtable", Exorcist, Foe)


def hurt_foe(scene: Exorcism, foe: Foe, stun: int, table: Table) -> Exorcism:
    if foe not in party.foes_standing(scene):
        raise IllegalMove(Phrase("{} is out of the scene: knocked out (X27).", foe), field="at")
    hurt = foe.but(stun_lost=foe.stun_lost + stun)
    fate = " and is knocked out" if stun_left(hurt) <= 0 else ""
    news = Phrase("{} loses {} STUN ({} left){}.", foe, stun, stun_left(hurt), fate)
    table.tell("X27", news, about=(foe.part,), otherwise=Phrase("{} loses STUN{}.", foe, fate))
    return scene.but(foes=tuple(hurt if each is foe else each for each in scene.foes))


def hurt_host(scene: Exorcism, stun: int, table: Table) -> Exorcism:
    """The host's body at 0 changes nothing in a contest of wills, so the GM is only told."""
    possessor = scene.possessor.but(host_stun_lost=scene.possessor.host_stun_lost + stun)
    if (left := host_stun_left(possessor)) is None:
        figure = field_name(Possessor, "host_stun")
        message = Phrase("To hurt its host, first give {} the figure {} (X27).", possessor, figure)
        raise IllegalMove(message, field="at")
    whose = Phrase("{}'s host", possessor)
    news = Phrase("{} loses {} STUN ({} left).", whose, stun, left)
    table.tell("X27", news, about=(POSSESSOR,), otherwise=Phrase("{} loses STUN.", whose))
    if left <= 0:
        advice = "{} is at {} STUN. The contest of wills goes on, but you may pass its Phases."
        table.tell("X27", Phrase(advice, whose, left), about=(GM_ONLY,))
    return scene.but(possessor=possessor)


def _key_of_loss(who: Character) -> str:
    return "host_stun_lost" if isinstance(who, Possessor) else "stun_lost"


def wounded(scene: Exorcism) -> list[Combatant]:
    return [who for who in party.everyone(scene).values() if getattr(who, _key_of_loss(who))]


def healed(scene: Exorcism, who: Combatant, stun: int, table: Table) -> Exorcism:
    key = _key_of_loss(who)
    whose = Phrase("{}'s host", who) if isinstance(who, Possessor) else who
    if not (lost := getattr(who, key)):
        raise IllegalMove(Phrase("{} has lost no STUN.", whose), field="at")
    regained = min(stun, lost)
    after = who.but(**{key: lost - regained})
    left = getattr(who, key.removesuffix("_lost")) - lost + regained
    news = Phrase("{} regains {} STUN, and has {}.", whose, regained, left)
    table.tell("X24", news, about=(who.part,), otherwise=Phrase("{} regains STUN.", whose))
    return scene.recast([after if each is who else each for each in scene.cast()])


def after_turn(scene: Exorcism, table: Table) -> Exorcism:
    """All who are not out take a Recovery, and so does the host's body, even at 0 or less."""
    for each in party.members(scene):
        if each.who.stun_lost and not each.out:
            scene = party.with_member(scene, each._replace(who=_after_recovery(each.who, table)))
    foes = (_after_recovery(foe, table) if stun_left(foe) > 0 else foe for foe in scene.foes)
    return scene.but(foes=tuple(foes), possessor=_after_hosts_recovery(scene.possessor, table))


def _after_recovery(who: Hurtable, table: Table) -> Hurtable:
    lost = _recovery(Phrase.of(who), who.part, stun_of(who), who.stun_lost, table)
    return who.but(stun_lost=lost)


def _after_hosts_recovery(who: Possessor, table: Table) -> Possessor:
    if not who.host_stun:
        return who
    whose, stun = Phrase("{}'s host", who), Stun(who.host_stun, who.host_rec)
    return who.but(host_stun_lost=_recovery(whose, who.part, stun, who.host_stun_lost, table))


def _recovery(whose: Phrase, part: str, stun: Stun, lost: int, table: Table) -> int:
    """The STUN still lost. It is told as a notice, so as not to pass for the move's result."""
    if regained := lost - stun.after_turn(lost):
        left = stun.full - lost + regained
        news = Phrase("The Turn ends: {} regains {} STUN, and has {}.", whose, regained, left)
        table.tell("X25", news, about=(part,), kind="notice")
    return lost - regained


def all_recovered(scene: Exorcism) -> Exorcism:
    """The scene with no STUN lost, as after a rest."""
    cast = [who.but(**{_key_of_loss(who): 0}) for who in scene.cast()]
    return scene.recast(cast).but(recovered=False)


def body(rolled: Sequence[Rolled]) -> str:
    """Nothing but d6s, as Normal Damage: 0 BODY for each 1, 2 for each 6, and otherwise 1."""
    if any(each.die != Die(6, len(each.faces)) for each in rolled):  # or only a total was typed
        return ""
    return f"{sum({1: 0, 6: 2}.get(face, 1) for each in rolled for face in each.faces)} BODY"
