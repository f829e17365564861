"""`vade odds`, which is kept apart so that it loads no more than it needs."""

from itertools import chain

import click

from vade.app.reports import odds_report
from vade.core.views.shapes import Remark
from vade.faces.cli import output
from vade.faces.cli.scene_options import about_a_scene
from vade.inputs.drafts import WhatIf, title


@click.command()
@about_a_scene
@click.option(
    "--map", "with_map", is_flag=True, help="Add a map of the best move at every pair of tallies."
)
def odds(what: WhatIf, as_json: bool, with_map: bool) -> None:
    """Show the exact odds of a scene.

    Example: vade odds exorcism --set exorcist.ego=20
    """
    made = what.scene()
    if as_json:
        with output.progress_bar():
            found = odds_report.as_json(made)
        output.print_json(found)
        return
    heading = [Remark(str(title(made)))]
    maps = odds_report.best_play_maps(made) if with_map else ()
    output.show(chain(heading, odds_report.plain_odds(made)), odds_report.best_odds(made), maps)
