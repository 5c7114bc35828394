"""A file name for each card that no other card has, on any file system."""

import re
import unicodedata
from collections import Counter

import pandas as pd

from fitness.language import label, text
from fitness.notation import class_text
from fitness.reports.season import Season, with_row_names

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³])\s*(\.|$)", re.IGNORECASE)
_LONGEST = 40  # three such parts stay inside Windows' limit on a path, and one inside Linux's on a name


def safe_name(wanted: str) -> str:
    """One part of a path: never a way out of the folder, a hidden file or a device."""
    name = _FORBIDDEN.sub("_", wanted)[:_LONGEST].strip().strip(". ") or "_"
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


class _Names:
    """Gives out names that differ even where case and the composition of accents do not count."""

    def __init__(self) -> None:
        self._asked: Counter[tuple[str, str]] = Counter()

    def new(self, folder: str, name: str) -> str:
        key = (folder, unicodedata.normalize("NFKC", name).upper().casefold())
        self._asked[key] += 1
        return folder + name if self._asked[key] == 1 else self.new(folder, f"{name} ({self._asked[key]})")


def card_places(season: Season, lang: str) -> pd.DataFrame:
    """Each of the season's records with its class's `folder` and, inside that, its `file` without an ending.

    Names are given out over the whole input, so a student keeps theirs under any filter, and a run for the boys
    does not replace a girl's card. The year is in the folder's name for the same reason.
    """
    everyone, names = season.results.everyone, _Names()
    several = everyone["school"].nunique() > 1
    schools = {
        school: names.new("", safe_name(school or label("unknown", lang))) + "/" if several else ""
        for school in everyone["school"].unique()
    }
    peers = with_row_names(season.results, everyone[(everyone["year"] == (season.year or 0)).fillna(True)], lang)
    folders: dict[tuple[str, str, str], str] = {}
    places = []
    columns = peers[["school", "grade", "class_name", "student_id", "name"]].astype("str").fillna("")
    for school, grade, class_name, number, name in columns.itertuples(index=False):
        if (key := (school, grade, class_name)) not in folders:
            wanted = " ".join(filter(None, (str(season.year or ""), class_text(grade or None, class_name, lang))))
            folders[key] = names.new(schools[school], safe_name(wanted))
        own = safe_name(" ".join(filter(None, (number, name))) or text("cards.nameless", lang))
        places.append((folders[key], names.new(folders[key] + "/", own)))
    return pd.DataFrame(places, columns=["folder", "file"], index=peers.index).loc[season.scores.index]
