"""A column of results. Bare numbers take the unit that the whole column supports; where none does, we ask."""

from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitness.language import Message, refusal, word
from fitness.sheets.cells import SCALES, Kind, item_of, read_cell
from fitness.sheets.grid import Cells, distinct
from fitness.standard.items import BODY, EVENT_SETS, MEASURES, Item

Numbers = NDArray[np.float64]

MINUTE_NOTATIONS = ("min.sec", "mmss", "s", "min")
SEX_CODINGS = ("1=M", "1=F")

# A height or a jump below this fits only metres.
_METRES_BELOW = {"height": 3, "standing_jump": 4}
# In a run, a bare number below this is minutes, and one from 100 up may be 3'56 typed as 356.
_MINUTES_BELOW = 20
_POINTS = (10, 20, 30, 40, 50, *range(60, 80, 2), 80, 85, 90, 95, 100)

_ONE_CLASS = 100
_NEARLY_ALL = 0.9
_ENOUGH_TO_TRUST_MMSS = 20
_QUICKEST_USUAL_MMSS = 125
_ENOUGH_TO_JUDGE = 5


class Settled(NamedTuple):
    unit: str = ""
    evidence: Message | None = None  # only where the unit is not the expected one
    doubt: Message | None = None  # where the column needs the teacher's answer
    choices: tuple[str, ...] = ()


class Values(NamedTuple):
    kinds: NDArray[np.int8]
    numbers: Numbers  # in the item's unit; NaN where the kind is not EXACT or DOUBTFUL
    settled: Settled


def units_for(field: str) -> tuple[str, ...]:
    """What may follow `field:` in a column's mapping."""
    if field == "height_weight":
        return units_for("weight")
    if field in MEASURES or field in EVENT_SETS:
        item = item_of(field)
        return MINUTE_NOTATIONS if item.in_minutes else tuple(SCALES[item.unit])
    return SEX_CODINGS if field == "sex" else ()


def read_alone(cells: Cells, field: str) -> tuple[NDArray[np.int8], Numbers]:
    """Each cell's Kind and number, before the column is considered."""
    # `read_cell` remembers, so in one class's column a search for repeats would only cost time.
    codes, values = distinct(cells) if len(cells) > _ONE_CLASS else (slice(None), cells.tolist())
    kinds, numbers = zip(*map(read_cell, values, repeat(field)), strict=True) if values else ((), ())
    return np.frombuffer(bytes(kinds), dtype=np.int8)[codes].copy(), np.array(numbers, dtype=float)[codes]


def read_column(cells: Cells, field: str, stated: str = "", answered: bool = False) -> Values:
    """`stated` is the unit in the header or, if `answered`, the one that the teacher gave."""
    item = item_of(field)
    kinds, numbers = read_alone(cells, field)
    bare = kinds == Kind.BARE.value
    if field in _METRES_BELOW:
        metres = bare & (numbers > 0) & (numbers < _METRES_BELOW[field])
        numbers[metres] *= 100
        bare &= ~metres
    bare &= numbers != 0
    kinds[kinds == Kind.BARE.value] = Kind.EXACT
    found = numbers[bare]

    # What fits only metres is read already, so a header that says metres adds nothing.
    stated = stated if stated in units_for(field) and (stated != "m" or field not in _METRES_BELOW) else ""
    if answered and stated:
        settled = Settled(stated, Message("sheets.by_answer"))
    elif not answered and field not in BODY and looks_like_points(found):
        settled = Settled(doubt=Message("sheets.ask_points"), choices=units_for(field)[:1])
    elif not len(found):
        settled = Settled()
    elif item.in_minutes:
        settled = _settle_minutes(item, found, stated, int(np.count_nonzero(numbers > 0)))
    else:
        settled = _settle_scale(item, found, stated)

    if settled.doubt:
        kinds[~np.isnan(numbers)] = Kind.UNSETTLED
        numbers[:] = np.nan
    elif item.in_minutes:
        numbers[bare], kinds[bare] = _as_seconds(found, settled.unit)
    elif settled.unit:
        numbers[bare] = found * SCALES[item.unit][settled.unit]
    return Values(kinds, numbers.round(3) + 0.0, settled)  # adding 0 turns -0 into 0


def read_entry(item: str, typed: str) -> float:
    """A result that the teacher typed for one student, in the item's unit; NaN for absent."""
    (kind,), (number,), _ = read_column(np.array([typed], dtype=object), item)
    measure = MEASURES[item]
    impossible = (number < 0 and measure.valid[0] >= 0) or (measure.unit == "count" and number % 1 > 0)
    if kind not in (Kind.BLANK, Kind.EXACT, Kind.DOUBTFUL) or impossible:
        example = "4'13" if measure.in_minutes else f"{np.mean(measure.valid):.{measure.decimals}f}"
        raise refusal("sheets.bad_answer", field=word(item), value=typed, example=example)
    return float(number) if number or measure.zero_is_result else np.nan


def looks_like_points(numbers: Numbers, at_least: int = 8) -> bool:
    """Whether a column holds the standard's points rather than results."""
    if len(numbers) < at_least or numbers[0] not in _POINTS:
        return False
    varied = len(np.unique(numbers)) >= min(3, at_least)
    return bool(varied and np.isin(numbers, _POINTS).all() and np.median(numbers) >= 60)


def _share_in_range(item: Item, numbers: Numbers) -> float:
    low, high = item.widest
    return np.count_nonzero((numbers >= low) & (numbers <= high)) / len(numbers)


