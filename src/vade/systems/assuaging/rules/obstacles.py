"""What keeps her from acting, or from feeding on a victim or a group (A2, A3, A11-A13, A16)."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from vade.core.errors import IllegalMove
from vade.core.phrases import Phrase, Text, typed_or
from vade.core.schema.fields import Named
from vade.core.text import stored_key
from vade.core.time.calendar import Calendar
from vade.core.time.place import Place
from vade.systems.assuaging.fields import Assuaging, Selenim, Spell, Victim
from vade.systems.assuaging.rules import impressions
from vade.systems.assuaging.rules.downtime import dues

EVERY_SELENIM = ""  # in a victim's `tried`, for a try that counts against them all
SPELLS = {
    "rapacious_assuaging": "Rapacious Assuaging (A16)",
    "create_living_dead": "Create Living Dead (A18)",
    "share_pool": "Share Pool (A18)",
}


def why_she_cannot_act(her: Selenim) -> Phrase | None:
    """A hibernating Selenim must wake before she feeds or works her arts (A2)."""
    if her.hibernating:
        return Phrase("{} is hibernating, and must first wake (A2).", her).as_sentence()
    return None


def why_she_cannot_cast(her: Selenim, spell: Spell) -> Phrase | None:
    """She must know a spell to use it (A16, A18)."""
    if spell in her.spells:
        return None
    how = typed_or(f"To teach it: set selenim.spells+={spell}", "The GM can add it to her spells.")
    return Phrase("{} does not know the spell {}. {}", her, SPELLS[spell], how).as_sentence()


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
        return Obstacle("A3", "recovering", until=dues.whole_by(scene, victim))
    return _known_to_players(scene, victim)


def _known_to_players(scene: Assuaging, victim: Victim) -> Obstacle | None:
    if victim.dead:
        return DEAD
    if sunrise := tried_until(scene, victim):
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


# Who has been tried today. Each Selenim has one try a day at each victim (A3, A19).


def tried_until(scene: Assuaging, victim: Victim) -> datetime | None:
    """If she has tried this victim today, the sunrise at which she may try again (A3)."""
    if not victim.tried:
        return None
    hers = _her_keys(scene.selenim)
    her_tries = [when for selenim, when in victim.tried.items() if selenim in hers]
    return _end_of_day(her_tries, scene.calendar)


def tried_today_by_anyone(victim: Victim, calendar: Calendar) -> bool:
    """Whether any Selenim has used today's try on this victim (A3)."""
    return _end_of_day(victim.tried.values(), calendar) is not None


def _end_of_day(tries: Collection[datetime], calendar: Calendar) -> datetime | None:
    """When the latest of these tries stops counting, unless it has already."""
    if not tries:
        return None
    sunrise = barred_until(max(tries), calendar.place)
    return sunrise if sunrise > calendar.now else None


def barred_until(tried: datetime, place: Place) -> datetime:
    """A try counts until the sunrise that ends its astrological day (A3, A19)."""
    return place.next_sunrise(tried)


def marked_tried(scene: Assuaging, victim: Victim) -> Victim:
    """The victim, with a try of hers recorded at this moment (A3)."""
    tried = Named(victim.tried | {stored_key(scene.selenim.called): scene.calendar.now})
    return victim.but(tried=tried)


def marked_untried(scene: Assuaging, victim: Victim) -> Victim:
    """The victim, with no try recorded that counts against her."""
    hers = _her_keys(scene.selenim)
    others = {selenim: when for selenim, when in victim.tried.items() if selenim not in hers}
    return victim.but(tried=Named(others))


def _her_keys(her: Selenim) -> tuple[str, str]:
    return stored_key(her.called), EVERY_SELENIM
