"""Write what the manual takes from the code: docs/reference, and the example of a house rule."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from vade import systems
from vade.app.reports import rules_report
from vade.core.moves import TABLE_MOVES
from vade.core.rulebook import TABLE_RULES
from vade.core.rulesets import Ruleset
from vade.core.system import System
from vade.core.views.shapes import Grid
from vade.faces.cli import vade

DOCS = Path(__file__).parent
REFERENCE = DOCS / "reference"
GAMES = ("exorcism", "possession", "purification", "assuaging")
MARK = "<!-- Written by docs/generate.py. -->\n"

INDEX = """# Reference

These tables are written from vade's own code. In play, **Rules** under the log shows the same, as
do `/rules` in Discord and `vade rules GAME` in a terminal.

| Page | Has |
| --- | --- |
| [Exorcism](exorcism.md) | rules X1 and on, moves, fields and rulings |
| [Possession](possession.md) | the same for P1 and on, and the circumstances |
| [Purification](purification.md) | the same for U1 and on |
| [Assuaging](assuaging.md) | the same for A1 and on |
| [Every game](every-game.md) | rules T1 and on, and the shared moves |
| [Commands](commands.md) | every command and option |
"""
COMMANDS = """# Commands

A word in capitals stands for one of your own, and what is in [brackets] may be left out. Each
command prints its part of this page with `--help`.
"""
MOVES = "A [typed move](../playing.md#moves) takes its arguments as `key=value`.\n"
FIELDS = """A field is one box of the scene's form. The first column is its path, and the last
starts with its label. `SIDE` stands for each single side, and `N` for a name or a place in a list.
"""
RULINGS = """Where the source can be read in two ways, you choose: for the campaign under
[House numbers](../house-numbers.md), or for one scene in its form or under `[rulings]`.
The first value is the usual one.
"""


def table(columns: Sequence[str], rows: Iterable[Sequence[str]], code: int = 0) -> str:
    """Markdown, with the first `code` columns set as code."""
    lines = [columns, ["---"] * len(columns)]
    lines += [
        [
            f"`{cell}`" if at < code and cell not in ("", "-", "needed") else cell
            for at, cell in enumerate(row)
        ]
        for row in rows
    ]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def grid(shape: Grid, code: int = 2) -> str:
    return table(shape.columns, shape.rows, code)


def rules(system: System[Any]) -> str:
    rows = []
    for number, text in rules_report.texts(system, Ruleset.checked(system.scene)).items():
        theirs, _, ours = text.partition("Our ruling: ")
        start = ours[:1] if "_" in ours.partition(" ")[0] else ours[:1].upper()
        rows.append((number, theirs.strip(), start + ours[1:]))
    return table(("Rule", "The source, or its base game", "Our ruling"), rows)


def game_page(system: System[Any]) -> Iterator[str]:
    yield f"# {system.title}: rules, moves and fields\n"
    yield f"[The guide](../{system.name}.md) says how to play it.\n"
    yield from ("## Rules\n", rules(system))
    yield from ("## Moves\n", MOVES, grid(rules_report.moves(system.moves)))
    yield from ("## Fields\n", FIELDS, grid(rules_report.fields(system)))
    for each in rules_report.lists(Ruleset.checked(system.scene)):
        yield from (f"### {each.title}\n", grid(each, code=1))
    yield from ("## Rulings\n", RULINGS, grid(rules_report.rulings(system)))
    yield from ("## Outcomes\n", table(("Key", "Shown as"), system.outcomes.items(), code=1))


def every_game_page() -> Iterator[str]:
    yield from ("# Every game\n", "## Rules\n", table(("Rule", "Says"), TABLE_RULES.items()))
    yield from ("## Moves\n", MOVES, grid(rules_report.moves(TABLE_MOVES)))


def command_help(command: click.Command, parent: click.Context | None = None) -> Iterator[str]:
    context = click.Context(command, parent, command.name, terminal_width=96, help_option_names=[])
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            if each := command.get_command(context, name):
                yield from command_help(each, context)


def house_rules_page() -> str:
    seance = (DOCS.parent / "tests" / "toy" / "seance.py").read_text("utf-8")
    return re.sub(
        r"(?s)(<!-- generated: seance -->\n).*?(<!-- end -->)",
        lambda marks: f"{marks[1]}```python\n{seance}```\n{marks[2]}",
        (DOCS / "house-rules.md").read_text("utf-8"),
    )


def pages() -> dict[Path, str]:
    """Each page as it should be."""
    reference = {
        "README": [INDEX],
        "commands": [COMMANDS, *command_help(vade)],
        "every-game": every_game_page(),
        **{game: game_page(systems.find(game)) for game in GAMES},
    }
    written = {REFERENCE / f"{name}.md": "\n".join([MARK, *x]) for name, x in reference.items()}
    return written | {DOCS / "house-rules.md": house_rules_page()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8", newline="\n")
