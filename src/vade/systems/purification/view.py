"""What a purification looks like: a card for each fighter."""

from collections.abc import Iterator

from vade.core.text import listed, sentence
from vade.core.time.calendar import Calendar
from vade.core.views.shapes import Card, Fact, Shape
from vade.core.views.visibility import Shown, first_of, public, secret
from vade.systems.purification.fields import (
    ATTACKER,
    POSSESSED,
    Attacker,
    Fighter,
    Possessed,
    Purification,
)
from vade.systems.purification.rules import fight

INJURIES_SHOWN = 12


def state(scene: Purification) -> dict[str, int]:
    """The figures of `vade play --json`."""
    return scene.state.model_dump(include={"exchanges", "attacker_injuries", "possessed_injuries"})


def view(scene: Purification) -> Iterator[Shown[Shape]]:
    """Everyone sees a fighter's injuries and fate, but their sheet is a secret (T9)."""
    for side in (ATTACKER, POSSESSED):
        who = scene.fighter(side)
        count = Fact("Injuries in this fight", str(scene.state.injuries.of(side)))
        marks = [*_fate(who), *_latest_injuries(who)]
        yield first_of(
            secret(Card(who.title, side.capitalize(), [*_sheet(who), count], marks), side),
            public(Card(who.title, side.capitalize(), [count], marks)),
        )


def conditions(character: Fighter, calendar: Calendar) -> Iterator[str]:
    """What has lasted of a fight, for the GM's view of the campaign (T7)."""
    yield from _fate(character)
    if isinstance(character, Possessed) and not character.purified and not character.dead:
        yield "Possessed by a Horrorterror"
    if character.injuries:
        yield f"Injured: {listed(character.injuries)}"


def _sheet(who: Fighter) -> Iterator[Fact]:
    for term in fight.terms(who):
        yield Fact(sentence(term.label), f"{term.value:+}")
    if isinstance(who, Attacker):
        yield Fact("Means to", "purify" if who.purifies else "kill")


def _fate(who: Fighter) -> Iterator[str]:
    if who.dead:
        yield "Dead"
    if isinstance(who, Possessed) and who.purified:
        yield "Purified"


def _latest_injuries(who: Fighter) -> Iterator[str]:
    earlier = len(who.injuries) - INJURIES_SHOWN
    if earlier > 0:
        yield f"{earlier} more, from earlier"
    yield from who.injuries[-INJURIES_SHOWN:]
