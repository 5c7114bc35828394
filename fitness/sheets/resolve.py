"""From each item's cells to one result for each record, listing every cell that cannot be used."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitness.language import Message, word
from fitness.notation import result_text
from fitness.sheets.cells import Kind, retyped
from fitness.sheets.entries import Entries
from fitness.sheets.grid import Cells, cell_text, distinct
from fitness.sheets.identity import together
from fitness.sheets.parsed import ResultColumn, column_question, place_name
from fitness.sheets.reading import Cell, Problem, Question, unpack_cell
from fitness.sheets.xlsx_survey import UNSAVED_FORMULA
from fitness.standard.grades import GRADES, GROUPS, STAGE_OF
from fitness.standard.items import BODY, EVENT_SETS, MEASURES, THOUSANDTHS
from fitness.standard.tables import national

Mask = NDArray[np.bool_]

_IN_PRIMARY = np.array([STAGE_OF[grade] == "primary" for grade in GRADES] + [True])
# No class has this median BMI. A few students might, so a smaller table is given more room.
_ABSURD_MEDIAN_BMI, _ABSURD_BMI_OF_A_FEW = (11, 27.5), (9, 35)
_ABSURD_MEDIAN_KG = 90
_HALVED_MEDIAN_BMI = 12.5
_FEWEST_IN_JIN = 6
_JIN_LEAD = 1.35  # times the highest normal BMI; nearly everyone weighed in 斤 is beyond it


@dataclass
class Resolver:
    """Works item by item, filling `values`, `origins`, `made_up`, `flags`, `problems` and `questions`."""

    entries: dict[str, Entries]
    columns: list[ResultColumn]
    sheets: list[tuple[str, str]]
    groups: NDArray[np.int64]
    grades: NDArray[np.int64]
    classes: Cells  # each record's class name
    flags: dict[str, Mask]
    corrected: dict[str, dict[int, tuple[float, bool]]]  # item → record → the teacher's value, and if it is a make-up

    def __post_init__(self) -> None:
        self.count = len(self.groups)
        self.values: dict[str, NDArray[np.float64]] = {}
        self.origins: dict[str, NDArray[np.int64]] = {}
        self.made_up: dict[str, Mask] = {}
        self.problems: list[Problem] = []
        self.questions: list[Question] = []

    def resolve(self) -> None:
        for item, found in self.entries.items():
            # A zero is a blank, except as a real count or reach in an event of the student's own.
            real = MEASURES[item].zero_is_result & (self._counts(item, found) | (self.groups[found.records] < 0))
            kept = (found.numbers != 0) | (real & found.placed)
            again = np.bincount(found.records[kept & found.make_up & found.placed], minlength=self.count) > 0
            # A make-up result outranks a first one, even a corrected one.
            typed = {at: each for at, each in self.corrected.get(item, {}).items() if each[1] or not again[at]}
            again[[record for record, (_, make_up) in typed.items() if make_up]] = True
            self.entries[item] = found.where(kept & ~np.isin(found.records, list(typed)))
            self.corrected[item], self.made_up[item] = typed, again
        heights = self._first("height")
        self._doubt_weights(heights)
        self._refuse_swapped(heights, self._first("weight"))
        for item in MEASURES:
            self._refuse_unusable(item)
            self._choose(item)
        for item in MEASURES:
            self._list_uncounted(item)

    def _counts(self, item: str, found: Entries) -> Mask:
        return national().weight_by_group("bmi" if item in BODY else item)[self.groups[found.records]] > 0

    def _first(self, item: str) -> NDArray[np.float64]:
        found, values = self.entries[item], np.full(self.count, np.nan)
        values[found.records[::-1]] = found.numbers[::-1]
        return values

    def _cell(self, found: Entries, index: int) -> Cell:
        return unpack_cell(found.cells[index], self.sheets)

    def _report(self, level: str, cause: Message, item: str, index: int, likely: float = np.nan, **more: Any) -> None:
        found = self.entries[item]
        cell, content = self._cell(found, index), cell_text(found.raw[index])
        record, suggestion = int(found.records[index]), result_text(item, likely)
        if self.made_up[item][record] and not found.make_up[index]:
            level, cause = "note", Message("sheets.replaced_by_make_up", item=word(item))
        self.problems.append(Problem(level, cause, *cell[:2], cell, record, item, content, suggestion, **more))

    def _withdraw(self, item: str, where: Any) -> None:
        found = self.entries[item]
        found.kinds[where], found.numbers[where] = Kind.UNSETTLED, np.nan

    def _doubt_weights(self, heights: NDArray[np.float64]) -> None:
        """A column in 斤 is in range, and only the heights, which may be in another file, give it away."""
        found = self.entries["weight"]
        low, high = MEASURES["height"].valid
        height = heights[found.records]
        bmi = np.where((height >= low) & (height <= high), found.numbers / (height / 100) ** 2, np.nan)
        normal_tops = [national().bmi_limits[group][1] for group in GROUPS]
        far_too_heavy = np.maximum(_JIN_LEAD * np.array([*normal_tops, max(normal_tops)]), _ABSURD_MEDIAN_BMI[1])
        far_too_heavy = far_too_heavy[self.groups[found.records]]
        starts = np.flatnonzero(np.diff(found.columns, prepend=-1, append=-1))
        for part in map(slice, starts[:-1], starts[1:], strict=True):
            column = self.columns[found.columns[part.start]]
            known, kilograms = bmi[part][bmi[part] > 0], found.numbers[part][found.numbers[part] > 0]
            if len(known) >= 2:
                lowest, highest = _ABSURD_MEDIAN_BMI if len(known) >= 8 else _ABSURD_BMI_OF_A_FEW
                highest = min(highest, far_too_heavy[part].max()) if len(known) >= 4 else highest
                absurd = not lowest <= np.median(known) <= highest and (len(known) > 4 or np.ptp(known) < known.min())
            else:
                absurd = len(kilograms) >= 8 and bool(np.median(kilograms) > _ABSURD_MEDIAN_KG)
            about = column.about
            # An answer given for many files may have met one that is in kilograms.
            halved = about.unit == "jin" and len(known) >= 2 and bool(np.median(known) < _HALVED_MEDIAN_BMI)
            if halved or (absurd and not column.answered):
                key, units = ("sheets.ask_halved", ("kg",)) if halved else ("sheets.ask_weight", ("jin", "kg"))
                doubt, file = Message(key, median=f"{np.median(kilograms):g}"), self._cell(found, part.start).file
                self.questions.append(column_question(file, about, doubt, tuple(f"{about.field}:{u}" for u in units)))
                self._withdraw("weight", part)
        weighed = np.flatnonzero((bmi > 0) & ~np.isnan(found.numbers))
        self._refuse_classes_in_jin(weighed, (bmi > far_too_heavy)[weighed])

    def _refuse_classes_in_jin(self, weighed: NDArray[np.intp], heavy: Mask) -> None:
        """One class's scales may have been in 斤, in a column whose other classes are in kilograms."""
        if heavy.sum() < _FEWEST_IN_JIN:
            return
        found = self.entries["weight"]
        records = found.records[weighed]
        classes = distinct(self.classes[records])[0]
        squads = together(self.groups[records], classes, found.columns[weighed].astype(np.int64))
        sizes = np.bincount(squads)
        in_jin = (sizes >= _FEWEST_IN_JIN) & (np.bincount(squads, heavy) > 0.7 * sizes)
        for index in weighed[in_jin[squads]].tolist():
            if not self.columns[found.columns[index]].answered:
                self._report("not_scored", Message("sheets.class_in_jin"), "weight", index, found.numbers[index] / 2)
                self._withdraw("weight", index)

    def _refuse_swapped(self, heights: NDArray[np.float64], weights: NDArray[np.float64]) -> None:
        weights_as_cm = np.where(weights < 3, weights * 100, weights)
        other_way = heights / (weights_as_cm / 100) ** 2
        swapped = (weights_as_cm > heights) & (weights_as_cm >= 100) & (other_way > 10) & (other_way < 45)
        swapped &= (weights >= 3) | (heights < MEASURES["height"].valid[0])
        for item, own, likely in (("height", heights, weights_as_cm), ("weight", weights, heights)):
            found = self.entries[item]
            indexes = np.flatnonzero(swapped[found.records] & (found.numbers == own[found.records]))
            for index in indexes.tolist():
                self._report("not_scored", Message("sheets.swapped"), item, index, likely[found.records[index]])
            self._withdraw(item, indexes)

    def _refuse_unusable(self, item: str) -> None:
        found, measure = self.entries[item], MEASURES[item]
        numbers, (low, high) = found.numbers, measure.widest
        if measure.drops_fraction:
            known = ~np.isnan(numbers)
            numbers[known] = measure.thousandths(numbers[known]) / THOUSANDTHS
        in_range = (numbers >= low) & (numbers <= high)
        if measure.weakest_in_primary_only:
            in_range &= (numbers >= measure.valid[0]) | _IN_PRIMARY[self.grades[found.records]]
        in_range |= self.flags["out_of_range_confirmed"][found.records] & ((numbers > 0) | ((numbers < 0) & (low < 0)))
        fractional = (measure.unit == "count") & (numbers % 1 > 0)
        bad = np.flatnonzero((~in_range | fractional) & (found.kinds != Kind.UNSETTLED.value))
        usual = float(np.median(numbers[in_range])) if len(bad) and in_range.sum() >= 5 else np.nan
        for index in bad.tolist():
            raw, number = found.raw[index], numbers[index]
            if found.kinds[index] == Kind.NO_SUCH_SECOND:
                cause, likely = Message("sheets.no_such_second"), np.nan
            elif np.isnan(number):
                cause = Message(
                    "sheets.unsaved_formula" if raw == UNSAVED_FORMULA else "sheets.unreadable_result", item=word(item)
                )
                likely = retyped(raw, item)
                likely = likely if low <= likely <= high else np.nan
            elif in_range[index]:
                cause, likely = Message("sheets.not_whole", item=word(item)), np.nan
            else:
                cause, likely = out_of_range(item), _shifted(item, number, usual)
            self._report("not_scored", cause, item, index, likely)
        numbers[bad] = np.nan
        for index in np.flatnonzero((found.kinds == Kind.DOUBTFUL.value) & ~np.isnan(numbers)).tolist():
            cause = Message("sheets.doubtful_time", value=result_text(item, numbers[index]))
            self._report("check", cause, item, index, numbers[index])

    def _choose(self, item: str) -> None:
        """A make-up result replaces the first, even if it is unusable. Of two that differ, neither wins."""
        found, has_make_up = self.entries[item], self.made_up[item]
        usable = np.flatnonzero((found.make_up == has_make_up[found.records]) & found.placed & ~np.isnan(found.numbers))
        chosen = np.full(self.count, -1)
        chosen[found.records[usable[::-1]]] = usable[::-1]
        values, origins = np.append(found.numbers, np.nan)[chosen], np.append(found.cells, -1)[chosen]

        differing = usable[(found.numbers[usable] != values[found.records[usable]])]
        for index in differing[self._counts(item, found)[differing]]:
            first = chosen[found.records[index]]
            texts = tuple(result_text(item, found.numbers[each]) for each in (first, index))
            cause = conflict(item, texts, [self._cell(found, each) for each in (first, index)])
            self._report("not_scored", cause, item, index, alternatives=texts)
            self.flags["conflict"][found.records[index]] = True
        values[found.records[differing]], origins[found.records[differing]] = np.nan, -1

        lost = found.records[np.where(found.placed, np.isnan(found.numbers), self.groups[found.records] < 0)]
        self.flags["unusable"][lost[np.isnan(values[lost])]] = True
        self.flags["make_up"] |= has_make_up
        for record, (value, _) in self.corrected[item].items():
            values[record] = value
            self.flags["out_of_range_confirmed"][record] |= not np.isnan(value) and not is_in_range(item, value)
        self.values[item], self.origins[item] = values, origins

    def _list_uncounted(self, item: str) -> None:
        """A result in the other sex's event is listed; a column that a whole grade is not scored on gets one note."""
        found = self.entries[item]
        uncounted = ~self._counts(item, found) & (self.groups[found.records] >= 0) & ~np.isnan(found.numbers)
        noted = set()
        for index in np.flatnonzero(uncounted).tolist():
            record = found.records[index]
            own = _own_event(item, int(self.groups[record])) if found.placed[index] else None
            if own:
                missing = bool(np.isnan(self.values[own][record]))
                self.flags["unusable"][record] |= missing
                cause = Message("sheets.other_sex", item=word(item), own=word(own))
                self._report("not_scored" if missing else "check", cause, item, index)
            elif (column := found.columns[index]) not in noted:
                noted.add(column)
                about, cell = self.columns[column].about, self._cell(found, index)
                cause = Message("sheets.not_for_grade", column=about.letter, header=about.header)
                self.problems.append(Problem("note", cause, *cell[:2], cell))


