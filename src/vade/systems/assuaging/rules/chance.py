"""Her chance to feed, line by line, and the dice that are rolled against it (A4-A7, A11).

They are rolled in this order: Intensity, d100, the group's, the critical's.
"""

from collections.abc import Sequence
from typing import NamedTuple

from vade.core.dice.rolls import Die
from vade.core.modifiers import modifier_terms
from vade.core.phrases import Mention
from vade.core.table import Table
from vade.core.views.log import Term
from vade.systems.assuaging.fields import VICTIMS, Assuaging, House, Kind, Selenim, Victim
from vade.systems.assuaging.rules.percentile import Check, Grade, check, resistance

D8 = Die(8)
HIGHEST_INTENSITY = 7


def chance(scene: Assuaging, victims: Sequence[Victim], bonus: int = 0) -> tuple[Term, ...]:
    """The terms of her chance. A group is as hard as the hardest of it in each (A4, A11)."""
    her, emotion = scene.selenim, victims[0].emotion
    terms = [_base(her, victims), trait_term(her, emotion)]
    if any(victim.stranger for victim in victims):
        terms.append(Term("for a stranger", -scene.house.stranger_penalty))
    metres = max(victim.metres for victim in victims)
    if is_far(metres, scene.house):
        terms.append(Term(f"for {metres} metres", -_metres_that_count(metres, scene)))
    terms += modifier_terms(her.modifiers)
    terms.append(Term("bonus", bonus))
    return tuple(terms)


def _base(her: Selenim, victims: Sequence[Victim]) -> Term:
    """Her Core against the highest Solar-Ka, or Core x 5 if all are willing (A4, A5, A11)."""
    if all(victim.willing for victim in victims):
        return Term(f"for Core {her.core} with the willing", her.core * 5)
    solar_ka = max(victim.solar_ka for victim in victims)
    return Term(f"for Core {her.core} against Solar-Ka {solar_ka}", resistance(her.core, solar_ka))


def trait_term(her: Selenim, emotion: str | None) -> Term:
    """Her trait in an emotion adds to feeding, persuading and sending dreams (A4, A14, A15)."""
    return Term(f"trait in {emotion}", her.trait(emotion))


def is_far(metres: int, house: House) -> bool:
    """Distance counts against her only if it is over the free distance (A4)."""
    return metres > house.free_distance


def _metres_that_count(metres: int, scene: Assuaging) -> int:
    """The whole distance counts, or by a ruling only the metres past the free ones (A4)."""
    if scene.rulings.distance == "beyond_five":
        return metres - scene.house.free_distance
    return metres


class FeedingDice(NamedTuple):
    """All that the dice of a feeding depend on."""

    check: Check
    automatic: bool  # a plain success, with no d100
    kind: Kind
    lowest_rated_intensity: int
    has_random_intensity: bool
    group_die: Die | None  # if they are a group
    critical_die: Die

    def about(self, victims: Sequence[Victim]) -> "FeedingDice":
        """For the log. The odds leave the names out, so that like victims are worked out once."""
        return self._replace(check=self.check._replace(about=tuple(x.part for x in victims)))


def dice_for(scene: Assuaging, victims: Sequence[Victim], bonus: int) -> FeedingDice:
    """What she has to roll to feed on these victims (A4, A5, A11)."""
    her, rulings = scene.selenim, scene.rulings
    terms = chance(scene, victims, bonus)
    rated = [victim.intensity for victim in victims if victim.intensity != "random"]
    return FeedingDice(
        check=Check(her.roller, "to feed", "A6", terms, rulings.criticals, about=(VICTIMS,)),
        automatic=rulings.willing == "automatic" and all(victim.willing for victim in victims),
        kind=victims[0].kind,
        lowest_rated_intensity=min(rated, default=HIGHEST_INTENSITY),
        has_random_intensity=len(rated) < len(victims),
        group_die=Die(scene.house.group_die) if len(victims) > 1 else None,
        critical_die=Die(scene.house.critical_die),
    )


def roll_intensity(whose: tuple[str, ...], table: Table) -> int:
    """An Intensity that the GM has not rated is 1d8-1 (A1)."""
    intensity = table.roll(D8, Mention(VICTIMS, "the GM"), "for the Intensity", "A1") - 1
    table.explain(verdict=f"less 1, the Intensity is {intensity}")
    table.rolled_for(whose)
    return intensity


def roll_feeding(dice: FeedingDice, table: Table) -> tuple[Grade, int]:
    """Roll for the grade, and for the amount that she drains or loses (A6, A7, A11)."""
    intensity = dice.lowest_rated_intensity
    if dice.has_random_intensity:
        intensity = min(intensity, roll_intensity(dice.check.about, table))
    grade: Grade = "success" if dice.automatic else table.settle(check, dice.check)
    if dice.kind != "mortal":
        grade = _against_an_immortal(grade, dice, table)
    if grade == "failure":
        return grade, 0
    amount = intensity
    if dice.group_die:
        amount += table.roll(dice.group_die, dice.check.by, "for the group", "A11")
    if grade == "critical":
        amount += table.roll(dice.critical_die, dice.check.by, "for the critical", "A7")
    return grade, amount


def _against_an_immortal(grade: Grade, dice: FeedingDice, table: Table) -> Grade:
    """Every roll against an Immortal is a failure, but for a fumble on a Nephilim (A12)."""
    news = "An Immortal yields nothing. Whether this jolts them out of Shouit is the GM's call."
    table.tell("A12", news, about=dice.check.about)
    if grade == "fumble" and dice.kind == "nephilim":
        return "fumble"
    return "failure"
