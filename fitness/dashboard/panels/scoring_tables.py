"""The tables in force, and a school's own."""

from functools import partial

import pandas as pd
import streamlit as st

from fitness.dashboard.notices import Notice, act, tell
from fitness.dashboard.panels.questions import choice_text, question_box
from fitness.dashboard.panels.uploads import offer_table, offered_tables, single_uploader
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import plain, table
from fitness.language import Message, label, refusal, text, word
from fitness.notation import result_text, unit_text
from fitness.sheets.reading import Source
from fitness.standard.bands import BMI_GRADES, BMI_POINTS
from fitness.standard.grades import GRADES, SEXES
from fitness.standard.items import EVENTS
from fitness.standard.tables import Standard, national
from fitness.workspace.season import is_scoring_table, own_limits


def show_scoring_tables(visit: Visit) -> None:
    present = _grades_present(visit)
    standard, shown = visit.results.standard, partial(choice_text, visit.lang)
    st.write(plain(visit.text("dashboard.in_force", table=standard.name)))
    _own_tables(visit)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = GRADES.index(present[0]) if present else 0
        grade = st.selectbox(visit.text("dashboard.table_of"), GRADES, first, shown, "table_grade", width=200)
        sex = st.radio(
            label("sex", visit.lang), SEXES, 0, shown, "table_sex", horizontal=True, label_visibility="hidden"
        )
    st.caption(plain(bmi_line(standard, sex, grade, visit.lang)))
    table(visit, limits_table(standard, sex, grade, visit.lang), height="content", row_height=27)


def ask_about_tables(visit: Visit) -> None:
    for source in list(offered_tables(visit.in_sample).values()):
        with question_box(visit, Message("dashboard.table_question", file=source.name)):
            _ask_for_grades(visit, source)


def _ask_for_grades(visit: Visit, source: Source) -> None:
    key, offered = f"grades of {source.name}", offered_tables(visit.in_sample)

    def use() -> None:
        visit.workspace.add_table(source, st.session_state[key])
        del offered[source.name]
        tell(Notice("success", Message("dashboard.table_added", file=source.name)))

    present, stated = _grades_present(visit), {grade for _, _, grade in own_limits(source, [])}
    likely = [each for each in GRADES if each in stated] or present * (len(present) == 1)
    asked = visit.text("dashboard.table_grades")
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = st.multiselect(
            asked,
            GRADES,
            likely,
            partial(choice_text, visit.lang),
            key,
            placeholder=asked,
            label_visibility="collapsed",
            select_all=False,
            width=420,
        )
        st.button(
            visit.text("dashboard.use_table"), f"{key} use", None, act, (use,), type="primary", disabled=not chosen
        )
        st.button(visit.text("dashboard.drop_table"), f"{key} drop", None, act, (offered.pop, source.name))


def _grades_present(visit: Visit) -> list[str]:
    return visit.results.everyone["grade"].dropna().drop_duplicates().sort_values().tolist()


def _own_tables(visit: Visit) -> None:
    workspace = visit.workspace

    def add(source: Source) -> None:
        if not is_scoring_table(source):
            own_limits(source, _grades_present(visit) or GRADES[-1:])  # its refusal names the cell, where there is one
            raise refusal("sheets.table_empty", file=source.name)
        offer_table(source, visit.in_sample)

    for name, grades in visit.season.own_tables.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            if why := visit.season.refused.get(name):
                st.error(plain(why.text(visit.lang)))
            else:
                st.info(plain(visit.text("dashboard.own_table", file=name, grades=[word(each) for each in grades])))
            st.button(visit.text("dashboard.stop_table"), f"stop {name}", None, act, (workspace.remove_table, name))
    with st.expander(visit.text("dashboard.use_own_table")):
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
