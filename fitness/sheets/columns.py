"""Settling what each column of a block holds: the teacher's answer, else its header as its values bear it out."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from fitness.language import refusal
from fitness.sheets.blocks import Heading, fields_of, is_numeric
from fitness.sheets.cells import Kind
from fitness.sheets.context import read_grade
from fitness.sheets.grid import Cells, cell_text, distinct
from fitness.sheets.reading import column_letter
from fitness.sheets.values import looks_like_points, read_alone, units_for
from fitness.sheets.vocabulary import (
    FIELDS,
    NUMBER_FIELDS,
    RESULT_FIELDS,
    UNIT_WORDS,
    Meaning,
    meaning,
    squeeze,
    takes_minutes,
)
from fitness.standard.grades import SEXES
from fitness.standard.items import BODY, EVENT_SETS

NATIONAL_ORDER = (
    *("grade", "class_code", "class_name", "national_id", "ethnicity", "name", "sex", "birth_date", "other"),
    *("height", "weight", "vital_capacity", "sprint_50m", "standing_jump", "sit_and_reach"),
    *("run_800m", "run_1000m", "sit_ups", "pull_ups"),
)
_PAIRS = (
    re.compile(r"(\d{3}(?:\.\d)?),(\d\d.*)"),  # a bare comma needs a whole height before it: 20,5 is a BMI
    re.compile(r"([^/／]*)[/／]([^/／]*)"),
    re.compile(r"(\d\S*?(?: [^\d\s]+?)?)[\s、，;；*-]+(\d.*)"),
)
_LONGEST_PAIR = 80  # the last pattern takes seconds over a cell with a long row of dashes


def pair_in(cell: object) -> tuple[str, ...]:
    """The two halves of a cell that holds a height and a weight, as in 165/55 or 165cm 55kg; empty for any other."""
    if not isinstance(cell, str) or len(text := cell.strip()) > _LONGEST_PAIR:
        return ()
    found = (pattern.fullmatch(text) for pattern in _PAIRS)
    return next((pair.groups() for pair in found if pair), ())


def file_prefix(file: str) -> str:
    return f"[{file}]"


@dataclass
class Answers:
    """The teacher's column mappings for one file, and which of them have met their column.

    From the narrowest, a key is a header's cell (Sheet1!D12), a sheet's column (Sheet1!D), a header or a letter.
    With [file] before it, it holds for that file alone.
    """

    maps: Mapping[str, str]
    file: str
    used: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        own = file_prefix(self.file)
        self._by_key = {
            squeeze(key.removeprefix(own)): (key, _answered_meaning(self.maps[key]))
            for key in sorted(self.maps, key=lambda key: key.startswith(own))
        }

    def lookup(self, header: str) -> Meaning:
        return self.by_key(header) or meaning(header) if self.maps else meaning(header)

    def by_key(self, key: str) -> Meaning | None:
        typed, found = self._by_key.get(squeeze(key), ("", None))
        if found:
            self.used.add(typed)
        return found

    def was_used(self, key: str) -> bool:
        return self._by_key.get(squeeze(key), (None,))[0] in self.used

    def applied(self, headings: list[Heading], sheet: str, row: int = 0) -> list[Heading]:
        """A key is a header before it is a letter: BB is the 800 m in some exports."""
        if not self.maps:
            return headings
        texts = {squeeze(heading.text) for heading in headings}
        answered = []
        for heading in headings:
            letter = column_letter(heading.column)
            keys = [f"{sheet}!{letter}{row}", f"{sheet}!{letter}", heading.text, letter][
                : 4 - (letter.lower() in texts)
            ]
            found = next(filter(None, map(self.by_key, keys)), heading.meaning)
            kept = heading.meaning.qualifiers & {"make_up"}
            answered.append(heading._replace(meaning=found._replace(qualifiers=found.qualifiers | kept)))
        return answered


def _answered_meaning(answer: str) -> Meaning:
    name, _, unit = (part.strip() for part in answer.replace("：", ":").partition(":"))
    found = name if name in FIELDS else meaning(name).field
    if found in ("other", "computed") or squeeze(name) in ("忽略", "skip"):
        found = "ignore"
    if found not in FIELDS:
        raise refusal("sheets.bad_field", value=name, choices=list(FIELDS))
    unit = unit if unit in units_for(found) else UNIT_WORDS.get(squeeze(unit), unit)
    if unit and unit not in units_for(found):
        raise refusal("sheets.bad_unit", value=unit, field=found, choices=list(units_for(found)))
    return Meaning(found, unit, meaning(name).qualifiers & {"make_up"} | {"answered"}, True)


def settle_headings(headings: list[Heading], body: Cells) -> list[Heading]:
    """The headings with a field of FIELDS each, or "" for one that is not understood, or "outside"."""
    named = fields_of(headings)
    settled = [Heading(*heading[:2], _settle(heading, body[:, heading.column], named)) for heading in headings]
    settled = _with_neighbours(settled, body)
    columns_of = Counter(heading.meaning.field for heading in settled)
    return [_among_twins(each, settled, body) if columns_of[each.meaning.field] > 1 else each for each in settled]


def _settle(heading: Heading, cells: Cells, named: set[str]) -> Meaning:
    found = heading.meaning
    if "answered" in found.qualifiers:
        return found
    if "points" in found.qualifiers:
        return found._replace(field="ignore")
    match found.field:
        case "height_weight":
            paired = any(re.search(r"\d", cell) for cell in cells if pair_in(cell))
            name = "height_weight" if paired and not named >= {*BODY} else "ignore"
        case "maybe_strength":
            name = "strength" if not named & {"strength", *EVENT_SETS["strength"]} and _holds_counts(cells) else ""
        case "maybe_name":
            name = "" if "name" in named else "name"
        case "serial":
            name = "ignore" if named & {*NUMBER_FIELDS} or _counts_rows(cells) else "student_id"
        case "class_code":
            name = "ignore" if "class_name" in named else "class_name"
        case "grade":
            texts = set(filter(None, map(cell_text, distinct(cells)[1])))
            name = "grade" if not texts or any(any(read_grade(text)) for text in texts) else ""
        case "event" | "unit":
            name = found.field if "result" in named else "ignore"
        case "" | "result" if "make_up" in found.qualifiers and found.understood and _holds_results(cells):
            name = "result"
        case "result" if "event" not in named and named & {*RESULT_FIELDS}:
            name = "ignore" if found.understood else ""
        case "" if found.understood and "make_up" in found.qualifiers:
            name = "make_up"
        case "" if found.qualifiers == {*SEXES} and "sex" not in named:
            name = "sex"
        case "computed" | "statistic" | "other" | "report":
            name = "ignore"
        case _:
            name = found.field
    return found if name == found.field else found._replace(field=name)


def _holds_results(cells: Cells) -> bool:
    """A column headed 补测 holds results, or ticks: 是, √ and 1."""
    return any(is_numeric(cell) and cell_text(cell) not in ("0", "1") for cell in set(cells.tolist()))


def _with_neighbours(headings: list[Heading], body: Cells) -> list[Heading]:
    """Columns that take their event from the one on their left: its make-up results, a run's seconds, a weight."""
    events = {each.meaning.field for each in headings} & {*RESULT_FIELDS}
    repeats = [each for each in headings if each.meaning.field == "result" and "make_up" in each.meaning.qualifiers]
    settled, event = list(headings), Meaning()
    for place, heading in enumerate(headings):
        found, left = heading.meaning, headings[max(0, place - 1)]
        # One such column after several events may be for any of them, and is asked about.
        if heading in repeats and event.field and (len(events) == 1 or len(repeats) > 1):
            settled[place] = heading._replace(meaning=found._replace(field=event.field, unit=found.unit or event.unit))
        elif (not heading.text or found[:2] == ("", "s")) and not found.field and _is_split_time(left, heading, body):
            settled[place - 1] = left._replace(meaning=left.meaning._replace(unit="min"))
            settled[place] = heading._replace(meaning=left.meaning._replace(unit="s"))
        elif not heading.text and _is_split_body(left, heading, body):
            settled[place - 1] = left._replace(meaning=Meaning("height", understood=True))
            settled[place] = Heading(heading.column, left.text, Meaning("weight", understood=True))
        event = found if found.field in RESULT_FIELDS else event
    return settled


