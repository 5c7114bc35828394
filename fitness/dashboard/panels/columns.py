"""What each column of a sheet holds, and in what unit, for the teacher to see and change."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import streamlit as st

from fitness.dashboard.masking import HIDDEN
from fitness.dashboard.notices import act
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import plain
from fitness.language import label, text
from fitness.sheets.measurements import unit_word
from fitness.sheets.parsed import ParsedFile
from fitness.sheets.reading import CONTEXT, ColumnReading, Options
from fitness.sheets.values import units_for
from fitness.sheets.vocabulary import FIELDS, RESULT_FIELDS
from fitness.workspace.layouts import answer_key
from fitness.workspace.season import StoredFile

_ACROSS = 4
_LONGEST_HEADER, _LONGEST_SAMPLE = 24, 14
_MEANINGS = [
    meaning
    for field in dict.fromkeys(["ignore", *FIELDS])
    for meaning in (field, *(f"{field}:{unit}" for unit in units_for(field)))
]


def meaning_text(lang: str, meaning: str) -> str:
    """FIELD[:UNIT] in words."""
    field, _, unit = meaning.partition(":")
    # To the reader, student_id is the school's own number.
    name = "school_number" if field == "student_id" else field
    return " · ".join([label(name, lang), *([unit_word(unit).text(lang)] if unit else [])])


def cell_shown(visit: Visit, field: str, content: str) -> str:
    """While names are hidden, so is every column that might hold one: all but results, grade, class and the like."""
    return HIDDEN if visit.hide_names and content and field not in (*RESULT_FIELDS, *CONTEXT) else visit.masked(content)


def header_shown(visit: Visit, column: ColumnReading) -> str:
    """A header that was not understood may be a student's row."""
    header = column.event or column.header
    return (visit.masked(header) if column.field else cell_shown(visit, "", header))[:_LONGEST_HEADER]


def sheet_groups(parsed: ParsedFile) -> list[list[str]]:
    """Sheets with the same headers take the same answers."""
    groups: dict[object, list[str]] = {}
    for sheet in parsed.sheets:
        if columns := tuple((each.letter, each.header, *each[3:5]) for each in parsed.columns if each.sheet == sheet):
            groups.setdefault(columns, []).append(sheet)
    return list(groups.values())


def column_form(
    visit: Visit, file: StoredFile, sheet: str, place: str, save: Callable[[Mapping[str, Options]], None]
) -> None:
    parsed = visit.season.parsed[file.name]
    alike = next((group for group in sheet_groups(parsed) if sheet in group), [sheet])
    columns = list({answer_key(parsed, each): each for each in parsed.columns if each.sheet == sheet}.items())
    form = f"columns {place} {file.name} {sheet} {visit.season.revision}"

    def submitted() -> None:
        maps = dict(file.options.maps)
        for key, column in columns:
            if (chosen := st.session_state[f"{form} {key}"]) != _meaning(column, file.options.maps.get(key)):
                maps |= {answer_key(parsed, column._replace(sheet=each)): chosen for each in alike}
        save({file.name: replace(file.options, maps=maps)})

    with st.form(form, border=False):
        for start in range(0, len(columns), _ACROSS):
            for (key, column), cell in zip(columns[start : start + _ACROSS], st.columns(_ACROSS), strict=False):
                with cell.container(gap="xxsmall"):
                    _column_box(visit, column, _meaning(column, file.options.maps.get(key)), f"{form} {key}")
        st.form_submit_button(visit.text("dashboard.save_columns"), on_click=act, args=(submitted,), type="primary")


def _column_box(visit: Visit, column: ColumnReading, meaning: str, key: str) -> None:
    header = header_shown(visit, column)
    st.selectbox(
        plain(visit.text("dashboard.column", letter=column.letter, header=header)),
        _MEANINGS,
        _MEANINGS.index(meaning),
        partial(meaning_text, visit.lang),
        key,
    )
    samples = [cell_shown(visit, column.field, each) for each in column.samples[:3]]
    # Students' numbers differ at their ends.
    samples = [each if len(each) <= _LONGEST_SAMPLE else f"{each[:7]}…{each[-6:]}" for each in samples]
    st.caption(plain(text("words.list_separator", visit.lang).join(samples)))


def _meaning(column: ColumnReading, answer: str | None) -> str:
    candidates = (f"{column.field}:{column.unit}", column.field, answer)
    return next((each for each in candidates if each in _MEANINGS), "ignore")
