"""The easiest way to the next band, solved exactly for a whole school at once.

An improvement is measured in steps. In the national table for that sex and grade, the 60-point limit lies 20 steps
below the 80-point limit and the 100-point limit 20 above it; beyond them, steps keep their size. An event's effort is
its steps squared, so that several small gains are easier than one large one, plus 25 for taking it on at all, so that
a small gap is not spread over six events.
The targets are those of least total effort that reach the band. Height and weight are never among them.

Choosing one limit for each event is a knapsack problem. A price on points gives every student a lower bound, and
only the few combinations close to that bound need to be tried. All of it is in integers.
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fitness.records import BAND, groups_of
from fitness.standard.bands import BANDS, hundredths_needed, rounded_total
from fitness.standard.grades import GROUPS
from fitness.standard.items import EVENTS, MEASURES, THOUSANDTHS
from fitness.standard.tables import Standard, national

Integers = NDArray[np.int64]

_ONE_STEP = 10**6  # efforts are whole millionths
_ONE_MORE_EVENT = 25 * _ONE_STEP
_NEVER = 1 << 50  # more than any real effort
_STUDENTS_AT_A_TIME = 1000
_PRICE_RANGE = (12.0, 28.0)  # powers of two, in effort for a hundredth of a point
_FIRST_SLACK = 20  # hundredths of a point, at the student's price
_SLACK_GROWTH = 4


def next_band_targets(scores: pd.DataFrame, standard: Standard) -> pd.DataFrame:
    """A row for each complete record below the top band, under its index in `scores`:

    target_band     the next band
    target_total    the total with every target met; NaN where a school's own table puts the band out of reach
    <event>         the result to reach, for each of EVENTS; NaN where the event can stay as it is
    """
    wanted = np.flatnonzero((scores["status"] == "complete") & (scores["band"] < BANDS[-1]))
    groups, earned = groups_of(scores)[wanted], scores["earned_hundredths"].to_numpy(np.int64)[wanted]
    bands = scores["band"].array.codes[wanted] + 1
    needs = np.array([0, *map(hundredths_needed, BANDS[1:])])[bands] - earned
    results = {item: scores[item].to_numpy()[wanted] for item in EVENTS}
    targets = {item: np.full(len(wanted), np.nan) for item in EVENTS}
    gained = np.zeros(len(wanted), dtype=np.int64)
    for group in np.unique(groups).tolist():
        ladders = [_ladder(item, group, standard) for item in EVENTS if item in standard.weights[GROUPS[group]]]
        members = np.flatnonzero(groups == group)
        for start in range(0, len(members), _STUDENTS_AT_A_TIME):
            rows = members[start : start + _STUDENTS_AT_A_TIME]
            options = [ladder.options(results[ladder.item][rows]) for ladder in ladders]
            for ladder, option, rung in zip(ladders, options, _easiest(options, needs[rows]), strict=True):
                targets[ladder.item][rows] = np.array([np.nan, *ladder.sign * ladder.heights / THOUSANDTHS])[rung]
                gained[rows] += option.gain[np.arange(len(rows)), rung]
    total = np.where(gained > 0, rounded_total(earned + gained), np.nan)
    columns = {"target_band": pd.Categorical.from_codes(bands, dtype=BAND), "target_total": total, **targets}
    return pd.DataFrame(columns, index=scores.index[wanted])


class _Options(NamedTuple):
    """Students × rungs of one event. Rung 0 is to stay as they are."""

    effort: Integers
    gain: Integers  # hundredths of a point of the total


class _Ladder(NamedTuple):
    """One event's limits for one sex and grade, bonus included, as heights: thousandths, signed so more is better."""

    item: str
    sign: int
    marks: tuple[float, ...]  # the heights of the national limits for 60, 80 and 100 points
    heights: Integers  # rising
    worth: Integers  # below the first height, then at each

    def options(self, results: NDArray[np.float64]) -> _Options:
        own = self.sign * MEASURES[self.item].thousandths(results)
        held = self.worth[np.searchsorted(self.heights, own, side="right")]
        gain = np.maximum(self.worth - held[:, None], 0)
        steps = self._steps(np.array([0, *self.heights])) - self._steps(own)[:, None]
        effort = np.where(gain > 0, np.ceil(steps * steps * _ONE_STEP) + _ONE_MORE_EVENT, _NEVER).astype(np.int64)
        effort[:, 0] = 0
        return _Options(effort, gain)

    def _steps(self, heights: Integers) -> NDArray[np.float64]:
        low, middle, high = self.marks
        return 20 * (heights - middle) / np.where(heights < middle, middle - low, high - middle)


