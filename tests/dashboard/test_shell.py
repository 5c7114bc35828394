import tomllib

import pytest

from fitness.dashboard.shell import PAGES
from fitness.language import text
from tests.conftest import ROOT


def test_the_checkout_and_the_launcher_configure_streamlit_alike():
    checkout, packaged = (
        tomllib.loads((ROOT / each).read_text("utf-8"))
        for each in (".streamlit/config.toml", "fitness/dashboard/streamlit.toml")
    )
    assert checkout == packaged


def test_every_page_says_what_to_do_when_there_is_no_data(empty):
    for page in set(PAGES) - {"files", "settings"}:
        assert text("dashboard.no_students", "zh") in empty.go(page).text(), page


@pytest.mark.parametrize("lang", ["zh", "en"])
def test_filters_and_language_hold_across_every_page(sample, lang):
    sample.choose("年级", "初二").choose("班级", "3班").choose("学年", "2026")
    if lang == "en":
        sample.press("English").lang = "en"
    for page in PAGES:
        assert not sample.go(page).faults(), page
    assert text("dashboard.handouts_about", lang, count=45) in sample.go("handouts").text()
    assert text("dashboard.in_sample", lang) in sample.reload().text()


def test_streamlit_s_own_words_are_in_the_teacher_s_language(dashboard, samples):
    page = dashboard.upload(samples / "class.xlsx").page
    page.get_by_test_id("stDataFrame").hover()
    page.get_by_role("button", name="Fullscreen").hover()
    assert page.get_by_test_id("stTooltipContent").inner_text() == "全屏"
    dashboard.server.kill()
    assert "重新打开工作台即可" in page.get_by_test_id("stDialog").inner_text()
