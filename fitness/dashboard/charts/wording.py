"""The words on charts and in their downloads."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import pandas as pd

from fitness.language import catalogue, label, text
from fitness.notation import result_text, unit_text
from fitness.standard.items import MEASURES

NO_FIGURE = "–"
_CODED = ("sex", "grade", "item", "other", "band", "level", "bmi_grade", "before", "after", "move")


def term(name: str, lang: str) -> str:
    """The teacher's word for a column or a value: the charts' own, or else the shared one."""
    return text(f"explore.{name}", lang) if name in catalogue("explore") else label(name, lang)


def short_name(item: str, lang: str) -> str:
    """An item's name for a narrow column, with a line break where it needs one."""
    return text(f"explore.short_{item}", lang)


def with_unit(item: str, lang: str) -> str:
    if item == "total":
        return text("explore.total_axis", lang)
    return text("explore.with_unit", lang, item=label(item, lang), unit=unit_text(item, lang))


def in_minutes(item: str) -> bool:
    return item in MEASURES and MEASURES[item].in_minutes


def figure_text(item: str, value: float) -> str:
    """A mean, quartile or spread in its item's notation: whole seconds for 4'13, else about as fine as a result."""
    if pd.isna(value):
        return NO_FIGURE
    if in_minutes(item):
        return result_text(item, int(value + 0.5))
    return f"{value:z.{ {'vital_capacity': 0, 'sprint_50m': 2}.get(item, 1) }f}"


def percent(part: float, whole: float) -> str:
    """Never 100% while someone is outside the part, nor 0% while someone is in it."""
    if not whole:
        return NO_FIGURE
    share = 100 * part / whole
    return f"{min(max(share, 0.1), 99.9) if 0 < part < whole else share:.1f}%"


def whole_percent(share: float) -> str:
    """For a label with little room."""
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def fractions(parts: Iterable[int], wholes: Iterable[int]) -> list[str]:
    """Rates with their denominators: 87.5% (35/40)."""
    return [f"{percent(part, whole)} ({part}/{whole})" for part, whole in zip(parts, wholes, strict=True)]


def value_name(field: str, value: Any, lang: str) -> str:
    """A school, year, grade, class or sex, known or not."""
    if pd.isna(value) or value == "":
        return text("explore.not_stated", lang, field=term(field, lang))
    if field == "sex":
        return text(f"explore.group_{value}", lang)
    return label(value, lang) if field in ("grade", "bmi_grade") else str(value)


def event_name(event: str, items: Collection[str], lang: str) -> str:
    """A pair of events of which only one was held goes by that one's name."""
    return label(next(iter(items)) if len(items) == 1 else event, lang)


def group_name(group: dict[str, Any], lang: str) -> str:
    """Some of school, year, grade, class and sex as one name."""
    parts = [value_name(field, value, lang) for field, value in group.items()]
    return text("explore.name_separator", lang).join(parts) or text("tables.all", lang)


def group_names(table: pd.DataFrame, by: Sequence[str], lang: str) -> list[str]:
    """A name for each row. No two are alike, or a chart would draw two groups as one."""
    if list(by) == ["item"]:
        return [label(item, lang) for item in table["item"]]
    seen: Counter[str] = Counter()
    names = []
    for group in table[list(by)].to_dict("records") if by else [{}]:
        name = group_name(group, lang)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return names


def tooltips(lang: str, *fields: str, **titled: str) -> list[dict[str, Any]]:
    """Tooltip lines for fields that hold text or whole numbers, titled by their `term` or as given."""
    titles = titled | {field: term(field, lang) for field in fields}
    return [{"field": field, "type": "nominal", "title": title} for field, title in titles.items()]


def readable(table: pd.DataFrame, lang: str) -> pd.DataFrame:
    """A summary as it is downloaded: headers and codes in the teacher's words, rates as percentages."""
    columns = {}
    for name, column in table.items():
        header = term(str(name), lang)
        if name in _CODED:
            words = {code: term(code, lang) for code in column.dropna().unique()}
            column = column.astype(object).map(words).astype("str")
        elif str(name).endswith(("_rate", "share")):
            header, column = f"{header} (%)", (100 * column).round(1)
        elif column.dtype.kind == "f":
            column = column.round(3 if name == "correlation" else 2)
        columns[header] = column.array
    return pd.DataFrame(columns)


def with_figures(table: pd.DataFrame, item: str, names: Sequence[str]) -> pd.DataFrame:
    """The table with these columns as `figure_text`."""
    return table.assign(**{name: [figure_text(item, value) for value in table[name]] for name in names})


def figures_to_download(table: pd.DataFrame, item: str, names: Sequence[str], lang: str) -> pd.DataFrame:
    """`readable`, with the long runs as 4'13 and everything else as numbers."""
    return readable(with_figures(table, item, names) if in_minutes(item) else table, lang)
