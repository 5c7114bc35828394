"""Altair's charts, without the checks against Vega-Lite's schema that would take most of a page's time.

The tests make those checks instead.
"""

from typing import Any, Self

import altair as alt
from altair.utils.schemapi import disable_debug_mode

disable_debug_mode()  # or each part is checked as it is made


class Chart(alt.Chart):
    def encode(self, **channels: Any) -> Self:  # type: ignore[override]
        """Altair would search the whole schema for the class of each part of a channel given as a string or a dict."""
        return super().encode(**{name: _channel(name, given) for name, given in channels.items()})


class Layers(alt.LayerChart):
    @classmethod
    def validate(cls, instance: dict[str, Any], schema: dict[str, Any] | None = None) -> None:
        """Streamlit's `to_dict` calls this, and cannot be told not to."""


def layer(*charts: Chart, **properties: Any) -> Layers:
    return Layers(layer=charts, **properties)


def _channel(name: str, given: Any) -> Any:
    if isinstance(given, list):
        return [_channel(name, each) for each in given]
    if isinstance(given, str):
        return getattr(alt, name.capitalize())(given)
    if isinstance(given, dict):
        kind = "Value" if "value" in given else "Datum" if "datum" in given else ""
        return getattr(alt, name.capitalize() + kind)(**given)
    return given
