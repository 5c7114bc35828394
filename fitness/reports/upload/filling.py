"""What goes into each cell of the template, and everything about it that the teacher must know."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from fitness.files import Progress, no_progress
from fitness.language import Message, label, refusal, text, word
from fitness.notation import class_text, result_text
from fitness.reports.season import Season, year_text
from fitness.reports.tables import scored_by
from fitness.reports.upload.matching import Match, match_rows
from fitness.reports.upload.platform import platform_scores
from fitness.reports.upload.saving import output_suffixes, saved
from fitness.reports.upload.template import Person, Template, people_of, read_template
from fitness.results import Results
from fitness.scoring import missing_items
from fitness.sheets.cells import Kind, read_cell
from fitness.sheets.grid import cell_text
from fitness.sheets.reading import Cell, Source
from fitness.standard.items import BODY, MEASURES

# The kinds of finding, the gravest first.
KINDS = (
    *("doubtful", "kept", "overwritten", "rejected", "points_changed", "no_column"),
    *("only_template", "only_results", "left_empty", "rounded"),
)
_COLUMNS = ("sheet", "cell", "student_id", "name", "class_name", "note")


class FilledTemplate(NamedTuple):
    content: bytes
    suffix: str  # .xlsx or .xls
    findings: pd.DataFrame  # the kind, then sheet, cell, student, class and what was found; the gravest first
    summary: Message


def fill_template(
    results: Results,
    template: Source,
    lang: str,
    overwrite: bool = False,
    suffix: str | None = None,
    progress: Progress = no_progress,
) -> FilledTemplate:
    """A cell that holds a different value keeps it unless `overwrite`, and is a finding either way.

    `suffix` is one of the template's `output_suffixes`; by default the template's own format.
    """
    suffix = suffix or output_suffixes(template)[0]
    season, form = Season.of(results), read_template(template)
    scores, people = season.scores, people_of(season.scores)
    matches = match_rows(form.people, people)
    filler = _Filler(form, lang, overwrite)
    exact, rounded = scores.to_dict("records"), platform_scores(scores, results.standard).to_dict("records")
    missing = missing_items(scores, results.standard).to_dict("records")
    for done, (place, person, match) in enumerate(zip(form.places, form.people, matches, strict=True)):
        if (record := match.record) is None:
            filler.unmatched(place, person, match, people)
        else:
            filler.fill(place, person, exact[record], rounded[record], missing[record])
        progress(done, 2 * len(matches))  # saving is the other half
    matched = {each.record for each in matches if each.record is not None}
    for record, person in enumerate(people):
        if record not in matched:
            filler.note("only_results", None, person, "not_in_template")
    if not matched:
        raise refusal("upload.nobody_matches", file=template.name, example=min(filler.found, key=_gravity)[-1])
    filler.note_the_form()
    summary = Message(
        "upload.summary",
        rows=len(matches),
        matched=len(matched),
        cells=len(filler.changes),
        year=year_text(season.year, lang) or word("unknown"),
        table=scored_by(results),
    )
    return FilledTemplate(saved(template, filler.changes, suffix, progress), suffix, filler.findings(), summary)


def _gravity(finding: tuple[str, ...]) -> int:
    return KINDS.index(finding[0])


@dataclass
class _Filler:
    form: Template
    lang: str
    overwrite: bool
    changes: dict[Cell, str | float] = field(default_factory=dict)
    found: list[tuple[str, ...]] = field(default_factory=list)
    without_column: Counter[str] = field(default_factory=Counter)

    def note(self, kind: str, cell: Cell | None, person: Person | None, key: str, **values: Any) -> None:
        place = (cell.sheet, cell.address) if cell else ("", "")
        who = ("", "", "")
        if person:
            class_name = class_text(person.grade or None, person.class_name, self.lang)
            who = (person.national_id or person.school_number, person.name, class_name)
        self.found.append((kind, *place, *who, text(f"upload.{key}", self.lang, **values)))

    def findings(self) -> pd.DataFrame:
        rows = [(text(f"upload.kind_{kind}", self.lang), *rest) for kind, *rest in sorted(self.found, key=_gravity)]
        headers = [text("upload.kind", self.lang), *(label(name, self.lang) for name in _COLUMNS)]
        return pd.DataFrame(rows, columns=headers, dtype="str")

    def unmatched(self, place: Cell, person: Person, match: Match, people: list[Person]) -> None:
        if match.doubt == "ambiguous":
            self.note("doubtful", place, person, "ambiguous")
        elif match.nearest is None:
            self.note("only_template", place, person, "not_in_results")
        elif match.doubt == "absent":
            other = people[match.nearest]
            number = other.national_id or other.school_number or word("unknown")
            self.note("only_template", place, person, "namesake", number=number)
        else:
            values = [getattr(each, match.doubt) for each in (person, people[match.nearest])]
            here, there = map(word, values) if match.doubt in ("sex", "grade") else values
            self.note("doubtful", place, person, "differs", field=word(match.doubt), here=here, there=there)

    def fill(
        self, place: Cell, person: Person, exact: dict[str, Any], rounded: dict[str, Any], missing: dict[str, bool]
    ) -> None:
        scored, columns = exact["status"] in ("complete", "incomplete"), self.form.columns[place.sheet]
        theirs = [item for item in MEASURES if scored and _counts(item, exact)]
        for item in theirs:
            if item in columns:
                self._put(place._replace(column=columns[item]), person, item, exact, rounded)
            else:
                self.without_column[item] += 1
        filled = {columns[item] for item in theirs if item in columns}
        for column, item in {column: item for item, column in columns.items() if column not in filled}.items():
            held = self.form.content(cell := place._replace(column=column))
            if read_cell(held, item)[0] != Kind.BLANK:
                self.note("kept", cell, person, "no_result_for_it", held=cell_text(held))
        if not scored:
            self.note("left_empty", place, person, "status", status=word(exact["status"]))
        elif owed := [word(item) for item in MEASURES if item not in theirs and missing[_scored_as(item)]]:
            self.note("left_empty", place, person, "unusable" if exact["unusable"] else "incomplete", items=owed)

    def _put(self, cell: Cell, person: Person, item: str, exact: dict[str, Any], rounded: dict[str, Any]) -> None:
        measure, value, held = MEASURES[item], rounded[item], self.form.content(cell)
        said = {"item": word(item), "value": result_text(item, value)}
        if cell_text(held) and not _is_same(held, item, value):
            kind = "overwritten" if self.overwrite else "kept"
            self.note(kind, cell, person, kind, held=cell_text(held), **said)
            if not self.overwrite:
                return
        written = result_text(item, value) if measure.in_minutes else value if measure.decimals else int(value)
        if held != written:
            self.changes[cell] = written
        if not measure.valid[0] <= value <= measure.valid[1]:
            low, high = (result_text(item, bound) for bound in measure.valid)
            self.note("rejected", cell, person, "out_of_range", low=low, high=high, **said)
        if abs(value - exact[item]) > 1e-6:
            before, after = (_points(item, each) for each in (exact, rounded))
            kind = "rounded" if before == after else "points_changed"
            self.note(
                kind, cell, person, kind, exact=result_text(item, exact[item]), before=before, after=after, **said
            )

    def note_the_form(self) -> None:
        for item, count in self.without_column.items():
            self.note("no_column", None, None, "no_column", item=word(item), count=count)
        for cell in self.form.empty_rows():
            self.note("rejected", cell, None, "empty_row", row=cell.row + 1)


def _scored_as(item: str) -> str:
    return "bmi" if item in BODY else item


def _counts(item: str, record: dict[str, Any]) -> bool:
    """A height stands without its weight; the other sex's event never does."""
    return not math.isnan(record[item if item in BODY else f"{item}_points"])


def _points(item: str, record: dict[str, Any]) -> int:
    parts = (record.get(f"{_scored_as(item)}_{part}", math.nan) for part in ("points", "bonus"))
    return int(sum(part for part in parts if not math.isnan(part)))


def _is_same(held: Any, item: str, value: float) -> bool:
    kind, number = read_cell(held, item)
    if kind == Kind.BARE and MEASURES[item].in_minutes:
        number = number // 1 * 60 + number % 1 * 100  # 4.13
    return kind in (Kind.BARE, Kind.EXACT) and abs(number - value) < 1e-6
