"""Targets for people to read: in words, as a table, and summed up by class as what to train."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from fitness.language import label, text, word
from fitness.next_band import next_band_targets
from fitness.notation import result_text, unit_text
from fitness.reports.season import Season, with_row_names
from fitness.reports.spreadsheet import ONE_DECIMAL, Sheet, xlsx_bytes
from fitness.reports.tables import identity_table, labelled, result_column, scored_by
from fitness.results import Results
from fitness.standard.items import EVENTS, MEASURES
from fitness.summary import in_order
from fitness.summary.measures import EVENT_CHOICES

_TRAINED_FIRST = 2


def result_with_unit(item: str, value: float, lang: str) -> str:
    """4'13 needs no unit; 7.9 does. Empty for NaN."""
    shown = result_text(item, value)
    if not shown or item == "bmi" or MEASURES[item].in_minutes:
        return shown
    return f"{shown} {unit_text(item, lang)}"


def target_steps(scores: pd.DataFrame, targets: pd.DataFrame, lang: str) -> pd.Series:
    """Each of `targets` in words: 1000米跑从 4'41 提高到 4'32；…"""
    separator, joined = text("targets.separator", lang), np.full(len(targets), "", dtype=object)
    for item in EVENTS:
        rows = np.flatnonzero(targets[item].notna())
        now, target = scores[item].loc[targets.index[rows]].to_numpy(), targets[item].to_numpy()[rows]
        # A school has few distinct steps, so each is worded once.
        codes, pairs = pd.factorize(now + 1j * target)
        step = text("targets.step", lang, item=word(item), now="{}", target="{}")
        goals = {value: result_with_unit(item, value, lang) for value in set(pairs.imag.tolist())}
        steps = [separator + step.format(result_text(item, pair.real), goals[pair.imag]) for pair in pairs.tolist()]
        joined[rows] += np.array(steps, dtype=object)[codes]
    out_of_reach = text("targets.out_of_reach", lang)
    return pd.Series([each[len(separator) :] or out_of_reach for each in joined], index=targets.index, dtype="str")


def target_in_words(results: Results, record: int, lang: str) -> str:
    """One sentence for any record of `results.everyone`, whether or not it has a target."""
    scores = results.everyone.loc[[record]]
    targets = next_band_targets(scores, results.standard)
    if targets.empty:
        return text("targets.already_top" if scores["status"].iloc[0] == "complete" else "targets.no_total", lang)
    target: Mapping[str, Any] = targets.iloc[0]
    steps = target_steps(scores, targets, lang).iloc[0]
    if math.isnan(target["target_total"]):
        return steps
    return text("targets.sentence", lang, band=word(target["target_band"]), total=target["target_total"], steps=steps)


def target_table(results: Results, lang: str) -> pd.DataFrame:
    """A row for each complete record below the top band, of whatever year, in the input's order."""
    return _student_table(results, next_band_targets(results.scores, results.standard), lang)


def target_workbook(results: Results, lang: str) -> bytes:
    season = Season.of(results)
    targets = next_band_targets(results.scores, results.standard)
    name, training, basis = text("targets.sheet", lang), text("targets.sheet_training", lang), season.basis(lang)
    shared = [each for each in ("year", "school") if results.scores[each].nunique(dropna=False) == 1]
    in_footer = ["scored_by", *shared] if len(shared) == 2 else ["scored_by"]
    table = _student_table(results, targets, lang)
    # A school's own table may have finer limits, which must not be shown rounded.
    tenths = [name for name, each in table.select_dtypes(float).items() if each.round(1).equals(each)]
    students = Sheet(
        name,
        table,
        footer=f"{basis}  {season.title(lang)}" if len(shared) == 2 else basis,
        band_columns=[label("band", lang), text("targets.target_band", lang)],
        number_formats=dict.fromkeys(tenths, ONE_DECIMAL),
        frozen_columns=2,
        folded_columns=[label(name, lang) for name in in_footer if label(name, lang) in table],
    )
    current = targets[targets.index.isin(season.scores.index)]
    classes = Sheet(training, _class_table(season, current, lang), season.title(lang, training), basis)
    return xlsx_bytes([students, classes])


def _events_scored(scores: pd.DataFrame) -> list[str]:
    return [item for item in EVENTS if scores[f"{item}_points"].notna().any()]


def _student_table(results: Results, targets: pd.DataFrame, lang: str) -> pd.DataFrame:
    scores = results.scores
    own = with_row_names(results, scores.loc[targets.index], lang)
    table = pd.concat([identity_table(own, lang), labelled(own[["total", "band"]], lang)], axis=1)
    columns = {
        text("targets.target_band", lang): targets["target_band"].array.rename_categories(
            lambda band: label(band, lang)
        ),
        text("targets.target_total", lang): targets["target_total"].array,
        **{
            text("targets.item_target", lang, item=word(item)): result_column(item, targets[item])
            for item in _events_scored(scores)
        },
        text("targets.how", lang): target_steps(scores, targets, lang).array,
        label("scored_by", lang): scored_by(results).text(lang),
    }
    return table.assign(**columns)


def training_shares(scores: pd.DataFrame, targets: pd.DataFrame) -> pd.DataFrame:
    """For each student with targets and each event: 1 if it is a target, 0 if not, NaN if they do not take it.

    So a mean is a share of those who take the event, and the boys' and girls' own events are not counted half.
    """
    reachable, events = targets[targets["target_total"].notna()], _events_scored(scores)
    taken = scores.loc[reachable.index, [f"{item}_points" for item in events]].notna().to_numpy()
    return reachable[events].notna().astype(float).where(taken)


def _class_table(season: Season, targets: pd.DataFrame, lang: str) -> pd.DataFrame:
    wanted, keys = training_shares(season.scores, targets), season.class_keys
    grouped = wanted.groupby([season.scores[name].loc[wanted.index] for name in keys], observed=True, dropna=False)
    counts = grouped.sum().astype(int)
    first = [_train_first(needing, lang) for needing in counts.to_dict("records")]
    counts.insert(0, "students", grouped.size())
    table = in_order(counts.assign(note=pd.array(first, dtype="str")).reset_index(), keys)
    names = {"note": "targets.train_first", "students": "targets.with_targets"}
    table = labelled(table[[*keys, "note", *counts]], lang)
    return table.rename(columns={label(name, lang): text(key, lang) for name, key in names.items()})


def _train_first(needing: Mapping[str, int], lang: str) -> str:
    """The events that most students have as a target. Boys' and girls' counterparts are trained together."""
    events = [[item for item in items if needing.get(item)] for items in EVENT_CHOICES.values()]
    ranked = sorted(filter(None, events), key=lambda items: -sum(needing[item] for item in items))
    names = ["/".join(label(item, lang) for item in items) for items in ranked[:_TRAINED_FIRST]]
    return text("words.list_separator", lang).join(names)
