"""Finding the tables on a sheet: each header, however many rows it has, and the cells beneath it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fitness.sheets.grid import Cells, cell_text
from fitness.sheets.vocabulary import REMARK_FIELDS, RESULT_FIELDS, UNIT_WORDS, WHO_FIELDS, Meaning, meaning, squeeze
from fitness.standard.grades import SEXES
from fitness.standard.items import EVENT_SETS

# What a header's text means, the teacher's answers included.
Lookup = Callable[[str], Meaning]

NAMING = (*WHO_FIELDS, "serial")
_TWIN_EVENTS = [{*EVENT_SETS["long_run"]}, {*EVENT_SETS["strength"]}]
_MOST_HEADER_ROWS = 3
_MOST_ATTEMPTS = 4
# A column with more different words than this holds names; the other columns will give its headers away.
_MOST_WORDS = 30
_HEADER_STARTS = tuple("姓学學身体體肺立跳坐引仰长長耐一性班185hwvspn")
_FIRST_ROWS = 3
_NUMERIC = re.compile(r"\s*[-+.]?\d(?!.*[年班级人])(?!.*(米|m)[跑×x*/(])")


class Heading(NamedTuple):
    column: int
    text: str
    meaning: Meaning


@dataclass(eq=False)
class Block:
    header: range  # rows; empty for a block with no header
    headings: list[Heading]
    end: int  # the row after its last
    aside: bool = False  # figures beside a table of students

    @property
    def columns(self) -> range:
        return range(self.headings[0].column, self.headings[-1].column + 1)

    @cached_property
    def own_columns(self) -> range:
        """From its first header to its last of names or results; notes and statistics may lie further right."""
        own = [each.column for each in self.headings if each.meaning.field in (*NAMING, *RESULT_FIELDS, "result")]
        first = next((each.column for each in self.headings if each.text), self.columns.start)
        return range(first, max(own, default=self.columns[-1]) + 1)

    @cached_property
    def has_names(self) -> bool:
        return bool(fields_of(self.headings) & {*NAMING})

    def overlaps(self, other: Block) -> bool:
        return self.columns.start < other.columns.stop and other.columns.start < self.columns.stop


def is_numeric(cell: Any) -> bool:
    """Whether a cell could be a result of some kind."""
    if isinstance(cell, str):
        return _NUMERIC.match(cell) is not None
    return not isinstance(cell, bool) and not hasattr(cell, "year")


def fields_of(headings: Sequence[Heading]) -> set[str]:
    return {heading.meaning.field for heading in headings if "points" not in heading.meaning.qualifiers}


def find_blocks(cells: Cells, lookup: Lookup, header_row: int | None = None, lone_event: bool = False) -> list[Block]:
    """The blocks from top to bottom and left to right.

    `header_row` (from 0) is the first header, if given. With `lone_event`, one event's name makes a header.
    """
    starts = [row for row in _candidate_rows(cells, lookup) if _is_header(cells[row], lookup, lone_event)]
    if header_row is not None and header_row < len(cells):
        starts = [header_row, *(row for row in starts if row > header_row)]
    blocks: list[Block] = []
    unfinished: list[Block] = []
    for start in starts:
        if blocks and start < blocks[-1].header.stop:
            continue
        rows = _header_rows(cells, start, lookup)
        headings = _relabelled(list(_headings(cells, rows, lookup)), unfinished)
        # A header that names nothing over a table's own columns stands beside it, on the row of one of its students.
        worded = [heading for heading in headings if not heading.text.isdigit()]
        named = {heading.column for heading in worded if heading.meaning.field not in ("", *REMARK_FIELDS)}
        passing = [above for above in unfinished if not named.intersection(above.own_columns)]
        headings = [each for each in headings if not any(each.column in above.own_columns for above in passing)]
        found = [Block(rows, span, len(cells)) for span in _spans(headings, cells[rows.stop : rows.stop + 50])]
        for above in unfinished:
            if above not in passing and any(above.overlaps(block) for block in found):
                above.end = rows.start
        unfinished = [*(above for above in unfinished if above.end == len(cells)), *found]
        # Beside a table that names its students, one with no names is its statistics.
        for block in found:
            block.aside = not block.has_names and any(other.has_names for other in (*passing, *found))
        blocks += found
    return blocks


def _relabelled(headings: list[Heading], above: list[Block]) -> list[Heading]:
    """Where the girls follow the boys, a header may name only the events that change. The other columns go on."""
    new = {each.column: each for each in headings if each.meaning.field}
    old = {each.column: each for block in above if new.keys() & block.columns for each in block.headings}
    changes = [{each.meaning.field, old.get(column, each).meaning.field} for column, each in new.items()]
    if not changes or any(change not in _TWIN_EVENTS for change in changes):
        return headings
    sexes = {*SEXES} & {sex for each in headings if not each.meaning.field for sex in each.meaning.qualifiers}
    for column, each in old.items():
        if each.meaning.field in WHO_FIELDS:
            old[column] = each._replace(meaning=each.meaning._replace(qualifiers=frozenset(sexes)))
    return sorted((old | new).values())


def _candidate_rows(cells: Cells, lookup: Lookup) -> list[int]:
    """The first few rows, and every later one in which some cell is a header's word."""
    later = cells[_FIRST_ROWS:]
    hits = np.zeros(len(later), dtype=bool)
    for column in later.T:
        words = [cell for cell in set(filter(str.__instancecheck__, column.tolist())) if not cell[-1:].isdigit()]
        # Names rarely start like a header, and looking each of them up would take longer than reading the sheet.
        if len(words) > _MOST_WORDS:
            words = [cell for cell in words if cell.lstrip("* ").lower().startswith(_HEADER_STARTS)]
        if known := {cell for cell in words if lookup(cell).field not in ("", *REMARK_FIELDS)}:
            hits |= np.fromiter(map(known.__contains__, column.tolist()), dtype=bool, count=len(column))
    return [*range(min(_FIRST_ROWS, len(cells))), *(_FIRST_ROWS + np.flatnonzero(hits)).tolist()]


