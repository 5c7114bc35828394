"""What the reader will not guess, asked where the teacher cannot miss it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fitness.dashboard.notices import act
from fitness.dashboard.panels.columns import column_form, meaning_text
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import plain
from fitness.language import Message, label
from fitness.sheets.reading import Options, Question
from fitness.standard.grades import GRADES, SEXES, STAGES
from fitness.workspace.layouts import answer_key
from fitness.workspace.season import StoredFile

_AT_A_TIME = 3
_YEARS_OFFERED = 15


def show_questions(visit: Visit) -> None:
    for file in visit.season.files.values():
        if file.rival:
            _ask_about_rival(visit, file)
    # A grade is answered for a whole file, however many of its sheets ask.
    questions = list({(*each[:2], each.column): each for each in reversed(visit.results.reading.questions)}.values())
    questions.reverse()
    with_form = next((each for each in questions if each.option == "columns"), None)
    shown = [each for each in questions if each.option != "columns" or each is with_form][:_AT_A_TIME]
    for question in shown:
        with question_box(visit, question.message):
            if question.option == "columns":
                _ask_for_columns(visit, question)
            elif question.option == "map":
                _ask_for_meaning(visit, question)
            else:
                _ask_for_context(visit, question, [each.file for each in questions if each.option == question.option])
    if len(questions) > len(shown):
        st.caption(visit.text("dashboard.more_questions", count=len(questions) - len(shown)))


def question_box(visit: Visit, asked: Message) -> DeltaGenerator:
    box = st.container(border=True, gap="xsmall")
    box.markdown(f":orange-badge[{visit.text('dashboard.question')}] {plain(visit.masked(asked))}")
    return box


def context_choices(field: str) -> Sequence[str]:
    """The answers that can be given for a grade, sex, stage or year."""
    if field == "year":
        return [str(date.today().year - back) for back in range(_YEARS_OFFERED)]
    return {"grade": GRADES, "sex": SEXES, "stage": tuple(STAGES)}[field]


def choice_text(lang: str, choice: str) -> str:
    return choice if choice.isdecimal() else label(choice, lang)


def save_answers(visit: Visit, answers: Mapping[str, Options]) -> None:
    visit.workspace.answer(answers)
    visit.workspace.recall_answers()


def _ask_about_rival(visit: Visit, file: StoredFile) -> None:
    workspace = visit.workspace

    def take_its_place() -> None:
        workspace.settle_rival(file.name, replaces=True)
        workspace.recall_answers()

    def keep_both() -> None:
        workspace.settle_rival(file.name, replaces=False)
        workspace.recall_answers()

    actions = {"replace": take_its_place, "both": keep_both, "drop": partial(workspace.remove, file.name)}
    with question_box(visit, Message("dashboard.rival", file=file.rival)), st.container(horizontal=True):
        for name, action in actions.items():
            st.button(visit.text(f"dashboard.rival_{name}"), f"{name} {file.name}", on_click=act, args=(action,))


def _ask_for_context(visit: Visit, question: Question, asking: Sequence[str]) -> None:
    field, key = question.option, f"answer {question.file} {question.option}"

    def answered(files: Sequence[str]) -> None:
        if choice := st.session_state[key]:
            save_answers(visit, {name: _with(visit.season.files[name].options, field, choice) for name in files})

    asked = visit.text("dashboard.choose", field=label(field, visit.lang))
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = st.selectbox(
            asked,
            context_choices(field),
            None,
            partial(choice_text, visit.lang),
            key,
            placeholder=asked,
            label_visibility="collapsed",
            width=220,
        )
        confirm = visit.text("dashboard.answer")
        st.button(confirm, f"{key} one", None, act, (answered, [question.file]), type="primary", disabled=not chosen)
        if len(asking) > 1:
            for_all = visit.text("dashboard.answer_all", count=len(asking))
            names = plain(visit.masked(visit.text("dashboard.these", values=list(asking))))
            st.button(for_all, f"{key} all", names, act, (answered, asking), disabled=not chosen)


def _with(options: Options, field: str, choice: str) -> Options:
    if field == "stage":
        return replace(options, stage=choice)
    return replace(options, defaults={**options.defaults, field: choice_text("zh", choice)})


def _ask_for_meaning(visit: Visit, question: Question) -> None:
    options, parsed = visit.season.files[question.file].options, visit.season.parsed[question.file]
    about = question.column, question.message.values["header"]
    asked = next((each for each in parsed.columns if (each.key, each.header) == about), None)
    own_key = answer_key(parsed, asked) if asked else question.column
    answers = {meaning_text(visit.lang, each): (own_key, each) for each in (*question.choices, "ignore")}
    if asked and question.choices == ("ignore",):  # columns that hold one event: any of them may be the wrong one
        answers = {
            visit.text("dashboard.ignore_column", letter=each.letter): (answer_key(parsed, each), "ignore")
            for each in parsed.columns
            if (each.sheet, each.field) == (asked.sheet, asked.field)
        }
    with st.container(horizontal=True):
        for words, (column, choice) in answers.items():
            answered = {question.file: replace(options, maps={**options.maps, column: choice})}
            key = f"answer {question.file} {question.column} {words}"
            st.button(plain(words), key, on_click=act, args=(save_answers, visit, answered))


def _ask_for_columns(visit: Visit, question: Question) -> None:
    file = visit.season.files[question.file]
    shortcuts = {
        "national_order": partial(save_answers, visit, {file.name: replace(file.options, columns="national")}),
        "remove_file": partial(visit.workspace.remove, file.name),
    }
    if len(visit.season.parsed[file.name].sheets) > 1:
        skipping = replace(file.options, skip_sheets=[*file.options.skip_sheets, question.column])
        shortcuts["skip_sheet"] = partial(save_answers, visit, {file.name: skipping})
    with st.container(horizontal=True):
        for name, action in shortcuts.items():
            st.button(visit.text(f"dashboard.{name}"), f"asked {name} {file.name}", on_click=act, args=(action,))
    column_form(visit, file, question.column, "asked", partial(save_answers, visit))
