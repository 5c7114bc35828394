"""Charts that judge the ensembles: side by side, one in detail, and over a sweep."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from fitness.dashboard.charts.axes import name_axis
from fitness.dashboard.charts.marks import Chart, layer
from fitness.dashboard.charts.theme import ACCENT, INK, NEUTRAL, Figure
from fitness.language import Message, label, text, word
from fitness.prediction.evaluation import Measure
from fitness.reports.predictions import confusion_table, heading, measure_cells
from fitness.standard.bands import BANDS

_HEIGHT = 270
_FEATURES_SHOWN = 8
_FORMATS = {"accuracy": ".1%", "log_loss": ".3f"}


def number(field: str, title: str, shown: str) -> dict[str, Any]:
    """A tooltip's line, in a d3 format."""
    return {"field": field, "type": "quantitative", "title": title, "format": shown}


def _axis(field: str, title: str, shown: str, **scale: Any) -> dict[str, Any]:
    return {
        "field": field,
        "type": "quantitative",
        "title": title,
        "axis": {"format": shown, "tickCount": 5},
        "scale": scale,
    }


def side_by_side(measures: dict[str, Measure], kind: str, subtitle: str, lang: str) -> Figure:
    """Accuracy with its interval, or log loss, for named predictors. The simple rules are grey."""
    table = pd.DataFrame(
        [{heading("predictor", lang): name, **measure_cells(each, lang)} for name, each in measures.items()]
    )
    rows = [
        {"name": name, "value": getattr(each, kind), "low": each.low, "high": each.high}
        | {"colour": ACCENT if each.predictor == "model" else NEUTRAL}
        for name, each in measures.items()
    ]
    title, shown = heading(kind, lang), _FORMATS[kind]
    tips = [{"field": "name", "type": "nominal", "title": heading("predictor", lang)}, number("value", title, shown)]
    base = Chart(pd.DataFrame(rows)).encode(y=name_axis("name", list(measures)), tooltip=tips)
    colour, figures = alt.Color("colour:N", scale=None), alt.Text("value:Q", format=shown)
    if kind == "accuracy":
        x = _axis("value", title, ".0%", zero=False, padding=48)
        layers = [
            base.mark_rule(strokeWidth=2).encode(x=x | {"field": "low"}, x2="high", color=colour),
            base.mark_circle(size=110, opacity=1).encode(x=x, color=colour),
            base.mark_text(align="left", dx=6).encode(x=x | {"field": "high"}, text=figures),
        ]
    else:
        x = _axis("value", title, ".1f", domain=[0, 1.18 * max(each.log_loss for each in measures.values())])
        layers = [
            base.mark_bar(height=16).encode(x=x, color=colour),
            base.mark_text(align="left", dx=5).encode(x=x, text=figures),
        ]
    key = "accuracy" if kind == "accuracy" else "loss"
    chart = layer(*layers).properties(height=_HEIGHT)
    return Figure(text(f"lab.{key}_title", lang), chart, table, subtitle, text(f"lab.{key}_note", lang))


def reliability(curves: dict[str, pd.DataFrame], subtitle: str, lang: str) -> Figure:
    """`curves` are a model's and then its baseline's."""
    titles = {
        "name": heading("predictor", lang),
        "predicted": text("lab.predicted_risk", lang),
        "observed": text("lab.observed_risk", lang),
        "count": heading("records", lang),
    }
    rows = pd.concat([curve.assign(name=name) for name, curve in curves.items()], ignore_index=True)[list(titles)]
    x, y = (_axis(field, titles[field], ".0%", domain=[0, 1]) for field in ("predicted", "observed"))
    diagonal = Chart(pd.DataFrame({"predicted": [0, 1], "observed": [0, 1]}))
    lines = (
        Chart(rows)
        .mark_line(point=True)
        .encode(
            x=x,
            y=y,
            color=alt.Color("name:N", scale={"domain": list(curves), "range": [ACCENT, NEUTRAL]}, title=None),
            tooltip=[number(field, titles[field], "d" if field == "count" else ".1%") for field in list(titles)[1:]],
        )
    )
    chart = (diagonal.mark_line(strokeDash=[4, 4], color=INK, strokeWidth=1).encode(x=x, y=y) + lines).properties(
        height=_HEIGHT + 40
    )
    table = rows.round(3).rename(columns=titles)
    return Figure(text("lab.reliability_title", lang), chart, table, subtitle, text("lab.reliability_note", lang))


