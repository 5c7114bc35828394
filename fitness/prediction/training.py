"""Learn from complete records, judge on students held out, and keep the ensemble only if it beats the baseline."""

from functools import partial
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from fitness.files import Progress, no_progress
from fitness.language import UnusableInputError
from fitness.prediction.baseline import Baseline
from fitness.prediction.cases import UNKNOWN, Cases, answered, shortage_of, slot_mask
from fitness.prediction.evaluation import TRIALS, HeldOut, Report, beats_baseline, measures
from fitness.prediction.model import Answers, Ensemble, Model, softened
from fitness.prediction.questions import some_events
from fitness.prediction.reach import in_doubt, reachable
from fitness.prediction.slots import SLOTS, Flags, Floats, Integers
from fitness.results import Results
from fitness.standard.bands import BANDS
from fitness.standard.grades import GRADES
from fitness.standard.tables import Standard
from models.threads import run_all
lazy from fitness.prediction.ensembles import calibrate, fit_ensemble

FEWEST_STUDENTS = 100  # for an ensemble

_MANY_RECORDS = 10_000  # from here on, three folds judge as well as five
_FORWARD_SHARE = 0.1  # a last year with less of the records is a few stragglers, and joins the year before


class Learnt(NamedTuple):
    model: Model
    trials: dict[str, HeldOut]
    ensemble: Ensemble | None  # even where the baseline beat it


class _Sitting(NamedTuple):
    """One fold's students in one trial."""

    trial: str
    fold: int
    actual: Integers
    student: Integers
    sex: Integers
    borrowed: Flags
    baselines: dict[str, Floats]
    answers: Answers | None


def train_model(results: Results, task: str, method: str, progress: Progress = no_progress) -> Learnt:
    cases = answered(results, task)
    if shortage := shortage_of(task, len(cases)):
        raise UnusableInputError(shortage)
    earlier, later = split_in_time(cases if task == "next-year" else cases[:0])
    rounds = 1 + bool(len(earlier))
    learnt = learn(cases, task, method, results.standard, part_of(progress, 0, rounds))
    if len(earlier):
        past = learn(earlier, task, method, results.standard, part_of(progress, 1, rounds))
        if forward := _forward(past, earlier, later, results.standard):
            learnt.trials["forward"] = forward
            learnt.model.report.measures.extend(measures({"forward": forward}))
    return learnt


def part_of(progress: Progress, place: int, parts: int) -> Progress:
    """The Progress of one of several equal parts of a job."""
    return lambda done, total: progress(place * total + done, parts * total)


def learn(
    cases: Cases, task: str, method: str, standard: Standard, progress: Progress = no_progress, **settings: float
) -> Learnt:
    """A model from complete cases, judged by a fit without each fold. `settings` replace the method's own."""
    baseline = Baseline.fit(cases, task, standard)
    learnable = cases[baseline.familiar(cases)]
    folds, fit = folds_of(learnable), None
    if len(np.unique(learnable.student)) >= FEWEST_STUDENTS:
        fit = partial(fit_ensemble, method, settings, task=task, standard=standard)

    def without(fold: int | None) -> tuple[Ensemble | None, list[_Sitting]]:
        if fold is None:
            return fit(cases, baseline) if fit else None, []
        seen = learnable[folds != fold]
        own = Baseline.fit(seen, task, standard)
        ensemble = fit(seen, own) if fit else None
        asked = trial_cases(learnable[folds == fold], task)
        return None, [_sit(trial, fold, each, seen, own, ensemble, standard) for trial, each in asked.items()]

    left_out = [None, *np.unique(folds).tolist()]
    progress(0, len(left_out))
    # The matrices are small, and BLAS's waiting threads would take the cores from the trees.
    with threadpool_limits(1, "blas"):
        fits = run_all(without, left_out, None, progress)
        trials, calibration = _judged([each for _, sittings in fits for each in sittings if len(each.actual)])
    if (ensemble := fits[0][0]) is None:
        outcome = "too_few" if len(learnable) else "nothing_to_learn"
    else:
        outcome = "model_wins" if beats_baseline(trials) else "baseline_wins"
    report = Report(outcome, len(cases), len(np.unique(cases.student)), measures(trials))
    used = ensemble if outcome == "model_wins" else None
    return Learnt(Model(task, method, report, baseline, used, calibration), trials, ensemble)


