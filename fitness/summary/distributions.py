"""How the results of one sex in one grade are spread, against that group's limits."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.standard.bands import BAND_FLOORS, BANDS, BMI_GRADES, band_codes
from fitness.standard.items import MEASURES, THOUSANDTHS, Item
from fitness.standard.tables import Standard
from fitness.summary.measures import shown_results

_BMI = Item("bmi", "", (0, np.inf), decimals=1)


class Limit(NamedTuple):
    """The result that just reaches a band, or the highest BMI of a BMI grade."""

    result: float
    band: str
    points: int | None = None


def limits_of(standard: Standard, item: str, sex: str | None, grade: str | None) -> list[Limit]:
    """Where the band changes, lowest band first; none for an unknown sex or grade.

    A school's table may lack the 60, 80 or 90 row: a band then starts at its lowest row that exists.
    """
    if sex is None or grade is None:
        return []
    if item == "bmi":
        return list(map(Limit, standard.bmi_limits[sex, grade], BMI_GRADES[:-1], strict=True))
    # Of two rows with one result, the better is earned.
    earned = {result: points for points, result in reversed(standard.limits.get((item, sex, grade), ()))}
    first: dict[str, Limit] = {}
    for result, points in earned.items():
        if points >= BAND_FLOORS["pass"]:
            band = BANDS[int(band_codes(points))]
            first.setdefault(band, Limit(result, band, points))
    return list(first.values())


def histogram(scores: pd.DataFrame, item: str, limits: Sequence[Limit]) -> pd.DataFrame:
    """A row for each bar that holds a student, left to right. No bar straddles a limit.

    start, end    the bar's edges
    low, high     the first and last result that it takes in
    count
    band          that of all its students (for BMI, their grade); NaN for students with no points
    beyond        how many of them lie far outside the edges, gathered here so that they do not squash the rest
    """
    measure, results = MEASURES.get(item, _BMI), shown_results(scores, item)
    if results.empty:
        return pd.DataFrame(columns=["start", "end", "low", "high", "count", "band", "beyond"])
    # Turned so that a result on a limit always belongs to the bar above it.
    sign = -1 if item == "bmi" else measure.sign
    values = sign * measure.thousandths(results)
    marks = sorted(sign * round(limit.result * THOUSANDTHS) for limit in limits)
    step = int(np.gcd.reduce([THOUSANDTHS // 10**measure.decimals, *np.unique(values), *marks]))
    edges = _edges(values // step, [mark // step for mark in marks]) * step
    bars = np.searchsorted(edges, values, side="right") - 1
    bar = bars.clip(0, len(edges) - 2)

    # A bar's band is read from its students' scores, so the colours cannot disagree with the scoring.
    if item == "bmi":
        names, codes = BMI_GRADES, scores["bmi_grade"][results.index].array.codes
    else:
        names, codes = BANDS, band_codes(scores[f"{item}_points"][results.index])
    held, first, counts = np.unique(bar, return_index=True, return_counts=True)
    bottom, top = edges[:-1].copy(), edges[1:] - step
    bottom[0], top[-1] = min(bottom[0], values.min()), max(top[-1], values.max())
    start, end = np.sort(sign * np.array([edges[held], edges[held + 1]]), axis=0) / THOUSANDTHS
    low, high = np.sort(sign * np.array([bottom[held], top[held]]), axis=0) / THOUSANDTHS
    table = {"start": start, "end": end, "low": low, "high": high, "count": counts}
    table["band"] = pd.Categorical.from_codes(codes[first], names)
    table["beyond"] = np.bincount(bar[bars != bar], minlength=len(edges))[held]
    return pd.DataFrame(table).sort_values("start", ignore_index=True)


def _edges(values: NDArray[np.int64], marks: list[int]) -> NDArray[np.int64]:
    """Whole-number edges that include the marks, as evenly spaced as the marks allow."""
    q1, q3 = np.percentile(values, [25, 75])
    reach = 3 * max(q3 - q1, (marks[-1] - marks[0]) / 3 if marks else 1)
    near = values[(values >= q1 - reach) & (values <= q3 + reach)]
    # A bar on either side of the outer marks, for what lies beyond them.
    first = min([int(near.min()), *(mark - 1 for mark in marks)])
    last = max([int(near.max()), *marks])
    width = _width(last - first + 1, np.diff(marks), bars=float(np.clip(1.6 * len(values) ** 0.5, 14, 28)))
    marks = marks or [first // width * width]
    outer = [np.arange(marks[0], first - width, -width), np.arange(marks[-1], last + width + 1, width)]
    inner = [np.linspace(a, b, max(1, round((b - a) / width)) + 1).round() for a, b in pairwise(marks)]
    return np.unique(np.concatenate([*outer, *inner])).astype(np.int64)


def _width(span: int, gaps: NDArray[np.int64], bars: float) -> int:
    """Near the width that gives `bars` bars, the one that best divides the gaps: a wider bar looks falsely tall."""
    ideal = max(1.0, span / bars)

    def misfit(width: int) -> float:
        pieces = gaps / np.maximum(1, np.round(gaps / width))
        uneven = np.abs(np.log(np.concatenate([np.floor(pieces), np.ceil(pieces)]) / width)).max(initial=0)
        return 3 * float(uneven) + abs(np.log(width / ideal))

    return min({max(1, round(ideal * factor)) for factor in np.linspace(0.5, 1.6, 45)}, key=misfit)


def points_counts(scores: pd.DataFrame, item: str, standard: Standard, sex: str, grade: str) -> pd.DataFrame:
    """A row for 0 and for each row of the group's table: points, the `result` that earns them, band and count."""
    rows = [(0, np.nan), *(row for row in reversed(standard.limits.get((item, sex, grade), ())) if row[0])]
    table = pd.DataFrame(rows, columns=["points", "result"])
    table["band"] = pd.Categorical.from_codes(band_codes(table["points"]), BANDS)
    table["count"] = scores[f"{item}_points"].value_counts().reindex(table["points"], fill_value=0).to_numpy()
    return table


BODY_CELL = 2  # cm and kg


def body_cells(scores: pd.DataFrame) -> pd.DataFrame:
    """A count for each square of height and weight, by its lower corner, and each BMI grade within it."""
    measured = scores.loc[shown_results(scores, "bmi").index, ["height", "weight", "bmi_grade"]]
    corners = measured[["height", "weight"]] // BODY_CELL * BODY_CELL
    grouped = corners.assign(bmi_grade=measured["bmi_grade"]).groupby(list(measured), observed=True, dropna=False)
    return grouped.size().reset_index(name="count")


def bmi_curves(limits: Sequence[Limit], shortest: float, tallest: float) -> pd.DataFrame:
    """The weight at which each BMI limit is reached, along the heights: bmi, height, weight."""
    heights = np.linspace(shortest, tallest, 9)
    rows = [(limit.result, height, limit.result * (height / 100) ** 2) for limit in limits for height in heights]
    return pd.DataFrame(rows, columns=["bmi", "height", "weight"])
