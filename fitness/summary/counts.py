"""Head counts: how many students are in each band, BMI grade or status, and the rates that follow."""

from collections.abc import Sequence

import pandas as pd

from fitness.scoring import missing_items
from fitness.standard.bands import BAND_FLOORS, BANDS, BMI_GRADES, band_codes
from fitness.standard.items import EVENTS, SCORED
from fitness.standard.tables import Standard
from fitness.summary.groups import summed

RATES = ("tested_rate", "pass_rate", "good_rate", "excellent_rate")


def rates(scores: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Head counts, a count for each band, RATES (0–1; NaN over nobody) and the mean total.

    `tested` is over `due`, which leaves out the exempt. The other rates are over `rated`, the records with a total.
    """
    status, band = scores["status"], scores["band"]
    counted = pd.DataFrame(
        {
            "students": pd.Series(True, index=scores.index),
            "exempt": status == "exempt",
            "due": status != "exempt",
            "tested": status.isin(["unconfirmed", "incomplete", "complete"]),
            "rated": band.notna(),
            "left_out": band.isna(),
            **{name: band == name for name in BANDS},
            "mean_total": scores["total"],
        }
    )
    table = summed(counted, scores, by)
    rated = table["rated"].where(table["rated"] > 0)
    table["tested_rate"] = table["tested"] / table["due"].where(table["due"] > 0)
    for name in BAND_FLOORS:
        table[f"{name}_rate"] = table[list(BANDS[BANDS.index(name) :])].sum(axis=1) / rated
    table["mean_total"] = table.pop("mean_total") / rated
    return table


def rate_fractions(scores: pd.DataFrame) -> dict[str, tuple[int, int]]:
    """The numerator and denominator of each of RATES, for everyone."""
    row = rates(scores).iloc[0]
    reached = {f"{band}_rate": row[list(BANDS[BANDS.index(band) :])].sum() for band in BAND_FLOORS}
    return {
        "tested_rate": (int(row["tested"]), int(row["due"])),
        **{rate: (int(count), int(row["rated"])) for rate, count in reached.items()},
    }


def left_out(scores: pd.DataFrame) -> dict[str, int]:
    """How many students of each status have no total, and so are in no rate."""
    counts = scores["status"][scores["band"].isna()].value_counts()
    return {str(status): int(count) for status, count in counts.items() if count}


def bmi_counts(scores: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """A count for each BMI grade, and their sum as `count`."""
    grade = scores["bmi_grade"]
    return summed(pd.DataFrame({"count": grade.notna(), **{name: grade == name for name in BMI_GRADES}}), scores, by)


def point_bands(scores: pd.DataFrame, points: pd.Series, by: Sequence[str] = ()) -> pd.DataFrame:
    """A count for each band of an item's `points`, their sum as `count`, and `mean_points`."""
    codes = band_codes(points)
    counted = {"count": codes >= 0, **{band: codes == code for code, band in enumerate(BANDS)}}
    table = summed(pd.DataFrame({**counted, "mean_points": points}, index=scores.index), scores, by)
    table["mean_points"] /= table["count"].where(table["count"] > 0)
    return table


def item_bands(scores: pd.DataFrame) -> pd.DataFrame:
    """`point_bands` with a row for each event that has results. BMI has grades of its own."""
    tables = [point_bands(scores, scores[f"{item}_points"]).assign(item=item) for item in EVENTS]
    table = pd.concat(tables, ignore_index=True)[["item", "count", *BANDS, "mean_points"]]
    return table[table["count"] > 0].reset_index(drop=True)


def item_progress(scores: pd.DataFrame, standard: Standard) -> pd.DataFrame:
    """For each item, how many of the students being scored have a result (`recorded`) and lack one (`missing`)."""
    begun = scores[scores["earned"].notna()]
    table = pd.DataFrame(
        {
            "item": SCORED,
            "recorded": [begun[f"{item}_points"].count() for item in SCORED],
            "missing": missing_items(begun, standard).sum().to_numpy(),
        }
    )
    return table[table["recorded"] + table["missing"] > 0].reset_index(drop=True)
