"""Telling a block's students from its titles, notes, averages, examples and numbered empty rows."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitness.sheets.blocks import Heading, is_numeric
from fitness.sheets.cells import Kind, read_cell
from fitness.sheets.context import context_in, read_sex, says_only_context
from fitness.sheets.grid import Cells, cell_text, each_distinct
from fitness.sheets.titles import marks_by_title, may_be_a_name, title_text
from fitness.sheets.vocabulary import NUMBER_FIELDS, PATTERNS, REMARK_FIELDS, RESULT_FIELDS, fold, squeeze

Mask = NDArray[np.bool_]
_RESULTS = (*RESULT_FIELDS, "result")
# A roll number with nothing beside it is a line that the form left for a student who never came.
_LONGEST_ROLL_NUMBER = 3
_EXAMPLE_ROWS, _FOOTER_ROWS = 3, 6
_HANDFUL = 8  # of rows, for which plain loops are quicker than numpy


class RowKinds(NamedTuple):
    students: Mask
    titles: Mask


def classify_rows(body: Cells, headings: list[Heading]) -> RowKinds:
    columns = _Columns(headings)
    students, titles = _plain_students(body, columns), np.zeros(len(body), dtype=bool)
    rest = np.flatnonzero(~students)
    rest = rest[(body[rest, columns.span] != "").any(axis=1)]
    others = _OtherRows(body, rest, columns)
    worded, titles[rest] = others.notes_and_titles()
    students[rest] = others.present() & ~worded & ~others.instructions()
    if columns.names or columns.numbers:
        _drop_unlabelled_means(body, students, rest[others.anonymous], columns.results)
    return RowKinds(students, titles)


class _Columns:
    def __init__(self, headings: list[Heading]) -> None:
        self.headings, self.span = headings, slice(headings[0].column, headings[-1].column + 1)
        self.results, self.names, self.numbers = self.of(*_RESULTS), self.of("name"), self.of(*NUMBER_FIELDS)
        # Statistics to the right of the results say nothing about the student on their row.
        before_results = [each.column for each in headings if each.column < min(self.results, default=self.span.stop)]
        self.labels = sorted({*self.names, *self.numbers, *before_results})

    def of(self, *fields: str) -> list[int]:
        return [heading.column for heading in self.headings if heading.meaning.field in fields]


def _plain_students(body: Cells, columns: _Columns) -> Mask:
    """Most rows need no closer look: they have a number, a result, and a name where there is a column for it."""
    students = _anywhere(body, columns.numbers, _is_number)
    resultless = np.flatnonzero(students)
    for column in columns.results:
        resultless = resultless[body[resultless, column] == ""]
    students[resultless] = False
    if columns.names:
        names = body[:, columns.names[0]]
        students &= names != ""
        for row in np.flatnonzero(students)[-_FOOTER_ROWS:].tolist():  # numbers get filled down into 平均分
            students[row] = not _is_summary(names[row])
    students[:_EXAMPLE_ROWS] = False  # examples look just like them
    return students


class _OtherRows:
    """The rows that are not plainly students. Every mask has an entry for each of them."""

    def __init__(self, body: Cells, rows: NDArray[np.intp], columns: _Columns) -> None:
        self.body, self.rows, self.columns, self.cells = body, rows, columns, body[rows]
        self.measured = self.any(columns.results, lambda cell: is_numeric(cell) and cell_text(cell) != "0")
        self.sexed = self.any(columns.of("sex"), lambda cell: bool(read_sex(cell_text(cell))))
        self.numbered = self.any(columns.numbers, _is_number)
        self.named = self.any(columns.names, cell_text)
        self.anonymous = ~self.named & ~self.numbered & ~self.sexed

    def any(self, columns: list[int], test: Callable[[Any], object]) -> Mask:
        return _anywhere(self.cells, columns, test)

    def name_at(self, place: int) -> str:
        return cell_text(self.cells[place, self.columns.names[0]]) if self.columns.names else ""

    def present(self) -> Mask:
        """Those that hold enough to be a student, if they are nothing else."""
        columns = self.columns
        filled_in = self.any([*columns.results, *columns.of(*REMARK_FIELDS)], cell_text)
        present = self.named | self.measured | self.any(columns.numbers, _is_long_number)
        present |= filled_in & (self.sexed | self.any(columns.of("event"), cell_text))
        present |= self.numbered & self.any(columns.results, _is_mark)
        if not columns.names:
            present |= self.numbered | filled_in | (self.sexed & (not columns.numbers))
        return present

    def instructions(self) -> Mask:
        """An instruction under the header may show an example, and even a sex, but it is mostly words."""
        found = self.any(self.columns.of("remark"), _is_example) & (self.rows < _EXAMPLE_ROWS)
        for place in np.flatnonzero((self.rows < _EXAMPLE_ROWS) & ~self.numbered).tolist():
            wordy = [_is_instruction(cell) for cell in self.cells[place, self.columns.results] if cell != ""]
            found[place] |= sum(wordy) > max(1, len(wordy) / 2)
        return found

    def notes_and_titles(self) -> tuple[Mask, Mask]:
        """Everything that is words or statistics, and among that the titles of the students beneath."""
        columns, worded = self.columns, self._statistics_and_examples()
        titles = np.zeros(len(worded), dtype=bool)
        for place in np.flatnonzero((~self.measured | worded) & ~self.sexed & ~self.numbered).tolist():
            line, name = self.cells[place, columns.span], self.name_at(place)
            title, personal, filled = title_text(line), may_be_a_name(name), np.count_nonzero(line != "")
            # Beside a name, words are about that student: the reason for an absence, say.
            excused = personal and PATTERNS["person"].fullmatch(squeeze(name))
            told = [*columns.names, *columns.numbers] if excused else [*columns.labels, *columns.results]
            texts = map(cell_text, self.cells[place, told])
            worded[place] |= any(PATTERNS["prose"].search(squeeze(text)) for text in texts)
            worded[place] |= not personal and bool(PATTERNS["aside"].search(squeeze(name)))
            if worded[place] or (not personal and (name or filled <= 2)):
                titles[place] = bool(context_in(title, None).keys() - {"year"})
            leads = line[0] != "" and columns.span.start in columns.labels  # elsewhere, 免测 is one student's mark
            titles[place] |= filled == 1 and (len(title) > 2 or leads) and bool(marks_by_title(title))
        return worded | titles, titles

    def _statistics_and_examples(self) -> Mask:
        columns, names, identified = self.columns, self.columns.names, self.sexed | self.numbered
        found = self.any([*names, *columns.numbers], _is_summary) | self.any(columns.labels, _is_example)
        found[self.anonymous] |= _anywhere(self.cells[self.anonymous], columns.results, _is_summary)
        if names:
            found |= self.any(names, _is_tally) | (self.any(columns.labels, _is_tally) & self.anonymous)
        # A class may be called 1班（45人） and a major 统计, so beside a student such words make no summary.
        beside_student = identified | self.any(columns.of("class_name", "school"), _is_summary)
        for place in np.flatnonzero(self.any(columns.labels, _is_summary)).tolist():
            found[place] |= not beside_student[place] or says_only_context(self.name_at(place))
        for place in np.flatnonzero(self.any(columns.labels, _is_caption) & ~identified).tolist():
            found[place] |= not (names and _is_called_max(self.body[: self.rows[place] + 1], names[0], columns.results))
        found |= self.any(names, lambda cell: cell in ("男生", "女生")) & self.measured & ~identified
        # One label may serve two lines, the boys' and the girls'.
        unlabelled = self.sexed & ~self.named & ~self.numbered & bool(names or columns.numbers)
        found[1:] |= unlabelled[1:] & (found & self.sexed)[:-1] & (np.diff(self.rows) == 1)
        return found


def _anywhere(cells: Cells, columns: list[int], test: Callable[[Any], object]) -> Mask:
    if not (len(cells) and columns):
        return np.zeros(len(cells), dtype=bool)
    if len(cells) <= _HANDFUL:
        return np.array([any(test(row[column]) for column in columns) for row in cells.tolist()])
    if len(columns) == 1:
        return each_distinct(cells[:, columns[0]], test, bool)
    passed = each_distinct(cells[:, columns].ravel(), test, bool)
    return np.logical_or.reduce(passed.reshape(len(cells), len(columns)), axis=1)


def _is_number(cell: Any) -> bool:
    if type(cell) is str:
        ends_so = cell[-1:].isdigit() or (cell[-2:-1].isdigit() and cell[-1].isalpha())
        return ends_so and cell.isascii() and (" " not in cell or _is_long_number(cell))
    return isinstance(cell, float)


def _is_long_number(cell: Any) -> bool:
    text = cell_text(cell)
    return len(text) > _LONGEST_ROLL_NUMBER and fold(text).isascii() and 3 * sum(map(str.isdigit, text)) >= len(text)


def _is_mark(cell: Any) -> bool:
    return cell_text(cell) not in ("", "0")


def _is_instruction(cell: Any) -> bool:
    if read_cell(cell, "strength")[0] < Kind.BARE:  # 未测试
        return False
    return isinstance(cell, str) and bool(
        PATTERNS["prose"].search(squeeze(cell)) or PATTERNS["guidance"].search(fold(cell))
    )


def _is_called_max(rows: Cells, name: int, results: list[int]) -> bool:
    """Whether the last row is a child called Max or Min: its results are not the extremes of those above."""
    extreme = {"max": max, "min": min}.get(squeeze(cell_text(rows[-1, name])))
    figures = [[cell for cell in rows[:, column] if isinstance(cell, float) and cell] for column in results]
    return extreme is not None and any(own[-1] != extreme(own[:-1], default=None) for own in figures if own)


def _matching(pattern: str) -> Callable[[Any], bool]:
    return lambda cell: isinstance(cell, str) and PATTERNS[pattern].fullmatch(squeeze(cell[:60])) is not None


_is_example, _is_summary, _is_tally, _is_caption = map(_matching, ("example", "summary", "tally", "caption"))


def _drop_unlabelled_means(body: Cells, students: Mask, anonymous: NDArray[np.intp], results: list[int]) -> None:
    """A last row with no name, whose numbers are the means or sums of those above, is a formula and no child."""
    rows = np.flatnonzero(students)
    if len(rows) < 3 or rows[-1] not in anonymous:
        return
    matches = []
    for column in results:
        last, above = body[rows[-1], column], [cell for cell in body[rows[:-1], column] if isinstance(cell, float)]
        if isinstance(last, float) and len(set(above)) > 1:
            matches.append(min(abs(last - np.mean(above)), abs(last - sum(above))) <= 0.051)
    if len(matches) >= 2 and all(matches):
        students[rows[-1]] = False
