"""A game's rules for a page or a chat: every move and figure by its name, with no keys."""

from collections.abc import Iterator

from vade.core.moves import TABLE_RULES
from vade.core.scene import Scene
from vade.core.schema.fields import Model, Spec, specs
from vade.core.system import System
from vade.core.text import listed, sentence
from vade.core.views.shapes import Fact, Grid, Shape


def _words(key: object) -> str:
    return sentence(str(key).replace("_", " "))


def _figures(model: type[Model]) -> Iterator[Spec]:
    for spec in specs(model).values():
        if not spec.hidden:
            yield spec
            yield from _figures(spec.model)


def _sides(system: System[Scene]) -> Iterator[Grid]:
    """What needs saying of each side's figures. One that an earlier side has is not repeated."""
    said: set[tuple[str, str]] = set()
    for side in system.sides.values():
        rows = [(spec.label, spec.help) for spec in _figures(side.role) if spec.help]
        if new := [row for row in rows if row not in said]:
            yield Grid(side.label, ("Figure", "Meaning"), new)
        said.update(rows)


def _lists(system: System[Scene]) -> Iterator[Grid]:
    shown = []  # several fields may share one list
    for spec in _figures(system.scene):
        if spec.meanings and spec.meanings not in shown:
            shown.append(spec.meanings)
            rows = [(_words(key), str(meaning)) for key, meaning in spec.meanings.items()]
            yield Grid(spec.label, ("Name", "Meaning"), rows)


def everything(system: System[Scene]) -> Iterator[Shape]:
    yield Fact(system.title, system.summary)
    if system.source:
        yield Fact("Source", system.source)
    yield Grid("Rules", ("Rule", "Says"), list(system.rules.items()))
    moves = [(_words(move.verb()), move.help(), move.rule) for move in system.moves]
    yield Grid("Moves", ("Move", "Does", "Rule"), moves)
    yield from _sides(system)
    yield from _lists(system)
    rulings = [
        (spec.label, listed([_words(each) for each in spec.choices], "or", most=12), spec.help)
        for spec in specs(system.rulings).values()
    ]
    if rulings:
        yield Grid("Rulings (the default first)", ("Ruling", "Choices", "Decides"), rulings)
    yield Grid("At any table", ("Rule", "Says"), list(TABLE_RULES.items()))
