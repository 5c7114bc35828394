"""Sex, grade, class, year and school, as cells, titles and file names spell them."""

import datetime
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from fitness.language import refusal, word
from fitness.sheets.grid import cell_text
from fitness.sheets.vocabulary import PATTERNS, SEX_WORDS, fold, squeeze
from fitness.standard.grades import GRADE_CODES, GRADES, SEX_CODES, STAGE_OF, STAGES, grade_in_stage

_NUMERALS = "一二三四五六七八九"
_STAGE_WORDS = {
    **dict.fromkeys(("小学", "附小", "小", "primary", "p"), "primary"),
    **dict.fromkeys(("初中", "初级中学", "初", "junior", "j"), "junior"),
    **dict.fromkeys(("高中", "高级中学", "高", "senior", "s"), "senior"),
    **dict.fromkeys(("大学", "学院", "本科", "大", "university", "u"), "university"),
}
_COUNT = r"(?:十[一二]?|[一二三四五六七八九]|(?<!\d)(?:1[012]|[1-9]))"
_GRADE = re.compile(
    rf"(?P<stage>小学|初中|高中|大学|本科|primary|junior|senior|university|(?<![身提最])高|(?<![期最])初|(?<![最师人北交])大)"
    rf"(?P<in_stage>[一二三四五六]|[1-6](?![\d班]))"
    # The numeral may belong to the next word: 期初二次, 小学5月, 小学二校区.
    rf"(?![小附次亚千〇○零]|中(?![考长])|月(?![考测])|学(?![年生期])|(?<=\d)[级部]|(?<=[学中]\d)[-~]|00|分[钟校]|校区|班(?<=[学中]..))"
    rf"(?:年?级部?|部)?"
    rf"|(?P<count>{_COUNT})年(?:级|(?=\(?[\d一二三四五六七八九十]+\)?班))"
    rf"|(?:grade|年级:)(?P<after>{_COUNT})(?!\d|年)"
    rf"|(?P<before_class>[一二三四五六七八九]|^[1-9](?=\(\d+\)班))(?:(?=\(\d+\)|\d+班|(?<=^.)\d\d?$)|[-.·](?=\d\d?班))"
)
_GRADE_RANGE = re.compile(
    rf"{_COUNT}(年级)?[-~至到、,和及]{_COUNT}年级|[一二三四五六七八九]{{2}}年级|[初高大][一二三四][、至到和][二三四]"
)
# A printed form's (七)年级 and __3__班.
_FILLED_BLANK = re.compile(rf"[(_]+({_COUNT})[)_]+(?=年级)|(?<!\d)_+(\d+)_+(?=班)")
# These may start with a grade. But 801班 may be a serial number, 1-6班 a range, and 八、2班 the eighth in a list.
_GRADED_CODE = re.compile(r"(?<!\d)([1-9])[01]\d(?:\)?班|$)")
_PERHAPS_GRADE = re.compile(r"^([一二三四五六七八九1-9])[-.、](\d\d?)班")
_ENTRY_YEAR = re.compile(r"(?<!\d)((?:19|20)?\d\d)级")
_CLASS = re.compile(
    r"\(?(\d{1,4}|[一二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九])\)?班(?!级)|(?:班级:?|class)(\d{1,4})(?!\d)"
)
# 高一(3) and 高一3, as sheets are named.
_BARE_CLASS = re.compile(r"(?:[初高大][一二三四]|年级|^[一二三四五六七八九])(?:\((\d\d?)\)|[-_]?(\d\d?)(?=$|[男女]))")
# 702 and 2401, as a sheet's or a file's whole name. 111 is what people call a file in a hurry.
_CLASS_CODE = re.compile(r"(?!111)(?:[1-9]|2[1-9])(?:0[1-9]|1\d)")
_LETTERED_CLASS = re.compile(r"(?<![a-z])([甲乙丙丁戊a-h])\)?班(?!级)")
# At a university, the major tells one 1班 from another.
_MAJOR_CLASS = re.compile(
    r"(?:大[一二三四]|\d级|^(?!.*(?:大[一二三四学]|学院|级)))([\u4e00-\u9fff]{2,8}\(?\d{1,4}\)?班)"
)
_NUMBERED_SCHOOL = r"(?<![初高大])[一二三四五六七八九十]+(?:中(?!长)|小(?![时组学]))"
_SCHOOL = re.compile(
    rf"(?:[\u4e00-\u9fff]{{2,20}}(?:小学|中学|大学(?!城)|学院(?!路)|学校|附中|附小|高中|初中)|[\u4e00-\u9fff]{{0,20}}{_NUMBERED_SCHOOL})"
    r"(?:\([\u4e00-\u9fff]{2,6}\))?"
)
_NO_SCHOOL = re.compile("体测|测试|成绩|数据|[春秋]季|学期|普通|[男女]生|年级")
_BY_CODE = {code: grade for grade, code in GRADE_CODES.items()}
_FULL_DATE = re.compile(r"\d{4}[-/.年]\d\d?[-/.月]\d\d?")
_YEARS = range(1990, 2100)
_FIRST_MONTH = 8  # of a school year


