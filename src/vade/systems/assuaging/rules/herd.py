"""Whom a move means, and whom she may feed on (A2, A3, A11-A13, A16)."""

from collections.abc import Sequence
from datetime import datetime
from math import ceil
from typing import NamedTuple

from vade.core.errors import BadInput, IllegalMove, Missing
from vade.core.schema.names import pick_names
from vade.core.text import fold, listed, stored_key
from vade.core.time.dates import WEEKDAYS
from vade.systems.assuaging.fields import (
    EVERY_SELENIM,
    SELENIM,
    VICTIMS,
    Assuaging,
    Selenim,
    Spell,
    Victim,
)

SUNDAY = WEEKDAYS.index("sunday")


def named(scene: Assuaging, names: Sequence[str], field: str = "victims") -> list[Victim]:
    """The victims of these names, in this order."""
    known = {victim.name: victim for victim in scene.victims}
    found = {}
    for name in pick_names(names, list(known), field):
        if name in found:
            raise BadInput(f"{name} is named twice.", field=field)
        found[name] = known[name]
    return list(found.values())


def whom(scene: Assuaging) -> Missing:
    if not scene.victims:
        return Missing("Nobody is here. Bring someone in with meet.", field="victims")
    names = listed([victim.name for victim in scene.victims], "or")
    return Missing(f"Say whom, as victims=NAME: {names}.", field="victims")


def living(scene: Assuaging, names: Sequence[str]) -> list[Victim]:
    """Those named, or the only one who is here."""
    if not names and len(scene.victims) != 1:
        raise whom(scene)
    victims = named(scene, names) or list(scene.victims)
    for victim in victims:
        if victim.dead:
            raise IllegalMove(f"{victim.name} is dead.", field="victims")
    return victims


def one(scene: Assuaging, names: Sequence[str]) -> Victim:
    victim, *others = living(scene, names)
    if others:
        raise BadInput("This move takes one victim at a time.", field="victims")
    return victim


def need_spell(her: Selenim, spell: Spell, rule: str) -> None:
    if spell not in her.spells:
        message = f"{her.title} does not know that spell ({rule}): set selenim.spells+={spell}"
        raise IllegalMove(message, about=(SELENIM,))


def need_awake(her: Selenim) -> None:
    if her.hibernating:
        raise IllegalMove(f"{her.title} can do nothing until she wakes from hibernation (A2).")


def metres(victim: Victim) -> int:
    return ceil(victim.distance)


class Bar(NamedTuple):
    """Why a victim is not open to her. `public` is whether players know it already."""

    rule: str
    why: str
    until: datetime | None = None
    public: bool = False

    def refusal(self, scene: Assuaging, victim: Victim) -> IllegalMove:
        when = f" Open again {scene.calendar.place.say(self.until)}." if self.until else ""
        return IllegalMove(
            f"{victim.name} is {self.why} ({self.rule}).{when}",
            field="victims",
            about=() if self.public else (VICTIMS,),
            otherwise=f"{victim.name} is not open to her now. The GM can see why.",
        )


def out_of_reach(her: Selenim, victim: Victim) -> Bar | None:
    if metres(victim) > her.reach:
        return Bar("A2", f"{metres(victim)} metres away, and must be within {her.reach}")
    return None


def tried_until(scene: Assuaging, victim: Victim) -> datetime | None:
    """A3: when the astrological day of her last try ends, if it has not."""
    hers = stored_key(scene.selenim.called), EVERY_SELENIM
    tries = [when for selenim, when in victim.tried.items() if selenim in hers]
    if not tries:
        return None
    until = scene.calendar.place.next_sunrise(max(tries))
    return until if until > scene.calendar.now else None


def recovered_by(scene: Assuaging, victim: Victim) -> datetime:
    """A20: the Sunday that brings back the last point."""
    place, sunday = scene.calendar.place, scene.calendar.now
    for _ in range(victim.full - victim.solar_ka):
        sunday = place.next_sunrise(sunday, SUNDAY)
    return sunday


def bar(scene: Assuaging, victim: Victim, rapacious: bool = False) -> Bar | None:
    if victim.dead:
        return Bar("T7", "dead", public=True)
    if victim.kind in ("ghost", "summoning"):
        return Bar("A13", f"a {victim.kind}, with nothing that she can ever feed on")
    if not victim.visible:
        return Bar("A2", "out of sight, and she must see them")
    if too_far := out_of_reach(scene.selenim, victim):
        return too_far
    if victim.recovering and not rapacious:
        return Bar("A3", "recovering", recovered_by(scene, victim))
    if until := tried_until(scene, victim):
        return Bar("A3", "already tried today", until, public=True)
    return None


def check_group(scene: Assuaging, victims: Sequence[Victim], rapacious: bool) -> None:
    for victim in victims:
        if barred := bar(scene, victim, rapacious):
            raise barred.refusal(scene, victim)
    for victim in victims if len(victims) > 1 else ():
        if victim.kind != "mortal":
            fault = f"{victim.name} is an Immortal, and cannot be part of a group (A12)."
        elif fold(victim.emotion or "") != fold(victims[0].emotion or ""):
            feel = [f"{v.name} feels {v.emotion or 'nothing stated'}" for v in (victims[0], victim)]
            fault = f"A group must feel the same emotion (A11), but {feel[0]} and {feel[1]}."
        else:
            continue
        otherwise = "She cannot feed on those together. The GM can see why."
        raise IllegalMove(fault, field="victims", about=(VICTIMS,), otherwise=otherwise)
