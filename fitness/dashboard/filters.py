"""The one set of filters, in the sidebar, that holds across pages."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from fitness.language import label, text
from fitness.notation import natural_order
from fitness.results import Filters

_FIELDS = ("year", "school", "grade", "class_name", "sex")


def choose_filters(everyone: pd.DataFrame, lang: str) -> Filters:
    """Each filter offers what those above it leave. One with nothing to choose between is not shown."""
    chosen: dict[str, list[Any]] = st.session_state.setdefault("filters", {})
    left = everyone[list(_FIELDS)]
    for field in _FIELDS:
        present = _values(everyone[field])
        kept = [value for value in chosen.get(field, ()) if value in present]
        if not present or everyone[field].nunique(dropna=False) < 2:
            chosen[field] = []
            continue
        offered = {*kept, *_values(left[field])}
        key = f"filter_{field}_{lang}"
        if st.session_state.get(key) != kept:
            st.session_state[key] = kept
        chosen[field] = st.multiselect(
            label(field, lang),
            [value for value in present if value in offered],
            format_func=partial(_shown, field, lang),
            placeholder=text("tables.all", lang),
            select_all=False,
            key=key,
            on_change=_take,
            args=(field, key),
        )
        if chosen[field]:
            left = left[left[field].isin(chosen[field])]
    return dict(chosen)


def set_filters(filters: Filters) -> None:
    st.session_state["filters"] = {field: list(values) for field, values in filters.items()}


def _take(field: str, key: str) -> None:
    st.session_state["filters"][field] = st.session_state[key]


def _values(column: pd.Series) -> list[Any]:
    values = column.dropna().drop_duplicates().sort_values().tolist()
    return sorted(filter(None, values), key=natural_order) if column.dtype == "str" else values


def _shown(field: str, lang: str, value: Any) -> str:
    return label(value, lang) if field in ("grade", "sex") else str(value)
