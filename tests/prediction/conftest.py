import pytest

import fitness
from fitness.sample import fictional_records


@pytest.fixture(scope="package")
def school():
    """Three years of a junior school, as records."""
    return fictional_records(120, years=(2024, 2025, 2026), seed=1)


@pytest.fixture(scope="package")
def strangers():
    """Another such school, which no model here has learnt from."""
    return fictional_records(200, years=(2025, 2026), seed=2)


@pytest.fixture(scope="package")
def model(school):
    return fitness.train(school)


@pytest.fixture(scope="package")
def next_year_model(school):
    return fitness.train(school, task="next-year", method="gradient-boosting")
