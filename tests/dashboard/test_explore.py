"""The explore pages without a browser: what they say, and what their charts send to it."""

import io
import json
from dataclasses import fields
from importlib import import_module

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from streamlit.testing.v1 import AppTest

import fitness
from fitness.dashboard.charts.statistics import statistics_shown
from fitness.dashboard.charts.wording import figure_text, group_names, percent
from fitness.dashboard.choices import ROWS_A_PAGE
from fitness.dashboard.visit import Visit
from fitness.language import text
from fitness.records import make_records
from fitness.sample import fictional_records
from fitness.standard.items import EVENTS, MEASURES
from fitness.summary.statistics import shown_statistics

PAGES = ("overview", "bmi", "events", "statistics", "years")


def script():
    import streamlit as st

    st.session_state["view"].show(st.session_state["visit"])


class Page:
    def __init__(self, name, results, lang="zh", **choices):
        self.app = AppTest.from_function(script, default_timeout=60)
        visit = dict.fromkeys(each.name for each in fields(Visit)) | {"results": results, "lang": lang}
        self.app.session_state["view"] = import_module(f"fitness.dashboard.views.{name}")
        self.app.session_state["visit"] = Visit(**visit)
        self.app.session_state["explore"] = choices
        self.app.run()
        assert not self.app.exception, self.app.exception
        self.charts = [Chart(each.proto) for each in self.app.get("vega_lite_chart")]
        self.notices = [each.value for each in self.app.info]
        self.html = "".join(each.proto.body for each in self.app.get("html"))

    def titled(self, title):
        return [chart for chart in self.charts if chart.spec["title"]["text"] == title]


class Chart:
    def __init__(self, proto):
        self.spec = json.loads(proto.spec)
        alt.LayerChart.validate(self.spec)
        self.tables = [pa.ipc.open_stream(each.data.data).read_pandas() for each in proto.datasets]
        self.sent = json.dumps(self.spec, ensure_ascii=False) + "".join(each.to_csv() for each in self.tables)

    def column(self, name):
        return next(table[name].tolist() for table in self.tables if name in table)


def load(records, **options):
    return fitness.load(make_records(records), **options)


@pytest.fixture(scope="module")
def records():
    return fictional_records(60, years=(2025, 2026), grades=("j1", "j2"))


@pytest.fixture(scope="module")
def school(records):
    return load(records)


def test_charts_have_titles_tooltips_and_downloads_and_send_no_student(school):
    pages = [Page(name, school) for name in PAGES] + [Page("years", school, comparison="same_students")]
    personal = {*school.scores["name"], *school.scores["student_id"]}
    for page in pages:
        assert 0 < len(page.charts) <= len(page.app.get("download_button"))
        for chart in page.charts:
            assert chart.spec["title"]["text"]
            assert "tooltip" in chart.sent
            assert not [each for each in personal if each in chart.sent]


def test_each_run_has_its_own_histogram_with_its_own_grades_limits(school):
    page = Page("events", school, grade="j2")
    (boys,), (girls,) = page.titled("1000米跑的分布"), page.titled("800米跑的分布")
    assert boys.column("limit") == ["90分 4'00", "80分 4'15", "60分 5'05"]
    assert girls.column("limit") == ["90分 3'44", "80分 4'00", "60分 4'50"]
    shown = school.scores.query("year == 2026 and grade == 'j2'")
    bars = next(table for table in boys.tables if "range" in table)
    assert bars["count"].sum() == shown["run_1000m_points"].count()
    assert bars["range"].str.fullmatch(r"\d'\d\d ~ \d+'\d\d").all()
    assert all("'" in median for median in page.titled("800米跑箱线图")[0].column("median"))


def test_a_schools_own_limits_are_drawn(samples):
    results = fitness.load(samples / "class.xlsx", table=samples / "own_table.xlsx")
    drawn = Page("events", results).titled("1000米跑的分布")[0].column("limit")
    seconds = int(dict(results.standard.limits["run_1000m", "M", "s1"])[60])
    assert seconds != 285
    assert drawn[-1] == f"60分 {seconds // 60}'{seconds % 60:02}"


def test_years_are_pooled_only_on_request_and_then_say_so(school):
    latest, pooled = Page("overview", school), Page("overview", school, year="all")
    rated = school.scores.dropna(subset="band")
    assert f"/ {(rated['year'] == 2026).sum()} 人" in latest.html
    assert f"/ {len(rated)} 人" in pooled.html
    classes = pooled.titled("各班总分等级")[0]
    assert classes.spec["title"]["subtitle"] == "合并 2025、2026"
    assert {"2025 初一 1班", "2026 初一 1班", "2026 初二 1班"} <= set(classes.column("group"))


