"""What keeps her from feeding on a victim, or on a group (A2, A3, A11-A13, A16)."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from vade.core.errors import IllegalMove
from vade.core.phrases import Phrase, Text
from vade.systems.assuaging.fields import Assuaging, Victim
from vade.systems.assuaging.rules import impressions, tries
from vade.systems.assuaging.rules.downtime import recovery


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
            message = Phrase(
                "{} She can try again from {}.", message, scene.calendar.place.say(self.until)
            )
        return IllegalMove(
            message,
            field="victims",
            about=() if self.public else (victim.part,),
            otherwise=_not_open(victim),
        )


DEAD = Obstacle("T7", "dead", public=True)


def out_of_reach(scene: Assuaging, victim: Victim) -> Obstacle | None:
    """The victim must be within her range (A2)."""
    if victim.metres > (reach := scene.selenim.reach(scene.house)):
        return Obstacle("A2", f"{victim.metres} metres away", f"and must be within {reach}")
    return None


def to_feeding(scene: Assuaging, victim: Victim, rapacious: bool = False) -> Obstacle | None:
    """The first thing that keeps her from feeding on this victim, if any (A2, A3, A13, A16)."""
    if victim.dead:
        return DEAD
    if victim.kind in ("ghost", "summoning"):
        return Obstacle("A13", f"a {victim.kind}", "with nothing that she can ever feed on")
    if not victim.visible:
        return Obstacle("A2", "out of sight", "and she must see them")
    if too_far := out_of_reach(scene, victim):
        return too_far
    if victim.recovering and not rapacious:
        return Obstacle("A3", "recovering", until=recovery.whole_by(scene, victim))
    return _known_to_players(scene, victim)


def _known_to_players(scene: Assuaging, victim: Victim) -> Obstacle | None:
    if victim.dead:
        return DEAD
    if sunrise := tries.tried_until(scene, victim):
        return Obstacle("A3", "already tried today", until=sunrise, public=True)
    return None


def check_group(scene: Assuaging, victims: Sequence[Victim], rapacious: bool) -> None:
    """Each must be open to her, and several must be mortals who share an emotion (A11, A12)."""
    try:
        for victim in victims:
            if obstacle := to_feeding(scene, victim, rapacious):
                raise obstacle.refusal(scene, victim)
        if len(victims) > 1:
            _check_alike(victims)
    except IllegalMove as refusal:
        refusal.about = tuple(victim.part for victim in victims)
        refusal.otherwise = _as_players_hear(scene, victims, rapacious)
        raise


def _as_players_hear(scene: Assuaging, victims: Sequence[Victim], rapacious: bool) -> Text:
    """A refusal that is the same whichever secret has caused it (T9)."""
    for victim in victims:
        if obstacle := _known_to_players(scene, victim):
            return obstacle.refusal(scene, victim).phrase
    known = {} if rapacious else impressions.of_herd(scene.selenim)
    for victim in victims:
        if until := impressions.recovering_until(known.get(victim.name), scene.calendar.now):
            template = "{} is recovering from what she drained, until about {} (A3)."
            return Phrase(template, victim, scene.calendar.place.say(until))
        if until := impressions.at_the_latest(known.get(victim.name), scene.calendar.now):
            template = "{} may still be recovering from a group feeding, until {} at most (A3)."
            return Phrase(template, victim, scene.calendar.place.say(until))
    if len(victims) > 1:
        return "She cannot feed on those together. The GM can see why."
    return _not_open(victims[0])


def _not_open(victim: Victim) -> Phrase:
    return Phrase("{} is not open to her now. The GM can see why.", victim)


def _check_alike(victims: Sequence[Victim]) -> None:
    first = victims[0]
    for victim in victims:
        if victim.kind != "mortal":
            fault = Phrase("{} is an Immortal, and cannot be part of a group (A12).", victim)
            raise IllegalMove(fault, field="victims")
        if not victim.feels(first.emotion):
            template = "A group must feel the same emotion (A11), but {} and {}."
            fault = Phrase(template, _feeling(first), _feeling(victim))
            raise IllegalMove(fault, field="victims")


def _feeling(victim: Victim) -> Phrase:
    return Phrase("{} feels {}", victim, victim.emotion or "nothing stated")
