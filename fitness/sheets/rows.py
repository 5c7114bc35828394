"""Telling a block's students from its titles, notes, averages, examples and numbered empty rows."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitness.sheets.blocks import Heading, is_numeric
from fitness.sheets.context import context_in, read_sex, says_only_context
from fitness.sheets.grid import Cells, cell_text, each_distinct
from fitness.sheets.titles import marks_by_title, title_text
from fitness.sheets.vocabulary import NUMBER_FIELDS, PATTERNS, REMARK_FIELDS, RESULT_FIELDS, event_in, fold, squeeze

Mask = NDArray[np.bool_]
_RESULTS = (*RESULT_FIELDS, "result")
# A roll number with nothing beside it is a line that the form left for a student who never came.
_LONGEST_ROLL_NUMBER = 3


class RowKinds(NamedTuple):
    students: Mask
    titles: Mask


def classify_rows(body: Cells, headings: list[Heading]) -> RowKinds:
    def columns(*fields: str) -> list[int]:
        return [heading.column for heading in headings if heading.meaning.field in fields]

    results, names, numbers = columns(*_RESULTS), columns("name"), columns(*NUMBER_FIELDS)
    # Statistics to the right of the results say nothing about the student on their row.
    first_result = min(results, default=body.shape[1])
    labels = sorted({*names, *numbers, *(each.column for each in headings if each.column < first_result)})

    # Most rows are plainly students: a number, a name where there is a column for it, and a result.
    students = _anywhere(body, numbers, _is_number)
    resultless = np.flatnonzero(students)
    for column in results:
        resultless = resultless[body[resultless, column] == ""]
    students[resultless] = False
    if names:
        students &= body[:, names[0]] != ""
    students[:3] = False  # examples look just like them
    titles = np.zeros(len(body), dtype=bool)
    rest = np.flatnonzero(~students)
    rest = rest[(body[rest, headings[0].column : headings[-1].column + 1] != "").any(axis=1)]
    cells = body[rest]

    measured = _anywhere(cells, results, lambda cell: is_numeric(cell) and cell_text(cell) != "0")
    sexed = _anywhere(cells, columns("sex"), lambda cell: bool(read_sex(cell_text(cell))))
    numbered = _anywhere(cells, numbers, _is_number)
    named = _anywhere(cells, names, cell_text)
    skipped = _anywhere(cells, [*names, *numbers], _is_summary) | _anywhere(cells, labels, _is_example)
    if names:
        skipped |= _anywhere(cells, names, _is_tally) | (
            _anywhere(cells, labels, _is_tally) & ~(named | sexed | numbered)
        )

    def personal(place: int) -> bool:
        name = cell_text(cells[place, names[0]]) if names else ""
        return not says_only_context(squeeze(name).replace(event_in(name), ""))

    # A class may be called 1班（45人） and a major 统计, so beside a student such words make no summary.
    in_class = _anywhere(cells, columns("class_name", "school"), _is_summary)
    for place in np.flatnonzero(_anywhere(cells, labels, _is_summary)).tolist():
        skipped[place] |= not ((in_class[place] or sexed[place] or numbered[place]) and personal(place))
    skipped |= _anywhere(cells, columns("remark"), _is_example) & (rest < 3)
    for place in np.flatnonzero(_anywhere(cells, labels, _is_caption) & ~sexed & ~numbered).tolist():
        skipped[place] |= not (names and _is_called_max(body[: rest[place] + 1], names[0], results))

    for place in np.flatnonzero((~measured | skipped) & ~sexed & ~numbered).tolist():
        line = cells[place, headings[0].column : headings[-1].column + 1]
        unremarked = [cell_text(cells[place, column]) for column in (*labels, *results)]
        skipped[place] |= any(PATTERNS["prose"].search(squeeze(text)) for text in unremarked)
        title = title_text(line)
        # 李亚男 and 高一鸣 are absent students, and so is a name beside its class or its mark.
        if skipped[place] or (np.count_nonzero(line != "") <= 2 and not personal(place)):
            titles[rest[place]] = bool(context_in(title, None).keys() - {"year"})
        if np.count_nonzero(line != "") == 1 and len(title) > 2 and marks_by_title(title):
            titles[rest[place]] = True
    skipped |= titles[rest]
    # An instruction under the header may show an example, and even a sex, but it is mostly words.
    for place in np.flatnonzero((rest < 3) & ~numbered).tolist():
        wordy = [_is_instruction(cell) for cell in cells[place, results] if cell != ""]
        skipped[place] |= sum(wordy) > max(1, len(wordy) / 2)

    filled_in = _anywhere(cells, [*results, *columns(*REMARK_FIELDS)], cell_text)
    long_number = _anywhere(cells, numbers, _is_long_number)
    present = named | long_number | measured | (filled_in & sexed) | (numbered & _anywhere(cells, results, _is_mark))
    present |= filled_in & _anywhere(cells, columns("event"), cell_text)
    if not names:
        present |= numbered | filled_in | (sexed & (not numbers))
    students[rest] = present & ~skipped
    if names or numbers:
        _drop_unlabelled_means(body, students, rest[~named & ~numbered & ~sexed], results)
    return RowKinds(students, titles)


def _anywhere(cells: Cells, columns: list[int], test: Callable[[Any], object]) -> Mask:
    if len(columns) == 1:
        return each_distinct(cells[:, columns[0]], test, bool)
    passed = each_distinct(cells[:, columns].ravel(), test, bool)
    return np.logical_or.reduce(passed.reshape(len(cells), len(columns)), axis=1)


def _is_number(cell: Any) -> bool:
    if type(cell) is str:
        return cell.isascii() and (cell[-1:].isdigit() or (cell[-2:-1].isdigit() and cell[-1].isalpha()))
    return isinstance(cell, float)


def _is_long_number(cell: Any) -> bool:
    text = cell_text(cell)
    return len(text) > _LONGEST_ROLL_NUMBER and any(map(str.isdigit, text))


def _is_mark(cell: Any) -> bool:
    return cell_text(cell) not in ("", "0")


def _is_instruction(cell: Any) -> bool:
    return isinstance(cell, str) and bool(
        PATTERNS["prose"].search(squeeze(cell)) or PATTERNS["guidance"].search(fold(cell))
    )


def _is_called_max(rows: Cells, name: int, results: list[int]) -> bool:
    """Whether the last row is a child called Max or Min: its results are not the extremes of those above."""
    extreme = {"max": max, "min": min}.get(squeeze(cell_text(rows[-1, name])))
    figures = [[cell for cell in rows[:, column] if isinstance(cell, float) and cell] for column in results]
    return extreme is not None and any(own[-1] != extreme(own[:-1], default=None) for own in figures if own)


def _matching(pattern: str) -> Callable[[Any], bool]:
    return lambda cell: isinstance(cell, str) and PATTERNS[pattern].fullmatch(squeeze(cell[:60])) is not None


_is_example, _is_summary, _is_tally, _is_caption = map(_matching, ("example", "summary", "tally", "caption"))


def _drop_unlabelled_means(body: Cells, students: Mask, anonymous: NDArray[np.intp], results: list[int]) -> None:
    """A last row with no name, whose numbers are the means or sums of those above, is a formula and no child."""
    rows = np.flatnonzero(students)
    if len(rows) < 3 or rows[-1] not in anonymous:
        return
    matches = []
    for column in results:
        last, above = body[rows[-1], column], [cell for cell in body[rows[:-1], column] if isinstance(cell, float)]
        if isinstance(last, float) and len(set(above)) > 1:
            matches.append(min(abs(last - np.mean(above)), abs(last - sum(above))) <= 0.051)
    if len(matches) >= 2 and all(matches):
        students[rows[-1]] = False
