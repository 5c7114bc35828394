"""Which record belongs on which row of the template. In any doubt, none does."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from fitness.reports.upload.template import Person
from fitness.sheets.vocabulary import fold

_ROLL_DIGITS = 3


class Match(NamedTuple):
    record: int | None = None  # a place among the records
    doubt: str = ""  # why not: "absent", "ambiguous", or the field of Person in which the two differ
    nearest: int | None = None  # the record that the doubt is about


def match_rows(rows: Sequence[Person], records: Sequence[Person]) -> list[Match]:
    """A row takes the one record that has its number and contradicts it in nothing, if no other row takes that too."""
    rows, records = [_plain(each) for each in rows], [_plain(each) for each in records]
    by_number, by_name = defaultdict(list), defaultdict(list)
    for place, record in enumerate(records):
        by_name[record.name, record.grade, record.class_name].append(place)
        for number in _numbers(record):
            by_number[number].append(place)
    in_template = Counter(number for row in rows for number in _numbers(row))
    matches = []
    for row in rows:
        doubts: dict[int, str] = {}
        for number in _numbers(row):
            repeats = in_template[number] > 1 or len(by_number[number]) > 1
            for place in by_number[number]:
                doubt = _doubt(row, records[place], number, repeats)
                doubts[place] = doubt if doubts.get(place, doubt) else ""
        namesakes = by_name[row.name, row.grade, row.class_name] if row.name else []
        matches.append(_choose(doubts, namesakes))
    taken = Counter(each.record for each in matches)
    return [
        each if each.doubt or taken[each.record] == 1 else Match(None, "ambiguous", each.record) for each in matches
    ]


def _choose(doubts: dict[int, str], namesakes: list[int]) -> Match:
    if fitting := [place for place, doubt in doubts.items() if not doubt]:
        return Match(fitting[0]) if len(fitting) == 1 else Match(None, "ambiguous")
    for place, doubt in doubts.items():
        if doubt != "absent":
            return Match(None, doubt, place)
    return Match(None, "absent", namesakes[0] if namesakes else None)


def _doubt(row: Person, record: Person, number: str, repeats: bool) -> str:
    """Why two who share a number may still be two children; empty if they are one."""

    def differ(*fields: str) -> str:
        pairs = ((field, getattr(row, field), getattr(record, field)) for field in fields)
        return next((field for field, one, other in pairs if one and other and one != other), "")

    is_roll = _is_roll(number)
    if is_roll or number not in (row.national_id, record.national_id):
        # 学号 counts within a school, and within a class where it is a roll number or repeats.
        if differ("school", *["grade", "class_name"] * (is_roll or repeats)):
            return "absent"
        if differ("national_id") and not (_is_roll(row.national_id) or _is_roll(record.national_id)):
            return "national_id"
    if field := differ("name", "sex", "grade"):
        return field
    named = row.name and record.name
    placed = is_roll and all((row.grade, record.grade, row.class_name, record.class_name))
    return "" if named or placed or not (is_roll or repeats) else "ambiguous"


def _is_roll(number: str) -> bool:
    return len(number) <= _ROLL_DIGITS and number.isdecimal()


def _numbers(person: Person) -> list[str]:
    return list(dict.fromkeys(filter(None, (person.national_id, person.school_number))))


def _plain(person: Person) -> Person:
    """00123 is 123, and 张 三 is 张三."""
    first, second = (number.upper().lstrip("0") or number for number in person[:2])
    return Person(first, second, fold(person.name).replace(" ", ""), *person[3:])
