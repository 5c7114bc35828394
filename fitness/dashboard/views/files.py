"""Import."""

import streamlit as st

from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import heading, table
from fitness.reports.tables import score_table
from fitness.sheets.reading import Options, Source


def show(visit: Visit) -> None:
    heading(visit.text("dashboard.page_files"))
    uploads = st.file_uploader(visit.text("dashboard.upload"), accept_multiple_files=True)
    if new := [each for each in uploads if each.name not in visit.season.files]:
        for each in new:
            visit.workspace.add(Source(each.name, each.getvalue()))
            visit.workspace.answer({each.name: Options(stage="university")})
        st.rerun()
    if st.button(visit.text("dashboard.open_sample")):
        st.session_state["in_sample"] = True
        st.rerun()
    table(visit, score_table(visit.results, visit.lang))
