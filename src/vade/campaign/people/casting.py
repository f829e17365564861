"""What a scene takes from the campaign: its people's records (T6, T7, T10)."""

from collections.abc import Callable, Iterator

from pydantic_core import to_jsonable_python

from vade.campaign.people import field_kinds
from vade.campaign.people.field_kinds import lasting
from vade.campaign.people.holds import Holds
from vade.campaign.people.persons import People, Person, numbered
from vade.campaign.people.sheets import LAST_READ, Sheets, for_sheet, personal
from vade.campaign.storage.world import World
from vade.core.attachments import AS_READ, digest
from vade.core.errors import BadInput
from vade.core.phrases import Phrase
from vade.core.rewriting import renamed
from vade.core.rulesets import RuleValues, with_only
from vade.core.scene import Character, Scene, hold_fields
from vade.core.schema import paths
from vade.core.schema.changes import Changes, How
from vade.core.schema.coerce import Raw, build
from vade.core.schema.fields import specs
from vade.core.system import System
from vade.core.table import Table
from vade.core.text import fold, stored_key
from vade.core.time.calendar import Calendar
from vade.core.views.visibility import GM_ONLY
from vade.inputs import bestiary
from vade.inputs.drafts import Draft, refuse_namesakes, system_of

MOST_NOTICES = 8


def each(system: System[Scene], values: Raw, change: Callable[[str, str, Raw], Raw | None]) -> Raw:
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


def by_path(system: System[Scene], values: Raw) -> dict[str, Raw]:
    found: dict[str, Raw] = {}
    each(system, values, lambda side, path, character: found.setdefault(path, character))
    return found


def _name_of(character: Raw) -> str:
    return fold(character.get("name") or "")


def recorded(sheets: Sheets, role: type[Character], character: Raw, path: str) -> Raw | None:
    """What the campaign has of whoever is named at this path. The dead are refused (T7)."""
    if not (person := sheets.people.named(character.get("name"), sheets.game)):
        return None
    if person.dead:
        raise refusal_of_dead(person, path)
    return sheets.record(role, person.name)


def refusal_of_dead(person: Person, path: str) -> BadInput:
    return BadInput(f"{person.name} is dead, and cannot be in a scene (T7).", field=f"{path}.name")


def without_old_copies(sheets: Sheets, given: Raw) -> Raw:
    """What a crowd's file gives just as it did last time was not meant as a change (T6)."""
    if not (read := given.get(AS_READ)):
        return given
    last = (sheets.doc(given.get("name")) or {}).get(LAST_READ, {})
    old = {key for key in read.keys() & given.keys() if last.get(key) == digest(given[key])}
    return {key: value for key, value in given.items() if key not in old}


def fixed(sheets: Sheets, role: type[Character], record: Raw) -> Raw:
    """What has befallen a known person, which a scene that starts cannot rewrite (T7)."""
    has_sheet = sheets.doc(record["name"])
    return {key: value for key, value in lasting(role, record).items() if has_sheet or value}


def over_record(sheets: Sheets, role: type[Character], record: Raw, given: Raw) -> Raw:
    """What is given goes over the record, and what has befallen them over that."""
    values = record | given | fixed(sheets, role, record) | {"name": record["name"]}
    for spec in hold_fields(role):  # a scene may say which of several hosts it is about
        if spec.kind == "text" and (meant := given.get(spec.key)):
            held = Holds.of(sheets.world).names(spec.holds, sheets.people.next_id(record["name"]))
            values[spec.key] = next((x for x in held if fold(x) == fold(meant)), values[spec.key])
    return values


def with_records(
    world: World, system: System[Scene], values: Raw, calendar: Calendar, table: Table
) -> Raw:
    """A known person brings whatever the scene does not give, and all that lasts (T6, T7)."""
    sheets, notices = Sheets(world, system.name), list[Phrase]()

    def merge(side: str, path: str, given: Raw) -> Raw:
        role, zone = system.sides[side].role, calendar.place.zone
        if not (record := recorded(sheets, role, given, path)):
            return given
        merged = over_record(sheets, role, record, without_old_copies(sheets, given))
        if lasting(role, given) or given.get(AS_READ):
            as_given = build(role, record | given, zone, path)
            notices.extend(_differences(build(role, merged, zone, path), as_given))
        return merged

    values = each(system, values, merge)
    if rest := notices[MOST_NOTICES:]:
        notices[MOST_NOTICES:] = [Phrase("The same goes for {:,} more figures.", len(rest))]
    for text in notices:  # for the GM, since what lasted may have come of a hidden scene
        table.tell("T7", text, about=(GM_ONLY,), kind="notice")
    return values


