"""A feeding: her chance, the roll, and what is drained or lost (A1-A12, A16, A25)."""

from collections.abc import Sequence
from typing import NamedTuple

from vade.core.dice.rolls import Die
from vade.core.errors import IllegalMove
from vade.core.phrases import Mention
from vade.core.schema.fields import Named
from vade.core.table import Table
from vade.core.text import listed, stored_key
from vade.core.views.log import Term
from vade.systems.assuaging.fields import SELENIM, VICTIMS, Assuaging, Feeding, Selenim, Victim
from vade.systems.assuaging.moves import Feed
from vade.systems.assuaging.rules import herd, points
from vade.systems.assuaging.rules.percentile import GOOD, Check, Grade, check, resistance

D6, D8 = Die(6), Die(8)
STRANGER, NEAR = -20, 5


def aimed(scene: Assuaging, move: Feed) -> Feeding:
    """The scene's feeding, with whatever the move says instead."""
    usual = scene.feeding
    return Feeding(
        victims=move.victims or usual.victims,
        rapacious=usual.rapacious if move.rapacious is None else move.rapacious,
        bonus=max(-200, min(200, usual.bonus + move.bonus)),
    )


def group(scene: Assuaging, feeding: Feeding) -> list[Victim]:
    """The victims of a feeding that the rules allow. Raises Missing if she must say whom."""
    herd.need_awake(scene.selenim)
    if feeding.rapacious:
        herd.need_spell(scene.selenim, "rapacious_assuaging", "A16")
    victims = herd.named(scene, feeding.victims) if feeding.victims else list(scene.victims)
    if not victims:
        raise herd.whom(scene)
    try:
        herd.check_group(scene, victims, feeding.rapacious)
    except IllegalMove:
        if feeding.victims or len(victims) == 1:
            raise
        raise herd.whom(scene) from None
    return victims


def chance(scene: Assuaging, victims: Sequence[Victim], bonus: int = 0) -> tuple[Term, ...]:
    """A4, A5, A11."""
    her, emotion = scene.selenim, victims[0].emotion
    solar_ka = max(victim.solar_ka for victim in victims)
    base = Term(f"for Core {her.core} against Solar-Ka {solar_ka}", resistance(her.core, solar_ka))
    if all(victim.willing for victim in victims):
        base = Term(f"for Core {her.core} with the willing", her.core * 5)
    far = max(herd.metres(victim) for victim in victims)
    counted = far if scene.rulings.distance == "whole" else far - NEAR
    return (
        base,
        Term(f"trait in {emotion}", her.trait(emotion)),
        Term("for a stranger", STRANGER * any(victim.stranger for victim in victims)),
        Term(f"for {far} metres", -counted * (far > NEAR)),
        Term("bonus", bonus),
    )


class Try(NamedTuple):
    """All that the dice of a feeding depend on."""

    check: Check
    automatic: bool
    kind: str
    lowest: int  # of the Intensities that are fixed
    random: bool
    group: bool


def attempt(scene: Assuaging, victims: Sequence[Victim], bonus: int) -> Try:
    terms = chance(scene, victims, bonus)
    fixed = [victim.intensity for victim in victims if victim.intensity != "random"]
    return Try(
        Check(scene.selenim.roller, "to feed", "A6", terms, scene.rulings.criticals, (VICTIMS,)),
        scene.rulings.willing == "automatic" and all(victim.willing for victim in victims),
        victims[0].kind,
        min(fixed, default=7),
        len(fixed) < len(victims),
        len(victims) > 1,
    )


def roll_intensity(table: Table) -> int:
    """A1."""
    intensity = table.roll(D8, Mention(VICTIMS, "the GM"), "for the Intensity", "A1") - 1
    table.explain(verdict=f"less 1, that is {intensity}")
    return intensity


def roll(tried: Try, table: Table) -> tuple[Grade, int]:
    """The grade and the amount (A6, A7, A11, A12)."""
    amount, her = tried.lowest, tried.check.by
    if tried.random:
        amount = min(amount, roll_intensity(table))
    grade: Grade = "success" if tried.automatic else table.settle(check, tried.check)
    if tried.kind != "mortal":
        text = "An Immortal yields nothing. Whether this jolts them out of Shouit is the GM's call."
        table.tell("A12", text, about=(VICTIMS,))
        grade = "fumble" if (grade, tried.kind) == ("fumble", "nephilim") else "failure"
    if grade == "failure":
        return grade, 0
    if tried.group:
        amount += table.roll(D6, her, "for the group", "A11")
    if grade == "critical":
        amount += table.roll(D6, her, "for the critical", "A7")
    return grade, amount


