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
from fitness.standard.grades import GRADES

TASKS = ("missing", "next-year")
EARLIER_YEARS = 3
FLOORS = np.array([hundredths_needed(band) for band in BAND_FLOORS])
UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Cases:
    """Arrays with a row for each case. Years run backwards: 0 is the one to predict. Points are in hundredths."""

    record: Integers  # the index, in the scores, of the record that the case was made from
    student: Integers
    year: Integers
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


def this_year(results: Results, records: pd.Index) -> Cases:
    """A case for each of these records, which must have points. Earlier years count whatever the filters."""
    scores = results.everyone[has_points(results.everyone)]
    student, year = scores["student"].to_numpy(), scores["year"].to_numpy(np.int64, na_value=UNKNOWN)
    rows = scores.index.get_indexer(records)
    # Position -1 is one more record, with nothing in it.
    before = np.append(_record_before(student, year), -1)
    chain = [rows]
    for _ in range(EARLIER_YEARS):
        chain.append(before[chain[-1]])
    years = np.column_stack(chain)
    complete = (scores["status"] == "complete").to_numpy()  # a total under `--missing zero` is no answer
    return Cases(
        record=records.to_numpy(np.int64),
        student=student[rows],
        year=year[rows],
        groups=np.append(groups_of(scores), -1)[years],
        readings=np.pad(readings(scores), ((0, 1), (0, 0)), constant_values=np.nan)[years],
        earned=np.pad(earnings(scores, results.standard), ((0, 1), (0, 0)))[years[:, :2]],
        total=np.where(complete, scores["earned_hundredths"], UNKNOWN)[rows].astype(np.int64),
    )


def _record_before(student: Integers, year: Integers) -> Integers:
    """The position of the student's latest record of an earlier year, or -1."""
    dated = np.flatnonzero(year != UNKNOWN)
    keys = student[dated] << 16 | year[dated]
    order = np.argsort(keys, kind="stable")
    place = np.searchsorted(keys[order], keys) - 1
    candidate = dated[order[place]]
    before = np.full(len(student), -1)
    before[dated] = np.where((place >= 0) & (student[candidate] == student[dated]), candidate, -1)
    return before


def next_year(cases: Cases) -> Cases:
    """The same students one grade on, with every event open. The last grade of all has no next year."""
    moves_up = cases.group % len(GRADES) < len(GRADES) - 1
    return replace(
        cases,
        year=cases.year + 1,
        groups=np.column_stack([np.where(moves_up, cases.group + 1, -1), cases.groups[:, :-1]]),
        readings=np.concatenate([np.full_like(cases.readings[:, :1], np.nan), cases.readings[:, :-1]], axis=1),
        earned=np.stack([np.zeros_like(cases.earned[:, 0]), cases.earned[:, 0]], axis=1),
        total=np.full(len(cases), UNKNOWN),
    )


def answered(results: Results, task: str) -> Cases:
    """The complete records to learn from; for `next-year`, those whose student has points in the year before."""
    scores = results.scores[results.scores["status"] == "complete"]
    if task == "next-year":
        earlier = results.everyone[has_points(results.everyone)].dropna(subset="year")
        followed = pd.MultiIndex.from_arrays([earlier["student"], earlier["year"] + 1])
        scores = scores[pd.MultiIndex.from_frame(scores[["student", "year"]]).isin(followed)]
    return this_year(results, scores.index)


def shortage_of(task: str, count: int) -> Message | None:
    """Why that many answered cases give nothing at all. For `missing`, even none leaves the bands within reach."""
    if task == "next-year" and count < FEWEST:
        return Message("prediction.needs_two_years", count=count, fewest=FEWEST)
    return None
