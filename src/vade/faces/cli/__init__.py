"""The `vade` command. Only the module of the command that is run is imported, so all start fast."""

import atexit
import gc
import os
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

import click

from vade.app import shutdown
from vade.core.errors import VadeError
from vade.faces.cli import streams

FAULT = "This is a fault in vade, and no move was lost. PYTHONDEVMODE=1 shows where it is:"

# Each command's module, and its line in `vade --help`.
COMMANDS = {
    "bestiary": ("look_ups", "List the ready-made foes and victims, with their odds."),
    "campaign": ("campaign", "Look after a campaign's characters, clock and copies."),
    "demo": ("playing.commands", "Play an example here in the terminal."),
    "discord": ("servers", "Run the Discord bot."),
    "forecast": ("planning", "Follow a Selenim's Pool and risks over the coming weeks."),
    "length": ("planning", "Show how long a contest is likely to last."),
    "links": ("servers", "Print the GM's link and the spectators'."),
    "matters": ("planning", "Rank what one change would do."),
    "new": ("look_ups", "Print a commented, working scene to edit."),
    "odds": ("odds", "Show the exact odds of a scene."),
    "open": ("servers", "Open the table in your browser."),
    "play": ("playing.commands", "Referee a scene, a move a line."),
    "prep": ("prep", "Prepare scenes for later."),
    "rules": ("look_ups", "Look up a game's rules, moves, fields and rulings."),
    "serve": ("servers", "Open the live table, for the players' phones too."),
    "sheet": ("look_ups", "Show what vade reads from a Hero Designer file."),
    "shortcut": ("shortcut", "Put a file on your desktop that opens the table."),
    "sweep": ("planning", "Show the odds as fields vary."),
    "tune": ("planning", "Find the single changes that make a fair fight."),
}


class LazyGroup(click.Group):
    """Its commands are in a `table` like COMMANDS, whose modules are in the group's package."""

    def __init__(self, table: Mapping[str, tuple[str, str]], **rest: Any) -> None:
        # These `commands` are only names, from which click suggests one for a slip.
        super().__init__(commands=[*map(click.Command, table)], **rest)
        self._table = table

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in self._table:
            return None
        found = vars(import_module(f".{self._table[name][0]}", self.callback.__module__)).values()
        return next(x for x in found if isinstance(x, click.Command) and x.name == name)

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, about) for name, (_, about) in self._table.items()])


@click.group(
    cls=LazyGroup,
    table=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="vade", message="vade %(version)s")
def vade() -> None:
    """Referee possession, exorcism and soul-feeding scenes, with exact odds.

    Try `vade open` in a browser, or `vade demo` here. Wherever a command takes a SCENE,
    the name of a game stands for its example: exorcism, possession, purification or assuaging.
    """


def main() -> None:
    # Our matrices are small: more threads only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would search every package
    gc.set_threshold(150_000)  # importing makes many objects and no garbage
    atexit.register(gc.freeze)  # nor is any worth collecting at the end
    streams.prepare_output()
    shutdown.watch_for_close()
    run()


def run(arguments: Sequence[str] | None = None) -> None:
    """Carry out one command, and exit with its status."""
    try:
        vade(arguments, prog_name="vade")
    except VadeError as error:
        click.echo(f"vade: {error}", err=True)
        sys.exit(2)
    except OSError as error:
        click.echo(f"vade: {error.strerror or error}.", err=True)
        sys.exit(2)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        from vade.house_rules.mistakes import blame

        if mistake := blame(error):
            click.echo(f"vade: {mistake}", err=True)
            sys.exit(2)
        click.echo(f"vade: {FAULT} {error!r:.200}", err=True)
        sys.exit(1)
