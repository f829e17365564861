"""Rewrite the generated sections of each game's page: python docs/generate_games.py"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from vade import systems
from vade.app.reports import rules_report
from vade.core.system import System

GAMES = ("exorcism", "possession", "purification", "assuaging")
SECTION = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(columns: Sequence[str], rows: Iterable[Sequence[str]], code: int = 1) -> str:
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


def rules(system: System[Any]) -> str:
    rows = []
    for number, text in system.rules.items():
        theirs, _, ours = text.partition("Our ruling: ")
        start = ours[:1] if "_" in ours.partition(" ")[0] else ours[:1].upper()
        rows.append((number, theirs.strip(), start + ours[1:]))
    return table(("Rule", "The source, or its base game", "Our ruling"), rows, code=0)


def sections(system: System[Any]) -> dict[str, str]:
    grids = {
        "moves": rules_report.moves(system.moves),
        "fields": rules_report.fields(system),
        "rulings": rules_report.rulings(system),
    }
    return {
        "rules": rules(system),
        "lists": "\n".join(table(grid.columns, grid.rows) for grid in rules_report.lists(system)),
        **{name: table(grid.columns, grid.rows, code=2) for name, grid in grids.items()},
    }


def page(game: str) -> Path:
    return Path(__file__).with_name(f"{game}.md")


def generated(game: str) -> str:
    """The game's page as it should be."""
    made = sections(systems.find(game))
    text = page(game).read_text("utf-8")
    return SECTION.sub(lambda found: f"{found[1]}\n{made[found[2]]}\n{found[3]}", text)


if __name__ == "__main__":
    for game in GAMES:
        page(game).write_text(generated(game), "utf-8", newline="\n")