def _is_header(row: Cells, lookup: Lookup, lone_event: bool) -> bool:
    words = [cell for cell in row if isinstance(cell, str) and cell and not cell.isdigit() and not _has_unit(cell)]
    # 班级： is a label in a title, with its value beside it.
    named = [lookup(cell).field for cell in words if not cell.rstrip().endswith((":", "："))]
    fields = set(named) - {"", "unit", *REMARK_FIELDS}
    if fields & {*WHO_FIELDS}:
        return len(fields) >= 2 or (bool(set(named) & {*REMARK_FIELDS}) and not any(map(is_numeric, row)))
    if lone_event and fields & {*RESULT_FIELDS}:
        return True
    if len(fields) < 2 or not fields & {*RESULT_FIELDS, "event", "report", "statistic"}:
        return False
    # 身高 165 体重 52 is a line of statistics, and a row for one student's one event names that event.
    numbers = sum(is_numeric(cell) and not lookup(cell_text(cell)).understood for cell in row)
    if fields & {"statistic"} and numbers:
        return False
    return numbers < len(fields) - 1 or len(fields & {*RESULT_FIELDS}) > numbers + 1


def _has_unit(text: str) -> bool:
    """1868ml and 50次 are results, though they start like 1868米 and 50米."""
    found = re.fullmatch(r"[\d.]+(\D+)", squeeze(text))
    return found is not None and UNIT_WORDS.get(found[1], "m") != "m"


def _header_rows(cells: Cells, start: int, lookup: Lookup) -> range:
    first, stop = start, start + 1
    if start and _groups(cells[start - 1], cells[start], lookup):
        first -= 1
    for row in range(stop, min(len(cells), first + _MOST_HEADER_ROWS)):
        if _continues(cells[start], _with_attempts(cells[start], cells[row], lookup), lookup):
            stop = row + 1
        elif any(_header_text(cell) for cell in cells[row]):
            break
    return range(first, stop)


def _with_attempts(header: Cells, below: Cells, lookup: Lookup) -> Cells:
    """The row below, with the 1, 2, 3 under one event's merged header spelt out as attempts."""
    spelt = below.copy()
    for first in range(len(header) - 1):
        if cell_text(below[first]) == "1" and lookup(cell_text(header[first])).field in RESULT_FIELDS:
            for column in range(first + 1, min(len(header), first + _MOST_ATTEMPTS)):
                if header[column] != "" or cell_text(below[column]) != str(column - first + 1):
                    break
                spelt[first], spelt[column] = "第1次", f"第{column - first + 1}次"
    return spelt


def _header_text(cell: Any) -> str:
    """A dash in a header means that there is nothing to say."""
    text = cell_text(cell)
    return text if text.strip("-—/") else ""


def _groups(above: Cells, header: Cells, lookup: Lookup) -> bool:
    """Whether the row above completes the header: it names a column that the header does not, or groups some."""
    for upper, lower in zip(above, header, strict=True):
        if isinstance(upper, str) and upper and not upper.rstrip().endswith((":", "：")):
            over, under = lookup(upper), lookup(cell_text(lower))
            if over.field and (lower == "" or (under.understood and under.field in ("", "result"))):
                return True
            if not over.field and over.qualifiers & {"points", "make_up"} and under.field in RESULT_FIELDS:
                return True
    return False


