"""A person's modifier, line by line (P5-P9, P11, P12)."""

from typing import NamedTuple

from vade.core.modifiers import modifier_terms
from vade.core.views.log import Term, total
from vade.systems.possession.fields import ENTITY, Candidate, House, Possession, PossessionRulings
from vade.systems.possession.rules import failed_saves
from vade.systems.possession.rules.circumstances import label

GROUPS = {
    "good": "good", "principled": "good", "scrupulous": "good",
    "selfish": "selfish", "unprincipled": "selfish", "anarchist": "selfish",
    "evil": "evil", "miscreant": "evil", "aberrant": "evil", "diabolic": "evil",
}  # fmt: skip
ALIGNMENT_ROWS = ("same_alignment", "opposite_alignment")
RITUALS = {"none": 0, "days": -3, "weeks": -4, "months": -5, "years": -6}


class ModifierLine(NamedTuple):
    """One part of the modifier, and the rule that gives it."""

    rule: str
    term: Term


def in_all(scene: Possession, who: Candidate) -> int:
    return total(terms(scene, who))


def terms(scene: Possession, who: Candidate) -> tuple[Term, ...]:
    """All that they add to their die (P3)."""
    return tuple(line.term for line in lines(scene, who))


def lines(scene: Possession, who: Candidate) -> list[ModifierLine]:
    """Each part of the modifier that is not 0. A circumstance counts only once (P5, P6)."""
    return _lines(scene, who, counting(scene, who))


def counting(scene: Possession, who: Candidate) -> set[str]:
    """Every circumstance that counts for them, ticked or not."""
    circumstances = applying(scene, who)
    if row := alignment_row(scene, who):
        circumstances.add(row)
    return circumstances


def lines_without_alignment(scene: Possession, who: Candidate) -> list[ModifierLine]:
    """The parts of the modifier that tell nothing of the entity (T9)."""
    return _lines(scene, who, applying(scene, who).difference(ALIGNMENT_ROWS))


def applying(scene: Possession, who: Candidate) -> set[str]:
    """Their own circumstances, the surroundings, and the fright of a recent horror (P11, P12)."""
    circumstances = {*who.circumstances, *scene.surroundings}
    if failed_saves.is_frightened(who, scene.calendar.now):
        circumstances.add("frightened")
    return circumstances


def _lines(scene: Possession, who: Candidate, circumstances: set[str]) -> list[ModifierLine]:
    spells = who.failed_spells + failed_saves.spells(who, scene.entity, scene.calendar.now)
    by_rule = {
        "P3": [Term("save", who.save)],
        "P5": _circumstances(circumstances, scene.house),
        "P7": _weariness(who),
        "P8": _wounds_and_illness(who, scene.rulings),
        "P9": _softening(who, spells, scene.rulings),
        "T11": modifier_terms(who.modifiers),
    }
    found = []
    for rule, its_terms in by_rule.items():
        for term in its_terms:
            if term.value != 0:
                found.append(ModifierLine(rule, term))
    return found


def _circumstances(keys: set[str], house: House) -> list[Term]:
    """What each of these circumstances is worth, in the order of the table (P5)."""
    return [Term(label(key), worth) for key, worth in house.worths().items() if key in keys]


def alignments_decide(scene: Possession, who: Candidate) -> bool:
    """The alignments decide the two alignment rows only when both are given (P6)."""
    return scene.entity.alignment is not None and who.alignment is not None


def alignment_row(scene: Possession, who: Candidate) -> str | None:
    """The circumstance that the two alignments give, if they give one (P6)."""
    alignments = (scene.entity.alignment, who.alignment)
    groups = [GROUPS[alignment] for alignment in alignments if alignment]
    if groups in (["good", "good"], ["selfish", "selfish"], ["evil", "evil"]):
        return "same_alignment"
    if groups in (["good", "evil"], ["evil", "good"]):
        return "opposite_alignment"
    return None


def gives_away(scene: Possession, who: Candidate) -> tuple[str, ...]:
    """The other sides whose secrets are in the modifier (T9).

    Alignments that add no row still tell of the entity's, by adding none.
    """
    return (ENTITY,) if alignments_decide(scene, who) else ()


def _weariness(who: Candidate) -> list[Term]:
    """Only the worse of lack of sleep and other exhaustion counts (P7)."""
    sleep = Term(f"lack of sleep ({who.hours_awake} hours)", _lack_of_sleep(who.hours_awake))
    exhaustion = Term("exhaustion", -who.exhaustion)
    return [_worse(sleep, exhaustion)]


def _lack_of_sleep(hours: int) -> int:
    """The penalty for so many hours awake. Each band lasts until the next starts (P7)."""
    if hours >= 80:
        return -4
    if hours >= 48:
        return -3
    if hours >= 24:
        return -2
    if hours >= 12:
        return -1
    return 0


def _wounds_and_illness(who: Candidate, rulings: PossessionRulings) -> list[Term]:
    """Wounds and illness add up, unless the ruling is that only the worse counts (P8)."""
    wounds = Term("wounds", _wounds(who))
    illness = Term("illness", -who.illness)
    if rulings.wounds_and_illness == "worse":
        return [_worse(wounds, illness)]
    return [wounds, illness]


def _wounds(who: Candidate) -> int:
    """The penalty with half their hit points left, or less than a quarter (P8)."""
    if who.hp is None or who.max_hp is None:
        return 0
    if who.hp < who.max_hp / 4:
        return -4
    if who.hp <= who.max_hp / 2:
        return -3
    return 0


def _softening(who: Candidate, failed_spells: int, rulings: PossessionRulings) -> list[Term]:
    """The worse of rituals and failed spells counts, unless the ruling is that both do (P9)."""
    rituals = Term(f"{who.rituals} of rituals", RITUALS[who.rituals])
    spells = Term("failed spells", -failed_spells)
    if rulings.softening == "both":
        return [rituals, spells]
    return [_worse(rituals, spells)]


def _worse(first: Term, second: Term) -> Term:
    return first if first.value <= second.value else second