def folds_of(cases: Cases) -> Integers:
    """Each case's fold. All of a student's years share one."""
    students, place = np.unique(cases.student, return_inverse=True)
    return np.random.default_rng(0).permutation(len(students))[place] % (3 if len(cases) >= _MANY_RECORDS else 5)


def trial_cases(cases: Cases, task: str) -> dict[str, Cases]:
    """Complete cases with each trial's events hidden, less those that have no such event: their band is a formula."""
    rng = np.random.default_rng(0)
    hidden = {"next_year": slot_mask(*SLOTS)}
    if task == "missing":
        several = some_events(cases, rng.integers(2, 4, len(cases)), rng)
        hidden = {"endurance": slot_mask("endurance"), "strength": slot_mask("strength"), "several": several}
    asked = {trial: cases.hiding(slots) for trial, slots in hidden.items()}
    return {trial: each[each.open().any(axis=1)] for trial, each in asked.items()}


def _judged(sittings: list[_Sitting]) -> tuple[dict[str, HeldOut], Floats]:
    """Every trial's held-out predictions, and the calibration that they give."""
    # A fold is calibrated on the other folds' answers, so that its own bands decide nothing about it.
    folds = {each.fold for each in sittings}
    calibrations = {fold: _calibration([each for each in sittings if each.fold != fold]) for fold in folds}
    by_trial = {trial: [each for each in sittings if each.trial == trial] for trial in TRIALS}
    return {trial: _pooled(own, calibrations) for trial, own in by_trial.items() if own}, _calibration(sittings)


def _sit(
    trial: str, fold: int, asked: Cases, seen: Cases, baseline: Baseline, ensemble: Ensemble | None, standard: Standard
) -> _Sitting:
    asked = asked[baseline.familiar(asked)]
    possible = reachable(asked, standard)
    counts = np.bincount(seen.band, minlength=len(BANDS)) + 0.5
    baselines = {
        "baseline": baseline.probabilities(asked, standard, possible),
        "commonest": np.tile(counts / counts.sum(), (len(asked), 1)),
    }
    answers = ensemble.answers(asked, standard, possible) if ensemble else None
    sex = asked.group // len(GRADES)
    return _Sitting(trial, fold, asked.band, asked.student, sex, baseline.borrows(asked), baselines, answers)


def _calibration(sittings: list[_Sitting]) -> Floats:
    evidence, reached = [], []
    for each in sittings:
        if each.answers:
            evidence.append(each.answers.evidence)
            reached.append((each.actual[:, None] > np.arange(len(BANDS) - 1))[in_doubt(each.answers.possible)])
    if not evidence:
        return np.zeros(3)
    return calibrate(np.concatenate(evidence), np.concatenate(reached))


def _pooled(sittings: list[_Sitting], calibrations: dict[int, Floats]) -> HeldOut:
    predicted = [
        ({"model": each.answers.probabilities(calibrations[each.fold])} if each.answers else {}) | each.baselines
        for each in sittings
    ]
    borrowed = np.concatenate([each.borrowed for each in sittings])
    return HeldOut(
        actual=np.concatenate([each.actual for each in sittings]),
        student=np.concatenate([each.student for each in sittings]),
        sex=np.concatenate([each.sex for each in sittings]),
        fold=np.concatenate([np.full(len(each.actual), each.fold) for each in sittings]),
        probabilities={
            name: softened(np.concatenate([each[name] for each in predicted]), borrowed) for name in predicted[0]
        },
    )


def split_in_time(cases: Cases) -> tuple[Cases, Cases]:
    """Those before the last year, and the last year's. A case with no year could be either, so it is neither."""
    dated = cases[cases.year != UNKNOWN]
    last = np.sort(dated.year)[int(len(dated) * (1 - _FORWARD_SHARE))] if len(dated) else 0
    return dated[dated.year < last], dated[dated.year >= last]


def _forward(past: Learnt, earlier: Cases, later: Cases, standard: Standard) -> HeldOut | None:
    """The last year, as a model that was trained before it would have predicted it."""
    asked = later.hiding(slot_mask(*SLOTS))
    sitting = _sit("forward", 0, asked, earlier, past.model.baseline, past.ensemble, standard)
    return _pooled([sitting], {0: past.model.calibration}) if len(sitting.actual) else None
