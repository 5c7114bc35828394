"""The template with some cells changed and the rest, styles included, as it was."""

import io
import tempfile
import zipfile
from collections.abc import Mapping
from typing import Any

lazy import openpyxl
lazy import xlrd
lazy from xlutils.filter import XLRDReader, XLWTWriter, process

from fitness.files import Progress
from fitness.language import refusal
from fitness.sheets.reading import Cell, Source
lazy from fitness.reports.upload.old_format import as_xlsx

Changes = Mapping[Cell, str | float]

_FIRST_OWN_COLOUR = 8


def output_suffixes(template: Source) -> tuple[str, ...]:
    """What this template can be saved as, its own format first. The content decides, whatever the name says."""
    try:
        kind = xlrd.inspect_format(content=template.content) if template.content else None
    except zipfile.BadZipFile as error:
        raise refusal("sheets.damaged", file=template.name) from error
    if kind not in ("xls", "xlsx"):
        raise refusal("upload.not_excel", file=template.name)
    return (".xls", ".xlsx") if kind == "xls" else (".xlsx",)


def saved(template: Source, changes: Changes, suffix: str, progress: Progress) -> bytes:
    if output_suffixes(template)[0] == ".xlsx":
        book = _changed_xlsx(_open_xlsx(template), changes)
    else:
        old = xlrd.open_workbook(file_contents=template.content, formatting_info=True, logfile=io.StringIO())
        book = _changed_xls(old, changes) if suffix == ".xls" else _changed_xlsx(as_xlsx(old), changes)
    progress(3, 4)
    buffer = io.BytesIO()
    try:
        book.save(buffer)
    except Exception as error:
        # openpyxl drafts each sheet in a temporary file, through lxml where that is installed.
        if isinstance(error, OSError) or type(error).__name__ == "SerialisationError":
            raise refusal("files.no_scratch_space", folder=tempfile.gettempdir()) from error
        raise
    progress(4, 4)
    return buffer.getvalue()


def _open_xlsx(template: Source) -> Any:
    try:
        return openpyxl.load_workbook(io.BytesIO(template.content), rich_text=True)
    except (KeyError, TypeError, ValueError, IndexError, OSError) as error:  # it is stricter than the reader
        raise refusal("upload.resave", file=template.name) from error


def _changed_xlsx(book: Any, changes: Changes) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    for place, value in changes.items():
        cell = sheets[place.sheet].cell(place.row + 1, place.column + 1)
        if type(cell).__name__ == "MergedCell":
            raise refusal("upload.merged", file=place.file, cell=place.address)
        cell.value = _for_format(value, cell.number_format)
    return book


def _changed_xls(old: Any, changes: Changes) -> Any:
    copier = XLWTWriter()
    process(XLRDReader(old, "template.xls"), copier)
    book, numbers = copier.output[0][1], {name: number for number, name in enumerate(old.sheet_names())}
    for index, colour in enumerate(old.palette_record, _FIRST_OWN_COLOUR):  # the copier leaves these out
        book.set_colour_RGB(index, *colour)
    for place, value in changes.items():
        style = copier.style_list[old.sheet_by_name(place.sheet).cell_xf_index(place.row, place.column)]
        shown = _for_format(value, style.num_format_str)
        book.get_sheet(numbers[place.sheet]).write(place.row, place.column, shown, style)
    return book


def _for_format(value: str | float, number_format: str) -> str | float:
    """A cell formatted as text gets text, as it would if the teacher typed into it."""
    return str(value) if number_format == "@" else value
