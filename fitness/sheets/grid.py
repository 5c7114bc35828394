"""A file's bytes as grids of raw cells. Nothing is converted here, so the text 4.30 and 00123 stay as they are."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
lazy import xlrd
lazy from charset_normalizer import from_bytes

from fitness.language import refusal
from fitness.sheets.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_size
from fitness.sheets.reading import Source
from fitness.sheets.xlsx_survey import survey

Cells = NDArray[np.object_]
Merged = tuple[tuple[int, int], tuple[int, int]]  # first and last (row, column)

# Up to this many cells, a dict is quicker than a call to pandas.
_FEW = 400
_HANDFUL = 8
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass
class Grid:
    sheet: str
    cells: Cells  # rows × columns from A1; a blank is ""
    merged: list[Merged] = field(default_factory=list)
    hidden: bool = False
    has_unsaved: bool = False  # formulas with no saved value


def cell_text(cell: Any) -> str:
    """A cell as Excel shows it in a wide column."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)


def distinct(cells: NDArray[Any]) -> tuple[NDArray[np.intp], list[Any]]:
    """The different values, and each cell's index among them."""
    if len(cells) > _FEW:
        codes, values = pd.factorize(cells)
        # A NaN cell has the code -1, which finds it at the end.
        return codes, [*values.tolist(), *[np.nan] * int(codes.min() < 0)]
    seen: dict[Any, int] = {}
    return np.array([seen.setdefault(cell, len(seen)) for cell in cells.tolist()], dtype=np.intp), list(seen)


def each_distinct(cells: NDArray[Any], read: Callable[[Any], Any], dtype: DTypeLike = object) -> NDArray[Any]:
    """`read` of every cell, worked out once for each distinct value."""
    sample = cells[:_FEW].tolist()
    if len(cells) <= _HANDFUL:
        return np.fromiter(map(read, sample), dtype=dtype, count=len(sample))
    # Names and numbers hardly repeat, so looking for repeats would cost more than it saves.
    if len(set(sample)) > 0.9 * len(sample):
        return np.fromiter(map(read, cells.tolist()), dtype=dtype, count=len(cells))
    codes, values = distinct(cells)
    return np.fromiter(map(read, values), dtype=dtype, count=len(values))[codes]


def load_grids(source: Source) -> list[Grid]:
    """A grid for each sheet. The content decides the format, since real .xls files arrive named .xlsx."""
    check_size(source.name, len(source.content))
    if not source.content:
        raise refusal("sheets.empty", file=source.name)
    if source.content.startswith(_ZIP):
        return _xlsx_grids(source)
    if source.content.startswith(_OLE):
        return _xls_grids(source)
    return [_csv_grid(source)]


def _as_cells(rows: list[list[Any]]) -> Cells:
    shape = (len(rows), len(rows[0])) if rows and rows[0] else (0, 0)
    return np.fromiter(chain.from_iterable(rows), dtype=object, count=shape[0] * shape[1]).reshape(shape)


def _xlsx_grids(source: Source) -> list[Grid]:
    try:
        unseen = survey(source)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.content))
        grids = []
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                grids.append(Grid(about.name, _as_cells([]), hidden=True))
            elif about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=unseen[about.name].has_merges)
                cells = _as_cells(
                    sheet.to_python(skip_empty_area=False, preserve_errors=unseen[about.name].has_oddities)
                )
                merged = sheet.merged_cell_ranges if unseen[about.name].has_merges else []
                has_unsaved = bool(unseen[about.name].unsaved)
                grids.append(Grid(about.name, unseen[about.name].restore(cells), merged, has_unsaved=has_unsaved))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, SyntaxError, RuntimeError) as error:
        raise refusal("sheets.damaged", file=source.name) from error
    return grids


