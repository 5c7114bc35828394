import statistics as plain

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitness import summary
from fitness.language import Message
from fitness.records import make_records
from fitness.sample import fictional_records
from fitness.scoring import score_records
from fitness.standard.bands import BANDS, band_codes
from fitness.standard.grades import GRADES, GROUPS
from fitness.standard.items import MEASURES
from fitness.standard.tables import national
from fitness.summary import counts, distributions, measures, statistics, years
from fitness.summary.distributions import Limit, histogram, limits_of

ITEMS = ("vital_capacity", "sprint_50m", "standing_jump", "sit_and_reach", "run_1000m", "pull_ups")
# Senior 1 boys whose every event earns these points, read from the printed table.
EARNING = {
    10: (1950, 10.5, 170, -4, 385, 2),
    60: (2600, 9.5, 195, 1.0, 285, 7),
    80: (3800, 7.5, 235, 15.0, 235, 12),
    100: (4540, 7.1, 260, 23.6, 210, 16),
}


def boy(points=60, **changes):
    body = {"sex": "M", "grade": "s1", "height": 170, "weight": 60, "exempt": False, "class_name": "1班"}
    return body | dict(zip(ITEMS, EARNING[points], strict=True)) | changes


def scored(*students, **options):
    return score_records(make_records(pd.DataFrame(students)), **options)


def own(item, rows):
    return national().with_limits({(item, "M", "s1"): rows}, Message("own"))


@pytest.fixture(scope="module")
def school():
    return score_records(fictional_records(90, years=(2025, 2026), grades=GRADES))


@pytest.fixture(scope="module")
def mixed():
    nothing = dict.fromkeys(("height", "weight", *ITEMS), np.nan)
    return scored(*map(boy, (10, 60, 60, 80, 100)), boy(run_1000m=np.nan), boy(100, exempt=True), boy(**nothing))


def test_rates_are_over_students_with_a_total_and_the_exempt_are_in_none(mixed):
    assert counts.rate_fractions(mixed) == {
        "tested_rate": (6, 7),
        "pass_rate": (4, 5),
        "good_rate": (2, 5),
        "excellent_rate": (1, 5),
    }
    assert summary.rates(mixed)[list(summary.RATES)].iloc[0].tolist() == [6 / 7, 0.8, 0.4, 0.2]
    assert counts.left_out(mixed) == {"exempt": 1, "untested": 1, "incomplete": 1}


def test_a_rate_over_nobody_is_unknown_and_not_zero():
    row = summary.rates(scored(boy(run_1000m=np.nan))).iloc[0]
    assert row[["pass_rate", "mean_total"]].isna().all()
    assert (row["rated"], row["left_out"]) == (0, 1)


def test_classes_of_one_name_stay_apart_and_come_in_a_teachers_order():
    classes = [("乙", 2026, "s1", "2班"), ("乙", 2026, "s1", "10班"), ("乙", 2026, "s2", "2班")]
    classes = [("乙", 2025, "s1", "2班"), *classes, ("甲", 2026, "s1", "2班")]
    scores = scored(*(boy(**dict(zip(summary.CLASS, each, strict=True))) for each in reversed(classes)))
    assert list(summary.rates(scores, summary.CLASS)[list(summary.CLASS)].itertuples(index=False)) == classes


def test_progress_and_item_bands_count_only_what_is_scored(mixed):
    progress = counts.item_progress(mixed, national()).set_index("item")
    assert "run_800m" not in progress.index
    assert progress.loc["run_1000m"].tolist() == [5, 1]
    assert counts.item_bands(mixed).set_index("item").loc["run_1000m"].tolist() == [5, 1, 2, 1, 1, 62]


def test_the_other_sexs_event_and_the_exempt_are_in_no_statistic():
    scores = scored(boy(run_800m=200), boy(100, exempt=True))
    table = summary.item_statistics(scores).set_index("item")
    assert "run_800m" not in table.index
    assert table.loc["run_1000m", ["count", "mean"]].tolist() == [1, 285]


def test_results_of_a_student_of_unknown_sex_are_shown_apart_and_without_a_band():
    scores = scored(boy(), boy(100, sex=None))
    table = statistics.shown_statistics(scores, ["sex"])
    assert table[table["item"] == "run_1000m"]["mean"].tolist() == [285, 210]
    assert limits_of(national(), "run_1000m", None, "s1") == []
    bars = histogram(scores.iloc[1:], "run_1000m", [])
    assert bars["count"].tolist() == [1]
    assert bars["band"].isna().all()


