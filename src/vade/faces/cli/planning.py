"""The balance tools: sweep, tune, matters, length and forecast."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from vade.core.errors import BadInput
from vade.core.schema.changes import as_json as changes_as_json
from vade.core.schema.changes import read_pair
from vade.faces.cli import options

_FILE = click.Path(path_type=Path, readable=False)


@click.command()
@options.a_scene
@click.option(
    "--vary", multiple=True, required=True, metavar="PATH=VALUES", help="A..B, A..B:STEP or X,Y,Z."
)
@options.outcome
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option("--svg", type=_FILE, metavar="FILE", help="Also draw the chart into this file.")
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
    what = options.what_if(scene, sets, path)
    axes = [sweeps.read_axis(what.system, text) for text in vary]
    goal = goals.goal_named(what.system, outcome)
    with options.progress():
        swept = sweeps.sweep(what, axes)
    if svg:
        chart = plan_report.sweep_shape(what.system, axes, swept, goal)
        assert not isinstance(chart, Grid)
        options.write(svg, [charts.svg(chart, standalone=True)])
    if as_json:
        options.print_json([found.as_json() | {"at": at} for at, found in swept])
    elif as_csv:
        options.write(None, [plan_report.sweep_csv(what.system, swept)])
    else:
        options.show(
            [plan_report.sweep_shape(what.system, axes, swept, goal)],
            plan_report.sweep_caveats(what, swept),
        )


@click.command()
@options.a_scene
@click.option("--field", required=True, metavar="PATH", help="The number to change.")
@click.option("--chance", required=True, metavar="PERCENT", help="The chance to aim for.")
@options.outcome
def tune(
    scene: str | None,
    sets: Sequence[str],
    path: Path | None,
    as_json: bool,
    field: str,
    chance: str,
    outcome: str | None,
) -> None:
    """Find the value of a field that brings an outcome nearest to a chance.

    Example: vade tune exorcism --field possessor.mind_control --chance 60%
    """
    from vade.app.reports import plan_report
    from vade.solver import goals, tuning

    what = options.what_if(scene, sets, path)
    with options.progress():
        tuned = tuning.tune(what, field, goals.read_chance(chance), outcome)
    if not as_json:
        return options.show(plan_report.tuned_shapes(what, tuned))
    figures = asdict(tuned) | {"changes": changes_as_json(tuned.changes)}
    del figures["barred"]
    return options.print_json(figures)


@click.command()
@options.a_scene
@options.outcome
def matters(
    scene: str | None, sets: Sequence[str], path: Path | None, as_json: bool, outcome: str | None
) -> None:
    """Rank what one change would do, and what is worth its Character Points.

    Example: vade matters exorcism
    """
    from vade.app.reports import plan_report
    from vade.solver import ranking

    what = options.what_if(scene, sets, path)
    with options.progress():
        key, now, weighed = ranking.matters(what, outcome)
    if not as_json:
        return options.show(
            plan_report.matters_shapes(what.system, key, now, weighed),
            plan_report.caveats(what.scene()),
        )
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
    return options.print_json({"outcome": key, "chance": now, "changes": changes})


@click.command()
@options.a_scene
def length(scene: str | None, sets: Sequence[str], path: Path | None, as_json: bool) -> None:
    """Show the chance that a contest has ended by each Turn, round or exchange.

    Example: vade length purification
    """
    from vade.app.reports import odds_report
    from vade.solver.odds import lengths

    what = options.what_if(scene, sets, path)
    if not as_json:
        return options.show(odds_report.length_shapes(what.scene()))
    return options.print_json(
        {"unit": what.system.unit, "by": [row._asdict() for row in lengths(what.scene())]}
    )


@click.command()
@options.a_scene
@click.option("--weeks", metavar="N", help="How far ahead. Default: 13.")
@click.option("--spend", metavar="N", help="Points that she spends each week. Default: 0.")
@click.option(
    "--feed-below", metavar="N", help="She feeds when her Pool is under this. Default: her Core."
)
@click.option("--tries", metavar="N", help="Victims that she tries in a night. Default: 1.")
@click.option("--herd", metavar="N", help="Cut short or repeat the scene's victims to this many.")
@click.option(
    "--smallest",
    metavar="RISK=PERCENT",
    help="Find the smallest herd that keeps hunger, khaiba or contamination under this.",
)
@click.option(
    "--runs", type=int, default=400, metavar="N", help="Runs, if it must simulate. Default: 400."
)
@click.option("--seed", type=int, default=0, metavar="N", help="Their seed. Default: 0.")
def forecast(
    scene: str | None,
    sets: Sequence[str],
    path: Path | None,
    as_json: bool,
    smallest: str | None,
    runs: int,
    seed: int,
    **given: str | None,
) -> None:
    """Follow a Selenim's Pool and risks over the coming weeks.

    Example: vade forecast assuaging --weeks 8 --spend 4
    """
    from vade.app.reports import plan_report
    from vade.solver import forecast, goals

    made = options.what_if(scene, sets, path).scene()
    plan = forecast.read_plan(
        made, {key: value for key, value in given.items() if value is not None}
    )
    if not smallest:
        with options.progress():
            found = forecast.forecast(made, plan, runs, seed)
        return (
            options.print_json(found.as_json())
            if as_json
            else options.show(plan_report.forecast_shapes(found))
        )
    risk, level = read_pair(smallest)
    under = goals.read_chance(level)
    with options.progress():
        least = forecast.smallest(made, plan, risk, under, runs, seed)
    if as_json:
        figures = least.forecast.as_json() if least.forecast else {}
        return options.print_json({least.field.key: least.size, **figures})
    return options.show(plan_report.smallest_shapes(least, risk, under))


COMMANDS = (sweep, tune, matters, length, forecast)
