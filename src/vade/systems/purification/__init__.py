"""Purification, from a Homestuck role-play's battle mechanics."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from vade.core.features import Attachment, HasConditions, HasTactics, ReadsFiles
from vade.core.odds_models import UNDECIDED
from vade.core.spreadsheets import SUFFIXES
from vade.core.spreadsheets.text import LARGEST_TEXT
from vade.core.text import listed
from vade.core.time.calendar import Calendar
from vade.core.views.shapes import Card, Fact, Shape
from vade.core.views.visibility import Shown, first_of, public, secret
from vade.systems.purification import injury_table
from vade.systems.purification.fields import (
    ATTACKER,
    POSSESSED,
    Attacker,
    Describe,
    Exchange,
    Fighter,
    Flee,
    Judge,
    Possessed,
    Purification,
    Submit,
)
from vade.systems.purification.rule_text import RULES
from vade.systems.purification.rules import fight, play

INJURIES_SHOWN = 12


class PurificationSystem(
    HasTactics[Purification], HasConditions[Purification], ReadsFiles[Purification]
):
    name = "purification"
    title = "Purification"
    summary = (
        "A possessed troll fights to kill. The attacker tries to free them, or to kill them first."
    )
    source = "Battle Mechanics: Attempting to Purify a Non-Consenting Possessed Troll"
    example = Path(__file__).with_name("example.toml").read_text("utf-8")
    scene = Purification
    rules = RULES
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
    means: ClassVar = {
        "exchanges": "Exchanges to come",
        "attacker_injuries": "Injuries to the attacker",
        "possessed_injuries": "Injuries to the possessed",
    }
    attachments = tuple(
        Attachment(
            f"{side}.injury_table", "Injury table", SUFFIXES, injury_table.read, LARGEST_TEXT
        )
        for side in (ATTACKER, POSSESSED)
    )

    turn = staticmethod(play.turn)
    ready = staticmethod(play.ready)
    play = staticmethod(play.play)
    assumption = staticmethod(fight.assumption)
    problem = staticmethod(fight.problem)

    def state(self, scene: Purification) -> dict[str, Any]:
        return scene.state.model_dump(include=set(fight.MEANS))

    def view(self, scene: Purification) -> Iterator[Shown[Shape]]:
        for side in (ATTACKER, POSSESSED):
            who = scene.fighter(side)
            known = [Fact("Injuries in this fight", str(getattr(scene.state, f"{side}_injuries")))]
            sheet = [Fact("Modifier", f"{who.modifier:+}")]
            if isinstance(who, Attacker):
                sheet.append(Fact("Means to", "purify" if who.purifies else "kill"))
            earlier = len(who.injuries) - INJURIES_SHOWN
            marks = [*_fate(who), *[f"{earlier} more, from earlier"] * (earlier > 0)]
            marks += who.injuries[-INJURIES_SHOWN:]
            yield first_of(
                secret(Card(who.title, side.capitalize(), sheet + known, marks), side),
                public(Card(who.title, side.capitalize(), known, marks)),
            )

    def conditions(self, character: Fighter, calendar: Calendar) -> Iterator[str]:
        yield from _fate(character)
        if isinstance(character, Possessed) and not (character.purified or character.dead):
            yield "Possessed by a Horrorterror"
        if character.injuries:
            yield f"Injured: {listed(character.injuries)}"


def _fate(who: Fighter) -> list[str]:
    return ["Dead"] * who.dead + ["Purified"] * (isinstance(who, Possessed) and who.purified)


system = PurificationSystem()
