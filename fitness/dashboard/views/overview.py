"""The school at a glance: its rates, its bands, and each class's weak event."""

import html
from functools import partial

import pandas as pd
import streamlit as st

from fitness.dashboard.charts import grids, shares
from fitness.dashboard.charts.theme import ACCENT, GRID, MUTED, Figure
from fitness.dashboard.charts.wording import fractions, percent, readable, term
from fitness.dashboard.choices import (
    Students,
    choose,
    choose_level,
    choose_page,
    choose_year,
    page_toolbar,
    toolbar,
    weakest_first,
)
from fitness.dashboard.figures import show_chart
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import empty_state, plain
from fitness.language import word
from fitness.reports.tables import scored_by
from fitness.standard.bands import BAND_COLOURS
from fitness.summary import counts, statistics
from fitness.summary.groups import varying

_LEAST_HEIGHT = 230
_PROGRESS_COLOURS = {"recorded": ACCENT, "missing": GRID}


def show(visit: Visit) -> None:
    with page_toolbar(visit, "overview"):
        students = choose_year(visit)
    scores = students.scores
    _rates(visit, scores)
    if scores["earned"].isna().all():
        empty_state(visit.text("explore.nobody_scored"))
        return
    rated = scores["band"].notna().any()
    if not rated:
        empty_state(visit.text("explore.nobody_rated"))
    progress = counts.item_progress(scores, visit.results.standard)
    by_grade = rated and varying(scores, ["grade"])
    height = max(_LEAST_HEIGHT, shares.stacked_height(scores["grade"].nunique() if by_grade else len(progress)))
    left, right = st.columns([5, 6])
    with left:
        if rated:
            _bands(visit, students, height)
        else:
            _progress(visit, students, progress)
    with right:
        (_grades if by_grade else _item_bands)(visit, students, height)
    _comparison(visit, students, rated)


def _rates(visit: Visit, scores: pd.DataFrame) -> None:
    rates = counts.rate_fractions(scores)
    for column, (rate, (part, whole)) in zip(st.columns(len(rates)), rates.items(), strict=True):
        colour = BAND_COLOURS.get(rate.removesuffix("_rate"), MUTED)
        detail = visit.text(f"explore.{rate}_of" if whole else "explore.no_totals", part=part, whole=whole)
        column.html(_card(term(rate, visit.lang), percent(part, whole), detail, part / max(whole, 1), colour))
    left_out = counts.left_out(scores)
    reasons = [visit.text("explore.status_count", status=word(name), count=n) for name, n in left_out.items()]
    line = visit.text(
        "explore.left_out_line" if reasons else "explore.nobody_left_out",
        students=len(scores),
        left_out=sum(left_out.values()),
        reasons=reasons,
        table=scored_by(visit.results),
    )
    st.caption(plain(line))


def _card(name: str, value: str, detail: str, share: float, colour: str) -> str:
    name, value, detail = map(html.escape, (name, value, detail))
    return f"""<div class="rate" style="border:1px solid #DDE2E8;border-radius:8px;padding:9px 14px">
<div style="color:{MUTED}">{name}</div>
<div style="font-size:1.9rem;font-weight:600;line-height:1.2">{value}</div>
<div style="height:6px;margin:4px 0 5px;border-radius:3px;
background:linear-gradient(to right,{colour} {share:.1%},{GRID} 0)"></div>
<div style="color:{MUTED};font-size:12px">{detail}</div></div>"""


def _bands(visit: Visit, students: Students, height: int) -> None:
    rates, lang = counts.rates(students.scores), visit.lang
    chart = shares.pie(rates, BAND_COLOURS, lang, height)
    table = readable(shares.share_table(rates, BAND_COLOURS, "band"), lang)
    note = visit.text("explore.mean_total_note", mean=rates["mean_total"].iloc[0])
    show_chart(Figure(visit.text("explore.bands_title"), chart, table, students.who, note), lang)


def _progress(visit: Visit, students: Students, table: pd.DataFrame) -> None:
    lang = visit.lang
    chart = shares.stacked(table, ["item"], _PROGRESS_COLOURS, lang)
    show_chart(Figure(visit.text("explore.progress_title"), chart, readable(table, lang), students.who), lang)


def _grades(visit: Visit, students: Students, height: int) -> None:
    table, lang = counts.rates(students.scores, ["grade"]), visit.lang
    chart = shares.stacked(table, ["grade"], BAND_COLOURS, lang, height)
    title, note = visit.text("explore.bands_by_grade"), visit.text("explore.rated_note")
    show_chart(Figure(title, chart, readable(table, lang), students.who, note), lang, key="grades")


def _item_bands(visit: Visit, students: Students, height: int) -> None:
    table, lang = counts.item_bands(students.scores), visit.lang
    if table.empty:
        empty_state(visit.text("explore.no_events"))
        return
    chart = shares.stacked(table, ["item"], BAND_COLOURS, lang, height)
    show_chart(Figure(visit.text("explore.item_bands_title"), chart, readable(table, lang), students.who), lang)


def _comparison(visit: Visit, students: Students, rated: bool) -> None:
    scores, lang = students.scores, visit.lang
    with toolbar():
        by = choose_level(visit, scores)
        groups = counts.rates(scores, by)
        if rated and weakest_first(visit, len(groups)):
            groups = groups.sort_values("mean_total", kind="stable")
        drawn = groups.iloc[choose_page(visit, len(groups))]
        st.space("stretch")
        measure = choose(visit, "heat_measure", ["mean_points", "pass_rate"], partial(term, lang=lang))
    # A class named with its school or year needs the page's whole width.
    side_by_side = rated and by[0] not in ("school", "year")
    left, right = st.columns([5, 6]) if side_by_side else (st.container(), st.container())
    if rated:
        chart = shares.stacked(drawn, by, BAND_COLOURS, lang)
        title, note = visit.text(f"explore.bands_by_{by[-1]}"), visit.text("explore.rated_note")
        with left:
            show_chart(Figure(title, chart, readable(groups, lang), students.who, note), lang)
    points = statistics.item_points(scores, by)
    if measure == "pass_rate":
        points = points[points["item"] != "bmi"]  # it never earns under 60 points
    if not points.empty:
        chart = grids.heat_map(points, drawn, by, measure, lang)
        note = visit.text(f"explore.heat_note_{measure}") + _weakest(visit, scores)
        table = readable(points.drop(columns=["place", "weakest"]), lang)
        with right:
            show_chart(Figure(visit.text(f"explore.heat_{measure}"), chart, table, students.who, note), lang)


def _weakest(visit: Visit, scores: pd.DataFrame) -> str:
    points = statistics.item_points(scores)
    weakest = points[points["weakest"]].head(1)
    if weakest.empty:
        return ""
    row, rate = weakest.iloc[0], fractions(weakest["passed"], weakest["count"])[0]
    return visit.text("explore.weakest_note", item=word(row["item"]), mean=row["mean_points"], rate=rate)
