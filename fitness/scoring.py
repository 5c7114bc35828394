"""Records and a standard in; points, totals, bands and statuses out. Whole columns at a time, in integers."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.records import BAND, BMI_GRADE, STATUS, groups_of
from fitness.standard.bands import BMI_POINTS, STATUSES, band_codes, rounded_total
from fitness.standard.grades import GROUPS
from fitness.standard.items import EVENTS, MEASURES, SCORED
from fitness.standard.tables import Standard, national
from models.threads import run_all

_SLICE = 131_072  # records: few enough to stay in the processor's cache, and to share a district among the cores


def score_records(records: pd.DataFrame, standard: Standard | None = None, missing_zero: bool = False) -> pd.DataFrame:
    """The records with these columns added:

    bmi, bmi_grade
    <item>_points   for each of SCORED; NaN where the item has no result or does not count for this student
    <item>_bonus    for the items that have a bonus
    status
    standard_score, bonus, earned   so far, for incomplete and complete records; `earned_hundredths` is exact
    total, band     for complete records, and with `missing_zero` for incomplete ones that have no unusable cell
    """
    score = partial(_score_slice, standard=standard or national(), missing_zero=missing_zero)
    slices = [records.iloc[start : start + _SLICE] for start in range(0, len(records) or 1, _SLICE)]
    added = pd.concat(run_all(score, slices, n_jobs=None))
    return pd.concat([records.drop(columns=added.columns, errors="ignore"), added], axis=1)


def _score_slice(records: pd.DataFrame, standard: Standard, missing_zero: bool) -> pd.DataFrame:
    groups = groups_of(records)
    status = _status_before_items(records, groups)
    scorable = status == STATUSES.index("complete")
    # From here on, a record that gets no points belongs to no group.
    groups = np.where(scorable, groups, -1)

    added = _score_bmi(records, groups, standard)
    weighted = np.fmax(added["bmi_points"], 0).astype(np.int32) * standard.weight_by_group("bmi")[groups]
    lacking = scorable & np.isnan(added["bmi_points"])
    bonus = np.zeros(len(records), dtype=np.int32)
    bonus_items = standard.bonus_items
    for item in EVENTS:
        results, weight = records[item].to_numpy(), standard.weight_by_group(item).take(groups)
        due, recorded = weight > 0, ~np.isnan(results)
        lacking |= due & ~recorded
        rows = np.flatnonzero(due & recorded)
        group, result = groups.take(rows), results.take(rows)
        points = standard.points(item, group, result)
        weighted[rows] += points * weight.take(rows)
        added[f"{item}_points"] = _spread(points, rows, len(records))
        if item in bonus_items:
            extra = np.zeros_like(points)
            full = np.flatnonzero(points == 100)
            extra[full] = standard.bonus(item, group[full], result[full])
            added[f"{item}_bonus"] = _spread(extra, rows, len(records))
            bonus[rows[full]] += extra[full]
    status[lacking] = STATUSES.index("incomplete")

    exact = weighted + 100 * bonus
    earned = np.where(scorable, rounded_total(exact), np.nan)
    totalled = ~lacking | (missing_zero & ~records["unusable"].to_numpy())
    total = np.where(totalled, earned, np.nan)
    added |= {
        "standard_score": np.where(scorable, rounded_total(weighted), np.nan),
        "bonus": np.where(scorable, bonus, np.nan),
        "earned": earned,
        "earned_hundredths": exact,
        "total": total,
        "band": pd.Categorical.from_codes(band_codes(total), dtype=BAND),
        "status": pd.Categorical.from_codes(status, dtype=STATUS),
    }
    return pd.DataFrame(added, index=records.index, copy=False)


def missing_items(scores: pd.DataFrame, standard: Standard) -> pd.DataFrame:
    """For each of SCORED, whether it counts for the student and has no points yet."""
    groups = groups_of(scores)
    return pd.DataFrame(
        {item: (standard.weight_by_group(item)[groups] > 0) & scores[f"{item}_points"].isna() for item in SCORED}
    )


def _status_before_items(records: pd.DataFrame, groups: NDArray[np.int64]) -> NDArray[np.int8]:
    # Conflicting or unusable cells leave no result behind, yet the student was tested.
    tested = records["unusable"].to_numpy() | records["conflict"].to_numpy()
    for item in MEASURES:
        tested |= np.abs(records[item].to_numpy()) > 0
    fits = {
        "exempt": records["exempt"].to_numpy(),
        "deferred": records["deferred"].to_numpy(),
        "untested": ~tested,
        "unconfirmed": (groups < 0) | records["conflict"].to_numpy(),
    }
    codes = [STATUSES.index(status) for status in fits]
    return np.select(list(fits.values()), codes, STATUSES.index("complete")).astype(np.int8)


def _score_bmi(records: pd.DataFrame, groups: NDArray[np.int64], standard: Standard) -> dict[str, Any]:
    height, weight = records["height"].to_numpy(), records["weight"].to_numpy()
    rows = np.flatnonzero((height > 0) & (weight > 0))
    squared = MEASURES["height"].thousandths(height[rows]) ** 2
    grams = MEASURES["weight"].thousandths(weight[rows])
    # Ten times kg/m² is grams × 10⁸ over the squared thousandths of a cm; adding half the divisor rounds half up.
    tenths = (2 * grams * 10**8 + squared) // (2 * squared)

    group = groups[rows]
    tops = np.rint(np.array([standard.bmi_limits[each] for each in GROUPS]) * 10).astype(np.int64)
    grade = np.full(len(records), -1, dtype=np.int8)
    grade[rows] = np.where(group < 0, -1, sum(tenths > top[group] for top in tops.T))
    return {
        "bmi": _spread(tenths / 10, rows, len(records)),
        "bmi_grade": pd.Categorical.from_codes(grade, dtype=BMI_GRADE),
        "bmi_points": np.array([*BMI_POINTS, np.nan])[grade],
    }


def _spread(values: NDArray[Any], rows: NDArray[np.intp], length: int) -> NDArray[np.float64]:
    column = np.full(length, np.nan)
    column[rows] = values
    return column
