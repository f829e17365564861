"""The balance tools: sweep, tune, matters and length."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vade.core.errors import BadInput
from vade.core.schema.changes import as_json as changes_as_json
from vade.faces.cli import opening, options, output

if TYPE_CHECKING:
    from vade.inputs.drafts import WhatIf


@click.command()
@options.scene_to_ask_about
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
    scene: str | None,
    sets: Sequence[str],
    path: Path | None,
    as_json: bool,
    vary: Sequence[str],
    outcome: str | None,
    as_csv: bool,
    svg: Path | None,
) -> None:
    """Show the odds as fields vary: a curve for one, a map for two.

    Example: vade sweep exorcism --vary exorcist.ego=8..28:5 --vary possessor.spd=2,3,4
    """
    from vade.app.reports import plan_report
    from vade.core.views.shapes import Grid
    from vade.faces import charts
    from vade.solver import goals, sweeps

    if svg and len(vary) > 2:
        raise BadInput("A chart has one or two axes. Vary fewer fields, or use --csv.")
    if as_csv and as_json:
        raise BadInput("Choose --csv or --json, not both.")
    what = opening.what_if(scene, sets, path)
    axes = [sweeps.read_axis(what.system, text) for text in vary]
    goal = goals.goal_named(what.system, outcome)
    with output.progress_bar():
        swept = sweeps.sweep(what, axes, each=as_json and not svg)
    if svg:
        chart = plan_report.sweep_shape(what.system, axes, swept, goal)
        assert not isinstance(chart, Grid)
        output.write(svg, [charts.svg(chart, standalone=True)])
    if as_json:
        output.print_json([found.as_json() | {"at": at} for at, found in swept])
    elif as_csv:
        output.write(None, [plan_report.sweep_csv(what.system, swept)])
    else:
        output.show(
            [plan_report.sweep_shape(what.system, axes, swept, goal)],
            plan_report.sweep_caveats(what, swept),
        )


@click.command()
@options.scene_to_ask_about
@click.option(
    "--field", metavar="PATH", help="The number to change. Without it, a few are offered."
)
@click.option(
    "--chance", default="50%", metavar="PERCENT", help="The chance to aim for: 50% if not given."
)
@click.option("--foes", is_flag=True, help="Try each foe of the bestiary in place of the scene's.")
@options.outcome
def tune(
    scene: str | None,
    sets: Sequence[str],
    path: Path | None,
    as_json: bool,
    field: str | None,
    chance: str,
    foes: bool,
    outcome: str | None,
) -> None:
    """Find the single changes that make a fair fight, or give another chance.

    Example: vade tune exorcism --field possessor.mind_control --chance 60%
    """
    from vade.app.reports import plan_report
    from vade.solver import goals, tuning

    if field and foes:
        raise BadInput("Choose --field or --foes, not both.")
    what = opening.what_if(scene, sets, path)
    if field is None:
        (_foes if foes else _offer)(what, goals.read_chance(chance), outcome, as_json)
        return
    with output.progress_bar():
        tuned = tuning.tune(what, field, goals.read_chance(chance), outcome)
    if not as_json:
        output.show(plan_report.tuned_shapes(what, tuned))
        return
    figures = asdict(tuned) | {"changes": changes_as_json(tuned.changes)}
    del figures["barred"]
    output.print_json(figures)


def _offer(what: "WhatIf", wanted: float, outcome: str | None, as_json: bool) -> None:
    from vade.app.reports import offers_report
    from vade.solver import offers

    with output.progress_bar():
        found = offers.offers(what, wanted, outcome)
    if not as_json:
        output.show(offers_report.offers_shapes(what, found))
        return
    listed = [vars(each) | {"changes": changes_as_json(each.changes)} for each in found.offers]
    figures = vars(found) | {"offers": listed}
    del figures["cut_short"]
    output.print_json(figures)


def _foes(what: "WhatIf", wanted: float, outcome: str | None, as_json: bool) -> None:
    from vade.app.reports import offers_report
    from vade.solver import foes, goals

    goal = goals.goal_named(what.system, outcome)
    with output.progress_bar():
        found = foes.foes(what, outcome)
    if not as_json:
        output.show(offers_report.foes_shapes(what, found, goal, wanted))
        return
    listed = [vars(each) | {"changes": changes_as_json(each.changes)} for each in found]
    output.print_json({"outcome": goal.key, "foes": listed})


@click.command()
@options.scene_to_ask_about
@options.outcome
def matters(
    scene: str | None, sets: Sequence[str], path: Path | None, as_json: bool, outcome: str | None
) -> None:
    """Rank what one change would do, and what is worth its Character Points.

    Example: vade matters exorcism
    """
    from vade.app.reports import plan_report
    from vade.solver import ranking

    what = opening.what_if(scene, sets, path)
    with output.progress_bar():
        key, now, weighed = ranking.matters(what, outcome)
    if not as_json:
        output.show(
            plan_report.matters_shapes(what.system, key, now, weighed),
            plan_report.caveats(what.scene()),
        )
        return
    changes = [
        {
            **each.lever._asdict(),
            "changes": changes_as_json(each.lever.changes),
            "chance": each.chance,
            "gain": each.gain,
            "per_point": each.per_point,
        }
        for each in weighed
    ]
    output.print_json({"outcome": key, "chance": now, "changes": changes})


@click.command()
@options.scene_to_ask_about
def length(scene: str | None, sets: Sequence[str], path: Path | None, as_json: bool) -> None:
    """Show the chance that a contest has ended by each Turn, round or exchange.

    Example: vade length purification
    """
    from vade.app.reports import odds_report
    from vade.solver.odds import lengths

    what = opening.what_if(scene, sets, path)
    if not as_json:
        output.show(odds_report.length_shapes(what.scene()))
        return
    output.print_json(
        {"unit": what.system.unit, "by": [row._asdict() for row in lengths(what.scene())]}
    )


COMMANDS = (sweep, tune, matters, length)
