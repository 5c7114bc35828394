"""Axes that several charts share."""

import math
from collections.abc import Sequence
from typing import Any

from fitness.dashboard.charts.wording import in_minutes, with_unit

_ROW_HEIGHT, _ROOMY_ROW_HEIGHT = 22, 34
_MINUTES_SECONDS = "floor(datum.value / 60) + \"'\" + pad(datum.value % 60, 2, '0', 'left')"
_TIME_STEPS = (1, 2, 5, 10, 15, 20, 30, 60, 120, 300)


def result_axis(field: str, item: str, low: float, high: float, lang: str, ticks: int = 8) -> dict[str, Any]:
    """An encoding in the item's unit, from `low` to `high`. Long runs read 4'13, with ticks on round times."""
    axis: dict[str, Any] = {"title": with_unit(item, lang), "grid": False, "tickCount": ticks, "format": "~f"}
    if in_minutes(item):
        step = next((step for step in _TIME_STEPS if (high - low) / step <= ticks), _TIME_STEPS[-1])
        values = list(range(math.ceil(low / step) * step, math.floor(high) + 1, step))
        axis |= {"values": values, "labelExpr": _MINUTES_SECONDS, "tickCount": len(values) + 1}
    scale = {"domain": [float(low), float(high)], "nice": False, "zero": False}
    return {"field": field, "type": "quantitative", "axis": axis, "scale": scale}


def count_axis(field: str, title: str, highest: float, headroom: float = 1.12) -> dict[str, Any]:
    """Whole students, with room above the tallest bar for a label."""
    axis = {"title": title, "format": "d", "tickCount": int(min(5, max(highest, 1))), "tickMinStep": 1}
    scale = {"domain": [0, float(max(highest, 1)) * headroom], "nice": False}
    return {"field": field, "type": "quantitative", "axis": axis | {"domain": False, "ticks": False}, "scale": scale}


def name_axis(field: str, names: Sequence[Any], **axis: Any) -> dict[str, Any]:
    """Names in the order given. A line break in one starts a second line."""
    settings = {"title": None, "labelAngle": 0, "labelLimit": 320, "labelExpr": "split(datum.label, '\\n')", **axis}
    return {"field": field, "type": "nominal", "scale": {"domain": list(names)}, "axis": settings}


def rows_height(rows: int, around: int) -> int:
    """The height of a chart of named rows. `around` is what its title, axis and legend take."""
    return around + max(rows * _ROW_HEIGHT, min(rows, 5) * _ROOMY_ROW_HEIGHT)
