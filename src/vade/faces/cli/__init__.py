"""The `vade` command. Each command imports what it needs when it runs, so that all start fast."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

import click

from vade.app import closing
from vade.core.errors import VadeError
from vade.faces.cli import (
    bestiary,
    campaign,
    forecast,
    planning,
    prep,
    scenes,
    servers,
    shortcut,
    streams,
)

FAULT = "This is a fault in vade, and no move was lost. PYTHONDEVMODE=1 shows where it is:"


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="vade", message="vade %(version)s")
def vade() -> None:
    """Referee possession, exorcism and soul-feeding scenes, with exact odds.

    Try `vade open` in a browser, or `vade demo` here. Wherever a command takes a SCENE,
    the name of a game stands for its example: exorcism, possession, purification or assuaging.
    """


for command in (
    *scenes.COMMANDS,
    bestiary.bestiary,
    *planning.COMMANDS,
    forecast.forecast,
    campaign.group,
    prep.group,
    *servers.COMMANDS,
    shortcut.shortcut,
):
    vade.add_command(command)


def main() -> None:
    # Our matrices are small: more threads only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would search every package
    gc.set_threshold(50_000)  # importing makes many objects and no garbage
    atexit.register(gc.freeze)  # nor is any worth collecting at the end
    streams.prepare_output()
    closing.watch_for_close()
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
