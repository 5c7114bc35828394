"""Lists to act on: who owes an event, who failed, who is excused, and who is close to the next band."""

import numpy as np
import pandas as pd

from fitness.language import label, text, word
from fitness.next_band import next_band_targets
from fitness.reports.season import Season, with_row_names
from fitness.reports.spreadsheet import ONE_DECIMAL, Sheet, xlsx_bytes
from fitness.reports.tables import labelled, scored_by
from fitness.reports.targets import target_steps
from fitness.results import Results
from fitness.scoring import missing_items
from fitness.standard.bands import BAND_FLOORS, BANDS
from fitness.standard.items import BODY, EVENTS
from fitness.summary import in_order

LISTS = ("owing", "failed", "excused", "near", "unconfirmed")
NEAR_POINTS = 2

_WHO = ["student_id", "name", "sex"]


def list_entries(season: Season, lang: str) -> pd.DataFrame:
    """A row for each list that a student is on, class by class: their record's `record`, `list` and `detail`."""
    scores, standard = with_row_names(season.results, season.scores, lang), season.results.standard
    status = scores["status"]
    targets = next_band_targets(scores, standard)
    floors = np.array([BAND_FLOORS[band] for band in targets["target_band"]])
    gap = (floors - scores["total"].loc[targets.index]).round(1)
    near, failed = targets[gap <= NEAR_POINTS], scores[scores["band"] == BANDS[0]]
    steps = target_steps(scores, targets[targets.index.isin(near.index.union(failed.index))], lang)
    details = {
        "owing": _owed(season, scores[status.isin(["incomplete", "untested"])], lang),
        "failed": _make_up(failed, steps, lang),
        "excused": _by_status(status[status.isin(["exempt", "deferred"])], lang),
        "near": pd.Series(
            [
                text("lists.near_detail", lang, gap=gap[record], band=word(band), steps=steps[record])
                for record, band in near["target_band"].items()
            ],
            near.index,
        ),
        "unconfirmed": _by_status(status[status == "unconfirmed"], lang),
    }
    entries = pd.concat([pd.DataFrame({"list": name, "detail": each.astype("str")}) for name, each in details.items()])
    shown = scores.loc[entries.index, ["school", "year", "grade", "class_name", *_WHO, "status", "total"]]
    columns = {name: column.array for name, column in entries.items()}
    return in_order(shown.assign(record=entries.index, **columns), season.class_keys)


def list_table(results: Results, lang: str) -> pd.DataFrame:
    """Every list in one table."""
    season = Season.of(results)
    table = _worded(list_entries(season, lang), ["year", *season.class_keys, "list", *_WHO, "status"], lang)
    return table.assign(**{label("scored_by", lang): scored_by(results).text(lang)})


def lists_workbook(results: Results, lang: str) -> bytes:
    """The counts, then each list for the whole selection, then a sheet for each class to print."""
    season = Season.of(results)
    entries, classes = list_entries(season, lang), list(season.classes())
    footer = text("lists.footer", lang, basis=season.basis(lang))

    def sheet(name: str, title: str, table: pd.DataFrame) -> Sheet:
        totals = {column: ONE_DECIMAL for column in table if column == label("total", lang)}
        return Sheet(name, table, title, footer, number_formats=totals)

    overview = text("lists.overview", lang)
    sheets = [sheet(overview, season.title(lang, overview), _counts(season, entries, lang))]
    for name in LISTS:
        own = entries[entries["list"] == name]
        if len(own) or name != "unconfirmed":
            title = season.title(lang, text(f"lists.title_{name}", lang, count=len(own), points=NEAR_POINTS))
            table = _worded(own, [*season.class_keys, *_WHO, "status"], lang)
            sheets.append(sheet(text(f"lists.{name}", lang), title, table))
    by_class = _worded(entries, ["list", *_WHO], lang)
    class_of = pd.Series({record: place for place, each in enumerate(classes) for record in each.scores.index})
    for place, rows in entries.groupby(class_of[entries["record"]].to_numpy()).indices.items() if classes[1:] else ():
        each = classes[place]
        name = f"{each.school[:14]} {each.name(lang)}" if len(season.schools) > 1 else each.name(lang)
        sheets.append(sheet(name.strip(), season.title(lang, each.name(lang), school=each.school), by_class.take(rows)))
    return xlsx_bytes(sheets)


def _worded(entries: pd.DataFrame, columns: list[str], lang: str) -> pd.DataFrame:
    totals = ["total"] if entries["total"].notna().any() else []
    table = labelled(entries[[name for name in (*columns, *totals) if name != "list"]], lang)
    if "list" in columns:
        names = entries["list"].map({name: text(f"lists.{name}", lang) for name in LISTS})
        table.insert(columns.index("list"), text("lists.list", lang), names.astype("str").array)
    return table.assign(**{text("lists.detail", lang): entries["detail"].array})


def _counts(season: Season, entries: pd.DataFrame, lang: str) -> pd.DataFrame:
    scores, keys = season.scores, season.class_keys
    marks = {name: scores.index.isin(entries["record"][entries["list"] == name]) for name in LISTS}
    grouped = scores[keys].assign(students=True, **marks).groupby(keys, observed=True, dropna=False)
    counts = in_order(grouped.sum().reset_index(), keys)
    named = {text(f"lists.{name}", lang): counts[name] for name in LISTS}
    return labelled(counts[[*keys, "students"]], lang).assign(**named)


def _by_status(status: pd.Series, lang: str) -> pd.Series:
    return status.astype("str").map(lambda name: text(f"lists.{name}_detail", lang))


def _owed(season: Season, scores: pd.DataFrame, lang: str) -> pd.Series:
    missing = missing_items(scores, season.results.standard)
    names = np.array([*BODY, *EVENTS])
    owed = np.column_stack([*(missing["bmi"] & scores[item].isna() for item in BODY), missing[list(EVENTS)]])
    details = [
        text("lists.untested_detail", lang)
        if status == "untested"
        else text(f"lists.{'unusable' if unusable else 'owing'}_detail", lang, items=list(map(word, names[row])))
        for row, status, unusable in zip(owed.astype(bool), scores["status"], scores["unusable"], strict=True)
    ]
    return pd.Series(details, scores.index)


def _make_up(failed: pd.DataFrame, steps: pd.Series, lang: str) -> pd.Series:
    """The standard allows one make-up test a year."""
    details = [
        text("lists.made_up_detail", lang)
        if made_up
        else text("lists.failed_detail", lang, steps=steps[record])
        if record in steps.index
        else text("lists.failed_by_zeros_detail", lang)
        for record, made_up in failed["make_up"].items()
    ]
    return pd.Series(details, failed.index)
