"""What keeps her from feeding on a victim, or on a group (A2, A3, A11-A13, A16)."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from vade.core.errors import IllegalMove
from vade.core.phrases import Phrase
from vade.systems.assuaging.fields import VICTIMS, Assuaging, Selenim, Victim
from vade.systems.assuaging.rules import recovery, tries


class Obstacle(NamedTuple):
    """Why a victim is not open to her."""

    rule: str
    state: str  # follows "Ann is", as in "out of sight"
    detail: str = ""  # follows the state in a refusal, as in "and she must see them"
    until: datetime | None = None
    public: bool = False  # players know it already

    def refusal(self, scene: Assuaging, victim: Victim) -> IllegalMove:
        """The error that gives the reason, and when the victim will be open again (A3)."""
        reason = f"{self.state}, {self.detail}" if self.detail else self.state
        message = Phrase("{} is {} ({}).", victim, reason, self.rule)
        if self.until:
            message = Phrase("{} Open again {}.", message, scene.calendar.place.say(self.until))
        return IllegalMove(
            message,
            field="victims",
            about=() if self.public else (VICTIMS,),
            otherwise=Phrase("{} is not open to her now. The GM can see why.", victim),
        )


def out_of_reach(her: Selenim, victim: Victim) -> Obstacle | None:
    """The victim must be within her range (A2)."""
    if victim.metres > her.reach:
        return Obstacle("A2", f"{victim.metres} metres away", f"and must be within {her.reach}")
    return None


def to_feeding(scene: Assuaging, victim: Victim, rapacious: bool = False) -> Obstacle | None:
    """The first thing that keeps her from feeding on this victim, if any (A2, A3, A13, A16)."""
    if victim.dead:
        return Obstacle("T7", "dead", public=True)
    if victim.kind in ("ghost", "summoning"):
        return Obstacle("A13", f"a {victim.kind}", "with nothing that she can ever feed on")
    if not victim.visible:
        return Obstacle("A2", "out of sight", "and she must see them")
    if too_far := out_of_reach(scene.selenim, victim):
        return too_far
    if victim.recovering and not rapacious:
        return Obstacle("A3", "recovering", until=recovery.recovered_by(victim, scene.calendar))
    if sunrise := tries.tried_until(scene, victim):
        return Obstacle("A3", "already tried today", until=sunrise, public=True)
    return None


def check_group(scene: Assuaging, victims: Sequence[Victim], rapacious: bool) -> None:
    """Each must be open to her, and several must be mortals who share an emotion (A11, A12)."""
    for victim in victims:
        if obstacle := to_feeding(scene, victim, rapacious):
            raise obstacle.refusal(scene, victim)
    if len(victims) == 1:
        return
    first = victims[0]
    for victim in victims:
        if victim.kind != "mortal":
            fault = Phrase("{} is an Immortal, and cannot be part of a group (A12).", victim)
            raise _no_group(fault)
        if not victim.feels(first.emotion):
            template = "A group must feel the same emotion (A11), but {} and {}."
            raise _no_group(Phrase(template, _feeling(first), _feeling(victim)))


def _feeling(victim: Victim) -> Phrase:
    return Phrase("{} feels {}", victim, victim.emotion or "nothing stated")


def _no_group(fault: Phrase) -> IllegalMove:
    otherwise = "She cannot feed on those together. The GM can see why."
    return IllegalMove(fault, field="victims", about=(VICTIMS,), otherwise=otherwise)
