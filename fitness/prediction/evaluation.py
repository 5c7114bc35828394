"""How well predictions for held-out students came true."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fitness.prediction.slots import Floats, Integers
from fitness.standard.bands import BANDS
from fitness.standard.grades import SEXES

# What was asked of the held-out students. The first that a report has is its headline.
TRIALS = ("endurance", "strength", "several", "next_year", "forward")
PREDICTORS = ("model", "baseline", "commonest")
EVERYONE = "all"
# Why a model predicts as it does.
OUTCOMES = ("model_wins", "baseline_wins", "too_few", "nothing_to_learn")

_Z_95 = 1.96


class HeldOut(NamedTuple):
    """One trial's predictions, each made without its student."""

    actual: Integers
    student: Integers
    sex: Integers
    fold: Integers
    probabilities: dict[str, Floats]  # for some of PREDICTORS, (cases, bands)

    def losses(self, predictor: str) -> Floats:
        return -np.log(self.probabilities[predictor][np.arange(len(self.actual)), self.actual])

    def hits(self, predictor: str) -> Floats:
        return (self.probabilities[predictor].argmax(axis=1) == self.actual).astype(float)


@dataclass(frozen=True)
class Measure:
    trial: str
    predictor: str
    sex: str  # or EVERYONE
    confusion: list[list[int]]  # [actual band][predicted band]
    log_loss: float
    low: float  # the accuracy's 95% interval
    high: float

    @property
    def records(self) -> int:
        return sum(map(sum, self.confusion))

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.confusion)) / self.records

    @property
    def failing(self) -> int:
        return sum(self.confusion[0])

    @property
    def caught(self) -> int:
        return self.confusion[0][0]


@dataclass(frozen=True)
class Report:
    outcome: str
    records: int
    students: int
    measures: list[Measure]

    @property
    def predictor(self) -> str:
        """The one that is used."""
        return "model" if self.outcome == "model_wins" else "baseline"

    def find(self, predictor: str, trial: str | None = None) -> Measure | None:
        """Over both sexes; by default in the headline trial."""
        wanted = (each for each in self.measures if (each.predictor, each.sex) == (predictor, EVERYONE))
        return next((each for each in wanted if trial in (None, each.trial)), None)


def measures(trials: dict[str, HeldOut]) -> list[Measure]:
    found = []
    for trial, held_out in trials.items():
        parts = {EVERYONE: held_out.sex >= 0, **{sex: held_out.sex == code for code, sex in enumerate(SEXES)}}
        for sex, rows in parts.items():
            for predictor, probabilities in held_out.probabilities.items() if rows.any() else ():
                pairs = held_out.actual[rows] * len(BANDS) + probabilities[rows].argmax(axis=1)
                confusion = np.bincount(pairs, minlength=len(BANDS) ** 2).reshape(len(BANDS), -1).tolist()
                loss = float(held_out.losses(predictor)[rows].mean())
                interval = accuracy_interval(held_out.hits(predictor)[rows], held_out.student[rows])
                found.append(Measure(trial, predictor, sex, confusion, loss, *interval))
    return found


def beats_baseline(trials: dict[str, HeldOut]) -> bool:
    """By log loss, pooled over every held-out fold and trial."""
    return bool(sum(each.losses("model").sum() - each.losses("baseline").sum() for each in trials.values()) < 0)


def accuracy_interval(hits: Floats, student: Integers) -> tuple[float, float]:
    """Wilson's 95% interval. One student's years are alike, so they count for fewer than their number."""
    share = float(hits.mean())
    clustered = float((np.bincount(student, hits - share) ** 2).sum()) / len(hits) ** 2
    count = min(len(hits), share * (1 - share) / clustered) if clustered else len(np.unique(student))
    centre = (share + _Z_95**2 / (2 * count)) / (1 + _Z_95**2 / count)
    half = _Z_95 * (share * (1 - share) / count + _Z_95**2 / (4 * count**2)) ** 0.5 / (1 + _Z_95**2 / count)
    return max(0.0, centre - half), min(1.0, centre + half)