def _xls_grids(source: Source) -> list[Grid]:
    # A protected .xlsx is wrapped in the old container, under this stream's name.
    if "EncryptedPackage".encode("utf-16-le") in source.content:
        raise refusal("sheets.protected", file=source.name)
    try:
        book = xlrd.open_workbook(
            file_contents=source.content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # xlrd meets damage with whatever its unpacking happens to raise
        cause = "sheets.protected" if "encrypted" in str(error) else "sheets.damaged"
        raise refusal(cause, file=source.name) from error
    return [
        Grid(
            sheet.name,
            _xls_cells(book, sheet),
            [((top, left), (bottom - 1, right - 1)) for top, bottom, left, right in sheet.merged_cells],
            hidden=sheet.visibility != 0,
        )
        for sheet in book.sheets()
    ]


def _xls_cells(book: Any, sheet: Any) -> Cells:
    formats = [getattr(book.format_map.get(style.format_key), "format_str", "") for style in book.xf_list]
    padded = {style: len(code) for style, code in enumerate(formats) if re.fullmatch("00+", code or "")}

    def filled() -> Iterator[tuple[int, int, Any]]:
        for row in range(sheet.nrows):
            for column, (kind, value) in enumerate(zip(sheet.row_types(row), sheet.row_values(row), strict=True)):
                if kind == xlrd.XL_CELL_DATE and 0 <= value < 100_000:
                    moment = xlrd.xldate_as_datetime(value, book.datemode)
                    value = datetime.timedelta(days=value) if value < 2 else moment
                elif kind == xlrd.XL_CELL_ERROR:
                    value = xlrd.error_text_from_code.get(value, "#N/A")
                elif kind == xlrd.XL_CELL_BOOLEAN:
                    value = "TRUE" if value else "FALSE"
                elif padded and kind == xlrd.XL_CELL_NUMBER and value.is_integer():
                    width = padded.get(sheet.cell_xf_index(row, column))
                    value = cell_text(value).zfill(width) if width else value
                if value != "":
                    yield row, column, value

    found = list(filled())
    if not found:
        return _as_cells([])
    rows, columns, values = zip(*found, strict=True)
    cells = np.full((max(rows) + 1, max(columns) + 1), "", dtype=object)
    cells[rows, columns] = np.array(values, dtype=object)
    return cells


def _csv_grid(source: Source) -> Grid:
    # The encodings that Excel and WPS save. Names are messy by a detector's lights, so none is refused for mess.
    decoded = from_bytes(source.content, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=10).best()
    content = str(decoded or "")
    if not content.strip():
        raise refusal("sheets.not_a_sheet" if decoded is None else "sheets.empty", file=source.name)
    if "\0" in content or content.lstrip().startswith(("<", "%PDF")):
        raise refusal("sheets.not_a_sheet", file=source.name)
    # Exports put a tab beside a long number, so that Excel keeps its digits.
    top = re.sub(r'\t+(?="?(,|$))|(?:^|(?<=,)|(?<=,"))\t+', "", content[:20_000].replace("\r\n", "\n"), flags=re.M)
    delimiter = max(",;\t", key=lambda mark: sum(mark in line for line in top.splitlines()) + (mark != ","))
    content = content.rstrip(f"{delimiter}\r\n") or content
    lines = content.splitlines()
    # A quoted line break splits a header over lines, so its width is counted over the first few together.
    widest = max(line.count(delimiter) for line in lines)
    spare = sum(line.count(delimiter) for line in lines[:200] if line.count('"') % 2)
    if len(lines) > MAX_ROWS or widest >= MAX_COLUMNS or len(lines) * widest > MAX_CELLS:
        raise refusal("sheets.too_many_cells", file=source.name, rows=MAX_ROWS, cells=MAX_CELLS)
    del lines
    try:
        table = pd.read_csv(
            io.BytesIO(content.encode()),
            sep=delimiter,
            names=range(widest + min(spare, MAX_COLUMNS) + 1),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
        )
    except pd.errors.ParserError as error:
        raise refusal("sheets.broken_csv", file=source.name) from error
    return Grid("", table.to_numpy())
