"""Every correction that was made, and those that wait for the teacher because the files have changed."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from fitness.dashboard.masking import HIDDEN
from fitness.dashboard.notices import act
from fitness.dashboard.panels.editor import change_text, save, undo
from fitness.dashboard.panels.finder import who_text
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import download, empty_state, plain, table
from fitness.language import label
from fitness.reports.spreadsheet import Sheet, xlsx_bytes
from fitness.standard.items import MEASURES
from fitness.workspace.corrections import Entry, Placed, record_at

_AT_A_TIME = 5
_NOBODY = {"name": "", "student_id": "", "grade": None, "class_name": "", "year": None}


def show_set_aside(visit: Visit) -> None:
    waiting = visit.season.set_aside
    for entry, state, anchor, now, _ in waiting[:_AT_A_TIME]:
        key, field = f"aside {entry.step} {entry.change.field}", entry.change.field
        values = {"who": _who(visit, entry), "change": change_text(entry.change), "file": entry.anchor.file}
        message = visit.text(
            f"dashboard.{state}", **values, now=_shown(visit, field, now) or visit.text("dashboard.blank")
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(plain(visit.masked(message)))
            if anchor and (record := record_at(visit.results.reading, anchor)) is not None:
                keep = (save, visit, record, [entry.change], True)
                st.button(visit.text("dashboard.keep_mine"), f"{key} keep", None, act, keep)
            st.button(visit.text("dashboard.drop_mine"), f"{key} drop", None, act, (undo, visit, entry.step, field))
    if len(waiting) > _AT_A_TIME:
        st.caption(visit.text("dashboard.more_set_aside", count=len(waiting) - _AT_A_TIME))
    if len(lost := [each.entry for each in waiting if each.state == "lost"]) > 1:
        st.button(visit.text("dashboard.drop_lost", count=len(lost)), on_click=act, args=(_drop, visit, lost))


def _drop(visit: Visit, entries: Sequence[Entry]) -> None:
    with visit.workspace.store.change():
        for entry in entries:
            visit.workspace.undo(entry.step, entry.change.field)


def show_log(visit: Visit) -> None:
    placed = visit.season.corrections[::-1]
    if not placed:
        empty_state(visit.text("dashboard.no_corrections"))
        return
    rows = pd.DataFrame([_row(visit, each) for each in placed])
    steps = {each.entry.step: each.entry for each in placed if each.state != "undone"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if steps:
            step = st.selectbox(
                visit.text("dashboard.which_step"),
                list(steps),
                format_func=lambda each: visit.masked(
                    f"{each}. {_who(visit, steps[each])} · {change_text(steps[each].change).text(visit.lang)}"
                ),
                key=f"step {visit.season.revision} {visit.hide_names}",
                width=560,
            )
            st.button(visit.text("dashboard.undo_step"), f"undo {step}", None, act, (undo, visit, step))
        st.space("stretch")
        name = visit.text("dashboard.tab_log")
        download(visit, visit.text("dashboard.download_log"), f"{name}.xlsx", lambda: xlsx_bytes([Sheet(name, rows)]))
    table(visit, rows)


def _row(visit: Visit, placed: Placed) -> dict[str, object]:
    entry = placed.entry
    return {
        visit.text("dashboard.step"): entry.step,
        visit.text("dashboard.when"): entry.made[:16],
        visit.text("dashboard.page_student"): _who(visit, entry),
        visit.text("dashboard.sheet_said"): _shown(visit, entry.change.field, entry.before),
        visit.text("dashboard.change"): change_text(entry.change).text(visit.lang),
        label("status", visit.lang): visit.text(f"dashboard.state_{placed.state}"),
        label("file", visit.lang): entry.anchor.file,
        visit.text("dashboard.row"): entry.anchor.row + 1,
    }


def _who(visit: Visit, entry: Entry) -> str:
    return who_text(visit, {**_NOBODY, **entry.who})


def _shown(visit: Visit, field: str, value: str) -> str:
    return HIDDEN if visit.hide_names and value and field not in MEASURES else visit.masked(value)
