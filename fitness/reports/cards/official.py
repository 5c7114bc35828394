"""What the registration card (登记卡) says: a student's years of one stage, side by side."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitness.graduation import graduation_score, stage_years
from fitness.language import label, text, word
from fitness.notation import class_text, result_text, unit_text
from fitness.reports.cards.family import Record, band_of, basis_text
from fitness.reports.cards.typesetting import Page, printable
from fitness.reports.season import year_text
from fitness.results import Results
from fitness.standard.grades import STAGE_OF, STAGES
from fitness.standard.items import SCORED

_YEARS_ON_A_PRIMARY_CARD = 2
_WORDS = ("official_title", "indicators", "bonus_indicators", "year_total", "year_band", "item_band", "seal", "date")
_SIGNERS = ("pe_teacher", "class_teacher", "parent")


def official_pages(results: Results, scores: pd.DataFrame, lang: str) -> Iterator[Page]:
    """For records whose sex and grade are known."""
    theirs = results.everyone[results.everyone["student"].isin(scores["student"])]
    history = [*theirs.to_dict("records"), None]  # row -1 is a year with no record
    stages = {STAGE_OF[grade] for grade in scores["grade"]}
    rows = {stage: stage_years(scores, theirs, stage) for stage in stages}
    words = {name: text(f"cards.{name}", lang) for name in _WORDS}
    words |= {name: label(name, lang) for name in ("school", "result", "points", "standard_score", "bonus")}
    common = {
        "words": words,
        "signers": [text(f"cards.sign_{signer}", lang) for signer in _SIGNERS],
        "basis": basis_text(results, lang),
    }
    for place, record in enumerate(scores.to_dict("records")):
        stage = STAGE_OF[record["grade"]]
        years = {grade: history[row] for grade, row in zip(STAGES[stage], rows[stage][place], strict=True)}
        yield common | _page(results, record, years, lang)


def _page(results: Results, record: Record, stage: dict[str, Record | None], lang: str) -> Page:
    grades, name = list(stage), label(STAGE_OF[record["grade"]], lang)
    if STAGE_OF[record["grade"]] == "primary":
        first = grades.index(record["grade"]) // _YEARS_ON_A_PRIMARY_CARD * _YEARS_ON_A_PRIMARY_CARD
        grades = grades[first : first + _YEARS_ON_A_PRIMARY_CARD]
        name = text("cards.primary_card", lang, first=first + 1, last=first + len(grades))
    years, groups = [stage[grade] for grade in grades], [(record["sex"], grade) for grade in grades]
    items = [item for item in SCORED if any(item in results.standard.weights[group] for group in groups)]
    with_bonus = [item for item in items if any((item, *group) in results.standard.bonus_margins for group in groups)]
    facts = {
        "name": record["name"],
        "sex": label(record["sex"], lang),
        "school_number": record["school_number"] or record["student_id"],
        "class_name": class_text(record["grade"], record["class_name"], lang),
        "ethnicity": _last_known(stage, "ethnicity"),
        "birth_date": _last_known(stage, "birth_date"),
    }
    return {
        "stage": name,
        "school": printable(record["school"], 60),
        "facts": [[label(field, lang), printable(value)] for field, value in facts.items()],
        "years": [_year(grade, stage[grade], lang) for grade in grades],
        "items": [[_item_name(item, lang), *(_item_cells(item, each, lang) for each in years)] for item in items],
        "bonuses": [[_item_name(item, lang), *(_bonus_cells(item, each) for each in years)] for item in with_bonus],
        "graduation": _graduation(record, stage, lang) if grades[-1] == list(stage)[-1] else None,
    }


def _last_known(stage: dict[str, Record | None], field: str) -> str:
    return next((year[field] for year in reversed(stage.values()) if year and year[field]), "")


def _item_name(item: str, lang: str) -> str:
    return text("cards.item_with_unit", lang, item=word(item), unit=unit_text(item, lang))


def _year(grade: str, record: Record | None, lang: str) -> Page:
    """A year without a total says why, and shows no sum that could be taken for one."""
    shown = {"grade": label(grade, lang), "year": "", "standard_score": "", "total": "", "band": ""}
    if record is None:
        return shown
    shown |= {"year": year_text(record["year"], lang), "band": label(record["status"], lang)}
    if not math.isnan(record["total"]):
        marks = [word(mark) for mark in ("incomplete", "make_up") if record["status"] == mark or record.get(mark)]
        total = f"{record['total']:.1f}"
        shown |= {
            "standard_score": f"{record['standard_score']:.1f}",
            "total": text("cards.marked", lang, value=total, marks=marks) if marks else total,
            "band": label(record["band"], lang),
        }
    return shown


def _item_cells(item: str, record: Record | None, lang: str) -> list[str]:
    if record is None or math.isnan(points := record[f"{item}_points"]):
        return ["", "", ""]
    band = record["bmi_grade"] if item == "bmi" else band_of(points)
    return [result_text(item, record[item]), f"{points:.0f}", label(band, lang)]


def _bonus_cells(item: str, record: Record | None) -> list[str]:
    if record is None or math.isnan(bonus := record[f"{item}_bonus"]):
        return ["", ""]
    return [result_text(item, record[item]), f"{bonus:.0f}"]


def _graduation(record: Record, stage: dict[str, Record | None], lang: str) -> list[str]:
    totals = {grade: year["total"] if year else math.nan for grade, year in stage.items()}
    score = graduation_score(np.array([list(totals.values())]))[0]
    if not math.isnan(score):
        shown = text("cards.marked", lang, value=f"{score:.1f}", marks=word(band_of(score)))
    elif record["grade"] == list(stage)[-1]:
        shown = text("targets.missing_years", lang, years=[word(each) for each in totals if math.isnan(totals[each])])
    else:
        shown = ""
    return [text("targets.graduation_score", lang), shown]
