"""Who is exempt, deferred or retaking the test, as remarks, titles and stray cells say it."""

import re
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitness.language import Message, word
from fitness.sheets.blocks import Heading, is_numeric
from fitness.sheets.cells import Kind, read_cell
from fitness.sheets.grid import Cells, cell_text, distinct, each_distinct
from fitness.sheets.parsed import MARKS, ParsedFile, ResultColumn, Rows
from fitness.sheets.table import Table
from fitness.sheets.vocabulary import marks_in, meaning, says_nothing
from fitness.standard.grades import GRADES, SEXES
from fitness.standard.items import BODY, EVENT_SETS, EVENTS
from fitness.standard.tables import national

_EXCUSES = {Kind.EXEMPT: "exempt", Kind.DEFERRED: "deferred"}


class Excuse(NamedTuple):
    """A mark that stands in a result's cell."""

    mark: str
    field: str
    place: int


def excuses_among(field: str, places: NDArray[np.intp], kinds: NDArray[np.int8]) -> list[Excuse]:
    return [Excuse(mark, field, place) for kind, mark in _EXCUSES.items() for place in places[kinds == kind.value]]


def mark_by_results(excuses: list[Excuse], columns: list[ResultColumn], table: Table, rows: Rows) -> None:
    """Where a boy with all his own results has 免 under 800米, it only says that the event is not the boys'."""
    events = [column for column in columns if column.field not in BODY] if excuses else []
    results = np.zeros(len(table.rows), dtype=int)
    for column in events:
        results[column.rows[column.numbers > 0] - table.first] += 1
    foreign, fillers = set(), set()
    for each in excuses:
        sex, grade = rows["sex"][each.place], rows["grade"][each.place]
        own = national().weights[SEXES[sex], GRADES[grade]] if min(sex, grade) >= 0 else EVENTS
        if results[each.place] and each.field in EVENTS and each.field not in own:
            foreign.add(each)
            if results[each.place] >= len({column.field for column in events} & {*own, *EVENT_SETS}):
                fillers.add(each.field)
    for each in excuses:
        rows[each.mark][each.place] |= each not in foreign or each.field not in fillers


def mark_by_remarks(field: str, cells: Cells, rows: Rows) -> NDArray[np.bool_]:
    """Give the rows the marks in a column of REMARK_FIELDS. Returns where one is mentioned but not given."""
    codes, values = distinct(cells)
    read = []
    for text in map(cell_text, values):
        marks, doubtful = marks_in(text)
        if field != "remark" and not says_nothing(text) and not marks & {"no", field}:
            # In a column headed 免测, a yes gives the mark; any other words may be a reason for it or against it.
            marks, doubtful = (marks | {field}, False) if "yes" in marks else (marks, field != "make_up")
        read.append((marks, doubtful))
    for mark in set(MARKS).intersection(mark for marks, _ in read for mark in marks):
        rows[mark] |= np.array([mark in marks for marks, _ in read])[codes]
    return np.array([doubt for _, doubt in read])[codes]


def mark_by_other_cells(table: Table, rows: Rows) -> None:
    """免测 may stand where the band or the total would, or in brackets after the name."""
    columns = [each_distinct(table.cells(each), _excuse) for each in table.columns("ignore") if _is_total(each)]
    names = rows["name"]
    if re.search("[(（][^(（)）]*[免缓]", "".join(names)):
        parts = [[*re.split(r"\s*[(（)）]", name), ""] for name in names]
        columns.append(np.array([_excuse(each[1]) for each in parts], dtype=object))
        for place in np.flatnonzero(columns[-1] != "").tolist():
            names[place] = parts[place][0]
    for marks, mark in product(columns, _EXCUSES.values()):
        rows[mark] |= marks == mark


def mark_by_titles(table: Table, rows: Rows, parsed: ParsedFile) -> None:
    for stretch, titles in table.stretches:
        for mark in table.marks(titles):
            if mark != "make_up" and _mostly_tested(table, stretch):
                cell = table.cell(stretch.start, table.headings[0].column)
                parsed.note(table.grid.sheet, Message("sheets.mark_unused", mark=word(mark)), cell, "check")
                continue
            rows[mark][stretch] = True
            rows["make_up_sheet"][stretch] |= mark == "make_up"
            finding = Message("sheets.found_mark", mark=word(mark))
            parsed.infer(table.grid.sheet, "remark", finding, Message("sheets.by_caption"), notable=True)


def _mostly_tested(table: Table, stretch: slice) -> bool:
    """Whether these students have results in most events, as no list of the exempt has."""
    events = [each.column for each in table.columns(*EVENTS, *EVENT_SETS)]
    cells = table.grid.cells[table.rows[stretch]][:, events].ravel()
    return 2 * sum(is_numeric(cell) and cell_text(cell) != "0" for cell in cells) > len(cells)


def _is_total(heading: Heading) -> bool:
    found = meaning(heading.text)
    is_total = found.field == "computed" or (not found.field and "points" in found.qualifiers)
    return is_total and "answered" not in heading.meaning.qualifiers


def _excuse(cell: Any) -> str:
    return _EXCUSES.get(read_cell(cell, "strength")[0], "")