def _own_event(item: str, group: int) -> str | None:
    """The event that this student does where the other sex of their grade does `item`."""
    sex, grade = GROUPS[group]
    weights = national().weights
    if item not in weights["F" if sex == "M" else "M", grade]:
        return None
    return next(own for items in EVENT_SETS.values() if item in items for own in items if own in weights[sex, grade])


def _shifted(item: str, number: float, usual: float) -> float:
    """The value that a slipped decimal point or sign would explain, if one stands out."""
    measure = MEASURES[item]
    if measure.in_minutes:
        return np.nan
    low, high = measure.valid
    fitting = [
        value for value in (-number, *(number * 10.0**power for power in (-2, -1, 1, 2, 3))) if low <= value <= high
    ]
    fitting = [
        value for value in fitting if round(value, 3) == round(value, measure.decimals + (measure.unit != "count"))
    ]
    if np.isnan(usual):
        return fitting[0] if len(fitting) == 1 else np.nan
    near = [value for value in fitting if measure.zero_is_result or usual / 1.7 < value < usual * 1.7]
    return min(near, key=lambda value: abs(value - usual), default=np.nan)


def is_in_range(item: str, value: float) -> bool:
    low, high = MEASURES[item].valid
    return low <= value <= high


def out_of_range(item: str) -> Message:
    measure = MEASURES[item]
    low, high = measure.valid if measure.weakest_in_primary_only else measure.widest
    unit = "" if measure.in_minutes else word(f"unit_{measure.unit}")
    return Message(
        "sheets.out_of_range", item=word(item), low=result_text(item, low), high=result_text(item, high), unit=unit
    )


def conflict(field: str, values: tuple[Any, ...], cells: list[Cell]) -> Message:
    first, second = (
        Message("sheets.value_at", value=value, place=place_name(cell.file, cell.sheet), cell=cell.address)
        for value, cell in zip(values, cells, strict=True)
    )
    return Message("sheets.conflict", field=word(field), first=first, second=second)
