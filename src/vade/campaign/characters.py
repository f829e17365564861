"""What a scene takes from the campaign: its characters' records (T6, T7, T10)."""

from collections.abc import Callable, Iterator
from itertools import count

from pydantic_core import to_jsonable_python

from vade.campaign.records import Roster, own_fields
from vade.campaign.world import World
from vade.core.errors import BadInput
from vade.core.phrases import FieldName, Phrase
from vade.core.scene import Character, Scene
from vade.core.schema import paths
from vade.core.schema.changes import Changes, How
from vade.core.schema.coerce import Raw, build
from vade.core.schema.fields import Model, specs
from vade.core.system import System
from vade.core.table import Table
from vade.core.text import fold, listed
from vade.core.time.calendar import Calendar
from vade.inputs.drafts import Draft, system_of

MOST_NOTICES = 8


def _each(system: System[Scene], values: Raw, change: Callable[[str, str, Raw], Raw | None]) -> Raw:
    """The values with `change(side, path, character)` in place of each. None drops one."""
    values = dict(values)
    for side, spec in system.sides.items():
        if side not in values:
            continue
        if not spec.is_list:
            values[side] = change(side, side, values[side])
        else:
            cast = (change(side, f"{side}.{n}", one) for n, one in enumerate(values[side], 1))
            values[side] = [one for one in cast if one is not None]
    return values


def _record_of(roster: Roster, character: Raw) -> Raw | None:
    name = character.get("name")
    return roster.doc(name) if name else None


def with_records(
    world: World, system: System[Scene], values: Raw, calendar: Calendar, table: Table
) -> Raw:
    """A known character brings whatever the scene does not give, and all that lasts (T6, T7)."""
    roster, notices = Roster(world, system.name), list[tuple[str, Phrase]]()

    def merge(side: str, path: str, given: Raw) -> Raw:
        if not (doc := _record_of(roster, given)):
            return given
        model, zone = system.sides[side].role, calendar.place.zone
        _refuse_the_dead(roster, doc["name"], path)
        merged = _over_record(model, doc, given)
        kept = build(model, merged, zone, path)
        as_given = build(model, own_fields(model, doc) | given, zone, path)
        notices.extend((side, text) for text in _differences(kept, as_given, given))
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


def _refuse_the_dead(roster: Roster, name: str, path: str) -> None:
    if roster.is_dead(name):
        raise BadInput(f"{name} is dead, and cannot be in a scene (T7).", field=f"{path}.name")


def _over_record(model: type[Model], doc: Raw, given: Raw) -> Raw:
    """What is given goes over the record, and the record's running figures over that."""
    record = own_fields(model, doc)
    return record | given | _lasting(model, record) | {"name": doc["name"]}


def _lasting(model: type[Model], character: Raw) -> Raw:
    return {key: value for key, value in character.items() if specs(model)[key].lasting}


def _unscathed(model: type[Model], character: Raw, given: Raw) -> Raw:
    """The sheet without what has befallen its owner, unless that is given again."""
    befallen = _lasting(model, character).keys() - given.keys()
    return {key: value for key, value in character.items() if key not in befallen}


def _differences(kept: Character, as_given: Character, given: Raw) -> Iterator[Phrase]:
    for key, spec in specs(type(kept)).items():
        value = getattr(kept, key)
        if spec.lasting and value != getattr(as_given, key):
            held = f"{value} " if type(value) is int else ""
            yield Phrase("{} keeps the campaign's {}{}, not the scene's.", kept, held, spec.label)
        elif spec.situation and key not in given and value != spec.default:
            shown = listed(value, most=12) if isinstance(value, tuple) else value
            yield Phrase(
                "{} still has {} = {} from an earlier scene.",
                kept,
                FieldName(key, spec.label),
                shown,
            )


