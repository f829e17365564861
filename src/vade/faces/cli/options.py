"""The options and arguments that several commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

F = TypeVar("F", bound=Callable[..., object])

PATH = click.Path(path_type=Path, readable=False)

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
overrides = click.option(
    "--set", "sets", multiple=True, metavar="PATH=VALUE", help="Override one field."
)
outcome = click.option(
    "--outcome", metavar="NAME", help="The outcome to follow. Default: the game's first, or fed."
)
prepared = click.option(
    "--prepared", metavar="TITLE", help="In place of a SCENE, one that is prepared in the campaign."
)
field_changes = click.argument("changes", nargs=-1, metavar="[FIELD=VALUE]...")
campaign_argument = click.argument("file", type=PATH)
to_file = click.option(
    "-o", "--output", "target", type=PATH, metavar="FILE", help="Write to this file."
)


def campaign_file(help: str) -> Callable[[F], F]:
    return click.option("-c", "--campaign", "path", type=PATH, metavar="FILE", help=help)
