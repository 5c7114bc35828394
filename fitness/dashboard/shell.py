"""What surrounds every page: the navigation, the sidebar and the choice of workspace."""

from functools import cache, partial
from importlib import import_module
from pathlib import Path

import streamlit as st

from fitness.dashboard.filters import choose_filters
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import empty_state, guard, heading
from fitness.language import text
from fitness.sample import sample_school
from fitness.workspace.workspace import Workspace

# In the order of a teacher's work. Each is a module of `views`, a URL, and `page_<name>` in dashboard.toml.
PAGES = (
    "files",
    # overview, bmi, events, statistics, years
    # predict, lab
    "settings",
)
# The other pages are shown only when the filters keep at least one student.
_WITHOUT_STUDENTS = ("files", "settings")


@cache
def _workspace(sample: bool) -> Workspace:
    workspace = Workspace()
    if sample:
        workspace.add(sample_school())
    return workspace


def show() -> None:
    state = st.session_state
    lang = state.setdefault("lang", st.query_params.get("lang", "zh"))
    st.set_page_config(text("dashboard.title", lang), "🏃", "wide", 250)
    st.html(Path(__file__).with_name("style.css"))
    in_sample = state.setdefault("in_sample", "sample" in st.query_params)
    workspace = _workspace(in_sample)
    with st.sidebar:
        results = workspace.results.only(choose_filters(workspace.results.everyone, lang))
        hide_names = st.toggle(text("dashboard.hide_names", lang), key="hide_names")
    visit = Visit(workspace, results, lang, hide_names, in_sample)
    pages = [
        st.Page(partial(_page, name, visit), title=text(f"dashboard.page_{name}", lang), url_path=name)
        for name in PAGES
    ]
    st.navigation(pages, position="top").run()


def _page(name: str, visit: Visit) -> None:
    with guard(visit.lang):
        if name in _WITHOUT_STUDENTS or len(visit.results.scores):
            import_module(f"fitness.dashboard.views.{name}").show(visit)
        else:
            heading(visit.text(f"dashboard.page_{name}"))
            empty_state(visit.text("dashboard.no_students"))
