"""Files that are attached to a command, and so come as bytes with no path."""

from collections.abc import Mapping

from vade.app.named_files import File
from vade.core.errors import BadInput, located
from vade.core.scene import Scene
from vade.core.schema.changes import Change, FieldPath
from vade.core.schema.coerce import Raw
from vade.core.system import System
from vade.core.text import listed, quoted
from vade.inputs import attachments, scene_files
from vade.inputs.attachments import Notes


def read(
    system: System[Scene], given: Mapping[str, File], before: Raw | None = None
) -> tuple[list[Change], Notes]:
    """The changes that files make, each by the path of its attachment, and what to check.

    `before` are the values of the scene that they change.
    """
    known = {attachment.path: attachment for attachment in system.file_attachments}
    changes: list[Change] = []
    notes: Notes = []
    for path, file in given.items():
        if path not in known:
            takes = f"It takes {listed(list(known))}." if known else ""
            raise BadInput(f"{system.title} takes no file as {quoted(path)}. {takes}")
        attachment = known[path]
        with located(file.name):
            if not file.name.lower().endswith(attachment.suffixes):
                raise BadInput(
                    f"{attachment.label}: attach a {listed(attachment.suffixes, 'or')} file."
                )
            imported = attachments.read(attachment, file.data, file.name)
        changes += scene_files.as_changes(system, attachment, FieldPath.read(path), imported)
        notes += attachments.notes_of(attachment, imported, before or {})
    return changes, notes


def read_for_side(system: System[Scene], side: str, file: File) -> tuple[list[Change], Notes]:
    """Their sheet or their table."""
    own = [each.path for each in system.file_attachments if each.path.startswith(f"{side}.")]
    if not own:
        raise BadInput(f"There is no file for this side of {system.title}.")
    return read(system, {own[0]: file})
