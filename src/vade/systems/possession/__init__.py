"""Possession, from twingle93's Possession Rule Modifiers for Palladium's games."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from vade.core.features import HasConditions, HasRounds
from vade.core.odds_models import Lever
from vade.core.scene import Character
from vade.core.schema.changes import Change
from vade.core.time.calendar import Calendar
from vade.core.views.log import total
from vade.core.views.shapes import Fact, Grid, Meter, Shape
from vade.core.views.visibility import Shown, first_of, public, secret
from vade.systems.possession.circumstances import CIRCUMSTANCES, label
from vade.systems.possession.fields import (
    ENTITY,
    TARGET,
    Attempt,
    Possession,
    Target,
    ThrowOff,
    Withdraw,
)
from vade.systems.possession.rule_text import RULES
from vade.systems.possession.rules import modifier, play


class PossessionSystem(HasRounds[Possession], HasConditions[Possession]):
    name = "possession"
    title = "Possession"
    summary = (
        "An entity tries to take a living body: one d20 against another, and every circumstance."
    )
    source = (
        "Possession Rule Modifiers by twingle93, for Rifts Conversion Book and Dragons and Gods"
    )
    example = Path(__file__).with_name("example.toml").read_text("utf-8")
    scene = Possession
    rules = RULES
    gm_sides = (ENTITY,)
    unit = "round"
    moves = (Attempt, Withdraw, ThrowOff)
    outcomes: ClassVar = {"possessed": "Possessed", "resisted": "Resisted"}
    means: ClassVar = {"attempts": "Attempts to come"}

    turn = staticmethod(play.turn)
    ready = staticmethod(play.ready)
    problem = staticmethod(play.problem)
    play = staticmethod(play.play)

    def state(self, scene: Possession) -> dict[str, Any]:
        return {"attempts": scene.state.attempts}

    def facts(self, scene: Possession) -> dict[str, int]:
        return {"modifier": total(modifier.terms(scene))}

    def view(self, scene: Possession) -> Iterator[Shown[Shape]]:
        made = scene.state.attempts
        yield first_of(
            secret(Meter("Attempts made", made, scene.attempts), ENTITY),
            public(Meter("Attempts made", made, None)),
        )
        if scene.target.possessed_by and scene.state.outcome == "possessed":
            yield public(Fact(scene.target.title, f"Possessed by {scene.target.possessed_by}"))
        yield from self.workings(scene)

    def workings(self, scene: Possession) -> Iterator[Shown[Shape]]:
        rows = [(f"{term.value:+}", term.label, rule) for rule, term in modifier.lines(scene)]
        whole = [*rows, (f"{total(modifier.terms(scene)):+}", "in all", "")]
        own = [row for row in rows if row[1] not in map(label, modifier.ALIGNMENT_ROWS)]
        own.append(("?", "alignment", "P6"))
        title, columns = f"{scene.target.title}'s modifier", ("Adds", "For", "Rule")
        yield first_of(
            secret(Grid(title, columns, whole), TARGET, *modifier.gives_away(scene)),
            secret(Grid(title, columns, own), TARGET),
        )
        if scene.entity.bonus:
            yield secret(Fact(f"{scene.entity.title}'s bonus", f"{scene.entity.bonus:+}"), ENTITY)

    def conditions(self, character: Character, calendar: Calendar) -> Iterator[str]:
        if isinstance(character, Target):
            if character.possessed_by:
                yield f"Possessed by {character.possessed_by}"
            if character.threw_off:
                yield "Has thrown off a possession"

    def levers(self, scene: Possession) -> Iterator[Lever]:
        yield from super().levers(scene)
        yield Lever("One more attempt", [Change.set("attempts", scene.attempts + 1)], ENTITY)
        for key, (worth, _) in CIRCUMSTANCES.items():
            ticked = key in scene.target.circumstances
            flip, word = (Change.remove, "Without") if ticked else (Change.add, "With")
            yield Lever(f"{word} {label(key)} ({worth:+})", [flip("target.circumstances", [key])])


system = PossessionSystem()