class GradeHint(NamedTuple):
    """A grade, or what would give one together with the stage and the year."""

    grade: str = ""
    entry_year: int = 0


def _number(numeral: str) -> int:
    if numeral.isdecimal():
        return int(numeral)
    tens, ten, units = numeral.rpartition("十")
    return (10 * (_NUMERALS.find(tens) + 1) if ten else 0) + (_NUMERALS.find(units) + 1 if units else 0)


def _counted_grade(count: int, stage: str | None) -> str:
    """一年级 is the stage's first year where the stage is known; 7 to 12 count on from primary school."""
    return (stage and grade_in_stage(stage, count)) or GRADES[count - 1]


def _grades_in(tight: str, stage: str | None) -> set[str]:
    found = set()
    for match in _GRADE.finditer(tight):
        if match["stage"]:
            found.add(grade_in_stage(_STAGE_WORDS[match["stage"]], _number(match["in_stage"])) or "")
        else:
            found.add(_counted_grade(_number(match["count"] or match["after"] or match["before_class"]), stage))
    return found - {""}


def _tight(text: str) -> str:
    # A space between two numbers keeps them apart: 高一 3班 is safe, but "grade 7 3班" is not grade 73.
    tight = re.sub(r"(?<!\d) | (?!\d)", "", fold(text[:200]))
    if (pair := re.match(r"([1-9])-([1-9])(?=班)", tight)) and pair[1] > pair[2]:  # no range of classes runs backwards
        tight = f"{pair[1]}({pair[2]}){tight[pair.end() :]}"
    return _FILLED_BLANK.sub(lambda blank: blank[1] or blank[2], tight)


def _hint(tight: str, stage: str | None) -> GradeHint:
    grades, entries = _grades_in(tight, stage), {int(year) for year in _ENTRY_YEAR.findall(tight)}
    grade = grades.pop() if len(grades) == 1 and not _GRADE_RANGE.search(tight) else ""
    entry = entries.pop() if len(entries) == 1 else 0
    return GradeHint(grade, entry + 2000 if 0 < entry < 100 else entry)


@lru_cache(maxsize=4096)
def read_grade(text: str, stage: str | None = None) -> GradeHint:
    """A cell of a grade column."""
    tight = _tight(text)
    if tight in GRADES:
        return GradeHint(tight)
    if re.fullmatch(r"(19|20)\d\d年?", tight):
        return GradeHint(entry_year=int(tight[:4]))
    if tight.isdecimal() and int(tight) in _BY_CODE and not (stage == "senior" and tight in ("11", "12")):
        return GradeHint(_BY_CODE[int(tight)])
    if counted := re.fullmatch(rf"(?:g|year|小)?0?({_COUNT})(?:年|(?:st|nd|rd|th)(?:grade|year)?)?", tight.lstrip("0")):
        return GradeHint(_counted_grade(_number(counted[1]), stage))
    return _hint(tight, stage)


