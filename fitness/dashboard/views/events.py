"""One event at a time, boys beside girls: its spread against the limits, its points, and the classes compared."""

from dataclasses import replace

import pandas as pd

from fitness.dashboard.charts import shares, spreads
from fitness.dashboard.charts.theme import Figure
from fitness.dashboard.charts.wording import event_name, figures_to_download, readable
from fitness.dashboard.choices import (
    Students,
    choose_grade,
    choose_level,
    choose_measure,
    choose_page,
    choose_year,
    each_sex,
    page_toolbar,
    toolbar,
    weakest_first,
)
from fitness.dashboard.distribution import show_distribution
from fitness.dashboard.figures import show_chart
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import empty_state
from fitness.language import word
from fitness.notation import result_text
from fitness.standard.bands import BAND_COLOURS
from fitness.standard.items import MEASURES
from fitness.summary import counts, distributions, measures, statistics
from fitness.summary.groups import split


def show(visit: Visit) -> None:
    with page_toolbar(visit, "events"):
        students = choose_year(visit)
        events = measures.measures_held(students.scores, measures.EVENT_CHOICES)
        if events:
            event = choose_measure(visit, "item", events)
            # Only the grades that have held the event are offered, but each with all its students.
            grades = students.scores["grade"]
            held = grades.isin(grades[pd.concat(events[event].values()).index].unique())
            grade = choose_grade(visit, replace(students, scores=students.scores[held]))
    if not events:
        empty_state(visit.text("explore.no_events"))
        return
    for group in each_sex(visit, grade):
        for item in _items(visit, group, event):
            show_distribution(visit, group, item)
    for group in each_sex(visit, grade):
        for item in _items(visit, group, event):
            _points(visit, group, item)
    _boxes(visit, grade, event)
    _bands(visit, students, event, event_name(event, events[event], visit.lang))


def _items(visit: Visit, group: Students, event: str) -> list[str]:
    return measures.items_of(event, group.scores, visit.results.standard, group.sex, group.grade)


def _points(visit: Visit, group: Students, item: str) -> None:
    if group.sex is None or group.grade is None or group.scores[f"{item}_points"].isna().all():
        return
    lang = visit.lang
    table = distributions.points_counts(group.scores, item, visit.results.standard, group.sex, group.grade)
    worded = table.assign(result=[result_text(item, result) for result in table["result"]])
    download = readable(worded.rename(columns={"result": "needed", "band": "level"}), lang)
    bands = table.groupby("band", observed=False)["count"].sum()
    parts = [visit.text("explore.status_count", status=word(band), count=count) for band, count in bands.items()]
    title, note = visit.text("explore.points_title", item=word(item)), visit.text("explore.listed", parts=parts)
    show_chart(Figure(title, spreads.points_bars(table, item, lang), download, group.who, note), lang)


def _boxes(visit: Visit, grade: Students, event: str) -> None:
    lang = visit.lang
    with toolbar(visit.text("explore.classes_compared")):
        by = choose_level(visit, grade.scores, ("class_name", "school"))
        # Boys and girls share the choice of rows, so it runs to the longer of their lists.
        rows = max(len(scores[by].drop_duplicates()) for scores in split(grade.scores, "sex").values())
        by_median, page = weakest_first(visit, rows), choose_page(visit, rows)
    # A class named with its school needs the page's whole width.
    for group in each_sex(visit, grade, across=1 if {"school", "class_name"} <= set(by) else 2):
        for item in _items(visit, group, event):
            table = statistics.boxes(group.scores, measures.shown_results(group.scores, item), by)
            if by_median:
                table = table.sort_values("median", ascending=MEASURES[item].sign > 0, kind="stable")
            if table.iloc[page].empty:
                continue
            limits = distributions.limits_of(visit.results.standard, item, group.sex, group.grade)
            chart = spreads.box_plots(table.iloc[page], by, item, limits, lang)
            download = figures_to_download(table, item, spreads.BOX_FIGURES, lang)
            title = visit.text("explore.box_title", item=word(item))
            show_chart(Figure(title, chart, download, group.who, visit.text("explore.box_note")), lang)


def _bands(visit: Visit, students: Students, event: str, name: str) -> None:
    """Points compare across grades and sexes, as results do not."""
    table = counts.point_bands(students.scores, measures.event_points(students.scores, event), ["grade", "sex"])
    table = table[table["count"] > 0]
    if not table.empty:
        chart = shares.stacked(table, ["grade", "sex"], BAND_COLOURS, visit.lang)
        title, note = visit.text("explore.event_bands", item=name), visit.text("explore.own_table_note")
        show_chart(Figure(title, chart, readable(table, visit.lang), students.who, note), visit.lang)