def test_statistics_agree_with_the_standard_library(school):
    girls = school[(school["sex"] == "F") & (school["grade"] == "j2") & ~school["exempt"] & ~school["deferred"]]
    table = summary.item_statistics(school, ["grade", "sex"]).set_index(["grade", "sex", "item"])
    runs = girls["run_800m"].dropna().tolist()
    expected = [len(runs), plain.mean(runs), plain.stdev(runs), *plain.quantiles(runs, method="inclusive")]
    found = table.loc[("j2", "F", "run_800m"), ["count", "mean", "std", "q1", "median", "q3"]]
    assert found.tolist() == pytest.approx(expected)

    both = girls[["run_800m", "weight", "height"]].dropna()
    pairs = statistics.correlations(girls).set_index(["item", "other"])
    expected = [plain.correlation(both["run_800m"].tolist(), both["weight"].tolist()), len(both)]
    assert pairs.loc[("run_800m", "weight")].tolist() == pytest.approx(expected)
    assert "run_1000m" not in pairs.index.get_level_values("item")
    assert statistics.correlations(girls.head(statistics.FEWEST_PAIRS - 1)).empty


def test_the_weakest_item_is_marked_for_each_class_unless_all_are_level():
    scores = scored(boy(80, pull_ups=2), boy(80, class_name="2班", sprint_50m=9.5), boy(100, class_name="3班"))
    table = statistics.item_points(scores, ["class_name"])
    weakest = table[table["weakest"]][["place", "item", "mean_points", "pass_rate"]]
    assert weakest.to_numpy().tolist() == [[0, "pull_ups", 10, 0], [1, "sprint_50m", 60, 1]]


def test_whiskers_stop_short_of_outliers_in_each_group_even_an_unknown_one():
    runs = [("s1", time) for time in (240, 250, 260, 270, 520)] + [(None, 300), (None, 310)]
    scores = scored(*(boy(grade=grade, run_1000m=time) for grade, time in reversed(runs)))
    table = statistics.boxes(scores, scores["run_1000m"], ["grade"])
    assert table[["low", "q1", "median", "q3", "high", "beyond"]].to_numpy().tolist() == [
        [240, 250, 260, 270, 270, 1],
        [300, 302.5, 305, 307.5, 310, 0],
    ]


def test_limits_are_the_groups_own():
    assert limits_of(national(), "run_1000m", "M", "s1") == [
        (285, "pass", 60),
        (235, "good", 80),
        (220, "excellent", 90),
    ]
    assert [limit.result for limit in limits_of(national(), "pull_ups", "M", "j1")] == [4, 9, 11]
    assert [limit.result for limit in limits_of(national(), "bmi", "M", "p1")] == [13.4, 18.1, 20.3]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (((100, 20), (85, 15), (62, 8), (50, 5)), [(8, "pass", 62), (15, "good", 85), (20, "excellent", 100)]),
        (((95, 20), (40, 5)), [(20, "excellent", 95)]),
        (((90, 12), (80, 12), (60, 6)), [(6, "pass", 60), (12, "excellent", 90)]),
        (((50, 5),), []),
    ],
)
def test_a_band_starts_at_the_lowest_row_that_a_schools_table_has(rows, expected):
    assert limits_of(own("pull_ups", rows), "pull_ups", "M", "s1") == [Limit(*each) for each in expected]


def assert_truthful(scores, item, limits):
    """Every student is in one bar, which has that student's band and no limit inside it."""
    bars = histogram(scores, item, limits)
    results = summary.counted_results(scores, item)
    if item in MEASURES and MEASURES[item].drops_fraction:
        results = np.floor(results.round(3))
    bands = scores["bmi_grade"] if item == "bmi" else pd.Series(np.take(BANDS, band_codes(scores[f"{item}_points"])))
    bands = bands.to_numpy()[scores.index.get_indexer(results.index)]
    assert bars["count"].sum() == len(results)
    assert len(bars) < 70
    for bar in bars.itertuples():
        inside = results.between(bar.low - 1e-6, bar.high + 1e-6).to_numpy()
        assert list(bands[inside]) == [bar.band] * bar.count
        assert not any(bar.start + 1e-6 < limit.result < bar.end - 1e-6 for limit in limits)


