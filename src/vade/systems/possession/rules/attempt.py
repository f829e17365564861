"""One attempt: the opposed roll, and whether it ends the scene (P3, P4)."""

from typing import NamedTuple

from vade.core.dice.rolls import Die
from vade.core.moves import this_move
from vade.core.phrases import Mention
from vade.core.table import Table
from vade.core.views.log import Term, total
from vade.systems.possession.fields import ENTITY, TARGET, Outcome, Possession
from vade.systems.possession.moves import Attempt
from vade.systems.possession.rules import modifier

D20 = Die(20)
BOTH = (ENTITY, TARGET)


class Contest(NamedTuple):
    """All that the dice of an attempt depend on."""

    entity: Mention
    attack: tuple[Term, ...]
    target: Mention
    defence: tuple[Term, ...]
    twenty_wins: bool
    about: tuple[str, ...]  # other sides whose figures are in the defence


def contest(scene: Possession, move: Attempt) -> Contest:
    """What each side adds to its d20: the entity its bonus, and the target their modifier (P3)."""
    return Contest(
        entity=scene.entity.roller,
        attack=(
            Term("might", scene.entity.might),
            Term("bonus", scene.entity.bonus),
            this_move(move.bonus),
        ),
        target=scene.target.roller,
        defence=(*modifier.terms(scene), this_move(move.against)),
        twenty_wins=scene.rulings.natural_20 == "wins",
        about=modifier.gives_away(scene),
    )


def takes_over(contest: Contest, table: Table) -> bool:
    """Both roll, and the entity takes the body if it beats the target's total (P3)."""
    attack = table.roll(D20, contest.entity, "to possess", "P3")
    table.explain(added=contest.attack)
    defence = table.roll(D20, contest.target, "to resist", "P3")
    table.explain(added=contest.defence, about=contest.about)
    if contest.twenty_wins and 20 in (attack, defence):
        table.tell("P3", "A natural 20 decides it.", about=BOTH)
        return defence != 20  # if both roll one, the target holds
    lead = (attack + total(contest.attack)) - (defence + total(contest.defence))
    if lead > 0:
        table.tell("P3", f"The entity is ahead by {lead}.", about=BOTH)
        return True
    if lead < 0:
        table.tell("P3", f"The target is ahead by {-lead}.", about=BOTH)
    else:
        table.tell("P3", "A tie holds.", about=BOTH)
    return False


def outcome(taken: bool, made: int, allowed: int) -> Outcome | None:
    """One success possesses the target, who has resisted once every attempt has failed (P4)."""
    if taken:
        return "possessed"
    if made >= allowed:
        return "resisted"
    return None
