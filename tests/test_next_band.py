from functools import reduce

import numpy as np
import pandas as pd
import pytest

from fitness.next_band import next_band_targets
from fitness.records import make_records
from fitness.sample import fictional_records
from fitness.scoring import score_records
from fitness.standard.grades import GRADES
from fitness.standard.items import EVENTS, MEASURES
from fitness.standard.tables import national


@pytest.fixture(scope="module")
def scores():
    """Every grade and sex, and every third student with one result from anywhere in its range."""
    records, rng = fictional_records(24, grades=GRADES, seed=5), np.random.default_rng(5)
    for row in range(0, len(records), 3):
        item = rng.choice([item for item in EVENTS if records.loc[row, item] > 0] or EVENTS)
        records.loc[row, item] = round(rng.uniform(*MEASURES[item].widest), 0 if MEASURES[item].unit == "count" else 2)
    return score_records(records)


def effort(student, item, target):
    """The rule as the manual states it."""
    table = dict(national().limits[item, student["sex"], student["grade"]])

    def steps(result):
        upper = 20 * (result - table[80]) / (table[100] - table[80])
        return upper if upper >= 0 else -20 * (result - table[80]) / (table[60] - table[80])

    now = student[item] // 1 if MEASURES[item].drops_fraction else student[item]
    return (steps(target) - steps(now)) ** 2 + 25


def least_effort_by_brute_force(student, standard):
    """Every combination of every limit, each scored by the scorer itself."""
    choices = []
    for item in (item for item in EVENTS if not np.isnan(student[f"{item}_points"])):
        key = (item, student["sex"], student["grade"])
        limits = [limit for _, limit in (*standard.limits[key], *standard.bonus_limits(*key))]
        tried = score_records(make_records(pd.DataFrame([{**student, item: each} for each in limits])), standard)
        gains = tried["earned_hundredths"].to_numpy() - student["earned_hundredths"]
        options = [(gain, effort(student, item, each)) for gain, each in zip(gains, limits, strict=True) if gain > 0]
        choices.append(np.array([(0, 0), *options]))
    need = {"fail": 5995, "pass": 7995, "good": 8995}[student["band"]] - student["earned_hundredths"]
    gains, efforts = (reduce(np.add.outer, [each[:, part] for each in choices[1:]]) for part in (0, 1))
    return min(cost + efforts[gains >= need - gain].min(initial=np.inf) for gain, cost in choices[0])


def with_targets_met(scores, targets, standard=None):
    own = scores.loc[targets.index]
    return score_records(own.assign(**{item: targets[item].fillna(own[item]) for item in EVENTS}), standard)


def test_no_combination_is_easier(scores):
    targets = next_band_targets(scores, national()).iloc[::8]
    assert len(targets) > 30
    for record, target in targets.iterrows():
        student = scores.loc[record].to_dict()
        ours = sum(effort(student, item, target[item]) for item in EVENTS if not np.isnan(target[item]))
        assert ours == pytest.approx(least_effort_by_brute_force(student, national()), abs=1e-4)


def test_meeting_the_targets_gives_the_next_band_and_the_stated_total(scores):
    targets = next_band_targets(scores, national())
    met = with_targets_met(scores, targets)
    assert list(targets.index) == list(scores.query("status == 'complete' and total < 90").index)
    assert (targets["target_band"].array.codes == scores.loc[targets.index, "band"].array.codes + 1).all()
    assert (met["band"] >= targets["target_band"]).all()
    assert met["total"].tolist() == targets["target_total"].tolist()
    assert not {"height", "weight", "bmi"} & set(targets)


@pytest.mark.parametrize("item", EVENTS)
def test_no_target_can_be_eased(scores, item):
    targets = next_band_targets(scores, national()).dropna(subset=item)
    eased = targets.assign(**{item: targets[item] - MEASURES[item].sign * 10.0 ** -MEASURES[item].decimals})
    assert len(targets)
    assert (with_targets_met(scores, eased)["band"] < targets["target_band"]).all()


def test_a_target_does_not_depend_on_who_else_is_asked_about(scores):
    together = next_band_targets(scores, national()).iloc[::6]
    alone = pd.concat([next_band_targets(scores.loc[[record]], national()) for record in together.index])
    pd.testing.assert_frame_equal(alone, together)


def boy(**results):
    """In the first year of junior school, with 80 points for every event and 60 for his BMI: 77.0."""
    usual = {"height": 150, "weight": 70, "vital_capacity": 2900, "sprint_50m": 8.2, "sit_and_reach": 10.4}
    usual |= {"standing_jump": 195, "pull_ups": 9, "run_1000m": 270}
    return make_records(pd.DataFrame([{"sex": "M", "grade": "j1", **usual, **results}]))


def test_a_bonus_point_is_used_where_it_is_the_easiest():
    target = next_band_targets(score_records(boy(run_1000m=235, standing_jump=155)), national()).iloc[0]
    assert target[list(EVENTS)].dropna().to_dict() == {"run_1000m": 231}
    assert (target["target_band"], target["target_total"]) == ("good", 80.0)


def test_a_schools_table_never_asks_for_half_a_pull_up():
    own = national().with_limits({("pull_ups", "M", "j1"): ((100, 9.5), (80, 9))}, "own.xlsx")
    assert next_band_targets(score_records(boy(), own), own).iloc[0]["pull_ups"] in (10, 11)


def test_a_band_out_of_reach_gets_no_target():
    own = national().with_limits({key: rows[4:] for key, rows in national().limits.items()}, "own.xlsx")
    target = next_band_targets(score_records(boy(), own), own).iloc[0]
    assert target[["target_total", *EVENTS]].isna().all()


def test_a_total_made_with_zeros_gets_no_target():
    scores = score_records(boy(pull_ups=np.nan), missing_zero=True)
    assert scores["total"].iloc[0] == 69.0
    assert next_band_targets(scores, national()).empty
