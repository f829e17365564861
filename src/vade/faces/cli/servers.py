"""The commands that keep running: the web table and the Discord bot."""

from pathlib import Path

import click

from vade.core.errors import BadInput
from vade.faces.cli import options


@click.command()
@options.campaign_file("The campaign, which is made if need be. Default: one in your data folder.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8233,
    metavar="N",
    help="Default: 8233. 0 is any free one.",
)
@click.option("--share", is_flag=True, help="Let phones on this network join.")
@click.option(
    "--demo", is_flag=True, help="Start with an example of each game, and open the browser."
)
def serve(path: Path | None, port: int, share: bool, demo: bool) -> None:
    """Open the live table, for the GM's browser and the players' phones.

    Example: vade serve --campaign chronicle.vade --share
    """
    from vade.app import data_folder
    from vade.faces import web

    web.serve(
        path or data_folder.folder() / ("demo.vade" if demo else "table.vade"),
        port,
        share=share,
        demo=demo,
    )


@click.command()
@click.option(
    "--folder",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Where each server's campaign is kept. Default: your data folder.",
)
def discord(folder: Path | None) -> None:
    """Run the Discord bot, with its token in VADE_DISCORD_TOKEN.

    Example: vade discord --folder campaigns
    """
    from importlib.util import find_spec

    from vade.app import data_folder

    if not find_spec("discord"):
        raise BadInput(
            'The bot needs the discord extra. In the vade folder, run: pip install ".[discord]"'
        )
    from vade.faces import discord as bot

    bot.run(folder or data_folder.folder("discord"))


COMMANDS = (serve, discord)
