"""Any form between two requests: what it shows, what it first showed, and what it has read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from vade.app import house_numbers
from vade.app.forms import values as form_values
from vade.app.session import Session
from vade.core.attachments import Attachment, Imported
from vade.core.errors import BadInput
from vade.core.rulesets import Ruleset, given_in, groups
from vade.core.scene import Scene
from vade.core.schema.changes import Changes, FieldPath
from vade.core.schema.coerce import Raw, tidy
from vade.core.schema.faults import faults_in
from vade.core.schema.fields import Model
from vade.core.system import System
from vade.inputs.attachments import Notes, side_of


class Form:
    """A face calls `open` to show it first, and `receive` with what comes back.

    It `has_news` when it now shows something that the GM must see before it is used.
    """

    def __init__(
        self, session: Session, system: System[Scene], model: type[Model], values: Raw
    ) -> None:
        self._session, self.system, self.model, self.values = session, system, model, values
        self.zone = session.as_gm().calendar().place.zone
        self.was: dict[str, str] = {}
        self.notes: Notes = []
        self.has_news = False

    def open(self) -> None:
        self.was = form_values.snapshot(self.model, self.values, self.zone)

    def receive(self, values: Raw, was: Mapping[str, object], notes: Notes) -> None:
        self.values, self.notes = values, notes
        self.was = {path: str(text) for path, text in was.items()}

    @property
    def changes(self) -> Changes:
        return form_values.changes(self.model, self.values, self.was, self.zone)

    @property
    def ruleset(self) -> Ruleset:
        """The one that its labels follow: its own or, failing that, the campaign's."""
        model = self.system.scene
        if self.model is model:
            with suppress(BadInput):
                typed = {key: self.values[key] for key in groups(model) if key in self.values}
                return Ruleset.checked(model, given_in(model, tidy(model, typed)))
        return house_numbers.of_campaign(self._session, self.system)

    def faults(self) -> list[BadInput]:
        return faults_in(self.model, self.values)

    def add_row(self, path: str) -> None:
        """At the end, unless it would be out of sight there."""
        held, key = form_values.holder(self.values, path)
        if isinstance(rows := held.get(key, []), list):
            held[key] = [*rows, {}] if len(rows) < form_values.MOST_ROWS else [{}, *rows]

    def put(self, path: str, value: object) -> None:
        """As if it had been typed."""
        held, key = form_values.holder(self.values, path)
        held[key] = value

    def read_in(self, path: str, kind: Attachment, read: Imported, replaces: bool = False) -> None:
        """Put a file's fields beside `path`. A crowd joins the form's, unless it `replaces` it."""
        for key, value in read.fields.items():
            self.put(str(FieldPath.read(path).beside(key)), value)
        self.note(side_of(kind), read.notes)

    def note(self, side: str, notes: Sequence[str]) -> None:
        """Replace what is noted about a side, now that its values have been replaced."""
        others = [(about, note) for about, note in self.notes if about != side]
        self.notes = others + [(side, note) for note in notes]
        self.has_news |= bool(notes)
