"""A trained model. Predicting with one imports no scikit-learn."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fitness.prediction.baseline import Baseline
from fitness.prediction.cases import Cases
from fitness.prediction.estimate import Estimator
from fitness.prediction.evaluation import Report
from fitness.prediction.questions import MARGIN, Outlook
from fitness.prediction.reach import band_probabilities, in_doubt
from fitness.prediction.slots import Flags, Floats, Integers
from fitness.standard.bands import BANDS
from fitness.standard.tables import Standard

METHODS = ("stacking", "adaboost", "bagging", "gradient-boosting")

_CASES_AT_A_TIME = 20_000
_SUREST_VOTE = 1e-4
_BORROWED_CONFIDENCE = 0.5**0.5  # log-odds shrink so if the unseen grade doubles the variance of the error


class Answers(NamedTuple):
    """An ensemble's uncalibrated answers to the floors that are in doubt, in the order of `in_doubt`."""

    possible: Flags  # (cases, bands)
    evidence: Floats  # (questions, 2): the ensemble's log-odds, and the margin

    def probabilities(self, calibration: Floats) -> Floats:
        """(cases, bands). `calibration` is a slope for each kind of evidence, then an intercept."""
        log_odds = np.zeros((len(self.possible), len(BANDS) - 1))
        log_odds[in_doubt(self.possible)] = (self.evidence * calibration[:-1]).sum(axis=1) + calibration[-1]
        return band_probabilities(log_odds, self.possible)


@dataclass(frozen=True, eq=False)
class Ensemble:
    estimator: Estimator
    columns: Integers  # the features that the classifier reads
    classifier: Any  # one of the `models` package's, fitted or stored

    def answers(self, cases: Cases, standard: Standard, possible: Flags) -> Answers:
        evidence = [np.empty((0, 2))]
        for start in range(0, len(cases), _CASES_AT_A_TIME):
            part = cases[start : start + _CASES_AT_A_TIME]
            rows, floors = np.nonzero(in_doubt(possible[start : start + _CASES_AT_A_TIME]))
            if len(rows):
                features = Outlook(part, self.estimator, standard).features(rows, part.needs[rows, floors])
                yes = self.classifier.predict_proba(features[:, self.columns])[:, -1]
                yes = yes.clip(_SUREST_VOTE, 1 - _SUREST_VOTE)
                evidence.append(np.column_stack([np.log(yes / (1 - yes)), features[:, MARGIN]]))
        return Answers(possible, np.concatenate(evidence))


@dataclass(frozen=True, eq=False)
class Model:
    task: str
    method: str
    report: Report
    baseline: Baseline
    ensemble: Ensemble | None  # None where the baseline predicts
    calibration: Floats

    def probabilities(self, cases: Cases, standard: Standard, possible: Flags) -> Floats:
        """(cases, bands), for cases that the baseline finds familiar."""
        if self.ensemble is None:
            chances = self.baseline.probabilities(cases, standard, possible)
        else:
            chances = self.ensemble.answers(cases, standard, possible).probabilities(self.calibration)
        return softened(chances, self.baseline.borrows(cases))


def softened(chances: Floats, borrowed: Flags) -> Floats:
    """Less sure, in the same order, for a grade or a gap of years that the calibration never saw."""
    powers = chances ** np.where(borrowed, _BORROWED_CONFIDENCE, 1.0)[:, None]
    return powers / powers.sum(axis=1, keepdims=True)
