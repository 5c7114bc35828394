"""The table of statistics, for the screen and for Excel."""

import pandas as pd

from fitness.dashboard.charts.wording import (
    NO_FIGURE,
    figure_text,
    group_name,
    in_minutes,
    percent,
    readable,
    term,
    with_unit,
)
from fitness.language import label
from fitness.notation import result_text, unit_text

_FIGURES = ("mean", "std", "min", "q1", "median", "q3", "max")


def statistics_shown(table: pd.DataFrame, lang: str) -> pd.DataFrame:
    """`item_statistics` by grade and sex, with every figure in its item's notation."""
    rows = [
        {
            "group": group_name({"grade": row["grade"], "sex": row["sex"]}, lang),
            "item": with_unit(row["item"], lang),
            "count": row["count"],
            **{
                name: (result_text if name in ("min", "max") else figure_text)(row["item"], row[name])
                for name in _FIGURES
            },
            "mean_points": figure_text("total", row["mean_points"]),
            "pass_rate": NO_FIGURE if pd.isna(row["pass_rate"]) else percent(row["pass_rate"], 1),
        }
        for row in table.to_dict("records")
    ]
    return pd.DataFrame(rows).rename(columns=lambda name: term(name, lang))


def statistics_download(table: pd.DataFrame, lang: str) -> pd.DataFrame:
    """The same as numbers to calculate with: long runs are in seconds, with their mean as 4'13 beside them."""
    means = list(zip(table["item"], table["mean"], strict=True))
    table = table.assign(mean_time=[figure_text(item, mean) if in_minutes(item) else "" for item, mean in means])
    table.insert(3, "unit", [label("unit_s", lang) if in_minutes(item) else unit_text(item, lang) for item, _ in means])
    return readable(table, lang)
