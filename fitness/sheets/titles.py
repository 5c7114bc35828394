"""What titles, and the names of sheets, files and folders, say about the students beneath them."""

import re
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from fitness.language import Message
from fitness.sheets.blocks import is_numeric
from fitness.sheets.context import context_in, says_only_context
from fitness.sheets.grid import Cells, cell_text
from fitness.sheets.vocabulary import PATTERNS, SEX_WORDS, event_in, fold, squeeze


class Caption(NamedTuple):
    """A text that may say something about a table's students, and where it stands."""

    text: str
    evidence: Message


class Said(NamedTuple):
    value: Any
    evidence: Message
    overruled: Message | None = None  # a less trusted or earlier caption that says otherwise


def title_text(cells: Cells) -> str:
    """A row above students, without its notes, head counts and signatures. A row of averages is no title."""
    texts = [text[:200] for text in map(cell_text, cells) if text]
    worded = [PATTERNS["beside_title"].sub("", squeeze(text)) for text in texts]
    figures = sum(map(is_numeric, texts[1:]))
    if (figures and any(map(PATTERNS["summary"].fullmatch, worded))) or (figures >= 2 and worded[0] in SEX_WORDS):
        return ""
    # A label's value may stand in the next cell, so the cells are cleaned as one line.
    line = PATTERNS["beside_title"].sub(
        " ", "\0 ".join(texts).replace("：\0", ":").replace(":\0", ":").replace("：", ":")
    )
    return " ".join(filter(None, (_without_aside(part.strip()) for part in line.split("\0"))))


def _without_aside(text: str) -> str:
    """2、女生不用填 is a note, but 2、女生成绩 is a title, and so is the start of 高二1班 男生测1000米."""
    if not PATTERNS["aside"].search(squeeze(text)) or is_plain_title(text):
        return text
    for pause in reversed(list(re.finditer(r"[\s,，;；。(（]", text))):
        start = text[: pause.start()]
        said = context_in(start, None).keys() if is_plain_title(start) else set[str]()
        # 七年级，九年级另见附表 is one sentence, but 女生（请假2人） is a title with a note.
        apart = (pause[0] in "(（" and text[-1] in ")）") or (pause[0].isspace() and "grade" in said)
        if "class_name" in said or (said & {"grade", "sex"} and (apart or not says_only_context(start))):
            return start
    return ""


def is_plain_title(text: str) -> bool:
    """Whether it says who the students are and nothing else, so that it cannot be a note about a few of them."""
    return says_only_context(PATTERNS["title_words"].sub("", squeeze(text)))


def may_be_a_name(text: str) -> bool:
    """Whether a name cell with no result beside it is an absent student, and not a title."""
    tight = squeeze(text)
    if PATTERNS["person"].fullmatch(tight):
        name = tight.partition("(")[0]
        like_a_school = len(name) == 3 and context_in(name, None).keys() == {"school"}
        return like_a_school or not says_only_context(name.replace(event_in(name), ""))
    return not says_only_context(tight.replace(event_in(text), "")) and not context_in(text, None).keys() - {"year"}


def without_instructions(lines: list[Caption]) -> list[Caption]:
    """女生800米 is a title, but beside 男生1000米 both only say who runs what."""
    sexes = {line: context_in(line.text, None).get("sex") for line in lines}
    if len(set(sexes.values()) - {None}) < 2:
        return lines
    return [line for line in lines if not (sexes[line] and event_in(line.text))]


def marks_by_title(text: str) -> set[str]:
    """The marks that a title such as 补测成绩 or 免测名单 gives to all its students."""
    tight = squeeze(text)
    marks = {"make_up"} if PATTERNS["make_up"].search(tight) else set()
    named = [(mark, found) for mark in ("exempt", "deferred") for found in PATTERNS[mark].finditer(tight)]
    if len(named) == 1:
        mark, found = named[0]
        before, after = tight[: found.start()], tight[found.end() :]
        stands_alone = not after.strip(")") and says_only_context(before)
        if stands_alone or (
            PATTERNS["list"].fullmatch(after) and not before.endswith((*"含及和需待非除不", "包括", "不计"))
        ):
            marks.add(mark)
    return marks


def says_jin(captions: list[Caption]) -> bool:
    return any(PATTERNS["jin"].search(fold(caption.text)) for caption in captions)


@lru_cache(maxsize=16)
def name_captions(file: str, sheet: str) -> list[Caption]:
    path = PurePosixPath(file)
    return [
        Caption(sheet, Message("sheets.by_sheet_name", text=sheet)),
        Caption(path.stem, Message("sheets.by_file_name", text=path.name)),
        *(Caption(folder, Message("sheets.by_folder_name", text=folder)) for folder in reversed(path.parts[:-1])),
    ]


def said_by(captions: list[Caption], stage: str | None) -> dict[str, Said]:
    """What the captions say, the first being the most trusted."""
    said: dict[str, Said] = {}
    for caption in captions:
        for name, value in context_in(caption.text, stage).items():
            said[name] = more_trusted(name, said.get(name), Said(value, caption.evidence))
    return said


def more_trusted(field: str, first: Said | None, second: Said) -> Said:
    if first and field == "grade" and second.value.grade not in ("", first.value.grade):
        # 2024级 in a title does not outrank 高二 in the sheet's name: it needs more to give a grade.
        return first._replace(overruled=second.evidence) if first.value.grade else second
    return first or second
