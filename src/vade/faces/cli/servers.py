"""The commands that keep running: the web table and the Discord bot.

Neither is imported until it is run, since each is slow to import and the bot is an extra.
"""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from vade import data_folder
from vade.app import shutdown
from vade.app.files import backups, campaign_list
from vade.app.links import issued
from vade.app.session import Session
from vade.core.errors import BadInput, located
from vade.core.spreadsheets.text import decode
from vade.faces.cli import options
from vade.faces.web.server import reach
from vade.faces.web.server.link import print_links
from vade.inputs.scene_files import read_bytes

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8233,
    metavar="N",
    help="Default: 8233. 0 is any free one.",
)
public_url_option = click.option(
    "--public-url", metavar="URL", help="A tunnel's or proxy's address, for the links."
)


@click.command("open")
@click.argument(
    "file", type=click.Path(exists=True, dir_okay=False, path_type=Path), required=False
)
@port_option
def open_(file: Path | None, port: int) -> None:
    """Open the table in your browser, at your last campaign or at a campaign's FILE.

    Example: vade open
    """
    from vade.faces.web import serving

    serving.open_in_browser(file, port)


@click.command()
@options.campaign_file("The campaign, which is made if need be. Default: one in your data folder.")
@port_option
@click.option("--share", is_flag=True, help="Let phones on this network join.")
@click.option(
    "--address", metavar="IP", help="Share, with this address of the computer in the links."
)
@public_url_option
@click.option("--proxy", metavar="IP", help="Where that proxy is, if not on this computer.")
@click.option("--gm-from-outside", is_flag=True, help="Let the GM's link work through it too.")
@click.option(
    "--service", is_flag=True, help="Print no link, and by default open the last campaign."
)
@click.option(
    "--demo", is_flag=True, help="Start with an example of each game, and open the browser."
)
def serve(
    path: Path | None,
    port: int,
    share: bool,
    address: str | None,
    public_url: str | None,
    proxy: str | None,
    gm_from_outside: bool,
    service: bool,
    demo: bool,
) -> None:
    """Open the live table, for the GM's browser and the players' phones.

    Example: vade serve --campaign chronicle.vade --share
    """
    from vade.faces.web import serving

    if proxy and not public_url:
        raise BadInput("A --proxy needs its --public-url as well.")
    proxy = reach.read_proxy(proxy or reach.LOOPBACK)
    allowed = reach.Reach(
        shared=share or bool(address) or proxy != reach.LOOPBACK,
        address=reach.read_address(address) if address else "",
        public=None if public_url is None else reach.PublicUrl.read(public_url),
        proxy=proxy,
        gm_outside=gm_from_outside,
    )
    usual = campaign_list.last_opened if service else campaign_list.usual
    path = path or (data_folder.folder() / "demo.vade" if demo else usual())
    serving.serve(path, port, allowed, demo=demo, as_service=service)


@click.command()
@options.campaign_file("The campaign. Default: the last that was opened at the table.")
@port_option
@public_url_option
def links(path: Path | None, port: int, public_url: str | None) -> None:
    """Print the GM's link and the spectators', which a table that is a service keeps to itself.

    Example: vade links --campaign chronicle.vade --public-url https://table.example.org
    """
    public = None if public_url is None else reach.PublicUrl.read(public_url)
    origin = reach.Reach(public=public).origin(port)
    with Session.open(path or campaign_list.last_opened()) as session:
        print_links(issued(session), origin, origin)


@click.command()
@click.option(
    "--folder",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Where each server's campaign is kept. Default: your data folder.",
)
@options.campaign_file("Play in this campaign alone, which the table can have open too.")
@click.option("--token-file", type=options.PATH, metavar="FILE", help="Read the token from it.")
def discord(folder: Path | None, path: Path | None, token_file: Path | None) -> None:
    """Run the Discord bot, with its token in VADE_DISCORD_TOKEN or a file.

    Example: vade discord --folder campaigns
    """
    if not find_spec("discord"):
        raise BadInput(f"The bot needs the discord extra. {_how_to_add('discord')}")
    from vade.faces import discord as bot

    token = os.environ.get("VADE_DISCORD_TOKEN", "")
    if token_file:
        with located(str(token_file)):
            token, _ = decode(read_bytes(token_file))
    folder = folder or data_folder.folder("discord")
    if path:
        with Session.open(path := path.resolve()) as session:
            backups.check(session)
    with shutdown.ending_with(
        lambda: backups.keep_copy(path) if path else backups.keep_copies(folder)
    ):
        bot.run(token, folder, path)


def _how_to_add(extra: str) -> str:
    """In the way that this vade was installed. It is not on PyPI, so never by its name."""
    if Path(sys.prefix, "uv-receipt.toml").exists():
        install = (
            f"uv tool install --reinstall --python {sys.version_info[0]}.{sys.version_info[1]}"
        )
    elif Path(sys.prefix, "pipx_metadata.json").exists():
        install = "pipx install --force"
    else:
        install = "pip install"
    return f'In the folder that you installed vade from, run: {install} ".[{extra}]"'
