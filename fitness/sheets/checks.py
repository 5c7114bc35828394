"""What is scored, or could be, but deserves the teacher's eye; and what only the teacher can tell us."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fitness.language import Message, word
from fitness.notation import result_text
from fitness.records import groups_of
from fitness.sheets.identity import ROLL_DIGITS, extremes, name_codes, text_codes, together
from fitness.sheets.parsed import Rows, place_name
from fitness.sheets.reading import SHEET_STEP, Problem, Question, Reading, unpack_cell
from fitness.standard.grades import GRADES, GROUPS, STAGES, TYPICAL_HEIGHT_CM
from fitness.standard.items import EVENT_SETS, EVENTS, MEASURES
from fitness.standard.tables import national

_USUAL_HEIGHT_MARGIN_CM = 30
_USUAL_BMI_MARGINS = (4.5, 14)  # below the normal grade, and beyond the overweight one


def _usual_range(item: str, sex: str, grade: str) -> tuple[float, float]:
    if item == "height":
        typical = TYPICAL_HEIGHT_CM[sex][GRADES.index(grade)]
        return typical - _USUAL_HEIGHT_MARGIN_CM, typical + _USUAL_HEIGHT_MARGIN_CM
    if item == "bmi":
        tops = national().bmi_limits[sex, grade]
        return tops[0] - _USUAL_BMI_MARGINS[0], tops[-1] + _USUAL_BMI_MARGINS[1]
    rows, measure = national().limits.get((item, sex, grade)), MEASURES[item]
    if not rows:
        return -np.inf, np.inf
    short, beyond = measure.usual_margins
    low, high = sorted((rows[-1][1] - measure.sign * short, rows[0][1] + measure.sign * beyond))
    return max(low, measure.valid[0]), min(high, measure.valid[1])


def unusual_results(reading: Reading) -> Iterator[Problem]:
    records = reading.records
    groups = groups_of(records)
    for item in ("height", "bmi", *EVENTS):
        # A weight is odd only for its height.
        field = "weight" if item == "bmi" else item
        results = records[field].to_numpy()
        values = results / (records["height"].to_numpy() / 100) ** 2 if item == "bmi" else results
        low, high = np.array([*(_usual_range(item, *group) for group in GROUPS), (-np.inf, np.inf)]).T
        for record in np.flatnonzero((values < low[groups]) | (values > high[groups])).tolist():
            if cell := reading.origin(record, field):
                sex, grade = GROUPS[groups[record]]
                value = result_text(item, values[record])
                cause = Message("sheets.unusual", item=word(item), value=value, grade=word(grade), sex=word(sex))
                yield Problem("check", cause, *cell[:2], cell, record, field, result_text(field, results[record]))


def doubtful_identities(reading: Reading, rows: Rows, first_rows: NDArray[np.int64]) -> Iterator[Problem]:
    """Records that may be one child, or one number given to two. `first_rows` is each record's first row."""
    records = reading.records
    year = records["year"].to_numpy(dtype=np.int64, na_value=-1)
    grade, name = records["grade"].array.codes.astype(np.int64), name_codes(records["name"])
    period = together(year, np.where(year < 0, grade, -1))
    in_class = together(period, grade, *(text_codes(records[each])[0] for each in ("school", "class_name")))
    number = records["student_id"].factorize()[0]
    numbered = (records["student_id"] != "").to_numpy() & ~rows["rounded"][first_rows]
    national_number = numbered & (records["student_id"].str.len() > ROLL_DIGITS).to_numpy()
    # Two children of one name are common enough in a whole grade, and two numbers settle it there.
    classed = (records["class_name"] != "").to_numpy() | ~numbered
    checks = {
        "name_twice": ("name", together(in_class, name), (name >= 0) & classed),
        "number_twice": (
            "student_id",
            together(np.where(national_number, period, -1 - in_class) + len(name), number),
            numbered,
        ),
        "perhaps_one": ("name", together(period, grade, name, number), (name >= 0) & numbered),
    }
    flagged = np.zeros(len(records), dtype=bool)
    for key, (field, alike, relevant) in checks.items():
        first, _ = extremes(alike, np.where(relevant, np.arange(len(records)), -1))
        later = np.flatnonzero(relevant & (first[alike] < np.arange(len(records))) & ~flagged)
        if key == "perhaps_one":
            later = later[_complementary(reading, later, first[alike[later]])]
        flagged[later] = True
        for record, content in zip(later.tolist(), records[field].iloc[later], strict=True):
            cell, other = reading.anchor(record), reading.anchor(first[alike[record]])
            cause = Message(f"sheets.{key}", place=place_name(other.file, other.sheet), row=other.row + 1)
            yield Problem("check", cause, *cell[:2], cell, record, field, content)

    if (year < 0).all() or (year >= 0).all():
        return
    student, tested = records["student"].to_numpy(), _tested(reading)
    lookalike = together(grade, name, number, text_codes(records["class_name"])[0])
    dated = np.isin(student, student[year >= 0]) | (numbered & np.isin(lookalike, lookalike[year >= 0]))
    for record in np.flatnonzero((year < 0) & tested & dated).tolist():
        cell = reading.anchor(record)
        yield Problem("check", Message("sheets.undated"), *cell[:2], cell, record, "year")


