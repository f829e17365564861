"""A game's rules, fields, rulings and moves, to look up."""

from collections.abc import Callable, Iterator

from vade.app.reports import house_report
from vade.core.errors import BadInput
from vade.core.moves import Move, shared_moves
from vade.core.rulebook import TABLE_RULES
from vade.core.rulesets import Ruleset
from vade.core.scene import Scene
from vade.core.schema.changes import FieldPath
from vade.core.schema.fields import Model, Spec, leaves, specs
from vade.core.schema.paths import label_at
from vade.core.system import System
from vade.core.text import as_label, fold, nearest, quoted, sentence
from vade.core.views.shapes import Fact, Grid, Shape


def _default(spec: Spec) -> str:
    if spec.required:
        return "needed"
    if isinstance(spec.default, bool):
        return str(spec.default).lower()
    return "-" if spec.default in (None, (), {}) or spec.kind == "moment" else str(spec.default)


def _meaning(spec: Spec, with_label: bool = True) -> str:
    takes = "Any of the list below" if spec.meanings else sentence(spec.expects)
    parts = (spec.label if with_label else "", spec.cited, takes)
    return ". ".join(part.rstrip(".") for part in parts if part) + "."


def _paths(model: type[Model], prefix: str = "") -> Iterator[tuple[str, Spec]]:
    for path, spec in leaves(model, prefix):
        if not spec.hidden:
            yield path, spec
            yield from _paths(spec.model, f"{path}.N.")


def _paths_under(ruleset: Ruleset) -> Iterator[tuple[str, Spec]]:
    return ((path, ruleset.applied_to(spec)) for path, spec in _paths(ruleset.model))


def texts(system: System[Scene], ruleset: Ruleset) -> dict[str, str]:
    """The rules by their numbers, as this group plays them."""
    return {number: ruleset.worded(text) for number, text in system.rules.items()}


def fields(system: System[Scene]) -> Grid:
    """Fields that are the same on both sides are listed once."""
    rows: dict[tuple[str, str, str], list[str]] = {}
    for path, spec in _paths(system.scene):
        head, _, rest = path.partition(".")
        if head != "rulings":
            rows.setdefault((rest or head, _default(spec), _meaning(spec)), []).append(path)
    table = [
        (f"SIDE.{key}" if len(paths) > 1 else paths[0], default, meaning)
        for (key, default, meaning), paths in rows.items()
    ]
    table += [
        (each.path, "-", f"{each.label}. The path of a {' or '.join(each.suffixes)} file.")
        for each in system.file_attachments
    ]
    return Grid("Fields", ("Field", "Default", "Meaning"), table)


def lists(
    ruleset: Ruleset, heading: str = "Key", worded: Callable[[str], str] = str
) -> Iterator[Grid]:
    shown = []  # several fields may share one list
    for _, spec in _paths_under(ruleset):
        if spec.meanings and spec.meanings not in shown:
            shown.append(spec.meanings)
            rows = [(worded(key), str(meaning)) for key, meaning in spec.meanings.items()]
            yield Grid(spec.label, (heading, "Meaning"), rows)


def rulings(system: System[Scene]) -> Grid:
    known = specs(specs(system.scene)["rulings"].model).values()
    rows = [(spec.key, ", ".join(map(str, spec.choices)), spec.cited) for spec in known]
    return Grid("Rulings (the default first)", ("Ruling", "Values", "Decides"), rows)


def moves(offered: tuple[type[Move], ...]) -> Grid:
    rows = []
    for move in offered:
        does = f"{move.help()} ({move.rule})".strip() if move.rule else move.help()
        rows.append((move.verb(), " ".join(specs(move)), does))
    return Grid("Moves", ("Move", "Arguments", "Does"), rows)


def _opening(system: System[Scene], ruleset: Ruleset) -> Iterator[Shape]:
    yield Fact(system.title, system.summary)
    if system.source:
        yield Fact("Source", system.source)
    if ruleset.unusual:
        yield house_report.differences(system, ruleset)
    yield Grid("Rules", ("Rule", "Says"), list(texts(system, ruleset).items()))


def by_keys(system: System[Scene], ruleset: Ruleset) -> Iterator[Shape]:
    """Every rule, move and field, as they are typed."""
    yield from _opening(system, ruleset)
    yield moves((*system.moves, *shared_moves(system.moves)))
    yield fields(system)
    yield from lists(ruleset)
    yield rulings(system)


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


def in_words(system: System[Scene], ruleset: Ruleset) -> Iterator[Shape]:
    """For a page or a chat: every move and figure by its name, with no keys."""
    yield from _opening(system, ruleset)
    moves = [(as_label(move.verb()), move.help(), move.rule) for move in system.moves]
    yield Grid("Moves", ("Move", "Does", "Rule"), moves)
    yield from _sides(system)
    yield from lists(ruleset, "Name", as_label)
    rulings = [
        (spec.label, spec.label_of(getattr(ruleset.rulings, key)), spec.cited)
        for key, spec in specs(type(ruleset.rulings)).items()
    ]
    if rulings:
        yield Grid("Rulings", ("Ruling", "Here", "Decides"), rulings)
    yield Grid("At any table", ("Rule", "Says"), list(TABLE_RULES.items()))


def label(system: System[Scene], path: str) -> str:
    return as_label(label_at(system.scene, FieldPath.read(path.replace(".N.", "."))))


def look_up(system: System[Scene], ruleset: Ruleset, topic: str, by_key: bool = True) -> list[Fact]:
    """A rule by its number, a move, a field or a ruling, or else the rules that mention a word."""
    word, rules = fold(topic), texts(system, ruleset) | TABLE_RULES
    named = str if by_key else as_label
    found = [Fact(number, text) for number, text in rules.items() if fold(number) == word]
    for move in (*system.moves, *shared_moves(system.moves)):
        if move.verb() == word:
            found.append(Fact(named(move.verb()), move.help()))
            for spec in specs(move).values():
                found.append(Fact(f"{spec.key}=" if by_key else spec.label, _meaning(spec, by_key)))
            if move.rule in rules:
                found.append(Fact(move.rule, rules[move.rule]))
    for path, spec in _paths_under(ruleset):
        if word in (path, path.rpartition(".")[2], path.partition(".")[0]):
            about = f"{_meaning(spec, by_key)} Default: {_default(spec)}."
            found.append(Fact(path if by_key else label(system, path), about))
            found += [Fact(named(key), str(meaning)) for key, meaning in spec.meanings.items()]
        elif word in spec.meanings:
            found.append(Fact(named(word), str(spec.meanings[word])))
    found = found or [Fact(number, text) for number, text in rules.items() if word in fold(text)]
    if not found:
        known = [
            *rules,
            *(move.verb() for move in system.moves),
            *(spec.key for _, spec in _paths(system.scene)),
        ]
        raise BadInput(f"Nothing is called {quoted(topic)}. {nearest(topic, known)}")
    return found
