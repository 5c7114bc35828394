"""The students whose results may still come: late, deferred, or from the make-up test."""

from itertools import compress

import pandas as pd
import streamlit as st

from fitness.dashboard.panels.finder import choose_student, named
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import picking_table
from fitness.language import label, text
from fitness.reports.season import Season
from fitness.reports.tables import labelled
from fitness.scoring import missing_items
from fitness.summary import in_order


def waiting_students(visit: Visit) -> pd.DataFrame:
    """Of the school year that the hand-outs are about, class by class."""

    def find() -> pd.DataFrame:
        season = Season.of(visit.results)
        scores = season.scores
        waiting = scores[scores["status"].isin(["incomplete", "untested", "deferred"]) | (scores["band"] == "fail")]
        keys = waiting[season.class_keys].assign(record=waiting.index)
        return waiting.loc[in_order(keys, season.class_keys)["record"].to_numpy()]

    return visit.results.scores if visit.results.scores.empty else visit.cached("waiting", find)


def show_waiting(visit: Visit) -> None:
    waiting = waiting_students(visit)
    if len(waiting):
        st.caption(visit.text("dashboard.pick_waiting", count=len(waiting)))
        rows = visit.cached("waiting table", lambda: _rows(visit, waiting))
        picking_table(visit, rows, "waiting", lambda row: choose_student(visit, waiting.index[row]))


def _rows(visit: Visit, waiting: pd.DataFrame) -> pd.DataFrame:
    lang, separator = visit.lang, text("words.list_separator", visit.lang)
    missing = missing_items(waiting, visit.results.standard)
    items = [label(item, lang) for item in missing]
    owed = [separator.join(compress(items, row)) for row in missing.to_numpy().tolist()]
    standings = waiting[["status", "total", "make_up"]].itertuples(index=False)
    who = named(visit).loc[waiting.index, ["name", "student_id", "grade", "class_name", "status"]]
    return labelled(who, lang).assign(
        **{
            visit.text("dashboard.waiting_for"): [
                visit.text("dashboard.made_up" if again else "dashboard.may_make_up", total=total)
                if status == "complete"
                else each
                for each, (status, total, again) in zip(owed, standings, strict=True)
            ]
        }
    )
