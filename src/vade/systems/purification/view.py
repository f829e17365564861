"""What a purification looks like: a card for each fighter."""

from collections.abc import Iterator

from vade.core.modifiers import modifier_facts, new_modifier
from vade.core.text import counted, listed
from vade.core.time.calendar import Calendar
from vade.core.views.actions import Action, Edit, edit
from vade.core.views.shapes import Card, Fact, Shape
from vade.core.views.visibility import Shown, first_of, public, secret
from vade.systems.purification.fields import (
    ATTACKER,
    POSSESSED,
    Attacker,
    Fighter,
    Possessed,
    Purification,
    Side,
)
from vade.systems.purification.moves import Describe
from vade.systems.purification.rules import injuries
from vade.systems.purification.rules.injuries import UNDESCRIBED

INJURIES_SHOWN = 12


def state(scene: Purification) -> dict[str, int]:
    """The figures of `vade play --json`."""
    return scene.state.model_dump(include={"exchanges", "attacker_injuries", "possessed_injuries"})


def view(scene: Purification) -> Iterator[Shown[Shape]]:
    """Everyone sees a fighter's injuries and fate, but their sheet is a secret (T9)."""
    for side in (ATTACKER, POSSESSED):
        sheet = list(_sheet(scene.fighter(side)))
        yield first_of(secret(_card(scene, side, sheet), side), public(_card(scene, side, [])))


def _card(scene: Purification, side: Side, sheet: list[Fact]) -> Card:
    who, suffered = scene.fighter(side), scene.state.injuries.of(side)
    wounds = Edit(f"state.{side}_injuries", f"{side}.injuries")
    describe = Action("Describe the injury", Describe, {"who": side})
    return Card(
        who.title,
        side.capitalize(),
        [*sheet, Fact("Injuries in this fight", str(suffered), [wounds], large=True)],
        [*_fate(who), *_latest_injuries(who)],
        [new_modifier(who), *[describe] * bool(suffered)],
        tone="good" if side == ATTACKER else "bad",
        part=side,
    )


def conditions(character: Fighter, calendar: Calendar) -> Iterator[str]:
    """What has lasted of a fight, for the GM's view of the campaign (T7)."""
    yield from _fate(character)
    if isinstance(character, Possessed) and not character.purified and not character.dead:
        yield "Possessed by a Horrorterror"
    if described := [injury for injury in character.injuries if injury != UNDESCRIBED]:
        yield f"Injured: {listed(described)}"
    if undescribed := character.injuries.count(UNDESCRIBED):
        yield f"{counted(undescribed, 'injury', 'injuries')} not described"


def _sheet(who: Fighter) -> Iterator[Fact]:
    yield Fact("Modifier", f"{who.modifier:+}", [edit(who, "modifier")])
    yield from modifier_facts(who, who.modifiers)
    if isinstance(who, Attacker):
        yield Fact("Means to", "purify" if who.purifies else "kill", [edit(who, "intent", "pact")])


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


def worked_out(who: Fighter, ruleset: object, calendar: Calendar) -> Iterator[Fact]:
    """For a character's printed card."""
    if who.injuries:
        yield Fact("Injuries", listed(who.injuries, most=12))
    if who.injury_table:
        table = injuries.from_rows(who.injury_table)
        yield Fact("Injury table", f"Roll {table.die}. {'; '.join(table.numbered())}")