def changed(world: World, system: System[Scene], values: Raw, changes: Changes) -> Raw:
    """The values after the changes.

    Where those put a known name in another's place, they are made to that character's record, so
    that nothing of the one who stood there before is left.
    """
    after = paths.changed(system.scene, values, changes)
    roster = Roster(world, system.name)
    names = {path: fold(one.get("name") or "") for path, one in _by_path(system, values).items()}
    present, places = set(names.values()), _places_kept(system, values, changes)
    newcomers = {}
    for path, character in _by_path(system, after).items():
        name = character.get("name") or ""
        is_new = fold(name) != names[path] if path in places else fold(name) not in present
        if name and is_new and (doc := roster.doc(name)):
            _refuse_the_dead(roster, doc["name"], path)
            newcomers[path] = doc
    if not newcomers:
        return after

    def stand_in(side: str, path: str, old: Raw) -> Raw:
        """The newcomer under the old name, by which the changes may refer to this place."""
        if path not in newcomers:
            return old
        return _over_record(system.sides[side].role, newcomers[path], {}) | {
            "name": old.get("name")
        }

    def as_recorded(side: str, path: str, character: Raw) -> Raw:
        if path not in newcomers:
            return character
        known = _over_record(system.sides[side].role, newcomers[path], character)
        if path != side and path not in places:
            return known  # a row that joins a list keeps the campaign's running figures (T7)
        return known | character | {"name": known["name"]}

    after = paths.changed(system.scene, _each(system, values, stand_in), changes)
    return _each(system, after, as_recorded)


def _places_kept(system: System[Scene], values: Raw, changes: Changes) -> set[str]:
    """The paths of the characters, but for those in a list that the changes give afresh."""
    given = {
        paths.full_path(system.scene, change.path).steps
        for change in changes
        if change.how is How.SET
    }
    afresh = {fold(steps[0]) for steps in given if len(steps) == 1}
    kept = {
        side: values[side]
        for side, spec in system.sides.items()
        if side in values and not (spec.is_list and side in afresh)
    }
    return set(_by_path(system, kept))


def _by_path(system: System[Scene], values: Raw) -> dict[str, Raw]:
    found: dict[str, Raw] = {}
    _each(system, values, lambda side, path, character: found.setdefault(path, character))
    return found


def overridden(world: World, draft: Draft) -> Raw:
    """A draft's values, where a known name in place of the file's own brings that record."""
    system = draft.system
    if draft.written is None:
        return draft.values
    recast = _by_path(system, changed(world, system, draft.written, draft.overrides))
    written = _by_path(system, draft.written)

    def chosen(side: str, path: str, character: Raw) -> Raw:
        # A side that the file leaves unnamed describes whoever is named for it.
        return recast[path] if written.get(path, {}).get("name") else character

    return _each(system, draft.values, chosen)


def without_recorded(world: World, system: System[Scene], values: Raw) -> Raw:
    """The values without the running figures that a record has too, so none is stored twice."""
    roster = Roster(world, system.name)

    def slimmed(side: str, path: str, given: Raw) -> Raw:
        doc = _record_of(roster, given)
        recorded = _lasting(system.sides[side].role, own_fields(system.sides[side].role, doc or {}))
        return {
            key: value
            for key, value in given.items()
            if key not in recorded or to_jsonable_python(value) != recorded[key]
        }

    return _each(system, values, slimmed)


def _fields_given(model: type[Scene], side: str, changes: Changes) -> Raw:
    """The fields of one side that the changes give."""
    whole = [each for each in changes if len(each.path.steps) <= 2 and each.how is not How.REMOVE]
    given: Raw = paths.changed(model, {}, whole).get(side, {})
    return given


def follow_on(world: World, before: Scene, changes: Changes) -> Raw:
    """The values of a fresh scene like this one, but for the changes (T10)."""
    system = system_of(before)
    values = before.model_dump(exclude={"state", "calendar"})
    values, roster = changed(world, system, values, changes), Roster(world, system.name)

    def survivor(side: str, path: str, character: Raw) -> Raw | None:
        if _record_of(roster, character):
            return None if path != side and roster.is_dead(character["name"]) else character
        given = _fields_given(type(before), side, changes) if path == side else character
        return _unscathed(system.sides[side].role, character, given)

    return _each(system, values, survivor)


def with_fresh_names(world: World, system: System[Scene], values: Raw) -> Raw:
    """For an example played again: numbered namesakes, in place of those who played it before."""
    roster = Roster(world, system.name)

    def rename(side: str, path: str, character: Raw) -> Raw:
        if not (name := character.get("name")) or not roster.doc(name):
            return character
        numbered = (f"{name} {number}" for number in count(2))
        return character | {"name": next(each for each in numbered if not roster.doc(each))}

    return _each(system, values, rename)