def _ladder(item: str, group: int, standard: Standard) -> _Ladder:
    measure, key = MEASURES[item], (item, *GROUPS[group])
    limits = [limit for _, limit in (*standard.limits[key], *standard.bonus_limits(*key))]
    heights = np.rint(measure.sign * np.array(limits) * THOUSANDTHS).astype(np.int64)
    if measure.unit == "count" or measure.drops_fraction:  # nobody does half a pull-up, whatever a school's table says
        heights = -(-heights // THOUSANDTHS) * THOUSANDTHS
    lowest, highest = sorted(measure.sign * THOUSANDTHS * bound for bound in measure.widest)
    heights = np.unique(heights[(heights >= lowest) & (heights <= highest)])
    at = (item, np.full(len(heights), group), measure.sign * heights / THOUSANDTHS)
    worth = standard.weights[GROUPS[group]][item] * standard.points(*at) + 100 * standard.bonus(*at)
    published = dict(national().limits[key])
    marks = tuple(measure.sign * published[points] * THOUSANDTHS for points in (60, 80, 100))
    return _Ladder(item, measure.sign, marks, heights, np.array([0, *worth], dtype=np.int64))


class _Combinations(NamedTuple):
    """Ways to choose a rung in each of some events, student after student."""

    student: Integers
    effort: Integers
    gain: Integers
    path: Integers  # the rungs, as the digits of one number


def _easiest(events: list[_Options], needs: Integers) -> tuple[NDArray[np.intp], ...]:
    """For each event, each student's rung; all 0 for a student whose need is out of reach.

    At any price, an effort that meets the need is at least `floor` plus the `excess` of its rungs. So once the best
    combination within some slack costs no more than floor + slack, nothing outside that slack can beat it.
    """
    price = _price(events, needs)
    net = [event.effort - price[:, None] * event.gain for event in events]
    lowest = [each.min(axis=1) for each in net]
    excess = [each - least[:, None] for each, least in zip(net, lowest, strict=True)]
    floor, slack = price * needs + sum(lowest), price * _FIRST_SLACK
    shape, half = [event.gain.shape[1] for event in events], len(events) // 2
    chosen = np.zeros(len(needs), dtype=np.int64)
    waiting = np.flatnonzero(sum(event.gain[:, -1] for event in events) >= needs)
    while len(waiting):
        first = _combinations(events[:half], excess[:half], waiting, slack)
        second = _combinations(events[half:], excess[half:], waiting, slack)
        effort, one, other = _best_pairs(first, second, needs)
        chosen[waiting] = first.path[one] * math.prod(shape[half:]) + second.path[other]
        gap = effort - floor[waiting]
        unproven = gap > slack[waiting]
        slack[waiting] = np.minimum(gap, _SLACK_GROWTH * slack[waiting])
        waiting = waiting[unproven]
    return np.unravel_index(chosen, shape)


def _price(events: list[_Options], needs: Integers) -> Integers:
    """About the price at which the rungs worth their effort add up to the need. It decides speed, never the answer."""
    students = np.arange(len(needs))
    rough = [(event.effort.astype(np.float32), event.gain.astype(np.float32)) for event in events]
    power = np.full(len(needs), np.mean(_PRICE_RANGE), dtype=np.float32)
    for halving in range(2, 9):
        price = np.exp2(power)[:, None]
        gained = sum(gain[students, (effort - price * gain).argmin(axis=1)] for effort, gain in rough)
        power += np.where(gained < needs, 1, -1) * np.ptp(_PRICE_RANGE) / 2**halving
    return np.exp2(power).astype(np.int64)


def _combinations(events: list[_Options], excess: list[Integers], students: Integers, slack: Integers) -> _Combinations:
    """Every combination whose excess is within its student's slack. Each student has one, of no excess."""
    who, left = np.arange(len(students)), slack[students]
    effort = gain = path = np.zeros(len(students), dtype=np.int64)
    for event, extra in zip(events, excess, strict=True):
        owner, rung = np.nonzero(extra[students] <= slack[students, None])
        cells, counts = (students[owner], rung), np.bincount(owner)
        # Each combination so far, with each of its student's rungs.
        times = counts[who]
        old = np.repeat(np.arange(len(who)), times)
        new = np.arange(len(old)) + (np.cumsum(counts)[who] - np.cumsum(times))[old]
        left = left[old] - extra[cells][new]
        fits = np.flatnonzero(left >= 0)
        old, new, left = old[fits], new[fits], left[fits]
        who, path = who[old], path[old] * extra.shape[1] + rung[new]
        effort, gain = effort[old] + event.effort[cells][new], gain[old] + event.gain[cells][new]
    return _Combinations(students[who], effort, gain, path)


def _best_pairs(first: _Combinations, second: _Combinations, needs: Integers) -> tuple[Integers, Integers, Integers]:
    """Each student's least effort that meets the need (_NEVER if none does), and its places in the two halves."""
    # Each student has a stretch of the number line, so that one sort and one search serve them all.
    keys = second.student * _NEVER + second.gain
    order = np.argsort(keys, kind="stable")
    efforts = (second.student * _NEVER + second.effort)[order]
    unbeaten = order[efforts == np.minimum.accumulate(efforts[::-1])[::-1]]  # no larger gain is easier
    wanted = first.student * _NEVER + np.maximum(needs[first.student] - first.gain, 0)
    partner = unbeaten[np.minimum(np.searchsorted(keys[unbeaten], wanted), len(unbeaten) - 1)]
    meets = (second.student[partner] == first.student) & (keys[partner] >= wanted)
    effort = np.where(meets, first.effort + second.effort[partner], _NEVER)
    starts = np.flatnonzero(np.diff(first.student, prepend=-1))
    least = np.minimum.reduceat(effort, starts)
    ties = np.flatnonzero(effort == np.repeat(least, np.diff(starts, append=len(effort))))
    best = ties[np.searchsorted(ties, starts)]
    return least, best, partner[best]