def confusion(measure: Measure, subtitle: str, lang: str) -> Figure:
    bands, counts = [label(band, lang) for band in BANDS], np.array(measure.confusion)
    cells = pd.DataFrame(
        {
            "actual": np.repeat(bands, len(bands)),
            "band": bands * len(bands),
            "count": counts.ravel(),
            "share": (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).ravel(),
        }
    )
    sides = [{"field": name, "type": "nominal", "title": heading(name, lang)} for name in ("actual", "band")]
    base = Chart(cells).encode(
        y=name_axis("actual", bands, title=heading("actual", lang)),
        x=name_axis("band", bands, title=heading("band", lang)),
        tooltip=[*sides, number("count", heading("records", lang), "d")],
    )
    shade = alt.Color("share:Q", scale={"domain": [0, 1], "range": ["#F5F8FB", ACCENT]}, legend=None)
    ink = alt.when(alt.datum.share > 0.55).then(alt.value("white")).otherwise(alt.value(INK))
    chart = base.mark_rect(stroke="white").encode(color=shade) + base.mark_text(fontSize=14).encode(
        text="count:Q", color=ink
    )
    title, note = text("lab.confusion_title", lang), text("lab.confusion_note", lang)
    return Figure(title, chart.properties(height=_HEIGHT + 40), confusion_table(measure, lang), subtitle, note)


def importance(shares: pd.Series, kind: str, subtitle: str, lang: str) -> Figure:
    """`kind` is "importance" for shares of the splits' gain, or "reliance" for rises in log loss."""
    shown = ".1%" if kind == "importance" else ".3f"
    names = [_feature_name(feature).text(lang) for feature in shares.index]
    rows = pd.DataFrame({"name": names, "share": shares.to_numpy().round(4)})
    titles = {"name": text("lab.feature", lang), "share": text(f"lab.{kind}", lang)}
    base = Chart(rows.head(_FEATURES_SHOWN)).encode(
        y=name_axis("name", names[:_FEATURES_SHOWN]),
        x=_axis("share", titles["share"], shown, domain=[0, 1.25 * float(shares.max()) or 1]),
        tooltip=[number("share", titles["share"], shown)],
    )
    chart = base.mark_bar(height=15) + base.mark_text(align="left", dx=5).encode(text=alt.Text("share:Q", format=shown))
    title, note = text(f"lab.{kind}_title", lang), text(f"lab.{kind}_note", lang)
    return Figure(title, chart.properties(height=_HEIGHT + 20), rows.rename(columns=titles), subtitle, note)


def _feature_name(feature: str) -> Message:
    family, _, slot = feature.partition(":")
    return Message(f"lab.feature_{family}", item=word(slot) if slot else "")


def swept(folds: pd.DataFrame, setting: str, kind: str, boxes: bool, subtitle: str, lang: str) -> Figure:
    """A sweep's accuracy or log loss: the folds' mean as a line, or the folds as box plots."""
    titles = {"value": text(f"lab.{setting}", lang), "fold": text("lab.fold", lang), kind: heading(kind, lang)}
    rows = folds[list(titles)] if boxes else folds.groupby("value", as_index=False)[kind].mean()
    x = {"field": "value", "type": "ordinal", "title": titles["value"], "axis": {"labelAngle": 0}}
    y = _axis(kind, titles[kind], ".2~%" if kind == "accuracy" else ".4~f", zero=False, padding=12)
    if boxes:
        chart = Chart(rows.round(4)).mark_boxplot(extent="min-max", size=24, color=ACCENT).encode(x=x, y=y)
    else:
        tips = [number("value", titles["value"], "~g"), number(kind, titles[kind], _FORMATS[kind])]
        chart = Chart(rows).mark_line(point=True).encode(x=x, y=y, tooltip=tips)
    title = text("lab.folds_title" if boxes else "lab.mean_title", lang, measure=titles[kind])
    return Figure(title, chart.properties(height=_HEIGHT - 40), rows.round(4).rename(columns=titles), subtitle)
