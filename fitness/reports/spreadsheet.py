"""Tables as .xlsx and .csv bytes. Users' text stays text in both."""

import csv
import io
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from rustpy_xlsxwriter import Format, write_worksheets

from fitness.language import LANGUAGES, label, refusal
from fitness.standard.bands import BAND_COLOURS

_EXCEL_ROWS = 1_048_574
_EXCEL_CELL_LENGTH = 32_767
_CELLS_KEPT_IN_MEMORY = 250_000
_A4 = 9
_WIDEST_COLUMN = 70
_SENTENCE_COLUMN = 24
_PRINTABLE_ROWS = 5000  # past this nobody prints, and centring every cell slows the writer by half
_CSV_ROWS_AT_A_TIME = 50_000
# The apostrophe itself is guarded too, so that the reader can take exactly one off again.
_FORMULA_STARTS = ("=", "+", "-", "@", "'", "\t", "\r")

PERCENT, ONE_DECIMAL = "0.0%", "0.0"


@dataclass(frozen=True)
class Sheet:
    """A table with a frozen, filtered header, fitting widths and a page set-up, ready to print."""

    name: str
    table: pd.DataFrame
    title: str = ""  # a row above the header
    footer: str = ""  # on every printed page
    band_columns: Sequence[str] = ()  # coloured by the band that they name
    number_formats: Mapping[str, str] = field(default_factory=dict)
    frozen_columns: int = 0
    folded_columns: Sequence[str] = ()  # kept in the file, but out of sight


def xlsx_bytes(sheets: Sequence[Sheet]) -> bytes:
    if any(len(sheet.table) > _EXCEL_ROWS for sheet in sheets):
        raise refusal("files.too_long_for_excel", rows=_EXCEL_ROWS)
    named = dict(zip(sheet_names([sheet.name for sheet in sheets]), sheets, strict=True))
    settings = {name: _settings(sheet) for name, sheet in named.items()}
    options: dict[str, Any] = {}
    for name, own in settings.items():
        for option, value in own.items():
            options.setdefault(option, {})[name] = value
    buffer = io.BytesIO()
    try:
        write_worksheets([(name, _writable(sheet.table)) for name, sheet in named.items()], buffer, **options)
    except BaseException as error:
        # The writer meets a full disk with a Rust panic, which is no Exception and cannot be imported.
        if type(error).__name__ == "PanicException" and "Os {" in str(error):
            raise refusal("files.no_scratch_space", folder=tempfile.gettempdir()) from error
        raise
    return buffer.getvalue()


def sheet_names(wanted: Sequence[str]) -> list[str]:
    """Names that Excel accepts: short, distinct, and without the characters that it forbids."""
    taken: dict[str, str] = {"history": "", "general": ""}
    for name in wanted:
        base = candidate = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", "_", name)[:26] or "_"
        copies = 1
        while candidate.lower() in taken:
            copies += 1
            candidate = f"{base} {copies}"
        taken[candidate.lower()] = candidate
    return list(taken.values())[2:]


def _writable(table: pd.DataFrame) -> pd.DataFrame:
    """The writer leaves categories blank without a word, and fails on text longer than a cell holds."""
    columns = {}
    for name, column in table.items():
        values = column.array
        if isinstance(values, pd.Categorical):
            values = values.categories.astype("str").array.take(values.codes, allow_fill=True)
        elif column.dtype == "str" and column.str.len().max() > _EXCEL_CELL_LENGTH:
            values = column.str[:_EXCEL_CELL_LENGTH].array
        columns[name] = values
    return pd.DataFrame(columns, copy=False)


