"""Her coming weeks under a plan, lived by the same rules as play."""

from functools import partial
from itertools import cycle, islice

from vade.core.errors import BadInput
from vade.core.odds_models import Process
from vade.systems.assuaging.fields import Assuaging
from vade.systems.assuaging.forecast.life import Living
from vade.systems.assuaging.forecast.plan import Plan

__all__ = ["Plan", "forecast"]


def forecast(scene: Assuaging, plan: Plan) -> Process:
    """Her life from this scene on, for the solver to follow."""
    return _with_herd(Living(scene, plan), scene, plan, plan.herd)


def _with_herd(living: Living, scene: Assuaging, plan: Plan, size: int | None) -> Process:
    """The herd is the scene's living mortals, cut short or repeated if it has a size."""
    victims = [victim for victim in scene.victims if victim.is_living_mortal]
    if size and not victims:
        raise BadInput("The scene needs a living mortal to model the herd on.", field="herd")
    if size is not None:
        victims = list(islice(cycle(victims), size))
    return Process(
        start=living.start(victims),
        step=living.step,
        period=lambda life: living.stops[life.stop].week,
        periods=plan.weeks,
        breadth=1 + len(victims),
        unit="week",
        level_name="Pool",
        level=lambda life: life.her.who.held,
        risks={
            "hunger": lambda life: life.met.hunger,
            "khaiba": lambda life: life.met.khaiba,
            "contamination": lambda life: life.met.contamination,
        },
        ruin="hunger",
        resized=partial(_with_herd, living, scene, plan),
    )
