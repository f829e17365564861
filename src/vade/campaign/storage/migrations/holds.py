"""The holds that the old `possessed_by`, `host` and `hosts` stood for (T7)."""

from collections.abc import Collection, Iterator

from vade.campaign.people.holds import Hold
from vade.campaign.people.persons import side_id
from vade.campaign.scenes.scenes import as_list
from vade.campaign.storage.journal import NO_SCENE, Doc
from vade.campaign.storage.migrations.old import RECORDS, OldWorld, game_of, sheet_of
from vade.campaign.storage.migrations.people import WhoIsWho
from vade.core.scene import Character, hold_fields
from vade.core.text import stored_key

SOME_SCENE = -1  # players saw it, in a scene of which there is no note
LATER = 10**6  # in order, than any host that a holder's one `host` named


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


def as_documents(holds: list[Hold]) -> dict[str, Doc]:
    """Where both ends claim a hold, the host's says whether players saw it."""
    seen_last = sorted(holds, key=lambda hold: hold.seen_in != NO_SCENE)
    return {hold.key: hold._asdict() for hold in seen_last if hold.holder != hold.host}
