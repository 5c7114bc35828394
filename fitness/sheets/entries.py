"""Every result cell of every file, sorted by item and tied to its record."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitness.sheets.grid import Cells
from fitness.sheets.parsed import ResultColumn
from fitness.standard.items import EVENT_SETS, MEASURES
from fitness.standard.tables import national


class Entries(NamedTuple):
    records: NDArray[np.int64]
    columns: NDArray[np.int32]  # indexes into the list of ResultColumns
    cells: NDArray[np.int64]
    raw: Cells
    kinds: NDArray[np.int8]
    numbers: NDArray[np.float64]
    make_up: NDArray[np.bool_]
    placed: NDArray[np.bool_]  # False in a column for several events, where the student has none of them

    def where(self, kept: NDArray[Any]) -> Entries:
        return Entries(*(column[kept] for column in self))


_TYPES = (np.int64, np.int32, np.int64, object, np.int8, float, bool, bool)


def _stacked(parts: list[tuple[NDArray[Any], ...]]) -> Entries:
    empty = tuple(np.empty(0, dtype=kind) for kind in _TYPES)
    return Entries(*(np.concatenate(columns) for columns in zip(empty, *parts, strict=True)))


def entries_by_item(
    columns: list[ResultColumn], record_of: NDArray[np.int64], groups: NDArray[np.int64]
) -> dict[str, Entries]:
    """A column for several events gives each student's cell to the event that their sex and grade is scored on."""
    parts: dict[str, list[tuple[NDArray[Any], ...]]] = {field: [] for field in (*MEASURES, *EVENT_SETS)}
    for index, column in enumerate(columns):
        count = len(column.rows)
        parts[column.field].append(
            (record_of[column.rows], np.full(count, index, dtype=np.int32), *column[4:], np.ones(count, dtype=bool))
        )
    for field, items in EVENT_SETS.items():
        shared = _stacked(parts[field])
        scored_on = [national().weight_by_group(item)[groups[shared.records]] > 0 for item in items]
        for item, mine in zip(items, scored_on, strict=True):
            parts[item].append(shared.where(mine))
        unplaced = shared.where(~np.any(scored_on, axis=0))
        parts[items[0]].append(unplaced._replace(placed=~unplaced.placed))
    return {item: _stacked(parts.pop(item)) for item in MEASURES}
