"""What headers and marks mean. The words themselves are data, in vocabulary.toml."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from fitness.standard.items import EVENT_SETS, MEASURES

_WORDS = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))

RESULT_FIELDS = (*MEASURES, *EVENT_SETS, "height_weight")
NUMBER_FIELDS = ("national_id", "student_id")
WHO_FIELDS = (*NUMBER_FIELDS, "name")
DETAIL_FIELDS = ("sex", "grade", "class_name", "school", "year", "birth_date", "ethnicity")
REMARK_FIELDS = ("remark", "exempt", "deferred", "make_up")
# What a teacher can say that a column holds.
FIELDS = (*WHO_FIELDS, *DETAIL_FIELDS, *RESULT_FIELDS, *REMARK_FIELDS, "event", "result", "unit", "ignore")

_PUNCTUATION = {"’": "'", "‘": "'", "′": "'", "`": "'", "”": '"', "“": '"', "〃": '"', "−": "-", "–": "-", "×": "x"}
_BRACKETS = dict.fromkeys("【[〔{", "(") | dict.fromkeys("】]〕}", ")")
_INVISIBLE = dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u202c\u202d\u2060\ufeff", "")
_FOLDED = str.maketrans({**dict(_WORDS["traditional"].split()), **_PUNCTUATION, **_BRACKETS, **_INVISIBLE})


def fold(text: str) -> str:
    """Lower case, half width, simplified characters, plain quotes, single spaces."""
    plain = unicodedata.normalize("NFKC", text.replace("´", "'")).lower().translate(_FOLDED)
    return " ".join(plain.replace("''", '"').split())


@lru_cache(maxsize=8192)
def squeeze(text: str) -> str:
    """Folded, and without the spacing, hyphens and stars that headers and marks are typed with."""
    tight = re.sub(r"(?<=[\d米m])\*(?=\d)", "x", fold(text).replace(" ", ""))
    return re.sub(r"[-_*&]", "", tight)


def _index(section: str) -> dict[str, str]:
    return {spelling: name for name, spellings in _WORDS[section].items() for spelling in spellings.split()}


UNIT_WORDS, MARK_WORDS, SEX_WORDS = _index("units"), _index("marks"), _index("sexes")
DITTOS = frozenset(_WORDS["dittos"].split())
PATTERNS = {name: re.compile(pattern) for name, pattern in _WORDS["patterns"].items()}

_LEXICON = {
    spelling: (section, name)
    for section in ("units", "qualifiers", "fields")
    for spelling, name in _index(section).items()
}
_LONGEST_WORD = max(map(len, _LEXICON))
_LONGEST_HEADER = 80
_SEPARATORS = "/\\、,:;+|.·~#"
# Any other distance, or a count over another time than a minute.
_OTHER_EVENT = re.compile(r"\d{2,}(米|m)|\d+(\.\d)?(公里|km)|[1-9]\d*(秒|s|分钟|min)")
# Words that name a column when alone, and only decorate a field beside them.
_WEAK = {"event", "result", "unit", "other", "maybe_strength", "maybe_name"}


class Meaning(NamedTuple):
    field: str = ""  # a key of [fields], or "" where the header names none
    unit: str = ""
    qualifiers: frozenset[str] = frozenset()
    understood: bool = False


Token = tuple[str, str]


@lru_cache(maxsize=8192)
def meaning(header: str) -> Meaning:
    """What a header says. Brackets may add a unit or narrow the event; other talk in them is passed over."""
    if len(header) > _LONGEST_HEADER:
        return Meaning()
    main, *asides = re.split(r"[()]", squeeze(re.sub(r"--|——", "(", header)))
    tokens = _tokens(re.sub(r"^\d\d?[.、](?=\D)", "", main))
    if tokens is None or any(PATTERNS["elsewhere"].search(aside) and not _tokens(aside) for aside in asides):
        return Meaning()
    extra = [token for aside in asides for token in _tokens(aside) or _example(aside)]
    if not tokens and not extra:
        return Meaning()
    fields = _named(tokens, "fields")
    narrowing = _named(extra, "fields")
    if fields - _WEAK:
        narrowing &= {"outside", *RESULT_FIELDS} if fields & {*RESULT_FIELDS} else set()
    everything = [*tokens, *extra]
    units = [name for section, name in everything if section == "units"]
    qualifiers = _named(everything, "qualifiers") - {"filler"}
    field = _one_field(fields | narrowing)
    if field is None:
        return Meaning()
    unit = "min.sec" if {"min", "s"} <= set(units) else units[-1] if units else ""
    if unit == "min" and field in RESULT_FIELDS and not takes_minutes(field):
        unit = ""
        if re.search("分(?!钟)", fold(header)):  # 分 is a point as well as a minute
            qualifiers |= {"points"}
    return Meaning(field, unit, frozenset(qualifiers), True)


def takes_minutes(field: str) -> bool:
    item = EVENT_SETS.get(field, (field,))[0]
    return item in MEASURES and MEASURES[item].in_minutes


def _named(tokens: list[Token], section: str) -> set[str]:
    return {name for found, name in tokens if found == section}


def _tokens(text: str) -> list[Token] | None:
    """Words that cover all of the text, the longest first; None if there are none."""
    covers: dict[int, list[Token]] = {len(text): []}
    for start in reversed(range(len(text))):
        for end in range(min(len(text), start + _LONGEST_WORD), start, -1):
            if end not in covers or (text[end - 1].isdigit() and text[end : end + 1].isdigit()):
                continue
            piece = text[start:end]
            if piece in _LEXICON:
                covers[start] = [_LEXICON[piece], *covers[end]]
            elif end == start + 1 and piece in _SEPARATORS:
                covers[start] = covers[end]
            elif piece[0].isdigit() and _OTHER_EVENT.fullmatch(piece):
                covers[start] = [("fields", "outside"), *covers[end]]
            else:
                continue
            break
    return covers.get(0)


def _example(aside: str) -> list[Token]:
    """The unit that an instruction shows, such as 3'25 输入325, 5s输入50 or 以秒为单位."""
    if shown := re.search(
        r"(\d+)(?:['分:](\d\d)|(\.\d+))?\D{0,3}?(?:输入?|填写?|写|记)[为作成]?(\d+)(?![.'\d])", aside
    ):
        whole, seconds, fraction, typed = shown.groups("")
        if seconds:
            notations = {whole + seconds: "mmss", str(int(whole) * 60 + int(seconds)): "s"}
            return [("units", notations[typed])] if typed in notations else []
        if re.search("秒|s", aside) and round(float(whole + fraction) * 10) == int(typed):
            return [("units", "0.1s")]
    stated = re.search(r"以(.+?)为单位|单位[:为是]?([^,;]+)", aside)
    unit = UNIT_WORDS.get(stated[1] or stated[2]) if stated else None
    return [("units", unit)] if unit else []


