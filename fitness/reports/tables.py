"""Results as the tables that people read: headers and values in their language, long runs as 4'13."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fitness import summary
from fitness.language import Message, label, text, word
from fitness.notation import class_text, result_text, unit_text
from fitness.results import GradedClass, Results
from fitness.sheets.parsed import place_name
from fitness.standard.bands import BANDS, band_codes
from fitness.standard.items import BODY, EVENTS, MEASURES

WHO = ("student_id", "name", "sex", "grade", "class_name", "year")


def labelled(table: pd.DataFrame, lang: str) -> pd.DataFrame:
    """A table whose columns and categories are entries of words.toml, in one language."""
    return pd.DataFrame({label(str(name), lang): _worded(column, lang) for name, column in table.items()}, copy=False)


def _worded(column: pd.Series, lang: str) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.rename_categories([label(name, lang) for name in column.dtype.categories])
    return column.array


def identity_table(scores: pd.DataFrame, lang: str) -> pd.DataFrame:
    """The columns that say who each row is, indexed from 0. 学校 is there only if some sheet names one."""
    return labelled(scores[[*WHO, *["school"] * bool((scores["school"] != "").any())]], lang)


def result_column(item: str, results: pd.Series) -> Any:
    """Real numbers, except for the runs that are written 4'13."""
    if MEASURES[item].in_minutes:
        return _texts(results.to_numpy(), lambda seconds: result_text(item, seconds))
    return _whole(results) if not MEASURES[item].decimals and not (results.to_numpy() % 1 > 0).any() else results.array


def _texts(values: Any, write: Callable[[Any], str]) -> pd.Categorical:
    codes, distinct = pd.factorize(values)
    return pd.Categorical.from_codes(codes, [write(value) for value in distinct.tolist()], validate=False)


def _whole(numbers: pd.Series) -> pd.arrays.IntegerArray:
    values = numbers.to_numpy()
    missing = np.isnan(values)
    return pd.arrays.IntegerArray(np.where(missing, 0, values).astype(np.int32), missing)


def score_table(results: Results, lang: str) -> pd.DataFrame:
    """A row for each student and year, in the input's order. It reads back to the same scores."""
    scores, bands = results.scores, pd.CategoricalDtype([label(band, lang) for band in BANDS], ordered=True)
    columns = {name: column.array for name, column in identity_table(scores, lang).items()}

    def add(*names: str) -> None:
        columns.update({label(name, lang): _worded(scores[name], lang) for name in names})

    def of_item(kind: str, item: str) -> str:
        return text(f"words.item_{kind}", lang, item=word(item))

    # 学号 stands apart where it is another number, or where reading it back as 学籍号 would join two children.
    numbers = scores["school_number"]
    if (numbers != "").any() and (
        (numbers != scores["student_id"]).any() or numbers.nunique() < scores["student"].nunique()
    ):
        add("school_number")
    add("total", "band", "status", *BODY, "bmi")
    columns[of_item("points", "bmi")] = _whole(scores["bmi_points"])
    columns[of_item("band", "bmi")] = _worded(scores["bmi_grade"], lang)
    for item in EVENTS:
        points = scores[f"{item}_points"]
        columns[label(item, lang)] = result_column(item, scores[item])
        columns[of_item("points", item)] = _whole(points)
        columns[of_item("band", item)] = pd.Categorical.from_codes(band_codes(points), dtype=bands, validate=False)
        if f"{item}_bonus" in scores:
            columns[of_item("bonus", item)] = _whole(scores[f"{item}_bonus"])
    add("standard_score")
    columns[label("bonus", lang)] = _whole(scores["bonus"])
    add("earned")
    columns[label("remark", lang)] = _remarks(scores, lang)
    columns[label("scored_by", lang)] = pd.Categorical.from_codes(
        np.zeros(len(scores), np.int8), [scored_by(results).text(lang)]
    )
    return pd.DataFrame(columns, copy=False)


