"""The controls that bring a file, or a table that was pasted, into a form."""

from dataclasses import dataclass
from typing import Any

from vade.app.forms.form import Form
from vade.app.forms.values import text
from vade.app.reports.field_words import in_full
from vade.core.attachments import Attachment, Imported
from vade.core.errors import VadeError, located
from vade.core.schema.coerce import Raw
from vade.core.text import clean
from vade.faces.web.request import PageRequest
from vade.inputs import attachments

# The names of a FileInput's controls are these, each followed by its path.
FILE, PASTE, REPLACE, SHOWN = "_file.", "_paste.", "_replace.", "_shown."


@dataclass
class FileInput:
    """A place in a form that takes a file. Its fields go beside `path`.

    After `load`, it either `was_read` or may have a `fault`.
    """

    path: str
    attachment: Attachment
    fault: VadeError | None = None
    was_read: bool = False

    @property
    def side(self) -> str:
        return attachments.side_of(self.attachment)

    @property
    def can_be_pasted(self) -> bool:
        return attachments.can_be_pasted(self.attachment)

    @property
    def is_crowd(self) -> bool:
        return self.attachment.path == self.side

    def held(self, values: Raw) -> list[Any]:
        """The rows that the form has of a table or a crowd."""
        *steps, key = self.path.split(".")
        for step in steps:
            values = values.get(step, {})
        return [row for row in values.get(key) or () if row]

    def shown(self, values: Raw) -> str:
        """What the field's own box shows, so that `load` can tell if that has been edited."""
        return text(self.held(values))

    def load(self, request: PageRequest, form: Form, ours: bool = False) -> None:
        """Put into the form what was uploaded, pasted or written, or else one of `ours`."""
        if is_edited := self._is_edited(request):
            form.note(self.side, [])
        ours = ours and bool(self.attachment.built_in)
        if ours or FILE + self.path in request.uploads:
            control = FILE + self.path
        elif request.text(PASTE + self.path):
            control = PASTE + self.path
        elif is_edited and request.text(self.path):
            control = self.path
        else:
            return
        try:
            imported = self.attachment.built_in[0].read() if ours else self._read(request, control)
        except VadeError as error:
            error.phrase, error.where, error.field = in_full(error), "", control
            self.fault = error
            return
        is_as_typed = [*imported.fields.values()] == [_lines(request, self.path)]
        if control != self.path or not is_as_typed:
            self.was_read = True
            replaces = request.says_yes(REPLACE + self.path)
            form.read_in(self.path, self.attachment, imported, replaces)

    def _is_edited(self, request: PageRequest) -> bool:
        if self.is_crowd or not self.can_be_pasted:
            return False
        return _lines(request, self.path) != _lines(request, SHOWN + self.path)

    def _read(self, request: PageRequest, control: str) -> Imported:
        if control != FILE + self.path:
            return attachments.read_pasted(self.attachment, request.sent[control])
        upload = request.uploads[control]
        with located(upload.name):
            imported = attachments.read(self.attachment, upload.data, upload.name)
        return Imported(imported.fields, [f"Read from {clean(upload.name)}.", *imported.notes])


def _lines(request: PageRequest, control: str) -> list[str]:
    return [line.strip() for line in request.text(control).splitlines() if line.strip()]
