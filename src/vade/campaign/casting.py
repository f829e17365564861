"""What a scene takes from the campaign: its characters' records and its clock (T6-T8, T10)."""

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import count
from typing import Any

from vade.campaign import records
from vade.campaign.records import CLOCK, Roster, own_fields
from vade.campaign.world import World
from vade.core.calendar import Calendar
from vade.core.errors import BadInput
from vade.core.model import Model, specs
from vade.core.paths import Changes, changed
from vade.core.scene import Scene, sides
from vade.core.spelling import Raw, build
from vade.core.system import System
from vade.core.table import Table
from vade.core.text import fold, listed
from vade.scenes.making import checked_calendar, first_calendar, system_of

MOST_NOTICES = 8


def _each(system: System[Any], values: Raw, change: Callable[[str, str, Raw], Raw | None]) -> Raw:
    """The values with `change(side, path, character)` in place of each. None drops one."""
    values = dict(values)
    for side, spec in system.sides.items():
        if side not in values:
            continue
        if spec.kind == "section":
            values[side] = change(side, side, values[side])
        else:
            cast = (change(side, f"{side}.{n}", one) for n, one in enumerate(values[side], 1))
            values[side] = [one for one in cast if one is not None]
    return values


def clock_for(
    world: World, system: System[Any] | None, given: Raw, now: datetime, table: Table
) -> Calendar:
    """The campaign's calendar, set by this scene's if no other has set it (T8)."""
    doc, held = world.document(CLOCK) or {}, records.calendar(world)
    place = {key: value for key, value in given.items() if key != "now"}
    if held is None:
        calendar = first_calendar(system, given, now)
        records.put_calendar(world, calendar, now_given="now" in given, place_given=bool(place))
        return calendar
    if not given:
        return held
    wanted = checked_calendar(held.model_dump() | given)
    calendar = held if doc.get("place_given") else wanted.but(now=held.now)
    if "now" in given and not doc.get("now_given") and not _anything_due(world, held):
        calendar = calendar.but(now=wanted.now)
    settled = {"now_given": "now" in given, "place_given": bool(place)}
    records.put_calendar(world, calendar, **{key: True for key in settled if settled[key]})
    if wanted.now != calendar.now:
        stands = calendar.place.say(calendar.now)
        text = f"The scene's now is ignored: the campaign's clock stands at {stands}."
        table.tell("T8", text, kind="notice")
    if wanted.place != calendar.place:
        text = "The scene's place is ignored: the campaign has its own. To move it, use set."
        table.tell("T8", text, kind="notice")
    return calendar


def _anything_due(world: World, calendar: Calendar) -> bool:
    """Whether the clock has been relied on, so that it can no longer be set."""
    cast = [(m.system, m.rulings, m.character) for m in records.members(world)]
    for key in world.documents(records.SCENES):
        scene = records.load(world, int(key.removeprefix(records.SCENES)))
        cast += [(system_of(scene), scene.rulings, who) for who in scene.cast()]
    return any(
        system.dues(rulings, who, calendar.place, calendar.now) for system, rulings, who in cast
    )


def with_records(
    world: World, system: System[Any], values: Raw, calendar: Calendar, table: Table
) -> Raw:
    """T6, T7: a known character brings whatever the scene does not give, and all that lasts."""
    roster, notices = Roster(world, system.name), list[tuple[str, str]]()

    def merge(side: str, path: str, given: Raw) -> Raw:
        if not (doc := given.get("name") and roster.doc(given["name"])):
            return given
        model, zone = system.sides[side].model, calendar.place.zone
        merged = _known(model, doc, given, path)
        ours = build(model, merged, zone, path)
        theirs = build(model, own_fields(model, doc) | given, zone, path)
        notices.extend((side, text) for text in _differences(doc["name"], ours, theirs, given))
        return merged

    values = _each(system, values, merge)
    for side, text in notices[:MOST_NOTICES]:
        table.tell("T7", text, about=(side,), kind="notice")
    if rest := notices[MOST_NOTICES:]:
        about = tuple(sorted({side for side, _ in rest}))
        table.tell(
            "T7", f"The same goes for {len(rest):,} more figures.", about=about, kind="notice"
        )
    return values


