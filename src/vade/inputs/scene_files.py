"""Scene files and the files that they name. A path is opened only when a folder is given."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from vade import systems
from vade.core.attachments import LARGEST_FILE, Attachment, Imported
from vade.core.errors import BadInput, FileTooLarge, TooLarge, located
from vade.core.scene import Scene
from vade.core.schema.changes import Change, Changes, FieldPath, How
from vade.core.schema.coerce import Raw, tidy
from vade.core.spreadsheets.text import LARGEST_TEXT, decode
from vade.core.system import System
from vade.core.text import fold, listed, nearest, quoted
from vade.inputs import attachments, bestiary
from vade.inputs.attachments import Notes, Opener
from vade.inputs.drafts import Draft

DEEPEST = 20
TOO_DEEP = f"A scene may nest at most {DEEPEST} deep."
# tomllib needs memory by the square of a dotted key's length.
_LONG_KEY = re.compile(
    rf"""\.(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){{{DEEPEST}}}"""
)


def read_bytes(path: Path, largest: int = LARGEST_FILE) -> bytes:
    data = _first_bytes(path, largest + 1)
    if len(data) > largest:
        raise FileTooLarge(largest)
    return data


def _first_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except FileNotFoundError:
        raise BadInput("There is no such file.") from None
    except (OSError, ValueError) as error:
        raise BadInput(f"It cannot be read: {getattr(error, 'strerror', error)}.") from None


def folder(path: Path) -> Opener:
    """Opens files beside a scene. Of a huge one it reads enough for its reader to refuse it."""

    def open_file(name: str) -> bytes:
        # A scene written on Windows may part its folders with backslashes.
        relative = Path(PureWindowsPath(name).as_posix()).expanduser()
        return _first_bytes(path / relative, LARGEST_FILE + 1)

    return open_file


def no_files(name: str) -> bytes:
    raise BadInput("A file cannot be named here. Upload it instead.")


def example(name: str, *, party: bool = False) -> Draft:
    system = systems.find(name)
    return Draft(system, tidy(system.scene, tomllib.loads(example_text(system, party))))


def example_text(system: System[Scene], party: bool) -> str:
    if party and not system.party_example:
        raise BadInput(f"{system.title} has no example for a party.")
    return system.party_example if party else system.example


def open_scene(name: str | Path) -> Draft:
    """A scene file or, if there is no such file, the example of the game of that name."""
    path = Path(name)
    with located(str(name)):
        try:
            data = read_bytes(path, LARGEST_TEXT)
        except BadInput:
            if fold(str(name)) in systems.names():
                return example(str(name))
            if not path.suffix and path.name == str(name):
                hint = nearest(path.name, systems.names())
                raise BadInput(f"There is no such file or example. {hint}") from None
            raise
        draft = read_scene(data, path.name, folder(path.parent))
    return replace(draft, origin=str(name))


def read_scene(data: bytes, file_name: str, opener: Opener = no_files) -> Draft:
    if file_name.lower().endswith((".hdc", ".csv", ".tsv", ".md", ".xlsx", ".vade")):
        raise BadInput("This is not a scene, which is TOML or JSON. Start one with: vade new GAME")
    text, notes = decode(data)
    text = text.replace("\xa0", " ")  # as pasted from a web page
    try:
        written = read_json(text) if file_name.lower().endswith(".json") else read_toml(text)
    except RecursionError:
        raise TooLarge(TOO_DEEP) from None
    refuse_depth(written)
    read = draft(written, opener)
    return replace(read, notes=[*(("", note) for note in notes), *read.notes])


def read_json(text: str) -> Any:
    def once_each(pairs: list[tuple[str, Any]]) -> Raw:
        table: Raw = {}
        for key, value in pairs:
            if key in table:
                raise BadInput("This is given twice. Keep one.", field=key[:60])
            table[key] = value
        return table

    try:
        return json.loads(text, object_pairs_hook=once_each)
    except ValueError as error:
        raise BadInput(f"This is not JSON: {str(error)[:200]}.") from None


def read_toml(text: str) -> Raw:
    if _LONG_KEY.search(text):
        raise TooLarge(TOO_DEEP)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        hint = "Write key = value, with text in straight quotes and true or false in lower case."
        at = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(at[1]) - 1] if at else text.rstrip().rpartition("\n")[2]
        if "\\" in line:
            hint = "Put a Windows path in 'single quotes'."
        raise BadInput(f"This is not TOML: {str(error)[:200]}, in {quoted(line)}. {hint}") from None


def refuse_depth(value: object, deepest: int = DEEPEST) -> None:
    if isinstance(value, dict | list):
        if not deepest:
            raise TooLarge(TOO_DEEP)
        items = value.values() if isinstance(value, dict) else value
        for item in items:
            refuse_depth(item, deepest - 1)


def draft(written: object, opener: Opener = no_files) -> Draft:
    """From the values of a scene, however they are spelt."""
    if not isinstance(written, Mapping):
        raise BadInput("A scene is a group of fields, starting with system.")
    if (key := _key(written, "system")) is None:
        raise BadInput(f"Name the game: {listed(systems.names(), 'or')}.", field="system")
    system, values = systems.find(str(written[key])[:100]), dict(written)
    notes: Notes = []
    for attachment in system.file_attachments:
        side, _, field = attachment.path.rpartition(".")
        for label, holder in _holders(values, side):
            key = _key(holder, field) or ""
            with located(label):
                imported = _import(attachment, holder.get(key), opener)
            if imported:
                del holder[key]
                # What a file leaves empty must not empty a record's field (T6).
                given = {key: v for key, v in imported.fields.items() if v is not None}
                holder |= {key: v for key, v in given.items() if not _key(holder, key)}
                notes += attachments.notes_of(attachment, imported, {}, label)
    return Draft(system, tidy(system.scene, bestiary.in_values(system, values)), notes)


def _holders(values: Raw, side: str) -> list[tuple[str, Raw]]:
    """The groups in which a side's file may be named, each with its label if it is one of a list.

    They are copies, put in the place of the scene's own, so that they can be changed.
    """
    if not side:
        return [("", values)]
    held = values.get(key := _key(values, side) or "")
    if isinstance(held, Mapping):
        values[key] = dict(held)
        return [("", values[key])]
    if not isinstance(held, list):
        return []
    values[key] = [dict(row) if isinstance(row, Mapping) else row for row in held]
    return [(f"{side}.{n}", row) for n, row in enumerate(values[key], 1) if isinstance(row, dict)]


def _key(values: Mapping[str, Any], folded: str) -> str | None:
    return next((key for key in values if fold(key[:100]) == folded), None)


def _import(attachment: Attachment, value: object, opener: Opener) -> Imported | None:
    """What a scene gives for an attachment, unless that is the field's own list of values."""
    if imported := attachments.read_written_out(attachment, value):
        return imported
    return attachments.read_named(attachment, value, opener) if isinstance(value, str) else None


