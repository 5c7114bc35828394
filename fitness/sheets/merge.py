"""All files together: rows become records, with the teacher's corrections laid over them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.language import Message, label, word
from fitness.records import GRADE, SEX, group_codes, make_records
from fitness.sheets import checks
from fitness.sheets.context import read_answer
from fitness.sheets.entries import entries_by_item
from fitness.sheets.identity import identify, make_up_years
from fitness.sheets.parsed import MARKS, TEXTS, UNKNOWN, ParsedFile, ResultColumn, Rows, joined, no_rows
from fitness.sheets.reading import (
    CONTEXT,
    LEVELS,
    ROW_STEP,
    SHEET_STEP,
    Correction,
    Problem,
    Question,
    Reading,
    Tally,
    unpack_cell,
)
from fitness.sheets.resolve import Resolver, conflict
from fitness.sheets.values import read_entry
from fitness.sheets.vocabulary import marks_in
from fitness.standard.grades import GRADES, SEXES
from fitness.standard.items import MEASURES

Codes = NDArray[np.int64]
_CODED = {"sex": SEXES, "grade": GRADES}


def merge_files(files: Sequence[ParsedFile], corrections: Sequence[Correction] = ()) -> Reading:
    """Later corrections outrank earlier ones; one whose row is in none of the files is passed over."""
    pile = _Pile(files)
    rows, sheets = pile.rows, pile.sheets
    placed = [(row, correction) for correction in corrections if (row := pile.row_at(correction)) is not None]
    rows["year"] = make_up_years(rows)
    student_of, record_of = identify(rows)
    if _correct_rows(rows, record_of, placed):
        student_of, record_of = identify(rows)
    count = int(record_of.max(initial=-1)) + 1
    sources = {name: _first_rows(record_of, rows[name] != unknown, count) for name, unknown in UNKNOWN.items()}
    details = {name: np.append(rows[name], unknown)[sources[name]] for name, unknown in UNKNOWN.items()}
    flags = {mark: np.bincount(record_of[rows[mark]], minlength=count) > 0 for mark in MARKS}
    flags["make_up"][:] = False  # a place on the make-up list is no make-up result; the resolver finds those
    problems = [
        each._replace(record=int(record_of[each.record])) if each.record >= 0 else each for each in pile.problems
    ]
    for problem in _identity_conflicts(rows, record_of, sources, sheets):
        problems.append(problem)
        flags["conflict"][problem.record], details[problem.field][problem.record] = True, -1

    corrected: dict[str, dict[int, tuple[float, bool]]] = defaultdict(dict)
    for row, correction in placed:
        if correction.field in MEASURES:
            value = read_entry(correction.field, correction.value)
            corrected[correction.field][int(record_of[row])] = value, correction.make_up
    groups = group_codes(details["sex"], details["grade"])
    entries = entries_by_item(pile.results, record_of, groups)
    resolver = Resolver(
        entries, pile.results, sheets, groups, details["grade"], details["class_name"], flags, corrected
    )
    resolver.resolve()

    first_rows = _first_rows(record_of, np.ones(len(record_of), dtype=bool), count)
    settled = {(int(record_of[row]), each.field) for row, each in placed if each.field not in MEASURES}
    reading = Reading(
        records=_records(student_of[first_rows], details, resolver, flags),
        problems=[each for each in (*problems, *resolver.problems) if (each.record, each.field) not in settled],
        questions=_narrowed([*pile.questions, *resolver.questions], pile.files),
        inferences=[inference for file in pile.files for inference in file.inferences],
        tallies=pile.tallies,
        sheets=sheets,
        origins={"row": rows["place"][first_rows], **resolver.origins},
        made_up=resolver.made_up,
    )
    found = [
        *checks.open_context(reading, rows, record_of, first_rows),
        *checks.unusual_results(reading),
        *checks.doubtful_identities(reading, rows, first_rows),
        *checks.marked_but_tested(reading),
    ]
    reading.questions.extend(each for each in found if isinstance(each, Question))
    # A deferral is meant to end, even one that the teacher entered.
    settled -= {(record, "remark") for record in np.flatnonzero(flags["deferred"]).tolist()}
    reading.problems.extend(
        each for each in found if isinstance(each, Problem) and (each.record, each.field) not in settled
    )
    order = {sheet: place for place, sheet in enumerate(sheets)}
    reading.problems.sort(key=lambda each: (LEVELS.index(each.level), order.get(each[2:4], -1), (each.cell or ())[2:]))
    return reading


class _Pile:
    """The files' rows and result columns end to end, renumbered. The files themselves are left as they are."""

    def __init__(self, files: Sequence[ParsedFile]) -> None:
        self.files: list[ParsedFile] = []
        self.sheets: list[tuple[str, str]] = []
        self.results: list[ResultColumn] = []
        self.problems: list[Problem] = []
        self.questions: list[Question] = []
        self.tallies: dict[str, Tally] = {}
        self._parts, self._count = [no_rows(0)], 0
        originals = _originals(files)
        for file in files:
            if original := originals.get(file.name):
                self.tallies[file.name] = file.tally._replace(students=0, repeated=file.tally.students)
                self.problems.append(Problem("note", Message("sheets.given_twice", other=original), file.name))
            else:
                self._add(file)
        self.rows = joined(self._parts)

    def _add(self, file: ParsedFile) -> None:
        first, shift = self._count, len(self.sheets) * SHEET_STEP
        self.files.append(file)
        self.sheets += [(file.name, sheet) for sheet in file.sheets]
        self.tallies[file.name] = file.tally
        self.questions += file.questions
        self.problems += [
            each._replace(record=each.record + first) if each.record >= 0 else each for each in file.problems
        ]
        if file.rows:
            moves = {"place": shift, "sex_cell": shift, "grade_cell": shift, "link": first}
            self._parts.append(
                file.rows | {name: file.rows[name] + by * (file.rows[name] >= 0) for name, by in moves.items()}
            )
            self.results += [
                column._replace(rows=column.rows + first, cells=column.cells + shift) for column in file.results
            ]
            self._count += file.tally.students

    def row_at(self, correction: Correction) -> int | None:
        """The student row that an anchor lies in. Tables side by side have several on one line."""
        anchor = correction.anchor
        if anchor[:2] not in self.sheets:
            return None
        line = self.sheets.index(anchor[:2]) * SHEET_STEP + anchor.row * ROW_STEP
        columns = self.rows["place"] - line
        on_line = np.flatnonzero((columns >= 0) & (columns < ROW_STEP))
        return int(on_line[np.abs(columns[on_line] - anchor.column).argmin()]) if len(on_line) else None


