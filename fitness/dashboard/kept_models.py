"""The model that a workspace predicts each task with, which the prediction page and the lab share."""

from typing import NamedTuple

import streamlit as st

from fitness.dashboard.visit import Visit
from fitness.prediction.cases import TASKS
from fitness.prediction.model import Model


class Kept(NamedTuple):
    model: Model
    revision: str  # of the workspace when it was trained or loaded
    file: str  # where it was loaded from; empty if it was trained here


def kept_model(visit: Visit, task: str) -> Kept | None:
    return visit.memory.get(f"model {task}")


def keep_model(visit: Visit, model: Model, file: str = "") -> None:
    visit.memory[f"model {model.task}"] = Kept(model, visit.season.revision, file)


def forget_model(visit: Visit, task: str) -> None:
    visit.memory.pop(f"model {task}", None)


def choose_task(visit: Visit) -> str:
    """The choice is kept apart from its widget, so that it holds from page to page."""
    key = f"task_{visit.lang}"
    st.session_state[key] = st.session_state.get("task", TASKS[0])
    st.segmented_control(
        visit.text("prediction.question"),
        TASKS,
        format_func=lambda task: visit.text(f"prediction.ask_{task}"),
        required=True,
        key=key,
        on_change=lambda: st.session_state.update(task=st.session_state[key]),
        label_visibility="collapsed",
    )
    return st.session_state[key]
