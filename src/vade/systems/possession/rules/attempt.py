"""Attempts: the opposed roll of each, and how long the entity keeps making them (P3, P4)."""

from functools import lru_cache
from typing import NamedTuple

from vade.core.dice.enumeration import spread
from vade.core.dice.rolls import Die
from vade.core.modifiers import modifier_terms
from vade.core.moves import this_move
from vade.core.phrases import Mention, Phrase, listing
from vade.core.table import Table
from vade.core.views.log import Term, total
from vade.systems.possession.fields import ENTITY, TARGET, Candidate, Entity, Outcome, Possession
from vade.systems.possession.moves import Attempt
from vade.systems.possession.rules import modifier


class Contest(NamedTuple):
    """All that the dice of an attempt depend on."""

    die: Die
    entity: Mention
    attack: tuple[Term, ...]
    target: Mention
    defence: tuple[Term, ...]
    highest_wins: bool
    about: tuple[str, ...]  # other sides whose figures are in the defence


def contest(scene: Possession, who: Candidate, move: Attempt) -> Contest:
    """What each side adds to its die: the entity its bonus, and the person their modifier (P3)."""
    return Contest(
        die=Die(scene.house.die),
        entity=scene.entity.roller,
        attack=(*entity_terms(scene.entity), this_move(move.bonus)),
        target=who.roller,
        defence=(*modifier.terms(scene, who), this_move(move.against)),
        highest_wins=scene.rulings.natural_20 == "wins",
        about=modifier.gives_away(scene, who),
    )


def entity_terms(entity: Entity) -> list[Term]:
    """All that the entity adds to its die in every round."""
    own = [Term("might", entity.might), Term("bonus", entity.bonus)]
    return [*own, *modifier_terms(entity.modifiers)]


def takes_over(contest: Contest, table: Table) -> bool:
    """Both roll, and the entity takes the body if it beats the target's total (P3)."""
    both, highest = (ENTITY, contest.target.part), contest.die.sides
    attack = table.roll(contest.die, contest.entity, "to possess", "P3")
    table.explain(added=contest.attack)
    defence = table.roll(contest.die, contest.target, "to resist", "P3")
    table.explain(added=contest.defence, about=contest.about)
    if contest.highest_wins and highest in (attack, defence):
        table.tell("P3", f"A natural {highest} decides it.", about=both)
        return defence != highest  # if both roll one, the target holds
    lead = (attack + total(contest.attack)) - (defence + total(contest.defence))
    if lead > 0:
        table.tell("P3", Phrase("{} is ahead by {}.", contest.entity, lead), about=both)
        return True
    if lead < 0:
        table.tell("P3", Phrase("{} is ahead by {}.", contest.target, -lead), about=both)
    else:
        table.tell("P3", Phrase("It is a tie, which goes to {}.", contest.target), about=both)
    return False


def chance(scene: Possession, who: Candidate) -> float:
    """The chance that one attempt takes this person."""
    if who.dead or scene.entity.dead:
        return 0.0
    sums = contest(scene, who, Attempt())
    return _chance(sums.die, total(sums.attack) - total(sums.defence), sums.highest_wins)


@lru_cache(maxsize=1024)
def _chance(die: Die, edge: int, highest_wins: bool) -> float:
    """Only the difference of the sums matters, so a party and a sweep share most of this work."""
    entity, target = Mention(ENTITY, ""), Mention(TARGET, "")
    bare = Contest(die, entity, (Term("", edge),), target, (), highest_wins, ())
    return dict(spread(takes_over, bare).chances()).get(True, 0.0)


def outcome(taken: bool, made: int, allowed: int) -> Outcome | None:
    """One success possesses the target, who has resisted once every attempt has failed (P4)."""
    if taken:
        return "possessed"
    if made >= allowed:
        return "resisted"
    return None


# How long the entity keeps trying, which is the GM's to change (P4)


def one_more(scene: Possession, table: Table) -> Possession:
    """Players learn of it only if it had run out, since its patience is a secret (T9)."""
    news = Phrase("{} gets one more round, for {} in all.", scene.entity, scene.attempts + 1)
    table.tell("P4", news, about=(ENTITY,))
    return recounted(scene.but(attempts=scene.attempts + 1), scene, table)


def withdraw(scene: Possession, table: Table) -> Possession:
    """The entity gives up early, which counts as resisted."""
    return _resisted(scene, Phrase("{} withdraws", scene.entity), table)


def recounted(scene: Possession, before: Possession | None, table: Table) -> Possession:
    """The struggle ends with no attempt left, and resumes if an entity that ran out gets more."""
    has_more = scene.state.attempts < scene.attempts
    if not has_more and not scene.state.outcome:
        return _resisted(scene, Phrase("No attempt is left"), table)
    if has_more and before and before.has_run_out:
        table.tell("P4", Phrase("{} has not given up, and the struggle goes on.", scene.entity))
        return scene.but(state=scene.state.but(outcome=None))
    return scene


def _resisted(scene: Possession, why: Phrase, table: Table) -> Possession:
    news = Phrase(
        "{}: {} {} resisted.", why, listing(scene.people), "have" if scene.others else "has"
    )
    table.tell("P4", news, kind="ending")
    return scene.but(state=scene.state.but(outcome="resisted"))
