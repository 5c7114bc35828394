"""Pages as PDF. A page reaches its template as JSON data, so no name is ever read as markup."""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, cast

import pylopdf_fonts_zh_cn
import typst
from fontTools.ttLib import TTFont

Page = dict[str, Any]

# In every card's metadata, so that a later run knows which files it may replace.
KEYWORD = "tice-workbench card"

_STAND_IN = "□"
_INVISIBLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2060\ufeff]+")


@cache
def _characters() -> frozenset[str]:
    with TTFont(pylopdf_fonts_zh_cn.sans_path(), lazy=True) as font:
        return frozenset(map(chr, font.getBestCmap()))


def lacking(text: str) -> list[str]:
    """The characters that the font cannot draw. The typesetter would drop them without a word."""
    return [each for each in dict.fromkeys(_INVISIBLE.sub(" ", text)) if each not in _characters()]


def printable(text: str, longest: int = 40) -> str:
    """Users' text on one line, short enough to keep a card on one page, with a box for what the font lacks."""
    line = _INVISIBLE.sub(" ", text).strip()
    line = line if len(line) <= longest else line[: longest - 1] + "…"
    return "".join(each if each in _characters() else _STAND_IN for each in line)


class Typesetter:
    """One of the .typ files beside this one, with only the packaged font, so that cards are the same everywhere."""

    def __init__(self, template: str, lang: str) -> None:
        fonts = typst.Fonts(False, False, [str(pylopdf_fonts_zh_cn.sans_path().parent)])
        self._compiler = typst.Compiler(str(Path(__file__).with_name(f"{template}.typ")), font_paths=fonts)
        self._lang = lang

    def pdf(self, pages: Sequence[Page], warning: str = "") -> bytes:
        """`warning` stands at the top of every page."""
        document = {"lang": self._lang, "keyword": KEYWORD, "warning": warning, "pages": pages}
        inputs = {"document": json.dumps(document, ensure_ascii=False, allow_nan=False)}
        return cast(bytes, self._compiler.compile(sys_inputs=inputs, pdf_tags=False))
