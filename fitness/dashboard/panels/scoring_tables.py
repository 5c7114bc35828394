"""The tables in force, and a school's own."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from fitness.dashboard.notices import Notice, act, tell
from fitness.dashboard.panels.questions import choice_text
from fitness.dashboard.panels.uploads import single_uploader
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import plain, table
from fitness.language import Message, label, text, word
from fitness.notation import result_text, unit_text
from fitness.sheets.reading import Source
from fitness.standard.bands import BMI_GRADES, BMI_POINTS
from fitness.standard.grades import GRADES, SEXES
from fitness.standard.items import EVENTS
from fitness.standard.tables import Standard, national


def show_scoring_tables(visit: Visit) -> None:
    present = visit.results.everyone["grade"].dropna().drop_duplicates().sort_values().tolist()
    standard, shown = visit.results.standard, partial(choice_text, visit.lang)
    st.write(plain(visit.text("dashboard.in_force", table=standard.name)))
    _own_tables(visit, present)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = GRADES.index(present[0]) if present else 0
        grade = st.selectbox(visit.text("dashboard.table_of"), GRADES, first, shown, "table_grade", width=200)
        sex = st.radio(
            label("sex", visit.lang), SEXES, 0, shown, "table_sex", horizontal=True, label_visibility="hidden"
        )
    st.caption(plain(bmi_line(standard, sex, grade, visit.lang)))
    table(visit, limits_table(standard, sex, grade, visit.lang), height="content", row_height=27)


def _own_tables(visit: Visit, present: Sequence[str]) -> None:
    workspace = visit.workspace

    def add(source: Source) -> None:
        chosen = st.session_state["own_table_grades"]
        workspace.add_table(source, chosen, present)
        tell(Notice("success", Message("dashboard.table_added", file=source.name)))

    for name, grades in visit.season.own_tables.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            if refusal := visit.season.refused.get(name):
                st.error(plain(refusal.text(visit.lang)))
            else:
                st.info(plain(visit.text("dashboard.own_table", file=name, grades=[word(each) for each in grades])))
            st.button(visit.text("dashboard.stop_table"), f"stop {name}", None, act, (workspace.remove_table, name))
    with st.expander(visit.text("dashboard.use_own_table")):
        st.multiselect(
            visit.text("dashboard.table_grades"),
            GRADES,
            format_func=partial(choice_text, visit.lang),
            key="own_table_grades",
            placeholder=visit.text("dashboard.table_grades_named"),
            select_all=False,
        )
        single_uploader(visit.text("dashboard.own_table_about"), "own_table", add)


def limits_table(standard: Standard, sex: str, grade: str, lang: str) -> pd.DataFrame:
    """A row for each score, bonus first, and a column for each event that counts."""
    columns = {}
    for item in (each for each in EVENTS if each in standard.weights[sex, grade]):
        rows = standard.limits[item, sex, grade]
        own = "" if rows is national().limits.get((item, sex, grade)) else text("dashboard.own_mark", lang)
        weight = standard.weights[sex, grade][item]
        header = text("dashboard.table_column", lang, item=word(item), unit=unit_text(item, lang), weight=weight)
        rungs = [*((100 + bonus, limit) for bonus, limit in standard.bonus_limits(item, sex, grade)), *rows]
        columns[header + own] = {points: result_text(item, limit) for points, limit in rungs}
    found = pd.DataFrame(columns)
    found = found.loc[sorted(found.index, key=lambda points: (points > 100, abs(points - 100)))]
    names = [text("dashboard.bonus_row", lang, bonus=each - 100) if each > 100 else str(each) for each in found.index]
    found.insert(0, label("points", lang), names)
    return found.reset_index(drop=True)


def bmi_range(standard: Standard, sex: str, grade: str, bmi_grade: str) -> str:
    tops, place = standard.bmi_limits[sex, grade], BMI_GRADES.index(bmi_grade)
    if place == 0:
        return f"≤ {tops[0]:.1f}"
    low = tops[place - 1] + 0.1
    return f"≥ {low:.1f}" if place == len(tops) else f"{low:.1f} – {tops[place]:.1f}"


def bmi_line(standard: Standard, sex: str, grade: str, lang: str) -> str:
    ranges = [
        Message("dashboard.bmi_range", name=word(name), range=bmi_range(standard, sex, grade, name), points=points)
        for name, points in zip(BMI_GRADES, BMI_POINTS, strict=True)
    ]
    return text("dashboard.bmi_line", lang, weight=standard.weights[sex, grade]["bmi"], ranges=ranges)
