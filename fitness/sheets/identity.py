"""Which rows are one student, and which of those are one school year.

学籍号 identifies a student everywhere; 学号 within a school, and within a class where it repeats between classes.
Rows whose names differ are never one student. Everything here is whole-column arithmetic on codes, -1 for unknown.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.sheets.parsed import Rows

Codes = NDArray[np.int64]
Mask = NDArray[np.bool_]

# Roll numbers run from 1 to about 45; no 学籍号 is that short, whatever its header says.
ROLL_DIGITS = 3
# A number this long, with the same name, is one child however the class is spelt.
LONG_DIGITS = 7
_PADDING = "[ \t\n\u00a0\u3000\u200b\ufeff·•.]"


def identify(rows: Rows) -> tuple[Codes, Codes]:
    """Each row's student and record, numbered in order of first appearance."""
    count = len(rows["place"])
    both = pd.Series(np.concatenate([rows["national_id"], rows["student_id"]]), dtype="str")
    codes, numbers = text_codes(both.str.upper().str.lstrip("0"))
    # On a row with a rounded number, the other number still counts if it is too short to have been rounded.
    intact = np.append((numbers.str.len() <= 15) & ~numbers.str.contains("+", regex=False), False)
    national, local = np.where(np.tile(rows["rounded"], 2) & ~intact[codes], -1, codes).reshape(2, count)
    given = np.concatenate([national[national >= 0], local[(local >= 0) & (local != national)]])
    if np.bincount(given).max(initial=0) <= 1 and (rows["link"] < 0).all():
        return np.arange(count), np.arange(count)

    is_roll = np.append((numbers.str.len() <= ROLL_DIGITS) & numbers.str.isdecimal(), False)
    is_long = np.append(numbers.str.len() >= LONG_DIGITS, False)
    # Our own output repeats 学号 under 学籍号.
    demoted = is_roll[national] | (national == local)
    local, national = np.where(demoted & (local < 0), national, local), np.where(demoted, -1, national)
    national = np.where((national < 0) & np.isin(local, national), local, national)

    name = name_codes(rows["name"])
    year = np.where(rows["year"] > 0, rows["year"], -1)
    alone = np.where(rows["link"] >= 0, rows["link"], count + np.arange(count))
    pupil = np.where(local >= 0, 2 * count + _pupils(rows, local, is_roll[local], is_long[local], name, year), alone)
    national = sole(together(pupil), national)
    student = together(np.where(national >= 0, 3 * count + together(national, sole(together(national), name)), pupil))
    grade = sole(together(student, year), rows["grade"])
    return student, together(student, year, np.where(year < 0, grade, -1))


def make_up_years(rows: Rows) -> Codes:
    """The rows' years, a make-up sheet's being that of the test that it repeats.

    Such a sheet may be dated where the first is not, or by the spring in which it was held.
    """
    year, again = rows["year"], rows["make_up_sheet"]
    for field in ("national_id", "student_id") if again.any() else ():
        number = text_codes(pd.Series(rows[field], dtype="str").str.upper().str.lstrip("0"))[0]
        student = together(number, name_codes(rows["name"]), rows["grade"])
        first = sole(student, np.where(again, -1, year))
        near = (first == 0) | (year == 0) | (year == first + 1)
        year = np.where(again & (number >= 0) & (first >= 0) & near, first, year)
    return year


def _pupils(rows: Rows, number: Codes, short: Mask, long: Mask, given_name: Codes, year: Codes) -> Codes:
    """Students as their 学号 tells them apart. What a row leaves blank it takes from its only possible match."""
    school, class_name = text_codes(rows["school"])[0], text_codes(rows["class_name"])[0]
    name, grade = given_name, rows["grade"]
    for known in ((school, class_name, grade, year), (class_name, grade), (class_name,), ()):
        name = sole(together(number, *known), name)
    school = sole(together(number, name), school)
    same_year = together(number, name, school, year)
    grade = sole(same_year, sole(together(same_year, class_name), grade))
    class_name = sole(together(same_year, grade), class_name)

    # With no year, another grade may be another year, so only classes within one grade are compared.
    period = together(number, school, year, np.where(year < 0, grade, -1))
    repeats = _varies(period, class_name) | _varies(period, grade)
    within_school = together(number, school)
    scoped = np.isin(within_school, within_school[repeats | (short & (given_name < 0))])
    scoped &= ~long | (given_name < 0)
    cohort = np.where((year >= 0) & (grade >= 0), year - grade, grade)
    place = np.where(scoped, together(cohort, class_name), -1)
    # Boys and girls are often numbered separately, and without names only the sex tells them apart.
    sex = np.where(name < 0, sole(together(within_school, place), rows["sex"]), -1)
    return together(within_school, name, place, sex)


def text_codes(texts: Any) -> tuple[Codes, pd.Index]:
    """A code for each text, -1 for an empty one, and the texts that the codes stand for."""
    column = pd.Series(texts, dtype="str")
    return column.where(column != "").factorize()


def name_codes(names: Any) -> Codes:
    """张 三 is 张三, however the name was padded."""
    return text_codes(pd.Series(names, dtype="str").str.replace(_PADDING, "", regex=True).str.lower())[0]


def together(*columns: Codes) -> Codes:
    """One code for each combination, in order of first appearance."""
    combined = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        combined = pd.factorize(combined * (int(column.max(initial=0)) + 2) + column + 1)[0]
    return combined


def extremes(groups: Codes, values: Codes) -> tuple[Codes, Codes]:
    """The lowest and highest known value in each group; the highest is -1 where none is known."""
    known, size = values >= 0, int(groups.max(initial=-1)) + 1
    lowest, highest = np.full(size, np.iinfo(np.int64).max), np.full(size, -1)
    np.minimum.at(lowest, groups[known], values[known])
    np.maximum.at(highest, groups[known], values[known])
    return lowest, highest


def sole(groups: Codes, values: Codes) -> Codes:
    """The values, with each unknown one taken from its group where the group knows exactly one."""
    lowest, highest = extremes(groups, values)
    return np.where((values < 0) & (lowest == highest)[groups], highest[groups], values)


def _varies(groups: Codes, values: Codes) -> Mask:
    lowest, highest = extremes(groups, values)
    return (lowest < highest)[groups]
