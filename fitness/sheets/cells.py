"""One result cell, read alone: a mark, a value in its own notation, or a bare number for its column to settle."""

import datetime
import re
from dataclasses import replace
from enum import IntEnum
from functools import cache, lru_cache
from math import isfinite, nan
from typing import Any

from fitness.sheets.grid import cell_text
from fitness.sheets.vocabulary import MARK_WORDS, UNIT_WORDS, fold, marks_in, squeeze
from fitness.standard.items import EVENT_SETS, MEASURES, Item


class Kind(IntEnum):
    BLANK = 0  # or a mark of absence
    EXEMPT = 1
    DEFERRED = 2
    BARE = 3
    EXACT = 4  # in the item's own unit
    DOUBTFUL = 5  # like EXACT, but worth a look: 4'3
    UNREADABLE = 6
    NO_SUCH_SECOND = 7
    UNSETTLED = 8  # its column is in question


# For each item's unit, the other units that a sheet may use and how much one of them is. The first is the default.
SCALES = {
    "cm": {"cm": 1.0, "mm": 0.1, "m": 100.0},
    "kg": {"kg": 1.0, "jin": 0.5, "g": 0.001},
    "ml": {"ml": 1.0, "l": 1000.0},
    "s": {"s": 1.0, "0.1s": 0.1, "0.01s": 0.01},
    "count": {"count": 1.0},
}

_LONGEST = 40
_LARGEST = 1e6
_MOST_MINUTES = 15
_MARKS = {"absent": Kind.BLANK, "exempt": Kind.EXEMPT, "deferred": Kind.DEFERRED}
_UNREADABLE = (Kind.UNREADABLE, nan)

_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]\d\d?)?) ?(\D*)", re.ASCII)
_SECOND = r'(?:"|秒钟?|secs?|s)'
_MINUTES_SECONDS = re.compile(
    r"""(\d\d?) ?(?:'|:|分钟?零?|mins?|m|"|-| |\.(?=\d\d[.'"秒])) ?(\d\d?)"""
    rf"""(?:(?:{_SECOND}|[.']) ?(\d{{1,3}}))? ?(?:{_SECOND}|')?""",
    re.ASCII,
)
_CLOCK = re.compile(r"(?:0 days )?(\d\d?):(\d\d?):(\d\d?(?:\.\d+)?)(?: ?am)?", re.ASCII)
_SECONDS_FRACTION = re.compile(r"""(\d\d?) ?(["'秒s]) ?(\d\d?)"?""", re.ASCII)
_METRES_CENTIMETRES = re.compile(r"(\d) ?(?:米|m) ?(\d\d?(?:\.\d)?) ?(cm|厘米|公分)?", re.ASCII)


@cache
def item_of(field: str) -> Item:
    """The item whose notation a field uses. A column for several events takes the range of them all."""
    members = [MEASURES[name] for name in EVENT_SETS.get(field, (field,))]
    return replace(members[0], name=field, valid=(min(m.valid[0] for m in members), members[0].valid[1]))


@lru_cache(maxsize=65536, typed=True)
def read_cell(cell: Any, field: str) -> tuple[Kind, float]:
    if type(cell) in (float, int):
        return (Kind.BARE, float(cell)) if isfinite(cell) and abs(cell) < _LARGEST else _UNREADABLE
    item = item_of(field)
    if isinstance(cell, datetime.time):
        return _clock(item, cell.hour, cell.minute, cell.second + cell.microsecond / 1e6)
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
        return _clock(item, *divmod(int(minutes), 60), seconds)
    if not isinstance(cell, str) or len(cell.strip()) > _LONGEST:
        return _UNREADABLE
    text = fold(cell).removeprefix("'").replace("。", ".").replace("·", ".").replace("负", "-").replace("—", "-")
    if not text.strip("-_/\\ "):
        return Kind.BLANK, nan
    if not re.search(r"\d", text):
        # 缺考（生病） and 骨折，免测 are marks with their reasons.
        mark = MARK_WORDS.get(squeeze(text).partition("(")[0].removeprefix("因病").removeprefix("因伤"), "")
        given = {mark} if mark else marks_in(text)[0] - {"absent"}
        return next((kind for name, kind in _MARKS.items() if name in given), Kind.UNREADABLE), nan
    # Only vital capacity runs into thousands; elsewhere a comma is a decimal mark.
    thousands = item.unit == "ml" and re.fullmatch(r"\d[, '.]\d{3}([.,]0+)?( ?(ml|毫升))?", text)
    text = text[0] + text[2:] if thousands else text
    # Excel's number format shows a negative reach as (3.5), and saves it so in a CSV file.
    text = re.sub(r"^\(([\d.]+)\)$|^([\d.]+)-$", r"-\1\2", text.replace(",", "."))
    return _plain_number(item, text) or _compound(item, text) or _UNREADABLE