def _settings(sheet: Sheet) -> dict[str, Any]:
    header_row = 1 if sheet.title else 0
    widths = _widths(sheet.table) | dict.fromkeys(sheet.folded_columns, 0.0)
    styled = {
        name: width
        for name, width in widths.items()
        if len(sheet.table) <= _PRINTABLE_ROWS or name in sheet.number_formats or width == _WIDEST_COLUMN
    }
    formats = {name: _column_format(width, sheet.number_formats.get(name)) for name, width in styled.items()}
    wrapped = sheet.table[[name for name, width in widths.items() if width == _WIDEST_COLUMN]]
    footer = sheet.footer[: 230 - min(115, sheet.footer.count("&"))]  # Excel allows 255 characters, with each & twice
    header = Format().set_bold().set_text_wrap().set_align("center").set_align("vcenter")
    # A table too wide for one legible page runs on, and its first columns repeat.
    pages_wide = max(1, round(sum(widths.values()) / 170))
    settings: dict[str, Any] = {
        "header_row": header_row,
        "header_format": header.set_background_color("#E7ECF2").set_border("thin"),
        "row_heights": {header_row: 32.0, **({0: 26.0} if sheet.title else {}), **_heights(wrapped, header_row + 1)},
        "freeze_panes": {"row": header_row + 1, "col": sheet.frozen_columns},
        "autofilter": True,
        # Otherwise rows pass through a nameless temporary file, which is quicker and lighter for large tables.
        "dedupe_strings": sheet.table.size < _CELLS_KEPT_IN_MEMORY,
        "column_widths": widths,
        "column_formats": formats,
        "conditional_formats": dict.fromkeys(sheet.band_columns, _band_rules()),
        "ignore_errors": [name for name, dtype in sheet.table.dtypes.items() if dtype == "str"],
        "page_setup": {
            "paper_size": _A4,
            "landscape": sum(widths.values()) > 90,
            "fit_to_pages": (pages_wide, 0),
            "repeat_rows": (0, header_row),
            "print_gridlines": True,
            "margins": {"left": 0.4, "right": 0.4, "top": 0.6, "bottom": 0.7},
            # & starts a code in a footer, and a digit after the size code would join it.
            "footer": f"&L&8 {footer.replace('&', '&&')}&R&8 &P / &N",
            "header": "" if sheet.title else "&L&A",
            **({"repeat_columns": (0, sheet.frozen_columns - 1)} if sheet.frozen_columns else {}),
        },
    }
    if sheet.title:
        heading = Format().set_bold().set_font_size(14).set_align("vcenter")
        settings["merge_ranges"] = [(0, 0, 0, max(1, len(widths) - 1), sheet.title, heading)]
    return settings


def _column_format(width: float, number_format: str | None) -> Format:
    """Short values are centred, or in print a number would run into the text on its right."""
    style = Format().set_align("vcenter").set_align("center" if 0 < width < _SENTENCE_COLUMN else "left")
    style = style.set_text_wrap() if width == _WIDEST_COLUMN else style
    return style.set_num_format(number_format) if number_format else style


def _heights(wrapped: pd.DataFrame, first_row: int) -> dict[int, float]:
    """Rows tall enough for their wrapped text: LibreOffice would print only its last line."""
    lines = np.ones(len(wrapped), dtype=int)
    for _, column in wrapped.items():
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
        needed = [_width(str(value)) // (_WIDEST_COLUMN - 6) + 1 for value in distinct]
        lines = np.maximum(lines, np.array(needed, dtype=int)[codes])
    return {first_row + int(row): min(409.0, 15.0 * lines[row] + 2) for row in np.flatnonzero(lines > 1)}


def _band_rules() -> list[dict[str, Any]]:
    rules = []
    for band, colour in BAND_COLOURS.items():
        ink = "#FFFFFF" if band in ("fail", "excellent") else "#000000"
        style = Format().set_background_color(colour).set_font_color(ink)
        rules += [
            {"type": "text", "criteria": "begins_with", "value": label(band, lang), "format": style}
            for lang in LANGUAGES
        ]
    return rules


def _width(text: str) -> int:
    return (len(text) + len(text.encode(errors="replace"))) // 2  # a Chinese character is three bytes and two wide


def _widths(table: pd.DataFrame) -> dict[str, float]:
    """Wide enough for the longest value in a sample of rows, and for the header on two lines."""
    widths = {}
    sample = table.iloc[:: max(1, len(table) // 300)]
    for name, values in zip(table.columns, sample.to_numpy(dtype=object).T.tolist(), strict=True):
        shown = (f"{value:.5g}" if isinstance(value, float) else str(value) for value in set(values))
        longest_word = max(map(len, re.findall("[A-Za-z]+", name)), default=0)
        header = max(longest_word, (_width(name) + 1) // 2, min(_width(name), 6)) + 1
        widths[name] = float(min(_WIDEST_COLUMN, max([header, *map(_width, shown)]) + 2))
    return widths


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 with a BOM, so that Excel opens it."""
    buffer = io.BytesIO()
    with io.TextIOWrapper(buffer, encoding="utf-8-sig", errors="replace", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(map(_csv_text, table.columns))
        for start in range(0, len(table), _CSV_ROWS_AT_A_TIME):
            columns = []
            for _, column in table.iloc[start : start + _CSV_ROWS_AT_A_TIME].items():
                codes, distinct = pd.factorize(column.array)
                columns.append(np.array([*map(_csv_text, distinct.tolist()), ""], dtype=object)[codes].tolist())
            writer.writerows(zip(*columns, strict=True))
        stream.flush()
        return buffer.getvalue()


def _csv_text(value: object) -> str:
    if not isinstance(value, str):
        return str(value)
    return f"'{value}" if value.startswith(_FORMULA_STARTS) and not re.fullmatch(r"-\d+(\.\d+)?", value) else value
