"""The journal's entries, as they are stored and exported."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from secrets import randbelow
from typing import Any, Literal

from pydantic import Field
from pydantic_core import to_jsonable_python

from vade.campaign.storage.lines import Stored, StoredAccount, StoredLine
from vade.core.dice.rolls import Purpose, Rolled
from vade.core.views.log import Line
from vade.core.views.visibility import Sight
from vade.inputs.drafts import present

Doc = dict[str, Any]
# For each document, what changed, before and after (see `differences`). None is no document.
Diff = dict[str, tuple[Doc | None, Doc | None]]
# An aside is passed over by undo, and makes no move stale (T4). An echo tells a scene what a move
# elsewhere did to its people (T6, T8).
EntryKind = Literal["start", "move", "wait", "cancel", "undo", "redo", "aside", "echo", "upgrade"]
ASIDE_KINDS = ("aside", "echo", "upgrade")
ByVade = Literal["", "filler", "foe"]
FORMAT = 4

NO_SCENE = 0  # what is done to the campaign itself is journalled under this number


class Wanted(Stored):
    """The real die that a move waits for. `side` is a part, or empty if only the GM may roll."""

    die: str = Field(pattern=r"^([1-9][0-9]{0,3})?d[1-9][0-9]{0,5}$")
    side: str
    name: str
    why: str
    ask: tuple[str, ...]
    ask_once: tuple[str, ...] = ()  # the parts whose players have yet to roll (T14)
    # What others have typed for their rolls to come.
    held: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    misfit: str = ""  # why what was typed for it would not do

    def __str__(self) -> str:
        return f"{self.name} rolls {self.die} {self.why}"


class Entry(Stored):
    """One thing that was done. Only `standing` ever changes: an undone entry can be redone
    until a new move drops it, and an echo is struck while its move is undone.
    """

    id: int = 0
    scene: int
    kind: EntryKind
    standing: Literal["live", "undone", "dropped", "aside", "struck", ""] = ""
    at: datetime
    # Unlike the id it counts nothing, and no other entry has it in a copy that has gone its way.
    # It is random, since a checksum would let players work out hidden dice.
    stamp: int = Field(ge=0, lt=10**30)
    verb: str
    args: Doc = Field(default_factory=dict)
    mover: str | None = None
    by_vade: ByVade = ""  # why vade made it unasked, if it did
    rolls: tuple[Rolled, ...] = ()
    spare: tuple[tuple[Purpose, Rolled], ...] = ()  # what a mend has yet to use again (T13)
    lines: tuple[StoredLine, ...] = ()
    changes: Diff = Field(default_factory=dict)
    wanted: Wanted | None = None
    target: int | None = None  # what an undo, a redo, an echo or a mend is of
    secret: bool = False  # players are not to notice it, even by a move gone stale (T18)
    counted: bool = False  # a transcript numbers it even for those who read none of it
    earlier_rules: bool = False  # the rules of the table have changed since it was made

    def but(self, **changes: object) -> "Entry":
        return self.model_copy(update=changes)

    def seen(self, sight: Sight) -> list[Line]:
        """Its lines as this audience may read them."""
        lines = (line for stored in self.lines if (line := stored.seen(sight)))
        return [replace(line, at=self.at) if line.kind == "said" else line for line in lines]

    def is_seen(self, sight: Sight) -> bool:
        return any(line.is_seen(sight) for line in self.lines)

    @property
    def account(self) -> StoredAccount | None:
        """The curves and every roll of an advance, or of its echo."""
        return next((line.account for line in self.lines if line.account), None)

    @property
    def struck(self) -> bool:
        return self.standing in ("undone", "dropped", "struck")


def new_entry(
    scene: int, kind: EntryKind, verb: str, args: Doc | None = None, mover: str | None = None
) -> Entry:
    return Entry(
        scene=scene,
        kind=kind,
        at=present(),
        stamp=10**14 + randbelow(10**15 - 10**14),  # no scene has so large a number
        verb=verb,
        args=to_jsonable_python(args or {}),
        mover=mover,
    )


def texts_in(value: object) -> Iterator[str]:
    """Every text in a stored value, however deep, keys included."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from texts_in([*value, *value.values()])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from texts_in(item)
