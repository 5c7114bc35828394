"""The result columns of a table, whether it has a column for each event or a row for each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.language import Message, word
from fitness.sheets.blocks import Heading, Lookup, is_numeric
from fitness.sheets.cells import Kind
from fitness.sheets.columns import belonging, pair_in
from fitness.sheets.grid import Cells, cell_text, each_distinct
from fitness.sheets.marks import Excuse, excuses_among, mark_by_results
from fitness.sheets.parsed import ParsedFile, ResultColumn, Rows, column_question
from fitness.sheets.reading import Problem, column_letter, column_number
from fitness.sheets.table import Table
from fitness.sheets.titles import says_jin
from fitness.sheets.values import read_column, units_for
from fitness.sheets.vocabulary import RESULT_FIELDS, Meaning, event_in, meaning, squeeze, takes_minutes
from fitness.standard.grades import SEXES
from fitness.standard.items import BODY, MEASURES

_NOT_RUN_BY = {"run_800m": "M", "run_1000m": "F"}


class _Part(NamedTuple):
    """Some cells that hold one kind of result."""

    heading: Heading
    field: str
    places: NDArray[np.intp]
    cells: Cells
    key: str = ""  # of Options.maps, where the column's letter would not do


def read_measurements(table: Table, rows: Rows, lookup: Lookup, parsed: ParsedFile) -> None:
    """Add the table's results to `parsed`, and the marks found among them to `rows`."""
    excuses: list[Excuse] = []
    columns = [_read_part(part, table, rows, parsed, excuses) for part in _parts(table, rows, lookup, parsed)]
    mark_by_results(excuses, columns, table, rows)
    parsed.results += _without_placeholders(columns, table, rows, parsed)
    _ask_about_twins(columns, table, parsed)


def _without_placeholders(
    columns: list[ResultColumn], table: Table, rows: Rows, parsed: ParsedFile
) -> Iterator[ResultColumn]:
    """Leave out the zeros that stand for "not tested" even where 0 could be a result.

    A zero height or time gives such a row away: an absentee's, or a make-up row with 0 for all that was not retaken.
    """
    placeholder, skips_events, tested = np.zeros((3, len(table.rows)), dtype=bool)
    for column in columns:
        places, zero = column.rows - table.first, column.numbers == 0
        tested[places[~zero]] = True
        if not _may_be_zero(column.field):
            if column.field in _NOT_RUN_BY:
                zero &= rows["sex"][places] != SEXES.index(_NOT_RUN_BY[column.field])
            placeholder[places[zero]] = True
            skips_events[places[zero]] |= (rows["sex"][places[zero]] >= 0) | (column.field not in _NOT_RUN_BY)
    absent = placeholder & ~tested
    for column in columns:
        places = column.rows - table.first
        dropped = absent[places]
        if _may_be_zero(column.field) and column.make_up.any():
            zero = (column.numbers == 0) & column.make_up & ~dropped
            # A make-up column beside the first results is often 0 for everyone who did not come again.
            filled = len(table.columns(column.field)) > 1 and zero.sum() > max(1, len(table.rows) / 2)
            if (unsure := zero & (skips_events[places] | filled)).any():
                cause = Message("sheets.make_up_zeros", column=column.about.letter, count=int(unsure.sum()))
                cell = table.cell(places[unsure][0], column_number(column.about.letter))
                parsed.note(table.grid.sheet, cause, cell, "check")
            dropped |= unsure
        yield column.where(~dropped) if dropped.any() else column


def _may_be_zero(field: str) -> bool:
    return field == "strength" or (field in MEASURES and MEASURES[field].zero_is_result)


def _parts(table: Table, rows: Rows, lookup: Lookup, parsed: ParsedFile) -> Iterator[_Part]:
    everyone = np.arange(len(table.rows))
    headings = table.columns(*RESULT_FIELDS)
    while headings:
        heading = headings.pop(0)
        cells, found = table.cells(heading), heading.meaning
        if (
            headings
            and takes_minutes(found.field)
            and found.unit == "min"
            and headings[0].meaning[:2] == (found.field, "s")
        ):
            cells = _joined_time(cells, table.cells(headings.pop(0)))
        if found.field in ("weight", "height_weight") and not found.unit and says_jin(table.stretches[0][1][-1]):
            heading = heading._replace(meaning=found._replace(unit="jin"))
        yield from _split(_Part(heading, found.field, everyone, cells))
    for heading in table.columns("result"):
        yield from _parts_by_event(table, heading, rows, lookup, parsed)


def _joined_time(minutes: Cells, seconds: Cells) -> Cells:
    """A time kept in two columns, 分 and 秒."""
    pairs = zip(map(cell_text, minutes), map(cell_text, seconds), strict=True)
    times = [
        f"{whole}'{rest.zfill(2)}" if whole.isdecimal() else whole or (rest and f"'{rest}?") for whole, rest in pairs
    ]
    return np.array(times, dtype=object)


def _split(part: _Part) -> Iterator[_Part]:
    if part.field != "height_weight":
        yield part
        return
    weight_first = re.search("(体重|weight).*(身高|height)", squeeze(part.heading.text))
    for side, item in zip((1, 0) if weight_first else (0, 1), BODY, strict=True):

        def half(cell: object, side: int = side) -> object:
            return pair[side] if (pair := pair_in(cell)) else cell

        yield part._replace(field=item, cells=each_distinct(part.cells, half))


