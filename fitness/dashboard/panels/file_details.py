"""The imported files: what was understood of each, and how to change, replace or remove it."""

from collections import Counter
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from fitness.dashboard.notices import Notice, Personal, act, tell
from fitness.dashboard.panels.columns import column_form, sheet_groups
from fitness.dashboard.panels.questions import choice_text, context_choices, save_answers
from fitness.dashboard.panels.uploads import single_uploader
from fitness.dashboard.visit import Visit
from fitness.dashboard.widgets import download, picking_table, plain
from fitness.language import Message, label
from fitness.notation import natural_order
from fitness.sheets.parsed import ParsedFile
from fitness.sheets.reading import CONTEXT, Source
from fitness.standard.grades import GRADES, SEXES
from fitness.workspace.season import StoredFile

_LISTED = 3
_FILES_IN_VIEW = 10


def show_files(visit: Visit) -> None:
    files = visit.season.files
    names, rows = list(files), visit.cached("files", lambda: _file_table(visit))
    height = "content" if len(files) <= _FILES_IN_VIEW else 350
    picking_table(visit, rows, "files", lambda row: st.session_state.update(which_file=names[row]), height=height)
    name = st.selectbox(
        visit.text("dashboard.which_file"),
        names,
        format_func=lambda each: f"{names.index(each) + 1}. {visit.masked(each)}",
        key="which_file",
        width=520,
    )
    file = files[name]
    with st.container(horizontal=True):
        _file_actions(visit, file)
    if name in visit.season.refused:
        st.error(plain(visit.masked(visit.season.refused[name])))
    if parsed := visit.season.parsed.get(name):
        st.subheader(visit.text("dashboard.whose_results"), anchor=False)
        _context_form(visit, file, parsed)
        st.subheader(visit.text("dashboard.what_columns"), anchor=False)
        _columns(visit, file, parsed)


def _file_table(visit: Visit) -> pd.DataFrame:
    season, lang = visit.season, visit.lang
    problems = Counter(each.file for each in season.results.problems if each.level != "note")
    rows = [
        {
            label("file", lang): name,
            label("students", lang): parsed.tally.students if parsed else 0,
            **{label(field, lang): _found(visit, parsed, field) for field in ("year", "grade", "class_name", "sex")},
            visit.text("dashboard.to_check"): problems[name],
            label("status", lang): visit.text(f"dashboard.file_{_state(visit, file)}"),
        }
        for name, file in season.files.items()
        for parsed in [season.parsed.get(name)]
    ]
    return pd.DataFrame(rows)


def _state(visit: Visit, file: StoredFile) -> str:
    if file.name in visit.season.refused:
        return "refused"
    if file.rival or visit.season.questions(file.name):
        return "waiting"
    if visit.results.reading.tallies[file.name].repeated:
        return "repeated"
    return "recalled" if file.recalled else "read"


def _found(visit: Visit, parsed: ParsedFile | None, field: str) -> str:
    """The values that a file's rows have for one of CONTEXT."""
    values = pd.unique(parsed.rows[field]).tolist() if parsed and parsed.rows else []
    if codes := {"grade": GRADES, "sex": SEXES}.get(field):
        names = [label(codes[each], visit.lang) for each in sorted(values) if each >= 0]
    else:
        names = sorted((str(each) for each in values if each), key=natural_order)
    key = "dashboard.and_more" if len(names) > _LISTED else "dashboard.these"
    return visit.masked(visit.text(key, values=names[:_LISTED], count=len(names))) or label("unknown", visit.lang)


