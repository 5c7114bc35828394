"""Student: one child's results, how they add up, where they stand, and the way to the next band."""

import math
from html import escape

import pandas as pd
import streamlit as st

from fitness.dashboard.charts.theme import ink_on
from fitness.dashboard.notices import show_notices
from fitness.dashboard.panels import breakdown
from fitness.dashboard.panels.editor import record_form
from fitness.dashboard.panels.finder import find_student, named, who_text
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import download, heading, plain, table
from fitness.language import label, word
from fitness.reports.cards import card_notes, student_card
from fitness.reports.cards.names import safe_name
from fitness.reports.tables import scored_by
from fitness.reports.targets import target_in_words
from fitness.sheets.parsed import place_name
from fitness.standard.bands import BAND_COLOURS
from fitness.workspace.corrections import record_at

_NO_BAND = "#E4E8ED"


def show(visit: Visit) -> None:
    title, search = st.columns([1, 7])
    with title:
        heading(visit.text("dashboard.page_student"))
    with search:
        record = find_student(visit)
    if record is None:
        return
    show_notices(visit)
    with st.container(border=True):
        _summary(visit, record)
    _results(visit, record)
    years = breakdown.years_of(visit.results.everyone, record)
    if len(years) > 1:
        st.subheader(visit.text("dashboard.history"), anchor=False)
        table(visit, breakdown.history_table(years, visit.lang), row_height=30)
    with st.expander(visit.text("dashboard.change_record"), key="change_record", on_change="rerun") as fold:
        if fold.open:
            record_form(visit, record)


def _summary(visit: Visit, record: int) -> None:
    results, lang = visit.results, visit.lang
    row = results.everyone.iloc[record]
    has_total = not math.isnan(row["total"])
    colour = BAND_COLOURS[row["band"]] if has_total else _NO_BAND
    figure = f"{row['total']:.1f}" if has_total else "—"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.html(
            f'<div class="total" style="background:{colour};color:{ink_on(colour)}">'
            f"<b>{figure}</b>{escape(label(row['band' if has_total else 'status'], lang))}</div>",
            width="content",
        )
        with st.container(gap="xxsmall"):
            sex = "" if pd.isna(row["sex"]) else f" · {label(row['sex'], lang)}"
            st.markdown(f"**{plain(who_text(visit, named(visit).iloc[record]) + sex)}**")
            st.markdown(plain(target_in_words(results, record, lang)))
            _standing(visit, record)
        name = safe_name(" ".join([*[row["name"]] * (not visit.hide_names), visit.text("dashboard.card_file")]))
        download(
            visit, visit.text("dashboard.download_card"), f"{name}.pdf", lambda: student_card(results, record, lang)
        )
    for note in card_notes(results.only({"student": [row["student"]]})):
        st.warning(plain(visit.text("dashboard.card_lacks") if visit.hide_names else note.text(lang)))


def _standing(visit: Visit, record: int) -> None:
    row = visit.results.everyone.iloc[record]
    totals = breakdown.peers_of(visit.results.everyone, record)["total"]
    if not math.isnan(beaten := breakdown.share_beaten(row["total"], totals)):
        group = {"grade": word(row["grade"]), "sex": word(row["sex"])}
        st.caption(visit.text("dashboard.standing", share=math.floor(beaten * 100), count=totals.count(), **group))


def _results(visit: Visit, record: int) -> None:
    results, lang = visit.results, visit.lang
    entered = {
        entry.change.field
        for entry, state, anchor, *_ in visit.season.corrections
        if state == "in_force" and anchor and not entry.change.confirms and record_at(results.reading, anchor) == record
    }
    rows, source = breakdown.breakdown(results, record, lang, entered), visit.text("dashboard.source")
    rows[source] = rows[source].map(visit.masked)
    bar = st.column_config.ProgressColumn(format="%d", min_value=0, max_value=100, width=130, color="#2F6690")
    table(
        visit,
        rows,
        column_config={label("points", lang): bar},
        height="content",
        row_height=30,
        key=f"results {record}",
    )
    st.markdown(plain(breakdown.arithmetic(results, record).text(lang)))
    for problem in results.reading.problems:
        if problem.record == record and problem.level != "note":
            where = problem.cell.address if problem.cell else ""
            st.warning(plain(visit.masked(f"{label(problem.level, lang)} {where} · {problem.cause.text(lang)}")))
    places = [place_name(*each) for each in breakdown.sheets_of(results, record)]
    st.caption(plain(visit.masked(visit.text("dashboard.read_from", places=places, table=scored_by(results)))))
