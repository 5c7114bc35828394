"""Means, quartiles and correlations of results and points."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from fitness.standard.bands import BAND_FLOORS
from fitness.standard.items import BODY, EVENTS, SCORED
from fitness.summary.groups import group_keys, in_order, summed
from fitness.summary.measures import counted_results, shown_results

FEWEST_PAIRS = 10  # a correlation of fewer students is mostly chance


def item_statistics(scores: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """A row for each group and item: count, mean, std, min, q1, median, q3, max, mean_points and pass_rate.

    Results compare only within one sex and grade; points compare across them. BMI has no pass rate: it never earns
    under 60 points.
    """
    return _item_statistics(scores, by, counted_results)


def shown_statistics(scores: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """`item_statistics` of `shown_results`."""
    return _item_statistics(scores, by, shown_results)


def _item_statistics(
    scores: pd.DataFrame, by: Sequence[str], results_of: Callable[[pd.DataFrame, str], pd.Series]
) -> pd.DataFrame:
    items = [*BODY, *SCORED]
    results = pd.DataFrame({item: results_of(scores, item).reindex(scores.index) for item in items})
    points = scores.reindex(columns=[f"{item}_points" for item in items]).to_numpy(dtype=float)
    passed = np.where(np.isnan(points) | ~np.isin(items, EVENTS), np.nan, points >= BAND_FLOORS["pass"])
    everything = pd.DataFrame(np.hstack([results.to_numpy(dtype=float), points, passed]), index=scores.index)
    grouped = everything.groupby(group_keys(scores, by), observed=True, dropna=False)
    own, means = grouped[list(range(len(items)))], grouped.mean()
    mean, mean_points, pass_rate = np.hsplit(means.to_numpy(), 3)
    quartiles = np.asarray(own.quantile([0, 0.25, 0.5, 0.75, 1])).reshape(-1, 5, len(items)).swapaxes(0, 1)
    figures = {
        "count": own.count(),
        "mean": mean,
        "std": own.std(),
        **dict(zip(("min", "q1", "median", "q3", "max"), quartiles, strict=True)),
        "mean_points": mean_points,
        "pass_rate": pass_rate,
    }
    table = means[[]].take(np.arange(len(means)).repeat(len(items))).reset_index(drop=not by)
    table = table.assign(item=items * len(means), **{name: np.ravel(each) for name, each in figures.items()})
    return in_order(table[table["count"] > 0], by)


def item_points(scores: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """A row for each group and item with results: count, passed, mean_points and pass_rate.

    `place` numbers the groups as the rows of `rates` do. `weakest` marks a group's lowest mean, unless all are level.
    """
    points = scores[[f"{item}_points" for item in SCORED]]
    parts = {"count": points.notna(), "passed": points >= BAND_FLOORS["pass"], "sum": points}
    sums = summed(pd.concat([part.add_prefix(f"{name} ") for name, part in parts.items()], axis=1), scores, by)
    table = sums[list(by)].iloc[sums.index.repeat(len(SCORED))].reset_index(names="place")
    table["item"] = np.tile(SCORED, len(sums))
    for name in parts:
        table[name] = sums[[f"{name} {column}" for column in points]].to_numpy().ravel()
    table = table[table["count"] > 0].reset_index(drop=True)
    table["mean_points"] = table.pop("sum") / table["count"]
    table["pass_rate"] = table["passed"] / table["count"]
    means = table.groupby("place")["mean_points"]
    table["weakest"] = (table["mean_points"] == means.transform("min")) & (
        table["mean_points"] < means.transform("max")
    )
    return table


def boxes(scores: pd.DataFrame, values: pd.Series, by: Sequence[str]) -> pd.DataFrame:
    """A box plot's figures for each group of `values`, which are indexed like `scores`.

    count, mean, q1, median, q3; the whiskers `low` and `high`, which are the furthest values within one and a half
    boxes of the box; and how many lie `beyond` them.
    """
    values = values.dropna()
    keys = group_keys(scores.loc[values.index, list(by)], by)
    grouped = values.groupby(keys, observed=True, dropna=False)
    table = grouped.agg(["count", "mean", "median"])
    table.insert(2, "q1", grouped.quantile(0.25))
    table["q3"] = grouped.quantile(0.75)
    q1, q3 = (table[name].to_numpy()[grouped.ngroup().to_numpy()] for name in ("q1", "q3"))
    reach = 1.5 * (q3 - q1) + 1e-9
    within = values.where(values.between(q1 - reach, q3 + reach)).groupby(keys, observed=True, dropna=False)
    table["low"], table["high"], table["beyond"] = within.min(), within.max(), table["count"] - within.count()
    return in_order(table.reset_index(drop=not by), by)


def correlations(scores: pd.DataFrame) -> pd.DataFrame:
    """Pearson's `correlation` of each pair of items (`item`, `other`), with the `count` of students who have both.

    For one sex in one grade: across them, everything would seem related through growth alone.
    """
    results = pd.DataFrame({item: shown_results(scores, item) for item in (*BODY, *SCORED)})
    known = results.notna().astype(float)
    table = pd.DataFrame(
        {"correlation": results.corr(min_periods=FEWEST_PAIRS).stack(), "count": (known.T @ known).stack().astype(int)}
    )
    below_diagonal = np.tri(len(results.columns), k=-1, dtype=bool).ravel()
    return table[below_diagonal].dropna().reset_index(names=["item", "other"])
