"""Finding one student by name or number."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from fitness.dashboard.masking import HIDDEN
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import empty_state
from fitness.notation import class_text
from fitness.reports.season import with_row_names
from fitness.sheets.vocabulary import fold
from fitness.workspace.corrections import record_at

_MOST_OFFERED = 200


def who_text(visit: Visit, row: Mapping[str, Any]) -> str:
    """Name, number, class and year, as far as they are known and may be shown."""
    personal = [each for each in (row["name"], row["student_id"]) if each]
    known = [
        *([HIDDEN] if visit.hide_names and personal else personal or [visit.text("dashboard.nameless")]),
        visit.masked(class_text(row["grade"], row["class_name"], visit.lang)),
        *([] if pd.isna(row["year"]) else [str(row["year"])]),
    ]
    return " · ".join(known)


def named(visit: Visit) -> pd.DataFrame:
    """Everyone's scores. A student with neither name nor number goes by their row in the sheet."""
    results, lang = visit.results, visit.lang
    return visit.cached(("named", lang), lambda: with_row_names(results, results.everyone, lang), filtered=False)


def choose_student(visit: Visit, record: int) -> None:
    """For a callback: the next `find_student` gives this record."""
    st.session_state.update(search="", student=visit.results.reading.anchor(record))


def find_student(visit: Visit) -> int | None:
    """The chosen record. A search looks through everyone, whatever the filters."""
    search, choice = st.columns([1, 2], vertical_alignment="bottom")
    typed = search.text_input(
        visit.text("dashboard.search"),
        key="search",
        type="password" if visit.hide_names else "default",
        autocomplete="off",
        icon=":material/search:",
        persist_state="session",
        on_change=lambda: st.session_state.update(student=None),
    )
    found = visit.cached(("search", typed), lambda: matching(named(visit), typed, visit.results.scores.index))
    if found.empty:
        empty_state(visit.text("dashboard.nobody_found" if typed else "dashboard.no_students"))
        return None
    state, reading, places = st.session_state, visit.results.reading, np.arange(len(found))
    current = record_at(reading, state["student"]) if state.get("student") else None
    offered = found[(places < _MOST_OFFERED) | (found.index == current)]
    # A row holds its child when files come and go, as a record's number does not. The count keeps namesakes apart.
    anchors = {reading.anchor(record): record for record in offered.index}
    lines = {
        anchor: f"{place}. {who_text(visit, row)}"
        for place, (anchor, row) in enumerate(zip(anchors, offered.to_dict("records"), strict=True), 1)
    }
    key = f"student {hash(tuple(lines.items()))}"
    state[key] = state["student"] if state.get("student") in anchors else next(iter(anchors))
    count = "dashboard.many_found" if len(found) > len(offered) else "dashboard.found"
    chosen = choice.selectbox(
        visit.text(count, count=len(found), shown=_MOST_OFFERED),
        list(anchors),
        format_func=lines.__getitem__,
        key=key,
        on_change=lambda: state.update(student=state[key]),
        filter_mode=None,
    )
    state["student"] = chosen
    return anchors[chosen]


def matching(everyone: pd.DataFrame, typed: str, otherwise: pd.Index) -> pd.DataFrame:
    """Exact matches first, and among equals the latest year."""
    wanted = fold(typed).replace(" ", "")
    found = everyone if wanted else everyone.loc[otherwise]
    found = found[["name", "student_id", "school_number", "grade", "class_name", "year"]].assign(exact=False)
    if wanted:
        texts = [found[name].str.normalize("NFKC").str.lower().str.replace(" ", "") for name in found.columns[:3]]
        # Folding turns some traditional characters into simplified ones, so the words as typed are tried too.
        spellings = {wanted, typed.lower().replace(" ", "")}
        inside = pd.concat([each.str.contains(word, regex=False) for each in texts for word in spellings], axis=1)
        exact = pd.concat([each.isin(spellings) for each in texts], axis=1)
        found = found.assign(exact=exact.any(axis=1))[inside.any(axis=1)]
    return found.sort_values(["exact", "year"], ascending=False, kind="stable")
