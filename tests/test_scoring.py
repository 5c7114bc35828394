"""The column scorer against a plain one that reads the tables itself and works in fractions."""

import csv
import math
import random
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import fitness
from fitness.records import make_records
from fitness.sample import fictional_records
from fitness.scoring import score_records

DATA = Path(fitness.__file__).with_name("standard") / "national_2014"
TIMED = {"sprint_50m", "shuttle_50x8", "run_800m", "run_1000m"}
LONG_RUNS = {"run_800m", "run_1000m"}


def lines(name):
    return list(csv.DictReader((DATA / f"{name}.csv").read_text(encoding="utf-8").splitlines()))


WEIGHTS, POINTS, BONUS = defaultdict(dict), defaultdict(dict), defaultdict(dict)
for line in lines("weights"):
    WEIGHTS[line["sex"], line["grade"]][line["item"]] = int(line["weight_percent"])
for line in lines("points"):
    POINTS[line["item"], line["sex"], line["grade"]][int(line["points"])] = Fraction(line["threshold"])
for line in lines("bonus"):
    BONUS[line["item"], line["sex"], line["grade"]][int(line["bonus_points"])] = Fraction(line["margin"])
BMI = {(line["sex"], line["grade"]): [Fraction(top) for top in list(line.values())[2:]] for line in lines("bmi")}


def half_up(value):
    return Fraction(math.floor(value * 10 + Fraction(1, 2)), 10)


def plain_event(key, result):
    result = math.floor(result) if key[0] in LONG_RUNS else result
    sign = -1 if key[0] in TIMED else 1
    points = max((points for points, limit in POINTS[key].items() if sign * (result - limit) >= 0), default=0)
    beyond = sign * (result - POINTS[key][100])
    return points, max((bonus for bonus, margin in BONUS[key].items() if beyond >= margin), default=0)


def plain_bmi(group, height, weight):
    bmi = half_up(weight / (height / 100) ** 2)
    grade = sum(bmi > top for top in BMI[group])
    return bmi, ("underweight", "normal", "overweight", "obese")[grade], (80, 100, 80, 60)[grade]


def plain_total(student):
    group, total = (student["sex"], student["grade"]), 0
    for item, weight in WEIGHTS[group].items():
        if item == "bmi":
            points, bonus = plain_bmi(group, student["height"], student["weight"])[2], 0
        else:
            points, bonus = plain_event((item, *group), student[item])
        total += Fraction(points * weight, 100) + bonus
    total = half_up(total)
    return total, "excellent" if total >= 90 else "good" if total >= 80 else "pass" if total >= 60 else "fail"


def scored(students, **options):
    floats = [{name: float(v) if isinstance(v, Fraction) else v for name, v in each.items()} for each in students]
    return score_records(make_records(pd.DataFrame(floats)), **options)


def test_the_tables_cover_both_sexes_in_all_sixteen_grades():
    assert len(WEIGHTS) == len(BMI) == 32
    for group, weights in WEIGHTS.items():
        assert sum(weights.values()) == 100
        assert all(100 in POINTS[item, *group] for item in weights.keys() - {"bmi"})


@pytest.mark.parametrize("item", sorted({item for item, _, _ in POINTS}))
def test_every_limit_on_it_and_one_step_short_of_it(item):
    sign = -1 if item in TIMED else 1
    students = [
        {"sex": key[1], "grade": key[2], "height": 150, item: limit - sign * short}
        for key in list(POINTS)
        if key[0] == item
        for limit in [*POINTS[key].values(), *(POINTS[key][100] + sign * margin for margin in BONUS[key].values())]
        for short in (0, Fraction(1, 1000), Fraction(1, 10), 1)
    ]
    scores = scored(students)
    found = list(zip(scores[f"{item}_points"], scores["bonus"], strict=True))
    assert found == [plain_event((item, each["sex"], each["grade"]), each[item]) for each in students]


