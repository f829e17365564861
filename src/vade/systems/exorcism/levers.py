"""What could be bought or changed, at the prices of the rules."""

from collections.abc import Iterator
from itertools import count

from vade.core.odds_models import Lever
from vade.core.schema.changes import Change
from vade.core.schema.fields import specs
from vade.core.time.calendar import Calendar
from vade.systems.exorcism.fields import EXORCIST, POSSESSOR, Contender, Exorcism
from vade.systems.exorcism.rules.drains import cost_of_ego, ego
from vade.systems.exorcism.rules.target_numbers import characteristic_roll

LEVELS = {
    "ego_roll_levels": 2,
    "all_ego_levels": 4,
    "noncombat_levels": 10,
    "overall_levels": 12,
    "exorcism_levels": 1,
    "tenacity": 1,
    "fade": 1,
}
TALENTS = {"escape": 2, "equilibrium": 2, "rapid": 3, "tactical": 5, "immunity": 3}
EXORCISTS_ONLY = ("escape", "rapid", "tactical", "immunity", "fade")
UNPRICED = {
    "fade": "it shortens a Drain, which comes after the outcome",
    "immunity": "it bars a jump, which comes after the outcome",
}


def levers(scene: Exorcism) -> Iterator[Lever]:
    for side in (EXORCIST, POSSESSOR):
        yield from _purchases(scene.contender(side), side, scene.calendar)
    effect = scene.possessor.mind_control + 20
    yield Lever(
        f"{scene.possessor.title}: Mind Control +20",
        [Change.set("possessor.mind_control", effect)],
        POSSESSOR,
    )


def _ego_to_buy(who: Contender, calendar: Calendar) -> int:
    """How much more EGO would raise the EGO roll, as any Drains leave it."""

    def roll_with(more: int) -> int:
        return characteristic_roll(ego(who.but(ego=who.ego + more), calendar))

    return next(more for more in count(1) if roll_with(more) > roll_with(0))


def _purchases(who: Contender, side: str, calendar: Calendar) -> Iterator[Lever]:
    def lever(key: str, change: str, value: object, points: int | None) -> Lever:
        label = f"{who.title}: {specs(Contender)[key].label}{change}"
        return Lever(
            label, [Change.set(f"{side}.{key}", value)], side, points, UNPRICED.get(key, "")
        )

    if who.drains:
        yield lever("drains", " gone", [], None)
    more = _ego_to_buy(who, calendar)
    yield lever("ego", f" +{more}", who.ego + more, more * cost_of_ego(who))
    yield lever("spd", " +1", who.spd + 1, None)
    yield lever("bonus", " +1", who.bonus + 1, None)
    for key, points in (LEVELS | TALENTS).items():
        if side == POSSESSOR and key in EXORCISTS_ONLY:
            continue
        if key in LEVELS:
            yield lever(key, " +1", getattr(who, key) + 1, points)
        elif getattr(who, key):
            yield lever(key, " lost", False, None)
        else:
            yield lever(key, "", True, points)
    if who.faith_skill:
        yield lever("faith_skill", " +1", who.faith_skill + 1, None)