def with_files(
    system: System[Scene], changes: Changes, opener: Opener = no_files, before: Raw | None = None
) -> tuple[list[Change], Notes]:
    """The changes with each named file read in, under whatever else they give, and its notes.

    Give the scene's values `before`, and the notes also say whom a new crowd leaves out.
    """
    changes, notes = _read_files(system, changes, opener, before)
    return bestiary.in_changes(system, changes, before), notes


def _read_files(
    system: System[Scene], changes: Changes, opener: Opener, before: Raw | None
) -> tuple[list[Change], Notes]:
    files: list[Change] = []
    others: list[Change] = []
    notes: Notes = []
    for change in changes:
        attachment = _attachment_at(system, change.path)
        if attachment and (imported := _import_change(attachment, change, opener)):
            files += as_changes(system, attachment, change.path, imported)
            notes += attachments.notes_of(attachment, imported, before or {})
        else:
            others.append(change)
    return files + others, notes


def _is_of_one_of_several(system: System[Scene], attachment: Attachment) -> bool:
    side = system.sides.get(attachments.side_of(attachment))
    return attachment.is_sheet and side is not None and side.is_list


def as_changes(
    system: System[Scene], attachment: Attachment, path: FieldPath, imported: Imported
) -> list[Change]:
    """In a list, `allies.sheet` adds a character, and `allies.NAME.sheet` gives one new figures."""
    if not _is_of_one_of_several(system, attachment):
        return attachments.as_changes(attachment, imported)
    if path.means(attachment.path):
        return [Change.add(path.head, [imported.fields])]
    return [Change(path.beside(key), v) for key, v in imported.fields.items() if key != "name"]


def _attachment_at(system: System[Scene], path: FieldPath) -> Attachment | None:
    side = system.sides.get(path.head)
    if side and side.is_list and len(path.steps) > 2:  # whichever one of the list it is for
        path = FieldPath((path.head, path.steps[-1]))
    return next((each for each in system.file_attachments if path.means(each.path)), None)


def _import_change(attachment: Attachment, change: Change, opener: Opener) -> Imported | None:
    value = change.value
    is_file = attachments.is_file_name(attachment, value)
    if change.how is not How.SET:
        if is_file:
            raise BadInput(
                "A file gives the whole list, so write = before it.", field=str(change.path)
            )
        return None
    if is_file:
        return attachments.read_named(attachment, str(value), opener)
    return attachments.read_written_out(attachment, value)


def overridden(draft: Draft, changes: Changes, opener: Opener = no_files) -> Draft:
    """As `--set` changes a scene. The notes of a file that it replaces go with that file."""
    given = (_attachment_at(draft.system, each.path) for each in changes if each.how is How.SET)
    replaced = {
        attachments.side_of(each)
        for each in given
        if each and not _is_of_one_of_several(draft.system, each)
    }
    kept = [(side, note) for side, note in draft.notes if side not in replaced]
    changes, notes = _read_files(draft.system, changes, opener, draft.values)
    return replace(draft.changed(changes), notes=[*kept, *notes])


def sheet_reader() -> Attachment:
    """What reads a file that holds a whole character."""
    found = (systems.find(name).file_attachments for name in systems.names())
    return next(each for attachments in found for each in attachments if each.is_sheet)
