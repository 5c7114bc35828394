"""One file, from bytes to student rows. The result does not depend on other files, so it can be kept and reused."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from fitness.language import LANGUAGES, Message, label, refusal, word
from fitness.sheets.blocks import NAMING, Block, Heading, fields_of, find_blocks
from fitness.sheets.columns import NATIONAL_ORDER, Answers, file_prefix, settle_headings
from fitness.sheets.context import context_in
from fitness.sheets.grid import Cells, Grid, cell_text, load_grids
from fitness.sheets.headless import blank_headings, find_headless
from fitness.sheets.measurements import read_measurements
from fitness.sheets.parsed import ParsedFile, Rows, joined, place_name
from fitness.sheets.reading import CONTEXT, Cell, ColumnReading, Options, Question, Source, Tally, column_letter
from fitness.sheets.rows import classify_rows
from fitness.sheets.students import read_students
from fitness.sheets.table import Table
from fitness.sheets.titles import Caption, title_text, without_instructions
from fitness.sheets.values import read_alone
from fitness.sheets.vocabulary import (
    DETAIL_FIELDS,
    NUMBER_FIELDS,
    PATTERNS,
    REMARK_FIELDS,
    RESULT_FIELDS,
    WHO_FIELDS,
    Meaning,
    meaning,
)

_RESULTS = {*RESULT_FIELDS, "result"}
_LONGEST_TITLE = 12  # rows
_MOST_COLUMNS_OFFERED = 60


def parse_file(source: Source, options: Options, shared: bool = False) -> ParsedFile:
    """Raises UnusableInputError for a file that no answer could make readable.

    `shared` options were given for whatever files there are, and not for this one.
    """
    parsed, parts, grids = ParsedFile(source.name), list[Rows](), load_grids(source)
    if shared and grids and _is_own_output(grids[0]):
        # The answers were about the sheets that it came from: applied again, they would halve its kilograms.
        parsed.is_own_output, parsed.used_maps = True, set(options.maps)
        maps = {key: answer for key, answer in options.maps.items() if key.startswith(file_prefix(source.name))}
        options = replace(options, maps=maps, header_row=None, columns=None)
    answers = Answers(options.maps, source.name)
    for grid in grids:
        if grid.hidden or grid.sheet in options.skip_sheets:
            parsed.note(grid.sheet, Message("sheets.hidden_sheet" if grid.hidden else "sheets.skipped_sheet"))
        elif grid.cells.size:
            parsed.sheets.append(grid.sheet)
            _SheetParser(grid, options, answers, parsed, parts).parse()
    parsed.used_maps |= answers.used
    parsed.tables_over = Counter(column.key for column in parsed.columns)
    parsed.columns = list({column[:5]: column for column in reversed(parsed.columns)}.values())[::-1]
    parsed.columns.sort(key=lambda column: (parsed.sheets.index(column.sheet), len(column.letter), column.letter))
    for column in parsed.columns:
        finding = Message(
            "sheets.found_column", column=column.letter, header=column.header, field=word(column.field or "ignore")
        )
        answered = any(map(answers.was_used, (column.key, f"{column.key}{column.row}", column.header, column.letter)))
        evidence = "by_answer" if answered or not column.header else "by_header" if column.field else "by_nothing"
        parsed.infer(column.sheet, "column", finding, Message(f"sheets.{evidence}"))
    if parts:
        parsed.rows = joined(parts)
        # Beside sheets of students, one with other headers is about something else. It is named, and blocks nothing.
        for question in [each for each in parsed.questions if each.message.key == "sheets.ask_unknown_header"]:
            parsed.questions.remove(question)
            parsed.note(question.column, question.message)
    elif not parsed.questions:
        has_header = any(inference.subject == "header_row" for inference in parsed.inferences)
        cause = "blank_form" if has_header else "no_columns" if parsed.tally.skipped else "empty"
        hidden = any(problem.cause.key == "sheets.hidden_sheet" for problem in parsed.problems)
        raise refusal("sheets.only_hidden" if hidden and cause == "empty" else f"sheets.{cause}", file=source.name)
    return parsed


def _is_own_output(grid: Grid) -> bool:
    header = set(grid.cells[:1].ravel())
    return any({label("scored_by", lang), label("status", lang), label("earned", lang)} <= header for lang in LANGUAGES)


@dataclass
class _Seen:
    """What a block leaves for the one beneath it."""

    block: Block
    last_row: int
    titles: list[list[Caption]]


@dataclass
class _SheetParser:
    grid: Grid
    options: Options
    answers: Answers
    parsed: ParsedFile
    parts: list[Rows]
    seen: list[_Seen] = field(default_factory=list)
    running: list[Block] = field(default_factory=list)  # those that reach down to the block in hand
    noted: set[tuple[str, str]] = field(default_factory=set)

    def parse(self) -> None:
        cells, header_row = self.grid.cells, self.options.header_row
        self.used = np.zeros(len(cells), dtype=bool)
        self.students = np.zeros(len(cells), dtype=bool)
        before = self.parsed.tally
        blocks = [] if header_row == 0 else find_blocks(cells, self.answers.lookup, header_row and header_row - 1)
        if headless := self._headless(blocks[0] if blocks else None):
            blocks.insert(0, headless)
        for _, side_by_side in groupby(blocks, lambda block: block.header):
            for block in (neighbours := list(side_by_side)):
                self._read_block(block, neighbours)

        rest = np.flatnonzero(~self.used & ~self.students)
        skipped = [int(row) + 1 for row in rest[(cells[rest] != "").any(axis=1)] if any(map(cell_text, cells[row]))]
        if skipped and self.students.any():
            listed = [*skipped[:20], *["…"] * (len(skipped) > 20)]
            self.parsed.note(self.grid.sheet, Message("sheets.skipped_rows", count=len(skipped), rows=listed))
        elif not self.students.any() and (skipped or self.used.any()):
            self.parsed.note(self.grid.sheet, Message("sheets.no_students_here"))
        headings = int((self.used & ~self.students).sum())
        self.parsed.tally = Tally(self.parsed.tally.students, before.headings + headings, before.skipped + len(skipped))

    def _headless(self, below: Block | None) -> Block | None:
        """Rows of results with no header that we know above them: read by the teacher's answer, or asked about."""
        if below and self.options.header_row:
            return None
        cells = self.grid.cells[: below.header.start] if below else self.grid.cells
        order = NATIONAL_ORDER if self.options.columns == "national" else ()
        headings = self.answers.applied(blank_headings(cells, order), self.grid.sheet)
        found = find_headless(cells, headings, below)
        if not found:
            return None
        start, answered = found.start, bool(fields_of(headings) & _RESULTS)
        if answered and not (start and (below or (order and self.parts))):
            self.used[start - 1 : start] = True
            return Block(range(start, start), headings, len(cells))
        if start and (below or any(meaning(cell_text(cell)).field == "statistic" for cell in cells[start - 1])):
            return None
        for column in range(min(len(headings), _MOST_COLUMNS_OFFERED)):
            samples = tuple(filter(None, map(cell_text, cells[found.figures[:3], column])))
            header = cell_text(cells[start - 1, column]) if start else ""
            self.parsed.columns.append(ColumnReading(self.grid.sheet, column_letter(column), header, "", "", samples))
        self._ask_for_columns("sheets.ask_unknown_header" if start else "sheets.ask_no_header")
        return None

    def _ask_for_columns(self, key: str) -> None:
        message = Message(key, place=place_name(self.parsed.name, self.grid.sheet))
        self.parsed.questions.append(Question(self.parsed.name, "columns", message, self.grid.sheet))

    def _read_block(self, block: Block, neighbours: list[Block]) -> None:
        sheet, start = self.grid.sheet, block.header.stop
        body = self.grid.cells[start : block.end]
        header_row = block.header.start + 1 if block.header else 0
        headings = self.answers.applied(block.headings, sheet, header_row)
        named = fields_of(headings)
        if block.aside or "report" in named or ("statistic" in named and not named & {*NAMING}):
            if block.aside:
                self._note_once("sheets.aside_table", block, block.headings[0])
            return
        self.used[block.header.start : start] = True
        if block.header:
            finding = Message("sheets.found_header", row=[row + 1 for row in block.header])
            self.parsed.infer(sheet, "header_row", finding, Message("sheets.by_words"))
        kinds = classify_rows(body, settle_headings(headings, body))
        rows = start + np.flatnonzero(kinds.students)
        titles = self._titles_above(block, neighbours)
        stretches = self._stretches(block, rows, start + np.flatnonzero(kinds.titles), titles)
        self.seen.append(_Seen(block, int(rows.max(initial=start - 1)), stretches[-1][1] if stretches else titles))
        if not len(rows):
            return
        # Settled again without the averages and examples, which say nothing about a column.
        headings = settle_headings(headings, body if kinds.students.all() else self.grid.cells[rows])
        table = Table(
            self.parsed.name,
            self.grid,
            len(self.parsed.sheets) - 1,
            header_row,
            headings,
            rows,
            self.parsed.tally.students,
            stretches,
        )
        if _is_scoring_table(table):
            self._note_once("sheets.scoring_table", block, block.headings[0])
            return
        if _is_summary(table, titles):
            self._note_once("sheets.summary_table", block, block.headings[0])
            return
        if not table.columns(*_RESULTS, *NUMBER_FIELDS, *REMARK_FIELDS) and not table.marks(titles) - {"make_up"}:
            # Names alone can be merged with nothing: a staff list, the eyesight test, or results under odd headers.
            self._describe_other_columns(table, block)
            self._ask_for_columns("sheets.ask_unknown_header")
            return
        students = read_students(table, self.options, self.parsed)
        read_measurements(table, students, self.answers.lookup, self.parsed)
        self._describe_other_columns(table, block)
        self.parts.append(students)
        self.students[rows] = True
        self.parsed.tally = self.parsed.tally._replace(students=table.first + len(rows))

    def _caption(self, row: int, cells: Cells) -> list[Caption]:
        text = title_text(cells)
        self.used[row] |= bool(text)
        return [Caption(text, Message("sheets.by_title", row=row + 1, text=text[:40]))] if text else []

    def _titles_above(self, block: Block, neighbours: list[Block]) -> list[list[Caption]]:
        self.running = [other for other in self.running if other.end > block.header.start]
        finished = (seen for seen in reversed(self.seen) if seen.block not in self.running)
        above = next((seen for seen in finished if seen.block.overlaps(block)), None)
        place = neighbours.index(block)
        beside = [other for other in neighbours if not other.aside]
        left = neighbours[place - 1].columns.stop if place and len(beside) > 1 else 0
        right = neighbours[place + 1].columns.start if place + 1 < len(neighbours) else None
        for other in (each for each in self.running if each not in neighbours):
            if other.own_columns.start < block.own_columns.start:
                left = max(left, other.own_columns.stop)
            else:
                right = other.own_columns.start
        self.running.append(block)
        lines: list[Caption] = []
        for row in range(
            max(above.last_row + 1 if above else 0, block.header.start - _LONGEST_TITLE), block.header.start
        ):
            cells = self.grid.cells[row]
            shared = len(beside) > 1 and _is_shared(cells, cells[left:right], beside)
            shared |= np.count_nonzero(cells != "") == 1 and not {"男", "女"} & set("".join(map(cell_text, cells)))
            lines += self._caption(row, cells if shared else cells[left:right])
        lines, earlier = without_instructions(lines), above.titles if above else []
        # Only the first titles and the latest few can still matter.
        return [*earlier[:1], *earlier[1:][-_LONGEST_TITLE:], lines] if lines or not earlier else earlier

    def _stretches(
        self, block: Block, rows: NDArray[np.intp], inner: NDArray[np.intp], titles: list[list[Caption]]
    ) -> list[tuple[slice, list[list[Caption]]]]:
        """The students cut at each title that stands among them."""
        stretches, start = [], 0
        for row in inner[inner < rows.max(initial=0)]:
            stop = int(np.searchsorted(rows, row))
            if stop > start:
                stretches.append((slice(start, stop), titles))
            line = self._caption(int(row), self.grid.cells[row, block.columns.start : block.columns.stop])
            titles, start = [*titles, line], stop
        return [*stretches, (slice(start, len(rows)), titles)] if len(rows) else []

    def _describe_other_columns(self, table: Table, block: Block) -> None:
        present = {heading.meaning.field for heading in table.headings}
        taken: set[str] = set()
        for heading, before in zip(table.headings, block.headings, strict=True):
            name = heading.meaning.field
            if name in RESULT_FIELDS:
                continue
            if name in taken:
                heading = heading._replace(meaning=Meaning("ignore"))
                self._note_once("sheets.second_column", block, heading)
            taken |= {name} & {*WHO_FIELDS, *DETAIL_FIELDS}
            about = table.describe(heading, heading.meaning.unit if name == "sex" else "")
            if heading.text or about.samples:
                self.parsed.columns.append(about)
            if name in ("", "outside") and (about.samples or (table.cells(heading) != "").any()):
                self._note_once("sheets.outside_column" if name else "sheets.unknown_column", block, heading)
            elif name == "ignore" and before.meaning.field in RESULT_FIELDS[:-1] and not present & _RESULTS:
                self._note_once("sheets.points_column", block, heading)

    def _note_once(self, key: str, block: Block, heading: Heading) -> None:
        letter = column_letter(heading.column)
        if (key, letter + heading.text) not in self.noted:
            self.noted.add((key, letter + heading.text))
            cell = Cell(self.parsed.name, self.grid.sheet, block.header.start, heading.column)
            self.parsed.note(self.grid.sheet, Message(key, column=letter, header=heading.text), cell)


