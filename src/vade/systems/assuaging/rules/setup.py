"""Checking a Selenim and her herd, and who comes and goes."""

from collections.abc import Sequence
from datetime import datetime
from itertools import count, islice

from vade.core.errors import BadInput, IllegalMove, Missing, TooLarge
from vade.core.schema.coerce import build
from vade.core.schema.fields import Named, specs
from vade.core.table import Table
from vade.core.text import fold, listed, stored_key
from vade.core.time.calendar import Calendar
from vade.systems.assuaging.fields import (
    EVERY_SELENIM,
    LARGEST_HERD,
    VICTIMS,
    Assuaging,
    AssuagingRulings,
    Selenim,
    Victim,
)
from vade.systems.assuaging.moves import Leave, Meet
from vade.systems.assuaging.rules import herd
from vade.systems.assuaging.rules.feeding import marked_tried
from vade.systems.assuaging.rules.points import most_pool


def settle(
    who: Selenim | Victim, rulings: AssuagingRulings, calendar: Calendar
) -> Selenim | Victim:
    if isinstance(who, Selenim):
        return _settled_selenim(who, rulings, calendar)
    return _settled_victim(who, rulings, calendar)


def _since(
    who: Selenim | Victim, key: str, running: object, calendar: Calendar
) -> dict[str, datetime | None]:
    """When a running condition began: as given, or now."""
    since = getattr(who, key) or calendar.now
    if since > calendar.now:
        raise BadInput(f"This cannot be after now, {calendar.place.say(calendar.now)}.", field=key)
    return {key: since if running else None}


def _settled_selenim(her: Selenim, rulings: AssuagingRulings, calendar: Calendar) -> Selenim:
    if rulings.pool == "chawe" and (her.con is None or her.con + her.meta_modifier < 1):
        raise BadInput(
            "A Ch'awe Pool needs her CON, and with her modifier at least 1 (A24).", field="con"
        )
    most = most_pool(her, rulings)
    pool = min(her.core, most) if her.pool is None else her.pool
    if pool > most:
        raise BadInput(f"Her Pool holds at most {most} (A9), not {pool}.", field="pool")
    return her.but(pool=pool, **_since(her, "hungry_since", not pool, calendar))


def _settled_victim(victim: Victim, rulings: AssuagingRulings, calendar: Calendar) -> Victim:
    name = victim.name
    if not fold(name):
        raise BadInput("Every victim needs a name.", field="name")
    if not (victim.solar_ka or victim.dead):
        raise BadInput(
            f"{name} needs from 1 to 200 while alive. To kill them, use drain.", field="solar_ka"
        )
    if victim.solar_ka > victim.full:
        message = f"{name} cannot have more than their max_solar_ka, {victim.full}. Raise that too."
        raise BadInput(message, field="solar_ka")
    if victim.black_moon > victim.solar_ka:
        message = f"{name} can hold no more than their Solar-Ka, {victim.solar_ka} (A10)."
        raise BadInput(message, field="black_moon")
    if rulings.drain == "chawe" and victim.chawe is None:
        raise BadInput(f"{name} needs this, since feeding takes Ch'awe (A25).", field="chawe")
    return victim.but(
        max_solar_ka=victim.full,
        **_since(victim, "contaminated_since", victim.black_moon, calendar),
        **_since(victim, "short_since", victim.chawe_lost, calendar),
    )


def ready(scene: Assuaging, before: Assuaging | None, table: Table) -> Assuaging:
    if scene.feeding.victims:
        names = tuple(
            victim.name for victim in herd.named(scene, scene.feeding.victims, "feeding.victims")
        )
        scene = scene.but(feeding=scene.feeding.but(victims=names))
    if scene.feeding.rapacious:
        herd.need_spell(scene.selenim, "rapacious_assuaging", "A16")
    told = [victim for victim in scene.victims if victim.tried_today is not None]
    return scene.with_victims(*(_tried_as_told(scene, victim) for victim in told))


def _tried_as_told(scene: Assuaging, victim: Victim) -> Victim:
    """T5: `tried_today` is how a GM says it, and `tried` is how it is kept."""
    if victim.tried_today:
        return marked_tried(scene, victim).but(tried_today=None)
    hers = stored_key(scene.selenim.called), EVERY_SELENIM
    others = {selenim: when for selenim, when in victim.tried.items() if selenim not in hers}
    return victim.but(tried=Named(others), tried_today=None)


def edited(who: Selenim | Victim, calendar: Calendar) -> Selenim | Victim:
    """Outside a scene there is no one Selenim, so `tried_today` speaks for them all."""
    if isinstance(who, Selenim) or who.tried_today is None:
        return who
    tried = {EVERY_SELENIM: calendar.now} if who.tried_today else {}
    return who.but(tried=Named(tried), tried_today=None)


def meet(scene: Assuaging, move: Meet, table: Table) -> Assuaging:
    if not move.victims:
        raise Missing("Say whom she meets, as name=NAME.", field="victims")
    if len(scene.victims) + move.count * len(move.victims) > LARGEST_HERD:
        raise TooLarge(f"A scene holds at most {LARGEST_HERD:,} victims.", field="count")
    given = move.model_dump(exclude_none=True, exclude={"victims", "count"})
    here = {fold(who.name or "") for who in scene.cast()}
    met = []
    for stem in _whole_names(move.victims, table):
        numbered = (f"{stem} {number}" for number in count(1))
        free = (name for name in numbered if not (fold(name) in here or table.recall(Victim, name)))
        for name in list(islice(free, move.count)) if move.count > 1 else [stem]:
            if fold(name) in here:
                raise IllegalMove(f"{name} is here already.", field="victims")
            here.add(fold(name))
            met.append(_settled_victim(_met(name, given, table), scene.rulings, scene.calendar))
    table.tell("A1", f"{scene.selenim.called} meets {listed([victim.name for victim in met])}.")
    return scene.but(victims=(*scene.victims, *met))


def _whole_names(written: Sequence[str], table: Table) -> Sequence[str]:
    """A name with a comma in it arrives in parts, which are joined if the campaign knows it."""
    whole = ", ".join(written)
    return [whole] if table.recall(Victim, whole) else written


def _met(name: str, given: dict[str, object], table: Table) -> Victim:
    """T6, T7: someone known keeps their running figures."""
    if not (known := table.recall(Victim, name)):
        return build(Victim, {"name": name, **given})
    if known.dead:
        raise IllegalMove(f"{known.name} is dead (T7).", field="victims")
    lasting = {key for key in given if specs(Victim)[key].lasting}
    for key in sorted(lasting):
        if given[key] != getattr(known, key):
            held = f"{getattr(known, key)} {specs(Victim)[key].label}"
            text = f"{known.name} keeps the campaign's {held}."
            table.tell("T7", text, about=(VICTIMS,), kind="notice")
    return known.but(**{key: value for key, value in given.items() if key not in lasting})


def leave(scene: Assuaging, move: Leave, table: Table) -> Assuaging:
    if not move.victims:
        raise herd.whom(scene)
    gone = [victim.name for victim in herd.named(scene, move.victims)]
    table.tell("A1", f"{scene.selenim.called} leaves {listed(gone)}.")
    names = set(gone)
    usual = tuple(name for name in scene.feeding.victims or () if name not in names)
    return scene.but(
        victims=tuple(victim for victim in scene.victims if victim.name not in names),
        feeding=scene.feeding.but(victims=usual or None),
    )