@pytest.mark.parametrize(("sex", "grade"), GROUPS)
def test_no_bar_straddles_a_limit_in_any_table(school, sex, grade):
    group = school[(school["sex"] == sex) & (school["grade"] == grade)]
    for item in national().weights[sex, grade]:
        assert_truthful(group, item, limits_of(national(), item, sex, grade))


@given(
    item=st.sampled_from(["sprint_50m", "run_1000m", "sit_and_reach"]),
    offsets=st.lists(st.integers(-300, 1200), min_size=1, max_size=12),
    rows=st.dictionaries(st.integers(1, 100), st.integers(-100, 100), min_size=1, max_size=5),
)
def test_no_bar_straddles_a_limit_of_a_schools_own_table(item, offsets, rows):
    middle, step = {"sprint_50m": (8, 0.01), "run_1000m": (270, 0.5), "sit_and_reach": (0, 0.03)}[item]
    results = sorted((round(middle + step * each, 3) for each in rows.values()), reverse=MEASURES[item].sign > 0)
    standard = own(item, tuple(zip(sorted(rows, reverse=True), results, strict=True)))
    values = [round(middle + step * each, 3) for each in offsets] + results
    scores = scored(*(boy(**{item: value}) for value in values), standard=standard)
    assert_truthful(scores, item, limits_of(standard, item, "M", "s1"))


def test_one_very_slow_runner_does_not_squash_the_rest():
    scores = scored(*(boy(run_1000m=time) for time in (*range(230, 300, 2), 890)))
    bars = histogram(scores, "run_1000m", limits_of(national(), "run_1000m", "M", "s1"))
    assert bars["end"].max() < 320
    assert bars[["high", "beyond"]].iloc[-1].tolist() == [890, 1]


def test_points_are_counted_on_the_rows_that_the_table_has():
    scores = scored(*(boy(grade="j1", pull_ups=count) for count in (0, 5, 5, 30)))
    table = distributions.points_counts(scores, "pull_ups", national(), "M", "j1").set_index("points")["count"]
    assert 62 not in table.index
    assert table[table > 0].to_dict() == {0: 1, 64: 2, 100: 1}


def test_heights_and_weights_are_gathered_into_squares():
    scores = scored(boy(height=170.3, weight=60.7), boy(height=171.9, weight=61.2), boy(height=np.nan))
    assert distributions.body_cells(scores).to_numpy().tolist() == [[170, 60, "normal", 2]]


def test_boys_and_girls_long_runs_are_one_choice_but_never_one_series(school):
    values = measures.measure_values(school[school["grade"] == "j1"], "long_run")
    assert {item: set(school["sex"][each.index]) for item, each in values.items()} == {
        "run_1000m": {"M"},
        "run_800m": {"F"},
    }
    held = measures.measures_held(school[school["grade"] == "p1"], measures.EVENT_CHOICES)
    assert set(held) == {"vital_capacity", "sprint_50m", "sit_and_reach", "rope_skipping"}


@pytest.fixture(scope="module")
def growing():
    """Students 1 to 3 are in both years; 1 also sat an earlier one, 4 left and 5 joined."""
    seen = [(1, 2023, 60), (1, 2025, 60), (2, 2025, 80), (3, 2025, 60), (4, 2025, 10)]
    seen += [(1, 2026, 80), (2, 2026, 80), (3, 2026, 10), (5, 2026, 100), (5, None, 100)]
    return scored(*(boy(points, student=student, year=year) for student, year, points in seen))


def test_growth_follows_only_students_who_are_in_every_year(growing):
    assert years.cohorts(growing, growing)[["year", "count"]].to_numpy().tolist() == [[2026, 3], [2025, 3], [2023, 1]]
    records = years.history(growing[growing["year"].isin([2026])], growing)
    followed = years.followed(records, records["total"])
    assert (followed.students, followed.left_out) == (3, 1)
    assert followed.records.groupby("year")["student"].agg(list).to_dict() == {2025: [1, 2, 3], 2026: [1, 2, 3]}


def test_moves_between_bands_pair_each_student_with_themselves(growing):
    records = years.history(growing, growing)
    assert [years.neighbouring_year(records, year) for year in (2026, 2023)] == [(2025, 2026), (2023, 2025)]
    moves = years.band_moves(records, 2025, 2026)
    assert moves[moves["count"] > 0].to_numpy().tolist() == [
        ["pass", "fail", 1, "down"],
        ["pass", "good", 1, "up"],
        ["good", "good", 1, "same"],
    ]
