from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitness.graduation import graduation_score, graduation_scores
from fitness.records import STATUS, make_records


def years(*rows):
    grades, school_years, totals = zip(*rows, strict=True)
    records = make_records({"student": [0] * len(rows), "grade": list(grades), "year": list(school_years)})
    return records.assign(total=list(totals), status=pd.Categorical(["complete"] * len(rows), dtype=STATUS))


@given(st.lists(st.integers(0, 1200), min_size=3, max_size=6))
def test_the_score_is_half_the_last_year_and_half_the_mean_of_the_others(tenths):
    exact = (Decimal(tenths[-1]) + Decimal(sum(tenths[:-1])) / (len(tenths) - 1)) / 20
    assert graduation_score(np.array([tenths]) / 10)[0] == float(exact.quantize(Decimal("0.1"), ROUND_HALF_UP))


def test_a_half_rounds_up_into_the_band():
    scores = years(("j1", 2024, 59.9), ("j2", 2025, 59.9), ("j3", 2026, 60.0))
    found = graduation_scores(scores, scores).iloc[0]
    assert (found["graduation_score"], found["graduation_band"]) == (60.0, "pass")


def test_a_missing_year_is_not_guessed():
    scores = years(("j1", 2024, 80.0), ("j3", 2026, 80.0))
    assert graduation_scores(scores, scores).iloc[0][["graduation_score", "j2_total", "j2_status"]].isna().all()


def test_the_later_year_of_a_repeated_grade_counts():
    scores = years(("j2", 2025, 70.0), ("j1", 2023, 80.0), ("j2", 2024, 40.0), ("j3", 2026, 90.0))
    assert graduation_scores(scores, scores)["graduation_score"].tolist() == [82.5]


def test_stages_stay_apart():
    scores = years(("j1", 2023, 60.0), ("j2", 2024, 70.0), ("j3", 2025, 80.0), ("s1", 2026, 20.0))
    found = graduation_scores(scores, scores).set_index("stage")["graduation_score"]
    assert found["junior"] == 72.5 and np.isnan(found["senior"])


@pytest.mark.parametrize(("stage", "total", "below"), [("s", 49.9, True), ("s", 50.0, False), ("j", 49.9, False)])
def test_the_floor_of_fifty_holds_from_senior_school_on(stage, total, below):
    scores = years(*((f"{stage}{year}", 2023 + year, total) for year in (1, 2, 3)))
    assert graduation_scores(scores, scores)["below_floor"].tolist() == [below]
