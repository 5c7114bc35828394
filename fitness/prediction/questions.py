"""The one question that an ensemble answers: will this student's open events bring at least this many points?

A yes or a no teaches something whichever band it is about, so even a school with no excellent student can learn it.
"""

from typing import NamedTuple

import numpy as np

from fitness.prediction.cases import Cases
from fitness.prediction.estimate import DRAWS, Estimator
from fitness.prediction.reach import heavy_tailed, in_doubt, reachable
from fitness.prediction.slots import READINGS, SLOTS, Flags, Floats, Integers, counted
from fitness.standard.grades import GRADES
from fitness.standard.tables import Standard

# `name:slot` is one of a family with a member for each slot.
FEATURES = (
    *("margin", "chance", "need", "expected", "spread", "so_far", "last_margin", "sex", "grade"),
    *(f"now:{name}" for name in READINGS),
    *(f"before:{name}" for name in READINGS),
    *(f"open:{name}" for name in SLOTS),
)
MARGIN = FEATURES.index("margin")

_LEAST_SPREAD = 20.0  # hundredths of a point
_FOREGONE_MARGIN = 4.5
_USUAL_SHARE = (0.3, 0.15, 0.1)  # of practice cases: no endurance run, no strength event, neither


class Outlook:
    """What the estimate expects of some cases, from which any question about them can be put."""

    def __init__(self, cases: Cases, estimator: Estimator, standard: Standard) -> None:
        self.cases, self.scores = cases, estimator.normal_scores(cases)
        self.draws = estimator.draws(cases, self.scores, standard)
        self.expected, self.spread = self.draws.mean(axis=1), self.draws.std(axis=1) + _LEAST_SPREAD

    def margin(self, rows: Integers, needs: Floats | Integers) -> Floats:
        return heavy_tailed((self.expected[rows] - needs) / self.spread[rows])

    def features(self, rows: Integers, needs: Floats | Integers) -> Floats:
        """(questions, FEATURES). Points are in tens, and an unknown result is average, as a linear model needs."""
        cases, is_open = self.cases, self.cases.open()
        reached = (self.draws[rows] >= needs[:, None]).sum(axis=1)
        done = np.maximum(1, (counted()[cases.group] & ~is_open).sum(axis=1))
        comparable = (cases.groups[:, 1] >= 0) & ~(is_open & cases.open(1)).any(axis=1)
        last_year = (cases.earned[:, 1] * is_open).sum(axis=1)
        points = [needs, self.expected[rows], self.spread[rows], (cases.known / done)[rows]]
        return np.column_stack(
            [
                self.margin(rows, needs),
                np.log((reached + 0.5) / (DRAWS - reached + 0.5)),
                np.column_stack([*points, (last_year[rows] - needs) * comparable[rows]]) / 1000,
                *np.divmod(cases.group[rows], len(GRADES)),
                np.nan_to_num(self.scores[rows, : 2 * len(READINGS)]),
                is_open[rows],
            ]
        )


class Lesson(NamedTuple):
    features: Floats
    reached: Flags
    student: Integers


def lesson(cases: Cases, task: str, estimator: Estimator, standard: Standard, size: int) -> Lesson:
    """About `size` questions with their answers, made by hiding events of complete cases."""
    rng = np.random.default_rng(0)
    practice = cases[np.resize(np.arange(len(cases)), max(size // 2, len(cases)))]
    practice = practice.hiding(np.ones(len(SLOTS), bool) if task == "next-year" else _gaps(practice, rng))
    outlook, everyone = Outlook(practice, estimator, standard), np.arange(len(practice))
    # The real floors teach what students do near them; a made-up one near each student's own level teaches the rest.
    rows, floors = np.nonzero(in_doubt(reachable(practice, standard)))
    needs = practice.needs[rows, floors]
    close = np.abs(outlook.margin(rows, needs)) < _FOREGONE_MARGIN
    made_up = outlook.draws[everyone, rng.integers(DRAWS, size=len(practice))] + rng.normal(scale=outlook.spread)
    rows, needs = np.append(rows[close], everyone), np.append(needs[close], np.maximum(made_up, 1))
    kept = np.sort(rng.permutation(len(rows))[:size])
    rows, needs = rows[kept], needs[kept]
    brought = (practice.total - practice.known)[rows]
    return Lesson(outlook.features(rows, needs), brought >= needs, practice.student[rows])


def some_events(cases: Cases, counts: Integers, rng: np.random.Generator) -> Flags:
    """(cases, slots): for each case, that many of its own events, at random."""
    lots = np.where(counted()[cases.group], rng.random((len(cases), len(SLOTS))), np.inf)
    return lots.argsort(axis=1).argsort(axis=1) < counts[:, None]


def _gaps(cases: Cases, rng: np.random.Generator) -> Flags:
    """Events to hide: mostly those that students really miss, and otherwise any."""
    usual = np.array([np.isin(SLOTS, names) for names in (["endurance"], ["strength"], ["endurance", "strength"], [])])
    gaps = usual[rng.choice(len(usual), len(cases), p=[*_USUAL_SHARE, 1 - sum(_USUAL_SHARE)])] & counted()[cases.group]
    return np.where(gaps.any(axis=1, keepdims=True), gaps, some_events(cases, rng.geometric(0.4, len(cases)), rng))