def _remarks(scores: pd.DataFrame, lang: str) -> pd.Categorical:
    shown = {
        "make_up": scores["make_up"].to_numpy(),
        "unusable": scores["unusable"].to_numpy() & (scores["status"] != "complete").to_numpy(),
        "out_of_range_confirmed": scores["out_of_range_confirmed"].to_numpy(),
    }
    bits = sum(marked.astype(np.int8) << place for place, marked in enumerate(shown.values()))
    texts = [
        "; ".join(label(name, lang) for place, name in enumerate(shown) if code >> place & 1) for code in range(1, 8)
    ]
    return pd.Categorical.from_codes(np.asarray(bits) - 1, texts)


def scored_by(results: Results) -> Message:
    """Which table scored these results, and under which rule for missing items. Every output says so."""
    return (
        Message("tables.with_missing_zero", table=results.standard.name)
        if results.missing_zero
        else results.standard.name
    )


def filter_messages(results: Results, lang: str) -> dict[str, Message]:
    """Each filter in force, in words."""

    def shown(field: str, value: Any) -> Any:
        if isinstance(value, GradedClass):
            return class_text(*value, lang)
        return word(value) if field in ("sex", "grade") else value

    return {
        field: Message("tables.kept", field=word(field), values=[shown(field, value) for value in values])
        for field, values in results.filters.items()
    }


def problem_table(results: Results, lang: str) -> pd.DataFrame:
    """A row for each of `results.problems`, in their order."""
    problems = results.problems
    about = (
        results.everyone[["student_id", "name", "class_name"]].reindex([each.record for each in problems]).fillna("")
    )
    columns = {
        "file": [each.file for each in problems],
        "sheet": [each.sheet for each in problems],
        "cell": [each.cell.address if each.cell else "" for each in problems],
        "level": [label(each.level, lang) for each in problems],
        **{name: column.array for name, column in about.items()},
        "content": [each.content for each in problems],
        "cause": [each.cause.text(lang) for each in problems],
        "suggestion": [each.suggestion for each in problems],
    }
    return labelled(pd.DataFrame(columns, dtype="str"), lang)


def inference_table(results: Results, lang: str) -> pd.DataFrame:
    """What the reader took each column, unit, sex, grade and year for, and why."""
    rows = [
        (each.file, each.sheet, each.finding.text(lang), each.evidence.text(lang))
        for each in results.reading.inferences
    ]
    return labelled(
        pd.DataFrame(list(dict.fromkeys(rows)), columns=["file", "sheet", "finding", "evidence"], dtype="str"), lang
    )


def rate_table(scores: pd.DataFrame, by: Sequence[str], lang: str) -> pd.DataFrame:
    table = summary.rates(scores, by)
    return labelled(table.round({"mean_total": 1, **dict.fromkeys(summary.RATES, 4)}), lang)


def average_table(scores: pd.DataFrame, by: Sequence[str], lang: str) -> pd.DataFrame:
    table = summary.item_statistics(scores, by)
    items = table["item"]
    timed = items.map(lambda item: item in MEASURES and MEASURES[item].in_minutes).astype(bool)
    shown = table[list(by)].assign(
        item=pd.Categorical(items),
        count=table["count"],
        mean=table["mean"].round(1),
        unit=[label("unit_s", lang) if run else unit_text(item, lang) for item, run in zip(items, timed, strict=True)],
        mean_time=[
            result_text(item, round(mean)) if run else ""
            for item, mean, run in zip(items, table["mean"], timed, strict=True)
        ],
        mean_points=table["mean_points"].round(1),
        pass_rate=table["pass_rate"].round(4),
    )
    return labelled(shown, lang)


def tally_lines(results: Results) -> list[Message]:
    """Where every row of every file went."""
    return [
        Message("tables.tally", place=place_name(file, ""), **tally._asdict())
        for file, tally in results.reading.tallies.items()
    ]
