"""The journal's entries, as they are stored and exported."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from vade.core.dice.rolls import Rolled
from vade.core.phrases import PLAIN, FieldName, Mention, Part, Phrase, word
from vade.core.views.log import Line, LineKind
from vade.core.views.visibility import Shown

Doc = dict[str, Any]
# For each document, what changed, before and after (see `differences`). None is no document.
Diff = dict[str, tuple[Doc | None, Doc | None]]
EntryKind = Literal["start", "move", "wait", "cancel", "undo", "redo"]

NO_SCENE = 0  # what is done to the campaign itself is journalled under this number
NONCES = 10**6


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Reference(_Stored):
    """Where a line's text speaks of a character or a field."""

    start: int = Field(ge=0)
    end: int = Field(ge=0)
    side: str = ""
    named: bool = False
    label: str = ""  # of a field

    def part(self, text: str) -> Mention | FieldName:
        said = text[self.start : self.end]
        return FieldName(said, self.label) if self.label else Mention(self.side, said, self.named)


class StoredLine(_Stored):
    """A log line with its secrecy. Kept as text, so no later version rewords the past."""

    text: str
    references: tuple[Reference, ...] = ()
    rule: str = ""
    kind: LineKind = "effect"
    total: int | None = None
    about: tuple[str, ...]
    otherwise: "StoredLine | None" = None

    @classmethod
    def of(cls, shown: Shown[Line]) -> "StoredLine":
        line, text, references = shown.item, "", []
        for part in Phrase.of(line.phrase).parts():
            start, text = len(text), text + word(part, PLAIN)
            if isinstance(part, Mention):
                references.append(
                    Reference(start=start, end=len(text), side=part.side, named=part.named)
                )
            elif isinstance(part, FieldName):
                references.append(Reference(start=start, end=len(text), label=part.label))
        return cls(
            text=text,
            references=tuple(references),
            rule=line.rule,
            kind=line.kind,
            total=line.total,
            about=shown.about,
            otherwise=cls.of(shown.otherwise) if shown.otherwise else None,
        )

    def shown(self) -> Shown[Line]:
        parts: list[Part] = []
        done = 0
        for reference in self.references:
            parts += [self.text[done : reference.start], reference.part(self.text)]
            done = reference.end
        line = Line(Phrase.of(*parts, self.text[done:]), self.rule, self.kind, self.total)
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
    kind: EntryKind
    standing: Literal["live", "undone", "dropped", ""] = ""  # "" for what cannot be undone
    at: datetime
    verb: str
    args: Doc = {}
    mover: str | None = None
    rolls: tuple[Rolled, ...] = ()
    lines: tuple[StoredLine, ...] = ()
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
