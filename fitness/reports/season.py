"""The one school year that a hand-out is about, and its classes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from fitness.language import Message, refusal, text
from fitness.notation import class_text
from fitness.reports.tables import scored_by
from fitness.results import Results
from fitness.summary import in_order

CLASS_KEYS = ["school", "grade", "class_name"]


class SchoolClass(NamedTuple):
    school: str
    grade: Any  # NaN where it is not known
    class_name: str
    scores: pd.DataFrame

    def name(self, lang: str) -> str:
        return class_text(self.grade, self.class_name, lang)


@dataclass(frozen=True, eq=False)
class Season:
    results: Results
    year: int | None
    scores: pd.DataFrame  # one record for each student

    @classmethod
    def of(cls, results: Results) -> Season:
        """The latest year that the filters keep.

        Records with no year belong to it only where the input has no second year that they could belong to.
        """
        scores = results.scores
        if scores.empty:
            raise refusal("season.nobody")
        year = None if scores["year"].isna().all() else int(scores["year"].max())
        if year is not None:
            scores = scores[(scores["year"] == year).fillna(results.everyone["year"].nunique() == 1)]
        if not scores["student"].is_unique:  # with no year to tell them apart, the higher grade is the later record
            ranked = scores.sort_values(["year", "grade"], na_position="first", kind="stable")
            scores = ranked.drop_duplicates("student", keep="last").sort_index()
        return cls(results, year, scores)

    @cached_property
    def schools(self) -> list[str]:
        return self.scores["school"].unique().tolist()

    @property
    def class_keys(self) -> list[str]:
        """The columns that tell its classes apart."""
        return CLASS_KEYS if len(self.schools) > 1 else CLASS_KEYS[1:]

    def classes(self) -> Iterator[SchoolClass]:
        """In a teacher's order, each with its students in the input's order."""
        keys = in_order(self.scores[CLASS_KEYS].assign(record=self.scores.index), CLASS_KEYS)
        for (school, grade, name), members in keys.groupby(CLASS_KEYS, sort=False, observed=True, dropna=False):
            yield SchoolClass(school, grade, name, self.scores.loc[members["record"].to_numpy()])

    def title(self, lang: str, *what: str, school: str | None = None) -> str:
        """The school, if there is just one, then the year, then `what`."""
        if school is None:
            school = self.schools[0] if len(self.schools) == 1 else ""
        return " ".join(filter(None, (school, year_text(self.year, lang), *what)))

    def basis(self, lang: str) -> str:
        return text("season.basis", lang, table=scored_by(self.results))

    def notes(self) -> list[Message]:
        """Which records it leaves out, and which it takes in without a year of their own."""
        left_out, undated = len(self.results.scores) - len(self.scores), int(self.scores["year"].isna().sum())
        notes = []
        if left_out:
            key = "season.earlier_grades" if self.year is None else "season.other_years"
            notes.append(Message(key, count=left_out, year=_year_message(self.year or 0)))
        if undated and self.year is not None:
            notes.append(Message("season.undated", count=undated, year=_year_message(self.year)))
        return notes


def with_row_names(results: Results, scores: pd.DataFrame, lang: str) -> pd.DataFrame:
    """A student with neither name nor number goes by their row in the sheet, so that the teacher can find them."""
    nameless = scores.index[(scores["name"] == "") & (scores["student_id"] == "")]
    if nameless.empty or not results.reading.origins:
        return scores
    cells = [results.reading.anchor(record) for record in nameless]
    sheets = results.reading.sheets
    key = "on_row" if len(sheets) == 1 else "on_row_of"
    per_file = Counter(file for file, _ in sheets)
    places = {
        (file, sheet): " ".join([Path(file).stem] * (len(per_file) > 1) + [sheet] * (per_file[file] > 1))
        for file, sheet in sheets
    }
    names = [text(f"season.{key}", lang, row=cell.row + 1, place=places[cell[:2]]) for cell in cells]
    return scores.assign(name=pd.Series(names, nameless, "str").reindex(scores.index).fillna(scores["name"]))


def _year_message(year: int) -> Message:
    return Message("season.year", start=year, end=year + 1)


def year_text(year: Any, lang: str) -> str:
    """2026 → 2026–2027学年; empty where the year is not known."""
    return "" if pd.isna(year) else _year_message(int(year)).text(lang)
