"""A teacher's corrections, and how each finds its child again after the files have changed.

A correction holds while its file is the one that it was made on. After that it moves only to a record that is surely
the same child's. If the sheets have since come to say something else in that place, it waits for the teacher.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fitness.language import label
from fitness.notation import result_text
from fitness.sheets.identity import LONG_DIGITS, ROLL_DIGITS
from fitness.sheets.reading import CONTEXT, ROW_STEP, SHEET_STEP, Cell, Correction, Reading
from fitness.standard.items import MEASURES

# Why a correction is not in force: the child is no longer found, or the sheets now say something else.
SET_ASIDE = ("lost", "outdated")
_RESULTS_THAT_IDENTIFY = 3


class Change(NamedTuple):
    """What the teacher asks for. `field` and `value` are a Correction's."""

    field: str
    value: str
    make_up: bool = False
    confirms: str = ""  # the key of a problem's cause: the value stands as it is, and the problem is settled


class Entry(NamedTuple):
    """A change as it is kept."""

    change: Change
    made: str
    anchor: Cell
    digest: str  # of the anchor's file at the time
    who: Mapping[str, Any]  # column → value, as the sheets gave them
    traceable: bool  # `who` fitted this child and could fit no other
    before: str  # what the sheets said
    made_up: bool = False  # what they said was a make-up result
    step: int = 0  # changes that were saved together are undone together
    undone: bool = False

    def to_json(self) -> str:
        return json.dumps(self[:-2], ensure_ascii=False)

    @classmethod
    def from_row(cls, step: int, undone: int, kept: str) -> Entry:
        change, made, anchor, *rest = json.loads(kept)
        return cls._make((Change(*change), made, Cell(*anchor), *rest, step, bool(undone)))


class Placed(NamedTuple):
    entry: Entry
    state: str  # "in_force", "superseded", "undone", or one of SET_ASIDE
    anchor: Cell | None = None  # the child's row in today's files
    now: str = ""  # what the sheets say today
    made_up: bool = False  # that is a make-up result


def record_at(reading: Reading, anchor: Cell) -> int | None:
    """The record whose first row starts at this cell."""
    if anchor[:2] not in reading.sheets:
        return None
    packed = reading.sheets.index(anchor[:2]) * SHEET_STEP + anchor.row * ROW_STEP + anchor.column
    found = np.flatnonzero(reading.origins["row"] == packed)
    return int(found[0]) if len(found) else None


def value_text(records: pd.DataFrame, record: int, field: str) -> str:
    """A record's value in the form that a correction takes."""
    if field in MEASURES:
        return result_text(field, records[field].iat[record])
    if field == "remark":
        return next((label(mark, "zh") for mark in ("exempt", "deferred") if records[mark].iat[record]), "")
    if field not in records or pd.isna(value := records[field].iat[record]):
        return ""
    return label(value, "zh") if field in ("sex", "grade") else str(value)


