"""Who each row of a table is: number, name, sex, grade, class, school and year."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.language import Message, word
from fitness.sheets.blocks import Heading
from fitness.sheets.context import (
    GradeHint,
    counting_stage,
    grades_in_codes,
    read_answer,
    read_class,
    read_grades,
    read_sex,
    read_year,
)
from fitness.sheets.grid import Cells, cell_text, distinct, each_distinct
from fitness.sheets.marks import mark_by_other_cells, mark_by_remarks, mark_by_titles
from fitness.sheets.parsed import UNKNOWN, ParsedFile, Rows, column_question, no_rows
from fitness.sheets.reading import CONTEXT, Options, Problem
from fitness.sheets.table import Table
from fitness.sheets.titles import Said
from fitness.sheets.values import SEX_CODINGS
from fitness.sheets.vocabulary import DITTOS, NUMBER_FIELDS, REMARK_FIELDS, WHO_FIELDS, fold, says_nothing, squeeze
from fitness.sheets.xlsx_survey import UNSAVED_FORMULA
from fitness.standard.grades import GRADES, SEXES, grade_in_stage

_FORMULA_STARTS = ("'=", "'+", "'-", "'@", "''")
_SCIENTIFIC = re.compile(r"\d(\.\d+)?e\+\d+", re.IGNORECASE)
_SPREAD_FIELDS = ("class_name", "grade", "school", "year")


def read_students(table: Table, options: Options, parsed: ParsedFile) -> Rows:
    return _StudentReader(table, options, parsed).read()


class _StudentReader:
    def __init__(self, table: Table, options: Options, parsed: ParsedFile) -> None:
        self.table, self.options, self.parsed = table, options, parsed
        self.count = len(table.rows)
        self.as_text = cell_text if table.grid.sheet else _unguarded
        self.by_event = bool(table.columns("event"))
        self.stage = options.stage or table.stage(table.stretches[0][1])
        self.rows = no_rows(self.count)
        self.rows["place"] = table.packed(table.headings[0].column)
        self.rows["stage_known"][:] = self.stage is not None
        self.entry_years = np.zeros(self.count, dtype=int)
        # Where a cell holds something unreadable, nothing less trusted may stand in for it.
        self.spoken_for = {name: np.zeros(self.count, dtype=bool) for name in CONTEXT}

    def read(self) -> Rows:
        readers = {"sex": self._sex, "grade": self._grade, "class_name": self._class, "year": self._year}
        for field in (*WHO_FIELDS, "school", "birth_date", "ethnicity", *readers):
            for heading in self.table.columns(field)[:1]:
                if field not in self.options.overrides:
                    readers.get(field, self._text)(heading, self._cells(heading))
        for heading in self.table.headed("test_date") if "year" not in self.options.overrides else ():
            self._year_by_date(heading)
        for heading in self.table.columns(*REMARK_FIELDS):
            cells = self._cells(heading)
            doubtful = mark_by_remarks(heading.meaning.field, cells, self.rows)
            self._flag("check", "sheets.doubtful_remark", heading, cells, doubtful)
        mark_by_other_cells(self.table, self.rows)
        for stretch, titles in self.table.stretches:
            self._fill(stretch, self.table.context(titles, self.stage) | self._sex_in_header())
        mark_by_titles(self.table, self.rows, self.parsed)
        self._link_or_flag_the_nameless()
        return self.rows

    def _sex_in_header(self) -> dict[str, Said]:
        """男生姓名 beside 女生姓名, or 女生 in the header's corner."""
        corner = [each for each in self.table.headings[:1] if not each.meaning.field]
        sexes = {*SEXES} & {
            sex for each in (*corner, *self.table.columns(*WHO_FIELDS)) for sex in each.meaning.qualifiers
        }
        return {"sex": Said(sexes.pop(), Message("sheets.by_header"))} if len(sexes) == 1 else {}

    def _cells(self, heading: Heading) -> Cells:
        """The column, with a value that was merged or written once for several rows given to each of them."""
        table, cells, field = self.table, self.table.unmerged(heading), heading.meaning.field
        if field not in ("sex", "grade") and table.grid.has_unsaved:
            self._flag("check", "sheets.unsaved_formula", heading, cells, cells == UNSAVED_FORMULA)
            cells[cells == UNSAVED_FORMULA] = ""
        if field in CONTEXT and (dittos := DITTOS.intersection(cells.tolist())):
            cells = _from_above(cells, each_distinct(cells, dittos.__contains__, bool))
        blank = cells == ""
        if not blank.any():
            return cells
        written = cells[~blank]
        if self.by_event and field in (*WHO_FIELDS, "sex", *_SPREAD_FIELDS):
            who = [table.cells(each) == "" for each in table.columns(*WHO_FIELDS)]
            blank &= np.all(who, axis=0)
        elif (
            field in _SPREAD_FIELDS
            and len(table.stretches) == 1
            and not blank[0]
            and blank.sum() >= 2 * len(written) + 2
        ):
            if (written[1:] == written[:-1]).any():
                return cells
            finding = Message("sheets.found_ditto", column=table.describe(heading).letter, field=word(field))
            self.parsed.infer(table.grid.sheet, field, finding, Message("sheets.by_written_once"), notable=True)
        else:
            return cells
        return _from_above(cells, blank)

    def _flag(self, level: str, key: str, heading: Heading, cells: Cells, where: NDArray[np.bool_]) -> None:
        field = "student_id" if heading.meaning.field in NUMBER_FIELDS else heading.meaning.field
        field = "remark" if field in REMARK_FIELDS else field
        for place in np.flatnonzero(where).tolist():
            cell, content = self.table.cell(place, heading.column), cell_text(cells[place])
            likely = (
                {"南": "男", "难": "男", "nan": "男", "nv": "女", "汝": "女"}.get(content, "") if field == "sex" else ""
            )
            record = self.table.first + place
            self.parsed.problems.append(Problem(level, Message(key), *cell[:2], cell, record, field, content, likely))

    def _text(self, heading: Heading, cells: Cells) -> None:
        field = heading.meaning.field
        if field not in NUMBER_FIELDS:
            self.rows[field] = each_distinct(cells, self.as_text)
            return
        numbers = self.rows[field] = each_distinct(cells, _number_text)
        lengths = np.fromiter(map(len, numbers), dtype=int, count=self.count)
        rounded = np.zeros(self.count, dtype=bool)
        if "+" in "".join(numbers):
            rounded = each_distinct(numbers, lambda text: _SCIENTIFIC.fullmatch(text) is not None, bool)
        # Excel keeps 15 digits. A long number may end in zeros by chance, but most of a column does not.
        long = np.flatnonzero(lengths >= 17)
        zeroed = [place for place in long if numbers[place].isdecimal() and not numbers[place][15:].strip("0")]
        rounded[zeroed] |= len(zeroed) > len(long) / 2
        self._flag("check", "sheets.rounded_number", heading, cells, rounded)
        self.rows["rounded"] |= rounded

    def _coded(self, field: str, heading: Heading, cells: Cells, unread: NDArray[np.bool_]) -> None:
        """Note where a column's values came from, and list the cells that gave none."""
        if f"{field}_cell" in self.rows:
            self.rows[f"{field}_cell"] = np.where(unread, -1, self.table.packed(heading.column))
        if unread.any():
            unread = unread & each_distinct(cells, lambda cell: not says_nothing(cell_text(cell)), bool)
            self._flag("check" if field == "year" else "not_scored", f"sheets.bad_{field}", heading, cells, unread)
            self.spoken_for[field] = unread

    def _sex(self, heading: Heading, cells: Cells) -> None:
        header, coding = squeeze(heading.text), heading.meaning.unit
        codes = {read_sex(sex): code for sex, code in re.findall(r"([男女])生?[^\d男女]{0,2}(\d)", header)}
        if re.search(r"^[^男女]*\d", header):
            codes = {read_sex(sex): code for code, sex in re.findall(r"(\d)[^\d男女]{0,2}([男女])", header)}
        texts = each_distinct(cells, cell_text)
        zeros = np.count_nonzero(texts == "0")
        if coding in SEX_CODINGS:
            other = "0" if zeros else "2"
            codes = {"M": "1", "F": other} if coding == "1=M" else {"M": other, "F": "1"}
        elif len(codes) < 2 and zeros and set(texts) <= {"0", "1", ""}:
            about, choices = self.table.describe(heading), tuple(f"sex:{each}" for each in SEX_CODINGS)
            self.parsed.questions.append(
                column_question(self.table.file, about, Message("sheets.ask_sex_codes"), choices)
            )
            self.spoken_for["sex"][:] = True
            return
        given = (codes["M"], codes["F"]) if len(codes) == 2 else ()
        self.rows["sex"] = each_distinct(texts, lambda text: _code(SEXES, read_sex(text, *given)), int)
        self._coded("sex", heading, cells, self.rows["sex"] < 0)

    def _take_hints(self, hints: list[GradeHint], codes: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Use the hints where nothing more trusted has spoken, and say which rows they gave anything for."""
        grades = np.array([_code(GRADES, hint.grade) for hint in hints])[codes]
        entries = np.array([hint.entry_year for hint in hints])[codes]
        if "grade" not in self.options.overrides:
            self.rows["grade"] = np.where(
                (self.rows["grade"] < 0) & ~self.spoken_for["grade"], grades, self.rows["grade"]
            )
            self.entry_years = np.where(self.entry_years == 0, entries, self.entry_years)
        return (grades >= 0) | (entries > 0)

    def _grade(self, heading: Heading, cells: Cells) -> None:
        codes, values = distinct(cells)
        texts = [cell_text(cell) for cell in values]
        hints = read_grades(dict(zip(texts, np.bincount(codes).tolist(), strict=True)), self.stage)
        self._coded("grade", heading, cells, ~self._take_hints([hints[text] for text in texts], codes))

    def _class(self, heading: Heading, cells: Cells) -> None:
        codes, values = distinct(cells)
        texts = [self.as_text(cell) for cell in values]
        stage = counting_stage([text for text in texts if not text.isdecimal()], self.stage)
        classes = [read_class(text, stage) for text in texts]
        self.rows["class_name"] = np.array([name for name, _ in classes], dtype=object)[codes]
        self._take_hints([hint for _, hint in classes], codes)
        coded = grades_in_codes(texts, self.stage)
        if coded and "grade" not in self.table.context(self.table.stretches[0][1], self.stage):
            if (self.rows["grade"] < 0).any():
                self._infer_from("grade", heading)
            self._take_hints(coded, codes)
        for major in self.table.headed("major")[:1]:
            self._name_by_major(each_distinct(self.table.unmerged(major), self.as_text))

    def _name_by_major(self, majors: Cells) -> None:
        """Where each major numbers its own classes, 1班 alone would join them."""
        names = self.rows["class_name"]
        numbered = each_distinct(names, lambda name: name.removesuffix("班").isdecimal(), bool) & (majors != "")
        if len(set(zip(majors[numbered], names[numbered], strict=True))) > len(set(names[numbered])):
            names[numbered] = majors[numbered] + names[numbered]

    def _year_by_date(self, heading: Heading) -> None:
        """Only where the scores depend on it, since dated rows no longer merge with another file's undated ones."""
        years = each_distinct(self.table.unmerged(heading), read_year, int)
        by_entry = ((self.entry_years > 0) & (self.rows["grade"] < 0) & (years > 0)).any()
        if (by_entry or len(np.unique(years[years > 0])) > 1) and not self.rows["year"].any():
            self.rows["year"] = years
            self._infer_from("year", heading)

    def _infer_from(self, field: str, heading: Heading) -> None:
        about = self.table.describe(heading)
        finding = Message("sheets.found_column", column=about.letter, header=about.header, field=word(field))
        self.parsed.infer(about.sheet, field, finding, Message("sheets.by_values"), notable=True)

    def _year(self, heading: Heading, cells: Cells) -> None:
        self.rows["year"] = each_distinct(cells, read_year, int)
        self._coded("year", heading, cells, self.rows["year"] == 0)

    def _fill(self, stretch: slice, context: dict[str, Said]) -> None:
        """Give the rows what their own cells leave open: from titles and names, else from the teacher's defaults."""
        for field in CONTEXT:
            sources = [(said, True)] if (said := context.get(field)) else []
            if field in self.options.overrides:
                sources = [(self._answer(field, self.options.overrides), False)]
            elif field in self.options.defaults:
                sources.append((self._answer(field, self.options.defaults), False))
            if field == "grade":
                self._grades_from_entry(stretch)
            for said, notable in sources:
                value = said.value
                if field == "grade" and not value.grade:
                    self.entry_years[stretch][self.entry_years[stretch] == 0] = value.entry_year
                    self._grades_from_entry(stretch)
                    continue
                self._give(field, stretch, said._replace(value=value.grade) if field == "grade" else said, notable)
            if len(sources) == 2 and field in ("sex", "grade", "year"):
                self._mention_unused_default(field, *(said for said, _ in sources))

    def _answer(self, field: str, answers: Any) -> Said:
        value = read_answer(field, answers[field], self.stage)
        return Said(GradeHint(value) if field == "grade" else value, Message("sheets.by_answer"))

    def _give(self, field: str, stretch: slice, said: Said, notable: bool) -> None:
        column = self.rows[field][stretch]
        lacking = (column == UNKNOWN[field]) & ~self.spoken_for[field][stretch]
        if lacking.any():
            names = {"sex": SEXES, "grade": GRADES}.get(field)
            column[lacking] = names.index(said.value) if names else said.value
            finding = Message("sheets.found", field=word(field), value=word(said.value) if names else said.value)
            notable &= field in ("sex", "grade", "year")
            self.parsed.infer(self.table.grid.sheet, field, finding, said.evidence, notable)
            if said.overruled:
                cause = Message("sheets.disputed", finding=finding, evidence=said.evidence, other=said.overruled)
                self.parsed.note(self.table.grid.sheet, cause, level="check")

    def _mention_unused_default(self, field: str, said: Said, default: Said) -> None:
        found, given = (each.value.grade if field == "grade" else each.value for each in (said, default))
        if found and found != given:
            cause = Message("sheets.default_unused", field=word(field), evidence=said.evidence, name=field)
            self.parsed.note(self.table.grid.sheet, cause, level="check")

    def _grades_from_entry(self, stretch: slice) -> None:
        rows = np.arange(self.count)[stretch]
        rows = rows[(self.rows["grade"][rows] < 0) & (self.entry_years[rows] > 0) & ~self.spoken_for["grade"][rows]]
        if not len(rows):
            return
        self.rows["grade_needs"][rows] = "year" if self.stage else "stage"
        rows = rows[self.rows["year"][rows] > 0]
        if self.stage and len(rows):
            stage = self.stage
            years_in = self.rows["year"][rows] - self.entry_years[rows] + 1
            grades = each_distinct(years_in, lambda years: _code(GRADES, grade_in_stage(stage, years)), int)
            self.rows["grade"][rows] = grades
            self.spoken_for["grade"][rows] = True
            self.rows["grade_needs"][rows] = "entry"
            finding = Message("sheets.found_entry", stage=word(stage))
            self.parsed.infer(self.table.grid.sheet, "grade", finding, Message("sheets.by_entry_year"))

    def _link_or_flag_the_nameless(self) -> None:
        who = self.table.columns(*WHO_FIELDS)
        nameless = np.all([self.rows[field] == "" for field in WHO_FIELDS], axis=0)
        if who and nameless.any():
            self._flag("check", "sheets.no_name", who[-1], self.table.cells(who[-1]), nameless)
        if self.by_event:
            keys = pd.DataFrame({name: self.rows[name] for name in (*WHO_FIELDS, *CONTEXT)})
            links = keys.groupby(list(keys), sort=False).ngroup().to_numpy()
            self.rows["link"] = np.where(nameless, -1, self.table.first + links)


def _from_above(cells: Cells, repeating: NDArray[np.bool_]) -> Cells:
    return cells[np.maximum.accumulate(np.where(repeating, 0, np.arange(len(cells))))]


def _code(names: tuple[str, ...], name: str | None) -> int:
    return names.index(name) if name else -1


def _unguarded(cell: Any) -> str:
    """Our CSV files keep text that looks like a formula behind an apostrophe."""
    text = cell_text(cell)
    return text[1:] if text.startswith(_FORMULA_STARTS) else text


def _number_text(cell: Any) -> str:
    if type(cell) is str and cell.isascii() and cell.isalnum() and not cell.isalpha():
        return cell
    if says_nothing(cell_text(cell)):
        return ""
    # Exports guard a number's digits as '00123 or ="00123", and pandas writes 123 as 123.0.
    guarded = re.fullmatch(r"""(?:'|=")?([a-z\d]+)(?:"|\.0+)?""", fold(cell_text(cell)), re.ASCII)
    return guarded[1].upper() if guarded else _unguarded(cell)