def read_grades(counts: Mapping[str, int], stage: str | None) -> dict[str, GradeHint]:
    """A grade column, from how often each text stands in it.

    11 is a national code or the eleventh year, and 22 a code or a year of entry. The other numbers show which.
    """
    numbers = {int(text): count for text, count in counts.items() if re.fullmatch(r"\d\d?", text, re.ASCII)}

    def many(among: range) -> bool:
        found = sum(count for number, count in numbers.items() if number in among and number not in _BY_CODE)
        return found > 0.2 * sum(numbers.values())

    counted = many(range(7, 13)) and max(numbers) <= 12
    entries = many(range(17, 41)) or (stage == "university" and all(17 <= number < 41 for number in numbers))
    spelling = "grade{}" if counted else "{}级" if entries else "{}"
    stage = counting_stage(list(counts), stage)
    return {text: read_grade(spelling.format(text) if text.isdecimal() else text, stage) for text in counts}


@lru_cache(maxsize=4096)
def read_class(text: str, stage: str | None = None) -> tuple[str, GradeHint]:
    """A cell of a class column: the class without its grade (高一(3)班 → 3班), and what it says of the grade."""
    tight = _tight(text)
    hint = _hint(tight, stage)
    rest = _ENTRY_YEAR.sub("", _GRADE.sub("", tight) if hint.grade else tight).strip("-_ ,")
    if plain := re.fullmatch(
        r"(?:class|第)?\(?(\d{1,2}|[一二三四五六七八九]?十?[一二三四五六七八九]?)(?:\)?班|班?\))?", rest
    ):
        return (f"{_number(plain[1])}班" if plain[1] else text.strip()), hint
    if lettered := _LETTERED_CLASS.fullmatch(rest.lstrip("(")):
        return f"{lettered[1].upper()}班", hint
    # In any other name, a character or two that look like a grade may be chance: 大数据, 师大1班.
    return text.strip(), hint if _GRADE.match(tight) else GradeHint(entry_year=hint.entry_year)


def read_sex(text: str, boys_code: str = str(SEX_CODES["M"]), girls_code: str = str(SEX_CODES["F"])) -> str:
    """M, F, or empty."""
    tight = squeeze(text).removesuffix(".0")
    return {boys_code: "M", girls_code: "F"}.get(tight) or SEX_WORDS.get(tight, "")


def read_year(cell: Any) -> int:
    """The school year that a cell or a title names (2026 for 2026–27, and for March 2027); 0 if not exactly one."""
    if isinstance(cell, datetime.date):
        return cell.year - (cell.month < _FIRST_MONTH)
    tight, years = re.sub(r"^2[,. ](?=0\d\d([.,]0+)?$)", "2", _tight(cell_text(cell))), set()
    for found in re.finditer(
        r"(?<![\da-z])(\d{4})(?:年?[-~/—至_](\d{4})|[-~/](\d\d)(?![-/.\d月])|[-/.年](\d\d?)(?:月|[-/.]\d\d?)|年?(春|上半年))?(?![\d级届班米m]|年?(?:修订|版))",
        tight,
    ):
        year, until, short_until, month, spring = int(found[1]), *found.groups()[1:]
        if until and int(until) != year + 1:
            return 0
        if short_until and int(short_until) != (year + 1) % 100:
            month = short_until
        years.add(year - bool(spring or (month and int(month) < _FIRST_MONTH)))
    years &= set(_YEARS)
    return years.pop() if len(years) == 1 else 0


@lru_cache(maxsize=64)
def stage_in(text: str) -> str | None:
    """The one stage that a title names. A university's attached middle school is no university."""
    own_name = re.split("附属|(?=附[中小])", fold(text))[-1]
    found = re.findall(
        "中小学|小学|附小|(?<=[一二三四五六七八九十验心])小(?![时组])|初高中|初中|初级中学|高中|高级中学|"
        "(?:大学|学院)(?![城路街])|中学|附中|学校|[初高大](?=[一二三四])|[初高](?=(?:20)?\\d\\d级)",
        own_name,
    )
    stages = {_STAGE_WORDS.get(name) for name in found}
    return stages.pop() if len(stages) == 1 else None


def counting_stage(texts: list[str], stage: str | None) -> str | None:
    """The stage in which a column counts its 一年级: none where the column counts past the stage's end."""
    if stage in (None, "primary"):
        return stage
    counted = {read_grade(text).grade for text in texts if not re.search("[初高大a-z]", fold(text))} - {""}
    beyond = {grade for grade in counted if len(STAGES[stage]) <= GRADES.index(grade) < 9}
    return None if beyond else stage


