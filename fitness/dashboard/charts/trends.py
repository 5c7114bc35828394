"""Lines across school years."""

from collections.abc import Sequence

import pandas as pd

from fitness.dashboard.charts.axes import name_axis, result_axis
from fitness.dashboard.charts.marks import Chart, Layers, layer
from fitness.dashboard.charts.theme import ACCENT
from fitness.dashboard.charts.wording import term, tooltips, with_figures

TREND_FIGURES = ("mean", "q1", "median", "q3")


def trend(boxes: pd.DataFrame, steps: Sequence[str], item: str, lang: str) -> Layers:
    """The mean at each of `steps`, which name the rows of `boxes`, over the range of the middle half."""
    worded = with_figures(boxes, item, TREND_FIGURES)[["count", *TREND_FIGURES]]
    drawn = worded.assign(step=list(steps), **{f"{name}_at": boxes[name] for name in ("mean", "q1", "q3")})
    low, high = boxes[["mean", "q1"]].min().min(), boxes[["mean", "q3"]].max().max()
    margin = (high - low) / 5 or 2

    def at(name: str) -> dict[str, object]:
        encoding = result_axis(name, item, low - margin, high + margin, lang, ticks=5)
        encoding["axis"] |= {"grid": True, "domain": False, "ticks": False}
        return encoding

    base = Chart().encode(
        x=name_axis("step", steps, labelOverlap=True), tooltip=tooltips(lang, *worded, step=term("group", lang))
    )
    return layer(
        base.mark_bar(color=ACCENT, opacity=0.14, width={"band": 0.4}).encode(y=at("q1_at"), y2="q3_at:Q"),
        base.mark_line(strokeWidth=2).encode(y=at("mean_at")),
        base.mark_circle(size=70, opacity=1).encode(y=at("mean_at")),
        base.mark_text(dy=-13, fontWeight=600).encode(y=at("mean_at"), text="mean:N"),
        data=drawn,
        height=290,
    )
