"""Import: drop the sheets, answer what is open, and see the scores."""

from collections import Counter

import pandas as pd
import streamlit as st

from fitness.dashboard import hosting
from fitness.dashboard.notices import act, show_notices
from fitness.dashboard.panels.file_details import show_files
from fitness.dashboard.panels.questions import show_questions
from fitness.dashboard.panels.scoring_tables import ask_about_tables, show_scoring_tables
from fitness.dashboard.panels.uploads import sheet_uploader
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import download, empty_state, heading, page_link, plain, table, tabs
from fitness.language import Message, label, word
from fitness.reports.tables import score_table, scored_by
from fitness.reports.workbook import scored_workbook
from fitness.summary.counts import left_out

# A longer table stays on the server, and its rows come as the teacher scrolls.
_SENT_WHOLE = 3000
_ROWS_IN_VIEW = 12


def show(visit: Visit) -> None:
    if not visit.season.files:
        _welcome(visit)
        return
    title, uploader = st.columns([2, 3], vertical_alignment="center")
    with title:
        heading(visit.text("dashboard.files_title"))
    with uploader:
        sheet_uploader(visit)
    show_notices(visit)
    with st.container():
        ask_about_tables(visit)
        show_questions(visit)
        if recalled := [each.name for each in visit.season.files.values() if each.recalled]:
            st.caption(plain(visit.masked(visit.text("dashboard.recalled", file=recalled[-1], count=len(recalled)))))
    _counts(visit)
    tabs(visit, {"tab_scores": _scores, "tab_files": show_files, "tab_tables": show_scoring_tables})


def _welcome(visit: Visit) -> None:
    heading(visit.text("dashboard.files_title"), visit.text("dashboard.welcome"))
    with st.container(key="welcome"):
        sheet_uploader(visit)
    show_notices(visit)
    ask_about_tables(visit)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(visit.text("dashboard.open_sample"), on_click=act, args=(hosting.open_sample,), type="primary")
        st.caption(visit.text("dashboard.sample_about"))
    st.space("small")
    for step, column in enumerate(st.columns(3, border=True), 1):
        column.markdown(f"**{visit.text(f'dashboard.step_{step}')}**")
        column.caption(visit.text(f"dashboard.step_{step}_about"))
    with st.expander(visit.text("dashboard.tab_tables"), key="tables_before_import", on_change="rerun") as fold:
        if fold.open:
            show_scoring_tables(visit)


def _counts(visit: Visit) -> None:
    results, lang = visit.results, visit.lang
    levels = Counter(each.level for each in results.problems)
    counts = {
        visit.text("dashboard.records"): len(results.scores),
        visit.text("dashboard.with_total"): int(results.scores["total"].notna().sum()),
        visit.text("dashboard.cells_not_scored"): levels["not_scored"] + len(visit.season.set_aside),
        label("check", lang): levels["check"],
    }
    with st.container(horizontal=True, vertical_alignment="center", border=True, gap="medium"):
        for name, count in counts.items():
            st.metric(name, f"{count:,}", width="content")
        if levels["not_scored"] or levels["check"] or visit.season.set_aside:
            page_link("check", visit.text("dashboard.to_check_page"))
        st.space("stretch")
        download(
            visit,
            visit.text("dashboard.download_scores"),
            visit.text("dashboard.scores_file"),
            lambda: scored_workbook(results, lang),
            type="primary",
            disabled=results.scores.empty,
        )


def _scores(visit: Visit) -> None:
    if visit.results.scores.empty:
        empty_state(visit.text("dashboard.nobody_kept" if len(visit.results.everyone) else "dashboard.answer_first"))
        return
    rows = visit.cached("score_table", lambda: _without_blank_columns(visit))
    tenths = [name for name, column in rows.items() if column.dtype == float and _in_tenths(column)]
    formats = dict.fromkeys(tenths, st.column_config.NumberColumn(format="%.1f"))
    pinned = {label(name, visit.lang): st.column_config.Column(pinned=True) for name in ("student_id", "name")}
    height = "content" if len(rows) <= _ROWS_IN_VIEW else 400
    table(visit, rows, column_config=formats | pinned, lazy=len(rows) > _SENT_WHOLE, height=height, row_height=30)
    reasons = [Message("cli.count", name=word(name), count=n) for name, n in left_out(visit.results.scores).items()]
    why = visit.text("dashboard.no_total", counts=reasons) if reasons else ""
    st.caption(plain(why + visit.text("dashboard.scored_by", table=scored_by(visit.results))))


def _in_tenths(column: pd.Series) -> bool:
    """A column of these lines up as 9.0 and 9.7. One that holds 7.26 is not rounded."""
    return bool(((column.round(1) - column).abs().fillna(0) < 1e-9).all())


def _without_blank_columns(visit: Visit) -> pd.DataFrame:
    rows = score_table(visit.results, visit.lang)
    if visit.results.scores["total"].isna().all():  # early in the season, the points so far stand in for the total
        earned = label("earned", visit.lang)
        rows.insert(rows.columns.get_loc(label("total", visit.lang)), earned, rows.pop(earned))
    said_once = [label("scored_by", visit.lang)]
    if visit.results.everyone["school"].nunique() == 1:
        said_once.append(label("school", visit.lang))
    filled = [name for name, column in rows.items() if (column.notna() & (column != "")).any()]
    return rows[[name for name in filled if name not in said_once]]
