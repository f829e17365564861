"""Scene files and the files that they name. A path is opened only when a folder is given."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from vade import systems
from vade.core.errors import BadInput, TooLarge, located
from vade.core.paths import Changes
from vade.core.spelling import Raw, tidy
from vade.core.spreadsheets import read_text
from vade.core.system import Attachment, Imported, System
from vade.core.text import fold, listed, nearest, quoted
from vade.scenes.making import Draft

LARGEST_FILE = 10_000_000
DEEPEST = 20
TOO_DEEP = f"A scene may nest at most {DEEPEST} deep."
# tomllib needs memory by the square of a dotted key's length.
_LONG_KEY = re.compile(
    rf"""\.(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){{{DEEPEST}}}"""
)

# Gives the bytes of a file that a scene names.
Opener = Callable[[str], bytes]


def read_bytes(path: Path, largest: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except FileNotFoundError:
        raise BadInput("There is no such file.") from None
    except (OSError, ValueError) as error:
        raise BadInput(f"It cannot be read: {getattr(error, 'strerror', error)}.") from None
    if len(data) > largest:
        raise TooLarge(f"The file is over the limit of {largest // 10**6} MB.")
    return data


def folder(path: Path) -> Opener:
    # A scene written on Windows may part its folders with backslashes.
    return lambda name: read_bytes(path / Path(PureWindowsPath(name).as_posix()).expanduser())


def no_files(name: str) -> bytes:
    raise BadInput("A file cannot be named here. Upload it instead.")


def example(name: str) -> Draft:
    system = systems.find(name)
    return Draft(system, tidy(system.scene, tomllib.loads(system.example)))


def open_scene(name: str | Path) -> Draft:
    """A scene file or, if there is no such file, the example of the game of that name."""
    path = Path(name)
    with located(str(name)):
        try:
            data = read_bytes(path)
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
    if file_name.lower().endswith((".hdc", ".csv", ".vade")):
        raise BadInput("This is not a scene, which is TOML or JSON. Start one with: vade new GAME")
    text = read_text(data).replace("\xa0", " ")  # as pasted from a web page
    try:
        written = read_json(text) if file_name.lower().endswith(".json") else _read_toml(text)
    except RecursionError:
        raise TooLarge(TOO_DEEP) from None
    refuse_depth(written)
    return draft(written, opener)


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


def _read_toml(text: str) -> Raw:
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
        for item in value.values() if isinstance(value, dict) else value:
            refuse_depth(item, deepest - 1)


def draft(written: object, opener: Opener = no_files) -> Draft:
    """From the values of a scene, however they are spelt."""
    if not isinstance(written, Mapping):
        raise BadInput("A scene is a group of fields, starting with system.")
    if (key := _key(written, "system")) is None:
        raise BadInput(f"Name the game: {listed(systems.names(), 'or')}.", field="system")
    system, values = systems.find(str(written[key])[:100]), dict(written)
    notes: list[tuple[str, str]] = []
    for attachment in system.attachments:
        side, _, field = attachment.path.rpartition(".")
        holder = values
        if side:
            if not isinstance(values.get(key := _key(values, side) or ""), Mapping):
                continue
            holder = values[key] = dict(values[key])
        if isinstance(holder.get(key := _key(holder, field) or ""), str):
            imported = _import(attachment, holder.pop(key), opener)
            holder |= {key: v for key, v in imported.fields.items() if not _key(holder, key)}
            notes += [(side or field, note) for note in imported.notes]
    return Draft(system, tidy(system.scene, values), notes)


def _key(values: Mapping[str, Any], folded: str) -> str | None:
    return next((key for key in values if fold(key[:100]) == folded), None)


def _import(attachment: Attachment, name: str, opener: Opener) -> Imported:
    with located(f"{attachment.path} = {quoted(name)}"):
        return attachment.read(opener(name), PureWindowsPath(name).name)


def attached(attachment: Attachment, imported: Imported) -> Raw:
    """The changes that put a file's fields into a scene."""
    prefix = "".join(attachment.path.rpartition(".")[:2])
    return {prefix + key: value for key, value in imported.fields.items()}


def with_files(
    system: System[Any], changes: Changes, opener: Opener = no_files
) -> tuple[Raw, list[tuple[str, str]]]:
    """The changes with each named file read in, under whatever else they give, and its notes."""
    files: Raw = {}
    others: Raw = {}
    notes = []
    attachments = {attachment.path: attachment for attachment in system.attachments}
    for path, value in changes.items():
        attachment = attachments.get(fold(path))
        if attachment and isinstance(value, str) and value.lower().endswith(attachment.suffixes):
            imported = _import(attachment, value, opener)
            files |= attached(attachment, imported)
            notes += [(attachment.path.partition(".")[0], note) for note in imported.notes]
        else:
            others[path] = value
    return files | others, notes


def overridden(draft: Draft, changes: Changes, opener: Opener = no_files) -> Draft:
    """As `--set` changes a scene."""
    changes, notes = with_files(draft.system, changes, opener)
    return replace(draft.changed(changes), notes=[*draft.notes, *notes])


def sheet_readers() -> list[tuple[System[Any], Attachment]]:
    """The attachments that hold a whole character: those whose key is `sheet`."""
    found = map(systems.find, systems.names())
    return [(s, each) for s in found for each in s.attachments if each.path.endswith(".sheet")]
