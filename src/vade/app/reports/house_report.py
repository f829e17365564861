"""A group's house numbers and rulings, beside the source's (T17)."""

import re
from collections.abc import Iterator

from vade.core.rulesets import HOUSE, Ruleset, rule_fields
from vade.core.scene import Scene
from vade.core.schema.fields import Spec
from vade.core.system import System
from vade.core.views.shapes import Fact, Grid, Remark

STANDS_ALONE = 65  # letters: a shorter sentence needs the one before it


def _said(spec: Spec, value: object) -> str:
    return spec.label_of(value) if spec.kind == "choice" else str(value)


def in_brief(scene: Scene) -> Iterator[Fact]:
    """Those of a scene that differ from the source."""
    known, numbers, rulings = rule_fields(type(scene)), [], []
    for path, value in Ruleset.of(scene).unusual.items():
        spec = known[path]
        if path.startswith(HOUSE):
            numbers.append(f"{spec.label} {value} (as written {spec.default})")
        else:
            rulings.append(f"{spec.label}: {spec.readings.get(value) or _said(spec, value)}")
    for label, said in (("House numbers", numbers), ("Rulings", rulings)):
        if said:
            yield Fact(label, "; ".join(said))


def differences(system: System[Scene], ruleset: Ruleset, by_key: bool = False) -> Grid | Remark:
    """`by_key`, each is as it is typed."""
    rows, known = [], rule_fields(system.scene)
    for path, value in ruleset.unusual.items():
        spec = known[path]
        if by_key:
            rows.append((path.partition(".")[2], str(value), str(spec.default)))
        else:
            rows.append((spec.label, _said(spec, value), _said(spec, spec.default)))
    if not rows:
        return Remark(f"{system.title} is played as written.")
    return Grid(f"{system.title}: house numbers and rulings", ("", "Here", "As written"), rows)


def sentence_of(system: System[Scene], ruleset: Ruleset, key: str) -> str:
    """The sentence of the rules that a house number or a ruling changes, if there is one."""
    for template in system.rules.values():
        sentences = re.split(r"(?<=\.) ", template)
        for at, sentence in enumerate(sentences):
            if f"{{{key}}}" in sentence:
                first = at - 1 if at and len(sentence) < STANDS_ALONE else at
                return ruleset.worded(" ".join(sentences[first : at + 1]))
    return ""
