"""A block's student rows, with what is said about them above the table and in its sheet's and file's names."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fitness.sheets.blocks import Heading
from fitness.sheets.context import hints_at_another_grade, stage_in
from fitness.sheets.grid import Cells, Grid, cell_text
from fitness.sheets.reading import CONTEXT, ROW_STEP, SHEET_STEP, Cell, ColumnReading, column_letter
from fitness.sheets.titles import Caption, Said, is_plain_title, marks_by_title, more_trusted, name_captions, said_by
from fitness.sheets.vocabulary import PATTERNS, RESULT_FIELDS, squeeze


@dataclass
class Table:
    file: str
    grid: Grid
    sheet_number: int
    header_row: int  # its first, from 1; 0 where it has no header
    headings: list[Heading]
    rows: NDArray[np.intp]  # of the grid
    first: int  # how many student rows the file has before these
    # Each stretch of `rows` with the titles over it and over those before it, as lists of lines, the nearest last.
    stretches: list[tuple[slice, list[list[Caption]]]]

    def columns(self, *fields: str) -> list[Heading]:
        return [heading for heading in self.headings if heading.meaning.field in fields]

    def headed(self, pattern: str) -> list[Heading]:
        """Columns that are otherwise passed over, by one of PATTERNS."""
        unused = (each for each in self.columns("ignore") if "answered" not in each.meaning.qualifiers)
        return [each for each in unused if PATTERNS[pattern].fullmatch(squeeze(each.text))]

    def cells(self, heading: Heading) -> Cells:
        return self.grid.cells[self.rows, heading.column]

    def unmerged(self, heading: Heading) -> Cells:
        """The column, with the value of a cell that is merged down given to each of its rows."""
        cells = self.cells(heading)
        for (top, left), (bottom, _) in self.grid.merged if (cells == "").any() else ():
            if left == heading.column and top < bottom and top >= self.rows[0]:
                cells[slice(*np.searchsorted(self.rows, (top, bottom + 1)))] = self.grid.cells[top, left]
        return cells

    def packed(self, column: int) -> NDArray[np.int64]:
        return self.sheet_number * SHEET_STEP + self.rows.astype(np.int64) * ROW_STEP + column

    def cell(self, place: int, column: int) -> Cell:
        return Cell(self.file, self.grid.sheet, int(self.rows[place]), column)

    def describe(self, heading: Heading, unit: str = "") -> ColumnReading:
        samples = filter(None, map(cell_text, self.grid.cells[self.rows[:6], heading.column]))
        field = "" if heading.meaning.field == "outside" else heading.meaning.field
        letter = column_letter(heading.column)
        return ColumnReading(self.grid.sheet, letter, heading.text, field, unit, (*samples,)[:3], row=self.header_row)

    def captions(self, titles: list[list[Caption]]) -> list[Caption]:
        """The nearest title's lines, then the names of the sheet, the file and its folders: the order of trust."""
        return [*reversed(titles[-1]), *name_captions(self.file, self.grid.sheet)]

    def marks(self, titles: list[list[Caption]]) -> set[str]:
        """A file's name may mention a list of exemptions that is only one part of it."""
        captions = self.captions(titles)
        marks = {mark for caption in captions for mark in marks_by_title(caption.text)}
        if self.columns(*RESULT_FIELDS, "result"):
            own = {mark for caption in captions[: len(titles[-1]) + 1] for mark in marks_by_title(caption.text)}
            return own | (marks & {"make_up"})
        return marks

    def stage(self, titles: list[list[Caption]]) -> str | None:
        return next(filter(None, (stage_in(each.text) for each in (*self.captions(titles), *titles[0]))), None)

    def context(self, titles: list[list[Caption]], stage: str | None) -> dict[str, Said]:
        """A new title keeps what earlier ones said of wider things: 女生 after 初一1班男生 is still 初一1班."""
        from_titles: dict[str, Said] = {}
        for lines in titles:
            if said := said_by(lines[::-1], stage):
                for name in said.keys() & from_titles.keys() & {"grade", "sex"}:
                    earlier = from_titles[name]
                    if said[name].value != earlier.value and not any(is_plain_title(line.text) for line in lines):
                        said[name] = said[name]._replace(overruled=earlier.evidence)
                wider = CONTEXT[: min(map(CONTEXT.index, said))]
                kept = {*wider, "school", "year"}
                if "grade" in from_titles and (grade := from_titles["grade"].value.grade):
                    above = from_titles["class_name"].value if "class_name" in from_titles else ""
                    kept -= {"grade" for line in lines if hints_at_another_grade(line.text, grade, above)}
                from_titles = {name: value for name, value in from_titles.items() if name in kept} | said
        from_names = said_by(name_captions(self.file, self.grid.sheet), stage)
        return from_titles | {
            name: more_trusted(name, from_titles.get(name), said) for name, said in from_names.items()
        }
