"""What surrounds every page: the navigation, the sidebar and the choice of workspace."""

import threading
from functools import cache, partial
from importlib import import_module
from types import ModuleType

import streamlit as st

from fitness.dashboard import hosting
from fitness.dashboard.filters import choose_filters, set_filters
from fitness.dashboard.look import apply_look
from fitness.dashboard.notices import act, forget_notices
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import empty_state, guard, heading, page_link
from fitness.language import DEFAULT_LANGUAGE, LANGUAGES, text

# In the order of a teacher's work. Each is a module of `views`, a URL, and `page_<name>` in dashboard.toml.
PAGES = (
    "files",
    "check",
    "overview",
    "bmi",
    "events",
    "statistics",
    "years",
    "student",
    "predict",
    "lab",
    "handouts",
    "settings",
)
# The other pages are shown only when the filters keep at least one student.
_WITHOUT_STUDENTS = ("files", "settings")
_views: dict[str, ModuleType] = {}
_importing = threading.Lock()


def show() -> None:
    state = st.session_state
    with guard(state.get("lang", DEFAULT_LANGUAGE)):
        _recall_switches()
        lang = state["lang"]
        st.set_page_config(text("dashboard.title", lang), "🏃", "wide", 240)
        apply_look(lang)
        visit = _sidebar(lang)
        state["pages"] = {
            name: st.Page(partial(_page, name, visit), title=text(f"dashboard.page_{name}", lang), url_path=name)
            for name in PAGES
        }
        st.navigation(list(state["pages"].values()), position="top").run()
        _load_ahead()


def _page(name: str, visit: Visit) -> None:
    if st.session_state.get("page") != name:
        st.session_state["page"] = name
        forget_notices()
    # The address keeps the sample open through a reload.
    if visit.in_sample != ("sample" in st.query_params):
        st.query_params.from_dict({"sample": "1"} if visit.in_sample else {})
    if name in _WITHOUT_STUDENTS or len(visit.results.scores) or (name == "check" and visit.season.set_aside):
        _view(name).show(visit)
    else:
        heading(visit.text(f"dashboard.page_{name}"))
        _nobody(visit)


def _view(name: str) -> ModuleType:
    if name not in _views:
        with _importing:  # two threads can each be handed the other's half-loaded library
            _views[name] = import_module(f"fitness.dashboard.views.{name}")
    return _views[name]


@cache
def _load_ahead() -> None:
    """The chart and model libraries take seconds to load, so they do while the teacher looks at the first page."""
    threading.Thread(target=lambda: [_view(name) for name in PAGES], daemon=True).start()


def _sidebar(lang: str) -> Visit:
    workspace, in_sample = hosting.current_workspace(), hosting.in_sample()
    with st.spinner(text("dashboard.opening", lang)):
        season = workspace.season()
    with st.sidebar:
        st.subheader(text("dashboard.title", lang), anchor=False)
        with st.container():
            if in_sample:
                st.warning(text("dashboard.in_sample", lang))
                leave = text("dashboard.leave_sample", lang)
                st.button(leave, on_click=act, args=(hosting.leave_sample,), width="stretch")
        with st.container():
            filters = choose_filters(season.results.everyone, lang)
        st.space("xxsmall")
        hidden = st.toggle(text("dashboard.hide_names", lang), key="hide_names", on_change=_keep, args=("hide_names",))
        st.segmented_control(
            text("dashboard.choose_language", lang),
            LANGUAGES,
            format_func=lambda each: text("dashboard.language", each),
            required=True,
            key="lang",
            on_change=_keep,
            args=("lang",),
            label_visibility="collapsed",
        )
        (st.caption if hosting.is_kept() else st.warning)(
            text("dashboard.kept" if hosting.is_kept() else "dashboard.not_kept", lang)
        )
    chosen = tuple((name, tuple(values)) for name, values in filters.items())
    results = season.cached(("results", chosen), lambda: season.results.only(filters))
    return Visit(workspace, season, results, lang, hidden, in_sample)


def _nobody(visit: Visit) -> None:
    if len(visit.results.everyone):
        empty_state(visit.text("dashboard.nobody_kept"))
        st.button(visit.text("dashboard.clear_filters"), on_click=set_filters, args=({},))
        return
    empty_state(visit.text("dashboard.no_students"))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(visit.text("dashboard.open_sample"), on_click=act, args=(hosting.open_sample,))
        page_link("files", visit.text("dashboard.to_files"))


def _recall_switches() -> None:
    """A reload in front of a class must not bring the names back."""
    state = st.session_state
    if "lang" not in state or "hide_names" not in state:
        store = hosting.own_workspace().store
        asked = st.query_params.get("lang")
        state["lang"] = asked if asked in LANGUAGES else store.get("lang", DEFAULT_LANGUAGE)
        state["hide_names"] = store.get("hide_names", False)


def _keep(switch: str) -> None:
    if switch == "lang":
        st.query_params.pop("lang", None)
    hosting.keep_switch(switch)
