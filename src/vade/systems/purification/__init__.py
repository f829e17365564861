"""Purification, from a Homestuck role-play's battle mechanics."""

from pathlib import Path
from typing import ClassVar

from vade.core.odds_models import UNDECIDED
from vade.core.rulebook import Rulebook
from vade.core.system import System
from vade.systems.purification import importers, odds, view
from vade.systems.purification.fields import POSSESSED, Purification
from vade.systems.purification.moves import Describe, Exchange, Flee, Judge, Submit
from vade.systems.purification.rules import play, setup

RULEBOOK = Rulebook(Path(__file__).with_name("rules.toml"))


class PurificationSystem(System[Purification]):
    name = "purification"
    title = "Purification"
    base_game = "Homestuck role-play"
    summary = (
        "A possessed troll fights to kill. The attacker tries to free them, or to kill them first."
    )
    source = "Battle Mechanics: Attempting to Purify a Non-Consenting Possessed Troll"
    example = Path(__file__).with_name("example.toml").read_text("utf-8")
    scene = Purification
    rules = RULEBOOK.rules
    no_odds = ("*.purified", "state.exchanges")
    gm_sides = (POSSESSED,)
    duel = True
    unit = "exchange"
    moves = (Exchange, Flee, Submit, Describe, Judge)
    outcomes: ClassVar = {
        "purified": "Purified",
        "possessed_culled": "Possessed culled",
        "attacker_culled": "Attacker culled",
        "submitted": "Submitted",
        "fled": "Fled",
        UNDECIDED: "Stalemate",
    }
    tones: ClassVar = {
        "purified": "good",
        "possessed_culled": "mixed",
        "attacker_culled": "bad",
        "submitted": "good",
        "fled": "mixed",
    }
    minor_rolls = ("U5",)  # which injury
    in_prose = True
    means: ClassVar = {
        "exchanges": "Exchanges to come",
        "attacker_injuries": "Injuries to the attacker",
        "possessed_injuries": "Injuries to the possessed",
    }
    file_attachments = importers.ATTACHMENTS

    turn = staticmethod(play.turn)
    play = staticmethod(play.play)
    ready = staticmethod(setup.ready)
    state = staticmethod(view.state)
    lasting_conditions = staticmethod(view.conditions)
    rules_card = staticmethod(RULEBOOK.card)
    worked_out = staticmethod(view.worked_out)
    view = staticmethod(view.view)
    odds_assumption = staticmethod(odds.assumption)
    move_to_give_up = staticmethod(odds.way_out)
    no_odds_in = staticmethod(odds.idle_fields)
    problem = staticmethod(odds.problem)


system = PurificationSystem()
