"""The problems, one at a time, each with the ways to settle it."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Literal

import pandas as pd
import streamlit as st

from fitness.dashboard.masking import HIDDEN
from fitness.dashboard.notices import act
from fitness.dashboard.panels.editor import mark_change, record_form, save
from fitness.dashboard.panels.excerpt import show_excerpt
from fitness.dashboard.panels.finder import named, who_text
from fitness.dashboard.panels.waiting import waiting_students
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import picking_table, plain, table
from fitness.language import Message, label, word
from fitness.notation import class_text
from fitness.reports.tables import problem_table
from fitness.sheets.parsed import place_name
from fitness.sheets.reading import CONTEXT, Problem
from fitness.standard.items import MEASURES
from fitness.workspace.corrections import Change

_PERSONAL_FIELDS = ("name", "student_id", "national_id")
_TYPED_FIELDS = (*MEASURES, *CONTEXT, "name", "student_id")
_DOUBLE_CLICK_SECONDS = 0.4
_BADGES = {"not_scored": "red", "check": "orange"}


def show_worklist(visit: Visit) -> None:
    problems = visit.results.problems
    # The reader sorts notes last.
    count = sum(each.level != "note" for each in problems)
    rows = visit.cached("problem_table", lambda: _problem_rows(visit))
    if count:
        # A settled problem leaves the list, so the same place then holds the next.
        place = st.session_state["problem"] = min(st.session_state.get("problem", 0), count - 1)
        with st.container(border=True):
            _problem(visit, problems[place], place, count)
        if count > 1:
            _list(visit, rows.iloc[:count])
    else:
        st.success(visit.text("dashboard.all_clear"))
        if waiting := len(waiting_students(visit)):
            st.caption(visit.text("dashboard.still_waiting", count=waiting))
    if len(problems) > count:
        with st.expander(visit.text("dashboard.notes", count=len(problems) - count)):
            table(visit, rows.iloc[count:][[label(name, visit.lang) for name in ("file", "sheet", "cell", "cause")]])


def _problem_rows(visit: Visit) -> pd.DataFrame:
    rows = problem_table(visit.results, visit.lang)
    everyone = visit.results.everyone
    grades, classes = everyone["grade"].array, everyone["class_name"].array
    rows[label("class_name", visit.lang)] = [
        class_text(grades[each.record], classes[each.record], visit.lang) if each.record >= 0 else ""
        for each in visit.results.problems
    ]
    if visit.hide_names:
        free = [each.field not in (*MEASURES, *CONTEXT) and bool(each.content) for each in visit.results.problems]
        rows.loc[free, label("content", visit.lang)] = HIDDEN
    return rows


def _list(visit: Visit, rows: pd.DataFrame) -> None:
    st.caption(visit.text("dashboard.pick_problem"))
    who = "name" if (rows[label("name", visit.lang)] != "").any() else "student_id"
    order = ("level", who, "class_name", "content", "cause", "suggestion", "file", "cell")
    picking_table(visit, rows[[label(name, visit.lang) for name in order]], "problems", _go_to)


def _go_to(place: int) -> None:
    st.session_state["problem"] = place


def _problem(visit: Visit, problem: Problem, place: int, count: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        who = who_text(visit, named(visit).iloc[problem.record]) if problem.record >= 0 else problem.file
        badge = f":{_BADGES[problem.level]}-badge[{label(problem.level, visit.lang)}]"
        st.markdown(f"{badge} **{plain(visit.masked(who))}**", width="stretch")
        st.caption(f"{place + 1} / {count}", width="content")
        st.button(visit.text("dashboard.previous"), on_click=_go_to, args=(place - 1,), disabled=place == 0)
        st.button(visit.text("dashboard.next"), on_click=_go_to, args=(place + 1,), disabled=place == count - 1)
    st.markdown(plain(visit.masked(problem.cause)))
    with st.container(gap="xxsmall"):
        if problem.cell:
            show_excerpt(visit, problem.cell)
        where = Message(
            "dashboard.where", place=place_name(*problem[2:4]), cell=problem.cell.address if problem.cell else ""
        )
        st.caption(plain(visit.masked(where)))
    if problem.record < 0:
        st.caption(visit.text("dashboard.about_a_file"))
        return
    _remedies(visit, problem)
    with st.expander(
        visit.text("dashboard.whole_record"), type="compact", key="whole_record", on_change="rerun"
    ) as fold:
        if fold.open:
            record_form(visit, problem.record)


def _remedies(visit: Visit, problem: Problem) -> None:
    key = f"{problem.cell} {problem.cause.key} {problem.record}"

    def button(
        caption: Message, changes: Sequence[Change], kind: Literal["primary", "secondary"] = "secondary"
    ) -> None:
        words = plain(caption.text(visit.lang))
        st.button(words, f"{key} {words}", None, _settle, (visit, problem, changes), type=kind)

    with st.container(horizontal=True, vertical_alignment="center"):
        for place, (caption, change) in enumerate(_ready_remedies(problem)):
            button(caption, [change], "secondary" if place or problem.alternatives else "primary")
        if problem.field in _TYPED_FIELDS and not (visit.hide_names and problem.field in _PERSONAL_FIELDS):
            _typed_remedy(visit, problem, key)
        st.space("stretch")
        if problem.field in MEASURES:
            button(Message("dashboard.item_absent"), [Change(problem.field, "")])
        for mark in ("exempt", "deferred"):
            button(word(mark), [mark_change(mark)])


def _settle(visit: Visit, problem: Problem, changes: Sequence[Change]) -> None:
    """The next problem takes this one's place at once, and the second half of a double click must not settle it."""
    before, st.session_state["settled_at"] = st.session_state.get("settled_at", 0), time.monotonic()
    if st.session_state["settled_at"] - before > _DOUBLE_CLICK_SECONDS:
        act(save, visit, problem.record, changes)


def _ready_remedies(problem: Problem) -> list[tuple[Message, Change]]:
    """What one click can do."""
    remedies = [(Message("dashboard.take", value=each), Change(problem.field, each)) for each in problem.alternatives]
    if problem.level == "not_scored" and problem.suggestion:
        remedies.append(
            (Message("dashboard.accept", value=problem.suggestion), Change(problem.field, problem.suggestion))
        )
    if problem.cause.key == "sheets.marked_but_tested":
        remedies.append((Message("dashboard.lift_mark"), mark_change("")))
    return remedies + [(Message("dashboard.confirm"), each) for each in _confirmation(problem)]


def _confirmation(problem: Problem) -> list[Change]:
    """Nothing is scored without a sex and a grade, so their lack cannot be waved through."""
    if (problem.level != "check" and problem.field != "remark") or problem.field in ("sex", "grade"):
        return []
    return [Change(problem.field, problem.content, confirms=problem.cause.key)]


def _typed_remedy(visit: Visit, problem: Problem, key: str) -> None:
    def submitted() -> None:
        typed = st.session_state[f"{key} typed"].strip()
        save(visit, problem.record, [Change(problem.field, typed)] if typed else [])

    asked = visit.text("dashboard.right_value", field=word(problem.field))
    with st.form(f"{key} form", border=False, width=330), st.container(horizontal=True, gap="xsmall"):
        st.text_input(asked, key=f"{key} typed", placeholder=asked, label_visibility="collapsed", autocomplete="off")
        st.form_submit_button(visit.text("dashboard.save"), on_click=partial(act, submitted))
