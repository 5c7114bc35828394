"""A case is one student's band to predict: what is known of that year, what is open, and the years before."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from fitness.language import Message
from fitness.prediction.slots import FEWEST, SLOTS, Flags, Floats, Integers, counted, earnings, readings
from fitness.records import groups_of
from fitness.results import Results
from fitness.standard.bands import BAND_FLOORS, hundredths_needed

TASKS = ("missing", "next-year")
EARLIER_YEARS = 3
FLOORS = np.array([hundredths_needed(band) for band in BAND_FLOORS])
UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Cases:
    """Arrays with a row for each case. Years run backwards: 0 is the one to predict. Points are in hundredths."""

    record: Integers  # the index, in the scores, of the record that the case was made from
    student: Integers
    year: Integers  # UNKNOWN where the sheet gives none
    groups: Integers  # (cases, years); -1 where there is no such year
    readings: Floats  # (cases, years, readings); NaN where not known
    earned: Integers  # (cases, 2, slots), in that year and the one before; 0 where not known
    total: Integers  # the answer, which only training and evaluation read; UNKNOWN unless the year is complete

    def __len__(self) -> int:
        return len(self.record)

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def group(self) -> Integers:
        return self.groups[:, 0]

    @property
    def known(self) -> Integers:
        return self.earned[:, 0].sum(axis=1)

    @property
    def needs(self) -> Integers:
        """(cases, 3): what the open events must bring for each band above the lowest."""
        return FLOORS - self.known[:, None]

    @property
    def band(self) -> Integers:
        return bands_of(self.total)

    def open(self, year: int = 0) -> Flags:
        """(cases, slots): the events that count and have no result."""
        return counted()[self.groups[:, year]] & np.isnan(self.readings[:, year, : len(SLOTS)])

    def population(self) -> tuple[Integers, Floats]:
        """Groups and their readings. A grade that is only ever the year before is taken from there."""
        only_earlier = (self.groups[:, 1] >= 0) & ~np.isin(self.groups[:, 1], self.group)
        groups = np.append(self.group, self.groups[only_earlier, 1])
        return groups, np.concatenate([self.readings[:, 0], self.readings[only_earlier, 1]])

    def hiding(self, hidden: Flags) -> Self:
        """The cases as if these slots, (slots,) or (cases, slots), had not been tested in the year to predict."""
        hidden = np.broadcast_to(hidden, (len(self), len(SLOTS)))
        values, earned = self.readings.copy(), self.earned.copy()
        values[:, 0][np.column_stack([hidden, hidden[:, SLOTS.index("bmi")]])] = np.nan  # height goes with BMI
        earned[:, 0][hidden] = 0
        return replace(self, readings=values, earned=earned)


def bands_of(hundredths: Any) -> Integers:
    return np.searchsorted(FLOORS, hundredths, side="right")


def slot_mask(*names: str) -> Flags:
    return np.isin(SLOTS, names)


def has_points(scores: pd.DataFrame) -> Flags:
    return scores["status"].isin(["incomplete", "complete"]).to_numpy()


def timeline(scores: pd.DataFrame) -> pd.Series:
    """Each record's year. Where a sheet gives none, the grade puts one student's records in order."""
    grade = pd.Series(scores["grade"].array.codes, scores.index, float).where(scores["grade"].notna())
    year = scores["year"].astype(float)
    return year.fillna(grade + (year - grade).groupby(scores["student"]).transform("max").fillna(0))


def last_tested(scores: pd.DataFrame, years_back: int) -> pd.Series:
    """For each record, the position of its student's latest with points, at least that many years back; or -1."""
    student = scores["student"].to_numpy()
    keys = student << 16 | timeline(scores).fillna(0).to_numpy(np.int64) + years_back
    tested = np.flatnonzero(has_points(scores))
    tested = tested[np.argsort(keys[tested], kind="stable")]
    found = np.append(tested, -1)[np.searchsorted(keys[tested], keys - years_back, side="right") - 1]
    return pd.Series(np.where(student[found] == student, found, -1), scores.index)


def this_year(results: Results, records: pd.Index) -> Cases:
    """A case for each of these records, which must have points. Earlier years count whatever the filters."""
    scores = results.everyone
    rows = scores.index.get_indexer(records)
    # Position -1 is one more record, with nothing in it.
    before = np.append(last_tested(scores, 1), -1)
    chain = [rows]
    for _ in range(EARLIER_YEARS):
        chain.append(before[chain[-1]])
    years = np.column_stack(chain)
    complete = (scores["status"] == "complete").to_numpy()  # a total under `--missing zero` is no answer
    return Cases(
        record=records.to_numpy(np.int64),
        student=scores["student"].to_numpy()[rows],
        year=scores["year"].to_numpy(np.int64, na_value=UNKNOWN)[rows],
        groups=np.append(groups_of(scores), -1)[years],
        readings=np.pad(readings(scores), ((0, 1), (0, 0)), constant_values=np.nan)[years],
        earned=np.pad(earnings(scores, results.standard), ((0, 1), (0, 0)))[years[:, :2]],
        total=np.where(complete, scores["earned_hundredths"], UNKNOWN)[rows].astype(np.int64),
    )


def moved_on(cases: Cases, records: Integers, years: Integers, groups: Integers) -> Cases:
    """The same students in later years and groups, with every event open."""
    return replace(
        cases,
        record=records,
        year=years,
        groups=np.column_stack([groups, cases.groups[:, :-1]]),
        readings=np.concatenate([np.full_like(cases.readings[:, :1], np.nan), cases.readings[:, :-1]], axis=1),
        earned=np.stack([np.zeros_like(cases.earned[:, 0]), cases.earned[:, 0]], axis=1),
        total=np.full(len(cases), UNKNOWN),
    )


def answered(results: Results, task: str) -> Cases:
    """The complete records to learn from; for `next-year`, those whose student has points in the year before."""
    scores = results.scores[results.scores["status"] == "complete"]
    if task == "next-year":
        years = timeline(results.everyone)
        before = np.append(years, np.nan)[last_tested(results.everyone, 1)[scores.index]]
        scores = scores[years[scores.index] == before + 1]
    return replace(this_year(results, scores.index), student=_likely_students(scores))


def _likely_students(scores: pd.DataFrame) -> Integers:
    """With no number, one name in different years may be one child, who must not be both learnt from and judged."""
    student = scores["student"].copy()
    named = scores[(scores["student_id"] == "") & (scores["name"] != "")]
    namesake = named.groupby(["name", "sex", "year", "grade"], dropna=False).cumcount()
    entry = (named["year"] - named["grade"].array.codes).fillna(UNKNOWN)
    student[named.index] = named["student"].groupby([named["name"], named["sex"], entry, namesake]).transform("min")
    return student.to_numpy()


def shortage_of(task: str, count: int) -> Message | None:
    """Why that many answered cases give nothing at all. For `missing`, even none leaves the bands within reach."""
    if task == "next-year" and count < FEWEST:
        return Message("prediction.needs_two_years", count=count, fewest=FEWEST)
    return None
