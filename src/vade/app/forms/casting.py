"""Filling in a scene's form for whoever is named in it: what it shows is what is played (T6)."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import tzinfo
from typing import NamedTuple

from vade.app.forms.places import PLACE, Place
from vade.app.forms.values import default, shown, text, texts
from vade.campaign.people import casting, field_kinds
from vade.campaign.people.sheets import Sheets, are_alike
from vade.campaign.storage.world import World
from vade.core.attachments import AS_READ
from vade.core.errors import BadInput
from vade.core.scene import Character, Scene
from vade.core.schema.coerce import Raw, tidy
from vade.core.schema.fields import Spec, specs
from vade.core.system import System
from vade.core.text import clean, fold, listed
from vade.inputs.bestiary import BestiaryEntry


class Difference(NamedTuple):
    """A field that a file gives otherwise than the record, which is `kept`."""

    spec: Spec
    kept: str
    given: str
    is_locked: bool


class Casting:
    """The places of a form, by side.

    Those in the scene `before` come back as they were there, if they are named again. If that is
    `underway`, they are as it has them, whatever has befallen them.
    """

    def __init__(
        self, world: World, system: System[Scene], zone: tzinfo, before: Raw, underway: bool
    ) -> None:
        self.system, self.zone, self._underway = system, zone, underway
        self._sheets = Sheets(world, system.name)
        self._records: dict[tuple[str, str], Raw] = {}
        self._before = {
            fold(who.get("name") or "") or f"#{path}": who
            for path, who in casting.by_path(system, before).items()
        }
        self.places: dict[str, list[Place]] = {side: [] for side in system.sides}
        self.news: dict[str, list[str]] = defaultdict(list)  # what was filled in, by side

    def by_path(self) -> Iterator[tuple[str, str, Place]]:
        """Each place, after its side and its path."""
        for side, places in self.places.items():
            for number, place in enumerate(places, 1):
                yield side, f"{side}.{number}" if self.system.sides[side].is_list else side, place

    def role(self, side: str) -> type[Character]:
        return self.system.sides[side].role

    def offered(self, side: str) -> list[str]:
        """Who could take this side: first those who have played its like, last the strangers."""
        sheets, role = self._sheets, self.role(side)

        def rank(name: str) -> int:
            if not (doc := sheets.doc(name)):
                return 2
            return 0 if any(are_alike(role, each) for each in sheets.roles(doc)) else 1

        return sorted((x.name for x in sheets.people if not (x.dead or x.retired)), key=rank)

    # Who is where

    def place_for(self, side: str, who: Raw, *, is_prepared: bool = False) -> Place:
        """For a character with whom the form opens. What was prepared counts as typed."""
        role, place = self.role(side), Place(name=name_of(who))
        own = _own(role, casting.without_old_copies(self._sheets, who))
        if is_prepared:
            place.read = {AS_READ: who[AS_READ]} if who.get(AS_READ) else {}
            place.given = field_kinds.likeness(role, own) if place.name else {}
            beneath = self._beneath(side, place)
            place.base = texts(role, beneath, self.zone)
            place.take_edits(role, beneath | own, self.zone)
            place.seen = None
        elif not self._as_before(side, place):
            place.given = own
        return place

    def received(self, side: str, who: Raw) -> Place:
        """From a character's fields as the form sent them back."""
        role, name = self.role(side), name_of(who)
        place = Place.carried(who.get(PLACE, {"base": texts(role, {}, self.zone)}))
        if place.base is not None:
            place.take_edits(role, who, self.zone)
            if fold(name) != fold(place.name):
                self.recast(side, place, name)
                place.is_named = True
                return place
            place.name = name
        if person := self._sheets.people.by_id(place.id):
            place.name = person.name
        if self._has_sheet(place.name) and not place.has_sheet:
            place.meet_record(role)
        elif place.has_sheet and not self._has_sheet(place.name):  # their scene was discarded
            place.given = _own(role, who)
        return place

    def recast(self, side: str, place: Place, name: str) -> None:
        """Put someone else in a place. If they have no sheet, they take the last one's (T6)."""
        if self._has_sheet(place.name):
            beneath = _own(self.role(side), self._beneath(side, place))
            place.given = field_kinds.likeness(self.role(side), beneath)
            if not self._has_sheet(name):
                self.news[side].append(
                    f"{name or 'This'} is someone new, with the same sheet and nothing else. "
                    "To correct a name, rename them on their own page."
                )
        elif not place.name:
            place.given |= self._as_before(side, place)
        place.name, place.is_named, place.is_recast = name, False, True

    def bring(self, place: Place, entry: BestiaryEntry) -> None:
        """Someone who was named, and has no sheet, takes its figures. Otherwise it comes itself."""
        if not (place.name and (place.is_named or place.id)) or self._has_sheet(place.name):
            place.name, place.is_named = entry.name, False
        place.given, place.read = _own(self.role(entry.side), entry.fields), {}
        place.is_recast = True
        self.news[entry.side] = [f"{entry.name}, from the bestiary. {entry.about}"]

    def dead(self) -> Iterator[tuple[Place, BadInput]]:
        for side, path, place in self.by_path():
            person = self._sheets.people.named(place.name)
            if person and person.dead and not self._stands(side, place):
                yield place, casting.refusal_of_dead(person, path)

    # Their values

    def _has_sheet(self, name: str) -> bool:
        return bool(self._sheets.doc(name))

    def _as_before(self, side: str, place: Place) -> Raw:
        who = self._before.get(fold(place.name) or f"#{side}")
        return _own(self.role(side), who) if who else {}

    def _stands(self, side: str, place: Place) -> bool:
        return self._underway and bool(self._as_before(side, place))

    def _record(self, side: str, place: Place) -> Raw:
        if (key := (side, place.name)) not in self._records:
            role = self.role(side)
            self._records[key] = tidy(role, self._sheets.record(role, place.name) or {})
        return self._records[key]

    def _held(self, side: str, place: Place) -> Raw:
        """What the campaign has of them. Without a sheet that is only an alias, a host or such."""
        record, has_sheet = self._record(side, place), self._has_sheet(place.name)
        return {key: x for key, x in record.items() if key != "name" and (x or has_sheet)}

    def _brought(self, side: str, place: Place, held: Raw) -> Raw:
        """What the form has for them, besides what is `held` and what was typed."""
        given = {} if self._has_sheet(place.name) else place.given
        before = self._as_before(side, place)
        layers = before | place.read if not place.name else place.read | before
        return {
            key: value
            for key, value in (given | layers).items()
            if key in before or key not in held
        }

    def _beneath(self, side: str, place: Place) -> Raw:
        held = self._held(side, place)
        return held | self._brought(side, place, held)

    def fill(self, side: str, place: Place, in_sight: bool) -> tuple[Raw, bool]:
        """The values that a place shows now, and whether the GM has yet to see them."""
        role, beneath = self.role(side), self._beneath(side, place)
        who, was_locked = place.over(role, beneath), place.locked
        person = self._sheets.people.named(place.name)
        place.locked = []
        if person and not self._stands(side, place):
            record = self._record(side, place)
            who = casting.over_record(self._sheets, role, record, who)
            place.locked = list(casting.fixed(self._sheets, role, record))
        place.id, place.name = (person.id, person.name) if person else ("", place.name)
        place.has_sheet = self._has_sheet(place.name)
        place.base = texts(role, beneath, self.zone) if in_sight else None
        is_news = self._tell(side, place, who | {"name": None}, [*was_locked, *place.locked])
        place.seen, place.is_recast = None, False
        return who | ({"name": place.name} if place.name else {}), is_news

    def to_give(self, side: str, place: Place, who: Raw) -> Raw:
        """Of the values that a place shows, those that its record would not bring anyway."""
        known, typed = specs(self.role(side)), place.typed_fields
        own = {"name", *self._brought(side, place, self._held(side, place)), *typed}
        given = {key: x for key, x in who.items() if key in own}
        if read := given.get(AS_READ):  # what the GM typed is meant, whatever a file had
            given[AS_READ] = {key: x for key, x in read.items() if key not in typed}
        return {key: x for key, x in given.items() if key not in place.locked or known[key].holds}

    def differences(self, side: str, place: Place, who: Raw) -> Iterator[Difference]:
        role = self.role(side)
        for spec in shown(role) if place.read and place.id else ():
            if spec.key not in place.read or spec.key in place.typed:
                continue
            kept, given = who.get(spec.key, default(spec)), place.read[spec.key]
            if spec.on_sheet:
                kept = [each for each in kept if each in spec.on_sheet]
            if texts(role, {spec.key: kept}, self.zone) != texts(
                role, {spec.key: given}, self.zone
            ):
                both = (self._in_words(spec, each) for each in (kept, given))
                yield Difference(spec, next(both), next(both), spec.key in place.locked)

    def _in_words(self, spec: Spec, value: object) -> str:
        if spec.kind == "bool":
            return "yes" if value in (True, "true") else "no"
        words = text(value, self.zone).replace("\n", ", ")
        return (words.replace("_", " ") if spec.choices else words)[:100] or "nothing"

    def _tell(self, side: str, place: Place, who: Raw, locked: list[str]) -> bool:
        """Say what was filled in, and whether anything was."""
        if not place.is_recast and (place.seen is None or self._stands(side, place)):
            return False
        now = texts(self.role(side), who, self.zone)
        before = now if place.seen is None else place.seen
        is_changed = any(key not in locked for key, _ in now.items() ^ before.items())
        if not (is_changed or (place.is_recast and place.has_sheet)):
            return False
        if place.id:
            how = "Filled in" if place.is_recast else "Brought up to date"
            self.news[side].append(f"{how} from the campaign's record of {place.name}.")
        if kept := list(self._kept(side, place, now)):
            self.news[side].append(f"Kept as you typed: {listed(kept, most=12)}.")
        return True

    def _kept(self, side: str, place: Place, now: dict[str, str]) -> Iterator[str]:
        base = place.base or {}
        for key, spec in specs(self.role(side)).items():
            if key in place.typed and now.get(key) != base.get(key):
                beneath = base.get(key, text(spec.default))
                is_figure = beneath and spec.kind in ("int", "float")
                yield f"{spec.label} (in place of {beneath})" if is_figure else spec.label


def name_of(who: Raw) -> str:
    return clean(str(who.get("name") or ""))


def _own(role: type[Character], who: Raw) -> Raw:
    """The values that a form has fields for, but for the name."""
    keys = {spec.key for spec in shown(role)} - {"name"}
    return {key: value for key, value in who.items() if key in keys}
