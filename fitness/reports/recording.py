"""Blank recording sheets: one for each class, with its students and only its events. They read back once filled in."""

import io
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter

from fitness.files import Progress, no_progress
from fitness.language import label, text, word
from fitness.notation import unit_text
from fitness.records import groups_of
from fitness.reports.season import SchoolClass, Season
from fitness.reports.spreadsheet import sheet_names
from fitness.reports.tables import labelled
from fitness.results import Results
from fitness.sheets.context import GradeHint, context_in, stage_in
from fitness.standard.items import BODY, MEASURES
from fitness.standard.tables import Standard

_NOT_THEIRS = "/"  # which the reader takes for no result
_HEADER_ROW = 2


def recording_sheets(results: Results, lang: str, progress: Progress = no_progress) -> bytes:
    season, book = Season.of(results), Workbook()
    book.remove(book.active)
    for style in _styles():
        book.add_named_style(style)
    classes = list(season.classes())
    # Roll numbers repeat between classes, and under 学籍号 they would read back as one student.
    own_number = season.scores["student_id"] == season.scores["school_number"]
    numbers = ["school_number"] if own_number.all() else ["student_id"]
    numbers += ["school_number"] * bool(not own_number.all() and (season.scores["school_number"] != "").any())
    for done, (each, name) in enumerate(zip(classes, sheet_names([each.name(lang) for each in classes]), strict=True)):
        title = season.title(lang, each.name(lang), text("lists.recording_title", lang), school=each.school)
        who = labelled(each.scores[[*_unsaid(title, each, season.year), *numbers, "name", "sex"]], lang)
        table = who.astype(object).assign(**_blanks(each.scores, results.standard, lang))
        _write(book.create_sheet(name), title, table, len(who.columns), text("lists.recording_help", lang))
        progress(done + 1, len(classes))
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def _unsaid(title: str, each: SchoolClass, year: int | None) -> list[str]:
    """What the reader would not get back from the title, and so needs a column."""
    grade = GradeHint(each.grade) if isinstance(each.grade, str) else None
    meant = {"school": each.school, "year": year, "grade": grade, "class_name": each.class_name}
    said = context_in(title, stage_in(title))
    return [name for name, value in meant.items() if value and said.get(name) != value]


def _blanks(scores: pd.DataFrame, standard: Standard, lang: str) -> dict[str, list[str]]:
    groups, grades, columns = groups_of(scores), scores["grade"].dropna().unique(), {}
    for item in MEASURES:
        theirs = standard.weight_by_group("bmi" if item in BODY else item)[groups] > 0
        in_grade = [item in weights for (_, grade), weights in standard.weights.items() if grade in grades]
        # A student of unknown sex or grade may need any of the grade's events.
        theirs |= (groups < 0) & (item in BODY or any(in_grade) or not in_grade)
        if theirs.any():
            header = text("lists.recording_header", lang, item=word(item), unit=unit_text(item, lang))
            columns[header] = ["" if own else _NOT_THEIRS for own in theirs]
    marks = [label(status, lang) if status == "exempt" else "" for status in scores["status"]]
    return {**columns, label("remark", lang): marks}


def _styles() -> list[NamedStyle]:
    """Cells are text, so that Excel leaves 4:13, 4.30 and 00123 as they are typed."""
    line, centre = Side("thin", color="7F8894"), Alignment("center", "center", wrap_text=True)
    shared: dict[str, Any] = {"border": Border(line, line, line, line), "alignment": centre, "number_format": "@"}
    return [
        NamedStyle("title", Font("Arial", size=15, bold=True), alignment=centre),
        NamedStyle("header", Font("Arial", size=9, bold=True), PatternFill("solid", "E7ECF2"), **shared),
        NamedStyle("entry", Font("Arial", size=10), **shared),
        NamedStyle("closed", Font("Arial", size=10, color="7F8894"), PatternFill("solid", "EEEEEE"), **shared),
    ]


def _write(sheet: Any, title: str, table: pd.DataFrame, identity_columns: int, help_line: str) -> None:
    def put(row: int, column: int, value: Any, style: str) -> None:
        cell = sheet.cell(row, column)
        cell.style = style
        if pd.notna(value) and value != "":
            cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", str(value))
            cell.data_type = "s"  # or =1+1 would be a formula

    put(1, 1, title, "title")
    sheet.merge_cells(start_row=1, start_column=1, end_row=1, end_column=len(table.columns))
    widths = []
    for column, (header, values) in enumerate(table.items(), 1):
        put(_HEADER_ROW, column, header, "header")
        for row, value in enumerate(values.fillna(""), _HEADER_ROW + 1):
            put(row, column, value, "closed" if column > identity_columns and value == _NOT_THEIRS else "entry")
        longest = max(len(str(value).encode("gb18030", "replace")) for value in values)
        widths.append(min(30, max(7, longest + 2)) if column <= identity_columns else 9.5)
        sheet.column_dimensions[get_column_letter(column)].width = widths[-1]
    for row, height in enumerate([32, 42, *[25] * len(table)], 1):
        sheet.row_dimensions[row].height = height
    sheet.freeze_panes = sheet.cell(_HEADER_ROW + 1, identity_columns + 1)
    sheet.print_title_rows = f"1:{_HEADER_ROW}"
    sheet.page_setup.paperSize, sheet.page_setup.fitToHeight = sheet.PAPERSIZE_A4, 0
    sheet.page_setup.orientation = "portrait" if sum(widths) <= 145 else "landscape"
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.page_margins.left = sheet.page_margins.right = sheet.page_margins.top = 0.4
    sheet.oddFooter.left.text, sheet.oddFooter.right.text = help_line, "&P / &N"
