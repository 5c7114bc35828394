"""Check: settle the problems, enter late results, and undo any of it."""

import streamlit as st

from fitness.dashboard.notices import show_notices
from fitness.dashboard.panels.editor import record_form
from fitness.dashboard.panels.finder import find_student
from fitness.dashboard.panels.log import show_log, show_set_aside
from fitness.dashboard.panels.waiting import show_waiting
from fitness.dashboard.panels.worklist import show_worklist
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import heading, page_link, tabs


def show(visit: Visit) -> None:
    heading(visit.text("dashboard.page_check"), visit.text("dashboard.check_about"))
    show_notices(visit)
    with st.container():
        if questions := visit.results.reading.questions:
            page_link("files", visit.text("dashboard.questions_open", count=len({each.file for each in questions})))
        show_set_aside(visit)
    tabs(visit, {"tab_problems": show_worklist, "tab_enter": _enter, "tab_log": show_log})


def _enter(visit: Visit) -> None:
    if (record := find_student(visit)) is not None:
        with st.container(border=True):
            record_form(visit, record)
    show_waiting(visit)
