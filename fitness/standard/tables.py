"""The scoring tables. A published standard is a folder of data files; a school's table is laid over one."""

import csv
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fitness.language import Message
from fitness.standard.grades import GROUPS
from fitness.standard.items import MEASURES, THOUSANDTHS

IN_FORCE = "national_2014"

TableKey = tuple[str, str, str]  # item, sex, grade
Rows = tuple[tuple[int, float], ...]  # (points, the result that earns them), best row first

# Each group's limits get a stretch of the number line to themselves, so that one search serves every group.
_STRETCH = 1 << 32


@dataclass(frozen=True, eq=False)
class Standard:
    name: Message
    weights: Mapping[tuple[str, str], Mapping[str, int]]  # (sex, grade) → item → percent
    limits: Mapping[TableKey, Rows]
    bonus_margins: Mapping[TableKey, Rows]
    bmi_limits: Mapping[tuple[str, str], tuple[float, ...]]  # the highest underweight, normal and overweight BMI
    _ladders: dict[tuple[str, bool], tuple[NDArray[np.int64], NDArray[np.int32]]] = field(
        default_factory=dict, init=False, repr=False
    )

    def with_limits(self, limits: Mapping[TableKey, Rows], file: str) -> "Standard":
        """This standard with a school's own limits for some items."""
        return replace(self, name=Message("standard.own", file=file, base=self.name), limits={**self.limits, **limits})

    def bonus_limits(self, item: str, sex: str, grade: str) -> Rows:
        """The results that earn bonus points. Margins count from the 100-point limit, so without one there are none."""
        full_marks = dict(self.limits.get((item, sex, grade), ())).get(100)
        if full_marks is None:
            return ()
        margins = self.bonus_margins.get((item, sex, grade), ())
        return tuple((bonus, full_marks + MEASURES[item].sign * margin) for bonus, margin in margins)

    @property
    def bonus_items(self) -> set[str]:
        return {item for item, _, _ in self.bonus_margins}

    def weight_by_group(self, item: str) -> NDArray[np.int32]:
        """Percent for each of GROUPS, 0 where the item does not count. A last 0 serves group -1, the unknown one."""
        return np.array([*(self.weights[group].get(item, 0) for group in GROUPS), 0], dtype=np.int32)

    def points(self, item: str, groups: ArrayLike, results: ArrayLike) -> NDArray[np.int32]:
        """The points of the best row that each result (no NaN) reaches. `groups` index GROUPS."""
        return self._climb(item, False, groups, results)

    def bonus(self, item: str, groups: ArrayLike, results: ArrayLike) -> NDArray[np.int32]:
        """Like `points`, for the bonus."""
        return self._climb(item, True, groups, results)

    def _climb(self, item: str, bonus: bool, groups: ArrayLike, results: ArrayLike) -> NDArray[np.int32]:
        if (item, bonus) not in self._ladders:
            self._ladders[item, bonus] = self._ladder(item, bonus)
        rungs, points = self._ladders[item, bonus]
        measure = MEASURES[item]
        heights = np.asarray(groups, dtype=np.int64) * _STRETCH + measure.sign * measure.thousandths(results)
        return points[np.searchsorted(rungs, heights, side="right") - 1]

    def _ladder(self, item: str, bonus: bool) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """Every group's limits in one rising array, each group starting from a rung worth nothing."""
        rungs, points = [-2 * _STRETCH], [0]
        for index, group in enumerate(GROUPS):
            rows = self.bonus_limits(item, *group) if bonus else self.limits.get((item, *group), ())
            rungs.append(index * _STRETCH - _STRETCH // 2)
            points.append(0)
            for earned, limit in reversed(rows):
                rungs.append(index * _STRETCH + MEASURES[item].sign * round(limit * THOUSANDTHS))
                points.append(earned)
        return np.array(rungs, dtype=np.int64), np.array(points, dtype=np.int32)


@cache
def national() -> Standard:
    """The national standard in force."""
    folder = Path(__file__).with_name(IN_FORCE)
    weights: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for sex, grade, item, percent in _lines(folder / "weights.csv"):
        weights[sex, grade][item] = int(percent)
    return Standard(
        name=Message("standard.published", **tomllib.loads((folder / "about.toml").read_text(encoding="utf-8"))),
        weights=dict(weights),
        limits=_rows_by_key(folder / "points.csv"),
        bonus_margins=_rows_by_key(folder / "bonus.csv"),
        bmi_limits={(sex, grade): tuple(map(float, tops)) for sex, grade, *tops in _lines(folder / "bmi.csv")},
    )


def _lines(path: Path) -> list[list[str]]:
    return list(csv.reader(path.read_text(encoding="utf-8").splitlines()[1:]))


def _rows_by_key(path: Path) -> dict[TableKey, Rows]:
    rows = defaultdict(list)
    for item, sex, grade, points, limit in _lines(path):
        rows[item, sex, grade].append((int(points), float(limit)))
    return {key: tuple(sorted(found, reverse=True)) for key, found in rows.items()}
