"""A school's own scoring table: for each event and sex, a column of results beside a column of points."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from fitness.language import Message, UnusableInputError, refusal, word
from fitness.notation import result_text
from fitness.sheets.blocks import Block, Heading, find_blocks, is_numeric
from fitness.sheets.cells import Kind
from fitness.sheets.context import read_grade, read_sex, stage_in
from fitness.sheets.grid import Cells, Grid, cell_text, each_distinct, load_grids
from fitness.sheets.parsed import place_name
from fitness.sheets.reading import Cell, Source
from fitness.sheets.titles import Caption, name_captions, said_by, title_text
from fitness.sheets.values import read_alone, read_column
from fitness.sheets.vocabulary import SEX_WORDS, meaning, squeeze
from fitness.standard.grades import GRADES, SEXES
from fitness.standard.items import EVENT_SETS, EVENTS, MEASURES
from fitness.standard.tables import Rows, Standard, TableKey, national

_HIGHEST_OF_OTHER_SCALES = 60  # entrance examinations mark an event out of 10, 20 or up to this


def read_own_table(source: Source, grades: Collection[str]) -> Standard:
    """The national standard with the table's limits, for students of these grades."""
    limits: dict[TableKey, Rows] = {}
    named: set[str] = set()
    for grid in map(_without_signs, load_grids(source)):
        blocks = [] if grid.hidden or not grid.cells.size else find_blocks(grid.cells, meaning, lone_event=True)
        for block, rows, grade, sex in (part for each in blocks for part in _parts(source.name, grid, each)):
            if not grade and len(grades) > 1:
                raise refusal("sheets.table_grades", file=source.name, grades=_worded(grades))
            named |= {grade} - {""}
            for each in [grade] if grade else grades:
                for key, found in _limits(source.name, grid, block, rows, each, sex):
                    if limits.setdefault(key, found) != found:
                        raise refusal("sheets.table_twice", file=source.name, item=word(key[0]), sex=word(key[1]))
    if named and grades and not named & set(grades):
        raise refusal("sheets.table_other_grade", file=source.name, named=_worded(named), grades=_worded(grades))
    if not limits and (grades or not any(grid.cells.size for grid in load_grids(source))):
        raise refusal("sheets.table_empty", file=source.name)
    return national().with_limits(limits, source.name)


def _without_signs(grid: Grid) -> Grid:
    """≤7.1 says only what every limit means."""

    def bare(cell: object) -> object:
        return re.sub(r"^\s*([≤≥≦≧]|[<>]=)", "", cell) if isinstance(cell, str) else cell

    return replace(grid, cells=each_distinct(grid.cells.ravel(), bare).reshape(grid.cells.shape))


def _parts(file: str, grid: Grid, block: Block) -> Iterator[tuple[Block, range, str, str]]:
    """The block's runs of rows for one grade and sex, which a column or a title may name; empty where neither does."""
    above = grid.cells[max(0, block.header.start - 3) : block.header.start][::-1]
    lines = [row for row in above if sum(map(is_numeric, row)) < 2]
    # Tables side by side may each have a title of their own.
    own = [row[block.columns.start : block.columns.stop] for row in lines]
    titles = [Caption(title_text(row), word("sheet")) for row in (*own, *lines)]
    said = said_by([*titles, *name_captions(file, grid.sheet)], None)
    current = {
        "grade": said["grade"].value.grade if "grade" in said else "",
        "sex": said["sex"].value if "sex" in said else "",
    }
    columns = {each.meaning.field: each.column for each in block.headings if each.meaning.field in current}

    def whose(row: int) -> tuple[str, str]:
        """A blank is part of the merged cell above it."""
        for field, column in columns.items():
            if content := cell_text(grid.cells[row, column]):
                value = read_sex(content) if field == "sex" else read_grade(content, stage_in(file)).grade
                if not value and any(map(_is_figure, grid.cells[row])):
                    raise _refused(f"sheets.table_bad_{field}", file, grid, row, column)
                current[field] = value or current[field]
        return current["grade"], current["sex"]

    for (grade, sex), run in groupby(range(block.header.stop, block.end), whose):
        rows = list(run)
        yield _with_sexes(block, above[:1]), range(rows[0], rows[-1] + 1), grade, sex


