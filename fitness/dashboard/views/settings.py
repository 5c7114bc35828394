"""Settings: closing the year, and backing up, restoring or deleting the workspace."""

from datetime import date

import streamlit as st

from fitness.dashboard import hosting
from fitness.dashboard.notices import Notice, act, show_notices, tell
from fitness.dashboard.panels.uploads import single_uploader
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import download, empty_state, heading, plain
from fitness.language import Message
from fitness.sheets.reading import Source


def show(visit: Visit) -> None:
    heading(visit.text("dashboard.page_settings"))
    show_notices(visit)
    with st.container(border=True):
        _closing(visit)
    if visit.in_sample:
        empty_state(visit.text("dashboard.sample_not_kept"))
        return
    for part, column in zip((_backup, _restore, _erase), st.columns(3, border=True), strict=True):
        with column:
            part(visit)
    if hosting.is_kept():
        st.caption(plain(visit.text("dashboard.kept_in", file=str(visit.workspace.store.path))))


def _section(visit: Visit, name: str, **values: object) -> None:
    st.subheader(visit.text(f"dashboard.{name}"), anchor=False)
    st.caption(visit.text(f"dashboard.{name}_about", **values))


def _closing(visit: Visit) -> None:
    _section(visit, "closing")
    now = visit.results.missing_zero
    key, switch = f"missing_zero {visit.season.revision}", (visit.workspace.count_missing_as_zero, not now)
    st.toggle(visit.text("dashboard.missing_zero"), now, key, on_change=act, args=switch)


def _backup(visit: Visit) -> None:
    season = visit.season
    _section(visit, "backup", files=len(season.files), corrections=len(season.corrections))
    name = visit.text("dashboard.backup_file", date=date.today().isoformat())
    download(visit, visit.text("dashboard.download_backup"), name, visit.workspace.store.backup)


def _keep_switches() -> None:
    """Replacing the workspace must not bring hidden names back at the next reload."""
    for name in hosting.SWITCHES:
        hosting.keep_switch(name)


def _restore(visit: Visit) -> None:
    def restore(backup: Source) -> None:
        visit.workspace.restore(backup)
        _keep_switches()
        tell(Notice("success", Message("dashboard.restored", files=len(visit.workspace.season().files))))

    def arrived(backup: Source) -> None:
        season = visit.workspace.season()
        if season.files or season.corrections or season.own_tables:
            warning = Message("dashboard.restore_warning", file=backup.name, files=len(season.files))
            tell(Notice("warning", warning, "dashboard.restore_sure", lambda: restore(backup)))
        else:
            restore(backup)

    _section(visit, "restore")
    single_uploader(visit.text("dashboard.backup_to_restore"), "backup", arrived)


def _erase(visit: Visit) -> None:
    def erase() -> None:
        visit.workspace.erase()
        hosting.forget_session()
        _keep_switches()
        tell(Notice("success", Message("dashboard.erased")))

    _section(visit, "erase")
    sure = st.checkbox(visit.text("dashboard.erase_sure"), key=f"erase {visit.season.revision}")
    st.button(visit.text("dashboard.erase_now"), on_click=act, args=(erase,), disabled=not sure)
