"""The one table that flows through the application: a row for each student and school year.

Names are English, results are in their item's unit (runs in seconds), and what is not known is NaN.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.standard.bands import BANDS, BMI_GRADES, STATUSES
from fitness.standard.grades import GRADES, SEXES
from fitness.standard.items import MEASURES

SEX = pd.CategoricalDtype(SEXES)
GRADE = pd.CategoricalDtype(GRADES, ordered=True)
BAND = pd.CategoricalDtype(BANDS, ordered=True)
BMI_GRADE = pd.CategoricalDtype(BMI_GRADES, ordered=True)
STATUS = pd.CategoricalDtype(STATUSES)

# Each column's type, and what it holds when nothing is known.
COLUMNS: dict[str, tuple[Any, Any]] = {
    "student": ("int64", None),  # the same number in each of one student's years
    "student_id": ("str", ""),  # 学籍号, or 学号 where there is no other
    "school_number": ("str", ""),  # 学号
    "name": ("str", ""),
    "sex": (SEX, None),
    "grade": (GRADE, None),
    "class_name": ("str", ""),  # without its grade: 3班
    "school": ("str", ""),
    "year": ("Int16", None),  # 2026 for 2026–27
    "birth_date": ("str", ""),
    "ethnicity": ("str", ""),
    **dict.fromkeys(MEASURES, ("float64", np.nan)),  # may hold a result that this sex and grade is not scored on
    "exempt": ("bool", False),
    "deferred": ("bool", False),
    "conflict": ("bool", False),  # two sources disagree
    "unusable": ("bool", False),  # a result is missing because its cell could not be used
    "make_up": ("bool", False),  # some result comes from the make-up test
    "out_of_range_confirmed": ("bool", False),
}


def make_records(columns: Mapping[str, Any] | pd.DataFrame) -> pd.DataFrame:
    """A table of records from some of its columns. Without `student`, every row is another student."""
    index = pd.RangeIndex(len(columns[next(iter(columns))]))
    typed = {}
    for name, (dtype, unknown) in COLUMNS.items():
        values = columns.get(name, index if name == "student" else unknown)
        typed[name] = pd.Series(getattr(values, "array", values), index=index, dtype=dtype, copy=False)
    return pd.DataFrame(typed, copy=False)


def group_codes(sex: NDArray[np.integer], grade: NDArray[np.integer]) -> NDArray[np.int64]:
    """The index into GROUPS for indexes into SEXES and GRADES; -1 where either is -1."""
    return np.where((sex < 0) | (grade < 0), -1, sex.astype(np.int64) * len(GRADES) + grade)


def groups_of(records: pd.DataFrame) -> NDArray[np.int64]:
    """Each record's index into GROUPS; -1 where sex or grade is unknown."""
    return group_codes(records["sex"].array.codes, records["grade"].array.codes)
