"""Seeded fictional sheets of any size, tidy or messy."""

from pathlib import Path

import numpy as np
import pandas as pd

from fitness.reports.spreadsheet import Sheet, csv_bytes, xlsx_bytes
from fitness.sample import CLASS_SIZE, as_sheet, fictional_records
from fitness.standard.grades import STAGES


def records(students: int, seed: int) -> pd.DataFrame:
    """One year of a class, or of a whole senior school of that size."""
    grades = STAGES["senior"][: 1 if students < 3 * CLASS_SIZE else 3]
    return fictional_records(-(-students // len(grades)), grades=grades, seed=seed).iloc[:students]


def tidy(folder: Path, students: int, seed: int, suffix: str = ".xlsx") -> Path:
    """One header, one notation a column."""
    path, sheet = folder / f"tidy-{students}{suffix}", as_sheet(records(students, seed))
    path.write_bytes(csv_bytes(sheet) if suffix == ".csv" else xlsx_bytes([Sheet("成绩", sheet)]))
    return path


def messy(folder: Path, students: int, seed: int) -> Path:
    """A title, a header and an average for every class; mixed notations; absences; one typo in 200 rows."""
    rng, sheet = np.random.default_rng(seed), as_sheet(records(students, seed)).astype(object)

    def rewrite(column: str, share: float, spelling: object) -> None:
        rows = sheet[column].notna() & (rng.random(len(sheet)) < share)
        sheet.loc[rows, column] = sheet.loc[rows, column].map(spelling)

    for run in ("800米跑", "1000米跑"):
        rewrite(run, 0.5, lambda time: f"{time:.2f}".replace(".", "'′分:"[rng.integers(4)]))
    rewrite("身高", 0.3, lambda cm: round(cm / 100, 3))
    rewrite("肺活量", 0.5, "{:.0f}".format)
    rewrite("50米跑", 0.01, lambda _: "缺考")
    rewrite("立定跳远", 0.005, lambda _: "2O5")
    rows: list[list[object]] = []
    for (school, year, grade, name), members in sheet.groupby(["学校", "学年", "年级", "班级"], sort=False):
        table = members.iloc[:, 4:]
        rows += [[f"{school}{year}学年 {grade}{name} 体测成绩"], list(table), *table.to_numpy().tolist()]
        rows += [["平均", None, None, 165.2, 55.1], []]
    path = folder / f"messy-{students}.xlsx"
    path.write_bytes(
        xlsx_bytes([Sheet("成绩", pd.DataFrame(rows, dtype=object).rename(columns=lambda n: " " * (n + 1)))])
    )
    return path


def class_files(folder: Path, classes: int, seed: int) -> Path:
    """A folder with a file for each class, which only the file's name identifies."""
    (folder := folder / f"classes-{classes}").mkdir(exist_ok=True)
    sheet = as_sheet(records(classes * CLASS_SIZE, seed))
    for (grade, name), members in sheet.groupby(["年级", "班级"]):
        (folder / f"{grade}{name}.xlsx").write_bytes(xlsx_bytes([Sheet("Sheet1", members.iloc[:, 4:])]))
    return folder


def template(folder: Path, students: int, seed: int) -> Path:
    """The national platform's upload template for the same students, with no results yet."""
    sheet = as_sheet(records(students, seed)).drop(columns=["学校", "学年", "备注"])
    sheet[list(sheet.columns[5:])] = np.nan
    path = folder / f"template-{students}.xlsx"
    path.write_bytes(xlsx_bytes([Sheet("Sheet1", sheet)]))
    return path
