"""The target's modifier, line by line (P5-P9)."""

from typing import NamedTuple

from vade.core.views.log import Term
from vade.systems.possession.fields import ENTITY, Possession, PossessionRulings, Target
from vade.systems.possession.rules.circumstances import CIRCUMSTANCES, label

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


def terms(scene: Possession) -> tuple[Term, ...]:
    """All that the target adds to their d20 (P3)."""
    return tuple(line.term for line in lines(scene))


def lines(scene: Possession) -> list[ModifierLine]:
    """Each part of the modifier that is not 0. A circumstance counts only once (P5, P6)."""
    circumstances = set(scene.target.circumstances)
    if row := alignment_row(scene):
        circumstances.add(row)
    return _lines(scene, circumstances)


def lines_without_alignment(scene: Possession) -> list[ModifierLine]:
    """The parts of the modifier that tell nothing of the entity (T9)."""
    return _lines(scene, set(scene.target.circumstances).difference(ALIGNMENT_ROWS))


def _lines(scene: Possession, circumstances: set[str]) -> list[ModifierLine]:
    target, rulings = scene.target, scene.rulings
    by_rule = {
        "P3": [Term("save", target.save)],
        "P5": _circumstances(circumstances),
        "P7": _weariness(target),
        "P8": _wounds_and_illness(target, rulings),
        "P9": _softening(target, rulings),
    }
    found = []
    for rule, its_terms in by_rule.items():
        for term in its_terms:
            if term.value != 0:
                found.append(ModifierLine(rule, term))
    return found


def _circumstances(keys: set[str]) -> list[Term]:
    """What each of these circumstances is worth, in the order of the table (P5)."""
    return [Term(label(key), worth) for key, (worth, _) in CIRCUMSTANCES.items() if key in keys]


def alignments_decide(scene: Possession) -> bool:
    """The alignments decide the two alignment rows only when both are given (P6)."""
    return scene.entity.alignment is not None and scene.target.alignment is not None


def alignment_row(scene: Possession) -> str | None:
    """The circumstance that the two alignments give, if they give one (P6)."""
    alignments = (scene.entity.alignment, scene.target.alignment)
    groups = [GROUPS[alignment] for alignment in alignments if alignment]
    if groups in (["good", "good"], ["selfish", "selfish"], ["evil", "evil"]):
        return "same_alignment"
    if groups in (["good", "evil"], ["evil", "good"]):
        return "opposite_alignment"
    return None


def gives_away(scene: Possession) -> tuple[str, ...]:
    """The other sides whose secrets are in the modifier (T9).

    Alignments that add no row still tell of the entity's, by adding none.
    """
    return (ENTITY,) if alignments_decide(scene) else ()


def _weariness(target: Target) -> list[Term]:
    """Only the worse of lack of sleep and other exhaustion counts (P7)."""
    sleep = Term(f"{target.hours_awake} hours awake", _lack_of_sleep(target.hours_awake))
    exhaustion = Term("exhaustion", -target.exhaustion)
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


def _wounds_and_illness(target: Target, rulings: PossessionRulings) -> list[Term]:
    """Wounds and illness add up, unless the ruling is that only the worse counts (P8)."""
    wounds = Term("wounds", _wounds(target))
    illness = Term("illness", -target.illness)
    if rulings.wounds_and_illness == "worse":
        return [_worse(wounds, illness)]
    return [wounds, illness]


def _wounds(target: Target) -> int:
    """The penalty with half their hit points left, or less than a quarter (P8)."""
    if target.hp is None or target.max_hp is None:
        return 0
    if target.hp < target.max_hp / 4:
        return -4
    if target.hp <= target.max_hp / 2:
        return -3
    return 0


def _softening(target: Target, rulings: PossessionRulings) -> list[Term]:
    """The worse of rituals and failed spells counts, unless the ruling is that both do (P9)."""
    rituals = Term(f"{target.rituals} of rituals", RITUALS[target.rituals])
    spells = Term("failed spells", -target.failed_spells)
    if rulings.softening == "both":
        return [rituals, spells]
    return [_worse(rituals, spells)]


def _worse(first: Term, second: Term) -> Term:
    return first if first.value <= second.value else second
