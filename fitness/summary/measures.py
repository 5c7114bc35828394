"""Which results go into a summary, and which events a teacher has held."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.records import groups_of
from fitness.standard.items import BODY, EVENT_SETS, EVENTS
from fitness.standard.tables import Standard

# The events as a teacher thinks of them: boys' and girls' counterparts are one, and the long run comes first.
_PAIR_OF = {item: name for name in ("long_run", "strength") for item in EVENT_SETS[name]}
EVENT_CHOICES = {
    event: EVENT_SETS.get(event, (event,))
    for event in ("long_run", "shuttle_50x8", *(_PAIR_OF.get(item, item) for item in EVENTS))
}
YEARLY_MEASURES = ("total", *EVENT_CHOICES, *BODY, "bmi")


def counted_results(scores: pd.DataFrame, item: str) -> pd.Series:
    """The results of one of SCORED or BODY that earned points: none of the exempt, none in the other sex's event."""
    return scores[item][_scored(scores, item)]


def shown_results(scores: pd.DataFrame, item: str) -> pd.Series:
    """`counted_results`, and the results of students who have no points only for want of a sex or grade."""
    results = scores[item]
    waiting = (scores["status"].array == "unconfirmed") & (groups_of(scores) < 0)
    # With no table to go by, a zero may be the blank that sheets put in the other sex's event.
    return results[_scored(scores, item) | (waiting & (np.abs(results.to_numpy()) > 0))]


def _scored(scores: pd.DataFrame, item: str) -> NDArray[np.bool_]:
    return ~np.isnan(scores[f"{'bmi' if item in BODY else item}_points"].to_numpy())


def event_points(scores: pd.DataFrame, event: str) -> pd.Series:
    """The points of an item, or of whichever item in one of EVENT_SETS each student is scored on."""
    columns = [scores[f"{item}_points"].to_numpy() for item in EVENT_SETS.get(event, (event,))]
    return pd.Series(np.fmax.reduce(columns), index=scores.index)


def items_of(event: str, scores: pd.DataFrame, standard: Standard, sex: str | None, grade: str | None) -> list[str]:
    """The items of an event that one sex in one grade is scored on; if either is unknown, those with results."""
    if sex is None or grade is None:
        return list(measure_values(scores, event))
    return [item for item in EVENT_CHOICES[event] if item in standard.weights[sex, grade]]


def measure_values(scores: pd.DataFrame, measure: str) -> dict[str, pd.Series]:
    """The values of the total, an item or one of EVENT_CHOICES, item by item. Those with none are left out."""
    if measure == "total":
        found = {measure: scores["total"].dropna()}
    else:
        found = {item: shown_results(scores, item) for item in EVENT_CHOICES.get(measure, (measure,))}
    return {item: values for item, values in found.items() if len(values)}


def measures_held(scores: pd.DataFrame, measures: Iterable[str]) -> dict[str, dict[str, pd.Series]]:
    """`measure_values` for those of `measures` that have any."""
    return {measure: values for measure in measures if (values := measure_values(scores, measure))}
