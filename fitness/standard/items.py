"""What is measured. An item is declared once, here, and every layer reads this declaration."""

from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Results are compared as whole thousandths of their unit, so binary noise never decides a score.
THOUSANDTHS = 1000


@dataclass(frozen=True)
class Item:
    name: str
    unit: str  # cm, kg, ml, s or count
    valid: tuple[float, float]  # outside it a result is not scored, unless the teacher confirms it
    decimals: int = 0  # as the national platform records it
    # How far short of the table's last row, and how far beyond its first, a result is still usual.
    usual_margins: tuple[float, float] = (inf, inf)
    weakest: float | None = None  # between `valid` and this a result is scored and flagged
    weakest_in_primary_only: bool = False
    in_minutes: bool = False  # written 4'13
    drops_fraction: bool = False
    zero_is_result: bool = False

    @property
    def sign(self) -> int:
        """1 where more is better, -1 for the timed items."""
        return -1 if self.unit == "s" else 1

    @property
    def widest(self) -> tuple[float, float]:
        """The range in which some student's result is scored."""
        bounds = self.valid if self.weakest is None else (*self.valid, self.weakest)
        return min(bounds), max(bounds)

    def thousandths(self, results: ArrayLike) -> NDArray[np.int64]:
        """Results (no NaN) as the integers that are compared with the tables."""
        exact = np.rint(np.asarray(results, dtype=float) * THOUSANDTHS).astype(np.int64)
        return exact // THOUSANDTHS * THOUSANDTHS if self.drops_fraction else exact


_LONG_RUN = (120, 540)

# Everything that is measured, in the order of the national export.
MEASURES = {
    item.name: item
    for item in (
        Item("height", "cm", (80, 250), decimals=1),
        Item("weight", "kg", (14, 200), decimals=1),
        Item("vital_capacity", "ml", (500, 9999), usual_margins=(900, 2400), weakest=200, weakest_in_primary_only=True),
        Item("sprint_50m", "s", (5, 20), decimals=1, usual_margins=(3, 1.3)),
        Item("standing_jump", "cm", (50, 400), usual_margins=(55, 55)),
        Item("sit_and_reach", "cm", (-30, 40), decimals=1, usual_margins=(15, 14), zero_is_result=True),
        Item("run_800m", "s", _LONG_RUN, usual_margins=(130, 55), weakest=900, in_minutes=True, drops_fraction=True),
        Item("run_1000m", "s", _LONG_RUN, usual_margins=(130, 45), weakest=900, in_minutes=True, drops_fraction=True),
        Item("sit_ups", "count", (0, 99), usual_margins=(inf, 30), zero_is_result=True),
        Item("pull_ups", "count", (0, 99), usual_margins=(inf, 20), zero_is_result=True),
        Item("rope_skipping", "count", (0, 300), usual_margins=(inf, 130), zero_is_result=True),
        Item("shuttle_50x8", "s", (45, 240), usual_margins=(50, 28), in_minutes=True),
    )
}
BODY = ("height", "weight")
# The items that have a points table; with BMI, everything that carries a weight.
EVENTS = tuple(name for name in MEASURES if name not in BODY)
SCORED = ("bmi", *EVENTS)

# Names for several events at once. Of each set, a student is scored on at most one.
EVENT_SETS = {
    "strength": ("pull_ups", "sit_ups"),
    "long_run": ("run_1000m", "run_800m"),
    "endurance": ("run_1000m", "run_800m", "shuttle_50x8"),
}
