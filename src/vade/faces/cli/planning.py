"""The balance tools: sweep, tune, matters and length."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from vade.app.planning.tools import Answer, Planner, as_shapes
from vade.core.errors import BadInput
from vade.core.views.shapes import Curve, Heat
from vade.faces import charts
from vade.faces.cli import options, output
from vade.faces.cli.scene_options import about_a_scene
from vade.inputs.drafts import WhatIf


def show(tool: Callable[[], Answer], as_json: bool) -> None:
    with output.progress_bar():
        answer = tool()
        figures = answer.as_json() if as_json else None
    if as_json:
        output.print_json(figures)
    else:
        output.show(as_shapes(answer))


@click.command()
@about_a_scene
@click.option(
    "--vary",
    multiple=True,
    required=True,
    metavar="PATH=VALUES",
    help="A..B, A-B, A..B:STEP or X,Y,Z.",
)
@options.outcome
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option(
    "--svg", type=options.PATH, metavar="FILE", help="Also draw the chart into this file."
)
def sweep(
    what: WhatIf,
    as_json: bool,
    vary: Sequence[str],
    outcome: str | None,
    as_csv: bool,
    svg: Path | None,
) -> None:
    """Show the odds as fields vary: a curve for one, a map for two.

    Example: vade sweep exorcism --vary exorcist.ego=8..28:5 --vary possessor.spd=2,3,4
    """
    if svg and len(vary) > 2:
        raise BadInput("A chart has one or two axes. Vary fewer fields, or use --csv.")
    if as_csv and as_json:
        raise BadInput("Choose --csv or --json, not both.")
    with output.progress_bar():
        answer = Planner(what).sweep(vary, outcome or "", each=as_json and not svg)
        shapes = list(as_shapes(answer)) if svg or not (as_json or as_csv) else []
    if svg:
        assert isinstance(shapes[0], Curve | Heat)
        output.write(svg, [charts.svg(shapes[0], standalone=True)])
    if as_json:
        output.print_json(answer.as_json())
    elif as_csv:
        output.write(None, [answer.as_csv()])
    else:
        output.show(shapes[:1], shapes[1:])


@click.command()
@about_a_scene
@click.option(
    "--field", metavar="PATH", help="The number to change. Without it, a few are offered."
)
@click.option(
    "--chance", default="50%", metavar="PERCENT", help="The chance to aim for: 50% if not given."
)
@click.option(
    "--length", metavar="N", help="Aim instead to end in about so many rolls or exchanges."
)
@click.option("--foes", is_flag=True, help="Try each foe of the bestiary in place of the scene's.")
@options.outcome
def tune(
    what: WhatIf,
    as_json: bool,
    field: str | None,
    chance: str,
    length: str | None,
    foes: bool,
    outcome: str | None,
) -> None:
    """Find the single changes that make a fair fight, or give another chance or length.

    Example: vade tune exorcism --field possessor.mind_control --chance 60%
    """
    if foes and (field or length):
        raise BadInput(f"Choose {'--field' if field else '--length'} or --foes, not both.")
    if foes:
        show(lambda: Planner(what).foes(chance, outcome or ""), as_json)
    else:
        show(lambda: Planner(what).tune(chance, outcome or "", field or "", length or ""), as_json)


@click.command()
@about_a_scene
@options.outcome
def matters(what: WhatIf, as_json: bool, outcome: str | None) -> None:
    """Rank what one change would do, and what is worth its Character Points.

    Example: vade matters exorcism
    """
    show(lambda: Planner(what).matters(outcome or ""), as_json)


@click.command()
@about_a_scene
def length(what: WhatIf, as_json: bool) -> None:
    """Show the chance that a contest has ended by each Turn, round or exchange.

    Example: vade length purification
    """
    show(Planner(what).length, as_json)
