"""A season's scores with their provenance: what every summary, prediction and hand-out starts from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from fitness.scoring import score_records
from fitness.sheets.reading import Problem, Reading
from fitness.standard.tables import Standard

# A CONTEXT field → the values to keep, as records hold them: {"grade": ["s1"], "year": [2026]}.
Filters = Mapping[str, Collection[Any]]


class GradedClass(NamedTuple):
    """A value of the class filter that keeps 高一3班 and no other grade's 3班."""

    grade: str
    name: str


@dataclass(frozen=True, eq=False)
class Results:
    reading: Reading
    standard: Standard
    missing_zero: bool
    everyone: pd.DataFrame  # every record's scores, whatever the filters: a student's other years are here
    filters: Filters = field(default_factory=dict)
    inputs: Sequence[Path] = ()  # the files that were read, which no output may replace

    @classmethod
    def of(
        cls, reading: Reading, standard: Standard, missing_zero: bool = False, inputs: Sequence[Path] = ()
    ) -> Results:
        return cls(reading, standard, missing_zero, score_records(reading.records, standard, missing_zero), {}, inputs)

    def only(self, filters: Filters) -> Results:
        """The same results under other filters. A field with no values keeps everyone."""
        return replace(self, filters={name: values for name, values in filters.items() if len(values)})

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The scores that the filters keep. The index is the record's number in `reading`."""
        kept = self.everyone
        for name, values in self.filters.items():
            wanted = kept[name].isin([value for value in values if not isinstance(value, GradedClass)])
            for each in (value for value in values if isinstance(value, GradedClass)):
                wanted |= (kept["grade"] == each.grade) & (kept[name] == each.name)
            kept = kept[wanted]
        return kept

    @cached_property
    def problems(self) -> list[Problem]:
        """The problems of the students that the filters keep, and those about no one student."""
        if not self.filters:
            return self.reading.problems
        kept = {-1, *self.scores.index}
        return [problem for problem in self.reading.problems if problem.record in kept]
