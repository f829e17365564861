"""The journal's entries, as they are stored and exported."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from vade.core.dice.rolls import Rolled
from vade.core.views.log import Kind, Line
from vade.core.views.visibility import Shown

Doc = dict[str, Any]
# For each document, what changed, before and after (see `differences`). None is no document.
Diff = dict[str, tuple[Doc | None, Doc | None]]
NO_SCENE = 0  # what is done to the campaign itself is journalled under this number
NONCES = 10**6


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Told(_Stored):
    """A log line with its secrecy. Kept as text, so no later version rewords the past."""

    text: str
    rule: str = ""
    kind: Kind = "effect"
    total: int | None = None
    about: tuple[str, ...]
    otherwise: "Told | None" = None

    @classmethod
    def of(cls, shown: Shown[Line]) -> "Told":
        otherwise = cls.of(shown.otherwise) if shown.otherwise else None
        return cls(**vars(shown.item), about=shown.about, otherwise=otherwise)

    def shown(self) -> Shown[Line]:
        line = Line(self.text, self.rule, self.kind, self.total)
        return Shown(line, self.about, self.otherwise.shown() if self.otherwise else None)


class Wanted(_Stored):
    """The real die that a move waits for. `side` is empty when only the GM may roll it."""

    die: str = Field(pattern=r"^([1-9][0-9]{0,3})?d[1-9][0-9]{0,5}$")
    side: str
    name: str
    why: str
    ask: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name} rolls {self.die} {self.why}"


class Entry(_Stored):
    """One thing that was done. Only `standing` ever changes: an undone entry can be redone
    until a new move drops it.
    """

    id: int = 0
    scene: int
    kind: Literal["start", "move", "wait", "cancel", "undo", "redo"]
    standing: Literal["live", "undone", "dropped", ""] = ""
    at: datetime
    verb: str
    args: Doc = {}
    mover: str | None = None
    rolls: tuple[Rolled, ...] = ()
    lines: tuple[Told, ...] = ()
    changes: Diff = {}
    wanted: Wanted | None = None
    target: int | None = None  # what an undo or a redo is of
    nonce: int = Field(0, ge=0, lt=NONCES)

    @property
    def stamp(self) -> int:
        """Like `id`, but not shared by another entry in a copy of the file that has gone its way.

        It is random rather than a checksum, which would let players work out hidden dice.
        """
        return self.nonce * 10**9 + self.id

    @property
    def struck(self) -> bool:
        return self.standing in ("undone", "dropped")
