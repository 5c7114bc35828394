"""An .xls workbook as an .xlsx one: values, styles, sizes, merged cells and frozen panes."""

from copy import copy
from typing import Any

import xlrd
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Border, Font, PatternFill, Protection, Side
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import CALENDAR_MAC_1904

# In the order of the old format's codes.
_LINES = (
    *(None, "thin", "medium", "dashed", "dotted", "thick", "double", "hair", "mediumDashed", "dashDot"),
    *("mediumDashDot", "dashDotDot", "mediumDashDotDot", "slantDashDot"),
)
_ACROSS = ("general", "left", "center", "right", "fill", "justify", "centerContinuous", "distributed")
_DOWN = ("top", "center", "bottom", "justify", "distributed")
_STATES = ("visible", "hidden", "veryHidden")


def as_xlsx(old: Any) -> Workbook:
    book, styles = Workbook(), dict[int, Any]()
    book.remove(book.active)
    if old.datemode:
        book.epoch = CALENDAR_MAC_1904
    for source in old.sheets():
        sheet = book.create_sheet(source.name)
        for row in range(source.nrows):
            for column, held in enumerate(source.row(row)):
                cell, style = sheet.cell(row + 1, column + 1), source.cell_xf_index(row, column)
                _copy_value(held, cell)
                if style not in styles:
                    _copy_style(old, old.xf_list[style], cell)
                    styles[style] = cell._style
                cell._style = copy(styles[style])  # many times faster than setting each part again
        _copy_layout(source, sheet)
    return book


def _copy_value(held: Any, cell: Any) -> None:
    if held.ctype == xlrd.XL_CELL_TEXT:
        cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", held.value)
        cell.data_type = "s"  # or =1+1 would be a formula
    elif held.ctype == xlrd.XL_CELL_ERROR:
        cell.value = xlrd.error_text_from_code.get(held.value, "#N/A")
    elif held.value != "":
        cell.value = bool(held.value) if held.ctype == xlrd.XL_CELL_BOOLEAN else held.value


def _copy_style(old: Any, style: Any, cell: Any) -> None:
    def colour(index: int) -> str | None:
        rgb = old.colour_map.get(index)
        return bytes(rgb).hex().upper() if rgb else None

    def side(name: str) -> Side:
        line, index = getattr(style.border, f"{name}_line_style"), getattr(style.border, f"{name}_colour_index")
        return Side(_LINES[line], colour(index))

    font, placing = old.font_list[style.font_index], style.alignment
    cell.font = Font(
        font.name,
        font.height / 20,
        bold=font.weight >= 700,
        italic=bool(font.italic),
        underline="single" if font.underline_type else None,
        color=colour(font.colour_index),
    )
    if style.background.fill_pattern and (fill := colour(style.background.pattern_colour_index)):
        cell.fill = PatternFill("solid", fill)
    cell.border = Border(*map(side, ("left", "right", "top", "bottom")))
    cell.alignment = Alignment(
        _ACROSS[placing.hor_align], _DOWN[placing.vert_align], wrap_text=bool(placing.text_wrapped)
    )
    cell.protection = Protection(locked=bool(style.protection.cell_locked))
    cell.number_format = getattr(old.format_map.get(style.format_key), "format_str", None) or "General"


def _copy_layout(source: Any, sheet: Any) -> None:
    sheet.sheet_state = _STATES[source.visibility]
    for column, about in source.colinfo_map.items():
        own = sheet.column_dimensions[get_column_letter(column + 1)]
        own.width, own.hidden = about.width / 256, bool(about.hidden)
    for row, about in source.rowinfo_map.items():
        own = sheet.row_dimensions[row + 1]
        own.height, own.hidden = about.height / 20 if about.height_mismatch else None, bool(about.hidden)
    for top, bottom, left, right in source.merged_cells:
        sheet.merge_cells(start_row=top + 1, end_row=bottom, start_column=left + 1, end_column=right)
    if source.panes_are_frozen:
        sheet.freeze_panes = f"{get_column_letter(source.vert_split_pos + 1)}{source.horz_split_pos + 1}"
