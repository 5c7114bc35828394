"""A student's years in one stage, and the graduation score: half the last year's total, half the mean of the others."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.records import BAND
from fitness.standard.bands import band_codes
from fitness.standard.grades import GRADES, STAGE_OF, STAGES

# From senior school on, a student below this does not graduate in full.
GRADUATION_FLOOR = 50
_STAGES_WITH_FLOOR = ("senior", "university")


def stage_years(latest: pd.DataFrame, everyone: pd.DataFrame, stage: str) -> NDArray[np.int64]:
    """For each record of `latest` and each of the stage's grades, the student's row of `everyone`; -1 if there is none.

    Nothing after the record itself counts. Of a grade that was repeated, the later year does.
    """
    columns = ["student", "year", "grade"]
    history = everyone[columns].assign(row=np.arange(len(everyone)))
    own = latest[columns].assign(place=np.arange(len(latest)), own_row=everyone.index.get_indexer(latest.index))
    pairs = own.merge(history[history["grade"].isin(STAGES[stage])], on="student", suffixes=("_own", ""))
    earlier = (pairs["grade"] < pairs["grade_own"]) & ~(pairs["year"] > pairs["year_own"]).fillna(False)
    pairs = pairs[earlier | (pairs["row"] == pairs["own_row"])]
    pairs = pairs.sort_values("year", na_position="first").drop_duplicates(["place", "grade"], keep="last")
    rows = np.full((len(latest), len(STAGES[stage])), -1, dtype=np.int64)
    rows[pairs["place"], pairs["grade"].array.codes - GRADES.index(STAGES[stage][0])] = pairs["row"]
    return rows


def graduation_score(totals: NDArray[np.float64]) -> NDArray[np.float64]:
    """From students × the stage's yearly totals, rounded half up to 0.1. NaN unless every year has a total."""
    tenths, others = np.rint(totals * 10), totals.shape[1] - 1
    return (tenths[:, -1] * others + tenths[:, :-1].sum(axis=1) + others) // (2 * others) / 10


def graduation_scores(scores: pd.DataFrame, everyone: pd.DataFrame) -> pd.DataFrame:
    """A row for each student and stage in `scores`, under the index of their last record there:

    stage, graduation_score, graduation_band, below_floor
    <grade>_total, <grade>_status   for each grade of those stages; both NaN where the year has no record
    """
    graded = scores[scores["grade"].notna()].sort_values(["grade", "year"], na_position="first", kind="stable")
    stages = graded["grade"].astype("str").map(STAGE_OF)
    tables = []
    for stage in stages.unique():
        latest = graded[stages == stage].drop_duplicates("student", keep="last")
        rows = stage_years(latest, everyone, stage)
        totals = np.append(everyone["total"].to_numpy(), np.nan)[rows]
        score = graduation_score(totals)
        columns = {
            "stage": stage,
            "graduation_score": score,
            "graduation_band": pd.Categorical.from_codes(band_codes(score), dtype=BAND),
            "below_floor": (score < GRADUATION_FLOOR) & (stage in _STAGES_WITH_FLOOR),
        }
        for place, grade in enumerate(STAGES[stage]):
            columns[f"{grade}_total"] = totals[:, place]
            columns[f"{grade}_status"] = everyone["status"].array.take(rows[:, place], allow_fill=True)
        tables.append(pd.DataFrame(columns, index=latest.index))
    return pd.concat(tables).sort_index() if tables else pd.DataFrame()
