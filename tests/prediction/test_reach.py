"""What the table alone says, checked by scoring every result that the open events could have."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest

import fitness
from fitness.prediction.cases import this_year
from fitness.prediction.reach import reachable
from fitness.results import Results
from fitness.sample import fictional_records
from fitness.scoring import score_records
from fitness.standard.bands import BANDS
from fitness.standard.tables import national

POSSIBLE = {
    "run_1000m": np.arange(150, 460),
    "run_800m": np.arange(130, 400),
    "pull_ups": np.arange(40),
    "rope_skipping": np.arange(260),
    "sprint_50m": np.arange(55, 130) / 10,
    "weight": np.arange(30, 120, 2),
}


def complete(grade, sex, count):
    records = fictional_records(4 * count, grades=(grade,), seed=5)
    scores = score_records(records)
    return records[(scores["status"] == "complete") & (records["sex"] == sex)].head(count)


def bands_by_trial(record, items, standard):
    tried = pd.DataFrame(itertools.product(*(POSSIBLE[item] for item in items)), columns=items, dtype=float)
    every = record.loc[record.index.repeat(len(tried))].reset_index(drop=True).assign(**tried)
    return set(score_records(every, standard)["band"])


def within_reach(records, items, standard):
    results = Results.of(fitness.load(records.assign(**dict.fromkeys(items, np.nan))).reading, standard)
    return [set(np.array(BANDS)[row]) for row in reachable(this_year(results, results.scores.index), standard)]


@pytest.mark.parametrize(
    ("grade", "sex", "items"),
    [
        ("u1", "M", ["run_1000m"]),
        ("j2", "M", ["pull_ups", "sprint_50m"]),
        ("s3", "F", ["run_800m"]),
        ("s1", "F", ["weight"]),
        ("p2", "F", ["rope_skipping"]),
    ],
)
def test_the_bands_within_reach_are_those_that_some_result_gives(grade, sex, items):
    records = complete(grade, sex, 15)
    expected = [bands_by_trial(records.loc[[row]], items, national()) for row in records.index]
    assert within_reach(records, items, national()) == expected


def test_a_coarse_table_can_skip_a_band():
    coarse = national().with_limits({("run_1000m", "M", "s1"): ((100, 210.0),)}, "own.xlsx")
    records = complete("s1", "M", 30).assign(pull_ups=25.0)
    found = within_reach(records, ["run_1000m"], coarse)
    assert found == [bands_by_trial(records.loc[[row]], ["run_1000m"], coarse) for row in records.index]
    assert any({"pass", "excellent"} <= each and "good" not in each for each in found)


def test_the_stated_time_gives_the_band_and_a_second_slower_does_not(model):
    boys = complete("j1", "M", 40)
    grounds = fitness.predict(boys, model, hide="long_run", lang="en")["Rests on"]
    claims = [(row, *claim) for row, said in enumerate(grounds) for claim in re.findall(r"(\d)'(\d\d) for (\w+)", said)]
    assert len(claims) >= 30
    rows, minutes, seconds, bands = map(np.array, zip(*claims, strict=True))
    times = minutes.astype(int) * 60 + seconds.astype(int)
    assert list(score_records(boys.iloc[rows].assign(run_1000m=times * 1.0))["band"]) == list(np.char.lower(bands))
    assert (score_records(boys.iloc[rows].assign(run_1000m=times + 1.0))["band"] != np.char.lower(bands)).all()
