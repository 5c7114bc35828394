"""What the reader is told, and what it hands back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.language import Message

LEVELS = ("not_scored", "check", "note")
# What a sheet, its title or its name can say about all of its students, from the widest to the narrowest.
CONTEXT = ("school", "year", "grade", "class_name", "sex")


class Source(NamedTuple):
    """A file's name, which no other file of the same reading has, and its bytes."""

    name: str
    content: bytes


@dataclass(frozen=True)
class Options:
    """The teacher's answers. Values are as typed (高一, 男); everything here survives a trip through JSON."""

    defaults: Mapping[str, str] = field(default_factory=dict)  # CONTEXT field → value, where the sheet does not say
    overrides: Mapping[str, str] = field(default_factory=dict)  # CONTEXT field → value, whatever the sheet says
    stage: str | None = None
    columns: str | None = None  # "national": the order of a sheet with no header
    maps: Mapping[str, str] = field(default_factory=dict)  # see columns.Answers
    header_row: int | None = None  # from 1; 0 for a sheet with no header
    skip_sheets: Sequence[str] = ()


class Cell(NamedTuple):
    file: str
    sheet: str
    row: int  # from 0
    column: int  # from 0

    @property
    def address(self) -> str:
        return f"{column_letter(self.column)}{self.row + 1}"


class Correction(NamedTuple):
    """A value that the teacher entered for a student. It replaces whatever the sheets say, conflicts included.

    `field` is one of MEASURES, CONTEXT, "name", "student_id" or "remark" (免测, 缓测, or empty to lift either).
    An empty result means absent. A result is not held to its range: entering it confirms it.
    """

    anchor: Cell  # from Reading.anchor
    field: str
    value: str
    make_up: bool = False


class Problem(NamedTuple):
    level: str
    cause: Message
    file: str
    sheet: str = ""
    cell: Cell | None = None
    record: int = -1  # -1: about no one student
    field: str = ""  # what a Correction would set
    content: str = ""
    suggestion: str = ""  # fit to be a Correction's value
    alternatives: tuple[str, ...] = ()  # in a conflict, the values that disagree


class Inference(NamedTuple):
    """Something that the reader worked out, and from what."""

    file: str
    sheet: str
    subject: str  # "header_row", "column", "unit", "remark", or one of CONTEXT
    finding: Message
    evidence: Message


class ColumnReading(NamedTuple):
    sheet: str
    letter: str
    header: str
    field: str  # one of vocabulary.FIELDS; "" where the column is not understood
    unit: str  # one of values.units_for(field); "" where every cell shows its own
    samples: tuple[str, ...]
    event: str = ""  # in a table with a row for each event, the event's name as the sheet spells it
    row: int = 0  # where its header starts, from 1

    @property
    def key(self) -> str:
        """This column as a key of Options.maps."""
        return self.event or f"{self.sheet}!{self.letter}"


class Question(NamedTuple):
    """What the reader will not guess. Until it is answered, what depends on it is not scored."""

    file: str
    option: str  # "grade", "sex" or "year" (Options.defaults), "stage", "columns" or "map"
    message: Message  # the cause, with no word of command-line options
    column: str = ""  # for "map", the key of Options.maps; for "columns", the sheet
    choices: tuple[str, ...] = ()  # for "map": likely values
    row: int = 0  # for "map": where the column's header starts, from 1


class Tally(NamedTuple):
    """Where a file's rows went. Every row that holds anything is in exactly one count."""

    students: int = 0
    headings: int = 0  # titles and headers
    skipped: int = 0  # notes, averages, examples and numbered empty rows
    repeated: int = 0  # student rows of a file that was given twice


@dataclass(frozen=True, eq=False)
class Reading:
    """Records, merged from all the files, with everything needed to explain them."""

    records: pd.DataFrame
    problems: list[Problem]
    questions: list[Question]
    inferences: list[Inference]
    tallies: dict[str, Tally]  # by file
    sheets: list[tuple[str, str]]  # (file, sheet), as numbered in packed cells
    origins: Mapping[str, NDArray[np.int64]]  # "row" and each of MEASURES → each record's packed cell, or -1
    made_up: Mapping[str, NDArray[np.bool_]] = field(default_factory=dict)  # item → who has a make-up result

    def is_made_up(self, record: int | None, item: str) -> bool:
        return record is not None and item in self.made_up and bool(self.made_up[item][record])

    def origin(self, record: int, item: str) -> Cell | None:
        """The cell that a result came from; None where there is no result, or the teacher entered it."""
        packed = int(self.origins[item][record])
        return None if packed < 0 else unpack_cell(packed, self.sheets)

    def anchor(self, record: int) -> Cell:
        """The start of the student's first row: unlike a record's number, it holds when files are added."""
        return unpack_cell(int(self.origins["row"][record]), self.sheets)


# A million students have ten million cells, so an address travels as one integer.
ROW_STEP, SHEET_STEP = 1 << 16, 1 << 40


def unpack_cell(packed: int, sheets: list[tuple[str, str]]) -> Cell:
    sheet, within = divmod(int(packed), SHEET_STEP)
    return Cell(*sheets[sheet], *divmod(within, ROW_STEP))


def column_letter(column: int) -> str:
    """0 → A, 26 → AA."""
    ahead, last = divmod(column, 26)
    return (column_letter(ahead - 1) if ahead else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    """A → 0, AA → 26."""
    return sum(26**place * (ord(letter) - ord("A") + 1) for place, letter in enumerate(reversed(letters))) - 1
