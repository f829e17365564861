"""The target's modifier, line by line (P5-P10)."""

from vade.core.errors import BadInput
from vade.core.views.log import Term
from vade.systems.possession.circumstances import CIRCUMSTANCES, label
from vade.systems.possession.fields import ENTITY, Possession, Target

GROUPS = {
    "principled": "good", "scrupulous": "good",
    "unprincipled": "selfish", "anarchist": "selfish",
    "miscreant": "evil", "aberrant": "evil", "diabolic": "evil",
}  # fmt: skip
ALIGNMENT_ROWS = ("same_alignment", "opposite_alignment")
COMPANY = ("not_alone", "among_friends", "among_experts")
SLEEPLESS_FROM = (12, 24, 48, 80)
RITUALS = {"none": 0, "days": -3, "weeks": -4, "months": -5, "years": -6}


def alignment_rows(scene: Possession) -> list[str] | None:
    """P6: the row that the alignments give, if any. None when they do not decide."""
    if not (scene.entity.alignment and scene.target.alignment):
        return None
    groups = {GROUPS.get(one, one) for one in (scene.entity.alignment, scene.target.alignment)}
    if len(groups) == 1:
        return ["same_alignment"]
    return ["opposite_alignment"] if groups == {"good", "evil"} else []


def _worse(*terms: Term) -> list[Term]:
    return [min(terms, key=lambda term: term.value)]


def _weariness(target: Target) -> list[Term]:
    """P7."""
    hours = target.hours_awake
    sleep = Term(f"{hours} hours awake", -sum(hours >= start for start in SLEEPLESS_FROM))
    return _worse(sleep, Term("exhaustion", -target.exhaustion))


def _wounds(target: Target) -> Term:
    """P8."""
    if target.hp is None or target.max_hp is None or 2 * target.hp > target.max_hp:
        return Term("wounds", 0)
    return Term("wounds", -4 if 4 * target.hp < target.max_hp else -3)


def lines(scene: Possession) -> list[tuple[str, Term]]:
    """Each part of the modifier that is not 0, with its rule."""
    target, rulings = scene.target, scene.rulings
    ticked = {*target.circumstances, *(alignment_rows(scene) or ())}
    body = [_wounds(target), Term("illness", -target.illness)]
    softening = [
        Term(f"{target.rituals} of rituals", RITUALS[target.rituals]),
        Term("failed spells", -target.failed_spells),
    ]
    by_rule = {
        "P3": [Term("save", target.save)],
        "P5": [
            Term(label(key), worth) for key, (worth, _) in CIRCUMSTANCES.items() if key in ticked
        ],
        "P7": _weariness(target),
        "P8": body if rulings.wounds_and_illness == "both" else _worse(*body),
        "P9": softening if rulings.softening == "both" else _worse(*softening),
    }
    return [(rule, term) for rule, terms in by_rule.items() for term in terms if term.value]


def terms(scene: Possession) -> tuple[Term, ...]:
    return tuple(term for _, term in lines(scene))


def gives_away(scene: Possession) -> tuple[str, ...]:
    """T9: under P6 the modifier tells of the entity's alignment, even when it adds no row."""
    return () if alignment_rows(scene) is None else (ENTITY,)


def refuse_contradictions(scene: Possession) -> None:
    """P10."""
    ticked, at = scene.target.circumstances, "target.circumstances"
    for one, other in (*(("alone", row) for row in COMPANY), ALIGNMENT_ROWS):
        if one in ticked and other in ticked:
            raise BadInput(f"{one} and {other} contradict each other (P10). Keep one.", field=at)
    given = alignment_rows(scene)
    for row in ALIGNMENT_ROWS:
        if row in ticked and given is not None and row not in given:
            pair = f"{scene.entity.alignment} against {scene.target.alignment}"
            raise BadInput(f"{row} contradicts the alignments, {pair} (P6, P10).", field=at)
