"""One file as the reader understood it, before its rows meet those of other files."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitness.language import Message
from fitness.sheets.grid import Cells
from fitness.sheets.reading import Cell, ColumnReading, Inference, Problem, Question, Tally

# What a remark or a result cell can say about a row.
MARKS = ("exempt", "deferred", "make_up", "conflict", "unusable", "out_of_range_confirmed")
TEXTS = ("national_id", "student_id", "name", "class_name", "school", "birth_date", "ethnicity")

# A file's student rows, as equally long arrays:
#   TEXTS, MARKS
#   place, sex_cell, grade_cell   packed cells; the last two are -1 where no cell gave the value
#   sex, grade                    indexes into SEXES and GRADES, or -1
#   year                          or 0
#   rounded                       Excel has destroyed the number's last digits
#   link                          rows of one student in a table with a row for each event share one; else -1
#   grade_needs                   the option that would give a missing grade
#   stage_known
#   make_up_sheet                 its title, sheet or file is for make-up results
Rows = dict[str, NDArray[Any]]
UNKNOWN: dict[str, Any] = {"sex": -1, "grade": -1, "year": 0, **dict.fromkeys(TEXTS, "")}


class ResultColumn(NamedTuple):
    """The cells of one column, or of one event in a column, that are not blank."""

    field: str  # one of MEASURES or EVENT_SETS
    about: ColumnReading
    answered: bool  # the teacher gave its unit
    rows: NDArray[np.intp]
    cells: NDArray[np.int64]
    raw: Cells
    kinds: NDArray[np.int8]
    numbers: NDArray[np.float64]
    make_up: NDArray[np.bool_]

    def where(self, kept: NDArray[np.bool_]) -> ResultColumn:
        return self._replace(**{name: getattr(self, name)[kept] for name in self._fields[3:]})


@dataclass
class ParsedFile:
    name: str
    sheets: list[str] = field(default_factory=list)
    rows: Rows = field(default_factory=dict)
    results: list[ResultColumn] = field(default_factory=list)
    columns: list[ColumnReading] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # `record` is a row of this file
    questions: list[Question] = field(default_factory=list)
    inferences: list[Inference] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    used_maps: set[str] = field(default_factory=set)
    tables_over: Counter[str] = field(default_factory=Counter)  # how many tables share each ColumnReading.key
    is_own_output: bool = False

    @property
    def layout(self) -> str:
        """Equal for files with the same headers in the same columns, to which the same answers apply."""
        return "|".join(dict.fromkeys(f"{column.letter}={column.header}" for column in self.columns))

    def note(self, sheet: str, cause: Message, cell: Cell | None = None, level: str = "note") -> None:
        self.problems.append(Problem(level, cause, self.name, sheet, cell))

    def infer(self, sheet: str, subject: str, finding: Message, evidence: Message, notable: bool = False) -> None:
        """Record an inference; a notable one also stands among the problems, as a note."""
        self.inferences.append(Inference(self.name, sheet, subject, finding, evidence))
        if notable:
            self.note(sheet, Message("sheets.inferred", finding=finding, evidence=evidence))


def place_name(file: str, sheet: str) -> Message:
    return Message("sheets.in_sheet" if sheet else "sheets.in_file", file=file, sheet=sheet)


def column_question(file: str, column: ColumnReading, doubt: Message, choices: tuple[str, ...]) -> Question:
    place = place_name(file, column.sheet)
    message = Message("sheets.column_doubt", place=place, column=column.letter, header=column.header, doubt=doubt)
    return Question(file, "map", message, column.key, choices, 0 if column.event else column.row)


def no_rows(count: int) -> Rows:
    """Rows of which nothing is known yet."""
    return {
        **{name: np.full(count, "", dtype=object) for name in TEXTS},
        **{name: np.zeros(count, dtype=bool) for name in (*MARKS, "rounded", "stage_known", "make_up_sheet")},
        **{name: np.full(count, -1) for name in ("place", "sex", "grade", "sex_cell", "grade_cell", "link")},
        "year": np.zeros(count, dtype=int),
        "grade_needs": np.full(count, "grade", dtype=object),
    }


def joined(parts: list[Rows]) -> Rows:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
