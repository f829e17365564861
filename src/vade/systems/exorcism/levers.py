"""What could be bought or changed, at the prices of the rules."""

from collections.abc import Iterator
from itertools import count

from vade.core.odds_models import Lever
from vade.core.schema.changes import Change, FieldPath
from vade.core.schema.fields import specs
from vade.core.time.calendar import Calendar
from vade.systems.exorcism.fields import ALLIES, POSSESSOR, Ally, Contender, Exorcism, Exorcist
from vade.systems.exorcism.rules import party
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
ARMOUR = 4
UNPRICED = {
    "fade": "it shortens a Drain, which comes after the outcome",
    "immunity": "it bars a jump, which comes after the outcome",
}


def levers(scene: Exorcism) -> Iterator[Lever]:
    possessor = scene.possessor
    for theirs in party.members(scene):
        if not theirs.out:
            yield from _of_member(scene, theirs.who)
    if not scene.allies:
        yield _second_exorcist(scene.exorcist)
    yield from _figures(possessor, scene.calendar)
    yield from _purchases(possessor)
    step = scene.house.mind_control_step
    yield _lever(possessor, "mind_control", f" +{step}", possessor.mind_control + step)
    if possessor.ocv is not None:
        yield _lever(possessor, "ocv", " +1", possessor.ocv + 1)
    if possessor.damage:
        yield _lever(possessor, "damage", " +1d6", possessor.damage + 1)


def _second_exorcist(first: Exorcist) -> Lever:
    """One with the same sheet, unhurt and with no bonus."""
    known = specs(Exorcist)
    sheet = {
        key: value
        for key, value in first.model_dump(exclude_defaults=True).items()
        if not (known[key].lasting or known[key].situation or known[key].shared)
    }
    joins = Change.add(ALLIES, [sheet | {"name": "A second exorcist"}])
    return Lever(f"A second exorcist like {first.called}", [joins], ALLIES)


def _of_member(scene: Exorcism, who: Exorcist) -> Iterator[Lever]:
    if isinstance(who, Ally):  # what this ally is worth
        label = f"{who.title} {'exorcises too' if who.bystander else 'only stands by'}"
        yield Lever(label, [_change(who, "bystander", not who.bystander)], ALLIES)
        if who.bystander:
            return
    yield from _figures(who, scene.calendar)
    yield from _purchases(who)
    if scene.possessor.damage:
        yield _lever(who, "defence", " +1", who.defence + 1)
        yield _lever(who, "defence", f" +{ARMOUR}, as from armour", who.defence + ARMOUR)
        yield _lever(who, "stun", " +10", who.stun + 10)
        yield _lever(who, "rec", " +2", who.rec + 2)


def _change(who: Contender, key: str, value: object) -> Change:
    place = (who.side, who.called) if who.in_list else (who.side,)
    return Change(FieldPath((*place, key)), value)


def _lever(who: Contender, key: str, how: str, value: object, points: int | None = None) -> Lever:
    label = f"{who.title}: {specs(type(who))[key].label}{how}"
    return Lever(label, [_change(who, key, value)], who.side, points, UNPRICED.get(key, ""))


def _ego_to_buy(who: Contender, calendar: Calendar) -> int:
    """How much more EGO would raise the EGO roll, as any Drains leave it."""

    def roll_with(more: int) -> int:
        return characteristic_roll(ego(who.but(ego=who.ego + more), calendar))

    return next(more for more in count(1) if roll_with(more) > roll_with(0))


def _figures(who: Contender, calendar: Calendar) -> Iterator[Lever]:
    if who.drains:
        yield _lever(who, "drains", " gone", [])
    more = _ego_to_buy(who, calendar)
    yield _lever(who, "ego", f" +{more}", who.ego + more, more * cost_of_ego(who))
    yield _lever(who, "spd", " +1", who.spd + 1)
    yield _lever(who, "bonus", " +1", who.bonus + 1)


def _purchases(who: Contender) -> Iterator[Lever]:
    for key, points in (LEVELS | TALENTS).items():
        if who.side == POSSESSOR and key in EXORCISTS_ONLY:
            continue
        if key in LEVELS:
            yield _lever(who, key, " +1", getattr(who, key) + 1, points)
        elif getattr(who, key):
            yield _lever(who, key, " lost", False)
        else:
            yield _lever(who, key, "", True, points)
    if who.faith_skill:
        yield _lever(who, "faith_skill", " +1", who.faith_skill + 1)
