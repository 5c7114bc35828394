"""For the teacher: choose a question, and get the students at risk."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from fitness.api.prediction import train
from fitness.dashboard.choices import page_toolbar, toolbar
from fitness.dashboard.kept_models import Kept, choose_task, forget_model, keep_model, kept_model
from fitness.dashboard.notices import act, show_notices
from fitness.dashboard.panels.finder import named
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import download, empty_state, plain, progress_bar, table
from fitness.language import Message, label, word
from fitness.notation import class_text
from fitness.prediction.cases import answered, shortage_of
from fitness.prediction.forecast import AT_RISK, forecast, items_named
from fitness.prediction.model import Model
from fitness.prediction.saved import model_bytes, read_model
from fitness.prediction.slots import SLOT_OF
from fitness.reports import predictions
from fitness.reports.spreadsheet import xlsx_bytes
from fitness.standard.bands import BAND_COLOURS

_ROWS_IN_VIEW, _TABLE_HEIGHT = 11, 420


def show(visit: Visit) -> None:
    with page_toolbar(visit, "predict"):
        task = choose_task(visit)
        menu = st.popover(visit.text("prediction.keep"))
    st.caption(plain(visit.text(f"prediction.about_{task}")))
    show_notices(visit)
    kept = kept_model(visit, task)
    with menu:
        _save_or_load(visit, kept)
    # What was learnt from no records is worth nothing once there may be some.
    if kept is None or (_changed(visit, kept) and kept.model.report.outcome == "nothing_to_learn"):
        _offer_to_learn(visit, task)
        return
    above = st.container(horizontal=True, vertical_alignment="center")
    notes = predictions.suitability(kept.model, _students(visit, kept.model))
    notes += [Message("prediction.from_file", file=kept.file)] * bool(kept.file)
    notes += [Message("prediction.changed")] * _changed(visit, kept)
    above.info(plain(" ".join(map(visit.masked, notes))))
    if _changed(visit, kept):
        above.button(visit.text("prediction.again"), "outdated model", on_click=act, args=(_learn_again, visit, task))


def _changed(visit: Visit, kept: Kept) -> bool:
    return not kept.file and kept.revision != visit.season.revision


def _offer_to_learn(visit: Visit, task: str) -> None:
    """From everyone, whatever the filters: one class is predicted best by the whole school."""
    results = visit.season.results
    count = visit.cached(("answered", task), lambda: len(answered(results, task)), filtered=False)
    if shortage := shortage_of(task, count):
        empty_state(shortage.text(visit.lang))
        return
    if count:
        st.write(plain(visit.text("prediction.will_learn", count=count)))
    again = st.session_state.pop("learn_again", False)
    if not count or again or st.button(visit.text("prediction.start"), type="primary"):
        with progress_bar(visit.text("prediction.training")) as progress:
            progress(0, 1)
            keep_model(visit, train(results, task=task, progress=progress))
        st.rerun()


def _save_or_load(visit: Visit, kept: Kept | None) -> None:
    if kept:
        model = kept.model
        download(visit, visit.text("prediction.save"), f"model-{model.task}.npz", lambda: model_bytes(model))
        st.caption(plain(visit.text("prediction.saved_holds")))
        st.button(visit.text("prediction.again"), on_click=act, args=(_learn_again, visit, model.task))
    key = f"model_file {st.session_state.get('models_loaded', 0)}"
    st.file_uploader(visit.text("prediction.load"), key=key, on_change=act, args=(_load, visit, key))


def _learn_again(visit: Visit, task: str) -> None:
    forget_model(visit, task)
    st.session_state["learn_again"] = True


def _load(visit: Visit, key: str) -> None:
    st.session_state["models_loaded"] = st.session_state.get("models_loaded", 0) + 1  # a new key empties the uploader
    if upload := st.session_state[key]:
        model = read_model(upload.getvalue(), upload.name)
        keep_model(visit, model, upload.name)
        st.session_state["task"] = model.task


def _students(visit: Visit, model: Model) -> pd.DataFrame:
    """Shows the forecast, and returns it."""
    lang, results = visit.lang, visit.results
    with toolbar():  # kept to the left, clear of the tools that pop up over a table's right corner
        tabs = st.container(width="content")
        hidden = _choose_hidden(visit) if model.task == "missing" else ()
        rows = visit.cached(("forecast", model, hidden), lambda: forecast(results, model, items_named(hidden)))

        def workbook() -> bytes:
            return xlsx_bytes(predictions.prediction_sheets(results, rows, model.task, lang, bool(hidden)))

        name = visit.text(f"prediction.file_{model.task}") + ".xlsx"
        download(visit, visit.text("prediction.download"), name, workbook, type="primary")
    if agreement := predictions.agreement(rows):
        st.write(plain(agreement.text(lang)))
    _lists(visit, rows[rows["basis"] != "actual"], model.task, bool(hidden), tabs)
    return rows


def _lists(visit: Visit, rows: pd.DataFrame, task: str, hid: bool, tabs: Any) -> None:
    lists = {
        "at_risk": predictions.latest_at_risk(visit.results, rows),
        "predicted": rows[rows["band"].notna()],
        "others": rows[rows["band"].isna()].sort_values("known", kind="stable"),
    }
    if not rows["possible"].any():
        empty_state(visit.text(f"prediction.nobody_{task}"))
    offered = {visit.text(f"prediction.list_{name}", count=len(own)): name for name, own in lists.items() if len(own)}
    if not offered:
        return
    caption, first = visit.text("prediction.listed"), next(iter(offered))
    name = tabs.segmented_control(caption, list(offered), default=first, required=True, label_visibility="collapsed")
    _list(visit, lists[offered[name]], task, hid)
    if offered[name] == "at_risk":
        st.caption(plain(visit.text("prediction.at_risk_note", share=AT_RISK)))
    elif offered[first] == "predicted":
        st.caption(plain(visit.text("prediction.nobody_at_risk", share=AT_RISK)))


def _choose_hidden(visit: Visit) -> Sequence[str]:
    complete = visit.results.scores["status"] == "complete"
    slots = [
        slot for item, slot in SLOT_OF.items() if (complete & visit.results.scores[f"{item}_points"].notna()).any()
    ]
    if not slots:
        return ()
    slot = st.selectbox(
        visit.text("prediction.hide"),
        sorted(dict.fromkeys(slots), key=lambda slot: slot != "endurance"),
        index=None,
        format_func=lambda slot: visit.text("prediction.hide_item", item=word(slot)),
        placeholder=visit.text("prediction.hide"),
        width=230,
        label_visibility="collapsed",
    )
    return (slot,) if slot else ()


def _list(visit: Visit, rows: pd.DataFrame, task: str, hid: bool) -> None:
    shown = _short_table(visit, rows, task, hid)
    risk = st.column_config.ProgressColumn(
        format="%d%%", min_value=0, max_value=100, color=BAND_COLOURS["fail"], width=130
    )
    height = _TABLE_HEIGHT if len(shown) > _ROWS_IN_VIEW else "content"
    formats = {
        visit.text("prediction.risk"): risk,
        visit.text("prediction.known"): st.column_config.NumberColumn(format="%.1f"),
    }
    table(visit, shown, column_config=formats, height=height)


def _short_table(visit: Visit, rows: pd.DataFrame, task: str, hid: bool) -> pd.DataFrame:
    """The columns that a teacher reads on screen, less those with nothing in them. The download has the rest."""
    lang, scores = visit.lang, named(visit).loc[rows.index]
    full = predictions.prediction_table(visit.results, rows, task, lang, hid).set_axis(rows.index)

    def column(name: str) -> pd.Series:
        return full.get(predictions.heading(name, lang), pd.Series(index=rows.index, dtype="str"))

    band, guessed = column("band").astype("str"), rows["band"].notna()
    for basis, key in {"certain": "certain_band", "borrowed": "less_sure_band"}.items():
        band = band.mask(
            rows["basis"] == basis, band.map(lambda name, key=key: visit.text(f"prediction.{key}", band=name))
        )
    percent = (100 * rows["fail"]).round()
    own = {
        "band": band,
        "actual": column("actual"),
        # Only what is certain reads 0% or 100%.
        "risk": percent.where(rows["fail"].isin([0, 1]), percent.clip(1, 99)),
        "why_not": column("basis").where(~guessed & (rows["basis"] != "nothing_to_learn")),
        "possible": column("possible").where(~guessed),
        "known": column("known"),
        "grounds": column("grounds"),
    }
    who = {
        **{label(name, lang): scores[name] for name in ("name", "student_id")},
        label("class_name", lang): [
            class_text(*each, lang) for each in zip(scores["grade"], scores["class_name"], strict=True)
        ],
        label("sex", lang): full[label("sex", lang)],
        label("year", lang): scores["year"]
        .astype("str")
        .where(scores["year"].notna() & (scores["year"].nunique() > 1)),
    }
    shown = pd.DataFrame(who | {predictions.heading(name, lang): each for name, each in own.items()})
    return shown.loc[:, (shown.notna() & (shown != "")).any()]