def test_every_bmi_limit_from_both_sides_of_its_rounding():
    students = [
        {"sex": sex, "grade": grade, "height": height, "weight": round((top + over) * (height / 100) ** 2, 3)}
        for (sex, grade), tops in BMI.items()
        for top in tops
        for over in (0, Fraction(49, 1000), Fraction(5, 100), Fraction(1, 10))
        for height in (Fraction(200), Fraction(160), Fraction("163.7"))
    ]
    found = scored(students)[["bmi", "bmi_grade", "bmi_points"]].to_numpy().tolist()
    expected = [plain_bmi((each["sex"], each["grade"]), each["height"], each["weight"]) for each in students]
    assert found == [[float(bmi), grade, points] for bmi, grade, points in expected]


def test_totals_and_bands_of_random_students():
    rng, students = random.Random(7), []
    for sex, grade in rng.choices(list(WEIGHTS), k=4000):
        student = {"sex": sex, "grade": grade, "height": Fraction(rng.randint(1200, 1900), 10)}
        student["weight"] = Fraction(rng.randint(250, 900), 10)
        for item in sorted(WEIGHTS[sex, grade].keys() - {"bmi"}):
            student[item] = rng.choice(list(POINTS[item, sex, grade].values())) * Fraction(rng.randint(8, 12), 10)
        students.append(student)
    expected = [plain_total(each) for each in students]
    assert scored(students)[["total", "band"]].to_numpy().tolist() == [[float(total), band] for total, band in expected]
    assert {band for _, band in expected} == {"fail", "pass", "good", "excellent"}


def test_59_95_passes():
    limits = {item: POINTS[item, "M", "s1"] for item in WEIGHTS["M", "s1"] if item != "bmi"}
    points = {"vital_capacity": 85, "sprint_50m": 66, "standing_jump": 50, "sit_and_reach": 40, "run_1000m": 40}
    boy = {item: limits[item][earned] for item, earned in points.items()}
    score = scored(
        [{"sex": "M", "grade": "s1", "height": 170, "weight": 60, "pull_ups": limits["pull_ups"][20], **boy}]
    )
    assert score[["earned_hundredths", "total", "band"]].iloc[0].tolist() == [5995, 60.0, "pass"]


GIRL = {
    **{"sex": "F", "grade": "p1", "height": 120, "weight": 22, "vital_capacity": 1400, "sprint_50m": 11.0},
    **{"sit_and_reach": 18.6, "rope_skipping": 117, "exempt": False, "deferred": False, "conflict": False},
    "unusable": False,
}
NOTHING = dict.fromkeys(
    ("height", "weight", "vital_capacity", "sprint_50m", "sit_and_reach", "rope_skipping"), math.nan
)


@pytest.mark.parametrize(
    ("changes", "status", "earned", "total", "total_with_zeros"),
    [
        ({}, "complete", 100, 100, 100),
        ({"rope_skipping": 300}, "complete", 120, 120, 120),
        ({"rope_skipping": 0}, "complete", 80, 80, 80),
        ({"run_800m": 100}, "complete", 100, 100, 100),
        ({"exempt": True, "deferred": True}, "exempt", None, None, None),
        ({"deferred": True, "sex": None}, "deferred", None, None, None),
        ({**NOTHING, "rope_skipping": 0, "sex": None}, "untested", None, None, None),
        ({"grade": None}, "unconfirmed", None, None, None),
        ({"conflict": True}, "unconfirmed", None, None, None),
        ({"weight": math.nan}, "incomplete", 85, None, 85),
        ({"weight": math.nan, "unusable": True}, "incomplete", 85, None, None),
        ({**NOTHING, "unusable": True}, "incomplete", 0, None, None),
    ],
)
def test_the_first_status_that_fits_applies(changes, status, earned, total, total_with_zeros):
    plain, zeroed = (scored([GIRL | changes], missing_zero=zero).iloc[0] for zero in (False, True))
    found = [None if pd.isna(value) else value for value in (plain["earned"], plain["total"], zeroed["total"])]
    assert (plain["status"], zeroed["status"], *found) == (status, status, earned, total, total_with_zeros)


def test_scoring_in_slices_changes_nothing(monkeypatch):
    records = fictional_records(100, seed=1)
    whole = score_records(records, missing_zero=True)
    monkeypatch.setattr("fitness.scoring._SLICE", 70)
    pd.testing.assert_frame_equal(score_records(records, missing_zero=True), whole)