def _complementary(reading: Reading, some: NDArray[np.intp], others: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Whether each pair of records has no item in common, like the indoor and outdoor halves of one test."""
    columns = (reading.records[item].to_numpy() for item in MEASURES)
    return ~np.logical_or.reduce([~np.isnan(each[some] + each[others]) for each in columns])


def _tested(reading: Reading) -> NDArray[np.bool_]:
    records = reading.records
    return np.any([np.abs(records[item].to_numpy()) > 0 for item in MEASURES], axis=0) | records["unusable"].to_numpy()


def open_context(
    reading: Reading, rows: Rows, record_of: NDArray[np.int64], first_rows: NDArray[np.int64]
) -> Iterator[Problem | Question]:
    """A question where a whole sheet lacks sex or grade, and a problem for each student where only some do."""
    records, sheet_of = reading.records, rows["place"] // SHEET_STEP
    tested = _tested(reading) & ~records["exempt"].to_numpy() & ~records["deferred"].to_numpy()
    listed = {(problem.record, problem.field) for problem in reading.problems}
    asked = {question.file for question in reading.questions if question.choices[:1] == ("sex:1=M",)}
    for field in ("grade", "sex"):
        unknown = records[field].isna().to_numpy()
        unexplained = np.array([(record, field) not in listed for record in np.flatnonzero(unknown & tested).tolist()])
        lacking = np.flatnonzero(unknown & tested)[unexplained.astype(bool)]
        silent = (
            set(sheet_of[first_rows[lacking]].tolist()) - set(sheet_of[~unknown[record_of]].tolist())
            if len(lacking)
            else set()
        )
        questioned = set()
        for record in lacking.tolist():
            row, cell = first_rows[record], reading.anchor(record)
            needs = rows["grade_needs"][row] if field == "grade" else "sex"
            if records["conflict"].iat[record] or (field == "sex" and cell.file in asked):
                continue
            if sheet_of[row] not in silent:
                packed = rows[f"{field}_cell"][row]
                cell = cell if packed < 0 else unpack_cell(packed, reading.sheets)
                level = "not_scored" if needs == "entry" else "check"
                yield Problem(level, Message(f"sheets.lacks_{needs}"), *cell[:2], cell, record, field)
            elif cell[:2] not in questioned:
                questioned.add(cell[:2])
                message = Message(f"sheets.ask_{needs}", place=place_name(*cell[:2]))
                yield Question(cell.file, "stage" if needs == "entry" else needs, message)
    yield from _doubt_primary(reading, sheet_of[first_rows], rows["stage_known"][first_rows])


def _doubt_primary(reading: Reading, sheet_of: NDArray[np.int64], stage_known: NDArray[np.bool_]) -> Iterator[Question]:
    """一年级 may be any stage's first year, and 11 a code or an English grade. Long runs or heights show which."""
    records = reading.records
    grade = records["grade"].array.codes
    assumed = (grade >= 0) & (grade < len(STAGES["primary"])) & ~stage_known
    older = np.any([records[item].notna().to_numpy() for item in (*EVENT_SETS["long_run"], "pull_ups")], axis=0)
    older |= records["height"].to_numpy() > np.array(TYPICAL_HEIGHT_CM["M"])[grade] + 22
    doubted, sizes = (np.bincount(sheet_of[each], minlength=len(reading.sheets)) for each in (assumed & older, assumed))
    for sheet in np.flatnonzero((2 * doubted > sizes) & (doubted >= 3)):
        file, name = reading.sheets[sheet]
        yield Question(file, "stage", Message("sheets.ask_primary", place=place_name(file, name)))


def marked_but_tested(reading: Reading) -> Iterator[Problem]:
    """An exempt or deferred student whose results have since come in would otherwise never be scored."""
    records, groups = reading.records, groups_of(reading.records)
    finished = (records["deferred"].to_numpy() | records["exempt"].to_numpy()) & (groups >= 0)
    for item in EVENTS:
        finished = finished & ((national().weight_by_group(item)[groups] == 0) | records[item].notna().to_numpy())
    for record in np.flatnonzero(finished).tolist():
        cell, mark = reading.anchor(record), word("exempt" if records["exempt"].iat[record] else "deferred")
        yield Problem("check", Message("sheets.marked_but_tested", mark=mark), *cell[:2], cell, record, "remark")
