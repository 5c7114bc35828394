"""What every page shows in the same way."""

import logging
import mimetypes
import re
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pandas as pd
import streamlit as st

from fitness.dashboard.masking import HIDDEN
from fitness.dashboard.visit import Visit
from fitness.files import Progress
from fitness.language import UnusableInputError, label, text

_PERSONAL = ("name", "student_id", "school_number", "birth_date")
_FREE_TEXT = ("file", "sheet", "content", "cause", "suggestion", "finding", "evidence")
_SECONDS_BETWEEN_REDRAWS = 0.5  # a bar redrawn for every card would take a whole core from the work

_log = logging.getLogger("fitness")


def plain(typed: object) -> str:
    """Text that Markdown shows as typed. Streamlit reads nearly every label and message as Markdown.

    The empty directive after `:`, `.` and the like stops what is replaced after parsing: links, emoji and arrows.
    """
    line = " ".join(str(typed).encode(errors="surrogateescape").decode(errors="replace").split())
    escaped = re.sub(r"[!-/:-@\[-`{-~]", lambda found: "\\" + found[0], line)
    return re.sub(r"(?<=\\[:@<>=~-])(?=[!-~])|(?<=www)(?=\\\.)", ":red[]", escaped, flags=re.IGNORECASE)


def heading(title: str, about: str = "") -> None:
    """A page's title, and a line on what it is for."""
    st.title(plain(title), anchor=False)
    if about:
        st.caption(plain(about))


def empty_state(message: str) -> None:
    """Says why there is nothing to show, and what to do about it."""
    st.info(plain(message))


def page_link(page: str, caption: str) -> None:
    """To one of shell.PAGES."""
    st.page_link(st.session_state["pages"][page], label=plain(caption), icon=":material/arrow_forward:")


def tabs(visit: Visit, parts: Mapping[str, Callable[[Visit], None]]) -> None:
    """A tab for each key of dashboard.toml. Only the open one is worked out."""
    names = [visit.text(f"dashboard.{name}") for name in parts]
    for tab, part in zip(st.tabs(names, key=" ".join(names), on_change="rerun"), parts.values(), strict=True):
        if tab.open:
            with tab:
                part(visit)


def table(visit: Visit, rows: pd.DataFrame, **options: Any) -> Any:
    """`st.dataframe`, with names and numbers hidden for the projector. They are found by their headers."""
    if visit.hide_names:
        personal, free = ({*names, *(label(name, visit.lang) for name in names)} for names in (_PERSONAL, _FREE_TEXT))
        rows = rows.assign(
            **{name: HIDDEN for name in rows.columns if name in personal},
            **{name: rows[name].map(visit.masked, na_action="ignore") for name in rows.columns if name in free},
        )
    return st.dataframe(rows, **{"hide_index": True, "placeholder": "", **options})


def picking_table(visit: Visit, rows: pd.DataFrame, name: str, picked: Callable[[int], None], **options: Any) -> None:
    """A table, less its empty columns, that calls `picked` with the place of the row that is clicked."""
    key = f"{name} {visit.season.revision} {len(rows)}"

    def clicked() -> None:
        for row, _ in st.session_state[key].selection.cells:
            picked(row)

    shown = rows.loc[:, (rows != "").any()]
    table(visit, shown, key=key, on_select=clicked, selection_mode="single-cell", row_height=30, **options)


def download(visit: Visit, caption: str, file_name: str, build: Callable[[], bytes], **options: Any) -> None:
    """A button whose file is built only when it is pressed. `build` runs in another thread: it cannot call `st`."""

    def content() -> bytes:
        if visit.workspace.store.get("revision") != visit.season.revision:  # another tab has changed the data
            raise RuntimeError(visit.text("dashboard.streamlit_no_file"))
        try:
            return build()
        except Exception as error:  # noqa: BLE001 - Streamlit would log its message, which may name a child
            log_fault(error)
            raise RuntimeError(visit.text("dashboard.fault")) from None

    mime = mimetypes.guess_type(file_name)[0] or "application/octet-stream"
    settings: dict[str, Any] = {"on_click": "ignore", "icon": ":material/download:", **options}
    st.download_button(plain(caption), content, file_name, mime, **settings)


@contextmanager
def progress_bar(doing: str) -> Iterator[Progress]:
    """A Progress that draws a bar, which goes when the work is over."""
    place, due = st.empty(), 0.0

    def report(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_REDRAWS
            place.progress(min(done / max(total, 1), 1.0), plain(f"{doing} {done}/{total}"))

    try:
        yield report
    finally:
        place.empty()


@contextmanager
def guard(lang: str) -> Iterator[None]:
    """Shows a refusal as its message, and any other fault as an apology. No page shows a traceback."""
    try:
        yield
    except UnusableInputError as error:
        st.error(plain(error.message.text(lang)))
    except Exception as error:  # noqa: BLE001 - the last line of defence
        log_fault(error)
        st.error(text("dashboard.fault", lang))


def log_fault(error: Exception) -> None:
    """Where it happened, without the exception's message, which may hold a student's data."""
    _log.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
