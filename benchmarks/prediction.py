"""Prediction beside its baselines and scikit-learn: python -m benchmarks.prediction FILE"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import clone

from benchmarks import inputs
from benchmarks.ensembles import contests
from benchmarks.measure import python
from fitness.api.loading import load
from fitness.prediction.cases import TASKS, Cases, answered
from fitness.prediction.evaluation import EVERYONE, HeldOut, measures
from fitness.prediction.model import METHODS
from fitness.prediction.slots import Floats, yardsticks
from fitness.prediction.training import folds_of, learn, split_in_time, train_model, trial_cases
from fitness.results import Results
from fitness.standard.bands import BANDS
from fitness.standard.grades import GRADES

PEER = "scikit-learn's stack"


def accuracy_table(path: Path, stage: str = "university") -> pd.DataFrame:
    """Each trial of each task: our four methods, the baselines and scikit-learn's stack, all on the same folds."""
    results, rows = load(path, stage=stage), []
    for task in TASKS:
        contestants = {method: train_model(results, task, method).trials for method in METHODS}
        if task == "missing":
            alone = _without_history(answered(results, task))
            contestants["stacking, no earlier years"] = learn(alone, task, METHODS[0], results.standard).trials
        contestants[PEER] = _peer_trials(results, task)
        for name, trials in contestants.items():
            for each in measures(trials):
                if each.sex == EVERYONE and (each.predictor == "model" or name == METHODS[0]):
                    who = name if each.predictor == "model" else each.predictor
                    figures = (each.records, each.accuracy, each.log_loss, f"{each.caught}/{each.failing}")
                    rows.append((each.trial, who, *figures))
    table = pd.DataFrame(rows, columns=["trial", "predictor", "records", "accuracy", "log loss", "failing caught"])
    peer = table[table["predictor"] == PEER].set_index("trial").loc[table["trial"]].reset_index()
    table["fewer errors"] = 1 - (1 - table["accuracy"]) / (1 - peer["accuracy"])
    table["lower log loss"] = 1 - table["log loss"] / peer["log loss"]
    return table.iloc[np.argsort(table["trial"].factorize()[0], kind="stable")].round(3).reset_index(drop=True)


def _without_history(cases: Cases) -> Cases:
    groups, readings, earned = cases.groups.copy(), cases.readings.copy(), cases.earned.copy()
    groups[:, 1:], readings[:, 1:], earned[:, 1:] = -1, np.nan, 0
    return replace(cases, groups=groups, readings=readings, earned=earned)


def _peer_trials(results: Results, task: str) -> dict[str, HeldOut]:
    """A stack for each trial and fold, trained with that trial's events hidden."""
    cases = answered(results, task)
    folds = folds_of(cases)
    splits = [[trial_cases(cases[side], task) for side in (folds != fold, folds == fold)] for fold in np.unique(folds)]
    trials = {trial: _peer([(seen[trial], unseen[trial]) for seen, unseen in splits], task) for trial in splits[0][0]}
    if task == "next-year":
        trials["forward"] = _peer([split_in_time(trial_cases(cases, task)["next_year"])], task)
    return trials


def _peer(splits: list[tuple[Cases, Cases]], task: str) -> HeldOut:
    parts = []
    for fold, (seen, unseen) in enumerate(splits):
        stack = clone(contests()["stacking"][1]).fit(_raw(seen, task), seen.band)
        chances = np.full((len(unseen), len(BANDS)), 1e-6)
        chances[:, stack.classes_] = stack.predict_proba(_raw(unseen, task))
        parts.append((unseen.band, unseen.student, unseen.group // len(GRADES), np.full(len(unseen), fold), chances))
    actual, student, sex, fold_of, chances = map(np.concatenate, zip(*parts, strict=True))
    return HeldOut(actual, student, sex, fold_of, {"model": chances})


def _raw(cases: Cases, task: str) -> Floats:
    """Sex, grade and the raw results: this year's, or last year's with their total."""
    year = TASKS.index(task)
    raw = np.nan_to_num(cases.readings[:, year] * yardsticks()[cases.groups[:, year]], nan=-99)
    return np.column_stack([*np.divmod(cases.group, len(GRADES)), raw, year * cases.earned[:, 1].sum(axis=1)])


def speed_table(folder: Path, seed: int) -> pd.DataFrame:
    """Whole processes on 20,000 students, from .xlsx to a saved stack and from .xlsx to predictions in CSV."""
    sheet, bands, out = inputs.tidy(folder, 20_000, seed), folder / "bands.csv", folder / "out.csv"
    model, pickled = folder / "model.npz", folder / "model.joblib"
    load(sheet).scores["band"].cat.codes.rename("band").to_csv(bands)

    def seconds(*command: object, repeats: int = 1) -> float:
        return python("-m", *command, repeats=repeats).seconds

    peer = "benchmarks.prediction_peer"
    times = {
        "fitness": (
            seconds("fitness", "train", sheet, "--task", "missing", "-o", model, repeats=2),  # the first may compile
            seconds("fitness", "predict", sheet, "--model", model, "-o", out, repeats=2),
        ),
        "pandas and scikit-learn": (
            seconds(peer, "train", sheet, bands, pickled),
            theirs := seconds(peer, "predict", sheet, pickled, out, repeats=2),
        ),
        "The same, with no held-out check": (seconds(peer, "train", sheet, bands, pickled, "unchecked"), theirs),
    }
    table = pd.DataFrame.from_dict(times, orient="index", columns=["Train, s", "Predict, s"])
    table["Both, times ours"] = table.sum(axis=1) / sum(times["fitness"])
    return table.round(1).reset_index(names="Program")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Every method's accuracy beside its baselines and scikit-learn's.")
    parser.add_argument("sheet", type=Path, help="a university's results over several years")
    print(accuracy_table(parser.parse_args().sheet).to_string(index=False))
