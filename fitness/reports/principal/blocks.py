"""What a report is made of, and how its figures are written."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from fitness import summary
from fitness.language import label, text
from fitness.notation import class_text

# A figure about fewer students than this would come close to publishing one child's result.
SMALLEST_GROUP = 5
HIDDEN = "—"
NAVY, PALE = "#0B3C6F", "#A9B6C6"


class Series(NamedTuple):
    name: str
    values: Sequence[float]
    colour: str


class Chart(NamedTuple):
    """Horizontal bars, a group for each category."""

    title: str
    categories: Sequence[str]
    series: Sequence[Series]
    stacked: bool = False  # shares of a whole
    percent: bool = True


class Table(NamedTuple):
    columns: Mapping[str, Sequence[str]]


@dataclass
class Section:
    heading: str
    blocks: list[str | Chart | Table] = field(default_factory=list)
    headline: str = ""  # for the summary on the first page


class Outline(NamedTuple):
    title: str
    subtitles: list[str]
    footer: str
    summary_heading: str
    sections: list[Section]


def figure(value: float, code: str) -> str:
    return HIDDEN if math.isnan(value) else format(value, code)


def percents(values: Any) -> list[str]:
    return [figure(value, ".1%") for value in values]


def sentences(lang: str, *parts: str) -> str:
    return text("report.between_sentences", lang).join(filter(None, parts))


def group_names(table: pd.DataFrame, by: Sequence[str], lang: str) -> list[str]:
    def name(row: dict[str, Any]) -> str:
        if "class_name" in by:
            return class_text(row["grade"], row["class_name"], lang)
        known = {key: value for key in by if isinstance(value := row[key], str) and value}
        parts = [
            label("unknown", lang) if key not in known else known[key] if key == "school" else label(known[key], lang)
            for key in by
        ]
        return " ".join(parts) or text("tables.all", lang)

    return [name(row) for row in table.to_dict("records")]


def named_rates(scores: pd.DataFrame, by: Sequence[str], lang: str) -> pd.DataFrame:
    """`summary.rates` with each group's `name`, and NaN for the results of a group that is too small."""
    table = summary.rates(scores, by)
    table.loc[table["rated"] < SMALLEST_GROUP, [*summary.RATES[1:], "mean_total"]] = math.nan
    return table.assign(name=group_names(table, by, lang))


def rate_table(rates: pd.DataFrame, first: str, lang: str) -> Table:
    columns = {first: rates["name"].tolist()}
    columns |= {text(f"report.column_{name}", lang): rates[name].astype("str").tolist() for name in ("due", "rated")}
    columns |= {text(f"report.column_{name}", lang): percents(rates[name]) for name in summary.RATES}
    return Table(columns | {label("mean_total", lang): [figure(mean, ".1f") for mean in rates["mean_total"]]})
