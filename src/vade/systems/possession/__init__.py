"""Possession, from twingle93's Possession Rule Modifiers for Palladium's games."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from vade.core.features import HasHosts
from vade.core.odds_models import Lever
from vade.core.rulebook import Rulebook
from vade.core.rulesets import Ruleset
from vade.core.system import Sequel
from vade.core.views.shapes import Grid
from vade.systems.possession import odds, view
from vade.systems.possession.fields import ENTITY, Possession
from vade.systems.possession.moves import Attempt, Fail, Free, OneMoreRound, ThrowOff, Withdraw
from vade.systems.possession.rules import failed_saves, play, setup

RULEBOOK = Rulebook(Path(__file__).with_name("rules.toml"))


class PossessionSystem(HasHosts[Possession]):
    name = "possession"
    title = "Possession"
    base_game = "Palladium and Rifts"
    summary = (
        "An entity tries to take a living body: one die against another, and every circumstance."
    )
    source = (
        "Possession Rule Modifiers by twingle93, for Rifts Conversion Book and Dragons and Gods"
    )
    example = Path(__file__).with_name("example.toml").read_text("utf-8")
    scene = Possession
    rules = RULEBOOK.rules
    no_odds = ("entity.form", "entity.adjacent", "*.living", "*.threw_off")
    gm_sides = (ENTITY,)
    unit, has_rounds = "round", True
    moves = (Attempt, OneMoreRound, Withdraw, Fail, Free, ThrowOff)
    outcomes: ClassVar = {"possessed": "Possessed", "resisted": "Resisted"}
    tones: ClassVar = {"possessed": "bad", "resisted": "good"}
    means: ClassVar = {"attempts": "Attempts to come"}

    turn = staticmethod(play.turn)
    play = staticmethod(play.play)
    ready = staticmethod(setup.ready)
    completed_character = staticmethod(setup.completed)
    clock_reminders = staticmethod(failed_saves.reminders)
    state = staticmethod(view.state)
    lasting_conditions = staticmethod(view.conditions)
    workings = staticmethod(view.workings)
    view = staticmethod(view.view)
    facts = staticmethod(odds.facts)
    hosts = staticmethod(odds.hosts)
    odds_assumption = staticmethod(odds.assumption)
    no_odds_in = staticmethod(odds.idle_fields)
    problem = staticmethod(odds.problem)

    def rules_card(self, ruleset: Ruleset) -> list[Grid]:
        return [*RULEBOOK.card(ruleset), *view.circumstances(ruleset)]

    def sequel_of(self, scene: Possession) -> Sequel | None:
        host = scene.taken
        if not (host and host.called in scene.entity.hosts):
            return None
        return Sequel("exorcism", "Exorcise it", scene.entity, host)

    def levers(self, scene: Possession) -> Iterator[Lever]:
        yield from super().levers(scene)
        yield from odds.levers(scene)


system = PossessionSystem()
