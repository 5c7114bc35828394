"""Hand out: every file that a teacher gives to someone else, for the students that the filters keep."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from fitness.dashboard.notices import show_notices
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import download, guard, heading, page_link, plain, progress_bar, table
from fitness.files import Progress
from fitness.language import label
from fitness.reports.graduates import graduation_table, graduation_workbook
from fitness.reports.lists import lists_workbook
from fitness.reports.season import Season
from fitness.reports.spreadsheet import Sheet, xlsx_bytes
from fitness.reports.targets import target_workbook
from fitness.reports.workbook import scored_workbook
from fitness.results import Results
from fitness.sheets.reading import Source
lazy from fitness.reports.cards import card_notes, cards_zip
lazy from fitness.reports.principal import principal_report
lazy from fitness.reports.recording import recording_sheets
lazy from fitness.reports.upload import fill_template


def _report(results: Results, lang: str) -> bytes:
    """Naming `principal_report` in the table below would load Word's library with the page."""
    return principal_report(results, lang)


def _graduation(results: Results, lang: str) -> bytes:
    return graduation_workbook(results, graduation_table(results, lang), lang)


# Made in a moment, at the press of the download button.
_QUICK = {
    "workbook": scored_workbook,
    "lists": lists_workbook,
    "targets": target_workbook,
    "report": _report,
    "graduation": _graduation,
}
_CARDS = {"family": (False, False), "print": (True, False), "official": (False, True), "official_print": (True, True)}


def show(visit: Visit) -> None:
    season = visit.cached("hand-out season", lambda: Season.of(visit.results))
    scope = visit.text("dashboard.handouts_about", count=len(season.scores))
    heading(
        visit.text("dashboard.page_handouts"), " ".join([scope, *(each.text(visit.lang) for each in season.notes())])
    )
    show_notices(visit)
    with st.container():
        _open_matters(visit, season)
    cells = [*st.columns(3, border=True), *st.columns(3, border=True), *st.columns([1, 2], border=True)]
    parts = {name: partial(_quick, name=name) for name in _QUICK} | {"blank": _blank, "cards": _cards, "fill": _fill}
    for cell, (name, part) in zip(cells, parts.items(), strict=True):
        with cell, guard(visit.lang):
            with st.container(gap="xxsmall"):
                st.markdown(f"**{visit.text(f'dashboard.out_{name}')}**")
                st.caption(visit.text(f"dashboard.out_{name}_about"))
            part(visit)


def _open_matters(visit: Visit, season: Season) -> None:
    records = set(season.scores.index)
    unscored = sum(each.level == "not_scored" and each.record in records for each in visit.results.problems)
    if count := unscored + len(visit.season.set_aside):
        page_link("check", visit.text("dashboard.still_unscored", count=count))
    if visit.results.reading.questions or any(each.rival for each in visit.season.files.values()):
        page_link("files", visit.text("dashboard.still_asking"))


def _quick(visit: Visit, name: str) -> None:
    results = visit.results
    download(
        visit,
        visit.text(f"dashboard.out_{name}_get"),
        visit.text(f"dashboard.out_{name}_file"),
        partial(_QUICK[name], results, visit.lang),
        disabled=name == "graduation" and bool(results.scores["grade"].isna().all()),
    )


def _made(visit: Visit, name: str, choices: object, make: Callable[[Progress], Any], start: str = "") -> Any:
    """A long job, with a progress bar: on a button if `start` names one. Only its latest outcome is kept."""
    stamp = (visit.season.revision, dict(visit.results.filters), visit.lang, choices)
    kept, outcome = st.session_state.get(f"made {name}", (None, None))
    if kept == stamp:
        return outcome
    place = st.empty()
    if start and not place.button(visit.text(start)):
        return None
    place.empty()
    with progress_bar(visit.text("dashboard.making")) as progress:
        outcome = make(progress)
    st.session_state[f"made {name}"] = stamp, outcome
    return outcome


def _blank(visit: Visit) -> None:
    def make(progress: Progress) -> bytes:
        return recording_sheets(visit.results, visit.lang, progress)

    if content := _made(visit, "blank", None, make, "dashboard.out_blank_make"):
        caption, name = visit.text("dashboard.out_blank_get"), visit.text("dashboard.out_blank_file")
        download(visit, caption, name, lambda: content, type="primary")


def _cards(visit: Visit) -> None:
    kind = st.selectbox(
        visit.text("dashboard.out_cards"),
        list(_CARDS),
        format_func=lambda each: visit.text(f"dashboard.cards_{each}"),
        key=f"cards {visit.lang}",
        label_visibility="collapsed",
    )
    printing, official = _CARDS[kind]

    def make(progress: Progress) -> tuple[bytes, list[Any]]:
        return cards_zip(visit.results, visit.lang, printing, official, progress), card_notes(visit.results, official)

    if made := _made(visit, "cards", kind, make, "dashboard.out_cards_make"):
        name = visit.text("dashboard.out_official_file" if official else "dashboard.out_cards_file")
        download(visit, visit.text("dashboard.out_cards_get"), name, lambda: made[0], type="primary")
        if made[1]:
            notes = " ".join(note.text(visit.lang) for note in made[1][:5])
            st.warning(plain(visit.text("dashboard.card_lacks") if visit.hide_names else notes))


def _fill(visit: Visit) -> None:
    upload = st.file_uploader(visit.text("dashboard.out_fill"), key="template", label_visibility="collapsed")
    overwrite = st.checkbox(visit.text("dashboard.overwrite"), key="overwrite")
    if not upload:
        return

    def make(progress: Progress) -> Any:
        return fill_template(
            visit.results, Source(upload.name, upload.getvalue()), visit.lang, overwrite, None, progress
        )

    filled = _made(visit, "fill", (upload.file_id, overwrite), make)
    summary, findings = filled.summary.text(visit.lang), filled.findings
    (st.warning if len(findings) else st.success)(plain(summary))
    with st.container(horizontal=True):
        name = visit.text("dashboard.out_fill_file", name=PurePath(upload.name).stem, suffix=filled.suffix)
        download(visit, visit.text("dashboard.out_fill_get"), name, lambda: filled.content, type="primary")
        if len(findings):
            sheet = Sheet(visit.text("upload.sheet"), findings, footer=summary)
            download(visit, visit.text("dashboard.findings_get"), f"{sheet.name}.xlsx", lambda: xlsx_bytes([sheet]))
    if len(findings):
        # A finding's note may name a child who is only in the template, whom no mask knows.
        table(visit, findings.drop(columns=label("note", visit.lang)) if visit.hide_names else findings)
