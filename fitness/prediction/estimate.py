"""Plausible results for a student's open events, and the points that they would bring.

Each result becomes a normal score within its sex and grade. One covariance of those scores, this year's and the
earlier years', then serves any set of open events (a Gaussian copula). What is drawn is results, not points, so any
table can score them.
"""

from dataclasses import dataclass
from functools import cache
from statistics import NormalDist
from typing import Self

import numpy as np

from fitness.prediction.cases import Cases
from fitness.prediction.slots import (
    COHORT_OF,
    COHORTS,
    READINGS,
    SLOTS,
    Flags,
    Floats,
    Integers,
    items_of,
    quantiles_by_group,
    worth_of_readings,
)
from fitness.standard.tables import Standard

KNOTS = np.linspace(-3, 3, 31)  # the normal scores at which each group's results are kept
WIDTH = 3 * len(READINGS)  # this year, the latest earlier result, and the mean of those before it
DRAWS = 96

_FINE = np.linspace(-3, 3, 601)
_DOUBT = 30  # a correlation seen in n records is shrunk by n / (n + _DOUBT)
_LEAST_EIGENVALUE = 0.15


@dataclass(frozen=True, eq=False)
class Estimator:
    quantiles: Floats  # (groups + 1, readings, knots); NaN where nothing was learnt
    covariances: Floats  # (cohorts, WIDTH, WIDTH)

    @classmethod
    def fit(cls, cases: Cases) -> Self:
        """From complete cases."""
        quantiles = quantiles_by_group(*cases.population(), [NormalDist().cdf(knot) for knot in KNOTS])
        unrelated = cls(quantiles, np.tile(np.eye(WIDTH), (len(COHORTS), 1, 1)))
        scores, cohorts, covariances = unrelated.normal_scores(cases), COHORT_OF[cases.group], unrelated.covariances
        for cohort in np.unique(cohorts):
            covariances[cohort] = _covariance(scores[cohorts == cohort])
        return cls(quantiles, covariances)

    def normal_scores(self, cases: Cases) -> Floats:
        """(cases, WIDTH); NaN where not known."""
        scores = np.full(cases.readings.shape, np.nan)
        for group in np.unique(cases.groups[cases.groups >= 0]):
            members = cases.groups == group
            values = cases.readings[members]
            for column, quantiles in enumerate(self.quantiles[group]):
                values[:, column] = _normal_scores(values[:, column], quantiles)
            scores[members] = values
        earlier = scores[:, 1:]
        nth_known = np.cumsum(~np.isnan(earlier), axis=1) * ~np.isnan(earlier)
        return np.hstack([scores[:, 0], _mean(earlier, nth_known == 1), _mean(earlier, nth_known > 1)])

    def draws(self, cases: Cases, scores: Floats, standard: Standard) -> Integers:
        """(cases, DRAWS): equally likely sums of the open events' points, in hundredths."""
        expected, noise, pattern = self._conditional(cases, scores)
        sums, is_open = np.zeros((len(cases), DRAWS), np.int64), cases.open()
        step = _FINE[1] - _FINE[0]
        centres, spreads = (expected - _FINE[0]) / step + 0.5, noise / step
        for group in np.unique(cases.group).tolist():
            for slot in items_of(group):
                rows = np.flatnonzero(is_open[:, slot] & (cases.group == group))
                if len(rows):
                    values = np.interp(_FINE, KNOTS, self.quantiles[group, slot])
                    places = (centres[rows, slot, None] + spreads[pattern[rows], slot]).astype(np.intp)
                    sums[rows] += worth_of_readings(standard, group, slot, values).take(places, mode="clip")
        return sums

    def _conditional(self, cases: Cases, scores: Floats) -> tuple[Floats, Floats, Integers]:
        """Each slot's expected score; draws around it for each pattern of known scores; and each case's pattern."""
        known, cohorts, slots = ~np.isnan(scores), COHORT_OF[cases.group], len(SLOTS)
        keys = cohorts << WIDTH | known @ (1 << np.arange(WIDTH))
        _, first, pattern = np.unique(keys, return_index=True, return_inverse=True)
        seen, covariance = known[first], self.covariances[cohorts[first]]
        # Unknown scores are cut loose from the rest, so that all patterns are systems of one size, solved at once.
        among_known = np.where(seen[:, :, None] & seen[:, None, :], covariance, np.eye(WIDTH))
        with_slots = covariance[:, :, :slots] * seen[:, :, None]
        slopes = np.linalg.solve(among_known, with_slots)
        left = covariance[:, :slots, :slots] - with_slots.transpose(0, 2, 1) @ slopes
        noise = np.linalg.cholesky(left + 1e-9 * np.eye(slots)) @ _standard_draws()
        return np.einsum("cw,cws->cs", np.where(known, scores, 0.0), slopes[pattern]), noise, pattern


@cache
def _standard_draws() -> Floats:
    """(slots, DRAWS), the same for every student, so that a prediction depends on nobody else in the file."""
    even = np.array([NormalDist().inv_cdf((place + 0.5) / DRAWS) for place in range(DRAWS)])
    # A lattice: stepping by these numbers, coprime to DRAWS, spreads the draws over every pair of slots.
    strides = np.array([1, 7, 17, 29, 37, 43, 11, 35])[:, None]
    return even[(strides * np.arange(DRAWS) + DRAWS // len(SLOTS) * np.arange(len(SLOTS))[:, None]) % DRAWS]


def _normal_scores(values: Floats, quantiles: Floats) -> Floats:
    if np.isnan(quantiles[0]):
        return np.full(len(values), np.nan)
    # A result that many share, such as no pull-up, takes their mean score.
    distinct, tie = np.unique(quantiles, return_inverse=True)
    density = np.exp(-(KNOTS**2) / 2)
    scores = np.interp(values, distinct, np.bincount(tie, KNOTS * density) / np.bincount(tie, density))
    return np.where(np.isnan(values), np.nan, scores)


def _mean(values: Floats, chosen: Flags) -> Floats:
    count = chosen.sum(axis=1)
    return np.where(chosen, values, 0.0).sum(axis=1) / np.where(count > 0, count, np.nan)


def _covariance(scores: Floats) -> Floats:
    """From the records that have both of each pair, made positive definite."""
    known, values = (~np.isnan(scores)).astype(float), np.nan_to_num(scores)
    pairs, squares = known.T @ known, (values**2).T @ known
    correlation = values.T @ values / np.sqrt(squares * squares.T + 1e-9) * pairs / (pairs + _DOUBT)
    np.fill_diagonal(correlation, 1.0)
    eigenvalues, vectors = np.linalg.eigh(correlation)
    return (vectors * np.maximum(eigenvalues, _LEAST_EIGENVALUE)) @ vectors.T
