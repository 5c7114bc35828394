"""A school's template as the reader understands it: who is on each row, and which column takes which result."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fitness.language import Message, refusal, word
from fitness.sheets.cells import SCALES, item_of
from fitness.sheets.grid import Cells, load_grids
from fitness.sheets.parse import parse_file
from fitness.sheets.parsed import ParsedFile
from fitness.sheets.reading import Cell, ColumnReading, Options, Source, column_number, unpack_cell
from fitness.sheets.vocabulary import meaning
from fitness.standard.grades import GRADES, SEXES
from fitness.standard.items import EVENT_SETS, MEASURES


class Person(NamedTuple):
    """What a row of either side says of its student. What it does not say is empty."""

    national_id: str
    school_number: str
    name: str
    sex: str
    grade: str
    class_name: str
    school: str


@dataclass(frozen=True)
class Template:
    people: list[Person]
    places: list[Cell]  # the start of each one's row
    columns: dict[str, dict[str, int]]  # sheet → item → column
    grids: dict[str, Cells]

    def content(self, cell: Cell) -> Any:
        return self.grids[cell.sheet][cell.row, cell.column]

    def empty_rows(self) -> list[Cell]:
        """On each sheet, the first empty row that has students above and below it."""
        found = []
        for sheet, cells in self.grids.items():
            own = [place for place in self.places if place.sheet == sheet]
            empty = np.flatnonzero((cells[own[0].row : own[-1].row] == "").all(axis=1))
            found += [own[0]._replace(row=own[0].row + int(row)) for row in empty[:1]]
        return found


def read_template(source: Source) -> Template:
    parsed = parse_file(source, Options())
    rows = parsed.rows
    if not rows or not ((rows["national_id"] != "") | (rows["student_id"] != "")).any():
        raise refusal("upload.no_numbers", file=source.name)
    sheets = [(source.name, sheet) for sheet in parsed.sheets]
    places = [unpack_cell(packed, sheets) for packed in rows["place"]]
    columns = {sheet: _result_columns(parsed, sheet) for sheet in dict.fromkeys(place.sheet for place in places)}
    if not any(columns.values()):
        raise refusal("upload.no_columns", file=source.name)
    sexes, grades = np.array([*SEXES, ""])[rows["sex"]].tolist(), np.array([*GRADES, ""])[rows["grade"]].tolist()
    numbers = (rows["national_id"], rows["student_id"])
    people = list(map(Person, *numbers, rows["name"], sexes, grades, rows["class_name"], rows["school"], strict=True))
    grids = {grid.sheet: grid.cells for grid in load_grids(source) if grid.sheet in columns}
    return Template(people, places, columns, grids)


def people_of(scores: pd.DataFrame) -> list[Person]:
    columns = scores[["student_id", *Person._fields[1:]]].astype("str").fillna("")
    # A record with no 学籍号 repeats its 学号 in that place.
    columns.loc[columns["student_id"] == columns["school_number"], "student_id"] = ""
    return list(map(Person._make, columns.to_numpy(dtype=object).tolist()))


def _result_columns(parsed: ParsedFile, sheet: str) -> dict[str, int]:
    """A column for one event comes before a column that both sexes share."""
    own = [each for each in parsed.columns if each.sheet == sheet and not each.event]
    if len({(each.letter, each.field) for each in own}) > len({each.letter for each in own}):
        raise refusal("upload.several_tables", file=parsed.name, sheet=sheet)
    fields: dict[str, int] = {}
    for each in own:
        if each.field in (*MEASURES, *EVENT_SETS) and "make_up" not in meaning(each.header).qualifiers:
            _check_unit(parsed.name, each)
            if fields.setdefault(each.field, column_number(each.letter)) != column_number(each.letter):
                raise refusal("upload.two_columns", file=parsed.name, item=word(each.field))
    shared = {item: column for field, column in fields.items() for item in EVENT_SETS.get(field, ())}
    return shared | {field: column for field, column in fields.items() if field in MEASURES}


def _check_unit(file: str, column: ColumnReading) -> None:
    """165.2 under 身高（米） would be a wrong result."""
    item, unit = item_of(column.field), meaning(column.header).unit
    if unit not in ("", *(("min.sec", "min") if item.in_minutes else (next(iter(SCALES[item.unit])),))):
        expected = Message("words.unit_min_sec" if item.in_minutes else f"words.unit_{item.unit}")
        raise refusal("upload.other_unit", file=file, header=column.header, unit=expected)
