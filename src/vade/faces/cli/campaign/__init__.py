"""`vade campaign`: looking after a campaign between scenes."""

import click

from vade.faces.cli.campaign import changes, characters, files, house, reports


@click.group(
    "campaign",
    commands=[
        *files.COMMANDS,
        *characters.COMMANDS,
        *changes.COMMANDS,
        house.house,
        *reports.COMMANDS,
    ],
)
def group() -> None:
    """Look after a campaign: its characters, clock, transcripts and copies.

    Example: vade campaign show chronicle.vade
    """
