"""Results as the platform takes them: to its decimals, and in a way that keeps their points."""

from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.scoring import score_records
from fitness.standard.items import BODY, EVENTS, MEASURES, THOUSANDTHS
from fitness.standard.tables import Standard


def platform_scores(scores: pd.DataFrame, standard: Standard) -> pd.DataFrame:
    """The records with their results rounded, and scored again.

    An event is rounded away from the better result, since 7.24 s written as 7.2 would reach a limit that the student
    did not. Height and weight go to the nearest tenths that keep the BMI's grade.
    """
    events = {item: _rounded(item, scores[item], "down" if MEASURES[item].sign > 0 else "up") for item in EVENTS}
    rounded = scores.assign(**events, **{item: _rounded(item, scores[item], "nearest") for item in BODY})
    for ways in product(("nearest", "down", "up"), repeat=len(BODY)):
        moved = scores[_moved(score_records(rounded, standard), scores)]
        if moved.empty:
            break
        for item, way in zip(BODY, ways, strict=True):
            rounded.loc[moved.index, item] = _rounded(item, moved[item], way)
    return score_records(rounded, standard)


def _moved(rounded: pd.DataFrame, scores: pd.DataFrame) -> NDArray[np.bool_]:
    return rounded["bmi_grade"].array.codes != scores["bmi_grade"].array.codes


def _rounded(item: str, results: pd.Series, way: str) -> NDArray[np.float64]:
    measure = MEASURES[item]
    step = THOUSANDTHS // 10**measure.decimals
    exact = measure.thousandths(results.fillna(0)) + {"down": 0, "nearest": step // 2, "up": step - 1}[way]
    return np.where(results.isna(), np.nan, exact // step * step / THOUSANDTHS)
