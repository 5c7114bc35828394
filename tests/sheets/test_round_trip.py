"""Any result, in any supported notation and layout, reads back as itself."""

import csv
import datetime
import io

import openpyxl
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from fitness.language import label
from fitness.sample import fictional_records
from fitness.sheets.merge import merge_files
from fitness.sheets.parse import parse_file
from fitness.sheets.reading import Options, Source
from fitness.standard.grades import GRADE_CODES, GRADES
from fitness.standard.items import MEASURES

WIDE = str.maketrans("0123456789.-", "０１２３４５６７８９．－")


def clock(pattern):
    return lambda seconds: pattern.format(*divmod(int(seconds), 60))


# (what the header adds, how a value is written)
PLAIN = [("", float), ("", "{:g}".format), ("", lambda value: f" {value:g}".translate(WIDE))]
NOTATIONS = {
    "cm": [*PLAIN, ("", "{:g}cm".format), ("(mm)", lambda cm: round(cm * 10)), ("", lambda cm: f"{cm / 100:g}米")],
    "kg": [*PLAIN, ("", "{:g}公斤".format), ("（斤）", lambda kg: kg * 2), ("", lambda kg: f"{kg * 2:g}斤")],
    "ml": [*PLAIN, ("", "{:,.0f}".format), ("(L)", lambda ml: ml / 1000)],
    "s": [
        *PLAIN,
        ("", lambda s: f"{s:.1f}".replace(".", '"')),
        ("(0.1s)", lambda s: round(s * 10)),
        ("", "{:g}秒".format),
    ],
    "count": [*PLAIN, ("(次)", "{:g}个".format)],
    "minutes": [
        *(
            ("", clock(pattern))
            for pattern in ("{}'{:02}", "{}′{:02}″", "{}:{:02}", "{}分{:02}秒", "{}.{:02}", "0:{:02}:{:02}")
        ),
        ("", lambda seconds: float(clock("{}.{:02}")(seconds))),
        ("", lambda seconds: datetime.time(*divmod(int(seconds), 60))),
        ("", lambda seconds: datetime.timedelta(seconds=seconds)),
        ("(秒)", float),
        ("(mmss)", clock("{}{:02}")),
    ],
}


@st.composite
def sheets(draw):
    grade, lang = draw(st.sampled_from(GRADES)), draw(st.sampled_from(["zh", "en"]))
    records = fictional_records(draw(st.integers(1, 25)), grades=[grade], seed=draw(st.integers(0, 10**6)))
    columns = {label(name, lang): records[name].tolist() for name in ("student_id", "name")}
    columns[label("sex", lang)] = [
        draw(st.sampled_from([label(sex, lang), " MF".index(sex)])) for sex in records["sex"]
    ]
    spelled = draw(st.sampled_from([label(grade, lang), GRADE_CODES[grade]]))
    who, results = {**columns, label("grade", lang): [spelled] * len(records)}, {}
    for item, measure in MEASURES.items():
        suffix, write = draw(st.sampled_from(NOTATIONS["minutes" if measure.in_minutes else measure.unit]))
        absent = draw(st.sampled_from([None, "/", "缺考"]))
        results[label(item, lang) + suffix] = [absent if pd.isna(value) else write(value) for value in records[item]]

    layout = draw(st.sampled_from(["wide", "stacked", "by event"]))
    if layout == "by event":
        people = list(zip(*who.values(), strict=True))
        rows = [
            [*who, "项目", "成绩"],
            *([*person, event, cells[n]] for event, cells in results.items() for n, person in enumerate(people)),
        ]
    else:
        rows, cut = [], len(records) // 2 if layout == "stacked" else 0
        for part in filter(None, (range(cut), range(cut, len(records)))):
            header = draw(st.permutations([*who, *results]))
            rows += [header, *([(who | results)[name][n] for name in header] for n in part), []]
    indent = [None] * draw(st.integers(0, 2))
    return records, [
        [*indent, *row] for row in (*draw(st.sampled_from([[], [["体测成绩表"], []]])), *rows, ["测试教师："])
    ]


def saved(rows, encoding):
    if encoding:
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return text.getvalue().encode(encoding)
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(buffer)
    return buffer.getvalue()


@settings(max_examples=120)
@given(sheets(), st.sampled_from([None, None, "utf-8", "gb18030", "utf-16"]))
def test_results_read_back_as_themselves(sheet, encoding):
    records, rows = sheet
    reading = merge_files([parse_file(Source("sheet", saved(rows, encoding)), Options())])
    compared = ["student_id", "name", "sex", "grade", *MEASURES]
    assert not reading.questions
    pd.testing.assert_frame_equal(reading.records[compared], records[compared])
