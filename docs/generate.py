"""Write the parts of the manual that come from the code: the commands, and the example system."""

import re
from pathlib import Path

import click

from vade.faces.cli import vade

DOCS = Path(__file__).parent
INTRODUCTION = """# Commands

These are for a terminal. You need none of them to play [in the browser](table.md). A word in
capitals stands for one of your own, and what is in [brackets] may be left out. Each command prints
its part of this page with `--help`.
"""


def _help(command, parent=None):
    context = click.Context(command, parent, command.name, terminal_width=96, help_option_names=[])
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for name in sorted(getattr(command, "commands", {})):
        yield from _help(command.commands[name], context)


def pages():
    seance = (DOCS.parent / "tests" / "toy" / "seance.py").read_text("utf-8")
    house = re.sub(
        r"(?s)(<!-- generated: seance -->\n).*?(<!-- end -->)",
        lambda marks: f"{marks[1]}```python\n{seance}```\n{marks[2]}",
        (DOCS / "house-rules.md").read_text("utf-8"),
    )
    commands = "\n".join([INTRODUCTION, *_help(vade)])
    return {DOCS / "house-rules.md": house, DOCS / "commands.md": commands}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
