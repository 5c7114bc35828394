"""A fictional school from a seed. `python -m fitness.sample FOLDER` writes the sample files.

Each student has a lasting build and fitness, so that events correlate with each other and across years.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.files import write_whole
from fitness.language import label
from fitness.notation import result_text
from fitness.records import groups_of, make_records
from fitness.reports.spreadsheet import Sheet, xlsx_bytes
from fitness.sheets.reading import Source
from fitness.standard.grades import GRADES, GROUPS, SEXES, STAGES, TYPICAL_HEIGHT_CM
from fitness.standard.items import EVENTS, MEASURES
from fitness.standard.tables import national

SCHOOL = "示例中学（虚构）"
CLASS_SIZE = 45

# How much of an event follows fitness, how much follows a heavy build, and how often it is missed.
_EVENT_TRAITS = {
    "vital_capacity": (0.3, 0.35, 0.004),
    "sprint_50m": (0.7, -0.25, 0.008),
    "standing_jump": (0.7, -0.3, 0.008),
    "sit_and_reach": (0.3, 0.0, 0.004),
    "run_800m": (0.65, -0.35, 0.05),
    "run_1000m": (0.65, -0.35, 0.05),
    "sit_ups": (0.55, -0.15, 0.02),
    "pull_ups": (0.55, -0.4, 0.04),
    "rope_skipping": (0.55, -0.2, 0.01),
    "shuttle_50x8": (0.65, -0.35, 0.04),
}


def fictional_records(
    cohort_size: int, years: Sequence[int] = (2026,), grades: Sequence[str] = STAGES["junior"], seed: int = 0
) -> pd.DataFrame:
    """`cohort_size` students in each of the consecutive `grades` in each year, who move up from year to year."""
    rng = np.random.default_rng(seed)
    year, step, seat = (
        axis.ravel() for axis in np.meshgrid(years, range(len(grades)), range(cohort_size), indexing="ij")
    )
    entry = year - step
    student = (entry - entry.min()) * cohort_size + seat
    students = int(student.max()) + 1

    def trait(lasting: float) -> NDArray[np.float64]:
        """A standard normal value for each record, of which the share `lasting` stays with the student."""
        return lasting**0.5 * rng.normal(size=students)[student] + (1 - lasting) ** 0.5 * rng.normal(size=len(student))

    records = make_records(
        {
            "student": student,
            "student_id": [f"X{joined}{place + 1:07}" for joined, place in zip(entry, seat, strict=True)],
            "name": [f"学生{number + 1:04}" for number in student],
            "sex": np.array(SEXES)[rng.integers(2, size=students)[student]],
            "grade": np.array(grades)[step],
            "class_name": [f"{place // CLASS_SIZE + 1}班" for place in seat],
            "school": SCHOOL,
            "year": year,
        }
    )
    groups, standard = groups_of(records), national()
    build = trait(0.92)
    fitness = (
        0.95 * trait(0.85) + 0.25 * rng.normal(size=students)[student - seat % CLASS_SIZE] + 0.06 * (year - max(years))
    )

    height = np.array([TYPICAL_HEIGHT_CM[sex][GRADES.index(grade)] for sex, grade in GROUPS])[groups] + 6 * trait(0.95)
    usual_bmi = np.array([np.mean(standard.bmi_limits[group][:2]) for group in GROUPS])[groups]
    weight = usual_bmi * np.exp(0.03 + 0.13 * build + 0.015 * build**2) * (height / 100) ** 2
    results = {"height": height, "weight": weight}
    for item, (of_fitness, of_build, missed) in _EVENT_TRAITS.items():
        ability = of_fitness * fitness + of_build * build + (1 - of_fitness**2 - of_build**2) ** 0.5 * trait(0.6)
        results[item] = np.where(rng.random(len(records)) < missed, np.nan, _results_at(item, groups, ability))

    luck = rng.random(len(records))
    records["exempt"], records["deferred"] = luck < 0.006, (luck >= 0.006) & (luck < 0.01)
    for item, values in results.items():
        recorded = np.clip(values, *MEASURES[item].valid).round(MEASURES[item].decimals)
        records[item] = np.where(luck < 0.016, np.nan, recorded)
    return records


def _results_at(item: str, groups: NDArray[np.int64], ability: NDArray[np.float64]) -> NDArray[np.float64]:
    """Results laid along each group's own table, so that about one in ten fails the event."""
    results = np.full(len(groups), np.nan)
    for group in np.unique(groups):
        if table := dict(national().limits.get((item, *GROUPS[int(group)]), ())):
            worst, best, mine = table[min(table)], table[100], groups == group
            if item == "pull_ups":  # most boys fail it, and many manage none
                results[mine] = table[60] * (0.8 + 0.75 * ability[mine])
            else:
                marks = (
                    1.8 * worst - 0.8 * table[60],
                    worst,
                    table[60],
                    table[80],
                    table[90],
                    best,
                    best + (best - table[80]) * 0.7,
                )
                results[mine] = np.interp(ability[mine], (-4, -2.4, -1.3, 0.55, 1.3, 1.8, 4), marks)
    return results


