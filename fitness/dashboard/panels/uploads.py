"""Taking files from the browser."""

from collections.abc import Callable

import streamlit as st

from fitness.dashboard import hosting
from fitness.dashboard.notices import Notice, act, attempt, forget_notices, tell
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import plain, progress_bar
from fitness.language import Message, UnusableInputError
from fitness.sheets.reading import Source
from fitness.workspace.season import is_scoring_table


def sheet_uploader(visit: Visit) -> None:
    """Many score sheets at once. They go to the teacher's own workspace, even while the sample is on screen."""
    state = st.session_state
    uploads = st.file_uploader(
        visit.text("dashboard.upload"), accept_multiple_files=True, key=_key("sheets"), label_visibility="collapsed"
    )
    if not uploads:
        return
    # A click during a long import starts the page again, and the import goes on where it was.
    taken, workspace = state.setdefault("uploads_taken", {}), hosting.own_workspace()
    if not taken:
        forget_notices()
        state["files_before"] = set(workspace.season().files)

    def add(source: Source) -> None:
        try:
            if remark := workspace.add(source):
                tell(Notice("info", remark))
        except UnusableInputError:
            if not is_scoring_table(source):
                raise
            offer_table(source, in_sample=False)

    with progress_bar(visit.text("dashboard.reading")) as progress:
        for done, upload in enumerate(uploads):
            progress(done, len(uploads))
            if upload.file_id not in taken:
                fault = Message("dashboard.file_fault", file=upload.name)
                taken[upload.file_id] = attempt(add, Source(upload.name, upload.getvalue()), fault=fault)
        attempt(workspace.recall_answers)
    if any(state.pop("uploads_taken").values()):
        hosting.leave_sample()
    season = workspace.season()
    if new := [parsed.tally.students for name, parsed in season.parsed.items() if name not in state["files_before"]]:
        tell(Notice("success", Message("dashboard.imported", files=len(new), rows=sum(new))))
    _empty("sheets")
    st.rerun()


def offer_table(source: Source, in_sample: bool) -> None:
    """A scoring table changes every score, so it is used only once the teacher has said for which grades."""
    offered_tables(in_sample)[source.name] = source


def offered_tables(in_sample: bool) -> dict[str, Source]:
    return st.session_state.setdefault(f"offered tables {in_sample}", {})


def single_uploader(caption: str, name: str, take: Callable[[Source], object]) -> None:
    """Hands one file to `take` as soon as it arrives, and is empty again afterwards."""
    key = _key(name)

    def arrived() -> None:
        if upload := st.session_state[key]:
            _empty(name)
            act(take, Source(upload.name, upload.getvalue()))

    st.file_uploader(plain(caption), key=key, on_change=arrived)


def _key(name: str) -> str:
    return f"upload {name} {st.session_state.get(f'uploads of {name}', 0)}"


def _empty(name: str) -> None:
    """Only a new key empties an uploader."""
    st.session_state[f"uploads of {name}"] = st.session_state.get(f"uploads of {name}", 0) + 1
