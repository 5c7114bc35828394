"""One round of AdaBoost: its tree, its say, and what it does to the students' weights."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from fitness.dashboard.charts.marks import Chart, layer
from fitness.dashboard.charts.methods import number
from fitness.dashboard.charts.theme import ACCENT, GRID, INK, MUTED, NEUTRAL, Figure
from fitness.language import text, word
from fitness.notation import result_text, unit_text
from fitness.prediction.lab import Walkthrough
from fitness.standard.bands import BAND_COLOURS

_HEIGHT = 230
_WRONG = BAND_COLOURS["fail"]
_LEAF_COLOURS = (BAND_COLOURS["pass"], "#BFDDF2")


def tree(watched: Walkthrough, place: int, lang: str) -> Figure:
    nodes, depth = _nodes(watched, place, lang), max(watched.rounds[place].tree.max_depth, 1)
    x = alt.X("x:Q", scale={"domain": [0, 1]}, axis=None)
    y = alt.Y("y:Q", scale={"domain": [depth + 0.3, -0.3], "nice": False}, axis=None)
    titles = {"words": text("lab.node", lang), "share": text("lab.weight_share", lang)}
    branches, boxes = (
        Chart(nodes.iloc[1:]),
        Chart(nodes).encode(tooltip=[number("share", titles["share"], ".0%")]),
    )
    halfway = branches.transform_calculate(x="(datum.x + datum.from_x) / 2", y="datum.y - 0.5")
    framed = boxes.transform_calculate(x="datum.x - datum.half", right="datum.x + 2 * datum.half")
    chart = layer(
        branches.mark_rule(color=NEUTRAL, strokeWidth=1.5).encode(x=x, y=y, x2="from_x", y2="from_y"),
        halfway.mark_circle(size=520, color="white", opacity=1).encode(x=x, y=y),
        halfway.mark_text(color=MUTED).encode(x=x, y=y, text="answer:N"),
        framed.mark_bar(height=30, cornerRadius=6, orient="horizontal").encode(
            x=x, x2="right", y=y, color=alt.Color("colour:N", scale=None)
        ),
        boxes.mark_text().encode(x=x, y=y, text="words:N"),
    )
    table = nodes[list(titles)].round(3).rename(columns=titles)
    return Figure(text("lab.tree_title", lang, round=place + 1), chart.properties(height=_HEIGHT), table)


def _nodes(watched: Walkthrough, place: int, lang: str) -> pd.DataFrame:
    """Each node with its words and its position: a child takes half of its parent's width."""
    grown = watched.rounds[place].tree
    nodes: dict[int, dict[str, Any]] = {0: {"x": 0.5, "y": 0, "from_x": 0.5, "from_y": 0, "answer": ""}}
    rows = []
    for node in range(grown.node_count):  # a parent comes before its children
        own, left = nodes[node], int(grown.children_left[node])
        x, y = own["x"], own["y"]
        if left < 0:
            reaches = int(grown.value[node].argmax())
            words = text(("lab.falls_short", "lab.reaches")[reaches], lang, band=word(watched.band))
            look = {"colour": _LEAF_COLOURS[reaches], "half": 0.115}
        else:
            words, look = (
                _split(watched, grown.feature[node], grown.threshold[node], lang),
                {"colour": GRID, "half": 0.23},
            )
            for child, side, answer in ((left, -1, "yes"), (left + 1, 1, "no")):
                position = {"x": x + side * 0.25 / 2**y, "y": y + 1, "from_x": x, "from_y": y}
                nodes[child] = position | {"answer": text(f"lab.{answer}", lang)}
        share = grown.weighted_n_node_samples[node] / grown.weighted_n_node_samples[0]
        rows.append(own | look | {"words": words, "share": share})
    return pd.DataFrame(rows)


def _split(watched: Walkthrough, feature: int, threshold: float, lang: str) -> str:
    """The threshold lies between two results; the lower of them says the same in a teacher's notation."""
    item, results = watched.items[feature], watched.results[:, feature]
    value = result_text(item, results[results <= threshold].max())
    return text(
        "lab.split", lang, item=word(item), value=value if item == "bmi" else f"{value} {unit_text(item, lang)}"
    )


def say(watched: Walkthrough, place: int, lang: str) -> Figure:
    """The curve of α against error, with the rounds so far on it."""
    titles = {name: text(f"lab.{name}", lang) for name in ("round", "error", "alpha")}
    rounds = pd.DataFrame(
        [(count, each.error, each.alpha) for count, each in enumerate(watched.rounds[: place + 1], 1)],
        columns=list(titles),
    ).replace(np.inf, np.nan)
    errors = np.linspace(0.004, 0.996, 125)
    curve = pd.DataFrame({"error": errors, "alpha": np.log((1 - errors) / errors) / 2})
    x, y = (alt.X("error:Q", title=titles["error"], axis={"tickCount": 5}), alt.Y("alpha:Q", title="α"))
    tips = [number(name, title, "d" if name == "round" else ".3f") for name, title in titles.items()]
    chart = layer(
        Chart(curve).mark_line(color=NEUTRAL).encode(x=x, y=y),
        Chart(rounds.iloc[:-1]).mark_circle(size=40, color=ACCENT).encode(x=x, y=y, tooltip=tips),
        Chart(rounds.iloc[-1:]).mark_circle(size=150, color=_WRONG, opacity=1).encode(x=x, y=y, tooltip=tips),
    )
    title, note = text("lab.alpha_title", lang), text("lab.alpha_note", lang)
    return Figure(title, chart.properties(height=_HEIGHT), rounds.round(4).rename(columns=titles), note=note)


def weights(watched: Walkthrough, place: int, lang: str) -> Figure:
    own, order = watched.rounds[place], np.argsort(watched.totals, kind="stable")
    outcomes = [text(f"lab.{name}", lang) for name in ("right", "wrong")]
    rows = pd.DataFrame(
        {
            "rank": np.arange(1, len(order) + 1),
            "outcome": np.array(outcomes)[own.misclassified[order].astype(int)],
            "weight_before": (own.weights_before[order] * len(order)).round(3),
            "weight_after": (own.weights_after[order] * len(order)).round(3),
        }
    )
    titles = {name: text(f"lab.{name}", lang) for name in rows.columns}
    base = Chart(rows).encode(
        x=alt.X("rank:O", title=titles["rank"], axis={"labels": False}),
        tooltip=[number(name, titles[name], ".2f") for name in ("weight_before", "weight_after")],
    )
    colour = alt.Color("outcome:N", scale={"domain": outcomes, "range": [NEUTRAL, _WRONG]}, title=None)
    bars = base.mark_bar().encode(y=alt.Y("weight_after:Q", title=text("lab.weight", lang)), color=colour)
    chart = bars + base.mark_tick(color=INK, thickness=1.5).encode(y="weight_before:Q")
    title, subtitle, note = (text(f"lab.weights_{part}", lang) for part in ("title", "subtitle", "note"))
    return Figure(title, chart.properties(height=_HEIGHT + 20), rows.rename(columns=titles), subtitle, note)