def as_sheet(records: pd.DataFrame) -> pd.DataFrame:
    """Records as a tidy teacher keeps them, with long runs as minute.second."""
    columns = {name: records[name] for name in ("school", "year", "grade", "class_name", "student_id", "name", "sex")}
    for name in ("grade", "sex"):
        columns[name] = columns[name].map(lambda code: label(code, "zh")).astype("str")
    for item, measure in MEASURES.items():
        values = records[item]
        if values.notna().any():
            columns[item] = (values // 60 + values % 60 / 100).round(2) if measure.in_minutes else values
    marks = ("exempt", "deferred")
    columns["remark"] = np.select([records[mark] for mark in marks], [label(mark, "zh") for mark in marks], "")
    return pd.DataFrame({label(name, "zh"): column for name, column in columns.items()})


def sample_school() -> Source:
    """Three years of a junior school, with a few slips of the keyboard for the teacher to find."""
    records = fictional_records(8 * CLASS_SIZE, years=(2024, 2025, 2026), seed=2026)
    sheet = as_sheet(records).astype(object)
    boys = records.index[(records["year"] == 2026) & (records["sex"] == "M") & records["run_1000m"].notna()]
    slips = [("standing_jump", "2O5"), ("sprint_50m", 0.89), ("run_1000m", 3.75), ("vital_capacity", 32500)]
    for row, (item, slip) in zip(boys[5::97], slips, strict=False):
        sheet.loc[row, label(item, "zh")] = slip
    return Source("示例中学（虚构）2024-2026.xlsx", xlsx_bytes([Sheet("体测成绩（虚构）", sheet)]))


def sample_files() -> dict[str, bytes]:
    """What data_samples/ holds."""
    one_class = as_sheet(fictional_records(CLASS_SIZE, grades=("s1",), seed=3)).drop(
        columns=["学校", "学年", "年级", "班级"]
    )
    title = f"{SCHOOL}2026学年 高一(1)班 体测成绩"
    blank = Sheet("空白表", as_sheet(fictional_records(CLASS_SIZE)).iloc[:0], title="体测成绩记录表")
    return {
        "school.xlsx": sample_school().content,
        "class.xlsx": xlsx_bytes([Sheet("成绩（虚构）", one_class, title=title)]),
        "own_table.xlsx": xlsx_bytes([_own_table()]),
        "blank_form.xlsx": xlsx_bytes([blank]),
    }


def _own_table() -> Sheet:
    """A demanding school's table: it holds its first years to the national limits of its second years."""
    columns = {}
    for item in EVENTS:
        for sex in SEXES:
            if rows := national().limits.get((item, sex, "s2")):
                event = label(sex, "zh") + label(item, "zh")
                columns[f"{event}成绩"] = pd.Series([result_text(item, limit) for _, limit in rows])
                columns[f"{event}分数"] = pd.Series([points for points, _ in rows])
    return Sheet("评分表（虚构）", pd.DataFrame(columns), title=f"{SCHOOL}高一评分表")


if __name__ == "__main__":
    for file, content in sample_files().items():
        write_whole(Path(sys.argv[1], file), content)
