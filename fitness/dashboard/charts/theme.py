"""What every chart shares: its look, the colours of bands, and the table that goes with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import altair as alt
import pandas as pd

from fitness.dashboard.charts.wording import term
from fitness.standard.bands import BAND_COLOURS

INK, MUTED, GRID, ACCENT, NEUTRAL = "#1F2937", "#5B6573", "#E9EDF2", "#2F6690", "#AEB8C4"

# The band colours are chosen against white, so the background is fixed whatever the page's theme.
_LOOK = {
    "background": "white",
    "font": '"Source Sans", "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif',
    "padding": {"left": 2, "right": 8, "top": 4, "bottom": 2},
    "view": {"stroke": None},
    "title": {
        "anchor": "start",
        "color": INK,
        "fontSize": 16,
        "fontWeight": 600,
        "limit": 430,  # a longer line would squeeze the chart
        "offset": 10,
        "subtitleColor": MUTED,
        "subtitleFontSize": 12,
        "subtitlePadding": 5,
    },
    "axis": {
        "domainColor": NEUTRAL,
        "gridColor": GRID,
        "labelColor": MUTED,
        "labelFontSize": 12,
        "tickColor": NEUTRAL,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": 400,
    },
    "axisBand": {"domain": False, "ticks": False, "labelColor": INK, "labelPadding": 6},
    "legend": {
        "labelColor": INK,
        "labelFontSize": 12,
        "offset": 8,
        "orient": "bottom",
        "symbolType": "square",
        "titleColor": MUTED,
        "titleFontWeight": 400,
    },
    "mark": {"color": ACCENT},
    "text": {"color": INK, "fontSize": 12},
}


@dataclass(frozen=True)
class Figure:
    """A chart with what is shown around it. All text is plain, and already in the reader's language."""

    title: str
    chart: Any  # any top-level Altair chart
    table: pd.DataFrame  # the data to download, with headers that a teacher reads
    subtitle: str = ""  # one short line: who is in the chart
    note: str = ""  # under the chart, where it can wrap

    def themed(self) -> Any:
        """The chart with its title and the shared look."""
        chart = self.chart.copy(deep=False)
        chart.title = {"text": self.title, **({"subtitle": self.subtitle} if self.subtitle else {})}
        chart.config = _LOOK
        return chart


def colour_by(field: str, lang: str, colours: Mapping[str, str] = BAND_COLOURS, legend: bool = True) -> alt.Color:
    """Colours for a field that holds the labels of bands, or of the keys of other `colours`."""
    scale = {"domain": [term(name, lang) for name in colours], "range": list(colours.values())}
    return alt.Color(field, type="nominal", scale=scale, legend={"title": None} if legend else None)


def ink_on(colour: str) -> str:
    """The colour of text that can be read on `colour`."""
    red, green, blue = bytes.fromhex(colour[1:])
    return "white" if 0.299 * red + 0.587 * green + 0.114 * blue < 140 else INK
