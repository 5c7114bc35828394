"""A cell in its row, as the teacher's own file has it."""

from html import escape

import streamlit as st

from fitness.dashboard.panels.columns import cell_shown, header_shown
from fitness.dashboard.visit import Visit
from fitness.sheets.grid import cell_text
from fitness.sheets.reading import Cell, column_letter, column_number
from fitness.sheets.vocabulary import WHO_FIELDS

_COLUMNS_AROUND = 4
_LONGEST_CELL = 24


def show_excerpt(visit: Visit, cell: Cell) -> None:
    """The rows above and below are there too, since a slip is often a neighbour's result."""
    grid = next(each for each in visit.workspace.grids(visit.season.files[cell.file]) if each.sheet == cell.sheet)
    known = {
        column_number(each.letter): each for each in visit.season.parsed[cell.file].columns if each.sheet == cell.sheet
    }
    height, width = grid.cells.shape
    first = max(0, min(cell.column - _COLUMNS_AROUND, width - 2 * _COLUMNS_AROUND - 1))
    naming = {column for column, about in known.items() if about.field in (*WHO_FIELDS, "sex")}
    columns = sorted({*naming, *range(first, min(width, first + 2 * _COLUMNS_AROUND + 1))})

    def header(column: int) -> str:
        words = header_shown(visit, known[column]) if column in known else ""
        return f"<th>{column_letter(column)} {escape(words)}</th>"

    def content(row: int, column: int) -> str:
        words = cell_shown(visit, known[column].field if column in known else "", cell_text(grid.cells[row, column]))
        return f'<td class="{"marked" * (column == cell.column)}">{escape(words[:_LONGEST_CELL])}</td>'

    def line(row: int) -> str:
        cells = "".join(content(row, each) for each in columns)
        return f'<tr class="{"own" * (row == cell.row)}"><th>{row + 1}</th>{cells}</tr>'

    def is_header(row: int) -> bool:
        return any(about.header == cell_text(grid.cells[row, each]) != "" for each, about in known.items())

    rows = [
        row for row in range(max(cell.row - 1, 0), min(cell.row + 2, height)) if row == cell.row or not is_header(row)
    ]
    head = f"<tr><th></th>{''.join(map(header, columns))}</tr>"
    st.html(f'<div class="excerpt"><table>{head}{"".join(map(line, rows))}</table></div>')
