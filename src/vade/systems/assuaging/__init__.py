"""Assuaging, from a fan's revised rules for the Selenim of Nephilim."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import ClassVar

from vade.core.features import Goal, HasForecast, HasRoutines, NeverEnds
from vade.core.rulebook import Rulebook
from vade.systems.assuaging import forecast, importers, odds, view
from vade.systems.assuaging.fields import SELENIM, VICTIMS, Assuaging
from vade.systems.assuaging.moves import GMS_MOVES, HER_MOVES
from vade.systems.assuaging.rules import play, setup
from vade.systems.assuaging.rules.downtime import dues, nights, starving

RULEBOOK = Rulebook(Path(__file__).with_name("rules.toml"))


class AssuagingSystem(NeverEnds[Assuaging], HasRoutines[Assuaging], HasForecast[Assuaging]):
    name = "assuaging"
    title = "Assuaging"
    base_game = "Nephilim"
    summary = "A Selenim feeds on mortal emotion, while her Pool leaks by the moon."
    source = "My revised rules for Assuaging, house rules for the Selenim of Nephilim"
    example = Path(__file__).with_name("example.toml").read_text("utf-8")
    # Without a routine she would starve, and stop the other games' clock.
    in_demo: ClassVar[Mapping[str, object]] = {"selenim.routine": {}}
    scene = Assuaging
    rules = RULEBOOK.rules
    no_odds = (
        "*.persuasion", "*.casual_magic", "*khaiba", "*.stolen_memories", "*.sheltered",
        "*.hibernating", "*.routine.*", "*.visible", "*.dreaming", "*.flared", "*.dead",
        "*.tried_today", "house.weekly_recovery", "*.entropy*",
    )  # fmt: skip
    gm_sides = (VICTIMS,)
    routine_side = SELENIM
    first_date = datetime(2000, 1, 1)
    whom = "feeding.victims"
    plan, sized_by = forecast.Plan, "herd"
    moves = HER_MOVES + GMS_MOVES
    outcomes: ClassVar = {
        "success": "Success",
        "critical": "Critical",
        "failure": "Failure",
        "fumble": "Fumble",
    }
    tones: ClassVar = {"success": "good", "critical": "good", "failure": "mixed", "fumble": "bad"}
    minor_rolls = ("A1", "A7", "A11")  # how much there is to drain
    goal = Goal("fed", "Fed", ("success", "critical"))
    means: ClassVar = {
        "drained": "Drained",
        "pool": "Her Pool afterwards",
        "black_moon": "Contamination afterwards",
    }
    file_attachments = (importers.ATTACHMENT,)

    turn = staticmethod(play.turn)
    play = staticmethod(play.play)
    ready = staticmethod(setup.ready)
    completed_character = staticmethod(setup.completed)
    edited_character = staticmethod(setup.edited)
    next_dues = staticmethod(dues.dues)
    routine = staticmethod(nights.of_scene)
    alone = staticmethod(nights.alone)
    neglect = staticmethod(starving.warning)
    gauge = staticmethod(view.gauge)
    state = staticmethod(view.state)
    lasting_conditions = staticmethod(view.conditions)
    rules_card = staticmethod(RULEBOOK.card)
    worked_out = staticmethod(view.worked_out)
    view = staticmethod(view.view)
    aimed = staticmethod(odds.aimed)
    focus = staticmethod(odds.focus)
    facts = staticmethod(odds.facts)
    no_odds_in = staticmethod(odds.idle_fields)
    problem = staticmethod(odds.problem)
    workings = staticmethod(odds.workings)
    levers = staticmethod(odds.levers)
    forecast = staticmethod(forecast.forecast)


system = AssuagingSystem()
