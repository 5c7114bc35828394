"""A block's student rows, with what is said about them above the table and in its sheet's and file's names."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitness.language import Message
from fitness.sheets.blocks import Heading
from fitness.sheets.context import context_in, stage_in
from fitness.sheets.grid import Cells, Grid, cell_text
from fitness.sheets.reading import CONTEXT, ROW_STEP, SHEET_STEP, Cell, ColumnReading, column_letter


class Caption(NamedTuple):
    """A text that may say something about a table's students, and where it stands."""

    text: str
    evidence: Message


class Said(NamedTuple):
    value: Any
    evidence: Message


@dataclass
class Table:
    file: str
    grid: Grid
    sheet_number: int
    headings: list[Heading]
    rows: NDArray[np.intp]  # of the grid
    first: int  # how many student rows the file has before these
    # Each stretch of `rows` with the titles over it and over those before it, as lists of lines, the nearest last.
    stretches: list[tuple[slice, list[list[Caption]]]]

    def columns(self, *fields: str) -> list[Heading]:
        return [heading for heading in self.headings if heading.meaning.field in fields]

    def cells(self, heading: Heading) -> Cells:
        return self.grid.cells[self.rows, heading.column]

    def packed(self, column: int) -> NDArray[np.int64]:
        return self.sheet_number * SHEET_STEP + self.rows.astype(np.int64) * ROW_STEP + column

    def cell(self, place: int, column: int) -> Cell:
        return Cell(self.file, self.grid.sheet, int(self.rows[place]), column)

    def describe(self, heading: Heading, unit: str = "") -> ColumnReading:
        samples = filter(None, map(cell_text, self.grid.cells[self.rows[:6], heading.column]))
        field = "" if heading.meaning.field == "outside" else heading.meaning.field
        return ColumnReading(self.grid.sheet, column_letter(heading.column), heading.text, field, unit, (*samples,)[:3])

    def captions(self, titles: list[list[Caption]]) -> list[Caption]:
        """The nearest title's lines, then the names of the sheet, the file and its folders: the order of trust."""
        return [*reversed(titles[-1]), *name_captions(self.file, self.grid.sheet)]

    def stage(self, titles: list[list[Caption]]) -> str | None:
        return next(filter(None, (stage_in(each.text) for each in (*self.captions(titles), *titles[0]))), None)

    def context(self, titles: list[list[Caption]], stage: str | None) -> dict[str, Said]:
        """A new title keeps what earlier ones said of wider things: 女生 after 初一1班男生 is still 初一1班."""
        from_titles: dict[str, Said] = {}
        for lines in titles:
            if said := said_by(lines[::-1], stage):
                wider = CONTEXT[: min(map(CONTEXT.index, said))]
                kept = {*wider, "school", "year"}
                from_titles = {name: value for name, value in from_titles.items() if name in kept} | said
        return said_by(name_captions(self.file, self.grid.sheet), stage) | from_titles


def name_captions(file: str, sheet: str) -> list[Caption]:
    path = PurePosixPath(file)
    return [
        Caption(sheet, Message("sheets.by_sheet_name", text=sheet)),
        Caption(path.stem, Message("sheets.by_file_name", text=path.name)),
        *(Caption(folder, Message("sheets.by_folder_name", text=folder)) for folder in reversed(path.parts[:-1])),
    ]


def said_by(captions: list[Caption], stage: str | None) -> dict[str, Said]:
    """What the captions say, the first being the most trusted."""
    said: dict[str, Said] = {}
    for caption in captions:
        for name, value in context_in(caption.text, stage).items():
            # 2024级 in a title does not outrank 高二 in the sheet's name: it needs more to give a grade.
            if name not in said or (name == "grade" and value.grade and not said[name].value.grade):
                said[name] = Said(value, caption.evidence)
    return said
