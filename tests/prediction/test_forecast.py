import numpy as np
import pandas as pd
import pytest

import fitness
from fitness.prediction.forecast import forecast, items_named
from fitness.results import Results
from fitness.sample import fictional_records
from fitness.standard.bands import BANDS
from fitness.standard.items import EVENT_SETS, MEASURES
from fitness.standard.tables import national

CHANCES = list(BANDS)
LONG_RUN = set(EVENT_SETS["long_run"])


def predicted(records, model, hidden=(), **options):
    return forecast(fitness.load(records, **options), model, hidden)


def test_any_set_of_missing_items_gets_probabilities_over_the_bands_within_reach(strangers, model):
    gaps = np.random.default_rng(0).random((len(strangers), len(MEASURES))) < 0.3
    rows = predicted(strangers.assign(**strangers[list(MEASURES)].mask(gaps)), model)
    rows = rows[rows["basis"].isin(["model", "certain", "actual"])]
    within_reach = (rows["possible"].to_numpy()[:, None] >> np.arange(4) & 1).astype(bool)
    assert len(rows) > 0.95 * len(strangers)
    assert ((rows[CHANCES] > 0).to_numpy() == within_reach).all()
    assert np.allclose(rows[CHANCES].sum(axis=1), 1, rtol=0, atol=1e-9)
    assert (rows["band"] == rows[CHANCES].idxmax(axis=1)).all()
    assert ((rows[CHANCES].max(axis=1) == 1) == (rows["basis"] != "model")).all()
    assert (rows["basis"] == "certain").any()


def test_complete_records_keep_their_band_and_the_untested_get_no_guess(strangers, model):
    records = strangers.assign(conflict=strangers.index == 3)
    scores, rows = fitness.load(records).scores, predicted(records, model)
    complete, no_points = scores["status"] == "complete", scores["earned"].isna()
    assert (rows["band"][complete] == scores["band"][complete]).all()
    assert set(rows["basis"][complete]) == {"actual"}
    assert list(rows["basis"][no_points]) == list(scores["status"][no_points])
    assert set(rows["basis"][no_points]) == {"exempt", "deferred", "untested", "unconfirmed"}
    assert rows.loc[no_points, ["band", *CHANCES]].isna().all(axis=None)


def test_probabilities_come_true_for_another_school(strangers, model):
    rows = predicted(strangers, model, LONG_RUN).dropna(subset="actual")
    risks, failed = rows["fail"], rows["actual"] == "fail"
    assert (rows["band"] == rows["actual"]).mean() > 0.87
    for low, high in ((0, 0.1), (0.1, 0.9), (0.9, 1)):
        chosen = risks.between(low, high)
        assert failed[chosen].mean() == pytest.approx(risks[chosen].mean(), abs=0.12 if low == 0.1 else 0.04)


def test_hiding_an_event_is_the_same_as_never_having_run_it(strangers, model):
    latest = strangers["year"] == 2026
    blanked = strangers.assign(**{item: strangers[item].mask(latest) for item in LONG_RUN})
    columns = [*CHANCES, "known", "possible"]
    pd.testing.assert_frame_equal(
        predicted(strangers, model, LONG_RUN).loc[latest, columns], predicted(blanked, model).loc[latest, columns]
    )


def test_earlier_years_count_and_later_years_and_classmates_do_not(strangers, model):
    everything, first = predicted(strangers, model, LONG_RUN)[CHANCES], strangers["year"] == 2025
    assert np.array_equal(everything[first], predicted(strangers[first], model, LONG_RUN)[CHANCES], equal_nan=True)
    assert not np.allclose(everything[~first], predicted(strangers[~first], model, LONG_RUN)[CHANCES], equal_nan=True)
    own = strangers["student"] == 250
    assert np.array_equal(everything[own], predicted(strangers[own], model, LONG_RUN)[CHANCES])
    filtered = predicted(strangers, model, LONG_RUN, only={"year": 2026})[CHANCES]
    assert np.array_equal(everything[~first], filtered, equal_nan=True)


def test_a_stricter_table_lowers_the_chances_and_they_still_come_true(strangers, model):
    keys = [key for key in national().limits if key[0] in LONG_RUN]
    faster = {key: tuple((points, time - 45) for points, time in national().limits[key]) for key in keys}
    strict = Results.of(fitness.load(strangers).reading, national().with_limits(faster, "own.xlsx"))
    rows = forecast(strict, model, LONG_RUN).dropna(subset="actual")
    assert rows["fail"].mean() > predicted(strangers, model, LONG_RUN)["fail"].mean() + 0.05
    assert rows["fail"].mean() == pytest.approx((rows["actual"] == "fail").mean(), abs=0.03)


def test_another_stage_gets_no_guess(model):
    rows = predicted(fictional_records(60, grades=("u1", "p5")), model, {"sprint_50m"}).dropna(subset="known")
    assert set(rows["basis"]) - {"certain"} == {"unlike"}
    assert rows.loc[rows["basis"] == "unlike", ["band", *CHANCES]].isna().all(axis=None)
    assert (rows["possible"] > 0).all()