@lru_cache(maxsize=4096)
def context_in(text: str, stage: str | None) -> dict[str, Any]:
    """What a title, a sheet's name or a file's name says of all its students. Said two ways is not said."""
    tight = _tight(text)
    sexes = {read_sex(name) for name in PATTERNS["sex"].findall(fold(text))}
    school = _SCHOOL.search(re.sub(r"^.*?(学年度?|\d年度?|学校(名称)?:)(?=.*(学|校|院|中))", "", tight))
    said = {
        "school": _as_typed(school[0], text) if school and not _NO_SCHOOL.search(school[0]) else "",
        # A full date may be the day of printing or export, unless it is said to be the test's.
        "year": read_year(text if re.search("测|test", tight) else _FULL_DATE.sub(" ", text)),
        "grade": hint if any(hint := _hint(tight, stage)) else None,
        "class_name": _class_in(tight, stage),
        "sex": sexes.pop() if len(sexes) == 1 else "",
    }
    return {name: value for name, value in said.items() if value}


def _class_in(tight: str, stage: str | None) -> str:
    if _CLASS_CODE.fullmatch(tight):
        return tight
    rest = _GRADE.sub(" ", tight)
    if re.search(r"\d[-~、,至到和]\d+\)?班", rest):
        return ""
    numbered = _CLASS.findall(rest) or _BARE_CLASS.findall(tight)
    classes = {f"{_number(first or second)}班" for first, second in numbered}
    classes |= {f"{letter.upper()}班" for letter in _LETTERED_CLASS.findall(rest)}
    major = _MAJOR_CLASS.search(tight) if stage == "university" else None
    if len(classes) != 1:
        return ""
    return major[1] if major and not _NO_SCHOOL.search(major[1]) else classes.pop()


def hints_at_another_grade(text: str, grade: str, class_name: str) -> bool:
    """Whether a title that gives no grade still casts doubt on that of the class above it."""
    tight, stage = _tight(text), STAGE_OF[grade]
    hinted = _grades_in(tight, stage)
    code, above = _GRADED_CODE.search(tight), _GRADED_CODE.search(class_name)
    if code and not (above and above[1] == code[1]):
        hinted.add(_counted_grade(int(code[1]), stage))
    if (start := _PERHAPS_GRADE.search(tight)) and _number(start[1]) != int(start[2]):
        hinted.add(_counted_grade(_number(start[1]), stage))
    return bool(hinted - {grade})


def grades_in_codes(classes: list[str], stage: str | None) -> list[GradeHint]:
    """301 alone may be a serial number, but beside 401 it is in the third grade. Empty where they do not tell."""
    digits = [code[1] if (code := _GRADED_CODE.fullmatch(_tight(text))) else "" for text in classes]
    if len(set(digits) - {""}) < 2 or stage == "university" or digits.count("") > classes.count(""):
        return []
    stage = counting_stage(digits, stage)
    return [read_grade(digit, stage) for digit in digits]


def says_only_context(text: str) -> bool:
    """Whether nothing is left of a text but its school, grade, class and sex."""
    rest = _tight(text)
    for pattern in (_SCHOOL, _GRADE, _ENTRY_YEAR, _CLASS):
        rest = pattern.sub("", rest)
    return not re.sub(r"[男女][生子]?|boys|girls|class|[组班]|[\W\d]", "", rest)


def _as_typed(name: str, text: str) -> str:
    """Folding makes brackets narrow; a school keeps those that it is written with."""
    wide = name.replace("(", "（").replace(")", "）")
    return wide if wide in text else name


def read_answer(field: str, text: str, stage: str | None = None) -> Any:
    """A value that the teacher gave for a CONTEXT field, as records hold it."""
    readers = {
        "sex": lambda: read_sex(text),
        "grade": lambda: read_grade(text, stage).grade,
        "year": lambda: read_year(text),
        "class_name": lambda: read_class(text, stage)[0],
        "school": text.strip,
    }
    if value := readers[field]():
        return value
    raise refusal("sheets.bad_answer", field=word(field), value=text, example=word(f"example_{field}"))


def read_stage(text: str) -> str:
    stage = text if text in STAGES else _STAGE_WORDS.get(fold(text)) or STAGE_OF.get(text)
    if stage is None:
        raise refusal("sheets.bad_answer", field=word("stage"), value=text, example=list(STAGES))
    return stage
