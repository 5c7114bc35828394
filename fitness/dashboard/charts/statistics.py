"""The table of statistics, for the screen and for Excel."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd
from pandas.io.formats.style import Styler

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


def statistics_shown(table: pd.DataFrame, lang: str) -> Styler:
    """`item_statistics` by grade and sex: numbers, so that they sort as numbers, each shown in its item's notation."""
    groups = [group_name(group, lang) for group in table[["grade", "sex"]].to_dict("records")]
    numbers = table[["count", *_FIGURES, "mean_points", "pass_rate"]].reset_index(drop=True)
    names = pd.DataFrame({"group": groups, "item": [with_unit(item, lang) for item in table["item"]]})
    shown = names.join(numbers).rename(columns=lambda name: term(name, lang)).style

    def write(columns: Sequence[str], notation: Callable[[float], str], rows: Any = slice(None)) -> None:
        shown.format(notation, (rows, [term(name, lang) for name in columns]), na_rep=NO_FIGURE)

    for item, rows in numbers.groupby(table["item"].to_numpy()).groups.items():
        write(_FIGURES, partial(figure_text, item), rows)
        write(["min", "max"], partial(result_text, item), rows)
    write(["mean_points"], partial(figure_text, "total"))
    write(["pass_rate"], lambda rate: percent(rate, 1))
    return shown


def statistics_download(table: pd.DataFrame, lang: str) -> pd.DataFrame:
    """The same as numbers to calculate with: long runs are in seconds, with their mean as 4'13 beside them."""
    means = list(zip(table["item"], table["mean"], strict=True))
    table = table.assign(mean_time=[figure_text(item, mean) if in_minutes(item) else "" for item, mean in means])
    table.insert(3, "unit", [label("unit_s", lang) if in_minutes(item) else unit_text(item, lang) for item, _ in means])
    return readable(table, lang)
