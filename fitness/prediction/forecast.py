"""A row for each student: the likeliest band, four probabilities, and what they rest on."""

from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.language import refusal
from fitness.prediction.cases import UNKNOWN, Cases, has_points, last_tested, moved_on, this_year, timeline
from fitness.prediction.grounds import needs_of, past_of
from fitness.prediction.model import Model
from fitness.prediction.reach import reachable
from fitness.prediction.slots import COHORT_OF, SLOTS, Flags, Floats, Integers, items_of
from fitness.records import BAND, groups_of
from fitness.results import Results
from fitness.sheets.vocabulary import meaning
from fitness.standard.bands import BANDS, STATUSES, rounded_total
from fitness.standard.grades import GRADES, GROUPS
from fitness.standard.items import BODY, EVENT_SETS, SCORED

GUESSED = ("model", "baseline", "borrowed")
# Where a row's band comes from, or why it has none. The first four statuses have no points to start from.
BASES = ("actual", "certain", *GUESSED, "unlike", "nothing_to_learn", "next_stage", "leaving", *STATUSES[:4])
AT_RISK = 0.2  # the chance of failing from which a teacher should look at a student
DECIMALS = 4


def items_named(names: Iterable[str]) -> set[str]:
    """Items from their keys, from any header that the reader knows, or from a set such as 长跑."""
    items: set[str] = set()
    for name in names:
        key = name.strip().lower()
        field = key if key in (*SCORED, *EVENT_SETS) else meaning(name).field
        if field in (*BODY, "height_weight"):
            field = "bmi"
        if field not in (*SCORED, *EVENT_SETS):
            raise refusal("prediction.unknown_item", value=name)
        items.update(EVENT_SETS.get(field, [field]))
    return items


def forecast(results: Results, model: Model, hidden: Collection[str] = ()) -> pd.DataFrame:
    """Indexed like the scores: every record, or for `next-year` each student's latest.

    band, and a probability under each band's name   empty where there is no guess
    basis                  one of BASES
    possible               the bands still within reach: bit 0 is the lowest; 0 where there are no points to go by
    known                  the points so far, without the hidden items
    actual                 a complete record's band
    grounds                a Message, where there is something to say
    for_year               for `next-year`, the year that a band is for, where the sheets give years
    """
    ahead = model.task == "next-year"
    if ahead and hidden:
        raise refusal("prediction.hide_next_year")
    if ahead:
        scores = _latest(results)
        present, cases = _next_test(results, scores)
    else:
        scores = results.scores
        present = this_year(results, scores.index[has_points(scores)])
        cases = present.hiding(_hidden_slots(present, hidden))

    stays = cases.group >= 0
    possible = np.zeros((len(cases), len(BANDS)), bool)
    possible[stays] = reachable(cases[stays], results.standard)
    basis = _basis(cases, model, possible)
    probabilities = np.where((possible.sum(axis=1) == 1)[:, None], possible, np.nan)
    guessed = np.isin(basis, GUESSED)
    probabilities[guessed] = model.probabilities(cases[guessed], results.standard, possible[guessed])
    band = np.where(np.isnan(probabilities[:, 0]), -1, probabilities.argmax(axis=1))

    table = pd.DataFrame(_rounded(probabilities), index=cases.record, columns=list(BANDS)).assign(
        band=_bands(band),
        basis=basis,
        known=rounded_total(cases.known),
        actual=_bands(np.where(cases.total == UNKNOWN, -1, cases.band)),
        grounds=past_of(present, cases.group, results) if ahead else needs_of(cases, results.standard, possible, band),
    )
    if ahead:
        table["for_year"] = pd.arrays.IntegerArray(cases.year, (cases.year == UNKNOWN) | (band < 0))
    table = table.reindex(scores.index)
    table["basis"] = pd.Categorical(table["basis"].fillna(scores["status"].astype("str")), BASES)
    table["possible"] = pd.Series(possible @ (1 << np.arange(len(BANDS))), cases.record).reindex(
        scores.index, fill_value=0
    )
    return table


def at_risk(rows: pd.DataFrame) -> pd.DataFrame:
    """The forecast's students who may well fail, likeliest first. Those whose year is complete are no prediction."""
    return rows[(rows["fail"] >= AT_RISK) & (rows["basis"] != "actual")].sort_values(
        "fail", ascending=False, kind="stable"
    )


def _latest(results: Results) -> pd.DataFrame:
    """Each student's latest record, in the order in which the students first appear."""
    scores = results.scores
    in_order = timeline(results.everyone)[scores.index].sort_values(kind="stable", na_position="first").index
    latest = scores.loc[in_order].drop_duplicates("student", keep="last")
    return latest.iloc[pd.Index(latest["student"]).get_indexer(scores["student"].unique())]


def _next_test(results: Results, latest: pd.DataFrame) -> tuple[Cases, Cases]:
    """Students as they were last tested, and as they will come to their next test. Missing a year is no bar."""
    everyone = results.everyone
    source = last_tested(everyone, 0)[latest.index].to_numpy()
    due = (source >= 0) & (groups_of(latest) >= 0) & ~latest["status"].isin(["exempt", "unconfirmed"]).to_numpy()
    latest, present = latest[due], this_year(results, everyone.index[source[due]])
    # A year in which nobody has been tested is a list for the coming test, so it is the year to predict.
    begun = latest["year"].isna() | latest["year"].isin(everyone["year"][has_points(everyone)].unique())
    steps, groups = begun.to_numpy(np.int64), groups_of(latest)
    groups = np.where(groups % len(GRADES) + steps < len(GRADES), groups + steps, -1)
    years = (latest["year"] + steps).to_numpy(np.int64, na_value=UNKNOWN)
    return present, moved_on(present, latest.index.to_numpy(), years, groups)


def _hidden_slots(cases: Cases, hidden: Collection[str]) -> Flags:
    by_group = np.zeros((len(GROUPS), len(SLOTS)), bool)
    for group in range(len(GROUPS)):
        by_group[group, [slot for slot, item in items_of(group).items() if item in hidden]] = True
    if hidden and not by_group[cases.group].any():
        raise refusal("prediction.nobody_has_item")
    return by_group[cases.group]


def _basis(cases: Cases, model: Model, possible: Flags) -> NDArray[np.str_]:
    familiar = model.baseline.familiar(cases)
    fits = {
        "leaving": cases.group < 0,
        "actual": ~cases.open().any(axis=1),
        "certain": possible.sum(axis=1) == 1,
        "borrowed": familiar & model.baseline.borrows(cases),
        model.report.predictor: familiar,
        "next_stage": (model.task == "next-year") & (COHORT_OF[cases.group] != COHORT_OF[cases.groups[:, 1]]),
    }
    otherwise = "nothing_to_learn" if model.report.outcome == "nothing_to_learn" else "unlike"
    return np.select(list(fits.values()), list(fits), otherwise)


def _rounded(probabilities: Floats) -> Floats:
    """The largest takes up what rounding leaves, so that the four still sum to 1."""
    rounded = probabilities.round(DECIMALS)
    rounded[np.arange(len(rounded)), probabilities.argmax(axis=1)] += 1 - rounded.sum(axis=1)
    return rounded.round(DECIMALS)


def _bands(codes: Integers) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, dtype=BAND)
