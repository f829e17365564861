"""A feeding: whom it is on, and what is drained or lost (A7-A9, A11, A16, A25)."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from vade.core.errors import IllegalMove
from vade.core.phrases import Phrase, listing
from vade.core.table import Table
from vade.core.text import counted
from vade.systems.assuaging.fields import SELENIM, Assuaging, Feeding, Selenim, Victim
from vade.systems.assuaging.moves import Feed
from vade.systems.assuaging.rules import herd, impressions, khaiba, obstacles, points
from vade.systems.assuaging.rules.chance import FeedingDice, dice_for, roll_feeding
from vade.systems.assuaging.rules.percentile import Grade

TOLD = {
    "critical": "{her} feeds{how} on {whom}, with a critical success.",
    "success": "{her} feeds{how} on {whom}.",
    "failure": "{her} tries to feed{how} on {whom}, and fails.",
    "fumble": "{her} tries to feed{how} on {whom}, and fumbles.",
}


class Fed(NamedTuple):
    """How a feeding leaves her and its victims."""

    selenim: Selenim
    victims: list[Victim]
    grade: Grade
    drained: int = 0
    overflow: int = 0


def feed(scene: Assuaging, move: Feed, table: Table) -> Assuaging:
    """Play the feeding that a move names."""
    feeding = as_moved(scene, move)
    fed = feed_on(scene, victims_of(scene, feeding), feeding, table)
    return scene.but(selenim=fed.selenim).with_victims(*fed.victims)


def feed_on(scene: Assuaging, victims: Sequence[Victim], feeding: Feeding, table: Table) -> Fed:
    """Whatever its result, a feeding uses up today's try on each victim (A3)."""
    dice = dice_for(scene, victims, feeding.bonus).about(victims)
    fed = resolve(scene, victims, dice, feeding.rapacious, table)
    if fed.drained and (feeding.rapacious or scene.rulings.drain == "solar_ka"):
        her = impressions.after_draining(
            scene, fed.selenim, victims, fed.drained, were_whole=not feeding.rapacious
        )
        fed = fed._replace(selenim=her)
    return fed._replace(victims=[obstacles.marked_tried(scene, victim) for victim in fed.victims])


def as_moved(scene: Assuaging, move: Feed) -> Feeding:
    """The scene's feeding, with whatever the move says instead."""
    usual = scene.feeding
    return Feeding(
        victims=move.victims if move.victims else usual.victims,
        rapacious=usual.rapacious if move.rapacious is None else move.rapacious,
        bonus=max(-200, min(200, usual.bonus + move.bonus)),
    )


def check_spell(her: Selenim, feeding: Feeding) -> None:
    """She must know Rapacious Assuaging to feed by it (A16)."""
    if not feeding.rapacious:
        return
    if reason := obstacles.why_she_cannot_cast(her, "rapacious_assuaging"):
        raise IllegalMove(reason, about=(SELENIM,))


def victims_of(scene: Assuaging, feeding: Feeding) -> list[Victim]:
    """The victims of a feeding that the rules allow. Raises Missing if she must say whom."""
    if reason := obstacles.why_she_cannot_act(scene.selenim):
        raise IllegalMove(reason)
    check_spell(scene.selenim, feeding)
    victims = herd.named(scene, feeding.victims) if feeding.victims else list(scene.victims)
    if not victims:
        raise herd.ask_whom(scene)
    try:
        obstacles.check_group(scene, victims, feeding.rapacious)
    except IllegalMove:
        if feeding.victims or len(victims) == 1:
            raise
        raise herd.ask_whom(scene) from None  # nobody said that they were a group
    return victims


def resolve(
    scene: Assuaging, victims: Sequence[Victim], dice: FeedingDice, rapacious: bool, table: Table
) -> Fed:
    """Roll a feeding's dice, and apply them."""
    return result_of(scene, victims, table.settle(roll_feeding, dice), rapacious, table)