def test_records_with_no_year_are_shown_with_the_only_year_there_is(records):
    one_year = records[records["year"] == 2026].reset_index(drop=True)
    page = Page("overview", load(one_year.assign(year=one_year["year"].where(one_year.index < 5))))
    assert page.titled("总分等级")[0].spec["title"]["subtitle"] == "合并 2026、学年未注明"


def test_statistics_sort_as_numbers_and_read_in_their_own_notation(school):
    table = shown_statistics(school.scores.query("year == 2026"), ["grade", "sex"])
    shown = statistics_shown(table, "zh")
    run, bmi = (table["item"].tolist().index(item) for item in ("run_1000m", "bmi"))
    written = pd.read_csv(io.StringIO(shown.to_string(delimiter="\t")), sep="\t", dtype=str)
    assert shown.data["平均值"].tolist() == table["mean"].tolist()
    assert written["平均值"][run] == figure_text("run_1000m", table["mean"][run])
    assert written["合格率"][bmi] == "–"


def test_the_years_page_reaches_past_the_year_filter_and_names_the_others(school):
    chart = Page("years", school.only({"year": [2026], "class_name": ["1班"]})).titled("历年总分等级")[0]
    assert set(chart.column("group")) == {"2025", "2026"}
    assert chart.spec["title"]["subtitle"] == "初一 · 1班"


def test_many_classes_come_a_page_at_a_time_and_can_be_ranked(records):
    results = load(records.assign(class_name=[f"{seat % 30 + 1}班" for seat in range(len(records))]))
    page = Page("overview", results, order="weakest_first")
    heat = page.titled(text("explore.heat_mean_points", "zh"))[0]
    names = heat.spec["layer"][0]["encoding"]["y"]["scale"]["domain"]
    grade, name = results.scores.query("year == 2026").groupby(["grade", "class_name"])["total"].mean().idxmin()
    assert len(names) == len(set(heat.column("group"))) == ROWS_A_PAGE
    assert names[0] == f"{text(f'words.{grade}', 'zh')} {name}"


def test_with_no_complete_record_the_overview_shows_the_items_so_far(records):
    page = Page("overview", load(records.assign(run_800m=np.nan, run_1000m=np.nan)))
    assert page.titled("各项目的测试进度")
    assert "800米跑" not in page.titled("各项目的等级")[0].column("group")
    assert "0.0%</div>" not in page.html


def some(records, **every):
    return records.assign(**{name: records[name].mask(records.index % step == 0) for name, step in every.items()})


AWKWARD = {
    "one student": lambda records: records.head(1),
    "some unknown": lambda records: some(records, sex=5, grade=7, year=11).assign(class_name=""),
    "no sex": lambda records: some(records, sex=1),
    "no grade or year": lambda records: some(records, grade=1, year=1),
    "all exempt": lambda records: records.assign(exempt=True),
    "body only": lambda records: records.assign(**dict.fromkeys(EVENTS, np.nan)),
    "one event": lambda records: records.assign(**dict.fromkeys(set(MEASURES) - {"pull_ups"}, np.nan)),
    "primary": lambda _: fictional_records(20, years=(2025, 2026), grades=("p4", "p5")),
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_data_gives_a_chart_or_a_reason_on_every_page(records, kind):
    results = load(AWKWARD[kind](records))
    lang = "en" if len(kind) % 2 else "zh"
    pages = [Page(name, results, lang) for name in PAGES] + [Page("years", results, lang, comparison="same_students")]
    for page in pages:
        assert page.charts or page.notices
        assert all(len(table) for chart in page.charts for table in chart.tables)
        assert not any("nan" in chart.sent.lower().replace(",", " ").split() for chart in page.charts)


def test_without_a_sex_the_results_are_drawn_but_no_limits(records):
    (chart,) = Page("events", load(some(records, sex=1))).titled("1000米跑的分布")
    assert sum(chart.column("count")) > 0
    assert not any("limit" in table for table in chart.tables)


def test_the_real_files_fill_the_pages(real):
    university = fitness.load(real / "university_four_years.xlsx", stage="university")
    grade_8 = fitness.load(sorted(real.glob("八年级*")))
    assert all(Page(name, university).charts for name in PAGES)
    assert all(Page(name, grade_8).charts for name in PAGES[:-1])


def test_figures_are_written_as_teachers_write_them():
    assert [figure_text("run_800m", seconds) for seconds in (253.2, 239.5)] == ["4'13", "4'00"]
    assert [percent(*each) for each in ((1, 8), (9999, 10000), (1, 10000), (0, 0))] == ["12.5%", "99.9%", "0.1%", "–"]


def test_two_groups_never_share_a_name():
    table = pd.DataFrame({"school": ["a b", "a"], "class_name": ["c", "b c"]})
    assert len(set(group_names(table, ["school", "class_name"], "zh"))) == 2
