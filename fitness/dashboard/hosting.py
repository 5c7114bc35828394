"""Whose workspace a visitor sees: the one on disk for this computer's own user, and a private one for anyone else."""

import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from platformdirs import user_data_path
from streamlit import net_util

from fitness.dashboard.filters import set_filters
from fitness.language import UnusableInputError
from fitness.sample import sample_school
from fitness.workspace.workspace import Workspace

DATA_VARIABLE = "FITNESS_DATA"
SWITCHES = ("lang", "hide_names")
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")
_opening = threading.Lock()


def data_folder() -> Path:
    return Path(os.environ.get(DATA_VARIABLE) or user_data_path("tice-workbench", appauthor=False))


def is_own_computer(address: str | None, headers: Mapping[str, str]) -> bool:
    """Listening on loopback is not enough: a proxy or a tunnel can bring other people to it."""
    sent = {name.lower(): value for name, value in headers.items()}
    host = urlsplit(f"//{sent.get('host', '')}").hostname
    return address in _LOOPBACK and host in _LOOPBACK and not sent.keys() & _PROXY_HEADERS


def stop_address_lookups() -> None:
    """When another site's page calls, Streamlit would ask an outside service for this computer's address."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def is_kept() -> bool:
    return is_own_computer(st.get_option("server.address"), st.context.headers)


def own_workspace() -> Workspace:
    return _workspace(sample=False)


def in_sample() -> bool:
    return st.session_state.setdefault("in_sample", "sample" in st.query_params)


def current_workspace() -> Workspace:
    return _workspace(in_sample())


def open_sample() -> None:
    st.session_state["in_sample"] = True
    set_filters({})


def leave_sample() -> None:
    st.session_state["in_sample"] = False
    set_filters({})


def keep_switch(name: str) -> None:
    with suppress(UnusableInputError):  # on a full disk, the switch still works for this visit
        own_workspace().store.set(name, st.session_state[name])


def forget_session() -> None:
    """After delete-all, nothing typed or uploaded in this tab stays in memory either."""
    for key in set(st.session_state) - {*SWITCHES, "page", "in_sample", "private_False"}:
        del st.session_state[key]


def _workspace(sample: bool) -> Workspace:
    if is_kept():
        stop_address_lookups()  # `streamlit run` does not pass through the launcher
        with _opening:
            return _shared(None if sample else data_folder())
    key = f"private_{sample}"
    if key not in st.session_state:
        st.session_state[key] = _sample() if sample else Workspace()
    return st.session_state[key]


@cache
def _shared(folder: Path | None) -> Workspace:
    """One for all tabs, which is why a reload parses nothing."""
    return Workspace(folder) if folder else _sample()


def _sample() -> Workspace:
    workspace = Workspace()
    workspace.add(sample_school())
    return workspace
