"""A school's own scoring table: for each event and sex, a column of results beside a column of points."""

from collections.abc import Collection, Iterator
from itertools import pairwise

import numpy as np

from fitness.language import Message, UnusableInputError, refusal, word
from fitness.notation import result_text
from fitness.sheets.blocks import Block, Heading, find_blocks, is_numeric
from fitness.sheets.cells import Kind
from fitness.sheets.grid import Grid, cell_text, load_grids
from fitness.sheets.parsed import place_name
from fitness.sheets.reading import Cell, Source
from fitness.sheets.rows import title_text
from fitness.sheets.table import Caption, name_captions, said_by
from fitness.sheets.values import read_alone, read_column
from fitness.sheets.vocabulary import meaning
from fitness.standard.grades import GRADES, SEXES
from fitness.standard.items import EVENT_SETS, EVENTS, MEASURES
from fitness.standard.tables import Rows, Standard, TableKey, national


def read_own_table(source: Source, grades: Collection[str]) -> Standard:
    """The national standard with the table's limits, for students of these grades."""
    limits: dict[TableKey, Rows] = {}
    named: set[str] = set()
    for grid in load_grids(source):
        blocks = [] if grid.hidden or not grid.cells.size else find_blocks(grid.cells, meaning, lone_event=True)
        for block in blocks:
            above = grid.cells[max(0, block.header.start - 3) : block.header.start][::-1]
            titles = [Caption(title_text(row), word("sheet")) for row in above if sum(map(is_numeric, row)) < 2]
            said = said_by([*titles, *name_captions(source.name, grid.sheet)], None)
            grade = said["grade"].value.grade if "grade" in said else ""
            if not grade and len(grades) > 1:
                raise refusal("sheets.table_grades", file=source.name, grades=_worded(grades))
            named |= {grade} - {""}
            for each in [grade] if grade else grades:
                for key, rows in _limits(source.name, grid, block, each, said["sex"].value if "sex" in said else ""):
                    if limits.setdefault(key, rows) != rows:
                        raise refusal("sheets.table_twice", file=source.name, item=word(key[0]), sex=word(key[1]))
    if named and grades and not named & set(grades):
        raise refusal("sheets.table_other_grade", file=source.name, named=_worded(named), grades=_worded(grades))
    if not limits and (grades or not any(grid.cells.size for grid in load_grids(source))):
        raise refusal("sheets.table_empty", file=source.name)
    return national().with_limits(limits, source.name)


def _worded(grades: Collection[str]) -> list[Message]:
    return [word(grade) for grade in GRADES if grade in grades]


def _refused(key: str, file: str, grid: Grid, row: int, column: int, **values: object) -> UnusableInputError:
    cell, content = Cell(file, grid.sheet, row, column), cell_text(grid.cells[row, column])
    return refusal(key, place=place_name(file, grid.sheet), cell=cell.address, content=content, **values)


def _limits(file: str, grid: Grid, block: Block, grade: str, table_sex: str) -> Iterator[tuple[TableKey, Rows]]:
    body = grid.cells[block.header.stop : block.end]
    points = [
        each
        for each in block.headings
        if "points" in each.meaning.qualifiers and any(map(_is_figure, body[:, each.column]))
    ]
    for heading in block.headings:
        found, corner = heading.meaning, (file, grid, block.header.start, heading.column)
        if "points" in found.qualifiers or not any(map(_is_figure, body[:, heading.column])):
            continue
        if not found.understood:
            raise _refused("sheets.table_unknown_column", *corner)
        if found.field not in (*EVENTS, *EVENT_SETS):
            continue
        own = [each for each in points if each.meaning.field == found.field]
        beside = own or [each for each in points if not each.meaning.field]
        if not beside:
            raise _refused("sheets.table_no_points", *corner)
        # A pair is 成绩 then 分数 unless the table starts with 分数.
        leaning = (
            -0.5
            if points[0].column
            < min(
                each.column
                for each in block.headings
                if each.meaning.field in (*EVENTS, *EVENT_SETS) and each not in points
            )
            else 0.5
        )
        points_column = min(beside, key=lambda each: abs(each.column - heading.column - leaning))
        sexes = [sex for sex in SEXES if sex in found.qualifiers] or ([table_sex] if table_sex else SEXES)
        items = EVENT_SETS.get(found.field, (found.field,))
        keys = [(item, sex, grade) for sex in sexes for item in items if item in national().weights[sex, grade]]
        if len(keys) > 1 and not found.qualifiers >= {*SEXES}:
            raise _refused("sheets.table_no_sex", *corner)
        for key in keys:
            yield key, _rows(file, grid, block, key[0], heading, points_column)


def _is_figure(cell: object) -> bool:
    return cell != "" and is_numeric(cell)


def _rows(file: str, grid: Grid, block: Block, item: str, results: Heading, points: Heading) -> Rows:
    top, measure = block.header.stop, MEASURES[item]
    body = grid.cells[top : block.end]
    kinds, limits, settled = read_column(body[:, results.column], item, results.meaning.unit)
    earned = read_alone(body[:, points.column], "pull_ups")[1]
    if settled.doubt:
        raise _refused("sheets.table_unit", file, grid, block.header.start, results.column)
    found = []
    for row in np.flatnonzero(kinds != Kind.BLANK).tolist():
        if np.isnan(earned[row]) and np.isnan(limits[row]):
            continue  # a note, or the next table's title
        if not (earned[row] % 1 == 0 and 0 <= earned[row] <= 100):
            raise _refused("sheets.table_bad_points", file, grid, top + row, points.column)
        if limits[row] == 0 and not measure.zero_is_result:
            continue
        if not measure.widest[0] <= limits[row] <= measure.widest[1]:
            raise _refused("sheets.table_bad_limit", file, grid, top + row, results.column, item=word(item))
        found.append((int(earned[row]), float(limits[row]), top + row))
    found.sort(key=lambda each: -each[0])
    for place, (better, worse) in enumerate(pairwise(found)):
        if better[0] == worse[0] or measure.sign * (better[1] - worse[1]) < 0:
            # Of the two, the odd one is that which the rows around them do not bear out.
            upper_is_odd = place > 0 and measure.sign * (found[place - 1][1] - worse[1]) >= 0
            upper_is_odd &= place + 2 < len(found) and measure.sign * (better[1] - found[place + 2][1]) < 0
            odd, other = (better, worse) if upper_is_odd else (worse, better)
            neighbour = Cell(file, grid.sheet, other[2], results.column).address
            values = {"item": word(item), "other": neighbour, "value": result_text(item, other[1])}
            raise _refused("sheets.table_order", file, grid, odd[2], results.column, **values)
    return tuple((earned, limit) for earned, limit, _ in found)
