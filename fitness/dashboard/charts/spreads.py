"""How one group's results are spread, with that group's limits drawn in."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from fitness.dashboard.charts.axes import count_axis, name_axis, result_axis, rows_height
from fitness.dashboard.charts.marks import Chart, Layers, layer
from fitness.dashboard.charts.theme import ACCENT, INK, MUTED, NEUTRAL, colour_by
from fitness.dashboard.charts.wording import (
    NO_FIGURE,
    fractions,
    group_names,
    term,
    tooltips,
    with_figures,
    with_unit,
)
from fitness.language import label, text
from fitness.notation import result_text
from fitness.standard.bands import BAND_COLOURS, BMI_COLOURS, BMI_GRADES
from fitness.standard.items import MEASURES
from fitness.summary.distributions import BODY_CELL, Limit

BOX_FIGURES = ("mean", "low", "q1", "median", "q3", "high")
_LIMIT_LINE: dict[str, Any] = {"color": INK, "strokeDash": [4, 3], "strokeWidth": 1}


def limit_text(item: str, limit: Limit, lang: str) -> str:
    if limit.points is None:
        # The label stands right of its line, so it names the BMI grade that starts there.
        return f"{label(BMI_GRADES[BMI_GRADES.index(limit.band) + 1], lang)} ≥ {limit.result + 0.1:.1f}"
    return text("explore.limit", lang, points=limit.points, result=result_text(item, limit.result))


def range_texts(item: str, bars: pd.DataFrame) -> list[str]:
    """What each bar of a histogram takes in: 4'01 – 4'10."""
    ends = zip(bars["low"], bars["high"], strict=True)
    return [" ~ ".join(dict.fromkeys(result_text(item, end) for end in pair)) for pair in ends]


def _colours(field: str, item: str, limits: Sequence[Limit], bands: pd.Series, lang: str) -> Any:
    if not limits and bands.isna().all():
        return alt.value(NEUTRAL)
    return colour_by(field, lang, BMI_COLOURS if item == "bmi" else BAND_COLOURS)


def _levels(bands: pd.Series, lang: str) -> list[str]:
    return [NO_FIGURE if pd.isna(band) else label(band, lang) for band in bands]


def histogram(bars: pd.DataFrame, item: str, limits: Sequence[Limit], lang: str) -> Layers:
    # A count of 4 stands over the tick at 4, not between 4 and 5.
    shift = 0.5 if item in MEASURES and MEASURES[item].unit == "count" else 0
    drawn = bars[["start", "end"]] - shift
    drawn = drawn.assign(
        count=bars["count"],
        level=_levels(bars["band"], lang),
        range=range_texts(item, bars),
        share=fractions(bars["count"], [bars["count"].sum()] * len(bars)),
    )
    marks = sorted(limits)
    places = [limit.result - shift for limit in marks]
    low, high = min([drawn["start"].min(), *places]), max([drawn["end"].max(), *places])
    x = result_axis("start", item, low - (high - low) / 40, high + (high - low) / 40, lang)
    tallest = bars["count"].max()
    y = count_axis("count", term("count_axis", lang), tallest, 1.38 if limits else 1.05)
    columns = Chart(drawn).mark_rect(stroke="white", strokeWidth=0.7)
    columns = columns.encode(
        x=x,
        x2="end:Q",
        y=y,
        y2={"datum": 0},
        color=_colours("level", item, limits, bars["band"], lang),
        tooltip=tooltips(lang, "level", "count", "share", range=with_unit(item, lang)),
    )
    if not limits:
        return layer(columns, height=320)
    # Like stairs: each label passes over the shorter lines to its right.
    lines = pd.DataFrame(
        {
            "start": places,
            "count": [tallest * (1.38 - 0.115 * step) for step in range(len(marks))],
            "limit": [limit_text(item, limit, lang) for limit in marks],
        }
    )
    base = Chart(lines).encode(x=x, y=y)
    rules = base.mark_rule(**_LIMIT_LINE).encode(y2={"datum": 0})
    labels = base.mark_text(align="left", baseline="top", dx=4, fontWeight=600).encode(text="limit:N")
    return layer(columns, rules, labels, height=320)


def points_bars(counts: pd.DataFrame, item: str, lang: str) -> Layers:
    drawn = counts[["points", "count"]].assign(
        level=_levels(counts["band"], lang),
        needed=[result_text(item, result) or NO_FIGURE for result in counts["result"]],
        share=fractions(counts["count"], [counts["count"].sum()] * len(counts)),
        label=[str(count or "") for count in counts["count"]],
    )
    base = Chart().encode(
        x=name_axis("points", counts["points"].tolist(), title=term("points_axis", lang), labelFontSize=10),
        y=count_axis("count", term("count_axis", lang), counts["count"].max()),
        tooltip=tooltips(lang, "points", "needed", "level", "count", "share"),
    )
    columns = base.mark_bar().encode(color=colour_by("level", lang))
    return layer(columns, base.mark_text(dy=-7, fontSize=10).encode(text="label:N"), data=drawn, height=290)


def box_plots(boxes: pd.DataFrame, by: Sequence[str], item: str, limits: Sequence[Limit], lang: str) -> Layers:
    names = group_names(boxes, by, lang)
    worded = with_figures(boxes, item, BOX_FIGURES)[["count", *BOX_FIGURES, "beyond"]]
    drawn = worded.assign(group=names, **{f"{name}_at": boxes[name] for name in BOX_FIGURES[1:]})
    places = [limit.result for limit in limits]
    low, high = min([boxes["low"].min(), *places]), max([boxes["high"].max(), *places])
    margin = (high - low) / 25 or 1

    def at(name: str) -> dict[str, Any]:
        return result_axis(name, item, low - margin, high + margin, lang)

    base = Chart(drawn).encode(y=name_axis("group", names), tooltip=tooltips(lang, *worded, group=term(by[-1], lang)))
    layers = [
        base.mark_rule(color=MUTED).encode(x=at("low_at"), x2="high_at:Q"),
        base.mark_bar(size=13, color="#D5DEE8", stroke=MUTED, strokeWidth=0.8).encode(x=at("q1_at"), x2="q3_at:Q"),
        base.mark_tick(size=13, thickness=2.5, color=ACCENT, opacity=1).encode(x=at("median_at")),
    ]
    if limits:
        lines = pd.DataFrame(
            {
                "at": places,
                "points": [limit.points for limit in limits],
                "limit": [limit_text(item, limit, lang) for limit in limits],
            }
        )
        marks = Chart(lines).encode(x=at("at"), tooltip=tooltips(lang, limit=term("needed", lang)))
        layers += [marks.mark_rule(**_LIMIT_LINE), marks.mark_text(y=-8, fontSize=11).encode(text="points:N")]
    return layer(*layers, height=rows_height(len(names), 115))


def body_texts(cells: pd.DataFrame) -> pd.DataFrame:
    """`body_cells` with each corner written as its range."""
    return cells.assign(
        **{side: [f"{low:.0f} ~ {low + BODY_CELL - 0.1:.1f}" for low in cells[side]] for side in ("height", "weight")}
    )


def height_against_weight(cells: pd.DataFrame, curves: pd.DataFrame, lang: str) -> Layers:
    """A dot for each square of `body_cells`, as large as its count, under the curves of the BMI limits."""
    drawn = body_texts(cells)[["height", "weight", "count"]].assign(
        x=cells["height"] + BODY_CELL / 2, y=cells["weight"] + BODY_CELL / 2, level=_levels(cells["bmi_grade"], lang)
    )
    x = result_axis("x", "height", drawn["x"].min() - 3, drawn["x"].max() + 3, lang)
    weights = pd.concat([drawn["y"], curves["weight"].astype(float)])
    y = result_axis("y", "weight", weights.min() - 3, weights.max() + 3, lang, ticks=6)
    most = max(4, int(cells["count"].max()))
    # The more students, the smaller the dots, so that neighbours stay apart.
    size = {"domain": [1, most], "range": [55, 140] if len(cells) < 60 else [22, 90] if len(cells) < 200 else [12, 60]}
    dots = Chart(drawn.sort_values("count", ascending=False)).mark_circle(opacity=0.9, stroke=MUTED, strokeWidth=0.3)
    dots = dots.encode(
        x=x,
        y=y,
        size={"field": "count", "type": "quantitative", "scale": size, "legend": None},
        color=_colours("level", "bmi", (), cells["bmi_grade"], lang),
        tooltip=tooltips(lang, "level", "count", height=with_unit("height", lang), weight=with_unit("weight", lang)),
    )
    if curves.empty:
        return layer(dots, height=340)
    lines = pd.DataFrame({"x": curves["height"], "y": curves["weight"], "bmi": curves["bmi"].map("BMI {:.1f}".format)})
    bounds = Chart(lines).mark_line(**_LIMIT_LINE).encode(x=x, y=y, detail="bmi:N")
    names = Chart(lines.drop_duplicates("bmi", keep="last")).mark_text(align="left", dx=4, fontSize=11)
    return layer(dots, bounds, names.encode(x=x, y=y, text="bmi:N"), height=340)
