"""What a family's card says: one student's results, their own last year, and their next target."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from fitness.language import Message, label, text, word
from fitness.next_band import next_band_targets
from fitness.notation import class_text, result_text, unit_text
from fitness.reports.cards.typesetting import Page, printable
from fitness.reports.season import with_row_names, year_text
from fitness.reports.tables import scored_by
from fitness.reports.targets import result_with_unit
from fitness.results import Results
from fitness.standard.bands import BAND_COLOURS, BAND_FLOORS, BANDS
from fitness.standard.items import BODY, EVENTS, MEASURES, SCORED

Record = dict[str, Any]
_NOTHING = "—"


def band_of(points: float) -> str:
    return BANDS[sum(points >= floor for floor in BAND_FLOORS.values())]


def basis_text(results: Results, lang: str) -> str:
    return text("season.basis", lang, table=printable(scored_by(results).text(lang), 240))


def family_pages(results: Results, scores: pd.DataFrame, lang: str) -> Iterator[Page]:
    everyone = results.everyone
    theirs = everyone[everyone["student"].isin(scores["student"]) & everyone["year"].isin(scores["year"].dropna() - 1)]
    earlier = {(each["student"], each["year"] + 1): each for each in theirs.to_dict("records")}
    targets = next_band_targets(scores, results.standard).to_dict("index")
    common = _common(results, lang)
    for index, record in with_row_names(results, scores, lang).to_dict("index").items():
        before = earlier.get((record["student"], record["year"]))
        scorable = record["status"] in ("complete", "incomplete")
        weights = results.standard.weights[record["sex"], record["grade"]] if scorable else {}
        items = [item for item in SCORED if item in weights]
        owed = [item for item in items if math.isnan(record[f"{item}_points"])]
        yield common | {
            **_heading(record, lang),
            **_outcome(record, before, owed, lang),
            "rows": [_row(item, weights[item], record, before, lang) for item in items],
            "has_before": before is not None,
            "sums": _sums(record, lang) if scorable else "",
            **_next_step(record, targets.get(index), owed, lang),
        }


def _common(results: Results, lang: str) -> Page:
    floors = [0, *BAND_FLOORS.values()]
    words = ("title", "share", "this_year", "last_year", "private", "item_band", "chart")
    return {
        "words": {name: text(f"cards.{name}", lang) for name in words}
        | {name: label(name, lang) for name in ("item", "result", "points", "total")},
        "bands": [
            {"name": label(band, lang), "floor": floor, "colour": BAND_COLOURS[band]}
            for band, floor in zip(BANDS, floors, strict=True)
        ],
        "basis": basis_text(results, lang),
    }


def _heading(record: Record, lang: str) -> Page:
    facts = {
        "class_name": class_text(record["grade"], record["class_name"], lang),
        "sex": label(record["sex"], lang) if isinstance(record["sex"], str) else "",
        "student_id": record["student_id"],
    }
    return {
        "school": printable(record["school"], 60),
        "year": year_text(record["year"], lang),
        "name": printable(record["name"]) or text("cards.nameless", lang),
        "facts": [[label(name, lang), printable(value)] for name, value in facts.items() if value],
    }


def _outcome(record: Record, before: Record | None, owed: list[str], lang: str) -> Page:
    total, status = record["total"], record["status"]
    last = before["total"] if before else math.nan
    if status == "complete":
        again = record["make_up"] and record["band"] == "fail"
        said = [text("cards.about_fail_again" if again else f"cards.about_{record['band']}", lang)]
    elif status == "incomplete":
        key = "unusable" if record["unusable"] else "incomplete" if math.isnan(total) else "missing_zero"
        said = [text(f"cards.about_{key}", lang, items=list(map(word, owed)))]
    else:
        said = [text(f"cards.about_{status}", lang)]
    # A total with zeros for untested events says nothing of how the child has changed.
    comparable = status == "complete" and before is not None and before["status"] == "complete"
    if comparable:
        change = round(total - last, 1)
        key = "up" if change > 0 else "down" if change < 0 else "same"
        said.append(text(f"cards.change_{key}", lang, change=abs(change), last=last))
    if record["make_up"] and not math.isnan(record["earned"]):
        said.append(text("cards.with_make_up", lang))
    return {
        "total": _number(total),
        "total_text": _NOTHING if math.isnan(total) else f"{total:.1f}",
        "last_total": last if comparable else None,
        "band": None if math.isnan(total) else BANDS.index(record["band"]),
        "standing": label(status if math.isnan(total) else record["band"], lang),
        "said": said,
    }


def _number(value: float) -> float | None:
    return None if math.isnan(value) else value


def _row(item: str, weight: int, record: Record, before: Record | None, lang: str) -> Page:
    points, bonus = record[f"{item}_points"], record.get(f"{item}_bonus", 0)
    last_points = before[f"{item}_points"] if before else math.nan
    band = None if math.isnan(points) or item == "bmi" else BANDS.index(band_of(points))
    standing = record["bmi_grade"] if item == "bmi" else BANDS[band or 0]
    body = [result_with_unit(each, record[each], lang) for each in BODY] if item == "bmi" else []
    return {
        "item": label(item, lang),
        "detail": " · ".join(filter(None, body)),
        "share": f"{weight}%",
        "result": result_text(item, record[item]) or _NOTHING,
        "unit": "" if item == "bmi" or MEASURES[item].in_minutes or math.isnan(points) else unit_text(item, lang),
        "before": result_text(item, before[item]) if before and not math.isnan(last_points) else _NOTHING,
        "points": _number(points),
        "points_text": _NOTHING if math.isnan(points) else f"{points:.0f}" + (f" +{bonus:.0f}" if bonus > 0 else ""),
        "last_points": _number(last_points),
        "band": band,
        "standing": _NOTHING if math.isnan(points) else label(standing, lang),
    }


def _sums(record: Record, lang: str) -> str:
    key = "cards.sum_so_far" if math.isnan(record["total"]) else "cards.sum"
    return text(key, lang, standard=record["standard_score"], bonus=record["bonus"], total=record["earned"])


def _next_step(record: Record, target: Record | None, owed: list[str], lang: str) -> Page:
    steps: list[list[str]] = []
    if target and not math.isnan(target["target_total"]):
        heading = Message("cards.next_band", band=word(target["target_band"]))
        advice = Message("cards.advice_targets", total=target["target_total"], band=word(target["target_band"]))
        steps = [
            [label(item, lang), *(result_with_unit(item, each[item], lang) for each in (record, target))]
            for item in EVENTS
            if not math.isnan(target[item])
        ]
    elif record["status"] == "complete":
        heading, advice = Message("cards.next_step"), Message("cards.advice_keep_going")
    else:
        due = record["status"] in ("deferred", "untested") or (owed and not record["unusable"])
        heading, advice = Message("cards.next_step"), Message("cards.advice_test" if due else "cards.advice_ask")
    return {"next_heading": heading.text(lang), "advice": advice.text(lang), "steps": steps}