class Uncorrected:
    """What the sheets say by themselves."""

    def __init__(self, reading: Reading, digests: Mapping[str, str]) -> None:
        self.reading, self.digests = reading, digests
        self._found: dict[str, tuple[Cell | None, str]] = {}

    def entry(self, anchor: Cell, change: Change, made: str) -> Entry:
        record = record_at(self.reading, anchor)
        if record is None:
            return Entry(change, made, anchor, self.digests[anchor.file], {}, False, "")
        who, traceable = self._who(record, change.field)
        says, made_up = self._says(record, change.field), self.reading.is_made_up(record, change.field)
        return Entry(change, made, anchor, self.digests[anchor.file], who, traceable, says, made_up)

    def place(self, entries: Sequence[Entry]) -> list[Placed]:
        """Each entry's state, oldest first."""
        placed, taken = [], set()
        for entry in reversed(entries):
            change, (anchor, now) = entry.change, self._find(entry)
            subject = (anchor or (entry.anchor, entry.digest), change.field, change.confirms)
            # A make-up result outranks a first one, whether a sheet or the teacher gave it.
            made_up = self.reading.is_made_up(anchor and record_at(self.reading, anchor), change.field)
            unchanged = now in (entry.before, change.value)
            outranked = made_up and not (entry.made_up or change.make_up or unchanged)
            outranks = change.make_up and not (entry.made_up or made_up)
            if entry.undone:
                state = "undone"
            elif subject in taken or (*subject[:2], "") in taken or outranked:
                state = "superseded"
            elif anchor and (outranks or unchanged):
                state = "in_force"
            elif change.confirms:
                state = "superseded"  # the value that was confirmed is gone, and a new one is checked afresh
            else:
                state = "outdated" if anchor else "lost"
            if not entry.undone:
                taken.add(subject)
            placed.append(Placed(entry, state, anchor, now, made_up))
        return placed[::-1]

    def _find(self, entry: Entry) -> tuple[Cell | None, str]:
        key = entry.to_json()
        if key not in self._found:
            same_file = self.digests.get(entry.anchor.file) == entry.digest
            if same_file and (record := record_at(self.reading, entry.anchor)) is not None:
                self._found[key] = entry.anchor, self._says(record, entry.change.field)
            elif entry.traceable and len(fitting := self._fitting(entry.who) or self._moved(entry.who)) == 1:
                self._found[key] = self.reading.anchor(fitting[0]), self._says(fitting[0], entry.change.field)
            else:
                # The row of an unchanged file is the same child's, even where it now joins an earlier row.
                still_read = same_file and entry.anchor[:2] in self.reading.sheets
                self._found[key] = entry.anchor if still_read else None, entry.before
        return self._found[key]

    def _who(self, record: int, corrected: str) -> tuple[dict[str, Any], bool]:
        row = self.reading.records.iloc[[record]].to_dict("records")[0]
        who = {name: row[name] for name in ("student_id", "name", *CONTEXT) if pd.notna(row[name]) and row[name] != ""}
        named = len(row["student_id"]) > ROLL_DIGITS or (row["name"] and (row["student_id"] or row["class_name"]))
        if named and len(self._fitting(who)) == 1:
            return who, True
        # A roll number or a bare name is some other child's in the next class, so the results must agree as well.
        results = {item: row[item] for item in MEASURES if item != corrected and pd.notna(row[item])}
        return who | results, len(results) >= _RESULTS_THAT_IDENTIFY and len(self._fitting(who | results)) == 1

    def _fitting(self, who: Mapping[str, Any]) -> list[int]:
        left = self.reading.records[list(who)]
        for name, value in who.items():
            left = left[left[name].isin([value])]
        return left.index.tolist()

    def _moved(self, who: Mapping[str, Any]) -> list[int]:
        """A long number with the same name is the same child in another class, too."""
        if len(who.get("student_id", "")) < LONG_DIGITS or "name" not in who:
            return []
        return self._fitting({name: value for name, value in who.items() if name not in ("class_name", "school")})

    def _says(self, record: int, field: str) -> str:
        said = [value_text(self.reading.records, record, field), *self._unscored.get((record, field), ())]
        return " / ".join(sorted(set(filter(None, said))))

    @cached_property
    def _unscored(self) -> dict[tuple[int, str], list[str]]:
        contents: dict[tuple[int, str], list[str]] = defaultdict(list)
        for problem in self.reading.problems:
            if problem.level == "not_scored":
                contents[problem.record, problem.field] += problem.alternatives or [problem.content]
        return contents


def in_force(placed: Sequence[Placed]) -> list[Correction]:
    """What the reader lays over the sheets."""
    return [
        Correction(anchor, *entry.change[:2], entry.change.make_up or made_up)
        for entry, state, anchor, _, made_up in placed
        if state == "in_force" and anchor and not entry.change.confirms
    ]


def without_settled(reading: Reading, placed: Sequence[Placed]) -> Reading:
    """A confirmed value keeps the cell that it came from; only its problem goes.

    So do the problems with the results of a student whom the teacher has excused, until that is lifted.
    """
    changes = [
        (record_at(reading, each.anchor), each.entry.change)
        for each in placed
        if each.state == "in_force" and each.anchor
    ]
    confirmed = {(record, change.field, change.confirms) for record, change in changes}
    excused = {
        record for record, change in changes if change.field == "remark" and change.value and not change.confirms
    }
    still_open = [
        each
        for each in reading.problems
        if (each.record, each.field, each.cause.key) not in confirmed
        and not (each.record in excused and each.field in MEASURES)
    ]
    return replace(reading, problems=still_open)