def _plain_number(item: Item, text: str) -> tuple[Kind, float] | None:
    found = _NUMBER.fullmatch(text)
    if not found or abs(number := float(found[1])) >= _LARGEST:
        return None
    if not found[2]:
        return Kind.BARE, number
    unit = {'"': "s", "'": "min"}.get(found[2]) or UNIT_WORDS.get(found[2], "")
    if item.in_minutes and unit == "min":
        # 4.5分 may be 4'30 or 4'50.
        return (Kind.EXACT, number * 60) if number.is_integer() else None
    if item.in_minutes and unit == "s" and number < _MOST_MINUTES:
        return None
    scale = SCALES[item.unit].get(unit)
    return None if scale is None else (Kind.EXACT, number * scale)


def _compound(item: Item, text: str) -> tuple[Kind, float] | None:
    if item.unit == "cm" and (found := _METRES_CENTIMETRES.fullmatch(text)):
        # 1米7 is 170 cm, as it is spoken.
        spoken_tens = len(found[2]) == 1 and not found[3]
        return Kind.EXACT, int(found[1]) * 100 + float(found[2]) * (10 if spoken_tens else 1)
    if item.unit != "s":
        return None
    if found := _CLOCK.fullmatch(text):
        return _clock(item, int(found[1]), int(found[2]), float(found[3]))
    found = _SECONDS_FRACTION.fullmatch(text)
    if found and (not item.in_minutes or (found[2] != "'" and int(found[1]) > _MOST_MINUTES)):
        return Kind.EXACT, float(f"{found[1]}.{found[3]}")
    if found := _MINUTES_SECONDS.fullmatch(text):
        if int(found[2]) >= 60:
            return Kind.NO_SUCH_SECOND, nan
        seconds = int(found[1]) * 60 + float(f"{found[2]}.{found[3] or 0}")
        lone_digit = item.in_minutes and len(found[2]) == 1 and found[2] != "0" and "零" not in text
        return (Kind.DOUBTFUL if lone_digit else Kind.EXACT), seconds
    return None


def _clock(item: Item, hours: int, minutes: int, seconds: float) -> tuple[Kind, float]:
    """Excel holds a typed 4:13 as four hours, and 0:52 as 52 minutes."""
    if item.unit != "s" or hours < 0:
        return _UNREADABLE
    if hours and item.in_minutes:
        return (Kind.DOUBTFUL if seconds else Kind.EXACT), hours * 60 + minutes + seconds / 100
    if hours or minutes >= 60 or seconds >= 60:
        return _UNREADABLE
    return Kind.EXACT, minutes if minutes > _MOST_MINUTES and not seconds else minutes * 60 + seconds


def retyped(cell: Any, field: str) -> float:
    """The number that an unreadable cell was probably meant to be (2O5, 8..5, a 4-13 that became a date), or NaN."""
    if isinstance(cell, datetime.date):
        return cell.month * 60 + cell.day if item_of(field).in_minutes else nan
    text = fold(cell_text(cell))[:_LONGEST]
    if not re.search(r"\d", text):
        return nan
    lookalikes = text.translate(str.maketrans("oli、", "011."))
    for attempt in (lookalikes, re.sub(r"\.+", ".", text.replace(" ", "")), re.sub(r"^[^\d-]+|\D+$", "", text)):
        kind, number = read_cell(attempt, field)
        if kind in (Kind.EXACT, Kind.DOUBTFUL):
            return number
        if kind == Kind.BARE and not item_of(field).in_minutes:
            return number
        if kind == Kind.BARE and "分" not in text:
            minutes, seconds = divmod(round(number if number >= 100 else number * 100), 100)
            return minutes * 60 + seconds if seconds < 60 else nan
    return nan
