"""The scoring tables. A published standard is a folder of data files; a school's table is laid over one."""

import csv
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from math import gcd
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fitness.language import Message, word
from fitness.standard.grades import GRADES, GROUPS
from fitness.standard.items import MEASURES, THOUSANDTHS

IN_FORCE = "national_2014"

TableKey = tuple[str, str, str]  # item, sex, grade
Rows = tuple[tuple[int, float], ...]  # (points, the result that earns them), best row first


class _Lookup(NamedTuple):
    """An item's points at every step from below its easiest limit to its hardest: quicker than searching the rows."""

    lowest: int  # in steps
    step: int  # in thousandths; it divides every limit
    points: NDArray[np.uint8]  # (groups + 1, steps). The last row, of zeros, serves group -1


@dataclass(frozen=True, eq=False)
class Standard:
    name: Message
    weights: Mapping[tuple[str, str], Mapping[str, int]]  # (sex, grade) → item → percent
    limits: Mapping[TableKey, Rows]
    bonus_margins: Mapping[TableKey, Rows]
    bmi_limits: Mapping[tuple[str, str], tuple[float, ...]]  # the highest underweight, normal and overweight BMI
    _lookups: dict[tuple[str, bool], _Lookup] = field(default_factory=dict, init=False, repr=False)

    def with_limits(self, limits: Mapping[TableKey, Rows], file: str) -> Standard:
        """This standard with a school's own limits for some items."""
        covered = {grade for _, _, grade in limits}
        grades = [word(grade) for grade in GRADES if grade in covered]
        return replace(
            self,
            name=Message("standard.own", file=file, grades=grades, base=self.name),
            limits={**self.limits, **limits},
        )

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
        return self._look_up(item, False, groups, results)

    def bonus(self, item: str, groups: ArrayLike, results: ArrayLike) -> NDArray[np.int32]:
        """Like `points`, for the bonus."""
        return self._look_up(item, True, groups, results)

    def _look_up(self, item: str, bonus: bool, groups: ArrayLike, results: ArrayLike) -> NDArray[np.int32]:
        if (item, bonus) not in self._lookups:
            self._lookups[item, bonus] = self._lookup(item, bonus)
        lowest, step, points = self._lookups[item, bonus]
        measure, width = MEASURES[item], points.shape[1]
        steps = np.clip(measure.sign * measure.thousandths(results) // step - lowest, 0, width - 1)
        return points.take(np.asarray(groups, dtype=np.int64) * width + steps).astype(np.int32)

    def _lookup(self, item: str, bonus: bool) -> _Lookup:
        rows = [
            (index, MEASURES[item].sign * round(limit * THOUSANDTHS), earned)
            for index, group in enumerate(GROUPS)
            for earned, limit in (self.bonus_limits(item, *group) if bonus else self.limits.get((item, *group), ()))
        ]
        limits = [limit for _, limit, _ in rows] or [0]
        step = gcd(THOUSANDTHS, *limits)
        lowest = min(limits) // step - 1
        points = np.zeros((len(GROUPS) + 1, max(limits) // step - lowest + 1), dtype=np.uint8)
        for index, limit, earned in reversed(rows):
            points[index, limit // step - lowest :] = earned
        return _Lookup(lowest, step, points)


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
