"""What the explore pages let a teacher choose within the sidebar's filters. A choice holds from page to page."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from fitness.dashboard.charts.wording import event_name, term, value_name
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import plain
from fitness.summary.groups import CLASS, split, varying

ROWS_A_PAGE = 24
_MOST_BUTTONS = 7
_ALL_YEARS = "all"
_LEVELS = {"class_name": CLASS, "grade": ("grade",), "school": ("school",), "sex": ("sex",)}


@dataclass(frozen=True)
class Students:
    """Some of the scores, with the words that say which."""

    scores: pd.DataFrame
    words: Mapping[str, str]  # by field, so that one grade replaces the sidebar's list of grades
    sex: str | None = None
    grade: str | None = None

    @classmethod
    def filtered(cls, visit: Visit, scores: pd.DataFrame, **words: str) -> Students:
        """Named by `words` and by the sidebar's filters, which a download would otherwise not show."""
        for field, values in visit.results.filters.items():
            names = [value_name(field, value, visit.lang) for value in values]
            key = "explore.names" if len(names) <= 3 else "explore.and_more"
            words.setdefault(field, visit.text(key, names=names, first=names[0], count=len(names)))
        return cls(scores, words)

    @property
    def who(self) -> str:
        return " · ".join(filter(None, map(self.words.get, ("year", "school", "grade", "class_name", "sex"))))

    def narrowed(self, scores: pd.DataFrame, field: str, value: Any, lang: str) -> Students:
        """To one grade or one sex."""
        words = {**self.words, field: value_name(field, value, lang)}
        return replace(self, scores=scores, words=words, **{field: value})


def choose[T](visit: Visit, name: str, options: Sequence[T], shown: Callable[[T], str], default: T | None = None) -> T:
    """One of `options`: buttons for a few, a list for many, and nothing to press for one.

    The choice is kept apart from its widget, which comes and goes as the filters change the options.
    """
    remembered = st.session_state.setdefault("explore", {})
    wanted = (remembered.get(name, default), default)
    place = next((options.index(each) for each in wanted if each in options), 0)
    if len(options) > 1:
        names = [shown(option) for option in options]
        key = f"explore_{name}"
        st.session_state[key] = names[place]

        def remember() -> None:
            if st.session_state[key] in names:
                remembered[name] = options[names.index(st.session_state[key])]

        common: dict[str, Any] = {"key": key, "on_change": remember, "label_visibility": "collapsed"}
        if len(options) <= _MOST_BUTTONS and sum(len(each.encode()) for each in names) < 60:
            st.segmented_control(term(name, visit.lang), names, format_func=plain, required=True, **common)
        else:
            st.selectbox(term(name, visit.lang), names, width=210, **common)
    return options[place]


def toolbar(title: str = "") -> Any:
    """A row for choices, under an optional heading of a section."""
    row = st.container(horizontal=True, vertical_alignment="center")
    if title:
        row.subheader(plain(title), anchor=False, width="stretch")
    return row


def page_toolbar(visit: Visit, page: str) -> Any:
    """A page's title, with room for choices beside it."""
    row = toolbar()
    row.title(plain(visit.text(f"dashboard.page_{page}")), anchor=False, width="stretch")
    return row


def choose_year(visit: Visit) -> Students:
    """One school year, the latest at first. Years are pooled only when the teacher asks for it.

    As in the hand-outs, records with no year join the others where there is only one year that they could belong to.
    """
    scores = visit.results.scores
    known = sorted(int(year) for year in scores["year"].dropna().unique())
    years: list[Any] = [*known, *[None] * bool(scores["year"].isna().any())]

    def shown(year: Any) -> str:
        return visit.text("explore.all_years") if year == _ALL_YEARS else value_name("year", year, visit.lang)

    usual = _ALL_YEARS if len(years) > 1 and visit.results.everyone["year"].nunique() == 1 else max(known, default=None)
    year = choose(visit, "year", years + [_ALL_YEARS] * (len(years) > 1), shown, usual)
    if year == _ALL_YEARS:
        return Students.filtered(
            visit, scores, year=visit.text("explore.years_pooled", years=[shown(each) for each in years])
        )
    if year is None:
        return Students.filtered(visit, scores[scores["year"].isna()], year=shown(None) if known else "")
    return Students.filtered(
        visit, scores[scores["year"].isin([year])], year=visit.text("explore.school_year", year=year)
    )


def choose_grade(visit: Visit, students: Students) -> Students:
    """One grade, since limits and results compare only within one. At first it is the largest."""
    grades = split(students.scores, "grade")
    shown = partial(value_name, "grade", lang=visit.lang)
    grade = choose(visit, "grade", list(grades), shown, max(grades, key=lambda each: len(grades[each])))
    return students.narrowed(grades[grade], "grade", grade, visit.lang)


def choose_measure(visit: Visit, name: str, held: Mapping[str, Collection[str]]) -> str:
    """One of `measures_held`."""
    return choose(visit, name, list(held), lambda measure: event_name(measure, held[measure], visit.lang))


def each_sex(visit: Visit, students: Students, across: int = 2) -> Iterator[Students]:
    """Each sex in turn; what is drawn meanwhile goes into that sex's column."""
    sexes = split(students.scores, "sex")
    columns = [column for _ in range(0, len(sexes), across) for column in st.columns(min(len(sexes), across))]
    for column, (sex, scores) in zip(columns, sexes.items(), strict=False):
        with column:
            yield students.narrowed(scores, "sex", sex, visit.lang)


def choose_level(visit: Visit, scores: pd.DataFrame, levels: Sequence[str] = tuple(_LEVELS)) -> list[str]:
    """What to compare: the fields that tell apart classes, grades, schools or sexes. Several schools come first."""
    differing = varying(scores, [*CLASS, "sex"])
    offered = [level for level in levels if level in differing]
    if "class_name" not in offered and "school" not in offered and "year" in differing:
        offered.insert(0, "class_name")

    def shown(level: str) -> str:
        return visit.text(f"explore.by_{level}")

    level = choose(visit, "level_choice", offered or ["class_name"], shown, "school" if "school" in offered else None)
    return [field for field in _LEVELS[level] if field in differing or field == level]


def weakest_first(visit: Visit, rows: int) -> bool:
    """Whether to rank the rows, or leave them in their usual order."""
    orders = ["usual_order", "weakest_first"][: 1 + (rows > 2)]
    return choose(visit, "order", orders, partial(term, lang=visit.lang)) == "weakest_first"


def choose_page(visit: Visit, rows: int) -> slice:
    """Which of many rows to draw. Downloads hold them all."""

    def shown(start: int) -> str:
        return visit.text("explore.rows", first=start + 1, last=min(start + ROWS_A_PAGE, rows), rows=rows)

    start = choose(visit, "rows_shown", range(0, max(rows, 1), ROWS_A_PAGE), shown)
    return slice(start, start + ROWS_A_PAGE)
