"""The balance tools: sweep, tune, matters, length and forecast."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import click

from vade import systems
from vade.app.planning import tools
from vade.app.planning.tools import Answer, Planner, as_shapes
from vade.core.errors import BadInput
from vade.core.features import HasForecast
from vade.core.scene import Scene
from vade.core.schema.changes import read_pair
from vade.core.schema.fields import Spec, specs
from vade.core.text import listed
from vade.core.views.shapes import Curve, Heat
from vade.faces import charts
from vade.faces.cli import options, output
from vade.faces.cli.scene_options import about_a_scene
from vade.inputs import scene_files
from vade.inputs.drafts import WhatIf

OF_PLAN = "plan_"  # starts a plan's options' names, so that none is also one of the command's own


def _show(tool: Callable[[], Answer], as_json: bool) -> None:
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
        _show(lambda: Planner(what).foes(chance, outcome or ""), as_json)
    else:
        _show(lambda: Planner(what).tune(chance, outcome or "", field or "", length or ""), as_json)


@click.command()
@about_a_scene
@options.outcome
def matters(what: WhatIf, as_json: bool, outcome: str | None) -> None:
    """Rank what one change would do, and what is worth its Character Points.

    Example: vade matters exorcism
    """
    _show(lambda: Planner(what).matters(outcome or ""), as_json)


@click.command()
@about_a_scene
def length(what: WhatIf, as_json: bool) -> None:
    """Show the chance that a contest has ended by each Turn, round or exchange.

    Example: vade length purification
    """
    _show(Planner(what).length, as_json)


class _PlanCommand(click.Command):
    """Its options are the fields of the games' plans."""

    def get_params(self, context: click.Context) -> list[click.Parameter]:
        return [*self._from_games, *super().get_params(context)]

    @cached_property
    def _from_games(self) -> list[click.Parameter]:
        games = list(_games_with_forecasts())
        made = [_plan_option(spec) for game in games for spec in specs(game.plan).values()]
        taken = {spelling for param in self.params for spelling in param.opts}
        by_spelling = {option.opts[0]: option for option in made if option.opts[0] not in taken}
        return [*by_spelling.values(), _smallest_option(games)]


def _games_with_forecasts() -> Iterator[HasForecast[Scene]]:
    for name in systems.names():
        with suppress(Exception):  # a house rule that will not load says why when it is named
            if isinstance(game := systems.find(name), HasForecast):
                yield game


def _plan_option(spec: Spec) -> click.Option:
    help = f"{spec.help or spec.label}."
    if spec.default is not None:
        help += f" Default: {spec.default}."
    spelling = "--" + spec.key.replace("_", "-")
    metavar = "N" if spec.kind in ("int", "float") else "VALUE"
    return click.Option([spelling, OF_PLAN + spec.key], metavar=metavar, help=help)


def _smallest_option(games: Sequence[HasForecast[Scene]]) -> click.Option:
    sentences = []
    for game in games:
        risks = listed(tools.risks(scene_files.example(game.name).scene()), "or")
        size = game.sized_by.replace("_", " ")
        sentences.append(f"Find the smallest {size} that keeps {risks} under this.")
    return click.Option(["--smallest"], metavar="RISK=PERCENT", help=" ".join(sentences))


@click.command(cls=_PlanCommand)
@about_a_scene
@click.option(
    "--runs", type=int, default=400, metavar="N", help="Runs, if it must simulate. Default: 400."
)
@click.option("--seed", type=int, default=0, metavar="N", help="Their seed. Default: 0.")
def forecast(
    what: WhatIf, as_json: bool, smallest: str | None, runs: int, seed: int, **of_plan: str | None
) -> None:
    """Follow a Selenim's Pool and risks over the coming weeks.

    Example: vade forecast assuaging --weeks 8 --spend 4
    """
    planner = Planner(what)
    plan = {key.removeprefix(OF_PLAN): text for key, text in of_plan.items() if text is not None}
    if smallest:
        risk, under = read_pair(smallest)
        _show(lambda: planner.smallest(plan, risk, under, runs, seed), as_json)
    else:
        _show(lambda: planner.forecast(plan, runs, seed), as_json)
