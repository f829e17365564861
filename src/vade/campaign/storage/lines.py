"""The lines of the log as they are stored: as text, with all that their secrecy depends on."""

from collections.abc import Callable, Collection
from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, NaiveDatetime, model_validator

from vade.core.phrases import PLAIN, FieldName, Fragment, Mention, Phrase, word
from vade.core.time.account import Account, ClosingLine
from vade.core.views.log import Line, LineKind
from vade.core.views.visibility import Shown, Sight


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Writing(NamedTuple):
    """What a line is stored with, so that it outlasts a new name or a change of places."""

    id_of: Callable[[Mention], str]
    topics: Callable[[tuple[str, ...]], tuple[str, ...]]  # with people in place of their parts
    by_gm: Collection[str] = ()  # texts that the GM wrote, which the line may quote
    by_player: Collection[str] = ()


class Reference(Stored):
    """Where a line's text speaks of a character or a field."""

    start: int = Field(ge=0)
    end: int = Field(ge=0)
    side: str = ""
    named: bool = False
    who: str = ""  # the id of a person, or of a one-off
    label: str = ""  # of a field

    def part(self, text: str, sight: Sight) -> Mention | FieldName:
        said = text[self.start : self.end]
        if self.label:
            return FieldName(said, self.label)
        name = sight.renames.get(self.who)
        return Mention(self.side, name or said, self.named or bool(name))


class StoredLine(Stored):
    """A log line with its secrecy. Kept as text, so no later version rewords the past."""

    text: str
    references: tuple[Reference, ...] = ()
    rule: str = ""
    kind: LineKind = "effect"
    total: int | None = None
    about: tuple[str, ...]
    otherwise: "StoredLine | None" = None
    quotes_gm: bool = False  # so a true name may be in it in any spelling
    typed: tuple[tuple[int, int], ...] = ()  # where it quotes a player
    account: "StoredAccount | None" = None  # on an advance's closing line

    @classmethod
    def of(cls, shown: Shown[Line], writing: Writing) -> "StoredLine":
        line, text, references = shown.item, "", []
        for part in Phrase.of(line.phrase).parts():
            start, text = len(text), text + word(part, PLAIN)
            if isinstance(part, Mention):
                who = writing.id_of(part)
                references.append(
                    Reference(start=start, end=len(text), side=part.side, named=part.named, who=who)
                )
            elif isinstance(part, FieldName):
                references.append(Reference(start=start, end=len(text), label=part.label))
        account = line.account if isinstance(line, ClosingLine) else None
        return cls(
            text=text,
            references=tuple(references),
            rule=line.rule,
            kind=line.kind,
            total=line.total,
            about=writing.topics(shown.about),
            otherwise=cls.of(shown.otherwise, writing) if shown.otherwise else None,
            quotes_gm=quotes(text, writing.by_gm),
            typed=spans(text, writing.by_player),
            account=StoredAccount.of(account, writing) if account else None,
        )

    def is_seen(self, sight: Sight) -> bool:
        return sight.sees(*self.about) or bool(self.otherwise and self.otherwise.is_seen(sight))

    def seen(self, sight: Sight) -> Line | None:
        """As this audience may read it, with the names that it knows people by now."""
        if not sight.sees(*self.about):
            return self.otherwise.seen(sight) if self.otherwise else None
        parts: list[Fragment] = []
        done = 0
        for reference in self.references:
            parts += [self.text[done : reference.start], reference.part(self.text, sight)]
            done = reference.end
        phrase = Phrase.of(*parts, self.text[done:])
        if sight.aliases:
            typed = "\n".join(self.text[start:end] for start, end in self.typed)
            phrase = sight.aliases.in_line(phrase, typed=typed, loosely=self.quotes_gm)
        return Line(phrase, self.rule, self.kind, self.total)


def quotes(text: str, written: Collection[str]) -> bool:
    """A line may give a text a capital, or spaces for its underscores."""
    text = text.casefold().replace("_", " ")
    return any(each and each.casefold().replace("_", " ") in text for each in written)


def spans(text: str, written: Collection[str]) -> tuple[tuple[int, int], ...]:
    found = ((text.find(each), len(each)) for each in written if each)
    return tuple((start, start + length) for start, length in found if start >= 0)


class StoredTrack(Stored):
    title: StoredLine
    points: tuple[tuple[NaiveDatetime, int], ...] = Field(min_length=1)


class StoredAccount(Stored):
    """An advance's `Account`, as it is stored."""

    start: NaiveDatetime
    end: NaiveDatetime
    lines: tuple[StoredLine, ...] = ()
    rows: tuple[tuple[NaiveDatetime, tuple[int, ...]], ...] = ()
    tracks: tuple[StoredTrack, ...] = ()
    rest: str = Field("", max_length=100)

    @classmethod
    def of(cls, account: Account, writing: Writing) -> "StoredAccount":
        lines = [StoredLine.of(line, writing) for line in account.lines]
        tracks = [
            StoredTrack(title=StoredLine.of(title, writing), points=tuple(points))
            for title, points in account.tracks
        ]
        return cls.model_validate(account._asdict() | {"lines": lines, "tracks": tracks})

    @model_validator(mode="after")
    def _has_every_line(self) -> Self:
        if not all(0 <= at < len(self.lines) for _, row in self.rows for at in row):
            raise ValueError("a row refers to a line that is not there")
        return self
