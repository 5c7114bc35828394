"""Heat maps: groups by items, correlations, and moves between bands. Every cell shows its number."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from fitness.dashboard.charts.axes import name_axis, rows_height
from fitness.dashboard.charts.marks import Chart, Layers, layer
from fitness.dashboard.charts.theme import INK
from fitness.dashboard.charts.wording import fractions, group_names, short_name, term, tooltips, whole_percent
from fitness.language import label, text
from fitness.standard.bands import BAND_COLOURS, BANDS
from fitness.standard.items import BODY, SCORED

# One hue that darkens into the colour of a fail, so it reads without colour too.
_WEAK_TO_STRONG = [BAND_COLOURS["fail"], "#EFA57A", "#FCEDE2", "#F5F7FA"]
_DOWN_TO_UP = {"domain": [-1, 0, 1], "range": ["#9B3A64", "#F4F5F7", "#23786A"]}
# Fixed, so that a shade means the same on every page of classes.
_HEAT_STOPS = {"mean_points": [35, 58, 72, 82], "pass_rate": [30, 65, 88, 100]}


def _grid(cells: pd.DataFrame, scale: dict[str, Any], legend: Any, **shared: Any) -> list[Chart]:
    """`cells` has a `value` to shade by, a `label`, and whether the shade is `dark`."""
    base = Chart(cells).encode(**shared)
    shade = {
        "field": "value",
        "type": "quantitative",
        "scale": scale | {"clamp": True, "interpolate": "rgb"},
        "legend": legend,
    }
    ink = {"condition": {"test": "datum.dark", "value": "white"}, "value": INK}
    return [
        base.mark_rect(stroke="white", strokeWidth=1.5).encode(fill=shade),
        base.mark_text().encode(text="label:N", color=ink),
    ]


def _legend(title: str) -> dict[str, Any]:
    return {"title": title, "titleOrient": "left", "gradientThickness": 8, "gradientLength": 150, "labelFontSize": 10}


def heat_map(points: pd.DataFrame, groups: pd.DataFrame, by: Sequence[str], measure: str, lang: str) -> Layers:
    """`item_points` for the rows of `groups`, whose index is their `place`. Weak is dark, and the weakest is boxed."""
    names = pd.Series(group_names(groups, by, lang), index=groups.index)
    points = points[points["place"].isin(groups.index)]
    items = [item for item in SCORED if item in set(points["item"])]
    value = points[measure] * (100 if measure == "pass_rate" else 1)
    stops = _HEAT_STOPS[measure]
    cells = pd.DataFrame(
        {
            "group": points["place"].map(names),
            "column": [short_name(item, lang) for item in points["item"]],
            "item": [label(item, lang) for item in points["item"]],
            "value": value.round(1),
            "label": points[measure].map(whole_percent if measure == "pass_rate" else "{:.0f}".format),
            "dark": value < (stops[0] + stops[1]) / 2,
            "weakest": points["weakest"] & (measure == "mean_points"),
            "mean_points": [f"{each:.1f}" for each in points["mean_points"]],
            "pass_rate": fractions(points["passed"], points["count"]),
        }
    )
    columns = [short_name(item, lang) for item in items]
    place = {
        "x": name_axis("column", columns, orient="top", labelFontSize=11, labelBaseline="top", labelPadding=30),
        "y": name_axis("group", names.tolist()),
        "tooltip": tooltips(lang, "item", "mean_points", "pass_rate", group=term(by[-1] if by else "group", lang)),
    }
    layers = _grid(cells, {"domain": stops, "range": _WEAK_TO_STRONG}, _legend(term(measure, lang)), **place)
    box = Chart(cells).transform_filter("datum.weakest").mark_rect(fill=None, stroke=INK, strokeWidth=1.3)
    return layer(*layers, box.encode(**place), height=rows_height(len(names), 125))


def correlation_grid(pairs: pd.DataFrame, lang: str) -> Layers:
    def names(side: str) -> list[str]:
        return [short_name(item, lang) for item in (*BODY, *SCORED) if item in set(pairs[side])]

    cells = pd.DataFrame(
        {
            "row": [short_name(item, lang) for item in pairs["item"]],
            "column": [short_name(item, lang) for item in pairs["other"]],
            "item": [label(item, lang) for item in pairs["item"]],
            "other": [label(item, lang) for item in pairs["other"]],
            "value": pairs["correlation"].round(3),
            "label": [f"{each:z.2f}" for each in pairs["correlation"]],
            "dark": pairs["correlation"].abs() > 0.65,
            "count": pairs["count"],
        }
    )
    one_line = f"replace(datum.label, '\\n', '{text('explore.word_gap', lang)}')"
    layers = _grid(
        cells,
        _DOWN_TO_UP,
        _legend(term("correlation", lang)),
        x=name_axis("column", names("other"), labelFontSize=11),
        y=name_axis("row", names("item"), labelExpr=one_line),
        tooltip=tooltips(lang, "item", "other", "count", label=term("correlation", lang)),
    )
    return layer(*layers, height=140 + 30 * len(names("item")))


def moves_grid(moves: pd.DataFrame, first: int, second: int, lang: str) -> Layers:
    """Students by their band in one year and in the next: green for a rise, plum for a fall."""
    direction = moves["move"].map({"up": 1, "same": 0, "down": -1})
    value = direction * (moves["count"] / max(1, moves["count"][direction != 0].max())) ** 0.5
    cells = pd.DataFrame(
        {
            **{side: [label(band, lang) for band in moves[side]] for side in ("before", "after")},
            "move": [term(move, lang) for move in moves["move"]],
            "value": value,
            "label": moves["count"].astype("str"),
            "dark": value.abs() > 0.65,
        }
    )
    bands = [label(band, lang) for band in BANDS]
    layers = _grid(
        cells,
        _DOWN_TO_UP,
        None,
        x=name_axis("after", bands, title=str(second)),
        y=name_axis("before", bands, title=str(first)),
        tooltip=tooltips(lang, "move", before=str(first), after=str(second), label=term("count", lang)),
    )
    return layer(*layers, height=290)
