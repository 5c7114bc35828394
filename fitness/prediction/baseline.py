"""What a teacher would do without a model: fill in the group's median, or expect the same band again."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fitness.prediction.cases import FLOORS, Cases, bands_of
from fitness.prediction.reach import band_probabilities, heavy_tailed
from fitness.prediction.slots import (
    COHORT_OF,
    COHORTS,
    FEWEST,
    SLOTS,
    Flags,
    Floats,
    Integers,
    counted,
    items_of,
    quantiles_by_group,
    worth_of_readings,
)
from fitness.standard.grades import GROUPS
from fitness.standard.tables import Standard

_LEAST_SPREAD = 100.0  # hundredths of a point; a few like-minded students must not make a guess look certain
_USUAL_ERRORS_IN_FULL_MARKS = 5  # an event's points lie about 20 from their median
_CORRELATION = 0.2  # between the errors of two events
_LOGISTIC_SCALE = np.pi / np.sqrt(3)


@dataclass(frozen=True, eq=False)
class Baseline:
    """A total that is off by as much as it was for the students learnt from. Spreads are in hundredths of a point."""

    looks_back: int  # 0 starts from the year to predict, 1 from the year before
    medians: Floats  # (groups + 1, slots), as readings; NaN where nothing was learnt
    spreads: Floats  # (cohorts, slots) of an event's points around its median's; NaN where nothing was learnt
    own_grades: Flags  # (groups,): those with enough records of their own
    drift: float  # of a total from one year to the next

    @classmethod
    def fit(cls, cases: Cases, task: str, standard: Standard) -> Self:
        """From complete cases, of which there may be none."""
        medians = quantiles_by_group(*cases.population(), [0.5])[:, : len(SLOTS), 0]
        own_grades = np.bincount(cases.group, minlength=len(GROUPS)) >= FEWEST
        fitted = cls(int(task == "next-year"), medians, np.full((len(COHORTS), len(SLOTS)), np.nan), own_grades, 0.0)
        errors = cases.earned[:, 0] - fitted._median_points(cases.group, standard)
        for cohort, slot in np.ndindex(fitted.spreads.shape):
            own = (COHORT_OF[cases.group] == cohort) & counted()[cases.group, slot]
            if own.sum() >= FEWEST:
                # One class may happen to hold nobody who scores 0, so a few made-up students join it.
                usual = np.full(FEWEST, cases.earned[own, 0, slot].max() // _USUAL_ERRORS_IN_FULL_MARKS)
                fitted.spreads[cohort, slot] = _spread(np.append(errors[own, slot], usual))
        if fitted.looks_back and len(cases):
            return replace(fitted, drift=_spread(cases.total - fitted.totals(cases, standard)))
        return fitted

    def familiar(self, cases: Cases) -> Flags:
        """Whether students of this sex and stage, tested on these events, were among those learnt from."""
        group, source = cases.group, cases.groups[:, self.looks_back]
        unseen = np.isnan(self.spreads[COHORT_OF[group]]) & counted()[group]
        return (group >= 0) & ~(unseen | (np.isnan(self.medians[source]) & counted()[source])).any(axis=1)

    def borrows(self, cases: Cases) -> Flags:
        """Whether a familiar student's grade is known only through its neighbours, or their last year is missing."""
        return ~self.own_grades[cases.group] | (cases.group - cases.groups[:, self.looks_back] > 1)

    def totals(self, cases: Cases, standard: Standard) -> Integers:
        filled = self._median_points(cases.groups[:, self.looks_back], standard) * cases.open(self.looks_back)
        return (cases.earned[:, self.looks_back] + filled).sum(axis=1)

    def probabilities(self, cases: Cases, standard: Standard, possible: Flags) -> Floats:
        """(cases, bands), for familiar cases."""
        totals = self.totals(cases, standard)
        spreads = np.nan_to_num(self.spreads[COHORT_OF[cases.group]]) * cases.open(self.looks_back)
        expected = totals + self._form(cases, standard) * spreads.sum(axis=1)
        variance = (1 - _CORRELATION) * (spreads**2).sum(axis=1) + _CORRELATION * spreads.sum(axis=1) ** 2
        spread = np.maximum(np.sqrt(variance + self.drift**2), _LEAST_SPREAD)
        lead = heavy_tailed((expected[:, None] - FLOORS + 0.5) / spread[:, None])
        chances = band_probabilities(lead * _LOGISTIC_SCALE, possible)
        # A band next door can come out ahead, but the rule's own band must stay the likeliest.
        own = np.arange(len(cases)), bands_of(totals)
        outweighed = possible[own] & (chances[own] < chances.max(axis=1))
        chances[own] = np.where(outweighed, 1.01 * chances.max(axis=1), chances[own])
        return chances / chances.sum(axis=1, keepdims=True)

    def _form(self, cases: Cases, standard: Standard) -> Floats:
        """How far from the median the open events should fall, in spreads: the weak are weak at several events."""
        groups, spreads = cases.groups[:, self.looks_back], self.spreads[COHORT_OF[cases.group]]
        done = counted()[groups] & ~cases.open(self.looks_back) & ~np.isnan(spreads)
        leads = np.where(done, (cases.earned[:, self.looks_back] - self._median_points(groups, standard)) / spreads, 0)
        return _CORRELATION * leads.sum(axis=1) / (1 + _CORRELATION * (done.sum(axis=1) - 1))

    def _median_points(self, groups: Integers, standard: Standard) -> Integers:
        points = np.zeros(self.medians.shape, np.int64)
        for group in np.unique(groups[groups >= 0]).tolist():
            for slot in items_of(group):
                if not np.isnan(median := self.medians[group, slot : slot + 1]):
                    points[group, slot] = worth_of_readings(standard, group, slot, median)[0]
        return points[groups]


def _spread(errors: Integers) -> float:
    """Of the next student's error, which a handful of students understate (the variance of Student's t)."""
    return max(float(np.sqrt(np.square(errors, dtype=float).sum() / max(len(errors) - 3, 1))), _LEAST_SPREAD)
