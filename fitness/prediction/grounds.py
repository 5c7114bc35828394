"""What a prediction rests on, in words: "needs 4'32 in the 1000 m to pass". Equal students share one Message."""

from functools import cache

import numpy as np
import pandas as pd

from fitness.language import Message, word
from fitness.notation import result_text
from fitness.prediction.cases import Cases
from fitness.prediction.reach import alike, ladder
from fitness.prediction.slots import Flags, Integers, items_of
from fitness.records import GRADE
from fitness.results import Results
from fitness.scoring import score_records
from fitness.standard.bands import BANDS
from fitness.standard.grades import GRADES
from fitness.standard.items import MEASURES
from fitness.standard.tables import Standard


def needs_of(cases: Cases, standard: Standard, possible: Flags, band: Integers) -> list[Message | None]:
    """What is missing, and what it must bring for the next band up and for any further one that is predicted."""
    lowest, above = possible.argmax(axis=1), np.arange(1, len(BANDS))
    aims = possible[:, 1:] & (above > lowest[:, None])
    aims &= (above <= band[:, None]) | (np.cumsum(aims, axis=1) == 1)
    found, needs = np.full(len(cases), None), cases.needs
    for group, slots, rows in alike(cases):
        items = [items_of(group)[slot] for slot in slots]
        if len(items) == 1 and items != ["bmi"]:
            limits, worths = ladder(standard, group, items[0])
            amounts = limits[np.searchsorted(worths, needs[rows]).clip(max=len(limits) - 1)]
        else:
            amounts = np.ceil(needs[rows] / 10) / 10
        if items:
            distinct, which = np.unique(np.where(aims[rows], amounts, np.inf), axis=0, return_inverse=True)
            found[rows] = np.array([_needs(items, each) for each in distinct.tolist()])[which]
    return found.tolist()


def _needs(items: list[str], amounts: list[float]) -> Message:
    """`amounts` are results where one event is open and points otherwise; infinite for a band not aimed at."""
    names = [word(item) for item in items]
    aims = [(word(band), amount) for band, amount in zip(BANDS[1:], amounts, strict=True) if amount < np.inf]
    if not aims:
        return Message("prediction.cannot_change", items=names)
    if len(items) > 1 or items == ["bmi"]:
        steps = [Message("prediction.points_for", points=amount, band=band) for band, amount in aims]
        return Message("prediction.needs_points", items=names, steps=steps)
    steps = [Message("prediction.result_for", result=_result(items[0], amount), band=band) for band, amount in aims]
    return Message("prediction.needs_result", item=names[0], steps=steps)


def _result(item: str, value: float) -> str | Message:
    written, measure = result_text(item, value), MEASURES[item]
    if measure.in_minutes:
        return written
    return Message("prediction.with_unit", result=written, unit=word(f"unit_{measure.unit}"))


def past_of(cases: Cases, ahead: Integers, results: Results) -> list[Message]:
    """The latest total, and what the same results would score under the tables of the groups `ahead`."""
    scores = results.everyone.loc[cases.record]
    grades = pd.Categorical.from_codes(np.where(ahead < 0, -1, ahead % len(GRADES)), dtype=GRADE)
    unchanged = score_records(scores.assign(grade=grades), results.standard)["total"].fillna(-1)

    @cache
    def past(complete: bool, earned: float, grade: int, then: float) -> Message:
        if not complete:
            return Message("prediction.past_incomplete", points=earned)
        if then < 0:
            return Message("prediction.past_total", total=earned)
        return Message("prediction.past_and_next", total=earned, grade=word(GRADES[grade]), then=then)

    columns = (scores["status"] == "complete", scores["earned"], grades.codes, unchanged)
    return list(map(past, *(column.tolist() for column in columns), strict=True))
