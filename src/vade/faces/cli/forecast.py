"""`vade forecast`, whose options are the fields of the games' plans."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import click

from vade import systems
from vade.app.planning import tools
from vade.core.features import HasForecast
from vade.core.scene import Scene
from vade.core.schema.changes import read_pair
from vade.core.schema.fields import Spec, specs
from vade.core.text import listed
from vade.faces.cli import planning
from vade.faces.cli.scene_options import about_a_scene
from vade.inputs import scene_files
from vade.inputs.drafts import WhatIf

OF_PLAN = "plan_"  # starts a plan's options' names, so that none is also one of the command's own


class _PlanCommand(click.Command):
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
    planner = tools.Planner(what)
    plan = {key.removeprefix(OF_PLAN): text for key, text in of_plan.items() if text is not None}
    if smallest:
        risk, under = read_pair(smallest)
        planning.show(lambda: planner.smallest(plan, risk, under, runs, seed), as_json)
    else:
        planning.show(lambda: planner.forecast(plan, runs, seed), as_json)
