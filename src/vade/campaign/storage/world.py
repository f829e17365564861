"""The campaign's documents as one move sees them, and the difference that it makes."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from vade.campaign.storage import differences
from vade.campaign.storage.journal import Diff, Doc

if TYPE_CHECKING:
    from vade.campaign.storage.store import Store

T = TypeVar("T")


class World:
    """Changes laid over a source, which they do not touch. With no source, it starts empty."""

    def __init__(self, source: "Store | World | None" = None) -> None:
        self._source = source
        self._read: dict[str, Doc | None] = {}
        self.written: dict[str, Doc | None] = {}
        self.indexes: dict[str, Any] = {}  # worked out from the documents, until `apply`

    @classmethod
    def of(cls, documents: Mapping[str, Doc | None]) -> "World":
        world = cls()
        world.written.update(documents)
        return world

    def original(self, key: str) -> Doc | None:
        if key not in self._read:
            self._read[key] = self._source.document(key) if self._source else None
        return self._read[key]

    def document(self, key: str) -> Doc | None:
        return self.written[key] if key in self.written else self.original(key)

    def documents(self, prefix: str = "") -> dict[str, Doc]:
        found = self._source.documents(prefix) if self._source else {}
        self._read |= found
        merged: Mapping[str, Doc | None] = {**found, **self.written}
        return {key: doc for key, doc in sorted(merged.items()) if doc and key.startswith(prefix)}

    def several(self, keys: Sequence[str]) -> list[Doc | None]:
        """Each one's `document`, read at one go."""
        if self._source and (unread := [key for key in keys if key not in self._read]):
            self._read.update(zip(unread, self._source.several(unread), strict=True))
        return list(map(self.document, keys))

    def keys(self, prefix: str) -> list[str]:
        """Those of `documents(prefix)`, without reading any."""
        found = {*(self._source.keys(prefix) if self._source else ()), *self.written}
        return sorted(x for x in found if x.startswith(prefix) and self.written.get(x, True))

    def numbers(self, kind: str) -> list[int]:
        """The scenes that have a document of this kind."""
        return sorted(int(key.removeprefix(kind)) for key in self.keys(kind))

    def cached(self, name: str, make: Callable[["World"], T], prefix: str = "") -> T | None:
        """`Store.cached`, unless a document under the `prefix` that `make` reads has changed."""
        is_changed = any(key.startswith(prefix) for key in self.written)
        return self._source.cached(name, make, prefix) if self._source and not is_changed else None

    def put(self, key: str, doc: Doc | None) -> None:
        self.written[key] = doc

    def diff(self) -> Diff:
        """Only the fields that changed, so that the journal grows by what happened."""
        diff: Diff = {}
        for key, after in self.written.items():
            before = self.original(key)
            if before is not None and after is not None:
                before, after = differences.difference(before, after)
            if before != after:
                diff[key] = before, after
        return diff

    def misfit(self, diff: Diff) -> str | None:
        """The key of a document that is not as the difference expects to find it."""
        for key, (before, after) in diff.items():
            doc = self.document(key)
            if doc is None or before is None or after is None:
                if doc != before:
                    return key
            elif not differences.fits(doc, before, after):
                return key
        return None

    def take(self, inner: "World") -> None:
        """Make the changes that were made to a world laid over this one."""
        self.indexes.clear()
        self.written |= inner.written

    def apply(self, diff: Diff) -> None:
        self.indexes.clear()
        for key, (before, after) in diff.items():
            if before is not None and after is not None:
                after = differences.applied(self.document(key) or {}, before, after)
            self.put(key, after)


def inverse(diff: Diff) -> Diff:
    return {key: (after, before) for key, (before, after) in diff.items()}
