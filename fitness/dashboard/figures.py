"""The one way that a chart reaches a page: with its title, its note and its data to download."""

import html
import re

import pandas as pd
import streamlit as st

from fitness.dashboard.charts.theme import MUTED, Figure
from fitness.language import text
from fitness.reports.spreadsheet import Sheet, xlsx_bytes


def show_chart(figure: Figure, lang: str, key: str = "") -> None:
    """`key` is needed only where two charts of one page share a title and a subtitle."""
    name = f"{figure.title} {figure.subtitle}".strip()
    with st.container(border=True, gap=None, height="stretch"):
        st.altair_chart(figure.themed(), width="stretch", theme=None)
        show_data_link(name, figure.table, figure.note, lang, key)


def show_data_link(name: str, table: pd.DataFrame, note: str, lang: str, key: str = "") -> None:
    """A note in plain text, and a button that saves the table for Excel."""
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.html(f'<div style="color:{MUTED};font-size:12px;line-height:1.4">{html.escape(note)}</div>')
        st.download_button(
            text("explore.download", lang),
            lambda: xlsx_bytes([Sheet(name, table, title=name, footer=note)]),
            file_name=re.sub(r"\W+", "_", name).strip("_")[:80] + ".xlsx",
            key=f"data of {key or name}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