def _file_actions(visit: Visit, file: StoredFile) -> None:
    workspace = visit.workspace

    def new_version(source: Source) -> None:
        workspace.replace(file.name, source)
        workspace.recall_answers()
        tell(Notice("success", Message("dashboard.replaced", file=Personal(file.name), new=source.name)))

    def remove() -> None:
        workspace.remove(file.name)
        tell(Notice("success", Message("dashboard.removed", file=Personal(file.name))))

    if not visit.in_sample:
        with st.popover(visit.text("dashboard.replace_file"), key=f"replace {file.name} {file.digest}"):
            single_uploader(visit.text("dashboard.replace_about"), "replacement", new_version)
        with st.popover(visit.text("dashboard.remove_file"), key=f"remove {file.name}"):
            st.write(visit.text("dashboard.remove_about"))
            st.button(visit.text("dashboard.remove_sure"), f"sure {file.name}", None, act, (remove,), type="primary")
    original = (file.name.rpartition(" #")[0] if file.name.rpartition(" #")[2].isdecimal() else "") or file.name
    download(visit, visit.text("dashboard.original"), original, lambda: workspace.source(file.name).content)


def _context_form(visit: Visit, file: StoredFile, parsed: ParsedFile) -> None:
    form, options, state = f"context {file.name} {visit.season.revision}", file.options, st.session_state

    def submitted() -> None:
        defaults, overrides = dict(options.defaults), dict(options.overrides)
        for field in CONTEXT:
            typed = state[f"{form} {field}"].strip()
            # An answer to a question goes on filling only the gaps; anything else overrules the sheet.
            target = defaults if field in defaults and field not in overrides else overrides
            target[field] = typed
        changed = replace(
            options,
            defaults={field: value for field, value in defaults.items() if value},
            overrides={field: value for field, value in overrides.items() if value},
            stage=state[f"{form} stage"],
            header_row=state[f"{form} header_row"],
            skip_sheets=state[f"{form} skip"],
        )
        save_answers(visit, {file.name: changed})

    with st.form(form, border=False):
        st.caption(visit.text("dashboard.context_about"))
        for field, cell in zip(CONTEXT, st.columns(len(CONTEXT)), strict=True):
            given = options.overrides.get(field) or options.defaults.get(field, "")
            found = _found(visit, parsed, field)
            cell.text_input(label(field, visit.lang), given, key=f"{form} {field}", placeholder=found)
        _reading_options(visit, file, parsed, form)
        st.form_submit_button(visit.text("dashboard.save"), on_click=act, args=(submitted,))
    inferred = dict.fromkeys(
        visit.text("sheets.inferred", finding=each.finding, evidence=each.evidence)
        for each in parsed.inferences[:200]
        if each.subject in CONTEXT and each.sheet == parsed.inferences[0].sheet
    )
    st.caption("  \n".join(plain(visit.masked(each)) for each in inferred))


def _reading_options(visit: Visit, file: StoredFile, parsed: ParsedFile, form: str) -> None:
    options, stages, automatic = file.options, context_choices("stage"), visit.text("dashboard.automatic")
    stage, header, skipped = st.columns([1, 1, 3])
    key = f"{form} stage"
    st.session_state.setdefault(key, options.stage)
    stage.selectbox(
        label("stage", visit.lang), stages, None, partial(choice_text, visit.lang), key, placeholder=automatic
    )
    key = f"{form} header_row"
    st.session_state.setdefault(key, options.header_row)
    header.number_input(visit.text("dashboard.header_row"), 0, 1000, None, key=key, placeholder=automatic)
    sheets = list(dict.fromkeys([*parsed.sheets, *options.skip_sheets]))
    skipped.multiselect(
        visit.text("dashboard.skipped_sheets"),
        sheets,
        options.skip_sheets,
        lambda sheet: f"{sheets.index(sheet) + 1}. {visit.masked(sheet)}",
        f"{form} skip",
        placeholder=visit.text("dashboard.none"),
        select_all=False,
        disabled=len(sheets) < 2,
    )


def _columns(visit: Visit, file: StoredFile, parsed: ParsedFile) -> None:
    groups = sheet_groups(parsed)
    if not groups:
        return
    place = 0
    if len(groups) > 1:
        place = st.selectbox(
            label("sheet", visit.lang),
            range(len(groups)),
            format_func=lambda each: f"{each + 1}. " + visit.masked(visit.text("dashboard.these", values=groups[each])),
            key=f"sheet of {file.name}",
            width=520,
        )
    column_form(visit, file, groups[place][0], "details", partial(save_answers, visit))