def _is_split_time(minutes: Heading, seconds: Heading, body: Cells) -> bool:
    if not takes_minutes(minutes.meaning.field):
        return False
    whole, rest = (read_alone(body[:, each.column], "strength")[1] for each in (minutes, seconds))
    whole, rest = whole[~np.isnan(whole)], rest[~np.isnan(rest)]
    return bool(len(whole) and len(rest) and np.isin(whole, range(16)).mean() >= 0.9 and (rest < 60).mean() >= 0.9)


def _is_split_body(first: Heading, second: Heading, body: Cells) -> bool:
    """身高体重 merged over a column of each."""
    if first.meaning.field != "ignore" or not {"身高", "体重"} <= set(re.findall("身高|体重", squeeze(first.text))):
        return False
    heights, weights = (
        read_alone(body[:, each.column], item)[1] for each, item in zip((first, second), BODY, strict=True)
    )
    both = (heights > 0) & (weights > 0)
    return bool(both.any() and ((heights[both] > 100) | (heights[both] < 3)).mean() >= 0.9)


def _holds_counts(cells: Cells) -> bool:
    kinds, numbers = read_alone(cells, "strength")
    counts = (numbers % 1 == 0) & (numbers >= 0) & (numbers < 100)
    return bool(counts.any() and counts.sum() >= 0.8 * (kinds >= Kind.BARE).sum())


