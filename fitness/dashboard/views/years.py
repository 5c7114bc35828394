"""The same grade across years, and the same students as they grow."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fitness.dashboard.charts import grids, shares, trends
from fitness.dashboard.charts.theme import Figure
from fitness.dashboard.charts.wording import figures_to_download, group_name, readable, term
from fitness.dashboard.choices import Students, choose, choose_grade, choose_measure, each_sex, page_toolbar
from fitness.dashboard.figures import show_chart
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import empty_state, plain
from fitness.language import word
from fitness.standard.bands import BAND_COLOURS
from fitness.summary import counts, measures, statistics, years


def show(visit: Visit) -> None:
    results, toolbar = visit.results, page_toolbar(visit, "years")
    # This page is about every year, whichever one the sidebar keeps.
    scores = results.only({**results.filters, "year": ()}).scores
    if results.everyone["year"].nunique() < 2:
        empty_state(visit.text("explore.one_year"))
        _grades_side_by_side(visit, toolbar)
        return
    with toolbar:
        view = choose(visit, "comparison", ["same_grade", "same_students"], partial(term, lang=visit.lang))
    if view == "same_grade":
        _same_grade(visit, toolbar, scores)
    else:
        _same_students(visit, toolbar)


def _choose_measure(visit: Visit, scores: pd.DataFrame) -> str:
    return choose_measure(visit, "measure", measures.measures_held(scores, measures.YEARLY_MEASURES) or {"total": {}})


def _same_grade(visit: Visit, toolbar: DeltaGenerator, scores: pd.DataFrame) -> None:
    dated, lang = scores[scores["year"].notna()], visit.lang
    if dated.empty:
        empty_state(visit.text("explore.one_year"))
        return
    with toolbar:
        grade = choose_grade(visit, Students.filtered(visit, dated, year=""))
        measure = _choose_measure(visit, grade.scores)
    undated = len(scores) - len(dated)
    notes = [visit.text("explore.same_grade_note"), visit.text("explore.undated_note", count=undated) * bool(undated)]
    st.caption(plain("".join(notes)))
    for group in each_sex(visit, grade):
        _trends(visit, group, measure, "year", same_students=False)
    rates, points = counts.rates(grade.scores, ["year"]), statistics.item_points(grade.scores, ["year"])
    if points.empty:
        return
    left, right = st.columns([5, 6]) if rates["rated"].any() else (None, st.container())
    if left:
        chart = shares.stacked(rates, ["year"], BAND_COLOURS, lang)
        title, note = visit.text("explore.bands_by_year"), visit.text("explore.rated_note")
        with left:
            show_chart(Figure(title, chart, readable(rates, lang), grade.who, note), lang)
    chart = grids.heat_map(points, rates, ["year"], "mean_points", lang)
    title, note = visit.text("explore.heat_mean_points"), visit.text("explore.heat_note_mean_points")
    with right:
        table = readable(points.drop(columns=["place", "weakest"]), lang)
        show_chart(Figure(title, chart, table, grade.who, note), lang)


def _same_students(visit: Visit, toolbar: DeltaGenerator) -> None:
    scores, everyone = visit.results.scores, visit.results.everyone
    cohorts = years.cohorts(scores, everyone)
    if cohorts.empty:
        empty_state(visit.text("explore.nobody_linked"))
        return
    options = list(zip(cohorts["year"].tolist(), cohorts["grade"], strict=True))

    def shown(cohort: tuple[int, str]) -> str:
        return visit.text("explore.cohort", year=cohort[0], grade=word(cohort[1]))

    with toolbar:
        # At first, the latest that is not a handful of students who repeated a year.
        usual = options[int((cohorts["count"] >= cohorts["count"].max() / 2).idxmax())]
        year, grade = choose(visit, "cohort_choice", options, shown, usual)
        records = years.history(scores[scores["year"].isin([year]) & (scores["grade"] == grade)], everyone)
        measure = _choose_measure(visit, records)
    cohort = Students.filtered(visit, records, year=shown((year, grade)), grade="")
    st.caption(plain(visit.text("explore.same_students_note")))
    for group in each_sex(visit, cohort):
        _trends(visit, group, measure, "year", same_students=True)
    if pair := years.neighbouring_year(records, year):
        for group in each_sex(visit, cohort):
            _moves(visit, group, *pair)


def _grades_side_by_side(visit: Visit, toolbar: DeltaGenerator) -> None:
    """With one year only, its grades still show how children differ with age."""
    scores = visit.results.scores.dropna(subset="grade")
    if scores["grade"].nunique() > 1:
        with toolbar:
            measure = _choose_measure(visit, scores)
        students = Students.filtered(visit, scores, grade=visit.text("explore.different_students"))
        for group in each_sex(visit, students, across=2 if scores["grade"].nunique() <= 6 else 1):
            _trends(visit, group, measure, "grade", same_students=False)


def _trends(visit: Visit, group: Students, measure: str, along: str, same_students: bool) -> None:
    lang, drawn = visit.lang, False
    for item, values in measures.measure_values(group.scores, measure).items():
        records, note = group.scores, visit.text("explore.trend_note")
        if same_students:
            records, count, left_out = years.followed(records, values)
            note += visit.text("explore.followed_note", count=count, left_out=left_out)
        table = statistics.boxes(records, values[values.index.intersection(records.index)], [along])
        if table.empty:
            continue
        steps = [
            group_name({along: step}, lang) + "\n" + visit.text("explore.of_students", count=count)
            for step, count in zip(table[along], table["count"], strict=True)
        ]
        download = figures_to_download(table[[along, "count", *trends.TREND_FIGURES]], item, trends.TREND_FIGURES, lang)
        title = visit.text(f"explore.trend_by_{along}", item=word(item))
        show_chart(Figure(title, trends.trend(table, steps, item, lang), download, group.who, note), lang)
        drawn = True
    if not drawn:
        key = "explore.nobody_followed" if same_students else "explore.no_results"
        empty_state(visit.text(key, who=group.who, item=word(measure)))


def _moves(visit: Visit, group: Students, first: int, second: int) -> None:
    moves, lang = years.band_moves(group.scores, first, second), visit.lang
    if moves["count"].any():
        title = visit.text("explore.moves_title", first=first, second=second)
        note = visit.text("explore.moves_note", **moves.groupby("move")["count"].sum())
        chart = grids.moves_grid(moves, first, second, lang)
        show_chart(Figure(title, chart, readable(moves, lang), group.who, note), lang)
