"""The documents of format 4 that stand for the old ones, kept in step as those change."""

from collections.abc import Collection, Iterable, Iterator

from vade.campaign.people import field_kinds
from vade.campaign.people.holds import Hold
from vade.campaign.people.persons import side_id
from vade.campaign.scenes.scenes import as_list, mark_for
from vade.campaign.storage import keys
from vade.campaign.storage.journal import NO_SCENE, Diff, Doc
from vade.campaign.storage.migrations.old import (
    OF_CHARACTER,
    PORTRAITS,
    RECORDS,
    SEATS,
    STARTS,
    OldWorld,
    Sheet,
    game_of,
    sheet_of,
)
from vade.campaign.storage.migrations.people import WhoIsWho
from vade.campaign.storage.world import World
from vade.core.scene import Character, hold_fields
from vade.core.schema.fields import specs
from vade.core.text import stored_key

Documents = Iterator[tuple[str, Doc | None]]
SOME_SCENE = -1  # players saw it, in a scene of which there is no note
LATER = 10**6  # in order, than any host that a holder's one `host` named


class Converter:
    """`old` has the old documents as of some entry, and `documents` the new."""

    def __init__(self, who: WhoIsWho, today: OldWorld) -> None:
        self.who, self.old, self.documents = who, OldWorld({}), World()
        self._finder = HoldFinder(self.old, who, today)
        self._claims: dict[str, list[Hold]] = {}  # by the key of the old document that makes them
        self._marks: dict[int, Doc] = {}
        self._holds: dict[str, Doc] = {}
        self._without_situations: set[int] = set()  # scenes that read theirs from the records

    def follow(self, entry: Doc) -> Diff:
        """Make an old entry's changes, and give what they come to."""
        if entry["kind"] == "start":
            start = f"{entry['at']} {entry.get('nonce')} {entry['id']}"
            self._marks[entry["scene"]] = mark_for(start)
        world = self._with(self.old.apply(entry))
        diff = world.diff()
        self.documents.take(world)
        return diff

    def as_stored(self, today: OldWorld) -> World:
        """The new documents, even if a damaged journal did not lead to the old ones."""
        told, kept = self.old.documents, today.documents
        astray = {key for key in told.keys() | kept.keys() if told.get(key) != kept.get(key)}
        astray -= {key for key in told if key.startswith(STARTS) and key not in kept}
        self.old.documents = kept | {key: told[key] for key in told.keys() - astray}
        return self._with(astray)

    def _with(self, touched: Iterable[str]) -> World:
        world, claims = World(self.documents), dict(self._claims)
        for old_key in sorted(touched):  # so that one campaign always converts alike
            for key, doc in self._converted(old_key):
                world.put(key, doc or None)
        if self._claims != claims:
            now = _hold_documents([hold for each in self._claims.values() for hold in each])
            for key in now | self._holds:
                world.put(key, now.get(key))
            self._holds = now
        return world

    def _converted(self, key: str) -> Documents:
        kind, _, rest = key.partition("/")
        doc = self.old.documents.get(key)
        if key.startswith(OF_CHARACTER):
            yield from self._of_character(rest)
        elif kind in ("scene", "situation"):
            yield from self._of_scene(int(rest))
        elif kind == "final":
            yield key, doc and self._final(int(rest), doc)
        elif kind == "prepared":
            yield key, doc and self._prepared(doc)
        else:
            yield keys.REVEALED + keys.EVERYONE if key == "revealed" else key, doc

    def _of_character(self, sheet: Sheet) -> Documents:
        old, record = self.old, self.old.get(RECORDS + sheet)
        if not (id := self.who.id_of.get(sheet)):
            return
        person, theirs = self.who.person(old, id), self.who.sheets_of[id]
        yield keys.PEOPLE + id, person.as_doc() if person else None
        portraits = (old.get(PORTRAITS + each) for each in theirs)
        yield keys.PORTRAITS + id, next(filter(None, portraits), None)
        yield keys.SEATS + id, {"by": "player"} if any(old.get(SEATS + x) for x in theirs) else None
        yield keys.STARTS + sheet, old.get(STARTS + sheet)
        roles = old.roles(sheet) if record else []
        yield keys.SHEETS + sheet, _as_sheet(record, roles)
        found = (self._finder.of(game_of(sheet), role, record, record["_scene"]) for role in roles)
        self._claim(RECORDS + sheet, [hold for each in found for hold in each])
        for number in sorted(self._without_situations):
            yield from self._situation_of(number, record, roles)

    def _claim(self, key: str, claimed: list[Hold]) -> None:
        if claimed:
            self._claims[key] = claimed
        else:
            self._claims.pop(key, None)

    def _of_scene(self, number: int) -> Documents:
        key, old = keys.scene_key(number), self.old
        doc, situations = dict(old.get(key)), old.get(keys.scene_key(number, keys.SITUATIONS))
        cast = list(old.cast(doc)) if doc else []
        claimed, game = list[Hold](), doc.get("system", "")
        for side, who in cast:
            if isinstance(who, dict) and not side.is_list:
                claimed += self._finder.of(game, side.role, who, number)
                doc[side.key] = _without_holds(side.role, who)
        self._claim(key, claimed)
        self._without_situations.discard(number)
        if doc and not situations:
            self._without_situations.add(number)
            named = [(side.role, filed) for side, filed in cast if isinstance(filed, str)]
            records = ((role, old.get(RECORDS + sheet_of(game, filed))) for role, filed in named)
            theirs = {x["name"]: field_kinds.situation(role, x) for role, x in records}
            situations = {"of": {filed: each for filed, each in theirs.items() if each}}
        hidden = None
        if "table" in doc:
            doc["table"] = dict(doc["table"])
            hidden = {"hidden": True} if doc["table"].pop("hidden", False) else None
        yield from ((key, doc), (keys.scene_key(number, keys.SITUATIONS), situations))
        yield keys.scene_key(number, keys.HIDDEN), hidden
        yield keys.scene_key(number, keys.MARKS), doc and self._marks.get(number, mark_for(key))

    def _situation_of(self, number: int, record: Doc, roles: list[type[Character]]) -> Documents:
        """A scene that reads its situations from the records, if this one's is now another."""
        situations = self.documents.document(keys.scene_key(number, keys.SITUATIONS)) or {}
        held = situations.get("of", {}).get(record.get("name"), {})
        if any(field_kinds.situation(role, record) != held for role in roles):
            scene = self.old.get(keys.scene_key(number))
            if scene and any(who == record["name"] for _, who in self.old.cast(scene)):
                yield from list(self._of_scene(number))

    def _final(self, number: int, doc: Doc) -> Doc:
        game = self.old.get(keys.scene_key(number)).get("system", "")
        sides, cast, found = self.old.sides(game), dict(doc["cast"]), list[Hold]()
        for path, who in doc["cast"].items():
            if side := sides.get(path.partition(".")[0]):
                record = self.old.get(RECORDS + sheet_of(game, who["name"] or ""))
                tied = who | {"_tied_in": record.get("_tied_in", {})}
                found += self._finder.of(game, side.role, tied, number, doc["cast"].values())
                cast[path] = _without_holds(side.role, who)
        return doc | {"cast": cast, "holds": _hold_documents(found)}

    def _prepared(self, doc: Doc) -> Doc:
        """It had the names of its day, and a list of those that were not the filed ones."""
        game, values = doc["system"], doc["values"]
        filed = {stored_key(name): key for key, name in doc.get("called", {}).items()}
        groups = (group for held in values.values() for group in as_list(held))
        names = [x["name"] for x in groups if isinstance(x, dict) and x.get("name")]
        people = {
            stored_key(name): self.who.id_of.get(sheet_of(game, filed.get(stored_key(name), name)))
            or self.who.named(name)
            for name in names
        }
        rest = {key: value for key, value in doc.items() if key != "called"}
        return {"sheets": {}} | rest | {"people": people}