def _settle_scale(item: Item, numbers: Numbers, stated: str) -> Settled:
    scales = SCALES[item.unit]
    expected = stated or item.unit
    fit = _share_in_range(item, numbers * scales[expected])
    by_header = Settled(expected, Message("sheets.by_header") if expected != item.unit else None)
    # Any reach in metres is in range as centimetres, but no class is all within half a centimetre of the line.
    if item.name == "sit_and_reach" and len(numbers) >= 3 and np.abs(numbers).max() < 0.5 and stated != "m":
        return Settled(doubt=Message("sheets.ask_metres"), choices=("m", "cm"))
    if fit >= _NEARLY_ALL:
        return by_header
    odd = round((1 - fit) * len(numbers))
    fitting = [unit for unit in scales if _share_in_range(item, numbers * scales[unit]) >= _NEARLY_ALL]
    if len(fitting) == 1 and fit < 0.5 and odd >= 3:
        # Centimetres under a header that says metres contradict nobody: they are what the standard uses.
        undisputed = not stated or fitting[0] == item.unit
        # Nobody records half a millimetre, and 斤 is never assumed.
        natural = scales[fitting[0]] >= 1 or (item.unit != "kg" and not (numbers % 1).any())
        if undisputed and natural:
            return Settled(fitting[0], Message("sheets.by_fit"))
    if odd >= _ENOUGH_TO_JUDGE and fitting and fit < 0.75:
        return Settled(doubt=Message("sheets.ask_unit", odd=odd, count=len(numbers)), choices=(*fitting, expected))
    if odd >= _ENOUGH_TO_JUDGE and fit <= 0.2:
        return Settled(doubt=Message("sheets.ask_meaning", odd=odd, count=len(numbers)), choices=(expected,))
    return by_header


def _settle_minutes(item: Item, numbers: Numbers, stated: str, times: int) -> Settled:
    """`times` counts the cells that show their own notation too."""
    dotted = numbers[(numbers > 0) & (numbers < _MINUTES_BELOW)]
    overrun = np.count_nonzero((dotted % 1).round(4) >= 0.6)
    # Where every one overruns, none can be misread, so a few among written times are only slips.
    if overrun >= 2 and overrun > 0.1 * (times if overrun == len(dotted) else len(dotted)):
        doubt = Message("sheets.ask_decimal_minutes", odd=overrun, count=len(dotted))
        return Settled(doubt=doubt, choices=("min", "min.sec"))
    large = numbers[numbers >= 100]
    if stated in ("s", "mmss"):
        settled = Settled(stated, Message("sheets.by_header"))
    elif not len(large) or (len(large) <= 0.1 * len(numbers) and len(dotted) > len(large)):
        settled = Settled("min.sec")  # a lone 356 among 3.56s is a slip, and gets a suggestion
        settled = settled if len(dotted) else Settled("s", Message("sheets.by_fit"))
    else:
        late = np.count_nonzero(numbers[numbers >= 60] % 100 >= 60)
        # A shuttle run of 100 to 125 is usual in seconds, and beyond any child as 1'00 to 1'25.
        many = len(large) >= _ENOUGH_TO_TRUST_MMSS and np.quantile(large, 0.25) >= _QUICKEST_USUAL_MMSS
        if stated == "min.sec" and late <= 0.2 * len(large):
            settled = Settled("mmss", Message("sheets.by_header"))
        elif many and not late:
            settled = Settled("mmss", Message("sheets.by_endings_under_60", count=len(large)))
        elif stated != "min.sec" and late >= max(2, 0.15 * len(large)):
            settled = Settled("s", Message("sheets.by_endings_over_60"))
        elif len(large) == 1 and times >= _ENOUGH_TO_JUDGE:
            settled = Settled("min.sec")  # a slip again
        else:
            return Settled(doubt=Message("sheets.ask_mmss", example=f"{large[0]:g}"), choices=("mmss", "s"))
    odd = round((1 - _share_in_range(item, _as_seconds(numbers, settled.unit)[0])) * len(numbers))
    if odd >= max(_ENOUGH_TO_JUDGE, 0.8 * len(numbers)):
        return Settled(doubt=Message("sheets.ask_meaning", odd=odd, count=len(numbers)), choices=MINUTE_NOTATIONS)
    return settled


def _as_seconds(numbers: Numbers, notation: str) -> tuple[Numbers, NDArray[np.int8]]:
    """Bare numbers of a run. 4.13 is 4'13 in any column that is not decimal minutes, since nobody runs it in 4 s."""
    kinds = np.full(len(numbers), Kind.EXACT, dtype=np.int8)
    dotted = (numbers > 0) & (numbers < _MINUTES_BELOW)
    if notation == "min":
        # A stopwatch's 4'13 is kept as 4.217 or 4.22, so the nearest second is meant.
        return np.where(dotted, np.rint(numbers * 60), numbers), kinds
    packed = dotted | ((numbers >= 100) & (notation == "mmss"))
    minutes, seconds = np.divmod(np.where(dotted, numbers * 100, numbers).round(3), 100)
    kinds[dotted & (seconds % 1 != 0)] = Kind.DOUBTFUL
    kinds[packed & (seconds >= 60)] = Kind.NO_SUCH_SECOND
    if notation == "min.sec":
        kinds[numbers >= 100] = Kind.UNREADABLE
    total = np.where(packed, minutes * 60 + seconds, numbers)
    return np.where(kinds > Kind.DOUBTFUL, np.nan, total), kinds
