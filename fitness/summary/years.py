"""The same students from year to year."""

from typing import NamedTuple

import pandas as pd


class Followed(NamedTuple):
    records: pd.DataFrame  # one for each kept student in each of the years
    students: int
    left_out: int


def cohorts(scores: pd.DataFrame, everyone: pd.DataFrame) -> pd.DataFrame:
    """Each year and grade in `scores` with the `count` of its students who are in another year too; latest first."""
    years = everyone.groupby("student")["year"].nunique()
    linked = scores[scores["student"].map(years) > 1]
    table = linked.groupby(["year", "grade"], observed=True)["student"].nunique().reset_index(name="count")
    return table.sort_values(["year", "grade"], ascending=False, ignore_index=True)


def history(cohort: pd.DataFrame, everyone: pd.DataFrame) -> pd.DataFrame:
    """The records of the cohort's students in every known year, one a student and year."""
    records = everyone[everyone["student"].isin(cohort["student"]) & everyone["year"].notna()]
    return records.drop_duplicates(["student", "year"], keep=False)


def followed(records: pd.DataFrame, values: pd.Series) -> Followed:
    """Of a `history`, the students who have a value in every year, so that a change is theirs and not the group's.

    A year with under half as many values as the second fullest is passed over: a few who repeated a grade would
    otherwise leave nobody.
    """
    known = records.loc[values.dropna().index]
    sizes = known["year"].value_counts()
    years = sizes.index[sizes >= sizes.iloc[1] / 2] if len(sizes) > 1 else sizes.index[:0]
    known = known[known["year"].isin(years)]
    kept = known[known.groupby("student")["year"].transform("size") == len(years)]
    students = kept["student"].nunique()
    return Followed(kept, students, records["student"].nunique() - students)


def neighbouring_year(records: pd.DataFrame, year: int) -> tuple[int, int] | None:
    """`year` and the one before it in a `history`, or failing that the one after; earlier first."""
    years = {int(each) for each in records["year"].unique()}
    if before := [each for each in years if each < year]:
        return max(before), year
    return (year, min(after)) if (after := [each for each in years if each > year]) else None


def band_moves(records: pd.DataFrame, first: int, second: int) -> pd.DataFrame:
    """A `count` for each pair of bands (`before`, `after`) of a `history`, and the `move`: up, same or down."""
    before, after = (records[records["year"] == year].set_index("student")["band"] for year in (first, second))
    pairs = pd.concat({"before": before, "after": after}, axis=1, join="inner")
    table = pairs.groupby(["before", "after"], observed=False).size().reset_index(name="count")
    rise = table["after"].array.codes - table["before"].array.codes
    return table.assign(move=["up" if step > 0 else "down" if step < 0 else "same" for step in rise])
