"""Graduation scores as a table, with the missing years said."""

from typing import Any

import pandas as pd

from fitness.graduation import GRADUATION_FLOOR, graduation_scores
from fitness.language import Message, label, refusal, text, word
from fitness.reports.spreadsheet import ONE_DECIMAL, Sheet, xlsx_bytes
from fitness.reports.tables import identity_table, scored_by
from fitness.results import Results
from fitness.standard.grades import GRADES, STAGES


def graduation_table(results: Results, lang: str) -> pd.DataFrame:
    """A row for each student and stage that the filters keep. Their earlier years count whatever the filters."""
    found = graduation_scores(results.scores, results.everyone)
    if found.empty:
        raise refusal("season.nobody" if results.scores.empty else "targets.no_grade")
    own = results.scores.loc[found.index]
    notes = [_note(row, grade, lang) for row, grade in zip(found.to_dict("records"), own["grade"], strict=True)]
    columns = {
        **{
            text("targets.grade_total", lang, grade=word(grade)): found[f"{grade}_total"].array
            for grade in GRADES
            if f"{grade}_total" in found
        },
        text("targets.graduation_score", lang): found["graduation_score"].array,
        text("targets.graduation_band", lang): found["graduation_band"].array.rename_categories(
            lambda band: label(band, lang)
        ),
        label("note", lang): pd.array(notes, dtype="str"),
        label("scored_by", lang): scored_by(results).text(lang),
    }
    return identity_table(own, lang).assign(**columns)


def graduation_workbook(results: Results, table: pd.DataFrame, lang: str) -> bytes:
    """A `graduation_table`, ready to print: those who have reached a final grade, and on another sheet the rest."""
    final = table[label("grade", lang)].isin([label(grades[-1], lang) for grades in STAGES.values()])
    parts = {"graduation": table[final], "not_final": table[~final]}
    return xlsx_bytes([graduation_sheet(results, part, lang, name) for name, part in parts.items() if len(part)])


def graduation_sheet(results: Results, table: pd.DataFrame, lang: str, name: str = "graduation") -> Sheet:
    return Sheet(
        text(f"targets.sheet_{name}", lang),
        table,
        footer=text("season.basis", lang, table=scored_by(results)),
        band_columns=[text("targets.graduation_band", lang)],
        number_formats=dict.fromkeys(table.select_dtypes(float), ONE_DECIMAL),
        frozen_columns=2,
        folded_columns=[label("scored_by", lang)],
    )


def _note(row: dict[str, Any], own_grade: str, lang: str) -> str:
    grades = STAGES[row["stage"]]
    missing = [
        Message(
            "targets.missing_year",
            grade=word(grade),
            why=Message("targets.no_record") if pd.isna(status := row[f"{grade}_status"]) else word(status),
        )
        for grade in grades[: grades.index(own_grade) + 1]
        if pd.isna(row[f"{grade}_total"])
    ]
    notes = [
        text("targets.not_reached", lang, grade=word(grades[-1])) if own_grade != grades[-1] else "",
        text("targets.missing_years", lang, years=missing) if missing else "",
        text("targets.below_floor", lang, floor=GRADUATION_FLOOR) if row["below_floor"] else "",
    ]
    return text("targets.separator", lang).join(filter(None, notes))