def _differences(kept: Character, as_given: Character) -> Iterator[Phrase]:
    for key, spec in specs(type(kept)).items():
        value = getattr(kept, key)
        if key != "name" and value != getattr(as_given, key):
            held = f"{value} " if type(value) is int else ""
            yield Phrase("{} keeps the campaign's {}{}, not the scene's.", kept, held, spec.label)


def as_they_are(world: World, system: System[Scene], values: Raw) -> Raw:
    """The values with each known person's record in place of a bestiary entry's figures (T6)."""
    sheets = Sheets(world, system.name)

    def known(side: str, path: str, given: Raw) -> Raw:
        who = {key: value for key, value in given.items() if key != bestiary.MARK}
        if not (given.get(bestiary.MARK) and sheets.doc(who.get("name"))):
            return who
        entry = bestiary.find(system, side, given[bestiary.MARK]).fields
        record = sheets.record(system.sides[side].role, who["name"]) or {}
        from_entry = {key for key, value in entry.items() if who.get(key) == value}
        return who | {key: value for key, value in record.items() if key in from_entry}

    return each(system, values, known)


def with_joiners_known(world: World, before: Scene, after: Scene) -> Scene:
    """Someone whom a game's move brings in may be known from another game, or from another side."""
    stood, sheets = {who.name for who in before.cast()}, Sheets(world, after.system)
    if all(who.name in stood for who in after.cast()):
        return after

    def known(who: Character) -> Character:
        role = type(who)
        if who.name in stood or not recorded(sheets, role, {"name": who.name}, who.side):
            return who
        person = sheets.people.add(who.called)
        return who.but(name=person.name, **personal(role, person))

    after = after.recast([known(who) for who in after.cast()])
    refuse_namesakes(after)
    return after


def _newcomer(sheets: Sheets, role: type[Character], old: Raw, new: Raw, path: str) -> Raw:
    """Whoever is named in `new`, as they take the place of `old`, and but for their name (T6).

    Someone who has a sheet comes as their record has them, and anyone else with the sheet of the
    one before. Giving a name to someone who had none changes nothing else.
    """
    record = recorded(sheets, role, new, path) or {}
    if sheets.doc(new.get("name")):
        return record
    if old.get("name"):
        return field_kinds.likeness(role, old) | record
    return old | {key: value for key, value in record.items() if value}


def changed(
    world: World, system: System[Scene], values: Raw, changes: Changes, as_written: bool = False
) -> Raw:
    """The values after the changes. Those for a place with a new name are made to its newcomer.

    Values that are `as_written` in a file describe anyone who has no sheet.
    """
    # Only to learn the names: what is to be removed may be the newcomer's.
    after = paths.changed(system.scene, values, [x for x in changes if x.how is not How.REMOVE])
    sheets, before = Sheets(world, system.name), by_path(system, values)
    present = {_name_of(who): who for who in before.values() if _name_of(who)}
    kept, asked = _places_kept(system, values, changes), by_path(system, after)

    def stand_in(side: str, path: str, old: Raw) -> Raw:
        """The newcomer under the old name, by which the changes may refer to this place."""
        role, new = system.sides[side].role, asked.get(path, old)
        if path not in kept or _name_of(new) == _name_of(old):
            return old
        if moved := present.get(_name_of(new)):  # from another place in the scene
            who = {key: value for key, value in moved.items() if key in specs(role)}
        elif as_written and not sheets.doc(new.get("name")):
            return old
        else:
            who = _newcomer(sheets, role, old, new, path)
        return who | {"name": old.get("name")}

    def completed(side: str, path: str, who: Raw) -> Raw:
        role = system.sides[side].role
        if path in kept and _name_of(who) == _name_of(before[path]):
            return who
        who = who if path in kept else without_old_copies(sheets, who)
        if path not in kept and (same := present.get(_name_of(who))) and not as_written:
            return _relisted(role, same, who)
        if not (record := recorded(sheets, role, who, path)):
            return who
        if path in kept:
            return record | who | {"name": record["name"]}
        return over_record(sheets, role, record, who)  # a row that joins keeps what lasts (T7)

    after = paths.changed(system.scene, each(system, values, stand_in), changes)
    return each(system, as_they_are(world, system, after), completed)


def with_namings(world: World, before: Scene, values: Raw) -> Raw:
    """A one-off who is given a name is still the one who cast a spell, or tried a victim (T6)."""
    sheets = Sheets(world, before.system)
    for old in (who for who in before.cast() if not (who.name or who.in_list)):
        if (name := values[old.side].get("name")) and not sheets.doc(name):
            values = renamed(type(before), values, {stored_key(old.called): name}, side=old.side)
    return values


