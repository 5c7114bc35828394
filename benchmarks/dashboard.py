"""The dashboard, timed in a browser: from a teacher's action until the page has come to rest."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import pandas as pd

from benchmarks.browser import Server, Tab, chromium
from fitness.dashboard.shell import PAGES
from fitness.language import label, text
from fitness.reports.spreadsheet import Sheet, xlsx_bytes
from fitness.sample import as_sheet, fictional_records

_GRADES = ("j1", "j2", "j3")
_CLASS_FILES = 45
_PAUSE_SECONDS = 3  # a teacher takes longer than this to pick a file


def table(students: Sequence[int]) -> pd.DataFrame:
    """A row for each action, and a column of seconds for each size. Each size gets a freshly started server."""
    columns = {}
    with chromium() as browser:
        for count in students:
            with tempfile.TemporaryDirectory() as data, Server(Path(data)) as server:
                tab = Tab(browser, server).open()
                columns[count] = dict(_timings(tab, _school(count)))
                if faults := tab.faults():
                    raise RuntimeError(faults)
                tab.page.context.close()
    return pd.DataFrame(columns).round(2).rename_axis("action").reset_index()


def _school(students: int) -> pd.DataFrame:
    records = fictional_records(-(-students // len(_GRADES)), grades=_GRADES, seed=students).iloc[:students]
    sheet, item = as_sheet(records), label("sprint_50m", "zh")
    sheet.loc[sheet[item].dropna().index[:3], item] = 0.89
    return sheet


def _timings(tab: Tab, school: pd.DataFrame) -> Iterator[tuple[str, float]]:
    def timed(action: Callable[[], Tab]) -> float:
        started = time.time()
        return action().rested - max(started, tab.last_click())

    def correct() -> Tab:
        return tab.click(text("dashboard.accept", "zh", value="8.9"))

    whole = {"school.xlsx": xlsx_bytes([Sheet("sheet", school)])}
    classes = islice(school.groupby([label(name, "zh") for name in ("grade", "class_name")]), _CLASS_FILES)
    by_class = {f"{grade}{name}.xlsx": xlsx_bytes([Sheet("sheet", rows)]) for (grade, name), rows in classes}
    time.sleep(_PAUSE_SECONDS)
    yield "upload to scores on screen", timed(lambda: tab.upload(whole))
    for page in [*PAGES[1:], PAGES[0]]:
        yield f"open {page}", timed(partial(tab.go, page))
    yield "filter on the import page", timed(lambda: tab.choose(label("grade", "zh"), label("j1", "zh")))
    tab.go("overview")
    yield "filter on the overview", timed(lambda: tab.choose(label("grade", "zh"), label("j2", "zh")))
    tab.open("check")
    yield "first correction", timed(correct)
    yield "next correction", timed(correct)
    tab.go("files")
    yield "reload", timed(tab.reload)
    tab.go("settings").press(text("dashboard.erase_sure", "zh")).click(text("dashboard.erase_now", "zh")).go("files")
    yield f"upload a file for each class, {_CLASS_FILES} at most", timed(lambda: tab.upload(by_class))
