"""Telling what kind of table a file holds, and reading its rows."""

from dataclasses import replace
from pathlib import PurePath

from vade.core.errors import BadInput, FileTooLarge
from vade.core.spreadsheets import markdown, separated
from vade.core.spreadsheets.rows import Cells, IsStart, refuse_size
from vade.core.spreadsheets.text import LARGEST_TEXT, decode

SUFFIXES = (".csv", ".tsv", ".txt", ".md", ".xlsx")
_OTHER_SUFFIXES = (
    ".doc", ".docx", ".hdc", ".htm", ".html", ".json", ".numbers", ".ods", ".odt", ".pdf", ".rtf",
    ".toml", ".xls", ".xml", ".yaml", ".yml",
)  # fmt: skip
_OTHER_STARTS = (b"{\\rtf", b"%PDF", b"<!DOCTYPE", b"<!doctype", b"<html", b"<table", b"<?xml")
_ZIP_START = b"PK\x03\x04"


def read_sheet(data: bytes, file_name: str, is_start: IsStart) -> Cells:
    """A file's rows. `is_start` knows a row that a table of the wanted kind could start with.

    That row decides which mark parts the cells, and which sheet of a workbook is meant.
    """
    if len(data) > LARGEST_TEXT:
        raise FileTooLarge(LARGEST_TEXT)
    suffix = PurePath(file_name).suffix.lower()
    if suffix in _OTHER_SUFFIXES or data.startswith(_OTHER_STARTS):
        raise BadInput("vade cannot read this kind of file. Save it as .xlsx, .csv or plain text.")
    if suffix == ".xlsx" or data.startswith(_ZIP_START):
        from vade.core.spreadsheets import workbook  # openpyxl is slow to import

        return workbook.read(data, is_start)
    text, notes = decode(data)
    sheet = _read_text(text, suffix, is_start)
    return replace(sheet, notes=[*sheet.notes, *notes])


def _read_text(text: str, suffix: str, is_start: IsStart) -> Cells:
    refuse_size(text.count("\n"))
    is_csv = suffix in (".csv", ".tsv")
    if markdown.has_table(text):
        return markdown.read_table(text)
    if suffix == ".md" or (not is_csv and markdown.has_markup(text)):
        text = markdown.as_plain_text(text)
    return separated.read(text, is_start, is_csv)
