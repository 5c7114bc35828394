"""Results in slots that mean the same for every sex and grade: the 800 m and the 1000 m are both `endurance`."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.records import groups_of
from fitness.standard.bands import BMI_POINTS
from fitness.standard.grades import GRADES, GROUPS, STAGE_OF, TYPICAL_HEIGHT_CM
from fitness.standard.items import EVENT_SETS, MEASURES, SCORED
from fitness.standard.tables import Standard, national

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]
type Flags = NDArray[np.bool_]

_SHARED = {item: slot for slot in ("strength", "endurance") for item in EVENT_SETS[slot]}
SLOT_OF = {item: _SHARED.get(item, item) for item in SCORED}
SLOTS = tuple(dict.fromkeys(SLOT_OF.values()))
# Height earns no points, but says something about the rest.
READINGS = (*SLOTS, "height")

# A cohort is one sex in one stage. Students of a cohort that a model never saw are unlike its training set.
COHORTS = tuple(dict.fromkeys((sex, STAGE_OF[grade]) for sex, grade in GROUPS))
COHORT_OF = np.array([COHORTS.index((sex, STAGE_OF[grade])) for sex, grade in GROUPS])
_ALL_GROUPS = (*range(len(GROUPS)), -1)

FEWEST = 5  # fewer records than this are a few children's own results, not a statistic
_ENOUGH_ALONE = 30


@cache
def items_of(group: int) -> dict[int, str]:
    """The item in each slot that the group is scored on. Weights are national under any table."""
    return {SLOTS.index(SLOT_OF[item]): item for item in national().weights[GROUPS[group]]}


@cache
def counted() -> Flags:
    """(groups + 1, slots). The last row serves group -1."""
    return np.array([[group >= 0 and slot in items_of(group) for slot in range(len(SLOTS))] for group in _ALL_GROUPS])


@cache
def yardsticks() -> Floats:
    """(groups + 1, readings): a national limit to divide each result by, so that neighbouring grades compare."""
    standard, lengths = national(), np.full((len(_ALL_GROUPS), len(READINGS)), np.nan)
    for group, (sex, grade) in enumerate(GROUPS):
        lengths[group, -1] = TYPICAL_HEIGHT_CM[sex][GRADES.index(grade)]
        for slot, item in items_of(group).items():
            if item == "bmi":
                lengths[group, slot] = standard.bmi_limits[sex, grade][1]
            else:
                lengths[group, slot] = dict(standard.limits[item, sex, grade])[100]
    return lengths


def readings(scores: pd.DataFrame) -> Floats:
    """(records, readings): the results that earned points, over their yardsticks."""
    found = np.full((len(scores), len(READINGS)), np.nan)
    for item, slot in SLOT_OF.items():
        earned = scores[f"{item}_points"].notna().to_numpy()
        found[earned, SLOTS.index(slot)] = scores[item].to_numpy()[earned]
    found[:, -1] = scores["height"].where(scores["bmi_points"].notna())
    return found / yardsticks()[groups_of(scores)]


def earnings(scores: pd.DataFrame, standard: Standard) -> Integers:
    """(records, slots): what each result adds to the total, in hundredths of a point."""
    groups, earned = groups_of(scores), np.zeros((len(scores), len(SLOTS)), np.int64)
    for item, slot in SLOT_OF.items():
        weighted = scores[f"{item}_points"].to_numpy() * standard.weight_by_group(item)[groups]
        bonus = scores[f"{item}_bonus"].to_numpy() if item in standard.bonus_items else 0
        earned[:, SLOTS.index(slot)] += np.nan_to_num(weighted + 100 * bonus).astype(np.int64)
    return earned


def worth(standard: Standard, group: int, item: str, results: Any) -> Integers:
    """What results in one item would add to the total, in hundredths of a point."""
    weight = standard.weights[GROUPS[group]][item]
    if item == "bmi":
        grade = np.searchsorted(standard.bmi_limits[GROUPS[group]], np.round(results, 1))
        return np.array(BMI_POINTS, np.int64)[grade] * weight
    groups = np.full(np.shape(results), group)
    return standard.points(item, groups, results).astype(np.int64) * weight + 100 * standard.bonus(
        item, groups, results
    )


def worth_of_readings(standard: Standard, group: int, slot: int, values: Floats) -> Integers:
    """`worth`, for readings, which are first rounded as a teacher would record them."""
    item = items_of(group)[slot]
    results = values * yardsticks()[group, slot]
    return worth(standard, group, item, results if item == "bmi" else results.round(MEASURES[item].decimals))


def quantiles_by_group(groups: Integers, values: Floats, shares: Any) -> Floats:
    """(groups + 1, columns, shares) of values (rows, columns); NaN where the group's cohort has too few.

    A grade with few records of its own borrows those of the nearest grades of its cohort.
    """
    found = np.full((len(_ALL_GROUPS), values.shape[1], len(shares)), np.nan)
    for cohort in np.unique(COHORT_OF[groups]):
        members = np.flatnonzero(cohort == COHORT_OF)
        own = [values[groups == group] for group in members]
        for column in range(values.shape[1]):
            known = [rows[~np.isnan(rows[:, column]), column] for rows in own]
            for place, group in enumerate(members):
                for reach in range(len(members)):
                    pooled = np.concatenate(known[max(0, place - reach) : place + reach + 1])
                    if len(pooled) >= _ENOUGH_ALONE:
                        break
                if len(pooled) >= FEWEST:
                    found[group, column] = np.interp(shares, np.linspace(0, 1, len(pooled)), np.sort(pooled))
    return found
