"""Finding students who have no header that we know above them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitness.sheets.blocks import Block, Heading, is_numeric
from fitness.sheets.grid import Cells, cell_text, each_distinct
from fitness.sheets.rows import classify_rows
from fitness.sheets.values import read_alone
from fitness.sheets.vocabulary import MARK_WORDS, RESULT_FIELDS, Meaning, squeeze

_ROWS_LOOKED_AT = 200


class Headless(NamedTuple):
    start: int  # 0, or the row after a header that we do not know
    figures: NDArray[np.intp]  # the first rows that hold results


def blank_headings(cells: Cells, order: Sequence[str]) -> list[Heading]:
    """A heading for each column in use, with the fields of `order` as far as they go."""
    width = int(np.flatnonzero((cells[:_ROWS_LOOKED_AT] != "").any(axis=0)).max(initial=-1)) + 1
    named = [Meaning(name, understood=True) for name in order] + [Meaning()] * width
    return [Heading(column, "", named[column]) for column in range(width)]


def find_headless(cells: Cells, headings: list[Heading], below: Block | None) -> Headless | None:
    """`cells` end where `below` starts. Titles hold numbers too, so above a header it takes more to be a student."""
    top = cells[:_ROWS_LOOKED_AT]
    numeric = each_distinct(top.ravel(), lambda cell: cell != "" and is_numeric(cell), bool).reshape(top.shape)
    results = [heading.column for heading in headings if heading.meaning.field in (*RESULT_FIELDS, "result")]
    if below:
        wanted = (numeric.sum(axis=1) >= 5) | _fit_the_header(top, below)
    else:
        wanted = numeric[:, results].any(axis=1) if results else numeric.sum(axis=1) >= 3
    figures = np.flatnonzero(wanted)
    if not len(figures):
        return None
    # A line of words as wide as the figures is a header, though not one that we know, unless it is an absentee.
    words = ((top != "") & ~numeric).sum(axis=1)
    wordy = np.flatnonzero((words >= max(2, numeric[figures[0]].sum())) & ~numeric.any(axis=1))
    headers = [row for row in wordy[wordy < figures[0]].tolist() if not any(map(_is_a_students, top[row]))]
    return Headless(headers[-1] + 1 if headers else 0, figures)


def _is_a_students(cell: object) -> bool:
    text = squeeze(cell_text(cell))
    return text in ("男", "女") or (len(text) > 1 and MARK_WORDS.get(text) == "absent")


def _fit_the_header(top: Cells, below: Block) -> NDArray[np.bool_]:
    """Sorting a sheet together with its header leaves students above it."""
    results = [each for each in below.headings if each.meaning.field in RESULT_FIELDS[:-1]]
    if not len(top) or not results or not below.has_names:
        return np.zeros(len(top), dtype=bool)
    filled = sum(~np.isnan(read_alone(top[:, each.column], each.meaning.field)[1]) for each in results)
    fitting = classify_rows(top, below.headings).students & (2 * filled > len(results))
    # One number under one event may be a title's.
    return fitting & (len(results) > 2 or fitting.sum() > 1)
