"""Each item's mean, spread and quartiles by sex and grade, and how the items correlate."""

import streamlit as st

from fitness.dashboard.charts import grids
from fitness.dashboard.charts.statistics import statistics_download, statistics_shown
from fitness.dashboard.charts.theme import Figure
from fitness.dashboard.charts.wording import NO_FIGURE, readable, term
from fitness.dashboard.choices import Students, choose, choose_grade, choose_year, each_sex, page_toolbar, toolbar
from fitness.dashboard.figures import show_chart, show_data_link
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import empty_state
from fitness.standard.items import BODY, SCORED
from fitness.summary import statistics

_ROW_HEIGHT = 28
_MOST_ROWS = 18.5  # the half row shows that the table scrolls


def show(visit: Visit) -> None:
    with page_toolbar(visit, "statistics"):
        students = choose_year(visit)
        table = statistics.shown_statistics(students.scores, ["grade", "sex"])
        items = ["all_items", *(item for item in (*BODY, *SCORED) if item in set(table["item"]))]
        item = choose(visit, "statistics_item", items, lambda name: term(name, visit.lang))
    if table.empty:
        empty_state(visit.text("explore.nobody_scored"))
        return
    if item != "all_items":
        table = table[table["item"] == item]
    shown = statistics_shown(table, visit.lang)
    height = int(_ROW_HEIGHT * min(len(table), _MOST_ROWS)) + 36
    with st.container(gap=None):
        st.dataframe(shown, hide_index=True, row_height=_ROW_HEIGHT, height=height, placeholder=NO_FIGURE)
        name = f"{visit.text('explore.statistics_title')} {students.who}"
        note = visit.text("explore.statistics_note", rows=len(table))
        show_data_link(name, statistics_download(table, visit.lang), note, visit.lang)
    with toolbar(visit.text("explore.correlations_heading")):
        grade = choose_grade(visit, students)
    for group in each_sex(visit, grade):
        _correlations(visit, group)


def _correlations(visit: Visit, group: Students) -> None:
    pairs, lang = statistics.correlations(group.scores), visit.lang
    if pairs.empty:
        empty_state(visit.text("explore.too_few_to_correlate", who=group.who, fewest=statistics.FEWEST_PAIRS))
        return
    title, note = visit.text("explore.correlations_title"), visit.text("explore.correlations_note")
    show_chart(Figure(title, grids.correlation_grid(pairs, lang), readable(pairs, lang), group.who, note), lang)
