"""How students divide among bands or BMI grades: a pie, bars, and stacked bars that compare groups."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from fitness.dashboard.charts.axes import count_axis, name_axis, rows_height
from fitness.dashboard.charts.marks import Chart, Layers, layer
from fitness.dashboard.charts.theme import MUTED, colour_by, ink_on
from fitness.dashboard.charts.wording import fractions, group_names, percent, term, tooltips, whole_percent
from fitness.language import text

Colours = Mapping[str, str]  # a count's column → its colour

# A wide block names its band too, for grey print; a narrow one has room for nothing.
_ROOM = "(datum.end - datum.start) * width"
_FITTING_LABEL = f"{_ROOM} > 120 ? datum.level + ' ' + datum.label : {_ROOM} > 24 ? datum.label : ''"


def share_table(counts: pd.DataFrame, colours: Colours, kind: str) -> pd.DataFrame:
    """One row of counts, turned into a row for each band: `kind`, count and share."""
    table = pd.DataFrame({kind: list(colours), "count": counts[list(colours)].iloc[0].to_numpy(int)})
    return table.assign(share=table["count"] / table["count"].sum())


def _parts(counts: pd.DataFrame, colours: Colours, lang: str) -> pd.DataFrame:
    """A row for each row of counts and each band, with where it starts and ends in its row, from 0 to 1."""
    numbers = counts[list(colours)].to_numpy(int)
    wholes = numbers.sum(axis=1).repeat(len(colours))
    count, divisor = numbers.ravel(), np.maximum(wholes, 1)
    end = numbers.cumsum(axis=1).ravel() / divisor
    return pd.DataFrame(
        {
            "level": [term(name, lang) for name in colours] * len(counts),
            "ink": [ink_on(colour) for colour in colours.values()] * len(counts),
            "count": count,
            "share": fractions(count, wholes),
            "start": end - count / divisor,
            "middle": end - count / divisor / 2,
            "end": end,
        }
    )


def pie(counts: pd.DataFrame, colours: Colours, lang: str, height: int = 270) -> Layers:
    """A ring with the head count in its middle. The legend gives each band's count and share."""
    parts = _parts(counts, colours, lang)
    whole = int(parts["count"].sum())
    parts["entry"] = [
        text("explore.pie_entry", lang, band=level, count=count, share=percent(count, whole))
        for level, count in zip(parts["level"], parts["count"], strict=True)
    ]
    radius = "min(width, height) / 2"
    legend = {"title": None, "orient": "right", "padding": 14, "rowPadding": 12, "labelFontSize": 13, "labelLimit": 220}
    ring = Chart(parts).mark_arc(innerRadius={"expr": f"0.6 * {radius}"}, stroke="white", strokeWidth=1.5)
    ring = ring.encode(
        theta={"field": "count", "type": "quantitative", "stack": True},
        order={"field": "middle", "type": "quantitative"},
        color={
            "field": "entry",
            "type": "nominal",
            "scale": {"domain": parts["entry"].tolist(), "range": list(colours.values())},
            "legend": legend,
        },
        tooltip=tooltips(lang, "level", "count", "share"),
    )
    middle = Chart(pd.DataFrame({"count": [whole]}))
    number = middle.mark_text(fontSize=24, fontWeight=600, dy=-6).encode(text="count:Q")
    unit = middle.mark_text(text=text("explore.unit_students", lang), color=MUTED, dy=16)
    return layer(ring, number, unit, height=height)


def bars(counts: pd.DataFrame, colours: Colours, lang: str, height: int = 270) -> Layers:
    parts = _parts(counts, colours, lang)
    base = Chart().encode(
        x=name_axis("level", parts["level"].tolist()),
        y=count_axis("count", term("count_axis", lang), parts["count"].max()),
        tooltip=tooltips(lang, "level", "count", "share"),
    )
    columns = base.mark_bar(width={"band": 0.7}).encode(color=colour_by("level", lang, colours, legend=False))
    return layer(columns, base.mark_text(dy=-8).encode(text="count:Q"), data=parts, height=height)


def stacked_height(rows: int) -> int:
    return rows_height(rows, 125)


def stacked(counts: pd.DataFrame, by: Sequence[str], colours: Colours, lang: str, least_height: int = 0) -> Layers:
    """A bar of 100% for each row of counts, with its denominator at its end."""
    names, parts = group_names(counts, by, lang), _parts(counts, colours, lang)
    wholes = counts[list(colours)].sum(axis=1)
    parts["group"] = np.repeat(names, len(colours))
    parts["label"] = [whole_percent(share) for share in parts["end"] - parts["start"]]
    shown = ["level", "count", "share"]
    if "left_out" in counts:
        parts["left_out"] = counts["left_out"].to_numpy().repeat(len(colours))
        shown.append("left_out")
    axis = {
        "format": "%",
        "values": [0, 0.25, 0.5, 0.75, 1],
        "title": None,
        "orient": "top",
        "domain": False,
        "grid": False,
    }
    share = {"type": "quantitative", "scale": {"domain": [0, 1]}, "axis": axis | {"ticks": False, "minExtent": 34}}
    rows = name_axis("group", names)
    base = Chart(parts[parts["count"] > 0]).encode(
        y=rows, tooltip=tooltips(lang, *shown, group=term(by[-1] if by else "group", lang))
    )
    blocks = base.mark_bar(stroke="white", strokeWidth=0.5, height={"band": 1 if len(names) > 2 else 0.6}).encode(
        x={"field": "start", **share}, x2="end:Q", color=colour_by("level", lang, colours)
    )
    labels = (
        base.transform_calculate(fitting=_FITTING_LABEL)
        .mark_text(fontSize=11)
        .encode(
            x={"field": "middle", **share},
            text="fitting:N",
            color={"field": "ink", "type": "nominal", "scale": None},
        )
    )
    ends = pd.DataFrame({"group": names, "of": [text("explore.of_students", lang, count=n) for n in wholes]})
    denominators = Chart(ends).mark_text(x="width", align="left", dx=5, color=MUTED, fontSize=11)
    return layer(
        blocks, labels, denominators.encode(y=rows, text="of:N"), height=max(stacked_height(len(names)), least_height)
    )