def _counts_rows(cells: Cells) -> bool:
    """Whether 编号 is a row number: small whole numbers, which in another file would be other children's."""
    texts = [text for text in map(cell_text, cells) if text.isdecimal() and len(text) < 10]
    return len(texts) > int(np.count_nonzero(cells != "")) / 2 and min(map(int, texts)) < 1000


def _among_twins(heading: Heading, headings: list[Heading], body: Cells) -> Heading:
    """Of two columns for one event, one may be its points, or an attempt beside the best."""
    found = heading.meaning
    if found.field not in (*RESULT_FIELDS, "result") or "answered" in found.qualifiers:
        return heading
    twins = [other for other in headings if other is not heading and _same_event(other, heading, headings)]
    if not twins:
        return heading

    def is_points(column: Heading) -> bool:
        numbers = read_alone(body[:, column.column], "strength")[1]
        return looks_like_points(numbers[numbers > 0], at_least=1)

    outdone = "best" not in found.qualifiers and any("best" in other.meaning.qualifiers for other in twins)
    # Where both could be points, as a few sit-ups can, 成绩 is the one that says so.
    points = is_points(heading) and any(not is_points(other) or "成绩" not in other.text for other in twins)
    if outdone or (points and (not all(map(is_points, twins)) or "成绩" in heading.text)):
        return heading._replace(meaning=found._replace(field="ignore"))
    return heading


def _same_event(one: Heading, other: Heading, headings: list[Heading]) -> bool:
    first, second = one.meaning, other.meaning
    if first.field != second.field or "make_up" in first.qualifiers ^ second.qualifiers:
        return False
    return first.field != "result" or belonging(one, "event", headings) == belonging(other, "event", headings)


def belonging(result: Heading, field: str, headings: list[Heading]) -> Heading | None:
    """A 成绩 column's own 项目 or 单位 column, where a row has several of each."""
    columns = [each for each in headings if each.meaning.field == field]
    if field == "event":
        return next((each for each in reversed(columns) if each.column < result.column), next(iter(columns), None))
    return min(columns, key=lambda each: abs(each.column - result.column), default=None)
