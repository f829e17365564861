"""A game's rules for a page or a chat: every move and figure by its name, with no keys."""

from collections.abc import Iterator

from vade.app.reports import rules_report
from vade.core.rulebook import TABLE_RULES
from vade.core.rulesets import Ruleset
from vade.core.scene import Scene
from vade.core.schema.fields import Model, Spec, specs
from vade.core.system import System
from vade.core.text import as_label
from vade.core.views.shapes import Grid, Shape


def _figures(model: type[Model]) -> Iterator[Spec]:
    for spec in specs(model).values():
        if not spec.hidden:
            yield spec
            yield from _figures(spec.model)


def _sides(system: System[Scene]) -> Iterator[Grid]:
    """What needs saying of each side's figures. One that an earlier side has is not repeated."""
    said: set[tuple[str, str]] = set()
    for side in system.sides.values():
        rows = [(spec.label, spec.cited) for spec in _figures(side.role) if spec.help]
        if new := [row for row in rows if row not in said]:
            yield Grid(side.label, ("Figure", "Meaning"), new)
        said.update(rows)


def everything(system: System[Scene], ruleset: Ruleset) -> Iterator[Shape]:
    yield from rules_report.opening(system, ruleset)
    moves = [(as_label(move.verb()), move.help(), move.rule) for move in system.moves]
    yield Grid("Moves", ("Move", "Does", "Rule"), moves)
    yield from _sides(system)
    yield from rules_report.lists(ruleset, "Name", as_label)
    rulings = [
        (spec.label, spec.label_of(getattr(ruleset.rulings, key)), spec.cited)
        for key, spec in specs(type(ruleset.rulings)).items()
    ]
    if rulings:
        yield Grid("Rulings", ("Ruling", "Here", "Decides"), rulings)
    yield Grid("At any table", ("Rule", "Says"), list(TABLE_RULES.items()))