def _continues(header: Cells, below: Cells, lookup: Lookup) -> bool:
    """Whether the row below is more header (units, 成绩 and 得分, each sex's event) and not the first student."""
    known, unknown = [], 0
    for upper, lower in zip(header, below, strict=True):
        if not _header_text(lower):
            continue
        over, under = lookup(cell_text(upper)), lookup(cell_text(lower))
        if under.understood and under.field not in REMARK_FIELDS[1:] and not cell_text(lower).isdigit():
            known.append(under)
        elif over.field in NAMING or (over.field in RESULT_FIELDS and is_numeric(lower) and not under.understood):
            return False
        else:
            unknown += 1
    only_a_sex = len(known) == 1 and not known[0].field and known[0].qualifiers & {"M", "F"}
    return len(known) > unknown and not only_a_sex


def _headings(cells: Cells, rows: range, lookup: Lookup) -> Iterator[Heading]:
    """Each column's header. A blank over a lower header belongs to the merged cell on its left."""
    previous = [""] * len(rows)
    lines = [cells[row] if row == rows.start else _with_attempts(cells[row - 1], cells[row], lookup) for row in rows]
    for column, stack in enumerate(zip(*lines, strict=True)):
        parts = [_header_text(cell) for cell in stack]
        top = next((depth for depth, part in enumerate(parts) if part), 0)
        own = [part for part in parts if part]
        previous = [*previous[:top], *parts[top:]]
        inherited = [part for part in previous[:top] if part]
        yield Heading(column, *_read_stack(inherited, list(dict.fromkeys(own)), lookup))


def _read_stack(inherited: list[str], own: list[str], lookup: Lookup) -> tuple[str, Meaning]:
    if not own:
        return "", Meaning()
    parts = [*inherited, *own]
    meanings = [lookup(part) for part in parts]
    naming = [depth for depth, found in enumerate(meanings) if found.field not in ("", "result", "unit")]
    if not naming:
        return " ".join(parts), meanings[-1]._replace(understood=all(found.understood for found in meanings))
    if len(parts) == 1:
        return own[0], meanings[0]
    lowest = naming[-1]
    found, shown = meanings[lowest], parts[lowest:]
    if found.field not in RESULT_FIELDS:
        return (" ".join(own), found) if lowest >= len(inherited) else (" ".join(own), meanings[-1])
    if lowest < len(inherited) and not meanings[-1].understood:
        return " ".join(parts), Meaning()
    # 引体向上 over 仰卧起坐 is one column for both sexes, unless they only share a merged cell above.
    if len(naming) > 1 and naming[-2] >= len(inherited):
        both = meaning(f"{parts[naming[-2]]}/{parts[lowest]}")
        if both.field in (*EVENT_SETS, "outside"):
            found, shown = both, parts[naming[-2] :]
    groups = [meanings[depth] for depth in range(lowest) if not meanings[depth].field]
    shown = [
        parts[depth] for depth in range(lowest) if meanings[depth] in groups and meanings[depth].qualifiers
    ] + shown
    details = [meaning(f"{parts[lowest]}({part})") for part in parts[lowest + 1 :]]
    unit = next((each.unit for each in reversed(details) if each.unit), found.unit)
    qualifiers = found.qualifiers.union(*(each.qualifiers for each in (*groups, *details)))
    return " ".join(shown), Meaning(found.field, unit, qualifiers, True)


def _spans(headings: list[Heading], beneath: Cells) -> list[list[Heading]]:
    """The header cut into tables: at an empty column that a different table follows, and where names start again."""
    used = (beneath != "").any(axis=0)
    runs: list[list[Heading]] = [[]]
    for heading in headings:
        run = runs[-1]
        if not heading.text and not used[heading.column]:
            runs.append([])
        elif heading.meaning.field in NAMING and (again := _restart(run, heading)) is not None:
            runs[-1:] = [run[:again], [*run[again:], heading]]
        else:
            run.append(heading)
    spans: list[list[Heading]] = []
    for run in filter(None, runs):
        fields = fields_of(run) - {"", "other", "computed", "result"}
        # 项目 with its 成绩 belongs to the table; with anything else it lists statistics.
        apart = {"statistic"} if "result" in fields_of(run) else {"statistic", "event"}
        if spans and not fields & (fields_of(spans[-1]) | apart):
            spans[-1] += run
        else:
            spans.append(run)
    return spans


def _restart(run: list[Heading], heading: Heading) -> int | None:
    """Where a second table starts in `run`, if `heading` repeats an earlier one after some results."""
    *kinds, kind = [each.meaning.field if each.meaning.field in NAMING else each.text for each in (*run, heading)]
    if kind not in kinds:
        return None
    first = kinds.index(kind)
    if not fields_of(run[first:]) & {*RESULT_FIELDS, "result"}:
        return None
    start = len(run)
    while kinds[start - 1] in kinds[:first]:
        start -= 1
    return start