def _is_scoring_table(table: Table) -> bool:
    """No names, and every column of results in strict order: these are limits, not children."""
    columns = table.columns(*RESULT_FIELDS[:-1])
    if table.columns(*WHO_FIELDS, "sex") or len(table.rows) < 8 or len(columns) < 2:
        return False
    for heading in columns:
        numbers = read_alone(table.cells(heading)[:40], heading.meaning.field)[1]
        steps = np.diff(numbers[~np.isnan(numbers)])
        if len(steps) < 3 or not ((steps > 0).all() or (steps < 0).all()):
            return False
    return True


def _is_summary(table: Table, titles: list[list[Caption]]) -> bool:
    """No names, one row for each class and sex, and a title such as 汇总: these are averages."""
    if table.columns(*WHO_FIELDS) or not table.columns("class_name", "grade"):
        return False
    groups = set(zip(*map(table.cells, table.columns(*CONTEXT)), strict=True))
    says_so = any(PATTERNS["overview"].search(caption.text.lower()) for caption in table.captions(titles))
    return says_so and len(groups) == len(table.rows)


def _is_shared(row: Cells, own: Cells, blocks: list[Block]) -> bool:
    """One title over a list that goes on side by side is for all of it. A lone 男生 is for the table beneath it."""
    goes_on = len({tuple(heading.text for heading in block.headings) for block in blocks}) == 1
    own_says, row_says = (context_in(title_text(cells), None).keys() - {"year"} for cells in (own, row))
    return goes_on and not own_says and bool(row_says - {"sex"})