def _narrowed(questions: list[Question], files: list[ParsedFile]) -> list[Question]:
    """One question for a column whose tables all raise it. Otherwise its answer must hold for one table alone."""
    tables_over = {file.name: file.tables_over for file in files}
    asked = Counter((each.file, each.column, each.choices) for each in questions)
    narrowed: dict[object, Question] = {}
    for each in questions:
        if each.row and asked[each.file, each.column, each.choices] < tables_over[each.file][each.column]:
            each = each._replace(column=f"{each.column}{each.row}")
        narrowed.setdefault((each.file, each.column) if each.option == "map" else id(each), each)
    return list(narrowed.values())


def _originals(files: Sequence[ParsedFile]) -> dict[str, str]:
    """For each file that only repeats another, the other's name."""
    kept: dict[bytes, list[ParsedFile]] = defaultdict(list)
    originals = {}
    for file in (each for each in files if each.rows and len(files) > 1):
        alike = kept[_fingerprint(file)]
        if original := next((other for other in alike if _same_students(file, other)), None):
            originals[file.name] = original.name
        else:
            originals |= {other.name: file.name for other in alike if _same_students(other, file)}
            alike[:] = [*(other for other in alike if other.name not in originals), file]
    return originals


def _fingerprint(file: ParsedFile) -> bytes:
    """The same for a file and its copy, in whatever format each was saved."""
    digest = hashlib.sha256("\0".join(text for name in TEXTS[:3] for text in file.rows[name]).encode(errors="replace"))
    for column in file.results:
        digest.update(column.field.encode() + column.rows.tobytes() + column.numbers.tobytes())
    return digest.digest()


def _same_students(copy: ParsedFile, original: ParsedFile) -> bool:
    """Whether the copy says nothing that the original does not. A copy's name may have lost the grade."""
    details = ((copy.rows[name] == UNKNOWN[name]) | (copy.rows[name] == original.rows[name]) for name in CONTEXT)
    return all(same.all() for same in details) and all((copy.rows[mark] <= original.rows[mark]).all() for mark in MARKS)


def _correct_rows(rows: Rows, record_of: Codes, placed: list[tuple[int, Correction]]) -> bool:
    """Apply the corrections that are not results to all of a record's rows; say whether there were any."""
    changes = [(record_of == record_of[row], each) for row, each in placed if each.field not in MEASURES]
    for mine, (_, field, value, _) in changes:
        if field == "remark":
            for mark in ("exempt", "deferred", "conflict"):
                rows[mark][mine] = mark in marks_in(value)[0]
        elif field == "student_id":
            has_national = rows["national_id"] != ""
            rows["national_id"][mine & has_national] = rows["student_id"][mine & ~has_national] = value.strip()
            rows["rounded"][mine] = False
        elif field == "name":
            rows[field][mine] = value.strip()
        else:
            answer = read_answer(field, value)
            rows[field][mine] = _CODED[field].index(answer) if field in _CODED else answer
            rows["stage_known"][mine] |= field == "grade"
    return bool(changes)


def _first_rows(record_of: Codes, known: NDArray[np.bool_], count: int) -> Codes:
    """Each record's first row that knows something, or -1."""
    candidates, first = np.flatnonzero(known)[::-1], np.full(count, -1)
    first[record_of[candidates]] = candidates
    return first


def _identity_conflicts(
    rows: Rows, record_of: Codes, sources: dict[str, Codes], sheets: list[tuple[str, str]]
) -> Iterator[Problem]:
    for field, names in _CODED.items():
        codes, first = rows[field], sources[field][record_of]
        for row in np.flatnonzero((codes >= 0) & (codes != codes[first])):
            pair = (first[row], row)
            cells = [unpack_cell(max(rows[f"{field}_cell"][each], rows["place"][each]), sheets) for each in pair]
            texts = tuple(label(names[codes[each]], "zh") for each in pair)
            cause = conflict(field, tuple(word(names[codes[each]]) for each in pair), cells)
            yield Problem("not_scored", cause, *cells[1][:2], cells[1], int(record_of[row]), field, texts[1], "", texts)


def _records(students: Codes, details: Rows, resolver: Resolver, flags: Rows) -> pd.DataFrame:
    national, local = details.pop("national_id"), details.pop("student_id")
    columns = {
        **details,
        "student": students,
        "student_id": np.where(national == "", local, national),
        "school_number": local,
        "sex": pd.Categorical.from_codes(details["sex"], dtype=SEX),
        "grade": pd.Categorical.from_codes(details["grade"], dtype=GRADE),
        "year": pd.arrays.IntegerArray(details["year"].astype(np.int16), details["year"] == 0),
    }
    return make_records(columns | resolver.values | flags)