class Fed(NamedTuple):
    selenim: Selenim
    victims: list[Victim]
    grade: Grade
    drained: int = 0
    overflow: int = 0


def feed(
    scene: Assuaging, victims: Sequence[Victim], tried: Try, rapacious: bool, table: Table
) -> Fed:
    her, now = scene.selenim, scene.calendar.now
    grade, amount = table.settle(roll, tried)
    table.tell("A6", f"{her.called} feeds on {listed([v.name for v in victims])}: a {grade}.")
    if grade == "fumble":
        lost = min(amount, her.held)
        her = points.with_pool(her, her.held - lost, now)
        table.tell("A7", f"She loses {lost}, and her Pool is {her.held}.", about=(SELENIM,))
        victims = points.contaminated(victims, lost, now, table)
        return Fed(points.khaiba_point(her, table), victims, grade)
    if grade not in GOOD:
        return Fed(her, list(victims), grade)
    shares = _shares(scene, victims, amount, rapacious)
    victims = [
        _drained(scene, victim, share, rapacious, table) if share else victim
        for victim, share in zip(victims, shares, strict=True)
    ]
    her, overflow = points.filled(her, sum(shares), scene.rulings, now)
    spills = f" It overflows by {overflow}." if overflow else ""
    text = f"She drains {sum(shares)}, and her Pool is {her.held}.{spills}"
    table.tell("A9" if overflow else "A7", text, about=(SELENIM,))
    if rapacious and any(shares):
        her = her.but(stolen_memories=her.stolen_memories + sum(map(bool, shares)))
        text = (
            "She takes some of their skills, as a Nephilim does from a past simulacrum. Their "
            "wishes and memories haunt her, and if this goes on she risks dementia."
        )
        table.tell("A16", text, about=(VICTIMS,))
    return Fed(
        her, points.contaminated(victims, overflow, now, table), grade, sum(shares), overflow
    )


def _shares(scene: Assuaging, victims: Sequence[Victim], amount: int, rapacious: bool) -> list[int]:
    """What each gives (A8, A11, A16, A25)."""
    if not rapacious:
        by_chawe = scene.rulings.drain == "chawe"
        return points.deal(
            amount, [points.chawe_left(v) if by_chawe else v.solar_ka - 1 for v in victims]
        )
    if len(victims) == 1 and victims[0].recovering:
        return [1]
    return points.deal(amount, [1 if victim.recovering else victim.solar_ka for victim in victims])


def _drained(scene: Assuaging, victim: Victim, share: int, rapacious: bool, table: Table) -> Victim:
    now = scene.calendar.now
    if rapacious:
        table.tell(
            "A16", f"{victim.name} flares, with an illness like schizophrenia.", about=(VICTIMS,)
        )
        return points.weakened(victim.but(flared=True), share, now, "A16", table)
    if scene.rulings.drain != "chawe":
        return points.weakened(victim, share, now, "A8", table)
    victim = victim.but(chawe_lost=victim.chawe_lost + share, short_since=victim.short_since or now)
    left = points.chawe_left(victim) or "0: they are fatigued or unconscious"
    table.tell("A25", f"{victim.name}'s Ch'awe falls by {share} to {left}.", about=(VICTIMS,))
    return victim


def marked_tried(scene: Assuaging, victim: Victim) -> Victim:
    tried = Named(victim.tried | {stored_key(scene.selenim.called): scene.calendar.now})
    return victim.but(tried=tried)


def play(scene: Assuaging, move: Feed, table: Table) -> Assuaging:
    feeding = aimed(scene, move)
    victims = group(scene, feeding)
    fed = feed(scene, victims, attempt(scene, victims, feeding.bonus), feeding.rapacious, table)
    tried = [marked_tried(scene, victim) for victim in fed.victims]
    return scene.but(selenim=fed.selenim).with_victims(*tried)
