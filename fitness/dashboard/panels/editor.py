"""Changing one student's record, and saying what came of it."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from fitness.dashboard.notices import Notice, Personal, act, tell
from fitness.dashboard.visit import Visit
from fitness.language import Message, UnusableInputError, label, word
from fitness.notation import unit_text
from fitness.results import Results
from fitness.standard.items import BODY, MEASURES
from fitness.workspace.corrections import Change, record_at, value_text

_ACROSS = 4
_DETAILS = ("name", "student_id", "sex", "grade", "class_name", "year")
_MARKS = ("taking_part", "exempt", "deferred", "absent")


def save(visit: Visit, record: int, changes: Sequence[Change], sure: bool = False) -> None:
    """One step, followed by a notice of the new total with a button to undo it."""
    if not changes:
        tell(Notice("info", Message("dashboard.nothing_changed")))
        return
    workspace, anchor = visit.workspace, visit.results.reading.anchor(record)
    try:
        step = workspace.correct(visit.season, anchor, changes, sure)
    except UnusableInputError as error:
        if error.message.key != "workspace.are_you_sure":
            raise
        tell(Notice("warning", error.message, "dashboard.save_anyway", partial(save, visit, record, changes, True)))
        return
    season = workspace.season()
    after, stored = season.results, [each.entry.change for each in season.corrections if each.entry.step == step]
    now = record_at(after.reading, anchor)
    name = visit.results.everyone["name"].iat[record]
    saved = Message(
        "dashboard.saved",
        name=Personal(name) if name else Message("dashboard.this_student"),
        changes=[change_text(each) for each in stored],  # 4.3 was taken for 4'30, and the teacher should see it
        before=_outcome(visit.results, record),
        after=Message("dashboard.joined") if now is None else _outcome(after, now),
    )
    tell(Notice("success", saved, "dashboard.undo", partial(undo, visit, step)))


def undo(visit: Visit, step: int, field: str | None = None) -> None:
    visit.workspace.undo(step, field)
    tell(Notice("info", Message("dashboard.undone")))


def change_text(change: Change) -> Message:
    if change.confirms:
        return Message("dashboard.change_confirmed")
    if not change.value:
        key = "absent" if change.field in MEASURES else "cleared"
        return Message(f"dashboard.change_{key}", field=word(change.field))
    value: object = Personal(change.value) if change.field in ("name", "student_id") else change.value
    value = {label(mark, "zh"): word(mark) for mark in ("exempt", "deferred")}.get(change.value, value)
    return Message(f"dashboard.change_{'make_up' if change.make_up else 'set'}", field=word(change.field), value=value)


def _outcome(results: Results, record: int) -> Message:
    row = results.everyone.iloc[record]
    if pd.isna(row["total"]):
        return word(row["status"])
    return Message("dashboard.total_and_band", total=row["total"], band=word(row["band"]))


def mark_change(mark: str) -> Change:
    """Exempt, deferred, or with any other `mark` neither."""
    return Change("remark", label(mark, "zh") if mark in ("exempt", "deferred") else "")


def record_form(visit: Visit, record: int) -> None:
    """Every result and detail of one student. Only what the teacher changes is recorded."""
    everyone, state = visit.results.everyone, st.session_state
    row, items = everyone.iloc[record], _items(visit.results, record)
    details = [each for each in _DETAILS if not (visit.hide_names and each in ("name", "student_id"))]
    shown = {field: value_text(everyone, record, field) for field in (*items, *details)}
    shown |= {field: label(row[field], visit.lang) for field in ("sex", "grade") if shown[field]}
    mark = next((each for each in ("exempt", "deferred") if row[each]), _MARKS[0])
    form = f"record {record} {visit.season.revision} {visit.lang}"

    def submitted() -> None:
        typed, chosen = {field: state[f"{form} {field}"].strip() for field in shown}, state[f"{form} mark"]
        changed = {field: value for field, value in typed.items() if value != shown[field].strip()}
        if chosen == "absent":
            changed |= dict.fromkeys(items, "")
        make_up = state[f"{form} make_up"]
        changes = [Change(field, value, make_up and field in items and bool(value)) for field, value in changed.items()]
        if mark_change(chosen) != mark_change(mark):
            changes.append(mark_change(chosen))
        save(visit, record, changes)

    with st.form(form, border=False):
        for start in range(0, len(items), _ACROSS):
            for item, cell in zip(items[start : start + _ACROSS], st.columns(_ACROSS), strict=False):
                name = visit.text("dashboard.with_unit", field=word(item), unit=unit_text(item, visit.lang))
                cell.text_input(name, shown[item], key=f"{form} {item}", autocomplete="off")
        st.caption(visit.text("dashboard.enter_about"))
        with st.expander(visit.text("dashboard.change_details"), type="compact"):
            for field, cell in zip(details, st.columns(len(details)), strict=True):
                cell.text_input(label(field, visit.lang), shown[field], key=f"{form} {field}", autocomplete="off")
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            st.form_submit_button(visit.text("dashboard.save_record"), on_click=act, args=(submitted,), type="primary")
            st.checkbox(visit.text("dashboard.is_make_up"), key=f"{form} make_up")
            st.radio(
                label("status", visit.lang),
                _MARKS,
                _MARKS.index(mark),
                lambda each: visit.text(f"dashboard.mark_{each}"),
                f"{form} mark",
                horizontal=True,
                label_visibility="collapsed",
            )


def _items(results: Results, record: int) -> list[str]:
    """What this student is tested on, and anything else that the sheets hold for them."""
    row = results.everyone.iloc[record]
    counted = {*BODY, *results.standard.weights.get((row["sex"], row["grade"]), ())}
    doubted = {each.field for each in results.reading.problems if each.record == record}
    return [item for item in MEASURES if item in counted | doubted or pd.notna(row[item])]