def result_of(
    scene: Assuaging,
    victims: Sequence[Victim],
    rolled: tuple[Grade, int],
    rapacious: bool,
    table: Table,
) -> Fed:
    """A success or critical drains the amount, and a fumble loses it (A7)."""
    grade, amount = rolled
    how = " rapaciously" if rapacious else ""
    table.tell("A6", Phrase(TOLD[grade], her=scene.selenim, how=how, whom=listing(victims)))
    if grade == "failure":
        return Fed(scene.selenim, list(victims), grade)
    if grade == "fumble":
        return _fumble(scene, victims, amount, table)
    shares = _shares(scene, victims, amount, rapacious)
    return _drain(scene, victims, shares, grade, rapacious, table)


def _fumble(scene: Assuaging, victims: Sequence[Victim], amount: int, table: Table) -> Fed:
    """She loses the amount, or all she has, to the victims, and gains 1 Khaiba (A7, A23)."""
    her, now = scene.selenim, scene.calendar.now
    lost = min(amount, her.held)
    her = points.with_pool(her, her.held - lost, now)
    news = f"She loses {counted(lost, 'point')}, and her Pool is now {her.held}."
    table.tell("A7", news, about=(SELENIM,))
    victims = points.contaminated(victims, lost, now, table)
    return Fed(khaiba.after_fumble(her, table), victims, "fumble")


def _shares(
    scene: Assuaging, victims: Sequence[Victim], amount: int, rapacious: bool
) -> Counter[int]:
    """How many points each victim gives, by their place (A11, A16)."""
    if rapacious and len(victims) == 1 and victims[0].recovering:
        return Counter({0: 1})  # even if the amount is 0
    return points.deal(amount, (_most_given(scene, victim, rapacious) for victim in victims))


def _most_given(scene: Assuaging, victim: Victim, rapacious: bool) -> int:
    """A victim keeps 1 Solar-Ka, unless feeding is rapacious or takes Ch'awe (A8, A16, A25)."""
    if rapacious and victim.recovering:
        return 1
    if rapacious:
        return victim.solar_ka
    if scene.rulings.drain == "chawe":
        return points.chawe_left(victim)
    return victim.solar_ka - 1


def _drain(
    scene: Assuaging,
    victims: Sequence[Victim],
    shares: Counter[int],
    grade: Grade,
    rapacious: bool,
    table: Table,
) -> Fed:
    """She gains what the victims give, and what her Pool cannot hold goes into them (A8, A9)."""
    now, drained = scene.calendar.now, shares.total()
    victims = list(victims)
    for at, share in shares.items():
        victims[at] = _after_giving(scene, victims[at], share, rapacious, table)
    her, overflow = points.filled(scene.selenim, drained, scene, now)
    news = f"She drains {counted(drained, 'point')}, and her Pool is now {her.held}."
    if overflow:
        table.tell("A9", f"{news} It overflows by {overflow}.", about=(SELENIM,))
    else:
        table.tell("A7", news, about=(SELENIM,))
    if rapacious and drained > 0:
        her = _with_stolen_memories(her, len(shares), table)
    if overflow:
        victims = points.contaminated(victims, overflow, now, table)
    return Fed(her, victims, grade, drained, overflow)


def _after_giving(
    scene: Assuaging, victim: Victim, share: int, rapacious: bool, table: Table
) -> Victim:
    """A victim loses their share. A rapacious feeding also makes them flare (A8, A16, A25)."""
    now = scene.calendar.now
    if rapacious:
        news = Phrase("{} flares, with an illness like schizophrenia.", victim)
        table.tell("A16", news, about=(victim.part,))
        return points.less_solar_ka(victim.but(flared=True), share, now, "A16", table)
    if scene.rulings.drain == "chawe":
        return points.less_chawe(victim, share, now, table)
    return points.less_solar_ka(victim, share, now, "A8", table)


def _with_stolen_memories(her: Selenim, drained: int, table: Table) -> Selenim:
    """Each victim that a rapacious feeding drains adds 1 to her stolen memories (A16)."""
    stolen = her.stolen_memories + drained
    news = (
        "She takes some of their skills, as a Nephilim does from a past simulacrum. Their "
        "wishes and memories haunt her, and if this goes on she risks dementia. "
        f"She now has {counted(stolen, 'stolen memory', 'stolen memories')}."
    )
    table.tell("A16", news, about=(SELENIM,))
    return her.but(stolen_memories=stolen)