def _one_field(fields: set[str]) -> str | None:
    """The one thing that several field words name together; None if they name several."""
    for overriding in ("outside", "report", "statistic", "computed"):
        if overriding in fields:
            return overriding
    if "other" in fields and not fields & {*RESULT_FIELDS}:
        return "other"
    fields = fields - _WEAK or fields
    if fields >= {"height", "weight"}:
        fields = fields - {"height", "weight"} | {"height_weight"}
    if "shuttle_50x8" in fields:
        fields = fields - {"sprint_50m"}  # 50米往返跑
    for broad in ("height_weight", "endurance", "long_run", "strength"):
        members = {*EVENT_SETS.get(broad, ("height", "weight")), "long_run"} - {broad}
        if broad in fields and fields & members:
            fields = fields - {broad}
    if len(fields) <= 1:
        return next(iter(fields), "")
    together = {
        **EVENT_SETS,
        "class_name": ("grade", "class_name"),
        "student_id": NUMBER_FIELDS,
        "result": tuple(_WEAK),
    }
    return next((name for name, members in together.items() if fields <= set(members)), None)


def event_in(title: str) -> str:
    """The one event that a title or a sheet's name is about, as a header; empty if there is none."""
    tight = squeeze(title)[:_LONGEST_HEADER]
    for length in range(len(tight), 1, -1):
        for start in range(len(tight) - length + 1):
            piece, before, after = tight[start : start + length], tight[:start], tight[start + length :]
            if piece.isascii() and (before or after) and not piece[0].isdigit():
                continue  # two letters inside a longer name are chance
            if piece.isdigit() or (piece[0].isdigit() and before[-1:].isdigit()):
                continue
            if meaning(piece).field in (*RESULT_FIELDS, "outside"):
                return "" if event_in(before) or event_in(after) else piece
    return ""


def says_nothing(text: str) -> bool:
    """Whether a cell is blank, or holds only a mark of absence."""
    tight = squeeze(text)
    return not tight or MARK_WORDS.get(tight) == "absent"


@lru_cache(maxsize=4096)
def marks_in(remark: str) -> tuple[frozenset[str], bool]:
    """The marks that a remark gives, and whether it mentions an exemption or a deferral without giving it."""
    given, doubtful = set(), False
    for clause in re.split(r"[,;、。()]", squeeze(remark[:500])):
        if clause in MARK_WORDS:
            given.add(MARK_WORDS[clause])
            continue
        for spelling, mark in MARK_WORDS.items():
            if mark in REMARK_FIELDS and len(spelling) > 1 and spelling in clause:
                # 长跑免测 is about one event, and the standard has no such exemption.
                if PATTERNS["doubt"].search(clause) or (mark != "make_up" and event_in(clause)):
                    doubtful |= mark != "make_up"
                else:
                    given.add(mark)
    # 申请免测，未批准: a later clause takes the mark back.
    if given & {"exempt", "deferred"} and re.search("未批|不批|未通过|驳回|取消|待审|待批", remark):
        return frozenset(given - {"exempt", "deferred"}), True
    return frozenset(given), doubtful
