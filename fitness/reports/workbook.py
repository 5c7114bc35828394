"""The scored workbook: students, rates, item averages, problems, and how it was all worked out."""

from typing import Any

import pandas as pd

from fitness.language import Message, label, text, word
from fitness.reports.spreadsheet import ONE_DECIMAL, PERCENT, Sheet, xlsx_bytes
from fitness.reports.tables import (
    average_table,
    filter_messages,
    problem_table,
    rate_table,
    score_table,
    scored_by,
    tally_lines,
)
from fitness.results import Results
from fitness.sheets.parsed import place_name
from fitness.standard.items import EVENTS
from fitness.summary import RATES


def scored_workbook(results: Results, lang: str, students: pd.DataFrame | None = None) -> bytes:
    """`students` is the results' `score_table`, for a caller who has it already."""
    scores, footer = results.scores, scored_by(results).text(lang)
    students = score_table(results, lang) if students is None else students
    # Events that none of these grades is tested on would only be blank columns to scroll past and print.
    unused = [item for item in EVENTS if scores[item].isna().all()]
    whole = [name for name in ("school", "year") if scores[name].nunique(dropna=False) > 1]
    percents = {label(rate, lang): PERCENT for rate in RATES}

    def sheet(name: str, table: pd.DataFrame, **style: Any) -> Sheet:
        formats = percents | {label(each, lang): ONE_DECIMAL for each in _ONE_DECIMAL}
        own = {column: code for column, code in formats.items() if column in table}
        return Sheet(text(f"tables.sheet_{name}", lang), table, footer=footer, number_formats=own, **style)

    bands = [label("band", lang), *(text("words.item_band", lang, item=word(item)) for item in EVENTS)]
    hidden = [name for name in students if name.startswith(tuple(label(item, lang) for item in unused))]
    hidden.append(label("scored_by", lang))  # the same on every row, and in the footer
    return xlsx_bytes(
        [
            sheet("students", students, band_columns=bands, frozen_columns=2, folded_columns=hidden),
            sheet("classes", rate_table(scores, [*whole, "grade", "class_name"], lang)),
            sheet("grades", _grade_rates(scores, whole, lang)),
            sheet("averages", average_table(scores, [*whole, "grade", "sex"], lang)),
            sheet("problems", problem_table(results, lang)),
            sheet("about", _about(results, lang)),
        ]
    )


_ONE_DECIMAL = ("total", "standard_score", "earned", "bmi", "mean_total", "mean", "mean_points")


def _grade_rates(scores: pd.DataFrame, whole: list[str], lang: str) -> pd.DataFrame:
    """Each grade by sex, then as a whole, then everyone."""
    tables = [rate_table(scores, [*whole, *by], lang) for by in (["grade", "sex"], ["grade"], [])]
    keys = [label(name, lang) for name in ("grade", "sex")]
    for table in tables:
        for key in keys:
            table[key] = (
                table[key].astype("str").fillna(label("unknown", lang)) if key in table else text("tables.all", lang)
            )
    return pd.concat(tables, ignore_index=True)


def _about(results: Results, lang: str) -> pd.DataFrame:
    reading = results.reading
    lines = [("table", results.standard.name)]
    lines += [("rules", Message(f"tables.rule_{rule}")) for rule in ("total", "runs", "rates")]
    lines += [("rules", Message("tables.rule_missing_zero" if results.missing_zero else "tables.rule_missing"))]
    lines += [("filter", line) for line in filter_messages(results, lang).values()]
    lines += [("files", line) for line in tally_lines(results)]
    lines += [
        (
            "inferred",
            Message("tables.inference", place=place_name(*each[:2]), finding=each.finding, evidence=each.evidence),
        )
        for each in reading.inferences
        if each.subject not in ("column", "header_row")
    ]
    rows = dict.fromkeys((text(f"tables.about_{topic}", lang), line.text(lang)) for topic, line in lines)
    return pd.DataFrame(list(rows), columns=[text("tables.topic", lang), text("tables.detail", lang)], dtype="str")
