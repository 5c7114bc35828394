"""BMI: its grades, its spread against each group's limits, height against weight, and how each grade runs."""

from functools import partial

import streamlit as st

from fitness.dashboard.charts import shares, spreads
from fitness.dashboard.charts.theme import Figure
from fitness.dashboard.charts.wording import readable, term
from fitness.dashboard.choices import Students, choose, choose_grade, choose_year, each_sex, page_toolbar, toolbar
from fitness.dashboard.distribution import show_distribution
from fitness.dashboard.figures import show_chart
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import empty_state
from fitness.language import word
from fitness.standard.bands import BAND_COLOURS, BMI_COLOURS
from fitness.summary import counts, distributions, measures


def show(visit: Visit) -> None:
    with page_toolbar(visit, "bmi"):
        students = choose_year(visit)
    if measures.shown_results(students.scores, "bmi").empty:
        empty_state(visit.text("explore.no_bmi"))
        return
    graded = students.scores["bmi_grade"].notna().any()
    if graded:
        _grades(visit, students)
    with toolbar(visit.text("explore.against_limits")):
        grade = choose_grade(visit, students)
    for group in each_sex(visit, grade):
        show_distribution(visit, group, "bmi")
    for group in each_sex(visit, grade):
        _body(visit, group)
    if graded:
        _comparisons(visit, students)


def _grades(visit: Visit, students: Students) -> None:
    numbers, lang = counts.bmi_counts(students.scores), visit.lang
    table = readable(shares.share_table(numbers, BMI_COLOURS, "bmi_grade"), lang)
    count = int(numbers["count"].iloc[0])
    note = visit.text("explore.results_note", count=count, left_out=len(students.scores) - count)
    for column, (name, draw) in zip(st.columns(2), {"pie": shares.pie, "bars": shares.bars}.items(), strict=True):
        chart = draw(numbers, BMI_COLOURS, lang, 240)
        with column:
            show_chart(Figure(visit.text(f"explore.bmi_{name}"), chart, table, students.who, note), lang)


def _body(visit: Visit, group: Students) -> None:
    cells, lang = distributions.body_cells(group.scores), visit.lang
    if cells.empty:
        return
    limits = distributions.limits_of(visit.results.standard, "bmi", group.sex, group.grade)
    curves = distributions.bmi_curves(limits, cells["height"].min() - 2, cells["height"].max() + 4)
    chart, table = spreads.height_against_weight(cells, curves, lang), readable(spreads.body_texts(cells), lang)
    note = visit.text("explore.body_note", cell=distributions.BODY_CELL)
    show_chart(Figure(visit.text("explore.body_title"), chart, table, group.who, note), lang)


def _comparisons(visit: Visit, students: Students) -> None:
    scores, lang = students.scores[students.scores["bmi_grade"].notna()], visit.lang
    # The youngest grades have no long run, and some schools have not held it yet.
    runs = [run for run in ("endurance", "sprint_50m") if measures.event_points(scores, run).notna().any()]
    with toolbar(visit.text("explore.bmi_compared")):
        run = choose(visit, "run", runs, partial(term, lang=lang)) if runs else None
    left, right = st.columns(2)
    by = ["grade", "sex"] if scores["grade"].nunique() <= 6 else ["grade"]
    table = counts.bmi_counts(scores, by)
    height = max(270, shares.stacked_height(len(table)))
    with left:
        chart = shares.stacked(table, by, BMI_COLOURS, lang, height)
        show_chart(Figure(visit.text("explore.bmi_by_grade"), chart, readable(table, lang), students.who), lang)
    with right:
        if run is None:
            empty_state(visit.text("explore.no_runs"))
            return
        table = counts.point_bands(scores, measures.event_points(scores, run), ["bmi_grade"])
        means = [
            visit.text("explore.grade_mean", grade=word(grade), mean=mean)
            for grade, mean in table[["bmi_grade", "mean_points"]].dropna().itertuples(index=False)
        ]
        chart = shares.stacked(table, ["bmi_grade"], BAND_COLOURS, lang, height)
        title, note = visit.text("explore.bmi_and_run", run=word(run)), visit.text("explore.means_note", means=means)
        show_chart(Figure(title, chart, readable(table, lang), students.who, note), lang)
