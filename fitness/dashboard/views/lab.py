"""For the curious: the four methods side by side, sweeps over their settings, and AdaBoost round by round."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from fitness.dashboard.charts import boosting, methods
from fitness.dashboard.choices import page_toolbar, toolbar
from fitness.dashboard.figures import show_chart
from fitness.dashboard.kept_models import choose_task, keep_model, kept_model
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import empty_state, plain, progress_bar, table
from fitness.files import Progress
from fitness.language import Message, UnusableInputError, word
from fitness.prediction import lab
from fitness.prediction.model import METHODS
from fitness.prediction.training import Learnt
from fitness.reports.predictions import measure_table, predictor_name, verdict


def show(visit: Visit) -> None:
    sections = {"compare": _compare, "sweep": _sweep, "rounds": _rounds}
    with page_toolbar(visit, "lab"):
        section = _pick(visit, "lab.section", list(sections), "lab.section_")
    try:
        sections[section](visit)
    except UnusableInputError as too_few:
        empty_state(too_few.message.text(visit.lang))


def _pick(visit: Visit, caption: str, options: Sequence[str], prefix: str) -> str:
    return st.segmented_control(
        visit.text(caption),
        options,
        default=options[0],
        format_func=lambda option: visit.text(prefix + option),
        required=True,
        label_visibility="collapsed",
    )


def _on_request[T](visit: Visit, task: str, key: Hashable, button: str, work: Callable[[Progress], T]) -> T | None:
    """Long work starts at a press, and its outcome is kept until the results change."""
    visit.cached(("learnable", task), lambda: len(lab.learnable(visit.season.results, task)), filtered=False)
    if visit.memory.get("lab", ("",))[0] != visit.season.revision:
        visit.memory["lab"] = (visit.season.revision, {})
    done: dict[Hashable, Any] = visit.memory["lab"][1]
    if (task, key) not in done and st.button(visit.text(button), type="primary"):
        with progress_bar(visit.text("prediction.training")) as progress:
            progress(0, 1)
            done[task, key] = work(progress)
        st.rerun()
    return done.get((task, key))


def _compare(visit: Visit) -> None:
    lang, results = visit.lang, visit.season.results
    with (bar := toolbar()):
        task = choose_task(visit)
    st.caption(plain(visit.text("lab.about_compare")))
    learnt = _on_request(visit, task, "compare", "lab.compare", lambda progress: lab.compare(results, task, progress))
    if not learnt:
        return
    with bar:
        st.space("stretch")
        trial = _pick(visit, "prediction.trial", list(learnt[METHODS[0]].trials), "prediction.trial_")
    wanted = [*(("model", method) for method in METHODS), ("baseline", METHODS[0]), ("commonest", METHODS[0])]
    measures = {
        predictor_name(predictor, task, method).text(lang): measure
        for predictor, method in wanted
        if (measure := learnt[method].model.report.find(predictor, trial))
    }
    count = len(learnt[METHODS[0]].trials[trial].actual)
    subtitle = visit.text("lab.trial_records", trial=Message(f"prediction.trial_{trial}"), count=count)
    for column, kind in zip(st.columns(2), ("accuracy", "log_loss"), strict=True):
        with column:
            show_chart(methods.side_by_side(measures, kind, subtitle, lang), lang)
    with toolbar(visit.text("lab.closer")):
        chosen = learnt[_pick(visit, "prediction.predictor", METHODS, "prediction.method_")]
        kept = kept_model(visit, task)
        in_use = kept is not None and kept.model is chosen.model
        caption = visit.text("lab.in_use" if in_use else "lab.use")
        st.button(caption, on_click=keep_model, args=(visit, chosen.model), disabled=in_use)
    _in_detail(visit, chosen, trial, subtitle)


def _in_detail(visit: Visit, learnt: Learnt, trial: str, subtitle: str) -> None:
    lang, model, held_out = visit.lang, learnt.model, learnt.trials[trial]
    st.info(plain(verdict(model).text(lang)))
    names = {each: predictor_name(each, model.task, model.method).text(lang) for each in ("model", "baseline")}
    if measure := model.report.find("model", trial):
        left, right = st.columns(2)
        with left:
            curves = {name: lab.reliability(held_out, each) for each, name in names.items()}
            show_chart(methods.reliability(curves, subtitle, lang), lang)
        with right:
            show_chart(methods.confusion(measure, f"{names['model']} · {subtitle}", lang), lang)
    if learnt.ensemble:
        own = replace(model, ensemble=learnt.ensemble)  # even one that the baseline beat
        kinds = {
            "reliance": visit.cached(
                ("reliance", model), lambda: lab.reliance(visit.season.results, own), filtered=False
            ),
            "importance": lab.importances(learnt.ensemble),
        }
        for column, (kind, shares) in zip(st.columns(2), kinds.items(), strict=True):
            with column:
                show_chart(methods.importance(shares, kind, names["model"], lang), lang)
    with st.expander(visit.text("lab.details")):
        table(visit, measure_table(model, lang), height="content")


def _sweep(visit: Visit) -> None:
    lang, results = visit.lang, visit.season.results
    with toolbar():
        task = choose_task(visit)
        setting = _pick(visit, "lab.setting", list(lab.SWEEPS), "lab.")
        method = _pick(visit, "prediction.predictor", lab.SWEPT_METHODS[setting], "prediction.method_")
    st.caption(plain(visit.text("lab.about_sweep")))
    swept = _on_request(
        visit,
        task,
        (method, setting),
        "lab.sweep",
        lambda progress: lab.sweep(results, task, method, setting, progress),
    )
    if swept is None:
        return
    subtitle = " · ".join(visit.text(f"prediction.{key}") for key in (f"method_{method}", f"trial_{swept['trial'][0]}"))
    for kind in ("log_loss", "accuracy"):
        for column, boxes in zip(st.columns(2), (False, True), strict=True):
            with column:
                show_chart(methods.swept(swept, setting, kind, boxes, subtitle, lang), lang)


def _rounds(visit: Visit) -> None:
    lang, about, controls = visit.lang, st.empty(), st.container()
    walkthroughs = visit.cached(
        "walkthroughs", lambda: {depth: lab.walkthrough(visit.results, depth) for depth in (1, 2)}
    )
    depths, slider, *figures = controls.columns([2, 5, 2.3, 2, 3], vertical_alignment="center")
    watched = walkthroughs[
        depths.segmented_control(visit.text("lab.depth"), list(walkthroughs), default=1, required=True)
    ]
    sex, grade = watched.group
    names = {"hidden": watched.hidden, "grade": grade, "sex": sex, "band": watched.band}
    about.caption(
        plain(
            visit.text(
                "lab.about_rounds", count=len(watched.totals), **{key: word(name) for key, name in names.items()}
            )
        )
    )
    rounds = len(watched.rounds)
    place = slider.slider(visit.text("lab.round"), 1, rounds) - 1 if rounds > 1 else 0
    own = watched.rounds[place]
    shown = {
        "error": f"{own.error:.3f}",
        "alpha": f"{own.alpha:.3f}" if math.isfinite(own.alpha) else "∞",
        "training_error": f"{own.training_error:.1%}",
    }
    for column, (name, value) in zip(figures, shown.items(), strict=True):
        column.metric(visit.text(f"lab.{name}"), value)
    for column, chart in zip(st.columns([3, 2]), (boosting.tree, boosting.say), strict=True):
        with column:
            show_chart(chart(watched, place, lang), lang)
    show_chart(boosting.weights(watched, place, lang), lang)
