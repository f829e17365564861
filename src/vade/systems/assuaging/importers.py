"""Reading a herd from a spreadsheet: a header row of fields, and a victim in each row below."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime

from vade.core.attachments import AS_READ, Attachment, Imported, digest
from vade.core.errors import BadInput, Missing, TooLarge
from vade.core.schema.coerce import YES, Raw, tidy
from vade.core.schema.faults import faults_in
from vade.core.schema.fields import Spec, specs
from vade.core.spreadsheets.headers import Headed, find_header
from vade.core.spreadsheets.reading import SUFFIXES, read_sheet
from vade.core.spreadsheets.rows import FileRow, abridged, refuse_formula_error, refuse_total
from vade.core.spreadsheets.text import LARGEST_TEXT
from vade.core.text import clean, counted, fold, nearest, quoted
from vade.systems.assuaging.fields import LARGEST_HERD, STOPS, VICTIMS, Victim


def _squeezed(heading: str) -> str:
    """`Solar-Ka`, `solar_ka` and `SolarKa` alike, without a unit such as `(m)`."""
    return re.sub(r"\([^()]*\)|[\W_]", "", fold(heading[:100]))


FIELDS = {key: spec for key, spec in specs(Victim).items() if not spec.hidden}
KEYS = {_squeezed(heading): key for key, spec in FIELDS.items() for heading in (key, spec.label)}
KEYS |= {"victim": "name", "victimname": "name"}
NOTES = ("note", "notes", "comment", "comments", "remarks", "description")
# Any other strange heading is refused, since it may be a misspelt field.
IGNORED = ("", "id", "no")
TICKS = ("✓", "✔", "☑", "✅", "√", "[x]")
CROSSES = ("✗", "✘", "❌", "☒", "×")
EMPTY_BOXES = ("☐", "[ ]")
_NOT_GIVEN = re.compile(r"n[/.]?a\.?|not applicable", re.IGNORECASE)
_METRES = re.compile(r"(?<=[0-9]) ?(?:m|m[eè]t(?:re|er)s?)$", re.IGNORECASE)


def read(data: bytes, file_name: str) -> Imported:
    """The victims, with notes that show the GM what was read."""
    sheet = read_sheet(data, file_name, _is_header)
    if not (table := find_header(sheet.rows, _is_header)):
        raise BadInput("The herd needs a header row, with the columns Name and Solar-Ka.")
    columns = _columns(table.header)
    if len(table.body) > LARGEST_HERD:
        raise TooLarge(f"The herd has {len(table.body):,} rows, and the limit is {LARGEST_HERD:,}.")
    if not table.body:
        raise BadInput("The herd has a header row, and nobody under it.")
    table.refuse_strays(columns.values())
    marks = {key: _marks(table, at) for key, at in columns.items() if FIELDS[key].kind == "bool"}
    victims = [_victim(row, columns, marks) for row in table.body]
    _refuse_namesakes(table, columns["name"])
    noted = [at for at, heading in enumerate(table.header.cells) if _squeezed(heading) in NOTES]
    _add_notes(victims, table.body, noted)
    notes = [*_shown(victims), *table.unread([*columns.values(), *noted]), *sheet.notes]
    return Imported({"victims": victims}, notes)


def _read_with_digests(data: bytes, file_name: str) -> Imported:
    herd = read(data, file_name)
    for victim in herd.fields[VICTIMS]:
        on_sheet = (key for key in victim if not (FIELDS[key].lasting or FIELDS[key].situation))
        victim[AS_READ] = {key: digest(victim[key]) for key in on_sheet if key != "name"}
    return herd


ATTACHMENT = Attachment(VICTIMS, "Herd", SUFFIXES, _read_with_digests, LARGEST_TEXT)


def _is_header(row: FileRow) -> bool:
    return any(KEYS.get(_squeezed(cell)) == "name" for cell in row.filled[:100])


def _columns(header: FileRow) -> dict[str, int]:
    """Where each field's column is, by the field's key."""
    columns: dict[str, int] = {}
    for at, heading in enumerate(header.cells):
        if _squeezed(heading) in (*IGNORED, *NOTES):
            continue
        where = f"Row {header.number}"
        if not (key := KEYS.get(_squeezed(heading))):
            hint = f"{nearest(heading, FIELDS)} To keep it as a note, head it Notes."
            raise BadInput(f"{where}: There is no column {quoted(heading)}. {hint}")
        if key in columns:
            raise BadInput(f"{where}: Two columns are headed {key}. Keep one.")
        if key == "distance" and re.search(r"\((?!m\)|met(?:re|er)s\))", heading, re.IGNORECASE):
            raise BadInput(f"{where}: The column {quoted(heading)} must be in metres.")
        if key == "solar_ka" and re.search(r"\((?:max|full)", heading, re.IGNORECASE):
            raise BadInput(f"{where}: Head the column {quoted(heading)} Full Solar-Ka.")
        columns[key] = at
    return columns


def _value(cell: str) -> str:
    """A cell without a full stop or the like after it, and with nothing in place of n/a."""
    return "" if _NOT_GIVEN.fullmatch(cell) else cell.rstrip(STOPS)


def _mark(cell: str) -> str:
    """A cell in the spelling under which ticks and crosses are compared."""
    return cell.casefold().removesuffix("\ufe0f")  # which asks for a tick to be drawn as an emoji


def _marks(table: Headed, at: int) -> dict[str, bool]:
    """What the marks in a column of yes and no mean. Beside nothing but ticks, a blank is no."""
    used = {_mark(_value(cell)) for cell in table.column(at)} - {""}
    meanings = dict.fromkeys(TICKS, True) | dict.fromkeys(EMPTY_BOXES, False)
    if used.isdisjoint(TICKS):
        meanings["x"] = True
    else:
        meanings |= dict.fromkeys(CROSSES, False)
    if used and all(mark in YES or meanings.get(mark) for mark in used):
        meanings[""] = False
    return meanings


def _victim(
    row: FileRow, columns: Mapping[str, int], marks: Mapping[str, Mapping[str, bool]]
) -> Raw:
    name = row.cell(columns["name"])
    if not name.strip("-–—.…"):
        raise row.fault("has no name.")
    refuse_total(row, name)
    given: Raw = {}
    for key, at in columns.items():
        cell = row.cell(at)
        refuse_formula_error(row, cell)
        if key != "name":
            cell = _value(cell) or (cell if FIELDS[key].required else "")
        if not (FIELDS[key].required or FIELDS[key].kind == "bool" or cell.strip("-–—")):
            continue  # a dash is a blank, but among ticks it could as well mean no
        if key == "distance":
            cell = _METRES.sub("", cell)
        if FIELDS[key].kind == "float":
            _refuse_thousands(row, key, cell)
        if _mark(cell) in marks.get(key, {}):
            given[key] = marks[key][_mark(cell)]
        elif cell:
            given[key] = cell
    for fault in faults_in(Victim, given):
        if not isinstance(fault, Missing):  # the campaign may know them, and fill the gap
            raise BadInput(f"Row {row.number}, {fault}")
    return tidy(Victim, given)


def _add_notes(victims: list[Raw], rows: Sequence[FileRow], columns: Sequence[int]) -> None:
    """Give each victim what their row has in these columns."""
    for victim, row in zip(victims, rows, strict=True):
        if note := "; ".join(clean(row.cell(at)) for at in columns if _value(row.cell(at))):
            victim["notes"] = note


def _refuse_thousands(row: FileRow, key: str, cell: str) -> None:
    """A point or a comma before three digits is read one way here, and another way abroad."""
    if match := re.fullmatch(r"([1-9][0-9]{0,2})[.,]([0-9]{3})", cell):
        either = f"{match[1]}{match[2]} or about {match[1]}"
        raise BadInput(
            f"Row {row.number}, {key}: {quoted(cell)} could be {either}. "
            "Write it as a whole number."
        )


def _refuse_namesakes(table: Headed, at: int) -> None:
    first_rows: dict[str, int] = {}
    for row in table.body:
        first = first_rows.setdefault(fold(row.cell(at)), row.number)
        if first != row.number:
            raise row.fault(f"has the same name as row {first}. A name is one character (T6).")


def _shown(victims: list[Raw]) -> list[str]:
    lines = []
    for victim in victims:
        facts = [
            _fact(FIELDS[key], value)
            for key, value in victim.items()
            if key != "name" and value is not None and value != FIELDS[key].default
        ]
        lines.append(f"{victim['name']}: {', '.join(facts) or 'no figures'}")
    return [f"The herd is read as {counted(len(victims), 'victim')}:", *abridged(lines)]


def _fact(spec: Spec, value: object) -> str:
    if spec.key == "notes":  # these lines can be opened to players, and a note cannot
        return "a note"
    if isinstance(value, bool):
        return spec.label.lower() if value else f"not {spec.label.lower()}"
    if isinstance(value, datetime):
        return f"{spec.label} {value.day} {value:%b %Y %H:%M}"
    return f"{spec.label} {value}"
