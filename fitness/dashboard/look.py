"""The style sheet, and our words in place of Streamlit's own, which are English only."""

import json
from pathlib import Path

import streamlit as st

from fitness.language import text

# What Streamlit says → `streamlit_<name>` in dashboard.toml.
_OWN_WORDS = {
    "Fullscreen": "fullscreen",
    "Close fullscreen": "close_fullscreen",
    "Download as PNG": "picture",
    "Search": "search",
    "Type to search": "type_to_search",
    "Show/hide columns": "columns",
    "Select all": "select_all",
    "Sort ascending": "ascending",
    "Sort descending": "descending",
    "Autosize": "fit",
    "Pin column": "pin",
    "Unpin column": "unpin",
    "Hide column": "hide",
    "Failed to generate file for download": "no_file",
    "No results": "no_match",
    "Connection error": "stopped",
    "Streamlit server is not responding. Are you connected to the internet?": "start_again",
    "Page not found": "no_page",
    "The page that you have requested does not seem to exist. Running the app's main page.": "first_page",
}
# Only where Streamlit speaks for itself, so that a class called "Search" keeps its name.
_REWORD = """
const places = `[data-testid=stTooltipContent], [data-testid=stDialog], [role=listbox][data-empty],
    [data-testid^=stDataFrameColumn], .gdg-search-status, [data-testid=stDownloadButtonError]`;
window.rewording ??= new MutationObserver(() => {
    for (const place of document.querySelectorAll(places)) {
        const texts = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
        for (let node; (node = texts.nextNode()); )
            if (window.ownWords.has(node.data)) node.data = window.ownWords.get(node.data);
    }
});
window.rewording.observe(document.body, {childList: true, subtree: true});
"""


def apply_look(lang: str) -> None:
    uploader = "".join(
        f"--{name}: {json.dumps(text(f'dashboard.{name}', lang), ensure_ascii=False)};" for name in ("browse", "drop")
    )
    st.html(f"<style>:root {{{uploader}}}{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>")
    words = json.dumps([(theirs, text(f"dashboard.streamlit_{name}", lang)) for theirs, name in _OWN_WORDS.items()])
    with st.container(key="unseen"):
        st.html(f"<script>{{window.ownWords = new Map({words}); {_REWORD}}}</script>", unsafe_allow_javascript=True)
