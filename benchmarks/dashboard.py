"""The dashboard, timed in a browser: from a teacher's action until the page has come to rest."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.browser import Server, Tab, chromium
from benchmarks.features import MOST_CARDS
from fitness.dashboard.shell import PAGES
from fitness.language import label, text
from fitness.reports.spreadsheet import Sheet, xlsx_bytes
from fitness.sample import as_sheet, fictional_records

_GRADES = ("j1", "j2", "j3")
_HAND_OUTS = {
    "workbook": "下载总表",
    "targets": "下载目标",
    "graduation scores": "下载毕业成绩",
    "lists": "下载名单",
    "report": "下载报告",
}
_CLASS_FILES = 45
_PAUSE_SECONDS = 3  # a teacher takes longer than this to pick a file


def table(students: Sequence[int], seed: int) -> pd.DataFrame:
    """A row for each action, and a column of seconds for each size. Each size gets a freshly started server."""
    columns = {}
    with chromium() as browser:
        for count in students:
            with tempfile.TemporaryDirectory() as data, Server(Path(data)) as server:
                tab = Tab(browser, server).open()
                columns[f"{count:,}"] = dict(_timings(tab, _school(count, seed)))
                if faults := tab.faults():
                    raise RuntimeError(faults)
                tab.page.context.close()
    return pd.DataFrame(columns).round(2).rename_axis("Action").reset_index()


def _school(students: int, seed: int) -> pd.DataFrame:
    records = fictional_records(-(-students // len(_GRADES)), grades=_GRADES, seed=seed).iloc[:students]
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
    yield from _jobs(tab, school)
    tab.go("files")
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


def _jobs(tab: Tab, school: pd.DataFrame) -> Iterator[tuple[str, float]]:
    """Predictions and hand-outs, from the first click until the file is saved."""

    def saved(button: str, first: Callable[[], object] = lambda: None) -> float:
        started = time.time()
        first()
        tab.download(button)
        return time.time() - started

    tab.go("predict")
    yield "train, predict and download", saved("下载预测", partial(tab.click, "开始预测"))
    tab.go("handouts")
    for name, button in _HAND_OUTS.items():
        yield f"download {name}", saved(button)
    if len(school) <= MOST_CARDS:
        yield "download cards", saved("下载 PDF", partial(tab.click, "生成 PDF"))
    template = xlsx_bytes(
        [Sheet("sheet", school[["学籍号", "姓名"]].assign(**dict.fromkeys(school.columns[7:-1], np.nan)))]
    )
    yield "fill a template and download", saved("下载填好的模板", partial(tab.upload, {"template.xlsx": template}))
