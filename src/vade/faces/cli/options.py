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

PREPARED = "vade.prepared"


def _note_prepared(context: click.Context, option: click.Parameter, title: str | None) -> None:
    context.meta[PREPARED] = title


# It stands in for SCENE, so `opening` reads it, and no command need pass it along.
prepared = click.option(
    "--prepared",
    metavar="TITLE",
    expose_value=False,
    callback=_note_prepared,
    help="In place of a SCENE, one that is prepared in the campaign.",
)


def campaign_file(help: str) -> Callable[[F], F]:
    return click.option(
        "-c",
        "--campaign",
        "path",
        type=PATH,
        metavar="FILE",
        help=help,
    )


def scene_to_ask_about(command: F) -> F:
    """SCENE, --set, --campaign, --prepared and --json, for a command that only asks questions."""
    in_campaign = campaign_file(
        "Use this campaign's characters and clock; with no SCENE, its latest scene."
    )
    return click.argument("scene", required=False)(
        overrides(in_campaign(prepared(as_json(command))))
    )
