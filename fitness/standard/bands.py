"""Bands, BMI grades and statuses."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

BANDS = ("fail", "pass", "good", "excellent")
# The lowest total, or item points, of each band above the first.
BAND_FLOORS = {"pass": 60, "good": 80, "excellent": 90}

BMI_GRADES = ("underweight", "normal", "overweight", "obese")
BMI_POINTS = (80, 100, 80, 60)

# In order of precedence: the first that fits a record applies.
STATUSES = ("exempt", "deferred", "untested", "unconfirmed", "incomplete", "complete")

# One colour everywhere. Orange against blue, at distinct lightnesses, survives colour blindness and grey print.
BAND_COLOURS = {"fail": "#B33A06", "pass": "#F6D488", "good": "#6FB1DE", "excellent": "#0B3C6F"}
BMI_COLOURS = {"underweight": "#CDC3E6", "normal": "#3A9E87", "overweight": "#E3A869", "obese": "#6B2D5C"}


def band_codes(points: ArrayLike) -> NDArray[np.int8]:
    """The index into BANDS for item points or rounded totals; -1 for NaN."""
    points = np.asarray(points, dtype=float)
    reached = sum((points >= floor).astype(np.int8) for floor in BAND_FLOORS.values())
    return np.asarray(reached - np.isnan(points), dtype=np.int8)


def rounded_total(hundredths: NDArray[np.integer]) -> NDArray[np.float64]:
    """An exact sum in hundredths of a point, rounded half up to 0.1."""
    return (hundredths + 5) // 10 / 10


def hundredths_needed(band: str) -> int:
    """The smallest exact sum that `rounded_total` lifts into the band: 59.95 passes."""
    return BAND_FLOORS[band] * 100 - 5
