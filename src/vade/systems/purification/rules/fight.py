"""One exchange of blows, as both play and the odds run it (U2-U6)."""

from typing import Literal, NamedTuple

from vade.core.dice.rolls import Die
from vade.core.modifiers import modifier_terms
from vade.core.moves import this_move
from vade.core.phrases import Mention, Phrase
from vade.core.table import Table
from vade.core.views.log import Term, total
from vade.systems.purification.fields import (
    ATTACKER,
    POSSESSED,
    Fighter,
    House,
    InjuryCounts,
    Outcome,
    Purification,
    Side,
)
from vade.systems.purification.moves import Exchange

BOTH = (ATTACKER, POSSESSED)
Harm = Literal["no wound", "injury", "purified", "culled"]


class Stance(NamedTuple):
    """What one side brings to an exchange."""

    by: Mention
    terms: tuple[Term, ...]
    purifies: bool


class Contest(NamedTuple):
    """All that the dice of an exchange depend on."""

    attacker: Stance
    possessed: Stance
    house: House
    effect_on: str


class Blow(NamedTuple):
    """An attack that was strong enough to roll for its effect."""

    loser: Side
    harm: Harm


def terms(who: Fighter) -> list[Term]:
    """What a fighter adds to their die in every exchange (U2, T11)."""
    return [Term("modifier", who.modifier), *modifier_terms(who.modifiers)]


def contest(scene: Purification, move: Exchange) -> Contest:
    """What each side adds to its die, and whether it means to purify (U1, U2)."""
    attacker, possessed = scene.attacker, scene.possessed
    attacker_terms = (*terms(attacker), this_move(move.bonus))
    possessed_terms = (*terms(possessed), this_move(move.against))
    return Contest(
        Stance(attacker.roller, attacker_terms, purifies=attacker.purifies),
        Stance(possessed.roller, possessed_terms, purifies=False),
        scene.house,
        scene.rulings.effect_on,
    )


def exchange(contest: Contest, table: Table) -> Blow | None:
    """Both roll, and the higher total lands an attack. A tie does nothing (U2)."""
    attacker, possessed = contest.attacker, contest.possessed
    attacker_die, attacker_total = _attack(attacker, contest.house, table)
    possessed_die, possessed_total = _attack(possessed, contest.house, table)
    if attacker_total == possessed_total:
        table.tell(
            "U2", "It is a tie, so no attack lands.", about=BOTH
        )  # it gives away a hidden total
        return None
    if attacker_total > possessed_total:
        winner, loser = attacker, POSSESSED
        has_effect = _has_effect(attacker_die, attacker_total, contest)
    else:
        winner, loser = possessed, ATTACKER
        has_effect = _has_effect(possessed_die, possessed_total, contest)
    if not has_effect:
        news = Phrase("{} lands an attack, too weak to have an effect.", winner.by)
        table.tell("U3", news, about=BOTH)
        return None
    table.tell("U2", Phrase("{} lands an attack.", winner.by))
    return Blow(loser, table.settle(_effect, winner.by, winner.purifies, contest.house))


def _attack(stance: Stance, house: House, table: Table) -> tuple[int, int]:
    """One side's die, and their total with its modifier (U2)."""
    die = table.roll(Die(house.attack_die), stance.by, "to attack", "U2")
    table.explain(added=stance.terms)
    return die, die + total(stance.terms)


def _has_effect(die: int, die_and_modifier: int, contest: Contest) -> bool:
    """The winner's total must reach the mark, unless a ruling says otherwise (U3)."""
    if contest.effect_on == "any":
        return True
    if contest.effect_on == "natural":
        return die >= contest.house.effect_from
    return die_and_modifier >= contest.house.effect_from


def _effect(winner: Mention, purifies: bool, house: House, table: Table) -> Harm:
    """The winner's second, unmodified die says what happens to the loser (U4)."""
    roll = table.roll(Die(house.effect_die), winner, "for the effect", "U4")
    harm: Harm
    if roll >= house.culled_from:
        harm = "culled"
    elif roll >= house.purified_from and purifies:
        harm = "purified"
    elif roll >= house.injury_from:
        harm = "injury"
    else:
        harm = "no wound"
    table.explain(verdict=harm)
    return harm


def injuries_after(before: InjuryCounts, blow: Blow | None) -> InjuryCounts:
    """An injury is counted against the loser, with or without a table to roll it on (U5)."""
    if blow is None or blow.harm != "injury":
        return before
    if blow.loser == ATTACKER:
        return InjuryCounts(before.attacker + 1, before.possessed)
    return InjuryCounts(before.attacker, before.possessed + 1)


def outcome(blow: Blow | None) -> Outcome | None:
    """An exchange ends the fight only if it purifies or culls (U6)."""
    if blow is None:
        return None
    if blow.harm == "purified":
        return "purified"
    if blow.harm == "culled":
        return "attacker_culled" if blow.loser == ATTACKER else "possessed_culled"
    return None