def _without_holds(role: type[Character], values: Doc) -> Doc:
    gone = {spec.key for spec in hold_fields(role)}
    return {key: value for key, value in values.items() if key not in gone}


def _as_sheet(record: Doc, roles: list[type[Character]]) -> Doc:
    """Without its house rule, and so with no roles, every field of a record is kept."""
    sheet = {key: value for key, value in record.items() if key not in ("_retired", "_tied_in")}
    for role in roles:
        own = field_kinds.for_record(role, _without_holds(role, sheet))
        personal = [key for key, spec in specs(role).items() if spec.personal]
        sheet = {key: value for key, value in own.items() if key not in personal}
    return sheet


# The holds that the old `possessed_by`, `host` and `hosts` stood for (T7)


class HoldFinder:
    """Each hold keeps the form in which it was first found, so that it never seems to change."""

    def __init__(self, old: OldWorld, who: WhoIsWho, today: OldWorld) -> None:
        self._old, self._who = old, who
        self._order: dict[tuple[str, str], int] = {}
        self._first_scene: dict[tuple[str, str], int] = {}
        self._first = set(self._sole_hosts(today))

    def _sole_hosts(self, today: OldWorld) -> Iterator[tuple[str, str]]:
        """Others may claim the same holder, but its exorcism must stay about the same host."""
        for sheet, record in today.under(RECORDS).items():
            for spec in (spec for role in today.roles(sheet) for spec in hold_fields(role)):
                if spec.holds == "host" and spec.kind == "text" and (host := record.get(spec.key)):
                    yield self._who.id_of[sheet], self._id(game_of(sheet), host, record["_scene"])

    def of(
        self, game: str, role: type[Character], values: Doc, scene: int, final: Collection[Doc] = ()
    ) -> Iterator[Hold]:
        """Those that one character's values claim. Players could see only those on a host.

        A list of hosts may be out of date. Each host has the say, if they are in the `final` cast
        of a finished scene or, with none, have a record.
        """
        name = values.get("name")
        own = self._id(game, name, scene) if name else side_id(scene, role.side)
        called = name or role.unnamed or f"the {role.side}"
        for spec in hold_fields(role):
            for other in as_list(values.get(spec.key) or []):
                tied_in = values.get("_tied_in", {}).get(f"{spec.key} {stored_key(other)}")
                first = self._first_scene.setdefault((own, other), tied_in or scene)
                id = self._id(game, other, first)
                record = self._old.get(RECORDS + sheet_of(game, other))
                has_the_say = any(who["name"] == other for who in final) if final else record
                if spec.holds == "holder":
                    yield self._hold(id, own, other, called, tied_in or SOME_SCENE)
                elif spec.kind == "text" or not has_the_say:
                    yield self._hold(own, id, called, other, NO_SCENE)

    def _id(self, game: str, name: str, scene: int) -> str:
        if id := self._who.id_of.get(sheet_of(game, name)):
            return id
        for side in self._old.sides(game).values():
            if name == (side.role.unnamed or f"the {side.key}"):
                return side_id(scene, side.key)
        return self._who.named(name)

    def _hold(self, holder: str, host: str, by: str, of: str, seen_in: int) -> Hold:
        order = self._order.setdefault((holder, host), len(self._order) + 1)
        order += 0 if (holder, host) in self._first else LATER
        return Hold(holder, host, {"holder": by, "host": of}, seen_in, order)


def _hold_documents(holds: list[Hold]) -> dict[str, Doc]:
    """Where both ends claim a hold, the host's says whether players saw it."""
    seen_last = sorted(holds, key=lambda hold: hold.seen_in != NO_SCENE)
    return {hold.key: hold._asdict() for hold in seen_last if hold.holder != hold.host}
