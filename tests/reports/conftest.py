import pandas as pd
import pytest

import fitness
from fitness.records import make_records
from fitness.sample import fictional_records

# A boy in the first year of junior school with 80 points for every event and 100 for his BMI: 83.0.
BOY = {
    **{"sex": "M", "grade": "j1", "class_name": "1班", "school": "示例中学", "year": 2026, "name": "张三"},
    **{"height": 150, "weight": 42, "vital_capacity": 2900, "sprint_50m": 8.2, "sit_and_reach": 10.4},
    **{"standing_jump": 195, "pull_ups": 9, "run_1000m": 270},
}


@pytest.fixture(scope="session")
def school():
    """Three years of a junior school, with two classes in each grade."""
    return fitness.load(fictional_records(56, years=(2024, 2025, 2026), seed=0))


@pytest.fixture(scope="session")
def pupils():
    """Results of students who differ from one boy as each dictionary says."""

    def load(*changes, **options):
        blank = make_records({"student": [0]}).iloc[0].to_dict()
        rows = [
            {**blank, **BOY, "student": place, "student_id": f"G{place + 1:05}", **change}
            for place, change in enumerate(changes)
        ]
        return fitness.load(make_records(pd.DataFrame(rows)), **options)

    return load
