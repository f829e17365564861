"""The campaign FILE that each of these commands takes, open until the command ends."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from vade.faces.cli import opening, options

if TYPE_CHECKING:
    from vade.campaign.campaign import Campaign

campaign_argument = click.argument("file", type=options.PATH)
to_file = click.option(
    "-o", "--output", "target", type=options.PATH, metavar="FILE", help="Write to this file."
)


def open_campaign(path: Path, create: bool = False) -> "Campaign":
    from vade.campaign.campaign import Campaign

    return click.get_current_context().with_resource(Campaign(path, create=create))


def open_to_change(path: Path) -> "Campaign":
    return click.get_current_context().with_resource(opening.campaign_to_change(path))