def _known(model: type[Model], doc: Raw, given: Raw, path: str) -> Raw:
    """What is given goes over the record, and the record's running figures over that."""
    if doc.get("dead"):
        message = f"{doc['name']} is dead, and cannot be in a scene (T7)."
        raise BadInput(message, field=f"{path}.name")
    record = own_fields(model, doc)
    return record | given | _lasting(model, record) | {"name": doc["name"]}


def _lasting(model: type[Model], character: Raw) -> Raw:
    return {key: value for key, value in character.items() if specs(model)[key].lasting}


def _unscathed(model: type[Model], character: Raw, given: Raw) -> Raw:
    """The sheet without what has befallen its owner, unless that is given again."""
    befallen = _lasting(model, character).keys() - given.keys()
    return {key: value for key, value in character.items() if key not in befallen}


def _differences(name: str, ours: Model, theirs: Model, given: Raw) -> Iterator[str]:
    for key, spec in specs(type(ours)).items():
        value = getattr(ours, key)
        if spec.lasting and value != getattr(theirs, key):
            held = f"{value} " if type(value) is int else ""
            yield f"{name} keeps the campaign's {held}{spec.label}, not the scene's."
        elif spec.passing and key not in given and value != spec.default:
            shown = listed(value, most=12) if isinstance(value, tuple) else value
            yield f"{name} still has {key} = {shown} from an earlier scene."


def renamed(world: World, before: Scene, values: Raw, changes: Changes, lasting: bool) -> Raw:
    """A side whose name the changes replace becomes that character, if the campaign knows them.

    Otherwise it keeps the figures that it had, without those that last unless `lasting`.
    """
    model, roster = type(before), Roster(world, before.system)
    values = dict(values)
    for side, spec in sides(model).items():
        olds = before.characters(side)
        news = values[side] if spec.kind == "sections" else [values[side]]
        here, cast = {fold(old.name or "") for old in olds}, []
        for new in news:
            if new.get("name") and fold(new["name"]) not in here:
                given = new if spec.kind == "sections" else _given(model, side, changes)
                if doc := roster.doc(new["name"]):
                    new = _known(spec.model, doc, given, side)
                elif not lasting:
                    new = _unscathed(spec.model, new, given)
            cast.append(new)
        values[side] = cast if spec.kind == "sections" else cast[0]
    return values


def _given(model: type[Scene], side: str, changes: Changes) -> Raw:
    """The fields of one side that the changes give."""
    whole = {p: value for p, value in changes.items() if p.count(".") < 2 and not p.endswith("-")}
    given: Raw = changed(model, {}, whole).get(side, {})
    return given


def follow_on(world: World, before: Scene, changes: Changes) -> Raw:
    """T10: the values of a fresh scene like this one, but for the changes."""
    system = system_of(before)
    values = before.model_dump(exclude={"state", "calendar"})
    values = renamed(world, before, changed(type(before), values, changes), changes, lasting=False)

    def survivor(side: str, path: str, character: Raw) -> Raw | None:
        if character.get("name"):
            return None if character.get("dead") and path != side else character
        return _unscathed(system.sides[side].model, character, _given(type(before), side, changes))

    return _each(system, values, survivor)


def with_fresh_names(world: World, system: System[Any], values: Raw) -> Raw:
    """For an example played again: numbered namesakes, in place of those who played it before."""
    roster = Roster(world, system.name)

    def rename(side: str, path: str, character: Raw) -> Raw:
        if not (name := character.get("name")) or not roster.doc(name):
            return character
        numbered = (f"{name} {number}" for number in count(2))
        return character | {"name": next(each for each in numbered if not roster.doc(each))}

    return _each(system, values, rename)
