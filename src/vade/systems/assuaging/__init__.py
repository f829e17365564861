"""Assuaging, from a fan's revised rules for the Selenim of Nephilim."""

from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

from vade.core.features import Goal, HasConditions, HasForecast, KeepsTime, NeverEnds, ReadsFiles
from vade.core.moves import Move
from vade.systems.assuaging import forecast, importers, odds, view
from vade.systems.assuaging.fields import VICTIMS, Assuaging
from vade.systems.assuaging.moves import Feed
from vade.systems.assuaging.rule_text import RULES
from vade.systems.assuaging.rules import feeding, play, setup, time


class AssuagingSystem(
    NeverEnds[Assuaging],
    HasConditions[Assuaging],
    KeepsTime[Assuaging],
    HasForecast[Assuaging],
    ReadsFiles[Assuaging],
):
    name = "assuaging"
    title = "Assuaging"
    summary = "A Selenim feeds on mortal emotion, while her Pool leaks by the moon."
    source = "My revised rules for Assuaging, house rules for the Selenim of Nephilim"
    example = Path(__file__).with_name("example.toml").read_text("utf-8")
    scene = Assuaging
    rules = RULES
    gm_sides = (VICTIMS,)
    first_date = datetime(2000, 1, 1)
    plan, sized_by = forecast.Plan, "herd"
    moves = tuple(play.RULES)
    outcomes: ClassVar = {
        "success": "Success",
        "critical": "Critical",
        "failure": "Failure",
        "fumble": "Fumble",
    }
    goal = Goal("fed", "Fed", ("success", "critical"))
    means: ClassVar = {
        "drained": "Drained",
        "pool": "Her Pool afterwards",
        "black_moon": "Contamination afterwards",
    }
    attachments = (importers.ATTACHMENT,)

    turn = staticmethod(play.turn)
    play = staticmethod(play.play)
    ready = staticmethod(setup.ready)
    completed = staticmethod(setup.settle)
    edited = staticmethod(setup.edited)
    dues = staticmethod(time.dues)
    conditions = staticmethod(view.conditions)
    view = staticmethod(view.view)
    facts = staticmethod(odds.facts)
    problem = staticmethod(odds.problem)
    workings = staticmethod(odds.workings)
    levers = staticmethod(odds.levers)
    forecast = staticmethod(forecast.forecast)

    def state(self, scene: Assuaging) -> dict[str, Any]:
        shown = {"name", "solar_ka", "black_moon"}
        return {
            "now": scene.calendar.place.local(scene.calendar.now).isoformat(timespec="minutes"),
            **scene.selenim.model_dump(include={"pool", "khaiba", "in_khaiba"}),
            "victims": [victim.model_dump(include=shown) for victim in scene.victims],
        }

    def aimed(self, scene: Assuaging, move: Move) -> Assuaging | None:
        return scene.but(feeding=feeding.aimed(scene, move)) if isinstance(move, Feed) else None


system = AssuagingSystem()