def _parts_by_event(table: Table, heading: Heading, rows: Rows, lookup: Lookup, parsed: ParsedFile) -> Iterator[_Part]:
    """The event of a 成绩 column stands in another column or, for the whole table, in a title."""
    cells = table.cells(heading)
    if named := belonging(heading, "event", table.headings):
        events = each_distinct(table.unmerged(named), cell_text)
    elif others := table.columns(*RESULT_FIELDS):
        _ask_for_event(table, heading, min(others, key=lambda each: abs(each.column - heading.column + 0.5)), parsed)
        return
    else:
        events = np.full(len(cells), "", dtype=object)
        for stretch, titles in table.stretches:
            events[stretch] = next(filter(None, (event_in(each.text) for each in table.captions(titles))), "")
    units = belonging(heading, "unit", table.headings)
    keys = pd.DataFrame({"event": events, "unit": each_distinct(table.unmerged(units), cell_text) if units else ""})
    for (event, unit), places in keys.groupby(["event", "unit"], sort=False).indices.items():
        found = lookup(event)
        if found.field in RESULT_FIELDS and "points" not in found.qualifiers:
            stated = found.unit or meaning(f"{event}({unit})").unit or heading.meaning.unit
            qualifiers = found.qualifiers | (heading.meaning.qualifiers & {"make_up"})
            about = Heading(heading.column, event, found._replace(unit=stated, qualifiers=qualifiers))
            parts = _split(_Part(about, found.field, places, cells[places], event if named else ""))
            yield from (part for part in parts if part.field == found.field or any(map(pair_in, cells[places])))
        elif named and not event:
            _list_without_event(table, heading, places, rows, parsed)
        elif found.field in ("", "outside") and (cells[places] != "").any():
            key = "sheets.outside_column" if found.field else "sheets.unknown_column"
            cause = Message(key, column=column_letter(heading.column), header=event or heading.text)
            parsed.note(table.grid.sheet, cause, table.cell(places[0], heading.column))


def _list_without_event(
    table: Table, heading: Heading, places: NDArray[np.intp], rows: Rows, parsed: ParsedFile
) -> None:
    for place, content in zip(places.tolist(), map(cell_text, table.cells(heading)[places]), strict=True):
        if is_numeric(content):
            rows["unusable"][place] = True
            cell, cause = table.cell(place, heading.column), Message("sheets.no_event")
            parsed.problems.append(
                Problem("not_scored", cause, *cell[:2], cell, table.first + place, "remark", content)
            )


def _ask_for_event(table: Table, heading: Heading, nearest: Heading, parsed: ParsedFile) -> None:
    likely = nearest.meaning.field
    choices = (f"{likely}:{nearest.meaning.unit or units_for(likely)[0]}", "ignore")
    doubt = Message("sheets.ask_event", item=word(likely))
    parsed.questions.append(column_question(table.file, table.describe(heading), doubt, choices))


def _read_part(part: _Part, table: Table, rows: Rows, parsed: ParsedFile, excuses: list[Excuse]) -> ResultColumn:
    found: Meaning = part.heading.meaning
    answered = "answered" in found.qualifiers
    kinds, numbers, settled = read_column(part.cells, part.field, found.unit, answered)
    about = table.describe(part.heading, settled.unit)._replace(event=part.key)
    if (found.field, part.field) != ("height_weight", "height"):
        parsed.columns.append(about)
    if settled.doubt:
        choices = (*(f"{found.field}:{unit}" for unit in settled.choices), "ignore")
        parsed.questions.append(column_question(table.file, about, settled.doubt, choices))
    elif settled.evidence:
        finding = Message("sheets.found_unit", column=about.letter, header=about.header, unit=unit_word(settled.unit))
        parsed.infer(about.sheet, "unit", finding, settled.evidence, notable=not answered)

    excuses += excuses_among(part.field, part.places, kinds)
    kept = kinds > Kind.BARE.value
    places = part.places[kept]
    return ResultColumn(
        field=part.field,
        about=about,
        answered=answered and bool(found.unit),
        rows=table.first + places,
        cells=table.packed(part.heading.column)[places],
        raw=part.cells[kept],
        kinds=kinds[kept],
        numbers=numbers[kept],
        make_up=rows["make_up"][places] | ("make_up" in found.qualifiers),
    )


def unit_word(unit: str) -> Message:
    """A unit or notation of `units_for`, in words."""
    return word("notation_" + unit.replace(".", "_").replace("=", "_"))


def _ask_about_twins(columns: list[ResultColumn], table: Table, parsed: ParsedFile) -> None:
    """Two columns for one event that mostly disagree are attempts or years, and only the teacher knows which counts."""
    for place, column in enumerate(columns):
        for earlier in columns[:place]:
            if earlier.field != column.field:
                continue
            _, mine, theirs = np.intersect1d(column.rows, earlier.rows, return_indices=True)
            differing = (column.numbers[mine] != earlier.numbers[theirs]) & (
                column.make_up[mine] == earlier.make_up[theirs]
            )
            differing &= (column.numbers[mine] != 0) & (earlier.numbers[theirs] != 0)
            if differing.sum() > max(2, len(column.rows) / 2):
                doubt = Message("sheets.ask_twins", other=earlier.about.letter, item=word(column.field))
                about = column.about._replace(event="")
                parsed.questions.append(column_question(table.file, about, doubt, ("ignore",)))
