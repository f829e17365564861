"""What the forms for a new scene and for one under way share: their cast, files and seats."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import NamedTuple

from vade.app.forms import values as form_values
from vade.app.forms.casting import Casting, Difference, name_of
from vade.app.forms.form import Form
from vade.app.forms.places import Place
from vade.app.forms.values import MOST_ROWS
from vade.app.session import Session
from vade.campaign.people.casting import by_path
from vade.campaign.scenes.what_if import Underway, Unstarted
from vade.campaign.storage.world import World
from vade.core.attachments import Attachment, Imported
from vade.core.errors import BadInput, Missing
from vade.core.scene import Scene
from vade.core.schema.changes import FieldPath
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import specs
from vade.core.schema.paths import label_at
from vade.core.system import System
from vade.core.text import fold, listed
from vade.inputs import attachments, bestiary
from vade.inputs.attachments import Notes

MOST_STAND_INS = 12


class Differing(NamedTuple):
    """Someone for whom the form was given other figures than their record has."""

    path: str
    name: str
    differences: list[Difference]

    @property
    def can_be_used(self) -> bool:
        return not all(each.is_locked for each in self.differences)


class SceneForm(Form, ABC):
    """The sides in `unlisted` keep their rows, and have so many more than it shows."""

    unlisted: Mapping[str, int] = {}
    shows_calendar = True

    def __init__(
        self,
        session: Session,
        world: World,
        system: System[Scene],
        values: Raw,
        before: Raw,
        underway: bool = False,
    ) -> None:
        super().__init__(session, system, system.scene, values)
        self._world = world
        self.casting = Casting(world, system, self.zone, before, underway)

    @abstractmethod
    def what_if(self) -> Underway | Unstarted:
        """The scene that it would make."""

    @abstractmethod
    def _usual_seating(self) -> dict[str, list[str]]:
        """Those lists of the scene's `table` that follow from its cast."""

    def receive(self, values: Raw, was: Mapping[str, object], notes: Notes) -> None:
        super().receive(values, was, notes)
        if (calendar := values.get("calendar", {})).get("city"):  # which gives the rest
            values["calendar"] = {key: x for key, x in calendar.items() if key in ("now", "city")}
        for side in self.system.sides:
            self.casting.places[side] = [self.casting.received(side, x) for x in self._rows(side)]
        self._catch_up()
        self._fill()

    def _catch_up(self) -> None:
        """Allow for whatever has happened to its scene since the form was drawn."""

    def _rows(self, side: str) -> list[Raw]:
        held = self.values.get(side)
        return list(held or ()) if self.system.sides[side].is_list else [held or {}]

    def _fill(self) -> None:
        casting, dead = self.casting, {id(place) for place, _ in self.casting.dead()}
        for side, places in casting.places.items():
            if any(id(place) in dead for place in places[MOST_ROWS:]):  # so they can be removed
                places.sort(key=lambda place: id(place) not in dead)
            filled = [casting.fill(side, x, at < MOST_ROWS) for at, x in enumerate(places)]
            rows = [who for who, _ in filled]
            self.values[side] = rows if self.system.sides[side].is_list else rows[0]
            self.has_news |= any(is_news for _, is_news in filled)
        self._reseat()

    def _reseat(self) -> None:
        """Seats and secrets go with the people, but for the ticks that the GM has changed (T9)."""
        table = self.values.setdefault("table", {})
        ran = self._run_by_players()
        for key, usual in self._usual_seating().items():
            ticked, was = table.get(key, ()), self.was.get(f"table.{key}", "").splitlines()
            kept = [each for each in usual if each in ticked or each not in was]
            table[key] = list(dict.fromkeys([*kept, *(x for x in ticked if x not in was)]))
            self.was[f"table.{key}"] = form_values.text(usual)
        for (side, name), is_players in self._run_by_players().items():
            if name and is_players != ran[side, name]:
                news = "A player runs {}." if is_players else "You run {}, in secret."
                self.casting.news[side].append(news.format(name))
                self.has_news = True

    def _run_by_players(self) -> dict[tuple[str, str], bool]:
        players = self.values["table"].get("players", ())
        cast = ((side, place.name) for side, _, place in self.casting.by_path())
        return {(side, name): side in players or name in players for side, name in cast}

    def faults(self) -> list[BadInput]:
        """Those of single fields, and then those that the game finds in the rest."""
        found = super().faults()
        if dead := self.dead():
            return [*dead, *found]
        values, places = self.values, self.casting.places
        self.casting.places = deepcopy(places)
        try:
            return found + list(self._games_faults([fault.field or "" for fault in found]))
        finally:
            self.values, self.casting.places = values, places

    def _games_faults(self, wrong: list[str]) -> Iterator[BadInput]:
        """A game stops at its first fault, so it is asked again with a stand-in for each."""
        untried: dict[str, list[object]] = {}
        while len(untried) + len(wrong) <= MOST_STAND_INS:
            try:
                for path in wrong:
                    if not untried.setdefault(path, form_values.stand_ins(self.system.scene, path)):
                        return
                    self.put(path, untried[path].pop(0))
                self.what_if().scene()
                return
            except BadInput as fault:
                if untried and (isinstance(fault, Missing) or not fault.field):
                    return  # a stand-in may be to blame
                if fault.field not in untried:
                    yield fault
                wrong = [fault.field or ""]

    def dead(self) -> list[BadInput]:
        return [refusal for _, refusal in self.casting.dead()]

    # What the GM does in it

    def add_row(self, path: str) -> None:
        if path not in self.system.sides:
            super().add_row(path)
        elif self.system.sides[path].is_list:
            self._place_to_fill(path)
            self._fill()

    def _place_to_fill(self, side: str) -> Place:
        """A side's only place, or a new row that is in sight."""
        places = self.casting.places[side]
        if not self.system.sides[side].is_list:
            return places[0]
        places.insert(len(places) if len(places) < MOST_ROWS else 0, place := Place())
        return place

    def pick(self, side: str, name: str = "", entry: str = "") -> None:
        """Bring in someone of the campaign by `name`, or else a bestiary's `entry`."""
        found = None if name else bestiary.find(self.system, side, entry)
        place = self._place_to_fill(side)
        if found:
            self.casting.bring(place, found)
        else:
            self.casting.recast(side, place, name)
            place.read = {}
        if not self.system.sides[side].is_list:
            self.note(side, [])
        self.has_news = True
        self._fill()

    def put(self, path: str, value: object) -> None:
        self.values = deepcopy(self.values)  # whose groups may be a record's own
        super().put(path, value)
        cast = by_path(self.system, self.values)
        for side, at, place in self.casting.by_path():
            key = path.removeprefix(f"{at}.").partition(".")[0]
            if path.startswith(f"{at}.") and (spec := specs(self.casting.role(side)).get(key)):
                place.type_in(spec, cast[at][key])

    def read_in(self, path: str, kind: Attachment, read: Imported, replaces: bool = False) -> None:
        side = attachments.side_of(kind)
        if path == side:
            notes = self._read_crowd(side, read.fields[side], replaces)
            self.note(side, [*read.notes, *notes])
        elif kind.is_sheet:
            self._read_into(side, self._place_to_fill(side), read.fields)
            self.note(side, read.notes)
        else:  # one field's own file, such as a table, is as good as typed there
            super().read_in(path, kind, read)
        self._fill()

    def _read_into(self, side: str, place: Place, fields: Raw) -> Place:
        place.read_in(self.casting.role(side), fields)
        wants_sheet = place.id and not place.has_sheet  # they are known from another game
        if (name := name_of(fields)) and not wants_sheet:
            place.name, place.is_named = name, False
        return place

    def _read_crowd(self, side: str, rows: list[Raw], replaces: bool) -> list[str]:
        """Those in the form, then those read. Someone who is in both is as the file has them."""
        before = [place for place in self.casting.places[side] if place.name or place.typed]
        fresh = set(map(attachments.name_key, rows))
        kept = [place for place in before if fold(place.name) not in fresh]
        both = [place for place in before if fold(place.name) in fresh]
        read = [self._read_into(side, Place(), row) for row in rows]
        self.casting.places[side] = read if replaces else [*kept, *read]
        if replaces:
            return attachments.left_out([{"name": place.name} for place in before], rows)
        notes = [f"Kept from the form as well: {_names(kept)}."] if kept else []
        return notes + ([f"What the form had for {_names(both)} is replaced."] if both else [])

    def differing(self, side: str) -> list[Differing]:
        """Their records' figures are shown and kept, until the GM says to `use_given`."""
        cast, found = by_path(self.system, self.values), []
        for theirs, path, place in self.casting.by_path():
            if theirs == side and (some := [*self.casting.differences(side, place, cast[path])]):
                found.append(Differing(path, place.name, some))
        return found

    def use_given(self, path: str) -> None:
        """For whoever is at this path, or for all on a side."""
        places = {at: place for _, at, place in self.casting.by_path()}
        for each in self.differing(path.partition(".")[0]):
            for spec, _, _, is_locked in each.differences:
                if f"{each.path}.".startswith(f"{path}.") and not is_locked:
                    place = places[each.path]
                    place.type_in(spec, place.read[spec.key], spec.on_sheet)
        self._fill()

    def numbers(self, made: Scene | None = None) -> list[tuple[str, str]]:
        """The paths and labels of the fields that can be tuned, in any scene that it `made`."""
        fixed = {
            f"{path}.{key}" for _, path, place in self.casting.by_path() for key in place.locked
        }
        fields = form_values.adjustable(self.system, self.values, fixed, made)
        return [(path, label_at(self.model, FieldPath.read(path), self.values)) for path in fields]


def crowds(system: System[Scene]) -> list[str]:
    """The sides that may be too many for a form."""
    lists = (specs(system.scene)[key] for key, side in system.sides.items() if side.is_list)
    return [spec.key for spec in lists if (spec.longest or 1000) > MOST_ROWS]


def _names(places: list[Place]) -> str:
    return listed([place.name or "one unnamed" for place in places], most=attachments.MOST_NAMED)
