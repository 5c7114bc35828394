"""Rates and statistics of scored records. `by` names the columns to group by; none gives one row for everyone."""

from collections.abc import Sequence

import pandas as pd

from fitness.notation import natural_order
from fitness.standard.bands import BAND_FLOORS, BANDS, BMI_GRADES
from fitness.standard.items import BODY, SCORED

CLASS = ("school", "year", "grade", "class_name")  # what tells one class from every other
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
    table = _summed(counted, scores, by)
    rated = table["rated"].where(table["rated"] > 0)
    table["tested_rate"] = table["tested"] / table["due"].where(table["due"] > 0)
    for name in BAND_FLOORS:
        table[f"{name}_rate"] = table[list(BANDS[BANDS.index(name) :])].sum(axis=1) / rated
    table["mean_total"] = table.pop("mean_total") / rated
    return table


def bmi_counts(scores: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """A count for each BMI grade, and their sum as `count`."""
    grade = scores["bmi_grade"]
    return _summed(pd.DataFrame({"count": grade.notna(), **{name: grade == name for name in BMI_GRADES}}), scores, by)


def counted_results(scores: pd.DataFrame, item: str) -> pd.Series:
    """The results of one of SCORED or BODY that earned points: none of the exempt, none in the other sex's event."""
    return scores[item][scores[f"{'bmi' if item in BODY else item}_points"].notna()]


def item_statistics(scores: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """A row for each group and item: count, mean, std, min, q1, median, q3, max, mean_points and pass_rate.

    Results compare only within one sex and grade; points compare across them.
    """
    tables = []
    for item in (*BODY, *SCORED):
        results = counted_results(scores, item)
        points = scores.get(f"{item}_points", pd.Series(float("nan"), index=scores.index))[results.index]
        passed = (points >= BAND_FLOORS["pass"]).astype(float).where(points.notna())
        columns = pd.DataFrame({"result": results, "mean_points": points, "pass_rate": passed})
        grouped = columns.groupby(_keys(scores.loc[results.index, list(by)], by), observed=True, dropna=False)
        table = grouped["result"].agg(["count", "mean", "std", "min", "median", "max"])
        table.insert(4, "q1", grouped["result"].quantile(0.25))
        table.insert(6, "q3", grouped["result"].quantile(0.75))
        table.insert(0, "item", item)
        table[["mean_points", "pass_rate"]] = grouped[["mean_points", "pass_rate"]].mean()
        tables.append(table.reset_index(drop=not by))
    return in_order(pd.concat(tables, ignore_index=True), by)


def in_order(table: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Sorted as a teacher expects (2班 before 10班), keeping the order of equal rows."""

    def rank(column: pd.Series) -> pd.Series:
        if column.dtype != "str":
            return column
        return column.map({name: place for place, name in enumerate(sorted(column.unique(), key=natural_order))})

    return table.sort_values(list(by), key=rank, kind="stable", ignore_index=True)


def _keys(scores: pd.DataFrame, by: Sequence[str]) -> list[pd.Series]:
    return [scores[name] for name in by] or [pd.Series(0, index=scores.index)]


def _summed(values: pd.DataFrame, scores: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    if not by:
        return pd.DataFrame({name: [column.sum()] for name, column in values.items()})
    return in_order(values.groupby(_keys(scores, by), observed=True, dropna=False).sum().reset_index(), by)
