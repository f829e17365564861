"""Which of the old characters are one person (T6)."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from vade.campaign.people.persons import Person, fresh_id, joined_notes, numbered
from vade.campaign.scenes.scenes import as_list
from vade.campaign.storage.journal import Doc
from vade.campaign.storage.migrations.old import (
    ALIASES,
    NAMES,
    PORTRAITS,
    RECORDS,
    SEATS,
    OldWorld,
    Sheet,
    game_of,
)
from vade.core.schema.fields import LONGEST_NAME, specs
from vade.core.text import fold


class WhoIsWho:
    """Every character that there ever was, as a person. It is settled by how they stand today.

    Namesakes in different games are one. If they disagree, the later is named after its game.
    """

    def __init__(self, journal: Iterable[Doc], today: OldWorld, seated: Collection[object]) -> None:
        self.id_of: dict[Sheet, str] = {}
        self.sheets_of: dict[str, list[Sheet]] = {}
        self._apart: dict[str, tuple[str, str, str]] = {}  # old name, new name and namesake's id
        self._today, self._seated = today, seated
        names = {
            key.removeprefix(RECORDS): after["name"]
            for entry in journal
            for key, (before, after) in entry.get("changes", {}).items()
            if key.startswith(RECORDS) and before is None
        }
        present = {sheet: today.called(sheet) for sheet in today.under(RECORDS)}
        self._taken = set(map(fold, present.values()))
        self._by_name: dict[str, list[str]] = {}
        for sheet, name in sorted((names | present).items(), key=lambda x: x[0] not in present):
            self._place(sheet, name)
        self.games = list(dict.fromkeys(map(game_of, self.id_of)))

    def _place(self, sheet: Sheet, name: str) -> None:
        namesakes = self._by_name.setdefault(fold(name), [])
        free = [x for x in namesakes if game_of(sheet) not in map(game_of, self.sheets_of[x])]
        agreeing = (x for x in free if not any(self._differ(sheet, y) for y in self.sheets_of[x]))
        if not (id := next(agreeing, None)):
            id = fresh_id(name, self.sheets_of.get)
            if free:  # two of one game differ in their apostrophes, and both keep their names
                self._apart[id] = name, self._after_its_game(sheet, name), namesakes[0]
            namesakes.append(id)
        self.id_of[sheet] = id
        self.sheets_of.setdefault(id, []).append(sheet)

    def _after_its_game(self, sheet: Sheet, name: str) -> str:
        system = self._today.system(game_of(sheet))
        ending = f" ({system.title if system else game_of(sheet)})"[:60]
        wanted = name[: LONGEST_NAME - len(ending)] + ending
        fresh = numbered(wanted, lambda x: fold(x) in self._taken)
        self._taken.add(fold(fresh))
        return fresh

    def _differ(self, one: Sheet, other: Sheet) -> bool:
        today = self._today
        if not (today.get(RECORDS + one) and today.get(RECORDS + other)):
            return False
        first, second = (person(today, "", [sheet]) for sheet in (one, other))
        portraits = [today.get(PORTRAITS + sheet) for sheet in (one, other)]
        return bool(
            (first.dead, first.retired) != (second.dead, second.retired)
            or (first.alias and second.alias and first.alias != second.alias)
            or (all(portraits) and portraits[0] != portraits[1])
            or self._is_players(one) != self._is_players(other)
            or all(x in self._seated or today.get(SEATS + x) for x in (one, other))
        )

    def _is_players(self, sheet: Sheet) -> bool:
        """As they were last run or, if they have been in no scene, as they would be."""
        today, record = self._today, self._today.get(RECORDS + sheet)
        scene = today.get(f"scene/{record['_scene']}")
        listed = scene.get("table", {}).get("players", ())
        for side in record["_roles"]:
            if record["name"] in as_list(scene.get(side)):
                return side in listed or record["name"] in listed
        system = today.system(game_of(sheet))
        by_default = system is not None and record["_roles"][-1] not in system.gm_sides
        return by_default or bool(today.get(SEATS + sheet))

    def named(self, name: str) -> str:
        """The id for a name that its game has no record of. It may be that of someone to come."""
        namesakes = self._by_name.get(fold(name))
        return namesakes[0] if namesakes else fresh_id(name, self.sheets_of.get)

    def person(self, old: OldWorld, id: str) -> Person | None:
        """As they stood at the moment of `old`, if they had joined by then."""
        if not (sheets := [each for each in self.sheets_of[id] if old.get(RECORDS + each)]):
            return None
        found = person(old, id, sheets)
        shared, own, namesake = self._apart.get(id, ("", "", ""))
        name = own if fold(found.name) == fold(shared) else found.name
        return replace(found, name=name, namesake=namesake)


def person(old: OldWorld, id: str, sheets: list[Sheet]) -> Person:
    records = {sheet: old.get(RECORDS + sheet) for sheet in sheets}

    def personal(key: str) -> list[str]:
        """Without its house rule, a game's field of this name is taken to be the usual one."""
        return [
            record[key]
            for sheet, record in records.items()
            if record.get(key)
            and all(key in specs(x) and specs(x)[key].personal for x in old.roles(sheet))
        ]

    aliases = [record["alias"] for sheet, record in records.items() if old.get(ALIASES + sheet)]
    former = (name for sheet in sheets for name in old.get(NAMES + sheet).get("former", ()))
    return Person(
        id,
        old.called(sheets[0]),
        {game_of(sheet): record["name"] for sheet, record in records.items()},
        alias=next(iter(aliases), None),
        notes=joined_notes(map(str, personal("notes"))),
        dead=any(old.roles(sheet) for sheet in sheets) and bool(personal("dead")),
        retired=all(record.get("_retired") for record in records.values()),
        former=list(dict.fromkeys(former)),
    )