def _relisted(role: type[Character], held: Raw, given: Raw) -> Raw:
    """Someone in the scene whose list is given afresh keeps whatever it does not give."""
    values = {key: value for key, value in held.items() if key in specs(role)} | given
    for key, spec in specs(role).items():
        full = spec.along if key in given and spec.along not in given else ""
        if full and (values.get(full) or 0) < given[key]:  # what is given is their new full figure
            values.pop(full, None)
    return values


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
    return set(by_path(system, kept))


def given(world: World, draft: Draft) -> Raw:
    """What a draft gives its scene. A known name in place of the file's own brings that record."""
    system, values = draft.system, draft.values
    if draft.written is not None:
        recast = changed(world, system, draft.written, draft.overrides, as_written=True)
        now, written = by_path(system, recast), by_path(system, draft.written)
        sheets = Sheets(world, system.name)

        def chosen(side: str, path: str, who: Raw) -> Raw:
            """A side that the file leaves unnamed describes whoever is named for it."""
            name = _name_of(written.get(path, {}))
            if not name or name == _name_of(who):
                return who
            return differing(sheets, system.sides[side].role, now[path])

        values = each(system, _amending_records(sheets, draft, draft.written), chosen)
    return as_they_are(world, system, values)


def _amending_records(sheets: Sheets, draft: Draft, written: Raw) -> Raw:
    """A draft's values, where one more circumstance or one trait joins those of the record."""
    system, cast = draft.system, by_path(draft.system, draft.values)

    def beneath(side: str, path: str, who: Raw) -> Raw:
        role, now = system.sides[side].role, cast.get(path, {})
        record = sheets.record(role, now.get("name")) or {}
        added = [key for key in now if key in record and not specs(role)[key].lasting]
        return {key: record[key] for key in added if key != "name"} | who

    return paths.changed(system.scene, each(system, written, beneath), draft.overrides)


def differing(sheets: Sheets, role: type[Character], who: Raw) -> Raw:
    """A character's values, but for those that their record would bring anyway."""
    if not (record := sheets.record(role, who.get("name"))):
        return who
    usual = field_kinds.unrecorded_defaults(role) | record | {"name": None}
    return {key: x for key, x in who.items() if to_jsonable_python(x) != usual.get(key, ...)}


def differences(world: World, system: System[Scene], values: Raw) -> Raw:
    """A scene's values without a copy of any record, which could come to be out of date."""
    sheets = Sheets(world, system.name)
    return each(
        system, values, lambda side, _, who: differing(sheets, system.sides[side].role, who)
    )


def _fields_given(model: type[Scene], side: str, changes: Changes) -> Raw:
    """The fields of one side that the changes give."""
    whole = [one for one in changes if len(one.path.steps) <= 2 and one.how is not How.REMOVE]
    given: Raw = paths.changed(model, {}, whole).get(side, {})
    return given


def follow_on(
    world: World, number: int, before: Scene, own_rules: RuleValues, changes: Changes
) -> Raw:
    """The values of a fresh scene like this one, but for the changes (T10, T17)."""
    system, people = system_of(before), People.of(world)
    values = with_only(system.scene, before.model_dump(exclude={"state", "calendar"}), own_rules)
    values = changed(world, system, values, changes)

    def survivor(side: str, path: str, character: Raw) -> Raw | None:
        role = system.sides[side].role
        if person := people.named(character.get("name")):
            if path != side and person.dead:
                return None
            return for_sheet(role, character, system.name, number)
        if path != side:
            return character
        given = _fields_given(type(before), side, changes)
        asked_for = {key: character[key] for key in lasting(role, given)}
        return field_kinds.unscathed(role, character) | asked_for

    return differences(world, system, each(system, values, survivor))


def with_fresh_names(world: World, draft: Draft) -> Draft:
    """With a numbered namesake for each whom the campaign knows, so that it changes no record."""
    people, system, fresh = People.of(world), draft.system, dict[str, str]()
    names = [who["name"] for who in by_path(system, draft.values).values() if who.get("name")]
    taken = set(map(fold, names))
    for name in filter(people.named, names):
        new = numbered(name, lambda x: people.named(x) or fold(x) in taken)
        fresh[stored_key(name)] = new
        taken.add(fold(new))
    values = renamed(system.scene, draft.values, fresh, system.sides)
    return Draft(system, values, draft.notes, draft.origin)