def test_another_sex_gets_no_guess_and_a_neighbouring_grade_a_marked_one(school, strangers):
    model = fitness.train(school[(school["sex"] == "M") & (school["grade"] == "j1")], method="adaboost")
    rows = predicted(strangers, model, LONG_RUN).join(strangers[["sex", "grade"]])
    bases = rows[rows["actual"].notna() & (rows["basis"] != "certain")].groupby(["sex", "grade"])["basis"].unique()
    assert {key: list(found) for key, found in bases.items() if key[1] != "j3"} == {
        ("M", "j1"): ["model"],
        ("M", "j2"): ["borrowed"],
        ("F", "j1"): ["unlike"],
        ("F", "j2"): ["unlike"],
    }


def test_next_year_has_a_row_a_student_from_their_latest_year(strangers, next_year_model):
    shuffled = strangers.sample(frac=1, random_state=0).reset_index(drop=True)
    rows = predicted(shuffled, next_year_model).join(shuffled[["student", "year", "grade"]])
    assert list(rows["student"]) == list(shuffled["student"].unique())
    assert list(rows["year"]) == list(shuffled.groupby("student")["year"].max()[rows["student"]])
    with_points = rows.dropna(subset="known")
    assert set(with_points["basis"][with_points["grade"] == "j3"]) == {"next_stage"}
    assert set(with_points["basis"][with_points["grade"] != "j3"]) == {"model", "borrowed"}


def test_a_student_who_missed_the_latest_year_is_predicted_from_the_one_before(strangers, next_year_model):
    seconds = strangers[strangers["year"] - strangers["grade"].cat.codes == 2019].reset_index(drop=True)  # j2 in 2026
    absent = (seconds["year"] == 2026) & (seconds["student"] % 2 == 0)
    seconds = seconds.assign(**seconds[list(MEASURES)].mask(absent))
    scores, rows = fitness.load(seconds).scores, predicted(seconds, next_year_model)
    tested_before = scores["student"].isin(scores["student"][scores["earned"].notna()])
    due = rows[(absent & tested_before & ~scores["exempt"])[rows.index]]
    assert len(due) > 90
    assert (set(due["basis"]), set(due["for_year"])) == ({"borrowed"}, {2027})
    assert np.allclose(due[CHANCES].sum(axis=1), 1)
    assert set(rows["basis"][scores["exempt"][rows.index]]) == {"exempt"}


def test_a_list_of_students_for_the_coming_test_is_the_year_predicted(strangers, next_year_model):
    past = strangers[strangers["year"] == 2025]
    listed = strangers.assign(**strangers[list(MEASURES)].mask(strangers["year"] == 2026), exempt=False, deferred=False)
    listed.loc[past.index] = past
    with_list, without = (fitness.predict(each, next_year_model).set_index("学籍号") for each in (listed, past))
    without = without.dropna(subset="预测等级").loc[:, "预测等级":]
    assert len(without) > 350 and set(without["预测学年"]) == {2026}
    pd.testing.assert_frame_equal(with_list.loc[without.index, "预测等级":], without)


@pytest.mark.parametrize("undated", [[2025], [2026], [2025, 2026]])
def test_with_no_year_the_grades_put_a_students_records_in_order(strangers, model, next_year_model, undated):
    records = strangers.assign(year=strangers["year"].mask(strangers["year"].isin(undated)))
    for each, hidden in ((model, LONG_RUN), (next_year_model, ())):
        pd.testing.assert_frame_equal(
            predicted(records, each, hidden)[CHANCES], predicted(strangers, each, hidden)[CHANCES]
        )


def test_next_year_reads_no_later_year_and_beats_the_same_band_again(strangers, next_year_model):
    rows = predicted(strangers, next_year_model, only={"year": 2025})
    alone = predicted(strangers[strangers["year"] == 2025], next_year_model)
    assert np.array_equal(rows[CHANCES], alone[CHANCES], equal_nan=True)
    bands = fitness.load(strangers).scores.pivot(index="student", columns="year", values="band")
    bands = bands.join(rows["band"].set_axis(strangers["student"][rows.index])).dropna().astype("str")
    assert (bands["band"] == bands[2026]).mean() > (bands[2025] == bands[2026]).mean()


def test_graduating_students_have_no_next_year(next_year_model):
    rows = predicted(fictional_records(10, grades=("u4",)), next_year_model)
    assert set(rows["basis"]) == {"leaving"}


@pytest.mark.parametrize(
    ("name", "items"),
    [
        *[(name, LONG_RUN) for name in ("长跑", "long_run", "800/1000米")],
        ("strength", {"pull_ups", "sit_ups"}),
        ("引体向上", {"pull_ups"}),
        ("1000米跑", {"run_1000m"}),
        ("sprint_50m", {"sprint_50m"}),
        ("Standing long jump", {"standing_jump"}),
        *[(name, {"bmi"}) for name in ("BMI", "体重")],
    ],
)
def test_items_go_by_keys_names_and_sets(name, items):
    assert items_named([name]) == items
