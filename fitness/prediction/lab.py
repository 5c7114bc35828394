"""Experiments with the ensembles, on the folds and questions that training uses."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fitness.files import Progress, no_progress
from fitness.language import refusal
from fitness.prediction.baseline import Baseline
from fitness.prediction.cases import Cases, answered
from fitness.prediction.evaluation import HeldOut
from fitness.prediction.model import METHODS, Ensemble, Model
from fitness.prediction.questions import FEATURES
from fitness.prediction.reach import reachable
from fitness.prediction.slots import READINGS, SLOTS, Floats, items_of
from fitness.prediction.training import FEWEST_STUDENTS, Learnt, learn, part_of, train_model, trial_cases
from fitness.records import groups_of
from fitness.results import Results
from fitness.standard.bands import BAND_FLOORS, BANDS
from fitness.standard.grades import GROUPS
from models import AdaBoostClassifier
from models.adaboost import Round

SWEEPS: dict[str, tuple[float, ...]] = {
    "n_estimators": (1, 3, 10, 30, 100, 200),
    "learning_rate": (0.01, 0.03, 0.1, 0.3, 1.0),
}
SWEPT_METHODS = {"n_estimators": METHODS[1:], "learning_rate": ("adaboost", "gradient-boosting")}
ROUNDS = 20

_RISK_BINS = np.array([0, 0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 1])
_FEWEST_IN_A_BIN = 10
_MOST_SHUFFLED = 4000
_MOST_WATCHED = 200  # students; more would be a smear on the chart of their weights
_FEWEST_WATCHED = 10


def compare(results: Results, task: str, progress: Progress = no_progress) -> dict[str, Learnt]:
    """Every method, trained and judged on the same folds."""
    learnable(results, task)
    return {
        method: train_model(results, task, method, part_of(progress, place, len(METHODS)))
        for place, method in enumerate(METHODS)
    }


def reliability(held_out: HeldOut, predictor: str) -> pd.DataFrame:
    """For each stretch of predicted risk of failing: its mean, the share who did fail, and how many there were."""
    risks = pd.DataFrame({"predicted": held_out.probabilities[predictor][:, 0], "observed": held_out.actual == 0})
    bins = np.digitize(risks["predicted"], _RISK_BINS[1:-1])
    # Thin stretches are pooled and not dropped, since they hold the students at risk.
    grouped = risks.groupby(np.where(np.bincount(bins)[bins] >= _FEWEST_IN_A_BIN, bins, -1))
    return grouped.mean().assign(count=grouped.size()).sort_values("predicted", ignore_index=True)


def importances(ensemble: Ensemble) -> pd.Series:
    """Each feature's share of what the trees' splits gained, largest first."""
    names = [FEATURES[column] for column in ensemble.columns]
    return pd.Series(ensemble.classifier.feature_importances_, names).sort_values(ascending=False)


def reliance(results: Results, model: Model) -> pd.Series:
    """How far the headline trial's log loss rises when one result is shuffled among students of a sex and grade.

    The points so far are left alone, so this is what a result tells of the open events.
    """
    cases = next(each for each in trial_cases(learnable(results, model.task), model.task).values() if len(each))
    rng = np.random.default_rng(0)
    cases = cases[rng.permutation(len(cases))[:_MOST_SHUFFLED]]
    cases = cases[np.argsort(cases.group, kind="stable")]
    others, possible = np.lexsort((rng.random(len(cases)), cases.group)), reachable(cases, results.standard)

    def loss(readings: Floats) -> float:
        chances = model.probabilities(replace(cases, readings=readings), results.standard, possible)
        return float(-np.log(chances[np.arange(len(cases)), cases.band]).mean())

    unshuffled, rises = loss(cases.readings), {}
    for family, years in {"now": slice(1), "before": slice(1, None)}.items():
        for column, name in enumerate(READINGS):
            own, readings = cases.readings[:, years, column], cases.readings.copy()
            if not np.isnan(own).all():
                readings[:, years, column] = np.where(np.isnan(own + own[others]), own, own[others])
                rises[f"{family}:{name}"] = max(0.0, loss(readings) - unshuffled)
    return pd.Series(rises).sort_values(ascending=False)


def sweep(results: Results, task: str, method: str, setting: str, progress: Progress = no_progress) -> pd.DataFrame:
    """The headline trial's accuracy and log loss in each fold, for each of the setting's values in SWEEPS."""
    cases, rows = learnable(results, task), []
    for place, value in enumerate(SWEEPS[setting]):
        own = part_of(progress, place, len(SWEEPS[setting]))
        trial, held_out = next(
            iter(learn(cases, task, method, results.standard, own, **{setting: value}).trials.items())
        )
        each = pd.DataFrame({"accuracy": held_out.hits("model"), "log_loss": held_out.losses("model")})
        rows.append(
            each.groupby(pd.Series(held_out.fold + 1, name="fold"))
            .mean()
            .reset_index()
            .assign(value=value, trial=trial)
        )
    return pd.concat(rows, ignore_index=True)


def learnable(results: Results, task: str) -> Cases:
    """The cases to experiment on. Too few for an ensemble are refused."""
    cases = answered(results, task)
    cases = cases[Baseline.fit(cases, task, results.standard).familiar(cases)]
    if (students := len(np.unique(cases.student))) < FEWEST_STUDENTS:
        raise refusal(f"lab.too_few_{task}", students=students, fewest=FEWEST_STUDENTS)
    return cases


class Walkthrough(NamedTuple):
    """AdaBoost on a question small enough to watch: does a student reach `band`, going by the other results?"""

    group: tuple[str, str]
    band: str
    hidden: str  # an event that the trees do not see, since with all of them the band is a formula
    items: list[str]
    results: Floats  # (students, items)
    totals: Floats
    rounds: list[Round]


def walkthrough(results: Results, depth: int) -> Walkthrough:
    """On the sex and grade with the most complete records, and the floor that splits them most evenly."""
    complete = results.scores[results.scores["status"] == "complete"]
    groups = groups_of(complete)
    group = int(np.bincount(groups, minlength=1).argmax())
    scores = complete[groups == group]
    scores = scores.sample(min(len(scores), _MOST_WATCHED), random_state=0)
    minority = {
        band: min((scores["total"] >= floor).sum(), (scores["total"] < floor).sum())
        for band, floor in BAND_FLOORS.items()
    }
    band = max(BANDS[1:], key=minority.__getitem__)
    if len(scores) < _FEWEST_WATCHED or not minority[band]:
        raise refusal("lab.too_few_to_watch", fewest=_FEWEST_WATCHED)
    events = items_of(group)
    hidden = events.get(SLOTS.index("endurance"), "sprint_50m")
    items = [item for item in events.values() if item != hidden]
    table, totals = scores[items].to_numpy(), scores["total"].to_numpy()
    boosted = AdaBoostClassifier(n_estimators=ROUNDS, criterion="error", max_depth=depth, trace=True, random_state=0)
    rounds = boosted.fit(table, totals >= BAND_FLOORS[band]).trace_
    return Walkthrough(GROUPS[group], band, hidden, items, table, totals, rounds)
