"""One student's score, taken apart: each result, the row that it reached, its share of the total and its source."""

import math
from collections.abc import Collection
from typing import Any

import pandas as pd

from fitness.dashboard.panels.scoring_tables import bmi_range
from fitness.language import Message, label, text, word
from fitness.notation import class_text, result_text
from fitness.reports.targets import result_with_unit
from fitness.results import Results
from fitness.standard.bands import BANDS, band_codes
from fitness.standard.items import BODY, EVENTS, MEASURES, SCORED
from fitness.standard.tables import Standard
from fitness.summary import counted_results


def peers_of(everyone: pd.DataFrame, record: int) -> pd.DataFrame:
    """The others of the same sex and grade, in the same school and year."""
    row, same = everyone.iloc[record], everyone.index != record
    for name in ("sex", "grade", "year", "school"):
        same &= (everyone[name].isna() if pd.isna(row[name]) else everyone[name].isin([row[name]])).to_numpy()
    return everyone[same]


def share_beaten(value: float, others: pd.Series, sign: int = 1) -> float:
    """Of those with a result, the share who did worse; NaN with nobody to compare."""
    others = others.dropna()
    return math.nan if math.isnan(value) or others.empty else float((sign * others < sign * value).mean())


def breakdown(results: Results, record: int, lang: str, entered: Collection[str] = ()) -> pd.DataFrame:
    """A row for height, weight and each item that counts. `entered` are those that the teacher typed."""
    row, peers = results.everyone.iloc[record], peers_of(results.everyone, record)
    weights = results.standard.weights.get((row["sex"], row["grade"]), {})
    held = [item for item in SCORED if item in weights or not math.isnan(row[item])]
    lines = []
    for item in (*BODY, *held):
        points = row.get(f"{item}_points", math.nan)
        scored = not math.isnan(points)
        beaten = math.nan
        if scored and item in EVENTS:
            beaten = share_beaten(row[item], counted_results(peers, item), MEASURES[item].sign)
        lines.append(
            {
                label("item", lang): label(item, lang),
                label("result", lang): result_with_unit(item, row[item], lang) or text("dashboard.no_result", lang),
                text("dashboard.row_reached", lang): _row_reached(results.standard, row, item, lang) if scored else "",
                label("points", lang): points,
                text("dashboard.level", lang): label(_level(row, item), lang) if scored else "",
                text("dashboard.counts_for", lang): _share(row, item, weights[item], lang) if scored else "",
                text("dashboard.beats", lang): "" if math.isnan(beaten) else f"{math.floor(beaten * 100)}%",
                text("dashboard.source", lang): _source(results, record, item, item in entered, lang),
            }
        )
    return pd.DataFrame(lines)


def _level(row: Any, item: str) -> str:
    return row["bmi_grade"] if item == "bmi" else BANDS[int(band_codes(row[f"{item}_points"]))]


def _row_reached(standard: Standard, row: Any, item: str, lang: str) -> str:
    if item == "bmi":
        return bmi_range(standard, row["sex"], row["grade"], row["bmi_grade"])
    limits = dict(standard.limits[item, row["sex"], row["grade"]])
    reached, short = ("≥", "<") if MEASURES[item].sign > 0 else ("≤", ">")
    if (points := int(row[f"{item}_points"])) in limits:
        return f"{reached} {result_text(item, limits[points])}"
    return text("dashboard.below_table", lang, limit=f"{short} {result_text(item, limits[min(limits)])}")


def _share(row: Any, item: str, weight: int, lang: str) -> str:
    share, bonus = f"× {weight}% = {row[f'{item}_points'] * weight / 100:g}", row.get(f"{item}_bonus", 0)
    return text("dashboard.with_bonus", lang, share=share, bonus=f"{bonus:g}") if bonus > 0 else share


def _source(results: Results, record: int, item: str, entered: bool, lang: str) -> str:
    if entered:
        return text("dashboard.entered", lang)
    if item == "bmi":
        return text("dashboard.from_body", lang)
    cell = results.reading.origin(record, item)
    if cell is None:
        return ""
    return cell.address if len(sheets_of(results, record)) == 1 else " · ".join(filter(None, (cell.address, *cell[:2])))


def sheets_of(results: Results, record: int) -> list[tuple[str, str]]:
    """The (file, sheet) pairs that a record's results come from."""
    cells = [results.reading.anchor(record), *(results.reading.origin(record, item) for item in MEASURES)]
    return list(dict.fromkeys(cell[:2] for cell in cells if cell))


def arithmetic(results: Results, record: int) -> Message:
    """The total as a sum, or why there is none."""
    row = results.everyone.iloc[record]
    if math.isnan(row["earned"]):
        return Message(f"dashboard.why_{row['status']}")
    weights = results.standard.weights[row["sex"], row["grade"]]
    points = {item: row[f"{item}_points"] for item in SCORED if item in weights}
    terms = [f"{each * weights[item] / 100:g}" for item, each in points.items() if not math.isnan(each)]
    exact = row["earned_hundredths"]
    values = {
        "terms": " + ".join([*terms, *[f"{row['bonus']:g}"] * int(row["bonus"] > 0)]) or "0",
        "sum": Message("dashboard.rounded", exact=exact / 100, to=row["earned"]) if exact % 10 else row["earned"],
        "missing": [word(item) for item, each in points.items() if math.isnan(each)],
    }
    key = "sum" if row["status"] == "complete" else "sum_so_far" if math.isnan(row["total"]) else "sum_with_zeros"
    return Message(f"dashboard.{key}", **values)


def years_of(everyone: pd.DataFrame, record: int) -> pd.DataFrame:
    own = everyone[everyone["student"] == everyone["student"].iat[record]]
    return own.sort_values(["year", "grade"], kind="stable")


def history_table(years: pd.DataFrame, lang: str) -> pd.DataFrame:
    rows = years.to_dict("records")
    columns = {
        label("year", lang): ["" if pd.isna(row["year"]) else str(row["year"]) for row in rows],
        label("class_name", lang): [class_text(row["grade"], row["class_name"], lang) for row in rows],
        label("total", lang): ["" if math.isnan(row["total"]) else f"{row['total']:.1f}" for row in rows],
        label("band", lang): [label(row["status" if math.isnan(row["total"]) else "band"], lang) for row in rows],
    }
    for item in (*BODY, *SCORED):
        if years[item].notna().any():
            columns[label(item, lang)] = [result_text(item, row[item]) for row in rows]
    return pd.DataFrame(columns)
