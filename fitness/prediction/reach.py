"""What the scoring table alone says of an unfinished record. Nothing here is estimated."""

from functools import lru_cache

import numpy as np

from fitness.prediction.cases import Cases
from fitness.prediction.slots import SLOTS, Flags, Floats, Integers, items_of, worth
from fitness.standard.bands import BANDS
from fitness.standard.grades import GROUPS
from fitness.standard.items import MEASURES
from fitness.standard.tables import Standard

LEAST_PROBABILITY = 1e-4


def reachable(cases: Cases, standard: Standard) -> Flags:
    """(cases, bands): whether some results in the open events, bonus included, would give exactly that band."""
    found, needs = np.zeros((len(cases), len(BANDS)), bool), cases.needs
    for group, slots, rows in alike(cases):
        sums = _sums(standard, group, slots)
        below = np.searchsorted(sums, needs[rows])
        found[rows] = np.diff(below, prepend=0, append=len(sums)) > 0
    return found


def heavy_tailed(lead: Floats) -> Floats:
    """A lead over a floor, in spreads. Far out it grows slowly, since a student can always have a very bad day."""
    return 3 * np.arcsinh(lead / 3)


def band_probabilities(log_odds: Floats, possible: Flags) -> Floats:
    """(cases, bands) from the log-odds (cases, 3) of reaching each floor. Only an impossible band gets 0."""
    at_least = 0.5 + 0.5 * np.tanh(log_odds / 2)
    falling = np.minimum.accumulate(np.where(in_doubt(possible), at_least, ~_possible_below(possible)), axis=1)
    chances = np.maximum(-np.diff(falling, prepend=1, append=0), LEAST_PROBABILITY) * possible
    return chances / chances.sum(axis=1, keepdims=True)


def in_doubt(possible: Flags) -> Flags:
    """(cases, 3): whether a student could end on either side of each floor."""
    return _possible_below(possible) & _possible_below(possible[:, ::-1])[:, ::-1]


def _possible_below(possible: Flags) -> Flags:
    return np.logical_or.accumulate(possible, axis=1)[:, :-1]


def alike(cases: Cases) -> list[tuple[int, tuple[int, ...], Integers]]:
    """Each group and set of open slots, with the rows that share them."""
    is_open = cases.open()
    keys = cases.group << len(SLOTS) | is_open @ (1 << np.arange(len(SLOTS)))
    order = np.argsort(keys, kind="stable")
    runs = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []
    return [(int(cases.group[rows[0]]), tuple(np.flatnonzero(is_open[rows[0]]).tolist()), rows) for rows in runs]


def ladder(standard: Standard, group: int, item: str) -> tuple[Floats, Integers]:
    """An event's limits, easiest first, and what each adds to the total."""
    rows = (*standard.limits[item, *GROUPS[group]], *standard.bonus_limits(item, *GROUPS[group]))
    limits = np.unique([limit for _, limit in rows])[:: MEASURES[item].sign]
    return limits, worth(standard, group, item, limits)


@lru_cache(maxsize=4096)
def _sums(standard: Standard, group: int, slots: tuple[int, ...]) -> Integers:
    """Every sum that the slots can bring, rising."""
    if not slots:
        return np.zeros(1, np.int64)
    item = items_of(group)[slots[-1]]
    if item == "bmi":
        steps = worth(standard, group, item, [*standard.bmi_limits[GROUPS[group]], np.inf])
    else:
        steps = np.append(ladder(standard, group, item)[1], 0)
    return np.flatnonzero(np.bincount(np.add.outer(_sums(standard, group, slots[:-1]), steps).ravel()))
