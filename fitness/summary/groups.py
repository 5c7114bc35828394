"""Splitting scores into groups, and putting the groups in order."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from fitness.notation import natural_order

CLASS = ("school", "year", "grade", "class_name")  # what tells one class from every other


def in_order(table: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Sorted as a teacher expects (2班 before 10班), keeping the order of equal rows."""

    def rank(column: pd.Series) -> pd.Series:
        if column.dtype != "str":
            return column
        return column.map({name: place for place, name in enumerate(sorted(column.unique(), key=natural_order))})

    return table.sort_values(list(by), key=rank, kind="stable", ignore_index=True)


def varying(scores: pd.DataFrame, fields: Sequence[str]) -> list[str]:
    """Those of `fields` in which the records differ. Not knowing is one more value."""
    return [name for name in fields if scores[name].nunique(dropna=False) > 1]


def split(scores: pd.DataFrame, field: str) -> dict[Any, pd.DataFrame]:
    """The records of each year, grade or sex, in order. Those that lack it come last, under None."""
    grouped = scores.groupby(field, observed=True, dropna=False)
    return {None if pd.isna(value) else value: part for value, part in grouped}


def group_keys(scores: pd.DataFrame, by: Sequence[str]) -> list[pd.Series]:
    return [scores[name] for name in by] or [pd.Series(0, index=scores.index)]


def summed(values: pd.DataFrame, scores: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    if not by:
        return pd.DataFrame({name: [column.sum()] for name, column in values.items()})
    return in_order(values.groupby(group_keys(scores, by), observed=True, dropna=False).sum().reset_index(), by)
