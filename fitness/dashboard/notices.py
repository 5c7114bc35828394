"""What a teacher's last action came to. It stays on the page until the next action or page."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from fitness.dashboard.masking import HIDDEN
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import log_fault, plain
from fitness.language import Message, UnusableInputError


class Notice(NamedTuple):
    kind: str  # success, info, warning or error
    message: Message
    button: str = ""  # a catalogue key
    action: Callable[[], object] | None = None


class Personal(Message):
    """What may name a child in a notice, which can outlast the child's record or a flick of the hide-names switch."""

    def text(self, lang: str) -> str:
        return HIDDEN if self.key and st.session_state["hide_names"] else self.key


def tell(notice: Notice) -> None:
    st.session_state.setdefault("notices", []).append(notice)


def forget_notices() -> None:
    st.session_state["notices"] = []


def act(action: Callable[..., object], *arguments: Any) -> None:
    """For a widget's callback. It runs before the page is drawn, so one pass shows the change."""
    forget_notices()
    attempt(action, *arguments)


def attempt(action: Callable[..., object], *arguments: Any, fault: Message | None = None) -> bool:
    """Whether the action went through. If not, a notice says why."""
    try:
        action(*arguments)
    except UnusableInputError as error:
        tell(Notice("error", error.message))
    except Exception as error:  # noqa: BLE001 - a callback runs outside the page's guard
        log_fault(error)
        tell(Notice("error", fault or Message("dashboard.fault")))
    else:
        return True
    return False


def show_notices(visit: Visit) -> None:
    # One container whether or not there are any, so that what follows keeps its place and its state.
    with st.container(gap="xsmall"):
        for place, notice in enumerate(st.session_state.get("notices", ())):
            with st.container(horizontal=True, vertical_alignment="center"):
                getattr(st, notice.kind)(plain(visit.masked(notice.message)))
                if notice.action:
                    key = f"notice {place} {id(notice)}"
                    st.button(visit.text(notice.button), key, on_click=act, args=(notice.action,))