def _with_sexes(block: Block, above: Cells) -> Block:
    """男生 and 女生 may stand on a row of their own, each over its events."""
    groups = {
        column: sex for column, cell in enumerate(above.ravel()) if (sex := SEX_WORDS.get(squeeze(cell_text(cell))))
    }
    if len(set(groups.values())) < 2:
        return block

    def sexed(heading: Heading) -> Heading:
        if not heading.text:  # 分值, merged down over both rows
            return heading._replace(meaning=meaning(cell_text(above[0, heading.column])))
        over = [sex for column, sex in groups.items() if column <= heading.column][-1:]
        return heading._replace(meaning=heading.meaning._replace(qualifiers=heading.meaning.qualifiers.union(over)))

    return replace(block, headings=list(map(sexed, block.headings)))


def _worded(grades: Collection[str]) -> list[Message]:
    return [word(grade) for grade in GRADES if grade in grades]


def _refused(key: str, file: str, grid: Grid, row: int, column: int, **values: object) -> UnusableInputError:
    cell, content = Cell(file, grid.sheet, row, column), cell_text(grid.cells[row, column])
    return refusal(key, place=place_name(file, grid.sheet), cell=cell.address, content=content, **values)


def _limits(
    file: str, grid: Grid, block: Block, rows: range, grade: str, table_sex: str
) -> Iterator[tuple[TableKey, Rows]]:
    body = grid.cells[rows.start : rows.stop]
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
        first = next(each for each in block.headings if each in points or each.meaning.field in (*EVENTS, *EVENT_SETS))
        leaning = -0.5 if first in points else 0.5
        points_column = min(beside, key=lambda each: abs(each.column - heading.column - leaning))
        sexes = [sex for sex in SEXES if sex in found.qualifiers] or ([table_sex] if table_sex else SEXES)
        items = EVENT_SETS.get(found.field, (found.field,))
        keys = [(item, sex, grade) for sex in sexes for item in items if item in national().weights[sex, grade]]
        if len(keys) > 1 and not found.qualifiers >= {*SEXES}:
            raise _refused("sheets.table_no_sex", *corner)
        for key in keys:
            yield key, _rows(file, grid, block, rows, key[0], heading, points_column)


def _is_figure(cell: object) -> bool:
    return cell != "" and is_numeric(cell)


def _rows(file: str, grid: Grid, block: Block, rows: range, item: str, results: Heading, points: Heading) -> Rows:
    top, measure = rows.start, MEASURES[item]
    body = grid.cells[top : rows.stop]
    kinds, limits, settled = read_column(body[:, results.column], item, results.meaning.unit)
    typed = each_distinct(body[:, points.column], lambda cell: cell_text(cell).removesuffix("分"))
    earned = read_alone(typed, "pull_ups")[1]
    if settled.doubt:
        raise _refused("sheets.table_unit", file, grid, block.header.start, results.column)
    found = []
    for row in np.flatnonzero(kinds != Kind.BLANK).tolist():
        if np.isnan(limits[row]) and (np.isnan(earned[row]) or earned[row] == 0):
            continue  # a note, the next table's title, or "under 50" for no points
        if not (earned[row] % 1 == 0 and 0 <= earned[row] <= 100):
            raise _refused("sheets.table_bad_points", file, grid, top + row, points.column)
        if limits[row] == 0 and not measure.zero_is_result:
            continue
        if not measure.widest[0] <= limits[row] <= measure.widest[1]:
            raise _refused("sheets.table_bad_limit", file, grid, top + row, results.column, item=word(item))
        found.append((int(earned[row]), float(limits[row]), top + row))
    if found and np.nanmax(earned) <= _HIGHEST_OF_OTHER_SCALES:
        raise _refused("sheets.table_not_percent", file, grid, top + int(np.nanargmax(earned)), points.column)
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
