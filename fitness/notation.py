"""How results and classes are written for people."""

import math
import re

from fitness.language import label
from fitness.standard.items import MEASURES


def minutes_seconds(seconds: float) -> str:
    """253 → 4'13, and 105.6 → 1'45"6."""
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    fraction = f'"{thousandths:03}'.rstrip("0") if thousandths else ""
    return f"{whole // 60}'{whole % 60:02}{fraction}"


def result_text(item: str, value: float) -> str:
    """A result or a BMI as a teacher writes it, without its unit; empty for NaN."""
    if math.isnan(value):
        return ""
    if item == "bmi":
        return f"{value:.1f}"
    if MEASURES[item].in_minutes:
        return minutes_seconds(value)
    whole, _, fraction = f"{value + 0.0:.3f}".partition(".")
    return f"{whole}.{fraction.rstrip('0').ljust(MEASURES[item].decimals, '0')}".rstrip(".")


def unit_text(item: str, lang: str) -> str:
    """The unit that goes with `result_text`."""
    if item == "bmi":
        return label("unit_bmi", lang)
    return label("unit_min_sec" if MEASURES[item].in_minutes else f"unit_{MEASURES[item].unit}", lang)


def class_text(grade: object, class_name: str, lang: str) -> str:
    """A class with its grade, since every grade has a 1班."""
    parts = [label(grade, lang) if isinstance(grade, str) else "", class_name]
    return ("" if lang == "zh" else ", ").join(filter(None, parts)) or label("unknown", lang)


def natural_order(name: str) -> list[tuple[int, int, str]]:
    """A sort key that puts 2班 before 10班."""
    parts = re.findall(r"\d{1,18}|\D+", name)
    return [(0, int(part), "") if part.isdecimal() else (1, 0, part) for part in parts]
