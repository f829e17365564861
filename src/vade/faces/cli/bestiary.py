"""The command that lists the ready-made characters."""

import click

from vade.faces.cli import output


@click.command()
@click.argument("game", required=False)
def bestiary(game: str | None) -> None:
    """List the ready-made foes and victims, each with its odds against the game's example.

    Example: vade bestiary exorcism
    """
    from vade import systems
    from vade.app.reports import bestiary_report
    from vade.inputs.bestiary import entries

    games = [systems.find(game)] if game else filter(entries, map(systems.find, systems.names()))
    output.show(*map(bestiary_report.shapes, games))
