"""Her percent chance to feed, line by line (A4, A5, A11)."""

from collections.abc import Sequence

from vade.core.modifiers import modifier_terms
from vade.core.views.log import Term
from vade.systems.assuaging.fields import Assuaging, House, Selenim, Victim
from vade.systems.assuaging.rules.percentile import resistance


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
